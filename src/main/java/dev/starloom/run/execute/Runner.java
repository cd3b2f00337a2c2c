package dev.starloom.run.execute;

import dev.starloom.engine.Warehouse;
import dev.starloom.engine.WarehouseSession;
import dev.starloom.error.Failure;
import dev.starloom.plan.catalog.CloneRecord;
import dev.starloom.plan.catalog.StoredFormat;
import dev.starloom.project.Project;
import dev.starloom.projectfile.CloneIsolation;
import dev.starloom.run.Progress;
import dev.starloom.run.RunOptions;
import dev.starloom.run.RunReport;
import dev.starloom.run.diff.ReportFinder;
import dev.starloom.run.diff.RunDiff;
import dev.starloom.run.log.RunHistory;
import dev.starloom.run.log.RunLog;
import dev.starloom.source.SourceReader;
import dev.starloom.warehouse.Warehouses;
import java.nio.file.Files;
import java.time.Clock;
import java.util.function.Consumer;

/** Loads a project's warehouse. */
public record Runner(Warehouses warehouses, Project project, Clock clock, Progress progress) {
  /**
   * Opens the warehouse, runs, and lets it go.
   *
   * @throws Failure if the log cannot be reached; a run that is refused or fails is a report
   */
  public RunReport run(RunOptions options) {
    return run(options, sourceReader -> {});
  }

  /** The same, with a reader that is first told where to take some rows from. */
  public RunReport run(RunOptions options, Consumer<SourceReader> preparation) {
    Stopwatch watch = new Stopwatch();
    try (Warehouse warehouse = warehouses.open(project, Warehouse.Access.WRITE)) {
      Runner isolated = isolatedIn(warehouse);
      return new Eraser(isolated, warehouse)
          .around(
              erased ->
                  new RunAttempt(isolated, warehouse, options, watch).load(erased, preparation),
              options);
    }
  }

  /** The same, without what it may not do if the warehouse is a clone. */
  Runner isolatedIn(Warehouse warehouse) {
    return warehouses.isStandIn()
        ? this
        : new Runner(warehouses, CloneRecord.isolate(project, warehouse), clock, progress);
  }

  /**
   * Does the whole run and takes it back, without a word in the log. It goes through with the
   * losses that it could be allowed, and lists them.
   *
   * @throws Failure if a real run would fail whatever it is allowed
   */
  public RunDiff tryOut(RunOptions options, ReportFinder reports) {
    boolean hasNoFile = warehouses.isEmbedded(project) && !Files.exists(warehouses.fileOf(project));
    try (Warehouse warehouse =
        hasNoFile
            ? warehouses.openForChecking(project)
            : warehouses.open(project, Warehouse.Access.WRITE)) {
      return new RunAttempt(this, warehouse, options, new Stopwatch()).tryOut(reports);
    } catch (Failure e) {
      throw e.reworded(project.secrets()::hide);
    }
  }

  /** Logs, as a run of its own, an attempt that failed before it could reach the log. */
  public RunReport logFailure(RunOptions options, Failure why) {
    try (Warehouse warehouse = warehouses.open(project, Warehouse.Access.WRITE)) {
      return new RunAttempt(isolatedIn(warehouse), warehouse, options, new Stopwatch()).refuse(why);
    }
  }

  /** Closes the entry that a killed run has left open, if any, and notes whether it is a clone. */
  public void closeKilled() {
    warehouses.writeLogTables(
        project,
        warehouse -> {
          CloneIsolation.note(project, CloneRecord.read(warehouse.session()).originals());
          return closeKilled(warehouse);
        });
  }

  private static RunHistory closeKilled(Warehouse warehouse) {
    RunHistory history = RunHistory.of(warehouse);
    if (history.killedRunId() == 0) {
      return history;
    }
    WarehouseSession session = warehouse.session();
    return session.inTransaction(
        () -> {
          StoredFormat.upgrade(session, history.format());
          RunLog.closeKilled(session, history.killedRunId());
          return history;
        });
  }
}
