package dev.starloom.load.erase;

import static dev.starloom.engine.sql.Sql.names;
import static dev.starloom.engine.sql.Sql.or;
import static dev.starloom.engine.sql.Sql.quote;

import dev.starloom.engine.sql.Dialect;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Sql;
import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.dimension.DimensionTarget;
import dev.starloom.load.fact.FactTarget;
import dev.starloom.load.lineage.ColumnGraph;
import dev.starloom.load.lineage.PersonKey;
import dev.starloom.load.lineage.PersonalTrace;
import dev.starloom.load.lineage.TracedColumn;
import dev.starloom.load.lineage.TransformTracer;
import dev.starloom.load.scd.CombinedEvents;
import dev.starloom.load.scd.ScdTable;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Fingerprint;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.load.transform.HasTransform;
import dev.starloom.load.transform.RowTransform;
import dev.starloom.sql.UserSql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Keeps a table's own SQL from taking an erased value for a missing one. For an erased key, what
 * {@code derive} makes from such a value is NULL, a check on it passes, and a {@code where} on it
 * keeps the row that is stored. No fingerprint changes.
 */
public record ErasureGuards(
    Dialect dialect, ColumnGraph graph, List<Erasable> erased, boolean isForEveryKey) {
  /** The graph's targets, guarded for these sources' erased keys. */
  public static List<Target> apply(Dialect dialect, ColumnGraph graph, List<SourceTarget> sources) {
    return new ErasureGuards(dialect, graph, erasable(graph, sources), /* isForEveryKey= */ false)
        .targets();
  }

  /** The same for a warehouse that has nobody's personal values. */
  public static List<Target> forEveryKey(
      Dialect dialect, ColumnGraph graph, List<SourceTarget> sources) {
    return new ErasureGuards(dialect, graph, erasable(graph, sources), /* isForEveryKey= */ true)
        .targets();
  }

  private static List<Erasable> erasable(ColumnGraph graph, List<SourceTarget> sources) {
    return sources.stream().map(source -> Erasable.of(graph, source)).toList();
  }

  private List<Target> targets() {
    return graph.targets().stream()
        .map(target -> target instanceof HasTransform model ? guarded(model) : target)
        .toList();
  }

  private Target guarded(HasTransform model) {
    HasTransform own = model;
    if (model instanceof DimensionTarget dimension
        && dimension.events() instanceof CombinedEvents events) {
      own = dimension.withEvents(events.withTransforms(each -> guarded(model, each)));
    }
    return own.withTransform(guarded(model, model.transform()));
  }

  private RowTransform guarded(Target model, RowTransform transform) {
    TransformTracer tracer = TransformTracer.of(graph, transform);
    List<RowTransform.DerivedColumn> derived = new ArrayList<>();
    for (RowTransform.DerivedColumn each : transform.derived()) {
      derived.add(
          isErased(tracer.traceDerived(derived.size()), PersonalTrace::exactKey)
              .filter(unused -> UserSql.of(each.sql()).asName().isEmpty())
              .map(
                  condition ->
                      new RowTransform.DerivedColumn(
                          each.column(),
                          "case when %s then null else %s end"
                              .formatted(condition, Sql.parenthesized(each.sql()))))
              .orElse(each));
    }
    Map<String, String> checks = new LinkedHashMap<>(transform.checks());
    checks.replaceAll((name, sql) -> guardedCheck(tracer, transform, sql));
    String where = transform.where();
    return transform.withSql(
        derived, where == null ? null : guardedWhere(tracer, model, where), checks);
  }

  private String guardedCheck(TransformTracer tracer, RowTransform transform, String sql) {
    List<String> excuses = new ArrayList<>();
    for (Field field : Fingerprint.mentionedIn(sql, transform.fields())) {
      TracedColumn column = tracer.trace(quote(field.name()));
      if (erased.stream().anyMatch(source -> !source.tracesIn(column).isEmpty())) {
        excuses.add(
            isErased(column, PersonalTrace::anyKey).orElse(quote(field.name()) + " is null"));
      }
    }
    return excuses.isEmpty() ? sql : Sql.parenthesized(sql) + " or " + or(Relations.plus(excuses));
  }

  private String guardedWhere(TransformTracer tracer, Target model, String sql) {
    List<String> key = model.asInput().key();
    boolean hasRowKeys =
        model instanceof ScdTable || (model instanceof FactTarget && !key.isEmpty());
    // Dated history is worked out again from all its changes, also for a member that has left.
    Supplier<Relation> stored =
        () ->
            model instanceof ScdTable table && table.isDated()
                ? Relations.where(table.table(), table.isFromInput("r"))
                : model.asInput().currentRows();
    return isErased(tracer.trace(sql), PersonalTrace::anyKey)
        .filter(unused -> hasRowKeys)
        .map(
            condition ->
                "%s or (%s and (%s) in (%s))"
                    .formatted(
                        Sql.parenthesized(sql),
                        condition,
                        names(key),
                        Relations.project(stored.get(), key).select()))
        .orElse(sql);
  }

  /** SQL that is true where a value is made from an erased one, if a row can tell. */
  private Optional<String> isErased(
      TracedColumn value, Function<PersonalTrace, Optional<PersonKey>> keyOf) {
    if (isForEveryKey) {
      return Optional.of("true")
          .filter(unused -> erased.stream().anyMatch(each -> !each.tracesIn(value).isEmpty()));
    }
    List<String> conditions =
        erased.stream()
            .flatMap(
                each ->
                    each.tracesIn(value).stream()
                        .flatMap(trace -> keyOf.apply(trace).stream())
                        .map(key -> key.isAmong(ErasedKeys.storedRows(dialect, each.source()))))
            .distinct()
            .toList();
    return conditions.isEmpty() ? Optional.empty() : Optional.of(or(conditions));
  }
}
