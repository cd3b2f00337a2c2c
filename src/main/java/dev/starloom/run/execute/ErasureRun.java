package dev.starloom.run.execute;

import static java.util.stream.Collectors.joining;

import dev.starloom.cube.aggregate.AggregateTable;
import dev.starloom.delivery.CopyUpdates;
import dev.starloom.delivery.log.ChangeCapture;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.TableDeclarations;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.WarehouseSession;
import dev.starloom.engine.sql.Sql;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.Blame;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Permit;
import dev.starloom.error.Problem;
import dev.starloom.error.Words;
import dev.starloom.load.LoadContext;
import dev.starloom.load.RunInfo;
import dev.starloom.load.StepMetrics;
import dev.starloom.load.Target;
import dev.starloom.load.erase.Erasable;
import dev.starloom.load.erase.ErasedKey;
import dev.starloom.load.erase.ErasedKeys;
import dev.starloom.load.erase.ErasureGuards;
import dev.starloom.load.erase.FormerCopies;
import dev.starloom.load.erase.StoredErasure;
import dev.starloom.load.fact.FactTarget;
import dev.starloom.load.lineage.ColumnGraph;
import dev.starloom.load.lineage.PersonalTie;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.load.totals.ControlLedger;
import dev.starloom.plan.AggregateStep;
import dev.starloom.plan.Plan;
import dev.starloom.plan.PlanRequest;
import dev.starloom.plan.Planner;
import dev.starloom.plan.catalog.BackfillRecord;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.plan.catalog.StoredFormat;
import dev.starloom.plan.catalog.TieRecord;
import dev.starloom.plan.migrate.MaskEdits;
import dev.starloom.plan.personal.PersonalColumns;
import dev.starloom.project.Project;
import dev.starloom.run.RunOptions;
import dev.starloom.run.RunReport;
import dev.starloom.run.RunTimestamp;
import dev.starloom.run.StepReport;
import dev.starloom.run.erase.ErasureReport;
import dev.starloom.run.erase.ErasureRequest;
import dev.starloom.run.erase.Leftovers;
import dev.starloom.run.erase.LogErasure;
import dev.starloom.run.erase.Mentions;
import dev.starloom.run.erase.RejectErasure;
import dev.starloom.run.log.PastRuns;
import dev.starloom.run.log.RunLog;
import dev.starloom.run.log.StatementLog;
import dev.starloom.source.MaskSecret;
import dev.starloom.source.SourceReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One erasure's transaction. It is logged as a run that reads nothing, at the time of the last run,
 * so that it opens no version and holds up no older extract.
 */
final class ErasureRun {
  private final Runner runner;
  private final Project project;
  private final Warehouse warehouse;
  private final WarehouseSession session;
  private final Stopwatch watch = new Stopwatch();
  private final ErasedKeys erased;
  private final Plan plan;
  private final ColumnGraph graph;
  private final SourceTarget source;

  /** Thrown to take a transaction back. */
  private static final class TakenBack extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  /** Fails unless the stored tables are as the project describes them, for lineage to be right. */
  ErasureRun(Runner runner, Warehouse warehouse, ErasedKeys erased, String sourceName) {
    this.erased = erased;
    this.runner = runner;
    this.project = runner.project();
    this.warehouse = warehouse;
    this.session = warehouse.session();
    try (ScratchDatabase scratch = warehouse.newScratchDatabase();
        SourceReader sourceReader = new SourceReader(project, scratch)) {
      plan =
          Planner.plan(
              project,
              warehouse,
              scratch,
              sourceReader,
              PlanRequest.ORDINARY,
              StoredFormat.versionOf(session),
              erased);
      graph = ColumnGraph.of(plan.modelTables().targets(), scratch);
    }
    source = (SourceTarget) graph.target(sourceName);
    Set<String> reached = new HashSet<>(Set.of(sourceName));
    // An edit that has not run yet may have taken the source out of a table's inputs.
    graph.targets().stream()
        .flatMap(target -> storedTiesOf(target.name()).stream())
        .filter(tie -> tie.origin().table().equals(sourceName))
        .forEach(tie -> reached.add(tie.value().table()));
    graph.targets().stream()
        .filter(target -> !Collections.disjoint(target.dependencies(), reached))
        .forEachOrdered(target -> reached.add(target.name()));
    if (plan.catalog().format() < StoredFormat.VERSION
        || !plan.removals().isEmpty()
        || plan.steps().stream()
            .anyMatch(
                step ->
                    !step.migration().leavesTablesAlone()
                        || (step.isBehind() && reached.contains(step.name())))) {
      throw Failure.of(
          ErrorCode.NEEDS_RUN,
          "The warehouse does not match the project yet, so a value could be missed. Run it, then erase. Nothing was changed.");
    }
    RunLog.requireRelease(session, project.origin());
  }

