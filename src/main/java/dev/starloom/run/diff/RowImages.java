package dev.starloom.run.diff;

import dev.starloom.engine.sql.Relation;
import dev.starloom.type.Column;
import java.util.List;

/**
 * The part of a table that a run wrote to, before and after.
 *
 * @param columnsBefore under the names that they have now; none if the table is new
 * @param isWhole whether these are all its rows. If not, a row that was written twice is in both.
 * @param keepsKey whether the key that it has now told its rows apart before
 */
record RowImages(
    Relation before,
    List<Column> columnsBefore,
    Relation after,
    boolean isWhole,
    boolean keepsKey) {}
