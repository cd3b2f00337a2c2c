package dev.starloom.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.cli.Main;
import dev.starloom.cli.console.Console;
import dev.starloom.testing.Chain;
import dev.starloom.testing.RunningServer;
import dev.starloom.testing.SlowProject;
import dev.starloom.testing.TestProcess;
import dev.starloom.testing.TestWarehouse;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Clock;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;

/** People's tasks, in a real browser. */
class BrowserTest extends InBrowser {
  @Test
  void findsWhyALoadFailedAndRunsItAgain() {
    Chain.sales(Chain.load(warehouse), "7,1,1,2024-04-02,web,twelve").run("2024-05-02").exits(1);
    enterAs("operator");
    browser.sees("main", "The last load failed", "as run 1 left them");
    browser.click("See why");
    browser.sees("main", "sales.csv, line 8", "\"twelve\" is not a number");
    browser.click("Download");
    assertThat(browser.downloaded("rejects-2.csv")).content().contains("twelve");

    Chain.customers(Chain.sales(warehouse, "7,1,1,2024-04-02,web,12"), "Bodø");
    browser.click("Run again");
    browser.sees("h1", "Run 3", "Succeeded");
    browser.click("SQL of fact_sale");
    browser.sees("dialog", "sent in run 3", "insert into \"fact_sale\"");
    browser.click("Close", "dim_customer", "Rows", "1");
    browser.sees(".timeline mark", "Bodø");
    browser.sees(".timeline del", "Bergen");
    browser.click("Overview");
    browser.sees("main", "The last load succeeded");
  }

  @Test
  void watchesALoadAndCancelsIt() {
    SlowProject.customer(SlowProject.write(warehouse, "schedules: {by_hand: {}}"), "Oslo", 60);
    enterAs("operator");
    browser.sees("main", "Nothing has been loaded yet");
    browser.click("Start a load", "Schedule by_hand");
    browser.sees("main", "load slow", "under way");
    browser.click("Cancel");
    browser.sees(".notice", "cancelled. Nothing was changed");
    browser.click("Overview");
    browser.sees("main", "The last load was cancelled");
  }

  @Test
  void buildsAPivotDrillsThroughExportsAndSavesIt() {
    Chain.load(warehouse);
    enterAs("operator");
    browser.click("Explore", "Region");
    browser.eventually(
        () ->
            new Actions(browser.driver())
                .dragAndDrop(
                    browser.find(".fields [data-field='Date.Calendar.Year']"),
                    browser.find(".shelf[aria-label=Columns]"))
                .perform());
    browser.sees(".pivot", "North 10.50 1,215.25 1,225.75", "Total 787.50 8,985.25 9,772.75");
    browser.click("North");
    browser.eventually(() -> browser.find("th.sum .sorter").click());
    browser.sees(
        ".pivot tbody",
        "South 777.00 7,770.00 8,547.00 North 10.50 1,215.25 1,225.75 Tromsø 1,195.00 1,195.00 Oslo");

    browser.eventually(() -> browser.control("Filter by Channel").sendKeys(Keys.ENTER));
    browser.type(".picker input", "SECRET");
    browser.eventually(() -> assertThat(browser.text(".matches")).isEqualTo("secret line"));
    browser.click("secret line", "Leave these out", "Apply", "Bar");
    browser.sees(".pivot", "Total 10.50 1,215.25 1,225.75");
    browser.sees(".chart", "Tromsø");

    String link = browser.driver().getCurrentUrl();
    browser.driver().get("about:blank");
    browser.driver().get(link);
    browser.sees(".shelves", "not secret line");
    browser.click("1,195.00");
    browser.sees("dialog", "2 fact rows", "1,200.00", Chain.MARKUP);
    browser.click("Export", "CSV");
    assertThat(browser.downloaded("rows - *.csv"))
        .content()
        .contains("4,2024-02-06,1200.00")
        .hasLineCount(3);
    browser.click("Close", "Export", "CSV");
    assertThat(browser.downloaded("pivot - *all but secret line.csv"))
        .content()
        .endsWith(
            "Region,Store,2023 · Amount,2024 · Amount\nNorth,Tromsø,,1195.00\nNorth,Oslo,10.50,20.25\n");

    browser.click("MDX");
    browser.eventually(
        () ->
            assertThat(browser.find("textarea").getDomProperty("value"))
                .contains("[North].Children"));
    browser.type(
        "textarea",
        "select [Measures].[Ordres] on 0 from Sales",
        Keys.chord(Keys.CONTROL, Keys.ENTER));
    browser.sees(".result", "Did you mean \"Orders\"");
    browser.type(
        "textarea",
        "select [Measures].[Orders] on 0 from Sales",
        Keys.chord(Keys.CONTROL, Keys.ENTER));
    browser.sees(".result", "Orders 6");
    browser.click("Back to the pivot", "Save as report");
    browser.type("dialog input", "Northern stores", Keys.ENTER);
    browser.sees("main.reports", "Northern stores", "Tromsø 1,195.00");
  }

