package dev.starloom.source.format.nested;

import dev.starloom.source.store.SourceFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows that take values from what encloses their records. They wait for its end, since the value
 * may come after them, or twice.
 */
final class WaitingRows {
  private static final int MOST_MB = 32;
  private static final int BYTES_PER_CELL = 48;

  private final List<WaitingRow> rows = new ArrayList<>();

  /** For each level, the first of the rows within what is open there. */
  private final int[] starts;

  private long bytes;

  private static final class WaitingRow {
    final long line;
    final int character;
    final @Nullable String[] cells;
    @Nullable String fault;

    WaitingRow(long line, int character, @Nullable String fault, @Nullable String[] cells) {
      this.line = line;
      this.character = character;
      this.fault = fault;
      this.cells = cells;
    }
  }

  WaitingRows(int levels) {
    starts = new int[levels];
  }

  int size() {
    return rows.size();
  }

  void open(int level) {
    starts[level] = rows.size();
  }

  void add(long line, int character, @Nullable String fault, @Nullable String[] cells) {
    rows.add(new WaitingRow(line, character, fault, cells.clone()));
    for (String cell : cells) {
      bytes += BYTES_PER_CELL + (cell == null ? 0 : cell.length());
    }
  }

  void requireFew(SourceFile file) {
    if (bytes > MOST_MB << 20) {
      throw file.tooLarge(
          "has more than %d MB of records, from line %d on, before a value that a path with ../ takes from around them"
              .formatted(MOST_MB, rows.get(0).line));
    }
  }

  /** Gives the rows within what is open at a level some of its cells, and its fault. */
  void fill(int level, BitSet columns, @Nullable String[] cells, @Nullable String fault) {
    for (WaitingRow row : rows.subList(starts[level], rows.size())) {
      for (int at = columns.nextSetBit(0); at >= 0; at = columns.nextSetBit(at + 1)) {
        row.cells[at] = cells[at];
      }
      row.fault = row.fault == null ? fault : row.fault;
    }
  }

  void release(RowTaker taker) throws IOException {
    for (WaitingRow row : rows) {
      taker.take(row.line, row.character, row.fault, row.cells);
    }
    rows.clear();
    bytes = 0;
    Arrays.fill(starts, 0);
  }
}
