package dev.starloom.cubesql;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.starloom.cubesql.QueryNode.Arrangement;
import dev.starloom.cubesql.QueryNode.GroupBy;
import dev.starloom.cubesql.QueryNode.Select;
import dev.starloom.error.DidYouMean;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the parser's tree of a query into a {@link QueryNode}, by PostgreSQL's rules for names. */
final class QueryBinder {
  private static final int MOST_GROUPING_SETS = 64;

  private final List<CubeTable> tables;
  private final QueryConstants constants;
  private final Map<String, QueryNode.Select> commonTables;

  private record BoundFrom(@Nullable FromClause item, List<NameScope.Entry> columns) {}

  QueryBinder(List<CubeTable> tables, QueryConstants constants) {
    this(tables, constants, Map.of());
  }

  private QueryBinder(
      List<CubeTable> tables, QueryConstants constants, Map<String, Select> commonTables) {
    this.tables = tables;
    this.constants = constants;
    this.commonTables = commonTables;
  }

  /**
   * @param outer the scope of the query that this one is an expression in
   */
  Select bind(JsonNode node, @Nullable NameScope outer) {
    QueryBinder binder = this;
    for (JsonNode common : node.path("cte_map").path("map")) {
      Select query = binder.bind(common.path("value").path("query_node"), null);
      Map<String, Select> known = new HashMap<>(binder.commonTables);
      known.put(common.path("key").asText(), renamed(query, common.path("value").path("aliases")));
      binder = new QueryBinder(tables, constants, known);
    }
    return switch (node.path("type").asText()) {
      case "SELECT_NODE" -> binder.select(node, outer);
      case "SET_OPERATION_NODE" -> binder.setOperation(node);
      default -> throw Refusals.unsupported("WITH RECURSIVE");
    };
  }

  private static Select renamed(Select query, JsonNode aliases) {
    return new Select(
        namesOf(query, aliases),
        query.items(),
        query.from(),
        query.where(),
        query.groupBy(),
        query.arrangement(),
        query.isCorrelated());
  }

  private static List<String> namesOf(QueryNode query, JsonNode aliases) {
    List<String> names = query.names();
    if (aliases.size() > names.size()) {
      throw Refusals.invalid("A table is given more column names than it has columns.");
    }
    return IntStream.range(0, names.size())
        .mapToObj(i -> aliases.path(i).asText(names.get(i)))
        .toList();
  }

  private Select setOperation(JsonNode node) {
    String operator = node.path("setop_type").asText();
    if (!Set.of("UNION", "INTERSECT", "EXCEPT").contains(operator)) {
      throw Refusals.unsupported("UNION BY NAME");
    }
    List<Select> parts = node.path("children").valueStream().map(each -> bind(each, null)).toList();
    if (parts.stream().map(part -> part.items().size()).distinct().count() > 1) {
      throw Refusals.invalid("Each query of a " + operator + " must have as many columns.");
    }
    QueryNode all =
        new QueryNode.SetOperation(
            operator + (node.path("setop_all").asBoolean() ? " ALL" : ""), parts);
    BoundFrom source = leaf(all, "", all.names());
    List<Term> items = source.columns().stream().map(NameScope.Entry::term).toList();
    SelectList list = new SelectList(all.names(), items, new NameScope(source.columns(), null));
    return new Select(
        all.names(),
        items,
        source.item(),
        Term.Literal.TRUE,
        GroupBy.NONE,
        arrangement(node, list),
        false);
  }

  private Select select(JsonNode node, @Nullable NameScope outer) {
    if (node.hasNonNull("qualify") || node.hasNonNull("sample")) {
      throw Refusals.unsupported("QUALIFY or a sample");
    }
    BoundFrom source = source(node.path("from_table"));
    NameScope scope = new NameScope(source.columns(), outer);
    SelectList list = selectList(node.path("select_list"), scope);
    Term where = condition(node.path("where_clause"), scope);
    GroupBy groupBy = groupBy(node, list);
    Stream.concat(Stream.of(where), groupBy.keys().stream()).forEach(QueryBinder::requireScalar);
    Arrangement arrangement = arrangement(node, list);
    return new Select(
        list.names(),
        list.items(),
        source.item(),
        where,
        groupBy,
        arrangement,
        scope.isCorrelated());
  }

  private static void requireScalar(Term term) {
    if (term.has(part -> part.isAggregate() || part.isWindow())) {
      throw Refusals.invalid(
          "WHERE, ON and GROUP BY cannot have an aggregate or a window function. Use HAVING, or a"
              + " subquery.");
    }
  }

  private record SelectList(List<String> names, List<Term> items, NameScope scope) {
    Optional<Term> named(String name) {
      List<Term> found =
          IntStream.range(0, names.size())
              .filter(i -> names.get(i).equals(name))
              .mapToObj(items::get)
              .distinct()
              .toList();
      if (found.size() > 1) {
        throw Refusals.invalid("The select list has several columns \"" + name + "\".");
      }
      return found.stream().findFirst();
    }