  @Test
  void showsMoreRowsAndSaysWhichFieldsAMeasureLacks() {
    Chain.sales(
            Chain.load(warehouse),
            IntStream.range(10, 80)
                .mapToObj(id -> id + ",1,1,2024-04-02,line " + id + ",1")
                .toArray(String[]::new))
        .load("2024-05-02");
    enterAs("viewer");
    browser.click("Explore", "Channel");
    browser.sees(".workspace footer", "51 of 74 rows");
    browser.click("More rows");
    browser.sees(".pivot", "line 79 1.00");
    browser.click("Budget");
    browser.sees(".notes", "Budget is not recorded by Channel");
  }

  @Test
  void aLimitedUserLogsInByKeyboardAndOpensAReport() {
    app = new App(Chain.load(warehouse).folder());
    String password = app.add("north");
    browser.driver().get(app.server().url() + "/#/reports");
    browser.type("[name=user]", "north", Keys.TAB, "wrong", Keys.ENTER);
    browser.sees("form", "password is wrong");
    browser.type("[name=password]", password, Keys.ENTER);
    browser.eventually(() -> browser.find("a.report").sendKeys(Keys.ENTER));
    browser.sees("main", "Amount 1,215.25");
    assertThat(browser.text("#bar nav")).isEqualTo("Explore Reports Connect");
    browser.click("2024", "2023");
    browser.sees("main", "Amount 10.50");
    browser.click("Export", "PDF", "Export", "Excel workbook");
    assertThat(browser.downloaded("regions.pdf")).binaryContent().startsWith('%', 'P', 'D', 'F');
    assertThat(browser.downloaded("regions.xlsx")).binaryContent().startsWith('P', 'K');

    browser.click("Explore");
    browser.eventually(() -> browser.control("Channel").sendKeys(Keys.ENTER));
    browser.sees(".pivot", "shop 15.25 web 1,210.50");
    browser.find(".pivot td").sendKeys(Keys.ARROW_DOWN);
    browser.driver().switchTo().activeElement().sendKeys(Keys.ENTER);
    browser.sees("dialog", "Amount · web", "2 fact rows");
    browser.click("Close", "north", "Log out (north)");
    browser.sees("form", "Log in");
  }

  @Test
  void worksOnAPhoneAndInTheDarkAndSaysWhenTheServerIsGone() {
    Chain.load(warehouse);
    enterAs("viewer");
    browser.click("Model");
    browser.sees(".diagram", "fact_sale", "ledger");
    browser.click("Stars");
    browser.sees(".diagram", "store_sk");
    browser.click("Mapping");
    browser.sees("main", "Derived: left(name, 1)");

    browser
        .driver()
        .executeCdpCommand(
            "Emulation.setDeviceMetricsOverride",
            Map.of("width", 360, "height", 740, "deviceScaleFactor", 1, "mobile", false));
    browser.click("Overview", "Dark or light");
    browser.sees("main", "The last load succeeded");
    assertThat(browser.text("main")).doesNotContain("Start a load");
    assertThat((Long) browser.driver().executeScript("return document.documentElement.scrollWidth"))
        .isLessThanOrEqualTo(360);
    assertThat(browser.find("body").getCssValue("background-color")).contains("16, 18, 24");
    browser.driver().executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());

    app.close();
    app = null;
    browser.click("Runs");
    browser.sees("main", "The server does not answer", "Try again");
  }

  @Test
  void theDemoOnATerminalEndsWithALinkThatLogsIn() throws InterruptedException {
    StringWriter out = new StringWriter();
    Console terminal =
        new Console(
            TestProcess.WAREHOUSES,
            new PrintWriter(out),
            new PrintWriter(new StringWriter()),
            Map.of(),
            Clock.systemUTC(),
            true);
    Thread demo =
        new Thread(() -> Main.execute(terminal, "demo", "-p", warehouse.folder().toString()));
    demo.start();
    try {
      RunningServer.await(() -> out.toString().contains("Ctrl-C") || !demo.isAlive());
      browser
          .driver()
          .get(
              Pattern.compile("http\\S+#login=\\S+")
                  .matcher(out.toString())
                  .results()
                  .findFirst()
                  .orElseThrow()
                  .group());
      browser.sees("main", "The last load succeeded", "nightly");
      browser.click("Reports");
      browser.sees("main", "Daily branch summary", "Product balances", "Account statement");
      TestWarehouse.execute(Map.of(), "demo", "-p", warehouse.folder().toString())
          .exits(2, "A server is running");
      browser.driver().get("about:blank");
    } finally {
      demo.interrupt();
      demo.join();
    }
    TestWarehouse.execute(Map.of(), "demo", "vault", "-p", warehouse.folder().toString()).exits(0);
  }

  @Test
  void lineageTracesASnowflakeToItsFact() {
    warehouse.project(
        """
        sources: {s: {file: s.csv, key: id, columns: {id: int, town: int}}}
        dimensions:
          dim_town: {from: s, key: id}
          dim_store: {from: s, key: id, references: {town: {dimension: dim_town, by: town}}}
        facts:
          fact_sale: {from: s, key: id, references: {store: {dimension: dim_store, by: id}}}
        """);
    enterAs("viewer");
    browser.click("Model");
    browser.eventually(() -> browser.find("a.node[href$=dim_town]").sendKeys(""));
    browser.sees(".node.lit", "dim_town", "fact_sale");
  }
}
