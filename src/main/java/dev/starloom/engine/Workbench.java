package dev.starloom.engine;

import java.nio.file.Path;

/**
 * An embedded DuckDB database in which sources are read and typed, whatever the warehouse's engine,
 * so that a value means the same everywhere. It spills to disk and is gone once closed.
 */
public interface Workbench extends AutoCloseable {
  /** A session for one thread; its caller closes it. */
  JdbcSession newSession();

  /** A name for a table that all of the workbench's sessions can see. */
  Table newTable(String label);

  /** A folder for scratch files, removed with the workbench. */
  Path scratch();

  @Override
  void close();
}
