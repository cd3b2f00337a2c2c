package dev.starloom.load;

import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.engine.sql.Sql.quote;

import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Table;
import dev.starloom.type.DateRange;
import java.util.List;
import java.util.Map;

/**
 * The days in which a source's stored rows are to be made equal to what it has now.
 *
 * @param column the source's column that dates a row
 * @param isCursor whether that column says when a row last changed, and not when it happened
 * @param stored the tables that show which rows were loaded, each with its column for that date
 */
public record ReloadedRange(
    String column, boolean isCursor, DateRange days, Map<Table, String> stored) {
  /** The keys of the rows that were loaded in the range, from each table that shows them. */
  public List<Relation> storedKeys(List<String> key) {
    return stored.entrySet().stream()
        .map(
            each ->
                Relations.project(Relations.where(each.getKey(), contains(each.getValue())), key))
        .toList();
  }

  /** SQL that is true if a column is in the range. */
  public String contains(String name) {
    return "%s >= %s and %1$s < %s"
        .formatted(quote(name), literal(days.from()), literal(days.until()));
  }
}
