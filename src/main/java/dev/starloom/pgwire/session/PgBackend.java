package dev.starloom.pgwire.session;

import dev.starloom.cube.Cubes;
import dev.starloom.cubesql.CubeSql;
import dev.starloom.engine.Confinement;
import dev.starloom.engine.Warehouse;
import dev.starloom.pgwire.catalog.CatalogDatabase;
import dev.starloom.pgwire.catalog.PgCatalog;
import dev.starloom.project.Project;
import dev.starloom.warehouse.SessionPool;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What all the sessions of a server share: the warehouse, the catalogs, and the limits on them. */
public final class PgBackend implements AutoCloseable {
  /** With the app's readers and a load, this stays well below a PostgreSQL server's usual 100. */
  static final int MOST_SNAPSHOTS = 32;

  private static final long SPOOL_BYTES = 2L << 30;
  private static final long ROOM_CHECK_NANOS = Duration.ofMillis(100).toNanos();
  private static final int MOST_CATALOGS = 64;

  private final Cubes cubes;
  private final Supplier<Project> projects;
  private final Clock clock;
  private final Duration timeout;
  private final Confinement confinement;
  private final SessionPool pool;
  private final CubeSql cubeSql;
  private final Semaphore snapshots = new Semaphore(MOST_SNAPSHOTS, /* fair= */ true);
  private final AtomicInteger waiting = new AtomicInteger();
  private final AtomicLong spoolRoom = new AtomicLong(SPOOL_BYTES);
  private final AtomicLong roomCheckedAt = new AtomicLong(System.nanoTime());
  private final Map<PgCatalog, CatalogDatabase.CatalogView> views = new HashMap<>();
  private final ModelCache models;
  private final ExecutorService workers =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(null, task, "sql-port", Cubes.STACK_BYTES);
            thread.setDaemon(true);
            return thread;
          });
  private @Nullable CatalogDatabase catalogs;
  private volatile boolean isShortOfRoom;

  /**
   * @param timeout for each statement
   */
  public PgBackend(Cubes cubes, Supplier<Project> projects, Clock clock, Duration timeout) {
    this.cubes = cubes;
    this.projects = projects;
    this.clock = clock;
    this.timeout = timeout;
    this.confinement = cubes.warehouses().confinementOf(projects.get());
    this.pool = new SessionPool(cubes.warehouses(), projects, MOST_SNAPSHOTS);
    this.cubeSql = new CubeSql(cubes.warehouses(), projects.get().zone());
    this.models = new ModelCache(cubes);
  }

  public Project project() {
    return projects.get();
  }

  public Duration timeout() {
    return timeout;
  }

  public Executor workers() {
    return workers;
  }

  Clock clock() {
    return clock;
  }

  Cubes cubes() {
    return cubes;
  }

  CubeSql cubeSql() {
    return cubeSql;
  }

  Confinement confinement() {
    return confinement;
  }

  SessionPool pool() {
    return pool;
  }

  ModelCache models() {
    return models;
  }

  AtomicLong spoolRoom() {
    return spoolRoom;
  }

  void takeSnapshotPlace(StatementTimer timer) {
    if (!snapshots.tryAcquire()) {
      waiting.incrementAndGet();
      try {
        timer.await(
            nanos -> snapshots.tryAcquire(nanos, TimeUnit.NANOSECONDS) ? true : null, () -> false);
      } finally {
        waiting.decrementAndGet();
      }
    }
  }

  void returnSnapshotPlace() {
    snapshots.release();
  }

  boolean isSnapshotWanted() {
    return waiting.get() > 0;
  }

  /** However many statements ask, the engine is asked only now and then. */
  boolean isShortOfRoom() {
    long last = roomCheckedAt.get();
    long now = System.nanoTime();
    if (now - last > ROOM_CHECK_NANOS && roomCheckedAt.compareAndSet(last, now)) {
      isShortOfRoom =
          confinement.isShortOfRoom(
              () -> cubes.warehouses().open(project(), Warehouse.Access.READ));
    }
    return isShortOfRoom;
  }

  synchronized CatalogDatabase catalogs() {
    if (catalogs == null) {
      catalogs = new CatalogDatabase(cubes.warehouses());
    }
    return catalogs;
  }

  synchronized CatalogDatabase.CatalogView viewOf(PgCatalog catalog) {
    if (views.size() >= MOST_CATALOGS) {
      views.clear();
    }
    return views.computeIfAbsent(catalog, catalogs()::viewOf);
  }

  /** Waits for the sessions, which the server has hung up on, to let go of the warehouse. */
  @Override
  public void close() {
    workers.shutdown();
    try {
      workers.awaitTermination(10, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    pool.close();
    cubeSql.close();
    synchronized (this) {
      Optional.ofNullable(catalogs).ifPresent(CatalogDatabase::close);
    }
  }
}
