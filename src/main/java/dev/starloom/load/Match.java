package dev.starloom.load;

import static dev.starloom.engine.Sql.and;
import static dev.starloom.engine.Sql.anyNull;
import static dev.starloom.engine.Sql.equalOn;
import static dev.starloom.engine.Sql.quote;

import dev.starloom.engine.Dialect;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Session;
import java.util.List;

/**
 * How rows are paired by some columns.
 *
 * @param hasNulls whether NULL must pair with NULL, which costs the use of indexes
 */
public record Match(List<String> columns, boolean hasNulls) {
  public static Match on(List<String> columns) {
    return new Match(columns, false);
  }

  /** Looks at the rows to find out whether NULLs need care. */
  public static Match of(Session session, Relation rows, List<String> columns) {
    return new Match(
        columns, session.first(Relations.where(rows, anyNull("r", columns))).isPresent());
  }

  public String condition(Dialect dialect, String left, String right) {
    return hasNulls
        ? and(
            columns.stream()
                .map(column -> dialect.sameValue(quote(left, column), quote(right, column)))
                .toList())
        : equalOn(left, right, columns);
  }
}
