package dev.starloom.release.clone;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.cube.aggregate.AggregateCatalog;
import dev.starloom.delivery.log.TableVersions;
import dev.starloom.engine.CommittedRun;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.TableDeclarations;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.WarehouseSession;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Words;
import dev.starloom.load.Changes;
import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.fact.RollbackCopies;
import dev.starloom.load.schema.Layout;
import dev.starloom.load.totals.ControlLedger;
import dev.starloom.plan.AggregateStep;
import dev.starloom.plan.CollatedKeys;
import dev.starloom.plan.ModelTables;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.plan.catalog.CloneRecord;
import dev.starloom.plan.catalog.StoredFormat;
import dev.starloom.plan.catalog.TieRecord;
import dev.starloom.plan.migrate.TableMigrator;
import dev.starloom.plan.personal.PersonalColumns;
import dev.starloom.plan.personal.StoredLineage;
import dev.starloom.project.Project;
import dev.starloom.release.clone.WarehouseClone.Choice;
import dev.starloom.run.Progress;
import dev.starloom.source.state.SourceState;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The work of a clone. It exports one committed state of the original to scratch files, so that it
 * holds the original no longer than that takes, and then stores them in one transaction.
 */
final class WarehouseCopy {
  /** Records of what the original has sent out, or is due to. */
  private static final Set<Table> OUTWARD =
      Set.of(
          StoredFormat.TABLE_VERSIONS,
          StoredFormat.DELIVERIES,
          StoredFormat.SCHEDULES,
          StoredFormat.ALERTS);

  private final Project project;
  private final Set<Choice> choices;
  private final Warehouse origin;
  private final Warehouse warehouse;
  private final WarehouseSession session;
  private final ScratchDatabase scratch;
  private final Progress progress;
  private final List<Target> targets;
  private final List<Target> targetsOfOrigin;
  private final Catalog planned;
  private final PersonalBlanks blanks;
  private final CloneRecord record;
  private final List<CopiedTable> tables = new ArrayList<>();

  private record CopiedTable(Table table, List<Column> columns, TableExport rows) {}

  WarehouseCopy(
      WarehouseClone clone,
      Warehouse origin,
      Warehouse warehouse,
      ScratchDatabase scratch,
      Progress progress) {
    this.project = clone.project();
    this.choices = clone.choices();
    this.origin = origin;
    this.warehouse = warehouse;
    this.session = warehouse.session();
    this.scratch = scratch;
    this.progress = progress;
    // Before the snapshot, which on PostgreSQL would not outlive a statement that fails.
    this.planned = Catalog.read(origin.session());
    this.targets = StoredLineage.targetsOf(project, session, scratch, planned);
    this.targetsOfOrigin = isSameEngine() ? List.of() : typedByOrigin(clone.original());
    this.blanks =
        choices.contains(Choice.WITHOUT_PERSONAL)
            ? PersonalBlanks.of(
                Stream.of(project, clone.original())
                    .map(each -> PersonalColumns.of(each, origin))
                    .toList(),
                planned,
                project.definition())
            : PersonalBlanks.NONE;
    this.record = recordOf(clone.original());
  }

  /** A clone of a clone keeps away from both originals, and lacks what either lacks. */
  private CloneRecord recordOf(Project original) {
    CloneRecord inherited = CloneRecord.read(origin.session());
    if (choices.contains(Choice.TAKE_OVER)) {
      return inherited;
    }
    CloneRecord own = inherited.descendingFrom(original);
    return choices.contains(Choice.WITHOUT_PERSONAL)
        ? own.withholding(original.definition()).withholding(project.definition())
        : own;
  }

  private boolean isSameEngine() {
    return origin.session().dialect().getClass().equals(session.dialect().getClass());
  }

  /** The project's SQL may have been rewritten for the new engine already. */
  private List<Target> typedByOrigin(Project original) {
    try {
      return StoredLineage.targetsOf(project, origin.session(), scratch, planned);
    } catch (Failure foreignSql) {
      return StoredLineage.targetsOf(original, origin.session(), scratch, planned);
    }
  }

