package dev.starloom.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Loads of each table kind. {@code members} sets the size; there are ten facts to a member. */
record LoadScenarios(Workshop shop, long members, BiConsumer<String, Double> report) {
  private static final String DAY_ONE = "--as-of=2025-01-01";
  private static final String DAY_TWO = "--as-of=2025-01-02";
  private static final String MEMBER_COLUMNS =
      "name: text, street: text, town: text, zip: text, plan: text, state: text";
  private static final String MEMBERS =
      "members: {file: members.csv, key: [id], columns: {id: bigint, " + MEMBER_COLUMNS + "}}";
  private static final String DIMENSION =
      "dimensions: {dim_member: {from: members, key: [id], type2: '*'}}\n";
  private static final String SALES =
      "sales: {file: sales.csv, load: delta, key: [no], columns: {no: bigint, member: bigint, sold: timestamp, amount: 'decimal(12,2)'}}";
  private static final String FACT =
      "facts: {fact_sale: {from: sales, key: [no], time: sold, references: {member: {dimension: dim_member, by: [member]}}, measures: [amount]}}\n";

  /** Members of whom one in {@code movers} has a new street; 0 for none. */
  private String membersQuery(int movers) {
    return """
        select i as id, 'Member ' || draw(i, 1, 700000) as name, draw(i, 2, 900) || ' Long Lane, Flat ' || draw(i, 3, 4000) || %s as street,
          'Town ' || draw(i, 4, 40) as town, cast(10000 + draw(i, 5, 80000) as text) as zip, 'P' || draw(i, 6, 9) as plan, 'S' || draw(i, 7, 3) as state
        from range(%s) t(i)
        """
        .formatted(
            movers == 0 ? "''" : "case when i % " + movers + " = 0 then ' B' else '' end", members);
  }

  private String salesQuery(long count) {
    return "select i as no, draw(i, 8, %s) as member, timestamp '2022-01-01' + to_seconds(i * 94000000 // %s) as sold, cast(draw(i, 9, 900000) / 100 as decimal(12,2)) as amount from range(%s) t(i)"
        .formatted(members, count, count);
  }

  /** A first load, then a night in which one member in {@code movers} changes. */
  private void twoDays(String project, UnaryOperator<String> shaped, int movers, String table)
      throws IOException {
    shop.project(project);
    shop.generate("members.csv", shaped.apply(membersQuery(0)));
    report.accept("first load", shop.once("run", DAY_ONE));
    shop.generate("members.csv", shaped.apply(membersQuery(movers)));
    report.accept("night", shop.median("run", DAY_TWO));
    shop.expect(
        "select count(*) from " + table + " where not is_current", (members + movers - 1) / movers);
  }

  void dimension() throws IOException {
    twoDays("sources: {" + MEMBERS + "}\n" + DIMENSION, query -> query, 50, "dim_member");
    report.accept("plan", shop.median("plan"));
    report.accept("check", shop.median("check"));
  }

  void vault() throws IOException {
    String vault =
        "vault: {hubs: {h_member: {key: id, from: members}}, satellites: {s_member: {parent: h_member, from: members, attributes: '*'}}}";
    twoDays("sources: {" + MEMBERS + "}\n" + vault, query -> query, 50, "s_member");
  }

  void halfChanged() throws IOException {
    twoDays("sources: {" + MEMBERS + "}\n" + DIMENSION, query -> query, 2, "dim_member");
  }

  void textKeys() throws IOException {
    String project =
        ("sources: {" + MEMBERS + "}\n" + DIMENSION)
            .replace("key: [id]", "key: [land, id]")
            .replace("id: bigint", "land: text, id: text");
    twoDays(
        project,
        query ->
            "select 'L' || id % 7 as land, md5(cast(id as text)) as id, * exclude (id) from ("
                + query
                + ") order by 2",
        50,
        "dim_member");
  }

  /** A twentieth of the members, with 200 columns. */
  void wide() throws IOException {
    String more = IntStream.range(0, 193).mapToObj(i -> "c" + i + ": int, ").collect(joining());
    String values =
        IntStream.range(0, 193)
            .mapToObj(i -> ", draw(id, " + i + ", 1000) as c" + i)
            .collect(joining());
    new LoadScenarios(shop, members / 20, report)
        .twoDays(
            "sources: {" + MEMBERS.replace("name: text", more + "name: text") + "}\n" + DIMENSION,
            query -> "select *" + values + " from (" + query + ")",
            50,
            "dim_member");
  }

