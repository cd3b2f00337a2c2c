package dev.starloom.source.text;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts texts into blocks that end with a line, if they can. Small texts share a block. */
public final class CsvBlocks implements AutoCloseable {
  /** One text's part of a block. */
  public record Piece(int textNo, int from, int to, boolean startsText, boolean endsText) {}

  /**
   * The first blocks are small. A wrong guess at a format then shows early, and the compiler has
   * seen blocks end before it sets to work.
   */
  private static final int FIRST_SIZE = 16 << 10;

  private final List<DelimitedText> texts;
  private final int fullSize;
  private int size;
  private int textNo;
  private @Nullable InputStream in;
  private byte[] carried = new byte[0];

  public CsvBlocks(List<DelimitedText> texts, int size) {
    this.texts = texts;
    this.fullSize = size;
  }

  /** Fills a block; no pieces at the end. */
  public List<Piece> fill(byte[] block) {
    List<Piece> pieces = new ArrayList<>();
    int from = 0;
    size = Math.min(fullSize, Math.max(FIRST_SIZE, 2 * size));
    while (textNo < texts.size() && from < size / 2) {
      boolean startsText = in == null;
      System.arraycopy(carried, 0, block, from, carried.length);
      int end = readFrom(from + carried.length, block);
      boolean endsText = end < size;
      int to = endsText ? end : afterLastLine(block, from, end);
      carried = Arrays.copyOfRange(block, to, end);
      pieces.add(new Piece(textNo, from, to, startsText, endsText));
      if (!endsText) {
        break;
      }
      close();
      textNo++;
      from = to;
    }
    return pieces;
  }

  /** In steps, since the JDK copies through a native buffer that should stay in the cache. */
  private int readFrom(int from, byte[] block) {
    try {
      if (in == null) {
        in = texts.get(textNo).opener().open();
      }
      int at = from;
      for (int count = 1; count > 0 && at < size; at += count) {
        count = in.readNBytes(block, at, Math.min(size - at, 1 << 17));
      }
      return at;
    } catch (IOException e) {
      throw texts.get(textNo).file().unreadable(e);
    }
  }

  private static int afterLastLine(byte[] block, int from, int end) {
    for (int at = end; at > from; at--) {
      if (block[at - 1] == '\n' || (at < end && block[at - 1] == '\r')) {
        return at;
      }
    }
    return end;
  }

  @Override
  public void close() {
    try {
      if (in != null) {
        in.close();
      }
    } catch (IOException e) {
      throw texts.get(textNo).file().unreadable(e);
    } finally {
      in = null;
    }
  }
}
