package dev.starloom.load;

import dev.starloom.engine.Dialect;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Table;
import dev.starloom.project.Column;
import dev.starloom.project.ColumnType;
import dev.starloom.project.Dimension;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A dimension of any kind: a table that others point at by surrogate key. */
public sealed interface Referable extends Target
    permits DimensionTarget, CalendarTarget, JunkTarget {
  /** The columns that a reference's {@code by} must match. */
  List<Column> key();

  default Table table() {
    return Table.model(name());
  }

  default String surrogateKey() {
    return Dimension.surrogateKeyOf(name());
  }

  default ColumnType surrogateKeyType() {
    return ColumnType.BIGINT;
  }

  /** Adds the members that it lacks. The rows have its key's columns, and may repeat. */
  void admit(Flow flow, Relation members);

  /**
   * How a row finds its member.
   *
   * @param alias free for the dimension's table
   * @param by SQL for the key's values
   * @param time SQL for the row's clamped time; null for the present
   */
  Pointer pointer(Dialect dialect, String alias, List<String> by, @Nullable String time);

  /** A join, which may be empty, and the surrogate key that it gives, which may be NULL. */
  record Pointer(String join, String key) {}
}
