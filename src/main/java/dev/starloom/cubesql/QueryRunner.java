package dev.starloom.cubesql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.starloom.cube.query.CubeReader;
import dev.starloom.cubesql.QueryNode.Select;
import dev.starloom.cubesql.QueryNode.Stored;
import dev.starloom.engine.Calculator;
import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.Row;
import dev.starloom.engine.RowSink;
import dev.starloom.engine.sql.Sql;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.Failure;
import dev.starloom.type.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collector;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs one query in a calculator's session. Each subquery in a FROM becomes a work table, and each
 * SELECT on a cube becomes one on a work table of its cells. No name that the user wrote gets into
 * the SQL.
 */
final class QueryRunner {
  private static final int LONGEST_SQL = 20_000_000;

  private final Calculator calculator;
  private final JdbcSession session;
  private final CubeReader reader;
  private final Goal goal;
  private final IdentityHashMap<QueryNode, Stored> stored = new IdentityHashMap<>();
  private final IdentityHashMap<Select, Printed> printed = new IdentityHashMap<>();
  private final Map<FromClause.Leaf, String> aliases = new HashMap<>();

  /** The messages with which the SQL may stop itself, once it sees the rows. */
  private final Set<String> refusals = new HashSet<>(Set.of(CubeRows.FAN_OUT));

  private final Map<Table, List<ValueKind>> kinds = new HashMap<>();
  private final PostgresTyping typing;

  private record Printed(String sql, List<MeasureLineage> lineages, List<ValueKind> kinds) {}

  /** Whether the cubes' cells are read, or only their types. */
  enum Goal {
    ROWS,
    COLUMNS
  }

  QueryRunner(Calculator calculator, JdbcSession session, CubeReader reader, Goal goal) {
    this.calculator = calculator;
    this.session = session;
    this.reader = reader;
    this.goal = goal;
    this.typing = new PostgresTyping(session.dialect().emulation(), this::kindOfLeaf);
  }

  List<Column> describe(Select select) {
    Select typed =
        select.withItems(
            select.items().stream()
                .map(item -> item.equals(QueryConstants.SOME_TEXT) ? Term.Literal.of("") : item)
                .toList());
    return named(select, session.describe(stored(typed).table()));
  }

  /** The result is computed whole first, so an error comes before any row. */
  void run(Select select, RowSink sink) {
    try {
      session.stream(
          stored(select).table(),
          new RowSink() {
            @Override
            public void start(List<Column> columns) {
              sink.start(named(select, columns));
            }

            @Override
            public void accept(Row row) {
              sink.accept(row);
            }

            @Override
            public boolean wantsMore() {
              return sink.wantsMore();
            }
          });
    } catch (Failure e) {
      throw refusals.stream()
          .filter(e.causeMessage()::contains)
          .findFirst()
          .map(message -> Refusals.inexact(message).causedBy(e))
          .orElse(e);
    }
  }

