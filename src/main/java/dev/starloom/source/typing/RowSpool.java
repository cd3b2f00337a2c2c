package dev.starloom.source.typing;

import dev.starloom.source.scratch.ScratchCsv;
import dev.starloom.source.text.CsvLayout;
import dev.starloom.source.text.DelimitedText;
import dev.starloom.source.value.Masking;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes the rows of a reader that is not CSV's to a scratch file, which is parsed as CSV is. */
public final class RowSpool implements AutoCloseable {
  private final Path file;
  private final ScratchCsv spool;
  private final int width;
  private final Map<Integer, Masking.ColumnMask> masks = new TreeMap<>();
  private List<String> names = List.of();

  public RowSpool(ReadContext context) throws IOException {
    this(context.scratchFile(".csv"), context.columns().size());
    names = context.columnNames();
    IntStream.range(0, width)
        .forEach(at -> context.masking().of(names.get(at)).ifPresent(mask -> masks.put(at, mask)));
  }

  public RowSpool(Path file, int width) throws IOException {
    this.file = file;
    this.spool = new ScratchCsv(file);
    this.width = width;
  }

  /**
   * Adds a row.
   *
   * @param fault why the reader itself refuses the row, if it does
   */
  public void add(int fileNo, long line, @Nullable String fault, @Nullable String[] cells)
      throws IOException {
    if (masks.isEmpty()) {
      write(fileNo, line, fault, cells);
    } else if (fault != null) {
      // Any cell may be the one to mask, and so may what the reader quotes.
      write(fileNo, line, fault.replaceAll("'.*'|\".*\"", "..."), new String[cells.length]);
    } else {
      writeMasked(fileNo, line, cells);
    }
  }

  private void writeMasked(int fileNo, long line, @Nullable String[] cells) throws IOException {
    @Nullable String[] masked = cells.clone();
    String fault = null;
    for (Map.Entry<Integer, Masking.ColumnMask> each : masks.entrySet()) {
      int at = each.getKey();
      Masking.ColumnMask mask = each.getValue();
      String cell = cells[at];
      masked[at] = null;
      String unfit = cell == null ? null : mask.read(cell, kept -> masked[at] = mask.marked(kept));
      fault = unfit == null ? fault : names.get(at) + " " + unfit;
    }
    write(fileNo, line, fault, masked);
  }

  private void write(int fileNo, long line, @Nullable String fault, @Nullable String[] cells)
      throws IOException {
    spool.number(fileNo);
    spool.number(line);
    spool.text(fault);
    for (String cell : cells) {
      spool.text(cell);
    }
    spool.endRow();
  }

  /** The rows, once closed. */
  public List<DelimitedText> texts() throws IOException {
    return List.of(DelimitedText.ofScratch(file, CsvLayout.located(width)));
  }

  @Override
  public void close() throws IOException {
    spool.close();
  }
}
