package dev.starloom.engine.spark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.engine.Row;
import dev.starloom.engine.sql.Sql;
import dev.starloom.engine.sql.Table;
import dev.starloom.project.Project;
import dev.starloom.projectfile.ProjectFiles;
import dev.starloom.testing.TestProcess;
import dev.starloom.testing.TestWarehouse;
import java.util.Arrays;
import java.util.List;

/** Sees a warehouse's tables as any other tool would. */
final class Outsider implements AutoCloseable {
  private static final ThriftServer SERVER = new ThriftServer();

  private final IcebergCatalog iceberg;

  Outsider(TestWarehouse warehouse) {
    Project project = projectOf(warehouse);
    SparkUrl url = SparkUrl.parse(project.warehouse().url()).orElseThrow();
    iceberg = new IcebergCatalog(SERVER.connect(project, url, TestProcess.CONTEXT), url);
    iceberg.createNamespace(url.namespace());
    iceberg.run("use " + iceberg.namespace(url.namespace()));
  }

  IcebergCatalog iceberg() {
    return iceberg;
  }

  static Project projectOf(TestWarehouse warehouse) {
    return ProjectFiles.read(warehouse.folder(), warehouse.environment());
  }

  static List<String> texts(List<Row> rows) {
    return rows.stream()
        .map(row -> row.values().stream().map(Sql::text).collect(joining(",")))
        .toList();
  }

  List<String> rows(String sql) {
    return texts(iceberg.rows(sql));
  }

  /** Asserts that the model tables are these, and that none has a branch but its main one. */
  void seesOnly(String... tables) {
    assertThat(iceberg.tablesBeside(Table.model("")))
        .extracting(Table::name)
        .containsExactlyInAnyOrder(tables);
    assertThat(
            rows(
                Arrays.stream(tables)
                    .map(table -> "select name from main." + table + ".refs")
                    .collect(joining(" union "))))
        .containsExactly("main");
  }

  @Override
  public void close() {
    iceberg.server().close();
  }
}
