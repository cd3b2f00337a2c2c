package dev.starloom.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.Chain;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Finding rows and their history in a browser. */
class TableBrowserTest extends InBrowser {
  @Test
  void pagesSortsAndSearchesATable() {
    Chain.sales(
            Chain.load(warehouse),
            IntStream.range(10, 80)
                .mapToObj(id -> id + ",1,1,2024-04-02,line " + id + "," + id)
                .toArray(String[]::new))
        .load("2024-05-02");
    enterAs("viewer");
    visit("tables/fact_sale/rows");
    browser.sees(".pager", "1–50 of 76 rows");
    browser.sees("tbody tr:first-child", "line 79");

    browser.click("Next");
    browser.sees(".pager", "51–76 of 76 rows");
    browser.sees("tbody tr:last-child", "2023-12-30");

    browser.click("amount");
    browser.sees("tbody tr:first-child", "-5.00");
    browser.click("amount");
    browser.sees("tbody tr:first-child", "7,770.00");

    browser.type("main input", "LINE 7", Keys.ENTER);
    browser.sees(".pager", "1–10 of 10 rows found among 76");
    browser.driver().navigate().refresh();
    browser.sees("tbody tr:first-child", "line 79");
  }

  @Test
  void followsALinkByItsBusinessKeys() {
    warehouse.command("demo", "vault").exits(0);
    String store =
        warehouse.value(
            "select store_id from customer_store_now join h_customer using (customer_hk) join h_store using (store_hk) where customer_id = 7");
    enterAs("viewer");
    visit("tables/e_customer_store/history");
    browser.sees("form", "customer_id", "store_id");
    browser.type("form input", "1x", Keys.TAB, store, Keys.ENTER);
    browser.sees(".notice", "customer_id takes a whole number");
    browser.type("form input", "7", Keys.ENTER);
    browser.sees(".timeline", "Current");

    visit("tables/s_customer/rows");
    browser.click("7");
    browser.sees(".timeline", "name", "city");
  }

  @Test
  void historyHasSecondsAndMarksAnInferredMember() {
    Chain.sales(Chain.customers(Chain.load(warehouse), "Bodø"), "7,1,9,2024-04-02,web,1")
        .load("2024-05-02 06:30:17");
    enterAs("viewer");
    visit("tables/dim_customer/history?key=1");
    browser.sees(".timeline", "From 2 May 2024, 06:30:17");
    assertThat(browser.text(".timeline")).doesNotContain("Inferred");

    browser.type("form input", "9", Keys.ENTER);
    browser.sees(".timeline", "Inferred");
  }
}