  private List<PersonalTie> storedTiesOf(String table) {
    return TieRecord.of(plan.catalog().sourceState(table), Plan.renamesBy(plan.steps()));
  }

  /** The keys that were asked for, as the warehouse spells them. */
  List<ErasedKey> keysOf(ErasureRequest request) {
    List<ErasedKey> keys = request.keysOf(source, MaskSecret.maskingOf(project, source.source()));
    List<String> columns = source.source().key();
    List<UnaryOperator<String>> spellings =
        IntStream.range(0, columns.size())
            .mapToObj(
                i ->
                    plan.collatedKeys()
                        .storedSpellings(
                            session,
                            new TableColumn(source.name(), columns.get(i)),
                            keys.stream().map(key -> key.values().get(i)).toList()))
            .toList();
    return keys.stream()
        .map(
            key ->
                new ErasedKey(
                    key.source(),
                    columns,
                    IntStream.range(0, columns.size())
                        .mapToObj(i -> spellings.get(i).apply(key.values().get(i)))
                        .toList()))
        .distinct()
        .toList();
  }

  /** Does it all and takes it back. */
  void tryOut(List<ErasedKey> keys, Set<String> allowed, Consumer<ErasureReport> shown) {
    try {
      commit(
          keys,
          allowed,
          report -> {
            shown.accept(report);
            throw new TakenBack();
          });
    } catch (TakenBack asAsked) {
      // Nothing is left of it.
    }
  }

  /** {@code shown} is told what is touched, before the commit. */
  RunReport commit(List<ErasedKey> keys, Set<String> allowed, Consumer<ErasureReport> shown) {
    PastRuns past = PastRuns.read(session);
    RunTimestamp time = past.lastCommitted().orElseThrow();
    boolean isGuarded = !erased.of(source).isEmpty();
    return warehouse
        .declarations()
        .inTransaction(
            session,
            new TableDeclarations.Impact(Set.of(), Set.of(), Set.of()),
            () -> {
              RunLog log =
                  RunLog.start(session, past, project, options(), time, runner.clock().instant());
              erased.markErased(source.source(), keys, log.runId());
              erased.store(session);
              List<Target> targets =
                  isGuarded
                      ? graph.targets()
                      : ErasureGuards.apply(session.dialect(), graph, List.of(source));
              ErasureReport report = erase(log.runId(), time, targets, keys, allowed);
              shown.accept(report);
              RunReport done = runReportOf(log.runId(), time, report);
              log.finish(done, Set.of(), new StatementLog(project.secrets()));
              return done;
            });
  }

  /** Why the warehouse may keep some of the values. */
  List<Problem> shortfalls() {
    Erasable erasable = Erasable.of(graph, source);
    return Leftovers.leftInWarehouse(
            erasable,
            MaskEdits.editedIn(plan.catalog().sourceState(source.name())),
            FormerCopies.in(graph, erasable, this::storedTiesOf))
        .stream()
        .map(left -> new Problem(ErrorCode.PARTLY_ERASED, left))
        .toList();
  }

  /** Adds those to the erasure's entry in the log. */
  RunReport withShortfalls(RunReport committed) {
    return amended(committed, committed.withProblems(shortfalls()));
  }

