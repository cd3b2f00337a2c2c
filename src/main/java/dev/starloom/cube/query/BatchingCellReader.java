package dev.starloom.cube.query;

import static java.util.Objects.requireNonNull;

import dev.starloom.cube.member.MemberLookup;
import dev.starloom.cube.model.CubeField;
import dev.starloom.cube.model.ExactArithmetic;
import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.MeasureGroup;
import dev.starloom.cube.model.Member;
import dev.starloom.cube.model.PartialAggregate;
import dev.starloom.cube.model.StoredMeasure;
import dev.starloom.cube.model.Tuple;
import dev.starloom.cube.sql.BridgeJoin;
import dev.starloom.cube.sql.CellQuery;
import dev.starloom.cube.sql.FactRestriction;
import dev.starloom.cube.sql.KeyConditions;
import dev.starloom.cube.sql.RowSource;
import dev.starloom.cube.sql.SelectSql;
import dev.starloom.cube.sql.StarJoin;
import dev.starloom.engine.sql.Query;
import dev.starloom.project.spec.Cube;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The cells that one query reads. A cell that is not here yet reads as empty and is noted; {@link
 * #fetchMissing} then gets all such cells in a few statements, and the caller evaluates again.
 */
public final class BatchingCellReader {

  /** Beyond this many rows, the warehouse adds up an aggregate faster than Java. */
  private static final int LARGEST_ROLLED_UP = 50_000;

  /** Each set of a distinct count needs a hash table of its own. */
  private static final int MOST_SETS = 24;

  /** Reading this many more rows of an aggregate costs about as much as one more statement. */
  private static final int ROWS_PER_STATEMENT = 2_000;

  private final CubeReader reader;
  private final Map<CellQuery, List<Segment>> segments = new HashMap<>();
  private final Map<CellQuery, Wanted> missing = new LinkedHashMap<>();
  private final Map<CellQuery, Set<Tuple>> nonEmptyTuples = new HashMap<>();
  private final List<RankedCells> rankings = new ArrayList<>();
  private long missCount;

  private static final class Wanted {
    final Set<PartialAggregate> partials = new LinkedHashSet<>();
    final Map<Level, Set<Member>> members = new LinkedHashMap<>();
  }

  public BatchingCellReader(CubeReader reader) {
    this.reader = reader;
  }

  /**
   * A measure over disjoint coordinates of stored members; there may be several only if it {@link
   * StoredMeasure#isAdditive}. It is empty at a member of a dimension that its fact does not have.
   */
  public @Nullable Object value(
      StoredMeasure measure, Map<Tuple, List<FactRestriction>> places, List<SignedPart> parts) {
    return measure.valueFrom(
        partial -> {
          Object total = null;
          // An average over time divides a signed sum by a plain count of the times.
          for (SignedPart part :
              partial.rollup() == Cube.Rollup.DISTINCT_COUNT ? SignedPart.WHOLE : parts) {
            for (Map.Entry<Tuple, List<FactRestriction>> place : places.entrySet()) {
              Tuple at = place.getKey();
              total =
                  partial.combine(
                      total,
                      value(
                          new CellQuery(
                              measure.measureGroup(),
                              at.levels(),
                              part.narrow(place.getValue()),
                              part.signs()),
                          partial,
                          at));
            }
          }
          return total;
        });
  }

  private @Nullable Object value(CellQuery grain, PartialAggregate partial, Tuple at) {
    for (Segment segment : segments.getOrDefault(grain, List.of())) {
      int index = segment.partials().indexOf(partial);
      if (index >= 0 && segment.covers(at)) {
        List<@Nullable Object> row = segment.rows().get(at);
        return row == null ? null : row.get(index);
      }
    }
    if (at.allMatch(member -> member.level().appliesTo(grain.measureGroup()))) {
      missCount++;
      Wanted wanted = missing.computeIfAbsent(grain, unused -> new Wanted());
      wanted.partials.add(partial);
      for (Member member : at.members()) {
        wanted.members.computeIfAbsent(member.level(), unused -> new LinkedHashSet<>()).add(member);
      }
    }
    return null;
  }

  /** Reads a top-N query, and keeps the values that it brings along. */
  public TopNQuery.Ranked rank(TopNQuery list) {
    TopNQuery.Ranked ranked = list.read(reader);
    rankings.add(ranked.cells());
    return ranked;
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
      Map<Object, List<PartialAggregate>> batches = new LinkedHashMap<>();
      wanted.partials.forEach(
          partial ->
              batches
                  .computeIfAbsent(partial.isAdditive() ? "" : partial, unused -> new ArrayList<>())
                  .add(partial));
      for (List<PartialAggregate> partials : batches.values()) {
        Segment segment =
            fresh.stream()
                .filter(each -> each.canRollUpTo(grain, partials, wanted.members))
                .min(Comparator.comparingInt(each -> each.rows().size()))
                .filter(
                    finer ->
                        finer.rows().size() <= LARGEST_ROLLED_UP
                            || !isAggregated(grain, partials, Map.of()))
                .map(finer -> finer.rolledUp(grain))
                .or(
                    () ->
                        rankings.stream()
                            .flatMap(each -> each.segment(grain, partials, wanted.members).stream())
                            .findFirst())
                .orElseGet(
                    () ->
                        fetch(grain, partials, membersToFilterBy(grain, partials, wanted.members)));
        fresh.add(segment);
        segments.computeIfAbsent(grain, unused -> new ArrayList<>()).add(segment);
      }
    }
  }

  /** Also reads what lies under the totals that are yet to come, which can then be added up. */
  private Map<Level, Set<Member>> membersToFilterBy(
      CellQuery grain, List<PartialAggregate> partials, Map<Level, Set<Member>> wanted) {
    Map<Level, Set<Member>> only = selectiveLevels(wanted);
    List<CellQuery> totals =
        missing.keySet().stream().filter(other -> Segment.addsUp(grain, other)).toList();
    if (totals.isEmpty()
        || only.isEmpty()
        || !partials.get(0).isAdditive()
        || wanted.keySet().stream().anyMatch(reader.members()::isLarge)
        || !(isAggregated(grain, partials, only)
            || reader.session().hasAtMost(grain.measureGroup().table(), LARGEST_ROLLED_UP))) {
      return only;
    }
    double rows =
        wanted.keySet().stream()
            .mapToDouble(
                level ->
                    only.containsKey(level)
                        ? only.get(level).size()
                        : reader.members().count(level))
            .reduce(1, (one, other) -> one * other);
    List<Widening> widenings =
        only.entrySet().stream()
            .map(each -> widening(each.getKey(), each.getValue(), totals))
            .sorted(Comparator.comparingDouble(Widening::growth))
            .toList();
    for (Widening each : widenings) {
      rows *= each.growth();
      if (rows <= ROWS_PER_STATEMENT) {
        only.remove(each.from());
        only.putAll(selectiveLevels(Map.of(each.to(), each.members())));
      }
    }
    return only;
  }

  /** A filter on one level, replaced by one on a level above that lets more rows through. */
  private record Widening(Level from, Level to, Set<Member> members, double growth) {}

  private Widening widening(Level level, Set<Member> own, List<CellQuery> totals) {
    Set<Member> needed = new LinkedHashSet<>(own);
    Level top = level;
    for (CellQuery total : totals) {
      Level other = total.levelOf(level.hierarchy());
      top = other.depth() < top.depth() ? other : top;
      needed.addAll(requireNonNull(missing.get(total)).members.getOrDefault(other, Set.of()));
    }
    Set<Member> above = new LinkedHashSet<>();
    for (Member member : needed) {
      above.add(member.ancestorAt(top.depth()));
    }
    double share =
        isSelective(above.size(), top) ? (double) above.size() / reader.members().count(top) : 1;
    return new Widening(level, top, above, share * reader.members().count(level) / own.size());
  }

  private boolean isAggregated(
      CellQuery grain, List<PartialAggregate> partials, Map<Level, Set<Member>> only) {
    return !(reader
            .session()
            .sourceFor(grain.measureGroup(), securedQuery(grain, only).fields(), partials)
        instanceof StarJoin);
  }

  /** The levels of which so few members are wanted that the query should name them. */
  private Map<Level, Set<Member>> selectiveLevels(Map<Level, Set<Member>> wanted) {
    Map<Level, Set<Member>> only = new LinkedHashMap<>(wanted);
    only.entrySet().removeIf(each -> !isSelective(each.getValue().size(), each.getKey()));
    return only;
  }

  private boolean isSelective(int count, Level level) {
    MemberLookup members = reader.members();
    return (count <= KeyConditions.LONGEST_LIST && members.isLarge(level))
        || count * 2 <= members.count(level);
  }

  /** Distinct counts that differ only in their last set, as years to date do, share their scans. */
  private void fetchDistinctCountsOverSets() {
    record Family(CellQuery shared, PartialAggregate partial) {}
    Map<Family, List<CellQuery>> families = new LinkedHashMap<>();
    missing.forEach(
        (grain, wanted) ->
            wanted.partials.stream()
                .filter(
                    partial ->
                        partial.rollup() == Cube.Rollup.DISTINCT_COUNT && !grain.within().isEmpty())
                .forEach(
                    partial ->
                        families
                            .computeIfAbsent(
                                new Family(grain.withoutLastSet(), partial),
                                unused -> new ArrayList<>())
                            .add(grain)));
    families.values().removeIf(grains -> grains.size() < 2);
    families.forEach(
        (family, grains) -> {
          for (int start = 0; start < grains.size(); start += MOST_SETS) {
            fetchTogether(
                family.shared(),
                family.partial(),
                grains.subList(start, Math.min(grains.size(), start + MOST_SETS)));
          }
        });
  }

  private void fetchTogether(CellQuery shared, PartialAggregate partial, List<CellQuery> grains) {
    Map<Level, Set<Member>> members = new LinkedHashMap<>();
    for (CellQuery grain : grains) {
      Wanted wanted = requireNonNull(missing.get(grain));
      wanted.partials.remove(partial);
      wanted.members.forEach(
          (level, some) ->
              members.computeIfAbsent(level, unused -> new LinkedHashSet<>()).addAll(some));
    }
    Map<Level, Set<Member>> only = selectiveLevels(members);
    CellQuery query = securedQuery(shared, only);
    List<FactRestriction> sets = grains.stream().map(CellQuery::lastSet).toList();
    List<CubeField> fields =
        Stream.concat(
                query.fields().stream(),
                sets.stream().flatMap(set -> set.fieldsIn(query.measureGroup())))
            .toList();
    RowSource source = reader.session().sourceFor(query.measureGroup(), fields, List.of(partial));
    Map<Tuple, List<@Nullable Object>> rows =
        read(shared, source, query.distinctCountsSql(sets, partial, source), sets.size());
    for (int i = 0; i < grains.size(); i++) {
      int index = i;
      Map<Tuple, List<@Nullable Object>> own = new HashMap<>();
      rows.forEach((at, values) -> own.put(at, values.subList(index, index + 1)));
      segments
          .computeIfAbsent(grains.get(i), unused -> new ArrayList<>())
          .add(new Segment(grains.get(i), List.of(partial), only, own));
    }
  }

  /** The tuples of these levels under which the fact has rows. */
  public Set<Tuple> nonEmptyTuples(
      MeasureGroup measureGroup, List<Level> levels, List<FactRestriction> within) {
    if (!levels.stream().allMatch(level -> level.appliesTo(measureGroup))) {
      return Set.of();
    }
    return nonEmptyTuples.computeIfAbsent(
        new CellQuery(measureGroup, levels, within),
        grain -> fetch(grain, List.of(PartialAggregate.ROWS), Map.of()).rows().keySet());
  }

  /** Those of so many rows, whichever the warehouse finds first. */
  public Set<Tuple> firstTuples(CellQuery grain, int count) {
    if (!grain.levels().stream().allMatch(level -> level.appliesTo(grain.measureGroup()))) {
      return Set.of();
    }
    CellQuery query = securedQuery(grain, Map.of());
    RowSource source =
        reader
            .session()
            .sourceFor(grain.measureGroup(), query.fields(), List.of(PartialAggregate.ROWS));
    BridgeJoin rows = query.rowsOf(source, query.keys());
    List<String> keys = SelectSql.aliased("k", rows.columns(query.keys()));
    String condition = rows.condition();
    Query first =
        Query.query("%s limit %s", SelectSql.rows(keys, rows.from(), condition).select(), count);
    return read(grain, source, first, 0).keySet();
  }

  private Segment fetch(
      CellQuery grain, List<PartialAggregate> partials, Map<Level, Set<Member>> only) {
    CellQuery query = securedQuery(grain, only);
    List<PartialAggregate> asked = reader.session().simplest(query, partials);
    RowSource source = reader.session().sourceFor(grain.measureGroup(), query.fields(), asked);
    return new Segment(
        grain,
        partials,
        only,
        read(grain, source, reader.session().sqlFor(query, asked, source), partials.size()));
  }

  /** Every statement for cells is made from this, so a limit added here holds for them all. */
  private CellQuery securedQuery(CellQuery grain, Map<Level, Set<Member>> only) {
    List<FactRestriction> within =
        new ArrayList<>(
            reader.snapshot().rowSecurity().addTo(grain.measureGroup(), grain.within()));
    only.values().forEach(members -> within.addAll(FactRestriction.covering(members)));
    return new CellQuery(
        grain.measureGroup(),
        grain.levels().stream().filter(level -> level.depth() > 0).toList(),
        within,
        grain.signs());
  }

  private Map<Tuple, List<@Nullable Object>> read(
      CellQuery grain, RowSource source, Query query, int valueCount) {
    // Linked, so that rolling up walks memory in order.
    Map<Tuple, List<@Nullable Object>> rows = new LinkedHashMap<>();
    reader.members().loader().stream(
        "cells from " + source.describe(),
        query,
        grain.levels(),
        (at, row) -> {
          List<@Nullable Object> values = new ArrayList<>(valueCount);
          for (int i = row.values().size() - valueCount; i < row.values().size(); i++) {
            values.add(ExactArithmetic.normalize(row.get(i)));
          }
          rows.put(requireNonNull(at), values);
        });
    return rows;
  }
}
