package dev.starloom.source.file;

import dev.starloom.source.typing.Spool;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Walks UTF-8 CSV record by record. It gives what CSV libraries, DuckDB's too, do not: each
 * record's physical line and its exact text, and a bad quote as that record's fault alone.
 */
final class CsvRecords implements AutoCloseable {
  static final int LONGEST_RECORD = 16 << 20;
  private static final int NONE = 256;

  private final SourceFile file;
  private final InputStream in;
  private final byte[] delimiter;
  private final int quote;
  private final int escape;

  private byte[] buffer = new byte[1 << 13];
  private int limit;
  private boolean isDrained;
  private int start;
  private int end;
  private int next;
  private long line;
  private long nextLine = 1;

  private int[] bounds = new int[64];
  private boolean[] escaped = new boolean[32];
  private int count;
  private boolean hasStrayQuote;
  private boolean isUnclosed;
  private int seenBits;

  CsvRecords(SourceFile file, InputStream in, CsvDialect dialect) {
    this.file = file;
    this.in = in;
    this.delimiter = dialect.delimiter().getBytes(StandardCharsets.UTF_8);
    this.quote = dialect.quote().isEmpty() ? NONE : dialect.quote().charAt(0);
    this.escape = dialect.escape().isEmpty() ? NONE : dialect.escape().charAt(0);
  }

  /** Moves to the next record that has any text. */
  boolean next() throws IOException {
    do {
      while (!parse()) {
        if (isDrained) {
          return false;
        }
        refill();
      }
    } while (isBlank());
    return true;
  }

  private void refill() throws IOException {
    int kept = limit - next;
    if (kept >= LONGEST_RECORD) {
      throw file.tooLarge(
          "has a row of more than 16 MB, from line "
              + nextLine
              + ". Is a quote never closed there");
    }
    boolean grows = kept > buffer.length / 2 || (limit > 0 && buffer.length < 1 << 18);
    byte[] into = grows ? new byte[Math.min(LONGEST_RECORD, 4 * buffer.length)] : buffer;
    System.arraycopy(buffer, next, into, 0, kept);
    buffer = into;
    limit = kept + in.readNBytes(buffer, kept, buffer.length - kept);
    isDrained = limit < buffer.length;
    boolean hasMark =
        line == 0
            && limit >= 3
            && buffer[0] == (byte) 0xEF
            && buffer[1] == (byte) 0xBB
            && buffer[2] == (byte) 0xBF;
    next = hasMark ? 3 : 0;
  }

  /** Takes one record, unless the buffer ends before it is known to. */
  private boolean parse() {
    byte[] bytes = buffer;
    int stop = limit;
    int at = next;
    if (at == stop) {
      return false;
    }
    byte separator = delimiter[0];
    int breaks = 0;
    int bits = 0;
    count = 0;
    hasStrayQuote = false;
    isUnclosed = false;
    while (true) {
      int from = at;
      int to = -1;
      boolean isEscaped = false;
      int opening = at;
      while (opening < stop && bytes[opening] == ' ' && separator != ' ') {
        opening++;
      }
      if (opening < stop && bytes[opening] == quote) {
        from = opening + 1;
        for (at = from; at < stop && to < 0; at++) {
          byte each = bytes[at];
          bits |= each;
          if (each == escape
              && at + 1 < stop
              && (bytes[at + 1] == quote || bytes[at + 1] == escape)) {
            isEscaped = true;
            at++;
          } else if (each == quote) {
            to = at;
          } else if (each == '\r' || (each == '\n' && bytes[at - 1] != '\r')) {
            breaks++;
          }
        }
        isUnclosed = to < 0;
      }
      for (; at < stop; at++) {
        byte each = bytes[at];
        if (each == '\n' || each == '\r' || (each == separator && isDelimiterAt(at))) {
          break;
        }
        bits |= each;
        hasStrayQuote |= to >= 0 && each != ' ';
      }
      if (!isDrained && at + delimiter.length >= stop) {
        return false;
      }
      addField(from, to < 0 ? at : to, isEscaped);
      if (at == stop || bytes[at] == '\n' || bytes[at] == '\r') {
        break;
      }
      at += delimiter.length;
    }
    start = next;
    end = at;
    next =
        Math.min(stop, at + (at + 1 < stop && bytes[at] == '\r' && bytes[at + 1] == '\n' ? 2 : 1));
    line = nextLine;
    nextLine += breaks + 1;
    seenBits = bits;
    return true;
  }

  private boolean isDelimiterAt(int at) {
    return delimiter.length == 1
        || Arrays.equals(
            buffer, at, Math.min(limit, at + delimiter.length), delimiter, 0, delimiter.length);
  }

  private void addField(int from, int to, boolean isEscaped) {
    if (count == escaped.length) {
      escaped = Arrays.copyOf(escaped, 2 * count);
      bounds = Arrays.copyOf(bounds, 4 * count);
    }
    bounds[2 * count] = from;
    bounds[2 * count + 1] = to;
    escaped[count++] = isEscaped;
  }

  private boolean isBlank() {
    for (int field = 0; field < count; field++) {
      if (!isBlank(field)) {
        return false;
      }
    }
    return !hasStrayQuote && !isUnclosed;
  }

  boolean isBlank(int field) {
    for (int at = bounds[2 * field]; at < bounds[2 * field + 1]; at++) {
      // 0x1A is the end-of-file mark of old Windows tools.
      if (buffer[at] != ' ' && buffer[at] != '\t' && buffer[at] != 0x1A) {
        return false;
      }
    }
    return true;
  }

  long line() {
    return line;
  }

  /** The number of the line after this record. */
  long nextLine() {
    return nextLine;
  }

  int fieldCount() {
    return count;
  }

  boolean hasStrayQuote() {
    return hasStrayQuote;
  }

  boolean isUnclosed() {
    return isUnclosed;
  }

  boolean lacksLineEnd() {
    return end == next;
  }

  void requireUtf8() {
    if (seenBits < 0) {
      try {
        StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(buffer, start, end - start));
      } catch (CharacterCodingException e) {
        throw file.wrongEncoding(", line " + line + ",").causedBy(e);
      }
    }
  }

  String field(int field) {
    int from = bounds[2 * field];
    String text = new String(buffer, from, bounds[2 * field + 1] - from, StandardCharsets.UTF_8);
    if (!escaped[field]) {
      return text;
    }
    StringBuilder plain = new StringBuilder();
    for (int at = 0; at < text.length(); at++) {
      boolean escapes =
          text.charAt(at) == escape
              && at + 1 < text.length()
              && (text.charAt(at + 1) == quote || text.charAt(at + 1) == escape);
      plain.append(text.charAt(escapes ? ++at : at));
    }
    return plain.toString();
  }

  List<String> fields() {
    return IntStream.range(0, count).mapToObj(this::field).toList();
  }

  void copyField(int field, Spool spool) {
    if (field >= count || escaped[field]) {
      spool.text(field >= count ? null : field(field));
    } else {
      spool.text(buffer, bounds[2 * field], bounds[2 * field + 1]);
    }
  }

  String raw() {
    return new String(buffer, start, end - start, StandardCharsets.UTF_8);
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
