package dev.starloom.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.Chain;
import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.SlowProject;
import dev.starloom.testing.TestWarehouse;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;

/** What a reader has typed, pressed or selected outlasts a redraw, and a page a lost request. */
class RedrawBrowserTest extends InBrowser {
  private static final CharSequence RUN = Keys.chord(Keys.CONTROL, Keys.ENTER);

  private void watchASlowLoad(TestWarehouse slow) {
    SlowProject.customer(SlowProject.write(slow, "schedules: {by_hand: {}}"), "Oslo", 60);
    enter(slow, "operator");
    browser.click("Start a load", "Schedule by_hand");
    browser.sees("main", "load slow", "under way");
  }

  private void awaitARedraw() {
    String before = browser.text("main table");
    browser.eventually(() -> assertThat(browser.text("main table")).isNotEqualTo(before));
  }

  private void openTheMdxBox() {
    Chain.load(warehouse);
    enterAs("viewer");
    browser.click("Explore", "Region", "MDX");
    browser.sees(".pivot", "North");
  }

  @Test
  void typedMdxOutlastsAllThatIsDoneBesideIt() {
    openTheMdxBox();
    browser.type("textarea", "select half a thought");

    browser.click("Levels of Stores", "North");
    browser.sees(".pivot", "Tromsø");
    browser.type("aside input", "chan");
    browser.eventually(() -> assertThat(browser.text(".fields")).doesNotContain("Region"));
    browser.click("MDX", "MDX");
    assertThat(browser.valueOf("textarea")).isEqualTo("select half a thought");

    browser.click("Show the pivot's MDX");
    assertThat(browser.valueOf("textarea")).contains("[North]");
  }

  @Test
  void anErrorInMdxIsMarkedAndSelected() {
    openTheMdxBox();
    browser.type("textarea", "select [Measures].[Orders] on 0\nform Sales", RUN);

    browser.sees(".result", "line 2, column 1");
    assertThat(browser.text(".editor mark")).isEqualTo("form");
    browser.driver().switchTo().activeElement().sendKeys("from", RUN);
    browser.sees(".result", "Orders 6");
    assertThat(browser.text(".editor mark")).isEmpty();
  }

  @OnEveryEngine
  void cancelTakesAClickThatLastsOverARedraw(TestWarehouse slow) {
    watchASlowLoad(slow);
    new Actions(browser.driver()).clickAndHold(browser.control("Cancel")).perform();
    awaitARedraw();
    new Actions(browser.driver()).release().perform();

    browser.sees(".notice", "cancelled. Nothing was changed");
    // The warehouse is closed before the server would be.
    app.close();
    app = null;
  }

  @Test
  void aLiveViewGoesOnAfterAFailedPoll() {
    watchASlowLoad(warehouse);
    browser.disconnect();
    browser.sees("main", "The server does not answer", "out of date", "load slow");

    browser.reconnect();
    browser.eventually(() -> assertThat(browser.text("main")).doesNotContain("does not answer"));
    awaitARedraw();
  }

  @Test
  void selectedTextAndFocusOutlastARedraw() {
    watchASlowLoad(warehouse);
    WebElement link = browser.find("a.back");
    link.sendKeys("");
    browser
        .driver()
        .executeScript(
            "getSelection().selectAllChildren(arguments[0])", browser.control("load slow"));

    awaitARedraw();
    assertThat(browser.driver().executeScript("return String(getSelection()).trim()"))
        .isEqualTo("load slow");
    assertThat(browser.driver().switchTo().activeElement()).isEqualTo(link);
  }

  @Test
  void theKeyboardKeepsItsPlaceInAPivotAndAForm() {
    openTheMdxBox();
    browser.control("North").sendKeys(Keys.ENTER);
    browser.sees(".pivot", "Tromsø");
    browser.driver().switchTo().activeElement().sendKeys(Keys.ENTER);
    browser.eventually(() -> assertThat(browser.text(".pivot")).doesNotContain("Tromsø"));

    visit("reports/ledger");
    browser.sees("main", "Acme");
    browser.type("[name='p.but']", "Acme", Keys.ENTER);
    browser.eventually(
        () -> assertThat(browser.text("main table")).contains("South").doesNotContain("Acme"));
    assertThat(browser.driver().switchTo().activeElement().getDomAttribute("name"))
        .isEqualTo("p.but");
  }

  @Test
  void showAsksAgainAfterANetworkError() {
    Chain.load(warehouse);
    enterAs("viewer");
    visit("reports/ledger");
    browser.sees("main", "Acme");
    browser.disconnect();
    browser.type("[name='p.but']", "Acme", Keys.ENTER);
    browser.sees(".notice", "The server does not answer");

    browser.reconnect();
    browser.click("Show");
    browser.eventually(
        () -> assertThat(browser.text("main table")).contains("South").doesNotContain("Acme"));
  }

  @Test
  void aLinkCannotPutMarkupOnThePage() {
    Chain.load(warehouse);
    enterAs("viewer");
    String view =
        "{\"pivot\":{\"filters\":{\"Store.Stores\":[\"x\"]}},\"captions\":{\"x\":{\"dangerouslySetInnerHTML\":{\"__html\":\"<hr>\"}}}}";
    visit("explore?view=" + URLEncoder.encode(view, StandardCharsets.UTF_8));
    browser.sees("main", "This link is damaged");

    browser.click("Explore");
    browser.sees(".pivot", "9,772.75");
  }
}
