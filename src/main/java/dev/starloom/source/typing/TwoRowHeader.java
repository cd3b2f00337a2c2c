package dev.starloom.source.typing;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A header whose upper row names groups of columns, as Sales over Units and Value. A column's name
 * is both of its headings, as {@code sales_units}.
 */
public record TwoRowHeader(List<String> upper, List<String> lower) {
  /** How far down such a header is looked for. */
  public static final int MOST_ROWS_ABOVE = 50;

  /** Each column's whole name. A group reaches right for as long as columns have lower headings. */
  public List<String> names() {
    List<String> names = new ArrayList<>();
    String group = "";
    for (int at = 0; at < Math.max(upper.size(), lower.size()); at++) {
      String above = cellOf(upper, at);
      String below = cellOf(lower, at);
      if (below.isEmpty() || below.equals(above)) {
        names.add(above);
        group = "";
      } else {
        group = above.isEmpty() ? group : above;
        names.add(group.isEmpty() ? below : group + " " + below);
      }
    }
    return names;
  }

  /** The same, but a column that a source knows only by its lower heading has that. */
  public List<String> namesFor(HeaderMatcher matcher) {
    List<String> names = names();
    int[] byName = matcher.placesIn(names);
    List<String> rest =
        IntStream.range(0, names.size())
            .mapToObj(at -> cellOf(lower, at))
            .collect(Collectors.toCollection(ArrayList::new));
    Arrays.stream(byName).filter(at -> at >= 0).forEach(at -> rest.set(at, ""));
    int[] byLower = matcher.placesIn(rest);
    Set<String> wanted =
        IntStream.range(0, byName.length)
            .filter(column -> byName[column] < 0 && byLower[column] >= 0)
            .mapToObj(column -> HeaderMatcher.nameOf(rest.get(byLower[column])))
            .collect(Collectors.toSet());
    return IntStream.range(0, names.size())
        .mapToObj(
            at ->
                wanted.contains(HeaderMatcher.nameOf(rest.get(at))) ? rest.get(at) : names.get(at))
        .toList();
  }

  /**
   * For an upper row that has all of a source's columns, at these positions. Fails if one of them
   * is a group's heading, since it would get only the first column, with a heading as a value.
   */
  public void requireNoGroupAt(int[] positions, String place) {
    if (cellOf(upper, 0).isEmpty() || !List.of("", cellOf(upper, 0)).contains(cellOf(lower, 0))) {
      return;
    }
    for (int at : positions) {
      if (cellOf(upper, at + 1).isEmpty()
          && !cellOf(lower, at).isEmpty()
          && !cellOf(lower, at).equals(cellOf(upper, at))
          && !cellOf(lower, at + 1).isEmpty()) {
        throw Failure.of(
            ErrorCode.DUPLICATE_COLUMN,
            "%s has a header of two rows, and more than one column under %s. List them by both headings, as %s and %s. Nothing was loaded."
                .formatted(
                    place,
                    cellOf(upper, at),
                    HeaderMatcher.nameOf(names().get(at)),
                    HeaderMatcher.nameOf(names().get(at + 1))));
      }
    }
  }

  /** Whether it takes both rows to give every column a name of its own. */
  public boolean needsBothRows() {
    List<String> names = names();
    long whole = distinctIn(names);
    return whole == names.stream().filter(name -> !name.isEmpty()).count()
        && whole > Math.max(distinctIn(upper), distinctIn(lower))
        && upper.stream().skip(1).anyMatch(cell -> !cell.isBlank());
  }

  private static long distinctIn(List<String> row) {
    return row.stream().map(String::strip).filter(cell -> !cell.isEmpty()).distinct().count();
  }

  /** pandas writes a name of this form for a heading that is empty. */
  private static String cellOf(List<String> row, int at) {
    String cell = at < row.size() ? row.get(at).strip() : "";
    return cell.startsWith("Unnamed: ") && cell.contains("_level_") ? "" : cell;
  }
}
