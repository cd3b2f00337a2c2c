package dev.starloom.plan.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.PostgresServer;
import dev.starloom.testing.ServerScript;
import dev.starloom.testing.SparkCluster;
import dev.starloom.testing.StoredWarehouse;
import dev.starloom.testing.TestWarehouse;
import dev.starloom.testing.TestWarehouse.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * The files in {@code format-2} are warehouses as format 2 stored them, after two nights and an
 * erasure. Once that format is released they must never be made again. Spark's has only {@code
 * project.yml}, to save time; the others also have {@code models.yml}, a release and a delivery.
 */
class Format2Test {
  private static final Path FIXTURES = Path.of("src/test/resources/format-2");
  private static final String MEMBERS = "id,card,town,plan,since";
  private static final String VISITS = "no,id,day,paid,void";
  private static final String SCHEDULE = "schedules: {nightly: {cron: \"0 1 * * *\"}}";
  private static final String SURROUNDINGS =
      """
      connections: {desk: {url: "jdbc:sqlite:desk.db"}, reports: {url: "${REPORTS}"}}
      publish: {databases: {dw: {connection: reports}}}
      environments: {prod: {warehouse: {url: "${WAREHOUSE}"}}}
      """;

  @OnEveryEngine
  @EnabledIfSystemProperty(named = "fixture", matches = "make")
  void makesTheFixture(TestWarehouse warehouse) throws IOException {
    layOutFirstNight(warehouse);
    if (isWhole(warehouse)) {
      warehouse.command("release build", "1.0").exits(0);
      deploy(warehouse, warehouse.folder().resolve("releases/pool-1.0.zip").toString());
    } else {
      warehouse.command("run").exits(0);
    }
    layOutSecondNight(warehouse);
    warehouse.command("run", "--schedule", "nightly").exits(0);
    warehouse.command("erase", "members", "--key", "2").exits(0);
    StoredWarehouse.save(FIXTURES, warehouse);
  }

  private static boolean isWhole(TestWarehouse warehouse) {
    return warehouse.engine() != Engine.SPARK;
  }

  private static void deploy(TestWarehouse warehouse, String release) {
    warehouse.environment().put("STARLOOM_ENV", "prod");
    warehouse.command("release deploy", release).exits(0);
  }

  private static void layOutFirstNight(TestWarehouse warehouse) throws IOException {
    warehouse.environment().put("WAREHOUSE", warehouse.url());
    warehouse
        .stopClockAt("2024-03-01T01:00:00Z")
        .file(
            "members.csv",
            MEMBERS,
            "1,card-1001,Porto,S,2024-01-01",
            "2,card-2002,Lund,l,2024-01-01",
            "3,card-3003,Bern,S,2024-01-01")
        .file(
            "visits_1.csv",
            VISITS,
            "1,1,2024-01-15,1.50,n",
            "2,1,2024-02-15,2.25,n",
            "3,2,2024-02-16,4,n",
            "4,9,2024-02-17,8,n")
        .file(
            "starloom.yml",
            Files.readString(FIXTURES.resolve("project.yml")),
            SCHEDULE,
            isWhole(warehouse) ? SURROUNDINGS : "");
    if (isWhole(warehouse)) {
      warehouse.environment().put("REPORTS", PostgresServer.newDatabaseUrl());
      warehouse.file("models/more.yml", Files.readString(FIXTURES.resolve("models.yml")));
      atTheDesk(
          warehouse,
          "create table plans (plan text collate nocase primary key, label text, edited int)",
          "insert into plans values ('S', 'Small', 1), ('L', 'Large', 2)");
    }
  }

  private static void atTheDesk(TestWarehouse warehouse, String... statements) {
    ServerScript.execute("jdbc:sqlite:" + warehouse.folder().resolve("desk.db"), statements);
  }

  private static void layOutSecondNight(TestWarehouse warehouse) {
    warehouse
        .stopClockAt("2024-03-02T01:00:00Z")
        .file(
            "members.csv",
            MEMBERS,
            "1,card-1001,Graz,S,2024-02-10",
            "2,card-2002,Oslo,L,2024-02-20",
            "3,card-3003,Ghent,S,2024-02-20")
        .file(
            "visits_2.csv",
            VISITS,
            "3,2,2024-02-16,4,y",
            "5,2,2024-03-01,16,n",
            "6,1,2024-03-01,free,n");
    if (isWhole(warehouse)) {
      atTheDesk(warehouse, "update plans set label = 'Starter', edited = 3 where plan = 'S'");
    }
  }

