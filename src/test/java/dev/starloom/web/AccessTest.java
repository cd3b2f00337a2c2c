package dev.starloom.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.Chain;
import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Who may ask for what, and what a limited role is told. */
class AccessTest {
  private static final String PIVOT =
      "{'cube': 'Sales', 'rows': ['Store.Region', 'Store.Store', 'Customer.Customer', 'Channel.Channel'], 'measures': ['Amount', 'Budget']}";
  private static final String SECRETS = "(?is).*(secret|south|777|7,770|77,700|Plans).*";

  /**
   * A sound request for a route, and the statuses for a stranger, north, a viewer and an operator.
   */
  @SuppressWarnings("ArrayRecordComponent")
  private record Walk(String route, String path, String body, int... statuses) {}

  private static Walk read(String route, String path, int forNorth) {
    return new Walk("GET " + route, path, "", 401, forNorth, 200, 200);
  }

  private static String xmla(String body) {
    return "<Envelope xmlns='http://schemas.xmlsoap.org/soap/envelope/'><Body>"
        + body.replaceFirst(">", " xmlns='urn:schemas-microsoft-com:xml-analysis'>")
        + "</Body></Envelope>";
  }

  static String discover(String rowset) {
    return xmla(
        "<Discover><RequestType>"
            + rowset
            + "</RequestType><Restrictions/><Properties/></Discover>");
  }

  static String execute(String mdx) {
    return xmla(
        "<Execute><Command><Statement><![CDATA["
            + mdx
            + "]]></Statement></Command><Properties/></Execute>");
  }

  private static final List<Walk> WALKS =
      List.of(
          new Walk("GET /health", "/health", "", 200, 200, 200, 200),
          new Walk(
              "POST /api/session", "/api/session", "{'ticket': 'made up'}", 401, 401, 401, 401),
          new Walk("DELETE /api/session", "/api/session", "", 200, 200, 200, 200),
          read("/api/session", "/api/session", 200),
          read("/api/connect", "/api/connect", 200),
          read("/", "/", 200),
          read("/assets/{file}", "/assets/main.js", 200),
          read("/metrics", "/metrics", 403),
          new Walk("GET /xmla", "/xmla", "", 401, 405, 405, 405),
          new Walk(
              "POST /xmla",
              "/xmla",
              execute("select [Store].[Stores].Members on 0 from Sales"),
              401,
              200,
              200,
              200),
          read("/api/overview", "/api/overview", 403),
          read("/api/runs", "/api/runs", 403),
          read("/api/runs/{id}", "/api/runs/1", 403),
          read("/api/runs/{id}/sql", "/api/runs/1/sql", 403),
          read("/api/runs/{id}/rejects", "/api/runs/1/rejects?format=csv", 403),
          read("/api/plan", "/api/plan", 403),
          new Walk("POST /api/diff", "/api/diff", "{}", 401, 403, 403, 200),
          read("/api/jobs", "/api/jobs", 403),
          new Walk("POST /api/runs", "/api/runs", "{}", 401, 403, 403, 202),
          new Walk("POST /api/runs/{id}/retry", "/api/runs/1/retry", "{}", 401, 403, 403, 202),
          read("/api/jobs/{id}", "/api/jobs/1", 403),
          new Walk("POST /api/jobs/{id}/cancel", "/api/jobs/2/cancel", "{}", 401, 403, 403, 202),
          read("/api/model", "/api/model", 403),
          read("/api/mapping", "/api/mapping?format=xlsx", 403),
          read("/api/lineage", "/api/lineage?of=fact_sale.amount", 403),
          read("/api/tables/{name}", "/api/tables/fact_sale", 403),
          read("/api/tables/{name}/versions", "/api/tables/dim_customer/versions?key=4", 403),
          read("/api/cubes", "/api/cubes", 200),
          read("/api/members", "/api/members?cube=Sales&field=Customer.Customer", 200),
          new Walk(
              "POST /api/pivot",
              "/api/pivot?format=csv",
              "{'pivot': " + PIVOT + "}",
              401,
              200,
              200,
              200),
          new Walk(
              "POST /api/drill",
              "/api/drill",
              "{'measure': 'Amount', 'pivot': " + PIVOT + "}",
              401,
              200,
              200,
              200),
          new Walk(
              "POST /api/mdx",
              "/api/mdx",
              "{'mdx': 'select [Customer].[City].Members on 0 from Sales'}",
              401,
              200,
              200,
              200),
          read("/api/reports", "/api/reports", 200),
          read("/api/reports/{name}", "/api/reports/regions?format=csv", 200),
          read("/api/reports/{name}", "/api/reports/ledger", 404),
          new Walk(
              "POST /api/reports",
              "/api/reports",
              "{'title': 'Mine', 'pivot': " + PIVOT + "}",
              401,
              403,
              403,
              201),
          new Walk(
              "GET /api/reports/{name}/draft", "/api/reports/mine/draft", "", 401, 403, 403, 200),
          new Walk(
              "GET /api/reports/{name}/parts/{id}",
              "/api/reports/mine/parts/1",
              "",
              401,
              403,
              403,
              200),
          new Walk(
              "PUT /api/reports/{name}",
              "/api/reports/mine",
              "{'revision': 'old', 'parts': []}",
              401,
              403,
              403,
              409),
          new Walk("DELETE /api/reports/{name}", "/api/reports/mine", "", 401, 403, 403, 200));

