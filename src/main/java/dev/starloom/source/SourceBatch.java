package dev.starloom.source;

import dev.starloom.engine.sql.FeedFiles;
import dev.starloom.source.state.SourceState;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.source.typing.TypedRows;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * What one read of a source gave: its typed rows, and what the load must know to store them.
 *
 * @param feed which of a feed's files were read
 * @param place where the accepted and the corrected rows are; rejects are always staged
 * @param notes for the run's step
 * @param state to store with the rows
 * @param beforeCommit fails if the rows stand for files that have changed since
 * @param afterCommit to call once the rows and the state are committed
 */
public record SourceBatch(
    TypedRows typed,
    Absence absence,
    FeedFiles feed,
    RowsPlace place,
    List<String> notes,
    SourceState state,
    Runnable beforeCommit,
    Runnable afterCommit) {

  /**
   * The columns of {@link TypedRows#rejects}. {@code line} is where the row starts, as an editor
   * counts. {@code cells} is a JSON object of the row's columns as text.
   */
  public static final List<Column> REJECT_COLUMNS =
      List.of(
          new Column("file", ColumnType.TEXT),
          new Column("line", ColumnType.BIGINT),
          new Column("cell", ColumnType.TEXT),
          new Column("column_name", ColumnType.TEXT),
          new Column("reason", ColumnType.TEXT),
          new Column("raw", ColumnType.TEXT),
          new Column("cells", ColumnType.TEXT));

  /** What it means that the read did not bring a row. */
  public enum Absence {
    MEANS_DELETED,
    MEANS_NOTHING
  }

  /** The database that holds a batch's rows. */
  public enum RowsPlace {
    SCRATCH_DATABASE,
    /** A cluster read the files. */
    WAREHOUSE
  }

  /**
   * Rows in the scratch database. The state is a view of the read's, and so follows its last steps.
   */
  static SourceBatch of(ReadContext context, TypedRows typed, Absence absence) {

    return new SourceBatch(
        typed,
        absence,
        context.feed(),
        RowsPlace.SCRATCH_DATABASE,
        context.inexactTimes().notes(),
        new SourceState(Collections.unmodifiableMap(context.state())),
        () -> {},
        () -> {});
  }

  /** The same, for rows that a cluster has read. */
  SourceBatch inWarehouse() {
    return new SourceBatch(
        typed, absence, feed, RowsPlace.WAREHOUSE, notes, state, beforeCommit, afterCommit);
  }

  SourceBatch withState(SourceState other) {
    return new SourceBatch(typed, absence, feed, place, notes, other, beforeCommit, afterCommit);
  }

  SourceBatch withBeforeCommit(Runnable check) {
    return new SourceBatch(typed, absence, feed, place, notes, state, check, afterCommit);
  }

  SourceBatch withNotes(List<String> first) {
    List<String> all = Stream.concat(first.stream(), notes.stream()).toList();
    return new SourceBatch(typed, absence, feed, place, all, state, beforeCommit, afterCommit);
  }

  SourceBatch withAfterCommit(Runnable action) {
    return new SourceBatch(typed, absence, feed, place, notes, state, beforeCommit, action);
  }

  /**
   * Whether a stored row whose key is neither accepted nor rejected here is gone from the source.
   * False for a delta, and if a rejected row's key was unreadable.
   */
  public boolean isComplete() {
    return absence == Absence.MEANS_DELETED && !typed.hasUnreadableKey();
  }

  /**
   * Whether a full source's files were found unchanged. The rows read are then those of last time.
   */
  public boolean wasSkipped() {
    return typed.rowsRead() > 0 && typed.rowCount() == 0 && typed.rejected() == 0;
  }

  public boolean isInWarehouse() {
    return place == RowsPlace.WAREHOUSE;
  }
}
