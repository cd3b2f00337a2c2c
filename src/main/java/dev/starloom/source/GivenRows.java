package dev.starloom.source;

import dev.starloom.engine.sql.FeedFiles;
import dev.starloom.project.spec.Source;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.source.typing.RowSpool;
import dev.starloom.source.typing.RowTyping;
import dev.starloom.source.typing.SpooledRawRows;
import dev.starloom.source.typing.TypedRows;
import dev.starloom.source.value.CellKind;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.io.IOException;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A test's rows in place of a source's. They are typed, checked and rejected like any others. */
final class GivenRows extends SpooledRawRows {
  private static final Pattern ISO_TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\d([ T].*)?");
  private static final Pattern PLAIN_NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");

  private final List<Map<String, String>> rows;
  private final String file;

  private GivenRows(ReadContext context, List<Map<String, String>> rows, String file) {
    super(context);
    this.rows = rows;
    this.file = file;
  }

  static SourceBatch read(
      ReadContext context, ReadRequest request, List<Map<String, String>> rows) {
    Source source = context.source();
    String inName = source.changedAtInName();
    // Each load's rows are a new file, whose name has the load's time.
    String file =
        source.name()
            + " as of "
            + (inName == null
                ? request.asOf()
                : DateTimeFormatter.ofPattern(inName, Locale.ENGLISH)
                    .format(request.asOf().atZone(context.clock().zone())));
    ReadContext ofFile =
        source.isFeed()
            ? context.withFiles(
                Map.of(), new FeedFiles(List.of(file), List.of(file), List.of(), List.of()))
            : context;
    TypedRows typed =
        rows.isEmpty()
            ? TypedRows.empty(ofFile)
            : RowTyping.type(ofFile, new GivenRows(ofFile, rows, file));
    return SourceBatch.of(ofFile, typed, request.absence());
  }

  @Override
  protected void copyTo(RowSpool spool) throws IOException {
    int line = 0;
    for (Map<String, String> row : rows) {
      spool.add(
          0, ++line, null, context.columnNames().stream().map(row::get).toArray(String[]::new));
    }
  }

  @Override
  public List<String> files() {
    return List.of(file);
  }

  /** ISO dates and plain numbers mean what they say, whatever formats the source's files have. */
  @Override
  public CellKind cellKindOf(String column) {
    ColumnType type = Column.find(context.columns(), column).orElseThrow().type();
    if (type.equals(ColumnType.TEXT)) {
      return context.source().connection() == null ? CellKind.WRITTEN : CellKind.EXACT;
    }
    Pattern plain = ColumnType.isTime(type) ? ISO_TIME : PLAIN_NUMBER;
    return !type.equals(ColumnType.BOOLEAN)
            && rows.stream()
                .flatMap(row -> Stream.ofNullable(row.get(column)))
                .allMatch(plain.asMatchPredicate())
        ? CellKind.TYPED
        : CellKind.WRITTEN;
  }
}
