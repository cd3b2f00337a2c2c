package dev.starloom.cube.member;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.and;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.Member;
import dev.starloom.cube.model.MemberKeys;
import dev.starloom.cube.model.Tuple;
import dev.starloom.cube.snapshot.CubeSnapshot;
import dev.starloom.cube.snapshot.SnapshotSession;
import dev.starloom.cube.sql.KeyConditions;
import dev.starloom.cube.sql.SelectSql;
import dev.starloom.engine.sql.Query;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Finds members. Those that have been read are kept until the warehouse is loaded again. */
public final class MemberLookup {
  private final SnapshotSession session;
  private final MemberLoader loader;
  private final PropertyValues properties;

  public MemberLookup(SnapshotSession session) {
    this.session = session;
    this.loader = new MemberLoader(session);
    this.properties = new PropertyValues(session, this);
  }

  public PropertyValues properties() {
    return properties;
  }

  public MemberLoader loader() {
    return loader;
  }

  /** Whether it has so many members that a query should touch only those that it needs. */
  public boolean isLarge(Level level) {
    return level.depth() > 0 && loader.cacheOf(level).isLarge();
  }

  /** Reads the level whole, however large it is. */
  @SuppressWarnings("unchecked")
  public List<Member> of(Level level) {
    return level.hasPlaceholders()
        ? session
            .snapshot()
            .computeOnce(List.of("shown", level), List.class, () -> shown(withPlaceholders(level)))
        : withPlaceholders(level);
  }

  private static List<Member> shown(List<Member> members) {
    return members.stream().filter(member -> !member.isPlaceholder()).toList();
  }

  public List<Member> withPlaceholders(Level level) {
    return level.depth() == 0 ? List.of(level.hierarchy().all()) : loader.readWhole(level);
  }

  /** Its place in its level, which takes reading that whole. */
  public int positionOf(Member member) {
    if (member.kind() == Member.Kind.REGULAR) {
      of(member.level());
    }
    return member.base().position();
  }

  /** A placeholder's children take its place. */
  public List<Member> childrenOf(Member member) {
    return hasPlaceholdersUnder(member) ? shown(nextBelow(member)) : oneLevelBelow(member);
  }

  /**
   * The members among which all of a member's facts are divided, unless it is a leaf: its children,
   * and placeholders for the branches that end beside them.
   */
  public List<Member> partsOf(Member member) {
    List<Member> parts = nextBelow(member);
    return parts.stream().allMatch(Member::isPlaceholder) ? List.of() : parts;
  }

  /**
   * The headings that a ragged level has besides its own members: one for each branch that skips it
   * or ends above it. A tree needs none, since its members are {@link #wherever found anywhere}.
   */
  @SuppressWarnings("unchecked")
  public List<Member> standInsAt(Level level) {
    if (!level.hasPlaceholders() || level.hierarchy().isParentChild()) {
      return List.of();
    }
    return session
        .snapshot()
        .computeOnce(
            List.of("stand-ins", level),
            List.class,
            () ->
                withPlaceholders(level).stream()
                    .filter(Member::isPlaceholder)
                    .flatMap(placeholder -> standInsFor(placeholder).stream())
                    .filter(member -> !member.isAll())
                    .distinct()
                    .toList());
  }

  private List<Member> standInsFor(Member placeholder) {
    List<Member> below = partsOf(placeholder);
    if (!below.isEmpty()) {
      return below;
    }
    Member parent = requireNonNull(placeholder.shownParent());
    return List.of(
        partsOf(parent).stream().filter(placeholder::isWithin).findFirst().orElse(parent));
  }

  private List<Member> nextBelow(Member member) {
    List<Member> found = new ArrayList<>();
    for (Member child : oneLevelBelow(member)) {
      List<Member> parts = child.isPlaceholder() ? partsOf(child) : List.of();
      found.addAll(parts.isEmpty() ? List.of(child) : parts);
    }
    return found;
  }

