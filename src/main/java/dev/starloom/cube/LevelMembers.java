package dev.starloom.cube;

import dev.starloom.engine.Sql;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** All the members of one level, in the hierarchy's order. */
final class LevelMembers {
  private static final Map<String, Integer> MONTHS = positions(Month.values());
  private static final Map<String, Integer> WEEKDAYS = positions(DayOfWeek.values());

  /** A member as the warehouse describes it. */
  record Draft(
      Member parent,
      @Nullable Object key,
      @Nullable Object caption,
      @Nullable Object order,
      int childCount) {}

  private final List<Member> members;
  private final Map<Member, Family> families = new HashMap<>();
  private @Nullable Map<String, List<Member>> byName;

  private record Family(List<Member> children, Map<@Nullable Object, Member> byKey) {}

  LevelMembers(Level level, List<Draft> drafts) {
    drafts.sort(
        Comparator.<Draft>comparingInt(draft -> draft.parent().position())
            .thenComparing(draft -> draft.key() == null)
            .thenComparing(order(drafts))
            .thenComparing((one, other) -> Keys.compare(one.key(), other.key())));
    List<Member> made = new ArrayList<>(drafts.size());
    for (Draft draft : drafts) {
      Object caption =
          draft.key() == null || draft.key().equals(draft.caption()) ? null : draft.caption();
      made.add(
          new Member(
              Member.Kind.REGULAR,
              level,
              draft.parent(),
              draft.key(),
              caption == null ? null : Sql.text(caption),
              made.size(),
              draft.childCount()));
    }
    members = Collections.unmodifiableList(made);
    int start = 0;
    for (int end = 1; end <= made.size(); end++) {
      Member parent = drafts.get(start).parent();
      if (end == made.size() || !drafts.get(end).parent().equals(parent)) {
        List<Member> children = members.subList(start, end);
        Map<@Nullable Object, Member> byKey = new HashMap<>(children.size() * 4 / 3 + 1);
        children.forEach(child -> byKey.put(child.key(), child));
        families.put(parent, new Family(children, byKey));
        start = end;
      }
    }
  }

  /** A level that holds only the names of months, or of weekdays, is in calendar order. */
  private static Comparator<Draft> order(List<Draft> drafts) {
    for (Map<String, Integer> names : List.of(MONTHS, WEEKDAYS)) {
      if (drafts.stream()
          .allMatch(
              draft ->
                  draft.order() == null
                      || (draft.order() instanceof String name
                          && names.containsKey(Labels.fold(name))))) {
        return Comparator.comparingInt(
            draft -> names.getOrDefault(Labels.fold(String.valueOf(draft.order())), names.size()));
      }
    }
    return (one, other) -> Keys.compare(one.order(), other.order());
  }

  private static Map<String, Integer> positions(Enum<?>[] periods) {
    Map<String, Integer> positions = new HashMap<>();
    for (int i = 0; i < periods.length; i++) {
      String name = Labels.fold(periods[i].name());
      positions.put(name, i);
      positions.put(name.substring(0, 3), i);
    }
    return positions;
  }

  List<Member> all() {
    return members;
  }

  List<Member> childrenOf(Member parent) {
    Family family = families.get(parent);
    return family == null ? List.of() : family.children();
  }

  @Nullable Member child(Member parent, @Nullable Object key) {
    Family family = families.get(parent);
    return family == null ? null : family.byKey().get(key);
  }

  /** The members with this caption, in any letter case. */
  synchronized List<Member> named(String caption) {
    if (byName == null) {
      byName =
          members.stream().collect(Collectors.groupingBy(member -> Labels.fold(member.caption())));
    }
    return byName.getOrDefault(Labels.fold(caption), List.of());
  }
}
