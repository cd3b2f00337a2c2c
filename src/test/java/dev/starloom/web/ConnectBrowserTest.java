package dev.starloom.web;

import dev.starloom.testing.Bakery;
import org.junit.jupiter.api.Test;

/** The page that says how to connect each tool. */
class ConnectBrowserTest extends InBrowser {
  @Test
  void eachToolHasThisServersSettings() {
    Bakery.load(warehouse);
    enterAs("north");
    browser.click("Connect");
    browser.sees(
        "main",
        "This server has no SQL port",
        "Your role sees its cubes",
        app.server().url() + "/xmla");

    app.server().advertiseSqlPort(5433);
    browser.driver().navigate().refresh();
    browser.sees("tbody", "Server 127.0.0.1:5433", "User name north", "Encrypt connections Off");
    browser.click("Superset");
    browser.sees("pre", "postgresql://north:PASSWORD@127.0.0.1:5433/test?sslmode=disable");
  }
}
