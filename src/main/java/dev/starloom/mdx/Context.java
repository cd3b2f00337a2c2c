package dev.starloom.mdx;

import dev.starloom.cube.Hierarchy;
import dev.starloom.cube.Member;
import dev.starloom.cube.Restriction;
import dev.starloom.cube.Tuple;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where an expression is evaluated.
 *
 * @param at the current members other than the measure and All members, in the cube's order
 * @param several sets that stand in place of current members, from WHERE or Aggregate
 */
record Context(Computed measure, Tuple at, List<Several> several) {
  /**
   * One such set.
   *
   * @param isSplit whether to add its members' cells up, which batches across many different sets
   * @param total the visual total that the set makes up, if it does
   */
  record Several(Restriction set, boolean isSplit, @Nullable Member total) {}

  Context with(Member member) {
    if (member instanceof Computed other && member.hierarchy().isMeasures()) {
      return new Context(other, at, several);
    }
    if (member instanceof VisualTotal total) {
      Restriction parts = Restriction.of(total.parts().tuples()).get(0);
      List<Several> all = new ArrayList<>(freed(member.hierarchy()));
      all.add(new Several(parts, parts.isDisjoint(), total));
      return new Context(measure, at.movedTo(total.base()), all);
    }
    return new Context(measure, at.movedTo(member), freed(member.hierarchy()));
  }

  Context with(Tuple tuple) {
    Context context = this;
    for (int i = 0; i < tuple.size(); i++) {
      context = context.with(tuple.get(i));
    }
    return context;
  }

  /** Stands at all of a set's tuples at once. They must hold stored members only. */
  Context within(TupleSet set, boolean isSplit) {
    Context free = reset(set.hierarchies());
    List<Several> all = new ArrayList<>(free.several);
    Context result = free;
    List<Tuple> tuples =
        set.tuples().stream()
            .map(tuple -> Tuple.of(tuple.members().stream().map(Member::base).toList()))
            .toList();
    for (Restriction restriction : Restriction.of(tuples)) {
      if (restriction.tuples().size() == 1) {
        result = result.with(restriction.tuples().iterator().next());
      } else {
        all.add(new Several(restriction, isSplit && restriction.isDisjoint(), null));
      }
    }
    return new Context(measure, result.at, List.copyOf(all));
  }

  /** Stands at the All member of each of these hierarchies; the measure stays. */
  Context reset(List<Hierarchy> hierarchies) {
    Context context = this;
    for (Hierarchy hierarchy : hierarchies) {
      context = hierarchy.isMeasures() ? context : context.with(hierarchy.all());
    }
    return context;
  }

  private List<Several> freed(Hierarchy hierarchy) {
    if (!isAtSeveral(hierarchy)) {
      return several;
    }
    List<Several> left = new ArrayList<>();
    for (Several each : several) {
      for (Restriction rest : each.set().without(hierarchy)) {
        left.add(new Several(rest, each.isSplit() && rest.isDisjoint(), each.total()));
      }
    }
    return List.copyOf(left);
  }

  boolean isAtSeveral(Hierarchy hierarchy) {
    for (Several each : several) {
      if (each.set().hierarchies().contains(hierarchy)) {
        return true;
      }
    }
    return false;
  }

  /** The current member; for a hierarchy that stands at a set, its All member. */
  Member member(Hierarchy hierarchy) {
    for (Several each : several) {
      if (each.total() != null && each.total().hierarchy().equals(hierarchy)) {
        return each.total();
      }
    }
    return hierarchy.isMeasures()
        ? measure
        : Objects.requireNonNullElse(at.find(hierarchy), hierarchy.all());
  }
}
