package dev.starloom.plan.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.TestWarehouse;

class EditedFactTest {
  @OnEveryEngine
  void anotherInputTakesNoRowsAwayUnasked(TestWarehouse warehouse) {
    warehouse.project(
        """
        sources:
          s: {file: s.csv, load: delta, key: [id], columns: {id: int, amt: int}}
        facts:
          f: {from: s, key: [id], measures: [amt]}
        """);
    warehouse.file("s.csv", "id,amt", "1,10", "2,20", "3,30").load("2024-01-01");
    warehouse.project(
        """
        sources:
          s: {file: s.csv, load: delta, key: [id], columns: {id: int, amt: int}}
        facts:
          f: {from: v, key: [id], measures: [amt]}
        views:
          v: {sql: 'select id, amt from s'}
        """);
    warehouse.file("s.csv", "id,amt", "4,40").run("2024-01-02", "--full").exits(2, "--allow f");

    assertThat(warehouse.rows("select id from f where id < 4 order by 1"))
        .containsExactly("1", "2", "3");
  }

  @OnEveryEngine
  void aRenameDoesNotHideNewLogic(TestWarehouse warehouse) {
    String project =
        """
        sources:
          s: {file: in/*.csv, load: delta, key: [id], columns: {id: int, amt: int}}
        facts:
          f: {from: s, key: [id], derive: {eur: amt}, measures: [eur]}
        """;
    warehouse.project(project);
    warehouse.file("in/1.csv", "id,amt", "1,10").load("2024-01-01");
    warehouse.project(
        project.replace(
            "eur: amt}, measures: [eur]",
            "cents: amt * 100}, measures: [cents], renamed: {cents: eur}"));
    warehouse.file("in/2.csv", "id,amt", "2,10").load("2024-01-02");

    assertThat(warehouse.rows("select cents from f order by id")).containsExactly("1000", "1000");
  }

  @OnEveryEngine
  void keepingGoingOnTheNightAFeedIsFirstStagedLosesNoDelete(TestWarehouse warehouse) {
    warehouse.project(
        """
        sources:
          s: {file: in/*.csv, load: delta, key: [id], deleted_when: op = 'D', columns: {id: int, amt: int, op: text}}
        facts:
          f: {from: s, key: [id], measures: [amt], checks: {small: amt < 100}}
        """);
    warehouse.file("in/1.csv", "id,amt,op", "1,10,I", "2,20,I").load("2024-01-01");
    warehouse.project(
        """
        sources:
          s: {file: in/*.csv, load: delta, key: [id], deleted_when: op = 'D', columns: {id: int, amt: int, op: text}}
        facts:
          f: {from: s, key: [id], measures: [amt], checks: {small: amt < 100}}
        views:
          v: {sql: select id from s}
        """);
    warehouse
        .file("in/2.csv", "id,amt,op", "2,20,D", "3,500,I")
        .run("2024-01-02", "--keep-going")
        .exits(1);
    warehouse.file("in/3.csv", "id,amt,op", "3,50,U").load("2024-01-03");

    assertThat(warehouse.rows("select id from f order by 1")).containsExactly("1", "3");
  }

  @OnEveryEngine
  void aKeylessFactThatOutlivesItsStageIsNotComputedAgainUnasked(TestWarehouse warehouse) {
    String project =
        """
        sources:
          s: {file: s.csv, load: delta, changed_file: add, columns: {k: text, amt: int}}
          p: {file: p.csv, key: [k], columns: {k: text, label: text}}
        facts:
          f: {from: s, where: amt > 0, measures: [amt]}
        """;
    warehouse.project(project);
    warehouse.file("s.csv", "k,amt", "a,1").file("p.csv", "k,label", "a,A").load("2024-01-01");
    warehouse.project(
        project.replace(
            "measures: [amt]",
            "measures: [amt], attributes: [label], lookups: {p: {by: [k], take: [label]}}"));
    warehouse
        .file("s.csv", "k,amt", "a,2", "a,0", "a,0")
        .run("2024-01-02", "--full")
        .exits(2, "MIXED_LOGIC");
    warehouse.load("2024-01-02", "--full", "--allow", "f");
    warehouse.file("p.csv", "k,label", "a,B").run("2024-01-03").exits(2, "--allow f");

    assertThat(warehouse.rows("select amt from f order by 1")).containsExactly("1", "2");
  }

