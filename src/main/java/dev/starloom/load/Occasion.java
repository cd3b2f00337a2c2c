package dev.starloom.load;

import java.time.LocalDateTime;

/**
 * The run that steps are part of.
 *
 * @param time the run's wall time in the project's zone
 * @param isRepeat whether the last run had the same time, and is being corrected
 */
public record Occasion(
    long runId, LocalDateTime time, boolean isRepeat, boolean allowsDeletes, boolean dropsExpired) {

  /** For a step that corrects what it did earlier in this run. */
  Occasion repeated() {
    return new Occasion(runId, time, true, allowsDeletes, dropsExpired);
  }
}