  /** Renews the published files and delivers. */
  RunReport afterCommit(RunReport committed) {
    RunReport whole =
        new DeliveryPhase(project, warehouse, runner.progress())
            .afterRun(
                plan,
                new Housekeeping(project, warehouse)
                    .afterRun(plan, committed, options(), runner.clock().instant()));
    return amended(committed, whole);
  }

  private RunReport amended(RunReport committed, RunReport whole) {
    if (!whole.equals(committed)) {
      new RunLog(session, project.secrets(), committed.runId()).amend(committed, whole);
    }
    return whole;
  }

  private RunOptions options() {
    return new RunOptions(PlanRequest.selecting(Set.of(source.name())), null)
        .with(RunOptions.Flag.ERASE, /* isOn= */ true);
  }

  private ErasureReport erase(
      long runId,
      RunTimestamp time,
      List<Target> targets,
      List<ErasedKey> keys,
      Set<String> allowed) {
    ChangeCapture capture = new ChangeCapture(warehouse, plan, runId);
    RunInfo runInfo =
        new RunInfo(
            runId,
            time.wall(),
            /* isRerun= */ true,
            /* allowsDeletes= */ true,
            /* dropsExpired= */ false);
    LoadContext context = plan.newLoadContext(capture.session(), runInfo, Map.of()).apart();
    ControlLedger ledger = plan.newControlLedger(context.session());
    targets.forEach(target -> ledger.open(context, target, null, List.of()));
    Erasable erasable = Erasable.of(graph, source);
    StoredErasure stored =
        new StoredErasure(
            context,
            graph,
            targets,
            erasable,
            keys,
            name -> BackfillRecord.of(plan.catalog(), name, plan.tiesOf(name)),
            this::storedTiesOf);
    List<String> unknown =
        stored.unknownKeys().stream()
            .map(row -> row.values().stream().map(Sql::text).collect(joining(", ")))
            .sorted()
            .toList();
    List<StoredErasure.Touched> touched = stored.apply(allowed);
    targets.forEach(target -> requireRowsKept(context, target, allowed));
    ledger.close(runId);
    targets.stream()
        .filter(target -> !stored.columnsOf(target).isEmpty())
        .forEach(target -> ledger.forgetMovements(target.name(), stored.columnsOf(target)));
    plan.collatedKeys()
        .forgetSpellings(session, source.name(), erasable.columns(), stored.values()::among);

    List<ErasureReport.ErasedPlace> places = new ArrayList<>();
    for (StoredErasure.Touched table : touched) {
      places.add(ErasureReport.ErasedPlace.of(table.table(), table.columns(), table.rows()));
      // A server keeps common values among its statistics.
      session.execute(new Statement.Analyze(table.table()));
    }
    stored
        .dropped()
        .forEach(
            copy ->
                places.add(
                    ErasureReport.ErasedPlace.of(copy.table(), copy.columns(), copy.rows())));
    places.addAll(eraseFromLog(stored, targets, keys));

    Catalog after = catalogAfter(context);
    Leftovers leftovers = new Leftovers(project, warehouse);
    List<String> renewed = new ArrayList<>(updateAggregates(context, after, touched));
    renewed.addAll(leftovers.renewedCopies());
    targets.forEach(
        target -> capture.forgetValuesOf(Table.model(target.name()), stored.columnsOf(target)));
    warehouse.declarations().declare(session, () -> plan.modelTables().describe(after));
    capture.finish(after);
    CopyUpdates.distrustAmendedFiles(session);
    plan.catalog().replaceWith(session, after);
    return new ErasureReport(
        source.name(), keys.size(), unknown, places, renewed, leftovers.outOfReach(erasable));
  }

  private void requireRowsKept(LoadContext context, Target target, Set<String> allowed) {
    StepMetrics metrics = context.table(target.name()).metrics();
    long lost = metrics.deleted() - metrics.inserted();
    if (target instanceof FactTarget fact
        && fact.snapshot() == null
        && lost > 0
        && !allowed.contains(fact.name())) {
      throw Failure.of(
              ErrorCode.DATA_LOSS,
              "%s would lose %s, since a join or a filter before it needs a personal value of %s. Have that keep rows with NULL, as a left join does; or accept the loss with --allow %1$s. Nothing was changed."
                  .formatted(fact.name(), Words.count(lost, "row"), source.name()))
          .overridableBy(Permit.allowing(fact.name()));
    }
  }

