package dev.starloom.run;

import dev.starloom.engine.Cancellation;
import dev.starloom.engine.SqlTrace;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.WarehouseSession;
import dev.starloom.engine.Workbench;
import dev.starloom.load.Occasion;
import dev.starloom.plan.Catalog;
import dev.starloom.plan.Plan;
import dev.starloom.plan.Planner;
import dev.starloom.plan.StoredFormat;
import dev.starloom.project.Failure;
import dev.starloom.project.Project;
import dev.starloom.source.Sources;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** One attempt to load. It is in the log before it is planned, and so whatever becomes of it. */
final class Attempt {
  private final Project project;
  private final Progress progress;
  private final Warehouse warehouse;
  private final WarehouseSession session;
  private final RunOptions options;
  private final Stopwatch watch;
  private final Instant now;
  private final int format;
  private final PastRuns past;

  Attempt(Runner runner, Warehouse warehouse, RunOptions options, Stopwatch watch) {
    this.project = runner.project();
    this.progress = runner.progress();
    this.warehouse = warehouse;
    this.session = warehouse.session();
    this.options = options;
    this.watch = watch;
    this.now = runner.clock().instant();
    this.format = StoredFormat.versionOf(session);
    this.past = format == 0 ? PastRuns.NONE : PastRuns.read(session);
  }

  RunReport load(Consumer<Sources> preparation) {
    RunTime time;
    try {
      if (format > 0 && options.deployment() == null) {
        RunLog.requireRelease(session, project.origin());
      }
      time = RunTime.decide(project, options, now, past.lastCommitted());
    } catch (Failure e) {
      return refuse(e);
    }
    Plan plan;
    RunLog log;
    RunReport report;
    try (Workbench workbench = warehouse.newWorkbench();
        Sources sources = new Sources(project, workbench)) {
      log = openLog(time);
      try {
        preparation.accept(sources);
        plan =
            Planner.plan(
                project,
                warehouse,
                workbench,
                sources,
                options.intent(),
                Catalog.read(session, StoredFormat.VERSION));
        plan.throwIfRefused();
      } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
        SqlTrace.recordFailure(e);
        return fail(log, time, Cancellation.failure().orElseGet(() -> Failure.of(e)));
      }
      Occasion occasion =
          new Occasion(
              log.runId(),
              time.wall(),
              time.isRepeat(),
              options.has(RunOptions.Flag.ALLOW_DELETES),
              options.has(RunOptions.Flag.DROP_EXPIRED));
      report =
          new Run(plan, session, log, occasion, progress, watch)
              .perform(new Reading(project, warehouse, workbench, sources, progress), options);
    }
    Upkeep upkeep = new Upkeep(project, warehouse);
    RunReport whole = upkeep.after(upkeep.dropSpentSlots(plan.catalog(), report), options, now);
    if (!whole.problems().equals(report.problems())) {
      log.amend(whole.problems());
    }
    return whole;
  }

  /** The time that it asked for may be the trouble, so it is logged at the clock's. */
  RunReport refuse(Failure why) {
    RunTime time = RunTime.decide(project, RunOptions.ORDINARY, now, Optional.empty());
    return fail(openLog(time), time, why);
  }

  private RunReport fail(RunLog log, RunTime time, Failure why) {
    return log.fail(
        new RunReport(
            log.runId(),
            RunReport.Status.FAILED,
            time.wall(),
            watch.millis(),
            List.of(),
            List.of(),
            why.reworded(project.secrets()::hide).problems(),
            why.blame()),
        new StatementLog(project.secrets()));
  }

  private RunLog openLog(RunTime time) {
    RunLog log =
        session.inTransaction(
            () -> {
              StoredFormat.upgrade(session, format);
              return RunLog.start(session, past, project, options, time, now);
            });
    progress.numbered(log.runId());
    return log;
  }
}
