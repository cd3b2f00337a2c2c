package dev.starloom.plan;

import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Problem;
import dev.starloom.load.Backfill;
import dev.starloom.load.LoadContext;
import dev.starloom.load.Relations;
import dev.starloom.load.ReloadedRange;
import dev.starloom.load.RunInfo;
import dev.starloom.load.StagedBatch;
import dev.starloom.load.TableLoad;
import dev.starloom.load.TableState;
import dev.starloom.load.Target;
import dev.starloom.load.audit.BoundCheck;
import dev.starloom.load.dimension.DimensionTarget;
import dev.starloom.load.erase.ErasedKeys;
import dev.starloom.load.fact.DirectLoad;
import dev.starloom.load.fact.FactTarget;
import dev.starloom.load.lineage.OwnerTie;
import dev.starloom.load.lineage.PersonalTie;
import dev.starloom.load.schema.Layout;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.load.stage.SourceBacklog;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.load.totals.ControlLedger;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.plan.catalog.StoredFormat;
import dev.starloom.plan.migrate.Migration;
import dev.starloom.plan.migrate.TableMigrator;
import dev.starloom.source.RangeFilter;
import dev.starloom.source.ReadRequest;
import dev.starloom.source.SkipStrategy;
import dev.starloom.source.state.SourceState;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a run will do, in order.
 *
 * @param ties by table and column
 * @param personalTies those that the project has now
 * @param refusals why it may not; a plan with any is only for showing
 * @param unreachableSources why some sources were planned with the columns that they last had
 */
