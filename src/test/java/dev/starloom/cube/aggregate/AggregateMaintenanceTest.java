package dev.starloom.cube.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.cube.OpenCubes;
import dev.starloom.cube.Shop;
import dev.starloom.cube.model.CubeModelTest;
import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.Slow;
import dev.starloom.testing.TestWarehouse;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Choosing, rebuilding and dropping aggregates. */
class AggregateMaintenanceTest {
  private static final String TOTAL = "SELECT [Store].[Place].[Country].Members ON 0 FROM Shop";

  private static List<String> aggregateTables(TestWarehouse warehouse) {
    return warehouse.tablesIn("starloom").stream().filter(name -> name.startsWith("agg_")).toList();
  }

  @OnEveryEngine
  void aFactThatGrowsLargeGetsAggregatesByItself(TestWarehouse warehouse) {
    Shop.write(warehouse, "cubes: {Shop: {facts: [fact_sales]}}").load("2024-05-01");
    assertThat(aggregateTables(warehouse)).isEmpty();

    Shop.sell(
            warehouse,
            IntStream.range(10, 100_010)
                .mapToObj(
                    i ->
                        "%s,%s,,%s,Tea,buyer%s,%s,0.01"
                            .formatted(
                                i,
                                LocalDate.of(2023, 1, 1).plusDays(i % 400),
                                1 + i % 3,
                                i,
                                i % 7 == 0 ? "web" : "till"))
                .toArray(String[]::new))
        .load("2024-05-02");

    if (warehouse.engine() == TestWarehouse.Engine.POSTGRES) {
      assertThat(
              warehouse.rows(
                  "select reltuples > 90000 from pg_class where oid = 'public.fact_sales'::regclass"))
          .as("planned on its eight rows, building the aggregates takes minutes")
          .containsExactly("true");
    }
    assertThat(warehouse.rows("select row_count from starloom.aggregates"))
        .isNotEmpty()
        .allSatisfy(rows -> assertThat(Long.parseLong(rows)).isLessThan(4000));
    assertThat(warehouse.command("plan", "--format", "csv").out())
        .endsWith("aggregates,cube,keep up for Shop\n");
    try (OpenCubes cubes = new OpenCubes(warehouse.folder())) {
      String pivot =
          "SELECT [Sales].[Channel].Members ON 0, [Date].[Calendar].[Month].Members * [Store].[Country].Members ON 1 FROM Shop";
      assertThat(cubes.sources(pivot)).singleElement().asString().contains("aggregate");
      assertThat(cubes.rows(pivot)).isEqualTo(cubes.rowsFromFacts(pivot));
      assertThat(
              cubes.rows(
                  "WITH MEMBER X AS Sum(Head([Sales].[Buyer].Children, 20000), [Sales Count]) SELECT X ON 0 FROM Shop"))
          .as("more members than a statement names: ann has four sales and bob two")
          .containsExactly("20004");
      assertThat(cubes.sources("SELECT FROM Shop WHERE [Sales].[Buyer].[ann]"))
          .containsExactly("cells from table fact_sales");
    }
  }

  @OnEveryEngine
  @Slow
  void aLargeFactGetsBitmapsForItsDistinctCounts(TestWarehouse warehouse) {
    Shop.write(warehouse, Shop.CUBE);
    // Each buyer buys in one month only, 20 times.
    Shop.sell(
            warehouse,
            IntStream.range(0, 100_000)
                .mapToObj(
                    i ->
                        "%s,2022-%02d-01,,%s,Tea,buyer%s,web,1"
                            .formatted(10 + i, 1 + i % 10, 1 + i % 3, i % 5000))
                .toArray(String[]::new))
        .load("2024-05-01");
    try (OpenCubes cubes = new OpenCubes(warehouse.folder())) {
      String months =
          "SELECT Buyers ON 0, Head([Date].[Calendar].[Month].Members, 2) ON 1 FROM Shop";
      String countries =
          "SELECT Buyers ON 0, {[Store].[Place].[All], [Store].[Place].[Norway]} ON 1 FROM Shop WHERE [Date].[Calendar].[2022]";
      assertThat(cubes.rows(months)).hasSize(2).allMatch(row -> row.endsWith(",500"));
      assertThat(cubes.rows(countries)).hasSize(2).allMatch(row -> row.endsWith(",5000"));
      for (String mdx : List.of(months, countries)) {
        assertThat(cubes.sources(mdx)).isNotEmpty().allMatch(source -> source.contains("bitmap"));
      }
    }
  }

