package dev.starloom.engine;

import java.util.List;
import java.util.Optional;

/** An open warehouse on some engine. */
public interface Warehouse extends AutoCloseable {
  /** What the opener means to do. */
  enum Access {
    /** Load. Only one opener at a time may. */
    WRITE,
    /** Read and use work tables. A warehouse that does not exist yet reads as an empty one. */
    READ
  }

  /** The opener's session, in which model tables resolve unqualified. */
  WarehouseSession session();

  /** Another session, for a concurrent reader; its caller closes it. */
  WarehouseSession newSession();

  /** A new place to read and type sources in; its caller closes it. */
  Workbench newWorkbench();

  /** Makes a workbench's table readable in {@link #session}, by the engine's bulk path. */
  Table bring(Workbench workbench, Table table);

  /** The engine's own way to files, if it has machines that can read them where they lie. */
  default Optional<FileScanner> fileScanner() {
    return Optional.empty();
  }

  /** The engine's way to give out a table's rows, if comparing them here is quicker than there. */
  default Optional<Exporter> exporter() {
    return Optional.empty();
  }

  /** Whether any opener, in any process, has it for writing at this moment. */
  boolean hasWriter();

  /** Runs a user's query, which can change nothing. */
  void ask(String sql, RowSink sink);

  /** Runs a user's query, which can also reach no file. */
  default void askConfined(String sql, RowSink sink) {
    throw Warehouses.notConfined("SQL on this engine");
  }

  /** Fails if something is committed that other tools cannot see whole yet. */
  default void requirePublished() {}

  /** Compacts the tables and removes old files, on an engine that does not do so by itself. */
  default List<Tidied> maintain() {
    return List.of();
  }

  @Override
  void close();
}