  void export() {
    origin.session().inSnapshot(this::exportTables);
  }

  private List<CopiedTable> exportTables() {
    Catalog catalog = Catalog.read(origin.session());
    if (!OwnTables.partsOf(catalog).equals(OwnTables.partsOf(planned))) {
      throw Failure.of(
          ErrorCode.WAREHOUSE_BUSY, "A run has just changed the original's tables. Clone again.");
    }
    Map<Table, List<Column>> stored = columnsIn(catalog);
    Map<Table, List<Column>> wanted =
        columnsIn(ClonedCatalog.retyped(catalog, targetsOfOrigin, targets));
    Set<Table> leftOut = leftOut(catalog);
    for (Table table : OwnTables.in(origin.session(), catalog)) {
      if (leftOut.contains(table) && !stored.containsKey(table)) {
        continue;
      }
      List<Column> columns =
          stored.containsKey(table) ? stored.get(table) : origin.session().describe(table);
      TableExport rows = TableExport.of(origin, rowsOf(table, columns), columns, scratch);
      tables.add(
          new CopiedTable(table, storable(table, wanted.getOrDefault(table, columns)), rows));
    }
    return tables;
  }

  private static Map<Table, List<Column>> columnsIn(Catalog catalog) {
    return OwnTables.partsOf(catalog).stream()
        .collect(Collectors.toMap(Layout.Part::table, Layout.Part::columns));
  }

  /** Aggregates are computed anew, since they depend on the engine and on the values left out. */
  private Set<Table> leftOut(Catalog catalog) {
    Set<Table> leftOut = new HashSet<>(blanks.leftOut());
    leftOut.add(AggregateCatalog.TABLE);
    AggregateCatalog.read(origin.session()).forEach(each -> leftOut.add(each.table().table()));
    leftOut.add(TableDeclarations.COMMENTS);
    if (!choices.contains(Choice.TAKE_OVER)) {
      catalog.entries().keySet().forEach(name -> leftOut.add(TableVersions.changeLogOf(name)));
    }
    if (choices.contains(Choice.WITHOUT_PERSONAL)) {
      leftOut.addAll(RollbackCopies.in(origin.session()));
    }
    return leftOut;
  }

  private Relation rowsOf(Table table, List<Column> columns) {
    Map<String, String> blanked = blanks.values().getOrDefault(table, Map.of());
    boolean isEmptied =
        table.equals(StoredFormat.COPIES)
            || (OUTWARD.contains(table) && !choices.contains(Choice.TAKE_OVER));
    return query(
        "select %s from %s as c where %s",
        Column.namesOf(columns).stream()
            .map(name -> blanked.getOrDefault(name, quote(name)) + " as " + quote(name))
            .collect(joining(", ")),
        Relations.whereOuter(table, blanks.keptRows().getOrDefault(table, "true")),
        !isEmptied);
  }

  /** Another engine would take PostgreSQL's decimal of any size for one with few digits. */
  private List<Column> storable(Table table, List<Column> columns) {
    for (Column column : columns) {
      if (column.type().equals(ColumnType.Native.NUMERIC)
          && !session.dialect().typeOf("numeric", 0, 0).equals(column.type())) {
        throw Failure.of(
            ErrorCode.CANNOT_CONVERT,
            "%s.%s is a numeric of no stated size, which this engine lacks. Cast it to a decimal in the project, and run the original first."
                .formatted(TableMigrator.label(table), column.name()));
      }
    }
    return columns;
  }

  CloneReport store() {
    Catalog replaced = Catalog.read(session);
    Set<Table> former = OwnTables.in(session, replaced);
    TableVersions formerVersions = new TableVersions(session, replaced.format());
    return warehouse
        .declarations()
        .inTransaction(
            session,
            new TableDeclarations.Impact(former, Set.of(), Set.of()),
            () -> {
              long rows = replaceTables(former);
              StoredFormat.upgrade(session, planned.format());
              record.store(session);
              Catalog copied = Catalog.read(session);
              Catalog catalog = rewrite(copied, replaced);
              if (!choices.contains(Choice.TAKE_OVER)) {
                formerVersions.keepIdentity(session);
              }
              finishTables(catalog);
              return new CloneReport(
                  CommittedRun.last(session).orElseThrow().runId(),
                  OwnTables.partsOf(catalog).size(),
                  rows,
                  List.copyOf(blanks.columns()),
                  ClonedCatalog.slotsOf(copied));
            });
  }

