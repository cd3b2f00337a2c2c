package dev.starloom.source.mend;

import static dev.starloom.engine.sql.Query.query;
import static java.util.Objects.requireNonNull;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.project.spec.SourceKind;
import dev.starloom.source.feed.FileLedger;
import dev.starloom.source.feed.LedgerEntry;
import dev.starloom.source.format.TextFile;
import dev.starloom.source.format.csv.CsvLayoutDetector;
import dev.starloom.source.format.csv.CsvOptions;
import dev.starloom.source.store.LocalFileStore;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.text.CsvLayout;
import dev.starloom.source.text.CsvTokenizer;
import dev.starloom.source.typing.HeaderMatcher;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.source.typing.RowSpool;
import dev.starloom.source.typing.RowTyping;
import dev.starloom.source.typing.SpooledRawRows;
import dev.starloom.source.typing.TypedRows;
import dev.starloom.source.value.CellKind;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** A {@link RejectsExport} that a person has mended, as input for its source. */
public final class MendedRejects extends SpooledRawRows {

  private static final String STILL_REJECTED = "rejected:";

  private final TextFile csv;
  private final CsvLayout layout;
  private final List<String> origins = new ArrayList<>();
  private final Map<String, String> state;
  private final FileLedger ledger;
  private final Map<String, String> labels;
  private final Map<String, Set<String>> loaded = new HashMap<>();

  private MendedRejects(ReadContext context, SourceFile file, Map<String, String> state)
      throws IOException {
    super(context);
    this.state = state;
    this.labels = context.labels();
    List<Column> columns = new ArrayList<>(context.columns());
    RejectsExport.ORIGIN.forEach(name -> columns.add(new Column(name, ColumnType.TEXT)));
    csv = new TextFile(context, file, null);
    ledger = new FileLedger(context.source(), state);
    layout =
        new CsvLayoutDetector(context.withColumns(columns), CsvOptions.NONE)
            .detect(
                csv,
                new HeaderMatcher(Column.namesOf(columns)),
                (missed, failure) -> {
                  throw failure;
                });
  }

  /** Types the mended rows as if they had come in their own files, and notes them in the state. */
  public static TypedRows read(ReadContext context, Path path) {
    try {
      ReadContext apart =
          context.withState(new HashMap<>()).withFiles(new HashMap<>(), context.feed());
      MendedRejects input =
          new MendedRejects(apart, LocalFileStore.fileAt(path.toString(), path), context.state());
      TypedRows typed = RowTyping.type(apart, input);
      input.remember(typed);
      return typed;
    } catch (IOException e) {
      throw Failure.of(
              ErrorCode.UNREADABLE,
              "Cannot read " + path + ": there is no such file, or it is closed to you.")
          .causedBy(e);
    }
  }

  @Override
  protected void copyTo(RowSpool rows) throws IOException {
    int width = context.columns().size();
    Map<String, Integer> fileNos = new HashMap<>();
    try (CsvTokenizer records = csv.open(layout.dialect())) {
      while (records.next()) {
        if (!layout.hasRowAt(records.line())) {
          continue;
        }
        records.requireUtf8();
        String fault = records.isUnclosed() ? "a quote is never closed" : layout.faultOf(records);
        if (fault != null) {
          throw refusal(records, fault);
        }
        List<String> fields =
            layout.positions().stream().map(records::field).map(RejectsExport::unguarded).toList();
        String origin = fields.get(width);
        String line = fields.get(width + 1).strip();
        if (!context.masking().isNone() && fields.stream().limit(width).allMatch(String::isEmpty)) {
          throw refusal(
              records,
              "the row is empty, as a masked source's rejects are exported. Copy its values from the source, or remove it");
        }
        if (isNew(origin, line, records)) {
          if (fileNos.putIfAbsent(origin, origins.size()) == null) {
            origins.add(origin);
          }
          rows.add(
              requireNonNull(fileNos.get(origin)),
              line.matches("\\d{1,18}") ? Long.parseLong(line) : 0,
              null,
              IntStream.range(0, width)
                  .mapToObj(i -> asMended(fields.get(i), context.columnNames().get(i)))
                  .map(text -> text.isEmpty() ? null : text)
                  .toArray(String[]::new));
        }
      }
    }
  }

