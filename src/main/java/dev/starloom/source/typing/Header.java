package dev.starloom.source.typing;

import dev.starloom.project.Failure;
import dev.starloom.project.Nearest;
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
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds a source's columns among a row's names, whatever their order, letter case or spacing. */
public final class Header {
  public static final int MOST_COLUMNS = 4_000;

  /** How far down a header is looked for. */
  public static final int MOST_ROWS_ABOVE = 1_000;

  public static final String DEPTH_RULE =
      "A header may have at most " + MOST_ROWS_ABOVE + " rows above it.";

  private static final Pattern GAP = Pattern.compile("[^\\p{L}\\p{N}\\p{M}]+");

  /**
   * An exact name wins over a loose one, so that "amount" and "amount %" can stand side by side.
   */
  private static final List<UnaryOperator<String>> READINGS =
      List.of(
          name -> name.strip().toLowerCase(Locale.ROOT),
          Header::nameOf,
          name -> nameOf(name).replace("_", ""));

  private final List<String> wanted;
  private List<String> nearest = List.of();
  private List<String> missing = List.of();
  private long nearestFound = -1;

  public Header(List<String> wanted) {
    this.wanted = wanted;
  }

  /** {@code Date of birth} as {@code date_of_birth}. */
  public static String nameOf(String heading) {
    String name =
        GAP.matcher(Normalizer.normalize(heading, Normalizer.Form.NFC).toLowerCase(Locale.ROOT))
            .replaceAll("_");
    int start = name.startsWith("_") ? 1 : 0;
    return name.substring(start, Math.max(start, name.length() - (name.endsWith("_") ? 1 : 0)));
  }

  /** The column that a lone name stands for, or -1. */
  public static int indexOf(String name, List<String> columns) {
    return READINGS.stream()
        .mapToInt(reading -> columns.stream().map(reading).toList().indexOf(reading.apply(name)))
        .filter(index -> index >= 0)
        .findFirst()
        .orElse(-1);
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

    int[] positions = new int[wanted.size()];
    Arrays.fill(positions, -1);
    Set<Integer> taken = new HashSet<>();
    String twice = null;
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
        List<Integer> found =
            positions[column] < 0 ? free.remove(READINGS.get(i).apply(wanted.get(column))) : null;
        if (found != null) {
          twice = found.size() > 1 ? wanted.get(column) : twice;
          positions[column] = found.get(0);
          taken.add(found.get(0));
        }
      }
    }
    if (taken.size() < wanted.size()) {
      noteMiss(row, positions, taken.size());
      return Optional.empty();
    }
    if (twice != null) {
      throw Failure.ofWork(
          "DUPLICATE_COLUMN",
          place + " has more than one column named " + twice + ". Rename one of them.");
    }
    return Optional.of(positions);
  }

  private void noteMiss(List<String> row, int[] positions, int found) {
    if (found <= nearestFound) {
      return;
    }
    List<String> names = row.stream().map(Header::nameOf).filter(name -> !name.isEmpty()).toList();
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
      return Failure.ofWork(
          "EMPTY_FILE", place + " is empty: it has not even a header. Nothing was loaded.");
    }
    List<String> others =
        nearest.stream()
            .filter(name -> !wanted.contains(name))
            .map(name -> name.substring(0, Math.min(60, name.length())))
            .toList();
    return Failure.ofWork(
        "MISSING_COLUMN",
        place
            + " has no column "
            + String.join(", ", missing)
            + ". "
            + (others.isEmpty() ? "" : Nearest.hint(missing.get(0), others) + " ")
            + (nearestFound == 0 && !advice.isEmpty() ? advice + " " : "")
            + "Nothing was loaded.");
  }
}
