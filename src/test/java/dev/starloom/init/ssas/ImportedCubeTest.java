package dev.starloom.init.ssas;

import static dev.starloom.testing.ServerScript.execute;
import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.cube.OpenCubes;
import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.Slow;
import dev.starloom.testing.TestWarehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loads rows through an imported draft, and checks the numbers that the original defines. */
class ImportedCubeTest {
  private static final String TABLES =
      """
      create schema dbo;
      create table dbo."Day" (DayKey int, "Year" int, MonthNo int, MonthName text);
      create table dbo.Category (CategoryKey int, Name text);
      create table dbo.Product (ProductKey int, Name text, CategoryKey int, "Valid From" timestamp);
      create table dbo.Area (Id int, Title text);
      create table dbo.Store (StoreKey int, Name text, RegionKey int);
      create table dbo.Account (AccountKey int, Name text, ParentKey int, Operator text);
      create table dbo.Reason (Reason text);
      create table dbo.Sale (OrderNo text, Line int, Channel text, DayKey int, "Month End Key" int,
        ProductKey int, store_sk int, Quantity int, Price int);
      create table dbo.SaleReason (OrderNo text, Line int, Reason text);
      create table dbo.Budget ("Year" int, MonthNo int, CategoryKey int, AccountKey int, Amount int);
      create table dbo.Stock (DayKey int, ProductKey int, Shelved int, Stored int)
      """;

  /** The sale of 2022 is in no partition, and Toys have a budget but no product. */
  private static final String ROWS =
      """
      insert into dbo."Day" values (20230105, 2023, 1, 'Jan 23'), (20240105, 2024, 1, 'Jan 24'),
        (20240120, 2024, 1, 'Jan 24'), (20240203, 2024, 2, 'Feb 24'), (20241001, 2024, 10, 'Oct 24');
      insert into dbo.Category values (1, 'Food'), (2, 'Tools'), (3, 'Toys');
      insert into dbo.Product values (1, 'Tea', 1, '2019-01-01'), (2, 'Jam', 1, '2020-01-01'),
        (3, 'Saw', 2, '2021-01-01');
      insert into dbo.Area values (1, 'Coast'), (2, 'Inland');
      insert into dbo.Store values (1, 'Quay', 1), (2, 'Hill', 2);
      insert into dbo.Account values (1, 'Profit', null, '+'), (2, 'Income', 1, '+'), (3, 'Cost', 1, '-');
      insert into dbo.Reason values ('Gift'), ('Offer');
      insert into dbo.Sale values ('Z', 1, 'Web', 20220105, null, 1, 1, 1, 99999),
        ('A', 1, 'Web', 20230105, 20240105, 1, 1, 2, 500), ('B', 1, 'Web', 20240105, 20240203, 2, 1, 2, 100),
        ('B', 2, 'Web', 20240105, 20240203, 3, 2, 3, 10), ('C', 1, 'Shop', 20241001, null, 1, 2, 1, 4);
      insert into dbo.SaleReason values ('A', 1, 'Gift'), ('A', 1, 'Offer'), ('B', 2, 'Offer');
      insert into dbo.Budget values (2024, 1, 1, 2, 700), (2024, 1, 2, 3, 50), (2024, 2, 3, 2, 8);
      insert into dbo.Stock values (20240105, 1, 7, 3), (20240105, 2, 5, 0), (20240120, 1, 1, 8),
        (20240203, 1, 6, 0)
      """;

  @TempDir Path folder;

  @OnEveryEngine
  @Slow
  void theDraftGivesTheOriginalsNumbers(TestWarehouse warehouse) throws Exception {
    load(warehouse, new ShopProject(folder), TABLES, ROWS);

    try (OpenCubes cubes = new OpenCubes(warehouse.folder())) {
      measuresAndHierarchies(cubes);
      relationships(cubes);
      balances(cubes);
      calculations(cubes);
      assertThat(
              cubes.rows("WITH MEMBER M AS Format(Now(), \"yyyy-mm-dd\") SELECT M ON 0 FROM Shop"))
          .isEqualTo(warehouse.rows("select cast(max(finished_at) as date) from starloom.runs"));
    }
  }

