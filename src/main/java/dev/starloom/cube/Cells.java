package dev.starloom.cube;

import static java.util.Objects.requireNonNull;

import dev.starloom.engine.Row;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The cells that one query reads. A cell that is not here yet reads as empty and is noted; {@link
 * #fetchMissing} then gets all such cells in a few statements, and the caller evaluates again.
 */
public final class Cells {
  /** Beyond this many members, reading the level whole is cheaper than naming them. */
  private static final int LONGEST_LIST = 10_000;

  /** Beyond this many rows, the warehouse adds up faster than Java. */
  private static final int LARGEST_ROLLED_UP = 50_000;

  private final Reading reading;
  private final Map<CellQuery, List<Segment>> segments = new HashMap<>();
  private final Map<CellQuery, Wanted> missing = new LinkedHashMap<>();
  private long missCount;

  private static final class Wanted {
    final Set<Part> parts = new LinkedHashSet<>();
    final Map<Level, Set<Member>> members = new LinkedHashMap<>();
  }

  public Cells(Reading reading) {
    this.reading = reading;
  }

  /**
   * A measure over disjoint coordinates of stored members; there may be several only if it {@link
   * Measure#rollsUp}. It is empty at a member of a dimension that its fact does not have.
   */
  public @Nullable Object value(Measure measure, Map<Tuple, List<Restriction>> places) {
    return measure.from(
        part -> {
          Object total = null;
          for (Map.Entry<Tuple, List<Restriction>> place : places.entrySet()) {
            total =
                part.combine(total, value(measure.star(), part, place.getKey(), place.getValue()));
          }
          return total;
        });
  }

  private @Nullable Object value(Star star, Part part, Tuple at, List<Restriction> within) {
    CellQuery grain = new CellQuery(star, at.levels(), within);
    for (Segment segment : segments.getOrDefault(grain, List.of())) {
      int index = segment.parts().indexOf(part);
      if (index >= 0 && segment.covers(at)) {
        List<@Nullable Object> row = segment.rows().get(at);
        return row == null ? null : row.get(index);
      }
    }
    if (at.all(member -> member.level().cuts(star))) {
      missCount++;
      Wanted wanted = missing.computeIfAbsent(grain, unused -> new Wanted());
      wanted.parts.add(part);
      for (Member member : at.members()) {
        wanted.members.computeIfAbsent(member.level(), unused -> new LinkedHashSet<>()).add(member);
      }
    }
    return null;
  }

  /** Grows whenever a cell is read before it is fetched. */
  public long missCount() {
    return missCount;
  }

  /** Fetches the finest cells first, so that totals can often be added up from them. */
  public void fetchMissing() {
    List<CellQuery> grains = new ArrayList<>(missing.keySet());
    grains.sort(
        Comparator.comparingInt(grain -> -grain.levels().stream().mapToInt(Level::depth).sum()));
    List<Segment> fresh = new ArrayList<>();
    for (CellQuery grain : grains) {
      Wanted wanted = requireNonNull(missing.remove(grain));
      // Distinct counts and balances may need another source than the sums beside them.
      Map<Object, List<Part>> batches = new LinkedHashMap<>();
      wanted.parts.forEach(
          part ->
              batches
                  .computeIfAbsent(part.rollsUp() ? "" : part, unused -> new ArrayList<>())
                  .add(part));
      Map<Level, Set<Member>> only = new LinkedHashMap<>(wanted.members);
      only.entrySet().removeIf(each -> isMostOf(each.getKey(), each.getValue().size()));
      for (List<Part> parts : batches.values()) {
        Segment segment =
            fresh.stream()
                .filter(
                    each ->
                        each.rows().size() <= LARGEST_ROLLED_UP && each.canGive(grain, parts, only))
                .min(Comparator.comparingInt(each -> each.rows().size()))
                .map(finer -> finer.rolledUp(grain))
                .orElseGet(() -> fetch(grain, parts, only));
        fresh.add(segment);
        segments.computeIfAbsent(grain, unused -> new ArrayList<>()).add(segment);
      }
    }
  }

  private boolean isMostOf(Level level, int count) {
    return count > LONGEST_LIST || count * 2 > reading.members().count(level);
  }

  /** The tuples of these levels under which the fact has rows. */
  public Set<Tuple> occupied(Star star, List<Level> levels, List<Restriction> within) {
    return levels.stream().allMatch(level -> level.cuts(star))
        ? fetch(new CellQuery(star, levels, within), List.of(Part.ROWS), Map.of()).rows().keySet()
        : Set.of();
  }

  private Segment fetch(CellQuery grain, List<Part> parts, Map<Level, Set<Member>> only) {
    List<Restriction> within = new ArrayList<>(grain.within());
    only.values()
        .forEach(
            members -> within.addAll(Restriction.of(members.stream().map(Tuple::of).toList())));
    CellQuery query =
        new CellQuery(
            grain.star(),
            grain.levels().stream().filter(level -> level.depth() > 0).toList(),
            within);
    RowSource source = reading.sourceFor(grain.star(), query.fields(), parts);
    Function<Row, @Nullable Tuple> reader = reading.members().reader(grain.levels());
    Map<Tuple, List<@Nullable Object>> rows = new HashMap<>();
    reading.stream(
        "cells from " + source.describe(),
        query.of(parts, source),
        row -> {
          List<@Nullable Object> values = new ArrayList<>(parts.size());
          for (int i = row.values().size() - parts.size(); i < row.values().size(); i++) {
            values.add(Numbers.normal(row.get(i)));
          }
          rows.put(requireNonNull(reader.apply(row)), values);
        });
    return new Segment(grain, parts, only, rows);
  }
}
