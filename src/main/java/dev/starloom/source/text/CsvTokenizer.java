package dev.starloom.source.text;

import static dev.starloom.source.value.ByteWords.ONES;
import static dev.starloom.source.value.ByteWords.TOP_BITS;
import static dev.starloom.source.value.ByteWords.below;

import dev.starloom.source.store.SourceFile;
import dev.starloom.source.value.ByteWords;
import dev.starloom.source.value.CellParser;
import dev.starloom.source.value.ValueSink;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Walks UTF-8 CSV record by record. It gives what CSV libraries, DuckDB's too, do not: each
 * record's physical line and its exact text, and a bad quote as that record's fault alone.
 */
public final class CsvTokenizer implements AutoCloseable {
  public static final int LONGEST_RECORD = 16 << 20;
  public static final int MOST_COLUMNS = 4_000;
  private static final int USUAL_BUFFER = 512 << 10;
  private static final int NONE = 256;

  // How a field is written. A span has that in its lowest bits, below its start and end.
  private static final int BARE = 0;
  private static final int QUOTED = 1;
  private static final int ESCAPED = 2;
  private static final int KIND_BITS = 2;

  /** The span of a field that a record lacks. It reads as NULL. */
  static final long NO_FIELD = 0;

  /** NULs, tabs and line ends come before this. */
  private static final int FIRST_ORDINARY = '\r' + 1;

  private final SourceFile file;
  private final InputStream in;
  private final byte[] delimiter;
  private final int quote;
  private final int escape;
  private final boolean isScratch;

  /** The delimiter, if it is one byte that ends no line. */
  private final int loneSeparator;

  // Words full of the delimiter's first byte, the quote and the escape.
  private final long separators;
  private final long quotes;
  private final long escapes;

  private byte[] buffer = new byte[1 << 13];
  private int limit;
  private boolean isDrained;
  private int start;
  private int end;
  private int next;
  private long line;
  private long nextLine = 1;

  private long[] spans = new long[32];
  private byte[] unescaped = {};
  private int count;
  private boolean hasStrayQuote;
  private boolean isUnclosed;
  private int lineBreaks;

  /** The record's bytes and maybe a few more, or-ed together. */
  private long seenBits;

  public CsvTokenizer(SourceFile file, InputStream in, CsvDialect dialect) {
    this.file = file;
    this.in = in;
    this.isScratch = dialect.isScratch();
    this.delimiter = dialect.delimiter().getBytes(StandardCharsets.UTF_8);
    this.quote = dialect.quote().isEmpty() ? NONE : dialect.quote().charAt(0);
    this.escape = dialect.escape().isEmpty() ? NONE : dialect.escape().charAt(0);
    this.loneSeparator = delimiter.length == 1 && delimiter[0] != '\n' ? delimiter[0] : NONE;
    this.separators = ONES * (delimiter[0] & 0xFF);
    this.quotes = ONES * (quote & 0xFF);
    this.escapes = ONES * (escape & 0xFF);
  }

  /** Walks a piece of a text that is in memory, and comes after so many lines. */
  CsvTokenizer(
      SourceFile file, byte[] block, CsvBlocks.Piece piece, CsvDialect dialect, long linesBefore) {
    this(file, InputStream.nullInputStream(), dialect);
    buffer = block;
    limit = piece.to();
    next = piece.startsText() && !isScratch ? afterMark(block, piece.from(), limit) : piece.from();
    nextLine = linesBefore + 1;
    isDrained = piece.endsText();
  }

  /** Moves to the piece's next whole record. */
  boolean nextInBlock() {
    while (parse()) {
      requireShort(end - start, line);
      if (isScratch || !isBlank()) {
        return true;
      }
    }
    requireShort(limit - next, nextLine);
    return false;
  }

  /** Where the record starts in its block. */
  int offset() {
    return start;
  }

  /** Moves to the record at an {@link #offset}, and loses count of the lines. */
  void moveTo(int offset) {
    next = offset;
    parse();
  }

  /** What follows the piece's last whole record. */
  byte[] unfinished() {
    return Arrays.copyOfRange(buffer, next, limit);
  }

  private void requireShort(int size, long fromLine) {
    if (size >= LONGEST_RECORD && !isScratch) {
      throw file.tooLarge(
          "has a row of more than 16 MB, from line "
              + fromLine
              + (quote == NONE ? "" : ". A quote there may never be closed"));
    }
  }

