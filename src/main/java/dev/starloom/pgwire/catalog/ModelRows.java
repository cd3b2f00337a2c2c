package dev.starloom.pgwire.catalog;

import static java.util.stream.Collectors.joining;

import dev.starloom.engine.sql.Sql;
import dev.starloom.engine.sql.TableDescription;
import dev.starloom.pgwire.catalog.PgCatalog.ListedTable;
import dev.starloom.pgwire.value.PgColumn;
import dev.starloom.pgwire.value.PgScalar;
import dev.starloom.pgwire.value.PgType;
import dev.starloom.type.Column;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The catalog's rows about schemas, tables, columns, keys and comments. */
final class ModelRows {
  private static final int OWNER = 10;
  private static final int LOGIN = 16_002;
  private static final int BTREE = 403;
  private static final String IN_TABLE = "table_catalog table_schema table_name ";

  private final PgCatalog catalog;
  private final String database;
  private final ObjectNumbers numbers;
  private final CatalogRows rows = new CatalogRows();

  private ModelRows(PgCatalog catalog) {
    this.catalog = catalog;
    this.database = catalog.database();
    this.numbers = new ObjectNumbers(catalog);
  }

  static CatalogRows of(PgCatalog catalog) {
    ModelRows model = new ModelRows(catalog);
    TypeRows.addTo(model.rows);
    model.addDatabase();
    catalog.all().forEach(model::addTable);
    return model.rows;
  }

  private void addDatabase() {
    rows.add("pg_database", "datname", database);
    rows.add("pg_tablespace", "spcname", "pg_default");
    rows.add("pg_am", "oid amname amtype", 2, "heap", "t");
    rows.add("pg_am", "oid amname amtype", BTREE, "btree", "i");
    rows.add("pg_roles", "oid rolname", OWNER, "starloom");
    rows.add("pg_roles", "oid rolname rolcanlogin", LOGIN, catalog.user(), true);
    rows.add("pg_user", "usesysid usename", LOGIN, catalog.user());
    rows.add("character_sets", "character_set_name default_collate_catalog", "UTF8", database);
    List.of("ilike", "limit", "offset")
        .forEach(word -> rows.add("pg_get_keywords", "word catcode", word, "R"));
    PgCatalog.SCHEMAS.forEach(
        (name, oid) -> {
          rows.add("pg_namespace", "oid nspname", oid, name);
          rows.add("schemata", "catalog_name schema_name", database, name);
          rows.define("regnamespace", oid, name);
        });
  }

  private void addTable(ListedTable listed) {
    TableDescription table = listed.description();
    String schema = listed.schema();
    long oid = numbers.of(listed);
    boolean hasKey = !table.primaryKey().isEmpty();
    // psql looks for foreign keys only where there are triggers, by which PostgreSQL enforces them.
    rows.add(
        "pg_class",
        "oid relname relnamespace relnatts relhasindex relhastriggers",
        oid,
        table.name(),
        PgCatalog.SCHEMAS.get(schema),
        table.columns().size(),
        hasKey,
        hasKey || !table.foreignKeys().isEmpty());
    rows.add("pg_tables", "schemaname tablename hasindexes", schema, table.name(), hasKey);
    rows.add("tables", IN_TABLE + "table_type", database, schema, table.name(), "BASE TABLE");
    rows.add(
        "table_privileges", IN_TABLE + "grantee", database, schema, table.name(), catalog.user());
    String qualified = schema + "." + table.name();
    rows.add(
        "pg_definitions",
        "kind objoid description qualified",
        "regclass",
        oid,
        schema.equals(PgCatalog.PUBLIC) ? table.name() : qualified,
        qualified);
    addComment(oid, 0, table.comment());
    for (int place = 1; place <= table.columns().size(); place++) {
      PgColumn column = PgColumn.of(table.columns().get(place - 1));
      boolean isRequired = table.primaryKey().contains(column.name());
      addAttribute(oid, place, column, isRequired);
      addColumn(listed, place, column, isRequired);
      addComment(oid, place, table.columnComments().get(column.name()));
    }
    if (hasKey) {
      addPrimaryKey(table, oid);
    }
    table.foreignKeys().forEach(key -> addForeignKey(table, oid, key));
  }

  private void addComment(long table, int column, @Nullable String text) {
    if (text != null) {
      rows.add("pg_description", "objoid objsubid description", table, column, text);
    }
  }

  private void addAttribute(long owner, int place, PgColumn column, boolean isRequired) {
    PgType type = column.type();
    rows.add(
        "pg_attribute",
        "attrelid attname atttypid attlen attnum atttypmod attnotnull",
        owner,
        column.name(),
        type.oid(),
        type.length(),
        place,
        type.modifier(),
        isRequired);
  }