  @OnEveryEngine
  @Slow
  void keysAndNullsAreReadAsInTheOriginal(TestWarehouse warehouse) throws Exception {
    ShopProject shop = new ShopProject(folder);
    shop.edit("Shop.dsv", "\"store_sk\" type", "\"store_sk\" minOccurs=\"0\" type")
        .edit("Shop.dsv", "\"Price\" type", "\"Price\" minOccurs=\"0\" type")
        .edit("Shop.dsv", "\"AccountKey\" type=\"xs:int", "\"AccountKey\" type=\"xs:string")
        .edit("Shop.dsv", "\"ParentKey\" type=\"xs:int", "\"ParentKey\" type=\"xs:string")
        .edit(
            "Shop.dsv",
            "<xs:keyref ",
            unique("Reason", "Reason") + unique("Account", "AccountKey") + "<xs:keyref ")
        .edit(
            "Shop.cube",
            "Units</ColumnID></Source>",
            "Units</ColumnID></Source><NullProcessing>Preserve</NullProcessing>")
        .edit("Shop.cube", "<AggregateFunction>Max", "<AggregateFunction>Min");

    load(
        warehouse,
        shop,
        TABLES.replaceAll("(AccountKey|ParentKey) int", "$1 text"),
        """
        insert into dbo."Day" values (20240105, 2024, 1, 'Jan 24'), (20240120, 2024, 1, 'Jan 24');
        insert into dbo.Store values (0, 'None', 1), (1, 'Quay  ', 1);
        insert into dbo.Reason values ('Gift');
        insert into dbo.Account values ('top', null, null, '+'), ('Inc', 'Income', 'TOP ', '+');
        insert into dbo.Budget values (2024, 1, 1, 'inc ', 700);
        insert into dbo.Sale values ('A', 1, 'Web', 20240105, null, 1, 1, 2, 500),
          ('a ', 2, 'Web ', 20240105, null, 1, 1, 1, null), ('B', 1, 'Web', 20240105, null, 1, null, 3, 10);
        insert into dbo.SaleReason values ('A ', 1, 'GIFT '), ('B', 1, 'gift');
        insert into dbo.Stock values (20240105, 1, 7, 3), (20240120, 1, null, null)
        """);

    try (OpenCubes cubes = new OpenCubes(warehouse.folder())) {
      assertThat(rows(cubes, "Amount, Orders, [Top Price]", "Store.Store.Store.Members"))
          .containsExactly("None,30,1,10", "Quay,1000,1,0");
      assertThat(rows(cubes, "Lines", "[Order].Channel.Channel.Members")).containsExactly("Web,3");
      assertThat(rows(cubes, "Amount, [Reasons Given]", "Reason.Reason.&[Gift]"))
          .containsExactly("Gift,1030,2");
      assertThat(rows(cubes, "Budget", "Account.Accounts.&[top].Children"))
          .containsExactly("Income,700");
      assertThat(rows(cubes, "Closing, [Mean Stock]", "[Date].Calendar.[Jan 24]"))
          .containsExactly("Jan 24,10,10");
    }
  }

  @OnEveryEngine
  @Slow
  void aCaptionComesByTheRelationOfItsOwnKey(TestWarehouse warehouse) throws Exception {
    ShopProject shop = new ShopProject(folder);
    for (String column : List.of("DayKey", "Month_x0020_End_x0020_Key")) {
      shop.edit(
              "Shop.dsv",
              "<xs:keyref name=\"FK\"",
              """
              <xs:keyref refer="Day"><xs:selector xpath=".//Sale"/><xs:field xpath="%s"/></xs:keyref>
              <xs:keyref name="FK"
              """
                  .formatted(column))
          .edit(
              "Order.dim",
              "</Attributes>",
              """
              <Attribute><ID>%1$s</ID>
                <KeyColumns><KeyColumn><Source xsi:type="ColumnBinding"><TableID>Sale</TableID><ColumnID>%1$s</ColumnID></Source></KeyColumn></KeyColumns>
                <NameColumn><Source xsi:type="ColumnBinding"><TableID>Day</TableID><ColumnID>MonthName</ColumnID></Source></NameColumn>
              </Attribute></Attributes>
              """
                  .formatted(column));
    }
    shop.edit("Shop.dsv", "<xs:unique ", unique("Day", "DayKey") + "<xs:unique ");

    load(warehouse, shop, TABLES, ROWS);

    assertThat(shop.report()).doesNotContain("Several relations");
    try (OpenCubes cubes = new OpenCubes(warehouse.folder())) {
      assertThat(
              rows(
                  cubes,
                  "Amount",
                  "[Order].DayKey.&[20240105] * [Order].Month_x0020_End_x0020_Key.Children"))
          .containsExactly("Jan 24,Feb 24,230");
    }
  }

