package dev.starloom.run.execute;

import static java.util.Objects.requireNonNull;

import dev.starloom.delivery.log.ChangeCapture;
import dev.starloom.engine.SqlListener;
import dev.starloom.engine.TableDeclarations;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.WarehouseSession;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.Blame;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Problem;
import dev.starloom.error.Words;
import dev.starloom.load.LoadContext;
import dev.starloom.load.RunInfo;
import dev.starloom.load.StagedBatch;
import dev.starloom.load.StepMetrics;
import dev.starloom.plan.AggregateStep;
import dev.starloom.plan.Plan;
import dev.starloom.plan.Plan.Step;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.plan.catalog.StoredFormat;
import dev.starloom.run.Progress;
import dev.starloom.run.RunOptions;
import dev.starloom.run.RunReport;
import dev.starloom.run.StepReport;
import dev.starloom.run.diff.RowRecorder;
import dev.starloom.run.diff.RunDiff;
import dev.starloom.run.diff.TableDiff;
import dev.starloom.run.log.RunLog;
import dev.starloom.run.log.StatementLog;
import dev.starloom.source.SourceBatch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries out a plan: the extract phase, then the load phase in one transaction. With {@code
 * --keep-going}, a step that fails is excluded and the load phase starts again.
 */
final class PlanExecution {
  private final Plan plan;
  private final Warehouse warehouse;
  private final WarehouseSession session;
  private final TableDeclarations declarations;
  private final RunLog log;
  private final RunInfo runInfo;
  private final Progress progress;
  private final Stopwatch watch;
  private final ExcludedSteps excludedSteps;
  private final StatementLog sent;
  private final Map<String, SourceBatch> batches = new HashMap<>();
  private final Map<String, StagedBatch> stagedBatches = new HashMap<>();
  private final Map<String, Long> readMillis = new HashMap<>();

  PlanExecution(
      Plan plan,
      Warehouse warehouse,
      RunLog log,
      RunInfo runInfo,
      Progress progress,
      Stopwatch watch) {
    this.plan = plan;
    this.warehouse = warehouse;
    this.session = warehouse.session();
    this.declarations = warehouse.declarations();
    this.log = log;
    this.runInfo = runInfo;
    this.progress = progress;
    this.watch = watch;
    this.excludedSteps = new ExcludedSteps(plan);
    this.sent = new StatementLog(log.secrets());
  }

  RunReport execute(ExtractPhase extractPhase, RunOptions options) {
    try {
      // Rejects are committed at once, so that they outlive a failed run.
      read(extractPhase, log::addRejects);
      while (excludedSteps.failures().isEmpty()
          || (options.has(RunOptions.Flag.KEEP_GOING) && !excludedSteps.coverEverything())) {
        if (!excludedSteps.failures().isEmpty()) {
          // The keys of rows that a table must go without are kept in the warehouse.
          stagedBatches.replaceAll((source, batch) -> batch.sentToWarehouse());
        }
        int excludedBefore = excludedSteps.size();
        Optional<RunReport> report = loadAndCommit(options.deployment());
        if (report.isPresent()) {
          return report.get();
        }
        if (excludedSteps.size() == excludedBefore) {
          break;
        }
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      session.context().trace().recordFailure(e);
      excludedSteps.fail("", Failure.of(e));
    }
    return log.fail(report(RunReport.Status.FAILED, null), sent);
  }

  /** Loads every table, compares each with what it was, and rolls back. */
  RunDiff tryOut(ExtractPhase extractPhase) {
    read(extractPhase, (source, rejects) -> {});
    if (!excludedSteps.failures().isEmpty()) {
      throw new Failure(report(RunReport.Status.FAILED, null).problems());
    }
    try {
      return declarations.inTransaction(
          session,
          LoadImpact.of(plan, stagedBatches),
          () -> {
            throw new TakenBack(loadAndCompare());
          });
    } catch (TakenBack done) {
      return done.diff;
    }
  }

  /** Ends a transaction the way that a failure does, which every engine knows how to undo. */
  private static final class TakenBack extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private final transient RunDiff diff;

    TakenBack(RunDiff diff) {
      this.diff = diff;
    }
  }

