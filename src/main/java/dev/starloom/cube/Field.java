package dev.starloom.cube;

import static dev.starloom.engine.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.project.Column;
import dev.starloom.project.ColumnType;
import java.util.List;
import java.util.stream.Stream;

/** A column of a table, or of a dimension that the table reaches by these joins. */
public record Field(List<Hop> hops, Column column) {
  static Field of(Column column) {
    return new Field(List.of(), column);
  }

  /** The same column, seen from a table that reaches this one's by {@code entry}. */
  Field behind(List<Hop> entry) {
    return new Field(Stream.concat(entry.stream(), hops.stream()).toList(), column);
  }

  /** The same column, seen from the first table on the way to it. */
  Field afterFirstHop() {
    return new Field(hops.subList(1, hops.size()), column);
  }

  public ColumnType type() {
    return column.type();
  }

  /** Tells it from every other field of its table, in this and any later release. */
  String id() {
    return hops.stream().map(hop -> hop.foreignKey() + ">" + hop.table() + ".").collect(joining())
        + quote(column.name())
        + " "
        + column.type();
  }

  /** As a project file names it: {@code account.branch.city}. */
  @Override
  public String toString() {
    return hops.stream().map(hop -> hop.foreignKey().replaceFirst("_sk$", ".")).collect(joining())
        + column.name();
  }
}
