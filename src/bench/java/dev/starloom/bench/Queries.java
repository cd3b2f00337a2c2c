package dev.starloom.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.web.App;
import dev.starloom.xmla.XmlaClient;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** One pivot and one report, in each format and through each door; then a night through the API. */
record Queries(Workshop shop) {
  private static final String REPORT =
      """
      reports:
        takings:
          sections:
            - {show: line, pivot: {rows: [Date.Calendar.Month], measures: [Amount]}}
            - {pivot: {rows: [Branch.Branch.Branch], columns: [Type.Type.Type], measures: [Amount]}}
      """;
  private static final String MDX =
      "select [Type].[Type].Members on 0, [Branch].[Branch].Members on 1 from [Bank] where [Measures].[Transactions]";
  private static final String PIVOT =
      "{'pivot': {'rows': ['Branch.Branch.Branch'], 'columns': ['Type.Type.Type'], 'measures': ['Transactions']}}";
  private static final List<String> FORMATS = List.of("csv", "xlsx", "pdf");
  private static final int REQUESTS_PER_ROUND = 10;

  static void play(Workshop shop) throws Exception {
    shop.project(Bank.STAR + CubePivots.CUBE + REPORT);
    shop.generateDay(".", 0);
    shop.show("first load, with the cube", shop.once("run", Bank.asOf(0)));
    new Queries(shop).onTheCommandLine();
    try (ServerProcess server = shop.serve()) {
      new Queries(shop)
          .throughTheServer(server.client(), URI.create(server.announced("xmla")).getPath());
    }
  }

  private String total() {
    return Long.toString(shop.bank().transactions());
  }

  private void onTheCommandLine() throws Exception {
    shop.time("CLI: mdx", "mdx", "--format", "csv", MDX);
    assertThat(shop.output()).content().contains(total());
    shop.time("CLI: report as text", "report", "takings");
    for (String format : FORMATS) {
      shop.time("CLI: report as " + format, "report", "takings", "-o", "takings." + format);
      assertThat(shop.folder().resolve("takings." + format)).isNotEmptyFile();
    }
  }

  private void throughTheServer(App.Client client, String xmla) throws Exception {
    App.Client excel = client.with("Content-Type", "text/xml");
    String execute = XmlaClient.envelope("", XmlaClient.execute(MDX, ""));
    String discover = XmlaClient.envelope("", XmlaClient.discover("MDSCHEMA_LEVELS", ""));
    request("XMLA: execute", () -> excel.post(xmla, execute).is(200, total()));
    request("XMLA: discover", () -> excel.post(xmla, discover).is(200, "Zip Code"));
    request("API: mdx", () -> client.post("/api/mdx", "{'mdx': '" + MDX + "'}").is(200, total()));
    request("API: pivot", () -> client.post("/api/pivot", PIVOT).is(200, total()));
    request("API: report as JSON", () -> client.get("/api/reports/takings").is(200, "WIRE"));
    for (String format : FORMATS) {
      request(
          "API: report as " + format,
          () -> client.get("/api/reports/takings?format=" + format).is(200));
    }
    request("API: plan", () -> client.get("/api/plan").is(200, "fact_txn"));
    shop.time("CLI through the server: sql 'select 1'", "sql", "select 1");
    shop.generateDay(".", 1);
    shop.show(
        "API: night, with the cube", Timing.of(() -> client.await(client.post("/api/runs", "{}"))));
    shop.expect(
        "select count(*) from fact_txn",
        shop.bank().transactions() + shop.bank().transactionsPerDay());
  }

  private void request(String step, Callable<?> request) throws Exception {
    List<Timing> all = new ArrayList<>();
    while (all.size() < REQUESTS_PER_ROUND * shop.rounds()) {
      all.add(Timing.of(request));
    }
    shop.show(step, Timing.median(all));
  }
}