  private RunDiff loadAndCompare() {
    StoredFormat.upgrade(session, plan.catalog().format());
    List<Problem> refusals = new ArrayList<>(plan.refusals());
    RowRecorder recorder = new RowRecorder(session, plan);
    LoadContext context =
        plan.newLoadContext(recorder, runInfo, stagedBatches)
            .refusingBy(
                refusal ->
                    refusal.problems().stream()
                        .filter(
                            problem ->
                                refusals.stream()
                                    .noneMatch(
                                        known -> Objects.equals(known.permit(), problem.permit())))
                        .forEachOrdered(refusals::add));
    LoadPhase loadPhase = new LoadPhase(plan, context, excludedSteps, progress);
    try {
      loadPhase.loadAll();
    } catch (Failure e) {
      throw loadPhase.currentStep().map(step -> ofStep(e, step)).orElse(e);
    }
    batches.values().forEach(batch -> batch.beforeCommit().run());
    Catalog after = loadPhase.catalogAfter(batches);
    List<TableDiff> tables = recorder.differences(after);
    // Aggregates only repeat what the tables say, so they are left out, but for what can fail.
    AggregateStep.maintenanceOf(plan.aggregateStep().project(), session, after)
        .checkTrees(name -> tables.stream().anyMatch(table -> table.name().equals(name)));
    List<String> notes = new ArrayList<>();
    for (Step step : plan.steps()) {
      StepReport done = reportOf(step, loadPhase);
      if (done.rejected() > 0) {
        notes.add(step.name() + ": " + Words.count(done.rejected(), "row") + " rejected");
      }
      done.notes().forEach(note -> notes.add(step.name() + ": " + log.secrets().hide(note)));
    }
    loadPhase.checkReports().stream()
        .flatMap(check -> Stream.ofNullable(check.error()))
        .forEach(warning -> notes.add("Warning: " + warning));
    return new RunDiff(plan.changes(), tables, notes, List.of(), refusals);
  }

  private static Failure ofStep(Failure failure, String step) {
    return failure.is(ErrorCode.SQL_FAILED)
        ? failure.reworded(message -> "Loading " + step + " failed: " + message)
        : failure;
  }

  private void read(ExtractPhase extractPhase, BiConsumer<String, Table> onRejects) {
    extractPhase
        .readAll(plan, runInfo.time(), plan::suitsDirectLoad)
        .forEach((source, outcome) -> acceptRead(source, outcome, onRejects));
  }

  private void acceptRead(
      String source, ExtractPhase.Outcome outcome, BiConsumer<String, Table> onRejects) {
    readMillis.put(source, outcome.millis());
    Stream.ofNullable(outcome.batch()).forEach(batch -> batches.put(source, batch));
    Stream.ofNullable(outcome.stagedBatch())
        .forEach(stagedBatch -> stagedBatches.put(source, stagedBatch));
    Stream.ofNullable(outcome.rejects()).forEach(rejects -> onRejects.accept(source, rejects));
    Stream.ofNullable(outcome.failure()).forEach(failure -> excludedSteps.fail(source, failure));
  }

