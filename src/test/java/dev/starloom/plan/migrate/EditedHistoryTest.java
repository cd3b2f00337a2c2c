package dev.starloom.plan.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.TestWarehouse;

class EditedHistoryTest {
  /** Loads a child that refers to a parent, and gives the project. */
  private static String loadSnowflake(TestWarehouse warehouse) {
    String project =
        """
        sources:
          r: {file: r.csv, key: [rid], columns: {rid: int, rn: text}}
          b: {file: b.csv, key: [id], columns: {id: int, rid: int, rid2: int}}
        dimensions:
          dim_r: {from: r, key: [rid], type1: [rn]}
          dim_b: {from: b, key: [id], type1: [rid, rid2], references: {r: {dimension: dim_r, by: [rid]}}}
        """;
    warehouse.project(project);
    warehouse
        .file("r.csv", "rid,rn", "1,N", "2,S")
        .file("b.csv", "id,rid,rid2", "1,1,2")
        .load("2024-01-01");
    return project;
  }

  @OnEveryEngine
  void aNewColumnIsFilledInAVersionThatAParentOpened(TestWarehouse warehouse) {
    String project =
        """
        sources:
          r: {file: r.csv, key: [rid], columns: {rid: int, rn: text}}
          b: {file: b.csv, key: [id], columns: {id: int, rid: int, bn: text, tier: text}}
        dimensions:
          dim_r: {from: r, key: [rid], type2: [rn]}
          dim_b: {from: b, key: [id], type2: [bn], references: {r: {dimension: dim_r, by: [rid]}}}
        """;
    warehouse.project(project);
    warehouse
        .file("r.csv", "rid,rn", "1,N")
        .file("b.csv", "id,rid,bn,tier", "1,1,X,gold")
        .load("2024-01-01");
    warehouse.file("r.csv", "rid,rn", "1,S").load("2024-02-01");
    warehouse.project(project.replace("type2: [bn", "type2: [bn, tier"));
    warehouse.load("2024-03-01");
    warehouse.load("2024-03-02");

    assertThat(
            warehouse.rows(
                "select valid_from, tier from dim_b where id = 1 and valid_from > '1901-01-01' order by 1"))
        .containsExactly("2024-02-01,gold");
  }

  @OnEveryEngine
  void aSourceThatStartsDatingItsChangesKeepsTheirOrder(TestWarehouse warehouse) {
    String project =
        """
        sources:
          c: {file: c.csv, key: [id], columns: {id: int, city: text, ch: timestamp}}
        dimensions:
          dim_c: {from: c, key: [id], type2: [city]}
        """;
    warehouse.project(project);
    warehouse.file("c.csv", "id,city,ch", "1,A,2024-01-01").load("2024-02-01");
    warehouse.project(project.replace("ch: timestamp}", "ch: timestamp}, changed_at: ch"));
    warehouse.file("c.csv", "id,city,ch", "1,B,2024-01-31 23:00:00").load("2024-02-02");

    assertThat(warehouse.rows("select city from dim_c where id = 1 order by valid_from"))
        .containsExactly("A", "B");
  }

  @OnEveryEngine
  void aLateChangeAfterANewColumnInventsNoHistory(TestWarehouse warehouse) {
    String project =
        """
        sources:
          c: {file: in/*.csv, load: delta, key: [id], changed_at: ch, columns: {id: int, city: text, tier: text, ch: timestamp}}
        dimensions:
          dim_c: {from: c, key: [id], type2: [city]}
        """;
    warehouse.project(project);
    warehouse
        .file("in/1.csv", "id,city,tier,ch", "1,A,gold,2024-01-01", "1,A,silver,2024-03-01")
        .load("2024-04-01");
    warehouse.project(project.replace("type2: [city", "type2: [city, tier"));
    warehouse.load("2024-04-02");
    warehouse.file("in/2.csv", "id,city,tier,ch", "1,A,gold,2024-02-01").load("2024-04-03");

    assertThat(
            warehouse.rows("select tier, valid_from from dim_c where id = 1 order by valid_from"))
        .containsExactly("gold,1900-01-01", "silver,2024-03-01");
  }

