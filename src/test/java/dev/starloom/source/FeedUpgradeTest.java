package dev.starloom.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.StoredWarehouse;
import dev.starloom.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The files in {@code format-1-feeds} are warehouses as format 1 stored them, and must never be
 * made again. It let {@code p_9} win over {@code p_10}, and {@code tolls/1.csv} is gone since.
 */
class FeedUpgradeTest {
  private static final Path FIXTURES = Path.of("src/test/resources/format-1-feeds");
  private static final String TOTALS =
      "select (select sum(n) from fact_scan) as a, (select sum(n) from fact_toll) as b, (select sum(n) from fact_price) as c";

  private static String restore(TestWarehouse warehouse) throws IOException {
    String project = Files.readString(FIXTURES.resolve("project.yml"));
    warehouse.project(project);
    Map<String, String> rows =
        Map.of(
            "scans/a.csv",
            "A,1",
            "scans/b.csv",
            "B,2",
            "tolls/2.csv",
            "B,20",
            "prices/p_9.csv",
            "A,9",
            "prices/p_10.csv",
            "A,10",
            "gates.csv",
            "A,5");
    rows.forEach((name, row) -> warehouse.file(name, "gate,n", row));
    Files.copy(FIXTURES.resolve("tolls-3.csv.gz"), warehouse.folder().resolve("tolls/3.csv.gz"));
    for (String name :
        Stream.concat(rows.keySet().stream(), Stream.of("tolls/3.csv.gz")).toList()) {
      Files.setLastModifiedTime(
          warehouse.folder().resolve(name), FileTime.from(Instant.parse("2023-01-01T00:00:00Z")));
    }
    StoredWarehouse.restore(FIXTURES, warehouse);
    return project;
  }

  @OnEveryEngine
  void noFileIsLoadedTwiceAndADroppedCorrectionIsMade(TestWarehouse warehouse) throws IOException {
    restore(warehouse);
    assertThat(warehouse.value(TOTALS)).isEqualTo("3,70,9");
    warehouse.command("plan", "--brief").exits(0, "No schema changes");

    warehouse.file("gates.csv", "gate,n", "A,5", "B,4").load("2023-05-01");
    assertThat(warehouse.value(TOTALS)).isEqualTo("3,70,10");
    assertThat(warehouse.rows("select gate from dim_gate where gate_sk > 0")).containsExactly("A");

    warehouse
        .file("scans/a.csv", "gate,n", "A,4")
        .file("tolls/4.csv", "gate,n", "D,80")
        .load("2023-05-02");
    assertThat(warehouse.value(TOTALS)).isEqualTo("6,150,10");
    assertThat(warehouse.counts("prices")).startsWith("0,");
    warehouse
        .file("tolls/5.csv", "gate,n", "A,10")
        .run("2023-05-03")
        .exits(1, "same content as tolls/1.csv");
  }

  @OnEveryEngine
  void filesMayBeMovedAndPackedOnTheNightOfTheUpgrade(TestWarehouse warehouse) throws IOException {
    String project = restore(warehouse);
    warehouse.move("tolls/2.csv", "paid/2.csv.gz").move("tolls/3.csv.gz", "paid/3.csv.gz");
    warehouse
        .project(project.replace("tolls/*", "paid/*").replace("./scans", "scans"))
        .load("2023-05-01");

    assertThat(warehouse.value(TOTALS)).isEqualTo("3,70,10");
    warehouse.file("paid/4.csv", "gate", "D").run("2023-05-02").exits(1, "no column n");
  }
}
