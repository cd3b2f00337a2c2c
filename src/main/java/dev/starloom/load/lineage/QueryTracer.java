package dev.starloom.load.lineage;

import static dev.starloom.engine.SyntaxTree.lowerCase;

import com.fasterxml.jackson.databind.JsonNode;
import dev.starloom.engine.SyntaxTree;
import dev.starloom.engine.sql.Markers;
import dev.starloom.load.Target;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.ModelInput;
import dev.starloom.load.view.ViewTarget;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Follows a view's columns through its SQL. Where it cannot tell which columns a part reads, it
 * takes all that the part could, so that no personal value goes unnoticed.
 */
final class QueryTracer {
  private static final Set<String> STATISTICS = Set.of("count", "count_if", "sum", "avg");
  private static final Set<String> NO_CONDITIONS = Set.of("cte_map", "from_table", "select_list");

  /**
   * A column as a query names it.
   *
   * @param isInStar false for the second of two that {@code using} has made one
   */
  private record Named(String table, String name, RowValue value, boolean isInStar) {
    Named(String table, String name, RowValue value) {
      this(table, name, value, /* isInStar= */ true);
    }
  }

  /**
   * What the names in a query can mean.
   *
   * @param own the columns of its {@code from}
   * @param visible those, and then the ones of the queries around it
   * @param common what {@code with} has defined
   */
  private record Names(
      List<Named> own, List<Named> visible, Map<String, Map<String, TracedColumn>> common) {
    static final Names NONE = new Names(List.of(), List.of(), Map.of());

    Names within(List<Named> columns) {
      return new Names(columns, concat(columns, visible), common);
    }

    Names defining(String name, Map<String, TracedColumn> table) {
      Map<String, Map<String, TracedColumn>> all = new HashMap<>(common);
      all.put(name, table);
      return new Names(own, visible, all);
    }
  }

  private final ColumnGraph graph;
  private final JoinedRows rows;
  private final List<ModelInput> inputs;

  private QueryTracer(ColumnGraph graph, JoinedRows rows, List<ModelInput> inputs) {
    this.graph = graph;
    this.rows = rows;
    this.inputs = inputs;
  }

  /** The columns of a query over any of the graph's tables. */
  static Map<String, TracedColumn> trace(SyntaxTree tree, ColumnGraph graph, JoinedRows rows) {
    QueryTracer tracer =
        new QueryTracer(graph, rows, graph.targets().stream().map(Target::asInput).toList());
    return tracer.trace(tracer.resultOf(tree.outermost(), Names.NONE));
  }

