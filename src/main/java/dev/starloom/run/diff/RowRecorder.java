package dev.starloom.run.diff;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.names;
import static dev.starloom.engine.sql.Sql.quote;

import dev.starloom.engine.CountedRows;
import dev.starloom.engine.ForwardingSession;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.engine.sql.TableDescription;
import dev.starloom.load.Relations;
import dev.starloom.load.schema.Layout;
import dev.starloom.plan.Plan;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.type.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The session that a trial run loads through. It keeps the rows that each statement takes out of a
 * model table and puts in, so that a diff costs as much as the changes do. Only a table that an
 * edit reshapes or refills is copied whole beforehand.
 */
public final class RowRecorder extends ForwardingSession {
  private final Plan plan;
  private final Map<String, RowImages> copied = new HashMap<>();
  private final Map<Table, Written> written = new HashMap<>();
  private final List<TableDiff> dropped = new ArrayList<>();

  private record Written(List<Column> columns, List<Relation> old, List<Relation> fresh) {}

  /** Comes first in the run's transaction. */
  public RowRecorder(Session session, Plan plan) {
    super(session);
    this.plan = plan;
    plan.catalog()
        .entries()
        .keySet()
        .forEach(
            name ->
                storedAs(name)
                    .ifPresent(
                        part ->
                            written.put(
                                part.table(),
                                new Written(
                                    part.columns(), new ArrayList<>(), new ArrayList<>()))));
    for (Plan.Removal removal : plan.removals()) {
      storedAs(removal.name())
          .ifPresent(
              part -> {
                written.remove(part.table());
                dropped.add(TableDiff.ofDropped(removal.name(), session.count(part.table())));
              });
    }
    plan.steps().stream().filter(Plan.Step::isBehind).forEach(this::copy);
  }

  private Optional<Layout.Part> storedAs(String name) {
    return plan.catalog()
        .entry(name)
        .flatMap(entry -> entry.layout().part(Layout.Part.MAIN))
        .filter(part -> part.table().equals(Table.model(name)));
  }

  private void copy(Plan.Step step) {
    Table table = Table.model(step.name());
    Layout.Part stored = storedAs(step.migration().storedName()).orElse(null);
    if (stored == null) {
      copied.put(
          step.name(),
          new RowImages(table, List.of(), table, /* isWhole= */ true, /* keepsKey= */ false));
      return;
    }
    written.remove(stored.table());
    List<String> names = new ArrayList<>(Column.namesOf(stored.columns()));
    List<Column> columns = new ArrayList<>(stored.columns());
    for (Statement statement : step.migration().statements()) {
      if (statement instanceof Statement.RenameColumn rename && rename.table().equals(table)) {
        // A dropped column whose name another takes over can no longer be compared.
        int taken = Column.namesOf(columns).indexOf(rename.newName());
        if (taken >= 0) {
          names.remove(taken);
          columns.remove(taken);
        }
        columns.replaceAll(
            column ->
                column.name().equals(rename.column())
                    ? new Column(rename.newName(), column.type())
                    : column);
      }
    }
    Table copy = session.workTable("before");
    session.execute(
        new Statement.CreateWorkTable(
            copy,
            query(
                "select * from %s as s(%s)",
                Relations.project(stored.table(), names), names(Column.namesOf(columns)))));
    session.execute(new Statement.Analyze(copy));
    copied.put(
        step.name(),
        new RowImages(
            copy, columns, table, /* isWhole= */ true, /* keepsKey= */ !step.backfill().isNew()));
  }

  /** The tables that differ, once every step is loaded. */
  public List<TableDiff> differences(Catalog after) {
    List<TableDiff> all = new ArrayList<>();
    for (TableDescription table : plan.modelTables().describe(after)) {
      imagesOf(table)
          .map(
              images ->
                  new TableComparison(
                          session,
                          table,
                          after.entry(table.name()).orElseThrow().layout().key(),
                          images)
                      .compare(MeasureSums.measuresOf(plan.modelTables().definition(), table)))
          .filter(
              diff ->
                  diff.fate() == TableDiff.Fate.CREATED
                      || diff.added() + diff.changed() + diff.removed() > 0
                      || !diff.columns().isEmpty()
                      || diff.totals().stream().anyMatch(total -> total.before() == null))
          .ifPresent(all::add);
    }
    all.addAll(dropped);
    return all;
  }

  private Optional<RowImages> imagesOf(TableDescription table) {
    Written rows = written.get(table.table());
    if (rows == null || (rows.old().isEmpty() && rows.fresh().isEmpty())) {
      return Optional.ofNullable(copied.get(table.name()));
    }
    Relation none = dialect().emptyRelation(rows.columns());
    return Optional.of(
        new RowImages(
            rows.old().isEmpty() ? none : Relations.union(rows.old()),
            rows.columns(),
            rows.fresh().isEmpty() ? none : Relations.union(rows.fresh()),
            /* isWhole= */ false,
            /* keepsKey= */ true));
  }

  /** Keeps what a statement is about to change. */
  @Override
  protected Statement watch(Statement statement) {
    Written rows =
        statement instanceof Statement.TableChange change ? written.get(change.table()) : null;
    if (rows == null) {
      return statement;
    }
    UnaryOperator<String> stored = column -> quote("t", column);
    if (statement instanceof Statement.Insert insert) {
      return insert.from(keep(rows.fresh(), storeRowsOf(insert, rows.columns())));
    }
    if (statement instanceof Statement.Update update) {
      keep(rows.old(), store(rows.columns(), stored, update.changedRows()));
      keep(rows.fresh(), store(rows.columns(), update::valueAfter, update.changedRows()));
    } else if (statement instanceof Statement.Delete delete) {
      keep(rows.old(), store(rows.columns(), stored, delete.deletedRows()));
    }
    return statement;
  }

  private static Relation keep(List<Relation> kept, CountedRows rows) {
    if (!rows.isEmpty()) {
      kept.add(rows.rows());
    }
    return rows.rows();
  }
}
