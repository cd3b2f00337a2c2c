package dev.starloom.cubesql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.cube.Cubes;
import dev.starloom.cube.OpenCubes;
import dev.starloom.cube.query.CubeReader;
import dev.starloom.engine.Row;
import dev.starloom.project.spec.Role;
import dev.starloom.testing.Bakery;
import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.TestProcess;
import dev.starloom.testing.TestWarehouse;
import java.util.ArrayList;
import java.util.List;

class TopGroupsTest {
  /** Each has its measures, its filter and its order. */
  private static final String QUERIES =
      """
      sum(amount) as m | true | m desc, 1, 2
      sum(amount) as m | year = 2024 | m, 1 desc
      measure(mean) as m, sum(amount) | date > date '2024-01-09' | m desc nulls last, 1, 2
      sum(budget) as m, sum(amount) | good <> 'Bun' | m desc, 1, 2
      """;

  @OnEveryEngine
  void theWarehouseRanksManyGroupsAsTheWholeResultDoes(TestWarehouse warehouse) {
    Bakery.load(warehouse);
    Bakery.sales(warehouse, "10,2024-05-06,1,Rye,64", "11,2024-05-06,2,Rye,64").load("2025-04-02");
    try (OpenCubes open = new OpenCubes(warehouse.folder())) {
      CubeSql cubeSql = new CubeSql(TestProcess.WAREHOUSES, open.project().zone());
      for (Role role : List.of(Role.VIEWER, Role.named(open.project().definition(), "north"))) {
        for (String line : QUERIES.lines().toList()) {
          String all =
              "select date, shop, good, town, %s from cube.bakery where %s group by 1, 2, 3, 4 order by %s"
                  .formatted((Object[]) line.split("\\|", -1));
          List<Row> whole =
              open.cubes().read(role, Cubes.DEFAULT_TIMEOUT, reader -> rows(cubeSql, reader, all));

          assertThat(
                  open.cubes()
                      .<List<Row>>read(
                          role,
                          Cubes.DEFAULT_TIMEOUT,
                          reader -> rows(cubeSql, reader, all + " limit 2 offset 1")))
              .as(all)
              .isEqualTo(whole.subList(1, 3));
        }
      }
      assertThat(
              open.<List<String>>read(
                  reader -> {
                    rows(
                        cubeSql,
                        reader,
                        "select date, shop, good, sum(amount) from cube.bakery group by 1, 2, 3 order by 4 desc limit 1");
                    return reader.executedSql().stream()
                        .map(each -> each.purpose() + ": " + each.rows())
                        .filter(text -> text.matches("(the first tuples|cells).*"))
                        .toList();
                  }))
          .hasSize(2)
          .allMatch(text -> text.endsWith(": 1"));
    }
  }

  private static List<Row> rows(CubeSql cubeSql, CubeReader reader, String sql) {
    List<Row> rows = new ArrayList<>();
    cubeSql.run(reader, sql, List.of(), rows::add);
    return rows;
  }
}
