package dev.starloom.mdx;

import dev.starloom.cube.Hierarchy;
import dev.starloom.cube.Member;
import dev.starloom.cube.Restriction;
import dev.starloom.cube.Tuple;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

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
   */
  record Several(Restriction set, boolean isSplit) {}

  Context with(Member member) {
    if (member instanceof Computed other && member.hierarchy().isMeasures()) {
      return new Context(other, at, several);
    }
    if (member instanceof VisualTotal total) {
      return within(total.parts(), true).shownAs(total);
    }
    return new Context(measure, at.movedTo(member), freed(member.hierarchy()));
  }

  /** Keeps the total as the current member, with its parts restricting the facts. */
  private Context shownAs(VisualTotal total) {
    return new Context(measure, at.movedTo(total.base()), several);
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
        all.add(new Several(restriction, isSplit && restriction.isDisjoint()));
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
        left.add(new Several(rest, each.isSplit() && rest.isDisjoint()));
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
    return hierarchy.isMeasures()
        ? measure
        : Objects.requireNonNullElse(at.find(hierarchy), hierarchy.all());
  }
}
