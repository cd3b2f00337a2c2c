package dev.starloom.cubesql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import dev.starloom.cube.model.Hierarchy;
import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.Tuple;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Which level a query reads each of its columns from, where several have the same values. */
final class LevelChoice {
  private final Map<CubeColumn.OfLevel, Level> chosen = new HashMap<>();

  /** As many columns as can be come from one hierarchy, so that a group is one of its members. */
  LevelChoice(List<CubeColumn.OfLevel> columns) {
    List<CubeColumn.OfLevel> left = new ArrayList<>(columns);
    while (!left.isEmpty()) {
      Map<Hierarchy, Map<CubeColumn.OfLevel, Level>> offers =
          new TreeMap<>(Comparator.comparingInt(Hierarchy::position));
      for (CubeColumn.OfLevel column : left) {
        for (Level level : candidatesFor(column, columns)) {
          offers
              .computeIfAbsent(level.hierarchy(), unused -> new HashMap<>())
              .putIfAbsent(column, level);
        }
      }
      Map<CubeColumn.OfLevel, Level> best =
          Collections.max(offers.values(), Comparator.comparingInt(Map::size));
      chosen.putAll(best);
      left.removeAll(best.keySet());
    }
  }

  /** A month without its year is that month of any year, as an attribute has it. */
  private static List<Level> candidatesFor(
      CubeColumn.OfLevel column, List<CubeColumn.OfLevel> all) {
    List<Level> dated =
        column.levels().stream()
            .filter(
                level ->
                    level.period() == null
                        || all.stream()
                            .flatMap(each -> each.levels().stream())
                            .filter(each -> each.hierarchy().equals(level.hierarchy()))
                            .anyMatch(
                                each -> each.depth() == 1 || ColumnType.isTime(each.keyType())))
            .toList();
    return dated.isEmpty() ? column.levels() : dated;
  }

  Level of(CubeColumn.OfLevel column) {
    return requireNonNull(chosen.get(column));
  }

  /** Of each hierarchy that some terms read, the deepest level; in the cube's order. */
  List<Level> deepestIn(List<Term> terms) {
    Map<Hierarchy, Level> deepest = new TreeMap<>(Comparator.comparingInt(Hierarchy::position));
    for (CubeColumn.OfLevel column : Term.levelsIn(terms)) {
      deepest.merge(
          of(column).hierarchy(),
          of(column),
          BinaryOperator.maxBy(Comparator.comparingInt(Level::depth)));
    }
    return List.copyOf(deepest.values());
  }

  /** A column's value at a tuple that has its level, or one below. */
  Function<Tuple, @Nullable Object> valueOf(CubeColumn.OfLevel column) {
    Level level = of(column);
    return tuple ->
        column
            .shown()
            .valueOf(requireNonNull(tuple.find(level.hierarchy())).ancestorAt(level.depth()));
  }

  /**
   * Sorts terms into sets that have nothing to do with each other.
   *
   * @param tie what two levels have in common if their terms belong together
   */
  List<List<Term>> independentSets(List<Term> terms, Function<Level, Object> tie) {
    Map<Set<Object>, List<Term>> sets = new LinkedHashMap<>();
    for (Term term : terms) {
      Set<Object> ties =
          deepestIn(List.of(term)).stream().map(tie).collect(toCollection(HashSet::new));
      List<Term> together = new ArrayList<>();
      for (Set<Object> other : List.copyOf(sets.keySet())) {
        if (other.equals(ties) || !Collections.disjoint(other, ties)) {
          together.addAll(requireNonNull(sets.remove(other)));
          ties.addAll(other);
        }
      }
      together.add(term);
      sets.put(ties, together);
    }
    return List.copyOf(sets.values());
  }
}