public record Plan(
    Catalog catalog,
    List<Removal> removals,
    List<SourceRead> reads,
    List<Step> steps,
    List<BoundCheck> checks,
    AggregateStep aggregateStep,
    ModelTables modelTables,
    CollatedKeys collatedKeys,
    ErasedKeys erasedKeys,
    Map<String, Map<String, OwnerTie>> ties,
    List<PersonalTie> personalTies,
    List<Problem> refusals,
    List<Problem> unreachableSources) {
  /** A stored source, view or table that the project no longer has. */
  public record Removal(String name, List<Table> tables) {}

  /**
   * A source to read.
   *
   * @param backfilled the tables that need more than its changes, in words
   * @param gap why reading all of it would not give every row that earlier runs loaded, if so
   * @param skipStrategy how to leave out what the warehouse already has
   * @param range the days to read again, if it is read for a backfill of those
   */
  public record SourceRead(
      SourceTarget source,
      SourceState state,
      ReadRequest.Extent extent,
      List<String> backfilled,
      @Nullable String gap,
      SkipStrategy skipStrategy,
      @Nullable ReloadedRange range) {
    SourceRead skipping(SkipStrategy other) {
      return new SourceRead(source, state, extent, backfilled, gap, other, range);
    }

    SourceRead within(ReloadedRange days, @Nullable String lack) {
      return new SourceRead(
          source, state, ReadRequest.Extent.EVERYTHING, List.of(), lack, SkipStrategy.NONE, days);
    }

    /** A row leaves a range of its cursor whenever it changes, so the read must go on past that. */
    public @Nullable RangeFilter filter() {
      if (range == null) {
        return null;
      }

      return new RangeFilter(
          range.column(),
          range.days().from(),
          range.isCursor() ? null : range.days().until(),
          List.of());
    }

    public boolean holdsHistory() {
      return gap == null;
    }
  }

  /** A target to load, after its tables are brought up to date. */
  public record Step(Target target, Migration migration) {
    /** Fewer new rows cannot make a bad plan slow. */
    private static final int MANY_ROWS = 1_000;

    public String name() {
      return target.name();
    }

    /** The stored name that it takes over, if it was renamed. */
    public @Nullable String formerName() {
      return migration.storedName().equals(name()) ? null : migration.storedName();
    }

    public Backfill backfill() {
      return migration.backfill();
    }

    /** Whether its tables must be altered or backfilled, beyond taking this run's changes. */
    public boolean isBehind() {
      return backfill().isNeeded() || !migration.leavesTablesAlone();
    }

    /** Changes its tables, and takes up their control totals. */
    public void migrate(LoadContext context, ControlLedger ledger) {
      ledger.open(context, target, formerName(), migration.statements());
    }

    /** Loads its migrated tables, and leaves them indexed and with fresh statistics. */
    public void load(LoadContext context) {
      Session session = context.session();

      if (backfill().isNew()) {
        target.prepareEmptyTable(session);
      } else if (isBehind()) {
        target.partitioning().ifPresent(session::execute);
      }
      target.load(context);
      if (isBehind()) {
        target.index(session);
      }
      if (isBehind() || hasOutgrownStatistics(context)) {
        target
            .layout()
            .parts()
            .forEach(part -> session.execute(new Statement.Analyze(part.table())));
      }
    }

    /** The engine's own upkeep cannot see this run's rows, and later steps are planned on them. */
    private boolean hasOutgrownStatistics(LoadContext context) {
      long added = context.table(name()).metrics().inserted();
      return added >= MANY_ROWS
          && target.layout().parts().stream()
              .filter(part -> part.role().equals(Layout.Part.MAIN))
              .flatMap(part -> context.dialect().analyzedRows(part.table()).stream())
              .flatMap(query -> context.session().first(query).stream())
              .anyMatch(analyzed -> added > analyzed.number(0) / 2);
    }

    /** What it cannot run without. An adopted source counts only while the dimension is new. */
    public List<String> needs() {
      DimensionTarget.Adopted adopted =
          target instanceof DimensionTarget dimension ? dimension.adopted() : null;
      return adopted != null && backfill().isNew()
          ? Relations.plus(target.dependencies(), adopted.settings().from())
          : target.dependencies();
    }
  }

  /**
   * Whether all that this run does with a source's rows is to fill one new fact, which a {@link
   * DirectLoad} can.
   */
  public boolean suitsDirectLoad(SourceRead read) {
    SourceTarget source = read.source();
    List<Step> readers =
        steps.stream().filter(step -> step.needs().contains(source.name())).toList();
    return !source.isStaged()
        && !collatedKeys.respells(source)
        && !source.hasTimeline()
        && (!source.tracksOrigins()
            || steps.stream()
                .anyMatch(step -> step.name().equals(source.name()) && step.backfill().isNew()))
        && !source.source().isDated()
        && !source.source().hasDeleteEvents()
        && SourceBacklog.fromStored(read.state().backlog()).equals(SourceBacklog.NONE)
        && readers.size() == 1
        && readers.get(0).backfill().isNew()
        && readers.get(0).target() instanceof FactTarget fact
        && DirectLoad.suits(fact);
  }

  public Map<String, OwnerTie> tiesOf(String table) {
    return ties.getOrDefault(table, Map.of());
  }

  public List<PersonalTie> personalTiesOf(String table) {
    return personalTies.stream().filter(tie -> tie.value().table().equals(table)).toList();
  }

  /** Gives a stored column's name once these steps have run. */
  public static UnaryOperator<TableColumn> renamesBy(List<Step> loaded) {
    Map<String, Step> byStoredName = new HashMap<>();
    loaded.forEach(step -> byStoredName.put(step.migration().storedName(), step));
    return stored -> {
      Step step = byStoredName.get(stored.table());
      return step == null
          ? stored
          : new TableColumn(
              step.name(),
              step.migration().renamedColumns().getOrDefault(stored.column(), stored.column()));
    };
  }

  /** Every change to the schema or to logic, in words. */
  public List<String> changes() {
    return changesWith(steps);
  }

  /** The same, if only some of the steps run. */
  public List<String> changesWith(List<Step> loaded) {
    return Stream.concat(
            removals.stream()
                .flatMap(removal -> removal.tables().stream())
                .map(table -> "drop " + TableMigrator.label(table)),
            loaded.stream().flatMap(step -> step.migration().summary().stream()))
        .toList();
  }

  /** A context in which the steps can be loaded. */
  public LoadContext newLoadContext(
      Session session, RunInfo runInfo, Map<String, StagedBatch> stagedBatches) {
    Set<String> watched = new HashSet<>(aggregateStep.watched());
    steps.forEach(step -> watched.addAll(step.target().inputs()));
    Map<String, TableLoad> tables = new HashMap<>();
    catalog
        .entries()
        .forEach((name, entry) -> tables.put(name, TableLoad.outsideRun(entry.tableState())));
    EditReaches edits = new EditReaches(this);
    for (Step step : steps) {
      TableLoad stored = tables.get(step.migration().storedName());
      TableState state = stored == null ? TableState.NONE : stored.state();
      tables.put(
          step.name(),
          new TableLoad(
              step.backfill(),
              step.backfill().isNew()
                  ? TableState.NONE.withKeysUpTo(state.lastSurrogateKey())
                  : state,
              watched.contains(step.name()),
              edits.of(step.name())));
    }
    return new LoadContext(session, runInfo, tables, stagedBatches);
  }

  /** The control totals as the last run left them. */
  public ControlLedger newControlLedger(Session session) {
    return new ControlLedger(
        session, StoredFormat.read(session, catalog.format(), StoredFormat.CONTROL_TOTALS));
  }

  /** The tables and columns whose loss is refused, by the names that would allow it. */
  public static Set<String> lossesIn(List<Problem> refusals) {
    return refusals.stream()
        .filter(refusal -> refusal.code() == ErrorCode.DATA_LOSS)
        .flatMap(refusal -> Stream.ofNullable(refusal.permit()))
        .flatMap(permit -> permit.allow().stream())
        .collect(Collectors.toSet());
  }

  public void throwIfSourceUnreachable() {
    if (!unreachableSources.isEmpty()) {
      throw new Failure(unreachableSources);
    }
  }

  public void throwIfRefused() {
    if (!refusals.isEmpty()) {
      throw new Failure(refusals);
    }
  }
}
