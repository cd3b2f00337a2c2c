package dev.starloom.pgwire.translate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.starloom.pgwire.parse.PgExpression;
import dev.starloom.pgwire.parse.PgExpression.Application;
import dev.starloom.pgwire.parse.PgExpression.NestedSelect;
import dev.starloom.pgwire.parse.PgExpression.OrderKey;
import dev.starloom.pgwire.parse.PgExpression.Quantified;
import dev.starloom.pgwire.parse.PgExpression.RowOf;
import dev.starloom.pgwire.parse.PgExpression.WindowSpec;
import dev.starloom.pgwire.parse.PgQuery;
import dev.starloom.pgwire.value.PgError;
import dev.starloom.pgwire.value.PgScalar;
import dev.starloom.pgwire.value.PgType;
import dev.starloom.pgwire.value.SqlState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Types and writes expressions. */
final class PgExpressionTranslator {
  private static final Set<String> COMPARISONS =
      Set.of("=", "<>", "<", "<=", ">", ">=", "is distinct from");
  private static final PgType BOOL = PgScalar.BOOL.type();
  private static final int DEEPEST = 400;
  private static final int MOST_EXPRESSIONS = 1_000_000;

  private final SqlTemplates templates;
  private final PgConversions conversions;
  private final PgFunctions functions;
  private final PgTimeFunctions time;
  private final PgSessionFunctions session;
  private final IntFunction<Typed> parameters;
  private final BiFunction<PgQuery, PgScope, BoundQuery> queries;
  private int depth;
  private int count;

  PgExpressionTranslator(
      SqlTemplates templates,
      PgConversions conversions,
      IntFunction<Typed> parameters,
      BiFunction<PgQuery, PgScope, BoundQuery> queries) {
    this.templates = templates;
    this.conversions = conversions;
    this.parameters = parameters;
    this.queries = queries;
    this.functions = new PgFunctions(templates, conversions);
    this.time = new PgTimeFunctions(templates, conversions, functions);
    this.session = new PgSessionFunctions(templates, conversions, functions);
  }

  /** Long chains, as of UNION or +, are deep without any brackets. */
  <T> T nested(Supplier<T> part) {
    if (++depth > DEEPEST || ++count > MOST_EXPRESSIONS) {
      throw SqlState.LIMIT_EXCEEDED.error("The statement is too complex. Simplify or split it.");
    }
    T result = part.get();
    depth--;
    return result;
  }

  Typed translate(PgExpression expression, PgScope scope) {
    return nested(() -> dispatch(expression, scope));
  }

  List<Typed> translate(List<PgExpression> expressions, PgScope scope) {
    return expressions.stream().map(each -> translate(each, scope)).toList();
  }

  String condition(PgExpression expression, PgScope scope) {
    Typed value = translate(expression, scope);
    if (!value.is(PgScalar.BOOL) && !value.is(PgScalar.UNKNOWN)) {
      throw SqlState.DATATYPE_MISMATCH.error(
          "a condition must be type boolean, not type " + value.type());
    }
    return conversions.widen(value, PgScalar.BOOL).sql();
  }

  private Typed dispatch(PgExpression expression, PgScope scope) {
    if (expression instanceof PgExpression.Constant constant) {
      return switch (constant.type()) {
        case NUMERIC -> conversions.number(requireNonNull(constant.text()));
        case BOOL -> conversions.literal(BOOL, "true".equals(constant.text()));
        default -> conversions.literal(constant.type().type(), constant.text());
      };
    }
    if (expression instanceof PgExpression.Placeholder placeholder) {
      return parameters.apply(placeholder.number());
    }
    if (expression instanceof PgExpression.ColumnName column) {
      return scope.column(column);
    }
    if (expression instanceof Application call) {
      return at(call.offset(), () -> apply(call, scope));
    }
    if (expression instanceof PgExpression.TypeCast cast) {
      return at(cast.offset(), () -> conversions.cast(translate(cast.value(), scope), cast.type()));
    }
    if (expression instanceof Quantified quantified) {
      return at(quantified.offset(), () -> quantified(quantified, scope));
    }
    if (expression instanceof PgExpression.Conditional conditional) {
      return conditional(conditional, scope);
    }
    if (expression instanceof NestedSelect nested) {
      return subquery(nested, scope);
    }
    if (expression instanceof PgExpression.ArrayOf array) {
      return conversions.array(translate(array.elements(), scope), PgScalar.TEXT.type());
    }
    if (expression instanceof RowOf row) {
      return templates.apply(
          templates.choose("row({*})", "row"),
          PgScalar.RECORD.type(),
          translate(row.fields(), scope),
          Map.of());
    }
    if (expression instanceof PgExpression.FieldOf field && field.field().matches("[xn]")) {
      // The one function that gives records, _pg_expandarray, is used on lists of small numbers.
      Typed row = conversions.widen(translate(field.row(), scope), PgScalar.RECORD);
      return new Typed("(" + row.sql() + ")." + field.field(), PgScalar.INT4);
    }
    throw SqlState.FEATURE_NOT_SUPPORTED.error(
        "A whole row, or a field of one, cannot be a value.");
  }

