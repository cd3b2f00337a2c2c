package dev.starloom.source.text;

import dev.starloom.source.value.CellParser;
import dev.starloom.source.value.ValueSink;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A few rows whose cells are found but not yet read. They are read a column at a time, since a
 * processor foresees far better what one parser does next than what several do in turn.
 */
final class RowBatch {
  /** So few stay in the cache. */
  private static final int MOST_CELLS = 2048;

  private static final int FEWEST_ROWS = 16;
  private static final int NONE = -1;

  private final boolean[] isEssential;
  private final int width;
  private final long[] spans;
  private final int[] offsets;
  private final @Nullable String[] faults;
  private final @Nullable String[] reasons;
  private final int[] blamed;
  private final BitSet unread = new BitSet();
  private int size;

  /** Of a row's unfit cells, the first in an essential column is blamed, or else the first. */
  RowBatch(boolean[] isEssential) {
    this.isEssential = isEssential;
    width = isEssential.length;
    int capacity = Math.max(FEWEST_ROWS, MOST_CELLS / Math.max(1, width));
    spans = new long[capacity * width];
    offsets = new int[capacity];
    faults = new String[capacity];
    reasons = new String[capacity];
    blamed = new int[capacity];
  }

  int size() {
    return size;
  }

  int capacity() {
    return offsets.length;
  }

  void clear() {
    size = 0;
    unread.clear();
  }

  /** Takes the record's fields at these positions. */
  void add(CsvTokenizer record, int[] positions) {
    int first = size * width;
    for (int column = 0; column < positions.length; column++) {
      spans[first + column] = record.spanOf(positions[column]);
    }
    offsets[size++] = record.offset();
  }

  /** The row last added is no row of its file, so its cells are not read. */
  void faultLast(String fault) {
    markUnread(size - 1);
    faults[size - 1] = fault;
    Arrays.fill(spans, (size - 1) * width, size * width, CsvTokenizer.NO_FIELD);
  }

  private void markUnread(int index) {
    if (!unread.get(index)) {
      unread.set(index);
      faults[index] = null;
      reasons[index] = null;
      blamed[index] = NONE;
    }
  }

  /** Reads a column's cells, of which the first is that of {@code firstRow}. */
  void read(int column, CsvTokenizer records, CellParser parser, ValueSink out, int firstRow) {
    for (int index = 0; index < size; index++) {
      String unfit = records.read(spans[index * width + column], parser, out, firstRow + index);
      if (unfit != null) {
        blame(index, column, unfit);
      }
    }
  }

  /** The same for a column whose one cell a folder's name gives. */
  void read(int column, byte[] cell, CellParser parser, ValueSink out, int firstRow) {
    for (int index = 0; index < size; index++) {
      if (!unread.get(index) || faults[index] == null) {
        String unfit = parser.read(cell, 0, cell.length, out, firstRow + index);
        if (unfit != null) {
          blame(index, column, unfit);
        }
      }
    }
  }

  private void blame(int index, int column, String reason) {
    markUnread(index);
    if (blamed[index] == NONE || (isEssential[column] && !isEssential[blamed[index]])) {
      blamed[index] = column;
      reasons[index] = reason;
    }
  }

  /** The next row from this one on that has a fault or an unfit cell; else -1. */
  int nextUnread(int from) {
    return unread.nextSetBit(from);
  }

  int offsetOf(int index) {
    return offsets[index];
  }

  @Nullable String faultOf(int unreadRow) {
    return faults[unreadRow];
  }

  @Nullable String reasonOf(int unreadRow) {
    return reasons[unreadRow];
  }

  int blamedIn(int unreadRow) {
    return blamed[unreadRow];
  }
}
