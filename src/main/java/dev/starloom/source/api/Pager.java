package dev.starloom.source.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.starloom.error.Words;
import dev.starloom.project.spec.Api;
import dev.starloom.source.remote.Urls;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Leads from each page to the next. It ends only where the pages show that none is missing, since a
 * full read takes every record that it lacks for deleted.
 */
final class Pager {
  private static final int MOST_PAGES = 1_000_000;
  private static final int MOST_EMPTY_IN_A_ROW = 1_000;

  private final Api.Paging paging;
  private final URI start;
  private int pages;
  private int emptyInARow;
  private long records;
  private long lastTotal;
  private long leastTotal = Long.MAX_VALUE;
  private long largestCount;
  private @Nullable ApiPage previous;

  /** The page whose number is the last power of two. A circle of any length comes back to it. */
  private @Nullable ApiPage landmark;

  Pager(Api.Paging paging, URI start) {
    this.paging = paging;
    this.start = start;
  }

  URI first() {
    return paging.isByPosition() ? byPosition(0) : start;
  }

  /** The number of the page that is being asked for, from 1. */
  int pageNumber() {
    return pages + 1;
  }

  long records() {
    return records;
  }

  /** The address of the page after this one, unless it is the last. */
  Optional<URI> after(ApiPage page) throws IOException {
    requireRecords(page);
    requireNew(page);
    records += page.count();
    largestCount = Math.max(largestCount, page.count());
    noteTotal(page);
    Optional<Boolean> more = moreIn(page);
    Optional<URI> next = more.orElse(true) ? nextOf(page) : Optional.empty();
    if (next.isEmpty()) {
      requireEnd(page, more.orElse(false));
    }
    emptyInARow = page.count() == 0 ? emptyInARow + 1 : 0;
    if (next.isPresent() && (pageNumber() == MOST_PAGES || emptyInARow == MOST_EMPTY_IN_A_ROW)) {
      throw new IOException("a read takes at most 1,000,000 pages, and 1,000 empty ones in a row");
    }
    previous = page;
    landmark = Integer.bitCount(++pages) == 1 ? page : landmark;
    return next;
  }

  /**
   * Whether the page that comes next is an empty last one that the counts so far do not call for.
   */
  boolean isUnprovenEnd(ApiPage page) throws IOException {
    requireRecords(page);
    if (page.count() > 0 || (moreIn(page).orElse(true) && nextOf(page).isPresent())) {
      return false;
    }
    if (previous == null) {
      return true;
    }
    return paging.total() != null
        ? records < lastTotal
        : !paging.isByPosition() || previous.count() == largestCount;
  }

  private void requireRecords(ApiPage page) throws IOException {
    boolean isSound =
        switch (page.shape()) {
          case LIST -> true;
          case NOTHING -> false;
          case NO_CONTENT -> pages == 0 || paging.isByPosition() || paging.last() != null;
          case ONE_OBJECT ->
              !paging.isByPosition()
                  && paging.last() == null
                  && (previous == null || previous.shape() == page.shape());
        };
    if (!isSound) {
      throw new IOException(
          "it has no list of records"
              + (pages == 0 ? ". Set records to the path of that list" : ""));
    }
  }

  private void requireNew(ApiPage page) throws IOException {
    for (ApiPage earlier : new ApiPage[] {previous, landmark}) {
      if (earlier != null
          && page.count() > 0
          && (page.uri().equals(earlier.uri())
              || (page.shape() == ApiPage.Shape.LIST && page.checksum() == earlier.checksum()))) {
        throw new IOException("it repeats an earlier page. Check paging");
      }
    }
  }

  private void noteTotal(ApiPage page) throws IOException {
    String path = paging.total();
    if (path == null || page.shape() == ApiPage.Shape.NO_CONTENT) {
      return;
    }
    Optional<Long> total =
        page.valueAt(path).filter(text -> text.matches("\\d{1,18}")).map(Long::valueOf);
    if (total.isEmpty() && pages == 0) {
      throw new IOException("it has no count of records at " + path);
    }
    if (total.isPresent()) {
      lastTotal = total.get();
      leastTotal = Math.min(leastTotal, lastTotal);
    }
  }

