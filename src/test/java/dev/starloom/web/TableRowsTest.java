package dev.starloom.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.starloom.testing.Chain;
import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.TestWarehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table's rows, a key's history and a run's rejects, through the API. */
class TableRowsTest {
  private static final String VAULT =
      """
      sources:
        staff: {file: staff.csv, key: id, columns: {id: text, boss: text, desk: text}}
      vault:
        hubs: {h_person: {key: [id], from: [staff]}}
        links:
          l_reports: {from: staff, hubs: {person: {hub: h_person, by: [id]}, boss: {hub: h_person, by: [boss]}}}
        satellites:
          s_person: {parent: h_person, from: staff, attributes: [desk]}
          e_reports: {parent: l_reports, from: staff}
        views:
          person_now: {of: h_person}
      dimensions:
        dim_person: {from: person_now, key: person_hk, type2: [desk]}
      """;

  private static List<String> column(JsonNode detail, String name) {
    int place = detail.at("/sample/columns").findValuesAsText("name").indexOf(name);
    List<String> texts = new ArrayList<>();
    detail
        .at("/sample/lines")
        .forEach(line -> texts.add(line.at("/cells/" + place + "/text").asText()));
    return texts;
  }

  @OnEveryEngine
  void rowsArePagedSortedAndSearched(TestWarehouse warehouse) {
    Chain.sales(Chain.load(warehouse), "7,1,1,2024-04-01,,1", "8,1,1,2024-04-01,Web 5%,1")
        .load("2024-05-02");
    try (App app = new App(warehouse.folder())) {
      App.Client viewer = app.as("viewer");
      Function<String, String> ids =
          query ->
              String.join("", column(viewer.get("/api/tables/fact_sale?" + query).json(), "id"));

      assertThat(ids.apply("")).isEqualTo("87654321");
      assertThat(ids.apply("sort=channel")).isEqualTo("82536147");
      assertThat(ids.apply("sort=-channel")).isEqualTo("41635287");
      assertThat(
              Stream.of(0, 3, 6, 9)
                  .map(offset -> ids.apply("sort=channel&limit=3&offset=" + offset)))
          .containsExactly("825", "361", "47", "");
      assertThat(ids.apply("q=WEB")).isEqualTo("841");
      assertThat(ids.apply("q=%25")).isEqualTo("8");
      assertThat(ids.apply("q=7,770.00")).isEqualTo("5");
      assertThat(ids.apply("q=2023-12")).isEqualTo("21");
      assertThat(ids.apply("q=%27")).isEmpty();
      viewer.get("/api/tables/fact_sale?q=web&limit=1").is(200, "\"rows\":8,\"matches\":3");
      viewer.get("/api/tables/fact_sale?sort=chanel").is(400, "Did you mean");
    }
  }

  @OnEveryEngine
  void aVaultIsSearchedByBusinessKey(TestWarehouse warehouse) {
    warehouse
        .project(VAULT)
        .file("staff.csv", "id,boss,desk", "ann,zoe,1", "bob,zoe,2")
        .load("2024-01-01");
    warehouse.file("staff.csv", "id,boss,desk", "ann,bob,3", "bob,zoe,2").load("2024-01-02");
    String hashKey = warehouse.value("select person_hk from h_person where id = 'ann'");
    try (App app = new App(warehouse.folder())) {
      App.Client viewer = app.as("viewer");
      for (String table : List.of("s_person", "dim_person")) {
        String path = "/api/tables/" + table;
        for (String key : List.of("ann", hashKey)) {
          assertThat(viewer.get(path + "/versions?key=" + key).json().findValues("values"))
              .as(table)
              .map(values -> values.get("desk").asText())
              .containsExactly("1", "3");
        }
        assertThat(viewer.get(path + "/versions?key=" + hashKey.substring(1)).json()).isEmpty();
        assertThat(column(viewer.get(path + "?q=ANN").json(), "desk")).containsExactly("1", "3");
      }

      JsonNode links = viewer.get("/api/tables/l_reports").json();
      assertThat(column(links, "person_id")).containsExactly("ann", "ann", "bob");
      assertThat(column(links, "boss_id")).containsExactly("bob", "zoe", "zoe");
      assertThat(
              viewer
                  .get("/api/tables/e_reports/versions?key=ann&key=zoe")
                  .json()
                  .findValuesAsText("is_deleted"))
          .containsExactly("false", "true");
      viewer.get("/api/tables/e_reports/versions?key=12-34").is(400, "person_id, boss_id");
    }
  }

  @OnEveryEngine
  void theDownloadHasEveryRejectAsItWasRead(TestWarehouse warehouse) {
    List<String> bad =
        IntStream.range(10, 2_510).mapToObj(id -> id + ",1,1,2024-04-02,Bodø,tolv" + id).toList();
    Chain.sales(Chain.load(warehouse), bad.toArray(String[]::new)).run("2024-05-02").exits(1);
    try (App app = new App(warehouse.folder())) {
      App.Reply file = app.as("viewer").get("/api/runs/2/rejects?format=csv").is(200);

      assertThat(file.header("Content-Disposition")).contains("rejects-2.csv");
      assertThat(file.text().lines().skip(1).toList())
          .zipSatisfy(
              bad,
              (line, raw) ->
                  assertThat(line).contains("sales.csv", "is not a number", '"' + raw + '"'));
    }
  }
}
