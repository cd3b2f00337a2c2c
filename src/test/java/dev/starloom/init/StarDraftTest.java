package dev.starloom.init;

import static dev.starloom.init.DraftedProject.lines;
import static dev.starloom.testing.ServerScript.execute;
import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.project.spec.Definition;
import dev.starloom.source.TestSource;
import dev.starloom.testing.PostgresServer;
import dev.starloom.testing.Traces;
import java.nio.file.Path;
import java.util.function.IntFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The star, the cube and the report that {@code init} drafts. */
class StarDraftTest {
  @TempDir Path folder;
  private DraftedProject project;

  @BeforeEach
  void start() {
    project = new DraftedProject(folder.resolve("project"));
  }

  private Definition draftAndRun(Object origin) {
    project.starloom("init", origin.toString()).exits(0);
    project.starloom("run").exits(0);
    return project.definition();
  }

  @Test
  void aNormalisedDatabaseBecomesAStar() {
    Path library = folder.resolve("library.db");
    execute(
        "jdbc:sqlite:" + library,
        "create table land (land_id integer primary key, country text)",
        "create table town (town_id integer primary key, city text, land_id int references land)",
        "create table reader (reader_id integer primary key, FirstName text, LastName text, email text, town_id int references town (town_id), modified_at timestamp)",
        "create table clerk (clerk_id integer primary key, name text, boss int references clerk (clerk_id), password text, photo blob)",
        "create table book (book_id integer primary key, title text, list_price decimal(6,2))",
        "create table topic (topic_id integer primary key, name text)",
        "create table book_topic (book_id int, topic_id int, primary key (book_id, topic_id))",
        "create table copy (copy_id integer primary key, book_id int, clerk_id int)",
        "create table lending (lending_id integer primary key, lent_on date, copy_id int, reader_id int)",
        "create table fine (fine_id integer primary key, lending_id int, paid_on int, amount decimal(6,2))",
        "create table unused (id integer primary key)",
        "insert into land values (1, 'Norway'), (2, 'Peru  ')",
        "insert into town values (1, 'Oslo', 1), (2, 'Lima', 2)",
        "insert into reader values (1, 'Ann', 'Ash', 'a@example.com', 1, '2024-01-01 10:00:00'), (2, 'Bo', 'Birch', 'b@example.com', 2, '2024-01-01 10:00:00')",
        "insert into clerk values (1, 'Cy', null, 'hunter2', x'00'), (2, 'Di', 1, 'hunter3', x'01')",
        "insert into book values (1, 'Tides', 10), (2, 'Moss', 20)",
        "insert into topic values (1, 'Sea'), (2, 'Plants')",
        "insert into book_topic values (1, 1), (1, 2), (2, 2)",
        "insert into copy values (1, 1, 1), (2, 1, 1), (3, 2, 2)",
        "insert into lending values (1, '2024-01-05', 1, 1), (2, '2024-02-05', 3, 2)",
        "insert into fine values (1, 1, 240131, 4), (2, 2, 240615, 1.5), (3, 2, 240616, 1)");

    Definition draft = draftAndRun(library);

    assertThat(draft.facts()).containsOnlyKeys("fact_fine", "fact_lending");
    assertThat(draft.bridges()).containsOnlyKeys("bridge_book_topic");
    assertThat(draft.dimensions())
        .containsOnlyKeys("dim_book", "dim_clerk", "dim_date", "dim_reader", "dim_topic");
    assertThat(draft.facts().get("fact_fine").measureColumns()).containsExactly("amount");
    assertThat(project.rows("select count(*) from dim_reader where country = 'Peru'"))
        .containsExactly("1");
    assertThat(draft.sources().get("reader").personal())
        .containsExactly("first_name", "last_name", "email");
    assertThat(draft.sources().get("clerk").columns()).containsOnlyKeys("clerk_id", "name", "boss");
    assertThat(project.text())
        .contains(
            "jdbc:sqlite:../library.db",
            "unused: no rows",
            "clerk.password",
            "clerk.photo",
            "`cursor: modified_at`")
        .doesNotContain(folder.toString());
    assertThat(project.report())
        .contains(
            "January 2024 4.00",
            "June 2024 2.50",
            "Norway 4.00",
            "Peru 2.50",
            "Plants 6.50",
            "Sea 4.00");
    project
        .starloom("mdx", "select [Measures].[Amount] on 0 from [Fine] where [Clerk].[Tree].[Cy]")
        .exits(0, "6.50");
  }

