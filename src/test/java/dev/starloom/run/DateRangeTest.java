package dev.starloom.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.PostgresServer;
import dev.starloom.testing.ServerScript;
import dev.starloom.testing.TestWarehouse;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The backfill of a date range. */
class DateRangeTest {
  private static final String FILES =
      """
      sources:
        sales: {%s, columns: {id: int, day: date, n: int}}
      facts:
        fact_sale: {from: sales, %s time: day, measures: [n], attributes: [id]}
      """;
  private static final String HEADER = "id,day,n";
  private static final String ROWS = "select id, n from fact_sale order by 1, 2";

  private static TestWarehouse.Outcome february(
      TestWarehouse warehouse, String name, String... more) {
    return warehouse.run(
        "2024-04-02",
        Stream.concat(
                Stream.of("--select", name, "--from", "2024-02-01", "--to", "2024-02-29"),
                Stream.of(more))
            .toArray(String[]::new));
  }

  /** Sales that are corrected without a new cursor value, so that no ordinary run sees it. */
  private static String database(TestWarehouse warehouse, String settings) {
    String url =
        warehouse.engine() == TestWarehouse.Engine.POSTGRES
            ? PostgresServer.newDatabaseUrl()
            : "jdbc:duckdb:" + warehouse.folder().resolve("shop.duckdb");
    ServerScript.execute(
        url,
        "create table sales (id int, sold timestamptz, n int, seen timestamp)",
        """
        insert into sales values
          (1, '2024-01-31 22:59:00+00', 1, '2024-01-31'), (2, '2024-01-31 23:00:00+00', 2, '2024-02-01'),
          (3, '2024-02-10 12:00:00+00', 3, '2024-02-10'), (4, '2024-02-29 22:59:00+00', 4, '2024-02-29'),
          (5, '2024-02-29 23:00:00+00', 5, '2024-03-01'), (6, '2024-03-20 12:00:00+00', 6, '2024-03-20')
        """);
    warehouse
        .project(
            """
            timezone: Europe/Berlin
            connections: {shop: {url: "%s"}}
            sources:
              sales: {connection: shop, table: sales, key: [id], cursor: seen, %s}
            facts:
              fact_sale: {from: sales, key: [id], derive: {day: cast(sold as date)}, time: day, measures: [n]}
            """
                .formatted(url, settings))
        .load("2024-04-01");
    ServerScript.execute(
        url,
        "update sales set n = n * 10 where id < 6",
        "delete from sales where id = 3",
        "insert into sales values (7, '2024-02-15 12:00:00+00', 70, '2024-04-02')",
        "insert into sales values (8, '2024-03-25 12:00:00+00', 80, '2024-03-25')");
    return url;
  }

  @OnEveryEngine
  void aDatabaseGivesOnlyTheRangeAndKeepsItsWatermark(TestWarehouse warehouse) {
    database(warehouse, "load: full");
    warehouse
        .command("plan", "--select", "fact_sale", "--from", "2024-02-01", "--to", "2024-02-29")
        .exits(0, "read again where sold is from 2024-02-01 to 2024-02-29");
    february(warehouse, "fact_sale").exits(0);

    assertThat(warehouse.counts("sales")).startsWith("3,");
    assertThat(warehouse.rows(ROWS)).containsExactly("1,1", "2,20", "4,40", "5,5", "6,6", "7,70");
    assertThat(warehouse.rows("select id from archive.fact_sale")).containsExactly("3");
    warehouse.command("log").exits(0, "Backfill of fact_sale from 2024-02-01 to 2024-02-29");

    warehouse.load("2024-04-03");
    assertThat(warehouse.rows(ROWS)).contains("8,80");
    assertThat(warehouse.command("check").said()).containsPattern("control totals +ok");
  }

  @OnEveryEngine
  void aDatabasesRowThatLeftTheRangeMoves(TestWarehouse warehouse) {
    ServerScript.execute(
        database(warehouse, "load: full"),
        "update sales set sold = '2024-03-05 12:00:00+00' where id = 2");
    february(warehouse, "fact_sale").exits(0);

    assertThat(warehouse.rows(ROWS)).containsExactly("1,1", "2,20", "4,40", "5,5", "6,6", "7,70");
    assertThat(warehouse.value("select day from fact_sale where id = 2")).isEqualTo("2024-03-05");
  }

