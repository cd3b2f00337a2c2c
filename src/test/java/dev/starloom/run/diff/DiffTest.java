package dev.starloom.run.diff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.PostgresServer;
import dev.starloom.testing.TestWarehouse;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DiffTest {
  private static final String PROJECT =
      """
      sources:
        s: {file: s.csv, key: [id], load: full, max_rejects: 1, columns: {id: int, amt: int}}
        t: {file: t.csv, key: [id], columns: {id: int}}
      dimensions:
        dim_t: {from: t, key: [id]}
      facts:
        f: {from: s, key: [id], surrogate_key: true, derive: {net: amt * 8}, measures: [net]}
      cubes:
        Sales: {facts: [f]}
      reports:
        takings: {sections: [{pivot: {}}]}
        listing: {sections: [{sql: select * from f}]}
        others: {sections: [{sql: select * from dim_t}]}
      """;
  private static final String EDITED = PROJECT.replace("amt * 8}", "amt * 7}, where: id < 3");

  private static TestWarehouse written(TestWarehouse warehouse) {
    return warehouse
        .project(PROJECT)
        .file("s.csv", "id,amt", "1,11", "2,22", "3,77")
        .file("t.csv", "id", "1");
  }

  private static List<List<String>> stored(TestWarehouse warehouse) {
    return List.of(
            "f",
            "archive.f",
            "starloom.runs",
            "starloom.rejects",
            "starloom.models",
            "starloom.source_state")
        .stream()
        .map(table -> warehouse.rows("select * from " + table).stream().sorted().toList())
        .toList();
  }

  @OnEveryEngine
  void anEditIsShownWithWhatItWouldNeedAndLeavesNoTrace(TestWarehouse warehouse) {
    written(warehouse).load("2024-03-01");
    List<List<String>> before = stored(warehouse);
    warehouse.project(EDITED).file("s.csv", "id,amt", "1,11", "2,22", "3,77", "0,1", "5,many");

    String said = warehouse.command("plan", "--diff").exits(2, "--allow f").out();
    assertThat(said.replaceAll(" +", " "))
        .contains(
            "net 2 id = 1 88 77",
            "f: 1 row removed",
            "f kept 3 1 2 1 3",
            "f.net 880 238 -642",
            "s: 1 row rejected",
            "Reports affected: takings, listing.")
        .doesNotContain("dim_t");
    warehouse.command("plan", "--diff", "--allow", "f").exits(0, "238");
    assertThat(stored(warehouse)).isEqualTo(before);

    warehouse.load("2024-03-02", "--allow", "f");
    assertThat(warehouse.value("select max(f_sk), sum(net) from f")).isEqualTo("4,238");
    warehouse.command("plan", "--diff").exits(0, "No table would change.");
  }

  @OnEveryEngine
  void aFirstRunIsTakenBackWithItsWarehouse(TestWarehouse warehouse) {
    written(warehouse).command("plan", "--diff").exits(0, "created", "880");
    assertThat(warehouse.folder().resolve("warehouse.duckdb")).doesNotExist();
    assertThat(warehouse.tablesIn("starloom")).isEmpty();
  }

  @OnEveryEngine
  void renamedRetypedAndDroppedPartsAreFollowed(TestWarehouse warehouse) {
    written(warehouse).load("2024-03-01");
    warehouse.project(
        """
        sources:
          s: {file: s.csv, key: [id], load: full, columns: {id: text, amt: int}}
        facts:
          g: {from: s, key: [id], derive: {due: amt * 9}, measures: [due], renamed: {due: net}, renamed_from: f}
        """);
    String said = warehouse.command("plan", "--diff").exits(2, "--allow dim_t").out();
    assertThat(said.replaceAll(" +", " "))
        .contains("g kept 3 0 3 0 3", "dim_t dropped 2 0 0 2 0", "g.due 880 990 110");
  }

  @OnEveryEngine
  void aRunThatWouldFailSaysWhy(TestWarehouse warehouse) {
    written(warehouse).load("2024-03-01");
    warehouse.project(
        PROJECT.replace("measures: [net]", "measures: [net], checks: {small: net < 900}"));
    warehouse
        .file("s.csv", "id,amt", "1,11", "2,22", "3,777")
        .command("plan", "--diff")
        .exits(1, "small");
    warehouse
        .file("s.csv", "id,amt", "1,a", "2,b")
        .command("plan", "--diff")
        .exits(1, "max_rejects");
    assertThat(warehouse.value("select count(*) from starloom.runs")).isEqualTo("1");
  }

  @OnEveryEngine
  void aDryRunOfAReleaseShowsItsDiff(TestWarehouse warehouse) {
    String archive = warehouse.folder().resolve("test-2.zip").toString();
    warehouse.environment().put("DW_URL", warehouse.url());
    warehouse.at("${DW_URL}");
    String environments = "environments: {prod: {}}\n";
    written(warehouse).project(PROJECT + environments).load("2024-03-01", "--env", "prod");
    warehouse.project(EDITED + environments);
    release(warehouse, "build", "2", "-o", warehouse.folder().toString()).exits(0);
    release(warehouse, "deploy", archive, "--env", "prod", "--dry-run")
        .exits(2, "880", "231", "--allow f");
    release(warehouse, "deploy", archive, "--env", "prod", "--dry-run", "--allow", "f")
        .exits(0, "231");
    assertThat(warehouse.value("select sum(net) from f")).isEqualTo("880");
    assertThat(warehouse.rows("select * from starloom.releases")).isEmpty();
  }

  private static TestWarehouse.Outcome release(TestWarehouse warehouse, String... arguments) {
    return TestWarehouse.execute(
        warehouse.environment(),
        Stream.of(
                List.of("release"),
                List.of(arguments),
                List.of("-p", warehouse.folder().toString()))
            .flatMap(List::stream)
            .toArray(String[]::new));
  }

  @Test
  void aDiffNeitherMakesNorAdvancesAReplicationSlot() throws SQLException, IOException {
    String url = PostgresServer.newDatabaseUrl();
    try (TestWarehouse warehouse = new TestWarehouse(TestWarehouse.Engine.DUCKDB);
        Connection source = DriverManager.getConnection(url);
        Statement statement = source.createStatement()) {
      statement.execute(
          "create table s (id int primary key, amt int); insert into s values (1, 5)");
      warehouse.project(
          """
          connections: {shop: {url: "%s"}}
          sources: {s: {connection: shop, table: s, key: [id], log: true}}
          facts: {f: {from: s, key: [id], measures: [amt]}}
          """
              .formatted(url));
      warehouse.command("plan", "--diff").exits(0, "created");
      assertThat(slotOf(statement)).isNull();

      warehouse.load("2024-03-01");
      String position = slotOf(statement);
      statement.execute("insert into s values (2, 700)");
      warehouse.command("plan", "--diff").exits(0, "705");
      warehouse.command("plan", "--diff", "--full").exits(0, "705");
      assertThat(slotOf(statement)).isEqualTo(position);
      warehouse.load("2024-03-02");
      assertThat(warehouse.value("select sum(amt) from f")).isEqualTo("705");
      statement.execute(
          "select pg_drop_replication_slot(slot_name) from pg_replication_slots where database = current_database()");
    }
  }

  private static String slotOf(Statement statement) throws SQLException {
    try (ResultSet slot =
        statement.executeQuery(
            "select max(confirmed_flush_lsn::text) from pg_replication_slots where database = current_database()")) {
      slot.next();
      return slot.getString(1);
    }
  }
}
