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
import dev.starloom.source.store.FetchedFile;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.typing.ReadContext;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Fetches all the pages of one read, or fails. No part of a read is ever given for the whole. */
public final class ApiPages {

  private static final int MOST_READS = 3;

  private final ReadContext context;
  private final Api api;
  private final WebClient client;
  private final Coverage coverage;
  private final @Nullable RecordIdentity identity;
  private final RemoteUrl url;
  private final List<FieldPath.Step> records;
  private final @Nullable List<FieldPath.Step> last;
  private final PageFetcher fetcher;
  private final FetchedFile repeated;
  private long size;
  private long lastSize;

  /**
   * A read's pages.
   *
   * @param file has one on each line, and is named by the API's URL
   */
  public record Fetched(SourceFile file, int pages, long records) {}

  /** What a read stands for. */
  public enum Coverage {
    /** A record that it lacks is taken for deleted. */
    ALL_RECORDS,
    CHANGES
  }

  public ApiPages(ReadContext context, Api api, WebClient client, Coverage coverage) {
    this.coverage = coverage;
    this.identity = api.pagingInForce().isByPosition() ? RecordIdentity.of(context.source()) : null;
    this.context = context;
    this.api = api;
    this.client = client;
    this.url = RemoteUrl.of(api.url());
    this.records = stepsOf(Objects.requireNonNullElse(context.source().records(), "$"));
    String lastField = api.pagingInForce().last();
    this.last = lastField == null ? null : stepsOf(lastField);
    this.repeated =
        new FetchedFile(context.scratch(), FetchedFile.Storage.of(List.of(context.source())));
    this.fetcher = new PageFetcher(client, url, repeated.another());
  }

  static List<FieldPath.Step> stepsOf(String path) {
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
    FetchedFile file = repeated.another();
    for (int reads = 0; reads < MOST_READS; reads++) {
      Optional<Fetched> whole = tryFetch(file);
      if (whole.isPresent()) {
        return whole.get();
      }
    }
    throw Failure.of(
        ErrorCode.REMOTE_FAILED,
        "%s read %s %d times, and each time records moved between its pages, so that some may be missing or repeated. Give the source a key and ask for a fixed order with new records last, or page by link or cursor. Nothing was loaded."
            .formatted(context.source().name(), url, MOST_READS));
  }

  /** Empty if records moved meanwhile in a way that cannot be made up for. */
  private Optional<Fetched> tryFetch(FetchedFile file) {
    Pager pager = new Pager(api.pagingInForce(), start());
    size = 0;
    try {
      try (OutputStream pages = new BufferedOutputStream(file.write(), 1 << 16)) {
        Optional<URI> next = Optional.of(pager.first());
        URI previousUri = pager.first();
        ApiPage previous = null;
        while (next.isPresent()) {
          ApiPage page = fetch(next.get(), pages);
          pages.write('\n');
          size += lastSize;
          if (identity != null && previous != null && !closeGap(previousUri, previous, pages)) {
            return Optional.empty();
          }
          client.requireWithinLimit(size, "What " + url + " gives");
          previousUri = next.get();
          previous = page;
          next = pager.after(page);
          if (next.isPresent()) {
            fetcher.requireLoginAt(next.get());
          }
        }
      }
      return Optional.of(
          new Fetched(
              file.named(url.toString()).asStored(), pager.pageNumber() - 1, pager.records()));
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

  /**
   * Asks for a page again once the next one is read, since a delete between the two moves a record
   * from that page to this one. If records have moved, adds the page as it is now, and leaves it to
   * the key to drop those that then come twice.
   *
   * @return whether no record is now missing or counted twice
   */
  private boolean closeGap(URI uri, ApiPage page, OutputStream pages) throws IOException {
    List<Long> before = page.identities();
    ApiPage again;
    try (OutputStream out = repeated.write()) {
      again = fetch(uri, out);
    }
    List<Long> now = again.identities();
    if (now.equals(before)) {
      return true;
    }
    Set<Long> known = new HashSet<>(before);
    if (context.source().key().isEmpty() || now.stream().noneMatch(known::contains)) {
      return false;
    }
    // What pushed the records down may be one that was still to come, and is now at the front.
    if (coverage == Coverage.ALL_RECORDS && !hasOnlyMovedUp(before, now)) {
      return false;
    }
    try (InputStream in = repeated.open(0)) {
      size += in.transferTo(pages);
    }
    pages.write('\n');
    return true;
  }

  /** Whether the page has what is left of its records, in their order, and then later ones. */
  private static boolean hasOnlyMovedUp(List<Long> before, List<Long> now) {
    List<Long> left = before.stream().filter(new HashSet<>(now)::contains).toList();
    return left.equals(now.stream().limit(left.size()).toList());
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
    PageFetcher.Answer answer = fetcher.get(uri);
    lastSize = answer.size();
    return requireSound(answer.scan(new PageScanner(records, last, identity), pages));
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
