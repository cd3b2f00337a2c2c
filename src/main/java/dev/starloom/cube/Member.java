package dev.starloom.cube;

import dev.starloom.engine.Sql;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A point in a hierarchy. Each exists once per load of the warehouse, so identity is equality. */
public class Member {
  /** What a member stands for. */
  public enum Kind {
    REGULAR,
    ALL,
    MEASURE,
    FORMULA,
    NONE
  }

  private final Kind kind;
  private final Level level;
  private final @Nullable Member parent;
  private final @Nullable Object key;
  private final @Nullable String caption;
  private final int position;
  private final int childCount;

  /** A member that no table holds. */
  protected Member(Kind kind, Level level, @Nullable Member parent, String name) {
    this(kind, level, parent, name, name, 0, 0);
  }

  /**
   * @param caption null where it is the key's text, which saves memory in a large level
   */
  protected Member(
      Kind kind,
      Level level,
      @Nullable Member parent,
      @Nullable Object key,
      @Nullable String caption,
      int position,
      int childCount) {
    this.kind = kind;
    this.level = level;
    this.parent = parent;
    this.key = key;
    this.caption = caption;
    this.position = position;
    this.childCount = childCount;
  }

  public final Kind kind() {
    return kind;
  }

  public final boolean isAll() {
    return kind == Kind.ALL;
  }

  public final boolean isNone() {
    return kind == Kind.NONE;
  }

  /** Whether it stands for rows of the warehouse. */
  public final boolean isStored() {
    return kind == Kind.REGULAR || kind == Kind.ALL;
  }

  public final Level level() {
    return level;
  }

  public final Hierarchy hierarchy() {
    return level.hierarchy();
  }

  public final int depth() {
    return level.depth();
  }

  public final @Nullable Member parent() {
    return parent;
  }

  public final @Nullable Object key() {
    return key;
  }

  /** Its place in its level. */
  public final int position() {
    return position;
  }

  final int childCount() {
    return childCount;
  }

  /** The member that this one is shown as: itself, unless it is a visual total. */
  public Member base() {
    return this;
  }

  public final String caption() {
    if (caption != null) {
      return caption;
    }
    return key == null ? "Unknown" : level.source().prefix() + Sql.text(key);
  }

  /** Made of keys alone, so it outlasts reloads and changed captions. */
  public String uniqueName() {
    if (kind != Kind.REGULAR) {
      String above = parent == null ? hierarchy().uniqueName() : parent.uniqueName();
      return isNone() ? "" : above + "." + Labels.bracket(caption());
    }
    StringBuilder name =
        new StringBuilder(
            hierarchy().levels().size() == 2 ? hierarchy().uniqueName() : level.uniqueName());
    name.append('.');
    keys().forEach(each -> name.append('&').append(Labels.bracket(Keys.spell(each))));
    return name.toString();
  }

  /** Its ancestor at a depth, or itself if it is no deeper. */
  public final Member at(int depth) {
    Member member = this;
    while (member.depth() > depth && member.parent != null) {
      member = member.parent;
    }
    return member;
  }

  /** Whether it is the other member or one of its descendants. */
  public final boolean isWithin(Member other) {
    return at(other.depth()).base().equals(other.base());
  }

  final List<@Nullable Object> keys() {
    List<@Nullable Object> keys = new ArrayList<>(depth());
    for (int depth = 1; depth <= depth(); depth++) {
      keys.add(at(depth).key);
    }
    return keys;
  }

  @Override
  public final String toString() {
    return uniqueName();
  }
}
