package dev.starloom.load.lineage;

import static java.util.Objects.requireNonNull;

import dev.starloom.load.Target;
import dev.starloom.load.dimension.DimensionTarget;
import dev.starloom.load.scd.CombinedEvents;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.ModelInput;
import dev.starloom.load.transform.LookupJoin;
import dev.starloom.load.transform.RowTransform;
import dev.starloom.load.vault.HashKeys;
import dev.starloom.load.vault.HubOrLink;
import dev.starloom.load.vault.LinkTarget;
import dev.starloom.load.vault.SatelliteTarget;
import dev.starloom.load.vault.VaultViews;
import dev.starloom.load.view.ViewTarget;
import dev.starloom.sql.UserSql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Follows a model's columns through its {@code lookups} and {@code derive}. */
public final class TransformTracer {
  private final ColumnGraph graph;
  private final JoinedRows rows;
  private final Map<String, RowValue> columns;
  private final List<TracedColumn> derived = new ArrayList<>();

  TransformTracer(ColumnGraph graph, JoinedRows rows, RowTransform transform) {
    this.graph = graph;
    this.rows = rows;
    ModelInput from = transform.from();
    this.columns =
        new LinkedHashMap<>(
            CombinedEvents.of(graph.target(from.name()))
                .filter(events -> from.table() == null)
                .map(events -> rows.join(combine(events, graph.target(from.name()).layout().key())))
                .orElseGet(() -> rows.join(graph, from.name(), from.fields())));
    transform.lookups().forEach(join -> lookUp(join, transform.fields()));
    transform.derived().forEach(this::derive);
    Stream.ofNullable(transform.where()).forEach(sql -> rows.use(valueOf(sql), ColumnUse.FILTERED));
    transform.checks().values().forEach(sql -> rows.use(valueOf(sql), ColumnUse.CHECKED));
  }

  public static TransformTracer of(ColumnGraph graph, RowTransform transform) {
    return new TransformTracer(graph, new JoinedRows(), transform);
  }

  /** A derived column, by its position, in the row that it is computed from. */
  public TracedColumn traceDerived(int position) {
    return derived.get(position);
  }

  /** An expression over the transformed rows. */
  public TracedColumn trace(String sql) {
    return rows.trace(valueOf(sql), columns);
  }

  /** The rows that several sources make together, as a union of each one's shaped rows. */
  private Map<String, TracedColumn> combine(CombinedEvents events, List<String> memberKey) {
    Map<String, TracedColumn> combined = new LinkedHashMap<>();
    for (CombinedEvents.Contributor contributor : events.contributors()) {
      TransformTracer own = of(graph, contributor.transform());
      Map<String, RowValue> row = new LinkedHashMap<>(own.columns);
      row.keySet().removeIf(column -> !events.contributorsOf(column).contains(contributor));
      // Any other column may have another source's value.
      List<String> telling =
          row.keySet().stream()
              .filter(name -> memberKey.contains(name) || events.contributorsOf(name).size() == 1)
              .toList();
      own.rows
          .trace(row)
          .forEach(
              (name, each) -> {
                TracedColumn told =
                    each.keepingKeys((trace, key) -> telling.containsAll(key.columns()));
                combined.merge(
                    name,
                    events.contributorsOf(name).size() == 1 ? told : told.mixed(),
                    TracedColumn::union);
              });
      own.rows.rowUses().forEach((column, use) -> rows.rowUses().merge(column, use, ColumnUse::or));
    }
    events.fields().forEach(field -> combined.putIfAbsent(field.name(), TracedColumn.GENERATED));
    return combined;
  }

  private void lookUp(LookupJoin join, List<Field> fields) {
    ModelInput input = join.input();
    Map<String, RowValue> other = rows.join(graph, input.name(), input.fields());
    List<RowValue> by = valuesOf(join.byColumns());
    List<RowValue> key = input.key().stream().map(other::get).toList();
    key.forEach(part -> rows.use(part, ColumnUse.MATCHED));
    boolean isByBusinessKey =
        key.size() == 1
            && !Field.pick(fields, join.byColumns()).get(0).type().equals(HashKeys.TYPE);
    Optional<HubOrLink> hashed =
        parentOf(graph.target(input.name())).filter(unused -> isByBusinessKey);
    List<RowValue> matched = hashed.map(parent -> List.of(pointerTo(parent, by))).orElse(by);
    IntStream.range(0, key.size()).forEach(i -> key.get(i).equate(matched.get(i)));
    RowValue found = RowValue.from(by, ColumnUse.MATCHED);
    join.take()
        .forEach(
            (name, taken) -> {
              RowValue value = requireNonNull(other.get(taken));
              RowValue both = RowValue.from(List.of(value, found), ColumnUse.COPIED);
              both.equate(value);
              columns.put(name, both);
            });
  }

  private static Optional<HubOrLink> parentOf(Target target) {
    if (target instanceof SatelliteTarget satellite) {
      return Optional.of(satellite.parent());
    }
    return target instanceof ViewTarget view
        ? Optional.ofNullable(view.vault()).map(VaultViews::parent)
        : Optional.empty();
  }

  private void derive(RowTransform.DerivedColumn column) {
    RowValue value =
        UserSql.of(column.sql()).asName().map(columns::get).orElseGet(() -> valueOf(column.sql()));
    rows.use(value, ColumnUse.NAMED);
    derived.add(rows.trace(value, columns));
    columns.put(column.column().name(), value);
  }

  private Map<String, RowValue> argumentsOf(String sql) {
    Map<String, RowValue> arguments = new LinkedHashMap<>(columns);
    arguments.keySet().retainAll(UserSql.of(sql).names());
    return arguments;
  }

  RowValue valueOf(String sql) {
    return RowValue.from(argumentsOf(sql).values(), ColumnUse.COMPUTED);
  }

  RowValue column(String name) {
    return requireNonNull(columns.get(name));
  }

  List<RowValue> valuesOf(List<String> names) {
    return names.stream().map(this::column).toList();
  }

  /** The surrogate key or hash key that a row with this business key has. */
  RowValue pointerTo(Target parent, List<RowValue> by) {
    RowValue pointer = RowValue.from(by, ColumnUse.MATCHED);
    List<RowValue> key = parent instanceof LinkTarget link ? hubPointersOf(link, by) : by;
    if (parent instanceof DimensionTarget || parent instanceof HubOrLink) {
      Map<String, RowValue> row = rows.join(graph, parent.name(), parent.asInput().fields());
      pointer.equate(requireNonNull(row.get(parent.primaryKey().get(0))));
      List<String> names = parent.layout().key();
      IntStream.range(0, key.size())
          .forEach(i -> key.get(i).equate(requireNonNull(row.get(names.get(i)))));
    }
    return pointer;
  }

  /** The hash key of each of a link's hubs, given its whole business key. */
  List<RowValue> hubPointersOf(LinkTarget link, List<RowValue> by) {
    List<RowValue> pointers = new ArrayList<>();
    int start = 0;
    for (LinkTarget.HubRole role : link.roles()) {
      pointers.add(pointerTo(role.hub(), by.subList(start, start + role.by().size())));
      start += role.by().size();
    }
    return pointers;
  }
}