  /** The view's columns, by their stored names. */
  static Map<String, RowValue> columnsOf(
      ViewTarget view, SyntaxTree tree, ColumnGraph graph, JoinedRows rows) {
    QueryTracer tracer = new QueryTracer(graph, rows, view.reads());
    List<Named> result = tracer.resultOf(tree.outermost(), Names.NONE);
    List<String> names = Field.namesOf(view.fields());
    Map<String, RowValue> columns = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      columns.put(
          name,
          result.size() == names.size()
              ? result.get(i).value()
              : find(result, "", name).orElseGet(() -> anyOf(valuesOf(result))));
    }
    return columns;
  }

  private List<Named> resultOf(JsonNode query, Names outer) {
    Names names = outer;
    for (JsonNode common : query.path("cte_map").path("map")) {
      JsonNode value = common.path("value");
      names =
          names.defining(
              lowerCase(common.path("key")),
              trace(aliased(resultOf(value.path("query_node"), names), value.path("aliases"))));
    }
    List<Named> result =
        switch (query.path("type").asText()) {
          case "SELECT_NODE" -> resultOfSelect(query, names);
          case "SET_OPERATION_NODE" -> join("", traceSetOperation(query, names));
          case "RECURSIVE_CTE_NODE" -> join("", traceRecursion(query, names));
          default -> unknown(query, names);
        };
    if (mayCompareItsRows(query)) {
      result.forEach(column -> rows.use(column.value(), ColumnUse.NAMED));
    }
    return result;
  }

  /** As {@code distinct}, {@code union} or {@code order by 2} do, by columns that have no name. */
  private static boolean mayCompareItsRows(JsonNode query) {
    return !query.path("type").asText().equals("SELECT_NODE")
        || !query.path("modifiers").isEmpty()
        || !query.path("group_expressions").isEmpty()
        || query.path("aggregate_handling").asText().equals("FORCE_AGGREGATES");
  }

  private List<Named> resultOfSelect(JsonNode query, Names outer) {
    Names from = outer.within(columnsOf(query.path("from_table"), outer));
    List<Named> result = new ArrayList<>();
    for (JsonNode item : query.path("select_list")) {
      // An item may name an earlier one.
      Names names = new Names(from.own(), concat(from.visible(), result), from.common());
      if (item.path("class").asText().equals("STAR")) {
        result.addAll(expand(item, names));
      } else {
        String alias = lowerCase(item.path("alias"));
        result.add(
            new Named(
                "",
                alias.isEmpty() ? SyntaxTree.columnOf(item).orElse("") : alias,
                valueOf(item, names)));
      }
    }
    Names all = new Names(from.own(), concat(from.visible(), result), from.common());
    query.properties().stream()
        .filter(part -> !NO_CONDITIONS.contains(part.getKey()))
        .forEach(part -> rows.use(valueOf(part.getValue(), all), ColumnUse.FILTERED));
    equateIn(query.path("where_clause"), all);
    List<RowValue> fixed = new ArrayList<>(valuesOf(outer.visible()));
    // A column of the result is fixed too, as under `group by 1` or `group by all`.
    fixed.addAll(valuesOf(result));
    query.path("group_expressions").forEach(each -> plainColumn(each, all).ifPresent(fixed::add));
    rows.group(valuesOf(from.own()), fixed);
    return result;
  }

  private Map<String, TracedColumn> traceSetOperation(JsonNode query, Names names) {
    String operation = query.path("setop_type").asText();
    List<UnionPart> parts = new ArrayList<>();
    for (JsonNode child : query.path("children")) {
      List<Named> result = resultOf(child, names);
      if (parts.isEmpty() || operation.startsWith("UNION")) {
        Map<String, RowValue> columns =
            byName(
                operation.equals("UNION") && !parts.isEmpty()
                    ? renamed(result, List.copyOf(parts.get(0).columns().keySet()))
                    : result);
        Map<String, TracedColumn> traced = rows.trace(columns);
        columns.values().removeIf(RowValue::isNull);
        parts.add(new UnionPart(traced, columns.keySet()));
      } else {
        result.forEach(column -> rows.use(column.value(), ColumnUse.FILTERED));
      }
    }
    return UnionPart.combine(parts);
  }

  private Map<String, TracedColumn> traceRecursion(JsonNode query, Names names) {
    Map<String, TracedColumn> all =
        trace(aliased(resultOf(query.path("left"), names), query.path("aliases")));
    Map<String, TracedColumn> before = Map.of();
    while (!all.equals(before)) {
      before = new LinkedHashMap<>(all);
      Names inner = names.defining(lowerCase(query.path("cte_name")), before);
      Map<String, TracedColumn> next =
          trace(renamed(resultOf(query.path("right"), inner), List.copyOf(all.keySet())));
      all.replaceAll(
          (name, column) ->
              column
                  .union(next.getOrDefault(name, TracedColumn.GENERATED))
                  .keepingKeys((trace, key) -> false));
    }
    return all;
  }

  private List<Named> columnsOf(JsonNode from, Names names) {
    String alias = lowerCase(from.path("alias"));
    String table = lowerCase(from.path("table_name"));
    List<Named> columns =
        switch (from.path("type").asText()) {
          case "EMPTY" -> List.of();
          case "JOIN" -> columnsOfJoin(from, names);
          case "BASE_TABLE" -> columnsOfTable(table, names);
          case "SUBQUERY" -> join("", trace(resultOf(from.path("subquery").path("node"), names)));
          case "EXPRESSION_LIST" -> columnsOfValues(from.path("values"), names);
          case "TABLE_FUNCTION" -> {
            RowValue value = valueOf(from.path("function"), names);
            yield Collections.nCopies(
                Math.max(1, from.path("column_name_alias").size()), new Named("", "", value));
          }
          default -> unknown(from, names);
        };
    List<Named> named = aliased(columns, from.path("column_name_alias"));
    return alias.isEmpty()
        ? named
        : named.stream()
            .map(each -> new Named(alias, each.name(), each.value(), each.isInStar()))
            .toList();
  }

  private List<Named> columnsOfTable(String table, Names names) {
    Map<String, TracedColumn> common = names.common().get(table);
    if (common != null) {
      return join(table, common);
    }
    return inputs.stream()
        .filter(input -> input.name().equals(table))
        .flatMap(input -> named(table, rows.join(graph, table, input.fields())).stream())
        .toList();
  }

  private List<Named> columnsOfValues(JsonNode lines, Names names) {
    return IntStream.range(0, lines.path(0).size())
        .mapToObj(
            i ->
                new Named(
                    "",
                    "col" + i,
                    RowValue.from(
                        lines.valueStream().map(line -> valueOf(line.path(i), names)).toList(),
                        ColumnUse.COPIED)))
        .toList();
  }

  private List<Named> columnsOfJoin(JsonNode join, Names names) {
    List<Named> left = new ArrayList<>(columnsOf(join.path("left"), names));
    List<Named> right = new ArrayList<>(columnsOf(join.path("right"), names.within(left)));
    List<String> shared =
        join.path("ref_type").asText().equals("NATURAL")
            ? right.stream().map(Named::name).toList()
            : lowerCaseAll(join.path("using_columns"));
    for (String name : shared) {
      Optional<RowValue> first = find(left, "", name);
      Optional<RowValue> second = find(right, "", name);
      if (first.isPresent() && second.isPresent()) {
        RowValue both = RowValue.from(List.of(first.get(), second.get()), ColumnUse.COPIED);
        rows.use(both, ColumnUse.FILTERED);
        first.get().equate(second.get());
        both.equate(first.get());
        if (Set.of("FULL", "OUTER", "RIGHT").contains(join.path("join_type").asText())) {
          left.replaceAll(
              each -> each.name().equals(name) ? new Named(each.table(), name, both) : each);
        }
        right.replaceAll(
            each ->
                each.name().equals(name)
                    ? new Named(each.table(), name, each.value(), /* isInStar= */ false)
                    : each);
      }
    }
    Names both = names.within(concat(left, right));
    rows.use(valueOf(join.path("condition"), both), ColumnUse.FILTERED);
    equateIn(join.path("condition"), both);
    return Set.of("SEMI", "ANTI").contains(join.path("join_type").asText()) ? left : both.own();
  }

  /** One nameless column, made from every column of every table in a part such as a pivot. */
  private List<Named> unknown(JsonNode part, Names names) {
    List<RowValue> all = new ArrayList<>(valuesOf(names.visible()));
    for (JsonNode node : SyntaxTree.nodesIn(part)) {
      if (node.path("type").asText().equals("BASE_TABLE")) {
        all.addAll(valuesOf(columnsOfTable(lowerCase(node.path("table_name")), names)));
      }
    }
    RowValue any = anyOf(all);
    rows.use(any, ColumnUse.NAMED);
    return List.of(new Named("", "", any));
  }

  private static RowValue anyOf(List<RowValue> values) {
    return RowValue.from(values, ColumnUse.COMPUTED, RowValue.Reach.OTHERS);
  }

  private List<Named> expand(JsonNode star, Names names) {
    String table = lowerCase(star.path("relation_name"));
    List<Named> all =
        names.own().stream()
            .filter(each -> table.isEmpty() ? each.isInStar() : each.table().equals(table))
            .toList();
    if (star.path("expr").isObject() || all.isEmpty()) {
      // Columns that a pattern picks, or a struct's fields.
      return List.of(new Named("", "", anyOf(valuesOf(names.own()))));
    }
    Set<String> excluded = new HashSet<>(lowerCaseAll(star.path("exclude_list")));
    star.path("qualified_exclude_list")
        .forEach(
            each ->
                excluded.add(lowerCase(each.path("table")) + "." + lowerCase(each.path("column"))));
    Map<String, RowValue> replaced = new HashMap<>();
    star.path("replace_list")
        .forEach(
            each -> replaced.put(lowerCase(each.path("key")), valueOf(each.path("value"), names)));
    Map<String, String> renamed = new HashMap<>();
    star.path("rename_list")
        .forEach(
            each ->
                renamed.put(
                    lowerCase(each.path("key").path("column")), lowerCase(each.path("value"))));
    return all.stream()
        .filter(each -> !excluded.contains(each.name()))
        .filter(each -> !excluded.contains(each.table() + "." + each.name()))
        .map(
            each ->
                new Named(
                    "",
                    renamed.getOrDefault(each.name(), each.name()),
                    replaced.getOrDefault(each.name(), each.value())))
        .toList();
  }

  private RowValue valueOf(JsonNode part, Names names) {
    JsonNode uncast = part.path("class").asText().equals("CAST") ? part.path("child") : part;
    if (uncast.path("literal").path("kind").asText().equals("NULL_LITERAL")) {
      return RowValue.ofNull();
    }
    return switch (part.path("class").asText()) {
      case "COLUMN_REF" -> columnNamed(lowerCaseAll(part.path("column_names")), names);
      case "STAR" -> RowValue.from(valuesOf(expand(part, names)), ColumnUse.COMPUTED);
      case "POSITIONAL_REFERENCE" -> RowValue.from(valuesOf(names.own()), ColumnUse.COMPUTED);
      case "SUBQUERY" -> {
        List<RowValue> result = valuesOf(resultOf(part.path("subquery").path("node"), names));
        yield switch (part.path("subquery_type").asText()) {
          case "SCALAR" -> RowValue.from(result, ColumnUse.COPIED);
          case "EXISTS" -> RowValue.from(List.of(), ColumnUse.COMPUTED);
          default -> {
            result.forEach(value -> rows.use(value, ColumnUse.FILTERED));
            yield RowValue.from(List.of(valueOf(part.path("child"), names)), ColumnUse.COMPUTED);
          }
        };
      }
      default -> computed(part, names);
    };
  }

  private RowValue computed(JsonNode part, Names names) {
    boolean isWindow = part.path("class").asText().equals("WINDOW");
    List<RowValue> parts = new ArrayList<>();
    if (isWindow) {
      // What sorts or groups a window is not in its value.
      for (Map.Entry<String, JsonNode> each : part.properties()) {
        RowValue value = valueOf(each.getValue(), names);
        if (Set.of("partitions", "orders").contains(each.getKey())) {
          rows.use(value, ColumnUse.FILTERED);
        } else {
          parts.add(value);
        }
      }
    } else {
      part.valueStream()
          .filter(JsonNode::isContainerNode)
          .forEach(child -> parts.add(valueOf(child, names)));
    }
    boolean isStatistic = STATISTICS.contains(lowerCase(part.path("function_name")));
    RowValue value =
        RowValue.from(
            parts,
            ColumnUse.COMPUTED,
            isStatistic
                ? RowValue.Reach.STATISTIC
                : isWindow ? RowValue.Reach.OTHERS : RowValue.Reach.OWN);
    if (part.path("type").asText().equals("OPERATOR_COALESCE")) {
      List<Optional<RowValue>> choices =
          part.path("children").valueStream().map(each -> plainColumn(each, names)).toList();
      choices
          .get(0)
          .filter(
              first -> choices.stream().allMatch(each -> each.filter(first::isEqualTo).isPresent()))
          .ifPresent(value::equate);
    }
    return value;
  }

  private RowValue columnNamed(List<String> path, Names names) {
    RowValue value =
        findPath(path, names)
            .orElseGet(
                () -> {
                  // A struct's field, a table's whole row, or a column that has no known name.
                  List<RowValue> candidates =
                      names.visible().stream()
                          .filter(
                              each ->
                                  path.contains(each.name())
                                      || each.name().isEmpty()
                                      || path.equals(List.of(each.table())))
                          .map(Named::value)
                          .toList();
                  return RowValue.from(candidates, ColumnUse.COMPUTED);
                });
    rows.use(value, ColumnUse.NAMED);
    return value;
  }

  private static Optional<RowValue> findPath(List<String> path, Names names) {
    int last = path.size() - 1;
    return find(names.visible(), last > 0 ? path.get(last - 1) : "", path.get(last));
  }

  private static Optional<RowValue> plainColumn(JsonNode expression, Names names) {
    return SyntaxTree.columnOf(expression)
        .flatMap(name -> findPath(lowerCaseAll(expression.path("column_names")), names));
  }

  private static Optional<RowValue> find(List<Named> columns, String table, String name) {
    return columns.stream()
        .filter(each -> each.name().equals(name) && (table.isEmpty() || each.table().equals(table)))
        .map(Named::value)
        .findFirst();
  }

  /** Notes the columns that a condition requires to be equal. */
  private static void equateIn(JsonNode condition, Names names) {
    String type = condition.path("type").asText();
    if (type.equals("CONJUNCTION_AND")) {
      condition.path("children").forEach(each -> equateIn(each, names));
    } else if (type.equals("COMPARE_EQUAL") || type.equals("COMPARE_NOT_DISTINCT_FROM")) {
      plainColumn(condition.path("left"), names)
          .ifPresent(left -> plainColumn(condition.path("right"), names).ifPresent(left::equate));
    }
  }

  private Map<String, TracedColumn> trace(List<Named> result) {
    return rows.trace(byName(result));
  }

  /** A column without a name, or with an earlier one's, goes by its position. */
  private static Map<String, RowValue> byName(List<Named> result) {
    Map<String, RowValue> columns = new LinkedHashMap<>();
    for (Named column : result) {
      boolean isFree = !column.name().isEmpty() && !columns.containsKey(column.name());
      columns.put(isFree ? column.name() : Markers.PREFIX + columns.size(), column.value());
    }
    return columns;
  }

  private List<Named> join(String alias, Map<String, TracedColumn> table) {
    return named(alias, rows.join(table));
  }

  private static List<Named> named(String table, Map<String, RowValue> columns) {
    return columns.entrySet().stream()
        .map(
            each ->
                new Named(
                    table,
                    each.getKey().startsWith(Markers.PREFIX) ? "" : each.getKey(),
                    each.getValue()))
        .toList();
  }

  private static List<Named> aliased(List<Named> columns, JsonNode aliases) {
    return renamed(columns, lowerCaseAll(aliases));
  }

  /** If there are more names than columns, a part had more columns than is known. */
  private static List<Named> renamed(List<Named> columns, List<String> names) {
    if (names.size() > columns.size()) {
      return names.stream().map(name -> new Named("", name, anyOf(valuesOf(columns)))).toList();
    }
    List<Named> renamed = new ArrayList<>(columns);
    for (int i = 0; i < names.size(); i++) {
      renamed.set(i, new Named(columns.get(i).table(), names.get(i), columns.get(i).value()));
    }
    return renamed;
  }

  private static List<RowValue> valuesOf(List<Named> columns) {
    return columns.stream().map(Named::value).toList();
  }

  private static List<Named> concat(List<Named> first, List<Named> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private static List<String> lowerCaseAll(JsonNode names) {
    return names.valueStream().map(SyntaxTree::lowerCase).toList();
  }
}