  private static void layOutThirdNight(TestWarehouse warehouse) {
    warehouse
        .stopClockAt("2024-03-03T01:00:00Z")
        .file(
            "members.csv",
            MEMBERS,
            "1,card-1001,Faro,S,2024-01-10",
            "2,card-2002,Riga,l,2024-03-03",
            "9,card-9009,Turku,s,2024-01-01")
        .file(
            "visits_3.csv",
            VISITS,
            "2,1,2024-02-15,3,n",
            "6,1,2024-03-01,32,n",
            "7,2,2024-03-03,64,n");
    if (isWhole(warehouse)) {
      atTheDesk(warehouse, "update plans set label = 'Season', edited = 4 where plan = 'L'");
    }
  }

  @Test
  void opensOnDuckDb() throws IOException {
    opensWholeAndGoesOn(Engine.DUCKDB);
  }

  @Test
  void opensOnPostgres() throws IOException {
    opensWholeAndGoesOn(Engine.POSTGRES);
  }

  @Test
  @Tag(SparkCluster.TAG)
  void opensOnSpark() throws IOException {
    opensWholeAndGoesOn(Engine.SPARK);
  }

  private static void opensWholeAndGoesOn(Engine engine) throws IOException {
    try (TestWarehouse warehouse = new TestWarehouse(engine)) {
      layOutFirstNight(warehouse);
      layOutSecondNight(warehouse);
      StoredWarehouse.restore(FIXTURES, warehouse);
      warehouse.command("plan", "--brief").exits(0, "No schema changes");
      if (isWhole(warehouse)) {
        deploy(warehouse, "1.0");
        // The destination is a new one, and check compares it too.
        warehouse.command("deliver").exits(0);
      }
      warehouse.assertSound();
      String lateVisit = "select member_sk from fact_visit where no = 5";
      String surrogateKey = warehouse.value(lateVisit);

      layOutThirdNight(warehouse);
      warehouse.command("run").exits(0);
      assertThat(warehouse.value(lateVisit)).isEqualTo(surrogateKey);
      assertTheStarWentOn(warehouse);
      if (isWhole(warehouse)) {
        assertTheOtherModelsWentOn(warehouse);
      }
    }
  }

  /** Member 2 has no card, although the file has it again and the folder lists no erased keys. */
  private static void assertTheStarWentOn(TestWarehouse warehouse) {
    assertThat(
            warehouse.rows(
                "select id, card, town, valid_from from dim_member where member_sk > 0 order by id, valid_from"))
        .containsExactly(
            "1,card-1001,Porto,1900-01-01",
            "1,card-1001,Faro,2024-01-10",
            "1,card-1001,Graz,2024-02-10",
            "2,,Lund,1900-01-01",
            "2,,Oslo,2024-02-20",
            "2,,Riga,2024-03-03",
            "3,card-3003,Bern,1900-01-01",
            "3,card-3003,Ghent,2024-02-20",
            "9,card-9009,Turku,1900-01-01");
    assertThat(
            warehouse.rows(
                "select no, town, paid, visits from fact_visit join dim_member using (member_sk) join daily using (day) order by no"))
        .containsExactly(
            "1,Faro,1.50,1",
            "2,Graz,3.00,1",
            "4,Turku,8.00,1",
            "5,Oslo,16.00,2",
            "6,Graz,32.00,2",
            "7,Riga,64.00,1");
    assertThat(
            warehouse.value(
                "select no, removed_run_id, (select max(raw) from starloom.rejects), (select max(kind) from starloom.alerts) from archive.fact_visit"))
        .isEqualTo("3,2,\"6,1,2024-03-01,free,n\",rejects");
    warehouse
        .command(
            "mdx",
            "--explain",
            "select [Measures].[Paid] on 0 from Visits where [Member].[Town].[Graz]")
        .exits(0, "35", "agg_");
  }

  private static void assertTheOtherModelsWentOn(TestWarehouse warehouse) {
    assertThat(warehouse.rows("select label, previous_label from dim_plan where plan_sk > 0"))
        .containsExactlyInAnyOrder("Starter,Small", "Season,Large");
    assertThat(
            warehouse.rows("select town, label from dim_resident where id = 2 order by valid_from"))
        .containsExactly("LUND,Large", "OSLO,Large", "RIGA,Large", "RIGA,Season");
    assertThat(
            warehouse.value(
                """
                select (select count(*) from h_member), (select count(*) from l_member_plan),
                  (select count(*) from s_member), (select count(card) from s_member),
                  (select sum(paid) from fact_month)
                """))
        .isEqualTo("4,4,9,6,124.50");
    warehouse.assertSound();
  }
}
