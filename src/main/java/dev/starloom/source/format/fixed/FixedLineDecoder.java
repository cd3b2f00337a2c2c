package dev.starloom.source.format.fixed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.starloom.source.cluster.LineDecoder;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.text.CsvTokenizer;
import dev.starloom.source.typing.RowSpool;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Cuts one file's lines into cells, and rejects those whose columns may have moved.
 *
 * @param header its text; empty if there is none
 * @param usualLength that of most lines, or 0
 * @param gaps the characters beside number columns that are usually blank, from 0
 */
record FixedLineDecoder(
    List<Column> columns,
    List<CharacterRange> spans,
    long lastTitle,
    long headerLine,
    String header,
    int usualLength,
    Set<Integer> gaps)
    implements LineDecoder {

  /** Whether a line is only drawn, as under a header, or breaks a page. */
  static boolean isRule(String line) {
    for (int at = 0; at < line.length(); at++) {
      if ("-=+ \f".indexOf(line.charAt(at)) < 0) {
        return false;
      }
    }
    return line.isBlank() || line.contains("---") || line.contains("===");
  }

  @Override
  public void copy(SourceFile file, int fileNo, CsvTokenizer lines, RowSpool rows)
      throws IOException {
    int end = spans.stream().mapToInt(CharacterRange::to).max().orElseThrow();
    int lastStart = spans.stream().mapToInt(CharacterRange::from).max().orElseThrow();
    @Nullable String[] cells = new String[spans.size()];
    boolean areAllUsual = true;
    while (lines.next()) {
      lines.requireUtf8();
      String line = lines.recordText();
      if (lines.line() <= lastTitle || lines.line() == headerLine || isRule(line)) {
        continue;
      }
      int length = line.codePointCount(0, line.length());
      if (lines.lacksLineEnd() && areAllUsual && length < Math.min(usualLength, end)) {
        throw file.cutOff(
            "it ends within line %d, after %d of %d characters"
                .formatted(lines.line(), length, usualLength));
      }
      areAllUsual &= length == usualLength;
      for (int i = 0; i < cells.length; i++) {
        cells[i] = spans.get(i).in(line, length);
      }
      String fault = faultOf(line, length, lastStart, end);
      rows.add(fileNo, lines.line(), fault != null ? fault : overflowIn(line, length), cells);
    }
  }

  /** A number that is wider than its column would lose its sign or a digit. */
  private @Nullable String overflowIn(String line, int length) {
    for (int i = 0; i < spans.size() && !gaps.isEmpty(); i++) {
      CharacterRange span = spans.get(i);
      if (ColumnType.isNumber(columns.get(i).type())
          && (runsOn(line, length, span.from(), span.from() - 1)
              || runsOn(line, length, span.to() - 1, span.to()))) {
        return "%s runs past its positions, %d-%d"
            .formatted(columns.get(i).name(), span.from() + 1, span.to());
      }
    }
    return null;
  }

  private boolean runsOn(String line, int length, int edge, int beside) {
    return "0123456789-(".indexOf(characterAt(beside, line, length)) >= 0
        && gaps.contains(beside)
        && characterAt(edge, line, length) != ' ';
  }

  /** A blank, outside the line. */
  static int characterAt(int at, String line, int length) {
    if (at < 0 || at >= length) {
      return ' ';
    }
    return line.codePointAt(length == line.length() ? at : line.offsetByCodePoints(0, at));
  }

  private @Nullable String faultOf(String line, int length, int lastStart, int end) {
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
        String cell = span.in(line, length);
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
