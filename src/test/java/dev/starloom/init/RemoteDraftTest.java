package dev.starloom.init;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.source.TestSource;
import dev.starloom.testing.S3Server;
import dev.starloom.testing.SshServer;
import dev.starloom.testing.WebSite;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code init} drafts from files on other machines, and writes no secret. */
class RemoteDraftTest {
  private static final String SALES = "sale_id,sold,amount\n1,2024-01-01,5\n2,2024-01-02,7\n";

  @TempDir Path folder;
  private DraftedProject project;

  @BeforeEach
  void start() {
    project = new DraftedProject(folder);
  }

  private void assertLoads(String total) {
    project.starloom("run").exits(0);
    assertThat(project.rows("select sum(amount) from fact_sale")).containsExactly(total);
  }

  @Test
  void aWebFileIsFetchedOnceAndItsSecretsStayOutOfTheDraft() {
    try (WebSite site = new WebSite()) {
      site.serve(
          call ->
              call.with("ETag", "\"1\"")
                  .answer(
                      "hunter2".equals(call.query().get("sig"))
                              && "hunter3".equals(call.header("X-Api-Key"))
                          ? 200
                          : 403,
                      SALES));
      String url = site.url() + "/v1/sales?sig=hunter2";

      project
          .starloom("init", url, "--remote", "headers.X-Api-Key=hunter3")
          .exits(2, "is a secret");
      project.environment().put("KEY", "hunter3");
      project
          .starloom("init", url, "--remote", "headers.X-Api-Key=${KEY}")
          .exits(0, "SOURCE_SECRET_QUERY");

      assertThat(site.calls()).extracting(WebSite.Call::method).containsExactly("HEAD", "GET");
      assertThat(project.text()).doesNotContain("hunter");
      project.environment().put("SOURCE_SECRET_QUERY", "sig=hunter2");
      assertLoads("12");
    }
  }

  /** Three pages of two sales, or none past them. A page has {@code form} around its list. */
  private static void servePages(WebSite site, String parameter, String values, String form) {
    List<String> starts = List.of(values.split(" "));
    site.serve(
        call -> {
          int page = starts.indexOf(call.query().getOrDefault(parameter, starts.get(0)));
          boolean isShifted = parameter.equals("skip") && "1".equals(call.query().get(parameter));
          int from = isShifted ? 2 : 2 * page + 1;
          String sales =
              IntStream.range(from, from < 1 ? from : from + 2)
                  .mapToObj(
                      id ->
                          "{'id': %d, 'sold': '2024-01-0%1$d', 'amount': %d%s}"
                              .formatted(id, 10 * id, id == 6 ? ", 'tax': 3" : ""))
                  .collect(Collectors.joining(",", "[", "]"));
          String next = page == 0 || page == 1 ? starts.get(page + 1) : "";
          if (form.equals("LIST") && !next.isEmpty()) {
            call.with("Link", "<?p=" + next + ">; rel=next");
          }
          call.answer(
              call.method().equals("HEAD") ? 405 : 200,
              form.replaceAll("LIST(_ALONE)?", sales)
                  .replace("URL", next.isEmpty() ? "" : "?p=" + next)
                  .replace("NEXT", next)
                  .replace('\'', '"'));
        });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          sales  | p         | a b c | LIST                                      | api:
          sales/ | p         | a b c | {'results': LIST, 'next': 'URL'}          | by: link
          sales  | pageToken | a b c | {'data': LIST, 'nextPageToken': 'NEXT'}   | by: cursor
          sales  | skip      | 0 2 4 | {'data': LIST, 'total': 6}                | by: offset
          sales  | page      | 1 2 3 | LIST_ALONE                                | first: 1
          sales  | page      | 0 1 2 | {'data': LIST, 'pages': 3}                | first: 0
          sales  | continue  | a b c | {'data': LIST, 'm': {'continue': 'NEXT'}} | by: cursor
          sales  | offset    | a b c | {'data': LIST, 'offset': 'NEXT'}          | by: cursor
          sales  | p         | a b c | {'data': LIST, 'link': [{'relation': 'next', 'url': 'URL'}]} | link.next
          """)
  void everyPageOfAnApiIsLoaded(
      String path, String parameter, String values, String form, String drafted) {
    try (WebSite site = new WebSite()) {
      servePages(site, parameter, values, form);

      project.starloom("init", site.url() + "/v1/" + path).exits(0);

      assertThat(project.text()).contains(drafted, "tax");
      assertLoads("210");
    }
  }

  /** 23 sales in pages of ten, by an offset that starts at {@code first}. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          sales.json | $offset      | 0 | LIST
          sales      | startIndex   | 1 | {'data': LIST, 'totalResults': 23}
          sales      | skip         | 0 | [{'per_page': 10, 'total': 23}, LIST]
          sales      | resultOffset | 0 | {'data': LIST MORE}
          sales      | at           | 0 | {'data': LIST, 'total': 23, 'next': '?at=NEXT'}
          """)
  void everyOffsetOfAnApiIsLoaded(String path, String parameter, int first, String form) {
    try (WebSite site = new WebSite()) {
      site.serve(
          call -> {
            int asked = Integer.parseInt(call.query().getOrDefault(parameter, "0"));
            int from = Math.max(0, asked - first);
            String sales =
                IntStream.range(from, Math.min(23, from + 10))
                    .mapToObj("{'id': %d, 'sold': '2024-01-01', 'amount': 2}"::formatted)
                    .collect(Collectors.joining(",", "[", "]"));
            call.answer(
                call.method().equals("HEAD") ? 405 : 200,
                form.replace("LIST", sales)
                    .replace("MORE", from < 20 ? ", 'exceededTransferLimit': true" : "")
                    .replace("NEXT", Integer.toString(from + 10))
                    .replace('\'', '"'));
          });

      project.starloom("init", site.url() + "/v1/" + path).exits(0);

      assertLoads("46");
    }
  }

