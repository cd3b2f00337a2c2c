package dev.starloom.run.execute;

import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.WarehouseSession;
import dev.starloom.error.Failure;
import dev.starloom.load.RunInfo;
import dev.starloom.load.erase.ErasedKeys;
import dev.starloom.plan.Plan;
import dev.starloom.plan.Planner;
import dev.starloom.plan.SourceDrift;
import dev.starloom.plan.catalog.StoredFormat;
import dev.starloom.project.Project;
import dev.starloom.run.Progress;
import dev.starloom.run.RunOptions;
import dev.starloom.run.RunReport;
import dev.starloom.run.RunTimestamp;
import dev.starloom.run.diff.ReportFinder;
import dev.starloom.run.diff.RunDiff;
import dev.starloom.run.log.PastRuns;
import dev.starloom.run.log.RunLog;
import dev.starloom.run.log.StatementLog;
import dev.starloom.source.SourceReader;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One run, from opening its log entry to the housekeeping. The entry comes before the plan, so that
 * a run that is refused is logged too.
 */
final class RunAttempt {
  private final Project project;
  private final Progress progress;
  private final Warehouse warehouse;
  private final WarehouseSession session;
  private final RunOptions options;
  private final Stopwatch watch;
  private final Instant now;
  private final int format;
  private final PastRuns past;

  RunAttempt(Runner runner, Warehouse warehouse, RunOptions options, Stopwatch watch) {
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

  RunReport load(ErasedKeys erased, Consumer<SourceReader> preparation) {
    RunTimestamp time;
    try {
      time = decideTime();
    } catch (Failure e) {
      return refuse(e);
    }
    Plan plan;
    RunLog log;
    RunReport report;
    try (ScratchDatabase scratch = warehouse.newScratchDatabase();
        SourceReader sourceReader = new SourceReader(project, scratch)) {
      log = openLog(time);
      try {
        preparation.accept(sourceReader);
        Supplier<Plan> planner = () -> plan(scratch, sourceReader, StoredFormat.VERSION, erased);
        plan =
            options.has(RunOptions.Flag.KEEP_GOING)
                ? new SourceDrift(project, session, sourceReader, planner).planAround()
                : planner.get();
        plan.throwIfRefused();
        warehouse.prepareForRun(log.runId(), plan.steps().size());
      } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
        session.context().trace().recordFailure(e);
        return fail(
            log,
            time,
            session
                .cancellation()
                .reason()
                .map(why -> new Failure(List.of(why)))
                .orElseGet(() -> Failure.of(e)));
      }
      report =
          executionOf(plan, log, time)
              .execute(
                  new ExtractPhase(project, warehouse, scratch, sourceReader, progress), options);
    }
    Housekeeping housekeeping = new Housekeeping(project, warehouse);
    RunReport tidied =
        housekeeping.afterRun(
            plan, housekeeping.dropUnusedSlots(plan.catalog(), report), options, now);
    // After the published copies, since it drops the change log that they read too.
    RunReport whole = new DeliveryPhase(project, warehouse, progress).afterRun(plan, tidied);
    if (!whole.equals(report)) {
      log.amend(report, whole);
    }
    return whole;
  }

  RunDiff tryOut(ReportFinder reports) {
    RunTimestamp time = decideTime();
    try (ScratchDatabase scratch = warehouse.newScratchDatabase();
        SourceReader sourceReader = new SourceReader(project, scratch)) {
      sourceReader.leaveLogsAlone();
      Plan plan =
          plan(
              scratch, sourceReader, format, ErasedKeys.readInForce(session, project.definition()));
      if (plan.refusals().stream().anyMatch(refusal -> refusal.permit() == null)) {
        plan.throwIfRefused();
      }
      RunLog unopened = new RunLog(session, project.secrets(), past.lastId() + 1);
      RunDiff diff =
          executionOf(plan, unopened, time)
              .tryOut(new ExtractPhase(project, warehouse, scratch, sourceReader, progress));
      return diff.withReports(
          reports.affectedBy(diff.tables(), plan.modelTables().targets(), scratch));
    }
  }

  private RunTimestamp decideTime() {
    if (format > 0 && options.deployment() == null) {
      RunLog.requireRelease(session, project.origin());
    }
    return RunTimestamp.decide(project, options, now, past.lastCommitted());
  }

  private Plan plan(
      ScratchDatabase scratch, SourceReader sourceReader, int storedFormat, ErasedKeys erased) {
    return Planner.plan(
        project, warehouse, scratch, sourceReader, options.planRequest(), storedFormat, erased);
  }

  private PlanExecution executionOf(Plan plan, RunLog log, RunTimestamp time) {
    RunInfo runInfo =
        new RunInfo(
            log.runId(),
            time.wall(),
            time.isRepeat(),
            options.has(RunOptions.Flag.ALLOW_DELETES),
            options.has(RunOptions.Flag.DROP_EXPIRED));
    return new PlanExecution(plan, warehouse, log, runInfo, progress, watch);
  }

  /** The time that it asked for may be the trouble, so it is logged at the clock's. */
  RunReport refuse(Failure why) {
    RunTimestamp time = RunTimestamp.decide(project, RunOptions.ORDINARY, now, Optional.empty());
    return fail(openLog(time), time, why);
  }

  private RunReport fail(RunLog log, RunTimestamp time, Failure why) {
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

  private RunLog openLog(RunTimestamp time) {
    RunLog log =
        session.inTransaction(
            () -> {
              StoredFormat.upgrade(session, format);
              return RunLog.start(session, past, project, options, time, now);
            });
    progress.runIdAssigned(log.runId());
    return log;
  }
}