  private static Typed at(int offset, Supplier<Typed> translation) {
    try {
      return translation.get();
    } catch (PgError e) {
      throw e.orAt(offset);
    }
  }

  private Typed apply(Application call, PgScope scope) {
    String name = call.name();
    List<PgExpression> given = call.arguments();
    boolean isPlain = call.clauses().equals(PgExpression.CallClauses.NONE);
    if (name.matches("and|or") && given.size() > 1) {
      return joined(
          name, given.stream().map(each -> new Typed(condition(each, scope), BOOL)).toList());
    }
    if (name.matches("not|is true|is false") && given.size() == 1) {
      String value = condition(given.get(0), scope);
      return new Typed(
          name.equals("not") ? "(not " + value + ")" : "(" + value + " " + name + ")", BOOL);
    }
    if (COMPARISONS.contains(name)
        && given.size() == 2
        && given.get(0) instanceof RowOf left
        && given.get(1) instanceof RowOf right) {
      return compareRows(name, left, right, scope);
    }
    List<Typed> arguments = new ArrayList<>(translate(given, scope));
    if (name.equals("is null") && given.size() == 1 && !arguments.get(0).is(PgScalar.RECORD)) {
      return templates.apply("({0} is null)", BOOL, arguments.get(0));
    }
    if (name.equals("between") && given.size() == 3) {
      return templates.apply(
          "({0} between {1} and {2})", BOOL, conversions.comparable(arguments), Map.of());
    }
    if (isPlain) {
      return operate(name, arguments);
    }
    OrderKey within = call.clauses().withinGroup();
    if (within != null) {
      arguments.add(translate(within.value(), scope));
    }
    return functions.call(name, arguments, clausesOf(call.clauses(), scope));
  }

  private Typed operate(String name, List<Typed> arguments) {
    if (COMPARISONS.contains(name) && arguments.size() == 2) {
      return templates.apply(
          "({0} " + name + " {1})", BOOL, conversions.comparable(arguments), Map.of());
    }
    if (name.startsWith("!~~")) {
      return templates.apply("(not {0})", BOOL, operate(name.substring(1), arguments));
    }
    return time.call(name, arguments)
        .or(() -> session.call(name, arguments))
        .orElseGet(() -> functions.call(name, arguments, Map.of()));
  }

  Typed equality(Typed left, Typed right) {
    return operate("=", List.of(left, right));
  }

  static Typed joined(String operator, List<Typed> conditions) {
    Typed.checkLength(conditions.stream().mapToLong(each -> each.sql().length()).sum());
    return new Typed(
        conditions.isEmpty()
            ? String.valueOf(operator.equals("and"))
            : conditions.stream().map(Typed::sql).collect(joining(" " + operator + " ", "(", ")")),
        BOOL);
  }

  private Typed compareRows(String operator, RowOf left, RowOf right, PgScope scope) {
    if (left.fields().size() != right.fields().size() || operator.matches("[<>]=?")) {
      throw SqlState.FEATURE_NOT_SUPPORTED.error(
          "Rows can only be tested for equality, with rows as long.");
    }
    return joined(
        operator.equals("=") ? "and" : "or",
        IntStream.range(0, left.fields().size())
            .mapToObj(
                i ->
                    operate(
                        operator,
                        translate(List.of(left.fields().get(i), right.fields().get(i)), scope)))
            .toList());
  }

