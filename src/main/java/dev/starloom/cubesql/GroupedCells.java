package dev.starloom.cubesql;

import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.MeasureGroup;
import dev.starloom.cube.model.QueryLimits;
import dev.starloom.cube.model.Tuple;
import dev.starloom.cube.query.CubeReader;
import dev.starloom.cube.sql.FactRestriction;
import dev.starloom.cubesql.MemberGroups.Group;
import dev.starloom.mdx.Mdx;
import dev.starloom.mdx.bind.ComputedMember;
import dev.starloom.mdx.eval.EvaluationContext;
import dev.starloom.mdx.eval.Evaluator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads measures by some keys, under some filters, through MDX's evaluator. A group is a set of
 * members, and its cell is the cell at that set, so nothing is added up that MDX would not add.
 */
final class GroupedCells {
  /** Fewer combinations of groups are cheaper to read than to ask which have facts. */
  private static final int WORTH_PRUNING = 5_000;

  /** The warehouse scans about so many facts while an empty cell is read here. */
  private static final int FACTS_PER_CELL = 30;

  private static final int MOST_UNPRUNED = 500_000;

  /** No aggregate is likely to have more, so all the facts would be grouped. */
  private static final int MOST_AGGREGATED_LEVELS = 3;

  private final Evaluator evaluator;
  private final LevelChoice levels;
  private final MemberTable members;
  private final List<Term> keys;
  private final List<Term> filters;

  /**
   * What is asked of the groups.
   *
   * @param deciding a group has a row if any of these measures has a value
   * @param columns of each row; those that are neither a key nor among the measures are NULL
   */
  record Wanted(
      List<CubeColumn.OfMeasure> measures,
      List<CubeColumn.OfMeasure> deciding,
      List<CubeColumn> columns) {}

  GroupedCells(
      CubeTable table, CubeReader reader, QueryRunner runner, List<Term> keys, List<Term> filters) {
    this.evaluator = Mdx.evaluator(reader, table.cube());
    this.keys = keys.stream().filter(key -> key.has(Term::isLevel)).toList();
    this.filters = filters;
    this.levels =
        new LevelChoice(Term.levelsIn(Stream.concat(keys.stream(), filters.stream()).toList()));
    this.members = new MemberTable(levels, reader, runner);
  }

  /**
   * A row for each group.
   *
   * @param enough how many rows will do, if any will
   * @param top which rows will do, if the first by a measure will
   */
  List<List<@Nullable Object>> read(Wanted wanted, OptionalInt enough, Optional<TopGroups> top) {
    if (!new LevelFilters(evaluator, members, levels.deepestIn(keys)).apply(filters)) {
      return List.of();
    }
    if (enough.isPresent() && isWorthSampling()) {
      List<List<@Nullable Object>> some = preview(wanted, enough.getAsInt());
      if (some.size() >= enough.getAsInt()) {
        return some;
      }
    }
    List<MemberGroups> parts = partsOf(related -> members.tuplesOf(levels.deepestIn(related)));
    return rows(
        parts,
        top.flatMap(first -> narrowTo(first, parts, wanted))
            .orElseGet(() -> candidates(parts, membersOf(wanted.deciding()))),
        wanted);
  }

  /** Has the warehouse rank many groups, if each is one tuple, and reads no others from then on. */
  private Optional<List<List<Group>>> narrowTo(
      TopGroups top, List<MemberGroups> parts, Wanted wanted) {
    if (combinationsOf(parts) <= WORTH_PRUNING || !parts.stream().allMatch(MemberGroups::isPlain)) {
      return Optional.empty();
    }
    List<Level> grain = parts.stream().flatMap(part -> part.levels().stream()).toList();
    return top.tuplesAt(grain, wanted.deciding(), evaluator, members.reader())
        .map(
            tuples -> {
              evaluator.subcube().narrow(FactRestriction.of(tuples));
              List<Map<Tuple, Group>> byTuple = parts.stream().map(MemberGroups::byTuple).toList();
              return tuples.stream()
                  .flatMap(
                      tuple -> NonEmptyGroups.groupsAt(tuple, grainsOf(parts), byTuple).stream())
                  .toList();
            });
  }

