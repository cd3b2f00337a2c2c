package dev.starloom.testing;

import java.util.List;
import java.util.stream.Stream;

/**
 * A chain of shops with a cube, reports and a limited role. All that belongs to the south has
 * "Secret" in its name or 777 in its amounts, so a leak shows.
 */
public final class Chain {
  public static final String PROJECT =
      """
      sources:
        stores: {file: stores.csv, key: id, columns: {id: int, name: text, region: text}}
        customers: {file: customers.csv, key: id, columns: {id: int, name: text, city: text}}
        sales:
          file: sales.csv
          load: delta
          key: id
          columns: {id: int, store: int, customer: int, sold_on: date, channel: text, amount: "decimal(12,2)"}
        budgets: {file: budgets.csv, load: full, key: day, columns: {day: date, budget: int}}
      dimensions:
        dim_date: {calendar: {}}
        dim_store: {from: stores, key: id, type1: [name, region]}
        dim_customer: {from: customers, key: id, derive: {initial: "left(name, 1)"}, type1: [name, initial], type2: [city]}
      facts:
        fact_sale:
          from: sales
          key: id
          time: sold_on
          references:
            store: {dimension: dim_store, by: store}
            customer: {dimension: dim_customer, by: customer}
            date: {dimension: dim_date, by: sold_on}
          measures: [amount]
          attributes: [channel]
        fact_budget:
          from: budgets
          key: day
          references: {date: {dimension: dim_date, by: day}}
          measures: [budget]
      cubes:
        Sales:
          measures:
            Amount: {fact: fact_sale, sum: amount}
            Orders: {fact: fact_sale, count: "*"}
            Buyers: {fact: fact_sale, distinct_count: customer.id}
            Budget: {fact: fact_budget, sum: budget}
          dimensions:
            Date: {role: date}
            Store: {role: store, hierarchies: {Stores: {Region: region, Store: name}}}
            Customer: {role: customer, hierarchies: {Customer: {Customer: {column: id, caption: name}}}}
            Channel: {hierarchies: {Channel: {Channel: channel}}}
          aggregates:
            by_year: [Date.Calendar.Year]
            by_region: [Store.Stores.Region, Date.Calendar.Month]
        Plans: {facts: [fact_budget]}
      roles:
        north: {cubes: {Sales: {Store.Stores.Region: [North]}}}
      reports:
        regions:
          parameters:
            year: {cube: Sales, level: Date.Calendar.Year, preset: latest}
          sections:
            - {show: figures, pivot: {cube: Sales, measures: [Amount, Orders]}}
            - {title: Years, show: bar, pivot: {cube: Sales, rows: [Date.Calendar]}, ignore: [year]}
            - {title: Stores, pivot: {cube: Sales, rows: [Store.Region, Store.Store]}}
            - {title: Channels, mdx: "select [Measures].[Amount] on 0, non empty [Channel].[Channel].[Channel].Members on 1 from Sales where @year"}
        ledger:
          parameters:
            since: {type: date, preset_sql: "select min(sold_on) from fact_sale"}
            but: {preset: nobody}
          sections:
            - title: Sales
              sql: |
                select region, sold_on, c.name as customer, amount, ':since' as note -- not :but
                from fact_sale as f join dim_store using (store_sk) join dim_customer as c using (customer_sk)
                where sold_on >= :since::date and c.name <> :but order by f.id
              group_by: [region]
              sum: [amount]
      """;

  public static final String MARKUP = "<img src=x onerror=document.title=1>";

  private static final List<String> SALES =
      List.of(
          "id,store,customer,sold_on,channel,amount",
          "1,1,1,2023-12-30,web,10.50",
          "2,3,4,2023-12-31,secret line,777.00",
          "3,1,2,2024-01-05,shop,20.25",
          "4,2,3,2024-02-06,web,1200.00",
          "5,3,4,2024-02-07,secret line,7770.00",
          "6,2,1,2024-04-01,shop,-5.00");

  private Chain() {}

  /** Writes the project and its files, and loads them. */
  public static TestWarehouse load(TestWarehouse warehouse) {
    warehouse
        .project(PROJECT)
        .file(
            "stores.csv",
            "id,name,region",
            "1,Oslo,North",
            "2,Tromsø,North",
            "3,Secret store,South")
        .file("budgets.csv", "day,budget", "2024-01-01,77700");
    customers(warehouse, "Bergen");
    sales(warehouse).load("2024-05-01");
    return warehouse;
  }

  public static TestWarehouse customers(TestWarehouse warehouse, String cityOfTheFirst) {
    return warehouse.file(
        "customers.csv",
        "id,name,city",
        "1,Acme," + cityOfTheFirst,
        "2,=1+1,Oslo",
        "3," + MARKUP + ",Oslo",
        "4,Secret buyer,Secret town");
  }

  /** The usual sales, and some more. */
  public static TestWarehouse sales(TestWarehouse warehouse, String... more) {
    return warehouse.file(
        "sales.csv", Stream.concat(SALES.stream(), Stream.of(more)).toArray(String[]::new));
  }
}