  @OnEveryEngine
  void everyRouteAnswersEachRoleAsItShould(TestWarehouse warehouse) {
    try (App app = new App(Chain.load(warehouse).folder())) {
      assertThat(WALKS.stream().map(Walk::route).distinct())
          .containsExactlyInAnyOrderElementsOf(
              app.server().routes().stream()
                  .map(route -> route.method().name() + " " + route.path())
                  .toList());
      List<App.Client> clients =
          List.of(app.stranger(), app.as("north"), app.as("viewer"), app.as("operator"));
      for (Walk walk : WALKS) {
        for (int i = 0; i < clients.size(); i++) {
          App.Reply reply =
              clients
                  .get(i)
                  .send(walk.route().split(" ", -1)[0], walk.path(), walk.body())
                  .is(walk.statuses()[i]);
          assertThat(reply.header("Content-Security-Policy"))
              .startsWith("default-src 'none'")
              .doesNotContain("unsafe");
          if (i < 2) {
            assertThat(withoutChanceDigits(reply)).as(walk.path()).doesNotMatch(SECRETS);
          }
        }
      }
      for (String path :
          List.of("/nothing", "/api/sql", "/assets/nothing.js", "/assets/Server.class")) {
        app.stranger().get(path).is(401);
        clients.get(3).get(path).is(404);
      }
      app.stranger().post("/health", "{}").is(401);
    }
  }

  static String withoutChanceDigits(App.Reply reply) {
    return reply.text().replaceAll("T\\d\\d:[\\d:.]+|<MEMBER_(GUID|ORDINAL)>[^<]*", "");
  }

  @OnEveryEngine
  void noMdxReachesPastARolesMembers(TestWarehouse warehouse) {
    try (App app = new App(Chain.load(warehouse).folder())) {
      App.Client viewer = app.as("viewer");
      App.Client north = app.as("north");
      Stream<String> queries =
          Stream.of(
                  "select [Store].[Stores].Members on 0 from Sales",
                  "select [Channel].[Channel].Members on 0 from Sales",
                  "select [Customer].[Customer].Members on 0, [Date].[Calendar].[Year].Members on 1 from Sales",
                  "select {[Measures].[Budget]} on 0 from Sales",
                  "select {[Store].[Stores].[North].NextMember} on 0 from Sales",
                  "with member [Measures].[Rest] as ([Store].[Stores].[All], [Date].[Calendar].[2023], [Measures].[Amount]) - 10.5 select {[Measures].[Rest]} on 0 from Sales where [Store].[Stores].[North]",
                  "drillthrough select from Sales")
              .map(AccessTest::execute);
      Stream<String> listings =
          Stream.of("MDSCHEMA_MEMBERS", "MDSCHEMA_CUBES").map(AccessTest::discover);
      for (String request : Stream.concat(queries, listings).toList()) {
        // The viewer goes first, so that whatever the server keeps is there to leak.
        assertThat(viewer.post("/xmla", request).text())
            .as(request)
            .doesNotContain("Fault")
            .matches(SECRETS);
        assertThat(withoutChanceDigits(north.post("/xmla", request)))
            .as(request)
            .doesNotContain("Fault")
            .doesNotMatch(SECRETS);
      }
      north
          .post(
              "/api/mdx?format=csv",
              "{'mdx': 'select {[Measures].[Amount], [Measures].[Buyers]} on 0 from Sales'}")
          .is(200, "1225.75,3");
      north
          .post("/api/mdx", "{'mdx': 'select [Store].[Stores].[South] on 0 from Sales'}")
          .is(400, "has no");
      north.post("/api/mdx", "{'mdx': 'select from Plans'}").is(400, "There is no cube");
      assertThat(
              north
                  .post(
                      "/api/mdx",
                      "{'mdx': 'select [Customer].[Customer].[Secret buyre] on 0 from Sales'}")
                  .is(400)
                  .text())
          .doesNotContain("buyer");
      assertThat(north.get("/api/reports").json().findValuesAsText("title"))
          .containsExactly("Regions");
    }
  }

  @Test
  void aRoleFollowsTheProjectAndSeesNothingIfItsMemberIsMissing() throws IOException {
    try (TestWarehouse warehouse = Chain.load(new TestWarehouse(TestWarehouse.Engine.DUCKDB));
        App app = new App(warehouse.folder())) {
      App.Client north = app.as("north");
      String total = "{'pivot': {'cube': 'Sales'}}";
      north.post("/api/pivot", total).is(200, "1,225.75");
      Path file = warehouse.folder().resolve("starloom.yml");
      Files.writeString(file, Files.readString(file).replace("name: test", "name: renamed"));
      app.reload();
      north.post("/xmla", discover("DBSCHEMA_CATALOGS")).is(200, ">renamed<");
      warehouse.project(Chain.PROJECT.replace("[North]", "[Nord]"));
      app.reload();
      assertThat(north.post("/api/pivot", total).json().at("/grid/rows/0/cells/0/value").isNull())
          .isTrue();
      warehouse.project(Chain.PROJECT.replace("north:", "arctic:"));
      app.reload();
      north.post("/api/pivot", total).is(403, "no longer in the project");
    }
  }
}