  private void addColumn(ListedTable table, int place, PgColumn column, boolean isRequired) {
    PgType type = column.type();
    Integer precision =
        switch (type.scalar()) {
          case INT4, INT8 -> type.length() * Byte.SIZE;
          case FLOAT8 -> 53;
          case NUMERIC -> type.precision();
          default -> null;
        };
    boolean isDecimal = type.is(PgScalar.NUMERIC) || type.is(PgScalar.INEXACT);
    rows.add(
        "columns",
        IN_TABLE
            + "column_name ordinal_position is_nullable data_type numeric_precision numeric_precision_radix numeric_scale datetime_precision udt_catalog udt_name",
        database,
        table.schema(),
        table.description().name(),
        column.name(),
        place,
        isRequired ? "NO" : "YES",
        type.scalar().sqlName(),
        precision,
        type.isNumber() ? (Object) (isDecimal ? 10 : 2) : null,
        precision == null || type.is(PgScalar.FLOAT8) ? null : (Object) type.scale(),
        type.isDated() ? (Object) (type.is(PgScalar.DATE) ? 0 : 6) : null,
        database,
        isDecimal ? "numeric" : type.scalar().typeName());
  }

  private void addPrimaryKey(TableDescription table, long oid) {
    List<String> key = table.primaryKey();
    String name = table.name() + "_pkey";
    long index = numbers.of("index " + name);
    long constraint = numbers.of("primary key " + name);
    String columns = key.stream().map(ModelRows::quoted).collect(joining(", ", "(", ")"));
    String definition =
        "CREATE UNIQUE INDEX "
            + name
            + " ON public."
            + quoted(table.name())
            + " USING btree "
            + columns;
    List<Integer> zeros = Collections.nCopies(key.size(), 0);
    rows.add(
        "pg_class",
        "oid relname relnamespace relnatts relkind relam",
        index,
        name,
        PgCatalog.SCHEMAS.get(PgCatalog.PUBLIC),
        key.size(),
        "i",
        BTREE);
    rows.add(
        "pg_index",
        "indexrelid indrelid indnatts indnkeyatts indkey indcollation indclass indoption",
        index,
        oid,
        key.size(),
        key.size(),
        placesOf(table, key),
        zeros,
        zeros,
        zeros);
    rows.add(
        "pg_indexes",
        "schemaname tablename indexname indexdef",
        PgCatalog.PUBLIC,
        table.name(),
        name,
        definition);
    rows.add(
        "pg_constraint",
        "oid conname contype conrelid conindid conkey",
        constraint,
        name,
        "p",
        oid,
        index,
        placesOf(table, key));
    rows.define("index", index, definition);
    rows.define("regclass", index, name);
    rows.define("constraint", constraint, "PRIMARY KEY " + columns);
    addConstraint(table.name(), name, "PRIMARY KEY");
    for (int place = 1; place <= key.size(); place++) {
      String column = key.get(place - 1);
      addAttribute(
          index,
          place,
          PgColumn.of(Column.find(table.columns(), column).orElseThrow()),
          /* isRequired= */ false);
      rows.add(
          "pg_definitions",
          "kind objoid objsubid description",
          "index",
          index,
          place,
          quoted(column));
      addUsage("key_column_usage", name, table.name(), column, place, null);
      addUsage("constraint_column_usage", name, table.name(), column, place, null);
    }
  }

  private void addForeignKey(TableDescription table, long oid, TableDescription.ForeignKey key) {
    ListedTable parent = catalog.find(List.of(PgCatalog.PUBLIC), key.parent()).orElseThrow();
    String name = table.name() + "_" + key.column() + "_fkey";
    String parentKey = key.parent() + "_pkey";
    long constraint = numbers.of("foreign key " + table.name() + "." + key.column());
    rows.add(
        "pg_constraint",
        "oid conname contype conrelid conindid confrelid confupdtype confdeltype confmatchtype conkey confkey",
        constraint,
        name,
        "f",
        oid,
        numbers.of("index " + parentKey),
        numbers.of(parent),
        "a",
        "a",
        "s",
        placesOf(table, List.of(key.column())),
        placesOf(parent.description(), List.of(key.parentColumn())));
    rows.define(
        "constraint",
        constraint,
        "FOREIGN KEY (%s) REFERENCES %s(%s)"
            .formatted(quoted(key.column()), quoted(key.parent()), quoted(key.parentColumn())));
    addConstraint(table.name(), name, "FOREIGN KEY");
    addUsage("key_column_usage", name, table.name(), key.column(), 1, 1);
    addUsage("constraint_column_usage", name, key.parent(), key.parentColumn(), 1, null);
    rows.add(
        "referential_constraints",
        "constraint_catalog constraint_name unique_constraint_catalog unique_constraint_name update_rule delete_rule",
        database,
        name,
        database,
        parentKey,
        "NO ACTION",
        "NO ACTION");
  }

  private void addConstraint(String table, String name, String kind) {
    rows.add(
        "table_constraints",
        IN_TABLE + "constraint_catalog constraint_name constraint_type",
        database,
        PgCatalog.PUBLIC,
        table,
        database,
        name,
        kind);
  }

  private void addUsage(
      String view,
      String constraint,
      String table,
      String column,
      int place,
      @Nullable Integer placeInParent) {
    rows.add(
        view,
        IN_TABLE
            + "constraint_catalog constraint_name column_name ordinal_position position_in_unique_constraint",
        database,
        PgCatalog.PUBLIC,
        table,
        database,
        constraint,
        column,
        place,
        placeInParent);
  }

  private static List<Integer> placesOf(TableDescription table, List<String> columns) {
    List<String> all = Column.namesOf(table.columns());
    return columns.stream().map(column -> all.indexOf(column) + 1).toList();
  }

  private static String quoted(String name) {
    return name.matches("[a-z_][a-z0-9_]*") ? name : Sql.quote(name);
  }
}
