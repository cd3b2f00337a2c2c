package dev.starloom.source.format.csv;

import static dev.starloom.engine.sql.Query.query;

import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.Session;
import dev.starloom.error.Failure;
import dev.starloom.source.format.TextFile;
import dev.starloom.source.scratch.ScratchCsv;
import dev.starloom.source.text.CsvDialect;
import dev.starloom.source.text.CsvLayout;
import dev.starloom.source.text.CsvTokenizer;
import dev.starloom.source.typing.HeaderMatcher;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.source.typing.TitleRows;
import dev.starloom.source.typing.TwoRowHeader;
import dev.starloom.source.value.CellKind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the layouts of one read's CSV files. */
public final class CsvLayoutDetector {
  private static final int SNIFFED_BYTES = 256 << 10;
  private static final int ROWS_SEEN = 100;

  private final ReadContext context;
  private final CsvOptions options;

  /** That of the last file without a header, which the next one probably shares. */
  private @Nullable CsvDialect likely;

  public CsvLayoutDetector(ReadContext context, CsvOptions options) {
    this.context = context;
    this.options = options;
  }

  /** A header that has the source's columns at these positions, from a line on. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Header(
      long top, List<String> names, List<List<String>> twoRows, int[] positions) {}

  /** {@code otherwise} is given a search that failed, and gives a lesser one or throws. */
  public CsvLayout detect(
      TextFile csv,
      HeaderMatcher header,
      BiFunction<HeaderMatcher, Failure, HeaderMatcher> otherwise)
      throws IOException {
    if (!options.hasHeader()) {
      return headless(csv, header);
    }
    Optional<CsvLayout> found = search(csv, header);
    if (found.isPresent()) {
      return found.get();
    }
    Failure failure = notFound(csv, header);
    return search(csv, otherwise.apply(header, failure)).orElseThrow(() -> failure);
  }

