package dev.starloom.source.typing;

import dev.starloom.error.DidYouMean;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.source.text.CsvTokenizer;
import java.io.Serializable;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds a source's columns among a row's names, whatever their order, letter case or spacing. */
public final class HeaderMatcher implements Serializable {
  public static final int MOST_COLUMNS = CsvTokenizer.MOST_COLUMNS;

  /** How far down a header is looked for. */
  public static final int MOST_ROWS_ABOVE = 1_000;

  public static final String DEPTH_RULE =
      "A header may have at most "
          + MOST_ROWS_ABOVE
          + " rows above it. If the file was sorted with its header, move that back to the top.";

  private static final Pattern HUMP =
      Pattern.compile("(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll}{2})");
  private static final Pattern GAP = Pattern.compile("[^\\p{L}\\p{N}\\p{M}]+");

  /**
   * An exact name wins over a loose one, so that "amount" and "amount %" can stand side by side.
   */
  private static final List<UnaryOperator<String>> READINGS =
      List.of(
          name -> name.strip().toLowerCase(Locale.ROOT),
          HeaderMatcher::nameOf,
          name -> nameOf(name).replace("_", ""));

  /** The position of a column that a file does not have. No row is that long. */
  public static final int ABSENT = 1 << 20;

  private final List<String> wanted;
  private final Map<String, List<String>> formerNames;
  private final List<String> absent;
  private final List<String> optional;
  private List<String> nearest = List.of();
  private List<String> missing = List.of();
  private long nearestFound = -1;

  public HeaderMatcher(List<String> wanted) {
    this(wanted, Map.of());
  }

  /** A column's former names count where a row lacks its present one. */
  public HeaderMatcher(List<String> wanted, Map<String, List<String>> formerNames) {
    this(wanted, formerNames, List.of(), List.of());
  }

  private HeaderMatcher(
      List<String> wanted,
      Map<String, List<String>> formerNames,
      List<String> absent,
      List<String> optional) {
    this.optional = optional;
    this.wanted = wanted;
    this.formerNames = formerNames;
    this.absent = absent;
  }

  /** What the most likely header lacks. */
  public List<String> missing() {
    return missing;
  }

  /** A search that does without those columns. */
  public HeaderMatcher withoutMissing() {
    return new HeaderMatcher(wanted, formerNames, missing, optional);
  }

  /** The width of a row that has none of the optional columns. */
  public int leastWidth() {
    return wanted.size() - optional.size();
  }

  /** The positions in a file without a header, whose first row has so many fields. */
  public int[] positionsInOrder(int width) {
    int[] positions = new int[wanted.size()];
    for (int column = 0, next = 0; column < positions.length; column++) {
      positions[column] =
          width < wanted.size() && optional.contains(wanted.get(column)) ? ABSENT : next++;
    }
    return positions;
  }

  /** The names of the columns that have a position. */
  public List<String> columnsAt(List<Integer> positions) {
    return IntStream.range(0, wanted.size())
        .filter(column -> positions.get(column) != ABSENT)
        .mapToObj(wanted::get)
        .toList();
  }

  /** A search for a row that may lack these columns. */
  public HeaderMatcher withOptional(List<String> columns) {
    return new HeaderMatcher(wanted, formerNames, absent, columns);
  }

  /** {@code Date of birth} as {@code date_of_birth}. */
  public static String nameOf(String heading) {
    String name =
        GAP.matcher(Normalizer.normalize(heading, Normalizer.Form.NFC).toLowerCase(Locale.ROOT))
            .replaceAll("_");
    int start = name.startsWith("_") ? 1 : 0;
    return name.substring(start, Math.max(start, name.length() - (name.endsWith("_") ? 1 : 0)));
  }

  /** The same with {@code UnitPrice} as {@code unit_price}, which finds that heading too. */
  public static String wordsOf(String heading) {
    return nameOf(HUMP.matcher(heading).replaceAll("_"));
  }

  /** The column that a lone name stands for, or -1. */
  public static int indexOf(String name, List<String> columns) {
    return READINGS.stream()
        .mapToInt(reading -> columns.stream().map(reading).toList().indexOf(reading.apply(name)))
        .filter(index -> index >= 0)
        .findFirst()
        .orElse(-1);
  }

  /** The wanted column that a lone name stands or stood for, or -1. */
  public int columnOf(String name) {
    int column = indexOf(name, wanted);
    for (int i = 0; column < 0 && i < wanted.size(); i++) {
      column = indexOf(name, formerNames.getOrDefault(wanted.get(i), List.of())) < 0 ? -1 : i;
    }
    return column;
  }

