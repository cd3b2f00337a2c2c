package dev.starloom.engine.sql;

import static dev.starloom.engine.sql.Sql.names;
import static dev.starloom.engine.sql.Sql.quote;

import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.List;

/**
 * Which of a key's rows wins, among those of several files or reads: the highest in {@code
 * keep_latest}, and among equals the one that was delivered later.
 *
 * @param columns those of {@code keep_latest}, if any
 */
public record RowPrecedence(List<Column> columns, boolean hasDeleteEvents, Dialect dialect) {
  /** Boolean: the row's columns give its place. Otherwise only its delivery does. */
  public static final String IS_RANKED = "__is_ranked";

  /** SQL for {@link #IS_RANKED}. A delete event often has nothing but its key. */
  public String isRanked() {
    return hasDeleteEvents && !columns.isEmpty()
        ? "(not %s or %s is not null)".formatted(Markers.DELETED, quote(columns.get(0).name()))
        : "true";
  }

  /** SQL for a row's place among its key's rows, by the columns alone. The winners have 1. */
  public String placeAmong(List<String> key) {
    return "rank() over (partition by %s order by %s)"
        .formatted(names(key), String.join(", ", highestFirst()));
  }

  /** Terms for an {@code order by}. */
  List<String> highestFirst() {
    return columns.stream()
        .map(column -> comparable(column, quote(column.name())) + " desc nulls last")
        .toList();
  }

  /** SQL that is true if one row wins against another. Both have {@link #IS_RANKED}. */
  public String beats(String one, String other, String isDeliveredLater) {
    List<String> cases = new ArrayList<>();
    cases.add(
        "when (%s.%s and %s.%2$s) is not true then %s"
            .formatted(one, IS_RANKED, other, isDeliveredLater));
    for (Column column : columns) {
      String mine = comparable(column, quote(one, column.name()));
      String theirs = comparable(column, quote(other, column.name()));
      cases.add(
          "when %s is distinct from %s then coalesce(%1$s > %2$s, %2$s is null)"
              .formatted(mine, theirs));
    }
    return "case %s else %s end".formatted(String.join(" ", cases), isDeliveredLater);
  }

  private String comparable(Column column, String sql) {
    return column.type().equals(ColumnType.TEXT) ? dialect.inCodePointOrder(sql) : sql;
  }
}
