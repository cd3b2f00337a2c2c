package dev.starloom.source.api;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Findings;
import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.spec.Api;
import dev.starloom.source.format.nested.FieldPath;
import dev.starloom.source.format.nested.PathSyntax;
import dev.starloom.source.remote.Urls;
import dev.starloom.source.remote.WebClient;
import dev.starloom.source.store.LocalFileStore;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.typing.ReadContext;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Fetches all the pages of one read, or fails. No part of a read is ever given for the whole. */
public final class ApiPages {
  private static final long LARGEST_PAGE = 1L << 30;
  private static final Map<String, String> HEADERS =
      Map.of("Accept", "application/json", "Accept-Encoding", "gzip");

  private final ReadContext context;
  private final Api api;
  private final WebClient client;
  private final RemoteUrl url;
  private final List<FieldPath.Step> records;
  private final @Nullable List<FieldPath.Step> last;
  private final Path answer;
  private final Path unpacked;
  private long size;

  /**
   * A read's pages.
   *
   * @param file has one on each line, and is named by the API's URL
   */
  public record Fetched(SourceFile file, int pages, long records) {}

  public ApiPages(ReadContext context, Api api, WebClient client) {
    this.context = context;
    this.api = api;
    this.client = client;
    this.url = RemoteUrl.of(api.url());
    this.records = stepsOf(Objects.requireNonNullElse(context.source().records(), "$"));
    String lastField = api.pagingInForce().last();
    this.last = lastField == null ? null : stepsOf(lastField);
    this.answer = context.scratchFile(".page");
    this.unpacked = context.scratchFile(".page");
  }

  private static List<FieldPath.Step> stepsOf(String path) {
    return PathSyntax.JSON.parse(path).orElseThrow().steps();
  }

  /** Checks the paths and the pattern among an API's settings. */
  public static void checkSettings(Api api, Findings findings) {
    Api.Paging paging = api.pagingInForce();
    Findings inPaging = findings.within("paging");
    checkPath(paging.next(), "next", inPaging);
    checkPath(paging.last(), "last", inPaging);
    checkPath(paging.more(), "more", inPaging);
    checkPath(paging.total(), "total", inPaging);
    String format = api.watermarkFormat();
    Optional.ofNullable(format)
        .flatMap(WatermarkParameter::faultOf)
        .ifPresent(
            fault ->
                findings.report(
                    "watermark_format", "cannot use " + format + " as watermark_format: " + fault));
  }

  private static void checkPath(@Nullable String path, String setting, Findings findings) {
    findings.require(
        path == null || PathSyntax.JSON.parse(path).filter(each -> each.up() == 0).isPresent(),
        setting,
        "needs a path as " + setting + ", such as meta.next or ['@odata.nextLink'].");
  }

  public Fetched fetch() {
    Pager pager = new Pager(api.pagingInForce(), start());
    Path file = context.scratchFile(".json");
    try {
      try (OutputStream pages = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16)) {
        Optional<URI> next = Optional.of(pager.first());
        while (next.isPresent()) {
          next = pager.after(requireSound(fetch(next.get(), pages)));
          pages.write('\n');
          // Without its login, an API may give fewer records and call that a success.
          if (next.isPresent() && client.losesLoginBetween(Urls.of(url), next.get())) {
            throw new IOException(
                "its link leads to another host, %s, which is not given the credentials"
                    .formatted(RemoteUrl.of(next.get().toString()).origin()));
          }
        }
      }
      return new Fetched(
          LocalFileStore.fileAt(url.toString(), file).asStored(),
          pager.pageNumber() - 1,
          pager.records());
    } catch (IOException e) {
      throw Failure.ofFullDisk(e)
          .orElseGet(
              () ->
                  Failure.of(
                          ErrorCode.REMOTE_FAILED,
                          "%s cannot read page %d of %s: %s. Nothing was loaded."
                              .formatted(
                                  context.source().name(), pager.pageNumber(), url, e.getMessage()))
                      .causedBy(e));
    }
  }

  private URI start() {
    Map<String, String> parameters = new LinkedHashMap<>(api.parameters());
    Object since = context.source().ranksApartFromCursor() ? null : context.since();
    if (api.watermark() != null && since != null) {
      parameters.put(
          api.watermark(), WatermarkParameter.of(since, api.watermarkFormat(), context.clock()));
    }
    return Urls.with(Urls.of(url), parameters);
  }

  private ApiPage fetch(URI uri, OutputStream pages) throws IOException {
    WebClient.Reply reply =
        client.get(uri, HEADERS, new WebClient.BodyFile(answer, LARGEST_PAGE, this::pageTooLarge));
    if (reply.status() == 204) {
      return new ApiPage(
          reply.uri(), reply.headers(), ApiPage.Shape.NO_CONTENT, 0, 0, Map.of(), null);
    }
    // Some APIs call every page but the whole a partial content.
    if (reply.status() != 206) {
      reply.requireOk();
    }
    Path page = reply.isGzipped() ? unpack() : answer;
    size += Files.size(page);
    client.requireWithinLimit(size, "What " + url + " gives");
    return new PageScanner(records, last).scan(reply, page, pages);
  }

  private Path unpack() throws IOException {
    try (InputStream packed = Files.newInputStream(answer);
        InputStream in = new GZIPInputStream(packed, 1 << 14)) {
      Files.copy(
          LocalFileStore.fileAt("A page of " + url, answer).withUnpackLimit(in),
          unpacked,
          StandardCopyOption.REPLACE_EXISTING);
    }
    return unpacked;
  }

  private Failure pageTooLarge() {
    return Failure.of(
        ErrorCode.PAST_LIMIT, "A page of " + url + " is over 1 GB. Ask for smaller pages.");
  }

  private ApiPage requireSound(ApiPage page) throws IOException {
    // A lone record may have a field of any name.
    Optional<String> fault =
        records.isEmpty() && api.pagingInForce().by() == Api.By.NONE
            ? Optional.empty()
            : PageSigns.faultIn(page);
    if (fault.isPresent()) {
      throw new IOException("it reports a fault: " + client.quote(fault.get()));
    }
    return page;
  }
}
