/** Turns a reader's cells into typed rows and rejects, in the workbench. */
@NullMarked
package dev.starloom.source.typing;

import org.jspecify.annotations.NullMarked;
