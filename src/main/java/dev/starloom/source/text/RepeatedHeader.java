package dev.starloom.source.text;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.source.value.Padding;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ToLongBiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Knows a file's header when it comes again among the rows, as in files that were joined end to
 * end. Letter case, spacing, quotes and other punctuation do not count. It must be shown the rows
 * in order, since one of two rows may be known only by the other.
 */
public final class RepeatedHeader {
  public static final RepeatedHeader NONE = new RepeatedHeader(List.of(), List.of(), new int[0]);

  private static final String REPEATS = "the row repeats the header";

  private static final long NO_NAME = 0;

  private final List<String> header;
  private final int[] positions;
  private final long[] names;
  private final List<HeadingRow> twoRows;

  /** A few places, at which either of two rows that is repeated has a heading or a blank. */
  private final int[] probes;

  /** Headings such as A and B are ordinary values too, so only an exact repeat counts. */
  private final boolean hasOnlyLetters;

  /** The first place that has a heading, where a row of data has its own name or id. */
  private final int lead;

  /** The last row, if it was at all like the upper of two, and then the one before this. */
  private @Nullable Candidate last;

  private @Nullable Candidate above;

  private record Candidate(List<String> row, long line) {}

  /** One of a header's two rows. */
  private final class HeadingRow {
    private final List<String> cells;
    private final long[] names;

    /** Those of its names that are no numbers or single letters, which are ordinary values too. */
    private final long[] words;

    private final ToLongBiFunction<List<String>, Integer> heading;

    HeadingRow(List<String> cells, ToLongBiFunction<List<String>, Integer> heading) {
      this.cells = cells;
      this.names = namesIn(cells);
      this.words =
          namesIn(
              cells.stream()
                  .filter(cell -> cell.strip().length() > 1)
                  .filter(cell -> cell.chars().anyMatch(Character::isLetter))
                  .toList());
      this.heading = heading;
    }

    boolean hasSameNames(List<String> row) {
      return names.length > 0 && Arrays.equals(namesIn(row), names);
    }

    /** Whether the source's columns have their headings in a row. */
    boolean isKeptBy(List<String> row) {
      return wanted()
          .allMatch(at -> heading.applyAsLong(row, at) == heading.applyAsLong(cells, at));
    }

    boolean isRepeatedBy(List<String> row) {
      return hasSameNames(row)
          || (hasSameBlanks(row)
              && sharesWord(row)
              && isKeptBy(row)
              && 2 * sharedWith(row) >= names.length);
    }

    boolean isResembledBy(List<String> row) {
      return sharesWord(row)
          || (hasSameBlanks(row) && places().anyMatch(at -> nameAt(cells, at) == NO_NAME))
          || hasSameNames(row);
    }

    boolean hasSameBlanks(List<String> row) {
      return places()
          .allMatch(at -> (nameAt(row, at) == NO_NAME) == (nameAt(cells, at) == NO_NAME));
    }

    boolean sharesWord(List<String> row) {
      long[] found = namesIn(row);
      return Arrays.stream(words).anyMatch(word -> Arrays.binarySearch(found, word) >= 0);
    }

    int sharedWith(List<String> row) {
      return (int) sharedBy(names, namesIn(row));
    }

    private IntStream places() {
      return IntStream.range(0, header.size());
    }
  }

  /**
   * @param header empty if there is none
   * @param twoRows the upper and the lower row that its names were made of, or none
   * @param positions the places of the source's columns
   */
  public RepeatedHeader(List<String> header, List<List<String>> twoRows, int[] positions) {
    this.header = header;
    this.twoRows =
        twoRows.isEmpty()
            ? List.of()
            : List.of(
                new HeadingRow(twoRows.get(0), RepeatedHeader::groupAt),
                new HeadingRow(twoRows.get(1), RepeatedHeader::nameAt));
    this.probes =
        twoRows.stream()
            .flatMapToInt(
                row ->
                    IntStream.concat(
                        IntStream.range(0, header.size())
                            .filter(at -> nameAt(row, at) == NO_NAME)
                            .limit(1),
                        IntStream.range(0, header.size())
                            .filter(at -> nameAt(row, at) != NO_NAME)
                            .limit(2)))
            .distinct()
            .toArray();
    this.positions = Arrays.stream(positions).filter(at -> at < header.size()).toArray();
    this.names = namesIn(header);
    this.lead =
        IntStream.range(0, header.size())
            .filter(at -> nameAt(header, at) != NO_NAME)
            .findFirst()
            .orElse(0);
    this.hasOnlyLetters =
        Arrays.stream(this.positions).allMatch(at -> header.get(at).strip().matches("[A-Za-z]"));
  }

  /** Whether a heading has no letter, as a year has, and so may fit a column that is not text. */
  boolean mayBeNumberAt(int at) {
    return at < header.size() && header.get(at).chars().noneMatch(Character::isLetter);
  }

  /** Whether a row with a digit first at this place is no header. Else the answer is unknown. */
  boolean excludesDigitAt(int at) {
    return at < header.size()
        && Stream.concat(Stream.of(header), twoRows.stream().map(row -> row.cells))
            .noneMatch(row -> at < row.size() && row.get(at).matches("(?s)\\s*\\d.*"));
  }

  /** In place of {@link #mayBe}, for a row that is known to be data. */
  void passRow() {
    last = null;
  }

  /** The last row, if only the next can tell whether it is the upper of two; else empty. */
  List<String> undecided() {
    return last == null ? List.of() : last.row;
  }

  /** Goes on after the row at a line, which another block left {@link #undecided}. */
  void resumeAfter(List<String> undecided, long line) {
    last = undecided.isEmpty() ? null : new Candidate(undecided, line);
  }

