package dev.starloom.init.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.starloom.source.format.FileSurvey;
import dev.starloom.source.store.SourceFile;
import dev.starloom.type.Column;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A fixed-width file's table, found by the places that are blank in every line. It takes a line of
 * headings, since nothing else tells where two fields touch.
 *
 * @param positions each column's characters, as a source states them
 */
public record AlignedColumns(FileSurvey table, Map<String, String> positions) {
  private static final int BYTES_SEEN = 1 << 20;
  private static final int FEWEST_LINES = 3;

  public static Optional<AlignedColumns> in(SourceFile file) {
    List<String> lines = firstLinesOf(file);
    // A place is a character only as long as none takes two.
    if (lines.size() < FEWEST_LINES
        || lines.get(0).matches("(?s).*(\\s|^)[-+]?\\d.*")
        || lines.stream()
            .anyMatch(
                line -> line.chars().anyMatch(c -> c < ' ' || Character.isSurrogate((char) c)))) {
      return Optional.empty();
    }
    BitSet filled = new BitSet();
    for (String line : lines) {
      for (int i = 0; i < line.length(); i++) {
        if (line.charAt(i) != ' ') {
          filled.set(i);
        }
      }
    }
    // Each column runs up to the next, so that a longer value later is not cut.
    List<Integer> starts = new ArrayList<>();
    int lastEnd = 0;
    for (int start = filled.nextSetBit(0); start >= 0; start = filled.nextSetBit(lastEnd)) {
      int end = filled.nextClearBit(start);
      if (!cut(lines.get(0), start, end).isBlank()) {
        starts.add(starts.isEmpty() ? 0 : isFlushLeft(lines, start, end) ? start : lastEnd);
      }
      lastEnd = end;
    }
    starts.add(lines.stream().mapToInt(String::length).max().orElseThrow());
    List<String> headings = new ArrayList<>();
    for (int i = 1; i < starts.size(); i++) {
      headings.add(cut(lines.get(0), starts.get(i - 1), starts.get(i)).strip());
    }
    FileSurvey table = FileSurvey.ofHeadings(file, Map.of("format", "fixed"), headings);
    List<String> names = Column.namesOf(table.columns());
    if (names.size() < 2 || names.size() < headings.size()) {
      return Optional.empty();
    }
    Map<String, String> positions = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      positions.put(names.get(i), (starts.get(i) + 1) + "-" + starts.get(i + 1));
    }
    return Optional.of(new AlignedColumns(table.withFolderColumns(), positions));
  }

  private static boolean isFlushLeft(List<String> lines, int start, int end) {
    return lines.stream()
        .map(line -> cut(line, start, end))
        .allMatch(cell -> cell.isBlank() || !cell.startsWith(" "));
  }

  private static String cut(String line, int start, int end) {
    return line.substring(Math.min(start, line.length()), Math.min(end, line.length()));
  }

  /** Without empty lines and rules of dashes. */
  private static List<String> firstLinesOf(SourceFile file) {
    try (InputStream in = file.open()) {
      byte[] start = in.readNBytes(BYTES_SEEN);
      List<String> lines =
          new String(start, UTF_8)
              .replace("\uFEFF", "")
              .lines()
              .filter(line -> !line.matches("[-=+ ]*"))
              .toList();
      return start.length < BYTES_SEEN || lines.isEmpty()
          ? lines
          : lines.subList(0, lines.size() - 1);
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }
}