  @Test
  void aLineTakesItsHeadersDateAndReferences() {
    new TestSource(folder.resolve("in"))
        .file("customers.csv", "CustomerID,Name,Country\nA,Ann,Norway\nB,Bo,Peru\n")
        .file("carriers.csv", "CarrierID,Name\n1,Post\n2,Boat\n")
        .file(
            "orders.csv",
            "OrderID,CustomerID,ShippedOn,OrderedOn,CarriedBy,Freight\n1,A,2024-05-02,2024-01-10,1,5.00\n2,B,,2024-04-20,2,7.00\n")
        .file(
            "order_lines.csv",
            "OrderID,LineNo,UnitPrice,Quantity,Discount\n1,1,10.00,2,0\n1,2,4.00,1,0.5\n2,1,3.00,3,0\n");

    Definition draft = draftAndRun(folder.resolve("in"));

    assertThat(draft.facts().get("fact_order_line").key()).containsExactly("order_id", "line_no");
    assertThat(draft.facts().get("fact_order").measureColumns()).containsExactly("freight");
    assertThat(
            project.rows(
                "select date_sk, shipped_date_sk, c.name, k.name, sum(amount)::int from fact_order_line join dim_customer as c using (customer_sk) join dim_carrier as k using (carrier_sk) group by all order by 1"))
        .containsExactly("20240110,20240502,Ann,Post,22", "20240420,-1,Bo,Boat,9");
  }

  @Test
  void aWideSheetIsSplitByWhichColumnsDetermineWhich() {
    new TestSource(folder.resolve("in"))
        .file(
            "sales.csv",
            lines(
                "row_id,order_no,sold,client_id,client_name,country,city,article_code,family,kind,channel,account,amount,freight",
                120,
                row -> {
                  int order = (row + 1) / 2;
                  int article = row % 12;
                  return String.join(
                      ",",
                      "" + row,
                      "O" + order,
                      "2024-0" + (order % 6 + 1) + "-1" + order % 7,
                      "C" + order % 5,
                      "Client " + order % 5,
                      order % 4 < 2 ? "Norway" : "Peru",
                      "Town " + order % 4,
                      "A" + article,
                      "Family " + article / 6,
                      "Kind " + article / 3,
                      row % 7 < 3 ? "web" : "shop",
                      "" + (40_000_000 + row * row),
                      row + ".50",
                      order + ".00");
                }));

    Definition draft = draftAndRun(folder.resolve("in"));

    assertThat(draft.dimensions())
        .containsOnlyKeys("dim_article", "dim_channel", "dim_client", "dim_date", "dim_location");
    assertThat(draft.dimensions().get("dim_article").key()).containsExactly("article_code");
    assertThat(draft.dimensions().get("dim_client").key()).containsExactly("client_id");
    assertThat(draft.facts().get("fact_sale").attributes()).containsExactly("order_no", "account");
    assertThat(draft.cubes().get("Sales").measures())
        .containsOnlyKeys("Amount", "Sale Count", "Average Freight");
    assertThat(
            draft
                .cubes()
                .get("Sales")
                .dimensions()
                .get("Article")
                .hierarchies()
                .get("By Family")
                .keySet())
        .containsExactly("Family", "Kind", "Article");
    assertThat(project.report())
        .contains("7,320.00 120 30.50", "Family 0 3,540.00", "Family 1 3,780.00");
  }

