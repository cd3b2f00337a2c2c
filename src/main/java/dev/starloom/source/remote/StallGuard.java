package dev.starloom.source.remote;

import dev.starloom.engine.Cancellation;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Aborts a transfer that is cancelled, or that makes no progress for too long. A limit on its whole
 * time would refuse large files.
 */
final class StallGuard implements AutoCloseable {
  private final Duration patience;
  private final Runnable abort;
  private final Cancellation.Watch watch;
  private CompletableFuture<Boolean> alarm = new CompletableFuture<>();
  private boolean isClosed;
  private volatile long lastProgress = System.nanoTime();
  private volatile boolean hasStalled;

  StallGuard(Duration patience, Cancellation cancellation, Runnable abort) {
    this.patience = patience;
    this.abort = abort;
    this.watch = cancellation.watch(abort);
    check();
  }

  void noteProgress() {
    lastProgress = System.nanoTime();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The alarm never fails.
  private synchronized void check() {
    long left = patience.toNanos() - (System.nanoTime() - lastProgress);
    if (isClosed) {
      return;
    }
    if (left <= 0) {
      hasStalled = true;
      CompletableFuture.runAsync(abort);
      return;
    }
    alarm = new CompletableFuture<Boolean>().completeOnTimeout(true, left, TimeUnit.NANOSECONDS);
    alarm.thenRun(this::check);
  }

  /** What broke the transfer off: its own fault, unless that was only the abort. */
  Retries.PassingFault explain(Throwable fault) {
    return hasStalled
        ? new Retries.PassingFault(
            "the server was silent for " + patience.toSeconds() + " s", /* retryAfter= */ null)
        : new Retries.PassingFault(fault);
  }

  @Override
  public void close() {
    watch.close();
    synchronized (this) {
      isClosed = true;
      alarm.complete(false);
    }
  }
}
