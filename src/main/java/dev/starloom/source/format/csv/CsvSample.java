package dev.starloom.source.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.source.format.FileSurvey;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.text.CsvDialect;
import dev.starloom.source.text.CsvTokenizer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The first rows of a text file of which nothing is stated.
 *
 * @param rows those of the table, without any titles of another width
 * @param settings the encoding and separator, where a source must state them
 */
record CsvSample(List<List<String>> rows, Map<String, String> settings) {
  private static final int BYTES_SEEN = 1 << 20;

  /** Commas come last, since they are the likeliest to be part of a value. */
  private static final List<String> DELIMITERS = List.of("\t", ";", "|", ",");

  static CsvSample of(SourceFile file, ScratchDatabase scratch) throws IOException {
    byte[] start;
    try (InputStream in = file.open()) {
      start = in.readNBytes(BYTES_SEEN);
    }
    String encoding = encodingOf(start);
    String text = new String(start, Charset.forName(encoding));
    if (text.indexOf('\0') >= 0) {
      throw new IOException("it is not text.");
    }
    int lastLineEnd = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r'));
    boolean isCut = start.length == BYTES_SEEN && lastLineEnd >= 0;
    byte[] lines = (isCut ? text.substring(0, lastLineEnd + 1) : text).getBytes(UTF_8);

    Map<String, String> settings = new TreeMap<>();
    if (!encoding.equals("UTF-8")) {
      settings.put("encoding", encoding);
    }
    List<List<String>> best = List.of();
    for (String delimiter : DELIMITERS) {
      List<List<String>> rows = tableIn(recordsOf(file, lines, delimiter));
      if (widthOf(rows) > 1
          && (rows.size() > best.size()
              || (rows.size() == best.size() && widthOf(rows) > widthOf(best) + 1))) {
        best = rows;
      }
    }
    // A separator in a few values of a lone column makes no table.
    if (best.size() < 2) {
      try (JdbcSession session = scratch.newSession()) {
        String delimiter =
            CsvLayoutDetector.sniffedDelimiter(scratch, session, new ByteArrayInputStream(lines));
        best = tableIn(recordsOf(file, lines, delimiter));
        if (!CsvDialect.USUAL_DELIMITERS.contains(delimiter)) {
          settings.put("delimiter", delimiter);
        }
      }
    }
    return new CsvSample(best, settings);
  }

  private static String encodingOf(byte[] start) {
    int mark = start.length < 2 ? 0 : (start[0] & 0xFF) << 8 | (start[1] & 0xFF);
    if (mark == 0xFFFE || mark == 0xFEFF) {
      return "UTF-16";
    }
    return UTF_8
            .newDecoder()
            .decode(
                ByteBuffer.wrap(start),
                CharBuffer.allocate(start.length),
                /* endOfInput= */ start.length < BYTES_SEEN)
            .isError()
        ? FileSurvey.LEGACY_ENCODING
        : "UTF-8";
  }

  /** With whichever way of quoting the most records are whole. */
  private static List<List<String>> recordsOf(SourceFile file, byte[] lines, String delimiter)
      throws IOException {
    List<List<String>> best = List.of();
    for (CsvDialect dialect :
        List.of(
            new CsvDialect(delimiter, "\"", "\""),
            new CsvDialect(delimiter, "\"", "\\"),
            new CsvDialect(delimiter, "", ""))) {
      List<List<String>> rows = new ArrayList<>();
      boolean isSound = true;
      try (CsvTokenizer records =
          new CsvTokenizer(file, new ByteArrayInputStream(lines), dialect)) {
        while (rows.size() < FileSurvey.ROWS_SEEN && records.next()) {
          isSound &= !records.hasStrayQuote() && !records.isUnclosed();
          rows.add(records.fields());
        }
      }
      if (tableIn(rows).size() > tableIn(best).size()) {
        best = rows;
      }
      if (isSound) {
        break;
      }
    }
    return best;
  }

  private static int widthOf(List<List<String>> rows) {
    return rows.stream().mapToInt(List::size).min().orElse(0);
  }

  /**
   * The rows of the most frequent width, or those of a wider table that goes on to the end, as one
   * does below some lines of labels and values.
   */
  private static List<List<String>> tableIn(List<List<String>> rows) {
    List<Integer> widths = rows.stream().map(List::size).distinct().sorted().toList();
    int usual =
        widths.stream()
            .max(
                Comparator.<Integer>comparingInt(width -> ofWidth(rows, width).size())
                    .thenComparing(Comparator.naturalOrder()))
            .orElse(0);
    List<List<String>> table = ofWidth(rows, usual);
    int usualCells = table.size() * usual;
    for (int width : widths) {
      List<List<String>> wide = ofWidth(rows, width);
      long fromItsStart =
          IntStream.range(0, rows.size()).dropWhile(i -> !fits(rows.get(i), width)).count();
      if (width > usual + 1
          && wide.size() > 1
          && wide.size() * 2L > fromItsStart
          && wide.size() * width * 2 >= usualCells
          && wide.size() >= (widthOf(table) > usual ? table.size() : 0)) {
        table = wide;
      }
    }
    return table;
  }

  private static List<List<String>> ofWidth(List<List<String>> rows, int width) {
    return rows.stream().filter(row -> fits(row, width)).toList();
  }

  /** The header or the rows may end in a separator that the others lack. */
  private static boolean fits(List<String> row, int width) {
    return row.size() == width || (row.size() == width + 1 && row.get(width).isBlank());
  }
}
