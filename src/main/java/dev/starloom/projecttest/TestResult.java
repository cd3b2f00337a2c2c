package dev.starloom.projecttest;

import dev.starloom.error.Location;
import java.util.List;
import java.util.Locale;

/**
 * How one test ended.
 *
 * @param findings each difference or error, in some lines of text
 */
public record TestResult(
    String name, Location location, Verdict verdict, long millis, List<String> findings) {
  /** Whether the project did what the test says. */
  public enum Verdict {
    PASSED,
    FAILED,
    /** The test or the project is written wrongly, so nothing was compared. */
    INVALID;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