  /** Commits tables, watermarks and the record of success together; or nothing, if a step fails. */
  private Optional<RunReport> loadAndCommit(RunOptions.@Nullable Deployment deployment) {
    ChangeCapture capture = new ChangeCapture(warehouse, plan, log.runId());
    LoadPhase loadPhase =
        new LoadPhase(
            plan,
            plan.newLoadContext(capture.session(), runInfo, stagedBatches),
            excludedSteps,
            progress);
    int excludedBefore = excludedSteps.size();
    RunReport report;
    try {
      report =
          declarations.inTransaction(
              session,
              LoadImpact.of(plan, stagedBatches),
              () -> {
                if (deployment != null) {
                  deployment.begin(session, plan, log.runId());
                }
                logStatements(loadPhase::currentStep, loadPhase::loadAll);
                List<Failure> changedFiles = excludeChangedFiles();
                if (!changedFiles.isEmpty()) {
                  throw changedFiles.get(0);
                }
                Catalog after = loadPhase.catalogAfter(batches);
                logStatements(
                    () -> Optional.of(AggregateStep.NAME), () -> loadPhase.updateAggregates(after));
                declarations.declare(session, () -> plan.modelTables().describe(after));
                capture.finish(after);
                plan.catalog().replaceWith(session, after);
                RunReport done =
                    report(
                        excludedSteps.failures().isEmpty()
                            ? RunReport.Status.SUCCEEDED
                            : RunReport.Status.PARTIAL,
                        loadPhase);
                log.finish(done, loadPhase.sourcesWithNewData(), sent);
                return done;
              });
    } catch (Failure e) {
      if (!e.is(ErrorCode.COMMIT_UNKNOWN)) {
        sent.noteRollback();
        // A cancel says that nothing was changed.
        session.cancellation().check();
        // A file that changed during the load is the cause of whatever failed.
        if (excludedSteps.size() > excludedBefore || !excludeChangedFiles().isEmpty()) {
          return Optional.empty();
        }
      }
      String step = loadPhase.currentStep().orElseThrow(() -> e);
      excludedSteps.fail(step, ofStep(e, step));
      return Optional.empty();
    }
    session
        .cancellation()
        .despite(
            () ->
                plan.reads().stream()
                    .map(Plan.SourceRead::source)
                    .filter(loadPhase::hasConsumed)
                    .forEach(
                        source -> requireNonNull(batches.get(source.name())).afterCommit().run()));
    return Optional.of(report.withDuration(watch.millis()));
  }

  private void logStatements(Supplier<Optional<String>> step, Runnable work) {
    session.listen((sql, millis) -> step.get().ifPresent(name -> sent.add(name, sql, millis)));
    try {
      work.run();
    } finally {
      session.listen(SqlListener.NONE);
    }
  }

  /** Excludes the sources whose files have changed since they were read, and gives each failure. */
  private List<Failure> excludeChangedFiles() {
    Map<String, SourceBatch> inUse = new TreeMap<>(batches);
    inUse.keySet().removeIf(excludedSteps::contains);
    List<Failure> failures = new ArrayList<>();
    inUse.forEach(
        (source, batch) -> {
          try {
            batch.beforeCommit().run();
          } catch (Failure e) {
            excludedSteps.fail(source, e);
            failures.add(e);
          }
        });
    return failures;
  }

  private RunReport report(RunReport.Status status, @Nullable LoadPhase committed) {
    List<Failure> failures =
        excludedSteps.failures().values().stream()
            .map(failure -> failure.reworded(log.secrets()::hide))
            .toList();
    List<Step> loaded =
        committed == null
            ? List.of()
            : plan.steps().stream().filter(step -> !excludedSteps.contains(step.name())).toList();
    return new RunReport(
        log.runId(),
        status,
        runInfo.time(),
        watch.millis(),
        committed == null ? List.of() : plan.changesWith(loaded),
        Stream.concat(
                plan.steps().stream().map(step -> reportOf(step, committed)),
                Stream.ofNullable(committed)
                    .flatMap(
                        phase ->
                            Stream.concat(phase.checkReports().stream(), phase.aggregateReport())))
            .toList(),
        failures.stream().flatMap(failure -> failure.problems().stream()).distinct().toList(),
        committed == null && failures.stream().anyMatch(failure -> failure.blame() == Blame.PROJECT)
            ? Blame.PROJECT
            : Blame.WORK);
  }

  private StepReport reportOf(Step step, @Nullable LoadPhase committed) {
    String name = step.name();
    SourceBatch batch = batches.get(name);
    long millis = readMillis.getOrDefault(name, 0L);
    if (committed != null && !excludedSteps.contains(name)) {
      return committed.reportOf(step, batch, millis);
    }
    Failure failure = excludedSteps.failures().get(name);
    String error = failure == null ? null : log.secrets().hide(failure.problems().get(0).message());
    return StepReport.of(
        name,
        step.target().layout().kind().toString(),
        failure == null ? StepReport.Status.SKIPPED : StepReport.Status.FAILED,
        batch,
        new StepMetrics(),
        millis,
        error);
  }
}