  private Map<String, String> clausesOf(PgExpression.CallClauses clauses, PgScope scope) {
    Map<String, String> sql = new HashMap<>();
    if (clauses.isDistinct()) {
      sql.put("distinct", "distinct ");
    }
    if (!clauses.order().isEmpty()) {
      sql.put("order", orderBy(clauses.order(), key -> translate(key, scope).sql()));
    }
    if (clauses.withinGroup() != null) {
      sql.put("direction", clauses.withinGroup().isDescending() ? " desc" : "");
    }
    sql.put(
        "over",
        (clauses.filter() == null
                ? ""
                : " filter (where " + condition(clauses.filter(), scope) + ")")
            + (clauses.window() == null ? "" : " over (" + window(clauses.window(), scope) + ")"));
    return sql;
  }

  /** Engines differ on where NULLs go, unless they are told. */
  static String orderBy(List<OrderKey> keys, Function<PgExpression, String> sqlOf) {
    return keys.isEmpty()
        ? ""
        : keys.stream()
            .map(
                key ->
                    sqlOf.apply(key.value())
                        + (key.isDescending() ? " desc" : "")
                        + (key.hasNullsFirst() ? " nulls first" : " nulls last"))
            .collect(joining(", ", " order by ", ""));
  }

  private String window(WindowSpec window, PgScope scope) {
    String start = "";
    if (window.base() != null) {
      WindowSpec base = scope.windows().get(window.base());
      if (base == null) {
        throw SqlState.UNDEFINED_OBJECT.error("window \"" + window.base() + "\" does not exist");
      }
      start = nested(() -> window(base, scope));
    }
    Object[] offsets =
        translate(window.frameOffsets(), scope).stream()
            .map(
                each ->
                    each.constant() instanceof String
                        ? conversions.widen(each, PgScalar.INTERVAL)
                        : each)
            .map(each -> each.is(PgScalar.UNKNOWN) ? conversions.widen(each, PgScalar.INT8) : each)
            .map(each -> each.constant() instanceof Long rows ? rows : each.sql())
            .toArray();
    return start
        + (window.partition().isEmpty()
            ? ""
            : "partition by " + Typed.listOf(translate(window.partition(), scope)))
        + orderBy(window.order(), key -> translate(key, scope).sql())
        + window.frame().formatted(offsets);
  }

  private Typed conditional(PgExpression.Conditional conditional, PgScope scope) {
    List<Typed> given = new ArrayList<>(translate(conditional.results(), scope));
    given.add(translate(conditional.otherwise(), scope));
    List<Typed> results = conversions.unify(given);
    StringBuilder sql = new StringBuilder("(case");
    for (int i = 0; i < conditional.conditions().size(); i++) {
      sql.append(" when ").append(condition(conditional.conditions().get(i), scope));
      sql.append(" then ").append(results.get(i).sql());
      Typed.checkLength(sql.length());
    }
    Typed otherwise = results.get(results.size() - 1);
    return new Typed(sql + " else " + otherwise.sql() + " end)", conversions.commonTypeOf(results));
  }

  private Typed subquery(NestedSelect nested, PgScope scope) {
    BoundQuery query = queries.apply(nested.query(), scope).typed(conversions);
    if (nested.use() == NestedSelect.Use.EXISTS) {
      return new Typed("(exists (" + query.sql() + "))", BOOL);
    }
    PgType type = query.requireWidth(1).get(0).type();
    return nested.use() == NestedSelect.Use.ARRAY
        ? new Typed("array(" + query.sql() + ")", type.array())
        : new Typed("(" + query.sql() + ")", type);
  }

