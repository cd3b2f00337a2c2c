package dev.starloom.source.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.engine.Cancellation;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Problem;
import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.TestProcess;
import dev.starloom.testing.TestWarehouse;
import dev.starloom.testing.WebSite;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ApiLoadTest {
  private static final String ONE = "[{\"id\": 1}]";

  private final WebSite site = new WebSite();
  private final WebSite other = new WebSite();
  private final TestWarehouse duckDb = new TestWarehouse(TestWarehouse.Engine.DUCKDB);

  @AfterEach
  void close() throws IOException {
    site.close();
    other.close();
    duckDb.close();
  }

  private String project(String remote, String api, String settings) {
    return """
        timezone: Europe/Berlin
        remotes: {r: {url: '%s', %s}}
        sources: {t: {api: {url: '%1$s/items', %s}, key: [id], stage: keep, %s}}
        """
        .formatted(site.url(), remote, "paging: {by: link}, " + api, settings);
  }

  private TestWarehouse.Outcome run(String remote) {
    return duckDb.project(project(remote, "", "columns: {id: int}")).command("run");
  }

  private void serve(String json) {
    site.serve(call -> call.answer(200, json.replace('\'', '"')));
  }

  /** Two pages, of which the second is answered so. */
  private void serveThen(WebSite.Handler second) {
    site.serve(
        call -> {
          if (call.query().containsKey("p")) {
            second.handle(call);
          } else {
            call.with("Link", "<?p=2>; rel=next").answer(200, ONE);
          }
        });
  }

  @OnEveryEngine
  void aPageThatFailsDeletesNothingAndAWholeReadDoes(TestWarehouse warehouse) {
    warehouse.project(project("retries: 0", "", "columns: {id: int}"));
    serveThen(call -> call.answer(200, "[{\"id\": 2}, {\"id\": 3}]"));
    warehouse.command("run").exits(0, "read t: 3 rows", "2 pages");

    for (int status : new int[] {500, 404, 401, 202, 204}) {
      serveThen(call -> call.answer(status, status == 204 ? "" : "[]"));
      warehouse.command("run").exits(1, "page 2 of");
    }
    serveThen(call -> call.answerInPart("[]"));
    warehouse.command("run").exits(1, "page 2 of");
    assertThat(warehouse.rows("select id from stage.t order by id")).containsExactly("1", "2", "3");

    serveThen(call -> call.answer(200, "[{\"id\": 3}]"));
    warehouse.command("run").exits(0);
    assertThat(warehouse.rows("select id from stage.t order by id")).containsExactly("1", "3");
  }

  @Test
  void anEmptyAnswerMayOnlySayWhatTheLastOneWithRecordsDid() {
    duckDb.project(project("retries: 0", "", "records: data, columns: {id: int}"));
    serve("{'title': 'Open tickets', 'data': [{'id': 1}]}");
    duckDb.command("run").exits(0);
    serve("{'title': 'Please log in', 'data': []}");
    duckDb.command("run").exits(1, "but says \"title: Please log in\"");
    assertThat(duckDb.rows("select id from stage.t")).containsExactly("1");
    serve("{'title': 'Open tickets', 'data': []}");
    assertThat(duckDb.command("run").said()).doesNotContain("but says").contains("0 rows");
  }

  @Test
  void anApiThatHasPagedByLinksNeedsNoPagingOnANightOfOnePage() {
    duckDb.project(
        project("retries: 0", "", "columns: {id: int}").replace("paging: {by: link}, ", ""));
    serve(ONE);
    duckDb.command("run").exits(1, "nothing shows whether more pages follow");
    serveThen(call -> call.answer(200, "[{\"id\": 2}]"));
    duckDb.command("run").exits(0, "read t: 2 rows");
    serve(ONE);
    duckDb.command("run").exits(0, "read t: 1 row");
  }

  @Test
  void aRecordWithoutACursorDoesNotReplaceALaterOne() {
    duckDb.project(
        project(
            "retries: 0",
            "watermark: since",
            "cursor: seen, keep_latest: [seen], columns: {id: int, seen: date, note: text}"));
    String changes =
        "{'id': 1, 'seen': null, 'note': 'draft'}, {'id': 2, 'seen': '2024-03-01', 'note': 'b'}";
    String earlier = ", {'id': 1, 'seen': '2024-01-01', 'note': 'final'}";
    site.serve(
        call ->
            call.answer(
                200,
                ("[" + changes + (call.query().containsKey("since") ? "" : earlier) + "]")
                    .replace('\'', '"')));

    duckDb.load("2024-03-02");
    duckDb.load("2024-03-03");

    assertThat(duckDb.rows("select id, note from stage.t order by id"))
        .containsExactly("1,final", "2,b");
  }

  @OnEveryEngine
  void aNightAsksFromTheWatermarkWhichAFailedReadLeavesAlone(TestWarehouse warehouse) {
    warehouse.project(
        project(
            "retries: 0",
            "watermark: since",
            "cursor: seen, lookback: 1h, columns: {id: int, seen: timestamp, note: text}"));
    serve(
        "[{'id': 1, 'seen': '2024-03-01T10:00:00.5Z', 'note': 'a'}, {'id': 2, 'seen': '2024-02-01T00:00:00Z'}]");
    warehouse.load("2024-03-02");
    assertThat(site.calls().get(0).query()).isEmpty();

    serveThen(call -> call.answer(503, ""));
    warehouse.run("2024-03-03").exits(1);
    for (String night : List.of("2024-03-04", "2024-03-05")) {
      serve("[{'id': 3, 'seen': '2024-03-01T09:30:00Z'}]");
      warehouse.load(night);
      assertThat(site.calls().get(0).query()).containsEntry("since", "2024-03-01T09:00:00Z");
    }
    assertThat(warehouse.rows("select id, note from stage.t order by id"))
        .containsExactly("1,a", "2,", "3,");

    serve("[{'id': 1, 'seen': '2024-03-05T00:00:00Z', 'remark': 'a'}]");
    warehouse.run("2024-03-06").exits(1, "has no column note, but has remark in its place");

    serve("[{'id': 1, 'seen': '2024-03-05T00:00:00Z', 'note': 'b'}]");
    warehouse.load("2024-03-07", "--full");
    assertThat(site.calls().get(0).query()).isEmpty();
    assertThat(warehouse.rows("select id, note from stage.t")).containsExactly("1,b");
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '`',
      textBlock =
          """
          timestamp, '2024-03-01T10:00:00Z', epoch_seconds,             1709287200
          timestamp, '2024-03-01T10:00:00Z', epoch_millis,              1709287200000
          timestamp, '2024-03-01T10:00:00Z', yyyy-MM-dd HH:mm,          2024-03-01 11:00
          timestamp, '2024-03-01T10:00:00Z', yyyy-MM-dd'T'HH:mmXXX,     2024-03-01T11:00+01:00
          timestamp, '2024-03-01T10:00:00Z', yyyy-MM-dd'T'HH:mm:ss'Z',  2024-03-01T10:00:00Z
          date,      '2024-03-01',           ,                          2024-03-01
          bigint,    1000,                   ,                          1000
          """)
  void theWatermarkIsWrittenAsTheApiTakesIt(String type, String value, String format, String sent) {
    duckDb.project(
        project(
            "retries: 0",
            "watermark: since" + (format == null ? "" : ", watermark_format: \"" + format + "\""),
            "cursor: seen, lookback: 0s, columns: {id: int, seen: " + type + "}"));
    serve("[{'id': 1, 'seen': " + value + "}]");
    duckDb.load("2024-03-02");
    duckDb.load("2024-03-03");
    assertThat(site.calls().get(1).query()).containsEntry("since", sent);
  }

  @Test
  void retryAfterIsWaitedForUnlessItIsTooLong() {
    List<Instant> times = new CopyOnWriteArrayList<>();
    site.serve(
        call -> {
          times.add(Instant.now());
          switch (times.size()) {
            case 1 -> call.with("Retry-After", 1).answer(429, "");
            case 2 -> call.with("Retry-After", "Mon, 01 Jan 2024 00:00:00 GMT").answer(503, "");
            default -> call.answer(200, ONE);
          }
        });
    run("retries: 0").exits(0);
    assertThat(times.get(1)).isAfterOrEqualTo(times.get(0).plusSeconds(1));

    site.serve(call -> call.with("Retry-After", 3_600).answer(429, "slow down"));
    run("retries: 3").exits(1, "status 429: slow down", "a wait of 60 minutes");
    assertThat(site.calls()).hasSize(1);
    site.serve(call -> call.with("Retry-After", 0).answer(429, ""));
    run("retries: 0").exits(1, "tried 11 times");
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 429})
  @Timeout(30)
  void aCancelEndsTheWaitForAPageOrForTheNextTry(int status) {
    Cancellation cancellation = new Cancellation();
    site.serve(
        call -> {
          if (status == 200) {
            call.answerInPart("[");
          } else {
            call.with("Retry-After", 600).answer(status, "");
          }
          Thread.sleep(100);
          cancellation.cancel(new Problem(ErrorCode.CANCELLED, "Enough."));
          Thread.sleep(600_000);
        });
    duckDb
        .project(project("timeout: 10m", "", "columns: {id: int}"))
        .runUnder(TestProcess.WAREHOUSES.cancelledBy(cancellation))
        .exits(1, "CANCELLED");
  }

  private String oauth() {
    return "oauth: {token_url: '%s/token', client_id: me, client_secret: 's3:cr+et', scope: read, parameters: {audience: shop}}"
        .formatted(other.url());
  }

  @Test
  void anOAuthTokenIsUsedUntilItIsRefusedAndShownNowhere() {
    other.serve(
        call ->
            call.answer(
                200,
                "{\"access_token\": \"tok%d\", \"expires_in\": 60}"
                    .formatted(other.calls().size())));
    serveThen(
        call ->
            call.answer(
                call.header("Authorization").equals("Bearer tok1") ? 401 : 200, "[{\"id\": 2}]"));
    run(oauth()).exits(0);

    assertThat(site.calls().stream().map(call -> call.header("Authorization")))
        .containsExactly("Bearer tok1", "Bearer tok1", "Bearer tok2");
    WebSite.Call asked = other.calls().get(0);
    assertThat(asked.header("Authorization")).isEqualTo("Basic bWU6czMlM0FjciUyQmV0");
    assertThat(asked.body()).isEqualTo("grant_type=client_credentials&scope=read&audience=shop");

    site.serve(call -> call.answer(401, "bad: " + call.header("Authorization")));
    run(oauth()).exits(1, "status 401: bad: Bearer ***");
    assertThat(site.calls()).hasSize(2);
  }

  @Test
  void aTokenServerMayWantTheSecretInItsFormButNotElsewhere() {
    serve(ONE);
    other.serve(
        call ->
            call.answer(
                "s3:cr+et".equals(call.form().get("client_secret")) ? 200 : 401,
                "{\"access_token\": \"tok\"}"));
    run(oauth()).exits(0);

    other.serve(call -> call.answer(400, "invalid_client " + call.body()));
    run(oauth()).exits(1, "no OAuth token from", "invalid_client", "client_secret=***");

    serve(ONE);
    other.serve(call -> call.with("Location", site.url() + "/token").answer(307, ""));
    run(oauth()).exits(1, "status 307");
    assertThat(site.calls()).isEmpty();
  }

  @Test
  void credentialsFollowNeitherALinkNorARedirectToAnotherHost() {
    other.serve(call -> call.answer(200, "[{\"id\": 2}]"));
    site.serve(call -> call.with("Link", "<" + other.url() + "/2>; rel=next").answer(200, ONE));
    run("token: t0ken").exits(1, "page 2", "leads to another host, " + other.url());
    assertThat(other.calls()).isEmpty();
    run("retries: 0").exits(0, "read t: 2 rows");

    site.serve(call -> call.with("Location", other.url() + "/export").answer(302, ""));
    run("token: t0ken").exits(0, "read t: 1 row");
    assertThat(site.calls().get(0).header("Authorization")).isEqualTo("Bearer t0ken");
    assertThat(other.calls().stream().map(call -> call.header("Authorization")))
        .containsOnlyNulls();
  }

  @Test
  void onlyARunAsksAnythingOfTheApi() {
    duckDb.project(
        project(oauth(), "", "columns: {id: int}")
            + """
            defaults: {databases: {connection: erp}, files: {encoding: latin1}}
            dimensions: {d: {from: t, key: [id]}}
            tests: {one: {steps: [{given: {t: [{id: 1}]}}], expect: {d: [{id: 1}]}}}
            """);
    duckDb.command("test").exits(0);
    duckDb.command("validate").exits(0);
    duckDb.command("plan").exits(0);
    assertThat(site.calls()).isEmpty();
    assertThat(other.calls()).isEmpty();
  }
}
