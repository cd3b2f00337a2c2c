package dev.starloom.cubesql;

import static dev.starloom.cubesql.Term.places;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.starloom.cubesql.QueryNode.Select;
import dev.starloom.engine.SyntaxTree;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Turns the parser's tree of an expression into a {@link Term}. What it does not know, it refuses.
 */
final class TermBinder {
  private static final Map<String, String> COMPARISONS =
      Map.of(
          "COMPARE_EQUAL", "=",
          "COMPARE_NOTEQUAL", "<>",
          "COMPARE_LESSTHAN", "<",
          "COMPARE_GREATERTHAN", ">",
          "COMPARE_LESSTHANOREQUALTO", "<=",
          "COMPARE_GREATERTHANOREQUALTO", ">=",
          "COMPARE_DISTINCT_FROM", "is distinct from",
          "COMPARE_NOT_DISTINCT_FROM", "is not distinct from");

  /** Far beyond any stored number, and short of what would take long to write out. */
  private static final int MOST_DIGITS = 400;

  private final NameScope scope;
  private final QueryConstants constants;
  private final Function<JsonNode, QueryNode.Select> subqueries;

  TermBinder(
      NameScope scope, QueryConstants constants, Function<JsonNode, QueryNode.Select> subqueries) {
    this.scope = scope;
    this.constants = constants;
    this.subqueries = subqueries;
  }

  /** The name of an item's column: PostgreSQL's, but {@code measure(amount)} is {@code amount}. */
  static String nameOf(JsonNode node) {
    String function = node.path("function_name").asText();
    if (!node.path("alias").asText().isEmpty()) {
      return node.path("alias").asText();
    }
    if (function.equals("measure")) {
      return nameOf(node.path("arguments").path(0).path("expression"));
    }
    if (!function.isEmpty() && !node.path("is_operator").asBoolean()) {
      return function.equals("count_star") ? "count" : function;
    }
    JsonNode parts = node.path("column_names");
    return switch (node.path("type").asText()) {
      case "COLUMN_REF" -> parts.path(parts.size() - 1).asText();
      case "OPERATOR_CAST" -> nameOf(node.path("child"));
      case "OPERATOR_COALESCE" -> "coalesce";
      case "GROUPING_FUNCTION" -> "grouping";
      case "CASE_EXPR" -> "case";
      default -> "?column?";
    };
  }

  static List<QueryNode.SortKey> sortKeys(JsonNode orders, Function<JsonNode, Term> binder) {
    return orders
        .valueStream()
        .map(
            order ->
                new QueryNode.SortKey(
                    binder.apply(order.path("expression")),
                    (order.path("type").asText().equals("DESCENDING") ? " desc" : "")
                        + switch (order.path("null_order").asText()) {
                          case "NULLS FIRST" -> " nulls first";
                          case "NULLS LAST" -> " nulls last";
                          default -> "";
                        }))
        .toList();
  }

  Term bind(JsonNode node) {
    String type = node.path("type").asText();
    String comparison = COMPARISONS.get(type);
    if (comparison != null) {
      return Term.call(
          comparison,
          "(%s " + comparison + " %s)",
          bind(node.path("left")),
          bind(node.path("right")));
    }
    if (type.startsWith("WINDOW_")) {
      return window(node);
    }
    List<Term> children = node.path("children").valueStream().map(this::bind).toList();
    int count = children.size();
    return switch (type) {
      case "VALUE_CONSTANT" -> literal(node.path("literal"));
      case "VALUE_PARAMETER" -> constants.parameters().apply(node.path("identifier").asInt());
      case "COLUMN_REF" -> column(node.path("column_names"));
      case "FUNCTION" -> function(node);
      case "OPERATOR_CAST" -> PostgresCasts.cast(bind(node.path("child")), node);
      case "SUBQUERY" -> subquery(node);
      case "CASE_EXPR" -> choice(node);
      case "COMPARE_BETWEEN" ->
          Term.call(
              "between",
              "(%s between %s and %s)",
              bind(node.path("input")),
              bind(node.path("lower")),
              bind(node.path("upper")));
      case "COLLATE" -> collated(node);
      case "CONJUNCTION_AND" -> Term.and(children);
      case "CONJUNCTION_OR" -> scalar("or", "(" + places(count, " or ") + ")", children);
      case "OPERATOR_NOT" -> scalar("not", "(not %s)", children);
      case "OPERATOR_IS_NULL" -> scalar("is null", "(%s is null)", children);
      case "OPERATOR_IS_NOT_NULL" -> scalar("is not null", "(%s is not null)", children);
      case "COMPARE_IN" -> in(children);
      case "OPERATOR_COALESCE" ->
          scalar("coalesce", "coalesce(" + places(count, ", ") + ")", children);
      case "ARRAY_CONSTRUCTOR" -> scalar("array", "[" + places(count, ", ") + "]", children);
      case "GROUPING_FUNCTION" ->
          scalar("grouping", "grouping(" + places(count, ", ") + ")", children);
      default -> throw Refusals.unsupported("an expression of the kind " + type);
    };
  }

