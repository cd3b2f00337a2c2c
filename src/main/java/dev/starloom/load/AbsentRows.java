package dev.starloom.load;

import dev.starloom.engine.sql.Relation;
import org.jspecify.annotations.Nullable;

/** What it means that a row of a source is not in a {@link StagedBatch}. */
public sealed interface AbsentRows {
  AbsentRows UNKNOWN = new Unknown();

  /** Nothing: the read is a delta, or a rejected row's key could not be read. */
  record Unknown() implements AbsentRows {}

  /**
   * It is gone from the source.
   *
   * @param exceptKeys those of the rejected rows, if there are any
   */
  record Deleted(@Nullable Relation exceptKeys) implements AbsentRows {}

  /**
   * It is gone, if it was stored within a backfill's date range.
   *
   * @param exceptKeys those of the rejected rows, if there are any
   * @param hasUnreadableKey whether some rejected row could be that of any key
   */
  record GoneFromRange(ReloadedRange range, @Nullable Relation exceptKeys, boolean hasUnreadableKey)
      implements AbsentRows {}

  /** It was skipped, since one table, the baseline, has it as it is. */
  sealed interface Skipped extends AbsentRows {
    String baseline();

    long count();
  }

  /** The files are those of the last read, so the batch is empty. */
  record UnchangedFiles(String baseline, long count) implements Skipped {}

  /**
   * The batch has only the rows that differ from the baseline's.
   *
   * @param changedKeys the keys that are new, changed or gone
   */
  record UnchangedRows(String baseline, long count, Relation changedKeys) implements Skipped {}
}
