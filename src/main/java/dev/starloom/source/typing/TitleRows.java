package dev.starloom.source.typing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.project.spec.Source;
import dev.starloom.source.value.CellKind;
import dev.starloom.source.value.ColumnFormat;
import dev.starloom.source.value.FormatChoice;
import dev.starloom.source.value.Padding;
import dev.starloom.source.value.ValueSink;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells the titles above a header from rows of data, which get there when a file is sorted with its
 * header. A row that fits the columns is loaded if it is clearly data, and otherwise fails the
 * read.
 */
public final class TitleRows {
  /** So many rows with a number or date each are no block of labels. */
  private static final int ROWS_OF_A_TABLE = 10;

  /** More rows of the table's shape than this are not skipped, even if none fits. */
  private static final int MOST_LOOKALIKES = 20;

  private static final ValueSink DISCARD =
      new ValueSink() {
        @Override
        public void add(int row, long value) {}

        @Override
        public void add(int row, byte[] bytes, int from, int to) {}

        @Override
        public void addLostDigits(int row, long lost) {}
      };

  private final ReadContext context;
  private final CellKind kind;
  private final int[] positions;
  private final long headings;
  private final List<Line> lines = new ArrayList<>();

  /**
   * What a row above the header is like.
   *
   * @param filled how many of its cells are not empty
   * @param hasShape whether it has the header's width
   * @param isSparse whether it fills at most half the columns, as a padded title does
   * @param fits whether it could be loaded: it has the width, a key, and no unfit cell
   * @param values how many of its cells are values of a column that is not text
   * @param startsWithValue whether the first filled cell is one, where a title would have words
   * @param isLabelled whether that cell ends in a colon
   */
  private record Line(
      long number,
      long next,
      int filled,
      boolean hasShape,
      boolean isSparse,
      boolean fits,
      int values,
      boolean startsWithValue,
      boolean isLabelled,
      boolean hasTimeAndNumber) {
    boolean mayBeData() {
      return isSparse ? fits && values > 0 && !isLabelled : fits || (hasShape && startsWithValue);
    }

    /** Above rows of data, even a row that is nearly empty or has a wrong cell may be one more. */
    boolean isSurelyTitle() {
      return !fits && values == 0 && !isLookalike();
    }

    boolean isLookalike() {
      return hasShape && filled > 1 && (fits || !isSparse);
    }
  }

  /** Takes a header, which has the source's columns at these positions. */
  public TitleRows(ReadContext context, CellKind kind, List<String> header, int[] positions) {
    this.context = context;
    this.kind = kind;
    this.positions = positions.clone();
    this.headings = header.stream().filter(heading -> !heading.isBlank()).count();
  }

  /**
   * Adds the next row above the header.
   *
   * @param next the number of the line after it
   * @param row all its cells
   * @param cells those of the source's columns, as they would be parsed
   */
  public void add(long number, long next, List<String> row, List<String> cells, boolean hasShape) {
    int[] filled =
        IntStream.range(0, row.size())
            .filter(at -> !Padding.trimmed(row.get(at)).isEmpty())
            .toArray();
    if (filled.length == 0) {
      return;
    }
    boolean fits = hasShape;
    boolean isEmpty = true;
    boolean startsWithValue = false;
    List<ColumnType> values = new ArrayList<>();
    for (int i = 0; i < positions.length; i++) {
      Column column = context.columns().get(i);
      String cell = Padding.trimmed(cells.get(i));
      if (cell.isEmpty() || context.source().nulls().contains(cell)) {
        fits &=
            positions[i] == HeaderMatcher.ABSENT || !context.source().key().contains(column.name());
        continue;
      }
      isEmpty = false;
      if (!isValue(cell, column.type())) {
        fits = false;
      } else if (!column.type().equals(ColumnType.TEXT)) {
        values.add(column.type());
        startsWithValue |= positions[i] == filled[0];
      }
    }
    lines.add(
        new Line(
            number,
            next,
            filled.length,
            hasShape,
            2L * filled.length <= headings,
            fits && !isEmpty,
            values.size(),
            startsWithValue,
            row.get(filled[0]).strip().endsWith(":"),
            values.stream().anyMatch(ColumnType::isTime)
                && values.stream().anyMatch(ColumnType::isNumber)));
  }

  /** In any format, since the file has yet to show its own. */
  private boolean isValue(String cell, ColumnType type) {
    byte[] text = cell.getBytes(UTF_8);
    return Stream.of(FormatChoice.values())
        .map(
            choice ->
                new ColumnFormat(
                    type,
                    kind,
                    context.source().nulls(),
                    choice,
                    null,
                    /* isWide= */ false,
                    context.source().dateFormat(),
                    Source.Percent.WHOLE))
        .anyMatch(
            format ->
                format.newParser(context.clock()).read(text, 0, text.length, DISCARD, 0) == null);
  }

  /**
   * The line up to which all are titles. The rest, but for the header, are data.
   *
   * @param stated the source's {@code title_rows}
   */
  public long lastLine(@Nullable Integer stated, long headerLine, String place) {
    if (stated != null) {
      return Math.min(stated, headerLine - 1);
    }
    if (lines.stream().noneMatch(Line::mayBeData)
        && lines.stream().filter(Line::isLookalike).count() <= MOST_LOOKALIKES) {
      return headerLine - 1;
    }
    List<Line> rest = lines.stream().dropWhile(Line::isSurelyTitle).toList();
    if (areData(rest)) {
      return rest.get(0).number - 1;
    }
    List<Line> table =
        rest.stream().dropWhile(line -> !line.mayBeData() && !line.isLookalike()).toList();
    long first = (areData(table) ? rest : table).get(0).number;
    throw Failure.of(
        ErrorCode.TITLE_OR_DATA,
        ("%s line %d is above the header, and may be a title or a row of data. Set title_rows: %d on the source to skip all"
                + " that is above the header, or title_rows: %d to load the rows from line %2$d on. Nothing was loaded.")
            .formatted(place, first, headerLine - 1, first - 1));
  }

  private static boolean areData(List<Line> rows) {
    Line first = rows.get(0);
    boolean standsApart = rows.size() > 1 && rows.get(1).number > first.next;
    boolean isThinner = first.isSparse && rows.stream().skip(1).noneMatch(Line::isSparse);
    if (!first.mayBeData() || first.values == 0 || isThinner || standsApart) {
      return false;
    }
    List<Line> fitting = rows.stream().filter(row -> row.fits && row.values > 0).toList();
    return fitting.size() >= ROWS_OF_A_TABLE
        || (first.fits && first.startsWithValue && first.values > 1)
        || ((first.startsWithValue || first.hasTimeAndNumber)
            && fitting.stream().filter(row -> row.startsWithValue || row.hasTimeAndNumber).count()
                > 1);
  }
}
