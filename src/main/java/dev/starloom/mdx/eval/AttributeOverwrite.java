package dev.starloom.mdx.eval;

import static dev.starloom.cube.model.AttributeRelationships.attributesOf;
import static dev.starloom.cube.model.AttributeRelationships.attributesOfAll;

import dev.starloom.cube.member.MemberLookup;
import dev.starloom.cube.model.AttributeRelationships;
import dev.starloom.cube.model.CubeDimension;
import dev.starloom.cube.model.CubeField;
import dev.starloom.cube.model.Hierarchy;
import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.Member;
import dev.starloom.cube.model.Tuple;
import dev.starloom.cube.sql.FactRestriction;
import dev.starloom.mdx.value.TupleSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Analysis Services' overwrite rules, for dimensions with attribute relationships: a formula that
 * moves one hierarchy also frees the attributes of the others that would contradict it.
 */
final class AttributeOverwrite {
  private final MemberLookup members;
  private final Subcube subcube;
  private final Map<List<Object>, Set<CubeField>> overwritten = new HashMap<>();
  private final Map<List<Object>, List<Member>> alike = new HashMap<>();
  private final Map<List<Object>, Boolean> outside = new HashMap<>();

  AttributeOverwrite(MemberLookup members, Subcube subcube) {
    this.members = members;
    this.subcube = subcube;
  }

  /** The context from which a formula moves to these tuples, which have the same hierarchies. */
  EvaluationContext beforeMoveTo(List<Tuple> targets, EvaluationContext context) {
    if (!context.overwritesAttributes()) {
      return context;
    }
    List<Member> named =
        targets.stream()
            .flatMap(tuple -> tuple.members().stream())
            .filter(
                member -> member.isStored() && member.hierarchy().dimension().hasRelationships())
            .map(Member::base)
            .distinct()
            .toList();
    EvaluationContext result = context;
    for (CubeDimension dimension :
        named.stream().map(member -> member.hierarchy().dimension()).distinct().toList()) {
      List<Member> own =
          named.stream().filter(each -> each.hierarchy().dimension().equals(dimension)).toList();
      Set<CubeField> freed = overwrittenBy(own, dimension, context);
      for (Hierarchy other : dimension.hierarchies()) {
        if (targets.get(0).find(other) == null
            && attributesOf(other.lowest()).stream().anyMatch(freed::contains)) {
          if (own.stream().anyMatch(member -> isOutsideSubselects(member, other))) {
            result = result.ignoringSubselectsOn(List.of(other));
          }
          result = free(other, freed, targets.size() == 1 ? own : List.of(), result);
        }
      }
    }
    return result;
  }

  private Set<CubeField> overwrittenBy(
      List<Member> named, CubeDimension dimension, EvaluationContext context) {
    List<Level> to = named.stream().map(Member::level).distinct().toList();
    List<Level> from =
        dimension.hierarchies().stream()
            .flatMap(hierarchy -> context.storedMembers(hierarchy).stream())
            .map(Member::level)
            .distinct()
            .toList();
    return overwritten.computeIfAbsent(
        List.of(from, to), unused -> overwrittenBy(to, from, dimension));
  }

  /**
   * Each attribute of a moved hierarchy frees the finer ones. It frees the coarser ones too, unless
   * it stays at All.
   */
  private static Set<CubeField> overwrittenBy(
      List<Level> to, List<Level> from, CubeDimension dimension) {
    AttributeRelationships relationships = dimension.relationships();
    List<CubeField> before = attributesOfAll(from);
    List<CubeField> after = attributesOfAll(to);
    List<CubeField> all =
        attributesOfAll(dimension.hierarchies().stream().map(Hierarchy::lowest).toList());
    Set<CubeField> freed = new HashSet<>();
    for (CubeField moved :
        attributesOfAll(to.stream().map(level -> level.hierarchy().lowest()).toList())) {
      boolean staysAtAll = !after.contains(moved) && !relationships.anyDetermines(before, moved);
      all.stream()
          .filter(
              other ->
                  relationships.determines(other, moved)
                      || (!staysAtAll && relationships.determines(moved, other)))
          .forEach(freed::add);
    }
    return freed;
  }

  private boolean isOutsideSubselects(Member member, Hierarchy other) {
    List<FactRestriction> chosen =
        subcube.restrictions().stream().filter(each -> each.hierarchies().contains(other)).toList();
    return !chosen.isEmpty()
        && outside.computeIfAbsent(
            List.of(member, chosen),
            unused -> subcube.existing(TupleSet.of(Tuple.of(member)), chosen).size() == 0);
  }

  private EvaluationContext free(
      Hierarchy hierarchy, Set<CubeField> freed, List<Member> named, EvaluationContext context) {
    List<Member> current = context.storedMembers(hierarchy);
    if (current.stream()
        .flatMap(member -> attributesOf(member.level()).stream())
        .noneMatch(freed::contains)) {
      return context;
    }
    List<Member> wider =
        current.stream()
            .flatMap(member -> widened(member, freed, named).stream())
            .distinct()
            .toList();
    return wider.contains(hierarchy.all())
        ? context.reset(List.of(hierarchy))
        : context.within(TupleSet.of(hierarchy, wider));
  }

  /**
   * The members that have what is left of one. That is an ancestor, unless a level above is freed
   * and one below is not, as a year is above a month's name.
   */
  private List<Member> widened(Member member, Set<CubeField> freed, List<Member> named) {
    List<CubeField> attributes = attributesOf(member.level());
    int depth = attributes.size();
    while (depth > 0 && freed.contains(attributes.get(depth - 1))) {
      depth--;
    }
    Member kept = member.ancestorAt(depth);
    if (attributes.subList(0, depth).stream().noneMatch(freed::contains)) {
      return List.of(kept);
    }
    return alike.computeIfAbsent(
        List.of(kept, freed, named),
        unused ->
            members.withPlaceholders(kept.level()).stream()
                .filter(agreesWith(kept, attribute -> !freed.contains(attribute)))
                .filter(
                    other ->
                        named.stream().allMatch(each -> agreesWith(each, any -> true).test(other)))
                .toList());
  }

  /** Whether another member has the same keys, in those of the attributes that both have. */
  private static Predicate<Member> agreesWith(Member member, Predicate<CubeField> isCompared) {
    List<CubeField> attributes = attributesOf(member.level());
    return other -> {
      List<CubeField> others = attributesOf(other.level());
      return IntStream.range(0, attributes.size())
          .filter(i -> isCompared.test(attributes.get(i)) && others.contains(attributes.get(i)))
          .allMatch(
              i ->
                  Objects.equals(
                      member.ancestorAt(i + 1).key(),
                      other.ancestorAt(others.indexOf(attributes.get(i)) + 1).key()));
    };
  }
}
