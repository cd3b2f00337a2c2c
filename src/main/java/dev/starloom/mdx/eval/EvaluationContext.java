package dev.starloom.mdx.eval;

import dev.starloom.cube.model.Hierarchy;
import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.MeasureGroup;
import dev.starloom.cube.model.Member;
import dev.starloom.cube.model.Tuple;
import dev.starloom.cube.sql.FactRestriction;
import dev.starloom.mdx.bind.ComputedMember;
import dev.starloom.mdx.value.TupleSet;
import dev.starloom.mdx.value.VisualTotal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where an expression is evaluated.
 *
 * @param coordinate the current members other than the measure and All members, in the cube's order
 * @param compounds sets that stand in place of current members, from WHERE or Aggregate
 * @param timeLevels once a time measure has moved the cell, the levels that it stood at before and
 *     after, with the All level of each of the calendar's hierarchies. Subselects no longer
 *     restrict those, and a fact that lacks one of the levels is empty
 * @param overwritesAttributes whether it is within a formula, in a cube with attribute
 *     relationships
 */
public record EvaluationContext(
    ComputedMember measure,
    Tuple coordinate,
    List<CompoundMember> compounds,
    List<Level> timeLevels,
    boolean overwritesAttributes) {
  /**
   * One such set.
   *
   * @param isSplit whether to add its members' cells up, which batches across many different sets
   * @param total the visual total that the set makes up, if it does
   */
  record CompoundMember(FactRestriction set, boolean isSplit, @Nullable Member total) {}

  EvaluationContext with(Member member) {
    if (member instanceof ComputedMember other && member.hierarchy().isMeasures()) {
      return new EvaluationContext(other, coordinate, compounds, timeLevels, overwritesAttributes);
    }
    if (member instanceof VisualTotal total) {
      FactRestriction parts = FactRestriction.of(total.parts().tuples()).get(0);
      List<CompoundMember> all = new ArrayList<>(compoundsWithout(member.hierarchy()));
      all.add(new CompoundMember(parts, parts.isDisjoint(), total));
      return new EvaluationContext(
          measure, coordinate.movedTo(total.base()), all, timeLevels, overwritesAttributes);
    }
    return new EvaluationContext(
        measure,
        coordinate.movedTo(member),
        compoundsWithout(member.hierarchy()),
        timeLevels,
        overwritesAttributes);
  }

  public EvaluationContext with(Tuple tuple) {
    EvaluationContext context = this;
    for (int i = 0; i < tuple.size(); i++) {
      context = context.with(tuple.get(i));
    }
    return context;
  }

  /** Stands at all of a set's tuples at once. They must hold stored members only. */
  public EvaluationContext within(TupleSet set) {
    return reset(set.hierarchies()).narrowed(restrictionsOf(set), restriction -> false);
  }

  /** The same, but its cells may be added up from its tuples', as for {@code Aggregate}. */
  public EvaluationContext aggregating(TupleSet set) {
    return reset(set.hierarchies()).aggregating(restrictionsOf(set));
  }

  /** The same for restrictions on hierarchies at whose All members it stands. */
  EvaluationContext aggregating(List<FactRestriction> restrictions) {
    return narrowed(restrictions, FactRestriction::isDisjoint);
  }

  private static List<FactRestriction> restrictionsOf(TupleSet set) {
    return FactRestriction.of(
        set.tuples().stream()
            .map(tuple -> Tuple.of(tuple.members().stream().map(Member::base).toList()))
            .toList());
  }

  private EvaluationContext narrowed(
      List<FactRestriction> restrictions, Predicate<FactRestriction> isSplit) {
    List<CompoundMember> all = new ArrayList<>(compounds);
    EvaluationContext result = this;
    for (FactRestriction restriction : restrictions) {
      if (restriction.tuples().size() == 1) {
        result = result.with(restriction.tuples().iterator().next());
      } else {
        all.add(new CompoundMember(restriction, isSplit.test(restriction), null));
      }
    }
    return new EvaluationContext(
        measure, result.coordinate, List.copyOf(all), timeLevels, overwritesAttributes);
  }

  /** Stands at the All member of each of these hierarchies; the measure stays. */
  public EvaluationContext reset(List<Hierarchy> hierarchies) {
    EvaluationContext context = this;
    for (Hierarchy hierarchy : hierarchies) {
      context = hierarchy.isMeasures() ? context : context.with(hierarchy.all());
    }
    return context;
  }

  /** Just the members and sets that have to do with some hierarchies. */
  EvaluationContext only(List<Hierarchy> hierarchies) {
    return new EvaluationContext(
        measure,
        coordinate.filter(member -> hierarchies.contains(member.hierarchy())),
        compounds.stream()
            .filter(each -> !Collections.disjoint(each.set().hierarchies(), hierarchies))
            .toList(),
        timeLevels,
        overwritesAttributes);
  }

  EvaluationContext withTimeLevels(List<Level> more) {
    return new EvaluationContext(
        measure,
        coordinate,
        compounds,
        timeLevels.isEmpty()
            ? more
            : Stream.concat(timeLevels.stream(), more.stream()).distinct().toList(),
        overwritesAttributes);
  }

  /** The same, and the subselects no longer restrict those hierarchies either. */
  public EvaluationContext ignoring(List<Hierarchy> hierarchies) {
    return reset(hierarchies).ignoringSubselectsOn(hierarchies);
  }

  EvaluationContext ignoringSubselectsOn(List<Hierarchy> hierarchies) {
    return withTimeLevels(hierarchies.stream().map(hierarchy -> hierarchy.all().level()).toList());
  }

  /** Where a formula is evaluated. A group of members only filters, as it would in WHERE. */
  EvaluationContext inFormulaOf(ComputedMember member) {
    return new EvaluationContext(measure, coordinate, compounds, timeLevels, !member.isGrouping());
  }

  private List<CompoundMember> compoundsWithout(Hierarchy hierarchy) {
    if (!isCompound(hierarchy)) {
      return compounds;
    }
    List<CompoundMember> left = new ArrayList<>();
    for (CompoundMember each : compounds) {
      for (FactRestriction rest : each.set().without(hierarchy)) {
        left.add(new CompoundMember(rest, each.isSplit() && rest.isDisjoint(), each.total()));
      }
    }
    return List.copyOf(left);
  }

  public boolean isCompound(Hierarchy hierarchy) {
    for (CompoundMember each : compounds) {
      if (each.set().hierarchies().contains(hierarchy)) {
        return true;
      }
    }
    return false;
  }

  /** The current member; for a hierarchy that stands at a set, its All member. */
  public Member member(Hierarchy hierarchy) {
    for (CompoundMember each : compounds) {
      if (each.total() != null && each.total().hierarchy().equals(hierarchy)) {
        return each.total();
      }
    }
    return hierarchy.isMeasures()
        ? measure
        : Objects.requireNonNullElse(coordinate.find(hierarchy), hierarchy.all());
  }

  /** The stored members other than All that a hierarchy stands at: one, or those of a set. */
  List<Member> storedMembers(Hierarchy hierarchy) {
    Stream<Tuple> inSets =
        compounds.stream()
            .filter(each -> each.set().hierarchies().contains(hierarchy))
            .flatMap(each -> each.set().tuples().stream());
    List<Member> found =
        Stream.concat(Stream.of(coordinate), inSets)
            .flatMap(tuple -> Stream.ofNullable(tuple.find(hierarchy)))
            .filter(Member::isStored)
            .distinct()
            .toList();
    return found.contains(hierarchy.all()) ? List.of() : found;
  }

  /** Whether a fact is fine enough for the periods that a time measure has moved it to. */
  public boolean hasPeriodsOf(MeasureGroup measureGroup) {
    for (Level level : timeLevels) {
      if (!level.appliesTo(measureGroup)) {
        return false;
      }
    }
    return true;
  }
}