  @Test
  void aWideTablesPeopleAreErasedByTheirOwnId() {
    String header = "booking_id,booked,member_id,member_name,member_phone,slots";
    IntFunction<String> booking =
        row ->
            "%d,2024-0%d-11,%d,%s,555-%3$d%s,%d"
                .formatted(
                    row,
                    row % 6 + 1,
                    row % 9,
                    row % 9 == 3 ? "Xenobia" : "Member " + row % 9,
                    row > 195 ? "x" : "",
                    row % 4 + 1);
    TestSource files = new TestSource(folder.resolve("in"));
    files.file("bookings.csv", lines(header, 200, booking) + "201,never,3,Xenobia,555-3,1\n");
    Definition draft = draftAndRun(folder.resolve("in"));
    assertThat(draft.sources().get("bookings").personal()).isEmpty();

    project.starloom("erase", "booking_members", "--key", "3").exits(0);
    assertThat(Traces.inFiles(folder, "Xenobia")).containsExactly("in/bookings.csv");

    files.file("bookings.csv", lines(header, 220, booking) + "221,never,3,Xenobia,555-3,1\n");
    project.starloom("run").exits(0);
    assertThat(Traces.inFiles(folder, "Xenobia")).containsExactly("in/bookings.csv");
    project
        .starloom("sql", "select count(member_name) || ' named' as n from dim_member")
        .exits(0, "8 named");
  }

  @Test
  void aQuantityIsValuedAtThePriceOfItsTime() {
    TestSource files =
        new TestSource(folder.resolve("in"))
            .file("cakes.csv", "cake_id,name,price\n1,Tart,2.50\n")
            .file("sales.csv", "sold,cake_id,quantity\n2024-01-01,1,4\n");
    draftAndRun(folder.resolve("in"));

    files.file("cakes.csv", "cake_id,name,price\n1,Tart,30.00\n");
    project.starloom("run").exits(0);

    assertThat(project.rows("select amount from fact_sale")).containsExactly("10.00");
  }

  @Test
  void aPriceIsPerUnitWhateverElseItsNameSays() {
    new TestSource(folder.resolve("in"))
        .file(
            "cakes.csv",
            "cake_id,name,unit_price_usd,kind_key,kind\n1,Tart,2.50,1,Flat\n2,Pie,3,1,Flat\n3,Bun,1,2,Round\n")
        .file("kinds_list.csv", "kind_key,kind\n1,Flat\n1,Flat\n2,Round\n")
        .file(
            "sales.csv", "sold,cake_id,quantity\n2024-01-01,1,4\n2024-01-02,2,1\n2024-01-02,9,1\n")
        .file("refunds.csv", "paid,sales_price,quantity\n2024-01-01,2.50,2\n");

    project
        .starloom("init", folder.resolve("in").toString())
        .exits(0, "Some values of cake_id are not in cakes.csv");
    project.starloom("run").exits(0);

    assertThat(project.definition().facts()).containsOnlyKeys("fact_sale", "fact_refund");
    assertThat(project.rows("select sum(amount), (select amount from fact_refund) from fact_sale"))
        .containsExactly("13.00,5.00");
  }

  private String closing(String cube, String measure, String period) {
    return project
        .starloom(
            "mdx",
            "--format",
            "csv",
            "select [Measures].[%s] on 0 from [%s] where [Date].[Calendar].%s"
                .formatted(measure, cube, period))
        .exits(0)
        .out()
        .strip()
        .replaceFirst("(?s).*\\n", "");
  }

  @Test
  void aBalanceIsTakenAtTheClose() {
    new TestSource(folder.resolve("in"))
        .file("accounts.csv", "account_id,name\n1,Ann\n2,Bo\n")
        .file(
            "transactions.csv",
            """
            transaction_id,account_id,booked,amount,balance
            1,1,2024-01-05,100,100
            2,2,2024-01-06,50,50
            3,1,2024-01-20,30,130
            4,1,2024-01-20,-70,60
            5,2,2024-03-02,5,55
            """)
        .file(
            "stock.csv",
            """
            counted,shelf,sku,qty_on_hand,price
            2024-01-30,top,A,9,2.00
            2024-01-30,low,A,1,2.00
            2024-01-30,top,B,4,3.00
            2024-01-31,top,A,7,2.00
            2024-01-31,low,A,2,2.00
            2024-01-31,top,B,3,3.00
            """)
        .file("shelves.csv", "article,filled,in_stock\nA,2024-01-01,8\nB,2024-03-02,3\n")
        .file("cash.csv", "day,balance\n2024-01-01,8\n2024-01-02,3\n")
        .file(
            "invoices.csv",
            "invoice_id,issued,total,balance_due\n1,2024-01-01,90,40\n2,2024-01-02,20,20\n");

    project
        .starloom("init", folder.resolve("in").toString())
        .exits(0, "invoices.csv: balance_due may be a balance");
    project.starloom("run").exits(0);

    assertThat(
            project.rows(
                "select date_sk, sum(balance) from fact_transaction_balance group by 1 order by 1"))
        .containsExactly("20240131,110", "20240229,110", "20240331,115");
    assertThat(closing("Transactions", "Closing Balance", "[2024]")).isEqualTo("115");
    assertThat(closing("Stock", "Closing Qty On Hand", "[2024]")).isEqualTo("12");
    assertThat(closing("Shelves", "Closing In Stock", "[2024]")).isEqualTo("11");
    assertThat(closing("Cash", "Closing Balance", "[2024]")).isEqualTo("3");
    assertThat(project.definition().facts().get("fact_stock").measureColumns())
        .containsExactly("qty_on_hand", "price");
  }

