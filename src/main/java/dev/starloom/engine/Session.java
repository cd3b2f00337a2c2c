package dev.starloom.engine;

import static dev.starloom.engine.Sql.literal;
import static java.util.stream.Collectors.joining;

import dev.starloom.project.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A conversation with an engine. An engine's error becomes a {@link Failure}. */
public interface Session {
  Dialect dialect();

  /** Runs a statement and gives the number of rows it wrote. */
  long execute(Statement statement);

  void stream(Relation query, RowSink sink);

  /** The columns that a query would give, without running it. */
  List<Column> describe(Relation query);

  /** A name for a work table that no other has. The table is gone when the transaction ends. */
  Table workTable(String label);

  /** Stores rows for later statements of this transaction. */
  default Counted keep(String label, Relation rows) {
    Table table = workTable(label);
    long count = execute(new Statement.CreateWorkTable(table, rows));
    execute(new Statement.Analyze(table));
    return new Counted(table, count);
  }

  default List<Row> rows(Relation query) {
    List<Row> rows = new ArrayList<>();
    stream(query, rows::add);
    return rows;
  }

  default Optional<Row> first(Relation query) {
    return rows(Query.query("select * from %s as q limit 1", query)).stream().findFirst();
  }

  default long count(Relation rows) {
    return counts(rows, List.of("true")).get(0);
  }

  /** How many of the rows meet each condition. */
  default List<Long> counts(Relation rows, List<String> conditions) {
    String counters =
        conditions.stream()
            .map(
                each ->
                    each.equals("true") ? "count(*)" : "count(case when " + each + " then 1 end)")
            .collect(joining(", "));
    Row counts = rows(Query.query("select %s from %s as q", counters, rows)).get(0);
    return IntStream.range(0, conditions.size()).mapToObj(counts::number).toList();
  }

  /** Inserts a few rows from Java. Data never takes this path. */
  default void insertValues(Table table, List<String> columns, List<? extends List<?>> rows) {
    int perStatement = 500;
    for (int start = 0; start < rows.size(); start += perStatement) {
      String values =
          rows.subList(start, Math.min(rows.size(), start + perStatement)).stream()
              .map(row -> row.stream().map(Sql::literal).collect(joining(", ", "(", ")")))
              .collect(joining(", "));
      execute(new Statement.Insert(table, columns, new Query("values " + values)));
    }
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
