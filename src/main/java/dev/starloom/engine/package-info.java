/** The seam to SQL engines: warehouses, their sessions and their dialects. */
@NullMarked
package dev.starloom.engine;

import org.jspecify.annotations.NullMarked;