  /** The wanted columns that some headings have. */
  public List<String> columnsIn(List<String> headings) {
    int[] positions = placesIn(headings);
    return IntStream.range(0, positions.length)
        .filter(i -> positions[i] >= 0)
        .mapToObj(wanted::get)
        .toList();
  }

  /** Each wanted column's first position in a row, or -1. */
  int[] placesIn(List<String> row) {
    return place(row, new ArrayList<>());
  }

  /** How loosely a name that stands for a column is written; 0 is exactly. */
  public static int loosenessOf(String name, String column) {
    return (int)
        READINGS.stream()
            .takeWhile(reading -> !reading.apply(name).equals(reading.apply(column)))
            .count();
  }

  /** Each wanted column's position in a row, if it has them all. */
  public Optional<int[]> positionsIn(List<String> row, String place) {

    List<String> doubled = new ArrayList<>();
    int[] positions = place(row, doubled);
    absent.forEach(column -> positions[wanted.indexOf(column)] = ABSENT);
    optional.stream()
        .mapToInt(wanted::indexOf)
        .filter(column -> positions[column] < 0)
        .forEach(column -> positions[column] = ABSENT);
    int found = (int) Arrays.stream(positions).filter(at -> at >= 0).count();
    if (found < wanted.size()) {
      noteMiss(row, positions, found);
      return Optional.empty();
    }
    if (!doubled.isEmpty()) {
      throw Failure.of(
          ErrorCode.DUPLICATE_COLUMN,
          place + " has more than one column named " + doubled.get(0) + ". Rename one of them.");
    }
    return Optional.of(positions);
  }

  /** What a row has at some positions. */
  public static List<String> pick(List<String> row, int[] positions) {
    return Arrays.stream(positions).mapToObj(at -> at < row.size() ? row.get(at) : "").toList();
  }

  /** Each wanted column's position, or -1. Those that have several are added to {@code doubled}. */
  private int[] place(List<String> row, List<String> doubled) {
    int[] positions = new int[wanted.size()];
    Arrays.fill(positions, -1);
    Set<Integer> taken = new HashSet<>();
    List<Function<String, List<String>>> namings =
        List.of(List::of, column -> formerNames.getOrDefault(column, List.of()));
    boolean hasFormerNames = formerNames.values().stream().anyMatch(names -> !names.isEmpty());
    for (Function<String, List<String>> naming : namings.subList(0, hasFormerNames ? 2 : 1)) {
      for (int i = 0; i < READINGS.size() && taken.size() < wanted.size(); i++) {
        Map<String, List<Integer>> free = new HashMap<>();
        for (int at = 0; at < row.size(); at++) {
          if (!taken.contains(at)) {
            free.computeIfAbsent(READINGS.get(i).apply(row.get(at)), name -> new ArrayList<>())
                .add(at);
          }
        }
        free.remove("");
        for (int column = 0; column < wanted.size(); column++) {
          for (String name : naming.apply(wanted.get(column))) {
            List<Integer> found =
                positions[column] < 0 ? free.remove(READINGS.get(i).apply(name)) : null;
            if (found != null) {
              if (found.size() > 1) {
                doubled.add(wanted.get(column));
              }
              positions[column] = found.get(0);
              taken.add(found.get(0));
            }
          }
        }
      }
    }
    return positions;
  }

  private void noteMiss(List<String> row, int[] positions, int found) {
    if (found <= nearestFound) {
      return;
    }
    List<String> names =
        row.stream().map(HeaderMatcher::nameOf).filter(name -> !name.isEmpty()).toList();
    if (!names.isEmpty()) {
      nearestFound = found;
      nearest = names;
      missing =
          IntStream.range(0, positions.length)
              .filter(i -> positions[i] < 0)
              .mapToObj(wanted::get)
              .toList();
    }
  }

  /** Says what the most likely header lacks. */
  public Failure notFound(String place, String advice) {
    if (nearest.isEmpty()) {
      return Failure.of(
          ErrorCode.EMPTY_FILE, place + " is empty: it has not even a header. Nothing was loaded.");
    }
    List<String> others =
        nearest.stream()
            .filter(name -> !wanted.contains(name))
            .map(name -> name.substring(0, Math.min(60, name.length())))
            .toList();
    return Failure.of(
        ErrorCode.MISSING_COLUMN,
        place
            + " has no column "
            + String.join(", ", missing)
            + ". "
            + (others.isEmpty() ? "" : DidYouMean.hint(missing.get(0), others) + " ")
            + (nearestFound == 0 && !advice.isEmpty() ? advice + " " : "")
            + "Nothing was loaded.");
  }
}