  @OnEveryEngine
  void aReferenceByOtherColumnsFindsOtherParents(TestWarehouse warehouse) {
    String project = loadSnowflake(warehouse);
    warehouse.project(project.replace("by: [rid", "by: [rid2"));
    warehouse.load("2024-03-01");

    assertThat(warehouse.rows("select rn from dim_b join dim_r using (r_sk) where id = 1"))
        .containsExactly("S");
  }

  @OnEveryEngine
  void aParentStartedAfreshTakesItsChildrenAlong(TestWarehouse warehouse) {
    String project = loadSnowflake(warehouse);
    warehouse.project(project.replace("r, key: [rid", "r, derive: {code: rid}, key: [code"));
    warehouse.load("2024-03-01", "--allow", "dim_r");

    assertThat(warehouse.rows("select rn from dim_b left join dim_r using (r_sk) where id = 1"))
        .containsExactly("N");
  }

  @OnEveryEngine
  void aSatellitesOtherKeyNeedsConsent(TestWarehouse warehouse) {
    String project =
        """
        sources:
          o: {file: o.csv, key: [oid], columns: {oid: int, buyer: int, seller: int, n: text}}
        vault:
          hubs:
            h_p: {key: [buyer], from: [o]}
          satellites:
            s_p: {parent: h_p, from: o, by: [buyer], attributes: [n]}
        """;
    warehouse.project(project);
    warehouse.file("o.csv", "oid,buyer,seller,n", "1,10,20,x").load("2024-01-01");
    warehouse.project(project.replace("by: [buyer", "by: [seller"));
    warehouse.run("2024-01-02").exits(2, "--allow s_p.p_hk");
    warehouse.load("2024-01-02", "--allow", "s_p.p_hk,s_p");

    assertThat(
            warehouse.rows(
                "select buyer from s_p join h_p using (p_hk) where is_current and not is_deleted"))
        .containsExactly("20");
  }

  @OnEveryEngine
  void anotherDatedSourceKeepsEarlierVersions(TestWarehouse warehouse) {
    String project =
        """
        sources:
          c: {file: c.csv, key: [id], changed_at: ch, columns: {id: int, city: text, ch: date}}
          e: {file: e.csv, key: [id], changed_at: ch, columns: {id: int, city: text, ch: date}}
        dimensions:
          dim_c: {from: c, key: [id], type2: [city]}
        """;
    warehouse.project(project);
    warehouse
        .file("c.csv", "id,city,ch", "1,A,2024-01-01", "1,B,2024-02-01", "2,Z,2024-01-01")
        .file("e.csv", "id,city,ch", "1,B,2024-03-01")
        .load("2024-04-01");
    warehouse.project(project.replace("from: c", "from: e"));
    warehouse.run("2024-04-02").exits(2, "1 stored row");
    warehouse.load("2024-04-02", "--allow", "dim_c");

    assertThat(
            warehouse.rows(
                "select id, city, is_deleted from dim_c where id > 0 order by id, valid_from"))
        .containsExactly("1,A,false", "1,B,false", "2,Z,false");
  }

  @OnEveryEngine
  void aLookupAddedToADatedDimensionOpensNoVersion(TestWarehouse warehouse) {
    String project =
        """
        sources:
          r: {file: r.csv, key: [rid], columns: {rid: int, rn: text}}
          b: {file: in/*.csv, load: delta, key: [id], changed_at: ch, columns: {id: int, rid: int, city: text, ch: date}}
        dimensions:
          dim_b: {from: b, key: [id], type2: [city]}
        """;
    warehouse.project(project);
    warehouse
        .file("r.csv", "rid,rn", "1,One", "2,Two")
        .file(
            "in/1.csv",
            "id,rid,city,ch",
            "1,1,A,2024-01-01",
            "1,2,A,2024-02-01",
            "1,2,B,2024-03-01")
        .load("2024-04-01");
    warehouse.project(
        project.replace(
            "type2: [city]", "type2: [city, rn], lookups: {r: {by: [rid], take: [rn]}}"));
    warehouse.load("2024-04-02");

    assertThat(warehouse.rows("select city from dim_b where id = 1 order by valid_from"))
        .containsExactly("A", "B");
  }
}
