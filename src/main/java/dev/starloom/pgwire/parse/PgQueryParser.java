package dev.starloom.pgwire.parse;

import dev.starloom.pgwire.parse.PgExpression.OrderKey;
import dev.starloom.pgwire.parse.PgExpression.WindowSpec;
import dev.starloom.pgwire.parse.PgQuery.FromItem;
import dev.starloom.pgwire.parse.PgQuery.GroupingItem;
import dev.starloom.pgwire.parse.PgQuery.NamedTable;
import dev.starloom.pgwire.value.PgScalar;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Parses a query's clauses. */
final class PgQueryParser {
  private final PgTokens tokens;
  private final PgExpressionParser expressions;
  private final List<NamedTable> tables = new ArrayList<>();

  /** The names that the WITHs around this place define. */
  private final List<String> commonNames = new ArrayList<>();

  PgQueryParser(PgTokens tokens) {
    this.tokens = tokens;
    this.expressions = new PgExpressionParser(tokens, this::query);
  }

  List<NamedTable> tables() {
    return List.copyOf(tables);
  }

  int parameters() {
    return expressions.parameters();
  }

  PgQuery query() {
    int outerNames = commonNames.size();
    List<PgQuery.CommonTable> with = List.of();
    if (tokens.take("with")) {
      boolean mayRecurse = tokens.take("recursive");
      with = tokens.list(() -> commonTable(mayRecurse));
    }
    PgQuery.Body body =
        setOperation(() -> setOperation(this::term, "intersect"), "union", "except");
    List<OrderKey> order = expressions.orderBy();
    PgExpression limit = null;
    PgExpression offset = null;
    while (true) {
      if (limit == null && tokens.take("limit")) {
        limit = tokens.take("all") ? PgExpression.NULL : expressions.expression();
      } else if (limit == null && tokens.take("fetch")) {
        limit = fetchFirst();
      } else if (offset == null && tokens.take("offset")) {
        offset = expressions.expression();
        tokens.takeAny("row", "rows");
      } else {
        break;
      }
    }
    if (tokens.take("for") && !tokens.take("read", "only")) {
      throw PgCommandParser.readOnly("select for update");
    }
    commonNames.subList(outerNames, commonNames.size()).clear();
    return new PgQuery(with, body, order, limit, offset);
  }

  private PgExpression fetchFirst() {
    tokens.takeAny("first", "next");
    PgExpression count =
        tokens.peek(0).matches("rows?")
            ? new PgExpression.Constant(PgScalar.NUMERIC, "1")
            : expressions.expression();
    tokens.takeAny("row", "rows");
    if (tokens.peek(0).equals("with")) {
      throw tokens.unsupported("WITH TIES");
    }
    tokens.expect("only");
    return count;
  }

  private PgQuery.CommonTable commonTable(boolean mayRecurse) {
    String name = tokens.name();
    List<String> columns = names();
    tokens.expect("as");
    tokens.take("not");
    tokens.take("materialized");
    if (mayRecurse) {
      commonNames.add(name);
    }
    PgQuery query = tokens.inBrackets(this::query);
    commonNames.add(name);
    return new PgQuery.CommonTable(name, columns, query, mayRecurse);
  }

  private List<String> names() {
    return tokens.peek(0).equals("(")
        ? tokens.inBrackets(() -> tokens.list(tokens::name))
        : List.of();
  }

  private PgQuery.Body setOperation(Supplier<PgQuery.Body> operand, String... operators) {
    PgQuery.Body left = operand.get();
    while (Arrays.asList(operators).contains(tokens.peek(0))) {
      String operator = tokens.next().value() + (tokens.take("all") ? " all" : "");
      tokens.take("distinct");
      left = new PgQuery.SetBody(operator, alone(left), alone(operand.get()));
    }
    return left;
  }

  private static PgQuery alone(PgQuery.Body body) {
    return new PgQuery(List.of(), body, List.of(), null, null);
  }

  private PgQuery.Body term() {
    if (tokens.peek(0).equals("(")) {
      return new PgQuery.BracketedBody(tokens.inBrackets(this::query));
    }
    if (tokens.take("values")) {
      return new PgQuery.ValuesBody(tokens.list(() -> tokens.inBrackets(expressions::list)));
    }
    if (tokens.take("table")) {
      PgExpression all = new PgExpression.AllColumns(List.of(), tokens.offset());
      return new PgQuery.SelectBody(
          /* isDistinct= */ false,
          List.of(),
          List.of(new PgQuery.OutputItem(all, null)),
          List.of(table()),
          null,
          List.of(),
          null,
          Map.of());
    }
    if (PgCommandParser.isWrite(tokens.peek(0))) {
      throw PgCommandParser.readOnly(tokens.peek(0));
    }
    tokens.expect("select");
    return select();
  }

