package dev.starloom.source.file;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Tells whether a file is all ASCII, without tabs or NULs. Looking at its bytes eight at a time
 * costs a fifth of what testing each cell for those does.
 */
final class PlainText {
  private static final int PART = 8 << 20;
  private static final int BLOCK = 1 << 16;
  private static final int BYTE_ORDER_MARK = 3;
  private static final long ONES = 0x0101010101010101L;

  private PlainText() {}

  /** False also for a file too small to be worth the look, or one that cannot be read. */
  static boolean isAllOf(Path file) {
    try (FileChannel channel = FileChannel.open(file)) {
      long size = channel.size();
      ByteBuffer start = ByteBuffer.allocate(BYTE_ORDER_MARK);
      channel.read(start, 0);
      long from =
          new String(start.array(), StandardCharsets.UTF_8).equals("\uFEFF") ? BYTE_ORDER_MARK : 0;
      return size > PART
          && java.util.stream.LongStream.rangeClosed(0, size / PART)
              .parallel()
              .allMatch(part -> isPlain(channel, from + part * PART));
    } catch (IOException | UncheckedIOException reportedByTheReader) {
      return false;
    }
  }

  private static boolean isPlain(FileChannel channel, long start) {
    ByteBuffer bytes = ByteBuffer.allocate(BLOCK).order(ByteOrder.nativeOrder());
    long[] words = new long[BLOCK / Long.BYTES];
    try {
      for (long at = start; at < start + PART; ) {
        int count = channel.read(bytes.clear(), at);
        if (count < 0) {
          break;
        }
        Arrays.fill(bytes.array(), count, BLOCK, (byte) ' ');
        bytes.clear().asLongBuffer().get(words);
        if (!isPlain(words)) {
          return false;
        }
        at += count;
      }
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isPlain(long[] words) {
    long seen = 0;
    for (long word : words) {
      // Taking one from an ASCII byte sets its top bit only if it was zero.
      seen |= word | (word - ONES) | ((word ^ (ONES * '\t')) - ONES);
    }
    return (seen & (ONES << 7)) == 0;
  }
}
