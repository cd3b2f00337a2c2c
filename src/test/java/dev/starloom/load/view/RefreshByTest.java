package dev.starloom.load.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.TestWarehouse;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Each query has the columns {@code day} and {@code n}, and is refreshed by the first. */
class RefreshByTest {
  private static final String HEADER = "id,day,amount";

  private static void loadFirstDays(TestWarehouse warehouse, List<String> queries) {
    warehouse.project(
        """
        sources:
          moves: {file: m.csv, load: delta, key: [id], columns: {id: int, day: date, amount: int}}
          days: {file: d.csv, columns: {d: date}}
        views:
        """
            + IntStream.range(0, queries.size())
                .mapToObj(
                    i ->
                        "  v%d: {sql: \"%s\", refresh_by: {day: {moves: day}}}\n"
                            .formatted(i, queries.get(i)))
                .collect(Collectors.joining()));
    warehouse.file("d.csv", "d", "2023-01-01", "2023-01-02", "2023-01-03");
    warehouse.file("m.csv", HEADER, "1,2023-01-01,1", "3,2023-01-03,4").load("2023-02-01");
  }

  private static void loadDayBetween(TestWarehouse warehouse) {
    warehouse.file("m.csv", HEADER, "2,2023-01-02,8").load("2023-02-02");
  }

  @OnEveryEngine
  void aQueryThatLooksAcrossValuesIsRecomputedWhole(TestWarehouse warehouse) {
    loadFirstDays(
        warehouse,
        List.of(
            "select day, (select sum(amount) from moves) as n from moves",
            "with total as (select sum(amount) as n from moves) select day, n from moves, total",
            "select day, n from moves cross join (select sum(amount) as n from moves) as t",
            "select day, amount as n from moves where amount >= (select avg(amount) from moves)",
            "select day, (select sum(amount) from moves b where b.day <= a.day) as n from moves a",
            "select a.day, sum(b.amount) as n from moves a join moves b on b.day <= a.day group by 1",
            "select a.day, b.amount as n from moves a left join moves b on b.day = a.day - 1",
            "select day, sum(amount) as n from moves group by rollup (day)",
            "select day, amount as n from moves union all select null, sum(amount) from moves",
            "select max(day) as day, sum(amount) as n from moves",
            "select cast(date_trunc('month', day) as date) as day, sum(amount) as n from moves group by 1",
            // Spark has no DISTINCT ON.
            warehouse.engine() == TestWarehouse.Engine.SPARK
                ? "select max_by(day, amount) as day, max(amount) as n from moves group by id > 0"
                : "select distinct on (id > 0) day, amount as n from moves order by id > 0, amount desc",
            "select day, sum(amount) over w as n from moves window w as (order by day)",
            "select day, amount as n from moves order by amount desc limit 1"));
    loadDayBetween(warehouse);

    assertThat(warehouse.rows("select n from v0")).containsExactly("13", "13", "13");
    warehouse.assertSound();
  }

  @OnEveryEngine
  void aQueryThatKeepsValuesApartIsRecomputedInPart(TestWarehouse warehouse) {
    List<String> queries =
        List.of(
            "select day, sum(amount) over (partition by day) as n from moves",
            "select day, (select sum(amount) from moves b where b.day = a.day) as n from moves a",
            "select day, (select count(*) from days) as n from moves",
            "with t as (select day as d, sum(amount) as n from moves group by d) select day, n from moves, t where d = day",
            "select day, n from moves join (select day, sum(amount) as n from moves group by 1) as t using (day)",
            "select coalesce(a.day, b.day) as day, a.amount as n from moves a full join moves b on a.day = b.day",
            "select d as day, count(id) as n from days left join moves on day = d group by d",
            "select cast(date_trunc('day', day) as date) as day, sum(amount) as n from moves group by 1",
            "select day, amount as n from moves union all select day, -amount from moves");
    loadFirstDays(warehouse, queries);
    for (int i = 0; i < queries.size(); i++) {
      warehouse.tamper("update v" + i + " set n = 99");
    }
    loadDayBetween(warehouse);

    for (int i = 0; i < queries.size(); i++) {
      assertThat(warehouse.rows("select distinct day, n = 99 from v" + i + " order by 1"))
          .as(queries.get(i))
          .containsExactly("2023-01-01,true", "2023-01-02,false", "2023-01-03,true");
    }
  }
}
