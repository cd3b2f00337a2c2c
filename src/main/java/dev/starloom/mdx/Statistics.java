package dev.starloom.mdx;

import static java.util.Objects.requireNonNull;

import dev.starloom.cube.Hierarchy;
import dev.starloom.cube.Measure;
import dev.starloom.cube.Numbers;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions that make one value of a set's. Empty cells are left out. */
final class Statistics {
  private Statistics() {}

  static void addTo(Functions all) {
    add(all, "Sum", Statistics::sum);
    add(all, "Avg", numbers -> Numbers.divide(sum(numbers), (long) numbers.size()));
    add(all, "Median", Statistics::median);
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
                ? filled(a, a.set(0), 2).size()
                : a.set(0).size());
    all.add("DistinctCount", 1, 1, a -> filled(a, a.set(0).distinct(), 1).size());
    all.add("Aggregate", 1, 2, Statistics::aggregate);
  }

  private static void add(Functions all, String names, Function<List<Number>, Number> summary) {
    all.add(names, 1, 2, a -> summarize(a, a.set(0), summary));
  }

  private static @Nullable Object summarize(
      Arguments a, TupleSet set, Function<List<Number>, Number> summary) {
    return a.onceFor(
        set,
        () -> {
          List<Number> numbers =
              filled(a, set, 1).stream()
                  .map(value -> requireNonNull(Values.number(value, a.position())))
                  .toList();
          return numbers.isEmpty() ? null : summary.apply(numbers);
        });
  }

  private static List<Object> filled(Arguments a, TupleSet set, int index) {
    return a.over(set, index).stream().flatMap(Stream::ofNullable).toList();
  }

  private static Number sum(List<Number> numbers) {
    return numbers.stream().reduce(0L, Numbers::add);
  }

  private static Number median(List<Number> numbers) {
    List<Number> sorted = numbers.stream().sorted(Numbers::compare).toList();
    return Numbers.divide(
        Numbers.add(sorted.get((sorted.size() - 1) / 2), sorted.get(sorted.size() / 2)), 2L);
  }

  private static double variance(List<Number> numbers, int freedomLost) {
    double mean = sum(numbers).doubleValue() / numbers.size();
    return numbers.stream().mapToDouble(number -> Math.pow(number.doubleValue() - mean, 2)).sum()
        / (numbers.size() - freedomLost);
  }

  private static @Nullable Object extreme(Arguments a, TupleSet set, int sign) {
    return a.onceFor(
        set,
        () ->
            filled(a, set, 1).stream()
                .max((one, other) -> sign * Values.compare(one, other, a.position()))
                .orElse(null));
  }

  /** The value over the facts under any of the tuples, by each measure's own function. */
  private static @Nullable Object aggregate(Arguments a) {
    TupleSet set = a.set(0);
    if (set.size() == 0) {
      return null;
    }
    if (set.tuples().stream()
        .allMatch(
            tuple -> tuple.all(member -> member.isStored() && !(member instanceof VisualTotal)))) {
      return a.onceFor(set, () -> a.in(a.context().within(set, true)).scalar(1));
    }
    if (set.size() == 1) {
      return a.in(a.context().with(set.tuples().get(0))).scalar(1);
    }
    Measure measure =
        (a.has(1) && a.value(1) instanceof Computed named ? named : a.context().measure()).stored();
    if (set.hierarchies().stream().anyMatch(Hierarchy::isMeasures) || measure == null) {
      throw a.position()
          .wrong(
              "Aggregate cannot combine measures, nor a formula over calculated members. Use Sum.");
    }
    return switch (measure.rollup()) {
      case SUM, COUNT -> summarize(a, set, Statistics::sum);
      case MIN -> extreme(a, set, -1);
      case MAX -> extreme(a, set, 1);
      case AVG, DISTINCT_COUNT, LAST ->
          throw a.position()
              .wrong(
                  "The "
                      + measure.rollup()
                      + " of calculated members cannot be combined. List stored members.");
    };
  }
}
