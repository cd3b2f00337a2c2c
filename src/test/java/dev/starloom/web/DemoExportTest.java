package dev.starloom.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.starloom.testing.LibreOffice;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.text.PDFTextStripper;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every report of every demo, exported from its page in every format, says what the page says. */
class DemoExportTest extends InBrowser {
  /**
   * Each section's headings, and its figures or rows as they are shown; for a chart, the values in
   * its tips.
   */
  private static final String READ_THE_PAGE =
      """
      const texts = (parent, selector) => [...parent.querySelectorAll(selector)].map((each) => each.textContent);
      const tips = (chart) => [...chart.querySelectorAll("[data-tip]")].map((mark) => mark.dataset.tip).filter((tip) => tip.includes("\\n"));
      return [...document.querySelectorAll("main :is(.figures, table, .chart)")].map((each) =>
        each.matches(".figures") ? [texts(each, ".card > span"), [["", ...texts(each, "strong")]]]
        : each.matches("table") ? [texts(each, "th"), [...each.tBodies[0].rows].map((row) => [row.className, ...texts(row, "td")])]
        : [[], tips(each).map((tip) => ["", tip.split(" ").at(-1)])]);
      """;

  /** A sheet to a file, with tabs between cells that are formatted as they are shown. */
  private static final String AS_SHOWN = "9,,76,1,,1033,false,true,true,false,false,-1";

  private static final Pattern NUMBER = Pattern.compile("-?[\\d,]+(\\.\\d+)?%?");

  private record Line(boolean isSubtotal, List<String> cells) {}

  private record Section(List<String> headings, List<Line> lines) {
    boolean isChart() {
      return headings.isEmpty();
    }

    List<String> cells() {
      return lines.stream()
          .flatMap(line -> line.cells().stream())
          .filter(cell -> !cell.isEmpty())
          .toList();
    }
  }

  static Stream<String> demos() throws IOException {
    try (Stream<Path> folders = Files.list(Path.of("examples"))) {
      return folders
          .filter(Files::isDirectory)
          .map(each -> each.getFileName().toString())
          .sorted()
          .toList()
          .stream();
    }
  }

  @ParameterizedTest
  @MethodSource("demos")
  void everyFileMatchesThePage(String demo, @TempDir Path sheets) throws Exception {
    warehouse.command("demo", demo).exits(0);
    enterAs("viewer");
    Map<Path, List<Section>> workbooks = new LinkedHashMap<>();
    for (JsonNode report : app.as("operator").get("/api/reports").json()) {
      String name = report.get("name").asText();
      browser.click("Reports");
      browser.eventually(() -> browser.find("a.report[href$='/" + name + "']").click());
      browser.sees(".parameters", "Loaded");
      List<Section> page = readThePage();
      assertThat(page)
          .as(name)
          .isNotEmpty()
          .allSatisfy(section -> assertThat(section.lines()).isNotEmpty());

      comparePdf(browser.export("PDF", name + ".pdf"), page);
      compareCsv(browser.export("CSV", name + "*.csv"), page);
      workbooks.put(browser.export("Excel workbook", name + ".xlsx"), page);
    }
    assertThat(workbooks).isNotEmpty();
    List<Path> opened = LibreOffice.sheetsOf(workbooks.keySet(), AS_SHOWN, sheets);
    List<Section> sections = workbooks.values().stream().flatMap(List::stream).toList();
    assertThat(opened).zipSatisfy(sections, DemoExportTest::compareSheet);
  }

  @SuppressWarnings("unchecked")
  private static List<Section> readThePage() {
    return ((List<List<Object>>) browser.driver().executeScript(READ_THE_PAGE))
        .stream()
            .map(
                section ->
                    new Section(
                        (List<String>) section.get(0),
                        ((List<List<String>>) section.get(1))
                            .stream()
                                .map(
                                    line ->
                                        new Line(
                                            line.get(0).matches("group|total"),
                                            line.subList(1, line.size())))
                                .toList()))
            .toList();
  }

  /** A PDF's charts are drawings, with no values to compare. */
  private static void comparePdf(Path file, List<Section> page) throws IOException {
    try (PDDocument pdf = Loader.loadPDF(file.toFile())) {
      String text = new PDFTextStripper().getText(pdf).replaceAll("\\s+", " ");
      for (Section section : page.stream().filter(each -> !each.isChart()).toList()) {
        assertThat(text).as(file.toString()).containsSubsequence(section.cells());
      }
    }
  }

  /** CSV has no totals and no formats, so its values are rounded as the page's are. */
  private static void compareCsv(Path file, List<Section> page) throws IOException {
    assertThat(Files.readString(file).substring(1).split("\n\n", -1))
        .as(file.toString())
        .zipSatisfy(page.toArray(Section[]::new), DemoExportTest::compareCsvSection);
  }

  private static void compareCsvSection(String text, Section section) {
    List<List<String>> rows =
        text.lines().map(row -> List.of(row.split(",(?=([^\"]*\"[^\"]*\")*[^\"]*$)", -1))).toList();
    if (section.isChart()) {
      assertThat(section.cells())
          .allMatch(
              shown ->
                  rows.stream().flatMap(List::stream).anyMatch(value -> showsAs(value, shown)));
      return;
    }
    List<Line> details = section.lines().stream().filter(line -> !line.isSubtotal()).toList();
    // Its title, if it has one, and its headings come first.
    assertThat(rows.size() - details.size()).isBetween(1, 2);
    int width = (int) section.headings().stream().filter(name -> !name.startsWith("Total")).count();
    // The first columns name a row's groups, under which the page gathers it.
    Map<List<String>, List<List<String>>> groups =
        rows.stream()
            .skip(rows.size() - details.size())
            .collect(
                Collectors.groupingBy(
                    row -> row.subList(0, row.size() - width),
                    LinkedHashMap::new,
                    Collectors.toList()));
    assertThat(groups.values().stream().flatMap(List::stream).toList())
        .zipSatisfy(
            details,
            (row, line) ->
                assertThat(row.subList(row.size() - width, row.size()))
                    .zipSatisfy(
                        line.cells().subList(0, width),
                        (value, shown) ->
                            assertThat(value).as(shown).matches(each -> showsAs(each, shown))));
  }

  private static boolean showsAs(String value, String shown) {
    if (!NUMBER.matcher(shown).matches() || !NUMBER.matcher(value).matches()) {
      return value.replaceAll("^\"|\"$", "").equals(shown);
    }
    BigDecimal rounded =
        new BigDecimal(shown.replaceAll("[,%]", "")).movePointLeft(shown.endsWith("%") ? 2 : 0);
    return new BigDecimal(value).setScale(rounded.scale(), RoundingMode.HALF_UP).compareTo(rounded)
        == 0;
  }

  private static void compareSheet(Path sheet, Section section) {
    List<List<String>> rows =
        Assertions.linesOf(sheet, StandardCharsets.UTF_8).stream()
            .map(row -> List.of(row.split("\t", -1)))
            .toList();
    List<List<String>> shown = section.lines().stream().map(Line::cells).toList();
    if (section.isChart()) {
      assertThat(rows.stream().flatMap(List::stream))
          .as(sheet.toString())
          .containsAll(section.cells());
    } else {
      assertThat(rows.subList(rows.size() - shown.size(), rows.size()))
          .as(sheet.toString())
          .isEqualTo(shown);
    }
  }
}
