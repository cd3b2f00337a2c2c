package dev.starloom.cubesql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.cube.OpenCubes;
import dev.starloom.cube.query.CubeReader;
import dev.starloom.engine.Row;
import dev.starloom.engine.RowSink;
import dev.starloom.project.spec.Role;
import dev.starloom.testing.TestProcess;
import dev.starloom.testing.TestWarehouse;
import dev.starloom.type.Column;
import java.util.ArrayList;
import java.util.List;

/**
 * A cube with one of each thing that does not add up: namesakes, a distinct count, a ratio, a
 * balance, time measures, a monthly budget, a bridge and a tree with signs. All that belongs to the
 * south has "Secret" in its name, so a leak shows.
 */
final class Outlet implements AutoCloseable {
  private static final String PROJECT =
      """
      sources:
        stores: {file: stores.csv, key: id, columns: {id: int, name: text, region: text, size: text}}
        customers: {file: customers.csv, key: id, columns: {id: int, name: text, segment: text}}
        clubs: {file: clubs.csv, key: id, columns: {id: int, name: text}}
        members: {file: members.csv, key: [customer, club], columns: {customer: int, club: int}}
        lines: {file: lines.csv, key: id, columns: {id: int, name: text, parent: int, sign: text}}
        sales:
          file: sales.csv
          load: full
          key: id
          columns: {id: int, store: int, customer: int, line: int, sold_on: date, channel: text, amount: "decimal(12,2)"}
        budgets: {file: budgets.csv, load: full, key: [store, month], columns: {store: int, month: date, budget: int}}
        stocks: {file: stocks.csv, load: full, key: [store, day], columns: {store: int, day: date, stock: int}}
      dimensions:
        dim_date: {calendar: {fiscal_start_month: 4}}
        dim_store: {from: stores, key: id, type1: [name, region, size]}
        dim_customer: {from: customers, key: id, type1: [name, segment]}
        dim_club: {from: clubs, key: id, type1: [name]}
        dim_line: {from: lines, key: id, type1: [name, parent, sign]}
      bridges:
        bridge_member:
          from: members
          references:
            customer: {dimension: dim_customer, by: customer}
            club: {dimension: dim_club, by: club}
          group: customer
      facts:
        fact_sale:
          from: sales
          key: id
          time: sold_on
          references:
            store: {dimension: dim_store, by: store}
            customer: {dimension: dim_customer, by: customer}
            line: {dimension: dim_line, by: line}
            date: {dimension: dim_date, by: sold_on}
          measures: [amount]
          attributes: [channel]
        fact_budget:
          from: budgets
          key: [store, month]
          references: {store: {dimension: dim_store, by: store}, date: {dimension: dim_date, by: month}}
          measures: [budget]
        fact_stock:
          from: stocks
          key: [store, day]
          time: day
          references: {store: {dimension: dim_store, by: store}, date: {dimension: dim_date, by: day}}
          measures: [stock]
      cubes:
        Sales:
          description: What was sold.
          measures:
            Amount: {fact: fact_sale, sum: amount, description: Without tax.}
            Orders: {fact: fact_sale, count: "*"}
            Largest: {fact: fact_sale, max: amount}
            Buyers: {fact: fact_sale, distinct_count: customer.id}
            Per Order: {formula: "[Measures].[Amount] / [Measures].[Orders]"}
            Budget: {fact: fact_budget, sum: budget}
            Variance: {formula: "[Measures].[Amount] - [Measures].[Budget]"}
            Stock: {fact: fact_stock, last: stock}
            Amount YTD: {of: Amount, to_date: year}
            Buyers Last Year: {of: Buyers, prior: year}
            Growth %: {of: Amount, growth: year}
            Mood: {formula: "IIf(IsEmpty([Measures].[Amount]), NULL, IIf([Measures].[Amount] > 50, 'good', 'poor'))"}
            Hidden: {fact: fact_sale, min: amount, hidden: true}
          dimensions:
            Date: {role: date}
            Store: {role: store, hide: [id], hierarchies: {Stores: {Region: region, Store: name}}}
            Customer:
              role: customer
              hide: [id, name]
              hierarchies: {Customers: {Segment: segment, Customer: {column: id, caption: name}}}
            Club: {role: customer, bridge: bridge_member, hide: "*", hierarchies: {Clubs: {Club: name}}}
            Line: {role: line, hide: "*", parent_child: {Chart: {parent: parent, caption: name, sign: sign}}}
            Channel: {hierarchies: {Channel: {Channel: channel}}}
          aggregates:
            by_month: [Store.Stores.Region, Date.Calendar.Month]
        Secret Plans: {facts: [fact_budget]}
      roles:
        north: {cubes: {Sales: {Store.Stores.Region: [North, East]}}}
      """;

  private final OpenCubes open;
  private final CubeSql cubeSql;

  /** Loads the project with these rows, each as in its file, and opens its cubes. */
  Outlet(TestWarehouse warehouse, List<String> sales, List<String> budgets, List<String> stocks) {
    warehouse
        .project(PROJECT)
        .file(
            "stores.csv",
            "id,name,region,size",
            "1,Oslo,North,big",
            "2,Newport,North,small",
            "3,Newport,East,big",
            "4,Secret store,Secret south,")
        .file(
            "customers.csv",
            "id,name,segment",
            "1,Kim,Retail",
            "2,Kim,Retail",
            "3,O'Neil,Trade",
            "4,Kim,Trade",
            "5,Secret buyer,Trade")
        .file("clubs.csv", "id,name", "1,Chess", "2,Choir", "3,Golf")
        .file("members.csv", "customer,club", "1,1", "1,2", "2,2", "3,3", "3,1")
        .file(
            "lines.csv",
            "id,name,parent,sign",
            "1,Net,,+",
            "2,Goods,1,+",
            "3,Returns,1,-",
            "4,Faulty,3,+")
        .file(
            "sales.csv", "id,store,customer,line,sold_on,channel,amount", String.join("\n", sales))
        .file("budgets.csv", "store,month,budget", String.join("\n", budgets))
        .file("stocks.csv", "store,day,stock", String.join("\n", stocks))
        .load("2025-01-01");
    open = new OpenCubes(warehouse.folder());
    cubeSql = new CubeSql(TestProcess.WAREHOUSES, open.project().zone());
  }

  OpenCubes open() {
    return open;
  }

  CubeSql cubeSql() {
    return cubeSql;
  }

  Role north() {
    return Role.named(open.project().definition(), "north");
  }

  /** A query's rows, which must have the columns that it is described with. */
  List<Row> rows(CubeReader reader, String sql) {
    List<Row> rows = new ArrayList<>();
    cubeSql.run(
        reader,
        sql,
        List.of(),
        new RowSink() {
          @Override
          public void start(List<Column> columns) {
            assertThat(cubeSql.describe(reader, sql, List.of())).as(sql).isEqualTo(columns);
          }

          @Override
          public void accept(Row row) {
            rows.add(row);
          }
        });
    return rows;
  }

  @Override
  public void close() {
    cubeSql.close();
    open.close();
  }
}