  /** In a tree, placeholders are only under leaves, which are known to have no children. */
  private static boolean hasPlaceholdersUnder(Member member) {
    return !member.hierarchy().isParentChild()
        && member.level().below().filter(Level::hasPlaceholders).isPresent();
  }

  /** What has a member's own facts, without its descendants'. It exists even if there are none. */
  public Member dataMemberOf(Member member) {
    Member parent = member.base();
    if (!parent.hierarchy().isParentChild() || parent.childCount() == 0) {
      return member;
    }
    return child(parent, MemberKeys.format(null))
        .orElseGet(
            () ->
                loader
                    .cacheOf(parent.level().below().orElseThrow())
                    .add(new LevelCache.MemberRow(parent, null, null, null, 0)));
  }

  private List<Member> oneLevelBelow(Member member) {
    Member parent = member.base();
    if (!parent.isStored() || (!parent.isAll() && parent.childCount() == 0)) {
      return List.of();
    }
    Level level = parent.level().below().orElseThrow();
    if (parent.isAll()) {
      return withPlaceholders(level);
    }
    LevelCache known = loader.cacheOf(level);
    return known
        .childrenOf(parent)
        .orElseGet(
            () ->
                loader.mayReadAnotherPart(level)
                    ? known.completeFamily(parent, loader.read(level, underCondition(parent)))
                    : known.childrenOf(parent).orElseThrow());
  }

  public static String underCondition(Member parent) {
    return KeyConditions.covering(SelectSql.numbered("c", parent.depth()), List.of(parent.keys()));
  }

  /** Needs no reading of the level below, which may be large, unless that may be skipped. */
  public int countChildren(Member member) {
    Member parent = member.base();
    if (hasPlaceholdersUnder(parent)) {
      return childrenOf(parent).size();
    }
    return parent.isAll() ? count(parent.hierarchy().levels().get(1)) : parent.childCount();
  }

  /** Needs no reading of the level, which may be large. Placeholders count. */
  public int count(Level level) {
    if (level.depth() == 0) {
      return 1;
    }
    return knownCount(level)
        .orElseGet(
            () ->
                session
                    .snapshot()
                    .computeOnce(
                        List.of("count", level),
                        Integer.class,
                        () ->
                            (int)
                                session
                                    .rows(
                                        "the size of " + level,
                                        query(
                                            "select count(*) from %s as q",
                                            loader
                                                .sqlFor(level)
                                                .combinations(List.of(level), "true")))
                                    .get(0)
                                    .number(0)));
  }

  /** A level's size, if that needs no query. */
  public Optional<Integer> knownCount(Level level) {
    CubeSnapshot snapshot = session.snapshot();
    return Optional.ofNullable(snapshot.ifComputed(level, LevelCache.class))
        .flatMap(LevelCache::all)
        .map(List::size)
        .or(() -> Optional.ofNullable(snapshot.ifComputed(List.of("count", level), Integer.class)));
  }

  /** The members of a level with this caption, in any letter case. */
  public List<Member> named(Level level, String caption) {
    return loader.mayReadAnotherPart(level)
        ? listed(level, loader.sqlFor(level).named(level, caption)).stream()
            .filter(member -> member.caption().equalsIgnoreCase(caption))
            .toList()
        : loader.cacheOf(level).named(caption);
  }

  /**
   * At least the first so many members whose caption has a text or whose key is it, and maybe
   * others.
   */
  public List<Member> search(Level level, String text, int most) {
    return isLarge(level)
        ? shown(listed(level, loader.sqlFor(level).like(level, text, most)))
        : of(level);
  }

  private List<Member> listed(Level level, Query keys) {
    return tuples("a search of " + level, keys, List.of(level)).stream()
        .map(tuple -> tuple.get(0))
        .sorted(Member.ORDER)
        .toList();
  }

  /** What a search finds in a level or, since a tree's members change level, in all of a tree. */
  public static List<Member> wherever(Level level, Function<Level, List<Member>> search) {
    return level.hierarchy().isParentChild()
        ? level.hierarchy().lowest().path().stream()
            .flatMap(each -> search.apply(each).stream())
            .filter(member -> member.key() != null || member.depth() == 1)
            .sorted(Member.ORDER)
            .toList()
        : search.apply(level);
  }

