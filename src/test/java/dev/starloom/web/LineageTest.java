package dev.starloom.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Lineage by column, from a source's field to a report's figure. */
class LineageTest extends InBrowser {
  private static final String PROJECT =
      """
      sources:
        c: {file: c.csv, key: [id], personal: [name], columns: {id: int, name: text, fax: text}}
        o: {file: o.csv, key: [no], columns: {no: int, buyer: int, price: int, units: int, state: text}, checks: {known: state <> ''}}
      views:
        paid: {sql: "with w as (select *, price * units as total from o) select no, buyer, total from w where state = 'paid'"}
      dimensions:
        dim_c: {from: c, key: [id], derive: {loud: upper(name)}, type1: [loud]}
      facts:
        f: {from: paid, key: [no], references: {c: {dimension: dim_c, by: [buyer]}}, measures: [total]}
      checks:
        positive: {no_rows: select no from f where total < 0}
      cubes:
        Sales:
          measures:
            Total: {fact: f, sum: total}
            Orders: {fact: f, count: "*"}
            Basket: {formula: "[Measures].[Total] / [Measures].[Orders]"}
          dimensions: {Buyer: {role: c, hierarchies: {Names: {Name: loud}}}}
      reports:
        shop:
          sections:
            - {title: Baskets, pivot: {measures: [Basket], rows: [Buyer.Names]}}
            - {title: Count, mdx: "select [Measures].[Orders] on 0 from Sales"}
            - {title: List, sql: "select no, 2 * total as twice from f"}
      """;

  private List<String> lineageOf(String name) {
    return warehouse
        .command("lineage", name, "--format", "csv")
        .exits(0)
        .out()
        .lines()
        .skip(1)
        .map(line -> line.substring(line.indexOf(',') + 1))
        .toList();
  }

  @Test
  void theCommandSaysWhatUsesAColumnAndWhatAFigureComesFrom() {
    warehouse.project(PROJECT);

    assertThat(lineageOf("o.price"))
        .containsExactlyInAnyOrder(
            "is used by,paid.total,column,computed from,,",
            "is used by,f.total,column,computed from,paid.total,",
            "is used by,positive,check,decides rows,f.total,",
            "is used by,Sales.Total,measure,computed from,f.total,",
            "is used by,Sales.Basket,measure,computed from,Sales.Total,",
            "is used by,shop.List.twice,report,computed from,f.total,",
            "is used by,shop.Baskets,report,computed from,Sales.Basket,");
    assertThat(lineageOf("o.state"))
        .containsExactlyInAnyOrder(
            "is used by,paid,table,decides rows,,", "is used by,o,table,checked,,");
    assertThat(lineageOf("shop.Baskets"))
        .contains(
            "comes from,o.units,field,computed from,paid.total,",
            "comes from,c.name,field,decides rows,dim_c.loud,yes");
    warehouse.command("lineage", "c.fax").exits(0, "Nothing in the project uses c.fax.");
    warehouse.command("lineage", "o.prize").exits(2, "o.price");
  }

  @Test
  void theAppFollowsAColumnFromTheMappingToAReport() {
    warehouse
        .project(PROJECT)
        .file("c.csv", "id,name,fax", "1,Xenia,")
        .file("o.csv", "no,buyer,price,units,state", "1,1,5,2,paid")
        .load("2024-03-01");
    enterAs("viewer");
    visit("model/mapping");
    browser.sees("main", "o.price, o.units", "personal");

    browser.click("loud");
    browser.sees(
        "main", "Comes from", "c.name", "Used by", "Sales.Buyer.Names.Name", "shop.Baskets");
    browser.click("c.name");
    browser.sees("h1", "c.name");
    browser.sees("main", "dim_c.loud");
  }
}
