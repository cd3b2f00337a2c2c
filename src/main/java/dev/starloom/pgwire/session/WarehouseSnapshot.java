package dev.starloom.pgwire.session;

import static java.util.Objects.requireNonNull;

import dev.starloom.cube.Cubes;
import dev.starloom.engine.Cancellation;
import dev.starloom.engine.CommittedRun;
import dev.starloom.engine.RowSink;
import dev.starloom.engine.WarehouseSession;
import dev.starloom.engine.sql.PostgresEmulation;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A read-only transaction of the warehouse, which a thread of its own keeps open between queries.
 */
final class WarehouseSnapshot implements AutoCloseable {
  private final PgBackend backend;
  private final StatementTimer timer;
  private final BlockingQueue<Optional<Job>> jobs = new LinkedBlockingQueue<>();
  private final BlockingQueue<Object> opening = new LinkedBlockingQueue<>();
  private final Cancellation whileOpening = new Cancellation();
  private final Opening opened;
  private final long openedAt = System.nanoTime();
  private volatile boolean isSpoilt;

  private record Job(RowPipe pipe, BiConsumer<WarehouseSession, RowSink> query) {}

  private record Opening(Optional<CommittedRun> run, PostgresEmulation emulation) {}

  WarehouseSnapshot(PgBackend backend, StatementTimer timer) {
    this.backend = backend;
    this.timer = timer;
    backend.takeSnapshotPlace(timer);
    backend.workers().execute(this::hold);
    try {
      Object outcome = timer.await(nanos -> opening.poll(nanos, TimeUnit.NANOSECONDS), () -> false);
      if (outcome instanceof Failure failure) {
        throw failure;
      }
      opened = (Opening) outcome;
    } catch (RuntimeException e) {
      whileOpening.cancel(Cubes.CANCELLED);
      close();
      throw e;
    }
  }

  private void hold() {
    try {
      backend.pool().withSession(whileOpening, session -> session.inSnapshot(() -> serve(session)));
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      opening.add(Failure.of(e));
    } finally {
      backend.returnSnapshotPlace();
    }
  }

  /**
   * It ends by a failure that is the request's, so that the session is rolled back and used again.
   */
  private Object serve(WarehouseSession session) {
    backend.confinement().enter(session);
    opening.add(new Opening(backend.models().lastRun(session), session.dialect().emulation()));
    try {
      for (Optional<Job> next = jobs.take(); next.isPresent(); next = jobs.take()) {
        Job job = next.get();
        session.runUnder(session.context().cancelledBy(job.pipe().cancellation()));
        if (!job.pipe().fill(sink -> job.query().accept(session, sink))) {
          isSpoilt = true;
        }
        session.runUnder(session.context().uncancellable());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw Failure.of(ErrorCode.BAD_CALL, "The snapshot is closed.");
  }

  /** The last run that it sees, if there has been one. */
  Optional<CommittedRun> run() {
    return opened.run();
  }

  PostgresEmulation emulation() {
    return opened.emulation();
  }

  Duration age() {
    return Duration.ofNanos(System.nanoTime() - openedAt);
  }

  /** Whether a query has failed or been cut off, after which engines take no other. */
  boolean isSpoilt() {
    return isSpoilt;
  }

  /** Runs a query, once the one before it has ended. */
  RowPipe start(BiConsumer<WarehouseSession, RowSink> query) {
    RowPipe pipe = new RowPipe(timer, backend::isShortOfRoom);
    jobs.add(Optional.of(new Job(pipe, query)));
    return pipe;
  }

  <T> T call(Function<WarehouseSession, T> work) {
    AtomicReference<@Nullable T> result = new AtomicReference<>();
    try (RowPipe done = start((session, sink) -> result.set(work.apply(session)))) {
      boolean unused = done.hasNext();
      return requireNonNull(result.get());
    }
  }

  @Override
  public void close() {
    jobs.add(Optional.empty());
  }
}
