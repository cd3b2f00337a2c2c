package dev.starloom.project.spec;

import dev.starloom.project.yaml.Affects;
import dev.starloom.project.yaml.Doc;
import dev.starloom.project.yaml.Effect;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The requests that give a source's records, as pages of JSON. */
public record Api(
    @Doc("The URL of the first page. Its login is that of the remote which covers it.")
        @Affects(Effect.SELECTION)
        String url,
    @Doc("Query parameters, such as a filter or the size of a page.") @Affects(Effect.SELECTION)
        Map<String, String> parameters,
    @Doc("The query parameter that takes the watermark of the source's `cursor`.")
        @Affects(Effect.SELECTION)
        @Nullable String watermark,
    @Doc(
            "How a time is written there: `epoch_seconds`, `epoch_millis`, or a java.time pattern"
                + " for the project's zone. Default: ISO 8601 in UTC.")
        @Affects(Effect.SELECTION)
        @Nullable String watermarkFormat,
    @Doc(
            "How to get the next page. Needed unless the API sends `Link` headers, or its one page shows that there is no other.")
        @Affects(Effect.SELECTION)
        @Nullable Paging paging) {

  public static final String EPOCH_SECONDS = "epoch_seconds";
  public static final String EPOCH_MILLIS = "epoch_millis";

  /** What starts a path that names a header of the answer, and not a field of its body. */
  public static final String HEADER = "header:";

  /** How one page leads to the next. */
  public record Paging(
      @Doc("What asks for the next page; `none` if there is only one.") @Affects(Effect.SELECTION)
          By by,
      @Doc("The query parameter that takes the cursor, the offset or the page's number.")
          @Affects(Effect.SELECTION)
          @Nullable String parameter,
      @Doc(
              "The path in a page to the next one's link or cursor, such as `meta.next`, or"
                  + " `header:NAME`.")
          @Affects(Effect.SELECTION)
          @Nullable String next,
      @Doc("In place of `next`: the cursor is this field of the page's last record.")
          @Affects(Effect.SELECTION)
          @Nullable String last,
      @Doc("The first page's number; or the first record's offset, by default 0.")
          @Affects(Effect.SELECTION)
          @Nullable Integer first,
      @Doc("The path to a field that is true unless its page is the last.")
          @Affects(Effect.SELECTION)
          @Nullable String more,
      @Doc("The path to the number of records in all pages. A read that gets fewer fails.")
          @Affects(Effect.SELECTION)
          @Nullable String total,
      @Doc("What the API says in an empty page when there just are no more records.")
          @Affects(Effect.NOTHING)
          @Nullable String endText) {

    public static final Paging BY_LINK_HEADER =
        new Paging(By.LINK, null, null, null, null, null, null, null);
    public static final Paging ONE_PAGE =
        new Paging(By.NONE, null, null, null, null, null, null, null);

    /** Whether a page is asked for by its position, which moves when a record is deleted. */
    public boolean isByPosition() {
      return by == By.OFFSET || by == By.PAGE;
    }
  }

  /** The kinds of paging. */
  public enum By {
    LINK,
    CURSOR,
    OFFSET,
    PAGE,
    NONE
  }

  public Paging pagingInForce() {
    return paging == null ? Paging.BY_LINK_HEADER : paging;
  }
}
