package dev.starloom.pgwire.session;

import dev.starloom.engine.Row;
import dev.starloom.error.Failure;
import dev.starloom.pgwire.value.SqlState;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Batches of rows in a temporary file that only this process can read. */
final class RowSpill implements AutoCloseable {
  private final AtomicLong room;
  private final FileChannel file;
  private final Deque<Integer> sizes = new ArrayDeque<>();
  private long written;
  private long read;

  /**
   * @param room the bytes that all of a server's files may still take
   */
  RowSpill(AtomicLong room) {
    this.room = room;
    try {
      file =
          FileChannel.open(
              Files.createTempFile("starloom-cursor", null),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw Failure.of(e);
    }
  }

  void write(List<Row> rows) {
    try {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
        out.writeObject(rows.stream().map(row -> row.values().toArray()).toArray(Object[][]::new));
      }
      written += bytes.size();
      if (room.addAndGet(-bytes.size()) < 0) {
        throw SqlState.LIMIT_EXCEEDED.error(
            "There is no room to keep an open cursor's rows. Fetch them, or close it, before the next statement.");
      }
      sizes.add(bytes.size());
      for (ByteBuffer left = ByteBuffer.wrap(bytes.toByteArray()); left.hasRemaining(); ) {
        file.write(left);
      }
    } catch (IOException e) {
      throw Failure.of(e);
    }
  }

  /** The next batch; null after the last. */
  @Nullable List<Row> read() {
    if (sizes.isEmpty()) {
      return null;
    }
    try {
      ByteBuffer bytes = ByteBuffer.allocate(sizes.remove());
      while (bytes.hasRemaining() && file.read(bytes, read + bytes.position()) > 0) {}
      read += bytes.capacity();
      try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.array()))) {
        return Arrays.stream((Object[][]) in.readObject())
            .map(values -> new Row(Arrays.asList(values)))
            .toList();
      }
    } catch (IOException | ClassNotFoundException e) {
      throw Failure.of(e);
    }
  }

  @Override
  public void close() {
    room.addAndGet(written);
    try {
      file.close();
    } catch (IOException nothingToLose) {
      // Its rows are no longer wanted.
    }
  }
}
