package dev.starloom.engine;

import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Table;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Copies an embedded warehouse to files, and back. Each copy is of one committed state, and gets
 * its name only when it is complete.
 */
public interface WarehouseCopies {
  Path warehouseFile();

  List<Table> modelTables();

  /** Writes every table to a new file. */
  void backUp(Path file);

  /** Puts a new copy in the place of the warehouse's own file, whose free space has old values. */
  void rewrite();

  /** Does work whose changes stay in the write-ahead log, since a {@link #rewrite} follows. */
  <T> T withoutCheckpoint(Supplier<T> work);

  /** Replaces every table with a backup's, in one transaction. */
  void restore(Path file);

  /**
   * Replaces a file with one that holds the model tables. Its readers keep the old one until they
   * reopen.
   */
  void publish(Path file);

  /** The same with a duplicate of that file, which an edit gets as the name of a schema. */
  void amend(Path file, Consumer<String> edit);

  /** Writes each of these model tables to its {@link #parquetFileOf}. */
  void export(Path folder, List<Table> tables);

  /** Writes some rows to a scratch file, within the session's transaction. */
  void writeParquet(Relation rows, Path file);

  /** A text that changes when a copy does, or the permissions that it should have. */
  String stampOf(Path file);

  Path parquetFileOf(String table, Path folder);

  /** Deletes a file, if it is a copy that {@link #publish} or {@link #export} wrote. */
  void withdraw(Path file);
}
