package dev.starloom.source.remote;

import dev.starloom.engine.Cancellation;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Words;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Repeats a request that fails with a {@link PassingFault}, after longer and longer pauses. */
record Retries(int most, Cancellation cancellation) {
  private static final long FIRST_PAUSE_MILLIS = 500;
  private static final int MOST_DOUBLINGS = 6;

  /** A server that says when to come back is working, so those waits are counted apart. */
  private static final int MOST_WAITS = 10;

  private static final Duration LONGEST_WAIT = Duration.ofMinutes(15);

  /** One try. */
  interface Attempt<T> {
    T make() throws IOException;
  }

  /** What may be over by the next try. */
  static final class PassingFault extends IOException {
    private static final long serialVersionUID = 1L;
    private final @Nullable Duration retryAfter;

    PassingFault(String message, @Nullable Duration retryAfter) {
      super(message);
      this.retryAfter = retryAfter;
    }

    PassingFault(Throwable cause) {
      super(describe(cause), cause);
      this.retryAfter = null;
    }
  }

  <T> T run(Attempt<T> attempt) throws IOException {
    int retries = 0;
    int waits = 0;
    while (true) {
      cancellation.check();
      try {
        return attempt.make();
      } catch (PassingFault fault) {
        cancellation.check();
        Duration asked = fault.retryAfter;
        if (asked != null && asked.compareTo(LONGEST_WAIT) > 0) {
          throw new IOException(
              fault.getMessage()
                  + ". It asks for a wait of "
                  + Words.count(asked.toMinutes(), "minute")
                  + ", and a run waits 15 at most",
              fault);
        }
        if (asked == null ? retries == most : waits == MOST_WAITS) {
          int tries = 1 + retries + waits;
          throw tries == 1
              ? fault
              : new IOException(fault.getMessage() + " (tried " + tries + " times)", fault);
        }
        if (asked == null) {
          pause(FIRST_PAUSE_MILLIS << Math.min(retries++, MOST_DOUBLINGS));
        } else {
          waits++;
          pause(asked.toMillis());
        }
      }
    }
  }

  private void pause(long millis) {
    CountDownLatch cancelled = new CountDownLatch(1);
    try (Cancellation.Watch unused = cancellation.watch(cancelled::countDown)) {
      boolean unusedIsCancelled = cancelled.await(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  static Failure interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return Failure.of(ErrorCode.CANCELLED, "The read was interrupted.").causedBy(cause);
  }

  /** A fault in words, without a full stop. Java's network faults often have no message. */
  static String describe(Throwable fault) {
    String message = fault.getMessage();
    if (fault instanceof IOException
        && message != null
        && fault.getCause() instanceof PassingFault) {
      return message;
    }
    for (Throwable cause = fault; cause != null; cause = cause.getCause()) {
      if (cause instanceof UnknownHostException || cause instanceof UnresolvedAddressException) {
        return "the host's name is not known";
      }
      if (cause instanceof ConnectException && message == null) {
        message = "the connection was refused";
      }
    }
    return message == null ? "the connection broke" : message.replaceFirst("[.\\s]+$", "");
  }
}