  @Test
  void numbersThatSayWhenGiveTheCalendar() {
    new TestSource(folder.resolve("in"))
        .file("clicks.csv", "page,timestamp,seconds\na,1706700000,3\na,1709300000,4\n")
        .file("plans.csv", "team,period,budget\nx,202401,5\nx,202402,6\n")
        .file("trips.csv", "year,month,day,miles\n2024,1,31,7\n2024,2,29,8\n");

    Definition draft = draftAndRun(folder.resolve("in"));

    assertThat(draft.facts().values()).allMatch(fact -> fact.measureColumns().size() == 1);
    assertThat(
            project.rows(
                "select date_sk, seconds from fact_click union all select date_sk, budget from fact_plan union all select date_sk, miles from fact_trip order by 2"))
        .containsExactly(
            "20240131,3", "20240301,4", "20240101,5", "20240201,6", "20240131,7", "20240229,8");
  }

  @Test
  void rowsThatNameEachOtherAreNoTree() {
    new TestSource(folder.resolve("in"))
        .file("agents.csv", "id,name,manager_id\n1,Ann,2\n2,Bo,1\n")
        .file("sales.csv", "sold,agent_id,amount\n2024-01-01,1,5\n");

    draftAndRun(folder.resolve("in"));

    assertThat(project.text()).contains("form no tree").doesNotContain("parent_child");
  }

  @Test
  void partitionsAreReadOnceAndTablesCanBeChosen() {
    String url = PostgresServer.newDatabaseUrl();
    execute(
        url,
        "create table sale (sold date, amount int) partition by range (sold)",
        "create table sale_2024 partition of sale for values from ('2024-01-01') to ('2025-01-01')",
        "create table refund (paid date, amount int)",
        "create table refund_old () inherits (refund)",
        "create table tmp_a as select 1 as n",
        "insert into sale values ('2024-01-31', 5)",
        "insert into refund_old values ('2024-02-01', 2)");
    project.environment().put(ProjectDrafter.PASSWORD, url.replaceFirst(".*password=", ""));

    project.starloom("init", url, "--tables", "sales").exits(2, "Did you mean \"sale\"");
    project
        .starloom("init", url, "--exclude", "TMP_*")
        .exits(0, "sale_2024", "refund_old", "1 table");
    project.starloom("run").exits(0);

    assertThat(project.definition().sources()).containsOnlyKeys("sale", "refund");
    assertThat(
            project.rows(
                "select amount from fact_sale union all select amount from fact_refund order by 1"))
        .containsExactly("2", "5");
  }

  @Test
  void aLongDraftIsSplitIntoFiles() {
    TestSource files = new TestSource(folder.resolve("in"));
    for (char letter = 'a'; letter < 'e'; letter++) {
      StringBuilder header = new StringBuilder("id");
      for (int i = 0; i < 80; i++) {
        header.append(",column_").append(i);
      }
      files.file("list_" + letter + ".txt", header + "\n1" + ",x".repeat(80) + "\n");
    }

    project
        .starloom("init", folder.resolve("in").toString(), "--tables", "list_*")
        .exits(0, "files under models/");

    assertThat(project.folder().resolve("models/sources")).isNotEmptyDirectory();
    assertThat(project.definition().sources()).hasSize(4);
    project.starloom("validate").exits(0);
  }
}
