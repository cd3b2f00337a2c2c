package dev.starloom.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.TestWarehouse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JsonDocumentTest {
  private static final String ORDERS =
      "file: t.json, records: data.orders, paths: {city: buyer.city}, columns: {id: int, city: text}";
  private static final String LINES =
      "file: t.json, records: orders.lines, paths: {order_id: ../id, day: ../../day},"
          + " columns: {order_id: int, day: date, n: int}";

  @TempDir Path folder;

  private TestSource source(String settings, String json) {
    return new TestSource(folder).source(settings).file("t.json", json.replace('\'', '"'));
  }

  @Test
  void aDocumentIsAnArrayOrLinesOrSeveralObjects() {
    for (String json :
        List.of(
            "[{'id': 1}, {'ID': 2}]",
            "\uFEFF[\r\n{'id': 1},\r\n{'id': 2}\r\n]\r\n",
            "{'id': 1}\n{'id': 2}\n",
            "{\n 'id': 1\n}\n{\n 'id': 2\n}")) {
      assertThat(source("file: t.json, columns: {id: int}", json).read().rows())
          .containsExactly("1", "2");
    }
  }

  @Test
  void pathsReachIntoObjectsAndArrays() {
    TestSource.Result result =
        source(
                """
                file: t.json, paths: {city: buyer.city, phone: "phones[1]", price: "['unit.price']"},
                  columns: {buyer: text, city: text, phone: text, price: "decimal(22,2)"}""",
                "[{'buyer': {'city': 'Oslo'}, 'phones': [1, 2], 'unit.price': 12345678901234567890.10},"
                    + " {'buyer': null, 'phones': [], 'city': 'no'}]")
            .read();

    assertThat(result.rows())
        .containsExactly(
            "{\"city\":\"Oslo\"}|Oslo|2|12345678901234567890.10", "NULL|NULL|NULL|NULL");
    assertThat(
            source(
                    "file: t.json, paths: {a: '[0]', b: '[1]'}, columns: {a: int, b: text}",
                    "[[1, 'x'], [2, 'y']]")
                .read()
                .rows())
        .containsExactly("1|x", "2|y");
  }

  @Test
  void nestedRecordsTakeValuesFromAroundThemWhereverThoseStand() {
    TestSource.Result result =
        source(
                LINES,
                "{'orders': [{'id': 1, 'lines': [{'n': 1}, {'n': 2}]}, {'lines': [], 'id': 2},"
                    + " {'lines': {'n': 3}, 'id': 3}, {'lines': [{'n': 4}]}], 'day': '2024-01-31'}")
            .read();

    assertThat(result.rows())
        .containsExactly("1|2024-01-31|1", "1|2024-01-31|2", "3|2024-01-31|3", "NULL|2024-01-31|4");
  }

  @Test
  void recordsAreFoundHoweverEachParentSpellsTheirList() {
    String settings = "file: t.json, records: orders.order_lines, columns: {n: int}";
    String json = "{'orders': [{'order_lines': [{'n': 1}]}, {'OrderLines': [{'n': 2}]%s}]}";

    assertThat(source(settings, json.formatted(", '_order_lines': 5")).read().rows())
        .containsExactly("1", "2");
    assertThatThrownBy(source(settings, json.formatted(", 'order_lines': [{'n': 2}]"))::read)
        .hasMessageContaining("both OrderLines and order_lines");
    assertThat(
            new TestSource(folder)
                .source("file: t.xml, records: r/o/line, columns: {n: int}")
                .file("t.xml", "<r><o><line n='1'/></o><o><Line n='2'/></o></r>")
                .read()
                .rows())
        .containsExactly("1", "2");
  }

  @Test
  void aValueUnderAnotherSpellingOfItsPathIsNotTakenForNull() {
    TestSource.Result result =
        source(
                ORDERS,
                """
                {'data': {'orders': [
                 {'id': 1, 'buyer': {'City': 'other', 'city': 'Oslo'}},
                 {'id': 2, 'Buyer': {'city': 'Rome'}},
                 {'id': 3, 'buyer': {'City': 'Bern'}},
                 {'id': 4}]}}""")
            .read();

    assertThat(result.rows()).containsExactly("1|Oslo", "4|NULL");
    assertThat(result.rejects())
        .map(reject -> reject.replaceFirst(";.*", ""))
        .containsExactly(
            "3: the record lacks buyer, but has Buyer there",
            "4: the record lacks buyer.city, but has City there");
    assertThat(
            source(LINES, "{'day': null, 'orders': [{'id': 1}, {'lines': [{'n': 1}], 'ID': 2}]}")
                .read()
                .rejects())
        .containsExactly(
            "1: the record lacks ../id, but has ID there; give each spelling a column in paths");
  }

  @Test
  void rowsWaitForALaterValueOnlyUpToALimit() {
    String orders = "'orders': [{'id': 1, 'lines': [" + "{'n': 1},".repeat(250_000) + "{'n': 1}]}]";

    assertThatThrownBy(source(LINES, "{" + orders + ", 'day': '2024-01-31'}")::read)
        .hasMessageContaining("more than 32 MB of records");
    String fewer = "'orders': [{'id': 1, 'lines': [" + "{'n': 1},".repeat(2_999) + "{'n': 1}]}]";
    assertThat(source(LINES, "{'day': '2024-01-31', " + fewer + "}").read().rows())
        .hasSize(3_000)
        .containsOnly("1|2024-01-31|1");
  }

  @Test
  void aRecordThatDoesNotFitItsPathsIsRejectedWithItsPlace() {
    TestSource.Result result =
        source(
                ORDERS,
                """
                {'data': {'orders': [
                 {'id': 1, 'buyer': {'city': 'Oslo'}},

                 {'id': 2, 'buyer': [{'city': 'Rome'}]}, {'id': [3]},
                 {'id': 4, 'buyer': 'unknown'}, 5, {'id': 6, 'id': 7}]}}""")
            .read();

    assertThat(result.rows()).containsExactly("1|Oslo");
    assertThat(result.details())
        .map(row -> (row.get(2) == null ? row.text(1) : row.text(2)) + " " + row.text(4))
        .satisfiesExactly(
            reject -> assertThat(reject).startsWith("4 buyer is an array"),
            reject -> assertThat(reject).startsWith("4:42 id \"[3]\""),
            reject -> assertThat(reject).startsWith("5:2 buyer is a plain value"),
            reject -> assertThat(reject).startsWith("5:33 a plain value stands"),
            reject -> assertThat(reject).startsWith("5:36 the record has id twice"));
  }

  @Test
  void aPathThatMatchesNothingFailsAndSaysWhatIsThere() {
    String json = "{'data': {'items': [{'id': 1, 'buyer': {'town': 'Oslo'}}]}}";

    assertThatThrownBy(source(ORDERS, json)::read)
        .hasMessageContainingAll("no records at data.orders", "records: data.items");
    assertThatThrownBy(source(ORDERS.replace("orders", "items"), json)::read)
        .hasMessageContainingAll("no column city (buyer.city)", "buyer.town");
    assertThatThrownBy(source("file: t.json, columns: {id: int}", json)::read)
        .hasMessageContainingAll("no column id", "records: data.items");
    assertThatThrownBy(source(ORDERS, "{'data': {'orders': null}, 'errors': ['busy']}")::read)
        .hasMessageContaining("no records");
    assertThat(source(ORDERS, "{'data': {'orders': []}, 'next': null}").read().rows()).isEmpty();
  }

  @OnEveryEngine
  void aNewColumnIsFilledAndAnotherPathIsReadAgain(TestWarehouse warehouse) {
    String project =
        "sources: {t: {file: in/*.json, load: delta, key: [id], stage: keep, max_rejects: 1, paths: {%s}, columns: {id: int, %s}}}";
    warehouse
        .file("in/1.json", "[{\"id\": 1, \"a\": {\"x\": 2, \"y\": 3}}, {\"id\": \"?\"}]")
        .project(project.formatted("x: a.x", "x: int"))
        .load("2024-01-01");
    warehouse.command("rejects").exits(0, "1:36");

    warehouse.project(project.formatted("x: a.x, y: a.y", "x: int, y: int"));
    assertThat(warehouse.command("plan").exits(0).out()).doesNotContain("paths");
    warehouse.load("2024-01-02");
    assertThat(warehouse.rows("select x, y from stage.t")).containsExactly("2,3");

    warehouse.project(project.formatted("x: a.y, y: a.y", "x: int, y: int")).load("2024-01-03");
    assertThat(warehouse.rows("select x, y from stage.t")).containsExactly("3,3");
  }

  @Test
  void aDamagedDocumentLoadsNothing() {
    assertThatThrownBy(source(ORDERS, "{'data': {'orders': [{'id': 1},")::read)
        .hasMessageContaining("cut off");
    assertThatThrownBy(source(ORDERS, "{'data': {'orders': [\n{'id': 1}\n{'id': 2}]}}")::read)
        .hasMessageContaining("not JSON at line 3");
    assertThatThrownBy(source(ORDERS, "{'x': " + "[".repeat(5_000))::read)
        .hasMessageContainingAll("past a limit", "1000");
    assertThatThrownBy(source(ORDERS, "")::read).hasMessageContaining("no records");
  }

  @Test
  void wrongSettingsAreFoundBeforeAnyFileIsRead() {
    Map.of(
            "file: t.json, paths: {id: a..b}", "not written like",
            "file: t.json, paths: {id: ../id}", "goes up more steps",
            "file: t.json, paths: {di: a}", "no such column",
            "file: t.json, records: 'a[0]'", "needs names",
            "file: t.csv, records: a", "for format: json or xml")
        .forEach(
            (settings, complaint) ->
                assertThatThrownBy(
                        new TestSource(folder).source(settings + ", columns: {id: int}")::read)
                    .hasMessageContaining(complaint));
  }
}