  @OnEveryEngine
  void aNewDeleteRuleReachesOldRows(TestWarehouse warehouse) {
    String project =
        """
        sources:
          s: {file: in/*.csv, load: delta, key: [id], columns: {id: int, op: text}}
        facts:
          f: {from: s, key: [id], attributes: [op]}
        """;
    warehouse.project(project);
    warehouse.file("in/1.csv", "id,op", "1,I", "2,D").load("2024-01-01");
    warehouse.project(project.replace("op: text}", "op: text}, deleted_when: op = 'D'"));
    warehouse.file("in/2.csv", "id,op", "3,D").load("2024-01-02", "--allow", "f");

    assertThat(warehouse.rows("select id from f order by 1")).containsExactly("1");
  }

  @OnEveryEngine
  void aNarrowerFilterRemovesAnAppendFactsRows(TestWarehouse warehouse) {
    String project =
        """
        sources:
          s: {file: s.csv, key: [id], columns: {id: int, amt: int}}
        facts:
          f: {from: s, key: [id], style: append, measures: [amt]}
        """;
    warehouse.project(project);
    warehouse.file("s.csv", "id,amt", "1,10", "2,-5").load("2024-01-01");
    warehouse.project(project.replace("style: append, ", "style: append, where: amt > 0, "));
    warehouse.load("2024-01-02", "--allow", "f");

    assertThat(warehouse.rows("select id from f order by 1")).containsExactly("1");
  }

  @OnEveryEngine
  void aNarrowerFilterIsNoMissingRow(TestWarehouse warehouse) {
    String project =
        """
        sources:
          s: {file: s.csv, columns: {amt: int}}
        facts:
          f: {from: s, measures: [amt]}
        """;
    warehouse.project(project);
    warehouse.file("s.csv", "amt", "10", "-5").load("2024-01-01");
    warehouse.project(project.replace("from: s, ", "from: s, where: amt > 0, "));
    warehouse.load("2024-01-02", "--allow", "f");

    assertThat(warehouse.rows("select amt from f")).containsExactly("10");
  }

  @OnEveryEngine
  void aRejectedRowWouldKeepTheOldLogic(TestWarehouse warehouse) {
    String project =
        """
        sources:
          s: {file: s.csv, load: full, max_rejects: 1, key: [id], columns: {id: int, amt: int}}
        facts:
          f: {from: s, key: [id], derive: {m: amt}, measures: [m]}
        """;
    warehouse.project(project);
    warehouse.file("s.csv", "id,amt", "1,10", "2,20").load("2024-01-01");
    warehouse.project(project.replace("m: amt", "m: amt * 100"));
    warehouse.file("s.csv", "id,amt", "1,10", "2,2x").run("2024-01-02").exits(2, "MIXED_LOGIC");
  }

  @OnEveryEngine
  void aSumWidensWithItsColumn(TestWarehouse warehouse) {
    String project =
        """
        sources:
          s: {file: s.csv, load: full, key: [id], columns: {id: int, amt: 'decimal(10,2)'}}
        dimensions:
          dim_s: {from: s, key: [id], derive: {half: 'round(amt / 2, 2)', big: case when amt > 1 then 'y' end}, type2: [half, big]}
        facts:
          f: {kind: periodic, from: s, derive: {g: 'nullif(id % 2, 0)', x: amt * 2}, key: [g], measures: {t: sum(x), a: avg(x)}}
        """;
    warehouse.project(project);
    warehouse.file("s.csv", "id,amt", "1,1.50", "2,3.00").load("2024-02-01");
    warehouse.project(project.replace("int, amt: 'decimal(10,2", "bigint, amt: 'decimal(12,3"));
    warehouse.file("s.csv", "id,amt", "1,1.50", "2,3.001").load("2024-02-02");

    assertThat(warehouse.rows("select g, cast(t as decimal(9,3)) from f order by t"))
        .containsExactly("1,3.000", ",6.002");
  }

  @OnEveryEngine
  void aStagedKeylessFeedCanStartReplacingFiles(TestWarehouse warehouse) {
    String project =
        """
        sources:
          s: {file: in/*.csv, load: delta, stage: keep, columns: {amt: int}}
        facts:
          f: {from: s, measures: [amt]}
        """;
    warehouse.project(project);
    warehouse.file("in/1.csv", "amt", "1").file("in/2.csv", "amt", "2").load("2024-01-01");
    warehouse.project(project.replace("amt: int}", "amt: int}, changed_file: replace"));
    warehouse.file("in/1.csv", "amt", "5").load("2024-01-02");

    assertThat(warehouse.rows("select amt from f order by 1")).containsExactly("2", "5");
  }
}