  private static String unique(String table, String column) {
    return "<xs:unique name=\"%1$s\"><xs:selector xpath=\".//%1$s\"/><xs:field xpath=\"%2$s\"/></xs:unique>"
        .formatted(table, column);
  }

  /** Validates the draft against empty tables, and then loads the rows. */
  private void load(TestWarehouse warehouse, ShopProject shop, String tables, String rows)
      throws Exception {
    shop.init().exits(0);
    String url = "jdbc:duckdb:" + folder.resolve("shop.duckdb");
    execute(url, tables.split(";", -1));
    warehouse.project(connectedTo(url, shop.draft()));
    warehouse.command("validate").exits(0);
    execute(url, rows.split(";", -1));
    warehouse.load("2025-03-01");
  }

  /** Whatever is missing from the original, what is drafted of the rest holds together. */
  @Test
  @Slow
  void aDraftOfADamagedProjectIsValid() throws Exception {
    ShopProject shop = new ShopProject(folder);
    String url = "jdbc:duckdb:" + folder.resolve("shop.duckdb");
    execute(url, TABLES.split(";", -1));
    // This leaves a measure group without measures.
    shop.edit(
        "Shop.cube",
        "<ID>Reasons Given</ID>",
        "<ID>Reasons Given</ID><AggregateFunction>None</AggregateFunction>");
    String script = shop.script();
    List<MatchResult> starts =
        Pattern.compile("<(\\w+)[ >]").matcher(script).results().skip(1).toList();
    Random random = new Random(1);
    int drafted = 0;
    try (TestWarehouse warehouse = new TestWarehouse(TestWarehouse.Engine.DUCKDB)) {
      for (int i = 0; i < 20; i++) {
        MatchResult start = starts.get(random.nextInt(starts.size()));
        String damaged = without(start, script);
        TestWarehouse.Outcome init =
            shop.init(Files.writeString(folder.resolve("shop.xmla"), damaged));
        assertThat(init.said())
            .as("without %s at %s", start.group(), start.start())
            .doesNotContain("INTERNAL", "well-formed");
        if (init.exitCode() == 0) {
          drafted++;
          warehouse.project(connectedTo(url, shop.draft()));
          assertThat(warehouse.unchecked("validate").said())
              .as("without %s at %s", start.group(), start.start())
              .contains("is valid");
        }
      }
    }
    assertThat(drafted).isGreaterThan(10);
  }

  private static String without(MatchResult start, String xml) {
    Matcher tags = Pattern.compile("<(/?)" + start.group(1) + "( [^>]*)?>").matcher(xml);
    tags.region(start.start(), xml.length());
    int depth = 0;
    while (tags.find()) {
      depth += tags.group(1).isEmpty() ? 1 : -1;
      if (depth == 0) {
        break;
      }
    }
    return xml.substring(0, start.start()) + xml.substring(tags.end());
  }

  private static String connectedTo(String url, String draft) {
    return draft
        .replaceFirst("(?m)^name: .*", "")
        .replaceFirst(
            "(?s)connections:.*?\n\n",
            Matcher.quoteReplacement(
                "connections: {source: &db {url: '" + url + "'}, source_2: *db}\n"));
  }

  private static List<String> rows(OpenCubes cubes, String measures, String set) {
    return cubes.rows("SELECT {" + measures + "} ON 0, " + set + " ON 1 FROM Shop");
  }

