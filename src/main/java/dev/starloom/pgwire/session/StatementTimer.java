package dev.starloom.pgwire.session;

import dev.starloom.pgwire.value.SqlState;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Ends a session's wait for the engine when the client cancels, or when the statement's time is up.
 * Only waiting counts, so a large result is not cut off because its reader is slow.
 */
public final class StatementTimer {
  private static final long STEP_NANOS = Duration.ofMillis(25).toNanos();

  private volatile boolean isCancelled;
  private volatile boolean isAbandoned;
  private Duration allowed = Duration.ZERO;
  private long waitedNanos;

  /** Waits so long at most for something; null if it has not come. */
  @FunctionalInterface
  interface Poll<T> {
    @Nullable T within(long nanos) throws InterruptedException;
  }

  /** From any thread. */
  public void cancel() {
    isCancelled = true;
  }

  /** From any thread, when the client has gone. */
  public void abandon() {
    isAbandoned = true;
  }

  /** A cancel that came while nothing ran is not meant for what comes next. */
  public void forgetCancel() {
    isCancelled = false;
  }

  void start(Duration limit) {
    allowed = limit;
    waitedNanos = 0;
  }

  /**
   * @param isShortOfRoom asked during a long wait
   */
  <T> T await(Poll<T> poll, BooleanSupplier isShortOfRoom) {
    while (true) {
      if (isCancelled || isAbandoned) {
        throw SqlState.QUERY_CANCELED.error("canceling statement due to user request");
      }
      if (waitedNanos > allowed.toNanos()) {
        throw SqlState.QUERY_CANCELED.error(
            "canceling statement due to statement timeout, after "
                + allowed.toMillis() / 1000.0
                + " s");
      }
      long start = System.nanoTime();
      T result;
      try {
        result = poll.within(STEP_NANOS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw SqlState.QUERY_CANCELED.error("The server is stopping.");
      }
      waitedNanos += System.nanoTime() - start;
      if (result != null) {
        return result;
      }
      if (isShortOfRoom.getAsBoolean()) {
        throw SqlState.OUT_OF_MEMORY.error(
            "The statement was stopped, to leave memory and disk for loads. Narrow it, or try it later.");
      }
    }
  }
}
