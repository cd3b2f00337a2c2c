package dev.starloom.pgwire.session;

import dev.starloom.engine.CommittedRun;
import dev.starloom.engine.RowSink;
import dev.starloom.engine.WarehouseSession;
import dev.starloom.error.Failure;
import dev.starloom.pgwire.catalog.CatalogDatabase;
import dev.starloom.pgwire.catalog.PgCatalog;
import dev.starloom.pgwire.value.SqlState;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a transaction on one run. It takes a snapshot when it first needs one, and may give that
 * back and take another, which is as good as long as no run has committed between them.
 */
final class PgTransaction implements AutoCloseable {
  /** For how many statements' time a snapshot is held at most. */
  private static final int LONGEST_LIFE = 30;

  private final PgBackend backend;
  private final StatementTimer timer;
  private final Instant start;
  private @Nullable WarehouseSnapshot snapshot;
  private @Nullable CommittedRun seen;
  private @Nullable RowPipe onWarehouse;
  private @Nullable RowPipe onCatalog;
  private @Nullable PgCatalog catalog;
  private List<Object> catalogKey = List.of();

  PgTransaction(PgBackend backend, StatementTimer timer) {
    this.backend = backend;
    this.timer = timer;
    this.start = backend.clock().instant();
  }

  Instant start() {
    return start;
  }

  /** The snapshot, ready for another query. */
  private WarehouseSnapshot freeSnapshot() {
    spill(onWarehouse);
    if (onWarehouse != null && onWarehouse.cancellation().reason().isPresent()) {
      release();
    }
    return snapshot();
  }

  WarehouseSnapshot snapshot() {
    if (snapshot != null && snapshot.isSpoilt()) {
      release();
    }
    if (snapshot == null) {
      WarehouseSnapshot fresh = new WarehouseSnapshot(backend, timer);
      if (seen != null && !fresh.run().equals(Optional.of(seen))) {
        fresh.close();
        throw SqlState.SERIALIZATION_FAILURE.error(
            "A load has committed since this transaction began, and the tables as they were are no longer held. Roll back, and ask again.");
      }
      snapshot = fresh;
    }
    return snapshot;
  }

  <T> T call(Function<WarehouseSession, T> work) {
    return freeSnapshot().call(work);
  }

  /** The catalog is read once, unless the project, the role or the run has changed. */
  PgCatalog catalog(List<Object> key, Function<WarehouseSession, PgCatalog> reading) {
    if (catalog == null || !key.equals(catalogKey)) {
      catalog = call(reading);
      catalogKey = key;
    }
    return catalog;
  }

  RowPipe queryWarehouse(BiConsumer<WarehouseSession, RowSink> query) {
    WarehouseSnapshot used = freeSnapshot();
    onWarehouse = started(used.start(query));
    seen = used.run().orElse(null);
    return onWarehouse;
  }

  RowPipe queryCatalog(String sql) {
    spill(onCatalog);
    RowPipe pipe = new RowPipe(timer, () -> false);
    CatalogDatabase catalogs = backend.catalogs();
    backend
        .workers()
        .execute(() -> pipe.fill(sink -> catalogs.stream(sql, pipe.cancellation(), sink)));
    onCatalog = started(pipe);
    return pipe;
  }

  /** Whatever fails before the first row fails here, where it can still be tried again. */
  private static RowPipe started(RowPipe pipe) {
    try {
      boolean unused = pipe.hasNext();
      return pipe;
    } catch (RuntimeException e) {
      pipe.close();
      throw e;
    }
  }

  /** Does work again while a load is in its way, for as long as the statement may take. */
  <T> T patiently(Supplier<T> work) {
    while (true) {
      try {
        return work.get();
      } catch (Failure e) {
        if (!backend.confinement().isTransient(e)) {
          throw e;
        }
        release();
        timer.await(
            nanos -> {
              TimeUnit.NANOSECONDS.sleep(nanos);
              return true;
            },
            () -> false);
      }
    }
  }

  void checkAge() {
    if (snapshot != null
        && snapshot.age().compareTo(backend.timeout().multipliedBy(LONGEST_LIFE)) > 0) {
      release();
    }
  }

  private void spill(@Nullable RowPipe pipe) {
    if (pipe != null) {
      pipe.spill(backend.spoolRoom());
    }
  }

  boolean holdsSnapshot() {
    return snapshot != null;
  }

  /** Gives the snapshot back. An open cursor keeps its rows. */
  void release() {
    try {
      spill(onWarehouse);
    } finally {

      onWarehouse = null;
      Optional.ofNullable(snapshot).ifPresent(WarehouseSnapshot::close);
      snapshot = null;
    }
  }

  @Override
  public void close() {
    try {
      spill(onCatalog);
    } finally {
      release();
    }
  }
}
