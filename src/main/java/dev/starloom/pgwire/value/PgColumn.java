package dev.starloom.pgwire.value;

import dev.starloom.type.Column;

/** A column of a result or of a table. */
public record PgColumn(String name, PgType type) {
  public static PgColumn of(Column column) {
    return new PgColumn(column.name(), PgType.of(column.type()));
  }
}