  /** A quick test of a row, whose cells the function gives: only few rows need {@link #faultOf}. */
  public boolean mayBe(IntFunction<String> cells) {
    if (positions.length == 0) {
      return false;
    }
    above = last;
    last = null;
    for (int at : probes) {
      long name = digestOf(cells.apply(at));
      for (HeadingRow row : twoRows) {
        if (name == NO_NAME
            ? nameAt(row.cells, at) == NO_NAME
            : Arrays.binarySearch(row.names, name) >= 0) {
          return true;
        }
      }
    }
    return above != null
        || isName(cells.apply(positions[0]))
        || (lead != positions[0] && isName(cells.apply(lead)));
  }

  private boolean isName(String cell) {
    return Arrays.binarySearch(names, digestOf(cell)) >= 0;
  }

  /**
   * Why a row is no data, if it has the headings of the source's columns and most of the others.
   * Fails if they have moved or have other names, since the rows below would be misread.
   */
  public @Nullable String faultOf(List<String> row, String file, long line) {
    if (!twoRows.isEmpty() && repeatsOneOfTwo(row, file, line)) {
      return REPEATS;
    }
    long[] found = namesIn(row);
    if (2 * sharedBy(names, found) <= names.length
        || (hasOnlyLetters && !trimmed(row).equals(trimmed(header)))) {
      return null;
    }
    if (wanted().anyMatch(at -> Arrays.binarySearch(found, digestOf(header.get(at))) < 0)) {
      if (isRenamedHeader(row)) {
        throw renamed(file, line);
      }
      return null;
    }
    if (wanted()
        .anyMatch(at -> at >= row.size() || digestOf(row.get(at)) != digestOf(header.get(at)))) {
      throw reordered(file, line);
    }
    return REPEATS;
  }

  /**
   * Of a row that has most of the headings. So has a form's row whose ticked boxes repeat theirs,
   * but that starts with who or when, or leaves the other boxes blank.
   */
  private boolean isRenamedHeader(List<String> row) {
    return nameAt(row, lead) == nameAt(header, lead)
        && header.get(lead).chars().filter(Character::isLetter).count() > 1
        && wanted().allMatch(at -> nameAt(row, at) != NO_NAME);
  }

  private boolean repeatsOneOfTwo(List<String> row, String file, long line) {
    HeadingRow upper = twoRows.get(0);
    HeadingRow lower = twoRows.get(1);
    for (HeadingRow each : twoRows) {
      if (each.hasSameNames(row) && !each.isKeptBy(row)) {
        throw reordered(file, line);
      }
    }
    if (above != null && areHeader(above.row, row)) {
      if (!upper.isRepeatedBy(above.row) || !lower.isKeptBy(row)) {
        throw renamed(file, above.line);
      }
      return true;
    }
    if (lower.isRepeatedBy(row)) {
      return true;
    }
    last = upper.isResembledBy(row) ? new Candidate(row, line) : null;
    return upper.isRepeatedBy(row);
  }

  /** Whether a row that is like the upper one, and the next, are together too like the header. */
  private boolean areHeader(List<String> first, List<String> second) {
    HeadingRow upper = twoRows.get(0);
    HeadingRow lower = twoRows.get(1);
    return lower.isResembledBy(second)
        && (upper.isRepeatedBy(first)
            || lower.isRepeatedBy(second)
            || (upper.hasSameBlanks(first)
                && lower.hasSameBlanks(second)
                && upper.sharedWith(first) > 0
                && lower.sharesWord(second)
                && 2 * (upper.sharedWith(first) + lower.sharedWith(second))
                    >= upper.names.length + lower.names.length));
  }

  private static long sharedBy(long[] some, long[] others) {
    return Arrays.stream(some).filter(name -> Arrays.binarySearch(others, name) >= 0).count();
  }

  private static Failure renamed(String file, long line) {
    return Failure.of(
        ErrorCode.REORDERED_HEADER,
        "%s, line %d repeats the header with other headings, so the rows below may have other columns. Split the file there, or make the headings the same. Nothing was loaded."
            .formatted(file, line));
  }

  private static Failure reordered(String file, long line) {
    return Failure.of(
        ErrorCode.REORDERED_HEADER,
        "%s, line %d repeats the header with its columns in another order. Split the file there. Nothing was loaded."
            .formatted(file, line));
  }

  private static long nameAt(List<String> row, int at) {
    return at < row.size() ? digestOf(row.get(at)) : NO_NAME;
  }

  /** An upper heading also stands over the blanks to its right. */
  private static long groupAt(List<String> row, int at) {
    int start = at;
    while (start > 0 && nameAt(row, start) == NO_NAME) {
      start--;
    }
    return nameAt(row, start);
  }

  private static List<String> trimmed(List<String> row) {
    return row.stream().map(Padding::trimmed).toList();
  }

  private IntStream wanted() {
    return Arrays.stream(positions);
  }

  private static long[] namesIn(List<String> row) {
    return row.stream()
        .mapToLong(RepeatedHeader::digestOf)
        .filter(name -> name != NO_NAME)
        .distinct()
        .sorted()
        .toArray();
  }

  /** A hash of the letters and digits in lower case, which is quicker to make than a string. */
  private static long digestOf(String cell) {
    long digest = NO_NAME;
    for (int at = 0; at < cell.length(); at++) {
      char each = cell.charAt(at);
      if (Character.isLetterOrDigit(each)) {
        digest = digest * 1_000_003 + Character.toLowerCase(each);
      }
    }
    return digest;
  }
}
