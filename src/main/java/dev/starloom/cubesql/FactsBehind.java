package dev.starloom.cubesql;

import dev.starloom.cube.model.MeasureGroup;
import dev.starloom.cube.model.Member;
import dev.starloom.cube.model.StoredMeasure;
import dev.starloom.mdx.bind.BoundExpression;
import dev.starloom.mdx.bind.ComputedMember;
import dev.starloom.mdx.bind.NonEmptyAnalysis;
import java.util.List;
import java.util.Optional;

/**
 * The facts without which some measures are empty.
 *
 * @param movesInTime whether a cell may read the facts of other periods than its own
 */
record FactsBehind(List<MeasureGroup> measureGroups, boolean movesInTime) {
  private static final int DEEPEST = 20;

  /** None if a formula may have a value without any. */
  static Optional<FactsBehind> of(List<ComputedMember> measures) {
    List<Member> bases = measures.stream().<Member>map(FactsBehind::beforeTime).toList();
    return NonEmptyAnalysis.measuresBehind(bases)
        .map(
            stored ->
                new FactsBehind(
                    stored.stream().map(StoredMeasure::measureGroup).distinct().toList(),
                    !bases.equals(measures)));
  }

  private static ComputedMember beforeTime(ComputedMember measure) {
    ComputedMember base = measure;
    for (int depth = 0; depth < DEEPEST && base.timeCall().isPresent(); depth++) {
      if (base.timeCall().get().arguments().get(0) instanceof BoundExpression.Constant constant
          && constant.value() instanceof ComputedMember inner) {
        base = inner;
      }
    }
    return base;
  }
}
