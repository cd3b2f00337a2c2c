package dev.starloom.source.format.workbook;

import dev.starloom.error.Failure;
import dev.starloom.project.spec.Source;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.text.DelimitedText;
import dev.starloom.source.text.RepeatedHeader;
import dev.starloom.source.typing.HeaderMatcher;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.source.typing.RowSpool;
import dev.starloom.source.typing.TitleRows;
import dev.starloom.source.typing.TwoRowHeader;
import dev.starloom.source.value.BinaryNumbers;
import dev.starloom.source.value.CellKind;
import dev.starloom.source.value.Padding;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The table on one sheet. A file lists its merged cells after its rows, so the rows are read as if
 * there were none, and once more only if some turn out to matter.
 */
final class SheetTable {
  private final ReadContext context;
  private final Workbook book;
  private final String sheet;
  private final String place;
  private final CellRange range;
  private final List<Column> columns;

  /** Null until a read has come to the sheet's end. */
  private @Nullable MergedCells merged;

  private List<String> headings = List.of();
  private List<List<String>> twoRows = List.of();

  /** Without a header: the source's columns that the sheet has. */
  private List<String> listed = List.of();

  private int[] positions = {};
  private int headerRow;

  /** The row above that, if the header has two. */
  private int headerTop;

  private int rowsAbove;

  SheetTable(ReadContext context, Workbook book, SourceFile file, String sheet) {
    this.context = context;
    this.book = book;
    this.sheet = sheet;
    this.place = file.name() + ", sheet " + sheet;
    this.range = CellRange.parse(context.source().range());
    this.columns = context.columns();
  }

  /** Whether some row has the matcher's columns, if need be with cells merged down into it. */
  boolean findHeader(HeaderMatcher matcher) throws IOException {
    if (Boolean.FALSE.equals(context.source().header())) {
      positions =
          matcher.positionsInOrder(
              matcher.leastWidth() < columns.size() ? firstRowWidth() : columns.size());
      listed = matcher.columnsAt(Arrays.stream(positions).boxed().toList());
      return true;
    }
    searchHeader(matcher);
    if (headerRow == 0 && merged == null) {
      merged = readAll((row, cells) -> true);
      searchHeader(matcher);
    }
    if (headerRow == 0) {
      searchTwoRows(matcher);
    }
    return headerRow > 0;
  }

  private int firstRowWidth() throws IOException {
    int titles = Objects.requireNonNullElse(context.source().titleRows(), 0);
    int[] width = {0};
    book.read(
        sheet,
        inRange(
            (row, cells) -> {
              width[0] = cells.size();
              return row <= titles;
            }));
    return width[0];
  }

  private void searchTwoRows(HeaderMatcher matcher) throws IOException {
    List<List<String>> above = new ArrayList<>();
    book.read(
        sheet,
        inRange(
            (row, cells) -> {
              List<String> lower = asText(cells, book);
              if (!above.isEmpty()) {
                List<String> upper = above.get(above.size() - 1);
                takeIfHeader(matcher, row, new TwoRowHeader(upper, lower).namesFor(matcher));
                twoRows = headerRow == 0 ? List.of() : List.of(upper, lower);
              }
              above.add(lower);
              headerTop = headerRow == 0 ? row : headerTop;
              return headerRow == 0 && above.size() <= TwoRowHeader.MOST_ROWS_ABOVE + 1;
            }));
  }

  private void takeIfHeader(HeaderMatcher matcher, int row, List<String> names) {
    matcher
        .positionsIn(names, place + ",")
        .ifPresent(
            found -> {
              positions = found;
              headings = names;
              headerRow = row;
            });
  }

  private void searchHeader(HeaderMatcher matcher) throws IOException {
    rowsAbove = 0;
    book.read(
        sheet,
        inRange(
            (row, cells) -> {
              takeIfHeader(matcher, row, asText(cells, book));
              headerTop = headerRow;
              return headerRow == 0 && ++rowsAbove <= HeaderMatcher.MOST_ROWS_ABOVE;
            }));
  }

  Failure notFound(HeaderMatcher matcher) {
    List<String> advice = new ArrayList<>();
    if (rowsAbove > HeaderMatcher.MOST_ROWS_ABOVE) {
      advice.add(HeaderMatcher.DEPTH_RULE);
    }
    if (book.sheets().size() > 1) {
      advice.add("The sheet setting chooses from: " + String.join(", ", book.sheets()) + ".");
    }
    return matcher.notFound(place + ",", String.join(" ", advice));
  }

  List<String> headings() {
    return headerRow == 0 ? listed : headings;
  }

  /** The letters of each of the source's columns. */
  List<String> letters() {
    return sheetColumns().mapToObj(CellRange::lettersOf).toList();
  }

  private IntStream sheetColumns() {
    return Arrays.stream(positions).map(at -> range.firstColumn() + at);
  }

