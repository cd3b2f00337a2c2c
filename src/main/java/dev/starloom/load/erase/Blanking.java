package dev.starloom.load.erase;

import static dev.starloom.engine.sql.Sql.equalOn;
import static dev.starloom.engine.sql.Sql.or;

import dev.starloom.engine.sql.Relation;
import dev.starloom.load.Relations;
import java.util.List;

/**
 * Columns to blank, in the rows of a table that match any of some others.
 *
 * @param rows distinct, with the columns {@code on}
 */
record Blanking(List<String> columns, List<String> on, Relation rows) {
  /** SQL for whether a row, alias {@link Relations#OUTER}, matches. */
  String matches() {
    return Relations.exists(rows, equalOn(Relations.OUTER, "o", on));
  }

  /** The rows of a table that any of these match. */
  static Relation matchedBy(List<Blanking> all, Relation table) {
    return Relations.whereOuter(table, or(all.stream().map(Blanking::matches).distinct().toList()));
  }

  static List<String> columnsOf(List<Blanking> all) {
    return all.stream().flatMap(each -> each.columns().stream()).distinct().toList();
  }
}
