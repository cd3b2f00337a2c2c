package dev.starloom.load.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.TestWarehouse;
import java.util.Map;

class TableCheckTest {
  private static final String TABLES =
      """
      sources:
        sales: {file: sales.csv, load: full, key: [id], columns: {id: int, amount: "decimal(9,2)"}}
        ledger: {file: ledger.csv, columns: {total: "decimal(9,2)"}}
        shops: {file: shops.csv, key: [id], stage: keep, columns: {id: int}}
      facts:
        fact_sale: {from: sales, key: [id], measures: [amount]}
      """;
  private static final String BALANCE =
      """
      checks:
        balanced:
          total: select sum(amount) from fact_sale
          equals: select sum(total) from ledger
          tolerance: 0.01
      """;
  private static final String WARNING =
      """
      checks:
        no_refunds: {no_rows: "select id, amount from fact_sale where amount < 0", severity: warn}
      """;

  private static TestWarehouse with(TestWarehouse warehouse, String checks, String secondAmount) {
    return warehouse
        .project(TABLES + checks)
        .file("sales.csv", "id,amount", "1,10.00", "2," + secondAmount)
        .file("ledger.csv", "total", "15.01")
        .file("shops.csv", "id", "1");
  }

  @OnEveryEngine
  void aTotalThatDiffersStopsTheRunAndItsTableIsNeverCommitted(TestWarehouse warehouse) {
    with(warehouse, BALANCE, "5.00").load("2024-01-01");
    with(warehouse, BALANCE, "6.00")
        .file("shops.csv", "id", "1", "2")
        .run("2024-01-02")
        .exits(1, "CHECK_FAILED", "balanced finds a total of 16.00, where 15.01 is expected");
    assertThat(warehouse.value("select count(*) from stage.shops")).isEqualTo("1");
    warehouse.run("2024-01-02", "--select", "fact_sale").exits(1, "CHECK_FAILED");
    warehouse.load("2024-01-02", "--select", "shops");

    warehouse
        .file("shops.csv", "id", "1", "2", "3")
        .run("2024-01-03", "--keep-going")
        .exits(1, "partial");
    assertThat(warehouse.value("select count(*) from stage.shops")).isEqualTo("3");
    assertThat(warehouse.value("select sum(amount) from fact_sale")).isEqualTo("15.00");

    warehouse.file("ledger.csv", "total", "16").load("2024-01-04");
    warehouse.command("check").exits(0, "check balanced");
  }

  @OnEveryEngine
  void aWarningCommitsAndIsLoggedAndAlerted(TestWarehouse warehouse) {
    with(warehouse, WARNING + "schedules: {nightly: {}}", "-5.00")
        .command("run", "--schedule", "nightly")
        .exits(
            0,
            "Warning: Check no_refunds finds 1 row, such as id = 2, amount = -5.00",
            "with 1 warning");

    assertThat(warehouse.value("select count(*) from fact_sale")).isEqualTo("2");
    warehouse.command("log", "1").exits(0, "check no_refunds", "warned", "id = 2");
    assertThat(warehouse.rows("select kind from starloom.alerts where message like '%no_refunds%'"))
        .containsExactly("warning");
    warehouse.command("check").exits(0, "1 warning");
    warehouse.command("plan", "--diff").exits(0, "Warning: Check no_refunds");
    warehouse
        .project(TABLES + WARNING.replace(", severity: warn", ""))
        .command("check")
        .exits(1, "FAILED");
  }

  @OnEveryEngine
  void aCheckOfATableThatIsNotLoadedYetSaysSo(TestWarehouse warehouse) {
    with(warehouse, BALANCE, "9.00")
        .load("2024-01-01", "--select", "fact_sale")
        .exits(0, "not made: ledger is not loaded");
  }

  @OnEveryEngine
  void aWrongCheckIsRefusedBeforeAnyRun(TestWarehouse warehouse) {
    Map.of(
            BALANCE.replace("from ledger", "from ledgr"), "Did you mean \"ledger\"",
            BALANCE.replace("sum(total)", "sum(totl)"), "BAD_SQL",
            BALANCE.replace("sum(total)", "1, 2"), "needs one number from equals",
            BALANCE.replace("equals:", "no_rows:"), "either no_rows alone",
            WARNING.replace("select id, amount from", "delete from"), "BAD_SQL",
            BALANCE.replace("0.01", "a bit"), "neither an amount")
        .forEach(
            (checks, complaint) ->
                warehouse.project(TABLES + checks).command("validate").exits(2, complaint));
  }
}
