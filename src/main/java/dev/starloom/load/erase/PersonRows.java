package dev.starloom.load.erase;

import static dev.starloom.engine.sql.Sql.and;
import static dev.starloom.engine.sql.Sql.anyNull;
import static dev.starloom.engine.sql.Sql.or;
import static dev.starloom.engine.sql.Sql.quote;

import dev.starloom.engine.sql.Relation;
import dev.starloom.load.LoadContext;
import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.lineage.ColumnGraph;
import dev.starloom.load.lineage.PersonKey;
import dev.starloom.load.lineage.PersonalTrace;
import dev.starloom.load.lineage.TracedColumn;
import dev.starloom.load.lineage.TransformTracer;
import dev.starloom.load.scd.DatedObservations;
import dev.starloom.load.scd.ScdTable;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Layout;
import dev.starloom.load.schema.ScdColumns;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.load.transform.HasTransform;
import dev.starloom.load.transform.RowTransform;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds the rows of a target that hold the erased people's values, by the key that each row has.
 * Only a table that is computed again can lack one.
 */
record PersonRows(
    LoadContext context, ColumnGraph graph, Erasable erasable, Target target, Relation erased) {
  /** The columns that are made from the erased ones. */
  List<String> columns() {
    return graph.columnsOf(target.name()).entrySet().stream()
        .filter(column -> isErased(column.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }

  boolean isErased(TracedColumn value) {
    return !erasable.tracesIn(value).isEmpty();
  }

  List<PersonKey> keys() {
    return graph.columnsOf(target.name()).values().stream()
        .flatMap(column -> erasable.tracesIn(column).stream())
        .flatMap(trace -> trace.anyKey().stream())
        .distinct()
        .toList();
  }

  private List<PersonalTrace> tracesOf(Layout.Part part, String name) {
    TableColumn column = new TableColumn(target.name(), name);
    return erasable.tracesIn(
        part.role().equals(Layout.Part.MAIN) ? graph.traceStored(column) : graph.trace(column));
  }

  /** The columns of one of its tables of which no row tells whose they are. */
  List<String> untoldIn(Layout.Part part) {
    return Field.namesOf(part.fields()).stream()
        .filter(name -> tracesOf(part, name).stream().anyMatch(trace -> trace.keys().isEmpty()))
        .toList();
  }

  /** Their rows in one of its tables. */
  List<Blanking> in(Layout.Part part) {
    List<String> names = Field.namesOf(part.fields());
    Map<PersonKey, List<String>> columns = new LinkedHashMap<>();
    for (String name : names) {
      tracesOf(part, name).stream()
          .flatMap(trace -> trace.anyKey().stream())
          .filter(key -> names.containsAll(key.columns()))
          .forEach(key -> columns.merge(key, List.of(name), Relations::plus));
    }
    List<Blanking> all = new ArrayList<>();
    columns.forEach(
        (key, blanked) ->
            all.add(
                new Blanking(
                    blanked,
                    key.columns(),
                    Relations.distinct(key.valuesFor(erased), key.columns()))));
    return all;
  }

  /** The same rows of a fact, but for the values that another source gives them. */
  List<Blanking> exceptOtherSources(List<Blanking> blankings) {
    List<Blanking> all = new ArrayList<>();
    for (Blanking each : blankings) {
      List<String> mixed = each.columns().stream().filter(this::isMixed).toList();
      List<String> own = Relations.minus(each.columns(), mixed);
      if (!own.isEmpty()) {
        all.add(new Blanking(own, each.on(), each.rows()));
      }
      List<String> key = target.asInput().key();
      for (String column : mixed) {
        all.add(each.sparing(column, stored(givenNow().orElseThrow(), key, column), key));
      }
    }
    return all;
  }

  private boolean isMixed(String column) {
    return !isPointer(column)
        && transform().from().table() != null
        && erasable.tracesIn(graph.trace(new TableColumn(target.name(), column))).stream()
            .anyMatch(PersonalTrace::isMixed);
  }

  /**
   * The rows that its input gives, with all their past if it is dated; empty if none are stored.
   */
  Optional<Relation> givenNow() {
    if (target instanceof ScdTable table && table.isDated()) {
      return Optional.of(new DatedObservations(context, table).ofAll().members());
    }
    RowTransform transform = transform();
    return Optional.ofNullable(transform.from().table())
        .map(unused -> transform.apply(context.session(), transform.from().currentRows()));
  }

  /** The values of a column that its input gives for nobody, as a default after an outer join. */
  Optional<Relation> givenForNobody(String column) {
    if (isPointer(column)) {
      return Optional.empty();
    }
    List<String> owners =
        erasable.tracesIn(TransformTracer.of(graph, transform()).trace(quote(column))).stream()
            .map(trace -> trace.anyKey().map(key -> anyNull("r", key.columns())).orElse("false"))
            .toList();
    return givenNow().map(rows -> stored(Relations.where(rows, and(owners)), List.of(), column));
  }

  private Relation stored(Relation rows, List<String> key, String column) {
    return context
        .session()
        .materialize("given", Relations.distinct(rows, Relations.plus(key, column)))
        .rows();
  }

  private RowTransform transform() {
    return HasTransform.of(target).orElseThrow();
  }

  boolean isPointer(String column) {
    return target.references().stream().anyMatch(each -> each.column().equals(column));
  }

  /** SQL for whether any of a row's columns is not blank. It is never NULL. */
  String hasValue(String alias, Collection<String> columns) {
    return or(
        columns.stream()
            .map(
                column ->
                    isPointer(column)
                        ? "coalesce(%s, %s) <> %2$s"
                            .formatted(quote(alias, column), ScdColumns.UNKNOWN)
                        : quote(alias, column) + " is not null")
            .toList());
  }
}