  @Test
  void aLogKeepsItsPlace() throws IOException {
    String url = PostgresServer.newDatabaseUrl();
    ServerScript.execute(
        url,
        "create table sales (id int primary key, day date, n int)",
        "insert into sales values (1, '2024-01-05', 1), (2, '2024-02-05', 2)");
    try (TestWarehouse warehouse = new TestWarehouse(TestWarehouse.Engine.DUCKDB)) {
      warehouse
          .project(
              FILES.formatted("connection: shop, table: sales, key: [id], log: true", "key: [id],")
                  + "connections: {shop: {url: \"%s\"}}".formatted(url))
          .load("2024-04-01");
      ServerScript.execute(url, "update sales set n = n * 10");

      february(warehouse, "fact_sale").exits(0);
      assertThat(warehouse.rows(ROWS)).containsExactly("1,1", "2,20");
      warehouse.load("2024-04-03");
      assertThat(warehouse.rows(ROWS)).containsExactly("1,10", "2,20");
    } finally {
      ServerScript.execute(
          url,
          "select pg_drop_replication_slot(slot_name) from pg_replication_slots where database = current_database()");
    }
  }

  @OnEveryEngine
  void aDeltaWithACursorIsMadeEqualUnderTheOrdinaryGuard(TestWarehouse warehouse) {
    String url = database(warehouse, "load: delta, stage: keep");

    february(warehouse, "sales").exits(0);
    assertThat(warehouse.rows(ROWS)).containsExactly("1,1", "2,20", "4,40", "5,5", "6,6", "7,70");
    assertThat(warehouse.rows("select id from archive.fact_sale")).containsExactly("3");

    ServerScript.execute(url, "delete from sales where id in (1, 2, 4, 7)");
    february(warehouse, "sales").exits(1, "3 of the 3 rows", "--allow-deletes");
    warehouse.load("2024-04-03");
    assertThat(warehouse.rows(ROWS)).as("purged rows stay").contains("1,1", "2,20", "8,80");
  }

  @OnEveryEngine
  void aDeltaInOneFileLosesRowsOnlyOnRequest(TestWarehouse warehouse) {
    warehouse
        .project(FILES.formatted("file: s.csv, key: [id], cursor: day, load: delta", "key: [id],"))
        .file("s.csv", HEADER, "1,2024-02-05,1", "2,2024-02-06,2")
        .load("2024-04-01");
    warehouse.file("s.csv", HEADER, "2,2024-02-06,20");

    february(warehouse, "fact_sale").exits(1, "an earlier delta", "--allow-deletes");
  }

  @OnEveryEngine
  void aFeedRefusesOnlyTheRangesWhoseFilesAreGone(TestWarehouse warehouse) {
    warehouse
        .project(FILES.formatted("file: in/*.csv, key: [id], load: delta", "key: [id],"))
        .file("in/1.csv", HEADER, "1,2024-01-05,1")
        .file("in/2.csv", HEADER, "2,2024-02-05,2")
        .file("in/3.csv", HEADER, "3,2024-02-06,3")
        .load("2024-04-01");
    warehouse.remove("in/1.csv");
    february(warehouse, "fact_sale").exits(0);

    warehouse.remove("in/2.csv");
    february(warehouse, "fact_sale", "--allow-deletes")
        .exits(2, "1 stored row came from files that are gone");
    assertThat(warehouse.rows(ROWS)).containsExactly("1,1", "2,2", "3,3");
  }

  @OnEveryEngine
  void withoutAKeyTheNextRunMendsTheOtherSideOfTheEdge(TestWarehouse warehouse) {
    warehouse
        .project(
            """
            sources:
              direct: {file: s.csv, load: full, columns: {id: int, day: date, n: int}}
              staged: {file: s.csv, load: full, stage: keep, columns: {id: int, day: date, n: int}}
            facts:
              f: {from: direct, time: day, measures: [n], attributes: [id]}
              g: {from: staged, time: day, measures: [n], attributes: [id]}
            """)
        .file("s.csv", HEADER, "1,2024-01-05,1", "2,2024-02-05,2", "3,2024-02-06,3")
        .load("2024-04-01");
    warehouse.file("s.csv", HEADER, "1,2024-02-01,1", "2,2024-03-05,2", "3,2024-02-06,3");
    february(warehouse, "f", "--select", "g").exits(0);
    for (String fact : List.of("f", "g")) {
      assertThat(warehouse.rows("select id, day from " + fact + " order by 1, 2"))
          .containsExactly("1,2024-01-05", "1,2024-02-01", "3,2024-02-06");
    }

    warehouse.load("2024-04-03");
    for (String fact : List.of("f", "g")) {
      assertThat(warehouse.rows("select id, day from " + fact + " order by 1, 2"))
          .containsExactly("1,2024-02-01", "2,2024-03-05", "3,2024-02-06");
    }
    warehouse.assertSound();
  }

