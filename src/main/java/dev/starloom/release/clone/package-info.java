/**
 * Gives one environment a copy of another's warehouse, on any engine. Start at {@link
 * dev.starloom.release.clone.WarehouseClone}.
 */
@NullMarked
package dev.starloom.release.clone;

import org.jspecify.annotations.NullMarked;
