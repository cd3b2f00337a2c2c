package dev.starloom.cubesql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.Member;
import dev.starloom.cube.model.Tuple;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Names a set of dates by the months, quarters and years that it has whole. So a range of dates, or
 * {@code date_trunc('month', ...)}, is read from a monthly aggregate, has a monthly budget, and
 * moves by months in a time measure.
 */
final class WholePeriods {
  private WholePeriods() {}

  /** Whether these levels are just one of dates, with periods above it. */
  static boolean applyTo(List<Level> levels) {
    return levels.size() == 1
        && ColumnType.isTime(levels.get(0).keyType())
        && levels.get(0).depth() > 1
        && levels.get(0).path().stream().allMatch(level -> level.period() != null);
  }

  /** The depth of the longest periods of which none is divided between groups. */
  static int undividedDepth(Level dates, Collection<List<Tuple>> groups) {
    for (int depth = 1; depth < dates.depth(); depth++) {
      int above = depth;
      Set<Member> seen = new HashSet<>();
      if (groups.stream()
          .flatMap(group -> group.stream().map(day -> day.get(0).ancestorAt(above)).distinct())
          .allMatch(seen::add)) {
        return depth;
      }
    }
    return dates.depth();
  }

  /** The fewest members, none above a depth, that have just these dates. */
  static List<Tuple> cover(List<Tuple> dates, int highest) {
    List<Tuple> kept = new ArrayList<>();
    List<Member> rising = dates.stream().map(date -> date.get(0)).toList();
    while (!rising.isEmpty() && rising.get(0).depth() > highest) {
      Map<Member, List<Member>> families =
          rising.stream()
              .collect(
                  groupingBy(
                      member -> requireNonNull(member.parent()), LinkedHashMap::new, toList()));
      List<Member> whole = new ArrayList<>();
      families.forEach(
          (parent, children) -> {
            if (children.size() == parent.childCount()) {
              whole.add(parent);
            } else {
              children.forEach(child -> kept.add(Tuple.of(child)));
            }
          });
      rising = whole;
    }
    rising.forEach(member -> kept.add(Tuple.of(member)));
    return kept;
  }
}
