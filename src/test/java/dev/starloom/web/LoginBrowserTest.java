package dev.starloom.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.Chain;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.WindowType;

/** Changing and ending a login, in a browser. */
class LoginBrowserTest extends InBrowser {
  @Test
  void aUserWhoseRoleIsGoneIsToldSoAndCanLogOut() {
    Chain.load(warehouse);
    enterAs("north");
    browser.sees(".pivot", "1,225.75");
    String page = browser.driver().getWindowHandle();
    warehouse.project(Chain.PROJECT.replace("north:", "arctic:"));
    app.reload();

    browser.driver().switchTo().newWindow(WindowType.TAB).get(app.server().url());
    browser.sees("form", "Your role, north, is no longer in the project");
    browser.driver().close();
    browser.driver().switchTo().window(page);

    browser.click("north", "Log out (north)");
    browser.sees("form", "Log in");
    assertThat(browser.driver().manage().getCookies())
        .noneMatch(
            cookie -> app.server().url().endsWith(cookie.getName().replace("starloom_", ":")));
  }

  @Test
  void aLoginLinkTakesThePlaceOfWhoeverIsLoggedIn() {
    Chain.load(warehouse);
    enterAs("viewer");
    app.add("north");
    String link = app.server().linkFor("north");
    browser.driver().get(link);
    browser.sees("#bar", "north");

    browser.driver().get("about:blank");
    browser.driver().get(link);
    browser.sees("body", "That link has been used", "still logged in");
    browser.sees("#bar", "north");

    browser.driver().get("about:blank");
    browser.driver().get(app.server().linkFor("viewer"));
    browser.sees("#bar", "viewer");
  }
}