    Optional<Term> numbered(JsonNode node) {
      if (!node.path("literal").path("kind").asText().equals("INTEGER")) {
        return Optional.empty();
      }
      long position = node.path("literal").path("text").asLong();
      if (position < 1 || position > items.size()) {
        throw Refusals.invalid("The select list has no column at position " + position + ".");
      }
      return Optional.of(items.get((int) position - 1));
    }
  }

  private SelectList selectList(JsonNode nodes, NameScope scope) {
    List<String> names = new ArrayList<>();
    List<Term> items = new ArrayList<>();
    for (JsonNode node : nodes) {
      if (!node.path("type").asText().equals("STAR")) {
        names.add(TermBinder.nameOf(node));
        items.add(term(node, scope));
        continue;
      }
      if (node.path("columns").asBoolean()
          || node.properties().stream()
              .anyMatch(each -> each.getKey().endsWith("_list") && !each.getValue().isEmpty())) {
        throw Refusals.unsupported("COLUMNS, EXCLUDE, REPLACE or RENAME");
      }
      String table = node.path("relation_name").asText();
      if (scope.all(table).isEmpty()) {
        throw NameScope.unknownTable(table);
      }
      for (NameScope.Entry entry : scope.all(table)) {
        names.add(entry.name());
        items.add(entry.term());
      }
    }
    return new SelectList(names, items, scope);
  }

  /** A bare name is a column of the input before it is one of the select list. */
  private GroupBy groupBy(JsonNode node, SelectList list) {
    Term having = condition(node.path("having"), list.scope());
    if (node.path("aggregate_handling").asText().equals("FORCE_AGGREGATES")) {
      return GroupBy.of(
          list.items().stream().filter(item -> !item.has(Term::isAggregate)).toList(), having);
    }
    if (node.path("group_sets").size() > MOST_GROUPING_SETS) {
      throw Failure.of(ErrorCode.TOO_LARGE, "The query has over 64 grouping sets. Ask for fewer.");
    }
    List<Term> written =
        node.path("group_expressions")
            .valueStream()
            .map(
                key ->
                    list.numbered(key)
                        .or(
                            () ->
                                bareName(key)
                                    .flatMap(
                                        name ->
                                            list.scope()
                                                .findHere("", name)
                                                .or(() -> list.named(name))))
                        .orElseGet(() -> term(key, list.scope())))
            .toList();
    List<Term> keys = written.stream().distinct().toList();
    List<List<Integer>> sets =
        node.path("group_sets")
            .valueStream()
            .map(
                set ->
                    set.valueStream()
                        .map(index -> keys.indexOf(written.get(index.asInt())))
                        .distinct()
                        .toList())
            .toList();
    return sets.isEmpty() && node.hasNonNull("having")
        ? GroupBy.of(List.of(), having)
        : new GroupBy(keys, sets, having);
  }

  private static Optional<String> bareName(JsonNode node) {
    JsonNode parts = node.path("column_names");
    return parts.size() == 1 ? Optional.of(parts.path(0).asText()) : Optional.empty();
  }

  private Arrangement arrangement(JsonNode node, SelectList list) {
    Function<JsonNode, Term> output =
        each ->
            list.numbered(each)
                .or(() -> bareName(each).flatMap(list::named))
                .orElseGet(() -> term(each, list.scope()));
    List<Term> distinctOn = List.of();
    List<QueryNode.SortKey> order = List.of();
    Term limit = Term.Literal.NULL;
    Term offset = Term.Literal.NULL;
    for (JsonNode modifier : node.path("modifiers")) {
      String type = modifier.path("type").asText();
      if (type.equals("DISTINCT_MODIFIER")) {
        JsonNode targets = modifier.path("distinct_on_targets");
        distinctOn = targets.isEmpty() ? list.items() : targets.valueStream().map(output).toList();
      } else if (type.equals("ORDER_MODIFIER")) {
        order = TermBinder.sortKeys(modifier.path("orders"), output);
      } else if (modifier.path("limit_type").asText().equals("ROW_COUNT")) {
        limit = count(modifier.path("limit"));
        offset = count(modifier.path("offset"));
      } else {
        throw Refusals.unsupported("a limit in percent");
      }
    }
    if (distinctOn.equals(list.items())
        && !order.stream().map(QueryNode.SortKey::term).allMatch(list.items()::contains)) {
      throw Refusals.invalid("With DISTINCT, what ORDER BY sorts by must be in the select list.");
    }
    return new Arrangement(distinctOn, order, limit, offset);
  }

  private Term count(JsonNode node) {
    return node.isObject() ? term(node, new NameScope(List.of(), null)) : Term.Literal.NULL;
  }