  /** Moves to the next record that has any text. */
  public boolean next() throws IOException {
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
    requireShort(kept, nextLine);
    boolean grows = kept > buffer.length / 2 || (limit > 0 && buffer.length < USUAL_BUFFER);
    byte[] into = grows ? new byte[Math.min(LONGEST_RECORD, 4 * buffer.length)] : buffer;
    System.arraycopy(buffer, next, into, 0, kept);
    buffer = into;

    limit = kept + in.readNBytes(buffer, kept, buffer.length - kept);
    isDrained = limit < buffer.length;
    next = line == 0 ? afterMark(buffer, 0, limit) : 0;
  }

  /** Skips a byte order mark. */
  static int afterMark(byte[] text, int at, int to) {
    boolean hasMark =
        to >= at + 3
            && text[at] == (byte) 0xEF
            && text[at + 1] == (byte) 0xBB
            && text[at + 2] == (byte) 0xBF;
    return hasMark ? at + 3 : at;
  }

  /** Takes one record, unless the buffer ends before it is known to. */
  private boolean parse() {
    byte[] bytes = buffer;
    int stop = limit;
    int at = next;
    if (at == stop) {
      return false;
    }
    lineBreaks = 0;
    seenBits = 0;
    count = 0;
    hasStrayQuote = false;
    isUnclosed = false;
    while (true) {
      int from = at;
      int opening = at < stop && (bytes[at] == quote || bytes[at] == ' ') ? quoteFrom(at) : -1;
      if (opening >= 0) {
        at = afterQuotedField(opening + 1);
      } else {
        at = seek(at, separators);
        if (at < stop && bytes[at] == loneSeparator) {
          addField(from, at++, BARE);
          continue;
        }
        while (at < stop && !endsField(at)) {
          at = seek(at + 1, separators);
        }
        addField(from, at, BARE);
      }
      if (at == stop || bytes[at] == '\n' || bytes[at] == '\r') {
        break;
      }
      at += delimiter.length;
    }
    if (!isDrained && (at == stop || (at + 1 == stop && bytes[at] == '\r'))) {
      return false;
    }
    start = next;
    end = at;
    next = afterLineEnd(at);
    line = nextLine;
    nextLine += lineBreaks + 1;
    return true;
  }

  /** Where a field's opening quote is, which may follow spaces; -1 if it has none. */
  private int quoteFrom(int from) {
    int at = from;
    while (at < limit && buffer[at] == ' ' && delimiter[0] != ' ') {
      at++;
    }
    return at < limit && buffer[at] == quote ? at : -1;
  }

  private boolean endsField(int at) {
    byte each = buffer[at];
    return (each == delimiter[0] && isDelimiterAt(at)) || each == '\n' || each == '\r';
  }

  private int afterQuotedField(int from) {
    byte[] bytes = buffer;
    int kind = QUOTED;
    int at = from;
    for (; (at = seek(at, quotes, escapes)) < limit; at++) {
      byte each = bytes[at];
      if (each == escape && at + 1 < limit && (bytes[at + 1] == quote || bytes[at + 1] == escape)) {
        kind = ESCAPED;
        at++;
      } else if (each == quote) {
        break;
      } else if (each == '\r' || (each == '\n' && bytes[at - 1] != '\r')) {
        lineBreaks++;
      }
    }
    addField(from, at, kind);
    isUnclosed = at == limit;
    for (at = Math.min(limit, at + 1); at < limit && !endsField(at); at++) {
      seenBits |= bytes[at];
      hasStrayQuote |= bytes[at] != ' ';
    }
    return at;
  }

  private int afterLineEnd(int at) {
    boolean isPair = at + 1 < limit && buffer[at] == '\r' && buffer[at + 1] == '\n';
    return Math.min(limit, at + (isPair ? 2 : 1));
  }

  private int seek(int from, long ones) {
    return seek(from, ones, ones);
  }

  /** Where the next control character is, or a byte that one of two words is full of. */
  private int seek(int from, long ones, long others) {
    byte[] bytes = buffer;
    for (int at = from; at < limit; at += Long.BYTES) {
      long word = at + Long.BYTES <= bytes.length ? ByteWords.get(bytes, at) : lastWord(at);
      seenBits |= word;
      long found = below(word, FIRST_ORDINARY) | below(word ^ ones, 1) | below(word ^ others, 1);
      if (found != 0) {
        return Math.min(limit, at + ByteWords.before(found));
      }
    }
    return limit;
  }

  private long lastWord(int at) {
    return ByteWords.get(Arrays.copyOfRange(buffer, at, at + Long.BYTES), 0);
  }

  private boolean isDelimiterAt(int at) {
    return delimiter.length == 1
        || Arrays.equals(
            buffer, at, Math.min(limit, at + delimiter.length), delimiter, 0, delimiter.length);
  }