  private Typed quantified(Quantified test, PgScope scope) {
    boolean isAny = test.quantifier().equals("any");
    boolean isIn = isAny && test.operator().equals("=");
    if (test.candidates() instanceof NestedSelect nested
        && nested.use() == NestedSelect.Use.VALUE) {
      return againstQuery(
          test, isIn ? "in" : comparisonOf(test), queries.apply(nested.query(), scope), scope);
    }
    if (test.value() instanceof RowOf && test.candidates() instanceof PgExpression.ArrayOf list) {
      return joined(
          isAny ? "or" : "and",
          list.elements().stream()
              .map(
                  each ->
                      translate(
                          Application.of(test.operator(), test.offset(), test.value(), each),
                          scope))
              .toList());
    }
    Typed value = translate(test.value(), scope);
    List<Typed> candidates;
    if (test.candidates() instanceof PgExpression.ArrayOf list) {
      candidates = translate(list.elements(), scope);
    } else {
      Typed given = translate(test.candidates(), scope);
      Typed array =
          given.type().hasElements()
              ? given
              : conversions.convert(given, conversions.commonTypeOf(List.of(value)).array());
      if (!(array.constant() instanceof List<?> known)) {
        Typed element = new Typed("", array.type().element());
        Typed left = conversions.comparable(List.of(value, element)).get(0);
        return templates.apply("({0} " + comparisonOf(test) + "({1}))", BOOL, left, array);
      }
      candidates =
          known.stream().map(each -> conversions.literal(array.type().element(), each)).toList();
    }
    if (!isIn || candidates.isEmpty()) {
      return joined(
          isAny ? "or" : "and",
          candidates.stream().map(each -> operate(test.operator(), List.of(value, each))).toList());
    }
    List<Typed> all =
        conversions.comparable(Stream.concat(Stream.of(value), candidates.stream()).toList());
    // An engine may round a list's numbers to one scale.
    all = all.stream().anyMatch(each -> each.is(PgScalar.NUMERIC)) ? conversions.unify(all) : all;
    return new Typed(
        "(" + all.get(0).sql() + " in (" + Typed.listOf(all.subList(1, all.size())) + "))", BOOL);
  }

  private static String comparisonOf(Quantified test) {
    if (!COMPARISONS.contains(test.operator())) {
      throw SqlState.FEATURE_NOT_SUPPORTED.error(
          test.operator() + " with ANY or ALL needs a list of values.");
    }
    return test.operator() + " " + test.quantifier();
  }

  private Typed againstQuery(Quantified test, String operator, BoundQuery query, PgScope scope) {
    List<Typed> values =
        translate(test.value() instanceof RowOf row ? row.fields() : List.of(test.value()), scope);
    List<Typed> outputs = query.requireWidth(values.size());
    List<List<Typed>> pairs =
        IntStream.range(0, values.size())
            .mapToObj(i -> conversions.unify(List.of(values.get(i), outputs.get(i))))
            .toList();
    String left = Typed.listOf(pairs.stream().map(pair -> pair.get(0)).toList());
    String right = query.with(pairs.stream().map(pair -> pair.get(1)).toList()).sql();
    return new Typed("((" + left + ") " + operator + " (" + right + "))", BOOL);
  }

  /** The name that PostgreSQL gives a column which has no alias. */
  static String nameOf(PgExpression expression) {
    if (expression instanceof PgExpression.TypeCast cast) {
      return ownNameOf(cast.value()).orElse(cast.type().scalar().typeName());
    }
    return ownNameOf(expression)
        .orElse(expression instanceof PgExpression.Conditional ? "case" : "?column?");
  }

  private static Optional<String> ownNameOf(PgExpression expression) {
    if (expression instanceof PgExpression.ColumnName column) {
      return Optional.of(column.parts().get(column.parts().size() - 1));
    }
    if (expression instanceof Application call) {
      return call.name().matches("\\[]|collate")
          ? ownNameOf(call.arguments().get(0))
          : Optional.of(call.name()).filter(name -> name.matches("(?!(and|or|not|between)$)\\w+"));
    }
    if (expression instanceof PgExpression.TypeCast cast) {
      return ownNameOf(cast.value());
    }
    if (expression instanceof PgExpression.Conditional conditional) {
      return ownNameOf(conditional.otherwise());
    }
    if (expression instanceof NestedSelect nested) {
      if (nested.use() != NestedSelect.Use.VALUE) {
        return Optional.of(nested.use().name().toLowerCase(Locale.ROOT));
      }
      return nested.query().body() instanceof PgQuery.SelectBody select
          ? select.items().stream()
              .findFirst()
              .map(item -> item.alias() == null ? nameOf(item.value()) : item.alias())
          : Optional.empty();
    }
    if (expression instanceof PgExpression.FieldOf field) {
      return Optional.of(field.field());
    }
    return Optional.of("array").filter(unused -> expression instanceof PgExpression.ArrayOf);
  }
}
