package dev.starloom.mdx.function;

import static java.util.Objects.requireNonNull;

import dev.starloom.cube.model.ExactArithmetic;
import dev.starloom.cube.model.Hierarchy;
import dev.starloom.cube.model.StoredMeasure;
import dev.starloom.mdx.bind.ComputedMember;
import dev.starloom.mdx.eval.FunctionArguments;
import dev.starloom.mdx.value.MdxValues;
import dev.starloom.mdx.value.TupleSet;
import dev.starloom.mdx.value.VisualTotal;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions that make one value of a set's. Empty cells are left out. */
final class AggregateFunctions {
  private AggregateFunctions() {}

  static void addTo(BuiltInFunctions all) {
    all.addFlags(List.of("EXCLUDEEMPTY", "INCLUDEEMPTY"));
    add(all, "Sum", AggregateFunctions::sum);
    add(all, "Avg", numbers -> ExactArithmetic.divide(sum(numbers), (long) numbers.size()));
    add(all, "Median", AggregateFunctions::median);
    add(all, "Var Variance", numbers -> variance(numbers, 1));
    add(all, "VarP VarianceP", numbers -> variance(numbers, 0));
    add(all, "Stdev Stddev", numbers -> Math.sqrt(variance(numbers, 1)));
    add(all, "StdevP StddevP", numbers -> Math.sqrt(variance(numbers, 0)));
    all.add("Min", 1, 2, a -> extreme(a, a.set(0), -1));
    all.add("Max", 1, 2, a -> extreme(a, a.set(0), 1));
    all.add(
        "Count",
        1,
        2,
        a ->
            a.flag(1, "EXCLUDEEMPTY", "INCLUDEEMPTY").equals("EXCLUDEEMPTY")
                ? nonEmptyValues(a, a.set(0), 2).size()
                : a.set(0).size());
    all.add("DistinctCount", 1, 1, a -> nonEmptyValues(a, a.set(0).distinct(), 1).size());
    all.add("Aggregate", 1, 2, AggregateFunctions::aggregate);
  }

  private static void add(
      BuiltInFunctions all, String names, Function<List<Number>, Number> summary) {
    all.add(names, 1, 2, a -> summarize(a, a.set(0), summary));
  }

  private static @Nullable Object summarize(
      FunctionArguments a, TupleSet set, Function<List<Number>, Number> summary) {
    return a.memoizeFor(
        set,
        () -> {
          List<Number> numbers =
              nonEmptyValues(a, set, 1).stream()
                  .map(value -> requireNonNull(MdxValues.number(value, a.position())))
                  .toList();
          return numbers.isEmpty() ? null : summary.apply(numbers);
        });
  }

  private static List<Object> nonEmptyValues(FunctionArguments a, TupleSet set, int index) {
    return a.valuesOver(set, index).stream().flatMap(Stream::ofNullable).toList();
  }

  private static Number sum(List<Number> numbers) {
    return numbers.stream().reduce(0L, ExactArithmetic::add);
  }

  private static Number median(List<Number> numbers) {
    List<Number> sorted = numbers.stream().sorted(ExactArithmetic::compare).toList();
    return ExactArithmetic.divide(
        ExactArithmetic.add(sorted.get((sorted.size() - 1) / 2), sorted.get(sorted.size() / 2)),
        2L);
  }

  private static double variance(List<Number> numbers, int freedomLost) {
    double mean = sum(numbers).doubleValue() / numbers.size();
    return numbers.stream().mapToDouble(number -> Math.pow(number.doubleValue() - mean, 2)).sum()
        / (numbers.size() - freedomLost);
  }

  private static @Nullable Object extreme(FunctionArguments a, TupleSet set, int sign) {
    return a.memoizeFor(
        set,
        () ->
            nonEmptyValues(a, set, 1).stream()
                .max((one, other) -> sign * MdxValues.compare(one, other, a.position()))
                .orElse(null));
  }

  /** The value over the facts under any of the tuples, by each measure's own function. */
  private static @Nullable Object aggregate(FunctionArguments a) {
    TupleSet set = GroupExpansion.of(a, a.set(0));
    if (set.size() == 0) {
      return null;
    }
    if (set.tuples().stream()
        .allMatch(
            tuple ->
                tuple.allMatch(member -> member.isStored() && !(member instanceof VisualTotal)))) {
      return a.memoizeFor(set, () -> a.in(a.evaluator().aggregating(a.context(), set)).scalar(1));
    }
    if (set.size() == 1) {
      return a.at(set.tuples().get(0)).scalar(1);
    }
    StoredMeasure measure =
        (a.has(1) && a.value(1) instanceof ComputedMember named ? named : a.context().measure())
            .stored();
    if (set.hierarchies().stream().anyMatch(Hierarchy::isMeasures) || measure == null) {
      throw a.position()
          .invalid(
              "Aggregate cannot combine measures, nor a formula over calculated members. Use Sum.");
    }
    return switch (measure.rollup()) {
      case SUM, COUNT -> summarize(a, set, AggregateFunctions::sum);
      case MIN -> extreme(a, set, -1);
      case MAX -> extreme(a, set, 1);
      case AVG, DISTINCT_COUNT, FIRST, LAST, AVG_OVER_TIME ->
          throw a.position()
              .invalid(
                  "The "
                      + measure.rollup()
                      + " of calculated members cannot be combined. List stored members.");
    };
  }
}
