package dev.starloom.engine.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.ChildProcess;
import dev.starloom.testing.Relay;
import dev.starloom.testing.SparkCluster;
import dev.starloom.testing.TestWarehouse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Kills a client and a worker. {@code -Dengines=spark} tries every stage of a publish, not just
 * two.
 */
@Tag(SparkCluster.TAG)
class SparkFaultTest {
  private static final String PROJECT =
      """
      sources:
        sales: {file: sales.csv, load: delta, key: [id], columns: {id: int, sold: date, amount: int}}
      facts:
        by_day: {from: sales, key: [id], time: sold, measures: [amount]}
        plain: {from: sales, key: [id], derive: {%s: amount}, measures: [amount], attributes: [%s]}
      """;
  private static final String TOTALS =
      "select (select sum(amount) from by_day), (select sum(amount) from plain),"
          + " (select count(*) from starloom.runs where status = 'succeeded')";
  private static final String LAST_WRITE = "`steps`.branch_";
  private static final String DECIDE = "set tblproperties";

  /** Where a client is killed: just before it has sent the last of these texts. */
  private enum Stage {
    AMID_THE_LOAD(false, "`by_day`.branch_", "insert into"),
    BEFORE_THE_DECISION(false, LAST_WRITE, DECIDE),
    AFTER_THE_DECISION(true, LAST_WRITE, "fast_forward"),
    BETWEEN_TWO_TABLES(true, LAST_WRITE, "fast_forward", "`by_day`"),
    BEFORE_A_TABLE_IS_REPLACED(true, LAST_WRITE, "rename to `starloom`.`dropped_"),
    WHILE_A_TABLE_IS_MISSING(true, LAST_WRITE, "rename to `main`.`plain`"),
    BEFORE_THE_PUBLISH_IS_NOTED(true, LAST_WRITE, DECIDE, DECIDE),
    BEFORE_BRANCHES_ARE_DROPPED(true, LAST_WRITE, "drop branch");

    private final boolean isDecided;
    private final String texts;

    Stage(boolean isDecided, String... texts) {
      this.isDecided = isDecided;
      this.texts = String.join("\n", texts);
    }
  }

  private final TestWarehouse warehouse = new TestWarehouse(TestWarehouse.Engine.SPARK);
  private int day;

  @AfterEach
  void close() throws IOException {
    warehouse.close();
  }

  /** A sale of 1 in a new month, and a new column, so that the run has a branch and a draft. */
  private String nextDay() {
    day++;
    List<String> columns = IntStream.rangeClosed(1, day).mapToObj(i -> "copy" + i).toList();
    warehouse
        .project(PROJECT.formatted(String.join(": amount, ", columns), String.join(", ", columns)))
        .file(
            "sales.csv",
            "id,sold,amount",
            day + "," + LocalDate.of(2020, 1, 1).plusMonths(day) + ",1");
    return LocalDate.of(2024, 1, day).toString();
  }

  @Test
  void aClientKilledAtAnyStageLeavesAllOfARunOrNone() throws Exception {
    List<Stage> stages =
        TestWarehouse.engines().contains(TestWarehouse.Engine.SPARK)
            ? List.of(Stage.values())
            : List.of(Stage.BEFORE_THE_DECISION, Stage.WHILE_A_TABLE_IS_MISSING);
    try (Relay relay = new Relay(warehouse.url())) {
      warehouse.at(relay.url()).load(nextDay());
      int successes = 1;
      for (Stage stage : stages) {
        String asOf = nextDay();
        relay.strike(Relay.Fault.SILENCE, stage.texts.split("\n", -1));
        Process run =
            ChildProcess.of(warehouse, "run", "--as-of", asOf, "--allow", "plain").start();
        while (!relay.hasStruck()) {
          assertThat(run.waitFor(20, TimeUnit.MILLISECONDS))
              .as("%s was never reached", stage)
              .isFalse();
        }
        run.destroyForcibly().waitFor();

        int seen = stage.isDecided ? day : day - 1;
        successes += stage.isDecided ? 1 : 0;
        assertThat(warehouse.value(TOTALS))
            .as(stage.name())
            .isEqualTo(seen + "," + seen + "," + successes);

        warehouse.load(asOf, "--allow", "plain");
        try (Outsider outsider = new Outsider(warehouse)) {
          assertThat(outsider.rows(TOTALS))
              .as(stage.name())
              .containsExactly(day + "," + day + "," + ++successes);
          outsider.seesOnly("by_day", "plain");
        }
      }
    }
  }

  @Test
  void aWorkerKilledInALoadCostsNoRow() throws Exception {
    warehouse
        .project(
            """
        sources:
          people: {file: people.csv, key: [id], columns: {id: int}}
        views:
          many: {sql: "select id * 100000 + n as id, md5(cast(n as text)) as code from people, (select id as n from range(0, 100000, 1, 4)) as r"}
        dimensions:
          dim_person: {from: many, key: [id], type2: [code]}
        """)
        .file("people.csv", "id", "1", "2");
    ProcessHandle worker =
        ProcessHandle.of(
                Long.parseLong(
                    Files.readString(SparkCluster.folder().resolve("worker2.pid")).strip()))
            .orElseThrow();
    Process run = ChildProcess.of(warehouse, "run", "--as-of", "2024-01-01").start();
    assertThat(
            run.inputReader(StandardCharsets.UTF_8)
                .lines()
                .anyMatch(line -> line.startsWith("load many")))
        .isTrue();
    List<ProcessHandle> doomed = Stream.concat(Stream.of(worker), worker.descendants()).toList();
    assertThat(doomed).hasSizeGreaterThan(1).allMatch(ProcessHandle::destroyForcibly);
    if (run.waitFor() != 0) {
      warehouse.load("2024-01-01");
    }

    assertThat(
            warehouse.value(
                "select count(*), count(distinct id), count(distinct person_sk), max(person_sk) from dim_person where person_sk > 0"))
        .isEqualTo("200000,200000,200000,200000");
  }

  @Test
  void aNightReadsNoFileOfOtherMonths() throws IOException {
    warehouse
        .project(
            """
        sources:
          people: {file: people.csv, key: [id], columns: {id: int, city: text}}
          sales: {file: sales.csv, load: delta, key: [sale], columns: {sale: int, id: int, sold: date}}
        dimensions:
          dim_person: {from: people, key: [id], type2: [city]}
        facts:
          sold: {from: sales, key: [sale], time: sold, references: {person: {dimension: dim_person, by: [id]}}}
        """)
        .file("people.csv", "id,city", "1,Oslo")
        .file("sales.csv", "sale,id,sold", "1,1,2024-01-05", "2,1,2024-03-05", "3,1,2024-03-20")
        .load("2024-03-06");
    Path january;
    try (Outsider outsider = new Outsider(warehouse)) {
      List<String> files =
          outsider.rows(
              "select file_path from main.sold.files order by readable_metrics.sold.lower_bound");
      assertThat(files).hasSize(2);
      january = Path.of(files.get(0).replaceFirst("^file:", ""));
    }
    Path hidden = Files.move(january, january.resolveSibling("hidden"));

    warehouse
        .file("people.csv", "id,city", "1,Bern")
        .file("sales.csv", "sale,id,sold", "2,1,2024-03-04", "4,1,2024-03-11")
        .load("2024-03-10");

    Files.move(hidden, january);
    assertThat(
            warehouse.rows(
                "select sale, sold, city from sold join dim_person using (person_sk) order by 1"))
        .containsExactly(
            "1,2024-01-05,Oslo", "2,2024-03-04,Oslo", "3,2024-03-20,Bern", "4,2024-03-11,Bern");
  }
}