  private Optional<Boolean> moreIn(ApiPage page) throws IOException {
    String path = paging.more();
    if (path == null || page.shape() == ApiPage.Shape.NO_CONTENT) {
      return Optional.empty();
    }
    String value = page.valueAt(path).orElse("");
    // Some APIs leave out what is false. An empty page must then show the end.
    if (value.isEmpty() && pages > 0 && paging.isByPosition()) {
      return Optional.empty();
    }
    if (!value.matches("(?i)true|false|1|0")) {
      throw new IOException("it has neither true nor false at " + path);
    }
    return Optional.of(value.matches("(?i)true|1"));
  }

  /** Where a page leads. By link or cursor, that is the same for a page that is asked for again. */
  Optional<URI> nextOf(ApiPage page) throws IOException {
    Optional<URI> next =
        switch (paging.by()) {
          case NONE -> Optional.empty();
          case LINK -> {
            Optional<String> link = paging.next() == null ? page.linkInHeader() : statedNext(page);
            yield link.isEmpty()
                ? Optional.empty()
                : Optional.of(Urls.resolve(page.uri(), link.get()));
          }
          case CURSOR -> cursorOf(page).map(this::startWith);
          // A short page is not the end: servers lower the size that was asked for.
          case OFFSET, PAGE ->
              page.count() == 0 || (paging.total() != null && records >= lastTotal)
                  ? Optional.empty()
                  : Optional.of(byPosition(pages + 1));
        };
    return next.filter(uri -> page.count() > 0 || !isEndThatLeadsTo(uri, page));
  }

  /** Some APIs' empty last page leads to itself, and others' leads on past their total for ever. */
  private boolean isEndThatLeadsTo(URI next, ApiPage empty) {
    return next.equals(empty.uri()) || (records > 0 && PageSigns.statesTotal(empty, records));
  }

  private Optional<String> statedNext(ApiPage page) {
    return page.valueAt(requireNonNull(paging.next()))
        .filter(value -> !value.isEmpty() && !value.equals("false"));
  }

  private Optional<String> cursorOf(ApiPage page) throws IOException {
    if (paging.last() == null) {
      return statedNext(page);
    }
    if (page.count() > 0 && page.last() == null) {
      throw new IOException("its last record has no " + paging.last());
    }
    return Optional.ofNullable(page.last());
  }

  private URI byPosition(int pagesRead) {
    long first = requireNonNullElse(paging.first(), 0);
    return startWith(Long.toString(first + (paging.by() == Api.By.PAGE ? pagesRead : records)));
  }

  private URI startWith(String value) {
    return Urls.with(start, Map.of(requireNonNull(paging.parameter()), value));
  }

  private void requireEnd(ApiPage page, boolean saysMore) throws IOException {
    if (saysMore) {
      throw new IOException(paging.more() + " says that there is more, but nothing leads to it");
    }
    if (leastTotal != Long.MAX_VALUE && records < leastTotal) {
      throw new IOException(
          "the pages end after %s, but %s says %d"
              .formatted(Words.count(records, "record"), paging.total(), leastTotal));
    }
    String next = paging.next();
    // Paging that has never led anywhere may be misspelt or left out.
    boolean isUnproven =
        pages == 0
            && page.shape() == ApiPage.Shape.LIST
            && paging.more() == null
            && paging.total() == null
            && (next == null ? paging.by() == Api.By.LINK : page.valueAt(next).isEmpty());
    Optional<String> sign = isUnproven ? PageSigns.ofMoreIn(page) : Optional.empty();
    if (sign.isPresent()) {
      throw new IOException(
          "it has %s, so there seem to be more pages, but %s. Say in paging how to get them, or else paging: {by: none}"
              .formatted(sign.get(), next == null ? "no Link header" : "nothing at " + next));
    }
  }
}
