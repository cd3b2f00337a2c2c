/** Drafts a project from a folder of files or from a database. */
@NullMarked
package dev.starloom.init;

import org.jspecify.annotations.NullMarked;
