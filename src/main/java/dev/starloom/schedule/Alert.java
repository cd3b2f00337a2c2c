package dev.starloom.schedule;

import static java.util.stream.Collectors.joining;

import dev.starloom.error.Problem;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Something that a person should hear of.
 *
 * @param subject the schedule or source that it is about
 * @param title one line, made only of the project's own names and of numbers
 */
record Alert(
    Instant at, Kind kind, String subject, @Nullable Long runId, String title, String detail) {
  enum Kind {
    FAILURE,
    REJECTS,
    WARNING,
    OVERDUE,
    INVALID_PROJECT;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  ProcessLog.Severity severity() {
    return kind == Kind.FAILURE ? ProcessLog.Severity.ERROR : ProcessLog.Severity.WARNING;
  }

  static String describe(List<Problem> problems) {
    return problems.stream().map(Problem::toString).collect(joining("\n"));
  }
}
