package dev.starloom.source.typing;

import dev.starloom.engine.sql.Table;
import org.jspecify.annotations.Nullable;

/**
 * The accepted rows that were left out because another row has their key.
 *
 * @param copies those that equal another row of their file
 * @param superseded those that a later file of the same read replaced, or {@code keep_latest}
 * @param corrected those that a later file replaced, if the read {@link ReadContext#keepsCorrected
 *     keeps} them
 */
public record DroppedDuplicates(long copies, long superseded, @Nullable Table corrected) {
  public static final DroppedDuplicates NONE = new DroppedDuplicates(0, 0, null);

  /** Those of two parts of a read together, whose corrected rows are in one table. */
  public DroppedDuplicates plus(DroppedDuplicates other, @Nullable Table allCorrected) {
    return new DroppedDuplicates(
        copies + other.copies, superseded + other.superseded, allCorrected);
  }

  long size() {
    return copies + superseded;
  }
}
