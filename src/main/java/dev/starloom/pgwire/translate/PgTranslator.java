package dev.starloom.pgwire.translate;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.sql.PostgresEmulation;
import dev.starloom.pgwire.parse.PgExpression;
import dev.starloom.pgwire.parse.PgQuery;
import dev.starloom.pgwire.translate.PgScope.Bound;
import dev.starloom.pgwire.translate.PgScope.Named;
import dev.starloom.pgwire.value.PgColumn;
import dev.starloom.pgwire.value.PgScalar;
import dev.starloom.pgwire.value.PgType;
import dev.starloom.pgwire.value.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Translates one query. */
public final class PgTranslator {
  private static final int MOST_COLUMNS = 1_664;

  private final PgConversions conversions;
  private final PgExpressionTranslator expressions;
  private final PgFromTranslator tables;
  private final List<PgType> parameterTypes;
  private final @Nullable List<@Nullable Object> parameterValues;

  /**
   * A query in an engine's SQL.
   *
   * @param parameterTypes as declared, or else as their places say
   */
  public record Translation(String sql, List<PgColumn> columns, List<PgType> parameterTypes) {}

  /**
   * @param parameterValues null to learn only the types
   */
  public PgTranslator(
      PostgresEmulation emulation,
      PgEnvironment environment,
      List<PgType> parameterTypes,
      @Nullable List<@Nullable Object> parameterValues) {
    SqlTemplates templates = new SqlTemplates(emulation, environment);
    this.parameterTypes = parameterTypes;
    this.parameterValues = parameterValues;
    this.conversions = new PgConversions(templates);
    this.expressions =
        new PgExpressionTranslator(templates, conversions, this::parameter, this::query);
    this.tables = new PgFromTranslator(environment, conversions, expressions, this::query);
  }

  public Translation translate(PgQuery query) {
    BoundQuery bound = query(query, new PgScope(null)).typed(conversions);
    if (bound.outputs().isEmpty()) {
      throw SqlState.FEATURE_NOT_SUPPORTED.error("A query needs at least one column.");
    }
    return new Translation(
        bound
            .with(
                bound.values().stream()
                    .map(each -> new Typed(conversions.output(each), each.type()))
                    .toList())
            .sql(),
        bound.outputs().stream()
            .map(each -> new PgColumn(each.name(), sentAs(each.value().type())))
            .toList(),
        IntStream.range(0, parameterTypes.size())
            .mapToObj(
                i ->
                    parameterTypes.get(i).is(PgScalar.UNKNOWN)
                        ? conversions.inferredTypeOf(i + 1)
                        : parameterTypes.get(i))
            .toList());
  }

  /** An object's name is sent, and not its number, so that the binary format has it too. */
  private static PgType sentAs(PgType type) {
    return type.scalar().isObjectName() && !type.isArray() ? PgScalar.TEXT.type() : type;
  }

  private Typed parameter(int number) {
    if (number > parameterTypes.size()) {
      throw SqlState.UNDEFINED_PARAMETER.error("there is no parameter $" + number);
    }
    PgType type = parameterTypes.get(number - 1);
    return parameterValues == null
        ? new Typed("null", type, null, null, number)
        : conversions.literal(type, parameterValues.get(number - 1));
  }

  private BoundQuery query(PgQuery query, PgScope outer) {
    return expressions.nested(
        () -> {
          PgScope scope = new PgScope(outer);
          List<String> with =
              query.with().stream().map(table -> commonTable(table, scope)).toList();
          boolean mayRecurse = query.with().stream().anyMatch(PgQuery.CommonTable::mayRecurse);
          BoundQuery body = body(query, scope);
          return new BoundQuery(
              (with.isEmpty()
                      ? ""
                      : (mayRecurse ? "with recursive " : "with ") + String.join(", ", with) + " ")
                  + body.head(),
              body.outputs(),
              body.tail()
                  + cut(" limit ", query.limit(), scope)
                  + cut(" offset ", query.offset(), scope));
        });
  }

  private String cut(String clause, @Nullable PgExpression given, PgScope scope) {
    if (given == null) {
      return "";
    }
    Typed count = expressions.translate(given, scope);
    Typed whole = conversions.widen(count, PgScalar.INT8);
    boolean isNull = whole.sql().equals(conversions.literal(whole.type(), null).sql());
    return isNull ? "" : clause + requireNonNullElse(whole.constant(), whole.sql());
  }

