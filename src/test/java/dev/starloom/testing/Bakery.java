package dev.starloom.testing;

import java.util.List;
import java.util.stream.Stream;

/**
 * Sales by day under a fiscal year that starts in July, with a weekly snapshot of them and a
 * monthly budget by category.
 */
public final class Bakery {
  public static final String PROJECT =
      """
      sources:
        shops: {file: shops.csv, key: id, columns: {id: int, name: text, town: text, region: text}}
        categories: {file: categories.csv, key: category, columns: {category: text}}
        goods: {file: goods.csv, key: good, columns: {good: text, category: text}}
        sales: {file: sales.csv, load: full, key: id, columns: {id: int, sold: date, shop: int, good: text, amount: int}}
        budgets: {file: budgets.csv, load: full, key: [month, category], columns: {month: date, category: text, budget: int}}
      dimensions:
        dim_date: {calendar: {fiscal_start_month: 7}}
        dim_shop: {from: shops, key: id, type1: [name, town, region]}
        dim_category: {from: categories, key: category}
        dim_good: {from: goods, key: good, type1: "*", references: {category: {dimension: dim_category, by: category}}}
      facts:
        fact_sale:
          from: sales
          key: id
          time: sold
          references:
            date: {dimension: dim_date, by: sold}
            shop: {dimension: dim_shop, by: shop}
            good: {dimension: dim_good, by: good}
          measures: [amount]
        fact_weekly:
          kind: periodic
          from: sales
          derive: {span: "cast(date_trunc('week', sold) as date)"}
          key: [span, shop]
          time: sold
          references: {date: {dimension: dim_date, by: sold}, shop: {dimension: dim_shop, by: shop}}
          measures: {visits: count(*)}
        fact_budget:
          from: budgets
          key: [month, category]
          references: {date: {dimension: dim_date, by: month}, category: {dimension: dim_category, by: category}}
          measures: [budget]
      cubes:
        Bakery:
          measures:
            Amount: {fact: fact_sale, sum: amount}
            Mean: {fact: fact_sale, avg: amount}
            Visits: {fact: fact_weekly, sum: visits}
            Budget: {fact: fact_budget, sum: budget}
            YTD: {formula: "Sum(Ytd([Date].[Calendar].CurrentMember), Amount)"}
            Change: {formula: "Amount - (Amount, [Date].[Calendar].CurrentMember.PrevMember)"}
            Gap: {formula: "Budget - Amount"}
            Reached: {formula: "Divide(Amount, Budget)", format: 0%}
          dimensions:
            Date: {role: date}
            Shop:
              role: shop
              hierarchies:
                Shops: {Region: region, Shop: {column: id, caption: name}}
                Towns: {Area: region, Town: town}
              hide: "*"
            Good: {role: good, hierarchies: {Range: {Category: category.category, Good: good}}, hide: "*"}
      roles:
        north: {cubes: {Bakery: {Shop.Shops.Region: [North]}}}
      """;

  private static final List<String> SALES =
      List.of(
          "id,sold,shop,good,amount",
          "1,2023-11-06,1,Rye,1",
          "2,2023-11-08,2,Bun,2",
          "3,2024-01-09,1,Rye,400",
          "4,2024-01-11,1,Bun,8",
          "5,2024-02-05,2,Rye,16",
          "6,2024-02-07,3,Bun,32",
          "7,2024-11-04,2,Rye,64",
          "8,2025-03-03,3,Bun,128",
          "9,2025-03-04,2,Rye,25");

  private Bakery() {}

  public static TestWarehouse load(TestWarehouse warehouse) {
    return load(warehouse, PROJECT);
  }

  public static TestWarehouse load(TestWarehouse warehouse, String project) {
    shops(warehouse, "1,Mill,Ayr,North", "2,Quay,Newport,North", "3,Dock,Newport,South")
        .project(project)
        .file("categories.csv", "category", "Bread", "Cake", "Pie")
        .file("goods.csv", "good,category", "Rye,Bread", "Bun,Cake")
        .file(
            "budgets.csv",
            "month,category,budget",
            "2024-01-01,Bread,500",
            "2024-01-01,Pie,30",
            "2024-02-01,Cake,40");
    sales(warehouse).load("2025-04-01");
    return warehouse;
  }

  public static TestWarehouse shops(TestWarehouse warehouse, String... lines) {
    return warehouse.file("shops.csv", "id,name,town,region", String.join("\n", lines));
  }

  /** The usual sales, and some more. */
  public static TestWarehouse sales(TestWarehouse warehouse, String... more) {
    return warehouse.file(
        "sales.csv", Stream.concat(SALES.stream(), Stream.of(more)).toArray(String[]::new));
  }

  /** Declares the report {@code r} with these settings, and gives what the command prints of it. */
  public static TestWarehouse.Outcome report(
      TestWarehouse warehouse, String settings, String... flags) {
    return warehouse
        .file("models/r.yml", "reports: {r: {" + settings + "}}")
        .command("report", Stream.concat(Stream.of("r"), Stream.of(flags)).toArray(String[]::new));
  }

  /** A pivot as lines of text, with a bar between cells and without the report's title. */
  public static List<String> pivot(TestWarehouse warehouse, String pivot, String... flags) {
    return lines(report(warehouse, "sections: [{pivot: {" + pivot + "}}]", flags));
  }

  public static List<String> lines(TestWarehouse.Outcome outcome) {
    return outcome
        .exits(0)
        .out()
        .lines()
        .map(
            line ->
                line.replaceAll("( +· +)?Loaded .*", "")
                    .replaceAll(" +· +", " · ")
                    .strip()
                    .replaceAll(" {2,}", "|"))
        .filter(line -> !line.matches("R|[-─|]*"))
        .toList();
  }
}
