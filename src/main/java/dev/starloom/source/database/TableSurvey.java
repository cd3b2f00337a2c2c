package dev.starloom.source.database;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.starloom.source.typing.HeaderMatcher;
import dev.starloom.type.Column;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table as its database's catalog has it. Column names are as a project writes them.
 *
 * @param sqlName how a query names it
 * @param spelledOut the columns whose names run words together, each with its words set apart
 * @param opaque the columns that hold bytes or a search index
 * @param rowVersions the columns that the database counts up with each change
 */
public record TableSurvey(
    String sqlName,
    List<Column> columns,
    Map<String, String> spelledOut,
    List<String> opaque,
    List<String> rowVersions,
    List<String> key,
    List<ForeignKey> foreignKeys) {
  private static final Pattern SYSTEM_SCHEMA =
      Pattern.compile("(?i)pg_.*|information_schema|sys|mysql|performance_schema");
  private static final Pattern OPAQUE_TYPE =
      Pattern.compile("(tiny|medium|long)?blob|bytea|image|(var)?binary|(long )?raw|tsvector");

  /** Columns of this table, by the column that each matches in another, named by its SQL name. */
  public record ForeignKey(String table, Map<String, String> columns) {}

  /**
   * A table's place in the catalog.
   *
   * @param parent the table that has its rows too, if it is a partition or inherits
   */
  public record TableName(
      @Nullable String catalog, @Nullable String schema, String table, @Nullable String parent) {}

  /** Every table of the connection's database, in name order. */
  public static List<TableName> namesIn(SourceDatabase database) {
    return database.retrying(TableSurvey::namesOf);
  }

  public static TableSurvey of(SourceDatabase database, TableName name) {
    return database.retrying(connection -> of(connection, database.vendor(), name));
  }

  /** A query for up to so many of its rows. */
  public String firstRows(SourceDatabase database, int count) {
    return database.vendor().firstRows(sqlName, count);
  }

  private static List<TableName> namesOf(Connection connection) throws SQLException {
    Map<List<String>, String> parents = new HashMap<>();
    if (connection.getMetaData().getDatabaseProductName().equals("PostgreSQL")) {
      DatabaseVendor.queryText(
              connection,
              "select n.nspname, c.relname, i.inhparent::regclass::text from pg_inherits i join"
                  + " pg_class c on c.oid = i.inhrelid join pg_namespace n on n.oid = c.relnamespace")
          .forEach(row -> parents.put(row.subList(0, 2), row.get(2)));
    }
    List<TableName> names = new ArrayList<>();
    try (ResultSet found =
        connection
            .getMetaData()
            .getTables(
                connection.getCatalog(),
                null,
                "%",
                new String[] {"TABLE", "BASE TABLE", "PARTITIONED TABLE"})) {
      while (found.next()) {
        String catalog = found.getString(1);
        String schema = found.getString(2);
        String table = found.getString(3);
        String owner = String.valueOf(schema == null ? catalog : schema);
        if (!SYSTEM_SCHEMA.matcher(owner).matches()) {
          names.add(new TableName(catalog, schema, table, parents.get(List.of(owner, table))));
        }
      }
    }
    names.sort(
        Comparator.comparing(TableName::table)
            .thenComparing(name -> String.valueOf(name.schema())));
    return names;
  }

  private static TableSurvey of(Connection connection, DatabaseVendor vendor, TableName name)
      throws SQLException {
    DatabaseMetaData catalog = connection.getMetaData();
    String sqlName = sqlNameOf(connection, name.schema(), name.table());
    List<RemoteColumn> columns = vendor.describe(connection, "select * from " + sqlName);
    Map<Integer, String> key = new TreeMap<>();
    try (ResultSet found = catalog.getPrimaryKeys(name.catalog(), name.schema(), name.table())) {
      while (found.next()) {
        key.put(found.getInt("KEY_SEQ"), RemoteColumn.nameOf(found.getString("COLUMN_NAME")));
      }
    }
    Map<String, ForeignKey> foreign = new LinkedHashMap<>();
    try (ResultSet found = catalog.getImportedKeys(name.catalog(), name.schema(), name.table())) {
      while (found.next()) {
        String table =
            sqlNameOf(
                connection, found.getString("PKTABLE_SCHEM"), found.getString("PKTABLE_NAME"));
        String target = RemoteColumn.nameOf(String.valueOf(found.getString("PKCOLUMN_NAME")));
        // SQLite's keys may have no names.
        String id = table + " " + found.getString("FK_NAME");
        while (foreign.containsKey(id) && foreign.get(id).columns().containsKey(target)) {
          id += "'";
        }
        foreign
            .computeIfAbsent(id, unused -> new ForeignKey(table, new LinkedHashMap<>()))
            .columns()
            .put(target, RemoteColumn.nameOf(found.getString("FKCOLUMN_NAME")));
      }
    }
    return new TableSurvey(
        sqlName,
        columns.stream().map(each -> new Column(each.name(), vendor.typeOf(each))).toList(),
        spelledOut(columns),
        columns.stream()
            .filter(each -> OPAQUE_TYPE.matcher(each.typeName()).matches())
            .map(RemoteColumn::name)
            .toList(),
        columns.stream().filter(vendor::isRowVersion).map(RemoteColumn::name).toList(),
        List.copyOf(key.values()),
        List.copyOf(foreign.values()));
  }

  private static Map<String, String> spelledOut(List<RemoteColumn> columns) {
    Map<String, String> names = new HashMap<>();
    for (RemoteColumn column : columns) {
      String words = HeaderMatcher.wordsOf(column.label());
      if (!words.equals(HeaderMatcher.nameOf(column.label()))
          && columns.stream()
                  .filter(other -> HeaderMatcher.indexOf(other.label(), List.of(words)) == 0)
                  .count()
              == 1) {
        names.put(column.name(), words);
      }
    }
    return names;
  }

  /** A column's name in a source that lists its columns. */
  public String listedName(String column) {
    return spelledOut.getOrDefault(column, column);
  }

  private static String sqlNameOf(Connection connection, @Nullable String schema, String table)
      throws SQLException {
    String quote = connection.getMetaData().getIdentifierQuoteString().strip();
    boolean isQualified =
        schema != null && !schema.isEmpty() && !schema.equals(connection.getSchema());
    return (isQualified ? Stream.of(requireNonNull(schema), table) : Stream.of(table))
        .map(part -> quote + part.replace(quote, quote + quote) + quote)
        .collect(joining("."));
  }
}
