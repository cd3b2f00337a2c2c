package dev.starloom.source.format.fixed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.starloom.source.cluster.LineDecoder;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.text.CsvTokenizer;
import dev.starloom.source.typing.RowSpool;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts one file's lines into cells, and rejects those whose columns may have moved.
 *
 * @param header its text; empty if there is none
 * @param usualLength that of most lines, or 0
 * @param gaps the characters beside number columns that are no other field's, from 0
 * @param trustsPositions whether the source vouches for them, whatever they cut
 */
record FixedLineDecoder(
    List<Column> columns,
    List<CharacterRange> spans,
    long lastTitle,
    long headerLine,
    String header,
    int usualLength,
    BitSet gaps,
    boolean trustsPositions)
    implements LineDecoder {

  @Override
  public void copy(SourceFile file, int fileNo, CsvTokenizer lines, RowSpool rows)
      throws IOException {
    int end = spans.stream().mapToInt(CharacterRange::to).max().orElseThrow();
    int lastStart = spans.stream().mapToInt(CharacterRange::from).max().orElseThrow();
    @Nullable String[] cells = new String[spans.size()];
    int[] numbers =
        IntStream.range(0, gaps.isEmpty() ? 0 : spans.size())
            .filter(i -> ColumnType.isNumber(columns.get(i).type()))
            .toArray();
    ShiftCheck shifts = new ShiftCheck(columns, spans);
    boolean areAllUsual = true;
    while (lines.next()) {
      lines.requireUtf8();
      FixedLine line = FixedLine.of(lines.recordText());
      if (lines.line() <= lastTitle || lines.line() == headerLine || line.isRule()) {
        continue;
      }
      int length = line.length();
      if (lines.lacksLineEnd() && areAllUsual && length < Math.min(usualLength, end)) {
        throw file.cutOff(
            "it ends within line %d, after %d of %d characters"
                .formatted(lines.line(), length, usualLength));
      }
      areAllUsual &= length == usualLength;
      for (int i = 0; i < cells.length; i++) {
        cells[i] = line.in(spans.get(i));
      }
      String fault = faultOf(line, lastStart, end);
      if (fault == null) {
        shifts.add(lines.line(), line);
      }
      rows.add(fileNo, lines.line(), fault != null ? fault : overflowIn(line, numbers), cells);
    }
    if (!trustsPositions) {
      shifts.requireNoShift(file.name());
    }
  }

  /** A number that is wider than its column would lose its sign or a digit. */
  private @Nullable String overflowIn(FixedLine line, int[] numbers) {
    for (int i : numbers) {
      CharacterRange span = spans.get(i);
      if (runsOn(line, span.from(), span.from() - 1) || runsOn(line, span.to() - 1, span.to())) {
        return "%s runs past its positions, %d-%d; widen them, or give what stands there a column"
            .formatted(columns.get(i).name(), span.from() + 1, span.to());
      }
    }
    return null;
  }

  private boolean runsOn(FixedLine line, int edge, int beside) {
    return beside >= 0
        && gaps.get(beside)
        && line.characterAt(edge) != ' '
        && ("0123456789-(".indexOf(line.characterAt(beside)) >= 0
            || line.isCutAt(Math.max(edge, beside)));
  }

  private @Nullable String faultOf(FixedLine whole, int lastStart, int end) {
    String line = whole.text();
    int length = whole.length();
    int tab = line.indexOf('\t');
    if (tab >= 0 && tab < lastStart) {
      return "the line has a tab, so its columns may have moved";
    }
    if (!header.isEmpty() && line.strip().equals(header)) {
      return "the row repeats the header";
    }
    if (length == usualLength) {
      return null;
    }
    if (usualLength > 0
        && line.stripTrailing().length() - (line.length() - length) > Math.max(usualLength, end)) {
      return "the line has %d characters where most have %d".formatted(length, usualLength);
    }
    if (length < usualLength
        && line.getBytes(UTF_8).length == usualLength
        && line.chars().limit(lastStart).anyMatch(each -> each >= 128)) {
      return "the line is padded to %d bytes, not characters, so its columns have moved"
          .formatted(usualLength);
    }
    for (int i = 0; i < spans.size(); i++) {
      CharacterRange span = spans.get(i);
      if (length < span.to() && ColumnType.isNumber(columns.get(i).type())) {
        String cell = whole.in(span);
        // An editor trims the blanks after a number, but one that is padded in front has none.
        if (!cell.isBlank() && usualLength >= span.to() && cell.matches(" .*|0\\d+")) {
          return "the line ends within " + columns.get(i).name();
        }
      }
    }
    return null;
  }

  @Override
  public void add(LineDecoder other) {}
}
