package dev.starloom.source.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.starloom.source.TestSource;
import dev.starloom.testing.WebSite;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ApiPagingTest {
  @TempDir Path folder;
  private final WebSite site = new WebSite();

  @AfterEach
  void close() {
    site.close();
  }

  private TestSource source(String paging, String settings) {
    return new TestSource(folder)
        .project("remotes: {r: {url: '" + site.url() + "', retries: 0}}")
        .source(
            "api: {url: '%s/v1/items?kind=a b', parameters: {q: 'x&y=ü'}%s}, key: [id], %s"
                .formatted(
                    site.url(), paging.isEmpty() ? "" : ", paging: {" + paging + "}", settings));
  }

  private TestSource source(String paging) {
    return source(paging, "records: data, columns: {id: int}");
  }

  /** Answers the calls with these in turn. A single quote stands for a double one. */
  private void serveInTurn(String... pages) {
    site.serve(call -> call.answer(200, pages[site.calls().size() - 1].replace('\'', '"')));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "by: link, next: \"['@odata.nextLink']\"",
        "by: link, next: links.next, total: meta.total",
        "by: cursor, parameter: at, next: meta.cursor",
        "by: cursor, parameter: at, next: 'header:X-Cursor'",
        "by: cursor, parameter: at, last: id",
        "by: cursor, parameter: at, last: id, more: has_more",
        "by: offset, parameter: at",
        "by: offset, parameter: at, total: meta.total",
        "by: page, parameter: page, first: 1"
      })
  void everyKindOfPagingGivesEachRecordOnce(String paging) {
    Random random = new Random(paging.hashCode());
    for (int total : new int[] {0, 3, 6, 7 + random.nextInt(20)}) {
      site.serve(
          call -> {
            int from =
                call.query().containsKey("page")
                    ? 3 * (Integer.parseInt(call.query().get("page")) - 1)
                    : Integer.parseInt(call.query().getOrDefault("at", "0"));
            int to = Math.min(total, from + 3);
            String link = "?kind=a%20b&q=x%26y%3D%C3%BC&at=" + to;
            String beside = "'meta': {'cursor': null, 'total': " + total + "}";
            if (to < total) {
              call.with("X-Cursor", to)
                  .with(
                      "Link", "</a,b>; rel=\"prev\"; title=\"next\", <" + link + ">; rel=\"next\"");
              beside =
                  "'meta': {'cursor': %d, 'total': %d}, '@odata.nextLink': '%s', 'links': [{'rel': 'self', 'href': '/'}, {'rel': 'next', 'href': 'items%s'}]"
                      .formatted(to, total, site.url() + "/v1/items" + link, link);
            }
            String items =
                IntStream.rangeClosed(from + 1, to)
                    .mapToObj(id -> "{'id': " + id + "}")
                    .collect(joining(",\n"));
            call.answer(
                200,
                "{'data': [%s],\r\n'has_more': %s, %s}"
                    .formatted(items, to < total, beside)
                    .replace('\'', '"'));
          });

      assertThat(source(paging).read().rows())
          .isEqualTo(IntStream.rangeClosed(1, total).mapToObj(String::valueOf).toList());
      assertThat(site.calls())
          .hasSizeLessThanOrEqualTo(
              (total + 2) / 3 * (paging.matches("by: (offset|page).*") ? 2 : 1)
                  + (total == 0 || paging.matches(".*(id|at|1)") ? 4 : 1))
          .allSatisfy(
              call -> {
                assertThat(call.path()).isEqualTo("/v1/items");
                assertThat(call.query()).containsEntry("kind", "a b").containsEntry("q", "x&y=ü");
              });
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'data': [{'id': 2}                           | not whole JSON
          <html>Please log in</html>                    | not whole JSON
          ``                                            | its answer is empty
          {}                                            | no list of records
          {'data': null}                                | no list of records
          {'data': {'id': 2}}                           | no list of records
          {'items': [{'id': 2}]}                        | no list of records
          {'data': [], 'errors': [{'message': 'busy'}]} | errors.message: busy
          {'data': [], 'status': 'error'}               | status: error
          {'data': [], 'ok': false}                     | ok: false
          {'data': [{'id': 1}], 'next': 'c'}            | repeats an earlier page
          {'data': [{'id': 2}], 'next': 'b'} {}         | more follows
          """)
  void aSecondPageThatIsNoneFailsTheRead(String second, String message) {
    serveInTurn("{'data': [{'id': 1}], 'next': 'b', 'error': null, 'errors': []}", second);
    assertThatThrownBy(source("by: cursor, parameter: at, next: next")::read)
        .hasMessageContainingAll(
            "REMOTE_FAILED", "page 2 of " + site.url() + "/v1/items:", message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``                                            | 'next_cursor': 'b'                 | it has next_cursor
          ``                                            | 'paging': {'next': {'after': 'b'}} | it has paging.next.after
          ``                                            | 'totalCount': 2                    | it has totalCount
          by: link, next: links.nxt                     | 'links': {'next': '/b'}            | nothing at links.nxt
          by: link, next: next, more: more              | 'more': true                       | nothing leads to it
          by: link, next: next, more: mor               | 'more': true                       | neither true nor false at mor
          by: link, next: next, total: n                | 'next': null, 'n': 2               | after 1 record, but n says 2
          by: offset, parameter: at, total: m           | 'n': 2                             | no count of records at m
          by: cursor, parameter: at, last: uuid         | 'n': 2                             | its last record has no uuid
          by: link, next: next                          | 'next': 'file:///a.json'           | no HTTP URL
          by: offset                                    | 'n': 2                             | needs the name of the query parameter
          by: page, parameter: p                        | 'n': 2                             | first: 0 or first: 1
          by: link, next: 'a..b'                        | 'n': 2                             | needs a path as next
          """)
  void pagingThatWouldStopTooSoonIsRefused(String paging, String beside, String message) {
    serveInTurn("{'data': [{'id': 1}], " + beside + "}");
    assertThatThrownBy(source(paging)::read).hasMessageContaining(message);
  }

  /** A page with a record, and then an empty one with this beside its list. */
  private void serveThenEmpty(String beside) {
    site.serve(
        call ->
            call.answer(
                200,
                (call.query().getOrDefault("at", "0").equals("0")
                        ? "{'data': [{'id': 1}], 'next': 'b', 'code': 0, 'note': 'Page 1 of results'}"
                        : "{'data': [], " + beside + "}")
                    .replace('\'', '"')));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'message': 'cursor expired'",
        "'note': 'Der Zeiger ist abgelaufen', 'next': null",
        "'meta': {'hints': [{'text': '游标已过期'}]}",
        "'why': 'CURSOR_EXPIRED'",
        "'message': 'No cursor found'",
        "'message': 'No capacity available'",
        "'cursor': 'It is too old'",
        "'cursor_invalid': true",
        "'code': 4010",
        "'timed_out': true"
      })
  void anEmptyLastPageThatSaysSomethingNewFailsTheRead(String beside) {
    for (String paging :
        List.of("by: cursor, parameter: at, next: next", "by: offset, parameter: at")) {
      serveThenEmpty(beside);
      assertThatThrownBy(source(paging)::read)
          .hasMessageContainingAll("page 2 of", "it has no records, but says");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'next': null, 'code': 0, 'note': 'Page 2 of results', 'took': 7, 'request_id': 'xKf'",
        "'prev': 'a', 'has_previous': true, 'done': true, '@odata.deltaLink': 'https://a.example/d'",
        "'message': 'No more records.', 'code': 404",
        "'message': 'No orders were found', 'status': 'Fetched successfully'",
        "'message': 'Keine weiteren Daten'"
      })
  void anEmptyLastPageMaySayThatItIsLast(String beside) {
    serveThenEmpty(beside);
    assertThat(
            source("by: cursor, parameter: at, next: next, end_text: Keine weiteren").read().rows())
        .containsExactly("1");
  }

  @Test
  void anEmptyFirstPageIsNotTakenForDeletesIfItSaysSomethingOrDoesNotStayEmpty() {
    serveInTurn("{'data': [], 'message': 'session expired'}");
    assertThatThrownBy(source("by: none")::read).hasMessageContaining("session expired");
    serveInTurn("{'data': []}", "{'data': [{'id': 1}]}");
    assertThat(source("by: none").read().rows()).containsExactly("1");
  }

  /** Pages of one record, 1 to 4, and then an empty one. So is any for which the test holds. */
  private void serveExpiring(IntPredicate isExpiredAtCall) {
    site.serve(
        call -> {
          int id = Integer.parseInt(call.query().getOrDefault("at", "1"));
          call.answer(
              200,
              id == 5 || isExpiredAtCall.test(site.calls().size())
                  ? "{\"data\": []}"
                  : "{\"data\": [{\"id\": %d}], \"next\": %d}".formatted(id, id + 1));
        });
  }

  @Test
  void aCursorThatExpiresWithoutAWordStartsTheReadOver() {
    TestSource source = source("by: cursor, parameter: at, next: next");
    // For a moment; until it is given out anew; with the one before it; and after each use.
    for (Set<Integer> expired : List.of(Set.of(3), Set.of(3, 4), Set.of(3, 4, 5), Set.of(7, 14))) {
      serveExpiring(expired::contains);
      assertThat(source.read().rows()).containsExactly("1", "2", "3", "4");
    }
    serveExpiring(Set.of(3, 4, 5, 7, 8, 9, 12, 13, 14)::contains);
    assertThatThrownBy(source::read).hasMessageContaining("as when a cursor expires");
  }

  @ParameterizedTest
  @ValueSource(strings = {"'bookmark': 'b'", "'count': 1", "'object': 'list'"})
  void aSourceWithoutPagingIsAskedForItUnlessItsPageShowsThatThereIsNoOther(String beside) {
    serveInTurn("{'data': [{'id': 1}], " + beside + "}");
    assertThatThrownBy(source("")::read).hasMessageContaining("paging: {by: none}");
  }

  @Test
  void onePageIsEnoughIfItShowsNoMoreOrTheSourceSaysSo() {
    serveInTurn("{'data': [{'id': 1}], 'next': null, 'has_more': false, 'total': 1}");
    assertThat(source("").read().rows()).containsExactly("1");
    serveInTurn("{'data': [{'id': 1}], 'total': 250}");
    assertThat(source("by: none").read().rows()).containsExactly("1");
    serveInTurn("{'id': 7}");
    assertThat(source("", "columns: {id: int}").read().rows()).containsExactly("7");
    site.serve(call -> call.answer(204, ""));
    assertThat(source("").read().rows()).isEmpty();
  }

  /** Serves 1 to 10 in threes, each with a field that is never the same, and edits the list. */
  private void serveWhile(BiConsumer<Integer, List<Integer>> beforeCall) {
    List<Integer> ids = new CopyOnWriteArrayList<>(IntStream.rangeClosed(1, 10).boxed().toList());
    site.serve(
        call -> {
          int number = site.calls().size();
          beforeCall.accept(number, ids);
          int from =
              3 * Integer.parseInt(call.query().getOrDefault("page", "0"))
                  + Integer.parseInt(call.query().getOrDefault("at", "0"));
          call.answer(
              200,
              ids.stream()
                  .skip(from)
                  .limit(3)
                  .map(id -> "{\"id\": %d, \"served\": %d}".formatted(id, number))
                  .collect(joining(",", "{\"n\": " + ids.size() + ", \"data\": [", "]}")));
        });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"by: offset, parameter: at", "by: page, parameter: page, first: 0, total: n"})
  void noRecordIsMissedWhenOthersMoveDuringTheRead(String paging) {
    List<Consumer<List<Integer>>> edits =
        List.of(
            ids -> ids.remove(0),
            ids -> ids.add(ids.remove(0) + 10),
            ids -> ids.add(0, ids.remove(9)),
            ids -> ids.subList(0, 4).clear());
    for (Consumer<List<Integer>> edit : edits) {
      List<Integer> after = new ArrayList<>(IntStream.rangeClosed(1, 10).boxed().toList());
      edit.accept(after);
      for (int moment : new int[] {2, 3, 6}) {
        serveWhile(
            (number, ids) -> {
              if (number == moment) {
                edit.accept(ids);
              }
            });
        assertThat(source(paging).read().rows())
            .doesNotHaveDuplicates()
            .containsAll(after.stream().map(String::valueOf).toList());
      }
    }
  }

  @Test
  void withoutAKeyAReadInWhichRecordsMovedStartsOver() {
    serveWhile((number, ids) -> ids.removeIf(id -> number == 2 && id == 1));
    String api =
        "api: {url: '%s', paging: {by: offset, parameter: at}}, records: data, columns: {id: int}";
    assertThat(new TestSource(folder).source(api.formatted(site.url())).read().rows())
        .containsExactly("2", "3", "4", "5", "6", "7", "8", "9", "10");
  }

  @Test
  void anOrderThatNeverHoldsFailsTheRead() {
    serveWhile((number, ids) -> Collections.rotate(ids, 1));
    assertThatThrownBy(source("by: offset, parameter: at")::read)
        .hasMessageContaining("each time records moved between its pages");
  }

  @Test
  void anEmptyPageIsNotTheEndButACircleIs() {
    String paging = "by: cursor, parameter: at, next: next";
    serveInTurn(
        "{'data': [], 'next': 'a'}",
        "{'data': [{'id': 1}], 'next': 'b'}",
        "{'data': [], 'next': 'b'}",
        "{'data': [], 'next': 'b'}",
        "{'data': [{'id': 1}], 'next': 'b'}",
        "{'data': [], 'next': 'b'}");
    assertThat(source(paging).read().rows()).containsExactly("1");

    site.serve(
        call -> {
          int number = site.calls().size();
          call.answer(
              200, "{\"data\": [{\"id\": %d}], \"next\": %d}".formatted(number, number % 5));
        });
    assertThatThrownBy(source(paging)::read).hasMessageContaining("repeats an earlier page");
    assertThat(site.calls()).hasSizeLessThan(20);
  }

  @Test
  void nestedRecordsAreCountedByTheirOuterList() {
    String first =
        "{'data': [{'no': 1, 'lines': [{'id': 1}, {'id': 2}, {'id': 3}]}, {'no': 2, 'lines': []}]}";
    String second = "{'data': [{'no': 3, 'lines': [{'id': 4, 'item': {'price': 0.10}}]}]}";
    serveInTurn(first, second, first, "{'data': []}", second);
    String settings =
        "records: data.lines, paths: {order_no: ../no, price: item.price},"
            + " columns: {id: int, order_no: int, price: 'decimal(9,2)'}";
    assertThat(source("by: offset, parameter: at", settings).read().rows())
        .containsExactly("1|1|NULL", "2|1|NULL", "3|1|NULL", "4|3|0.10");
    assertThat(site.calls().stream().map(call -> call.query().get("at")))
        .containsExactly("0", "2", "0", "3", "2");
  }

  @Test
  void aRejectNamesItsPageAlsoIfThatCamePackedAndWithAByteOrderMark() {
    List<String> pages = List.of("[{\"id\": 1},\n{\"id\": 2}]", "\uFEFF[{\"id\": \"x\"}]", "[]");
    site.serve(
        call -> {
          ByteArrayOutputStream packed = new ByteArrayOutputStream();
          try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(pages.get(Integer.parseInt(call.query().get("p"))).getBytes(UTF_8));
          }
          call.with("Content-Encoding", "gzip").answer(200, packed.toByteArray());
        });
    TestSource.Result result =
        source("by: page, parameter: p, first: 0", "columns: {id: int}").read();

    assertThat(result.rows()).containsExactly("1", "2");
    assertThat(result.details().get(0).values().subList(0, 3))
        .containsExactly(site.url() + "/v1/items", 3L, "2:2");
  }
}
