package dev.starloom.schedule;

import dev.starloom.cube.Cubes;
import dev.starloom.cube.Deadline;
import dev.starloom.engine.Cancellation;
import dev.starloom.engine.Hold;
import dev.starloom.engine.Warehouses;
import dev.starloom.project.Failure;
import dev.starloom.project.Project;
import dev.starloom.project.Schedule;
import dev.starloom.run.Progress;
import dev.starloom.run.RunHistory;
import dev.starloom.run.RunReport;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A schedule's run for an outside scheduler, such as cron or Airflow, when no server is up.
 *
 * @param files reads the project as it is now, before each attempt
 */
public record OneShot(Project project, Supplier<Project> files, Clock clock, Journal journal) {

  /** Runs it with its timeout, retries and alerts, after any other process's load. */
  public RunReport run(String name, Progress progress) {
    Schedule schedule = project.schedule(name);
    LiveProject live =
        new LiveProject(
            project,
            files,
            edited -> edited.warehouse().url().equals(project.warehouse().url()),
            clock,
            journal);
    Consumer<List<Job>> whenEnded =
        jobs -> {
          Aftermath aftermath = new Aftermath(live.get(), clock, journal);
          aftermath.of(jobs, List.of(OneShot::sendReports));
          jobs.get(0).addProblems(aftermath.checkOverdue(new HashSet<>()));
        };
    // A call that is waiting must not get in before this one's reports and alerts.
    Function<Project, Optional<Hold>> holder =
        held -> Warehouses.isEmbedded(held) ? Optional.of(new Hold(held)) : Optional.empty();
    try (LoadQueue queue =
        Cancellation.despite(() -> new LoadQueue(live, clock, journal, whenEnded, holder))) {
      Job job = queue.submit(List.of(schedule)).get(0);
      try (Cancellation.Watch unused = Cancellation.watch(() -> queue.cancel(job))) {
        return job.follow(progress);
      }
    }
  }

  /**
   * Logs and alerts to an attempt that invalid files have stopped, as far as they say where.
   *
   * @throws Failure the one given, if they lead to no warehouse that has a log
   */
  public static RunReport refuse(
      String name, Failure why, Supplier<Optional<Project>> remains, Clock clock, Journal journal) {
    try {
      // With its setting misspelt, the default warehouse is not the project's, and must not be
      // made.
      Optional<Project> project =
          remains.get().filter(read -> RunHistory.read(read, RunHistory::format) > 0);
      if (project.isPresent()) {
        return new Aftermath(project.get(), clock, journal).ofRefusal(name, why);
      }
    } catch (Failure e) {
      why.addSuppressed(e);
    }
    journal.write(
        Journal.Level.ERROR,
        "This attempt could not be logged in the warehouse, and raised no alert.");
    throw why;
  }

  private static void sendReports(Project project, List<String> schedules, RunReport run) {
    try (Cubes cubes = new Cubes(() -> project)) {
      new ReportMail(project, cubes, Deadline.USUAL).sendAfter(schedules);
    }
  }
}
