package dev.starloom.load;

import dev.starloom.engine.Relation;
import dev.starloom.load.Tally.Fate;
import org.jspecify.annotations.Nullable;

/**
 * What a merge did. {@code changes} are exact only for a watched table.
 *
 * @param unchanged the new rows that were stored already
 * @param ignored those that differ from a stored row which may not change
 * @param written the rows that were stored, in the table's form; null if all were, as they came
 */
record Merged(
    long inserted,
    long updated,
    long deleted,
    long unchanged,
    long ignored,
    @Nullable Relation written,
    Changes changes) {
  static final Merged NOTHING = new Merged(0, 0, 0, Changes.NONE);

  Merged(long inserted, long updated, long deleted, Changes changes) {
    this(inserted, updated, deleted, 0, 0, null, changes);
  }

  static Merged firstRows(long inserted) {
    return inserted == 0 ? NOTHING : new Merged(inserted, 0, 0, Changes.EVERYTHING);
  }

  /** This merge, as one that wrote only some of its rows since it had the others already. */
  Merged beside(long unchangedRows, Relation writtenRows) {
    return new Merged(
        inserted,
        updated,
        deleted,
        unchangedRows,
        ignored,
        unchangedRows == 0 ? null : writtenRows,
        changes);
  }

  /** Counts the fates of the merged rows, which must be rows that the step read. */
  Merged account(Tally tally) {
    tally.add(Fate.LOADED, inserted + updated);
    tally.add(Fate.UNCHANGED, unchanged);
    tally.add(
        Fate.FILTERED, ignored, "row changed in the input, but not here: the style is append");
    return this;
  }

  /** Counts it as the step's work and hands it on. */
  void report(Flow flow, String name) {
    flow.tally(name).addWritten(inserted, updated, deleted);
    flow.handOn(name, changes);
  }
}