  private String commonTable(PgQuery.CommonTable table, PgScope scope) {
    String name = tables.newAlias();
    Consumer<BoundQuery> define =
        query ->
            scope.define(
                table.name(),
                new Bound(
                    name, List.of(), PgFromTranslator.renamed(query.columns(), table.columns())));
    PgQuery query = table.query();
    if (table.mayRecurse()
        && query.body() instanceof PgQuery.SetBody union
        && query.equals(new PgQuery(List.of(), union, List.of(), null, null))) {
      BoundQuery first = query(union.left(), scope).typed(conversions);
      define.accept(first);
      List<BoundQuery> both = alike(first, query(union.right(), scope));
      define.accept(both.get(0));
      return name
          + " as (("
          + both.get(0).sql()
          + ") "
          + union.operator()
          + " ("
          + both.get(1).sql()
          + "))";
    }
    BoundQuery bound = query(query, scope).typed(conversions);
    define.accept(bound);
    return name + " as (" + bound.sql() + ")";
  }

  private List<BoundQuery> alike(BoundQuery left, BoundQuery right) {
    List<Typed> ones = left.values();
    List<Typed> others = right.requireWidth(ones.size());
    List<List<Typed>> pairs =
        IntStream.range(0, ones.size())
            .mapToObj(i -> conversions.unify(List.of(ones.get(i), others.get(i))))
            .toList();
    return List.of(
        left.with(pairs.stream().map(pair -> pair.get(0)).toList()),
        right.with(pairs.stream().map(pair -> pair.get(1)).toList()));
  }

  private BoundQuery body(PgQuery query, PgScope scope) {
    if (query.body() instanceof PgQuery.SelectBody select) {
      return select(select, query.order(), scope);
    }
    Bound rows;
    if (query.body() instanceof PgQuery.SetBody set) {
      List<BoundQuery> both = alike(query(set.left(), scope), query(set.right(), scope));
      String sql =
          "((" + both.get(0).sql() + ") " + set.operator() + " (" + both.get(1).sql() + "))";
      rows = tables.range(sql, "", both.get(0).columns());
    } else if (query.body() instanceof PgQuery.ValuesBody values) {
      rows = values(values, scope);
    } else {
      BoundQuery inner = query(((PgQuery.BracketedBody) query.body()).query(), scope);
      if (query.equals(new PgQuery(List.of(), query.body(), List.of(), null, null))) {
        return inner;
      }
      BoundQuery typed = inner.typed(conversions);
      rows = tables.range("(" + typed.sql() + ")", "", typed.columns());
    }
    PgScope own = new PgScope(scope).add(rows);
    String order =
        PgExpressionTranslator.orderBy(
            query.order(), key -> sortKey(key, rows.columns(), own).sql());
    return new BoundQuery("select ", rows.columns(), " from " + rows.sql() + order);
  }

  private Bound values(PgQuery.ValuesBody values, PgScope scope) {
    List<List<Typed>> rows =
        values.rows().stream().map(row -> expressions.translate(row, scope)).toList();
    int width = rows.get(0).size();
    if (rows.stream().anyMatch(row -> row.size() != width)) {
      throw SqlState.SYNTAX_ERROR.error("VALUES lists must all be the same length");
    }
    List<List<Typed>> columns =
        IntStream.range(0, width)
            .mapToObj(i -> conversions.unify(rows.stream().map(row -> row.get(i)).toList()))
            .toList();
    String sql =
        IntStream.range(0, rows.size())
            .mapToObj(
                row ->
                    "("
                        + Typed.listOf(columns.stream().map(column -> column.get(row)).toList())
                        + ")")
            .collect(joining(", ", "(values ", ")"));
    List<Named> names =
        IntStream.rangeClosed(1, width)
            .mapToObj(
                n ->
                    new Named(
                        "column" + n,
                        new Typed("column" + n, conversions.commonTypeOf(columns.get(n - 1)))))
            .toList();
    Bound range = tables.range(sql, "", names);
    String list = names.stream().map(Named::name).collect(joining(", ", "(", ")"));
    return new Bound(range.sql() + list, range.ranges(), range.columns());
  }

