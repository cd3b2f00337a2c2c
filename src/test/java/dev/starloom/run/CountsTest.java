package dev.starloom.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.TestWarehouse;

/** Where each row that a step read is counted. {@link TestWarehouse} adds every run's counts up. */
class CountsTest {
  private static final String LOANS = "id,shelf,day,fee,op";
  private static final String PROJECT =
      """
      sources:
        loans:
          file: loans_*.csv
          load: delta
          key: [id]
          max_rejects: 1
          deleted_when: "op = 'D'"
          %s
          columns: {id: int, shelf: text, day: date, fee: int, op: text}
      %s
      """;

  /** The counts of a step in the latest run that are not zero. */
  private static String fates(TestWarehouse warehouse, String step) {
    StringBuilder fates = new StringBuilder();
    String[] names = {
      "read", "loaded", "unchanged", "rejected", "merged", "superseded", "filtered"
    };
    String[] counts =
        warehouse
            .value(
                "select rows_%s from starloom.steps where name = '%s' and run_id = (select max(run_id) from starloom.runs)"
                    .formatted(String.join(", rows_", names), step))
            .split(",", -1);
    for (int i = 0; i < names.length; i++) {
      fates.append(counts[i].equals("0") ? "" : " " + counts[i] + " " + names[i]);
    }
    return fates.toString().strip();
  }

  @OnEveryEngine
  void aSourceCountsCopiesCorrectionsAndDeletes(TestWarehouse warehouse) {
    warehouse
        .project(PROJECT.formatted("stage: keep", ""))
        .file(
            "loans_2.csv",
            LOANS,
            "1,A,2024-01-01,1,I",
            "1,A,2024-01-01,1,I",
            "2,A,2024-01-01,2,I",
            "3,B,2024-01-01,x,I")
        .file("loans_3.csv", LOANS, "2,A,2024-01-01,5,U", "4,B,2024-01-02,4,I");
    assertThat(warehouse.load("2024-01-02").out())
        .containsPattern("rejected +merged +superseded +filtered +loaded");
    assertThat(fates(warehouse, "loans"))
        .isEqualTo("6 read 3 loaded 1 rejected 1 merged 1 superseded");

    warehouse
        .file("loans_1.csv", LOANS, "2,A,2024-01-01,9,I")
        .file(
            "loans_4.csv", LOANS, "1,A,2024-01-01,1,I", "4,B,2024-01-02,4,D", "5,B,2024-01-03,4,I");
    assertThat(warehouse.load("2024-01-03", "--format", "json").out())
        .containsPattern("\"superseded\" ?: ?1");
    assertThat(fates(warehouse, "loans")).isEqualTo("4 read 2 loaded 1 unchanged 1 superseded");
    warehouse
        .command("log", "2", "--format", "csv")
        .exits(0, "rows_superseded", "loans,source,succeeded,4,1,0,1,1,0,0,1,0,2,");
  }

  @OnEveryEngine
  void eachKindOfTableAccountsForItsRows(TestWarehouse warehouse) {
    warehouse
        .project(
            PROJECT.formatted(
                "",
                """
                dimensions:
                  dim_shelf: {from: loans, key: [shelf]}
                facts:
                  fact_paid: {from: loans, key: [id], where: fee > 0, measures: [fee]}
                  fact_first: {from: loans, key: [id], style: append, measures: [fee]}
                  fact_recent: {from: loans, key: [id], time: day, style: rolling, window: {keep: 1, period: month, drop: true}}
                  fact_shelf: {kind: periodic, from: loans, key: [shelf], where: fee > 0, measures: {fees: sum(fee)}}
                vault:
                  hubs:
                    hub_shelf: {key: [shelf], from: [loans]}
                    hub_day: {key: [day], from: [loans]}
                  links:
                    link_use: {from: loans, where: fee > 0, hubs: {shelf: {hub: hub_shelf, by: [shelf]}, day: {hub: hub_day, by: [day]}}}
                """))
        .file(
            "loans_1.csv",
            LOANS,
            "1,A,2024-02-01,1,I",
            "2,A,2024-02-01,2,I",
            "3,,2024-02-01,3,I",
            "4,B,2024-01-01,0,I")
        .load("2024-02-02");
    assertThat(fates(warehouse, "dim_shelf")).isEqualTo("4 read 2 loaded 1 merged 1 filtered");
    assertThat(fates(warehouse, "fact_paid")).isEqualTo("4 read 3 loaded 1 filtered");
    assertThat(fates(warehouse, "fact_recent")).isEqualTo("4 read 3 loaded 1 filtered");
    assertThat(fates(warehouse, "fact_shelf")).isEqualTo("4 read 3 loaded 1 filtered");
    assertThat(fates(warehouse, "hub_shelf")).isEqualTo("4 read 2 loaded 1 merged 1 filtered");
    assertThat(fates(warehouse, "link_use")).isEqualTo("4 read 1 loaded 1 merged 2 filtered");

    warehouse
        .file(
            "loans_2.csv", LOANS, "1,A,2024-02-01,0,U", "2,A,2024-02-02,2,U", "5,C,2024-02-02,5,I")
        .load("2024-02-03");
    assertThat(fates(warehouse, "fact_paid")).isEqualTo("3 read 1 loaded 1 unchanged 1 filtered");
    assertThat(fates(warehouse, "fact_first")).isEqualTo("3 read 1 loaded 1 unchanged 1 filtered");
    assertThat(fates(warehouse, "hub_shelf")).isEqualTo("3 read 1 loaded 2 unchanged");
    warehouse.assertSound();
  }

  @OnEveryEngine
  void aDoubledStoredRowBreaksTheSum(TestWarehouse warehouse) {
    warehouse
        .project(
            "sources: {shelves: {file: shelves.csv, key: [id], stage: keep, columns: {id: int}}}")
        .file("shelves.csv", "id", "1", "2")
        .load("2024-01-01");
    warehouse.tamper("insert into stage.shelves values (2)");
    warehouse.unchecked("run").exits(0, "its counts do not add up");
    assertThat(fates(warehouse, "shelves")).isEqualTo("2 read 3 unchanged");
  }
}
