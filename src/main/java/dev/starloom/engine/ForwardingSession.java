package dev.starloom.engine;

import dev.starloom.engine.sql.Dialect;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Table;
import dev.starloom.type.Column;
import java.util.List;

/** A session that watches the writes to another, and passes its reads on. */
public abstract class ForwardingSession implements Session {
  protected final Session session;

  protected ForwardingSession(Session session) {
    this.session = session;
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
}
