package dev.starloom.load.lineage;

import static dev.starloom.engine.sql.Sql.quote;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.Session;
import dev.starloom.engine.SyntaxTree;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.Failure;
import dev.starloom.load.DimensionReference;
import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.dimension.JunkTarget;
import dev.starloom.load.fact.BridgeTarget;
import dev.starloom.load.fact.FactTarget;
import dev.starloom.load.fact.SnapshotFact;
import dev.starloom.load.scd.ScdAttribute;
import dev.starloom.load.scd.ScdTable;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.load.transform.HasTransform;
import dev.starloom.load.vault.HubTarget;
import dev.starloom.load.vault.LinkTarget;
import dev.starloom.load.vault.SatelliteTarget;
import dev.starloom.load.view.ViewTarget;
import dev.starloom.project.scalar.Aggregate;
import dev.starloom.project.spec.Dimension;
import dev.starloom.project.spec.Source;
import dev.starloom.sql.UserSql;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Every column of a project's sources, views and tables, with the columns that it is made from. */
public final class ColumnGraph {
  private static final Set<Aggregate.Kind> STATISTICS =
      EnumSet.complementOf(
          EnumSet.of(
              Aggregate.Kind.MIN, Aggregate.Kind.MAX, Aggregate.Kind.FIRST, Aggregate.Kind.LAST));

  private static final Set<String> ROW_GENERATORS = Set.of("range", "generate_series", "unnest");

  private final Map<String, Target> targets = new LinkedHashMap<>();
  private final Map<String, Map<String, TracedColumn>> columns = new HashMap<>();
  private final Map<String, Map<TableColumn, ColumnUse>> rowUses = new HashMap<>();

  /**
   * A query's columns, and what else it needs.
   *
   * @param tables those that it reads, even if only to count their rows
   * @param isComplete false if it may read more, through something that the graph does not have
   */
  public record TracedQuery(
      Map<String, TracedColumn> columns,
      Map<TableColumn, ColumnUse> rowUses,
      List<String> tables,
      boolean isComplete) {}

  private ColumnGraph() {}

  /** Traces targets, which are in load order. It reads no rows. */
  public static ColumnGraph of(List<Target> targets, ScratchDatabase scratch) {
    ColumnGraph graph = new ColumnGraph();
    try (JdbcSession parser = scratch.newSession()) {
      targets.forEach(target -> graph.add(target, parser));
    }
    return graph;
  }

  /** In load order. */
  public List<Target> targets() {
    return List.copyOf(targets.values());
  }

  public Target target(String name) {
    return requireNonNull(targets.get(name));
  }

  /** A source's, view's or table's columns, in their order. */
  public Map<String, TracedColumn> columnsOf(String table) {
    return columns.getOrDefault(table, Map.of());
  }

  public TracedColumn trace(TableColumn column) {
    return columnsOf(column.table()).getOrDefault(column.column(), TracedColumn.GENERATED);
  }

  /**
   * The same for those who read its table. One row of a dimension or satellite can have values of
   * different times, which may be different people's, though each observation has one person's.
   */
  public TracedColumn traceStored(TableColumn column) {
    if (!(targets.get(column.table()) instanceof ScdTable table)) {
      return trace(column);
    }
    List<String> contemporary = new ArrayList<>(table.keyNames());
    for (List<String> group :
        List.of(
            table.allAttributes().stream()
                .filter(attribute -> attribute.tracking().opensVersions())
                .map(ScdAttribute::name)
                .toList(),
            table.allAttributes().stream()
                .flatMap(attribute -> attribute.overwrittenColumns().limit(1))
                .toList())) {
      if (group.contains(column.column())) {
        contemporary.addAll(group);
      }
    }
    return trace(column).keepingKeys((trace, key) -> contemporary.containsAll(key.columns()));
  }

  /** The inputs' columns that a table needs for more than its own columns' values. */
  public Map<TableColumn, ColumnUse> rowUsesOf(String table) {
    return rowUses.getOrDefault(table, Map.of());
  }

