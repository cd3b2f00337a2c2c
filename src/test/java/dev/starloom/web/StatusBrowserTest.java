package dev.starloom.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.Chain;
import dev.starloom.testing.DeliveredDatabase;
import dev.starloom.testing.Mailbox;
import dev.starloom.testing.Relay;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** What the pages say of runs, schedules and tables, in a real browser. */
class StatusBrowserTest extends InBrowser {
  @Test
  void theOverviewIsGreenOnlyOnceTheFailedNightIsMadeUp() {
    StatusTest.loaded(warehouse).file("trips.csv", "id,km", "1,10", "2,200");
    warehouse.run("2024-01-02", "--keep-going").exits(1);
    warehouse.command("run", "--schedule", "nightly").exits(1);
    enterAs("operator");
    browser.sees(".verdict.failed", "Run 3 (nightly)", "as run 2 left them");

    browser.driver().get("about:blank");
    app.close();
    warehouse.command("run", "--select", "dim_town").exits(0);
    enterAs("operator");
    browser.sees(
        ".verdict.partial",
        "not all is well",
        "nightly failed in run 3",
        "Left behind by run 3: fact_trip, trips");
    browser.sees(".schedules", "nightly on request", "Failed", "weekly on request not run yet");

    warehouse.file("trips.csv", "id,km", "1,10", "2,30");
    browser.click("Start a load", "Delta: what is new");
    browser.sees("h1", "Run 5", "Succeeded");
    browser.click("Overview");
    browser.sees(".verdict.succeeded", "The last load succeeded");
    browser.sees(".schedules", "made up by run 5");
    assertThat(browser.text("main")).doesNotContain("Behind");
  }

  @Test
  void aChecksWarningShowsOnTheOverviewAndTheRun() {
    StatusTest.loaded(warehouse)
        .file(
            "models/checks.yml",
            "checks: {near: {no_rows: select id from fact_trip where km > 15, severity: warn}}")
        .load("2024-01-02");
    enterAs("viewer");
    browser.sees(".verdict.partial", "not all is well", "The check near warned in run 2");
    browser.click("See the run");
    browser.sees("main", "Warned", "Check near finds 1 row, such as id = 2");
  }

  @Test
  void aKilledRunIsNotRunning() throws Exception {
    StatusTest.stalledRun(warehouse).destroyForcibly().waitFor();
    enterAs("viewer");
    browser.sees(".verdict", "The last load was killed", "as run 1 left them");
    browser.click("Runs");
    browser.sees("main", "Run 2 Killed");
  }

  @Test
  void aRebuildIsNamedAndRepeatedAsOne() {
    StatusTest.loaded(warehouse).command("rebuild", "fact_trip").exits(0);
    enterAs("operator");
    browser.click("Runs", "Run 2");
    browser.sees(".heading", "Run 2", "Rebuild of fact_trip");
    browser.click("Run again");
    browser.sees(".heading", "Run 3", "Succeeded", "Rebuild of fact_trip");
  }

  @Test
  void aRefusedLossIsAllowedOnItsPage() {
    StatusTest.loaded(warehouse)
        .project(StatusTest.PROJECT.replace("[name, size]", "[name]"))
        .file("trips.csv", "id,km");
    enterAs("operator");
    browser.click("Start a load", "Schedule nightly");
    browser.sees("main", "Run 2", "starloom.yml:", "--allow dim_town.size");
    browser.click("Allow and run again");
    browser.sees("dialog", "dim_town.size");
    browser.click("Allow and run");
    browser.sees("main", "Run 3", "would delete 2 of 2 rows");
    browser.click("Allow and run again");
    browser.sees("dialog", "dim_town.size", "delete every row");
    browser.click("Allow and run");
    browser.sees(".heading", "Run 4", "Succeeded", "--allow dim_town.size --allow-deletes");

    // A plan made now would drop nothing.
    browser.click("SQL of dim_town");
    browser.sees("dialog", "sent in run 4", "drop column \"size\"");
    browser.click("Close", "Runs");
    browser.sees("main", "Run 2 Failed");
  }

  @Test
  void exploreDatesTheNumbersThatItShows() {
    Chain.load(warehouse)
        .tamper("update starloom.runs set finished_at = timestamp '2001-02-03 04:05:00'");
    enterAs("viewer");
    browser.click("Explore");
    browser.sees("footer", "loaded 3 Feb 2001, 04:05");

    Chain.sales(warehouse, "7,1,1,2024-04-02,web,1000");
    App.Client operator = app.as("operator");
    operator.await(operator.post("/api/runs", ""));
    browser.click("Region");
    browser.sees(".pivot", "10,772.75");
    assertThat(browser.text("footer")).contains("loaded").doesNotContain("2001");
  }

  @Test
  void aDeliveryThatFailedShows() throws IOException {
    try (Relay down = Relay.toNothing()) {
      StatusTest.loaded(warehouse)
          .project(StatusTest.PROJECT + new DeliveredDatabase(down.url()).settings());
      warehouse.command("run").exits(1);
    }
    enterAs("viewer");
    browser.sees(".verdict.partial", "its delivery to dw failed", "Not yet delivered to: dw.");
    browser.click("See why");
    browser.sees("main", "deliver dw", "Cannot reach connection there");
  }

  @Test
  void mailThatFailedShows() {
    try (Mailbox mailbox = new Mailbox()) {
      StatusTest.loaded(warehouse)
          .project(
              StatusTest.PROJECT
                  + mailbox.setting()
                  + """
          alerts: {email: gone@example.org}
          reports: {trips: {sections: [{sql: select * from fact_trip}], email: [{after: nightly, to: gone@example.com, attach: csv}]}}
          """);
      warehouse.command("run", "--schedule", "nightly").exits(1);
    }
    enterAs("viewer");
    browser.sees(".verdict.partial", "Mail, publishing or a delivery failed after run 2");
    browser.click("See the run");
    browser.sees(
        ".notice",
        "The report trips did not reach gone@example.com",
        "gone@example.org",
        "550 No such mailbox");
  }
}
