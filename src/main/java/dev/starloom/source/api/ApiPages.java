package dev.starloom.source.api;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Findings;
import dev.starloom.error.Words;
import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.spec.Api;
import dev.starloom.source.format.nested.FieldPath;
import dev.starloom.source.format.nested.PathSyntax;
import dev.starloom.source.remote.Urls;
import dev.starloom.source.remote.WebClient;
import dev.starloom.source.store.FetchedFile;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.type.Digest;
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

  /** In the source's state: a digest of the URL that has paged by {@code Link} headers. */
  private static final String PAGES_BY_LINK = "pages_by_link";

  private static final String MOVED =
      "records moved between its pages, so that some may be missing or repeated. Give the source a key and ask for a fixed order with new records last, or page by link or cursor";
  private static final String ENDED_EARLY =
      "it ended at another empty page, as when a cursor expires. Ask for larger pages or fewer records";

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

  /** Why the last read was not taken. */
  private String doubt = "";

  /** The pages of the last read whose end could not be confirmed. */
  private int unconfirmedPages;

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
        "%s read %s %d times, and each time %s. Nothing was loaded."
            .formatted(context.source().name(), url, MOST_READS, doubt));
  }

  /** Empty if records moved in a way that cannot be made up for, or may follow the last page. */
  private Optional<Fetched> tryFetch(FetchedFile file) {
    Pager pager = new Pager(api.pagingInForce(), start());
    Envelopes envelopes = new Envelopes(context.state());
    int number = 1;
    size = 0;
    try {
      try (OutputStream pages = new BufferedOutputStream(file.write(), 1 << 16)) {
        Optional<URI> next = Optional.of(pager.first());
        URI previousUri = pager.first();
        ApiPage previous = null;
        while (next.isPresent()) {
          number = pager.pageNumber();
          URI uri = next.get();
          ApiPage page = fetch(uri, pages);
          pages.write('\n');
          size += lastSize;
          if (pager.isUnprovenEnd(page) && (previous != null || coverage == Coverage.ALL_RECORDS)) {
            requireNoRemark(envelopes, page);
            Optional<ApiPage> filled = refill(uri, pages);
            if (filled.isPresent()) {
              page = filled.get();
            } else if (previous != null
                && identity == null
                && !endsAgain(pager, previousUri, previous)) {
              doubt = ENDED_EARLY;
              return Optional.empty();
            }
          }
          if (identity != null && previous != null && !closeGap(previousUri, previous, pages)) {
            doubt = MOVED;
            return Optional.empty();
          }
          client.requireWithinLimit(size, "What " + url + " gives");
          next = pager.after(page);
          if (previous == null) {
            requireKnownPaging(page);
          }
          if (page.count() > 0) {
            envelopes.add(page);
          }
          previousUri = uri;
          previous = page;
          if (next.isPresent()) {
            number++;
            fetcher.requireLoginAt(next.get());
          }
        }
      }
      return Optional.of(
          new Fetched(
              file.named(url.toString()).asStored(), pager.pageNumber() - 1, pager.records()));
    } catch (IOException e) {
      String message =
          "%s cannot read page %d of %s: %s. Nothing was loaded."
              .formatted(context.source().name(), number, url, e.getMessage());
      throw Failure.ofFullDisk(e)
          .orElseGet(() -> Failure.of(ErrorCode.REMOTE_FAILED, message).causedBy(e));
    }
  }

  /** Without {@code paging}, the API itself must show how it pages, or that it does not. */
  private void requireKnownPaging(ApiPage first) throws IOException {
    if (api.paging() != null) {
      return;
    }
    // A night's few changes may come without the header.
    String known = Digest.of(url.toString());
    if (first.hasPagingLinks()) {
      context.state().put(PAGES_BY_LINK, known);
    } else if (!known.equals(context.state().get(PAGES_BY_LINK)) && !PageSigns.isOnlyPage(first)) {
      throw new IOException(
          "it has %s, and nothing shows whether more pages follow. Say in paging how to get them, or paging: {by: none} if the API has only one"
              .formatted(Words.count(first.count(), "record")));
    }
  }

  private void requireNoRemark(Envelopes envelopes, ApiPage empty) throws IOException {
    String endText = api.pagingInForce().endText();
    Optional<String> remark =
        envelopes.remarkIn(empty).filter(text -> endText == null || !text.contains(endText));
    if (remark.isPresent()) {
      throw new IOException(
          "it has no records, but says \"%s\". If that only means that there are no more, state it as end_text in paging"
              .formatted(client.quote(remark.get())));
    }
  }

  /** Asks for an empty page again, and adds it if it now has records. */
  private Optional<ApiPage> refill(URI uri, OutputStream pages) throws IOException {
    Optional<ApiPage> again = fetchAgain(uri).filter(page -> page.count() > 0);
    if (again.isPresent()) {
      addRepeated(pages);
    }
    return again;
  }

  /**
   * Whether the page before an empty last one still has its records, and still leads to none. An
   * expired cursor fails one of those: the one before it has expired too, or gives a fresh one.
   */
  private boolean endsAgain(Pager pager, URI previousUri, ApiPage previous) throws IOException {
    Optional<ApiPage> again =
        fetchAgain(previousUri).filter(page -> page.count() > 0 || previous.count() == 0);
    if (again.isEmpty()) {
      // Where a cursor works only once, nothing but a second read can confirm the end.
      int before = unconfirmedPages;
      unconfirmedPages = pager.pageNumber();
      return before == unconfirmedPages;
    }
    Optional<URI> next = pager.nextOf(again.get());
    if (next.isEmpty()) {
      return true;
    }
    fetcher.requireLoginAt(next.get());
    return fetch(next.get(), OutputStream.nullOutputStream()).count() == 0;
  }

  /** Empty if the API refuses a link or a cursor, as it may one that has been used. */
  private Optional<ApiPage> fetchAgain(URI uri) throws IOException {
    try (OutputStream out = repeated.write()) {
      try {
        return Optional.of(fetch(uri, out));
      } catch (IOException refused) {
        if (api.pagingInForce().isByPosition() || uri.equals(start())) {
          throw refused;
        }
        return Optional.empty();
      }
    }
  }

  private void addRepeated(OutputStream pages) throws IOException {
    try (InputStream in = repeated.open(0)) {
      size += in.transferTo(pages);
    }
    pages.write('\n');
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
    addRepeated(pages);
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
