package dev.starloom.source.text;

import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where a CSV file's columns are.
 *
 * @param titleLines how many of the first lines are titles
 * @param headerTop where the header's first row starts, or 0
 * @param headerLine where its last row does
 * @param header its fields; none if the file has no header
 * @param twoRows the upper and the lower row of a header that has two; else none
 * @param positions each wanted column's field; past the last if the file lacks the column
 * @param width the fields of a row
 * @param endsInSeparator whether rows, unlike the header, have an empty last field
 */
public record CsvLayout(
    CsvDialect dialect,
    long titleLines,
    long headerTop,
    long headerLine,
    List<String> header,
    List<List<String>> twoRows,
    List<Integer> positions,
    int width,
    boolean endsInSeparator)
    implements Serializable {
  /** The fields with which a {@link #located} row starts: its file's number, line and fault. */
  static final int PLACE_FIELDS = 3;

  /** A scratch file whose rows have just so many cells. */
  public static CsvLayout scratch(int cells) {
    return scratch(0, cells);
  }

  /** A scratch file whose rows say where they came from, and then have so many cells. */
  public static CsvLayout located(int cells) {
    return scratch(PLACE_FIELDS, cells);
  }

  private static CsvLayout scratch(int first, int cells) {
    List<Integer> positions = IntStream.range(first, first + cells).boxed().toList();
    return headless(CsvDialect.SCRATCH, 0, positions, first + cells);
  }

  /** A file without a header. */
  public static CsvLayout headless(
      CsvDialect dialect, long titleLines, List<Integer> positions, int width) {
    return new CsvLayout(
        dialect,
        titleLines,
        0,
        0,
        List.of(),
        List.of(),
        positions,
        width,
        /* endsInSeparator= */ false);
  }

  /** Whether a record that starts at this line is neither a title nor the header. */
  public boolean hasRowAt(long line) {
    return line > titleLines && (line < headerTop || line > headerLine);
  }

  /** The last line at which a title or the header starts. */
  public long linesAbove() {
    return Math.max(titleLines, headerLine);
  }

  /** That of the rest of the file, once only so many of the {@link #linesAbove} are left. */
  public CsvLayout withLinesAbove(long lines) {
    long passed = linesAbove() - lines;
    return new CsvLayout(
        dialect,
        titleLines - passed,
        headerTop - passed,
        headerLine - passed,
        header,
        twoRows,
        positions,
        width,
        endsInSeparator);
  }

  boolean isLocated() {
    return dialect.isScratch() && width > positions.size();
  }

  /** Why a record is no row of this file, or null. */
  public @Nullable String faultOf(CsvTokenizer record) {
    if (record.hasStrayQuote()) {
      return "text follows a closing quote; if the file means it, set escape or quote: none";
    }
    int count = record.fieldCount();
    if (count == width + 1 && endsInSeparator && record.isBlank(width)) {
      return null;
    }
    return count == width && !endsInSeparator
        ? null
        : "the row has "
            + count
            + (count == 1 ? " field" : " fields")
            + " where "
            + width
            + " are expected";
  }
}
