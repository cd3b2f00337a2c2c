package dev.starloom.cube;

import static java.util.Objects.requireNonNull;

import dev.starloom.project.ColumnType;
import dev.starloom.project.Cube;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The members at one depth of a hierarchy. A member is known by its own and its ancestors' keys.
 */
public final class Level {
  /**
   * Where a level's members come from. Fields are seen from the dimension's table.
   *
   * @param prefix put before each caption, such as the Q of a quarter
   */
  record Source(
      String name,
      Field key,
      Field caption,
      Field order,
      Cube.@Nullable TimeUnit period,
      String prefix) {}

  private final Hierarchy hierarchy;
  private final String name;
  private final int depth;
  private final String uniqueName;
  private final @Nullable Source source;

  Level(Hierarchy hierarchy, String name, int depth, @Nullable Source source) {
    this.hierarchy = hierarchy;
    this.name = name;
    this.depth = depth;
    this.source = source;
    this.uniqueName = hierarchy.uniqueName() + "." + Labels.bracket(name);
  }

  public Hierarchy hierarchy() {
    return hierarchy;
  }

  public String name() {
    return name;
  }

  public String uniqueName() {
    return uniqueName;
  }

  public int depth() {
    return depth;
  }

  public Cube.@Nullable TimeUnit period() {
    return source == null ? null : source.period();
  }

  public ColumnType keyType() {
    return source == null ? ColumnType.TEXT : source.key().type();
  }

  public Optional<Level> below() {
    return hierarchy.levels().stream().skip(depth + 1L).findFirst();
  }

  Level above() {
    return hierarchy.levels().get(depth - 1);
  }

  Source source() {
    return requireNonNull(source);
  }

  boolean sortsByKey() {
    return source().order().equals(source().key());
  }

  /** The levels below All, down to this one. */
  List<Level> path() {
    return hierarchy.levels().subList(1, depth + 1);
  }

  /** The key of each level down to this one. */
  List<Field> keys() {
    return path().stream().map(level -> level.source().key()).toList();
  }

  /** Those keys, seen from a fact that has the dimension. */
  List<Field> keysIn(Star star) {
    return keys().stream().map(hierarchy.dimension().entryFrom(star)::seen).toList();
  }

  /**
   * Whether the fact has its dimension, at this grain or a finer one. The All level cuts any fact.
   */
  public boolean cuts(Star star) {
    return depth == 0 || hierarchy.dimension().cuts(star, this);
  }

  @Override
  public String toString() {
    return uniqueName;
  }
}
