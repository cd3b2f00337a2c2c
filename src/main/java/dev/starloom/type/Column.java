package dev.starloom.type;

import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** A named, typed column. */
public record Column(String name, ColumnType type) implements Serializable {
  public static List<String> namesOf(Collection<Column> columns) {
    return columns.stream().map(Column::name).toList();
  }

  public static Optional<Column> find(Collection<Column> columns, String name) {
    return columns.stream().filter(column -> column.name.equals(name)).findFirst();
  }

  /** The columns, with text in place of each type that only one engine knows. */
  public static List<Column> portable(Collection<Column> columns) {
    return columns.stream()
        .map(
            column ->
                column.type instanceof ColumnType.Native
                    ? new Column(column.name, ColumnType.TEXT)
                    : column)
        .toList();
  }

  /** The columns with these names, in the names' order. */
  public static List<Column> pick(Collection<Column> columns, Collection<String> names) {
    return names.stream().map(name -> find(columns, name).orElseThrow()).toList();
  }
}
