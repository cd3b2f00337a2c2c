package dev.starloom.mdx;

import static java.util.Objects.requireNonNull;

import dev.starloom.cube.Hierarchy;
import dev.starloom.cube.Level;
import dev.starloom.cube.Limits;
import dev.starloom.cube.Measure;
import dev.starloom.cube.Member;
import dev.starloom.cube.Restriction;
import dev.starloom.cube.Star;
import dev.starloom.cube.Tuple;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which tuples have facts. A large cross join under NON EMPTY is built from these alone, so that
 * its cost follows the data and not the product of the sets.
 */
final class Occupancy {
  /** Smaller products are cheaper to build than to ask about. */
  static final int WORTHWHILE = 20_000;

  private final Evaluator evaluator;
  private final List<Star> stars;
  private final List<Hierarchy> varying;
  private final Map<List<Object>, Set<Tuple>> known = new HashMap<>();

  private Occupancy(Evaluator evaluator, List<Star> stars, List<Hierarchy> varying) {
    this.evaluator = evaluator;
    this.stars = stars;
    this.varying = varying;
  }

  /**
   * Present if cells can have a value only where there are facts.
   *
   * @param members all that the cells may stand at, other than stored members
   * @param varying hierarchies in which the cells may differ from the context
   */
  static Optional<Occupancy> of(
      Evaluator evaluator, Collection<Member> members, List<Hierarchy> varying) {
    return Sparseness.measuresBehind(members)
        .filter(measures -> !measures.isEmpty())
        .map(
            measures ->
                new Occupancy(
                    evaluator, measures.stream().map(Measure::star).distinct().toList(), varying));
  }

  /** Marks, or with null unmarks, the parts of a set expression that only pass their tuples on. */
  static void mark(Node node, @Nullable Occupancy occupancy) {
    if (node instanceof Node.Call call) {
      if (call.isOneOf("CrossJoin", "*", "()", "{}")) {
        call.occupancy = occupancy;
        call.arguments.forEach(argument -> mark(argument, occupancy));
      } else if (call.isOneOf("Hierarchize", "Distinct", "DrilldownMember")) {
        call.occupancy = occupancy;
        mark(call.arguments.get(0), occupancy);
      } else if (call.isOneOf(
          "DrilldownLevel", ".Members", ".AllMembers", ".Children", "Descendants")) {
        // Its input stays whole, since that decides which members are meant.
        call.occupancy = occupancy;
      }
    }
  }

  /** The stored members of a tuple, by which it has facts or not. */
  static Tuple keyOf(Tuple tuple) {
    return tuple.keep(Member::isStored);
  }

  TupleSet withFacts(TupleSet set, Context context) {
    Map<List<Level>, Set<Tuple>> found = new HashMap<>();
    return set.keep(
        tuple ->
            !isPlain(tuple)
                || found
                    .computeIfAbsent(
                        keyOf(tuple).levels(),
                        levels -> occupied(levels, context, around(levels, set)))
                    .contains(keyOf(tuple)));
  }

  /** Those of a member's descendants at a level that have facts, in order. */
  List<Member> under(Member ancestor, Level level, Context context) {
    return occupied(List.of(level), context, Restriction.around(Set.of(ancestor))).stream()
        .map(tuple -> tuple.get(0))
        .sorted(Member.ORDER)
        .toList();
  }

  /** Keeps a query of large levels to the members that a set has of them. */
  private List<Restriction> around(List<Level> levels, TupleSet set) {
    return levels.stream()
        .filter(evaluator.scope().members()::isLarge)
        .flatMap(level -> Restriction.around(set.storedAt(level)).stream())
        .toList();
  }

  static boolean isPlain(Tuple tuple) {
    return tuple.all(
        member ->
            member.isStored()
                || (member instanceof Computed
                    && Sparseness.measuresBehind(List.of(member)).isPresent()));
  }

  private Set<Tuple> occupied(List<Level> levels, Context context, List<Restriction> within) {
    evaluator.noteContextRead();
    return known.computeIfAbsent(
        List.of(levels, context, within),
        unused -> {
          Context outer =
              context.reset(varying).reset(levels.stream().map(Level::hierarchy).toList());
          Set<Tuple> found = new HashSet<>();
          stars.forEach(
              star ->
                  found.addAll(
                      evaluator
                          .cells()
                          .occupied(
                              star,
                              levels,
                              Stream.concat(
                                      evaluator.subcube().allIn(outer).stream(), within.stream())
                                  .toList())));
          return found;
        });
  }

  /**
   * The tuples of a cross join that have facts, in order; nothing if a formula prevents telling.
   */
  Optional<List<Tuple>> cross(TupleSet left, TupleSet right, Context context) {
    if (!Stream.concat(left.tuples().stream(), right.tuples().stream())
        .allMatch(Occupancy::isPlain)) {
      return Optional.empty();
    }
    Map<Tuple, List<Integer>> rightIndexes = new HashMap<>();
    for (int i = 0; i < right.size(); i++) {
      rightIndexes
          .computeIfAbsent(keyOf(right.tuples().get(i)), unused -> new ArrayList<>())
          .add(i);
    }
    Map<Tuple, List<Integer>> partners = new HashMap<>();
    for (List<Level> leftLevels : levelsOf(left)) {
      for (List<Level> rightLevels : levelsOf(right)) {
        for (Tuple both :
            occupied(
                Stream.concat(leftLevels.stream(), rightLevels.stream()).toList(),
                context,
                Stream.concat(
                        around(leftLevels, left).stream(), around(rightLevels, right).stream())
                    .toList())) {
          List<Member> members = both.members();
          partners
              .computeIfAbsent(
                  Tuple.of(members.subList(0, leftLevels.size())), unused -> new ArrayList<>())
              .addAll(
                  rightIndexes.getOrDefault(
                      Tuple.of(members.subList(leftLevels.size(), both.size())), List.of()));
        }
      }
    }
    List<Tuple> tuples = new ArrayList<>();
    for (Tuple tuple : left.tuples()) {
      partners.getOrDefault(keyOf(tuple), List.of()).stream()
          .sorted()
          .forEach(index -> tuples.add(tuple.concat(right.tuples().get(index))));
      Limits.check(tuples.size(), "tuples in a set");
    }
    return Optional.of(tuples);
  }

  private static List<List<Level>> levelsOf(TupleSet set) {
    return set.tuples().stream().map(tuple -> keyOf(tuple).levels()).distinct().toList();
  }

  /**
   * For tuples of some levels, the children along one hierarchy that have facts with each.
   *
   * @param parents has every member whose children are wanted
   */
  Map<Tuple, List<Member>> childrenWithFacts(
      Tuple sample, int index, TupleSet parents, Context context) {
    Member parent = sample.get(index);
    List<Restriction> within =
        evaluator.scope().members().isLarge(parent.level().below().orElseThrow())
            ? Restriction.around(parents.storedAt(parent.level()))
            : List.of();
    List<Level> levels =
        keyOf(sample).levels().stream()
            .map(level -> level.equals(parent.level()) ? level.below().orElseThrow() : level)
            .toList();
    int at = keyOf(sample).members().indexOf(parent);
    Map<Tuple, List<Member>> children = new HashMap<>();
    for (Tuple tuple : occupied(levels, context, within)) {
      Member child = tuple.get(at);
      children
          .computeIfAbsent(
              tuple.replace(at, requireNonNull(child.parent())), unused -> new ArrayList<>())
          .add(child);
    }
    children.values().forEach(list -> list.sort(Member.ORDER));
    return children;
  }
}
