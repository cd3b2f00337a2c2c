package dev.starloom.cube;

import static java.util.Objects.requireNonNull;

import dev.starloom.engine.Query;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The first members of a level that have a value, under each of some parents in turn. The warehouse
 * finds, sorts and cuts them, so Java meets only those of the answer.
 *
 * @param parents tuples of the same levels; one ends with an ancestor of the members, or stands in
 *     other hierarchies only
 * @param filledBy a member is listed if any of these has a value for it
 */
public record Shortlist(
    List<Tuple> parents, Level level, List<Figure> filledBy, Order order, int most) {
  /** A level is huge if it has this many times the members of one that is read whole. */
  private static final int HUGE = 20;

  private static final int TRIED_FOR_EACH = 10;

  /** What comes first among a parent's members. Ties are in the hierarchy's order. */
  public sealed interface Order {
    /** The hierarchy's order alone. */
    record Natural() implements Order {}

    /** By {@link Member#HEADING_ORDER}, or against it. */
    record ByHeading(boolean isAscending) implements Order {}

    /** By a figure's value at each member. */
    record ByValue(Figure figure, boolean isAscending, boolean isEmptyFirst) implements Order {}
  }

  /** A member, under one of the parents. */
  public record Entry(Tuple parent, Member member) {}

  /**
   * The list.
   *
   * @param count how long it was before it was cut, at least
   */
  public record Result(List<Entry> entries, long count, boolean isCountExact) {}

  public Result read(Reading reading) {
    return amongTheFirst(reading).orElseGet(() -> read(reading, List.of()));
  }

  /**
   * A huge level's first members usually fill the list, which saves grouping the facts of all the
   * others.
   */
  private Optional<Result> amongTheFirst(Reading reading) {
    Members members = reading.members();
    Member ancestor =
        Objects.requireNonNullElse(parents.get(0).find(level.hierarchy()), level.hierarchy().all());
    if (!(order instanceof Order.Natural)
        || most > KeyTests.LONGEST_LIST / 2
        || !members.isLarge(level)
        || (ancestor.isAll() ? members.count(level) : members.countChildren(ancestor))
            <= (long) HUGE * reading.edition().mostReadWhole()) {
      return Optional.empty();
    }
    Shortlist tried =
        new Shortlist(
            List.of(Tuple.of(ancestor)),
            level,
            filledBy,
            order,
            Math.min(KeyTests.LONGEST_LIST, most * TRIED_FOR_EACH));
    Set<Tuple> first =
        members.tuples(
            "the first keys of " + level,
            new ShortlistQuery(reading, tried).ofMembers(ancestor),
            List.of(level));
    Result found =
        new Shortlist(parents.subList(0, 1), level, filledBy, order, most)
            .read(
                reading,
                Restriction.of(
                    first.stream()
                        .sorted(Comparator.comparing(tuple -> tuple.get(0), Member.ORDER))
                        .toList()));
    return Optional.of(new Result(found.entries(), found.count(), false))
        .filter(unused -> found.entries().size() == most);
  }

  private Result read(Reading reading, List<Restriction> within) {
    List<Level> levels = levels();
    Optional<Query> query = new ShortlistQuery(reading, this).ofFigures(within);
    if (query.isEmpty()) {
      return new Result(List.of(), 0, true);
    }
    return reading
        .edition()
        .recent()
        .get(
            List.of(levels, parents, query.get()),
            result -> result.entries().size(),
            () -> {
              List<Entry> entries = new ArrayList<>();
              long[] count = {0};
              reading.members().loader().stream(
                  "the first members of " + level,
                  query.get(),
                  levels,
                  (tuple, row) -> {
                    int last = row.values().size() - 1;
                    entries.add(
                        new Entry(
                            parents.get((int) row.number(last - 1)),
                            requireNonNull(tuple).get(levels.size() - 1)));
                    count[0] = row.number(last);
                  });
              return new Result(entries, count[0], true);
            });
  }

  /** The parents' levels in other hierarchies, then its own. The parents' keys start their keys. */
  List<Level> levels() {
    return Stream.concat(
            parents.get(0).levels().stream()
                .filter(each -> each.depth() > 0 && !each.hierarchy().equals(level.hierarchy())),
            Stream.of(level))
        .toList();
  }
}
