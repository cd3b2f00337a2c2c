package dev.starloom.run.erase;

import dev.starloom.engine.sql.Table;
import java.util.List;

/**
 * What an erasure touches. It holds no personal value.
 *
 * @param unknownKeys those that no stored row has; they are erased from later reads all the same
 * @param renewed the aggregates, published files and deliveries that follow
 * @param outOfReach where the values may remain, in words
 */
public record ErasureReport(
    String source,
    int keys,
    List<String> unknownKeys,
    List<ErasedPlace> places,
    List<String> renewed,
    List<String> outOfReach) {
  /** A table, and how many of its rows lose values in which columns. */
  public record ErasedPlace(String table, List<String> columns, long rows) {
    public static ErasedPlace of(Table table, List<String> columns, long rows) {
      return new ErasedPlace(
          (table.schema().isEmpty() ? "" : table.schema() + ".") + table.name(), columns, rows);
    }
  }
}
