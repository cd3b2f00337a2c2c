package dev.starloom.source.api;

import dev.starloom.project.spec.Api;
import dev.starloom.source.format.nested.FieldPath;
import dev.starloom.source.format.nested.PathSyntax;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a page shows, by the names that APIs commonly use, of a fault or of further pages. */
final class PageSigns {
  private static final String NEXT =
      "(odata)?next(page|records)?(link|url|uri|href|cursor|token|offset|key|marker)?"
          + "|continuation(token)?|[a-z]{0,4}continue|after"
          + "|hasmore|more|hasnext(page)?|istruncated|exceededtransferlimit";

  /** These may as well repeat what was asked, or stand on the last page too. */
  private static final String PLACE = "(end)?cursor|offset|marker|bookmark|pagetoken";

  private static final String TOTAL =
      "(odata)?(total|count)|total(count|results|items|records|size|elements|entries|rows)"
          + "|numfound|(total|nb)hits";
  private static final String PAGES = "(total|num|nb)pages|pagecount|lastpage|pages";
  private static final String LAST = "(is)?last(page)?|done";
  private static final Pattern NO_LETTER = Pattern.compile("[^a-z]");
  private static final Set<String> NOTHING = Set.of("", "false", "0", "-1");

  private PageSigns() {}

  /** What a page says of a fault, though its status is that of a success. */
  static Optional<String> faultIn(ApiPage page) {
    String said =
        page.fields().entrySet().stream()
            .filter(field -> isFault(field.getKey(), field.getValue()))
            .map(field -> pathOf(field.getKey()) + ": " + field.getValue())
            .collect(Collectors.joining(", "));
    return Optional.of(said).filter(text -> !text.isEmpty());
  }

  private static boolean isFault(List<FieldPath.Step> path, String value) {
    String name = path.isEmpty() ? "" : plain(path.get(0));
    return (name.matches("errors?") && !NOTHING.contains(value))
        || (name.matches("ok|success") && value.equals("false"))
        || (name.matches("status|stat|result")
            && path.size() == 1
            && value.matches("(?i)error|fail(ed|ure)?"));
  }

  /** The path of a field or header that suggests a further page. */
  static Optional<String> ofMoreIn(ApiPage page) {
    Stream<String> signs =
        pathsIn(
            page,
            (name, value) ->
                isNext(name, value)
                    || exceeds(name, TOTAL, value, page.count())
                    || exceeds(name, PAGES, value, 1));
    return Stream.concat(page.linkInHeader().map(unused -> "a Link header").stream(), signs)
        .findFirst();
  }

  /** Whether a first page that leads nowhere states that it is the only one. */
  static boolean isOnlyPage(ApiPage page) {
    return page.count() == 0
        || page.shape() != ApiPage.Shape.LIST
        || page.hasPagingLinks()
        || pathsIn(
                page,
                (name, value) ->
                    (name.matches(NEXT) && NOTHING.contains(value))
                        || (name.matches(PAGES) && value.equals("1"))
                        || (name.matches(LAST) && value.equals("true"))
                        // A plain count may be that of the page.
                        || (name.matches(TOTAL)
                            && !name.equals("count")
                            && value.equals(Long.toString(page.count()))))
            .findAny()
            .isPresent();
  }

  /** The paths of what may be the next page's link or cursor. */
  static List<String> leadsIn(ApiPage page) {
    return pathsIn(page, (name, value) -> isNext(name, value) && !value.equals("true")).toList();
  }

  /** The paths of what may be a cursor, though its name does not tell of a further page. */
  static List<String> placesIn(ApiPage page) {
    return pathsIn(page, (name, value) -> name.matches(PLACE) && !value.matches("|false|-?\\d+"))
        .toList();
  }

  /** Whether a page gives this as the number of records in all pages. */
  static boolean statesTotal(ApiPage page, long records) {
    return pathsIn(
            page, (name, value) -> name.matches(TOTAL) && value.equals(Long.toString(records)))
        .findAny()
        .isPresent();
  }

  /** The path of a field that is true if there is more. */
  static Optional<String> flagIn(ApiPage page) {
    return pathsIn(page, (name, value) -> isNext(name, value) && value.equals("true")).findFirst();
  }

  /** The path of what may be the number of records in all pages, if only one field may be. */
  static Optional<String> totalIn(ApiPage page) {
    List<String> paths =
        pathsIn(page, (name, value) -> exceeds(name, TOTAL, value, page.count())).toList();
    return paths.size() == 1 ? Optional.of(paths.get(0)) : Optional.empty();
  }

  private static boolean isNext(String name, String value) {
    return name.matches(NEXT) && !NOTHING.contains(value);
  }

  private static boolean exceeds(String name, String names, String value, long least) {
    return name.matches(names) && value.matches("\\d{1,18}") && Long.parseLong(value) > least;
  }

  /** Those of the fields and headers whose plain name and value pass a test. */
  private static Stream<String> pathsIn(ApiPage page, BiPredicate<String, String> isSign) {
    Stream<String> inBody =
        page.fields().entrySet().stream()
            .filter(field -> field.getKey().stream().noneMatch(FieldPath.Index.class::isInstance))
            .filter(
                field ->
                    field.getKey().stream()
                        .anyMatch(step -> isSign.test(plain(step), field.getValue())))
            .map(field -> pathOf(field.getKey()));
    Stream<String> inHeaders =
        page.headers().map().entrySet().stream()
            .filter(
                header ->
                    isSign.test(
                        plain(header.getKey().replaceFirst("(?i)^x-((ms|wp|pagination)-)?", "")),
                        header.getValue().get(0)))
            .map(Map.Entry::getKey)
            .map(name -> Api.HEADER + name);
    return Stream.concat(inBody, inHeaders);
  }

  static String plain(FieldPath.Step step) {
    return step instanceof FieldPath.Name name ? plain(name.name()) : "";
  }

  static String plain(String name) {
    return NO_LETTER.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("");
  }

  static String pathOf(List<FieldPath.Step> steps) {
    return PathSyntax.JSON.write(new FieldPath(0, steps).names());
  }
}
