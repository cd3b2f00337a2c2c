package dev.starloom.run.execute;

import static java.util.Objects.requireNonNull;

import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Statement;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.load.LoadContext;
import dev.starloom.load.StepMetrics;
import dev.starloom.load.Target;
import dev.starloom.load.audit.BoundCheck;
import dev.starloom.load.lineage.PersonalKeys;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.load.stage.SourceBacklog;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.load.totals.ControlLedger;
import dev.starloom.plan.AggregateStep;
import dev.starloom.plan.CollatedKeys;
import dev.starloom.plan.Plan;
import dev.starloom.plan.Plan.Step;
import dev.starloom.plan.catalog.BackfillRecord;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.plan.catalog.StoredFormat;
import dev.starloom.plan.catalog.TieRecord;
import dev.starloom.plan.migrate.MaskEdits;
import dev.starloom.run.Progress;
import dev.starloom.run.StepReport;
import dev.starloom.source.SourceBatch;
import dev.starloom.source.log.UnusedReplicationSlot;
import dev.starloom.source.state.SourceState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The second phase of a run: loads a plan's steps in order, inside the caller's transaction. */
final class LoadPhase {
  private static final int MOST_ROUNDS = 20;

  private final Plan plan;
  private final LoadContext context;
  private final ControlLedger ledger;
  private final ExcludedSteps excludedSteps;
  private final Progress progress;
  private final NewDataTracker newData;
  private final Map<String, SourceBacklog> backlogs = new HashMap<>();
  private final Map<String, Long> millis = new HashMap<>();
  private final List<StepReport> checkReports = new ArrayList<>();

  private final Set<String> migrated = new HashSet<>();

  private SourceState keyState = SourceState.EMPTY;
  private @Nullable StepReport aggregateReport;
  private @Nullable String currentStep;

  LoadPhase(Plan plan, LoadContext context, ExcludedSteps excludedSteps, Progress progress) {
    this.plan = plan;
    this.context = context;
    this.ledger = plan.newControlLedger(context.session());
    this.excludedSteps = excludedSteps;
    this.progress = progress;
    this.newData = new NewDataTracker(plan);
    plan.reads()
        .forEach(
            read ->
                backlogs.put(
                    read.source().name(), SourceBacklog.fromStored(read.state().backlog())));
  }

  void loadAll() {
    Session session = context.session();
    plan.removals()
        .forEach(
            removal ->
                removal.tables().forEach(table -> session.execute(new Statement.DropTable(table))));
    plan.removals().forEach(removal -> ledger.forget(removal.name()));
    respellKeys();
    Map<String, Integer> positions = new HashMap<>();
    for (Step step : plan.steps()) {
      currentStep = step.name();
      positions.put(step.name(), context.outputs().position());
      if (!excludedSteps.contains(step.name())) {
        load(step);
      } else if (step.migration().leavesTablesAlone()) {
        step.target().applyDimensionChanges(context);
      }
    }
    for (int round = 1; catchUp(positions); round++) {
      if (round == MOST_ROUNDS) {
        throw Failure.of(
            ErrorCode.ENDLESS_INFERENCE,
            currentStep
                + " never settles: a view reads a table that gains new keys from the view's own rows, and each of them makes the view name another. Have the view read that table's source, or leave out inferred members.");
      }
    }
    checkTables();
    currentStep = null;
    plan.reads().stream()
        .map(Plan.SourceRead::source)
        .filter(
            source ->
                !hasConsumed(source)
                    && (excludedSteps.contains(source.name()) || !readersOf(source).isEmpty()))
        .forEach(
            source ->
                backlogs.computeIfPresent(
                    source.name(), (name, backlog) -> backlog.plus(context, source)));
    ledger.close(context.runInfo().runId());
  }

  private void checkTables() {
    TableChecking checking =
        new TableChecking(
            plan,
            plan.steps().stream()
                .map(Step::name)
                .filter(name -> !excludedSteps.contains(name))
                .collect(Collectors.toSet()),
            progress);
    for (BoundCheck check : plan.checks()) {
      currentStep = checking.tableOf(check).orElse(null);
      if (currentStep != null) {
        checkReports.add(checking.test(check, context.session()));
      }
    }
  }

