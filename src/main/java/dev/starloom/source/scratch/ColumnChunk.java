package dev.starloom.source.scratch;

import dev.starloom.source.value.ByteWords;
import dev.starloom.source.value.ValueSink;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Consumer;

/** One column of a row group: it collects values, and encodes them as Parquet's pages. */
public final class ColumnChunk implements ValueSink {
  private static final int DATA_PAGE = 0;
  private static final int DICTIONARY_PAGE = 2;
  private static final int PLAIN = 0;
  private static final int RUNS = 3;
  private static final int DELTAS = 5;
  private static final int CODES = 8;
  private static final int DELTAS_PER_BLOCK = 1024;

  private final ParquetType storage;
  private final boolean holdsBytes;

  /** All that comes before the data page's body, which is {@link #page} and {@link #texts}. */
  private final ByteSink front = new ByteSink();

  private final ByteSink page = new ByteSink();

  /** The values that are bytes, each after its length. */
  private final ByteSink texts = new ByteSink();

  /** The values that are not NULL. For bytes, where they start and end in {@link #texts}. */
  private long[] values = new long[Long.SIZE];

  /** The rows before {@link #nextRow} that have no value. */
  private final BitSet absent = new BitSet();

  private int nextRow;
  private int rows;
  private int present;
  private int dictionarySize;
  private int encoding;
  private long least;
  private long most;
  private boolean isRising;
  private long[] lostDigits = {};

  /** What a thread's chunks share while they encode. */
  static final class EncodingBuffers {
    private final long[] deltas = new long[DELTAS_PER_BLOCK];
    private final DictionaryEncoder dictionary = new DictionaryEncoder();
  }

  ColumnChunk(ParquetType storage) {
    this.storage = storage;
    this.holdsBytes = storage.holdsBytes();
  }

  static int from(long text) {
    return (int) (text >>> Integer.SIZE);
  }

  static int to(long text) {
    return (int) text;
  }

  void clear() {
    nextRow = 0;
    present = 0;
    absent.clear();
    texts.clear();
  }

  /** Rows come in order. */
  @Override
  public void add(int row, long value) {
    if (holdsBytes) {
      texts.fixed(Long.BYTES, Integer.BYTES);
      texts.fixed(Long.reverseBytes(value), Long.BYTES);
      append(row, lastBytes(Long.BYTES));
    } else {
      append(row, value);
    }
  }

  @Override
  public void add(int row, byte[] bytes, int from, int to) {
    texts.addText(bytes, from, to);
    append(row, lastBytes(to - from));
  }

  private long lastBytes(int count) {
    return ((long) (texts.size() - count) << Integer.SIZE) | texts.size();
  }

  private void append(int row, long value) {
    if (row != nextRow) {
      absent.set(nextRow, row);
    }
    if (present == values.length) {
      values = Arrays.copyOf(values, 2 * present);
    }
    values[present++] = value;
    nextRow = row + 1;
  }

  /**
   * Without this, lost digits are not kept. Several columns may share the array, in which row
   * numbers wrap around.
   */
  public void keepLostDigitsIn(long[] byRow) {
    lostDigits = byRow;
  }

  @Override
  public void addLostDigits(int row, long lost) {
    if (lostDigits.length > 0) {
      int at = row % lostDigits.length;
      lostDigits[at] = lostDigits[at] * 1_000_003 + lost;
    }
  }

  /** A row's whole number, or 0 if it has none. */
  public long valueAt(int row) {
    if (row >= nextRow || absent.get(row)) {
      return 0;
    }
    return values[absent.isEmpty() ? row : row - absent.get(0, row).cardinality()];
  }

  /** Adds a number to the first values. */
  public void shift(int count, long by) {
    for (int row = 0; row < count; row++) {
      values[row] += by;
    }
  }

  /** Encodes so many rows. */
  void encode(int count, EncodingBuffers scratch) {
    rows = count;
    absent.set(nextRow, rows);
    front.clear();
    page.clear();
    isRising = present == rows;
    int distinct =
        holdsBytes && present > 0
            ? scratch.dictionary.encode(values, present, texts.array(), page)
            : 0;
    if (distinct > 0) {
      addHeader(DICTIONARY_PAGE, 7, page.size(), header -> header.i32(1, distinct).i32(2, PLAIN));
      front.add(page);
    }
    dictionarySize = front.size();
    page.clear();
    addPresence();
    encoding = distinct > 0 ? CODES : storage.isWhole() && present > 0 ? DELTAS : PLAIN;
    if (encoding == CODES) {
      scratch.dictionary.addCodes(present, page);
    } else if (encoding == DELTAS) {
      measure();
      addDeltas(scratch.deltas);
    } else if (!holdsBytes) {
      page.fixed(values, present, 0, Long.BYTES);
    }
    addHeader(
        DATA_PAGE,
        5,
        page.size() + plainTextSize(),
        header -> header.i32(1, rows).i32(2, encoding).i32(3, RUNS).i32(4, RUNS));
  }

