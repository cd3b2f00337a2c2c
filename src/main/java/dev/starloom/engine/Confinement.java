package dev.starloom.engine;

import dev.starloom.engine.sql.Query;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.Failure;
import java.util.Collection;
import java.util.function.Supplier;

/** An engine's own means to keep an outside client to reading, and out of a load's way. */
@FunctionalInterface
public interface Confinement {
  /** Comes first in {@link WarehouseSession#inSnapshot}, and holds until that ends. */
  void enter(WarehouseSession session);

  /** Makes sure that the snapshot can read these tables as they were when it began. */
  default void pin(WarehouseSession session, Collection<Table> tables) {}

  /** Runs a query whose columns the caller knows, so that the sink may not be told of them. */
  default void stream(WarehouseSession session, String sql, RowSink sink) {
    session.stream(new Query(sql), sink);
  }

  /** Whether a failure says only that a load was in the way, so that a new snapshot may succeed. */
  default boolean isTransient(Failure failure) {
    return false;
  }

  /** Whether the memory or disk that queries share with loads is running out. */
  default boolean isShortOfRoom(Supplier<Warehouse> opener) {
    return false;
  }
}
