package dev.starloom.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.TestWarehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

class TwoWeeksTest {
  private static final String PROJECT =
      """
      timezone: America/New_York
      sources:
        customers: {file: customers.csv, key: id, cursor: modified, lookback: 25h, columns: {id: int, city: text, modified: timestamp}}
        sales: {file: "inbox/*.csv", load: delta, key: id, columns: {id: int, customer: int, at: timestamp, amount: int}}
      dimensions:
        dim_customer: {from: customers, key: id, type2: [city]}
      facts:
        fact_sale: {from: sales, key: id, time: at, measures: amount, references: {customer: {dimension: dim_customer, by: customer}}}
      schedules:
        nightly: {cron: "30 2 * * *", retries: 2, backoff: 30m}
        weekly: {cron: "30 2 * * SUN", full: true}
      """;

  private final Map<Integer, String> customers =
      new TreeMap<>(Map.of(1, "Oslo,2024-03-01", 2, "Rome,2024-03-01", 3, "Lima,2024-03-01"));

  /** Each day has one sale to customer 1, for the number of the day. */
  private void trade(TestWarehouse warehouse, int day, Object amount) {
    warehouse.file(
        "inbox/%02d.csv".formatted(day),
        "id,customer,at,amount",
        "%d,1,2024-03-%02d 12:00,%s".formatted(day, day, amount));
    warehouse.file(
        "customers.csv",
        Stream.concat(
                Stream.of("id,city,modified"),
                customers.entrySet().stream().map(row -> row.getKey() + "," + row.getValue()))
            .toArray(String[]::new));
  }

  private static String noonAfter(int day) {
    return "2024-03-%02dT12:00".formatted(day + 1);
  }

  @OnEveryEngine
  void withARestartAFailureACollisionAndAClockChange(TestWarehouse warehouse) {
    List<String> followed = new ArrayList<>();
    try (Rig rig = new Rig(warehouse.project(PROJECT), "2024-03-04T12:00")) {
      rig.service.afterScheduledLoad(
          (project, schedules, report) ->
              followed.add(String.join("+", schedules) + " " + report.runId()));
      for (int day = 4; day <= 17; day++) {
        switch (day) {
          case 5 -> customers.put(1, "Porto,2024-03-05");
          case 6 -> customers.remove(2);
          case 12 -> customers.put(1, "Quito,2024-03-12");
          case 15 -> customers.remove(3);
          default -> {}
        }
        trade(warehouse, day, day == 7 ? "seven" : day);
        if (day == 7) {
          rig.playUntil("2024-03-08T03:30");
          trade(warehouse, day, day);
        }
        if (day == 11) {
          rig.close();
        } else if (day == 13) {
          rig.clock.set(rig.instantOf(noonAfter(day)));
          rig.start();
          // A second restart owes nothing.
          rig.close();
          rig.start();
        } else if (day != 12) {
          rig.playUntil(noonAfter(day));
        }
      }
      assertThat(rig.service.nextFirings())
          .extracting(Timetable.Firing::at)
          .containsExactly(rig.instantOf("2024-03-19T02:30"), rig.instantOf("2024-03-24T02:30"));
      assertThat(rig.journal())
          .contains(
              "nightly was absorbed",
              "makes up for it once",
              "tried again in 30m",
              "tried again in 1h");
    }

    assertThat(warehouse.rows("select schedule, as_of, status from starloom.runs order by run_id"))
        .containsExactly(
            "nightly,2024-03-05 02:30:00,succeeded",
            "nightly,2024-03-06 02:30:00,succeeded",
            "nightly,2024-03-07 02:30:00,succeeded",
            "nightly,2024-03-08 02:30:00,failed",
            "nightly,2024-03-08 03:00:00,failed",
            "nightly,2024-03-08 04:00:00,succeeded",
            "nightly,2024-03-09 02:30:00,succeeded",
            "weekly,2024-03-10 03:00:00,succeeded",
            "nightly,2024-03-11 02:30:00,succeeded",
            "nightly,2024-03-14 12:00:00,succeeded",
            "nightly,2024-03-15 02:30:00,succeeded",
            "nightly,2024-03-16 02:30:00,succeeded",
            "weekly,2024-03-17 02:30:00,succeeded",
            "nightly,2024-03-18 02:30:00,succeeded");
    assertThat(followed)
        .containsExactly(
            "nightly 1",
            "nightly 2",
            "nightly 3",
            "nightly 6",
            "nightly 7",
            "weekly+nightly 8",
            "nightly 9");
    assertThat(
            warehouse.rows(
                "select id, city, valid_from, is_deleted from dim_customer where id > 0 order by"
                    + " id, valid_from"))
        .containsExactly(
            "1,Oslo,1900-01-01,false",
            "1,Porto,2024-03-06 02:30:00,false",
            "1,Quito,2024-03-14 12:00:00,false",
            "2,Rome,1900-01-01,false",
            "2,Rome,2024-03-10 03:00:00,true",
            "3,Lima,1900-01-01,false",
            "3,Lima,2024-03-17 02:30:00,true");
    assertThat(
            warehouse.rows(
                "select city, count(*), sum(amount) from fact_sale join dim_customer using"
                    + " (customer_sk) group by city order by city"))
        .containsExactly("Oslo,2,9", "Porto,8,76", "Quito,4,62");
    assertThat(warehouse.rows("select kind from starloom.alerts")).isEmpty();
    warehouse.assertSound();
  }
}