  private List<ErasureReport.ErasedPlace> eraseFromLog(
      StoredErasure stored, List<Target> targets, List<ErasedKey> keys) {
    Set<String> values = stored.values().read();
    List<ErasureReport.ErasedPlace> places = new ArrayList<>();
    Mentions inRejects = new Mentions(keys, values);
    long rejects = 0;
    for (SourceTarget reader : RejectErasure.readersOf(source, graph)) {
      String isOwn =
          Stream.concat(Stream.of(reader.name()), Stream.ofNullable(reader.source().renamedFrom()))
              .map(Sql::literal)
              .collect(joining(", ", "source in (", ")"));
      rejects +=
          new RejectErasure(source, reader, inRejects)
              .apply(session, StoredFormat.REJECTS, isOwn, values::add);
    }
    if (rejects > 0) {
      places.add(
          ErasureReport.ErasedPlace.of(StoredFormat.REJECTS, RejectErasure.COLUMNS, rejects));
      session.execute(new Statement.Analyze(StoredFormat.REJECTS));
    }
    Mentions mentions = new Mentions(keys, values);
    Set<String> readers =
        targets.stream()
            .filter(
                target ->
                    target.inputs().stream()
                        .anyMatch(input -> !stored.columnsOf(graph.target(input)).isEmpty()))
            .map(Target::name)
            .collect(Collectors.toSet());
    Set<String> keyNames = stored.keyNames();
    Set<String> valueNames = stored.valueNames();
    places.addAll(
        new LogErasure(
                session,
                text ->
                    mentions.removedFrom(
                        LogErasure.withoutQuotedValues(text, readers), keyNames, valueNames))
            .apply());
    return places;
  }

  private Catalog catalogAfter(LoadContext context) {
    Catalog before = plan.catalog();
    Map<String, Catalog.Entry> entries = new TreeMap<>(before.entries());
    entries.replaceAll(
        (name, entry) ->
            new Catalog.Entry(
                entry.layout(),
                entry.sourceColumns(),
                context.table(name).state(),
                entry.isStale(),
                entry.logicFormat(),
                entry.settings()));
    return new Catalog(before.format(), entries, before.sourceStates());
  }

  /**
   * An aggregate keeps a group that has become empty, so those that may have one are built anew.
   */
  private List<String> updateAggregates(
      LoadContext context, Catalog after, List<StoredErasure.Touched> touched) {
    Set<String> facts =
        PersonalColumns.aggregatesWith(
                touched.stream().flatMap(table -> table.columns().stream()).toList(), session)
            .stream()
            .map(AggregateTable::fact)
            .collect(Collectors.toCollection(TreeSet::new));
    AggregateStep usual = plan.aggregateStep();
    new AggregateStep(project, usual.cubes(), usual.watched(), facts)
        .apply(context, after, Set.of());
    return facts.stream().map(fact -> "the aggregates of " + fact).toList();
  }

  private RunReport runReportOf(long runId, RunTimestamp time, ErasureReport report) {
    StepMetrics metrics = new StepMetrics();
    metrics.note(report.keys(), "key erased from " + source.name());
    for (ErasureReport.ErasedPlace place : report.places()) {
      metrics.addWritten(0, place.rows(), 0);
      metrics.note(
          place.rows(), "row of " + place.table() + ": " + String.join(", ", place.columns()));
    }
    StepReport step =
        StepReport.of(
            "erase " + source.name(),
            "erasure",
            StepReport.Status.SUCCEEDED,
            null,
            metrics,
            watch.millis(),
            null);
    return new RunReport(
        runId,
        RunReport.Status.SUCCEEDED,
        time.wall(),
        watch.millis(),
        List.of(),
        List.of(step),
        List.of(),
        Blame.WORK);
  }
}
