package dev.starloom.source.format.fixed;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.source.feed.FileColumns;
import dev.starloom.source.format.LineRawRows;
import dev.starloom.source.format.TextFile;
import dev.starloom.source.state.SourceState;
import dev.starloom.source.text.CsvTokenizer;
import dev.starloom.source.typing.HeaderMatcher;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.source.typing.TitleRows;
import dev.starloom.source.value.CellKind;
import dev.starloom.type.ColumnType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds, in a fixed-width file's first lines, where its rows start and how long they are. */
final class FixedLayoutDetector {
  private static final int ROWS_SEEN = 100;

  /** In the source's state: the gaps that its files have had, so that a new layout is noticed. */
  private static final String GAPS = "fixed_gaps";

  private final ReadContext context;
  private final FileColumns columns;
  private final TextFile file;
  private final List<String> names;
  private final List<CharacterRange> spans;

  private record Line(long number, FixedLine content) {
    String text() {
      return content.text();
    }

    int length() {
      return content.length();
    }
  }

  FixedLayoutDetector(ReadContext context, FileColumns columns, TextFile file) {
    this.context = context;
    this.columns = columns;
    this.file = file;
    Map<String, String> positions = context.source().positions();
    this.names = context.columnNames().stream().filter(positions::containsKey).toList();
    this.spans =
        context.columnNames().stream()
            .map(
                name ->
                    CharacterRange.parse(positions.getOrDefault(name, ""))
                        .orElse(new CharacterRange(0, 0)))
            .toList();
  }

  LineRawRows.Decoding detect() throws IOException {
    requirePositions();
    int titles = Objects.requireNonNullElse(context.source().titleRows(), 0);
    List<Line> lines = firstLinesAfter(titles);
    Boolean hasHeader = context.source().header();
    if (Boolean.TRUE.equals(hasHeader) && lines.isEmpty()) {
      throw columns.headerMatcher().notFound(file.file().name(), "");
    }
    Line header =
        lines.stream()
            .filter(line -> hasHeader == null && isHeader(line))
            .findFirst()
            .orElse(Boolean.TRUE.equals(hasHeader) ? lines.get(0) : null);
    long headerLine = header == null ? 0 : header.number;
    long lastTitle = header == null ? titles : lastTitleAbove(header, lines);
    List<Line> rows = lines.stream().filter(line -> line.number > headerLine).toList();
    FixedLineDecoder decoder =
        new FixedLineDecoder(
            context.columns(),
            spans,
            lastTitle,
            headerLine,
            header == null ? "" : header.text().strip(),
            usualLengthOf(rows),
            gapsIn(rows.stream().map(Line::content).toList()),
            context.source().trustPositions());
    return new LineRawRows.Decoding(decoder, known -> known.recordHeadings(file.file(), names));
  }

  private void requirePositions() {
    List<String> unplaced = new ArrayList<>(context.columnNames());
    unplaced.removeAll(names);
    unplaced.removeAll(columns.inFoldersOf(file.file()));
    if (!unplaced.isEmpty()) {
      throw Failure.of(
          ErrorCode.BAD_SETTING,
          context.source().name() + " needs positions for " + String.join(", ", unplaced) + ".");
    }
  }

  private List<Line> firstLinesAfter(int titles) throws IOException {
    List<Line> lines = new ArrayList<>();
    long size = 0;
    try (CsvTokenizer text = file.openLines()) {
      while (lines.size() < ROWS_SEEN && size < CsvTokenizer.LONGEST_RECORD && text.next()) {
        text.requireUtf8();
        Line line = new Line(text.line(), FixedLine.of(text.recordText()));
        if (line.number == 1) {
          requireLines(line, text);
        }
        if (line.number > titles && !line.content.isRule()) {
          lines.add(line);
          size += line.length();
        }
      }
    }
    return lines;
  }

  private void requireLines(Line first, CsvTokenizer text) throws IOException {
    if (first.text().contains("\0")) {
      throw file.file().wrongEncoding("");
    }
    int end = spans.stream().mapToInt(CharacterRange::to).max().orElseThrow();
    if (text.lacksLineEnd() && first.length() >= 2 * end) {
      throw new IOException(
          "it has no line ends, and may be many rows in one line. Put each row on a line that ends.");
    }
  }

  private List<String> cellsOf(Line line) {
    return spans.stream().map(line.content::in).toList();
  }

  /** Whether most columns have their own names in it. */
  private boolean isHeader(Line line) {
    List<String> cells = cellsOf(line);
    HeaderMatcher matcher = columns.headerMatcher();
    long named =
        IntStream.range(0, cells.size())
            .filter(i -> !cells.get(i).isBlank() && matcher.columnOf(cells.get(i)) == i)
            .count();
    return 2 * named > names.size();
  }

  private long lastTitleAbove(Line header, List<Line> lines) {
    int[] positions = IntStream.range(0, spans.size()).toArray();
    TitleRows titles = new TitleRows(context, CellKind.WRITTEN, cellsOf(header), positions);
    for (Line line : lines.subList(0, lines.indexOf(header))) {
      titles.add(line.number, line.number + 1, cellsOf(line), cellsOf(line), /* hasShape= */ true);
    }
    return titles.lastLine(context.source().titleRows(), header.number, file.file().name() + ",");
  }

  /** The characters beside numbers that no field has, going by these rows or an earlier file. */
  private BitSet gapsIn(List<FixedLine> rows) {
    List<String> known = SourceState.split(context.state().getOrDefault(GAPS, ""));
    BitSet gaps = new BitSet();
    BitSet overrun = new BitSet();
    for (int i = 0; i < spans.size(); i++) {
      CharacterRange span = spans.get(i);
      ColumnType type = context.columns().get(i).type();
      if (!ColumnType.isNumber(type) || span.from() == span.to()) {
        continue;
      }
      NumberMargins margins = new NumberMargins(span, type, rows);
      for (int at : new int[] {span.from() - 1, span.to()}) {
        if (at >= 0 && spans.stream().noneMatch(other -> other.from() <= at && at < other.to())) {
          gaps.set(at, known.contains(Integer.toString(at)) || margins.isMostlyBlank(at));
          if (!context.source().trustPositions() && margins.belongsToNumbers(at)) {
            overrun.set(at);
          }
        }
      }
    }
    if (!gaps.isEmpty()) {
      context.state().put(GAPS, SourceState.join(gaps.stream().mapToObj(String::valueOf).toList()));
    }
    gaps.or(overrun);
    return gaps;
  }

  /** The length that most lines have, by which one that is out of step is told; else 0. */
  private static int usualLengthOf(List<Line> lines) {
    // Only these have as many characters as bytes, whichever their writer counted.
    List<Line> ascii =
        lines.stream().filter(line -> line.text().chars().allMatch(each -> each < 128)).toList();
    List<Line> sample = ascii.isEmpty() ? lines : ascii;
    return sample.stream()
        .collect(Collectors.groupingBy(Line::length, Collectors.counting()))
        .entrySet()
        .stream()
        .filter(length -> 2 * length.getValue() > sample.size())
        .mapToInt(Map.Entry::getKey)
        .findFirst()
        .orElse(0);
  }
}
