package dev.starloom.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.duckdb.DuckInstance;
import dev.starloom.source.format.FileSurvey;
import dev.starloom.source.store.LocalFileStore;
import dev.starloom.testing.TestProcess;
import dev.starloom.type.Column;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a survey says of a file is a source that reads it. */
class FileSurveyTest {
  @TempDir Path folder;

  /** Each table's columns, then its rows. */
  private List<String> tablesIn(String name, String text) {
    TestSource source = new TestSource(folder).file(name, text);
    List<FileSurvey> surveys;
    try (DuckInstance duckDb = TestProcess.startDuckDb(ZoneId.of("UTC"));
        ScratchDatabase scratch = duckDb.newScratchDatabase(TestProcess.CONTEXT)) {
      surveys = FileFormats.survey(new LocalFileStore(folder).list(name).get(0), scratch);
    }
    List<String> tables = new ArrayList<>();
    for (FileSurvey table : surveys) {
      List<String> names = Column.namesOf(table.columns());
      TestSource.Result result =
          source
              .source(
                  "file: %s, %s paths: {%s}, columns: {%s: text}"
                      .formatted(
                          name,
                          yamlOf(table.settings()),
                          yamlOf(table.paths()),
                          String.join(": text, ", names)))
              .read();
      assertThat(result.rejects()).isEmpty();
      tables.add(names + " " + result.rows());
    }
    return tables;
  }

  private static String yamlOf(Map<String, String> entries) {
    return entries.entrySet().stream()
        .map(each -> each.getKey() + ": \"" + each.getValue() + "\", ")
        .collect(joining());
  }

  @Test
  void eachListOfAJsonDocumentIsATable() {
    assertThat(
            tablesIn(
                "t.json",
                """
                {"page": 1, "data": {"orders": [
                  {"id": 1, "_id": 9, "buyer": {"city": "Oslo"}, "tags": ["a"], "lines": [{"n": 2}]}]}}"""))
        .containsExactly("[id, id_2, buyer_city, tags] [1|9|Oslo|[\"a\"]]", "[orders_id, n] [1|2]");
  }

  @Test
  void aListInTwoSpellingsIsOneTable() {
    assertThat(
            tablesIn(
                "t.json",
                """
                [{"id": 1, "lines": [{"n": 2}]}, {"id": 3, "Lines": [{"n": 4, "m": 5}]}]"""))
        .containsExactly("[id] [1, 3]", "[parent_id, n, m] [1|2|NULL, 3|4|5]");
  }

  @Test
  void eachRepeatedXmlElementIsATable() {
    assertThat(
            tablesIn(
                "t.xml",
                "<os><o id='1'><p cur='EUR'>5</p><tag>a</tag><tag>b</tag></o><o id='2'/></os>"))
        .containsExactly("[id, p, p_cur] [1|5|EUR, 2|NULL|NULL]", "[o_id, tag] [1|a, 1|b]");
  }

  @Test
  void twoHeaderRowsAndFoldersNameColumns() {
    assertThat(tablesIn("year=2024/t.csv", "Shop,Sales,\n,Units,Value\na,1,2\nb,3,4\n"))
        .containsExactly("[shop, sales_units, sales_value, year] [a|1|2|2024, b|3|4|2024]");
  }
}