  private Term condition(JsonNode node, NameScope scope) {
    return node.isObject() ? term(node, scope) : Term.Literal.TRUE;
  }

  private Term term(JsonNode node, NameScope scope) {
    return new TermBinder(scope, constants, query -> bind(query, scope)).bind(node);
  }

  private BoundFrom source(JsonNode node) {
    if (node.hasNonNull("sample") || node.hasNonNull("at_clause")) {
      throw Refusals.unsupported("TABLESAMPLE or AT");
    }
    String type = node.path("type").asText();
    if (type.equals("EMPTY")) {
      return new BoundFrom(null, List.of());
    }
    if (type.equals("JOIN")) {
      return join(node);
    }
    QueryNode query =
        switch (type) {
          case "BASE_TABLE" -> table(node);
          case "SUBQUERY" -> bind(node.path("subquery").path("node"), null);
          case "EXPRESSION_LIST" -> values(node.path("values"));
          default -> throw Refusals.unsupported("a function, or anything but a query, in FROM");
        };
    String alias = node.path("alias").asText();
    return leaf(
        query,
        alias.isEmpty() ? node.path("table_name").asText() : alias,
        namesOf(query, node.path("column_name_alias")));
  }

  private static BoundFrom leaf(QueryNode query, String alias, List<String> names) {
    FromClause.Leaf leaf = new FromClause.Leaf(query);
    return new BoundFrom(
        leaf,
        IntStream.range(0, names.size())
            .mapToObj(i -> new NameScope.Entry(alias, names.get(i), leaf.field(i), true))
            .toList());
  }

  private QueryNode table(JsonNode node) {
    String schema = node.path("schema_name").asText();
    String name = node.path("table_name").asText();
    Select common = schema.isEmpty() ? commonTables.get(name) : null;
    if (common != null) {
      return common;
    }
    if (!schema.isEmpty() && !schema.equals(CubeTable.SCHEMA)) {
      throw Refusals.unsupported("a table of another schema. Query that on its own");
    }
    return tables.stream()
        .filter(table -> table.name().equals(name))
        .findFirst()
        .map(QueryNode.CubeScan::new)
        .orElseThrow(
            () ->
                Failure.of(
                    ErrorCode.UNKNOWN_NAME,
                    "There is no cube \"%s\", and a query on cubes can read no other table. %s"
                        .formatted(
                            name,
                            DidYouMean.hint(name, tables.stream().map(CubeTable::name).toList()))));
  }

  private QueryNode values(JsonNode rows) {
    NameScope none = new NameScope(List.of(), null);
    return new QueryNode.ValuesList(
        IntStream.rangeClosed(1, rows.path(0).size()).mapToObj(i -> "column" + i).toList(),
        rows.valueStream()
            .map(row -> row.valueStream().map(value -> term(value, none)).toList())
            .toList());
  }

  private BoundFrom join(JsonNode node) {
    String manner = node.path("ref_type").asText();
    FromClause.JoinType type =
        Stream.of(FromClause.JoinType.values())
            .filter(each -> each.name().equals(node.path("join_type").asText()))
            .filter(each -> Set.of("REGULAR", "CROSS", "NATURAL").contains(manner))
            .findFirst()
            .orElseThrow(() -> Refusals.unsupported("this kind of join"));
    BoundFrom left = source(node.path("left"));
    BoundFrom right = source(node.path("right"));
    NameScope ofLeft = new NameScope(left.columns(), null);
    NameScope ofRight = new NameScope(right.columns(), null);
    List<String> shared =
        manner.equals("NATURAL")
            ? ofLeft.all("").stream()
                .map(NameScope.Entry::name)
                .filter(name -> ofRight.findHere("", name).isPresent())
                .toList()
            : node.path("using_columns").valueStream().map(JsonNode::asText).toList();
    List<NameScope.Entry> columns = new ArrayList<>();
    List<Term> conditions = new ArrayList<>();
    for (String name : shared) {
      Term one = ofLeft.resolve("", name);
      Term other = ofRight.resolve("", name);
      conditions.add(Term.call("=", "(%s = %s)", one, other));
      Term merged =
          switch (type) {
            case INNER, LEFT -> one;
            case RIGHT -> other;
            case FULL -> Term.call("coalesce", "coalesce(%s, %s)", one, other);
          };
      columns.add(new NameScope.Entry("", name, merged, true));
    }
    Stream.concat(left.columns().stream(), right.columns().stream())
        .map(
            each ->
                shared.contains(each.name())
                    ? new NameScope.Entry(each.table(), each.name(), each.term(), false)
                    : each)
        .forEach(columns::add);
    conditions.add(condition(node.path("condition"), new NameScope(columns, null)));
    conditions.forEach(QueryBinder::requireScalar);
    return new BoundFrom(
        new FromClause.Joined(
            requireNonNull(left.item()), type, requireNonNull(right.item()), Term.and(conditions)),
        columns);
  }
}
