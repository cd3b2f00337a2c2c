package dev.starloom.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.PostgresServer;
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
  void aLateOlderRowOfAFeedLosesWhetherItComesAloneOrNot(TestWarehouse warehouse) {
    warehouse
        .project(PROJECT.formatted("in/*.csv, load: delta, deleted_when: n = 0"))
        .file("in/1.csv", HEADER, "1,2024-03-01,1,10", "2,2024-03-01,1,20", "3,2024-03-01,1,30")
        .file("in/2.csv", HEADER, "1,2024-02-01,1,11", "4,2024-01-01,1,40", "5,2204-01-01,1,50")
        .load("2024-04-01");
    warehouse
        .file("in/0.csv", HEADER, "4,2024-01-01,2,41")
        .file("in/2.csv", HEADER, "1,2024-02-01,1,11", "4,2024-01-01,1,40", "5,2024-01-01,1,51")
        .file("in/3.csv", HEADER, "1,,,12", "2,2024-03-01,1,21", "3,,,0")
        .load("2024-04-02");

    assertThat(warehouse.rows(STORED)).containsExactly("1,10", "2,21", "4,41", "5,51");
    warehouse.assertSound();
  }

  @OnEveryEngine
  void aFileThatIsReplacedEachNightUndoesNoLaterRow(TestWarehouse warehouse) {
    warehouse
        .project(PROJECT.formatted("c.csv, load: delta"))
        .file("c.csv", HEADER, "1,2024-03-01,1,10", "2,2024-03-01,1,20")
        .load("2024-04-01");
    warehouse.file("c.csv", HEADER, "1,2024-02-01,2,11", "2,2024-03-01,2,21").load("2024-04-02");

    assertThat(warehouse.rows(STORED)).containsExactly("1,10", "2,21");
    assertThat(warehouse.value(COUNTS)).isEqualTo("2,0,0,1");
  }

  @OnEveryEngine
  void aCursorBringsAllRowsOfTheKeysThatChanged(TestWarehouse warehouse) {
    String url =
        warehouse.engine() == TestWarehouse.Engine.POSTGRES
            ? PostgresServer.newDatabaseUrl()
            : "jdbc:duckdb:" + warehouse.folder().resolve("a.duckdb");
    ServerScript.execute(
        url,
        "create table c (id int, seq int, n int, seen date)",
        "insert into c values (1, 3, 10, '2024-01-01'), (2, 1, 20, '2024-01-01'), (3, 1, 30, '2024-02-01')");
    warehouse
        .project(
            """
            connections: {a: {url: "%s"}}
            defaults: {databases: {connection: a, key: [id], cursor: seen, keep_latest: seq, stage: keep}}
            sources:
              c: {table: c}
              q: {query: "select * from c where seen >= :watermark"}
            """
                .formatted(url))
        .load("2024-04-01");
    ServerScript.execute(url, "insert into c values (1, 2, 11, '2024-03-01')");
    warehouse.load("2024-04-02");

    assertThat(warehouse.rows(STORED)).containsExactly("1,10", "2,20", "3,30");
    assertThat(warehouse.value("select sum(n) from stage.q")).isEqualTo("60");
    assertThat(warehouse.counts("c")).as("key 2 is not read").startsWith("3,");
  }

  @OnEveryEngine
  void aRowWithoutACursorLosesAlsoWhereOnlyTheQueryCanFilter(TestWarehouse warehouse) {
    String url = "jdbc:sqlite:" + warehouse.folder().resolve("a.db");
    ServerScript.execute(
        url,
        "create table c (id int, n int, seen text)",
        "insert into c values (1, 10, '2024-01-01'), (2, 20, '2024-03-01')");
    warehouse
        .project(
            """
            connections: {a: {url: "jdbc:sqlite:a.db"}}
            sources:
              c: {connection: a, query: "select * from c where seen >= :watermark or seen is null",
                  types: {seen: date}, key: [id], cursor: seen, keep_latest: seen, stage: keep}
            """)
        .load("2024-04-01");
    ServerScript.execute(url, "insert into c values (1, 11, null), (3, 30, null)");
    warehouse.load("2024-04-02");

    assertThat(warehouse.rows(STORED)).containsExactly("1,10", "2,20", "3,30");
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
