package dev.starloom.run;

import dev.starloom.plan.Intent;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/**
 * How to run.
 *
 * @param asOf the run's time, for old extracts; null for the clock's
 * @param keepsGoing whether to commit what does not depend on a failure
 */
public record RunOptions(
    Intent intent,
    @Nullable AsOf asOf,
    boolean allowsDeletes,
    boolean dropsExpired,
    boolean keepsGoing) {
  public static final RunOptions ORDINARY =
      new RunOptions(Intent.ORDINARY, null, false, false, false);

  public static RunOptions asOf(LocalDateTime time) {
    return new RunOptions(Intent.ORDINARY, new AsOf(time, null), false, false, false);
  }

  public RunOptions intending(Intent other) {
    return new RunOptions(other, asOf, allowsDeletes, dropsExpired, keepsGoing);
  }
}