  private static List<List<Level>> grainsOf(List<MemberGroups> parts) {
    return parts.stream().map(MemberGroups::levels).toList();
  }

  private static double combinationsOf(List<MemberGroups> parts) {
    return parts.stream()
        .mapToDouble(part -> part.groups().size())
        .reduce(1, (one, other) -> one * other);
  }

  private List<ComputedMember> membersOf(List<CubeColumn.OfMeasure> measures) {
    return measures.stream().map(column -> column.memberIn(evaluator)).toList();
  }

  private List<MemberGroups> partsOf(Function<List<Term>, List<Tuple>> tuples) {
    return levels.independentSets(keys, this::tieOf).stream()
        .map(related -> MemberGroups.of(related, tuples.apply(related), evaluator, members))
        .toList();
  }

  private boolean isWorthSampling() {
    List<Level> grain = levels.deepestIn(keys);
    return keys.stream().allMatch(Term::isLevel)
        && (grain.size() > MOST_AGGREGATED_LEVELS
            || grain.stream().anyMatch(members.reader().members()::isLarge));
  }

  /** The whole cells of the groups that the first few facts are in. */
  private List<List<@Nullable Object>> preview(Wanted wanted, int rows) {
    Set<Tuple> sample = new LinkedHashSet<>();
    for (MeasureGroup fact : evaluator.scope().cube().measureGroups()) {
      sample.addAll(evaluator.firstTuples(fact, levels.deepestIn(keys), 2 * rows));
    }
    List<MemberGroups> parts = partsOf(related -> members.alike(related, sample));
    List<Function<Tuple, @Nullable Group>> finders = new ArrayList<>();
    for (MemberGroups part : parts) {
      Function<Tuple, List<@Nullable Object>> values = members.valuesAt(part.keys());
      Map<List<@Nullable Object>, Group> byValues = new HashMap<>();
      part.groups().forEach(group -> byValues.put(values.apply(group.sample()), group));
      finders.add(tuple -> byValues.get(values.apply(tuple)));
    }
    List<List<Group>> candidates =
        sample.stream()
            .map(
                tuple ->
                    finders.stream().flatMap(each -> Stream.ofNullable(each.apply(tuple))).toList())
            .filter(groups -> groups.size() == parts.size())
            .distinct()
            .toList();
    return rows(parts, candidates, wanted);
  }

