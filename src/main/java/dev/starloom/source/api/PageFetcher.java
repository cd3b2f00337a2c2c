package dev.starloom.source.api;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.source.remote.Urls;
import dev.starloom.source.remote.WebClient;
import dev.starloom.source.store.FetchedFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Fetches an API's pages, each into the place of the one before. */
record PageFetcher(WebClient client, RemoteUrl url, FetchedFile answer, FetchedFile unpacked) {
  private static final long LARGEST_PAGE = 1L << 30;
  private static final Map<String, String> HEADERS =
      Map.of("Accept", "application/json", "Accept-Encoding", "gzip");

  PageFetcher(WebClient client, RemoteUrl url, FetchedFile answer) {
    this(client, url, answer, answer.another());
  }

  /** A successful answer. It has no body if its status is 204. */
  record Answer(WebClient.Reply reply, @Nullable FetchedFile body) {
    long size() throws IOException {
      return body == null ? 0 : body.size();
    }

    ApiPage scan(PageScanner scanner, OutputStream pages) throws IOException {
      return body == null
          ? new ApiPage(
              reply.uri(),
              reply.headers(),
              ApiPage.Shape.NO_CONTENT,
              0,
              0,
              List.of(),
              Map.of(),
              null)
          : scanner.scan(reply, body, pages);
    }
  }

  Answer get(URI uri) throws IOException {
    WebClient.Reply reply =
        client.get(uri, HEADERS, new WebClient.BodyFile(answer, LARGEST_PAGE, this::pageTooLarge));
    if (reply.status() == 204) {
      return new Answer(reply, null);
    }
    // Some APIs call every page but the whole a partial content.
    if (reply.status() != 206) {
      reply.requireOk();
    }
    return new Answer(reply, reply.isGzipped() ? unpack() : answer);
  }

  /** Without its login, an API may give fewer records and call that a success. */
  void requireLoginAt(URI next) throws IOException {
    if (client.losesLoginBetween(Urls.of(url), next)) {
      throw new IOException(
          "its link leads to another host, %s, which is not given the credentials"
              .formatted(RemoteUrl.of(next.toString()).origin()));
    }
  }

  private FetchedFile unpack() throws IOException {
    try (InputStream packed = answer.open(0);
        InputStream in = new GZIPInputStream(packed, 1 << 14);
        OutputStream out = unpacked.write()) {
      answer.named("A page of " + url).withUnpackLimit(in).transferTo(out);
    }
    return unpacked;
  }

  private Failure pageTooLarge() {
    return Failure.of(
        ErrorCode.PAST_LIMIT, "A page of " + url + " is over 1 GB. Ask for smaller pages.");
  }
}
