package dev.starloom.cube;

import org.jspecify.annotations.Nullable;

import static dev.starloom.engine.Query.query;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.Readers;
import dev.starloom.engine.Row;
import dev.starloom.engine.Session;
import dev.starloom.engine.Table;
import dev.starloom.project.Column;
import dev.starloom.project.Failure;
import dev.starloom.project.Project;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;

/** A project's cubes, open to any number of readers. */
public final class Cubes implements AutoCloseable {
  /** Formulas may recurse over thousands of days. Only what is used of it takes memory. */
  private static final long STACK_BYTES = 256L << 20;

  private static final Table RUNS = Table.internal("runs");

  private final Supplier<Project> projects;
  private final Readers readers;
  private final ExecutorService workers =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(null, task, "cube-reader", STACK_BYTES);
            thread.setDaemon(true);
            return thread;
          });
  private volatile @Nullable Known known;

  private record Known(Row run, Edition edition, @Nullable Object unchanged) {}

  /**
   * @param projects asked again after each run, which may have brought a changed project
   */
  public Cubes(Supplier<Project> projects, Readers readers) {
    this.projects = projects;
    this.readers = readers;
  }

  /** Does work on the last committed run. Whatever runs meanwhile is not seen. */
  public <T> T read(Deadline deadline, Function<Reading, T> work) {
    Future<T> result =
        workers.submit(
            () -> readers.lend(deadline::check, loan -> deadline.guard(loan.session(), () -> read(loan, deadline, work))));
    try {
      return result.get();
    } catch (InterruptedException e) {
      deadline.cancel();
      Thread.currentThread().interrupt();
      throw Failure.ofWork("CANCELLED", "The query was cancelled.").causedBy(e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof OutOfMemoryError) {
        throw Failure.ofWork(
                "TOO_LARGE", "The query needs more memory than Java was given. Narrow it.")
            .causedBy(e);
      }
      throw e.getCause() instanceof RuntimeException thrown
          ? thrown
          : new IllegalStateException(e.getCause());
    }
  }

  private <T> T read(Readers.Loan loan, Deadline deadline, Function<Reading, T> work) {
    JdbcSession session = loan.session();
    Known before = known;
    if (before != null && loan.unchanged() != null && loan.unchanged().equals(before.unchanged())) {
      return work.apply(new Reading(session, before.edition(), deadline));
    }
    List<Row> runs = new ArrayList<>();
    Supplier<T> attempt =
        () -> {
          Row run = lastRun(session);
          runs.add(run);
          return work.apply(new Reading(session, editionOf(run, loan), deadline));
        };
    try {
      return session.inSnapshot(attempt);
    } catch (Failure e) {
      deadline.check();
      if (runs.isEmpty() && !session.exists(RUNS)) {
        throw notLoaded();
      }
      // A run that committed meanwhile may have dropped a table that the snapshot still names.
      if (runs.isEmpty() || e.blame() == Failure.Blame.PROJECT || runs.contains(lastRun(session))) {
        throw e;
      }
      return session.inSnapshot(attempt);
    }
  }

/** Its end as well as its number, since a warehouse may be deleted and loaded anew. */
  private static Row lastRun(Session session) {
    return session
        .rows(
            query(
                "select run_id, finished_at from %s where status in ('succeeded', 'partial') order"
                    + " by run_id desc limit 1",
                RUNS))
        .stream()
        .findFirst()
        .orElseThrow(Cubes::notLoaded);
  }

  private static Failure notLoaded() {
    return Failure.ofWork(
        "NOT_LOADED", "The warehouse has not been loaded yet. Run `starloom run` first.");
  }

  private synchronized Edition editionOf(Row run, Readers.Loan loan) {
    Known before = known;
    Edition edition = before != null && before.run().equals(run) ? before.edition() : open(run, loan.session());
    known = new Known(run, edition, loan.unchanged());
    return edition;
  }

  private Edition open(Row run, Session session) {
    Project project = projects.get();
    return new Edition(
        project,
        run.time(1).orElseThrow(),
        CubeBinder.bind(project, table -> columnsOf(table, session)),
        AggregateCatalog.read(session).stream().map(AggregateCatalog.Entry::table).toList());
  }

private static List<Column> columnsOf(String table, Session session) {
    try {
      return session.describe(Table.model(table));
    } catch (Failure e) {
      throw Failure.ofWork(
              "NOT_LOADED",
              "A cube needs " + table + ", which is not loaded yet. Run `starloom run` first.")
          .causedBy(e);
    }
  }

  @Override
  public void close() {
    workers.shutdown();
    readers.close();
  }
}
