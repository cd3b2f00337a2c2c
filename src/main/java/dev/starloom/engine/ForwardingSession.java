package dev.starloom.engine;

import dev.starloom.engine.sql.Dialect;
import dev.starloom.engine.sql.Query;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Sql;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.type.Column;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A session that watches the writes to another. Whatever changes no stored table is passed on as it
 * was asked, since an engine may have its own way to do it.
 */
public abstract class ForwardingSession implements Session {
  protected final Session session;

  protected ForwardingSession(Session session) {
    this.session = session;
  }

  /** Sees a statement before it runs, and gives the one to run in its place. */
  protected abstract Statement watch(Statement statement);

  @Override
  public final void execute(Statement statement) {
    session.execute(watch(statement));
  }

  @Override
  public final long write(Statement statement) {
    return session.write(watch(statement));
  }

  /**
   * Stores the rows that an insert adds to a table with these columns. Insert those in its place,
   * since reading its own twice might number them in two ways.
   */
  protected CountedRows storeRowsOf(Statement.Insert insert, List<Column> columns) {
    return store(
        columns,
        column -> insert.columns().contains(column) ? Sql.quote(column) : "null",
        "(%s) as i(%s)".formatted(insert.rows().select(), Sql.names(insert.columns())));
  }

  /** Stores rows in the types that a table with these columns would give them. */
  protected CountedRows store(List<Column> columns, UnaryOperator<String> valueOf, String from) {
    return session.materialize(
        "watched", Query.query("select %s from %s", dialect().typedList(columns, valueOf), from));
  }

  @Override
  public Dialect dialect() {
    return session.dialect();
  }

  @Override
  public void stream(Relation query, RowSink sink) {
    session.stream(query, sink);
  }

  @Override
  public Row onlyRow(Relation query) {
    return session.onlyRow(query);
  }

  @Override
  public List<Column> describe(Relation query) {
    return session.describe(query);
  }

  @Override
  public Table workTable(String label) {
    return session.workTable(label);
  }

  @Override
  public CountedRows materialize(String label, Relation rows) {
    return session.materialize(label, rows);
  }

  @Override
  public CountedRows numbered(Relation rows, List<String> order) {
    return session.numbered(rows, order);
  }

  @Override
  public long count(Relation rows) {
    return session.count(rows);
  }

  @Override
  public boolean hasRows(Relation rows) {
    return session.hasRows(rows);
  }

  @Override
  public List<Table> tablesIn(String schema) {
    return session.tablesIn(schema);
  }

  @Override
  public boolean exists(Table table) {
    return session.exists(table);
  }
}
