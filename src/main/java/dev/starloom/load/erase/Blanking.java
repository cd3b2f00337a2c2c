package dev.starloom.load.erase;

import static dev.starloom.engine.sql.Sql.equalOn;
import static dev.starloom.engine.sql.Sql.or;

import dev.starloom.engine.sql.Relation;
import dev.starloom.load.Relations;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Columns to blank, in the rows of a table that match any of some others.
 *
 * @param rows distinct, with the columns {@code on}
 * @param condition gives SQL that the table's row must meet too, by its alias. It must still be
 *     true once the row is blanked
 */
record Blanking(
    List<String> columns, List<String> on, Relation rows, UnaryOperator<String> condition) {
  Blanking(List<String> columns, List<String> on, Relation rows) {
    this(columns, on, rows, alias -> "true");
  }

  /** SQL for whether a row, alias {@link Relations#OUTER}, matches. */
  String matches() {
    return "(%s and %s)"
        .formatted(
            Relations.exists(rows, equalOn(Relations.OUTER, "o", on)),
            condition.apply(Relations.OUTER));
  }

  /** The same for one column, but not where one of these rows has its value, and these others. */
  Blanking sparing(String column, Relation given, List<String> alike) {
    return new Blanking(
        List.of(column),
        on,
        rows,
        alias ->
            "%s and not %s"
                .formatted(
                    condition.apply(alias),
                    Relations.exists(given, equalOn(alias, "o", Relations.plus(alike, column)))));
  }

  /** The rows of a table that any of these match. */
  static Relation matchedBy(List<Blanking> all, Relation table) {
    return Relations.whereOuter(table, or(all.stream().map(Blanking::matches).distinct().toList()));
  }

  static List<String> columnsOf(List<Blanking> all) {
    return all.stream().flatMap(each -> each.columns().stream()).distinct().toList();
  }
}