  private Optional<CsvLayout> search(TextFile csv, HeaderMatcher header) throws IOException {
    String stated = options.delimiter();
    // The separator is the one under which a row has all the columns, nearly always the first row.
    for (int rowsAbove : List.of(0, HeaderMatcher.MOST_ROWS_ABOVE)) {
      for (String delimiter : stated == null ? CsvDialect.USUAL_DELIMITERS : List.of(stated)) {
        Optional<CsvLayout> found =
            search(csv, header, options.dialect(delimiter, "\""), rowsAbove);
        if (found.isPresent()) {
          return found;
        }
      }
    }
    for (String delimiter : stated == null ? CsvDialect.USUAL_DELIMITERS : List.of(stated)) {
      Optional<CsvLayout> found = searchTwoRows(csv, header, options.dialect(delimiter, "\""));
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  private Optional<CsvLayout> searchTwoRows(TextFile csv, HeaderMatcher header, CsvDialect dialect)
      throws IOException {
    try (CsvTokenizer records = csv.open(dialect)) {
      List<String> upper = List.of();
      long top = 0;
      for (int i = 0; i <= TwoRowHeader.MOST_ROWS_ABOVE + 1 && records.next(); i++) {
        List<String> lower = records.fields();
        if (upper.size() > 1 && lower.size() > 1) {
          List<String> names = new TwoRowHeader(upper, lower).namesFor(header);
          int[] positions = header.positionsIn(names, csv.file().name()).orElse(null);
          if (positions != null) {
            return Optional.of(
                layoutAround(
                    records,
                    csv,
                    dialect,
                    new Header(top, names, List.of(upper, lower), positions)));
          }
        }
        upper = lower;
        top = records.line();
      }
      return Optional.empty();
    }
  }

  private Failure notFound(TextFile csv, HeaderMatcher header) throws IOException {
    int rows = 0;
    try (CsvTokenizer records = csv.open(options.dialect(",", "none"))) {
      for (; rows <= HeaderMatcher.MOST_ROWS_ABOVE && records.next(); rows++) {
        records.requireUtf8();
      }
    }
    return header.notFound(
        csv.file().name(),
        (rows > HeaderMatcher.MOST_ROWS_ABOVE ? HeaderMatcher.DEPTH_RULE + " " : "")
            + "If it has no header, or an unusual separator, set header: false or delimiter.");
  }

  private Optional<CsvLayout> search(
      TextFile csv, HeaderMatcher header, CsvDialect dialect, int rowsAbove) throws IOException {
    try (CsvTokenizer records = csv.open(dialect)) {
      for (int i = 0; i <= rowsAbove && records.next(); i++) {
        if (i == 0 && records.recordText().contains("\0")) {
          throw csv.file().wrongEncoding("");
        }
        List<String> names = records.fields();
        int[] positions = header.positionsIn(names, csv.file().name()).orElse(null);
        if (positions != null && !hidesSeparator(names, dialect)) {
          records.requireUtf8();
          if (options.quote() == null
              && dialect.quote().equals("\"")
              && names.get(Arrays.stream(positions).min().orElseThrow()).matches("'.+'")) {
            return search(csv, header, options.dialect(dialect.delimiter(), "'"), rowsAbove);
          }
          return Optional.of(
              layoutAround(
                  records, csv, dialect, new Header(records.line(), names, List.of(), positions)));
        }
      }
      return Optional.empty();
    }
  }

  /** A lone column "id" must not match the heading "id;" of a file that has another separator. */
  private boolean hidesSeparator(List<String> names, CsvDialect dialect) {
    return options.delimiter() == null
        && names.size() == 1
        && CsvDialect.USUAL_DELIMITERS.stream()
            .anyMatch(each -> !each.equals(dialect.delimiter()) && names.get(0).contains(each));
  }

  /** {@code records} stands at the header's last row. */
  private CsvLayout layoutAround(
      CsvTokenizer records, TextFile csv, CsvDialect dialect, Header header) throws IOException {
    long headerLine = records.line();
    List<String> names = header.names;
    int[] positions = header.positions;
    RowWidths widths = new RowWidths(names);
    while (widths.rows < ROWS_SEEN && records.next()) {
      if (widths.rows == 0 && header.top == headerLine && records.fieldCount() <= names.size()) {
        new TwoRowHeader(names, records.fields()).requireNoGroupAt(positions, csv.file().name());
      }
      widths.add(records);
    }
    TitleRows titles = new TitleRows(context, CellKind.WRITTEN, names, positions);
    forEachBetween(
        0,
        header.top,
        csv,
        dialect,
        above -> {
          List<String> fields = above.fields();
          titles.add(
              above.line(),
              above.nextLine(),
              fields,
              HeaderMatcher.pick(fields, positions),
              widths.allow(fields));
        });
    long titleLines = titles.lastLine(options.titleRows(), header.top, csv.file().name() + ",");
    if (widths.rows == 0) {
      forEachBetween(titleLines, header.top, csv, dialect, widths::add);
    }
    return new CsvLayout(
        dialect,
        titleLines,
        header.top,
        headerLine,
        names,
        header.twoRows,
        Arrays.stream(positions).boxed().toList(),
        widths.usual(),
        widths.endInSeparator());
  }

  private static void forEachBetween(
      long after, long before, TextFile csv, CsvDialect dialect, Consumer<CsvTokenizer> action)
      throws IOException {
    if (after + 1 < before) {
      try (CsvTokenizer records = csv.open(dialect)) {
        while (records.next() && records.line() < before) {
          if (records.line() > after) {
            action.accept(records);
          }
        }
      }
    }
  }

  /** Compares rows with the header, since either may end in separators that the other lacks. */
  private static final class RowWidths {
    private final int fields;
    private final int named;
    private int rows;
    private int longer;
    private int shorter;

    RowWidths(List<String> header) {
      fields = header.size();
      named = filledWidthOf(header);
    }

    private static int filledWidthOf(List<String> row) {
      int width = row.size();
      while (width > 0 && row.get(width - 1).isBlank()) {
        width--;
      }
      return width;
    }

    boolean allow(List<String> row) {
      return row.size() >= named && filledWidthOf(row) <= fields;
    }

    void add(CsvTokenizer record) {
      int count = record.fieldCount();
      rows++;
      longer += count == fields + 1 && record.isBlank(count - 1) ? 1 : 0;
      shorter += count == named ? 1 : 0;
    }

    int usual() {
      return shorter == rows ? named : fields;
    }

    /** One row with an empty field too many may as well have an unquoted separator in it. */
    boolean endInSeparator() {
      return rows > 1 && longer == rows;
    }
  }

  private CsvLayout headless(TextFile csv, HeaderMatcher header) throws IOException {
    int all = context.columns().size();
    int own = header.leastWidth();
    String stated = options.delimiter();
    CsvDialect dialect =
        likely != null ? likely : options.dialect(Objects.requireNonNullElse(stated, ","), "\"");
    int found = firstRowWidth(csv, dialect);
    if (found != all && found != own && stated == null) {
      dialect =
          options.dialect(
              sniffedDelimiter(context.scratch(), context.session(), csv.openText()), "\"");
      found = firstRowWidth(csv, dialect);
    }
    likely = dialect;
    List<Integer> positions = Arrays.stream(header.positionsInOrder(found)).boxed().toList();
    return CsvLayout.headless(dialect, statedTitles(), positions, found < all ? own : all);
  }

  /** A file without rows fits all the columns. */
  private int firstRowWidth(TextFile csv, CsvDialect dialect) throws IOException {
    try (CsvTokenizer records = csv.open(dialect)) {
      while (records.next()) {
        if (records.line() > statedTitles()) {
          return records.fieldCount();
        }
      }
      return context.columns().size();
    }
  }

  private int statedTitles() {
    return Objects.requireNonNullElse(options.titleRows(), 0);
  }

  /** DuckDB's guess from the start of a file's text, which this closes; else a comma. */
  static String sniffedDelimiter(ScratchDatabase scratch, Session session, InputStream text)
      throws IOException {
    String start;
    try (text) {
      start = new String(text.readNBytes(SNIFFED_BYTES), StandardCharsets.UTF_8);
      int lastLineEnd = Math.max(start.lastIndexOf('\n'), start.lastIndexOf('\r'));
      if (text.read() >= 0 && lastLineEnd >= 0) {
        start = start.substring(0, lastLineEnd + 1);
      }
    }
    // Only its shape, since a column may be masked.
    Path lines =
        Files.writeString(scratch.newScratchFile(".csv"), start.replaceAll("[\\p{L}\\p{N}]", "x"));
    try {
      return session
          .first(
              query(
                  "select delimiter from sniff_csv(%s[1], all_varchar = true, ignore_errors = true, null_padding = true)",
                  ScratchCsv.pathListSql(List.of(lines))))
          .map(row -> row.text(0))
          .orElse(",");
    } catch (Failure noGuess) {
      return ",";
    }
  }
}
