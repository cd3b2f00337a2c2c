/** The SQL of each table kind, built on keyed merge, history and recomputing touched groups. */
@NullMarked
package dev.starloom.load;

import org.jspecify.annotations.NullMarked;
