package dev.starloom.cubesql;

import dev.starloom.cube.model.CubeDimension;
import dev.starloom.cube.model.Hierarchy;
import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.Member;
import dev.starloom.cube.model.Tuple;
import dev.starloom.mdx.eval.EvaluationContext;
import dev.starloom.mdx.eval.Evaluator;
import dev.starloom.mdx.value.TupleSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The groups that some keys make of the members of their levels, whether those have facts or not.
 *
 * @param keys have nothing to do with the query's other keys
 */
record MemberGroups(List<Term> keys, List<Level> levels, List<MemberGroups.Group> groups) {
  /** A set of more tuples is cheaper as a filter than added up, if there are few such sets. */
  private static final int MOST_ADDED_UP = 50;

  private static final int FEW_SETS = 12;

  /** One group. It equals only itself, which keeps it cheap to look up. */
  static final class Group {
    private final Tuple sample;
    private final List<Tuple> tuples;

    private Group(Tuple sample, List<Tuple> tuples) {
      this.sample = sample;
      this.tuples = tuples;
    }

    /** One of its tuples of the keys' levels, whose values name it. */
    Tuple sample() {
      return sample;
    }

    /** What its cells stand at. */
    List<Tuple> tuples() {
      return tuples;
    }
  }

  /**
   * @param tuples of the keys' levels, with all of each group that is wanted
   */
  static MemberGroups of(
      List<Term> keys, List<Tuple> tuples, Evaluator evaluator, MemberTable members) {
    List<Level> levels = members.levels().deepestIn(keys);
    EvaluationContext root = evaluator.root();
    TupleSet shown =
        evaluator
            .subcube()
            .visible(new TupleSet(hierarchiesOf(levels), tuples))
            .filter(tuple -> tuple.allMatch(member -> isRelated(member, root)));
    TupleSet existing = evaluator.subcube().autoExists(shown, root);
    // A month stays a month under a filter on the weekday.
    boolean hasPeriods = WholePeriods.applyTo(levels);
    Collection<List<Tuple>> sets = members.grouped(keys, (hasPeriods ? shown : existing).tuples());
    int highest = hasPeriods ? WholePeriods.undividedDepth(levels.get(0), sets) : 0;
    List<Group> groups = new ArrayList<>(sets.size());
    for (List<Tuple> set : sets) {
      if (!hasPeriods) {
        groups.add(new Group(set.get(0), deepened(set, root)));
      } else if (set.stream().anyMatch(existing::contains)) {
        boolean isOneDay = set.size() == 1 && sets.size() == 1;
        groups.add(
            new Group(
                set.get(0), deepened(isOneDay ? set : WholePeriods.cover(set, highest), root)));
      }
    }
    return new MemberGroups(keys, levels, groups);
  }

  private static List<Hierarchy> hierarchiesOf(List<Level> levels) {
    return levels.stream().map(Level::hierarchy).toList();
  }

  private static boolean isRelated(Member member, EvaluationContext root) {
    Member current = root.member(member.hierarchy());
    return member.isWithin(current) || current.isWithin(member);
  }

  /** A member that a filter has made current stays so under its ancestors' headings. */
  private static List<Tuple> deepened(List<Tuple> set, EvaluationContext root) {
    if (set.stream()
        .allMatch(
            tuple ->
                tuple.allMatch(
                    member -> member.depth() >= root.member(member.hierarchy()).depth()))) {
      return set;
    }
    return set.stream()
        .map(
            tuple ->
                Tuple.of(
                    tuple.members().stream()
                        .map(
                            member -> {
                              Member current = root.member(member.hierarchy());
                              return current.depth() > member.depth() ? current : member;
                            })
                        .toList()))
        .distinct()
        .toList();
  }

  boolean isInTime(List<CubeDimension> calendars) {
    return levels.stream().anyMatch(level -> calendars.contains(level.hierarchy().dimension()));
  }

  /** Moves a context to all of a group's tuples at once. */
  EvaluationContext at(Group group, EvaluationContext context) {
    if (group.tuples().size() == 1) {
      return context.with(group.tuples().get(0));
    }
    TupleSet set = new TupleSet(hierarchiesOf(levels), group.tuples());
    return set.size() > MOST_ADDED_UP && groups.size() <= FEW_SETS
        ? context.within(set)
        : context.aggregating(set);
  }

  /** Whether each group is one tuple of the keys' own levels. */
  boolean isPlain() {
    return groups.stream().allMatch(group -> group.tuples().size() == 1)
        && grains().equals(List.of(levels));
  }

  Map<Tuple, Group> byTuple() {
    Map<Tuple, Group> found = new HashMap<>();
    groups.forEach(group -> group.tuples().forEach(tuple -> found.put(tuple, group)));
    return found;
  }

  /** The levels that the groups' tuples stand at, which vary where whole periods replace days. */
  List<List<Level>> grains() {
    return groups.stream()
        .flatMap(group -> group.tuples().stream())
        .map(Tuple::levels)
        .distinct()
        .toList();
  }
}
