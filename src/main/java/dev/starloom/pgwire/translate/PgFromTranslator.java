package dev.starloom.pgwire.translate;

import dev.starloom.engine.sql.Sql;
import dev.starloom.pgwire.parse.PgExpression;
import dev.starloom.pgwire.parse.PgQuery;
import dev.starloom.pgwire.translate.PgScope.Bound;
import dev.starloom.pgwire.translate.PgScope.Named;
import dev.starloom.pgwire.translate.PgScope.RangeEntry;
import dev.starloom.pgwire.value.PgError;
import dev.starloom.pgwire.value.PgScalar;
import dev.starloom.pgwire.value.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Translates what a FROM lists. Each table gets an alias of its own, and every column is qualified.
 */
final class PgFromTranslator {
  private final PgEnvironment environment;
  private final PgConversions conversions;
  private final PgExpressionTranslator expressions;
  private final BiFunction<PgQuery, PgScope, BoundQuery> queries;
  private int aliases;

  PgFromTranslator(
      PgEnvironment environment,
      PgConversions conversions,
      PgExpressionTranslator expressions,
      BiFunction<PgQuery, PgScope, BoundQuery> queries) {
    this.environment = environment;
    this.conversions = conversions;
    this.expressions = expressions;
    this.queries = queries;
  }

  String newAlias() {
    return "t" + ++aliases;
  }

  /**
   * @param outer what any subquery may name
   * @param lateral that, and the items to the left
   */
  Bound translate(PgQuery.FromItem item, PgScope outer, PgScope lateral) {
    return expressions.nested(() -> dispatch(item, outer, lateral));
  }

  private Bound dispatch(PgQuery.FromItem item, PgScope outer, PgScope lateral) {
    if (item instanceof PgQuery.NamedTable name) {
      Bound table =
          outer
              .commonTable(name.name())
              .filter(unused -> name.schema() == null)
              .orElseGet(() -> stored(name));
      return range(table.sql(), name.name(), table.columns());
    }
    if (item instanceof PgQuery.DerivedTable derived) {
      BoundQuery query =
          queries.apply(derived.query(), derived.isLateral() ? lateral : outer).typed(conversions);
      return range(
          (derived.isLateral() ? "lateral (" : "(") + query.sql() + ")", "", query.columns());
    }
    if (item instanceof PgQuery.FunctionTable function) {
      return function(function, lateral);
    }
    return item instanceof PgQuery.AliasedTable aliased
        ? aliased(aliased, translate(aliased.table(), outer, lateral))
        : join((PgQuery.JoinedTables) item, outer, lateral);
  }

  private Bound stored(PgQuery.NamedTable name) {
    PgEnvironment.ReadableTable table = environment.table(name);
    return new Bound(
        table.sql(),
        List.of(),
        table.columns().stream()
            .map(
                column ->
                    new Named(column.name(), new Typed(Sql.quote(column.name()), column.type())))
            .toList());
  }

  /**
   * @param columns whose SQL is their bare names
   */
  Bound range(String sql, String name, List<Named> columns) {
    String alias = newAlias();
    List<Named> qualified =
        columns.stream()
            .map(
                each ->
                    new Named(
                        each.name(),
                        new Typed(alias + "." + each.value().sql(), each.value().type())))
            .toList();
    return new Bound(sql + " as " + alias, List.of(new RangeEntry(name, qualified)), qualified);
  }

  private Bound function(PgQuery.FunctionTable function, PgScope lateral) {
    PgExpression.Application call = function.call();
    List<Named> outputs =
        new ArrayList<>(List.of(new Named(call.name(), expressions.translate(call, lateral))));
    if (function.hasOrdinality()) {
      String place =
          switch (call.name()) {
            case "unnest" ->
                "generate_subscripts("
                    + expressions.translate(call.arguments().get(0), lateral).sql()
                    + ", 1)";
            // psql's \d asks for this one, which has no rows.
            case "pg_partition_ancestors" -> "1";
            default ->
                throw SqlState.FEATURE_NOT_SUPPORTED.errorAt(
                    call.offset(), "WITH ORDINALITY is supported only for unnest.");
          };
      outputs.add(new Named("ordinality", new Typed(place, PgScalar.INT8)));
    }
    BoundQuery query = new BoundQuery("select ", outputs, "").typed(conversions);
    return range("lateral (" + query.sql() + ")", call.name(), query.columns());
  }

  private static Bound aliased(PgQuery.AliasedTable aliased, Bound table) {
    boolean namesColumn =
        aliased.table() instanceof PgQuery.FunctionTable && aliased.columns().isEmpty();
    List<Named> columns =
        renamed(table.columns(), namesColumn ? List.of(aliased.alias()) : aliased.columns());
    return new Bound(table.sql(), List.of(new RangeEntry(aliased.alias(), columns)), columns);
  }

  static List<Named> renamed(List<Named> columns, List<String> names) {
    if (names.size() > columns.size()) {
      throw SqlState.SYNTAX_ERROR.error(
          names.size() + " names are given for " + columns.size() + " columns");
    }
    return IntStream.range(0, columns.size())
        .mapToObj(
            i ->
                i < names.size() ? new Named(names.get(i), columns.get(i).value()) : columns.get(i))
        .toList();
  }

  private Bound join(PgQuery.JoinedTables join, PgScope outer, PgScope lateral) {
    Bound left = translate(join.left(), outer, lateral);
    Bound right = translate(join.right(), outer, new PgScope(lateral).add(left));
    List<String> shared =
        join.isNatural()
            ? left.columns().stream()
                .map(Named::name)
                .filter(new PgScope(null).add(right)::hasOwn)
                .toList()
            : join.using();
    List<Named> columns = new ArrayList<>();
    List<Typed> conditions = new ArrayList<>();
    for (String name : shared) {
      Typed one = PgScope.pick(left.columns(), name, PgError.NOWHERE);
      Typed other = PgScope.pick(right.columns(), name, PgError.NOWHERE);
      conditions.add(expressions.equality(one, other));
      List<Typed> both = conversions.unify(List.of(one, other));
      Typed merged =
          join.kind().equals("full")
              ? new Typed("coalesce(" + Typed.listOf(both) + ")", both.get(0).type())
              : both.get(join.kind().equals("right") ? 1 : 0);
      columns.add(new Named(name, merged));
    }
    Stream.concat(left.columns().stream(), right.columns().stream())
        .filter(column -> !shared.contains(column.name()))
        .forEach(columns::add);
    String condition =
        join.on() == null
            ? PgExpressionTranslator.joined("and", conditions).sql()
            : expressions.condition(join.on(), new PgScope(outer).add(left).add(right));
    boolean isNested =
        right.ranges().size() > 1
            || (join.right() instanceof PgQuery.AliasedTable aliased
                && aliased.table() instanceof PgQuery.JoinedTables);
    String sql =
        left.sql()
            + " "
            + join.kind()
            + " join "
            + (isNested ? "(" + right.sql() + ")" : right.sql())
            + (join.kind().equals("cross") ? "" : " on " + condition);
    return new Bound(
        sql, Stream.concat(left.ranges().stream(), right.ranges().stream()).toList(), columns);
  }
}