  /** A person may have typed a value or its hash. */
  private String asMended(String text, String column) {
    return context.masking().of(column).map(mask -> mask.markedIfMasked(text)).orElse(text);
  }

  /** Without a key, only a row's place can keep it from being loaded twice. */
  private boolean isNew(String origin, String line, CsvTokenizer records) {
    if (context.source().tracksFiles()) {
      labels.computeIfAbsent(
          origin,
          path ->
              ledger
                  .fileAt(path)
                  .map(LedgerEntry::label)
                  .orElseThrow(
                      () ->
                          refusal(
                              records,
                              "its __file, \""
                                  + origin
                                  + "\", has never been loaded. After a failed run, mend that file itself")));
    }
    if (!context.source().key().isEmpty()) {
      return true;
    }
    if (!line.matches("[1-9]\\d{0,17}")) {
      throw refusal(records, "its __line is missing");
    }
    String open = state.get(STILL_REJECTED + context.labelOf(origin));
    if (open != null && !(" " + open + " ").contains(" " + line + " ")) {
      throw refusal(
          records,
          origin
              + " has been replaced since, and its line "
              + line
              + " is no reject now. Export the rejects again");
    }
    return loaded
        .computeIfAbsent(
            context.labelOf(origin),
            name ->
                new TreeSet<>(
                    List.of(
                        state.getOrDefault(FileLedger.mendedLinesEntry(name), "").split(" ", -1))))
        .add(line);
  }

  private void remember(TypedRows typed) {
    if (typed.rejects() != null && !loaded.isEmpty()) {
      context.session().stream(
          query("select file, line from %s", typed.rejects()),
          row -> requireNonNull(loaded.get(context.labelOf(row.text(0)))).remove(row.text(1)));
    }
    labels.values().forEach(label -> state.putIfAbsent(FileLedger.mendedLinesEntry(label), ""));
    loaded.forEach(
        (label, lines) ->
            state.put(FileLedger.mendedLinesEntry(label), String.join(" ", lines).strip()));
  }

  /**
   * Notes the rejects of files that replace their rows, since those of their earlier content are
   * void.
   */
  public static void recordReplacedFiles(
      ReadContext context, List<String> labels, TypedRows typed) {
    Map<String, List<String>> lines = new HashMap<>();
    if (!labels.isEmpty() && typed.rejects() != null) {
      context.session().stream(
          query("select file, line from %s order by line", typed.rejects()),
          row ->
              lines
                  .computeIfAbsent(context.labelOf(row.text(0)), unused -> new ArrayList<>())
                  .add(row.text(1)));
    }
    labels.forEach(
        label ->
            context
                .state()
                .put(
                    STILL_REJECTED + label,
                    String.join(" ", lines.getOrDefault(label, List.of()))));
  }

  private Failure refusal(CsvTokenizer records, String cause) {
    return Failure.of(
        ErrorCode.BAD_MENDED_FILE,
        csv.file().name() + ", line " + records.line() + ": " + cause + ". Nothing was loaded.");
  }

  @Override
  public List<String> files() {
    return origins;
  }

  @Override
  public CellKind cellKindOf(String column) {
    boolean isText =
        Column.find(context.columns(), column).orElseThrow().type().equals(ColumnType.TEXT);
    return isText && context.source().kind() instanceof SourceKind.FromDatabase
        ? CellKind.EXACT
        : CellKind.WRITTEN;
  }

  @Override
  public boolean prefersDecimalPoint() {
    return layout.dialect().delimiter().equals(",");
  }

  @Override
  public boolean followsStatedDecimal() {
    return !prefersDecimalPoint();
  }
}
