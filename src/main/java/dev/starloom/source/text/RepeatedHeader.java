package dev.starloom.source.text;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.source.value.Padding;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ToLongBiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Knows a file's header when it comes again among the rows, as in files that were joined end to
 * end. Letter case, spacing, quotes and other punctuation do not count.
 */
public final class RepeatedHeader {
  public static final RepeatedHeader NONE = new RepeatedHeader(List.of(), List.of(), new int[0]);

  private static final String REPEATS = "the row repeats the header";

  private static final long NO_NAME = 0;

  private final List<String> header;
  private final int[] positions;
  private final long[] names;
  private final List<List<String>> twoRows;
  private final List<long[]> namesByRow;

  /** Headings such as A and B are ordinary values too, so only an exact repeat counts. */
  private final boolean hasOnlyLetters;

  /**
   * @param header empty if there is none
   * @param twoRows the upper and the lower row that its names were made of, or none
   * @param positions the places of the source's columns
   */
  public RepeatedHeader(List<String> header, List<List<String>> twoRows, int[] positions) {
    this.header = header;
    this.twoRows = twoRows;
    this.namesByRow = twoRows.stream().map(RepeatedHeader::namesIn).toList();
    this.positions = Arrays.stream(positions).filter(at -> at < header.size()).toArray();
    this.names = namesIn(header);
    this.hasOnlyLetters =
        Arrays.stream(this.positions).allMatch(at -> header.get(at).strip().matches("[A-Za-z]"));
  }

  /** A quick test of a row, whose cells the function gives: only few rows need {@link #faultOf}. */
  public boolean mayBe(IntFunction<String> cells) {
    if (positions.length == 0) {
      return false;
    }
    long name = digestOf(cells.apply(positions[0]));
    for (long[] ofRow : namesByRow) {
      if (name == NO_NAME || Arrays.binarySearch(ofRow, name) >= 0) {
        return true;
      }
    }
    return Arrays.binarySearch(names, name) >= 0;
  }

  /**
   * Why a row is no data, if it has the headings of the source's columns and most of the others.
   * Fails if they have moved, since the rows below would be misread.
   */
  public @Nullable String faultOf(List<String> row, String file, long line) {
    long[] found = namesIn(row);
    for (int level = 0; level < twoRows.size(); level++) {
      if (found.length > 0 && Arrays.equals(found, namesByRow.get(level))) {
        List<String> first = twoRows.get(level);
        ToLongBiFunction<List<String>, Integer> heading =
            level == 0 ? RepeatedHeader::groupAt : RepeatedHeader::nameAt;
        if (wanted()
            .anyMatch(at -> heading.applyAsLong(row, at) != heading.applyAsLong(first, at))) {
          throw reordered(file, line);
        }
        return REPEATS;
      }
    }
    long shared =
        Arrays.stream(names).filter(name -> Arrays.binarySearch(found, name) >= 0).count();
    if (2 * shared <= names.length
        || (hasOnlyLetters && !trimmed(row).equals(trimmed(header)))
        || wanted().anyMatch(at -> Arrays.binarySearch(found, digestOf(header.get(at))) < 0)) {
      return null;
    }
    if (wanted()
        .anyMatch(at -> at >= row.size() || digestOf(row.get(at)) != digestOf(header.get(at)))) {
      throw reordered(file, line);
    }
    return REPEATS;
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