  /** Those of a table's columns that are made from a source's {@code personal} ones. */
  public List<String> personalColumnsOf(String table) {
    return columnsOf(table).entrySet().stream()
        .filter(column -> !column.getValue().personal().isEmpty())
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Traces a report's or a check's query; {@code parser} is any DuckDB session. */
  public TracedQuery traceQuery(String sql, Session parser) {
    JoinedRows rows = new JoinedRows();
    try {
      SyntaxTree tree =
          SyntaxTree.ofQuery(parser, UserSql.of(sql).withParameters(name -> Optional.of("null")));
      Map<String, TracedColumn> result = QueryTracer.trace(tree, this, rows);
      List<String> tables = tree.tables().stream().filter(this::has).map(Table::name).toList();
      return new TracedQuery(
          result,
          rowUsesBeside(result, rows),
          tables,
          tables.size() == tree.tables().size() && !mayHideTable(tree));
    } catch (Failure inAnotherDialect) {
      Map<TableColumn, ColumnUse> named = new LinkedHashMap<>();
      for (String table : UserSql.of(sql).tables()) {
        columnsOf(table).keySet().stream()
            .filter(UserSql.of(sql).names()::contains)
            .forEach(column -> named.put(new TableColumn(table, column), ColumnUse.NAMED));
      }
      return new TracedQuery(Map.of(), named, List.of(), /* isComplete= */ false);
    }
  }

  private boolean has(Table table) {
    return table.schema().isEmpty() && targets.containsKey(table.name());
  }

  private static boolean mayHideTable(SyntaxTree tree) {
    return tree.nodes().stream()
        .filter(node -> node.path("type").asText().equals("TABLE_FUNCTION"))
        .map(node -> SyntaxTree.lowerCase(node.path("function").path("function_name")))
        .anyMatch(name -> !ROW_GENERATORS.contains(name));
  }

  private static Map<TableColumn, ColumnUse> rowUsesBeside(
      Map<String, TracedColumn> result, JoinedRows rows) {
    Map<TableColumn, ColumnUse> uses = rows.rowUses();
    result.values().stream()
        .flatMap(column -> column.uses().keySet().stream())
        .forEach(column -> uses.remove(column, ColumnUse.NAMED));
    return uses;
  }

  private void add(Target target, Session parser) {
    targets.put(target.name(), target);
    JoinedRows rows = new JoinedRows();
    Map<String, TracedColumn> traced;
    if (target instanceof SourceTarget source) {
      traced = traceSource(source.source());
      rows.rowUses().putAll(ownUsesOf(source));
    } else if (target instanceof ViewTarget view) {
      SyntaxTree tree = SyntaxTree.ofQuery(parser, UserSql.of(view.sql()).embeddable());
      traced = rows.trace(QueryTracer.columnsOf(view, tree, this, rows));
    } else if (target instanceof HubTarget hub) {
      traced = traceHub(hub, rows);
    } else {
      traced =
          HasTransform.of(target)
              .map(
                  transform -> traceModel(target, new TransformTracer(this, rows, transform), rows))
              .orElse(Map.of());
    }
    Map<String, TracedColumn> all = new LinkedHashMap<>();
    Field.namesOf(target.asInput().fields())
        .forEach(name -> all.put(name, traced.getOrDefault(name, TracedColumn.GENERATED)));
    columns.put(target.name(), all);
    rowUses.put(target.name(), rowUsesBeside(all, rows));
  }

  /** The columns that a source's own settings name. */
  private static Map<TableColumn, ColumnUse> ownUsesOf(SourceTarget target) {
    Source source = target.source();
    Map<TableColumn, ColumnUse> uses = new LinkedHashMap<>();
    for (String name : target.columnNames()) {
      Predicate<String> namesIt = sql -> UserSql.of(sql).names().contains(name);
      if (source.key().contains(name)
          || source.isChangeTimestamp(name)
          || source.keepLatest().contains(name)
          || Stream.ofNullable(source.deletedWhen()).anyMatch(namesIt)) {
        uses.put(new TableColumn(source.name(), name), ColumnUse.FILTERED);
      } else if (source.checks().values().stream().anyMatch(namesIt)) {
        uses.put(new TableColumn(source.name(), name), ColumnUse.CHECKED);
      }
    }
    return uses;
  }

  private static Map<String, TracedColumn> traceSource(Source source) {
    List<PersonKey> keys =
        source.key().isEmpty() ? List.of() : List.of(new PersonKey.Copied(source.key()));
    Map<String, TracedColumn> traced = new HashMap<>();
    for (String name : source.personal()) {
      PersonalTrace trace =
          new PersonalTrace(new TableColumn(source.name(), name), keys, /* isMixed= */ false);
      traced.put(name, new TracedColumn(Map.of(), Set.of(trace)));
    }
    return traced;
  }

  private Map<String, TracedColumn> traceHub(HubTarget hub, JoinedRows rows) {
    Map<String, TracedColumn> traced = new HashMap<>();
    for (HubTarget.KeySource from : hub.keySources()) {
      Map<String, RowValue> input =
          rows.join(this, from.input().name(), from.input().asInput().fields());
      List<RowValue> by = from.by().stream().map(input::get).toList();
      Map<String, RowValue> row = new HashMap<>();
      IntStream.range(0, by.size())
          .forEach(i -> row.put(hub.businessKey().get(i).name(), by.get(i)));
      row.put(hub.hashKey(), RowValue.from(by, ColumnUse.COMPUTED));
      rows.trace(row).forEach((name, column) -> traced.merge(name, column, TracedColumn::union));
    }
    return traced;
  }

  private Map<String, TracedColumn> traceModel(
      Target target, TransformTracer input, JoinedRows rows) {
    Map<String, RowValue> row = new LinkedHashMap<>();
    if (target instanceof ScdTable table) {
      addVersions(table, input, row);
    } else if (target instanceof FactTarget fact) {
      addFacts(fact, input, row);
    } else if (target instanceof BridgeTarget bridge) {
      Relations.plus(bridge.group().by(), bridge.member().by())
          .forEach(name -> row.put(name, input.column(name)));
      Stream.ofNullable(bridge.share())
          .forEach(share -> row.put(BridgeTarget.WEIGHT, input.valueOf(quote(share))));
    } else if (target instanceof LinkTarget link) {
      List<RowValue> by = input.valuesOf(link.by());
      List<RowValue> hubs = input.hubPointersOf(link, by);
      IntStream.range(0, hubs.size())
          .forEach(i -> row.put(link.roles().get(i).column(), hubs.get(i)));
      row.put(link.hashKey(), RowValue.from(by, ColumnUse.COMPUTED));
    }
    for (DimensionReference reference : target.references()) {
      List<RowValue> by = input.valuesOf(reference.by());
      // A dimension's observations have the columns that it refers by, and no surrogate key.
      row.put(
          reference.column(),
          target instanceof ScdTable
              ? RowValue.from(by, ColumnUse.MATCHED)
              : input.pointerTo(reference.dimension(), by));
      if (reference.dimension() instanceof JunkTarget junk) {
        for (int i = 0; i < by.size(); i++) {
          requireNonNull(columns.get(junk.name()))
              .merge(
                  junk.key().get(i).name(),
                  new TracedColumn(rows.trace(by.get(i), Map.of()).uses(), Set.of()),
                  TracedColumn::union);
        }
      }
    }
    Map<String, TracedColumn> traced = rows.trace(row);
    if (target instanceof ScdTable table) {
      traced.replaceAll(
          (name, column) -> column.keepingKeys((trace, key) -> staysBeside(table, name, key)));
    }
    return traced;
  }

  /** A delete is observed with the last version's values, of which those of type 0 are older. */
  private static boolean staysBeside(ScdTable table, String column, PersonKey key) {
    List<String> first = table.attributeNames(Dimension.Tracking.TYPE0::equals);
    return Relations.minus(key.columns(), table.keyNames()).stream()
        .allMatch(part -> first.contains(part) == first.contains(column));
  }

  private static void addVersions(
      ScdTable table, TransformTracer input, Map<String, RowValue> row) {
    table.observedColumns().forEach(name -> row.put(name, input.column(name)));
    for (ScdAttribute attribute : table.attributes()) {
      RowValue ofOtherTime =
          RowValue.from(List.of(input.column(attribute.name())), ColumnUse.COPIED);
      attribute.storedFields().forEach(field -> row.putIfAbsent(field.name(), ofOtherTime));
    }
    if (table instanceof SatelliteTarget satellite) {
      input
          .column(satellite.parent().hashKey())
          .equate(input.pointerTo(satellite.parent(), input.valuesOf(satellite.by())));
    }
  }

  private static void addFacts(FactTarget fact, TransformTracer input, Map<String, RowValue> row) {
    SnapshotFact snapshot = fact.snapshot();
    (snapshot == null ? Field.namesOf(fact.values()) : snapshot.grain())
        .forEach(name -> row.put(name, input.column(name)));
    if (snapshot == null) {
      return;
    }
    for (SnapshotFact.AggregateColumn aggregate : snapshot.aggregates()) {
      row.put(
          aggregate.field().name(),
          RowValue.from(
              List.of(input.valueOf(aggregate.argument())),
              ColumnUse.COMPUTED,
              STATISTICS.contains(aggregate.kind())
                  ? RowValue.Reach.STATISTIC
                  : RowValue.Reach.OWN));
    }
    fact.fact()
        .lags()
        .forEach(
            (name, lag) ->
                row.put(
                    name,
                    RowValue.from(
                        Stream.of(lag.from(), lag.to())
                            .map(
                                milestone ->
                                    requireNonNull(fact.fact().milestones().get(milestone)))
                            .map(milestone -> requireNonNull(row.get(milestone.column())))
                            .toList(),
                        ColumnUse.COMPUTED)));
  }
}
