/** Parses, binds and evaluates MDX over the cubes. */
@NullMarked
package dev.starloom.mdx;

import org.jspecify.annotations.NullMarked;