  /** A level's members with a key, as a unique name spells it, under any parent. */
  public List<Member> withKey(Level level, String key) {
    List<Member> parents =
        level.depth() > 1 && loader.mayReadAnotherPart(level)
            ? loader.read(level, hasKey(level, key)).stream()
                .map(member -> requireNonNull(member.parent()))
                .distinct()
                .sorted(Member.ORDER)
                .toList()
            : withPlaceholders(level.above());
    return parents.stream().flatMap(parent -> child(parent, key).stream()).toList();
  }

  /** A member's child, by its key as a unique name spells it. */
  public Optional<Member> child(Member parent, String key) {
    Level level = parent.level().below().orElse(null);
    if (level == null) {
      return Optional.empty();
    }
    LevelCache known = loader.cacheOf(level);
    Supplier<Optional<Member>> exact =
        () -> Optional.ofNullable(known.child(parent, MemberKeys.parse(key, level.keyType())));
    return exact
        .get()
        .or(
            () -> {
              List<Member> near =
                  known.childrenOf(parent).isEmpty() && loader.mayReadAnotherPart(level)
                      ? loader.read(level, underCondition(parent) + " and " + hasKey(level, key))
                      : oneLevelBelow(parent);
              return exact
                  .get()
                  .or(
                      () ->
                          near.stream()
                              .filter(
                                  child ->
                                      child.key() instanceof String text
                                          && text.equalsIgnoreCase(key))
                              .min(Member.ORDER));
            });
  }

  private String hasKey(Level level, String key) {
    return KeyConditions.hasKey(session.dialect(), "c" + level.depth(), level.keyType(), key);
  }

  /**
   * The members of these levels, all of one dimension, that have a row in common.
   *
   * @param among the members that matter; a large level's others may be left out
   */
  @SuppressWarnings("unchecked")
  public Set<Tuple> combinations(List<Level> levels, Collection<Member> among) {
    List<String> columns = SelectSql.numbered("c", levels.stream().mapToInt(Level::depth).sum());
    List<String> tests = new ArrayList<>();
    int first = 0;
    for (Level level : levels) {
      if (isLarge(level)) {
        tests.add(
            KeyConditions.covering(
                columns.subList(first, first + level.depth()),
                among.stream()
                    .filter(member -> member.level().equals(level) && member.isStored())
                    .map(Member::keys)
                    .toList()));
      }
      first += level.depth();
    }
    Supplier<Set<Tuple>> read = () -> combinations(levels, and(tests));
    return tests.isEmpty()
        ? session.snapshot().computeOnce(levels, Set.class, read::get)
        : read.get();
  }

  /** A level's members that have a row in common with a member. It reads both levels whole. */
  @SuppressWarnings("unchecked")
  public List<Member> partnersOf(Member member, Level level) {
    List<Level> levels = List.of(member.level(), level);
    Map<Member, List<Member>> all =
        session
            .snapshot()
            .computeOnce(
                List.of("partners", levels),
                Map.class,
                () ->
                    combinations(levels, "true").stream()
                        .collect(
                            groupingBy(
                                pair -> pair.get(0), mapping(pair -> pair.get(1), toList()))));
    return all.getOrDefault(member, List.of());
  }

  private Set<Tuple> combinations(List<Level> levels, String condition) {
    return tuples(
        "the combinations of " + levels,
        loader.sqlFor(levels.get(0)).combinations(levels, condition),
        levels);
  }

  public Set<Tuple> tuples(String purpose, Query keys, List<Level> levels) {
    return session
        .snapshot()
        .resultCache()
        .get(
            List.of(levels, keys),
            Set::size,
            () -> {
              Set<Tuple> found = new HashSet<>();
              loader.stream(
                  purpose,
                  keys,
                  levels,
                  (tuple, row) -> Optional.ofNullable(tuple).ifPresent(found::add));
              return found;
            });
  }
}
