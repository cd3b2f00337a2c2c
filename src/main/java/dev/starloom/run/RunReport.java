package dev.starloom.run;

import dev.starloom.error.Blame;
import dev.starloom.error.Problem;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * What a run did.
 *
 * @param changes to the schema and to logic, if they were committed
 * @param problems why it failed, in whole or in part
 */
public record RunReport(
    long runId,
    Status status,
    LocalDateTime asOf,
    long millis,
    List<String> changes,
    List<StepReport> steps,
    List<Problem> problems,
    @com.fasterxml.jackson.annotation.JsonIgnore Blame blame) {
  /** How a run ended. */
  public enum Status {
    SUCCEEDED,
    PARTIAL,
    FAILED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public RunReport withDuration(long totalMillis) {
    return new RunReport(runId, status, asOf, totalMillis, changes, steps, problems, blame);
  }

  /** With problems that came after its end. */
  public RunReport withProblems(List<Problem> later) {
    return new RunReport(
        runId,
        status,
        asOf,
        millis,
        changes,
        steps,
        Stream.concat(problems.stream(), later.stream()).toList(),
        blame);
  }

  /** With a step that came after its end. */
  public RunReport withStep(StepReport later) {
    return new RunReport(
        runId,
        status,
        asOf,
        millis + later.millis(),
        changes,
        Stream.concat(steps.stream(), Stream.of(later)).toList(),
        problems,
        blame);
  }

  /** What the checks that only warn have found. */
  public List<String> warnings() {
    return steps.stream()
        .filter(step -> step.status() == StepReport.Status.WARNED)
        .map(step -> Objects.requireNonNull(step.error()))
        .toList();
  }

  public StepReport step(String name) {
    return steps.stream().filter(step -> step.name().equals(name)).findFirst().orElseThrow();
  }
}
