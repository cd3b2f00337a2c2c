package dev.starloom.source.format.nested;

import static java.util.Objects.requireNonNull;

import dev.starloom.engine.Cancellation;
import dev.starloom.engine.sql.Relation;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.source.feed.FileColumns;
import dev.starloom.source.format.TextFile;
import dev.starloom.source.scratch.ScratchCsv;
import dev.starloom.source.state.SourceState;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.typing.ParsedRows;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.source.typing.RowSpool;
import dev.starloom.source.typing.SpooledRawRows;
import dev.starloom.source.value.CellKind;
import dev.starloom.type.Column;
import java.io.IOException;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The records of JSON or XML documents.
 *
 * <p>A row is known by its line, so of records that share one, each counts as a line after the
 * last. A reject then gives the true line and character as its cell.
 */
public final class DocumentRawRows extends SpooledRawRows {
  /** In the source's state: the names that its files have had beside their records. */
  private static final String BESIDE_RECORDS = "beside_records";

  private static final int MOST_BESIDE = 1_000;

  private final DocumentReader reader;
  private final List<SourceFile> files;
  private final FileColumns columns;
  private @Nullable Relation places;
  private long lastLine;

  public DocumentRawRows(
      ReadContext context, DocumentReader reader, List<SourceFile> files, FileColumns columns) {
    super(context);
    this.reader = reader;
    this.files = files;
    this.columns = columns;
  }

  @Override
  public List<String> files() {
    return files.stream().map(SourceFile::name).toList();
  }

  @Override
  public List<Map<Integer, String>> folderValues() {
    return files.stream().map(columns::folderValuesOf).toList();
  }

  @Override
  public CellKind cellKindOf(String column) {
    return reader.cellKindOf(Column.find(context.columns(), column).orElseThrow().type());
  }

  @Override
  protected void copyTo(RowSpool rows) throws IOException {
    Set<String> beside =
        new TreeSet<>(SourceState.split(context.state().getOrDefault(BESIDE_RECORDS, "")));
    Map<TextFile, Set<String>> empty = new LinkedHashMap<>();
    OtherLists others = new OtherLists(context, reader.syntax());
    Set<OtherLists.Absence> doubtful = EnumSet.of(OtherLists.Absence.UNNAMED);
    ScratchCsv moved = new ScratchCsv(context.scratchFile(".csv"));
    try (moved) {
      for (int fileNo = 0; fileNo < files.size(); fileNo++) {
        TextFile file = new TextFile(context, files.get(fileNo));
        RecordCollector records = read(file, takerOf(fileNo, rows, moved), others);
        if (records.hasRecords()) {
          doubtful.add(OtherLists.Absence.EMPTY);
        }
        if (records.hasRecords() || records.emptiness() == RecordCollector.Emptiness.STATED) {
          beside.addAll(beside.size() < MOST_BESIDE ? records.otherNames() : Set.of());
        } else if (records.emptiness() == RecordCollector.Emptiness.IMPLIED) {
          empty.put(file, records.otherNames());
        } else {
          throw noRecords(file);
        }
      }
    }
    // Something unknown in their place may be the records under a new name, or an error message.
    for (Map.Entry<TextFile, Set<String>> file : empty.entrySet()) {
      if (!beside.containsAll(file.getValue())) {
        throw noRecords(file.getKey());
      }
    }
    others.requireNone(doubtful);
    if (!beside.isEmpty()) {
      context.state().put(BESIDE_RECORDS, SourceState.join(List.copyOf(beside)));
    }
    Map<String, String> fields = new LinkedHashMap<>();
    fields.put("f", "int");
    fields.put("l", "bigint");
    fields.put("true_line", "bigint");
    fields.put("true_character", "bigint");
    places = moved.rows(fields);
  }

  private RowTaker takerOf(int fileNo, RowSpool rows, ScratchCsv moved) {
    lastLine = 0;
    Cancellation cancellation = context.scratch().context().cancellation();
    return (line, character, fault, cells) -> {
      cancellation.check();
      lastLine = Math.max(line, lastLine + 1);
      if (lastLine != line) {
        moved.number(fileNo);
        moved.number(lastLine);
        moved.number(line);
        moved.number(character);
        moved.endRow();
      }
      rows.add(fileNo, lastLine, fault, cells);
    };
  }

  private RecordCollector read(TextFile text, RowTaker rows, OtherLists others) {
    SourceFile file = text.file();
    FieldNames names = new FieldNames(context.columnNames(), columns.headerMatcher());
    try {
      reader.read(
          text, RecordCollector.learning(file, new RecordPaths(context, reader.syntax(), names)));
      RecordPaths paths = new RecordPaths(context, reader.syntax(), names);
      RecordCollector records = new RecordCollector(file, paths, rows, others);
      reader.read(text, records);
      paths.finish(file, columns, missing -> reader.adviceOn(missing, text, context.source()));
      return records;
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }

  private Failure noRecords(TextFile file) {
    String records = context.source().records();
    String advice;
    try {
      advice = reader.outline(file).recordsAdvice(reader.syntax());
    } catch (IOException tooManyFields) {
      advice = "";
    }
    return Failure.of(
        ErrorCode.NO_RECORDS,
        "%s has no records%s. %sNothing was loaded."
            .formatted(
                file.file().name(),
                records == null ? "" : " at " + records,
                advice.isEmpty() ? "" : advice + " "));
  }

  @Override
  public String cellReference(String columnNumber) {
    return "select any_value(true_line || ':' || true_character) from %s where f = %s and l = %s"
        .formatted(requireNonNull(places), ParsedRows.FILE_NO, ParsedRows.LINE);
  }
}
