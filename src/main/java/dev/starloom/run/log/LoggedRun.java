package dev.starloom.run.log;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Permit;
import dev.starloom.run.RunOptions;
import dev.starloom.run.RunReport;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A run's entry in the log.
 *
 * @param status {@code running}, or a {@link RunReport.Status}
 * @param title null if the log is from before runs had one
 * @param errorCode that of its first problem
 * @param instant {@code asOf}, whatever the zone
 */
public record LoggedRun(
    long runId,
    String status,
    @Nullable String title,
    LocalDateTime startedAt,
    @Nullable Long durationMs,
    @Nullable String errorCode,
    List<LoggedProblem> problems,
    boolean isRepeatable,
    @JsonIgnore Instant instant,
    @JsonIgnore RunOptions options) {

  public static LoggedRun of(Map<String, @Nullable Object> entry) {
    String code = (String) entry.get("error_code");
    List<LoggedProblem> problems = List.of();
    if (entry.get("problems") instanceof String json) {
      problems = LoggedProblems.read(json);
    } else if (entry.get("error") instanceof String error) {
      problems =
          List.of(new LoggedProblem(requireNonNullElse(code, "FAILED"), null, error, null, null));
    }
    return new LoggedRun(
        (Long) requireNonNull(entry.get("run_id")),
        (String) requireNonNull(entry.get("status")),
        (String) entry.get("title"),
        (LocalDateTime) requireNonNull(entry.get("started_at")),
        (Long) entry.get("duration_ms"),
        code,
        problems,
        !Boolean.FALSE.equals(entry.get("is_repeatable")),
        ((LocalDateTime) requireNonNull(entry.get("as_of_utc"))).toInstant(ZoneOffset.UTC),
        LoggedOptions.from(entry));
  }

  public boolean ended(RunReport.Status how) {
    return status.equals(how.toString());
  }

  @JsonProperty
  public @Nullable String schedule() {
    return options.schedule();
  }

  /** What it was allowed. */
  @JsonProperty
  public Permit permit() {
    return options.permit();
  }

  /** All that would let it go on in spite of its problems. */
  public Permit neededPermit() {
    return problems.stream()
        .map(problem -> requireNonNullElse(problem.permit(), Permit.NONE))
        .reduce(Permit.NONE, Permit::and);
  }

  /** The options that repeat it. A permit is for one loss, so a run that succeeded has spent it. */
  public RunOptions optionsToRepeat() {
    if (!isRepeatable) {
      throw Failure.of(
          ErrorCode.NOT_REPEATABLE,
          "Run "
              + runId
              + " ("
              + title
              + ") took files or dates that the log does not keep. Give its command again.");
    }
    return ended(RunReport.Status.SUCCEEDED) ? options.withoutPermit() : options;
  }
}
