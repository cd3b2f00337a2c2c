package dev.starloom.source.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Words;
import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.spec.Api;
import dev.starloom.source.format.nested.FieldPath;
import dev.starloom.source.remote.Urls;
import dev.starloom.source.remote.WebClient;
import dev.starloom.source.store.FetchedFile;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds out from its answers whether a URL is an API's first page, and how to get the others. */
public final class PagingGuesser {
  private static final List<String> OFFSETS =
      List.of(
          "offset", "skip", "$skip", "$offset", "start", "startAt", "startIndex", "resultOffset");
  private static final List<String> OFFSETS_FROM_ONE = List.of("offset", "start", "startIndex");

  /** The largest page that an API is likely to give unasked. */
  private static final int LARGEST_DEFAULT = 1_000;

  private static final List<String> PAGE_NUMBERS = List.of("page", "pageNumber", "page[number]");
  private static final List<String> FILE_HEADERS = List.of("Accept-Ranges", "Content-Disposition");
  private static final Pattern LINK = Pattern.compile("(?is)(https?://|\\?|/.*[/?]).*");

  private final RemoteUrl url;
  private final ScratchDatabase scratch;
  private final PageFetcher fetcher;
  private final PageFetcher.Answer first;

  /**
   * How an API is read.
   *
   * @param records the path of the list that is paged
   * @param paging null if the source should state none
   * @param doubt what the user should check
   */
  public record Guess(String records, Api.@Nullable Paging paging, @Nullable String doubt) {
    Api.Paging pagingInForce() {
      return Objects.requireNonNullElse(paging, Api.Paging.BY_LINK_HEADER);
    }
  }

  /**
   * The records of an API's first pages.
   *
   * @param file has them all in one list, where a page has its own
   */
  public record Sample(Path file, boolean isWhole) {}

  /** Fetches the first page. */
  public PagingGuesser(WebClient client, RemoteUrl url, ScratchDatabase scratch) {
    this.url = url;
    this.scratch = scratch;
    this.fetcher =
        new PageFetcher(client, url, new FetchedFile(scratch, FetchedFile.Storage.PLAIN));
    try {
      this.first = new PageFetcher(client, url, fetcher.answer().another()).get(Urls.of(url));
    } catch (IOException e) {
      throw unreadable(1, e);
    }
  }

  public Optional<Path> firstPage() {
    return Optional.ofNullable(first.body()).map(FetchedFile::localPath);
  }

  /**
   * Empty if the answer is a file. Fails if it shows a further page, but no way there is found.
   *
   * @param lists the paths of the first page's lists, of which the longest is taken for the paged
   * @param warnings is told if what is taken for a file could be a page
   */
  public Optional<Guess> guess(List<String> lists, Consumer<String> warnings) {
    String records = null;
    ApiPage page = null;
    for (String list : lists) {
      ApiPage each = firstAs(list).orElse(null);
      if (each != null && (page == null || each.count() > page.count())) {
        records = list;
        page = each;
      }
    }
    if (records == null || page == null) {
      return Optional.empty();
    }
    Optional<String> sign = PageSigns.ofMoreIn(page);
    for (Api.Paging paging : candidates(page, sign)) {
      if (paging.by() == Api.By.LINK || leadsOn(paging, records, page)) {
        return Optional.of(
            new Guess(records, paging.equals(Api.Paging.BY_LINK_HEADER) ? null : paging, null));
      }
    }
    if (sign.isEmpty()) {
      Guess lone = ofLonePage(records, page);
      // Only a file gives a table for each of several lists.
      if (!isFile(page)
          && lists.stream().allMatch(list -> firstAs(list).isEmpty() || isPaged(list, lone))) {
        return Optional.of(lone);
      }
      if (!PageSigns.isOnlyPage(page)) {
        warnings.accept(
            "The URL was taken for one whole file, with %s%s. If it is an API's first page, the other pages are not loaded: give the source api and paging in place of file."
                .formatted(
                    Words.count(page.count(), "record"),
                    lists.size() > 1 ? " in its longest list" : ""));
      }
      return Optional.empty();
    }
    throw Failure.of(
        ErrorCode.REMOTE_FAILED,
        """
        %s has %s, so there seem to be more pages, but none of the usual parameters leads to the second. Nothing was written.
        Save the page as a .json file, and give that to `starloom init`. Then, in place of the source's file, write its URL and how the API's manual says to go on:
          api: {url: ..., paging: {by: cursor, parameter: NAME, next: PATH}}
        Other kinds are {by: offset, parameter: NAME}, {by: page, parameter: NAME, first: 1} and, if there is only one page, {by: none}."""
            .formatted(url, sign.get()));
  }