  @OnEveryEngine
  void rebuildRepairsThemAndARemovedCubeTakesThemAlong(TestWarehouse warehouse) {
    String sums =
        Shop.load(warehouse)
            .rows("select name from starloom.aggregates where parts like 'count%'")
            .get(0);
    warehouse.tamper("update starloom." + sums + " set v2 = 0");
    assertThat(CubeModelTest.mdx(warehouse, TOTAL)).endsWith("0.00,0.00");

    warehouse.command("rebuild", "Shop").exits(0);
    assertThat(CubeModelTest.mdx(warehouse, TOTAL)).endsWith("59.30,196.00");

    warehouse.project(Shop.TABLES).command("run").exits(0);
    assertThat(aggregateTables(warehouse)).isEmpty();
  }

  @OnEveryEngine
  void failedAndPartialRunsLeaveThemEqualToTheFacts(TestWarehouse warehouse) {
    Shop.write(warehouse, Shop.CUBE).load("2024-05-01", "--select", "fact_sales");
    warehouse.command("mdx", TOTAL).exits(1, "fact_stock", "not loaded yet");
    warehouse.load("2024-05-02");

    Shop.sell(warehouse, "9,2024-04-03,,1,Tea,eve,web,1.00")
        .file("stock.csv", "store,counted,units", "1,never,1");
    warehouse.run("2024-05-03").exits(1);
    assertThat(CubeModelTest.mdx(warehouse, TOTAL)).endsWith("59.30,196.00");
    warehouse.run("2024-05-04", "--keep-going").exits(1);
    assertThat(CubeModelTest.mdx(warehouse, TOTAL)).endsWith("60.30,196.00");
  }

  @OnEveryEngine
  void loadsAppendToAGroupUntilItIsCompacted(TestWarehouse warehouse) {
    warehouse.project(
        """
        sources: {w: {file: w.csv, key: [id], columns: {id: int, units: int}}}
        facts: {f: {from: w, key: [id], measures: [units]}}
        cubes: {C: {facts: [f], aggregates: {total: []}}}
        """);
    List<String> sizes = new ArrayList<>();
    for (int day = 1; day <= 4; day++) {
      warehouse.file("w.csv", "id,units", "1," + day).load("2024-01-0" + day);
      assertThat(CubeModelTest.mdx(warehouse, "SELECT FROM C")).endsWith(String.valueOf(day));
      sizes.addAll(
          warehouse.rows("select count(*) from starloom." + aggregateTables(warehouse).get(0)));
    }
    assertThat(sizes).containsExactly("1", "2", "3", "1");
  }

  @OnEveryEngine
  void aMissingValueThatIsFilledInCanBeTheGreatest(TestWarehouse warehouse) {
    warehouse
        .project(
            """
        sources: {w: {file: w.csv, key: [id], columns: {id: int, units: int}}}
        facts: {f: {from: w, key: [id], measures: [units]}}
        cubes: {C: {measures: {Most: {fact: f, max: units}}, aggregates: {total: []}}}
        """)
        .file("w.csv", "id,units", "1,3", "2,")
        .load("2024-01-01");
    warehouse.file("w.csv", "id,units", "1,3", "2,8").load("2024-01-02");
    assertThat(CubeModelTest.mdx(warehouse, "SELECT FROM C")).endsWith("8");
  }

  @OnEveryEngine
  void aDoubleThatLeavesTakesNothingElseWithIt(TestWarehouse warehouse) {
    warehouse
        .project(
            """
            sources: {w: {file: w.csv, load: full, key: [id], columns: {id: int, weight: double}}}
            facts: {f: {from: w, key: [id], measures: [weight]}}
            cubes: {C: {facts: [f], aggregates: {total: []}}}
            """)
        .file("w.csv", "id,weight", "1,0.25", "2,1e30")
        .load("2024-01-01");
    warehouse.file("w.csv", "id,weight", "1,0.25").load("2024-01-02");
    assertThat(CubeModelTest.mdx(warehouse, "SELECT FROM C")).endsWith("0.25");
  }
}