  /** Gives the number of rows in the model's tables. */
  private long replaceTables(Set<Table> former) {
    Table.SCHEMAS.stream()
        .filter(schema -> !schema.isEmpty())
        .forEach(schema -> session.execute(new Statement.CreateSchema(schema)));
    Set<Table> copied = tables.stream().map(CopiedTable::table).collect(Collectors.toSet());
    former.stream()
        .filter(table -> !copied.contains(table))
        .forEach(table -> session.execute(new Statement.DropTable(table)));
    Set<Table> ofModel = columnsIn(planned).keySet();
    long rows = 0;
    for (CopiedTable each : tables) {
      Statement.CreateTable create = new Statement.CreateTable(each.table(), each.columns());
      session.execute(
          former.contains(each.table())
              ? new Statement.ReplaceTable(each.table(), create)
              : create);
      targets.stream()
          .filter(target -> Table.model(target.name()).equals(each.table()) && isAsStored(target))
          .forEach(target -> target.prepareEmptyTable(session));
      Supplier<Long> insertion =
          () -> each.rows().insertInto(warehouse, scratch, each.table(), each.columns());
      if (ofModel.contains(each.table())) {
        rows += shown("copy " + TableMigrator.label(each.table()), insertion);
        session.execute(new Statement.Analyze(each.table()));
      } else {
        long unused = insertion.get();
      }
    }
    return rows;
  }

  private long shown(String activity, Supplier<Long> insertion) {
    long start = System.nanoTime();
    String outcome = "failed";
    progress.started(activity);
    try {
      long rows = insertion.get();
      outcome = Words.count(rows, "row");
      return rows;
    } finally {
      progress.finished(
          activity, outcome, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
    }
  }

  /** One whose columns the project has changed since is indexed by the run that alters it. */
  private boolean isAsStored(Target target) {
    return planned
        .entry(target.name())
        .map(Catalog.Entry::layout)
        .filter(stored -> stored.key().equals(target.layout().key()))
        .filter(
            stored ->
                target.layout().parts().stream()
                    .allMatch(
                        part ->
                            stored
                                .part(part.role())
                                .filter(
                                    same ->
                                        Column.namesOf(same.columns())
                                            .containsAll(Column.namesOf(part.columns())))
                                .isPresent()))
        .isPresent();
  }

  private Catalog rewrite(Catalog copied, Catalog replaced) {
    Map<String, SourceState> states = new HashMap<>(ClonedCatalog.statesOf(copied, replaced));
    if (choices.contains(Choice.WITHOUT_PERSONAL)) {
      states.remove(CollatedKeys.STATE);
      ControlLedger ledger = new ControlLedger(session, ControlLedger.TABLE);
      blanks.models().forEach(ledger::forget);
    }
    Map<String, Catalog.Entry> entries =
        new TreeMap<>(ClonedCatalog.retyped(copied, targetsOfOrigin, targets).entries());
    // A column that once was personal has lost its new values too, which the next run gives back.
    blanks.models().stream()
        .filter(name -> TieRecord.hasEnded(copied.sourceState(name)))
        .forEach(name -> entries.computeIfPresent(name, (unused, entry) -> entry.asStale()));
    Catalog catalog = new Catalog(copied.format(), entries, states);
    copied.replaceWith(session, catalog);
    return catalog;
  }

  private void finishTables(Catalog catalog) {
    targets.stream().filter(this::isAsStored).forEach(target -> target.index(session));
    AggregateStep.maintenanceOf(project, session, catalog)
        .refresh(table -> Changes.EVERYTHING, Set.of());
    warehouse
        .declarations()
        .declare(session, () -> new ModelTables(project.definition(), targets).describe(catalog));
  }
}
