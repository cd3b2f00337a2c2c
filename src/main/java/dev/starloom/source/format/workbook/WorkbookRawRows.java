package dev.starloom.source.format.workbook;

import static java.util.stream.Collectors.joining;

import dev.starloom.error.DidYouMean;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.source.feed.FileColumns;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.text.DelimitedText;
import dev.starloom.source.typing.HeaderMatcher;
import dev.starloom.source.typing.ParsedRows;
import dev.starloom.source.typing.RawRows;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.source.value.CellKind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A sheet of each of some workbooks. */
final class WorkbookRawRows implements RawRows {
  private final ReadContext context;
  private final List<SourceFile> files;
  private final List<DelimitedText> texts = new ArrayList<>();

  private final List<Map<Integer, String>> folderValues = new ArrayList<>();

  /** For each file, the letters of each column. */
  private final List<List<String>> letters = new ArrayList<>();

  WorkbookRawRows(ReadContext context, List<SourceFile> files, FileColumns columns) {
    this.context = context;
    this.files = files;
    for (SourceFile file : files) {
      try (Workbook book = Workbook.open(context.scratch(), file)) {
        if (!context.masking().isNone()) {
          book.keepTextOffDisk();
        }
        SheetTable table =
            new SheetTable(
                context, book, file, choose(book.sheets(), context.source().sheet(), file));
        HeaderMatcher header = columns.headerMatcher(file);
        if (!table.findHeader(header)) {
          Failure failure = table.notFound(header);
          if (!table.findHeader(columns.withoutMissing(file, header, failure))) {
            throw failure;
          }
        }
        texts.addAll(table.spool(letters.size()));
        letters.add(table.letters());
        columns.recordHeadings(file, table.headings());
        folderValues.add(columns.folderValuesOf(file));
      } catch (IOException e) {
        throw file.unreadable(e);
      }
    }
  }

  @Override
  public List<Map<Integer, String>> folderValues() {
    return folderValues;
  }

  @Override
  public List<DelimitedText> texts() {
    return texts;
  }

  @Override
  public List<String> files() {
    return files.stream().map(SourceFile::name).toList();
  }

  @Override
  public boolean prefersDecimalPoint() {
    return false;
  }

  @Override
  public boolean mayHaveFootnotes() {
    return true;
  }

  @Override
  public CellKind cellKindOf(String column) {
    return CellKind.MARKED;
  }

  @Override
  public String cellReference(String columnNumber) {
    String all = letters.stream().flatMap(List::stream).collect(joining(","));
    return "string_split('"
        + all
        + "', ',')["
        + ParsedRows.FILE_NO
        + " * "
        + context.columns().size()
        + " + "
        + columnNumber
        + "] || "
        + ParsedRows.LINE;
  }

  private static String choose(List<String> sheets, @Nullable String wanted, SourceFile file) {
    return Stream.concat(
            sheets.stream().filter(name -> wanted == null || name.equals(wanted)),
            sheets.stream()
                .filter(name -> name.strip().equalsIgnoreCase(String.valueOf(wanted).strip())))
        .findFirst()
        .orElseThrow(
            () ->
                Failure.of(
                    ErrorCode.NO_SHEET,
                    file.name()
                        + " has no sheet "
                        + wanted
                        + ". "
                        + DidYouMean.hint(String.valueOf(wanted), sheets)));
  }
}
