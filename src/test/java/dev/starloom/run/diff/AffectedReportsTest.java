package dev.starloom.run.diff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.TestWarehouse;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The reports that a diff names. It takes its run back, so the tests share a warehouse. */
class AffectedReportsTest {
  private static final String PROJECT =
      """
      sources:
        s: {file: s.csv, key: [id], load: full, columns: {id: int, shop: int, a: int, b: int, kind: text}}
        t: {file: t.csv, key: [id], columns: {id: int, region: text, city: text, owner: text, note: text, boss: int, sign: text}}
      dimensions:
        dim_shop: {from: t, key: [id], type1: [region, city, owner, note, boss, sign]}
      facts:
        f: {from: s, key: [id], references: {shop: {dimension: dim_shop, by: [shop]}}, measures: [a, b], attributes: [kind]}
      views:
        v: {sql: select id from s}
      cubes:
        Sales:
          measures:
            A: {fact: f, sum: a}
            B: {fact: f, sum: b}
            Cash: {fact: f, sum: a, where: kind = 'cash'}
            Double: {formula: "[Measures].[B] * 2"}
            Next: {formula: "[Measures].[A].NextMember"}
          dimensions:
            Shop: {role: shop, hide: [note, boss, sign], hierarchies: {Place: {Region: region, City: city}}}
        Signed:
          measures: {A: {fact: f, sum: a}}
          dimensions:
            Shop: {role: shop, hide: ["*"], parent_child: {Chain: {parent: boss, sign: sign}}}
      roles:
        ann: {cubes: {Sales: {Shop.Owner: [Ann]}}}
      reports:
        total: {sections: [{pivot: {cube: Sales}}]}
        cash: {sections: [{pivot: {cube: Sales, measures: [Cash]}}]}
        double: {sections: [{pivot: {cube: Sales, measures: [Double]}}]}
        next: {sections: [{pivot: {cube: Sales, measures: [Next]}}]}
        regions: {sections: [{pivot: {cube: Sales, rows: [Shop.Place.Region]}}]}
        filtered: {sections: [{pivot: {cube: Sales, filters: {Shop.Place.City: [Oslo]}}}]}
        signed: {sections: [{pivot: {cube: Signed}}]}
        children: {sections: [{mdx: "select Order([Shop].[Place].[Region].[North].Children, [Measures].[A], DESC) on 0 from Sales"}]}
        spelt: {sections: [{mdx: "select StrToMember('[Measures].' + '[B]') on 0 from Sales"}]}
        count: {sections: [{sql: select count(*) as n from f}]}
        kinds: {sections: [{sql: select count(*) as n from f where kind = 'cash'}]}
        unlike: {sections: [{sql: select count(*) as n from (select distinct * from f) as d}]}
        notes: {sections: [{sql: select note from dim_shop}]}
        archived: {sections: [{sql: select count(*) as n from archive.f}]}
        all_of_v: {sections: [{sql: select * from v}]}
        ids_of_v: {sections: [{sql: select id from v}]}
      """;
  private static final String SALES = "id,shop,a,b,kind";
  private static final String SHOPS = "id,region,city,owner,note,boss,sign";

  private static TestWarehouse warehouse;

  @BeforeAll
  static void load() {
    warehouse = new TestWarehouse(TestWarehouse.Engine.DUCKDB);
    asLoaded().load("2024-03-01");
  }

  @AfterAll
  static void remove() throws IOException {
    warehouse.close();
  }

  private static TestWarehouse asLoaded() {
    return warehouse
        .project(PROJECT)
        .file("s.csv", SALES, "1,1,10,20,cash")
        .file("t.csv", SHOPS, "1,North,Oslo,Ann,new,,+");
  }

  @BeforeEach
  void undoEdits() {
    asLoaded();
  }

  /** Without the one that reads a table of which lineage knows nothing, and so is always named. */
  private static List<String> affected() {
    List<String> named =
        warehouse
            .command("plan", "--diff")
            .exits(0)
            .out()
            .lines()
            .filter(line -> line.startsWith("Reports affected: "))
            .flatMap(line -> Stream.of(line.replaceAll(".*: |[.]$", "").split(", ")))
            .toList();
    assertThat(named).contains("archived");
    return named.stream().filter(name -> !name.equals("archived")).toList();
  }

  @Test
  void aMeasuresColumnAffectsWhatCanReachThatMeasure() {
    warehouse.file("s.csv", SALES, "1,1,10,21,cash");
    assertThat(affected()).containsExactly("double", "next", "spelt", "unlike");
  }

  @Test
  void aConditionsColumnIsRead() {
    warehouse.file("s.csv", SALES, "1,1,10,20,card");
    assertThat(affected()).containsExactly("cash", "next", "spelt", "kinds", "unlike");
  }

  @Test
  void aLevelAffectsWhatFiltersByItOrCanNavigateToIt() {
    warehouse.file("t.csv", SHOPS, "1,North,Bergen,Ann,new,,+");
    assertThat(affected()).containsExactly("filtered", "children", "spelt");
  }

  @Test
  void aRolesLevelAffectsEveryReportOfItsCube() {
    warehouse.file("t.csv", SHOPS, "1,North,Oslo,Bob,new,,+");
    assertThat(affected())
        .containsExactly(
            "total", "cash", "double", "next", "regions", "filtered", "children", "spelt");
  }

  @Test
  void aSignAffectsTotalsThatDoNotNameItsHierarchy() {
    warehouse.file("t.csv", SHOPS, "1,North,Oslo,Ann,old,,-");
    assertThat(affected()).containsExactly("signed", "spelt", "notes");
  }

  @Test
  void aNewRowAffectsWhatReadsItsTable() {
    warehouse.file("s.csv", SALES, "1,1,10,20,cash", "2,1,0,0,cash");
    assertThat(affected()).contains("total", "count", "ids_of_v").doesNotContain("notes");
  }

  @Test
  void aReportOnAnUntracedTableIsNamedThoughNoModelChanges() {
    assertThat(affected()).isEmpty();
  }

  @Test
  void aDroppedViewAffectsWhatStillReadsIt() {
    warehouse.project(PROJECT.replace("views:\n  v: {sql: select id from s}\n", ""));
    assertThat(affected()).containsExactly("all_of_v", "ids_of_v");
  }

  @Test
  void aViewsNewColumnAffectsAStar() {
    warehouse.project(PROJECT.replace("select id from s", "'select id, a from s'"));
    assertThat(affected()).containsExactly("all_of_v");
  }
}
