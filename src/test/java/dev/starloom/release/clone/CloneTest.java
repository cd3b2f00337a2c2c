package dev.starloom.release.clone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.Mailbox;
import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.PostgresServer;
import dev.starloom.testing.TestWarehouse;
import dev.starloom.testing.TestWarehouse.Engine;
import dev.starloom.testing.TestWarehouse.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class CloneTest {
  private static final String PROJECT =
      """
      sources:
        people:
          file: people.csv
          key: [id]
          personal: [name]
          max_rejects: 1
          stage: keep
          columns: {id: int, name: text, city: text}
        sales:
          file: in/*.csv
          load: delta
          key: [id]
          personal: [card]
          columns: {id: int, person: int, card: text, amount: int, rate: double, at: timestamp}
      dimensions:
        dim_person: {from: people, key: [id], derive: {loud: upper(name)}, type2: [name, loud, city]}
        dim_flags: {junk: {card: text}}
        dim_card: {from: people, key: [city]}
      facts:
        fact_sale:
          from: sales
          key: [id]
          references:
            person: {dimension: dim_person, by: [person]}
            flags: {dimension: dim_flags, by: [card]}
            inferred: {dimension: dim_card, by: [card]}
          measures: [amount, rate]
          attributes: [card, at]
      views:
        takings: {sql: "select person_sk, sum(amount) as amount, avg(amount) as mean from fact_sale group by 1"}
      cubes:
        Sales: {facts: [fact_sale], aggregates: {by_name: [Person.Name.Name]}}
      """;

  private static final List<String> QUERIES =
      List.of(
          "select * from dim_person order by person_sk",
          "select * from fact_sale order by id",
          "select person_sk, amount from takings order by 1",
          "select run_id, status, as_of from starloom.runs order by 1");

  private static String devOn(Engine engine, TestWarehouse warehouse) {
    return "environments: {prod: {}, dev: {warehouse: {url: \"%s\"}}}\n"
        .formatted(engine.newUrl(warehouse.folder().resolve("dev")));
  }

  private static TestWarehouse loaded(TestWarehouse warehouse, String more) {
    warehouse
        .project(PROJECT + more)
        .file(
            "people.csv", "id,name,city", "1,Xenia,Oslo", "2,\"Y \"\"u\"\",\nri\",", "x,Xenia,Bern")
        .file(
            "in/1.csv",
            "id,person,card,amount,rate,at",
            "1,1,Xenia's card,10,0.1,2024-03-01 10:00:00.123456",
            "2,2,,20,1e300,")
        .load("2024-03-01");
    warehouse.file("people.csv", "id,name,city", "1,Xenia,Rome", "2,Yuri,Bern").load("2024-03-02");
    return warehouse;
  }

  private static Outcome inDev(TestWarehouse warehouse, String command, String... arguments) {
    warehouse.environment().put("STARLOOM_ENV", "dev");
    try {
      return warehouse.command(command, arguments);
    } finally {
      warehouse.environment().clear();
    }
  }

  private static String devRows(TestWarehouse warehouse, String sql) {
    return inDev(warehouse, "sql", "--format", "csv", sql).exits(0).out();
  }

  private static void assertSame(TestWarehouse warehouse) {
    for (String sql : QUERIES) {
      assertThat(devRows(warehouse, sql))
          .isEqualTo(warehouse.command("sql", "--format", "csv", sql).exits(0).out());
    }
  }

  @OnEveryEngine
  void aCloneHasHistoryAndKeysAndGoesOnFromThere(TestWarehouse warehouse) {
    loaded(warehouse, "").remove("in/1.csv");
    for (Engine engine : TestWarehouse.engines()) {
      warehouse.project(PROJECT + devOn(engine, warehouse));
      inDev(warehouse, "clone", "--from", "prod").exits(0, "Cloned");
      assertSame(warehouse);
      inDev(warehouse, "plan").exits(0, "No schema changes.");
      inDev(warehouse, "mdx", "select [Measures].[Amount] on 0 from Sales").exits(0, "30");

      warehouse.file("in/2.csv", "id,person,card,amount,rate,at", "3,3,,5,,");
      inDev(warehouse, "run").exits(0);
      assertThat(devRows(warehouse, "select max(person_sk), sum(amount) from fact_sale"))
          .contains("5,35");
      inDev(warehouse, "check").exits(0);

      inDev(warehouse, "clone", "--from", "prod").exits(2, "--replace");
      inDev(warehouse, "clone", "--from", "prod", "--replace").exits(0);
      assertSame(warehouse);
    }
  }

  @OnEveryEngine
  void personalValuesCanBeLeftOut(TestWarehouse warehouse) {
    loaded(warehouse, devOn(Engine.DUCKDB, warehouse));
    inDev(warehouse, "clone", "--from", "prod", "--without-personal")
        .exits(0, "dim_person.loud", "fact_sale.card");

    assertNoNameInDev(warehouse);
    assertThat(
            devRows(warehouse, "select city from dim_person where id = 1 order by valid_from")
                .lines())
        .containsExactly("city", "Oslo", "Rome");
    inDev(warehouse, "mdx", "select [Measures].[Amount] on 0 from Sales").exits(0, "30");

    warehouse
        .file("people.csv", "id,name,city", "1,Xenia,Rome", "2,Yuri,Bern", "3,Xenia,", "x,Xenia,")
        .file("in/2.csv", "id,person,card,amount,rate,at", "3,3,Xenia's other card,5,,");
    inDev(warehouse, "run", "--full").exits(0);
    assertNoNameInDev(warehouse);
    assertThat(devRows(warehouse, "select count(*) from dim_person where id > 0")).contains("5");
    inDev(warehouse, "check").exits(0);
  }

  @Test
  void aColumnThatWasPersonalIsLeftOutToo() throws IOException {
    try (TestWarehouse warehouse = new TestWarehouse(Engine.DUCKDB)) {
      String dev = devOn(Engine.DUCKDB, warehouse);
      loaded(warehouse, dev).project(PROJECT.replace("upper(name)", "upper(city)") + dev);
      warehouse.command("run", "--allow", "dim_person.loud").exits(0);

      inDev(warehouse, "clone", "--from", "prod", "--without-personal").exits(0, "dim_person.loud");

      assertNoNameInDev(warehouse);
      inDev(warehouse, "run").exits(0);
      inDev(warehouse, "check").exits(0);
    }
  }

  private static void assertNoNameInDev(TestWarehouse warehouse) {
    List<String> tables =
        devRows(
                warehouse,
                "select table_schema || '.' || table_name from information_schema.tables")
            .lines()
            .skip(1)
            .toList();
    assertThat(tables).contains("starloom.rejects", "starloom.evidence_dim_person", "stage.people");
    String rows =
        tables.stream()
            .map("select '%s ' || cast(t as text) from %1$s as t"::formatted)
            .collect(Collectors.joining(" union all "));
    assertThat(devRows(warehouse, rows)).doesNotContainIgnoringCase("xenia");
  }

  @Test
  void aCloneOfACloneStaysSilentInAFolderThatKnowsNothingOfIt() throws IOException {
    try (TestWarehouse warehouse = new TestWarehouse(Engine.DUCKDB);
        Mailbox mailbox = new Mailbox()) {
      warehouse.project(
          """
          sources: {s: {file: s.csv, key: [id], stage: keep, columns: {id: int}}}
          facts: {f: {from: s, key: [id]}}
          publish: {duckdb: bi.duckdb}
          schedules: {nightly: {}}
          alerts: {email: [ops@example.com]}
          reports: {count: {sections: [{sql: select * from f}], email: [{after: nightly, to: [ann@example.com], attach: csv}]}}
          environments:
            test: {warehouse: {url: "jdbc:duckdb:test.duckdb"}, publish: {}}
            dev: {warehouse: {url: "jdbc:duckdb:dev.duckdb"}}
          """
              + mailbox.setting());
      warehouse.file("s.csv", "id", "1").load("2024-03-01");
      Path published = warehouse.folder().resolve("bi.duckdb");
      Path note = warehouse.folder().resolve(".starloom/clone-dev");
      Files.delete(published);
      warehouse.command("clone", "--env", "test").exits(0);
      inDev(warehouse, "clone", "--from", "test").exits(0);

      Files.delete(note);
      inDev(warehouse, "run", "--schedule", "nightly").exits(0);
      Files.delete(note);
      inDev(warehouse, "report", "count", "--send").exits(2, "is a clone");
      Files.delete(note);
      warehouse.file("s.csv", "id", "x");
      inDev(warehouse, "run", "--schedule", "nightly").exits(1);

      assertThat(published).doesNotExist();
      assertThat(mailbox.recipients()).isEmpty();
    }
  }

  @Test
  void anErasedPersonStaysErasedEvenInACloneOfAnOlderBackup() throws IOException {
    try (TestWarehouse warehouse = new TestWarehouse(Engine.DUCKDB)) {
      String backup = warehouse.folder().resolve("old.duckdb").toString();
      String names = "select name from dim_person union all select name from stage.people";
      loaded(warehouse, devOn(Engine.DUCKDB, warehouse)).command("backup", backup).exits(0);
      warehouse.command("erase", "people", "--key", "1").exits(0);

      inDev(warehouse, "clone").exits(0);
      inDev(warehouse, "run", "--full").exits(0);
      assertThat(devRows(warehouse, names)).contains("Yuri").doesNotContain("Xenia");

      Files.delete(warehouse.folder().resolve(".starloom/erased-keys-dev"));
      inDev(warehouse, "clone", "--backup", backup, "--replace").exits(0);
      assertThat(devRows(warehouse, names)).contains("Yuri").doesNotContain("Xenia");
    }
  }

  @OnEveryEngine
  void aCloneThatCannotBeMadeChangesNothing(TestWarehouse warehouse) {
    String dev = devOn(warehouse.engine(), warehouse);
    warehouse.project(PROJECT + dev);
    inDev(warehouse, "clone", "--from", "prod").exits(1, "nothing to clone");
    loaded(warehouse, dev);
    warehouse.command("clone", "--from", "prod", "--replace").exits(2, "same warehouse");
    inDev(warehouse, "clone", "--from", "prid").exits(2, "\"prod\"");
    warehouse.project(PROJECT.replaceAll("personal: .*", "") + dev);
    inDev(warehouse, "clone", "--without-personal").exits(2, "nothing would be left out");
    assertThat(warehouse.value("select count(*) from fact_sale")).isEqualTo("2");
  }

  @Test
  void aCloneLeavesProductionsSlotDestinationAndReadersAlone() throws SQLException, IOException {
    String url = PostgresServer.newDatabaseUrl();
    try (TestWarehouse warehouse = new TestWarehouse(Engine.DUCKDB);
        Mailbox mailbox = new Mailbox();
        Connection database = DriverManager.getConnection(url);
        Statement statement = database.createStatement()) {
      statement.execute(
          "create table s (id int primary key, amt int); insert into s values (1, 5)");
      warehouse.project(
          """
          connections: {shop: {url: "%s"}}
          sources: {s: {connection: shop, table: s, key: [id], log: true, max_rejects: 1, checks: {small: amt < 900}}}
          facts: {f: {from: s, key: [id], measures: [amt]}}
          publish: {duckdb: bi.duckdb, databases: {bi: {connection: shop}}}
          schedules: {nightly: {}}
          alerts: {email: [ops@example.com]}
          reports: {count: {sections: [{sql: select * from f}], email: [{after: nightly, to: [ann@example.com], attach: csv}]}}
          """
                  .formatted(url)
              + mailbox.setting()
              + devOn(Engine.DUCKDB, warehouse));
      warehouse.load("2024-03-01");
      String slots = "from pg_replication_slots where database = current_database()";
      String slot = valueOf(statement, "select slot_name " + slots);
      String position = "select confirmed_flush_lsn %s and slot_name = '%s'".formatted(slots, slot);
      String before = valueOf(statement, position);
      long published = warehouse.folder().resolve("bi.duckdb").toFile().lastModified();

      inDev(warehouse, "clone", "--from", "prod").exits(0, slot);
      statement.execute("insert into s values (2, 700), (3, 999)");
      inDev(warehouse, "run", "--schedule", "nightly").exits(0);
      assertThat(devRows(warehouse, "select sum(amt) from f")).contains("705");
      assertThat(valueOf(statement, position)).isEqualTo(before);
      assertThat(valueOf(statement, "select sum(amt) from f")).isEqualTo("5");
      assertThat(warehouse.folder().resolve("bi.duckdb").toFile().lastModified())
          .isEqualTo(published);
      assertThat(mailbox.recipients()).isEmpty();

      warehouse.command("run", "--schedule", "nightly").exits(0);
      assertThat(valueOf(statement, "select sum(amt) from f")).isEqualTo("705");
      assertThat(mailbox.recipients()).contains("ann@example.com", "ops@example.com");

      warehouse.project(
          Files.readString(warehouse.folder().resolve("starloom.yml"))
              .replace("duckdb: bi.duckdb, ", "")
              .replaceAll("(?m)^(name|warehouse): .*", ""));
      inDev(warehouse, "clone", "--from", "prod", "--replace", "--take-over").exits(0);
      statement.execute("insert into s values (4, 1)");
      inDev(warehouse, "run").exits(0);
      assertThat(valueOf(statement, "select sum(amt) from f")).isEqualTo("706");
      assertThat(valueOf(statement, "select count(*) " + slots)).isEqualTo("2");
      statement.execute("select pg_drop_replication_slot(slot_name) " + slots);
    }
  }

  private static String valueOf(Statement statement, String sql) throws SQLException {
    try (ResultSet row = statement.executeQuery(sql)) {
      row.next();
      return row.getString(1);
    }
  }
}