  /** The checks on whole tables that were due. */
  List<StepReport> checkReports() {
    return List.copyOf(checkReports);
  }

  private void respellKeys() {
    Map<String, Step> loaded = new LinkedHashMap<>();
    plan.steps().stream()
        .filter(step -> !excludedSteps.contains(step.name()))
        .forEach(step -> loaded.put(step.name(), step));
    keyState =
        plan.collatedKeys()
            .apply(
                context,
                loaded::containsKey,
                () -> {
                  loaded.values().forEach(this::migrate);
                  currentStep = null;
                });
  }

  private void migrate(Step step) {
    currentStep = step.name();
    if (migrated.add(step.name())) {
      step.migrate(context, ledger);
    }
  }

  /**
   * Loads again the steps whose inputs gained keys after their turn, as a view's dimension does
   * from a fact built on that view. Tells whether there were any.
   */
  private boolean catchUp(Map<String, Integer> positions) {
    boolean hasLoaded = false;
    for (Step step : plan.steps()) {
      Target target = step.target();
      LoadContext missed =
          context
              .missedBy(
                  target, requireNonNull(positions.put(step.name(), context.outputs().position())))
              .orElse(null);
      if (missed != null) {
        currentStep = step.name();
        hasLoaded = true;
        if (!excludedSteps.contains(step.name())) {
          target.load(missed);
        } else if (step.migration().leavesTablesAlone()) {
          target.applyDimensionChanges(missed);
        }
      }
    }
    return hasLoaded;
  }

  private void load(Step step) {
    // The others get their rows in later steps, or store none.
    boolean isShown =
        !step.target().inputs().isEmpty()
            || (step.target() instanceof SourceTarget source
                && (source.isStaged() || source.hasTimeline()));
    String activity = "load " + step.name();
    Stopwatch watch = new Stopwatch();
    Progress shown = isShown ? progress : Progress.SILENT;
    shown.started(activity);
    try {
      if (step.target() instanceof SourceTarget source) {
        requireNonNull(backlogs.put(source.name(), SourceBacklog.NONE))
            .requireCaughtUp(context, source);
      }
      migrate(step);
      step.load(context);
    } catch (Failure e) {
      shown.finished(activity, "failed", watch.millis());
      throw e;
    }
    StepMetrics metrics = context.table(step.name()).metrics();
    newData.note(step, metrics);
    millis.put(step.name(), watch.millis());
    shown.finished(
        activity,
        metrics.inserted()
            + " inserted, "
            + metrics.updated()
            + " updated, "
            + metrics.deleted()
            + " deleted",
        watch.millis());
  }

  /** Comes after every table's step, and in the same transaction. */
  void updateAggregates(Catalog after) {
    Set<String> reshaped =
        plan.steps().stream()
            .filter(step -> !excludedSteps.contains(step.name()))
            .filter(Step::isBehind)
            .map(Step::name)
            .collect(Collectors.toSet());
    Progress shown = plan.aggregateStep().cubes().isEmpty() ? Progress.SILENT : progress;
    Stopwatch watch = new Stopwatch();
    shown.started(AggregateStep.NAME);
    String outcome = "failed";
    try {
      long written = plan.aggregateStep().apply(context, after, reshaped);
      outcome = written + " written";
      if (!plan.aggregateStep().cubes().isEmpty()) {
        StepMetrics metrics = new StepMetrics();
        metrics.addWritten(0, written, 0);
        aggregateReport =
            StepReport.of(
                AggregateStep.NAME,
                AggregateStep.KIND,
                StepReport.Status.SUCCEEDED,
                null,
                metrics,
                watch.millis(),
                null);
      }
    } finally {
      shown.finished(AggregateStep.NAME, outcome, watch.millis());
    }
  }

  /** The aggregates' step, if the project has a cube. It counts aggregates, not rows. */
  Stream<StepReport> aggregateReport() {
    return Stream.ofNullable(aggregateReport);
  }

  Set<String> sourcesWithNewData() {
    return newData.sources();
  }

  /** The step that is being applied, or that threw. */
  Optional<String> currentStep() {
    return Optional.ofNullable(currentStep);
  }

