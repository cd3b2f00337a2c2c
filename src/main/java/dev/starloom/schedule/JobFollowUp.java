package dev.starloom.schedule;

import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Warehouse;
import dev.starloom.engine.sql.Sql;
import dev.starloom.error.Failure;
import dev.starloom.error.Problem;
import dev.starloom.error.Words;
import dev.starloom.plan.PlanRequest;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Schedule;
import dev.starloom.run.Progress;
import dev.starloom.run.RunOptions;
import dev.starloom.run.RunReport;
import dev.starloom.run.StepReport;
import dev.starloom.run.execute.Runner;
import dev.starloom.schedule.LoadJob.State;
import dev.starloom.warehouse.Warehouses;
import java.time.Clock;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What follows a job: hooks, log lines, alerts, and noting its schedule as handled. It also alerts
 * to overdue sources.
 */
record JobFollowUp(Warehouses warehouses, Project project, Clock clock, ProcessLog processLog) {

  /**
   * Does all that follows the end of a job, and of those that it absorbed. What fails here is added
   * to their problems.
   */
  void afterEnd(List<LoadJob> jobs, List<ProjectService.AfterLoadHook> hooks) {
    List<Problem> later = runHooks(jobs, hooks);
    jobs.forEach(this::logAndAlert);
    jobs.stream().filter(job -> job.schedule().isPresent()).forEach(job -> job.addProblems(later));
  }

  /** Logs and alerts to a schedule's attempt that the project's files did not let start. */
  RunReport afterRefusal(String schedule, Failure why) {
    String name = schedule.toLowerCase(Locale.ROOT);
    Schedule settings = project.definition().schedules().get(name);
    RunOptions options =
        settings == null
            ? new RunOptions(PlanRequest.ORDINARY, null, Set.of(), name, null)
            : RunOptions.of(settings);
    RunReport report =
        new Runner(warehouses, project, clock, Progress.SILENT).logFailure(options, why);
    return report.withProblems(
        raise(
            Alert.Kind.FAILURE,
            name,
            report.runId(),
            name + " failed (run " + report.runId() + ")",
            Alert.describe(report.problems())));
  }

  private void logAndAlert(LoadJob job) {
    LoadJob.Status status = job.status();
    String name = Objects.requireNonNullElse(status.schedule(), "A requested load");
    String run = status.runId() == null ? "" : " (run " + status.runId() + ")";
    boolean isAbsorbed = job.wasAbsorbed();
    processLog.info(
        name + (isAbsorbed ? " was absorbed by another load" : ": " + status.state()) + run + ".");
    if (status.schedule() == null || status.problems().contains(LoadQueue.STOPPED)) {
      // Whoever asked has seen the result; and a load that the server's stop cut off is still owed.
      return;
    }
    if (!isAbsorbed && status.state() != State.CANCELLED) {
      job.addProblems(raiseAlerts(job, name, run));
    }
    new SchedulerTables(warehouses, project).markHandled(name, status.askedAt());
  }

  private List<Problem> runHooks(List<LoadJob> jobs, List<ProjectService.AfterLoadHook> hooks) {
    List<String> schedules =
        jobs.stream()
            .flatMap(job -> job.schedule().stream())
            .map(Schedule::name)
            .distinct()
            .toList();
    if (schedules.isEmpty() || jobs.get(0).status().state() != State.SUCCEEDED) {
      return List.of();
    }
    List<Problem> problems = new ArrayList<>();
    RunReport report = jobs.get(0).report().orElseThrow();
    for (ProjectService.AfterLoadHook hook : hooks) {
      try {
        hook.after(project, schedules, report);
      } catch (RuntimeException e) {
        List<Problem> failed = Failure.of(e).reworded(project.secrets()::hide).problems();
        problems.addAll(failed);
        problems.addAll(
            raise(
                Alert.Kind.FAILURE,
                schedules.get(0),
                report.runId(),
                schedules.get(0) + " was committed, but what follows it failed",
                Alert.describe(failed)));
      }
    }
    return problems;
  }

  private List<Problem> raiseAlerts(LoadJob job, String name, String run) {
    List<Problem> undelivered = new ArrayList<>();
    LoadJob.Status status = job.status();
    if (!status.problems().isEmpty()) {
      String how =
          switch (status.state()) {
            case SUCCEEDED -> " was committed, but what follows it failed";
            case PARTIAL -> " failed in part";
            default -> " failed";
          };
      String attempts =
          status.failures() == 0 ? "" : " after " + (status.failures() + 1) + " attempts";
      undelivered.addAll(
          raise(
              Alert.Kind.FAILURE,
              name,
              status.runId(),
              name + how + attempts + run,
              Alert.describe(status.problems())));
    }
    List<String> warnings = job.report().map(RunReport::warnings).orElse(List.of());
    if (!warnings.isEmpty()) {
      undelivered.addAll(
          raise(
              Alert.Kind.WARNING,
              name,
              status.runId(),
              name + " has " + Words.count(warnings.size(), "warning") + run,
              String.join("\n", warnings)));
    }
    List<StepReport> rejecting =
        job.report().stream()
            .flatMap(report -> report.steps().stream())
            .filter(step -> step.rejected() > 0 && step.status() == StepReport.Status.SUCCEEDED)
            .toList();
    if (!rejecting.isEmpty()) {
      undelivered.addAll(
          raise(
              Alert.Kind.REJECTS,
              name,
              status.runId(),
              name + " rejected rows" + run,
              rejecting.stream()
                      .map(
                          step ->
                              step.name()
                                  + ": "
                                  + step.rejected()
                                  + " of "
                                  + step.read()
                                  + " rows.\n")
                      .collect(joining())
                  + "`starloom rejects --run "
                  + status.runId()
                  + "` lists them."));
    }
    return undelivered;
  }

  /**
   * Raises one alert for each overdue source, however long it stays so.
   *
   * @param raised what this process has alerted to, in case the warehouse could not note it
   * @return a problem for each alert that a channel did not get
   */
  List<Problem> checkOverdue(Set<SourceFreshness> raised) {
    if (project.alerting().overdue().isEmpty()) {
      return List.of();
    }
    List<SourceFreshness> overdue;
    try (Warehouse warehouse = warehouses.open(project, Warehouse.Access.READ)) {
      overdue =
          SourceFreshness.of(project, warehouse.session()).stream()
              .filter(
                  source ->
                      source.isOverdue(clock.instant()) && !source.wasReported(warehouse.session()))
              .toList();
    }
    List<Problem> undelivered = new ArrayList<>();
    for (SourceFreshness source : overdue.stream().filter(raised::add).toList()) {
      undelivered.addAll(
          raise(
              Alert.Kind.OVERDUE,
              source.source(),
              source.runId(),
              source.source() + " is overdue",
              "It has brought nothing new since "
                  + Sql.text(LocalDateTime.ofInstant(source.since(), project.zone()).withNano(0))
                  + ", and may be quiet for "
                  + source.limit()
                  + "."));
    }
    return undelivered;
  }

  List<Problem> raise(
      Alert.Kind kind, String subject, @Nullable Long runId, String title, String detail) {
    return new AlertSender(warehouses, project, processLog)
        .raise(new Alert(clock.instant(), kind, subject, runId, title, detail));
  }
}
