package dev.starloom.engine.spark;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.starloom.engine.Row;
import dev.starloom.engine.sql.Table;
import dev.starloom.testing.TestWarehouse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A Spark warehouse as SQL, a statement to a line, since Iceberg's own files hold absolute paths.
 * It has each table's columns, partitioning, properties and rows, and none of its snapshots.
 */
public final class SparkDump {
  private static final Set<String> READ_ONLY_PROPERTIES = Set.of("current-snapshot-id", "format");
  private static final String MANIFEST = "starloom.decision";

  private SparkDump() {}

  public static String of(TestWarehouse warehouse) {
    try (Outsider outsider = new Outsider(warehouse)) {
      IcebergCatalog iceberg = outsider.iceberg();
      List<String> statements = new ArrayList<>();
      for (String namespace : iceberg.namespaces().stream().sorted().toList()) {
        statements.add("create namespace if not exists " + SparkSqlText.name(namespace));
        for (Table table : iceberg.tablesBeside(new Table(namespace, ""))) {
          statements.addAll(
              statementsOf(
                  iceberg, SparkSqlText.name(namespace) + "." + SparkSqlText.name(table.name())));
        }
      }
      // The log has each step's slowest statements, which name the catalog and its folder.
      String location = iceberg.locationOf(Table.INTERNAL).orElseThrow();
      return (String.join("\n", statements) + "\n")
          .replace(location, "file:/lake/" + Table.INTERNAL)
          .replace(iceberg.url().catalog(), "lake");
    }
  }

  private static List<String> statementsOf(IcebergCatalog iceberg, String table) {
    List<Row> description = iceberg.rows("describe " + table);
    List<Row> columns = description.stream().takeWhile(row -> !row.text(0).isEmpty()).toList();
    List<String> statements = new ArrayList<>();
    statements.add(
        "create table %s (%s) using iceberg tblproperties (%s)"
            .formatted(
                table,
                columns.stream()
                    .map(column -> SparkSqlText.name(column.text(0)) + " " + column.text(1))
                    .collect(joining(", ")),
                iceberg.rows("show tblproperties " + table).stream()
                    .filter(row -> !READ_ONLY_PROPERTIES.contains(row.text(0)))
                    .map(row -> literal(row.text(0)) + " = " + literal(row.text(1)))
                    .collect(joining(", "))));
    for (Row row : description) {
      if (row.text(0).equals("Part 0")) {
        String field = iceberg.rows("describe " + table + ".partitions").get(0).text(1);
        statements.add(
            "alter table %s add partition field %s as %s"
                .formatted(table, row.text(1), field.replaceFirst("struct<(.+):.+", "$1")));
      }
    }
    List<Row> rows =
        iceberg.rows(
            columns.stream()
                .map(column -> "cast(" + SparkSqlText.name(column.text(0)) + " as string)")
                .collect(joining(", ", "select ", " from " + table)));
    if (!rows.isEmpty()) {
      statements.add(
          rows.stream()
              .map(row -> valuesOf(row, columns))
              .collect(joining(", ", "insert into " + table + " values ", "")));
    }
    return statements;
  }

  private static String valuesOf(Row row, List<Row> columns) {
    return IntStream.range(0, columns.size())
        .mapToObj(
            at ->
                "cast(%s as %s)"
                    .formatted(
                        row.values().get(at) == null ? "null" : literal(row.text(at)),
                        columns.get(at).text(1)))
        .collect(joining(", ", "(", ")"));
  }

  private static String literal(String text) {
    return SparkSqlText.text(text).replace("\n", "\\n").replace("\r", "\\r");
  }

  public static void restore(String dump, TestWarehouse warehouse) throws IOException {
    try (Outsider outsider = new Outsider(warehouse)) {
      dump.lines().forEach(outsider.iceberg()::run);
      renumberSnapshots(outsider.iceberg());
    }
  }

  /** Edits the manifest as plain JSON, so that all else in it stays as its release wrote it. */
  private static void renumberSnapshots(IcebergCatalog iceberg) throws IOException {
    Table ledger =
        iceberg.tablesBeside(Table.internal("")).stream()
            .filter(table -> table.name().startsWith("ledger_"))
            .findFirst()
            .orElseThrow();
    ObjectMapper json = new ObjectMapper();
    JsonNode manifest = json.readTree(HexFormat.of().parseHex(iceberg.property(ledger, MANIFEST)));
    for (JsonNode version : manifest.get("versions")) {
      Table table =
          new Table(version.at("/table/schema").asText(), version.at("/table/name").asText());
      ((ObjectNode) version).put("ref", iceberg.snapshotOf(table));
    }
    iceberg.alter(
        ledger,
        "set tblproperties ('%s' = '%s')"
            .formatted(MANIFEST, HexFormat.of().formatHex(json.writeValueAsBytes(manifest))));
  }
}
