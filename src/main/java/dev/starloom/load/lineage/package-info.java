/**
 * Lineage by column: which columns each stored column is made from, and whose personal values it
 * holds. Start at {@link dev.starloom.load.lineage.ColumnGraph}. It follows a table's {@code
 * derive} and {@code lookups} and a view's SQL alike, as {@link
 * dev.starloom.load.lineage.JoinedRows}.
 */
@NullMarked
package dev.starloom.load.lineage;

import org.jspecify.annotations.NullMarked;
