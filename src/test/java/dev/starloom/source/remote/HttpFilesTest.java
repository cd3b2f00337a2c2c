package dev.starloom.source.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.TestCertificate;
import dev.starloom.testing.TestWarehouse;
import dev.starloom.testing.WebSite;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HttpFilesTest {
  private static final String CSV = "id,n\n1,1\n2,2\n";

  private final TestWarehouse warehouse = new TestWarehouse(TestWarehouse.Engine.DUCKDB);
  private final WebSite site = new WebSite();

  @AfterEach
  void close() throws IOException {
    site.close();
    warehouse.close();
  }

  private TestWarehouse.Outcome run(String url, String remote) {
    String source = "{file: '" + url + "', key: [id], " + RemoteFeedSuite.COLUMNS + "}";
    return warehouse
        .project(
            (remote.isEmpty() ? "" : "remotes: {r: {%s}}\n".formatted(remote))
                + "sources: {t: %s, u: %1$s}".formatted(source))
        .command("run");
  }

  private String remote(String settings) {
    return "url: '" + site.url() + "', " + settings;
  }

  private List<String> methods() {
    return site.calls().stream().map(WebSite.Call::method).toList();
  }

  @Test
  void aFileIsFetchedOnceForAllSourcesAndAgainOnlyWhenItsTagChanges() {
    site.serve(call -> call.with("ETag", "\"1\"").answer(200, CSV));
    run(site.url() + "/a b.csv", "").exits(0);
    run(site.url() + "/a b.csv", "").exits(0, "1 unchanged file");
    assertThat(methods()).containsExactly("HEAD", "GET", "HEAD");
    assertThat(site.calls().get(0).path()).isEqualTo("/a b.csv");

    site.serve(call -> call.with("ETag", "\"2\"").answer(200, CSV.replace("2,2", "2,3")));
    run(site.url() + "/a b.csv", "").exits(0);
    assertThat(warehouse.rows("from stage.u select n order by id")).containsExactly("1", "3");
  }

  @Test
  void aTagThatMayBeOfSizeAndTimeDoesNotStandForTheContent() {
    String time =
        DateTimeFormatter.RFC_1123_DATE_TIME.format(
            ZonedDateTime.now(ZoneOffset.UTC).minusYears(1));
    for (String tag : List.of("\"6b3a-d\"", "\"" + "5d".repeat(16) + "\"")) {
      for (String csv : List.of(CSV, CSV.replace("2,2", "2,3"))) {
        site.serve(call -> call.with("ETag", tag).with("Last-Modified", time).answer(200, csv));
        run(site.url() + "/a.csv", "").exits(0);
      }
      assertThat(warehouse.rows("from stage.t select n order by id")).containsExactly("1", "3");
    }
  }

  @Test
  void aFileThatIsSentPackedIsUnpacked() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(RemoteFeedSuite.csv("1,1 2,2"));
    }
    site.serve(
        call ->
            call.with("ETag", "\"1\"")
                .with("Content-Encoding", "gzip")
                .answer(200, packed.toByteArray()));
    run(site.url() + "/a.csv", "").exits(0);
    assertThat(warehouse.rows("from stage.t select n order by id")).containsExactly("1", "2");
  }

  @Test
  void aSignedUrlIsReadAndItsSignatureIsKeptNowhere() {
    site.serve(call -> call.answer(call.method().equals("GET") ? 200 : 403, CSV));
    String url = site.url() + "/a.csv?sig=abc%2Fxyz987";
    run(url, "").exits(0, "read t: 2 rows");
    assertThat(methods()).containsExactly("HEAD", "GET");
    assertThat(site.calls().get(1).query()).containsEntry("sig", "abc/xyz987");
    assertThat(warehouse.rows("from starloom.source_state").toString()).doesNotContain("xyz987");

    site.serve(call -> call.answer(403, "<p>No access to " + call.exchange().getRequestURI()));
    assertThat(run(url, "").exits(1, "status 403: No access to").said()).doesNotContain("xyz987");
  }

  @Test
  void credentialsFollowARedirectOnlyOnTheirOwnServer() {
    try (WebSite other = new WebSite().serve(call -> call.answer(200, CSV))) {
      site.serve(
          call ->
              call.with("Location", call.path().equals("/a.csv") ? "b.csv" : other.url() + "/c")
                  .answer(302, ""));
      String login = "user: ann, password: pw, headers: {X-Key: k1}, parameters: {api_key: k2}";
      run(site.url() + "/a.csv", remote(login)).exits(0, "read t: 2 rows");

      assertThat(site.calls())
          .hasSize(4)
          .allSatisfy(
              call ->
                  assertThat(
                          List.of(
                              call.header("Authorization"),
                              call.header("X-Key"),
                              call.query().get("api_key")))
                      .containsExactly("Basic YW5uOnB3", "k1", "k2"));
      assertThat(other.calls())
          .hasSize(2)
          .allSatisfy(
              call -> {
                assertThat(call.exchange().getRequestHeaders().keySet())
                    .doesNotContain("Authorization", "X-key");
                assertThat(call.query()).isEmpty();
              });

      other.serve(call -> call.answer(401, ""));
      run(site.url() + "/a.csv", remote(login))
          .exits(1, other.url() + ", which gets no credentials");
    }
  }

  @Test
  void aFileThatBreaksOffIsFetchedAgainAndNeverLoadedInPart() {
    site.serve(
        call -> {
          if (call.method().equals("GET") && methods().size() == 2) {
            call.answerInPart("id,n\n1,1\n");
          } else {
            call.answer(200, CSV);
          }
        });
    run(site.url() + "/a.csv", "").exits(0, "read t: 2 rows");

    site.serve(
        call -> {
          if (call.method().equals("HEAD")) {
            call.answer(405, "");
          } else {
            call.answerInPart("id,n\n1,1\n");
            Thread.sleep(60_000);
          }
        });
    run(site.url() + "/a.csv", remote("timeout: 1s, retries: 0")).exits(1, "silent for 1 s");
    assertThat(warehouse.value("select count(*) from stage.t")).isEqualTo("2");
  }

  @Test
  void whatIsEndlessIsRefused() {
    site.serve(call -> call.with("Location", "/a.csv").answer(307, ""));
    run(site.url() + "/a.csv", "").exits(1, "redirects more than 10 times");
    site.serve(
        call -> {
          call.exchange().sendResponseHeaders(200, call.method().equals("HEAD") ? -1 : 0);
          while (call.method().equals("GET")) {
            call.exchange().getResponseBody().write(new byte[1 << 16]);
          }
        });
    run(site.url() + "/a.csv", remote("max_size: 1MB")).exits(1, "PAST_LIMIT", "larger than 1MB");
    run(site.url() + "/*.csv", "").exits(1, "takes no wildcard");
  }

  @Test
  void aCertificateMustBeTrustedAndHaveTheHostsName() throws Exception {
    Path keys = warehouse.folder().resolve("keys.p12");
    try (WebSite secure = new WebSite(TestCertificate.create(keys))) {
      warehouse.file("ca.pem", TestCertificate.pemOf(keys));
      String trusting = "url: '" + secure.url() + "', token: t0ken, certificate: ca.pem";
      String url = secure.url() + "/a.csv";
      secure.serve(call -> call.answer(200, CSV));

      run(url, "").exits(1, "UNTRUSTED_SERVER");
      run(url.replace("127.0.0.1", "localhost"), trusting.replace("127.0.0.1", "localhost"))
          .exits(1, "UNTRUSTED_SERVER", "localhost");
      assertThat(secure.calls()).isEmpty();
      run(url, trusting.replace("ca.pem", "keys.p12")).exits(2, "no readable PEM file");
      run(url, trusting).exits(0, "read t: 2 rows");

      secure.serve(call -> call.with("Location", site.url() + "/a.csv").answer(301, ""));
      run(url, trusting).exits(1, "which is not encrypted");
      assertThat(site.calls()).isEmpty();
    }
  }
}
