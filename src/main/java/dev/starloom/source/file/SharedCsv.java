package dev.starloom.source.file;

import static dev.starloom.engine.FileScanner.POSITION;
import static dev.starloom.engine.FileScanner.TEXT;
import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.and;
import static dev.starloom.engine.Sql.literal;
import static dev.starloom.source.file.SharedText.escaped;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.FileScanner;
import dev.starloom.engine.Relation;
import dev.starloom.engine.ScanSql;
import dev.starloom.engine.Sql;
import dev.starloom.project.ColumnType;
import dev.starloom.source.typing.Job;
import dev.starloom.source.typing.SharedInput;
import dev.starloom.source.typing.SpooledRows;
import dev.starloom.source.typing.Unsure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * CSV files as a cluster reads them: line by line, from anywhere. A line that opens a quote and
 * leaves it open is not plain, so {@link OddLines} sees where each longer record starts.
 */
final class SharedCsv implements SharedInput, OddLines.Format {
  private static final String FIELDS = "__fields";
  private static final String QUOTED_FIELDS = "__quoted_fields";

  private final Job job;
  private final List<CsvFile> files;
  private final List<CsvLayout> layouts;
  private final CsvLayout layout;
  private final ScanSql sql;
  private final Set<String> textsAbove = new TreeSet<>();
  private final Relation lines;

  SharedCsv(Job job, List<CsvFile> files, List<CsvLayout> layouts, FileScanner scanner) {
    this.job = job;
    this.files = files;
    this.layouts = layouts;
    this.layout = layouts.get(0);
    this.sql = scanner.sql();
    if (!layout.dialect().delimiter().matches("[\\p{Punct}\\x01\\t\\x1f]")
        || !(layout.dialect().quote() + layout.dialect().escape()).matches("\\p{Punct}*")) {
      throw new Unsure("the cluster takes only one ASCII sign for a separator or a quote");
    }
    for (int i = 0; i < files.size(); i++) {
      requireAlike(files.get(i), layouts.get(i));
      textsAbove.addAll(SharedText.firstLines(files.get(i), layouts.get(i).linesAbove()));
    }
    lines = SharedText.linesOf(files, scanner);
  }

  private void requireAlike(CsvFile csv, CsvLayout other) {
    SourceFile file = csv.file();
    if (other.lacksColumns()
        || !other.dialect().equals(layout.dialect())
        || !other.positions().equals(layout.positions())
        || other.width() != layout.width()
        || other.endsInSeparator() != layout.endsInSeparator()) {
      throw new Unsure(file.name() + " is laid out unlike " + files.get(0).file().name());
    }
  }

  @Override
  public Relation cells() {
    return cells(hasQuote(), "case when not " + hasQuote() + " then " + split(TEXT) + " end");
  }

  /** Fields before the first quote need no parser. */
  @Override
  public Relation cells(List<Integer> wanted) {
    String quote = layout.dialect().quote();
    if (quote.isEmpty() || layout.endsInSeparator()) {
      return cells();
    }
    int last = wanted.stream().mapToInt(layout.positions()::get).max().orElse(0);
    String leading = split(sql.before(TEXT, quote));
    String needsParser = hasQuote() + " and cardinality(" + leading + ") <= " + (last + 1);
    return cells(needsParser, "case when not (" + needsParser + ") then " + leading + " end");
  }

  private String split(String text) {
    return sql.split(text, escaped(layout.dialect().delimiter()));
  }

  private Relation cells(String needsParser, String otherFields) {
    String separator = layout.dialect().delimiter();
    List<String> isPlain = new ArrayList<>(List.of(isBelowHeader()));
    isPlain.add(
        "case when %s then %s else cardinality(%s) = %s and %s end"
            .formatted(
                hasQuote(),
                layout.dialect().quote().isEmpty() ? "false" : sql.matches(TEXT, quotedLine()),
                FIELDS,
                fieldCount(),
                sql.matches(TEXT, SharedText.plain(separator, "") + "\\r?")));
    if (layout.endsInSeparator()) {
      isPlain.add("coalesce(" + field(layout.width()) + ", '') = ''");
    }

    return query(
        """
        select %s, %s, %s as %s, %s from (
          select *, %s as %s, case when %s then %s end as %s from %s as r) as r
        """,
        POSITION,
        TEXT,
        and(isPlain),
        IS_PLAIN,
        IntStream.range(0, job.columns().size())
            .mapToObj(i -> field(layout.positions().get(i)) + " as " + SharedInput.cellOf(i))
            .collect(joining(", ")),
        otherFields,
        FIELDS,
        needsParser,
        sql.csvFields(
            "replace(" + TEXT + ", chr(13), '')",
            fieldCount(),
            separator,
            layout.dialect().quote()),
        QUOTED_FIELDS,
        lines);
  }

  @Override
  public String isBelowHeader() {
    return textsAbove.isEmpty()
        ? "true"
        : textsAbove.stream().map(Sql::literal).collect(joining(", ", TEXT + " not in (", ")"));
  }

  private int fieldCount() {
    return layout.endsInSeparator() ? layout.width() + 1 : layout.width();
  }

  private String field(int position) {
    String field =
        "coalesce(%s, %s)"
            .formatted(
                sql.element(FIELDS, Integer.toString(position)),
                sql.csvField(QUOTED_FIELDS, position));
    return position < fieldCount() - 1 ? field : "replace(" + field + ", chr(13), '')";
  }

  private String hasQuote() {
    String quote = layout.dialect().quote();
    return quote.isEmpty() ? "false" : "contains(" + TEXT + ", " + literal(quote) + ")";
  }

  /** A pattern for a line with the right fields, each wholly in quotes or without any. */
  private String quotedLine() {
    CsvDialect dialect = layout.dialect();
    String quote = escaped(dialect.quote());
    String inner = SharedText.plain("", dialect.quote() + dialect.escape());
    boolean doublesQuotes = dialect.quote().equals(dialect.escape());
    String field =
        "(?>%1$s%2$s%3$s%1$s|%4$s)"
            .formatted(
                quote,
                inner,
                doublesQuotes ? "(?:" + quote + quote + inner + ")*+" : "",
                SharedText.plain("", dialect.quote() + dialect.delimiter()));
    return "(?:%1$s%2$s){%3$s}+%1$s\\r?"
        .formatted(field, escaped(dialect.delimiter()), fieldCount() - 1);
  }

  @Override
  public ColumnType typeOfCell(int column) {
    return ColumnType.TEXT;
  }

  @Override
  public String original() {
    return sql.hex(TEXT);
  }

  @Override
  public long linesAbove() {
    return layouts.stream().mapToLong(CsvLayout::linesAbove).sum();
  }

  @Override
  public Recovered recover(Relation fetched) {
    return OddLines.read(job, files, this, fetched);
  }

  @Override
  public CsvDialect dialect() {
    return layout.dialect();
  }

  @Override
  public long linesAbove(int fileNo) {
    return layouts.get(fileNo).linesAbove();
  }

  @Override
  public boolean copy(int fileNo, long line, CsvRecords record, SpooledRows rows)
      throws IOException {
    layout.copy(record, rows.start(fileNo, line, layout.faultOf(record)));
    return record.fieldCount() >= layout.width();
  }
}
