package dev.starloom.load.collation;

import static java.util.Objects.requireNonNull;

import dev.starloom.load.Target;
import dev.starloom.load.collation.KeyUses.KeyUse;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.project.spec.Source;
import dev.starloom.project.spec.SourceKind;
import dev.starloom.type.Collation;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Groups the sources' columns that are matched with each other under a database's collation. A key
 * gives its collation to the columns that refer to it, and a file, which has none, takes that of
 * whatever it is matched with.
 */
public final class CollatedKeyFinder {
  private record Group(Collation collation, TableColumn owner, Set<TableColumn> columns) {}

  private final Map<String, Source> sources = new HashMap<>();
  private final Function<TableColumn, Collation> collations;
  private final List<KeyUse> uses;
  private final Map<TableColumn, Group> groups = new LinkedHashMap<>();

  private CollatedKeyFinder(
      List<Target> targets, List<KeyUse> uses, Function<TableColumn, Collation> collations) {
    for (Target target : targets) {
      if (target instanceof SourceTarget source) {
        sources.put(source.name(), source.source());
      }
    }
    this.uses = uses;
    this.collations = collations;
  }

  /**
   * Finds the keys.
   *
   * @param targets in load order
   * @param collations is asked only about databases' columns that are keys
   */
  public static List<CollatedKey> find(
      List<Target> targets, Function<TableColumn, Collation> collations) {
    if (targets.stream()
        .noneMatch(
            each ->
                each instanceof SourceTarget source
                    && source.source().kind() instanceof SourceKind.FromDatabase)) {
      return List.of();
    }
    ColumnOrigins origins = new ColumnOrigins(targets);
    CollatedKeyFinder finder =
        new CollatedKeyFinder(targets, KeyUses.in(targets, origins), collations);
    finder.uses.forEach(finder::found);
    for (boolean hasGrown = true; hasGrown; ) {
      hasGrown = false;
      for (KeyUse use : finder.uses) {
        hasGrown |= finder.spread(use);
      }
    }
    return finder.groups.values().stream()
        .distinct()
        .map(
            group ->
                new CollatedKey(
                    group.collation(),
                    group.owner(),
                    group.columns(),
                    origins.copiesOf(group.columns())))
        .toList();
  }

  /** Starts a group for a key that has a collation of its own. */
  private void found(KeyUse use) {
    use.key().stream()
        .sorted(Comparator.comparing(column -> !isWholeKey(column)))
        .filter(column -> !collationOf(column).isExact())
        .findFirst()
        .filter(owner -> use.isShared() || isWholeKey(owner) || !refersToExactKey(owner))
        .ifPresent(
            owner ->
                groups.putIfAbsent(
                    owner,
                    new Group(collationOf(owner), owner, new LinkedHashSet<>(Set.of(owner)))));
  }

  /** Its spellings may stand for different members there. */
  private boolean refersToExactKey(TableColumn column) {
    return uses.stream()
        .filter(use -> use.referrers().contains(column))
        .anyMatch(use -> use.key().stream().allMatch(key -> collationOf(key).isExact()));
  }

  /** Adds a use's columns to its key's group; tells whether any were new to it. */
  private boolean spread(KeyUse use) {
    List<TableColumn> all = Stream.concat(use.key().stream(), use.referrers().stream()).toList();
    Group group =
        (use.key().stream().allMatch(this::isOfFileOrApi) ? all : use.key())
            .stream().map(groups::get).filter(Objects::nonNull).findFirst().orElse(null);
    if (group == null) {
      return false;
    }
    boolean hasGrown = false;
    for (TableColumn column : all) {
      Group other = groups.get(column);
      Set<TableColumn> joining = other == null ? Set.of(column) : other.columns();
      if (!group.columns().contains(column)
          && joining.stream().allMatch(each -> staysDistinct(each, group.collation()))) {
        group.columns().addAll(joining);
        joining.forEach(each -> groups.put(each, group));
        hasGrown = true;
      }
    }
    return hasGrown;
  }

  /** Whether a collation leaves apart all the keys that the column's database does. */
  private boolean staysDistinct(TableColumn column, Collation collation) {
    boolean isKey =
        sourceOf(column).key().contains(column.column())
            || uses.stream().anyMatch(use -> use.isShared() && use.key().contains(column));
    return !isKey || isOfFileOrApi(column) || collationOf(column).covers(collation);
  }

  private Collation collationOf(TableColumn column) {
    return isOfFileOrApi(column) ? Collation.EXACT : collations.apply(column);
  }

  private boolean isOfFileOrApi(TableColumn column) {
    return !(sourceOf(column).kind() instanceof SourceKind.FromDatabase);
  }

  private boolean isWholeKey(TableColumn column) {
    return sourceOf(column).key().equals(List.of(column.column()));
  }

  private Source sourceOf(TableColumn column) {
    return requireNonNull(sources.get(column.table()));
  }
}
