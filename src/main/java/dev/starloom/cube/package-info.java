/** Cubes over the warehouse: their model, members, cell queries and aggregates. */
@NullMarked
package dev.starloom.cube;

import org.jspecify.annotations.NullMarked;
