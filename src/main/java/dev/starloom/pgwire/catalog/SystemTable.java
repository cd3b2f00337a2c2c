package dev.starloom.pgwire.catalog;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.starloom.engine.sql.PostgresEmulation;
import dev.starloom.engine.sql.Query;
import dev.starloom.engine.sql.Sql;
import dev.starloom.pgwire.value.PgColumn;
import dev.starloom.pgwire.value.PgScalar;
import dev.starloom.pgwire.value.PgType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table of {@code catalog.txt}.
 *
 * @param defaults by column, for those that are not NULL in a row that does not state them
 */
public record SystemTable(
    String name, long oid, List<PgColumn> columns, Map<String, String> defaults) {
  static final String CATALOG = "pg_catalog";
  static final String INFORMATION = "information_schema";

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Map<String, SystemTable> ALL =
      PostgresEmulation.linesOf(SystemTable.class, "catalog.txt").stream()
          .map(SystemTable::parse)
          .collect(Collectors.toUnmodifiableMap(SystemTable::name, table -> table));

  private static SystemTable parse(String line) {
    List<String> words = List.of(line.split(" ", -1));
    List<PgColumn> columns = new ArrayList<>();
    Map<String, String> defaults = new HashMap<>();
    for (String word : words.subList(2, words.size())) {
      String[] declaration = word.split("=", 2);
      String[] typed = declaration[0].split(":", 2);
      PgType type = PgType.declared(typed.length > 1 ? typed[1] : "name");
      columns.add(new PgColumn(typed[0], type));
      boolean isZero = type.is(PgScalar.BOOL) || (type.isNumber() && type.scalar().isWholeNumber());
      String value = declaration.length > 1 ? declaration[1] : isZero ? "0" : "null";
      if (!value.equals("null")) {
        defaults.put(typed[0], value);
      }
    }
    return new SystemTable(words.get(0), Long.parseLong(words.get(1)), columns, defaults);
  }

  /** As in PostgreSQL, those of {@code pg_catalog} need no schema. */
  public static Optional<SystemTable> find(@Nullable String schema, String name) {
    return Optional.ofNullable(ALL.get(name))
        .filter(table -> table.schema().equals(requireNonNullElse(schema, CATALOG)));
  }

  public String schema() {
    return name.startsWith("pg_") ? CATALOG : INFORMATION;
  }

  /** DuckDB's query for these rows. As one JSON text, thousands take it no time to parse. */
  public Query queryOf(List<? extends Map<String, ?>> rows) {
    Set<String> stated = new HashSet<>();
    rows.forEach(row -> stated.addAll(row.keySet()));
    String items =
        columns.stream()
            .map(
                column -> {
                  String fallback = Sql.literal(defaults.get(column.name()));
                  String value =
                      stated.contains(column.name())
                          ? "coalesce(j ->> " + Sql.literal(column.name()) + ", " + fallback + ")"
                          : fallback;
                  return "cast("
                      + value
                      + " as "
                      + storageOf(column.type())
                      + ") as "
                      + Sql.quote(column.name());
                })
            .collect(joining(", "));
    return Query.query(
        "select %s from (select unnest(cast(cast(%s as json) as json[])) as j)",
        items, Sql.literal(JSON.valueToTree(rows)));
  }

  private static String storageOf(PgType type) {
    if (type.hasElements()) {
      return storageOf(type.element()) + "[]";
    }
    return type.is(PgScalar.OID) || type.scalar().isObjectName()
        ? "bigint"
        : type.isText() ? "text" : type.scalar().typeName();
  }
}
