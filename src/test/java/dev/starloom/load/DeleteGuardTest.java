package dev.starloom.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.TestWarehouse;

class DeleteGuardTest {
  @OnEveryEngine
  void aFilteredTableIsJudgedByItsWholeSource(TestWarehouse warehouse) {
    warehouse.project(
        """
        sources:
          c: {file: c.csv, key: [id], columns: {id: int, tier: text}}
        dimensions:
          dim_vip: {from: c, key: [id], where: tier = 'vip', type1: [tier]}
        """);
    warehouse
        .file("c.csv", "id,tier", "1,vip", "2,x", "3,x", "4,x", "5,x", "6,x")
        .load("2024-01-01");
    warehouse.file("c.csv", "id,tier", "2,x", "3,x", "4,x", "5,x", "6,x").load("2024-01-02");

    assertThat(warehouse.rows("select id from dim_vip where is_deleted")).containsExactly("1");
  }

  @OnEveryEngine
  void aKeylessRejectIsNoDelete(TestWarehouse warehouse) {
    warehouse.project(
        """
        sources:
          s: {file: s.csv, load: full, max_rejects: 5, columns: {n: text, amt: int}}
        facts:
          f: {from: s, attributes: [n], measures: [amt]}
        """);
    warehouse.file("s.csv", "n,amt", "a,1", "b,2").load("2024-01-01");
    warehouse.file("s.csv", "n,amt", "a,1", "b,2x", "c,3").load("2024-01-02");

    assertThat(warehouse.rows("select n from f order by 1")).containsExactly("a", "b", "c");
    warehouse
        .file("s.csv", "n,amt", "a,1", "b,2x")
        .run("2024-01-03")
        .exits(1, "cannot be told from");
  }
}
