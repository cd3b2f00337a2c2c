package dev.starloom.report;

import dev.starloom.cube.Captions;
import dev.starloom.cube.Hierarchy;
import dev.starloom.cube.Labels;
import dev.starloom.cube.Level;
import dev.starloom.cube.Member;
import dev.starloom.cube.Moves;
import dev.starloom.cube.Reading;
import dev.starloom.mdx.Browser;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The members that a filter or a parameter names.
 *
 * @param missing the names of those that are gone, or that the role may not see; they match nothing
 * @param presumed those taken to have moved, though each could be a namesake of one that is gone
 */
record Choice(Level level, List<Member> members, List<String> missing, List<Member> presumed) {
  static Choice of(Reading reading, Level level, Member member) {
    return new Choice(level, new Moves(reading).versionsOf(member), List.of(), List.of());
  }

  static Choice of(Reading reading, Browser browser, Level level, List<String> names) {
    Moves moves = new Moves(reading);
    Set<Member> members = new LinkedHashSet<>();
    List<String> missing = new ArrayList<>();
    List<Member> presumed = new ArrayList<>();
    for (String name : names) {
      List<Member> found = find(reading, browser, level, name);
      found.forEach(member -> members.addAll(moves.versionsOf(member)));
      if (found.isEmpty()) {
        missing.add(name);
      } else if (moves.isPresumed(name, found.get(0))) {
        presumed.add(found.get(0));
      }
    }
    return new Choice(level, List.copyOf(members), missing, presumed);
  }

  /** By MDX name, by caption or key, by the caption with its year, or as All. */
  private static List<Member> find(Reading reading, Browser browser, Level level, String name) {
    List<Member> found =
        browser.find(isMdxName(level, name) ? name : level + "." + Labels.bracket(name)).stream()
            .filter(Member::isStored)
            .toList();
    if (!found.isEmpty()) {
      return found;
    }
    if (name.equalsIgnoreCase(level.hierarchy().all().caption())) {
      return List.of(level.hierarchy().all());
    }
    return level.period() == null
        ? List.of()
        : reading.members().of(level).stream()
            .filter(member -> Captions.of(member).equalsIgnoreCase(name))
            .toList();
  }

  static boolean isMdxName(Level level, String name) {
    return name.startsWith(level.hierarchy().uniqueName() + ".");
  }

  Hierarchy hierarchy() {
    return level.hierarchy();
  }

  boolean isAll() {
    return members.contains(hierarchy().all());
  }

  /** Its member, or the set of that member's versions. An unknown key is the null member. */
  String mdx() {
    if (members.isEmpty()) {
      return level + ".&" + Labels.bracket(missing.get(0));
    }
    return members.size() == 1 ? members.get(0).uniqueName() : PivotQuery.set(members);
  }
}
