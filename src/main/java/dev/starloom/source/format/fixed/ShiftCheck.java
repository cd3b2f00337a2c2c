package dev.starloom.source.format.fixed;

import static java.util.stream.Collectors.joining;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Notices positions that are all off by the same few characters. They cut numbers and words in two,
 * where positions a little to the left or right would not.
 */
final class ShiftCheck {
  private static final int FARTHEST = 3;

  /** After so many rows, only those count that are cut at an edge where few others were. */
  private static final int ROWS_SEEN = 1_000;

  /** In fewer rows, a column may well be empty by chance. */
  private static final int FEWEST_BLANKS = 3;

  private final List<Column> columns;
  private final List<CharacterRange> spans;

  /** Where columns start and end, except within another column. */
  private final int[] edges;

  /** For each edge, the scale of a decimal column that ends there, or 0. */
  private final int[] scales;

  /** By shift, the number of rows that are cut at each edge, and that are blank in each column. */
  private final int[][] cuts;

  private final int[][] blanks;

  /** For each edge, the first line that is cut there. */
  private final long[] firstCuts;

  private int rows;
  private boolean hasGaps;

  ShiftCheck(List<Column> columns, List<CharacterRange> spans) {
    this.columns = columns;
    this.spans = spans;
    this.edges =
        spans.stream()
            .filter(span -> span.from() < span.to())
            .flatMapToInt(span -> IntStream.of(span.from(), span.to()))
            .filter(at -> spans.stream().noneMatch(span -> span.from() < at && at < span.to()))
            .distinct()
            .sorted()
            .toArray();
    this.scales = IntStream.of(edges).map(this::scaleBefore).toArray();
    this.cuts = new int[2 * FARTHEST + 1][edges.length];
    this.blanks = new int[2 * FARTHEST + 1][spans.size()];
    this.firstCuts = new long[edges.length];
  }

  private int scaleBefore(int edge) {
    return IntStream.range(0, spans.size())
        .filter(i -> spans.get(i).to() == edge)
        .map(i -> columns.get(i).type() instanceof ColumnType.Decimal decimal ? decimal.scale() : 0)
        .max()
        .orElse(0);
  }

  /** A number that has all its decimals is whole, whatever follows it. */
  private boolean isCut(FixedLine line, int edge, int shift) {
    int at = edges[edge] + shift;
    return line.isCutAt(at)
        && !(scales[edge] > 0
            && Character.isDigit(line.characterAt(at))
            && ".,".indexOf(line.characterAt(at - scales[edge] - 1)) >= 0);
  }

  void add(long number, FixedLine line) {
    if (rows >= ROWS_SEEN && !hasRareCut(line)) {
      return;
    }
    rows++;
    hasGaps = hasGaps || line.hasGaps();
    for (int shift = -FARTHEST; shift <= FARTHEST; shift++) {
      for (int i = 0; i < edges.length; i++) {
        if (isCut(line, i, shift)) {
          cuts[FARTHEST + shift][i]++;
          if (shift == 0 && firstCuts[i] == 0) {
            firstCuts[i] = number;
          }
        }
      }
      for (int i = 0; i < spans.size(); i++) {
        CharacterRange span = spans.get(i);
        blanks[FARTHEST + shift][i] += line.isBlank(span.from() + shift, span.to() + shift) ? 1 : 0;
      }
    }
  }

  private boolean hasRareCut(FixedLine line) {
    for (int i = 0; i < edges.length; i++) {
      if (cuts[FARTHEST][i] < ROWS_SEEN / 10 && isCut(line, i, 0)) {
        return true;
      }
    }
    return false;
  }

  /** Fails if a shift mends more edges and columns than it spoils. */
  void requireNoShift(String file) {
    int best = 0;
    int bestGain = 0;
    for (int far = 1; far <= FARTHEST && hasGaps; far++) {
      for (int shift : new int[] {far, -far}) {
        int gain = gainOf(cuts, shift) + gainOf(blanks, shift) + decimalsMendedBy(shift);
        // Codes of three letters are common, and make the farthest shift fit by chance.
        if (gain > Math.max(bestGain, far == FARTHEST ? 2 : 0) && symptomOf(shift).isPresent()) {
          best = shift;
          bestGain = gain;
        }
      }
    }
    if (best != 0) {
      throw failure(file, best);
    }
  }

  private static int gainOf(int[][] faults, int shift) {
    int[] stated = faults[FARTHEST];
    int[] shifted = faults[FARTHEST + shift];
    return IntStream.range(0, stated.length)
        .map(i -> isMended(stated[i], shifted[i]) ? 1 : 4L * shifted[i] > 5L * stated[i] ? -1 : 0)
        .sum();
  }

  /** These edges count twice, since the column's type also says where they are. */
  private int decimalsMendedBy(int shift) {
    return (int) mendedBy(shift).filter(i -> scales[i] > 0 && shift > 0).count();
  }

  private IntStream mendedBy(int shift) {
    return IntStream.range(0, edges.length)
        .filter(i -> isMended(cuts[FARTHEST][i], cuts[FARTHEST + shift][i]));
  }

  /** A few lines, such as a total, may follow no layout. */
  private static boolean isMended(int before, int after) {
    return before > 4L * after;
  }

  /** What is wrong at the stated positions, and not at the shifted ones. */
  private Optional<String> symptomOf(int shift) {
    Stream<String> cut =
        mendedBy(shift)
            .mapToObj(
                i ->
                    "cuts a number or word of line %d after character %d"
                        .formatted(firstCuts[i], edges[i]));
    Stream<String> empty =
        IntStream.range(0, rows < FEWEST_BLANKS ? 0 : spans.size())
            .filter(i -> blanks[FARTHEST][i] == rows && blanks[FARTHEST + shift][i] == 0)
            .mapToObj(i -> "leaves " + columns.get(i).name() + " empty");
    return Stream.concat(cut, empty).findFirst();
  }

  private Failure failure(String file, int shift) {
    String shifted =
        IntStream.range(0, spans.size())
            .filter(i -> spans.get(i).from() < spans.get(i).to())
            .mapToObj(
                i ->
                    "%s: %d-%d"
                        .formatted(
                            columns.get(i).name(),
                            Math.max(1, spans.get(i).from() + 1 + shift),
                            Math.max(1, spans.get(i).to() + shift)))
            .collect(joining(", "));
    return Failure.of(
        ErrorCode.SHIFTED_POSITIONS,
        "%s seems to have its columns %d further %s than positions says, which %s. Positions count from 1, with any blank at the start of a line. These would fit: positions: {%s}. If the stated ones are right, set trust_positions: true. Nothing was loaded."
            .formatted(
                file,
                Math.abs(shift),
                shift > 0 ? "right" : "left",
                symptomOf(shift).orElseThrow(),
                shifted));
  }
}
