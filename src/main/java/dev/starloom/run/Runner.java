package dev.starloom.run;

import dev.starloom.engine.Cancellation;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.WarehouseSession;
import dev.starloom.engine.Warehouses;
import dev.starloom.engine.Workbench;
import dev.starloom.load.Occasion;
import dev.starloom.plan.Catalog;
import dev.starloom.plan.Plan;
import dev.starloom.plan.Planner;
import dev.starloom.plan.StoredFormat;
import dev.starloom.project.Failure;
import dev.starloom.project.Project;
import dev.starloom.source.Sources;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Loads a project's warehouse. */
public record Runner(Project project, Clock clock, Progress progress) {
  /**
   * Opens the warehouse, runs, and lets it go.
   *
   * @throws Failure if the run is refused before it starts; a run that fails is a report
   */
  public RunReport run(RunOptions options) {
    return run(options, sources -> {});
  }

  RunReport run(RunOptions options, Consumer<Sources> preparation) {
    Stopwatch watch = new Stopwatch();
    try (Warehouse warehouse = Warehouses.open(project, Warehouse.Access.WRITE)) {
      return run(warehouse, options, watch, preparation);
    }
  }

  /** Runs on a warehouse that the caller holds for writing. */
  public RunReport run(Warehouse warehouse, RunOptions options) {
    return run(warehouse, options, new Stopwatch(), sources -> {});
  }

  private RunReport run(
      Warehouse warehouse, RunOptions options, Stopwatch watch, Consumer<Sources> preparation) {
    Instant now = clock.instant();
    RunReport report = load(warehouse, options, now, watch, preparation);
    return new Upkeep(project, warehouse).after(report, options, now);
  }

  private RunReport load(
      Warehouse warehouse,
      RunOptions options,
      Instant now,
      Stopwatch watch,
      Consumer<Sources> preparation) {
    WarehouseSession session = warehouse.session();
    Catalog catalog = Catalog.read(session);
    if (catalog.isSetUp() && options.deployment() == null) {
      RunLog.requireRelease(session, project.origin());
    }
    PastRuns past = catalog.isSetUp() ? PastRuns.read(session) : PastRuns.NONE;
    RunTime time = RunTime.decide(project, options, now, past.lastCommitted());
    try (Workbench workbench = warehouse.newWorkbench();
        Sources sources = new Sources(project, workbench)) {
      preparation.accept(sources);
      Plan plan;
      try {
        plan = Planner.plan(project, session, workbench, sources, options.intent(), catalog);
        plan.throwIfRefused();
      } catch (Failure e) {
        if (e.blame() == Failure.Blame.PROJECT) {
          throw e;
        }
        Cancellation.check();
        RunLog log = openLog(session, catalog, past, options, time, now);
        RunReport report =
            new RunReport(
                log.runId(),
                RunReport.Status.FAILED,
                time.wall(),
                watch.millis(),
                List.of(),
                List.of(),
                e.reworded(project.secrets()::hide).problems(),
                e.blame());
        log.finish(report, Set.of());
        return report;
      }
      RunLog log = openLog(session, catalog, past, options, time, now);
      Occasion occasion =
          new Occasion(
              log.runId(),
              time.wall(),
              time.isRepeat(),
              options.has(RunOptions.Flag.ALLOW_DELETES),
              options.has(RunOptions.Flag.DROP_EXPIRED));
      RunReport report =
          new Run(plan, session, log, occasion, progress, watch)
              .perform(new Reading(project, warehouse, workbench, sources, progress), options);
      return new Upkeep(project, warehouse).dropSpentSlots(plan.catalog(), report);
    }
  }

  private RunLog openLog(
      WarehouseSession session,
      Catalog catalog,
      PastRuns past,
      RunOptions options,
      RunTime time,
      Instant now) {
    RunLog log =
        session.inTransaction(
            () -> {
              StoredFormat.upgrade(session, catalog.format());
              return RunLog.start(session, past, project, options, time, now);
            });
    progress.numbered(log.runId());
    return log;
  }
}
