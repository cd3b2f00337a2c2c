/** Finds a source's files and reads their cells. */
@NullMarked
package dev.starloom.source.file;

import org.jspecify.annotations.NullMarked;
