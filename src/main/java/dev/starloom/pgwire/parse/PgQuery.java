package dev.starloom.pgwire.parse;

import dev.starloom.pgwire.parse.PgExpression.OrderKey;
import dev.starloom.pgwire.parse.PgExpression.WindowSpec;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A query as it was written. */
public record PgQuery(
    List<CommonTable> with,
    Body body,
    List<OrderKey> order,
    @Nullable PgExpression limit,
    @Nullable PgExpression offset) {

  /** One table of a WITH. */
  public record CommonTable(String name, List<String> columns, PgQuery query, boolean mayRecurse) {}

  /** What gives the rows, before they are sorted and cut. */
  public sealed interface Body {}

  /** A SELECT. */
  public record SelectBody(
      boolean isDistinct,
      List<PgExpression> distinctOn,
      List<OutputItem> items,
      List<FromItem> from,
      @Nullable PgExpression where,
      List<GroupingItem> groupBy,
      @Nullable PgExpression having,
      Map<String, WindowSpec> windows)
      implements Body {}

  /** A VALUES. */
  public record ValuesBody(List<List<PgExpression>> rows) implements Body {}

  /**
   * A UNION, INTERSECT or EXCEPT.
   *
   * @param operator such as {@code union all}
   */
  public record SetBody(String operator, PgQuery left, PgQuery right) implements Body {}

  /** A query in brackets, with clauses of its own. */
  public record BracketedBody(PgQuery query) implements Body {}

  /** One entry of a select list. */
  public record OutputItem(PgExpression value, @Nullable String alias) {}

  /** One entry of a GROUP BY. */
  public sealed interface GroupingItem {}

  /** An expression to group by. */
  public record GroupingKey(PgExpression value) implements GroupingItem {}

  /**
   * Several entries of a GROUP BY.
   *
   * @param keyword {@code rollup}, {@code cube}, {@code grouping sets}, or empty for a mere list
   */
  public record GroupingList(String keyword, List<GroupingItem> items) implements GroupingItem {}

  /** Something in a FROM. */
  public sealed interface FromItem {}

  /** A table or a WITH's name. */
  public record NamedTable(@Nullable String schema, String name, int offset) implements FromItem {}

  /** A subquery. */
  public record DerivedTable(PgQuery query, boolean isLateral) implements FromItem {}

  /** A function that gives rows. */
  public record FunctionTable(PgExpression.Application call, boolean hasOrdinality)
      implements FromItem {}

  /** Another item under a name, and maybe with names for its columns. */
  public record AliasedTable(FromItem table, String alias, List<String> columns)
      implements FromItem {}

  /**
   * A join.
   *
   * @param kind {@code inner}, {@code left}, {@code right}, {@code full} or {@code cross}
   */
  public record JoinedTables(
      String kind,
      FromItem left,
      FromItem right,
      @Nullable PgExpression on,
      List<String> using,
      boolean isNatural)
      implements FromItem {}
}
