package dev.starloom.run.diff;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.starloom.testing.TestWarehouse;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Over random nights and edits, a diff says what the real run then does. */
class DiffPropertyTest {
  /** Each table's key. */
  private static final Map<String, List<String>> KEYS =
      Map.of(
          "dim_shop", List.of("shop_sk"),
          "fact_sale", List.of("id"),
          "fact_line", List.of(),
          "fact_shop", List.of("shop"),
          "large", List.of());

  private static final String[] ALLOWING = {
    "--allow", "fact_sale,fact_line,dim_shop", "--allow-deletes"
  };

  private final Map<Integer, String> shops = new TreeMap<>();
  private final Map<Integer, String> sales = new TreeMap<>();
  private int rate = 2;
  private int least = 0;
  private boolean hasTax;

  @ParameterizedTest
  @MethodSource("dev.starloom.testing.Seeds#onceOnEveryEngine")
  void aDiffIsWhatTheRunDoes(TestWarehouse warehouse, int seed) throws IOException {
    Random random = new Random(seed);
    Map<String, List<JsonNode>> before = new HashMap<>();
    for (int night = 1; night <= 6; night++) {
      change(warehouse, random, night);
      String asOf = "2024-03-0" + night;
      JsonNode diff =
          json(
              warehouse.command(
                  "plan",
                  Stream.concat(
                          Stream.of("--diff", "--as-of", asOf, "--format", "json"),
                          Stream.of(ALLOWING))
                      .toArray(String[]::new)));
      warehouse.load(asOf, ALLOWING);

      for (String table : KEYS.keySet()) {
        List<JsonNode> after =
            json(warehouse.command("sql", "--format", "json", "select * from " + table))
                .valueStream()
                .toList();
        JsonNode said =
            diff.get("tables")
                .valueStream()
                .filter(each -> each.get("name").asText().equals(table))
                .findFirst()
                .orElse(new ObjectMapper().createObjectNode());
        assertSaysSo(said, before.getOrDefault(table, List.of()), after, table, night);
        before.put(table, after);
      }
    }
  }

  private static JsonNode json(TestWarehouse.Outcome outcome) throws IOException {
    return new ObjectMapper().readTree(outcome.exits(0).out());
  }

  /** Every other night brings an edit, and every night new, changed and deleted rows. */
  private void change(TestWarehouse warehouse, Random random, int night) {
    if (night % 2 == 0) {
      rate += random.nextInt(2);
      least = 10 * random.nextInt(4);
      hasTax |= random.nextBoolean();
    }
    for (int i = 0; i < 4; i++) {
      shops.put(random.nextInt(5), "town" + random.nextInt(3) + ",name" + random.nextInt(3));
    }
    sales.remove(random.nextInt(20));
    for (int i = 0; i < 10; i++) {
      sales.put(
          random.nextInt(20),
          "%s,2024-03-0%s,%s"
              .formatted(
                  random.nextInt(7),
                  1 + random.nextInt(night),
                  random.nextInt(8) == 0 ? "" : random.nextInt(100)));
    }
    warehouse
        .file("shops.csv", linesOf("shop,town,name", shops))
        .file("sales.csv", linesOf("id,shop,day,amount", sales))
        .project(
            """
            sources:
              shops: {file: shops.csv, key: [shop], columns: {shop: int, town: text, name: text}}
              sales: {file: sales.csv, key: [id], load: full, columns: {id: int, shop: int, day: date, amount: int}}
            dimensions:
              dim_shop: {from: shops, key: [shop], type1: [name], type2: [town]}
            views:
              large: {sql: "select day, net from fact_sale where net > 60"}
            facts:
              fact_sale:
                from: sales
                key: [id]
                time: day
                derive: {net: amount * %1$s, tax: amount * 3}
                where: coalesce(amount, 50) >= %2$s
                references: {shop: {dimension: dim_shop, by: [shop]}}
                measures: [net%3$s]
              fact_line: {from: sales, derive: {net: amount * %1$s}, where: amount >= %2$s, measures: [net]}
              fact_shop: {kind: periodic, from: sales, key: [shop], measures: {net: sum(amount)}}
            """
                .formatted(rate, least, hasTax ? ", tax" : ""));
  }

  private static String[] linesOf(String header, Map<Integer, String> rows) {
    return Stream.concat(
            Stream.of(header),
            rows.entrySet().stream().map(row -> row.getKey() + "," + row.getValue()))
        .toArray(String[]::new);
  }

  private static void assertSaysSo(
      JsonNode said, List<JsonNode> before, List<JsonNode> after, String table, int night) {
    List<String> key = KEYS.get(table);
    List<JsonNode> removed = new ArrayList<>(before);
    Map<String, Long> columns = new TreeMap<>();
    long added = 0;
    long changed = 0;
    for (JsonNode row : after) {
      JsonNode old =
          removed.stream()
              .filter(
                  each ->
                      key.isEmpty()
                          ? each.equals(row)
                          : key.stream()
                              .allMatch(column -> each.get(column).equals(row.get(column))))
              .findFirst()
              .orElse(null);
      if (old == null) {
        added++;
        continue;
      }
      removed.remove(old);
      Set<String> differing = new TreeSet<>();
      row.forEachEntry(
          (column, value) -> {
            if (old.has(column) ? !old.get(column).equals(value) : !value.isNull()) {
              differing.add(column);
            }
          });
      differing.forEach(column -> columns.merge(column, 1L, Long::sum));
      changed += differing.isEmpty() ? 0 : 1;
    }
    String place = table + " on night " + night + ": " + said;
    assertThat(Stream.of("added", "changed", "removed").map(count -> said.path(count).asLong()))
        .as(place)
        .containsExactly(added, changed, (long) removed.size());
    Map<String, Long> saidColumns = new TreeMap<>();
    said.path("columns")
        .forEach(
            column -> saidColumns.put(column.get("name").asText(), column.get("rows").asLong()));
    assertThat(saidColumns).as(place).isEqualTo(columns);
    if (said.has("name")) {
      assertThat(said.get("rows_before").asInt()).as(place).isEqualTo(before.size());
      assertThat(said.get("totals").isEmpty()).as(place).isEqualTo(!table.startsWith("fact_"));
    }
    for (JsonNode total : said.path("totals")) {
      String measure = total.get("measure").asText();
      assertThat(new BigDecimal(total.get("before").asText("0")))
          .as(place)
          .isEqualByComparingTo(sumOf(before, measure));
      assertThat(new BigDecimal(total.get("after").asText()))
          .as(place)
          .isEqualByComparingTo(sumOf(after, measure));
    }
  }

  private static BigDecimal sumOf(List<JsonNode> rows, String column) {
    return BigDecimal.valueOf(rows.stream().mapToLong(row -> row.path(column).asLong()).sum());
  }
}
