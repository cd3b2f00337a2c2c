package dev.starloom.cube;

import dev.starloom.cube.aggregate.AggregateCatalog;
import dev.starloom.cube.aggregate.TreeTables;
import dev.starloom.cube.bind.CubeBinder;
import dev.starloom.cube.period.GrainAlignment;
import dev.starloom.cube.query.CubeReader;
import dev.starloom.cube.snapshot.CubeSnapshot;
import dev.starloom.cube.snapshot.SnapshotSession;
import dev.starloom.engine.Cancellation;
import dev.starloom.engine.CommittedRun;
import dev.starloom.engine.Session;
import dev.starloom.engine.WarehouseSession;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.Blame;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Problem;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Role;
import dev.starloom.type.Column;
import dev.starloom.warehouse.SessionPool;
import dev.starloom.warehouse.Warehouses;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A project's cubes, open to any number of readers. */
public final class Cubes implements AutoCloseable {
  /** Formulas may recurse over thousands of days. Only what is used of it takes memory. */
  public static final long STACK_BYTES = 256L << 20;

  private static final int LARGE_LEVEL_THRESHOLD = 5_000;

  public static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(2);
  public static final Problem CANCELLED =
      new Problem(ErrorCode.CANCELLED, "The query was cancelled.");

  private static final Table RUNS = Table.internal("runs");

