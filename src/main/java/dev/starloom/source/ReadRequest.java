package dev.starloom.source;

import dev.starloom.project.spec.Source;
import dev.starloom.source.state.SourceState;
import dev.starloom.type.Column;
import java.time.LocalDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One source to read.
 *
 * @param columns as {@link SourceReader#columnsOf} gave them
 * @param asOf the run's wall time in the project's zone
 * @param keepsCorrected whether the batch is to have the rows that a feed's later file corrects
 * @param range the days that a backfill needs; its read leaves the source's position as it is
 */
public record ReadRequest(
    Source source,
    List<Column> columns,
    SourceState state,
    Extent extent,
    LocalDateTime asOf,
    boolean keepsCorrected,
    SkipStrategy skipStrategy,
    @Nullable RangeFilter range) {

  public ReadRequest(
      Source source, List<Column> columns, SourceState state, Extent extent, LocalDateTime asOf) {
    this(
        source, columns, state, extent, asOf, /* keepsCorrected= */ false, SkipStrategy.NONE, null);
  }

  public ReadRequest within(RangeFilter other) {
    return new ReadRequest(
        source, columns, state, extent, asOf, keepsCorrected, skipStrategy, other);
  }

  ReadRequest ofEverything() {
    return new ReadRequest(
        source, columns, state, Extent.EVERYTHING, asOf, keepsCorrected, skipStrategy, range);
  }

  boolean followsLog() {
    return source.log() && range == null;
  }

  /** What it means that this read does not bring a row. */
  SourceBatch.Absence absence() {
    return extent.givesAllRowsOf(source)
        ? SourceBatch.Absence.MEANS_DELETED
        : SourceBatch.Absence.MEANS_NOTHING;
  }

  /** How much of a delta source to read. A full source is always read whole. */
  public enum Extent {
    /** What is new since the state. */
    CHANGES,
    /** All that the source still has, to fill a table. Absence still means nothing. */
    EVERYTHING,
    /** The same, and a cursor source's absent rows are deletes: {@code run --full}. */
    FULL;

    /** Whether a row that such a read does not bring is gone from the source. */
    public boolean givesAllRowsOf(Source source) {
      return !source.isDelta() || (this == FULL && !source.isUntrackedDelta());
    }
  }
}
