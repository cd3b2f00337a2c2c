package dev.starloom.cube;

import static dev.starloom.engine.Query.query;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.Query;
import dev.starloom.engine.Row;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads members, a level at a time. They are kept until the warehouse is loaded again. */
public final class Members {
  private final Reading reading;

  Members(Reading reading) {
    this.reading = reading;
  }

  public List<Member> of(Level level) {
    return level.depth() == 0 ? List.of(level.hierarchy().all()) : load(level).all();
  }

  public List<Member> childrenOf(Member member) {
    Member parent = member.base();
    return !parent.isStored() || (!parent.isAll() && parent.childCount() == 0)
        ? List.of()
        : load(parent.level().below().orElseThrow()).childrenOf(parent);
  }

  /** Needs no reading of the level below, which may be large. */
  public int countChildren(Member member) {
    Member parent = member.base();
    return parent.isAll() ? count(parent.hierarchy().levels().get(1)) : parent.childCount();
  }

  /** Needs no reading of the level, which may be large. */
  public int count(Level level) {
    if (level.depth() == 0) {
      return 1;
    }
    Optional<Integer> known = knownCount(level);
    if (known.isPresent()) {
      return known.get();
    }
    return reading
        .edition()
        .keep(
            List.of("count", level),
            Integer.class,
            () -> {
              Query keys = queries(level).together(List.of(level));
              AtomicInteger count = new AtomicInteger();
              reading.stream(
                  "the size of " + level,
                  query("select count(*) from %s as q", keys),
                  row -> count.set((int) row.number(0)));
              return count.get();
            });
  }

  /** A level's size, if that needs no query. */
  public Optional<Integer> knownCount(Level level) {
    LevelMembers loaded = reading.edition().ifKept(level, LevelMembers.class);
    return Optional.ofNullable(
        loaded != null
            ? (Integer) loaded.all().size()
            : reading.edition().ifKept(List.of("count", level), Integer.class));
  }

  /** The members of a level with this caption, in any letter case. */
  public List<Member> named(Level level, String caption) {
    return load(level).named(caption);
  }

  /** A member's child, by its key as a unique name spells it. */
  public Optional<Member> child(Member parent, String key) {
    Level level = parent.level().below().orElse(null);
    if (level == null) {
      return Optional.empty();
    }
    LevelMembers members = load(level);
    return Optional.ofNullable(members.child(parent, Keys.read(key, level.keyType())))
        .or(
            () ->
                members.childrenOf(parent).stream()
                    .filter(
                        child -> child.key() instanceof String text && text.equalsIgnoreCase(key))
                    .findFirst());
  }

  /** The members of these levels, all of one dimension, that have a row in common. */
  @SuppressWarnings("unchecked")
  public Set<Tuple> combinations(List<Level> levels) {
    return reading.edition().keep(levels, Set.class, () -> readCombinations(levels));
  }

  private Set<Tuple> readCombinations(List<Level> levels) {
    Set<Tuple> found = new HashSet<>();
    Function<Row, @Nullable Tuple> reader = reader(levels);
    reading.stream(
        "the combinations of " + levels,
        queries(levels.get(0)).together(levels),
        row -> Optional.ofNullable(reader.apply(row)).ifPresent(found::add));
    return found;
  }

  /** Turns rows that start with these levels' keys into their members. */
  Function<Row, @Nullable Tuple> reader(List<Level> levels) {
    List<List<LevelMembers>> paths =
        levels.stream()
            .map(
                level ->
                    level.hierarchy().levels().subList(1, level.depth() + 1).stream()
                        .map(this::load)
                        .toList())
            .toList();
    return row -> {
      List<Member> members = new ArrayList<>(levels.size());
      int column = 0;
      for (int i = 0; i < levels.size(); i++) {
        Member member = levels.get(i).hierarchy().all();
        for (LevelMembers level : paths.get(i)) {
          member = level.child(member, Keys.normal(row.get(column++)));
          if (member == null) {
            return null;
          }
        }
        members.add(member);
      }
      return Tuple.of(members);
    };
  }

  private LevelMembers load(Level level) {
    return reading.edition().keep(level, LevelMembers.class, () -> read(level));
  }

  private LevelMembers read(Level level) {
    Function<Row, @Nullable Tuple> parents = reader(List.of(level.above()));
    Level.Source source = level.source();
    boolean sortsByKey = source.order().equals(source.key());
    int depth = level.depth();
    List<LevelMembers.Draft> drafts = new ArrayList<>();
    Query query = queries(level).of(level);
    reading.stream(
        "the members of " + level,
        // The engine sorts faster than Java, which then finds little left to do.
        query("%s\norder by %s", query.select(), sortsByKey ? depth : depth + 2),
        row -> {
          Object key = Keys.normal(row.get(depth - 1));
          drafts.add(
              new LevelMembers.Draft(
                  requireNonNull(parents.apply(row)).get(0),
                  key,
                  row.get(depth),
                  sortsByKey ? key : Keys.normal(row.get(depth + 1)),
                  (int) row.number(depth + 2)));
        });
    return new LevelMembers(level, drafts);
  }

  private MemberQuery queries(Level level) {
    return new MemberQuery(level.hierarchy().dimension(), reading);
  }
}