  private static Term scalar(String name, String template, List<Term> arguments) {
    return Term.Call.of(Term.Kind.SCALAR, name, template, arguments);
  }

  private static Term literal(JsonNode literal) {
    String text = literal.path("text").asText();
    return switch (literal.path("kind").asText()) {
      case "NULL_LITERAL" -> Term.Literal.NULL;
      case "BOOLEAN" -> Term.Literal.of(Boolean.parseBoolean(text));
      case "STRING" -> Term.Literal.of(text);
      case "INTEGER", "NUMERIC" -> number(text);
      default -> throw Refusals.unsupported("a constant of bits or bytes");
    };
  }

  static Term.Literal number(String text) {
    try {
      if (text.length() <= MOST_DIGITS) {
        BigDecimal number = new BigDecimal(text.strip());
        if (Math.abs((long) number.scale()) <= MOST_DIGITS) {
          return Term.Literal.of(number);
        }
      }
    } catch (NumberFormatException e) {
      throw Refusals.invalid("\"" + text + "\" is not a number.").causedBy(e);
    }
    throw Refusals.invalid("A number has over 400 digits.");
  }

  private Term column(JsonNode parts) {
    String name = parts.path(parts.size() - 1).asText();
    String table = parts.path(parts.size() - 2).asText();
    return constants
        .clock(name)
        .filter(unused -> table.isEmpty() && scope.findHere("", name).isEmpty())
        .orElseGet(() -> scope.resolve(table, name));
  }

  private Term choice(JsonNode node) {
    List<Term> parts = new ArrayList<>();
    for (JsonNode check : node.path("case_checks")) {
      parts.add(bind(check.path("when_expr")));
      parts.add(bind(check.path("then_expr")));
    }
    String whens = " when %s then %s".repeat(parts.size() / 2);
    parts.add(bind(node.path("else_expr")));
    return scalar("case", "case" + whens + " else %s end", parts);
  }

  private Term collated(JsonNode node) {
    if (!Set.of("C", "POSIX", "default").contains(node.path("collation").asText())) {
      throw Refusals.unsupported("a collation other than \"C\"");
    }
    return bind(node.path("child"));
  }

  private Term subquery(JsonNode node) {
    Select select = subqueries.apply(node.path("subquery").path("node"));
    Term query = new Term.Nested(select);
    String comparison = COMPARISONS.get(node.path("comparison_type").asText());
    // The parser writes ANY of an array as a subquery that unnests it.
    if ("=".equals(comparison)
        && select.from() == null
        && select.items().get(0) instanceof Term.Call unnest
        && unnest.is("unnest")
        && unnest.arguments().size() == 1
        && unnest.argument(0) instanceof Term.Literal array) {
      return among(bind(node.path("child")), array);
    }
    if (comparison != null) {
      return Term.call("any", "(%s " + comparison + " any %s)", bind(node.path("child")), query);
    }
    return node.path("subquery_type").asText().equals("EXISTS")
        ? Term.call("exists", "(exists %s)", query)
        : query;
  }

  private static Term among(Term value, Term.Literal array) {
    List<Term> parts = new ArrayList<>(List.of(value));
    parts.addAll(
        array.value() instanceof String text ? ArrayLiterals.elementsOf(text) : List.of(array));
    return parts.size() == 1 ? Term.Literal.of(false) : in(parts);
  }

  private static Term in(List<Term> parts) {
    return scalar("in", "(%s in (" + places(parts.size() - 1, ", ") + "))", parts);
  }

