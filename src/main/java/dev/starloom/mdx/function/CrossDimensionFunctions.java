package dev.starloom.mdx.function;

import static java.util.Objects.requireNonNull;

import dev.starloom.cube.member.MemberLookup;
import dev.starloom.cube.model.Hierarchy;
import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.Member;
import dev.starloom.cube.model.MemberKeys;
import dev.starloom.cube.model.StoredMeasure;
import dev.starloom.cube.model.Tuple;
import dev.starloom.mdx.bind.NonEmptyAnalysis;
import dev.starloom.mdx.eval.EvaluationContext;
import dev.starloom.mdx.eval.FunctionArguments;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Functions that cross from one dimension, or one fact's grain, to another. */
final class CrossDimensionFunctions {
  private CrossDimensionFunctions() {}

  static void addTo(BuiltInFunctions all) {
    all.add("LinkMember", 2, 2, CrossDimensionFunctions::link);
    all.add("ValidMeasure", 1, 1, CrossDimensionFunctions::validMeasure);
  }

  /** The member with the same keys, as a day of one role of a calendar has in another. */
  private static Member link(FunctionArguments a) {
    Member member = a.member(0).base();
    Hierarchy target = a.hierarchy(1);
    if (target.isMeasures() || member.kind() != Member.Kind.REGULAR) {
      return member.isAll() && !target.isMeasures() ? target.all() : target.nullMember();
    }
    String own = MemberKeys.format(member.key());
    // In a tree, a member's own key identifies it at any depth.
    if (target.isParentChild() || member.hierarchy().isParentChild()) {
      Function<Level, List<Member>> search = level -> a.members().withKey(level, own);
      return only(
          target.isParentChild()
              ? MemberLookup.wherever(target.lowest(), search)
              : search.apply(target.lowest()),
          target);
    }
    Optional<Level> sameColumn =
        target.lowest().path().stream()
            .filter(level -> level.columns().key().equals(member.level().columns().key()))
            .findFirst();
    if (sameColumn.isPresent() && sameColumn.get().depth() != member.depth()) {
      return only(a.members().withKey(sameColumn.get(), own), target);
    }
    Optional<Member> found = Optional.of(target.all());
    for (Object key : member.keys()) {
      found = found.flatMap(parent -> a.members().child(parent, MemberKeys.format(key)));
    }
    return found.orElse(target.nullMember());
  }

  private static Member only(List<Member> found, Hierarchy hierarchy) {
    return found.size() == 1 ? found.get(0) : hierarchy.nullMember();
  }

  /** A cell's value at the nearest members that its measure's facts are recorded by. */
  private static @Nullable Object validMeasure(FunctionArguments a) {
    Tuple tuple = a.tuple(0);
    if (!tuple.allMatch(member -> !member.isNull())) {
      return null;
    }
    EvaluationContext cell = a.at(tuple).context();
    Set<StoredMeasure> measures =
        NonEmptyAnalysis.measuresBehind(List.of(cell.measure()))
            .orElseThrow(
                () ->
                    a.position(0)
                        .invalid(
                            "ValidMeasure needs a measure of a fact, or arithmetic on such measures."));
    Predicate<Level> isRecorded =
        level -> measures.stream().allMatch(measure -> level.appliesTo(measure.measureGroup()));
    List<Hierarchy> unrelated =
        a.scope().cube().hierarchies().stream()
            .skip(1)
            .filter(hierarchy -> hierarchy.lowest().path().stream().noneMatch(isRecorded))
            .toList();
    cell = cell.ignoring(unrelated);
    for (Member member : cell.coordinate().filter(Member::isStored).members()) {
      Member recorded = member;
      while (!isRecorded.test(recorded.level())) {
        recorded = requireNonNull(recorded.parent());
      }
      cell = recorded.equals(member) ? cell : cell.with(Tuple.of(recorded));
    }
    return a.evaluator().cell(cell);
  }
}
