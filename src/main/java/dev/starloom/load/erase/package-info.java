/**
 * Removes a person's values from the stored tables, and keeps them out. {@link
 * dev.starloom.load.erase.ErasedKeys} remembers who was erased, {@link
 * dev.starloom.load.erase.StoredErasure} does the removing, and {@link
 * dev.starloom.load.erase.ErasureGuards} keeps later loads from computing anything for her.
 */
@NullMarked
package dev.starloom.load.erase;

import org.jspecify.annotations.NullMarked;