  /** The rows of data, in a scratch file. */
  List<DelimitedText> spool(int fileNo) throws IOException {
    MergedCells known = merged == null ? new MergedCells() : merged;
    int top = sheetColumns().map(column -> known.topOf(column, headerTop)).min().orElseThrow();
    int bottom =
        sheetColumns().map(column -> known.bottomOf(column, headerRow)).max().orElseThrow();
    int lastTitle = lastTitleAbove(top);
    RepeatedHeader header = new RepeatedHeader(headings, twoRows, positions);
    List<BitSet> mergedAmounts = mergedAmounts(known);
    RowSpool rows = new RowSpool(context);
    MergedCells found;
    try (rows) {
      found =
          readAll(
              inRange(
                  (row, cells) -> {
                    if (headerRow > 0 && headerTop == headerRow && row == headerRow + 1) {
                      new TwoRowHeader(headings, asText(cells, book))
                          .requireNoGroupAt(positions, place + ",");
                    }
                    if (row > lastTitle && (row < top || row > bottom)) {
                      String fault =
                          header.mayBe(at -> textAt(at, cells))
                              ? header.faultOf(asText(cells, book), place, row)
                              : null;
                      String[] texts = textsOf(cells);
                      for (int i = 0; i < texts.length; i++) {
                        if (mergedAmounts.get(i).get(row) && isAmount(texts[i])) {
                          texts[i] =
                              CellKind.MERGED_AMOUNT
                                  + BinaryNumbers.plain(
                                      CellKind.MARKED.shown(texts[i]), ColumnType.TEXT);
                        }
                      }
                      rows.add(fileNo, row, fault, texts);
                    }
                    return true;
                  }));
    }
    int firstRow = lastTitle + 1;
    if (merged == null
        && (sheetColumns().anyMatch(column -> found.reachDown(column, firstRow))
            || mergedAmounts(found).stream()
                .anyMatch(shared -> shared.nextSetBit(Math.max(firstRow, bottom + 1)) >= 0))) {
      merged = found;
      return spool(fileNo);
    }
    return rows.texts();
  }

  private int lastTitleAbove(int headerTop) throws IOException {
    Integer stated = context.source().titleRows();
    if (headerRow == 0) {
      return stated == null ? 0 : stated;
    }
    TitleRows titles = new TitleRows(context, CellKind.MARKED, headings, positions);
    if (rowsAbove > 0) {
      book.read(
          sheet,
          inRange(
              (row, cells) -> {
                if (row < headerTop) {
                  List<String> texts =
                      Stream.of(textsOf(cells)).map(text -> text == null ? "" : text).toList();
                  titles.add(row, row + 1L, asText(cells, book), texts, /* hasShape= */ true);
                }
                return row < headerTop;
              }));
    }
    return (int) titles.lastLine(stated, headerTop, place + ",");
  }

  /**
   * For each of the source's columns, the rows in which a number would belong to several rows or
   * headings. A number in the key is no amount.
   */
  private List<BitSet> mergedAmounts(MergedCells cells) {
    List<BitSet> rows = new ArrayList<>();
    for (int i = 0; i < positions.length; i++) {
      Column column = columns.get(i);
      int next = positions[i] + 1;
      while (next < headings.size() && headings.get(next).isBlank()) {
        next++;
      }
      int nextHeaded = next < headings().size() ? range.firstColumn() + next : Integer.MAX_VALUE;
      boolean isAmount =
          ColumnType.isNumber(column.type()) && !context.source().key().contains(column.name());
      rows.add(
          isAmount
              ? cells.sharedRows(range.firstColumn() + positions[i], nextHeaded)
              : new BitSet());
    }
    return rows;
  }

  private boolean isAmount(@Nullable String text) {
    String cell = text == null ? "" : Padding.trimmed(CellKind.MARKED.shown(text));
    return !cell.isEmpty() && !context.source().nulls().contains(cell);
  }

  private static String textAt(int at, List<@Nullable SheetCell> cells) {
    SheetCell cell = at < cells.size() ? cells.get(at) : null;
    return cell == null ? "" : cell.value();
  }

  /** The cells of the source's columns, as their parsers take them. */
  private @Nullable String[] textsOf(List<@Nullable SheetCell> cells) {
    @Nullable String[] texts = new String[positions.length];
    for (int i = 0; i < texts.length; i++) {
      SheetCell cell = positions[i] < cells.size() ? cells.get(positions[i]) : null;
      ColumnType type = columns.get(i).type();
      if (cell != null
          && context.source().percent() == Source.Percent.WHOLE
          && ColumnType.isNumber(type)) {
        cell = cell.inWholePercent();
      }
      texts[i] = cell == null ? null : cell.textFor(type, book.countsFrom1904());
    }
    return texts;
  }

  /** Gives a handler the range's part of each row that has any, with merged cells filled in. */
  private Workbook.RowHandler inRange(Workbook.RowHandler handler) {
    Workbook.RowHandler cutting =
        (row, whole) -> {
          List<@Nullable SheetCell> cells = range.cut(whole);
          return row <= range.lastRow()
              && (row < range.firstRow() || isBlank(cells) || handler.take(row, cells));
        };
    return merged == null ? cutting : merged.filling(cutting);
  }

  /** Reads to the sheet's end, whatever the handler says, and gives the merged cells. */
  private MergedCells readAll(Workbook.RowHandler handler) throws IOException {
    MergedCells found = new MergedCells();
    book.read(
        sheet,
        new Workbook.RowHandler() {
          @Override
          public boolean take(int row, List<@Nullable SheetCell> cells) throws IOException {
            handler.take(row, cells);
            return true;
          }

          @Override
          public void takeMerged(CellRange area) throws IOException {
            found.add(area);
          }
        });
    return found;
  }

  static List<String> asText(List<@Nullable SheetCell> cells, Workbook book) {
    List<String> texts = new ArrayList<>();
    for (SheetCell cell : cells) {
      texts.add(cell == null ? "" : cell.textFor(ColumnType.TEXT, book.countsFrom1904()));
    }
    return texts;
  }

  static boolean isBlank(List<@Nullable SheetCell> cells) {
    for (SheetCell cell : cells) {
      if (cell != null && !cell.value().isBlank()) {
        return false;
      }
    }
    return true;
  }
}
