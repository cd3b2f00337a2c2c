package dev.starloom.run.diff;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How one model table differs after a run. A table without a key has no changed rows: one that is
 * corrected counts as removed and added.
 *
 * @param columns those in which changed rows differ
 * @param addedRows a few of them, as text by column
 * @param totals of a fact's measures
 */
public record TableDiff(
    String name,
    Fate fate,
    long rowsBefore,
    long added,
    long changed,
    long removed,
    List<ColumnDiff> columns,
    List<Map<String, @Nullable String>> addedRows,
    List<Map<String, @Nullable String>> removedRows,
    List<MeasureTotal> totals) {
  /** What became of the table itself. */
  public enum Fate {
    CREATED,
    KEPT,
    DROPPED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * A column that differs in so many rows. One that is new or dropped counts as NULL where absent.
   */
  public record ColumnDiff(String name, long rows, List<ChangedValue> samples) {}

  /** One value of the row that {@code row} names. */
  public record ChangedValue(String row, @Nullable String before, @Nullable String after) {}

  /** A column's sum, as text so that no digit is lost; null where there is no such measure. */
  public record MeasureTotal(
      String measure, @Nullable String before, String after, @Nullable String change) {}

  static TableDiff ofDropped(String name, long rows) {
    return new TableDiff(
        name, Fate.DROPPED, rows, 0, 0, rows, List.of(), List.of(), List.of(), List.of());
  }

  public long rowsAfter() {
    return rowsBefore + added - removed;
  }
}
