/**
 * HTTP APIs. {@link ApiPages} fetches a source's pages into one scratch file, which is then read as
 * any JSON file is. {@link PageScanner} takes from each page what {@link Pager} needs to ask for
 * the next, and to know that none is missing.
 */
@NullMarked
package dev.starloom.source.api;

import org.jspecify.annotations.NullMarked;