  private List<List<@Nullable Object>> rows(
      List<MemberGroups> parts, List<List<Group>> candidates, Wanted wanted) {
    List<CubeColumn.OfMeasure> measures =
        Stream.concat(wanted.deciding().stream(), wanted.measures().stream()).distinct().toList();
    List<CubeColumn> columns = wanted.columns();
    QueryLimits.check((long) candidates.size() * measures.size(), "cells");
    List<EvaluationContext> contexts = contextsOf(parts, candidates);
    List<List<@Nullable Object>> cells =
        evaluator.evaluateInBatches(() -> cells(contexts, membersOf(measures)));
    List<IntFunction<@Nullable Object>> values = new ArrayList<>();
    for (CubeColumn column : columns) {
      if (column instanceof CubeColumn.OfLevel level) {
        values.add(valueOf(level, parts, candidates));
      } else {
        int index = measures.indexOf((CubeColumn.OfMeasure) column);
        values.add(row -> index < 0 ? null : cells.get(row).get(index));
      }
    }
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int row = 0; row < candidates.size(); row++) {
      if (cells.get(row).subList(0, wanted.deciding().size()).stream().anyMatch(Objects::nonNull)) {
        List<@Nullable Object> found = new ArrayList<>(columns.size());
        for (IntFunction<@Nullable Object> value : values) {
          found.add(value.apply(row));
        }
        rows.add(found);
      }
    }
    return rows;
  }

  /**
   * One dimension's levels go together, since few of their combinations exist. But an expression of
   * dates stays apart, so that it can make whole periods.
   */
  private Object tieOf(Level level) {
    boolean isApart =
        levels.deepestIn(keys).stream()
            .filter(each -> each.hierarchy().equals(level.hierarchy()))
            .anyMatch(
                each ->
                    WholePeriods.applyTo(List.of(each))
                        && !levels
                            .deepestIn(keys.stream().filter(Term::isLevel).toList())
                            .contains(each));
    return isApart ? level.hierarchy() : level.hierarchy().dimension();
  }

  private IntFunction<@Nullable Object> valueOf(
      CubeColumn.OfLevel column, List<MemberGroups> parts, List<List<Group>> candidates) {
    for (int i = 0; i < parts.size(); i++) {
      if (Term.levelsIn(parts.get(i).keys()).contains(column)) {
        int part = i;
        Function<Tuple, @Nullable Object> value = levels.valueOf(column);
        return row -> value.apply(candidates.get(row).get(part).sample());
      }
    }
    return row -> null;
  }

  /** A group of each part, in all the combinations that may have a value. */
  private List<List<Group>> candidates(List<MemberGroups> parts, List<ComputedMember> measures) {
    Optional<FactsBehind> facts = FactsBehind.of(measures);
    return facts.isEmpty() || combinationsOf(parts) <= worthPruning(parts, facts.get())
        ? NonEmptyGroups.product(parts.stream().map(MemberGroups::groups).toList())
        : new NonEmptyGroups(evaluator, parts).of(facts.get());
  }

  /** Where no aggregate has the grain, asking which groups have facts takes a scan of its own. */
  private long worthPruning(List<MemberGroups> parts, FactsBehind facts) {
    CubeReader reader = members.reader();
    List<Level> grain = parts.stream().flatMap(part -> part.levels().stream()).toList();
    long scanned =
        facts.measureGroups().stream()
            .filter(fact -> !reader.isAggregated(RowCounts.rowsOf(fact), grain))
            .mapToLong(reader.snapshot()::aggregatedRows)
            .sum();
    return Math.max(WORTH_PRUNING, Math.min(MOST_UNPRUNED, scanned / FACTS_PER_CELL));
  }

  /** Sets come first, since moving to one costs as much as it has tuples. */
  private List<EvaluationContext> contextsOf(
      List<MemberGroups> parts, List<List<Group>> candidates) {
    Map<List<Group>, EvaluationContext> atSets = new HashMap<>();
    List<EvaluationContext> contexts = new ArrayList<>(candidates.size());
    for (List<Group> groups : candidates) {
      evaluator.checkTime();
      EvaluationContext atItsSets =
          atSets.computeIfAbsent(
              groups.stream().filter(group -> group.tuples().size() > 1).toList(),
              unused -> moved(evaluator.root(), parts, groups, size -> size > 1));
      contexts.add(moved(atItsSets, parts, groups, size -> size == 1));
    }
    return contexts;
  }

  private static EvaluationContext moved(
      EvaluationContext start, List<MemberGroups> parts, List<Group> groups, IntPredicate sizes) {
    EvaluationContext context = start;
    for (int i = 0; i < parts.size(); i++) {
      if (sizes.test(groups.get(i).tuples().size())) {
        context = parts.get(i).at(groups.get(i), context);
      }
    }
    return context;
  }

  private List<List<@Nullable Object>> cells(
      List<EvaluationContext> contexts, List<ComputedMember> measures) {
    List<Tuple> places = measures.stream().map(Tuple::of).toList();
    List<List<@Nullable Object>> cells = new ArrayList<>(contexts.size());
    for (EvaluationContext context : contexts) {
      List<@Nullable Object> values = new ArrayList<>(places.size());
      places.forEach(measure -> values.add(evaluator.cell(context.with(measure))));
      cells.add(values);
    }
    return cells;
  }
}
