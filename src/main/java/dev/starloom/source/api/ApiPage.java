package dev.starloom.source.api;

import dev.starloom.project.spec.Api;
import dev.starloom.source.format.nested.FieldPath;
import dev.starloom.source.format.nested.PathSyntax;
import java.net.URI;
import java.net.http.HttpHeaders;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What paging needs of one page.
 *
 * @param uri where it came from
 * @param count how many items its list of records has
 * @param checksum of that list's bytes
 * @param identities of those items, if paging is by position
 * @param fields the plain values beside that list; null is an empty text
 * @param last the stated field of its last record
 */
record ApiPage(
    URI uri,
    HttpHeaders headers,
    Shape shape,
    long count,
    long checksum,
    List<Long> identities,
    Map<List<FieldPath.Step>, String> fields,
    @Nullable String last) {

  private static final Pattern LINK =
      Pattern.compile("<([^<>]*+)>((?:\\s*+;(?:[^;,\"]++|\"[^\"]*+\"){0,9}){0,20})");
  private static final Pattern IS_NEXT =
      Pattern.compile("(?i);\\s*rel\\s*=\\s*(next\\s*(;|$)|\"([^\"]*\\s)?next(\\s[^\"]*)?\")");

  private static final Pattern IS_PAGING =
      Pattern.compile("(?i);\\s*rel\\s*=\\s*\"?(next|prev|first|last)");

  /** What stands where the records should. */
  enum Shape {
    NOTHING,
    ONE_OBJECT,
    LIST,
    /** The answer has status 204, and no body. */
    NO_CONTENT
  }

  /** The value at a path, or of a header. Empty if there is none, and an empty text for null. */
  Optional<String> valueAt(String path) {
    return path.startsWith(Api.HEADER)
        ? headers.firstValue(path.substring(Api.HEADER.length()).strip())
        : PathSyntax.JSON.parse(path).map(FieldPath::steps).map(fields::get);
  }

  /** Whether its {@code Link} headers show that the API pages by them. */
  boolean hasPagingLinks() {
    return headers.allValues("Link").stream().anyMatch(header -> IS_PAGING.matcher(header).find());
  }

  /** The link to the next page in its {@code Link} headers (RFC 8288). */
  Optional<String> linkInHeader() {
    return headers.allValues("Link").stream()
        .flatMap(header -> LINK.matcher(header).results())
        .filter(link -> IS_NEXT.matcher(link.group(2)).find())
        .map((MatchResult link) -> link.group(1))
        .findFirst();
  }
}
