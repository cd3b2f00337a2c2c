package dev.starloom.mdx;

import dev.starloom.cube.Hierarchy;
import dev.starloom.cube.Measure;
import dev.starloom.project.Cube;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Tells from its definition whether a measure's values at different members add up to its total.
 */
final class Additivity {
  private static final int DEEPEST = 20;

  private Additivity() {}

  /**
   * @param across the hierarchies of those members
   */
  static boolean holds(Computed measure, List<Hierarchy> across) {
    return holds(
        measure,
        across.stream().anyMatch(each -> each.dimension().isTime())
            ? EnumSet.of(Cube.Rollup.SUM, Cube.Rollup.COUNT)
            : EnumSet.of(Cube.Rollup.SUM, Cube.Rollup.COUNT, Cube.Rollup.LAST),
        0);
  }

  private static boolean holds(Computed measure, Set<Cube.Rollup> additive, int depth) {
    Measure stored = measure.stored();
    return stored == null
        ? holds(measure.formula(), additive, depth + 1)
        : additive.contains(stored.rollup());
  }

  /** Sums, differences and multiples of such measures do. */
  private static boolean holds(Node node, Set<Cube.Rollup> additive, int depth) {
    if (node instanceof Node.Constant constant) {
      return constant.value() instanceof Computed measure
          && measure.hierarchy().isMeasures()
          && holds(measure, additive, depth);
    }
    if (depth > DEEPEST || !(node instanceof Node.Call call)) {
      return false;
    }
    List<Node> parts = call.arguments;
    Predicate<Node> test = part -> holds(part, additive, depth + 1);
    return (call.isOneOf("+", "-") && parts.stream().allMatch(test))
        || (call.isOneOf("()") && parts.size() == 1 && test.test(parts.get(0)))
        || (call.isOneOf("*", "/", "Divide")
            && parts.size() == 2
            && test.test(parts.get(0))
            && isNumber(parts.get(1)))
        || (call.isOneOf("*") && isNumber(parts.get(0)) && test.test(parts.get(1)));
  }

  private static boolean isNumber(Node node) {
    return node instanceof Node.Constant constant && constant.value() instanceof Number;
  }
}