  private List<Term> argumentsOf(JsonNode call) {
    return call.path("arguments").valueStream().map(each -> bind(each.path("expression"))).toList();
  }

  private Term function(JsonNode node) {
    // The parser knows that the calculator's / cuts whole numbers.
    String name = node.path("function_name").asText().replace("//", "/");
    if (name.equals("count_star") || PostgresFunctions.isAggregate(name)) {
      return aggregate(node);
    }
    if (node.hasNonNull("filter") || node.path("distinct").asBoolean()) {
      throw Refusals.unsupported(name + "() as an aggregate");
    }
    return constants.clock(name).orElseGet(() -> PostgresFunctions.call(name, argumentsOf(node)));
  }

  private Term.Call aggregate(JsonNode node) {
    String name = node.path("function_name").asText().replace("count_star", "count");
    List<Term> parts = new ArrayList<>(argumentsOf(node));
    if (parts.isEmpty() && name.equals("count")) {
      parts.add(Term.Literal.of(1));
    }
    if (parts.size() != PostgresFunctions.argumentsOfAggregate(name)) {
      throw Refusals.invalid(name + "() has the wrong number of arguments.");
    }
    boolean isDistinct = node.path("distinct").asBoolean();
    String inside =
        (isDistinct ? "distinct " : "")
            + places(parts.size(), ", ")
            + orderBy(node.path("order_bys").path("orders"), parts);
    JsonNode filter = node.hasNonNull("filter") ? node.path("filter") : node.path("filter_expr");
    parts.add(filter.isObject() ? bind(filter) : Term.Literal.TRUE);
    if (!node.path("type").asText().startsWith("WINDOW_")
        && parts.stream()
            .anyMatch(part -> part.has(each -> each.isAggregate() || each.isWindow()))) {
      throw Refusals.invalid("An aggregate cannot have another one in it. Use a subquery.");
    }
    return Term.Call.of(
        Term.Kind.AGGREGATE,
        name + (isDistinct ? " distinct" : ""),
        (name.equals("measure") ? "sum" : name) + "(" + inside + ") filter (where %s)",
        parts);
  }

  /** The clause's template; its terms are added to {@code parts}. */
  private String orderBy(JsonNode orders, List<Term> parts) {
    List<QueryNode.SortKey> keys = sortKeys(orders, this::bind);
    keys.forEach(key -> parts.add(key.term()));
    return keys.isEmpty()
        ? ""
        : keys.stream().map(key -> "%s" + key.direction()).collect(joining(", ", " order by ", ""));
  }

  private Term window(JsonNode node) {
    if (node.path("has_ignore_nulls").asBoolean()
        || !node.path("arg_orders").isEmpty()
        || !node.path("exclude_clause").asText().equals("NO_OTHER")) {
      throw Refusals.unsupported("IGNORE NULLS, EXCLUDE or an order within a window function");
    }
    String name = node.path("function_name").asText();
    Term.Call head =
        name.equals("count_star") || PostgresFunctions.isAggregate(name)
            ? aggregate(node)
            : PostgresFunctions.window(name, argumentsOf(node));
    List<Term> parts = new ArrayList<>(head.arguments());
    JsonNode partitions = node.path("partitions");
    partitions.forEach(each -> parts.add(bind(each)));
    String over =
        (partitions.isEmpty() ? "" : "partition by " + places(partitions.size(), ", "))
            + orderBy(node.path("orders"), parts)
            + frame(node, parts);
    return Term.Call.of(
        Term.Kind.WINDOW, head.name(), head.template() + " over (" + over + ")", parts);
  }

  /** The parser names a bound like {@code EXPR_PRECEDING_ROWS} or {@code UNBOUNDED_FOLLOWING}. */
  private String frame(JsonNode node, List<Term> parts) {
    String unit = "rows";
    List<String> bounds = new ArrayList<>();
    for (String side : List.of("start", "end")) {
      List<String> words = List.of(SyntaxTree.lowerCase(node.path(side)).split("_", -1));
      unit = words.size() > 2 ? words.get(2) : unit;
      if (words.get(0).equals("expr")) {
        parts.add(bind(node.path(side + "_expr")));
      }
      bounds.add(words.get(0).replace("expr", "%s") + " " + words.get(1));
    }
    return " " + unit + " between " + String.join(" and ", bounds);
  }
}
