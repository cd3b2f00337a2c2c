package dev.starloom.load.dimension;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.TestWarehouse;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Random changes of three systems, in random order and batches, give the history that a plain
 * replay gives, and the same as one load of them all.
 */
class SeveralSourcesPropertyTest {
  private static final int SYSTEMS = 3;
  private static final int MEMBERS = 6;
  private static final int DAYS = 20;
  private static final int NIGHTS = 4;
  private static final String PROJECT =
      """
      defaults:
        files: {load: delta, key: [id], changed_at: day, deleted_when: op = 'D',
                columns: {id: int, day: date, op: text, a: text, b: text}}
      sources:
        s0: {file: "s0/*.csv"}
        s1: {file: "s1/*.csv"}
        s2: {file: "s2/*.csv"}
        sales: {file: sales.csv, load: full, changed_at: , deleted_when: , columns: {id: int, m: int, day: date}}
      dimensions:
        dim_m:
          from:
            s0: {derive: {m: id}}
            s1: {derive: {m: id - 100}}
            s2: {derive: {m: id}, where: "a is distinct from 'z'"}
          prefer: {b: [s2]}
          key: [m]
          type2: [a, b]
      facts:
        fact_sale: {from: sales, key: [id], time: day, references: {m: {dimension: dim_m, by: [m]}}}
      """;
  private static final String HISTORY =
      "select m, a, b, valid_from, is_deleted from dim_m where m_sk > 0 and not is_inferred order by 1, 4";
  private static final String SALES =
      "select id, m, a, b, valid_from from fact_sale join dim_m using (m_sk) order by 1";

  private record Change(int system, int member, int day, boolean isDelete, String a, String b) {
    String line() {
      return "%s,%s,%s,%s,%s"
          .formatted(member + (system == 1 ? 100 : 0), dateOf(day), isDelete ? "D" : "U", a, b);
    }

    boolean isPresent() {
      return !isDelete && !(system == 2 && a.equals("z"));
    }
  }

  private static String dateOf(int day) {
    return LocalDate.of(2024, 1, 1).plusDays(day).toString();
  }

  @OnEveryEngine
  void orderOfArrivalDoesNotMatterAndIncrementalEqualsRecomputed(TestWarehouse template)
      throws IOException {
    int first = Integer.getInteger("seed", 1);
    for (int seed = first; seed < first + Integer.getInteger("seeds", 1); seed++) {
      Random random = new Random(seed);
      List<Change> changes = changesFrom(random);
      List<String> expected = replay(changes);
      try (TestWarehouse nightly = new TestWarehouse(template.engine());
          TestWarehouse atOnce = new TestWarehouse(template.engine())) {
        Collections.shuffle(changes, random);
        load(nightly, changes, NIGHTS);
        Collections.shuffle(changes, random);
        load(atOnce, changes, 1);

        assertThat(nightly.rows(HISTORY)).as("seed " + seed).isEqualTo(expected);
        assertThat(atOnce.rows(HISTORY)).as("seed " + seed).isEqualTo(expected);
        assertThat(nightly.rows(SALES)).as("seed " + seed).isEqualTo(atOnce.rows(SALES));
        nightly.assertSound();
      }
    }
  }

  private static List<Change> changesFrom(Random random) {
    List<String> values = List.of("", "x", "y", "z");
    List<Change> changes = new ArrayList<>();
    for (int system = 0; system < SYSTEMS; system++) {
      for (int member = 0; member < MEMBERS; member++) {
        for (int day = 0; day < DAYS; day++) {
          if (random.nextInt(6) == 0) {
            changes.add(
                new Change(
                    system,
                    member,
                    day,
                    random.nextInt(3) == 0,
                    values.get(random.nextInt(values.size())),
                    values.get(random.nextInt(values.size()))));
          }
        }
      }
    }
    return changes;
  }

  private static void load(TestWarehouse warehouse, List<Change> changes, int nights) {
    Stream<String> sales =
        IntStream.range(0, MEMBERS * DAYS)
            .mapToObj(id -> id + "," + id % MEMBERS + "," + dateOf(id / MEMBERS));
    warehouse.project(PROJECT).file("sales.csv", "id,m,day", sales.collect(joining("\n")));
    for (int night = 0; night < nights; night++) {
      List<Change> batch =
          changes.subList(night * changes.size() / nights, (night + 1) * changes.size() / nights);
      for (int system = 0; system < SYSTEMS; system++) {
        List<String> lines = new ArrayList<>(List.of("id,day,op,a,b"));
        for (Change change : batch) {
          if (change.system() == system) {
            lines.add(change.line());
          }
        }
        warehouse.file("s" + system + "/" + night + ".csv", lines.toArray(String[]::new));
      }
      warehouse.load(dateOf(DAYS + night));
    }
  }

  /** The versions, worked out day by day. */
  private static List<String> replay(List<Change> changes) {
    List<String> versions = new ArrayList<>();
    for (int member = 0; member < MEMBERS; member++) {
      Map<Integer, Change> present = new HashMap<>();
      String values = null;
      boolean wasDeleted = false;
      for (int day = 0; day < DAYS; day++) {
        for (Change change : changes) {
          if (change.member() == member && change.day() == day) {
            present.compute(change.system(), (system, old) -> change.isPresent() ? change : null);
          }
        }
        String now =
            present.isEmpty()
                ? values
                : firstOf(present, Change::a, 0, 1, 2) + "," + firstOf(present, Change::b, 2, 0, 1);
        if (now != null && (!now.equals(values) || present.isEmpty() != wasDeleted)) {
          String from = values == null ? "1900-01-01" : dateOf(day);
          values = now;
          wasDeleted = present.isEmpty();
          versions.add(member + "," + values + "," + from + "," + wasDeleted);
        }
      }
    }
    return versions;
  }

  private static String firstOf(
      Map<Integer, Change> present, Function<Change, String> column, Integer... systems) {
    return Stream.of(systems)
        .filter(present::containsKey)
        .map(present::get)
        .map(column)
        .filter(value -> !value.isEmpty())
        .findFirst()
        .orElse("");
  }
}
