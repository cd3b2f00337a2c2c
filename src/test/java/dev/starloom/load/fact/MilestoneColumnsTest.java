package dev.starloom.load.fact;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.TestWarehouse;

class MilestoneColumnsTest {
  private static final String ORDERS =
      """
      sources:
        orders: {file: o.csv, load: full, key: [id],
                 columns: {id: int, placed_at: date, ship_time: timestamp, amount: int}}
      dimensions:
        dim_date: {calendar: {}}
      facts:
        fact_order:
          kind: accumulating
          from: orders
          key: [id]
          time: placed_at
          milestones: {placed: {at: placed_at}, shipped: {at: ship_time}}
          lags: {days_to_ship: {from: placed, to: shipped}}
          references: {shipped: {dimension: dim_date, by: [shipped_at]}}
          measures: [amount]
      """;
  private static final String HEADER = "id,placed_at,ship_time,amount";
  private static final String ROWS =
      "select id, placed_at, shipped_at, days_to_ship, shipped_sk, amount from fact_order order by 1";

  @OnEveryEngine
  void oneRowWithSeveralDatesIsAnAccumulatingSnapshot(TestWarehouse warehouse) {
    warehouse
        .project(ORDERS)
        .file("o.csv", HEADER, "1,2024-03-01,2024-03-04 10:00:00,40", "2,2024-03-03,,15")
        .load("2024-03-05");
    assertThat(warehouse.rows(ROWS))
        .containsExactly("1,2024-03-01,2024-03-04 10:00:00,3,20240304,40", "2,2024-03-03,,,-1,15");

    warehouse
        .file("o.csv", HEADER, "1,2024-03-01,,40", "2,2024-03-03,2024-03-08 09:00:00,16")
        .load("2024-03-09");
    assertThat(warehouse.rows(ROWS))
        .containsExactly("1,2024-03-01,,,-1,40", "2,2024-03-03,2024-03-08 09:00:00,5,20240308,16");
    warehouse.assertSound();
  }

  @OnEveryEngine
  void itNeedsNoTimeButDatesAndOneRowForPlainMeasures(TestWarehouse warehouse) {
    warehouse
        .project(ORDERS.replace("at: ship_time", "at: amount"))
        .command("validate")
        .exits(2, "date or timestamp column as the time of shipped");
    warehouse
        .project(ORDERS.replace("load: full, key: [id],", "load: full,"))
        .command("validate")
        .exits(2, "each measure needs a function");
    warehouse
        .project(ORDERS.replace("time: placed_at", ""))
        .file("o.csv", HEADER, "2,2024-03-03,,15")
        .load("2024-03-05");
    assertThat(warehouse.rows(ROWS)).containsExactly("2,2024-03-03,,,-1,15");
  }
}