  @OnEveryEngine
  void aFactWithoutAKeyFollowsARowByItsSourcesKey(TestWarehouse warehouse) {
    warehouse
        .project(
            """
            sources:
              sales: {file: s.csv, key: [id], cursor: seen, load: full, columns: {id: int, day: date, n: int, seen: int}}
            facts:
              fact_sale: {from: sales, time: day, measures: [n]}
            """)
        .file("s.csv", HEADER + ",seen", "1,2024-01-05,1,1", "2,2024-02-05,2,2", "3,2024-02-06,3,3")
        .load("2024-04-01");
    warehouse.file(
        "s.csv", HEADER + ",seen", "1,2024-02-01,1,1", "2,2024-03-05,2,2", "3,2024-02-06,3,3");
    String rows = "select n, day from fact_sale order by 1";

    february(warehouse, "fact_sale").exits(0);
    assertThat(warehouse.rows(rows))
        .containsExactly("1,2024-02-01", "2,2024-03-05", "3,2024-02-06");
    warehouse.load("2024-04-03");
    assertThat(warehouse.rows(rows))
        .containsExactly("1,2024-02-01", "2,2024-03-05", "3,2024-02-06");
  }

  @OnEveryEngine
  void aFileChangesOnlyTheRangeAndARowThatLeftItMoves(TestWarehouse warehouse) {
    warehouse
        .project(
            FILES.formatted("file: s.csv, key: [id], load: full, max_rejects: 1", "key: [id],"))
        .file(
            "s.csv", HEADER, "1,2024-01-05,1", "2,2024-02-05,2", "3,2024-02-06,3", "4,2024-02-07,4")
        .load("2024-04-01");
    warehouse.file("s.csv", HEADER, "2,2024-03-05,20", "3,2024-02-06,x", "5,2024-03-01,5");
    february(warehouse, "fact_sale").exits(0, "1 row outside the range");

    assertThat(warehouse.rows(ROWS)).containsExactly("1,1", "2,20", "3,3");
  }

  @OnEveryEngine
  void rowsWithoutAKeyAreReplacedByTheirDay(TestWarehouse warehouse) {
    warehouse
        .project(FILES.formatted("file: s.csv, load: full", ""))
        .file("s.csv", HEADER, "1,2024-01-05,1", "2,2024-02-05,2", "3,2024-02-06,3")
        .load("2024-04-01");
    warehouse.file("s.csv", HEADER, "1,2024-01-05,10", "2,2024-02-05,20", "2,2024-02-05,20");
    february(warehouse, "fact_sale").exits(0);
    assertThat(warehouse.rows(ROWS)).containsExactly("1,1", "2,20", "2,20");

    warehouse.file("s.csv", HEADER, "1,2024-01-05,10");
    february(warehouse, "fact_sale").exits(1, "2 of the 2 rows");
  }

  @OnEveryEngine
  void aFeedLosesRowsOnlyOnRequestAndStillReadsItsNewFiles(TestWarehouse warehouse) {
    warehouse
        .project(FILES.formatted("file: in/*.csv, key: [id], load: delta", "key: [id],"))
        .file("in/1.csv", HEADER, "1,2024-01-05,1", "2,2024-02-05,2", "3,2024-02-06,3");
    february(warehouse, "fact_sale").exits(2, "ordinary run first");
    warehouse.load("2024-04-01");
    warehouse
        .file("in/1.csv", HEADER, "1,2024-01-05,1", "2,2024-02-05,2")
        .file("in/2.csv", HEADER, "2,2024-02-05,20", "4,2024-03-06,4");
    february(warehouse, "fact_sale").exits(1, "an earlier delta");
    february(warehouse, "fact_sale", "--allow-deletes").exits(0);
    assertThat(warehouse.rows(ROWS)).containsExactly("1,1", "2,20");

    warehouse.load("2024-04-02");
    assertThat(warehouse.rows(ROWS)).containsExactly("1,1", "2,20", "4,4");
    warehouse.assertSound();
    warehouse.remove("in/2.csv");
    february(warehouse, "fact_sale").exits(0);
    assertThat(warehouse.rows(ROWS)).as("the lost file's correction stands").contains("2,20");
  }

  @OnEveryEngine
  void aStagedSourceGoesByItsCursorAndViewsFollow(TestWarehouse warehouse) {
    warehouse
        .project(
            """
            sources: {s: {file: s.csv, key: [id], cursor: day, columns: {id: int, day: date, n: int}}}
            views: {v: {sql: select sum(n) as n from s}}
            """)
        .file("s.csv", HEADER, "1,2024-02-05,1", "2,2024-02-06,2", "3,2024-03-20,4")
        .load("2024-04-01");
    warehouse.file("s.csv", HEADER, "1,2024-02-05,10", "3,2024-03-20,4");
    february(warehouse, "s").exits(0);

    assertThat(warehouse.value("select n from v")).isEqualTo("14");
    february(warehouse, "v").exits(2, "no date to go by");
    warehouse.command("run", "--from", "2024-02-01").exits(2, "needs --select, --from and --to");
    warehouse
        .command("run", "--select", "s", "--from", "2024-02-30", "--to", "2024-03-01")
        .exits(2, "--from takes a day");
  }
}
