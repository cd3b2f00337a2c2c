package dev.starloom.mdx.eval;

import static dev.starloom.cube.model.AttributeRelationships.attributesOf;
import static java.util.Objects.requireNonNull;

import dev.starloom.cube.member.MemberLookup;
import dev.starloom.cube.model.AttributeRelationships;
import dev.starloom.cube.model.CubeDimension;
import dev.starloom.cube.model.CubeField;
import dev.starloom.cube.model.Hierarchy;
import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.Member;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds where attribute relationships put a hierarchy, as a month puts the year at its own. */
record ImpliedMembers(MemberLookup members) {
  /** Several if the other hierarchies stand at a set, and none if they say no more than it does. */
  Set<Member> of(Hierarchy hierarchy, EvaluationContext context) {
    CubeDimension dimension = hierarchy.dimension();
    Member own = context.member(hierarchy);
    if (!dimension.hasRelationships()
        || context.isCompound(hierarchy)
        || !own.isStored()
        || !own.base().equals(own)
        || (hierarchy.isParentChild() && !own.isAll())) {
      return Set.of();
    }
    List<List<Member>> standing =
        dimension.hierarchies().stream()
            .map(context::storedMembers)
            .filter(each -> !each.isEmpty())
            .toList();
    List<CubeField> fixed =
        AttributeRelationships.attributesOfAll(
            standing.stream().map(ImpliedMembers::highestLevel).toList());
    for (Level level = hierarchy.lowest(); level.depth() > own.depth(); level = level.above()) {
      if (attributesOf(level).stream()
          .allMatch(attribute -> dimension.relationships().anyDetermines(fixed, attribute))) {
        return partnersOfAll(standing, level);
      }
    }
    return Set.of();
  }

  private static Level highestLevel(List<Member> some) {
    return some.get(0)
        .hierarchy()
        .levels()
        .get(some.stream().mapToInt(Member::depth).min().orElseThrow());
  }

  /** The level's members that go with one of each list's, where a list has a say in them. */
  private Set<Member> partnersOfAll(List<List<Member>> standing, Level level) {
    AttributeRelationships relationships = level.hierarchy().dimension().relationships();
    Set<Member> common = null;
    for (List<Member> some : standing) {
      List<CubeField> fixed = attributesOf(highestLevel(some));
      if (attributesOf(level).stream().anyMatch(each -> relationships.anyDetermines(fixed, each))) {
        Set<Member> partners = new HashSet<>();
        some.forEach(member -> partners.addAll(members.partnersOf(member, level)));
        if (common != null) {
          partners.retainAll(common);
        }
        common = partners;
      }
    }
    Set<Member> shown = new HashSet<>();
    for (Member member : requireNonNull(common)) {
      shown.add(member.isPlaceholder() || member.isDataMember() ? shownFor(member) : member);
    }
    return shown;
  }

  private static Member shownFor(Member member) {
    Member parent = requireNonNull(member.shownParent());
    return parent.isDataMember() ? requireNonNull(parent.parent()) : parent;
  }
}