  @Test
  void anApiThatShowsNoOtherPageIsDraftedAsHavingOne() {
    try (WebSite site = new WebSite()) {
      servePages(site, "unusual", "a b c", "{'kind': 'list', 'data': LIST}");

      project.starloom("init", site.url() + "/sales").exits(0, "no usual parameter gave others");

      assertThat(project.text()).contains("by: none");
      assertLoads("30");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          sales.json | {'data': LIST}                            | 2 records.
          sales      | {'data': LIST, 'shops': [{'shop_id': 1}]} | 2 records in its longest list.
          """)
  void whatCouldBeAPageIsSaidToBeTakenForAFile(String path, String form, String count) {
    try (WebSite site = new WebSite()) {
      servePages(site, "unusual", "a b c", form);
      String doubt = "taken for one whole file, with " + count;

      project.starloom("init", site.url() + "/" + path).exits(0, doubt);

      assertThat(project.text()).contains(doubt);
    }
  }

  @Test
  void anApiWhosePagingIsNotFoundGetsNoDraft() {
    try (WebSite site = new WebSite()) {
      servePages(site, "unusual", "a b c", "{'data': LIST, 'next_cursor': 'NEXT'}");

      project.starloom("init", site.url() + "/sales").exits(1, "has next_cursor", "paging: {by:");
    }
  }

  @Test
  void aFolderOnSftpNeedsAKnownHostKey() {
    SshServer server = SshServer.newFolder();
    new TestSource(server.folder()).file("sales.csv", SALES);
    String key = "--remote=private_key=${file:" + server.key("id") + "}";
    String host = "--remote=host_key=";

    project
        .starloom("init", server.url(), key, host + server.fingerprintOf("id"))
        .exits(1, "UNTRUSTED_SERVER");
    project
        .starloom("init", server.url(), key, host + server.fingerprintOf("host_ed25519"))
        .exits(0);

    assertLoads("12");
  }

  @Test
  @Tag(S3Server.TAG)
  void aBucketsDatedFilesAreOneFeed() {
    S3Server store = S3Server.newBucket();
    store.put("in/sales_2024-01.csv", SALES.getBytes(UTF_8));
    store.put("in/sales_2024-02.csv", "sale_id,sold,amount\n3,2024-02-01,1\n".getBytes(UTF_8));
    project.environment().put("AWS_ACCESS_KEY_ID", store.accessKey());
    project.environment().put("AWS_SECRET_ACCESS_KEY", store.secretKey());

    project.starloom("init", store.url()).exits(2, "endpoint", "--remote");
    project.starloom("init", store.url(), "--remote", "endpoint=" + store.endpoint()).exits(0);

    assertThat(project.text())
        .contains(store.url() + "/in/sales_*.csv")
        .doesNotContain(store.secretKey());
    assertLoads("13");
  }
}