  private static Guess ofLonePage(String records, ApiPage page) {
    if (PageSigns.isOnlyPage(page)) {
      return new Guess(records, null, null);
    }
    String doubt =
        "The API gave %s, and no usual parameter gave others. "
            .formatted(Words.count(page.count(), "record"));
    return mayBeFull(page)
        ? new Guess(
            records,
            null,
            doubt
                + "That may be one full page, so a run needs the source's paging: how to get the next, or {by: none}.")
        : new Guess(
            records, Api.Paging.ONE_PAGE, doubt + "Change paging if its manual tells of more.");
  }

  private static boolean mayBeFull(ApiPage page) {
    return page.count() % 10 == 0 || page.count() == 25;
  }

  private boolean isFile(ApiPage page) {
    return isDownload(page) || url.path().matches("(?i).*\\.\\w*json\\w*");
  }

  private static boolean isDownload(ApiPage page) {
    return FILE_HEADERS.stream().anyMatch(name -> page.headers().firstValue(name).isPresent());
  }

  /** Whether to ask for more of an answer that shows no sign of it. APIs end in .json too. */
  private boolean isWorthProbing(ApiPage page) {
    boolean hasPageSize =
        mayBeFull(page)
            && (page.count() <= LARGEST_DEFAULT
                || ("&" + url.query()).contains("=" + page.count()));
    return !PageSigns.isOnlyPage(page) && (!isFile(page) || (hasPageSize && !isDownload(page)));
  }

  /** Whether a path leads to the paged list, or to a list within its records. */
  public boolean isPaged(String records, Guess guess) {
    return firstAs(records)
        .map(ApiPage::checksum)
        .equals(firstAs(guess.records).map(ApiPage::checksum));
  }

