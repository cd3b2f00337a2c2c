package dev.starloom.engine;

import dev.starloom.engine.sql.Table;
import dev.starloom.type.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An empty DuckDB in memory, for SQL over rows that Java gives it. It reaches no file and no
 * warehouse, and divides and sorts as PostgreSQL does.
 */
public interface Calculator extends AutoCloseable {
  /** A session for one thread, whose work tables no other sees; its caller closes it. */
  JdbcSession newSession(WorkContext context);

  /**
   * Makes a work table of rows.
   *
   * @param rows whose values have the classes and scales of their columns' types
   */
  Table store(JdbcSession session, List<Column> columns, Iterable<List<@Nullable Object>> rows);

  /** As {@link Confinement#stream}, in one of its sessions. */
  void stream(JdbcSession session, String sql, RowSink sink);

  @Override
  void close();
}
