package dev.starloom.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.ServerScript;
import dev.starloom.testing.TestWarehouse;

/** What a project of many sources needs: shared settings, and a run that outlives one's drift. */
class ManyTablesTest {
  private static final String GROUP =
      """
      connections: {erp: {url: "jdbc:sqlite:erp.db"}}
      source_groups:
        erp:
          prefix: erp_
          defaults: {key: [id]}
          tables:
            main.Items:
            '"order lines"': {key: [id, line]}
            notes: {key: }
      dimensions:
        dim_item: {from: erp_items, key: [id], type2: [name]}
      """;

  private static void change(TestWarehouse warehouse, String... statements) {
    ServerScript.execute("jdbc:sqlite:" + warehouse.folder().resolve("erp.db"), statements);
  }

  private static TestWarehouse withTables(TestWarehouse warehouse) {
    change(
        warehouse,
        "create table items (id int, name text)",
        "create table \"order lines\" (id int, line int, qty int)",
        "create table notes (id int, body text)",
        "insert into items values (1, 'nut')",
        "insert into \"order lines\" values (1, 1, 5), (1, 2, 6)",
        "insert into notes values (1, 'a'), (1, 'b')");
    return warehouse
        .project(GROUP)
        .file("models/defaults.yml", "defaults: {sources: {stage: keep}}");
  }

  @OnEveryEngine
  void aGroupAndDefaultsGiveWhatAnEntryDoesNotState(TestWarehouse warehouse) {
    withTables(warehouse)
        .file(
            "models/files.yml",
            "defaults: {files: {nulls: [n/a]}, dimensions: {type1: '*'}}",
            "sources: {f: {file: f.csv, columns: {id: int, n: int}}}",
            "dimensions: {dim_f: {from: f, key: [id]}, dim_date: {calendar: {}}}")
        .file("f.csv", "id,n", "1,n/a")
        .load("2024-01-01");

    assertThat(warehouse.tablesIn("stage"))
        .containsExactlyInAnyOrder("erp_items", "erp_order_lines", "erp_notes", "f");
    assertThat(warehouse.value("select count(*) from stage.erp_notes")).isEqualTo("2");
    assertThat(warehouse.value("select sum(qty) from stage.erp_order_lines")).isEqualTo("11");
    assertThat(warehouse.rows("select id, n from dim_f where f_sk > 0")).containsExactly("1,");
  }

  @OnEveryEngine
  void aMistakeInSharedSettingsIsReportedOnceWhereItIsWritten(TestWarehouse warehouse) {
    withTables(warehouse).file("models/defaults.yml", "defaults: {sources: {stag: keep}}");
    assertThat(warehouse.command("validate").exits(2, "models/defaults.yml:1:22").said())
        .containsOnlyOnce("UNKNOWN_KEY");

    warehouse.file(
        "models/defaults.yml",
        "source_groups: {erp2: {connection: erp, prefix: erp_, tables: [notes]}}");
    warehouse.command("validate").exits(2, "\"erp_notes\" is already set at starloom.yml:9");
  }

  @OnEveryEngine
  void keepGoingLeavesOutOnlyTheTablesWhoseColumnsNoLongerFit(TestWarehouse warehouse) {
    withTables(warehouse).load("2024-01-01");
    change(
        warehouse,
        "alter table items rename column name to title",
        "alter table notes add column author text",
        "update notes set author = 'me'",
        "update \"order lines\" set qty = 7");

    warehouse.run("2024-01-02").exits(2, "UNKNOWN_COLUMN");
    warehouse.run("2024-01-02", "--keep-going").exits(1, "COLUMNS_CHANGED", "erp_items", "name");
    assertThat(warehouse.value("select sum(qty) from stage.erp_order_lines")).isEqualTo("14");
    assertThat(warehouse.value("select min(author) from stage.erp_notes")).isEqualTo("me");
    assertThat(warehouse.value("select name from stage.erp_items")).isEqualTo("nut");

    warehouse.project(GROUP.replace("type2: [name]", "type2: [nmae]"));
    warehouse.run("2024-01-03", "--keep-going").exits(2, "nmae");

    change(
        warehouse,
        "alter table items rename column title to name",
        "update items set name = 'bolt'",
        "alter table \"order lines\" drop column line");
    warehouse
        .project(GROUP)
        .run("2024-01-03", "--keep-going")
        .exits(1, "erp_order_lines has other");
    assertThat(warehouse.rows("select name from dim_item where item_sk > 0 order by valid_from"))
        .containsExactly("nut", "bolt");
  }

  @OnEveryEngine
  void keepGoingAlsoPassesASourceThatLacksADeclaredColumn(TestWarehouse warehouse) {
    withTables(warehouse)
        .project(
            GROUP.replace(
                "main.Items:", "items: {key: [name], cursor: id, columns: {id: int, name: text}}"))
        .load("2024-01-01");
    change(warehouse, "alter table items drop column name", "delete from notes where body = 'a'");

    warehouse.run("2024-01-02", "--keep-going").exits(1, "partial");
    assertThat(warehouse.rows("select body from stage.erp_notes")).containsExactly("b");
  }

  @OnEveryEngine
  void validateAsksAFactsSourceForLoadUntilItIsLoaded(TestWarehouse warehouse) {
    String project =
        """
        sources: {s: {file: s.csv, key: [id], columns: {id: int}}}
        facts: {fact_s: {from: s, key: [id]}}
        """;
    warehouse.project(project.replace("s.csv,", "s.csv, load: full,")).command("validate").exits(0);
    warehouse.project(project).command("validate").exits(2, "s feeds a fact", "load: delta");
    warehouse.file("s.csv", "id", "1").load("2024-01-01");
    warehouse.command("validate").exits(0);
  }
}
