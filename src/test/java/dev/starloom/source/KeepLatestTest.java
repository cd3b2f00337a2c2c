package dev.starloom.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.ServerScript;
import dev.starloom.testing.TestWarehouse;

class KeepLatestTest {
  private static final String PROJECT =
      """
      sources:
        c: {file: %s, key: [id], keep_latest: [day, seq], max_rejects: 9, stage: keep,
            columns: {id: int, day: date, seq: int, n: int}}
      """;
  private static final String HEADER = "id,day,seq,n";
  private static final String STORED = "select id, n from stage.c order by id";
  private static final String COUNTS =
      "select rows_read, rows_rejected, rows_merged, rows_superseded from starloom.steps"
          + " where run_id = (select max(run_id) from starloom.runs)";

  @OnEveryEngine
  void theHighestRowOfAKeyIsLoadedAndTheOthersAreCounted(TestWarehouse warehouse) {
    warehouse
        .project(PROJECT.formatted("c.csv"))
        .file(
            "c.csv",
            HEADER,
            "1,2024-01-02,1,10",
            "1,2024-01-02,2,11",
            "1,2024-01-01,3,12",
            "1,2024-01-01,3,13",
            "2,,,20",
            "2,2024-01-01,,21",
            "2,2024-01-01,,21",
            "3,,,30")
        .load("2024-02-01");

    assertThat(warehouse.rows(STORED)).containsExactly("1,11", "2,21", "3,30");
    assertThat(warehouse.value(COUNTS)).isEqualTo("8,0,1,4");
    warehouse.assertSound();
  }

  @OnEveryEngine
  void anOlderRowNeverStandsInForALatestThatIsTiedOrUnfit(TestWarehouse warehouse) {
    warehouse
        .project(PROJECT.formatted("c.csv"))
        .file(
            "c.csv",
            HEADER,
            "1,2024-01-02,1,10",
            "1,2024-01-02,1,11",
            "1,2024-01-01,1,12",
            "2,2024-01-01,1,20",
            "2,2024-01-02,1,x",
            "3,2024-01-01,1,30",
            "3,someday,1,31",
            "4,2024-01-01,1,x",
            "4,2024-01-02,1,41")
        .load("2024-02-01");

    assertThat(warehouse.rows(STORED)).containsExactly("4,41");
  }

  @OnEveryEngine
  void inAFeedItChoosesWithinEachFile(TestWarehouse warehouse) {
    warehouse
        .project(PROJECT.formatted("in/*.csv, load: delta"))
        .file("in/1.csv", HEADER, "1,2024-01-02,1,10", "1,2024-01-01,1,11", "2,2024-01-01,1,20")
        .file("in/2.csv", HEADER, "2,2024-01-03,1,22", "2,2024-01-02,1,21")
        .load("2024-02-01");

    assertThat(warehouse.rows(STORED)).containsExactly("1,10", "2,22");
    assertThat(warehouse.value(COUNTS)).isEqualTo("5,0,0,3");
  }

  @OnEveryEngine
  void aDatabasesRowsAreChosenAlikeHoweverTheirKeyIsSpelt(TestWarehouse warehouse) {
    ServerScript.execute(
        "jdbc:sqlite:" + warehouse.folder().resolve("a.db"),
        "create table c (id text collate nocase, seq int, n int)",
        "insert into c values ('a', 2, 10), ('a', 1, 11), ('b', 1, 20), ('B', 2, 21)");
    warehouse
        .project(
            """
            connections: {a: {url: "jdbc:sqlite:a.db"}}
            sources:
              c: {connection: a, table: c, key: [id], cursor: seq, keep_latest: seq, stage: keep}
            """)
        .load("2024-02-01");

    assertThat(warehouse.rows("select n from stage.c order by 1")).containsExactly("10", "21");
  }
}
