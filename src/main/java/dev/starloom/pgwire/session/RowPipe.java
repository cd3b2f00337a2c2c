package dev.starloom.pgwire.session;

import dev.starloom.cube.Cubes;
import dev.starloom.engine.Cancellation;
import dev.starloom.engine.Row;
import dev.starloom.engine.RowSink;
import dev.starloom.error.Failure;
import dev.starloom.pgwire.value.PgError;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A query's rows, on their way from the thread that runs it to the session's. It holds few. */
final class RowPipe implements AutoCloseable {
  private static final int BATCH_BYTES = 256 << 10;
  private static final int BYTES_PER_VALUE = 32;

  private final BlockingQueue<Batch> batches = new ArrayBlockingQueue<>(4);
  private final Cancellation cancellation = new Cancellation();
  private final StatementTimer timer;
  private final BooleanSupplier isShortOfRoom;
  private Iterator<Row> current = Collections.emptyIterator();
  private boolean hasEnded;
  private @Nullable RowSpill spill;

  /** Why the rows broke off, so that they never seem to have ended. */
  private @Nullable RuntimeException failure;

  /** The last batch may carry what the query failed with. */
  private record Batch(List<Row> rows, boolean isLast, @Nullable RuntimeException failure) {}

  RowPipe(StatementTimer timer, BooleanSupplier isShortOfRoom) {
    this.timer = timer;
    this.isShortOfRoom = isShortOfRoom;
  }

  Cancellation cancellation() {
    return cancellation;
  }

  /** Runs the query, on the other thread, and says whether it ended well. */
  boolean fill(Consumer<RowSink> query) {
    class Batcher implements RowSink {
      private List<Row> rows = new ArrayList<>();
      private long bytes;

      @Override
      public void accept(Row row) {
        rows.add(row);
        for (Object value : row.values()) {
          bytes += BYTES_PER_VALUE + (value instanceof String text ? text.length() : 0);
        }
        if (bytes > BATCH_BYTES) {
          put(new Batch(rows, /* isLast= */ false, null));
          cancellation.check();
          rows = new ArrayList<>(rows.size());
          bytes = 0;
        }
      }
    }
    Batcher batcher = new Batcher();
    try {
      cancellation.check();
      query.accept(batcher);
      put(new Batch(batcher.rows, /* isLast= */ true, null));
      return true;
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      put(
          new Batch(
              List.of(), /* isLast= */ true, e instanceof PgError error ? error : Failure.of(e)));
      return false;
    }
  }

  private void put(Batch batch) {
    try {
      while (cancellation.reason().isEmpty() && !batches.offer(batch, 50, TimeUnit.MILLISECONDS)) {}
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      cancellation.cancel(Cubes.CANCELLED);
    }
  }

  /** Waits until there is a row, or it is known that there is none. */
  boolean hasNext() {
    while (!current.hasNext()) {
      if (failure != null) {
        throw failure;
      }
      List<Row> rows = spill != null ? spill.read() : hasEnded ? null : take();
      if (rows == null) {
        return false;
      }
      current = rows.iterator();
    }
    return true;
  }

  Row next() {
    return current.next();
  }

  private List<Row> take() {
    Batch batch = timer.await(nanos -> batches.poll(nanos, TimeUnit.NANOSECONDS), isShortOfRoom);
    hasEnded = batch.isLast();
    failure = batch.failure();
    if (failure != null) {
      throw failure;
    }
    return batch.rows();
  }

  /** Whether its query has yet to end. */
  boolean isFlowing() {
    return !hasEnded;
  }

  /** Lets the query run to its end, by keeping the rows that have not been fetched in a file. */
  void spill(AtomicLong room) {
    if (!hasEnded) {
      try {
        spill = new RowSpill(room);
        while (!hasEnded) {
          spill.write(take());
        }
      } catch (RuntimeException e) {
        close();
        failure = e;
        throw e;
      }
    }
  }

  @Override
  public void close() {
    if (!hasEnded) {
      cancellation.cancel(Cubes.CANCELLED);
      hasEnded = true;
      batches.clear();
    }
    current = Collections.emptyIterator();
    if (spill != null) {
      spill.close();
      spill = null;
    }
  }
}
