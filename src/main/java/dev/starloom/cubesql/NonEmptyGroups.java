package dev.starloom.cubesql;

import dev.starloom.cube.bind.CalendarBinder;
import dev.starloom.cube.model.CubeCalendar;
import dev.starloom.cube.model.CubeDimension;
import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.MeasureGroup;
import dev.starloom.cube.model.QueryLimits;
import dev.starloom.cube.model.Tuple;
import dev.starloom.cubesql.MemberGroups.Group;
import dev.starloom.mdx.eval.EvaluationContext;
import dev.starloom.mdx.eval.Evaluator;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the combinations of groups that have facts, so that a query's cost follows the data. */
record NonEmptyGroups(Evaluator evaluator, List<MemberGroups> parts) {
  /** Every way to take one item of each list. */
  static <T> List<List<T>> product(List<List<T>> lists) {
    if (lists.stream().anyMatch(List::isEmpty)) {
      return List.of();
    }
    List<List<T>> all = List.of(List.of());
    for (List<T> list : lists) {
      QueryLimits.check((long) all.size() * list.size(), "combinations of members");
      all =
          all.stream()
              .flatMap(
                  start ->
                      list.stream()
                          .map(item -> Stream.concat(start.stream(), Stream.of(item)).toList()))
              .toList();
    }
    return all;
  }

  /** Under a time measure, a group that has facts at any time may have a value in each period. */
  List<List<Group>> of(FactsBehind facts) {
    List<CubeDimension> freed =
        facts.movesInTime()
            ? CalendarBinder.calendarsOf(evaluator.scope().cube().dimensions()).stream()
                .map(CubeCalendar::dimension)
                .toList()
            : List.of();
    List<MemberGroups> asked = parts.stream().filter(part -> !part.isInTime(freed)).toList();
    EvaluationContext context =
        evaluator
            .root()
            .ignoring(freed.stream().flatMap(each -> each.hierarchies().stream()).toList());
    List<List<Group>> found = new ArrayList<>();
    for (List<Group> groups : withFacts(asked, facts, context)) {
      Iterator<Group> next = groups.iterator();
      found.addAll(
          freed.isEmpty()
              ? List.of(groups)
              : product(
                  parts.stream()
                      .map(part -> part.isInTime(freed) ? part.groups() : List.of(next.next()))
                      .toList()));
      QueryLimits.check(found.size(), "combinations of members");
    }
    return found;
  }

  private Set<List<Group>> withFacts(
      List<MemberGroups> asked, FactsBehind facts, EvaluationContext context) {
    List<Map<Tuple, Group>> byTuple = asked.stream().map(MemberGroups::byTuple).toList();
    Set<List<Group>> found = new LinkedHashSet<>();
    for (List<List<Level>> grains : product(asked.stream().map(MemberGroups::grains).toList())) {
      List<Level> levels = grains.stream().flatMap(List::stream).toList();
      for (MeasureGroup fact : facts.measureGroups()) {
        for (Tuple tuple : evaluator.tuplesWithFacts(fact, levels, context)) {
          groupsAt(tuple, grains, byTuple).ifPresent(found::add);
        }
      }
    }
    return found;
  }

  /** The group of each part that a tuple of all the parts' levels lies in. */
  static Optional<List<Group>> groupsAt(
      Tuple tuple, List<List<Level>> grains, List<Map<Tuple, Group>> byTuple) {
    List<Group> groups = new ArrayList<>(grains.size());
    int start = 0;
    for (int i = 0; i < grains.size(); i++) {
      int end = start + grains.get(i).size();
      Optional.ofNullable(byTuple.get(i).get(Tuple.of(tuple.members().subList(start, end))))
          .ifPresent(groups::add);
      start = end;
    }
    return Optional.of(groups).filter(all -> all.size() == grains.size());
  }
}
