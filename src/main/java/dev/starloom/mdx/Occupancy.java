package dev.starloom.mdx;

import static java.util.Objects.requireNonNull;

import dev.starloom.cube.CubeDimension;
import dev.starloom.cube.Hierarchy;
import dev.starloom.cube.Level;
import dev.starloom.cube.Limits;
import dev.starloom.cube.Measure;
import dev.starloom.cube.Member;
import dev.starloom.cube.Star;
import dev.starloom.cube.Tuple;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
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
  private final Set<Star> stars;
  private final List<Hierarchy> varying;
  private final Map<List<Object>, Set<Tuple>> known = new HashMap<>();

  private Occupancy(Evaluator evaluator, Set<Star> stars, List<Hierarchy> varying) {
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
    Set<Star> stars = new LinkedHashSet<>();
    boolean isSparse = members.stream().allMatch(member -> needsFacts(member, stars, 0));
    return isSparse && !stars.isEmpty()
        ? Optional.of(new Occupancy(evaluator, stars, varying))
        : Optional.empty();
  }

  private static boolean needsFacts(Member member, Set<Star> stars, int depth) {
    if (!(member instanceof Computed computed)) {
      return true;
    }
    Measure measure = computed.stored();
    if (measure != null) {
      stars.add(measure.star());
      return true;
    }
    return member.hierarchy().isMeasures() && needsFacts(computed.formula(), stars, depth + 1);
  }

  private static boolean needsFacts(Node node, Set<Star> stars, int depth) {
    if (depth > 20) {
      return false;
    }
    if (node instanceof Node.Constant constant) {
      return constant.value() instanceof Computed measure && needsFacts(measure, stars, depth);
    }
    if (!(node instanceof Node.Call call)) {
      return false;
    }
    Predicate<Node> test = argument -> needsFacts(argument, stars, depth + 1);
    return (call.isOneOf("+", "-") && call.arguments.stream().allMatch(test))
        || (call.isOneOf("*") && call.arguments.stream().anyMatch(test))
        || (call.isOneOf("/", "Round", "Abs") && test.test(call.arguments.get(0)))
        || (call.isOneOf("Divide")
            && call.arguments.size() == 2
            && test.test(call.arguments.get(0)));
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
      } else if (call.isOneOf("DrilldownLevel")) {
        // Its input stays whole, since that decides which level is drilled.
        call.occupancy = occupancy;
      }
    }
  }

  /**
   * Gathers every measure and calculated member that a set expression could hold.
   *
   * @return false if its text does not tell
   */
  static boolean collect(Node node, Scope scope, Set<Member> found) {
    return collect(node, scope, found, new HashSet<>());
  }

  private static boolean collect(Node node, Scope scope, Set<Member> found, Set<NamedSet> seen) {
    if (node instanceof Node.Call call) {
      if (call.function.name().startsWith("StrTo")) {
        return false;
      }
      if (call.isOneOf(
          ".AllMembers", "AddCalculatedMembers", "DrilldownLevel", "DrilldownMember")) {
        scope.cube().hierarchies().stream()
            .skip(1)
            .forEach(hierarchy -> found.addAll(scope.computedIn(hierarchy)));
      }
      // What a set is filtered or sorted by does not end up in it.
      boolean onlyFirst =
          call.isOneOf("Filter", "Order", "NonEmpty")
              || call.function.name().matches("(Top|Bottom).*");
      List<Node> arguments = onlyFirst ? call.arguments.subList(0, 1) : call.arguments;
      Set<Member> inside = new HashSet<>();
      boolean isKnown =
          arguments.stream().allMatch(argument -> collect(argument, scope, inside, seen));
      boolean mayStep =
          call.function.name().startsWith(".") || call.isOneOf(":", "-", "AddCalculatedMembers");
      if (mayStep && inside.stream().anyMatch(member -> member.hierarchy().isMeasures())) {
        found.addAll(scope.computedIn(scope.cube().measuresHierarchy()));
      }
      found.addAll(inside);
      return isKnown;
    }
    if (node instanceof Node.SetName name) {
      Supplier<Node> definition = name.set().definition;
      return definition != null
          && (!seen.add(name.set()) || collect(definition.get(), scope, found, seen));
    }
    if (node instanceof Node.Constant constant) {
      Object value = constant.value();
      if (value instanceof Computed member) {
        found.add(member);
      } else if ((value instanceof CubeDimension
              || value instanceof Hierarchy
              || value instanceof Level)
          && Values.hierarchy(value, node.position()).isMeasures()) {
        found.addAll(scope.computedIn(scope.cube().measuresHierarchy()));
      }
    }
    return !(node instanceof Node.Alias alias) || collect(alias.set(), scope, found, seen);
  }

  /** The stored members of a tuple, by which it has facts or not. */
  static Tuple keyOf(Tuple tuple) {
    return tuple.keep(Member::isStored);
  }

  boolean hasFacts(Tuple tuple, Context context) {
    Tuple key = keyOf(tuple);
    return !isPlain(tuple) || occupied(key.levels(), context).contains(key);
  }

  static boolean isPlain(Tuple tuple) {
    return tuple.all(
        member ->
            member.isStored()
                || (member instanceof Computed computed
                    && needsFacts(computed, new HashSet<>(), 0)));
  }

  private Set<Tuple> occupied(List<Level> levels, Context context) {
    evaluator.noteContextRead();
    return known.computeIfAbsent(
        List.of(levels, context),
        unused -> {
          Context outer =
              context.reset(varying).reset(levels.stream().map(Level::hierarchy).toList());
          Set<Tuple> found = new HashSet<>();
          stars.forEach(
              star ->
                  found.addAll(
                      evaluator.cells().occupied(star, levels, evaluator.subcube().allIn(outer))));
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
            occupied(Stream.concat(leftLevels.stream(), rightLevels.stream()).toList(), context)) {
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

  /** For tuples of some levels, the children along one hierarchy that have facts with each. */
  Map<Tuple, List<Member>> childrenWithFacts(Tuple sample, int index, Context context) {
    Member parent = sample.get(index);
    List<Level> levels =
        keyOf(sample).levels().stream()
            .map(level -> level.equals(parent.level()) ? level.below().orElseThrow() : level)
            .toList();
    int at = keyOf(sample).members().indexOf(parent);
    Map<Tuple, List<Member>> children = new HashMap<>();
    for (Tuple tuple : occupied(levels, context)) {
      Member child = tuple.get(at);
      children
          .computeIfAbsent(
              tuple.replace(at, requireNonNull(child.parent())), unused -> new ArrayList<>())
          .add(child);
    }
    children.values().forEach(list -> list.sort(Comparator.comparingInt(Member::position)));
    return children;
  }
}