  private void measure() {
    long low = Long.MAX_VALUE;
    long high = Long.MIN_VALUE;
    for (int i = 0; i < present; i++) {
      low = Math.min(low, values[i]);
      high = Math.max(high, values[i]);
    }
    least = low;
    most = high;
  }

  /** Whether each row has a value: one run if all are alike, else a bit each. */
  private void addPresence() {
    ByteSink levels = new ByteSink();
    if (present == rows || present == 0) {
      levels.unsigned(2L * rows);
      levels.add(present == 0 ? 0 : 1);
    } else {
      BitSet bits = (BitSet) absent.clone();
      bits.flip(0, rows);
      int size = (rows + 7) / 8;
      levels.unsigned(2L * size + 1);
      levels.add(Arrays.copyOf(bits.toByteArray(), size), 0, size);
    }
    page.fixed(levels.size(), Integer.BYTES);
    page.add(levels);
  }

  public boolean hasNulls() {
    return present < rows;
  }

  /** Widths are whole bytes, which costs a little space and saves packing bits. */
  private void addDeltas(long[] deltas) {
    page.unsigned(DELTAS_PER_BLOCK);
    page.unsigned(1);
    page.unsigned(present);
    page.signed(values[0]);
    for (int start = 1; start < present; start += DELTAS_PER_BLOCK) {
      addBlock(start, Math.min(DELTAS_PER_BLOCK, present - start), deltas);
    }
  }

  private void addBlock(int start, int count, long[] deltas) {
    long low = Long.MAX_VALUE;
    long high = Long.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      long delta = values[start + i] - values[start + i - 1];
      deltas[i] = delta;
      low = Math.min(low, delta);
      high = Math.max(high, delta);
    }
    Arrays.fill(deltas, count, DELTAS_PER_BLOCK, low);
    isRising &= low > 0;
    int width = Long.BYTES - Long.numberOfLeadingZeros(high - low) / Byte.SIZE;
    page.signed(low);
    page.add(width * Byte.SIZE);
    page.fixed(deltas, width == 0 ? 0 : DELTAS_PER_BLOCK, low, width);
  }

  private void addHeader(int kind, int headerField, int size, Consumer<ThriftWriter> header) {
    ThriftWriter.write(
        front, fields -> fields.i32(1, kind).i32(2, size).i32(3, size).struct(headerField, header));
  }

  /** Whether the encoded numbers rise from row to row, starting above this one. */
  public boolean risesFrom(long before) {
    // Within this span no difference overflows.
    return isRising && encoding == DELTAS && least > before && most - least >= 0;
  }

  public long most() {
    return most;
  }

  /** Makes each row's hash depend on its value too. Every row must have one. */
  public void mixInto(long[] hashes) {
    byte[] text = texts.array();
    for (int row = 0; row < present; row++) {
      long value = values[row];
      hashes[row] =
          holdsBytes
              ? ByteWords.mix(hashes[row], text, from(value), to(value))
              : ByteWords.mix(hashes[row], value);
    }
  }

  private int plainTextSize() {
    return encoding == CODES ? 0 : texts.size();
  }

  int size() {
    return front.size() + page.size() + plainTextSize();
  }

  void writeTo(OutputStream out) throws IOException {
    front.writeTo(out);
    page.writeTo(out);
    if (encoding != CODES) {
      texts.writeTo(out);
    }
  }

  /** Writes the footer's entry for the pages, which start at {@code offset} in the file. */
  void describe(ThriftWriter entry, byte[] name, long offset) {
    entry
        .i64(2, offset)
        .struct(
            3,
            facts -> {
              facts
                  .i32(1, storage.physicalType())
                  .list(2, ThriftWriter.INT, 1, out -> out.signed(encoding))
                  .list(3, ThriftWriter.BINARY, 1, out -> ThriftWriter.binary(out, name))
                  .i32(4, 0)
                  .i64(5, rows)
                  .i64(6, size())
                  .i64(7, size())
                  .i64(9, offset + dictionarySize);
              if (dictionarySize > 0) {
                facts.i64(11, offset);
              }
              facts.struct(12, this::describeValues);
            });
  }

  private void describeValues(ThriftWriter statistics) {
    statistics.i64(3, rows - present);
    if (encoding == DELTAS) {
      statistics.binary(5, bytesOf(most)).binary(6, bytesOf(least));
    }
  }

  private static byte[] bytesOf(long number) {
    return ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(number).array();
  }
}
