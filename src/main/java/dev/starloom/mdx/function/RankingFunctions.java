package dev.starloom.mdx.function;

import static dev.starloom.cube.query.SortDirection.ASCENDING;
import static dev.starloom.cube.query.SortDirection.DESCENDING;
import static java.util.Objects.requireNonNull;

import dev.starloom.cube.model.ExactArithmetic;
import dev.starloom.cube.model.Member;
import dev.starloom.cube.model.Tuple;
import dev.starloom.cube.query.SortDirection;
import dev.starloom.mdx.eval.FunctionArguments;
import dev.starloom.mdx.pushdown.TopNPushdown;
import dev.starloom.mdx.value.MdxValues;
import dev.starloom.mdx.value.SortFlag;
import dev.starloom.mdx.value.TupleSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Functions that sort sets by a value. Ties keep the order they came in. */
final class RankingFunctions {

  private RankingFunctions() {}

  /** What the number that is to be reached means. */
  private enum Goal {
    SUM,
    PERCENT
  }

  private record Valued(Tuple tuple, @Nullable Object value) {}

  static void addTo(BuiltInFunctions all) {
    all.addFlags(SortFlag.words());
    all.add("Order", 2, 3, RankingFunctions::order);
    all.add(
        "TopCount",
        2,
        3,
        a -> a.has(2) ? best(a, DESCENDING) : SetFunctions.slice(a, 0, a.integer(1)));
    all.add("BottomCount", 2, 3, RankingFunctions::bottomCount);
    all.add("TopSum", 3, 3, a -> upTo(a, DESCENDING, Goal.SUM));
    all.add("BottomSum", 3, 3, a -> upTo(a, ASCENDING, Goal.SUM));
    all.add("TopPercent", 3, 3, a -> upTo(a, DESCENDING, Goal.PERCENT));
    all.add("BottomPercent", 3, 3, a -> upTo(a, ASCENDING, Goal.PERCENT));
    all.add("Rank", 2, 3, RankingFunctions::rank);
  }

  /** Empty sorts below every value. */
  private static Comparator<@Nullable Object> byValue(
      FunctionArguments a, SortDirection direction) {
    Comparator<@Nullable Object> ascending =
        (one, other) ->
            one == null || other == null
                ? Boolean.compare(one != null, other != null)
                : MdxValues.compare(one, other, a.position());
    return direction.applyTo(ascending);
  }

  private static List<Valued> sorted(
      FunctionArguments a, TupleSet set, int index, SortDirection direction) {
    List<Valued> all = new ArrayList<>(set.size());
    a.iterate(set, (tuple, inner) -> all.add(new Valued(tuple, inner.scalar(index))));
    Comparator<@Nullable Object> order = byValue(a, direction);
    all.sort((one, other) -> order.compare(one.value(), other.value()));
    return all;
  }

  static TupleSet sortedSet(FunctionArguments a, TupleSet set, int index, SortDirection direction) {
    return (TupleSet)
        requireNonNull(
            a.memoizeFor(
                set,
                () ->
                    set.withTuples(
                        sorted(a, set, index, direction).stream().map(Valued::tuple).toList())));
  }

  private static TupleSet best(FunctionArguments a, SortDirection direction) {
    return TopNPushdown.best(a, direction)
        .map(
            few ->
                few.size() > 0 && few.tuples().get(0).allMatch(Member::isAll)
                    ? sortedSet(a, few, 2, direction)
                    : few)
        .orElseGet(() -> sortedSet(a, a.set(0), 2, direction))
        .slice(0, a.integer(1));
  }

  private static TupleSet bottomCount(FunctionArguments a) {
    if (a.has(2)) {
      return best(a, ASCENDING);
    }
    TupleSet set = a.set(0);
    return set.slice((long) set.size() - a.integer(1), set.size());
  }

  private static TupleSet order(FunctionArguments a) {
    SortFlag flag = SortFlag.of(a.flag(2, SortFlag.words()));
    TupleSet set = a.set(0);
    return flag.breaksHierarchy()
        ? sortedSet(a, set, 1, flag.direction())
        : (TupleSet)
            requireNonNull(a.memoizeFor(set, () -> withinParents(a, set, flag.direction())));
  }