  private final Warehouses warehouses;
  private final Supplier<Project> projects;
  private final SessionPool readers;
  private final int largeLevelThreshold;
  private final ExecutorService workers =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(null, task, "cube-reader", STACK_BYTES);
            thread.setDaemon(true);
            return thread;
          });
  private @Nullable CurrentSnapshot known;

  /** For readers whose transactions began before the last run. */
  private @Nullable CurrentSnapshot earlier;

  private record CurrentSnapshot(CommittedRun run, Definition definition, CubeSnapshot snapshot) {}

  /**
   * @param projects the project as it is now; asked for each request
   */
  public Cubes(Warehouses warehouses, Supplier<Project> projects) {
    this(warehouses, projects, LARGE_LEVEL_THRESHOLD);
  }

  /**
   * @param largeLevelThreshold a level with more members is read in parts, and ranked by the
   *     warehouse
   */
  public Cubes(Warehouses warehouses, Supplier<Project> projects, int largeLevelThreshold) {
    this.largeLevelThreshold = largeLevelThreshold;
    this.warehouses = warehouses;
    this.projects = projects;
    this.readers = new SessionPool(warehouses, projects);
  }

  public Warehouses warehouses() {
    return warehouses;
  }

  /** A request's cancellation, for a caller that may cancel it early. The caller closes it. */
  public Cancellation cancellationAfter(Duration timeout) {
    return warehouses
        .cancellation()
        .withTimeout(
            timeout,
            new Problem(
                ErrorCode.TIMEOUT,
                "The query was stopped after "
                    + timeout.toSeconds()
                    + " s. Narrow it, or raise --timeout."));
  }

  /** Does work on the last committed run. Whatever runs meanwhile is not seen. */
  public <T> T read(Duration timeout, Function<CubeReader, T> work) {
    return read(Role.VIEWER, timeout, work);
  }

  /** The same, with only the cubes, members and facts that a role may see. */
  public <T> T read(Role role, Duration timeout, Function<CubeReader, T> work) {
    try (Cancellation cancellation = cancellationAfter(timeout)) {
      return read(role, cancellation, work);
    }
  }

  public <T> T read(Role role, Cancellation cancellation, Function<CubeReader, T> work) {
    return onWorker(
        cancellation,
        reader -> work.apply(role.isLimited() ? RowSecurity.limit(reader, role) : reader));
  }

  /**
   * A reader in the caller's own transaction, for a thread with a stack of {@link #STACK_BYTES}.
   *
   * @param run the last one that the transaction sees
   */
  public CubeReader readerIn(WarehouseSession session, CommittedRun run, Role role) {
    CubeReader reader =
        new CubeReader(
            new SnapshotSession(session, snapshotOf(run, session), session.cancellation()));
    return role.isLimited() ? RowSecurity.limit(reader, role) : reader;
  }

  private <T> T onWorker(Cancellation cancellation, Function<CubeReader, T> work) {
    Future<T> result =
        workers.submit(
            () -> readers.withSession(cancellation, session -> inSnapshot(session, work)));
    try {
      return result.get();
    } catch (InterruptedException e) {
      cancellation.cancel(CANCELLED);
      Thread.currentThread().interrupt();
      throw new Failure(List.of(CANCELLED)).causedBy(e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof OutOfMemoryError) {
        throw Failure.of(
                ErrorCode.OUT_OF_MEMORY,
                "The query needs more memory than Java was given. Narrow it.")
            .causedBy(e);
      }
      throw e.getCause() instanceof RuntimeException thrown
          ? thrown
          : new IllegalStateException(e.getCause());
    }
  }

  private <T> T inSnapshot(WarehouseSession session, Function<CubeReader, T> work) {
    List<CommittedRun> runs = new ArrayList<>();
    Supplier<T> attempt =
        () -> {
          CommittedRun run = lastRun(session);
          runs.add(run);

          return work.apply(readerIn(session, run, Role.VIEWER));
        };
    try {
      return session.inSnapshot(attempt);
    } catch (Failure e) {
      session.cancellation().check();
      if (runs.isEmpty() && !session.exists(RUNS)) {
        throw notLoaded();
      }
      // A run that committed meanwhile may have dropped a table that the snapshot still names.
      if (runs.isEmpty() || e.blame() == Blame.PROJECT || runs.contains(lastRun(session))) {
        throw e;
      }
      return session.inSnapshot(attempt);
    }
  }

  /** The run that left the tables as they are; it fails if there is none. */
  public static CommittedRun lastRun(Session session) {
    return CommittedRun.last(session).orElseThrow(Cubes::notLoaded);
  }

  public static Failure notLoaded() {
    return Failure.of(
        ErrorCode.NOT_LOADED, "The warehouse has not been loaded yet. Run `starloom run` first.");
  }

  private synchronized CubeSnapshot snapshotOf(CommittedRun run, WarehouseSession session) {
    Project project = projects.get();
    CurrentSnapshot before = known;
    boolean isSameRun = before != null && before.run().equals(run);
    if (before != null && isSameRun && before.definition().equals(project.definition())) {
      return before.snapshot();
    }
    if (earlier != null
        && earlier.run().equals(run)
        && earlier.definition().equals(project.definition())) {
      return earlier.snapshot();
    }
    LocalDateTime changedAt = run.finishedAt();
    // An edit moves the time too, since that is what makes Excel reload its field list.
    if (before != null && (isSameRun || !changedAt.isAfter(before.snapshot().changedAt()))) {
      changedAt = before.snapshot().changedAt().plusSeconds(1);
    }
    CubeSnapshot snapshot;
    try {
      snapshot = open(project, changedAt, session);
    } catch (Failure e) {
      if (before == null || !isSameRun) {
        throw e;
      }
      // The edit needs a table or column that only the next run will make.
      snapshot = before.snapshot();
    }
    earlier = isSameRun ? earlier : before;
    known = new CurrentSnapshot(run, project.definition(), snapshot);
    return snapshot;
  }

  private CubeSnapshot open(Project project, LocalDateTime changedAt, WarehouseSession session) {
    List<AggregateCatalog.StoredAggregate> aggregates = AggregateCatalog.read(session);
    CubeSnapshot snapshot =
        new CubeSnapshot(
            project,
            changedAt,
            CubeBinder.bind(
                project,
                table -> columnsOf(table, session),
                new TreeTables(session, aggregates)::read),
            aggregates,
            largeLevelThreshold);
    GrainAlignment.markLevelsThatCutAcross(
        new SnapshotSession(session, snapshot, session.cancellation()));
    return snapshot;
  }

  private static List<Column> columnsOf(String table, Session session) {
    if (!session.exists(Table.model(table))) {
      throw Failure.of(
          ErrorCode.NOT_LOADED,
          "A cube needs " + table + ", which is not loaded yet. Run `starloom run` first.");
    }
    return session.describe(Table.model(table));
  }

  @Override
  public void close() {
    workers.shutdown();
    readers.close();
  }
}
