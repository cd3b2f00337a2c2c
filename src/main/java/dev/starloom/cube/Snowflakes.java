package dev.starloom.cube;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Joins facts to a dimension at different tables of its snowflake. */
record Snowflakes(Tables tables, List<Star> stars) {
  /** Of some dimension tables, the one whose snowflake has all the others. */
  Optional<String> innermost(List<String> ends) {
    return ends.stream()
        .filter(start -> ends.stream().allMatch(end -> wayTo(start, end).isPresent()))
        .findFirst();
  }

  /**
   * @param ways the joins that the project names, for some of the facts
   */
  Map<Star, Entry> entries(String table, Map<Star, List<Hop>> ways) {
    Map<Star, Entry> entries = new LinkedHashMap<>();
    for (Star star : stars) {
      List<Hop> way = ways.get(star);
      Optional<Entry> entry =
          way == null
              ? implied(star, table)
              : wayTo(table, Tables.endOf(star.fact(), way))
                  .map(skipped -> new Entry(way, skipped));
      entry.ifPresent(found -> entries.put(star, found));
    }
    return entries;
  }

  private Optional<List<Hop>> wayTo(String start, String end) {
    return tables.waysFrom(start).stream()
        .filter(way -> Tables.endOf(start, way).equals(end))
        .findFirst();
  }

  /**
   * By a reference that the snowflake has too. It must not be open to doubt, as a date is, or a
   * region that both stores and customers have.
   */
  private Optional<Entry> implied(Star star, String table) {
    return referencesOf(star)
        .filter(hop -> tables.dimension(hop.table()).calendar() == null)
        .filter(
            hop ->
                stars.stream()
                        .flatMap(this::referencesOf)
                        .distinct()
                        .flatMap(first -> waysEndingIn(hop, first.table()))
                        .count()
                    == 1)
        .flatMap(hop -> waysEndingIn(hop, table).map(skipped -> new Entry(List.of(hop), skipped)))
        .findFirst();
  }

  private Stream<Hop> referencesOf(Star star) {
    return tables.references(star.fact()).values().stream().map(Hop::of);
  }

  private Stream<List<Hop>> waysEndingIn(Hop last, String start) {
    return tables.waysFrom(start).stream()
        .filter(way -> !way.isEmpty() && way.get(way.size() - 1).equals(last));
  }
}
