package dev.starloom.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.Bakery;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

/** The pages say what their numbers are. */
class NumbersBrowserTest extends InBrowser {

  private void explore(String role, String view) {
    Bakery.load(warehouse);
    enterAs(role);
    visit(
        "explore?view="
            + URLEncoder.encode(view.replace('\'', '"'), StandardCharsets.UTF_8)
                .replace("+", "%20"));
  }

  @Test
  void aTopNSaysWhatItRanksByAndLetsGoOfAColumnThatIsFilteredAway() {
    explore(
        "viewer",
        "{'pivot': {'rows': ['Shop.Shops.Shop'], 'columns': ['Date.Calendar.Month'], 'top': 1, 'sort': {'by': 'Amount', 'at': ['[Date].[Calendar].[Month].&[2025]&[1]&[3]']}}}");
    browser.sees(".notes", "Top 1 of Shop by Amount in March 2025");
    browser.sees("tbody", "Dock");

    browser.eventually(
        () -> browser.find("[data-field='Date.Calendar.Year'] [aria-label*='ilter']").click());
    browser.click("2024", "Apply");
    browser.sees(".notes", "Year: 2024 · Top 1 of Shop by total Amount");
    browser.sees("tbody", "Mill 408 408");
    browser.sees("th.sum[aria-sort=descending]", "Amount");
  }

  @Test
  void aTopNByAnEmptyTotalDoesNotClaimThatThereAreNoFacts() {
    explore(
        "viewer",
        "{'pivot': {'measures': ['YTD'], 'rows': ['Shop.Shops.Shop'], 'columns': ['Date.Calendar.Year'], 'top': 1}}");
    browser.sees("main", "Top 1 of Shop by total YTD", "Nothing to rank");
  }

  @Test
  void aCsvFilesNameSaysWhatItsNumbersAre() throws IOException {
    explore(
        "north",
        "{'pivot': {'rows': ['Shop.Shops.Shop'], 'top': 1, 'filters': {'Date.Calendar.Year': ['2024']}}}");
    browser.sees("tbody", "Mill");
    assertThat(
            browser.export(
                "CSV", "pivot - Limited to Region North - Year 2024 - Top 1 of Shop by Amount.csv"))
        .content()
        .endsWith("Shop,Amount\nMill,408\n");
  }

  @Test
  void anMdxResultHasItsYearsLevelsAndSlicer() {
    explore(
        "north",
        "{'mdx': 'SELECT NON EMPTY [Date].[Calendar].[November] ON 0, NON EMPTY [Good].[Range].Members ON 1 FROM Bakery WHERE [Shop].[Shops].[Quay]'}");
    browser.sees("thead", "Category Good November 2023 November 2024");
    browser.sees(".notes", "Limited to Region: North · Measure: Amount · Shop: Quay");
  }

  @Test
  void aChartStacksNoRatiosAndJoinsNoDaysToMonths() {
    explore(
        "viewer",
        "{'show': 'stacked', 'pivot': {'measures': ['Mean'], 'rows': ['Date.Calendar.Month'], 'columns': ['Good.Range.Category'], 'expand': ['[Date].[Calendar].[Month].&[2024]&[1]&[1]']}}");
    browser.sees(".notes", "Not stacked, since Mean cannot be added up");
    browser.sees(".chart", "2024-01-09");

    browser.click("Line");
    browser.sees(".chart", "January 2024");
    assertThat(browser.text(".chart")).doesNotContain("2024-01-09");
  }

  @Test
  void aReportShowsItsRolesLimitsAndEachSectionsFiltersAndTakesAll() {
    Bakery.load(warehouse)
        .file(
            "models/r.yml",
            """
            reports:
              r:
                parameters: {month: {level: Date.Calendar.Month, preset: February 2024}, region: {level: Shop.Shops.Region}}
                sections:
                  - {show: figures, pivot: {measures: [Amount, YTD], exclude: {Good.Range.Good: [Bun]}}}
                  - {title: Months, show: bar, pivot: {rows: [Date.Fiscal.Month]}, ignore: [month]}
                  - {title: Best, pivot: {rows: [Shop.Shops.Shop], columns: [Good.Range], top: 1}}
            """);
    enterAs("north");
    visit("reports/r");
    browser.sees("form", "February 2024", "Region North", "Limited to Region: North");
    browser.sees(
        ".sections",
        "Good: all but Bun",
        "YTD 416",
        "Not filtered by Month",
        "Top 1 of Shop by total Amount");

    browser.click("February 2024", "All");
    browser.sees(".figures", "Amount 506");
  }
}
