package dev.starloom.pgwire.catalog;

import dev.starloom.cubesql.CubeTable;
import dev.starloom.engine.sql.TableDescription;
import dev.starloom.pgwire.parse.PgCommandParser;
import dev.starloom.pgwire.value.PgScalar;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * All that a login is told of. It holds no counts or sizes, so it changes only with the model.
 *
 * @param tables the model tables; none for a limited role
 * @param cubes the tables of the cubes that the role sees
 */
public record PgCatalog(
    String database, String user, List<TableDescription> tables, List<TableDescription> cubes) {
  public static final String PUBLIC = "public";

  static final Map<String, Long> SCHEMAS =
      new TreeMap<>(
          Map.of(
              SystemTable.CATALOG,
              11L,
              PUBLIC,
              2200L,
              SystemTable.INFORMATION,
              13_000L,
              CubeTable.SCHEMA,
              16_001L));

  /** A model table or a cube's, with its schema. */
  public record ListedTable(String schema, TableDescription description) {}

  public static boolean hasSchema(String name) {
    return SCHEMAS.containsKey(name);
  }

  List<ListedTable> all() {
    return Stream.concat(
            tables.stream().map(table -> new ListedTable(PUBLIC, table)),
            cubes.stream().map(table -> new ListedTable(CubeTable.SCHEMA, table)))
        .toList();
  }

  /** The table of this name in the first of the schemas that has one. */
  public Optional<ListedTable> find(List<String> schemas, String name) {
    return schemas.stream()
        .flatMap(
            schema ->
                all().stream()
                    .filter(
                        each ->
                            each.schema().equals(schema) && each.description().name().equals(name)))
        .findFirst();
  }

  /** The number that {@code regclass} or its like gives for a name. */
  public Optional<Long> oidOf(PgScalar kind, String written, List<String> searchPath) {
    List<String> parts = PgCommandParser.namesIn(written, '.');
    String name = parts.isEmpty() ? "" : parts.get(parts.size() - 1);
    String schema = parts.size() > 1 ? parts.get(parts.size() - 2) : null;
    return switch (kind) {
      case REGNAMESPACE -> Optional.ofNullable(SCHEMAS.get(name));
      case REGPROC -> Optional.ofNullable(TypeRows.functions().get(name));
      case REGTYPE -> TypeRows.oidOf(written.replace("pg_catalog.", ""));
      default ->
          SystemTable.find(schema, name)
              .map(SystemTable::oid)
              .or(
                  () ->
                      find(schema == null ? searchPath : List.of(schema), name)
                          .map(new ObjectNumbers(this)::of));
    };
  }
}
