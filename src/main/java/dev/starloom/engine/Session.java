package dev.starloom.engine;

import static dev.starloom.engine.sql.Sql.literal;

import dev.starloom.engine.sql.Dialect;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Query;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.type.Column;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A conversation with an engine. An engine's error becomes a {@link Failure}. */
public interface Session {
  /** How many rows {@link #insertValues} puts into one statement. */
  int ROWS_PER_INSERT = 500;

  Dialect dialect();

  default void execute(Statement statement) {
    write(statement);
  }

  /** Runs a statement and gives the number of rows it wrote, which may cost a query. */
  long write(Statement statement);

  void stream(Relation query, RowSink sink);

  /** The columns that a query would give, without running it. */
  List<Column> describe(Relation query);

  /** A name for a work table that no other has. The table is gone when the transaction ends. */
  Table workTable(String label);

  /** Stores rows for later statements of this transaction. */
  default CountedRows materialize(String label, Relation rows) {
    Table table = workTable(label);
    long count = write(new Statement.CreateWorkTable(table, rows));
    execute(new Statement.Analyze(table));
    return new CountedRows(table, count);
  }

  /**
   * The rows, each with its own number from 1 to their count in {@link Markers#NUMBER}.
   *
   * @param order SQL that numbers go by, on an engine where sorting all the rows is cheap
   */
  default CountedRows numbered(Relation rows, List<String> order) {
    return CountedRows.uncounted(
        Query.query(
            "select *, row_number() over (%s) as %s from %s as n",
            order.isEmpty() ? "" : "order by " + String.join(", ", order), Markers.NUMBER, rows));
  }

  default List<Row> rows(Relation query) {
    List<Row> rows = new ArrayList<>();
    stream(query, rows::add);
    return rows;
  }

  /** The row of a query that gives exactly one. */
  default Row onlyRow(Relation query) {
    return rows(query).get(0);
  }

  default Optional<Row> first(Relation query) {
    return rows(Query.query("select * from %s as q limit 1", query)).stream().findFirst();
  }

  default boolean hasRows(Relation rows) {
    return first(Query.query("select 1 as found from %s as e", rows)).isPresent();
  }

  default long count(Relation rows) {
    return counts(rows, List.of("true")).get(0);
  }

  /** How many of the rows meet each condition. */
  default List<Long> counts(Relation rows, List<String> conditions) {
    return totals(rows, conditions.stream().map(Session::countOf).toList());
  }

  static String countOf(String condition) {
    return condition.equals("true") ? "count(*)" : "count(case when " + condition + " then 1 end)";
  }

  /** Aggregates of the rows that are whole numbers; NULL is 0. */
  default List<Long> totals(Relation rows, List<String> aggregates) {
    return sums(rows, aggregates).stream().map(BigDecimal::longValue).toList();
  }

  /** Aggregates of the rows that are exact numbers; NULL is 0. */
  default List<BigDecimal> sums(Relation rows, List<String> aggregates) {
    return onlyRow(Query.query("select %s from %s as q", String.join(", ", aggregates), rows))
        .values()
        .stream()
        .map(value -> value == null ? BigDecimal.ZERO : new BigDecimal(value.toString()))
        .toList();
  }

  /**
   * Within a transaction, puts a few rows from Java, at least one, in place of all that a table
   * has.
   */
  default void replaceValues(Table table, List<String> columns, List<? extends List<?>> rows) {
    execute(new Statement.Delete(table, "true"));
    insertValues(table, columns, rows);
  }

  /** Inserts a few rows from Java. Data never takes this path. */
  default void insertValues(Table table, List<String> columns, List<? extends List<?>> rows) {
    for (int start = 0; start < rows.size(); start += ROWS_PER_INSERT) {
      execute(
          new Statement.Insert(
              table,
              columns,
              Query.values(rows.subList(start, Math.min(rows.size(), start + ROWS_PER_INSERT)))));
    }
  }

  /** The tables of a schema that has a name. */
  default List<Table> tablesIn(String schema) {
    return rows(
            Query.query(
                "select table_name from information_schema.tables where table_catalog = current_database() and table_schema = %s and table_type = 'BASE TABLE' order by 1",
                literal(schema)))
        .stream()
        .map(row -> new Table(schema, row.text(0)))
        .toList();
  }

  default boolean exists(Table table) {
    String schema = table.schema().isEmpty() ? "current_schema()" : literal(table.schema());
    return first(
            Query.query(
                "select 1 as found from information_schema.tables where table_catalog ="
                    + " current_database() and table_schema = %s and table_name = %s",
                schema, literal(table.name())))
        .isPresent();
  }
}