  private BoundQuery select(
      PgQuery.SelectBody select, List<PgExpression.OrderKey> order, PgScope outer) {
    PgScope scope = new PgScope(outer);
    scope.windows().putAll(select.windows());
    List<String> from = new ArrayList<>();
    for (PgQuery.FromItem item : select.from()) {
      Bound bound = tables.translate(item, outer, scope);
      scope.add(bound);
      from.add(bound.sql());
    }
    List<Named> outputs = outputsOf(select, scope);
    StringBuilder tail =
        new StringBuilder(from.isEmpty() ? "" : " from " + String.join(", ", from));
    if (select.where() != null) {
      tail.append(" where ").append(expressions.condition(select.where(), scope));
    }
    if (!select.groupBy().isEmpty()) {
      tail.append(" group by ").append(grouping(select.groupBy(), outputs, scope));
    }
    if (select.having() != null) {
      tail.append(" having ").append(expressions.condition(select.having(), scope));
    }
    Function<PgExpression, String> sortSql = key -> sortKey(key, outputs, scope).sql();
    tail.append(
        PgExpressionTranslator.orderBy(
            order, select.isDistinct() ? sortSql.andThen(sql -> placeOf(sql, outputs)) : sortSql));
    String distinct =
        select.distinctOn().isEmpty()
            ? select.isDistinct() ? "distinct " : ""
            : select.distinctOn().stream()
                .map(sortSql)
                .collect(joining(", ", "distinct on (", ") "));
    return new BoundQuery("select " + distinct, outputs, tail.toString());
  }

  private List<Named> outputsOf(PgQuery.SelectBody select, PgScope scope) {
    List<Named> outputs = new ArrayList<>();
    for (PgQuery.OutputItem item : select.items()) {
      if (item.value() instanceof PgExpression.AllColumns all) {
        outputs.addAll(scope.all(all.table(), all.offset()));
      } else {
        Typed value = expressions.translate(item.value(), scope);
        outputs.add(
            new Named(
                item.alias() == null ? PgExpressionTranslator.nameOf(item.value()) : item.alias(),
                value));
      }
      if (outputs.size() > MOST_COLUMNS) {
        throw SqlState.LIMIT_EXCEEDED.error(
            "A query may have " + MOST_COLUMNS + " columns at most.");
      }
    }
    return outputs;
  }

  private static String placeOf(String sql, List<Named> outputs) {
    int index = outputs.stream().map(each -> asKey(each.value()).sql()).toList().indexOf(sql);
    if (index < 0) {
      throw SqlState.INVALID_STATEMENT.error(
          "for SELECT DISTINCT, ORDER BY expressions must appear in select list");
    }
    return String.valueOf(index + 1);
  }

  /** A bare name means a result column first, and a number one of those. */
  private Typed sortKey(PgExpression key, List<Named> outputs, PgScope scope) {
    if (key instanceof PgExpression.ColumnName column
        && column.parts().size() == 1
        && outputs.stream().anyMatch(each -> each.name().equals(column.parts().get(0)))) {
      return asKey(PgScope.pick(outputs, column.parts().get(0), column.offset()));
    }
    Typed value = expressions.translate(key, scope);
    if (key instanceof PgExpression.Constant && value.constant() instanceof Long place) {
      if (place < 1 || place > outputs.size()) {
        throw SqlState.INVALID_STATEMENT.error("position " + place + " is not in select list");
      }
      return asKey(outputs.get(place.intValue() - 1).value());
    }
    return asKey(value);
  }

  /** Engines refuse a bare constant as a key. Any other constant sorts and groups the same. */
  private static Typed asKey(Typed value) {
    return value.constant() != null || value.is(PgScalar.UNKNOWN)
        ? new Typed("cast(0 as int)", PgScalar.INT4)
        : value;
  }

  private String grouping(List<PgQuery.GroupingItem> items, List<Named> outputs, PgScope scope) {
    return items.stream()
        .map(
            item -> {
              if (item instanceof PgQuery.GroupingList list) {
                return list.keyword() + "(" + grouping(list.items(), outputs, scope) + ")";
              }
              PgExpression key = ((PgQuery.GroupingKey) item).value();
              // Here a bare name means an input column first.
              return key instanceof PgExpression.ColumnName column
                      && scope.hasOwn(column.parts().get(0))
                  ? scope.column(column).sql()
                  : sortKey(key, outputs, scope).sql();
            })
        .collect(joining(", "));
  }
}
