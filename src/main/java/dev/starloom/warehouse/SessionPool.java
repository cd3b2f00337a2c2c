package dev.starloom.warehouse;

import dev.starloom.engine.Cancellation;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.WarehouseSession;
import dev.starloom.error.Blame;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.project.Project;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lends sessions to concurrent readers. The warehouse is opened for the first of them. */
public final class SessionPool implements AutoCloseable {
  private static final int MOST_SESSIONS = 16;

  private final Warehouses warehouses;
  private final Supplier<Project> projects;
  private final Semaphore places;
  private final Deque<WarehouseSession> free = new ArrayDeque<>();
  private @Nullable Warehouse warehouse;
  private @Nullable Project opened;

  public SessionPool(Warehouses warehouses, Supplier<Project> projects) {
    this(warehouses, projects, MOST_SESSIONS);
  }

  public SessionPool(Warehouses warehouses, Supplier<Project> projects, int mostSessions) {
    this.places = new Semaphore(mostSessions, /* fair= */ true);
    this.warehouses = warehouses;
    this.projects = projects;
  }

  /** Does work in a session of its own, once one is free. */
  public <T> T withSession(Cancellation cancellation, Function<WarehouseSession, T> work) {
    try {
      return withSessionOnce(cancellation, work);
    } catch (Failure e) {
      // A session may have lain idle since before its server was restarted.
      if (e.is(ErrorCode.CONNECTION_LOST)) {
        return withSessionOnce(cancellation, work);
      }
      throw e;
    }
  }

  private <T> T withSessionOnce(Cancellation cancellation, Function<WarehouseSession, T> work) {
    places.acquireUninterruptibly();
    try {
      WarehouseSession session = borrow();
      boolean isSound = false;
      try {
        session.runUnder(warehouses.contextFor(projects.get()).cancelledBy(cancellation));
        T result = work.apply(session);
        isSound = true;
        return result;
      } catch (Failure e) {
        isSound = e.blame() == Blame.PROJECT;
        throw e;
      } finally {
        giveBack(session, isSound);
      }
    } finally {
      places.release();
    }
  }

  private synchronized WarehouseSession borrow() {
    Project project = projects.get();
    if (opened != null && !opened.warehouse().login().equals(project.warehouse().login())) {
      close();
    }
    if (warehouse == null) {
      warehouse = warehouses.open(project, Warehouse.Access.READ);
      opened = project;
    }
    return free.isEmpty() ? warehouse.newSession() : free.pop();
  }

  private synchronized void giveBack(WarehouseSession session, boolean isSound) {
    session.runUnder(session.context().uncancellable());
    free.push(session);
    // If the database server was restarted, the idle sessions are broken too.
    if (!isSound || warehouse == null) {
      closeFree();
    }
  }

  private void closeFree() {
    while (!free.isEmpty()) {
      free.pop().close();
    }
  }

  @Override
  public synchronized void close() {
    closeFree();
    if (warehouse != null) {
      warehouse.close();
      warehouse = null;
    }
  }
}
