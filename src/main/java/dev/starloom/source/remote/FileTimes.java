package dev.starloom.source.remote;

import java.time.Duration;
import java.time.Instant;

/**
 * When a file's size and time may stand for its content. As in git, that is only if the time was
 * safely past when the content was read, since until then another write can get the same time.
 */
final class FileTimes {
  /** Covers times in whole minutes, a clock that is slow, and a sender who repeats an upload. */
  private static final Duration MARGIN = Duration.ofMinutes(10);

  /** For a time that may be just a date, such as a business day that a sender stamps files with. */
  private static final Duration MARGIN_OF_A_DATE = Duration.ofDays(3);

  /** Midnight in any zone is a whole quarter of an hour. */
  private static final long QUARTER_HOUR_SECONDS = 900;

  /** Programs that keep no time write the start of 1970 or of 1980. */
  private static final Instant EARLIEST_REAL = Instant.parse("1981-01-01T00:00:00Z");

  private FileTimes() {}

  static boolean isSafelyPast(Instant modified, Instant now) {
    boolean mayBeDate = modified.getEpochSecond() % QUARTER_HOUR_SECONDS == 0;
    return modified.isAfter(EARLIEST_REAL)
        && modified.plus(mayBeDate ? MARGIN_OF_A_DATE : MARGIN).isBefore(now);
  }
}