  /** Sorts each member among its siblings, and keeps it under its parent. */
  private static TupleSet withinParents(
      FunctionArguments a, TupleSet set, SortDirection direction) {
    Map<Tuple, @Nullable Object> values = new HashMap<>();
    a.iterate(set, (tuple, inner) -> values.put(tuple, inner.scalar(1)));
    for (Tuple tuple : set.tuples()) {
      for (int i = 0; i < tuple.size(); i++) {
        for (int depth = tuple.get(i).hierarchy().isMeasures() ? 0 : 1;
            depth <= tuple.get(i).depth();
            depth++) {
          Tuple path = path(tuple, i, depth);
          if (!values.containsKey(path)) {
            values.put(path, a.at(path).scalar(1));
          }
        }
      }
    }
    Comparator<@Nullable Object> order = byValue(a, direction);
    List<Tuple> tuples = new ArrayList<>(set.tuples());
    tuples.sort(
        (one, other) -> {
          for (int i = 0; i < one.size(); i++) {
            Member left = one.get(i);
            Member right = other.get(i);
            for (int depth = left.hierarchy().isMeasures() ? 0 : 1;
                depth <= Math.min(left.depth(), right.depth());
                depth++) {
              if (!left.ancestorAt(depth).base().equals(right.ancestorAt(depth).base())) {
                int byValue =
                    order.compare(
                        values.get(path(one, i, depth)), values.get(path(other, i, depth)));
                return byValue != 0 ? byValue : Member.ORDER.compare(left, right);
              }
            }
            if (left.depth() != right.depth()) {
              return Integer.compare(left.depth(), right.depth());
            }
          }
          return 0;
        });
    return set.withTuples(tuples);
  }

  /** A tuple's first members, ending with an ancestor of the one at the index. */
  private static Tuple path(Tuple tuple, int index, int depth) {
    return Tuple.of(tuple.members().subList(0, index + 1))
        .replace(index, tuple.get(index).ancestorAt(depth));
  }

  /** The fewest tuples from one end whose total reaches a sum, or a share of the set's. */
  private static TupleSet upTo(FunctionArguments a, SortDirection direction, Goal kind) {
    TupleSet set = a.set(0);
    List<Valued> sorted = sorted(a, set, 2, direction);
    List<Number> numbers =
        sorted.stream()
            .map(
                each ->
                    Objects.requireNonNullElse(
                        MdxValues.number(each.value(), a.position(2)), (Number) 0L))
            .toList();
    Number goal = Objects.requireNonNullElse(a.number(1), 0L);
    if (kind == Goal.PERCENT) {
      goal =
          ExactArithmetic.divide(
              ExactArithmetic.multiply(goal, numbers.stream().reduce(0L, ExactArithmetic::add)),
              100L);
    }
    Number total = 0L;
    int count = 0;
    while (count < sorted.size() && ExactArithmetic.compare(total, goal) < 0) {
      total = ExactArithmetic.add(total, numbers.get(count++));
    }
    return set.withTuples(sorted.subList(0, count).stream().map(Valued::tuple).toList());
  }

  /**
   * The position in the set from 1, or 0. By a value, the greatest is first and ties share a rank.
   */
  private static @Nullable Object rank(FunctionArguments a) {
    Tuple tuple = a.tuple(0);
    TupleSet set = a.set(1);
    if (!tuple.allMatch(member -> !member.isNull())) {
      return null;
    }
    if (!a.has(2)) {
      return set.indexOf(tuple) + 1;
    }
    List<?> sorted =
        (List<?>) requireNonNull(a.memoizeFor(set, () -> sorted(a, set, 2, DESCENDING)));
    Object own = a.at(tuple).scalar(2);
    Comparator<@Nullable Object> order = byValue(a, DESCENDING);
    int low = 0;
    int high = sorted.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (order.compare(((Valued) sorted.get(middle)).value(), own) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low + 1;
  }
}