  /** Whether a source's read is used up: stored, or taken by every table that wants it. */
  boolean hasConsumed(SourceTarget source) {
    List<Step> readers = readersOf(source);
    boolean isTaken =
        !readers.isEmpty()
            && readers.stream().noneMatch(step -> excludedSteps.contains(step.name()));
    return !excludedSteps.contains(source.name())
        && (source.isStaged() || source.hasTimeline() || isTaken);
  }

  private List<Step> readersOf(SourceTarget source) {
    return plan.steps().stream()
        .filter(step -> step.target().inputs().contains(source.name()))
        .toList();
  }

  /** The catalog as it is once this attempt commits. */
  Catalog catalogAfter(Map<String, SourceBatch> batches) {
    Catalog before = plan.catalog();
    Map<String, Catalog.Entry> entries = new TreeMap<>(before.entries());
    Map<String, SourceState> states = new HashMap<>(before.sourceStates());
    states.put(CollatedKeys.STATE, keyState);
    plan.removals().forEach(removal -> entries.remove(removal.name()));
    plan.removals()
        .forEach(
            removal ->
                states.put(
                    removal.name(),
                    UnusedReplicationSlot.remainsOf(before.sourceState(removal.name()))));
    for (Step step : plan.steps()) {
      String name = step.name();
      if (excludedSteps.contains(name)) {
        boolean isStale = hasMissedChanges(step.target());
        before
            .entry(name)
            .ifPresent(
                entry ->
                    entries.put(
                        name,
                        new Catalog.Entry(
                            entry.layout(),
                            entry.sourceColumns(),
                            step.backfill().isNew()
                                ? entry.tableState()
                                : context.table(name).state(),
                            entry.isStale() || isStale,
                            entry.logicFormat(),
                            entry.settings())));
        continue;
      }
      String former = step.formerName();
      if (former != null) {
        entries.remove(former);
        Stream.ofNullable(states.remove(former)).forEach(state -> states.put(name, state));
      }
      entries.put(
          name,
          Catalog.Entry.of(
              step.target(), step.migration().settings(), context.table(name).state()));
      String storedName = step.migration().storedName();
      if (step.target() instanceof SourceTarget source && hasConsumed(source)) {
        states.put(
            name,
            MaskEdits.noted(
                before, storedName, source.source(), requireNonNull(batches.get(name)).state()));
      } else if (PersonalKeys.keepsPast(step.target())) {
        states.put(
            name,
            BackfillRecord.after(
                before,
                storedName,
                step.target(),
                plan.tiesOf(name),
                step.backfill(),
                context.runInfo().time()));
      }
    }
    for (Step step : plan.steps()) {
      SourceBacklog backlog = backlogs.get(step.name());
      if (backlog != null) {
        // An excluded source is not renamed yet.
        String name =
            entries.containsKey(step.name()) ? step.name() : step.migration().storedName();
        states.put(
            name, states.getOrDefault(name, SourceState.EMPTY).withBacklog(backlog.toStored()));
      }
    }
    recordTies(states);
    return new Catalog(StoredFormat.VERSION, entries, states);
  }

  /** A table that the run left out must follow its sources' new names too. */
  private void recordTies(Map<String, SourceState> states) {
    List<Step> loaded =
        plan.steps().stream().filter(step -> !excludedSteps.contains(step.name())).toList();
    UnaryOperator<TableColumn> renames = Plan.renamesBy(loaded);
    states.replaceAll((name, state) -> TieRecord.renamed(state, renames));
    for (Step step : loaded) {
      if (PersonalKeys.keepsPast(step.target())) {
        states.computeIfPresent(
            step.name(),
            (name, state) ->
                TieRecord.after(
                    state,
                    step.target(),
                    plan.personalTiesOf(name),
                    step.backfill(),
                    context.runInfo().time()));
      }
    }
  }

  private boolean hasMissedChanges(Target target) {
    return target.inputs().stream().anyMatch(context.outputs()::hasChanged);
  }

  StepReport reportOf(Step step, @Nullable SourceBatch batch, long readMillis) {
    String name = step.name();
    StepMetrics metrics = context.table(name).metrics();
    return StepReport.of(
            name,
            step.target().layout().kind().toString(),
            StepReport.Status.SUCCEEDED,
            batch,
            metrics,
            readMillis + millis.getOrDefault(name, 0L),
            null)
        .notingUnaccountedRows();
  }
}
