package dev.starloom.plan.personal;

import dev.starloom.cube.aggregate.AggregateCatalog;
import dev.starloom.cube.aggregate.AggregateTable;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.Session;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.sql.Sql;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.DimensionReference;
import dev.starloom.load.DimensionTable;
import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.dimension.JunkTarget;
import dev.starloom.load.lineage.ColumnGraph;
import dev.starloom.load.lineage.PersonalKeys;
import dev.starloom.load.lineage.TracedColumn;
import dev.starloom.load.scd.ScdAttribute;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Layout;
import dev.starloom.load.schema.ScdColumns;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.plan.CollatedKeys;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.plan.catalog.StoredFormat;
import dev.starloom.plan.catalog.TieRecord;
import dev.starloom.project.Project;
import dev.starloom.source.state.SourceState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The stored columns that may hold personal values.
 *
 * @param ofModel those of stages, timelines, views, tables, observations and archives. A copy can
 *     have NULL in them, but for those that are {@link #isKey keys}, which hold only keyed hashes,
 *     and a reference's surrogate key, for which -1 is the Unknown member
 * @param ofLog the texts in the log that may quote a value. A copy can have any other text there,
 *     or NULL for {@code problems}
 * @param derivedTables aggregates, change logs and spellings that have some. Their rows cannot be
 *     blanked one by one, so a copy leaves them out, with the records that name them
 * @param impersonalRows for a dimension that gains rows from personal values, as junk rows or
 *     inferred members: SQL that is true of its other rows, alias {@link Relations#OUTER}
 */
public record PersonalColumns(
    Map<Table, List<String>> ofModel,
    Map<Table, List<String>> ofLog,
    Set<Table> derivedTables,
    Map<Table, String> impersonalRows,
    Set<TableColumn> keys) {
  /** The columns of Starloom's own tables that may quote a source's values. */
  public static final Map<Table, List<String>> QUOTING =
      Map.of(
          StoredFormat.REJECTS, List.of("reason", "raw", "cells"),
          StoredFormat.RUNS, List.of("error", "problems"),
          StoredFormat.STEPS, List.of("error", "notes"),
          StoredFormat.ALERTS, List.of("message"),
          StoredFormat.BACKLOG, List.of("row_key"));

  /** Those of a warehouse that this project has loaded. It reads no source's rows. */
  public static PersonalColumns of(Project project, Warehouse warehouse) {
    if (!project.definition().hasPersonalData()) {
      return new PersonalColumns(Map.of(), Map.of(), Set.of(), Map.of(), Set.of());
    }
    Session session = warehouse.session();
    Catalog catalog = Catalog.read(session);
    ColumnGraph graph;
    try (ScratchDatabase scratch = warehouse.newScratchDatabase()) {
      graph = StoredLineage.of(project, session, scratch, catalog);
    }
    Map<Table, List<String>> ofModel = new LinkedHashMap<>();
    Set<Table> derived = new LinkedHashSet<>();
    catalog
        .entries()
        .forEach(
            (name, entry) -> {
              List<String> former = formerlyPersonal(graph, catalog.sourceState(name));
              for (Layout.Part part : entry.layout().parts()) {
                List<String> personal =
                    Field.namesOf(
                        part.fields().stream()
                            .filter(
                                field ->
                                    mayBePersonal(graph, name, field)
                                        || former.contains(field.name()))
                            .toList());
                if (!personal.isEmpty()) {
                  ofModel.put(part.table(), personal);
                  derived.add(Table.internal("changes_" + name));
                }
              }
            });
    derived.removeIf(table -> !session.exists(table));
    aggregatesWith(ofModel.values().stream().flatMap(List::stream).toList(), session)
        .forEach(aggregate -> derived.add(aggregate.table()));
    derived.addAll(CollatedKeys.spellingTablesIn(catalog));
    Set<TableColumn> keys = PersonalKeys.in(graph).keySet();
    return new PersonalColumns(
        ofModel, QUOTING, derived, impersonalRows(graph, catalog, keys), keys);
  }

  private static Map<Table, String> impersonalRows(
      ColumnGraph graph, Catalog catalog, Set<TableColumn> keys) {
    Map<Table, List<String>> reasons = new LinkedHashMap<>();
    Set<Table> reached = new LinkedHashSet<>();
    for (Target target : graph.targets()) {
      for (DimensionReference reference : target.references()) {
        DimensionTable dimension = reference.dimension();
        if (!dimension.infersMembers() && !(dimension instanceof JunkTarget)) {
          continue;
        }
        String key = Sql.quote(Relations.OUTER, dimension.surrogateKey());
        List<String> toStay =
            reasons.computeIfAbsent(dimension.table(), unused -> new ArrayList<>());
        toStay.add(key + " < 0");
        if (dimension.infersMembers()) {
          toStay.add("not " + ScdColumns.IS_INFERRED);
        }
        TableColumn column = new TableColumn(target.name(), reference.column());
        if (!graph.trace(column).personal().isEmpty() && !keys.contains(column)) {
          reached.add(dimension.table());
        } else {
          catalog.entry(target.name()).stream()
              .flatMap(entry -> entry.layout().parts().stream())
              .filter(part -> Field.find(part.fields(), reference.column()).isPresent())
              .forEach(
                  part ->
                      toStay.add(
                          Relations.exists(
                              part.table(), Sql.quote("o", reference.column()) + " = " + key)));
        }
      }
    }
    Map<Table, String> conditions = new LinkedHashMap<>();
    reasons.forEach(
        (table, toStay) -> {
          if (reached.contains(table)) {
            conditions.put(table, Sql.or(toStay.stream().distinct().toList()));
          }
        });
    return conditions;
  }

  /** Whether rows are told apart or dated by a source's, view's or table's column. */
  public boolean isKey(String table, String column) {
    return keys.contains(new TableColumn(table, column));
  }

  private static List<String> formerlyPersonal(ColumnGraph graph, SourceState state) {
    return TieRecord.of(state, UnaryOperator.identity()).stream()
        .filter(tie -> tie.mayHaveLeftValues(graph))
        .map(tie -> tie.value().column())
        .flatMap(name -> Stream.of(name, ScdAttribute.PREVIOUS + name, ScdAttribute.CURRENT + name))
        .toList();
  }

  /** Nothing says what a column holds that an edit has since taken out of the project. */
  private static boolean mayBePersonal(ColumnGraph graph, String table, Field field) {
    TracedColumn traced = graph.columnsOf(table).get(field.name());
    return traced == null ? !field.tracking().equals(Field.COMPUTED) : !traced.personal().isEmpty();
  }

  /** The aggregates that group by, or keep values of, a column with one of these names. */
  public static List<AggregateTable> aggregatesWith(Collection<String> columns, Session session) {
    return AggregateCatalog.read(session).stream()
        .map(AggregateCatalog.StoredAggregate::table)
        .filter(
            aggregate ->
                Stream.concat(aggregate.fields().stream(), aggregate.partials().stream())
                    .anyMatch(id -> columns.stream().map(Sql::quote).anyMatch(id::contains)))
        .toList();
  }
}