  private static void measuresAndHierarchies(OpenCubes cubes) {
    assertThat(cubes.rows("SELECT FROM Shop")).containsExactly("1234");
    assertThat(
            rows(cubes, "Amount, Lines, Orders, [Top Price]", "Product.Products.Category.Members"))
        .containsExactly("Food,1204,3,3,500", "Tools,30,1,1,10", "Toys,,,,");
    assertThat(rows(cubes, "Amount", "[Date].[Month].[Month].Members"))
        .containsExactly("Jan 23,1000", "Jan 24,230", "Feb 24,", "Oct 24,4");
  }

  private static void relationships(OpenCubes cubes) {
    assertThat(rows(cubes, "Amount", "NON EMPTY [Ship Date].[Day].[Day].Members"))
        .containsExactly("20240105,1000", "20240203,230", "Unknown,4");
    assertThat(rows(cubes, "Amount", "Region.Region.Region.Members"))
        .containsExactly("Coast,1200", "Inland,34");
    assertThat(rows(cubes, "Amount", "[Order].Channel.Channel.Members"))
        .containsExactly("Shop,4", "Web,1230");
    assertThat(rows(cubes, "Amount, [Reasons Given]", "Reason.Reason.Members"))
        .containsExactly("All,1234,3", "Gift,1000,1", "Offer,1030,2", "Unknown,204,");
    // The budget for Tools is a cost, which its unary operator subtracts.
    assertThat(rows(cubes, "Budget", "NON EMPTY [Date].Calendar.Members"))
        .containsExactly("All,658", "2024,658", "Jan 24,650", "Feb 24,8");
    assertThat(rows(cubes, "Budget", "NON EMPTY Product.Products.Members"))
        .containsExactly("All,658", "Food,700", "Tools,-50", "Toys,8");
    assertThat(rows(cubes, "Budget", "Descendants(Account.Accounts.&[1])"))
        .containsExactly("Profit,658", "Income,708", "Cost,50");
  }

  /** Jam has no row on January's last day, so its earlier stock is not in the closing one. */
  private static void balances(OpenCubes cubes) {
    String balances = "Opening, Closing, [Mean Stock]";
    assertThat(rows(cubes, balances, "[Date].Calendar.[Month].Members"))
        .containsExactly("Jan 23,,,", "Jan 24,15,9,12", "Feb 24,6,6,6", "Oct 24,,,");
    assertThat(
            cubes.rows(
                "SELECT {%s} ON 0 FROM (SELECT [Date].Calendar.[Jan 24] ON 0 FROM Shop)"
                    .formatted(balances)))
        .containsExactly("15,9,12");
    assertThat(
            cubes.rows(
                "SELECT {%s} ON 0 FROM Shop WHERE {[Date].[Day].&[20240105], [Date].[Day].&[20240120]}"
                    .formatted(balances)))
        .containsExactly("15,9,12");
  }

  private static void calculations(OpenCubes cubes) {
    assertThat(rows(cubes, "Gap, January, Launch", "Best")).containsExactly("Tea,1002,,2019");
    assertThat(rows(cubes, "Share, January, Costs", "Product.Products.[All]"))
        .containsExactly("All,1,230,50");
    assertThat(
            cubes.rows(
                "WITH MEMBER Whole AS (Amount, Product.Products.[All]) SELECT Whole ON 0,"
                    + " {Product.Category.Food} ON 1 FROM Shop"))
        .as("by attribute relationships")
        .containsExactly("Food,1234");
    assertThat(rows(cubes, "Budget", "Headings")).containsExactly("Income,708", "Cost,50");
    // Lead comes later in the script than Share, so it is the difference of two shares.
    assertThat(rows(cubes, "Amount, Share", "Store.Store.Store.[Lead]"))
        .containsExactly("Lead,1166,0");
    assertThat(
            rows(
                cubes,
                "KPIValue(\"Revenue\"), KPIGoal(\"Revenue\"), KPIStatus(\"Revenue\")",
                "Store.Store.Store.Members"))
        .containsExactly("Hill,34,200,-1", "Quay,1200,200,1");
    assertThat(
            cubes.rows(
                "WITH MEMBER Whole AS (Root([Date]), Amount) SELECT Whole ON 0 FROM Shop WHERE [Date].[Year].&[2023]"))
        .containsExactly("1234");
  }
}