  public Sample sample(Guess guess, int mostPages) {
    Path file = scratch.newScratchFile(".json");
    Pager pager = new Pager(guess.pagingInForce(), Urls.of(url));
    List<String> names = new FieldPath(0, ApiPages.stepsOf(guess.records)).names();
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
      for (String name : names) {
        out.write(("{" + new TextNode(name) + ":").getBytes(UTF_8));
      }
      out.write('[');
      Optional<URI> next = Optional.of(pager.first());
      while (next.isPresent() && pager.pageNumber() <= mostPages) {
        fetcher.requireLoginAt(next.get());
        PageFetcher.Answer answer = fetcher.get(next.get());
        PageScanner scanner = scanner(guess.records, guess.pagingInForce());
        ApiPage page = answer.scan(scanner, OutputStream.nullOutputStream());
        if (page.shape() == ApiPage.Shape.LIST && page.count() > 0) {
          out.write(pager.records() == 0 ? ' ' : ',');
          out.write(scanner.itemsIn(Objects.requireNonNull(answer.body())));
        }
        next = pager.after(page);
        fetcher.client().requireWithinLimit(Files.size(file), "What " + url + " gives");
      }
      out.write(("]" + "}".repeat(names.size())).getBytes(UTF_8));
      return new Sample(file, next.isEmpty());
    } catch (IOException e) {
      throw unreadable(pager.pageNumber(), e);
    }
  }

  /** The likeliest first. For a file, only the positions in its URL. */
  private List<Api.Paging> candidates(ApiPage page, Optional<String> sign) {
    if (page.linkInHeader().isPresent()) {
      return List.of(Api.Paging.BY_LINK_HEADER);
    }
    String more = PageSigns.flagIn(page).orElse(null);
    String total = PageSigns.totalIn(page).orElse(null);
    List<Api.Paging> all = new ArrayList<>();
    OFFSETS.forEach(
        name -> all.add(new Api.Paging(Api.By.OFFSET, name, null, null, null, more, total, null)));
    for (String name : PAGE_NUMBERS) {
      all.add(new Api.Paging(Api.By.PAGE, name, null, null, 1, more, total, null));
      all.add(new Api.Paging(Api.By.PAGE, name, null, null, 0, more, total, null));
    }
    OFFSETS_FROM_ONE.forEach(
        name -> all.add(new Api.Paging(Api.By.OFFSET, name, null, null, 1, more, total, null)));
    if (sign.isEmpty() && !isWorthProbing(page)) {
      all.removeIf(paging -> !("&" + url.query()).contains("&" + paging.parameter() + "="));
      return all;
    }
    PageSigns.placesIn(page).forEach(place -> all.addAll(0, cursorsAt(place, more)));
    if (sign.isEmpty()) {
      return all;
    }
    for (String next : PageSigns.leadsIn(page)) {
      String value = page.valueAt(next).orElse("");
      if (LINK.matcher(value).matches()) {
        return List.of(new Api.Paging(Api.By.LINK, null, next, null, null, null, null, null));
      }
      // A number is likely a position, and paging by one notices records that move.
      all.addAll(value.matches("\\d+") ? all.size() : 0, cursorsAt(next, more));
    }
    all.add(new Api.Paging(Api.By.CURSOR, "starting_after", null, "id", null, more, null, null));
    return all;
  }

  private static List<Api.Paging> cursorsAt(String path, @Nullable String more) {
    return parametersFor(path).stream()
        .map(name -> new Api.Paging(Api.By.CURSOR, name, path, null, null, more, null, null))
        .toList();
  }

  /** For {@code meta.nextPageToken}: pageToken, nextPageToken, and the usual names. */
  private static List<String> parametersFor(String path) {
    String field = path.replaceFirst("^.*?([\\w-]*)\\W*$", "$1");
    String rest = field.replaceFirst("(?i)^(x-)?next[-_]?", "");
    String stem = rest.isEmpty() ? "" : Character.toLowerCase(rest.charAt(0)) + rest.substring(1);
    return Stream.of(stem, field, "cursor", "start_cursor", "after")
        .filter(name -> !name.isEmpty())
        .distinct()
        .toList();
  }

  /** Whether it starts with the records of the first page, and goes on with none of them. */
  private boolean leadsOn(Api.Paging paging, String records, ApiPage known) {
    Pager pager = new Pager(paging, Urls.of(url));
    try {
      ApiPage start =
          paging.isByPosition()
              ? identified(fetcher.get(pager.first()), records)
              : first.scan(scanner(records, paging), OutputStream.nullOutputStream());
      if (paging.isByPosition() && !start.identities().equals(known.identities())) {
        return false;
      }
      Optional<URI> next = pager.after(start);
      if (next.isEmpty()) {
        return false;
      }
      List<Long> second = identified(fetcher.get(next.get()), records).identities();
      return !second.isEmpty()
          && Collections.disjoint(new HashSet<>(known.identities()), second)
          && (paging.by() != Api.By.OFFSET || countsRecords(paging, records, known));
    } catch (IOException refused) {
      return false;
    }
  }

  /** Some APIs' offset counts pages. */
  private boolean countsRecords(Api.Paging paging, String records, ApiPage known)
      throws IOException {
    String second = Integer.toString(Objects.requireNonNullElse(paging.first(), 0) + 1);
    URI uri = Urls.with(Urls.of(url), Map.of(Objects.requireNonNull(paging.parameter()), second));
    return known.count() < 2
        || identified(fetcher.get(uri), records).identities().indexOf(known.identities().get(1))
            == 0;
  }

  /** Empty if it is no single JSON value with a list there. */
  private Optional<ApiPage> firstAs(String records) {
    try {
      return Optional.of(identified(first, records))
          .filter(page -> page.shape() == ApiPage.Shape.LIST);
    } catch (IOException noPage) {
      return Optional.empty();
    }
  }

  private static ApiPage identified(PageFetcher.Answer answer, String records) throws IOException {
    return answer.scan(
        new PageScanner(ApiPages.stepsOf(records), null, RecordIdentity.BY_ALL_FIELDS),
        OutputStream.nullOutputStream());
  }

  private static PageScanner scanner(String records, Api.Paging paging) {
    String last = paging.last();
    return new PageScanner(
        ApiPages.stepsOf(records), last == null ? null : ApiPages.stepsOf(last), null);
  }

  private Failure unreadable(int page, IOException cause) {
    return Failure.of(
            ErrorCode.REMOTE_FAILED,
            "Cannot read page %d of %s: %s.".formatted(page, url, cause.getMessage()))
        .causedBy(cause);
  }
}
