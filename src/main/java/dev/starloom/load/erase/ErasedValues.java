package dev.starloom.load.erase;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.quote;

import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Relation;
import dev.starloom.load.Relations;
import dev.starloom.load.schema.Field;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The values that an erasure removes, in lower case, as far as it has found them. */
public final class ErasedValues {
  private static final String VALUE = "erased_value";

  private final Session session;
  private final List<Relation> found = new ArrayList<>();

  ErasedValues(Session session) {
    this.session = session;
  }

  void add(Relation rows, List<Field> fields) {
    List<Relation> values =
        fields.stream()
            .filter(
                field -> !field.type().equals(ColumnType.BOOLEAN) && !field.name().endsWith("_sk"))
            .<Relation>map(
                field ->
                    query(
                        "select %s as %s from %s as v where %s is not null",
                        textOf(quote(field.name())), VALUE, rows, quote(field.name())))
            .toList();
    if (!values.isEmpty()) {
      found.add(
          session
              .materialize("erased", Relations.distinct(Relations.union(values), List.of(VALUE)))
              .rows());
    }
  }

  private String textOf(String value) {
    return "lower(" + session.dialect().cast(value, ColumnType.TEXT) + ")";
  }

  /** Those of some rows that have one of the values in a column. */
  public Relation among(Relation rows, String column) {
    return Relations.whereOuter(
        rows,
        found.isEmpty()
            ? "false"
            : Relations.exists(
                Relations.union(found),
                "o." + VALUE + " = " + textOf(quote(Relations.OUTER, column))));
  }

  public Set<String> read() {
    Set<String> values = new HashSet<>();
    found.forEach(
        rows -> session.stream(rows, row -> values.add(row.text(0).toLowerCase(Locale.ROOT))));
    return values;
  }
}
