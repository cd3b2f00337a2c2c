package dev.starloom.engine;

import dev.starloom.project.Failure;
import dev.starloom.project.Project;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lends sessions to concurrent readers. An embedded warehouse, which a load needs for itself, is
 * let go of as soon as a load asks for it and when nobody has read for a while.
 */
public final class Readers implements AutoCloseable {
  private static final int MOST_SESSIONS = 16;
  private static final long POLL_MILLIS = 25;
  private static final Duration IDLE = Duration.ofSeconds(30);

  private final Project project;
  private final Duration patience;
  private final Optional<Handover> handover;
  private final Deque<JdbcSession> free = new ArrayDeque<>();
  private final ScheduledExecutorService keeper =
      Executors.newSingleThreadScheduledExecutor(
          task -> {
            Thread thread = new Thread(task, "warehouse-keeper");
            thread.setDaemon(true);
            return thread;
          });
  private @Nullable Warehouse warehouse;
  private int lent;
  private long lastUse;
  private boolean mustReopen;

  /**
   * @param patience how long a reader waits for a load that holds the warehouse
   */
  @SuppressWarnings("FutureReturnValueIgnored")
  public Readers(Project project, Duration patience) {
    this.project = project;
    this.patience = patience;
    this.handover = Warehouses.fileOf(project).map(Handover::new);
    keeper.scheduleWithFixedDelay(this::tend, POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
  }

  /**
   * A session on loan.
   *
   * @param unchanged the same object for as long as nothing can have been written; null on an engine
   *     that others can write to at any time
   */
  public record Loan(JdbcSession session, @Nullable Object unchanged) {}

/**
   * Does work in a session of its own.
   *
   * @param check called while waiting; it throws to stop the wait
   */
  public <T> T lend(Runnable check, Function<Loan, T> work) {
 Loan loan = borrow(check);
    boolean isSound = false;
    try {
      T result = work.apply(loan);
      isSound = true;
      return result;
    } catch (Failure e) {
      isSound = e.blame() == Failure.Blame.PROJECT;
      throw e;
    } finally {
      giveBack(loan.session(), isSound);
    }
  }

  private synchronized Loan borrow(Runnable check) {
    long start = System.nanoTime();
    while (true) {
      check.run();
      long pause = POLL_MILLIS;
      try {
        if (lent < MOST_SESSIONS) {
          Warehouse open = open();
          JdbcSession session = free.isEmpty() ? open.newSession() : free.pop();
          lent++;
          return new Loan(session, handover.isPresent() ? open : null);
        }
      } catch (Failure e) {
        if (!Warehouses.isBusy(e) || System.nanoTime() - start > patience.toNanos()) {
          throw e;
        }
        pause = 10 * POLL_MILLIS;
      }
      try {
        wait(pause);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw Warehouses.busy("other readers").causedBy(e);
      }
    }
  }

  private Warehouse open() {
    if (mustReopen || handover.filter(Handover::isWanted).isPresent()) {
      throw Warehouses.busy("a load");
    }
    if (warehouse == null) {
      try {
        // Saying so before looking again means that a load and a reader never miss each other.
        handover.ifPresent(Handover::markLent);
        if (handover.filter(Handover::isWanted).isPresent()) {
          throw Warehouses.busy("a load");
        }
        warehouse = Warehouses.open(project, Warehouse.Access.READ);
        lastUse = System.nanoTime();
      } catch (Failure e) {
        handover.ifPresent(Handover::markReturned);
        throw e;
      }
    }
    return warehouse;
  }

  private synchronized void giveBack(JdbcSession session, boolean isSound) {
    lent--;
    lastUse = System.nanoTime();
    free.push(session);
    if (!isSound) {
      // If the database server was restarted, the idle sessions are broken too.
      closeFree();
    }
    notifyAll();
  }

  private synchronized void tend() {
    if (warehouse == null) {
      return;
    }
    handover.ifPresent(Handover::markLent);
    mustReopen |= handover.filter(Handover::isWanted).isPresent();
    if (lent == 0 && (mustReopen || System.nanoTime() - lastUse > IDLE.toNanos())) {
      release();
    }
  }

  private void closeFree() {
    while (!free.isEmpty()) {
      free.pop().close();
    }
  }

  private void release() {
    try {
      closeFree();
      if (warehouse != null) {
        warehouse.close();
        handover.ifPresent(Handover::markReturned);
      }
    } finally {
      warehouse = null;
      mustReopen = false;
    }
  }

  @Override
  public synchronized void close() {
    keeper.shutdown();
    release();
  }
}
