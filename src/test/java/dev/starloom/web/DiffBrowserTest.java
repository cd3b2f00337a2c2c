package dev.starloom.web;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The preview of a load, in a real browser. */
class DiffBrowserTest extends InBrowser {
  private static final String PROJECT =
      """
      sources:
        s: {file: s.csv, key: [id], load: full, columns: {id: int, amt: int, note: text}}
      facts:
        f: {from: s, key: [id], derive: {net: amt * 80}, measures: [net], attributes: [note]}
      reports:
        listing: {sections: [{sql: select * from f}]}
      """;

  @Test
  void anOperatorSeesWhatAnEditWouldDo() {
    warehouse
        .project(PROJECT)
        .file("s.csv", "id,amt,note", "1,11,", "2,22,", "3,77,<b>late</b>")
        .load("2024-03-01");
    warehouse.project(PROJECT.replace("amt * 80}", "amt * 70}, where: id < 3"));
    enterAs("operator");
    browser.click("Runs", "Preview a load", "Preview a delta load");
    browser.sees(
        "main",
        "A run would be refused",
        "--allow f",
        "f net 8,800 2,310 -6,490",
        "id = 1 880 770",
        "Removed from f",
        "<b>late</b>",
        "listing");
    assertThat(warehouse.value("select sum(net) from f")).isEqualTo("8800");
    app.as("viewer").post("/api/diff", "{}").is(403);
  }
}
