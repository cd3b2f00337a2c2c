package dev.starloom.engine;

import dev.starloom.engine.sql.Table;
import dev.starloom.engine.sql.TableDescription;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** A warehouse's way to declare keys and comments, and to keep them out of a load's way. */
public interface TableDeclarations {
  /** Where an engine may note which comments it has written. */
  Table COMMENTS = Table.internal("comments");

  /** For an engine that declares none. */
  TableDeclarations NONE = new TableDeclarations() {};

  /**
   * What a load is about to do, to tables by their stored names.
   *
   * @param dropped those that it drops, or replaces with new ones
   * @param reshaped those that it alters or recomputes
   * @param bulkLoaded those that may get many rows
   */
  record Impact(Set<Table> dropped, Set<Table> reshaped, Set<Table> bulkLoaded) {}

  /**
   * Runs a load in a transaction, without the foreign keys that would stop it or slow it. The load
   * ends with {@link #declare}.
   */
  default <T> T inTransaction(WarehouseSession session, Impact impact, Supplier<T> load) {
    return session.inTransaction(load);
  }

  /** Declares whatever the tables lack. */
  default void declare(WarehouseSession session, Supplier<List<TableDescription>> tables) {}
}
