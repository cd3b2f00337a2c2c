package dev.starloom.load;

import dev.starloom.engine.sql.Dialect;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Table;
import dev.starloom.project.spec.Dimension;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.util.List;

/** A dimension of any kind: a table that others point at by surrogate key. */
public interface DimensionTable extends Target {
  /** The columns that a reference's {@code by} must match. */
  List<Column> key();

  default Table table() {
    return Table.model(name());
  }

  default String surrogateKey() {
    return Dimension.surrogateKeyOf(name());
  }

  @Override
  default List<String> primaryKey() {
    return List.of(surrogateKey());
  }

  default ColumnType surrogateKeyType() {
    return ColumnType.BIGINT;
  }

  /** Whether a member can have several versions, of which a row's time picks one. */
  default boolean isVersioned() {
    return false;
  }

  /**
   * Whether its members come from an input, so that one which is referred to before it arrives is
   * inferred. Otherwise they are generated from the rows that refer to them.
   */
  default boolean infersMembers() {
    return false;
  }

  /** Adds the members that it lacks. The rows have its key's columns, and may repeat. */
  void addMissingMembers(LoadContext context, Relation members);

  /** The same for the members that rows refer to. */
  default void addMembersFor(LoadContext context, DimensionReference reference, Relation rows) {
    addMissingMembers(context, reference.membersIn(context.dialect(), rows));
  }

  /**
   * How a row finds its member, or the current version of it.
   *
   * @param alias free for the dimension's table
   * @param by SQL for the key's values
   */
  KeyJoin keyJoin(Dialect dialect, String alias, List<String> by);

  /** A join, which may be empty, and the surrogate key that it gives, which may be NULL. */
  record KeyJoin(String join, String key) {}
}
