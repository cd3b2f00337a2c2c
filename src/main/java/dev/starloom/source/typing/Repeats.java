package dev.starloom.source.typing;

import dev.starloom.engine.Table;
import org.jspecify.annotations.Nullable;

/**
 * The accepted rows that were left out because another row has their key.
 *
 * @param copies those that equal another row of their file
 * @param superseded those that a later file of the same read replaced
 * @param corrected the latter, if the job {@link Job#keepsCorrected keeps} them
 */
public record Repeats(long copies, long superseded, @Nullable Table corrected) {
  public static final Repeats NONE = new Repeats(0, 0, null);

  /** Those of two parts of a read together, whose corrected rows are in one table. */
  Repeats plus(Repeats other, @Nullable Table allCorrected) {
    return new Repeats(copies + other.copies, superseded + other.superseded, allCorrected);
  }

  long size() {
    return copies + superseded;
  }
}