  private PgQuery.Body select() {
    List<PgExpression> distinctOn =
        tokens.take("distinct", "on") ? tokens.inBrackets(expressions::list) : List.of();
    boolean isDistinct = !tokens.take("all") && tokens.take("distinct");
    List<PgQuery.OutputItem> items =
        tokens.peek(0).equals("from") ? List.of() : tokens.list(this::outputItem);
    if (tokens.take("into")) {
      throw PgCommandParser.readOnly("select into");
    }
    List<FromItem> from = tokens.take("from") ? tokens.list(this::joins) : List.of();
    PgExpression where = tokens.take("where") ? expressions.expression() : null;
    List<GroupingItem> groupBy =
        tokens.take("group", "by") ? tokens.list(this::grouping) : List.of();
    PgExpression having = tokens.take("having") ? expressions.expression() : null;
    Map<String, WindowSpec> windows = new HashMap<>();
    for (boolean more = tokens.take("window"); more; more = tokens.take(",")) {
      String name = tokens.name();
      tokens.expect("as");
      windows.put(name, expressions.window());
    }
    return new PgQuery.SelectBody(
        isDistinct, distinctOn, items, from, where, groupBy, having, windows);
  }

  private PgQuery.OutputItem outputItem() {
    int offset = tokens.offset();
    if (tokens.take("*")) {
      return new PgQuery.OutputItem(new PgExpression.AllColumns(List.of(), offset), null);
    }
    PgExpression value = expressions.expression();
    return new PgQuery.OutputItem(
        value, tokens.take("as") || tokens.isAtName() ? tokens.label() : null);
  }

  private GroupingItem grouping() {
    if (tokens.take("(", ")")) {
      return new PgQuery.GroupingList("", List.of());
    }
    for (String keyword : List.of("rollup", "cube", "grouping sets")) {
      if (tokens.take((keyword + " (").split(" "))) {
        List<GroupingItem> items = tokens.list(this::grouping);
        tokens.expect(")");
        return new PgQuery.GroupingList(keyword, items);
      }
    }
    PgExpression key = expressions.expression();
    return key instanceof PgExpression.RowOf row
        ? new PgQuery.GroupingList(
            "", row.fields().stream().<GroupingItem>map(PgQuery.GroupingKey::new).toList())
        : new PgQuery.GroupingKey(key);
  }

  private FromItem joins() {
    FromItem left = aliased();
    while (tokens.peek(0).matches("natural|inner|left|right|full|cross|join")) {
      boolean isNatural = tokens.take("natural");
      String kind =
          tokens.peek(0).matches("inner|left|right|full|cross") ? tokens.next().value() : "inner";
      tokens.take("outer");
      tokens.expect("join");
      boolean hasCondition = !isNatural && !kind.equals("cross");
      // In "a join b join c on x on y", the first join's condition comes last.
      FromItem right = hasCondition ? tokens.nested(this::joins) : aliased();
      List<String> using = hasCondition && tokens.take("using") ? names() : List.of();
      PgExpression on = null;
      if (hasCondition && using.isEmpty()) {
        tokens.expect("on");
        on = expressions.expression();
      }
      left = new PgQuery.JoinedTables(kind, left, right, on, using, isNatural);
    }
    return left;
  }

  private FromItem aliased() {
    FromItem table = table();
    if (tokens.take("as") || tokens.isAtName()) {
      table = new PgQuery.AliasedTable(table, tokens.name(), names());
    }
    if (tokens.peek(0).equals("tablesample")) {
      throw tokens.unsupported("TABLESAMPLE");
    }
    return table;
  }

  private FromItem table() {
    boolean isLateral = tokens.take("lateral");
    if (tokens.peek(0).equals("(")) {
      return tokens.isQueryAt(1)
          ? new PgQuery.DerivedTable(tokens.inBrackets(this::query), isLateral)
          : tokens.inBrackets(this::joins);
    }
    tokens.take("only");
    int offset = tokens.offset();
    String schema = null;
    String name = tokens.name();
    while (tokens.take(".")) {
      schema = name;
      name = tokens.label();
    }
    if (name.equals("pg_get_keywords")) {
      // It is served as a table.
      tokens.take("(", ")");
    } else if (tokens.peek(0).equals("(")) {
      return new PgQuery.FunctionTable(
          expressions.call(name, offset), tokens.take("with", "ordinality"));
    }
    NamedTable table = new NamedTable(schema, name, offset);
    if (schema != null || !commonNames.contains(name)) {
      tables.add(table);
    }
    return table;
  }
}