  private void addField(int from, int to, int kind) {
    if (count == spans.length) {
      makeRoomForFields();
    }
    spans[count++] = ((long) from << (Integer.SIZE + 1)) | ((long) to << KIND_BITS) | kind;
  }

  private static int from(long span) {
    return (int) (span >>> (Integer.SIZE + 1));
  }

  private static int to(long span) {
    return (int) (span >>> KIND_BITS) & Integer.MAX_VALUE;
  }

  private void makeRoomForFields() {
    if (count == MOST_COLUMNS && !isScratch) {
      throw file.tooLarge("has more than " + MOST_COLUMNS + " columns in line " + nextLine);
    }
    spans = Arrays.copyOf(spans, isScratch ? 2 * count : Math.min(MOST_COLUMNS, 2 * count));
  }

  private boolean isBlank() {
    for (int field = 0; field < count; field++) {
      if (!isBlank(field)) {
        return false;
      }
    }
    return !hasStrayQuote && !isUnclosed;
  }

  public boolean isBlank(int field) {
    for (int at = from(spans[field]); at < to(spans[field]); at++) {
      // 0x1A is the end-of-file mark of old Windows tools.
      if (buffer[at] != ' ' && buffer[at] != '\t' && buffer[at] != 0x1A) {
        return false;
      }
    }
    return true;
  }

  /** Passes lines without looking at their fields, up to one on which a record starts. */
  public void skipToLine(long wanted) throws IOException {
    for (int at = next; nextLine < wanted; ) {
      at = seek(at, 0);
      if (!isDrained && at + 1 >= limit) {
        refill();
        at = next;
      } else if (at == limit) {
        throw new EOFException();
      } else if (buffer[at] == '\n' || buffer[at] == '\r') {
        at = afterLineEnd(at);
        next = at;
        line = nextLine++;
      } else {
        at++;
      }
    }
  }

  public long line() {
    return line;
  }

  /** The number of the line after this record. */
  public long nextLine() {
    return nextLine;
  }

  public int fieldCount() {
    return count;
  }

  public boolean hasStrayQuote() {
    return hasStrayQuote;
  }

  public boolean isUnclosed() {
    return isUnclosed;
  }

  public boolean lacksLineEnd() {
    return end == next;
  }

  public void requireUtf8() {
    if ((seenBits & TOP_BITS) != 0 && !Utf8.isValid(buffer, start, end)) {
      throw file.wrongEncoding(", line " + line + ",");
    }
  }

  /** Where a field lies in the block, which stays true after the record is left. */
  long spanOf(int field) {
    return field < count ? spans[field] : NO_FIELD;
  }

  /** Has a parser read the field at a span, unless it is NULL. */
  @Nullable String read(long span, CellParser parser, ValueSink out, int row) {
    if (isNull(span)) {
      return null;
    }
    boolean isEscaped = (span & ESCAPED) != 0;
    int to = isEscaped ? unescape(span) : to(span);
    return parser.read(isEscaped ? unescaped : buffer, isEscaped ? 0 : from(span), to, out, row);
  }

  /** An empty field without quotes is NULL in any file. */
  static boolean isNull(long span) {
    return from(span) == to(span) && (span & (QUOTED | ESCAPED)) == 0;
  }

  boolean startsWithDigit(int field) {
    long span = spanOf(field);
    return from(span) < to(span) && buffer[from(span)] >= '0' && buffer[from(span)] <= '9';
  }

  /** A field of a scratch file that is known to be digits. */
  long number(int field) {
    long number = 0;
    for (int at = from(spans[field]); at < to(spans[field]); at++) {
      number = number * 10 + (buffer[at] - '0');
    }
    return number;
  }

  /** Puts a field's text in {@link #unescaped}, and gives its length. */
  private int unescape(long span) {
    int to = to(span);
    if (unescaped.length < to - from(span)) {
      unescaped = new byte[2 * (to - from(span))];
    }
    int length = 0;
    for (int at = from(span); at < to; at++) {
      boolean isEscape =
          buffer[at] == escape
              && at + 1 < to
              && (buffer[at + 1] == quote || buffer[at + 1] == escape);
      unescaped[length++] = buffer[isEscape ? ++at : at];
    }
    return length;
  }

  public String field(int field) {
    long span = spans[field];
    if ((span & ESCAPED) == 0) {
      return new String(buffer, from(span), to(span) - from(span), StandardCharsets.UTF_8);
    }
    int length = unescape(span);
    return new String(unescaped, 0, length, StandardCharsets.UTF_8);
  }

  public List<String> fields() {
    return IntStream.range(0, count).mapToObj(this::field).toList();
  }

  public String recordText() {
    return new String(buffer, start, end - start, StandardCharsets.UTF_8);
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
