package dev.starloom.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.Chain;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Reading, saving and editing reports in a browser. */
class ReportBrowserTest extends InBrowser {
  @BeforeEach
  void enter() {
    Chain.load(warehouse);
    enterAs("operator");
  }

  private void saveRegions(String... more) {
    browser.click("Explore", "Region");
    browser.click(more);
    browser.click("Save as report");
    browser.type("dialog input", "My board", Keys.ENTER);
    browser.sees("main.reports", "My board", "North 1,225.75");
  }

  @Test
  void aReportWithoutParametersIsExported() throws IOException {
    saveRegions();
    assertThat(browser.export("CSV", "my_board.csv")).content().contains("North,1225.75");
    assertThat(browser.export("PDF", "my_board.pdf")).binaryContent().startsWith('%', 'P');
    assertThat(browser.export("Excel workbook", "my_board.xlsx"))
        .binaryContent()
        .startsWith('P', 'K');
  }

  @Test
  void anExportHasWhatTheFormShowsAndSoThenDoesThePage() throws IOException {
    visit("reports/ledger");
    browser.sees("main", "Acme");
    browser.type("[name='p.but']", "Acme");

    assertThat(browser.export("CSV", "ledger - *But Acme*.csv"))
        .content()
        .contains("Secret buyer")
        .doesNotContain(",Acme");
    browser.eventually(
        () -> assertThat(browser.text("main table")).contains("South").doesNotContain("Acme"));

    browser.driver().navigate().back();
    browser.sees("main table", "Acme");
    assertThat(browser.valueOf("[name='p.but']")).isEqualTo("nobody");
  }

  @Test
  void aMemberWithAPresetCanBeSetToAllAndBack() throws IOException {
    visit("reports/regions");
    browser.sees(".figures", "8,985.25");

    browser.click("2024", "All");
    browser.sees(".figures", "9,772.75");
    assertThat(browser.export("CSV", "regions - Year All*.csv")).content().contains("9772.75");

    browser.click("All", "Reset");
    browser.sees(".figures", "8,985.25");
    browser.sees(".parameters", "2024");
  }

  @Test
  void aSavedPivotKeepsAChartForEachMeasure() {
    saveRegions("Orders", "Bar");
    assertThat(browser.text(".card:has(.chart) h2")).isEqualTo("Amount Orders");
  }

  @Test
  void aDashboardIsBuiltRearrangedRenamedAndDeleted() {
    saveRegions();
    browser.click("Edit", "Add a pivot", "Channel", "Bar", "Save to the report");
    browser.type("dialog input", "Channels", Keys.ENTER);
    browser.sees("main.reports", "North 1,225.75", "Channels", "web 1,210.50");

    browser.click("Edit", "Title and sections…", "Move section 2 up");
    browser.type("dialog [name=title]", "Monday", Keys.ENTER);
    browser.sees("h1", "Monday");
    browser.eventually(
        () -> assertThat(browser.text("main table")).containsSubsequence("web", "North"));

    browser.click("Edit", "Title and sections…", "Remove section 2", "Change section 1 in Explore");
    browser.sees(".shelves", "Channel");
    browser.click("Orders", "Save to the report", "Show the table under the chart", "Save");
    browser.sees("main.reports", "Channels: Amount", "Orders");
    assertThat(browser.text("main table")).isEmpty();

    browser.click("Edit", "Delete…", "Delete");
    browser.sees("main", "Ledger");
    assertThat(browser.text("main")).doesNotContain("Monday");
    assertThat(warehouse.folder().resolve("models/reports")).isEmptyDirectory();
  }

  @Test
  void aPivotThatIsAddedToADeclaredReportFollowsItsParameters() {
    browser.click("Explore", "Customer", "Save as report");
    browser.eventually(() -> browser.find("dialog select").sendKeys("Add to Regions"));
    browser.sees("dialog", "Filter it by the report's Year");
    browser.type("dialog input", "Buyers", Keys.ENTER);
    browser.sees("main.reports", "Buyers", "Acme -5.00");

    browser.click("2024", "2023");
    browser.sees("main", "Acme 10.50");
  }
}