  private static List<Column> named(Select select, List<Column> columns) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> new Column(select.names().get(i), columns.get(i).type()))
        .toList();
  }

  List<Row> rows(Select select) {
    return session.rows(stored(select).table());
  }

  /** Makes a table of rows from Java. */
  FromClause.Leaf store(
      List<Column> columns, List<MeasureLineage> lineages, Stream<List<@Nullable Object>> rows) {
    List<Column> numbered =
        IntStream.range(0, columns.size())
            .mapToObj(i -> new Column("c" + i, columns.get(i).type()))
            .toList();
    Iterator<List<@Nullable Object>> fitted =
        rows.map(row -> MeasureTypes.fit(row, columns)).iterator();
    Table table = calculator.store(session, numbered, () -> fitted);
    kinds.put(table, columns.stream().map(column -> ValueKind.of(column.type())).toList());
    return new FromClause.Leaf(new Stored(table, Column.namesOf(columns), lineages));
  }

  private Stored stored(QueryNode query) {
    Stored known = query instanceof Stored itself ? itself : stored.get(query);
    if (known == null) {
      Printed rows = print(query);
      known = new Stored(session.workTable("query"), query.names(), rows.lineages());
      session.execute(
          "create temp table %s as select * from (%s) as q(%s)%s"
              .formatted(
                  known.table(),
                  rows.sql(),
                  IntStream.range(0, query.names().size())
                      .mapToObj(i -> "c" + i)
                      .collect(joining(", ")),
                  goal == Goal.ROWS ? "" : " limit 0"));
      stored.put(query, known);
      kinds.put(known.table(), rows.kinds().stream().map(ValueKind::settled).toList());
    }
    return known;
  }

  private Printed print(QueryNode query) {
    if (query instanceof QueryNode.ValuesList values) {
      return stacked(
          values.rows().stream().map(row -> printedAs("(" + list(row) + ")", row)).toList(),
          joining(", ", "values ", ""));
    }
    if (query instanceof QueryNode.SetOperation operation) {
      return stacked(
          operation.parts().stream().map(this::print).toList(),
          joining(") " + operation.operator() + " (", "(", ")"));
    }
    Select select = (Select) query;
    Printed known = printed.get(select);
    if (known == null) {
      session.cancellation().check();
      Select plain =
          CubeRows.under(select)
              .map(each -> new CubeSelect(each, reader, this).overCells(goal))
              .orElse(select);
      known = printedAs(sqlOf(plain), plain.items());
      printed.put(select, known);
    }
    return known;
  }

  private Printed printedAs(String sql, List<Term> items) {
    return new Printed(
        sql,
        items.stream().map(this::lineageOf).toList(),
        items.stream().map(item -> typing.resolve(item).kind()).toList());
  }

  /** The rows of several parts, one after another. */
  private static Printed stacked(List<Printed> parts, Collector<CharSequence, ?, String> joiner) {
    if (parts.stream().map(part -> part.kinds().size()).distinct().count() > 1) {
      throw Refusals.invalid("The rows of VALUES must all be as long.");
    }
    List<MeasureLineage> lineages = new ArrayList<>();
    List<ValueKind> kinds = new ArrayList<>();
    for (int i = 0; i < parts.get(0).kinds().size(); i++) {
      int column = i;
      lineages.add(
          MeasureLineage.worstOf(parts.stream().map(part -> part.lineages().get(column))).mixed());
      kinds.add(ValueKind.commonTo(parts.stream().map(part -> part.kinds().get(column)).toList()));
    }
    return new Printed(parts.stream().map(Printed::sql).collect(joiner), lineages, kinds);
  }

  private ValueKind kindOfLeaf(Term leaf) {
    if (leaf instanceof Term.OfTable field) {
      return requireNonNull(kinds.get(stored(field.source().query()).table())).get(field.index());
    }
    return leaf instanceof Term.Nested nested
        ? print(nested.query()).kinds().get(0).settled()
        : ValueKind.OTHER;
  }

  private MeasureLineage lineageOf(Term term) {
    return MeasureLineage.of(
        term,
        leaf -> {
          if (leaf instanceof Term.OfTable field) {
            return stored(field.source().query()).lineages().get(field.index());
          }
          return leaf instanceof Term.Nested nested
              ? print(nested.query()).lineages().get(0)
              : MeasureLineage.NONE;
        });
  }

  private String sqlOf(Select select) {
    requireGrouped(select);
    QueryNode.GroupBy groupBy = select.groupBy();
    QueryNode.Arrangement arrangement = select.arrangement();
    List<String> clauses = new ArrayList<>(List.of("select"));
    if (arrangement.distinctOn().equals(select.items())) {
      clauses.add("distinct");
    } else if (!arrangement.distinctOn().isEmpty()) {
      clauses.add(
          arrangement.distinctOn().stream()
              .map(this::key)
              .collect(joining(", ", "distinct on (", ")")));
    }
    clauses.add(
        IntStream.range(0, select.items().size())
            .mapToObj(i -> sqlOf(select.items().get(i)) + " as o" + i)
            .collect(joining(", ")));
    Optional.ofNullable(select.from()).ifPresent(from -> clauses.add("from " + sqlOf(from)));
    clauses.add("where " + sqlOf(select.where()));
    if (!groupBy.sets().isEmpty()) {
      clauses.add(
          groupBy.sets().stream()
              .map(set -> set.stream().map(groupBy.keys()::get).map(this::key))
              .map(keys -> keys.collect(joining(", ", "(", ")")))
              .collect(joining(", ", "group by grouping sets (", ")")));
      clauses.add("having " + sqlOf(groupBy.having()));
    }
    if (!arrangement.order().isEmpty()) {
      clauses.add(
          arrangement.order().stream()
              .map(
                  each -> {
                    int item = select.items().indexOf(each.term());
                    return (item < 0 ? key(each.term()) : item + 1) + each.direction();
                  })
              .collect(joining(", ", "order by ", "")));
    }
    if (arrangement.dropsRows()) {
      clauses.add("limit " + sqlOf(arrangement.limit()) + " offset " + sqlOf(arrangement.offset()));
    }
    return String.join(" ", clauses);
  }

  /** DuckDB would say so too, but in the work tables' names. */
  private static void requireGrouped(Select select) {
    if (select.from() == null || !select.isAggregated()) {
      return;
    }
    List<FromClause.Leaf> own = select.from().leaves();
    Predicate<Term> isGrouped =
        part -> part.isAggregate() || select.groupBy().keys().contains(part);
    for (Term output : select.outputs()) {
      for (Term part : output.find(isGrouped.or(Term.OfTable.class::isInstance))) {
        if (part instanceof Term.OfTable field
            && !isGrouped.test(part)
            && own.contains(field.source())) {
          throw Refusals.ungrouped(field.source().query().names().get(field.index()));
        }
      }
    }
  }

  /** A bare constant would be taken for a position. */
  private String key(Term term) {
    return term instanceof Term.Literal ? "coalesce(" + sqlOf(term) + ")" : sqlOf(term);
  }

  private String sqlOf(FromClause from) {
    if (from instanceof FromClause.Joined join) {
      return "(%s %s join %s on %s)"
          .formatted(sqlOf(join.left()), join.type(), sqlOf(join.right()), sqlOf(join.condition()));
    }
    FromClause.Leaf leaf = (FromClause.Leaf) from;
    return stored(leaf.query()).table() + " as " + aliasOf(leaf);
  }

  private String aliasOf(FromClause.Leaf leaf) {
    return aliases.computeIfAbsent(leaf, unused -> "t" + aliases.size());
  }

  private String list(List<Term> terms) {
    return terms.stream().map(this::sqlOf).collect(joining(", "));
  }

  private String sqlOf(Term term) {
    return sqlOfTyped(typing.resolve(term).term());
  }

  private String sqlOfTyped(Term term) {
    if (term instanceof Term.Literal literal) {
      return literal.sql();
    }
    if (term instanceof Term.OfTable field) {
      return aliasOf(field.source()) + ".c" + field.index();
    }
    if (term instanceof Term.Nested nested) {
      return "(" + print(nested.query()).sql() + ")";
    }
    if (term instanceof Term.From from) {
      return sqlOf(from.source());
    }
    Term.Call call = (Term.Call) term;
    List<String> arguments = new ArrayList<>();
    long length = 0;
    for (Term argument : call.arguments()) {
      arguments.add(sqlOfTyped(argument));
      length += arguments.get(arguments.size() - 1).length();
      if (length > LONGEST_SQL) {
        throw Refusals.tooComplex();
      }
    }
    String sql = call.template().formatted(arguments.toArray());
    return call.is("sum", "sum distinct", "measure") ? guarded(call, sql) : sql;
  }

  /** A sum of values that do not add up stands only where each group has just one. */
  private String guarded(Term.Call sum, String sql) {
    MeasureLineage lineage = lineageOf(sum.argument(0));
    if (sum.is("measure") && lineage.equals(MeasureLineage.NONE)) {
      throw Refusals.invalid("measure() takes a measure of a cube.");
    }
    if (lineage.additivity() != MeasureLineage.Additivity.NEVER) {
      return sql;
    }
    String message =
        ("The query adds up values of \"%1$s\" from finer rows, which would not give its total. Ask"
                + " the cube for it at the grain that you want: measure(%1$s), with that GROUP BY.")
            .formatted(lineage.measure());
    refusals.add(message);
    return "case when count%s > 1 then error(%s) else %s end"
        .formatted(
            sql.substring("sum".length()).replaceFirst("^\\(distinct ", "("),
            Sql.literal(message),
            sql);
  }
}