  /** 10,000 changes dated within the three years that the facts cover. */
  void lateChanges() throws IOException {
    shop.project(
        "sources: {"
            + MEMBERS.replace(
                "columns: {", "load: delta, changed_at: since, columns: {since: timestamp, ")
            + ", "
            + SALES
            + "}\n"
            + DIMENSION
            + FACT);
    shop.generate(
        "members.csv", "select *, timestamp '2020-01-01' as since from (" + membersQuery(0) + ")");
    shop.generate("sales.csv", salesQuery(members * 10));
    report.accept("first load", shop.once("run", DAY_ONE));
    long late = Math.min(10_000, members);
    shop.generate(
        "members.csv",
        "select *, timestamp '2022-01-01' + to_days(draw(id, 10, 1000)) as since from ("
            + membersQuery(1)
            + ") where id % "
            + members / late
            + " = 0 limit "
            + late);
    report.accept(late + " late changes", shop.median("run", DAY_TWO));
    shop.expect(
        "select count(*) from fact_sale join dim_member using (member_sk) where sold < valid_from or sold >= valid_to",
        0);
    shop.expect("select count(*) from dim_member where not is_current", late);
    report.accept("rebuild of the fact", shop.once("rebuild", DAY_TWO, "fact_sale"));
  }

  /** A hundredth of the members, with 100 dated versions each, and then one more in the middle. */
  void manyVersions() throws IOException {
    shop.project(
        "sources: {members: {file: members.csv, load: delta, key: [id], changed_at: since, columns: {id: int, town: text, since: date}}}\n"
            + DIMENSION);
    shop.generate(
        "members.csv",
        "select i // 100 as id, 'Town ' || i as town, date '2020-01-01' + cast(i % 100 * 2 as int) as since from range("
            + members
            + ") t(i)");
    report.accept("first load", shop.once("run", DAY_ONE));
    shop.generate(
        "members.csv",
        "select i * 10 as id, 'Late' as town, date '2020-03-02' as since from range("
            + members / 1000
            + ") t(i)");
    report.accept("night", shop.median("run", DAY_TWO));
    shop.expect("select count(*) from dim_member where member_sk > 0", members + members / 1000);
  }

  /** A thousand days of stock figures, summed up by week as in the retail example. */
  void weekly() throws IOException {
    shop.project(
        """
        sources: {stock: {file: stock.csv, load: delta, key: [day, item], columns: {day: date, item: int, sold: int, amount: "decimal(12,2)", cost: "decimal(12,2)", on_hand: int, on_order: int}}}
        facts:
          fact_day: {from: stock, key: [day, item], time: day, measures: [sold, amount, cost, on_hand, on_order]}
          fact_week:
            kind: periodic
            from: fact_day
            derive: {week: "cast(date_trunc('week', day) as date)"}
            key: [week, item]
            time: day
            measures:
              sold: sum(sold)
              amount: sum(amount)
              cost: sum(cost)
              margin: sum(amount - cost)
              price: avg(amount)
              mean_stock: avg(on_hand)
              closing: last(on_hand)
              ordered: last(on_order)
              empty_days: count_if(on_hand = 0)
              stocked_days: count_if(on_hand > 0)
              low_days: count_if(on_hand < sold)
        """);
    long items = members / 100;
    String stock =
        "select date '2022-01-03' + cast(i // "
            + items
            + " as int) as day, i % "
            + items
            + " as item, 1 as sold, draw(i, 2, 900) as amount, draw(i, 3, 700) as cost, draw(i, 1, 50) as on_hand, draw(i, 4, 9) as on_order from range(";
    shop.generate("stock.csv", stock + items * 1000 + ") t(i)");
    report.accept("first load", shop.once("run", DAY_ONE));
    shop.generate("stock.csv", stock + items * 1000 + ", " + items * 1001 + ") t(i)");
    report.accept("one more day", shop.median("run", DAY_TWO));
    shop.expect("select sum(sold) from fact_week", items * 1001);
    report.accept("rebuild of the weekly fact", shop.once("rebuild", DAY_TWO, "fact_week"));
  }

  /** 100 sources, each with a dimension and a fact, and ten rows. */
  void manyTables() throws IOException {
    Function<String, String> each =
        template ->
            IntStream.range(0, 100)
                .mapToObj(i -> "  " + template.replace("#", String.valueOf(i)) + "\n")
                .collect(joining());
    shop.project(
        "sources:\n"
            + each.apply(
                "s#: {file: rows.csv, load: full, key: [id], columns: {id: int, town: text}}")
            + "dimensions:\n"
            + each.apply("dim_#x: {from: s#, key: [id], type2: [town]}")
            + "facts:\n"
            + each.apply(
                "fact_#x: {from: s#, key: [id], references: {it: {dimension: dim_#x, by: [id]}}}"));
    shop.generate("rows.csv", "select i as id, 'A' as town from range(10) t(i)");
    report.accept("validate", shop.median("validate"));
    report.accept("first load", shop.once("run", DAY_ONE));
    shop.generate(
        "rows.csv",
        "select i as id, case when i = 0 then 'B' else 'A' end as town from range(10) t(i)");
    report.accept("night", shop.median("run", DAY_TWO));
    shop.expect("select count(*) from dim_99x where not is_current", 1);
  }
}
