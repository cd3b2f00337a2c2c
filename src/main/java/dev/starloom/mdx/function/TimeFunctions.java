package dev.starloom.mdx.function;

import dev.starloom.cube.model.Hierarchy;
import dev.starloom.cube.model.Labels;
import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.Member;
import dev.starloom.mdx.eval.FunctionArguments;
import dev.starloom.mdx.value.TupleSet;
import dev.starloom.project.spec.Cube.TimeUnit;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Functions over periods. Without a member, they take the current one of the time hierarchy in use.
 */
final class TimeFunctions {
  private TimeFunctions() {}

  static void addTo(BuiltInFunctions all) {
    all.add("Ytd", 0, 1, a -> toDate(a, TimeUnit.YEAR));
    all.add("Qtd", 0, 1, a -> toDate(a, TimeUnit.QUARTER));
    all.add("Mtd", 0, 1, a -> toDate(a, TimeUnit.MONTH));
    all.add("Wtd", 0, 1, a -> toDate(a, TimeUnit.WEEK));
    all.add("PeriodsToDate", 0, 2, TimeFunctions::periodsToDate);
    all.add("ParallelPeriod", 0, 3, TimeFunctions::parallelPeriod);
    all.add("OpeningPeriod", 0, 2, a -> edge(a, NavigationFunctions::first));
    all.add("ClosingPeriod", 0, 2, a -> edge(a, NavigationFunctions::last));
    all.add("LastPeriods", 1, 2, TimeFunctions::lastPeriods);
  }

  /** The member given, else the current one of the hierarchy of the level that is given first. */
  private static Member memberAfterLevel(FunctionArguments a, int index) {
    return !a.has(index) && a.has(0) ? a.current(a.level(0).hierarchy()) : member(a, index);
  }

  /** The member given, else the current one of the time hierarchy. */
  private static Member member(FunctionArguments a, int index) {
    if (a.has(index)) {
      return a.member(index);
    }
    List<Hierarchy> dated =
        a.scope().cube().hierarchies().stream()
            .filter(each -> each.levels().stream().anyMatch(level -> level.period() != null))
            .toList();
    if (dated.isEmpty()) {
      throw a.position()
          .invalid("The cube has no time hierarchy. Give its levels a `period`, or pass a member.");
    }
    List<Hierarchy> inUse =
        dated.stream()
            .filter(each -> !a.context().member(each).isAll() || a.context().isCompound(each))
            .toList();
    List<Hierarchy> deep = inUse.stream().filter(each -> each.levels().size() > 2).toList();
    if (deep.size() > 1) {
      throw a.position()
          .invalid(
              "Both "
                  + deep.get(0)
                  + " and "
                  + deep.get(1)
                  + " are in use. Pass the member that you mean.");
    }
    Stream<Hierarchy> implied =
        dated.stream().filter(each -> each.levels().size() > 2 && !a.current(each).isAll());
    return a.current(
        deep.stream()
            .findFirst()
            .or(implied::findFirst)
            .orElse((inUse.isEmpty() ? dated : inUse).get(0)));
  }

  private static TupleSet toDate(FunctionArguments a, TimeUnit period) {
    Member member = member(a, 0);
    Level level =
        member.hierarchy().levels().stream()
            .filter(each -> each.period() == period)
            .findFirst()
            .orElseThrow(
                () ->
                    a.position()
                        .invalid(
                            member.hierarchy()
                                + " has no "
                                + Labels.foldCase(period.name())
                                + " level. Give one that `period`."));
    return toDate(a, member, level.depth());
  }

  private static TupleSet periodsToDate(FunctionArguments a) {
    Member member = memberAfterLevel(a, 1);
    return toDate(a, member, depth(a, member, -1));
  }

  /** The depth of the level given first, or else one step from the member's. */
  private static int depth(FunctionArguments a, Member member, int step) {
    return a.has(0) ? a.levelOf(member, 0).depth() : member.depth() + step;
  }

  private static TupleSet toDate(FunctionArguments a, Member member, int depth) {
    Member start = NavigationFunctions.ancestor(member, depth);
    if (!start.isStored() || !member.isStored()) {
      return TupleSet.of(member.hierarchy(), List.of());
    }
    int first =
        a.members().positionOf(descend(a, start, member.depth(), NavigationFunctions::first));
    return a.visibleSet(
        member.hierarchy(),
        a.members().of(member.level()).subList(first, a.members().positionOf(member) + 1));
  }

  private static Member descend(
      FunctionArguments a, Member start, int depth, BiFunction<List<Member>, Member, Member> side) {
    Member member = start;
    while (member.depth() < depth && !member.isNull()) {
      List<Member> children = a.members().childrenOf(member);
      boolean goesOn = member.depth() + 1 < depth;
      member =
          side.apply(
              goesOn
                  ? children.stream().filter(child -> a.members().countChildren(child) > 0).toList()
                  : children,
              member);
    }
    return member.depth() == depth ? member : member.hierarchy().nullMember();
  }

  private static Member parallelPeriod(FunctionArguments a) {
    Member member = memberAfterLevel(a, 2);
    Member uncle =
        NavigationFunctions.lead(
            a, NavigationFunctions.ancestor(member, depth(a, member, -1)), -a.integer(1, 1));
    return NavigationFunctions.cousin(a, member, uncle);
  }

  private static Member edge(FunctionArguments a, BiFunction<List<Member>, Member, Member> side) {
    Member member = memberAfterLevel(a, 1);
    return descend(a, member, depth(a, member, 1), side);
  }

  /** A negative count looks forward. */
  private static TupleSet lastPeriods(FunctionArguments a) {
    Member member = member(a, 1);
    int count = a.integer(0);
    if (!member.isStored() || count == 0 || NavigationFunctions.isUndated(member)) {
      return TupleSet.of(member.hierarchy(), List.of());
    }
    List<Member> members = a.members().of(member.level());
    int at = a.members().positionOf(member);
    return a.visibleSet(
        member.hierarchy(),
        count > 0
            ? members.subList(Math.max(0, at - count + 1), at + 1)
            : members.subList(
                at,
                (int) Math.min(NavigationFunctions.lastKnown(members) + 1L, (long) at - count)));
  }
}
