package dev.starloom.cube;

import static java.util.Objects.requireNonNull;

import dev.starloom.engine.Query;
import dev.starloom.project.Cube;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The cells that one query reads. A cell that is not here yet reads as empty and is noted; {@link
 * #fetchMissing} then gets all such cells in a few statements, and the caller evaluates again.
 */
public final class Cells {

  /** Beyond this many rows, the warehouse adds up faster than Java. */
  private static final int LARGEST_ROLLED_UP = 50_000;

  /** Each set of a distinct count needs a hash table of its own. */
  private static final int MOST_SETS = 24;

  /** Reading this many more rows of an aggregate costs about as much as one more statement. */
  private static final int ROWS_PER_STATEMENT = 2_000;

  private final Reading reading;
  private final Map<CellQuery, List<Segment>> segments = new HashMap<>();
  private final Map<CellQuery, Wanted> missing = new LinkedHashMap<>();
  private final Map<CellQuery, Set<Tuple>> occupied = new HashMap<>();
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
    fetchDistinctCountsOverSets();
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
      for (List<Part> parts : batches.values()) {
        Segment segment =
            fresh.stream()
                .filter(
                    each ->
                        each.rows().size() <= LARGEST_ROLLED_UP
                            && each.canGive(grain, parts, wanted.members))
                .min(Comparator.comparingInt(each -> each.rows().size()))
                .map(finer -> finer.rolledUp(grain))
                .orElseGet(() -> fetch(grain, parts, toName(grain, parts, wanted.members)));
        fresh.add(segment);
        segments.computeIfAbsent(grain, unused -> new ArrayList<>()).add(segment);
      }
    }
  }

  /** Reads a small level whole if totals are yet to come, which can then be added up from it. */
  private Map<Level, Set<Member>> toName(
      CellQuery grain, List<Part> parts, Map<Level, Set<Member>> wanted) {
    Map<Level, Set<Member>> only = worthNaming(wanted);
    if (missing.isEmpty()
        || !parts.get(0).rollsUp()
        || wanted.keySet().stream().anyMatch(reading.members()::isLarge)
        || !(reading.sourceFor(grain.star(), toAsk(grain, only).fields(), parts)
            instanceof AggregateTable)) {
      return only;
    }
    ToDoubleFunction<Level> size = reading.members()::count;
    ToDoubleFunction<Level> read =
        level -> only.containsKey(level) ? only.get(level).size() : size.applyAsDouble(level);
    ToDoubleFunction<Level> growth = level -> size.applyAsDouble(level) / read.applyAsDouble(level);
    double rows = wanted.keySet().stream().mapToDouble(read).reduce(1, (one, other) -> one * other);
    for (Level level : only.keySet().stream().sorted(Comparator.comparingDouble(growth)).toList()) {
      rows *= growth.applyAsDouble(level);
      if (rows <= ROWS_PER_STATEMENT) {
        only.remove(level);
      }
    }
    return only;
  }

  /** The levels of which so few members are wanted that the query should name them. */
  private Map<Level, Set<Member>> worthNaming(Map<Level, Set<Member>> wanted) {
    Map<Level, Set<Member>> only = new LinkedHashMap<>(wanted);
    only.entrySet().removeIf(each -> !isFew(each.getValue().size(), each.getKey()));
    return only;
  }

  private boolean isFew(int count, Level level) {
    Members members = reading.members();
    return (count <= KeyTests.LONGEST_LIST && members.isLarge(level))
        || count * 2 <= members.count(level);
  }

  /** Distinct counts that differ only in their last set, as years to date do, share their scans. */
  private void fetchDistinctCountsOverSets() {
    record Family(CellQuery shared, Part part) {}
    Map<Family, List<CellQuery>> families = new LinkedHashMap<>();
    missing.forEach(
        (grain, wanted) ->
            wanted.parts.stream()
                .filter(
                    part ->
                        part.rollup() == Cube.Rollup.DISTINCT_COUNT && !grain.within().isEmpty())
                .forEach(
                    part ->
                        families
                            .computeIfAbsent(
                                new Family(grain.withoutLastSet(), part),
                                unused -> new ArrayList<>())
                            .add(grain)));
    families.values().removeIf(grains -> grains.size() < 2);
    families.forEach(
        (family, grains) -> {
          for (int start = 0; start < grains.size(); start += MOST_SETS) {
            fetchTogether(
                family.shared(),
                family.part(),
                grains.subList(start, Math.min(grains.size(), start + MOST_SETS)));
          }
        });
  }

  private void fetchTogether(CellQuery shared, Part part, List<CellQuery> grains) {
    Map<Level, Set<Member>> members = new LinkedHashMap<>();
    for (CellQuery grain : grains) {
      Wanted wanted = requireNonNull(missing.get(grain));
      wanted.parts.remove(part);
      wanted.members.forEach(
          (level, some) ->
              members.computeIfAbsent(level, unused -> new LinkedHashSet<>()).addAll(some));
    }
    Map<Level, Set<Member>> only = worthNaming(members);
    CellQuery query = toAsk(shared, only);
    List<Restriction> sets = grains.stream().map(CellQuery::lastSet).toList();
    List<Field> fields =
        Stream.concat(
                query.fields().stream(), sets.stream().flatMap(set -> set.fieldsIn(query.star())))
            .toList();
    RowSource source = reading.sourceFor(query.star(), fields, List.of(part));
    Map<Tuple, List<@Nullable Object>> rows =
        read(shared, source, query.distinctIn(sets, part, source), sets.size());
    for (int i = 0; i < grains.size(); i++) {
      int index = i;
      Map<Tuple, List<@Nullable Object>> own = new HashMap<>();
      rows.forEach((at, values) -> own.put(at, values.subList(index, index + 1)));
      segments
          .computeIfAbsent(grains.get(i), unused -> new ArrayList<>())
          .add(new Segment(grains.get(i), List.of(part), only, own));
    }
  }

  /** The tuples of these levels under which the fact has rows. */
  public Set<Tuple> occupied(Star star, List<Level> levels, List<Restriction> within) {
    if (!levels.stream().allMatch(level -> level.cuts(star))) {
      return Set.of();
    }
    return occupied.computeIfAbsent(
        new CellQuery(star, levels, within),
        grain -> fetch(grain, List.of(Part.ROWS), Map.of()).rows().keySet());
  }

  private Segment fetch(CellQuery grain, List<Part> parts, Map<Level, Set<Member>> only) {
    CellQuery query = toAsk(grain, only);
    RowSource source = reading.sourceFor(grain.star(), query.fields(), parts);
    return new Segment(
        grain, parts, only, read(grain, source, query.of(parts, source), parts.size()));
  }

  /** Every statement for cells is made from this, so a limit added here holds for them all. */
  private CellQuery toAsk(CellQuery grain, Map<Level, Set<Member>> only) {
    List<Restriction> within =
        new ArrayList<>(reading.edition().clearance().narrow(grain.star(), grain.within()));
    only.values().forEach(members -> within.addAll(Restriction.around(members)));
    return new CellQuery(
        grain.star(), grain.levels().stream().filter(level -> level.depth() > 0).toList(), within);
  }

  private Map<Tuple, List<@Nullable Object>> read(
      CellQuery grain, RowSource source, Query query, int valueCount) {

    Map<Tuple, List<@Nullable Object>> rows = new HashMap<>();
    reading.members().loader().stream(
        "cells from " + source.describe(),
        query,
        grain.levels(),
        (at, row) -> {
          List<@Nullable Object> values = new ArrayList<>(valueCount);
          for (int i = row.values().size() - valueCount; i < row.values().size(); i++) {
            values.add(Numbers.normal(row.get(i)));
          }
          rows.put(requireNonNull(at), values);
        });
    return rows;
  }
}
