package dev.starloom.source.api;

import dev.starloom.source.format.nested.FieldPath;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a read's pages have had beside their records. An empty page that says anything else may be
 * reporting a fault, in any words. So the names and phrases here are those that clear a page, and
 * an unknown one fails it.
 */
final class Envelopes {
  private static final int MOST_REMEMBERED = 100_000;

  private static final int MOST_STORED = 50;

  /** In the source's state: hashes of the texts of the last read's first page with records. */
  private static final String ENTRY = "page_texts";

  private static final Pattern NAME_OF_A_PLACE =
      Pattern.compile(
          ".*(cursors?|token|links?|url|uri|href|(?<!val)id|key|marker|bookmark|prev(ious)?|next"
              + "|after|before|self|first|last|start|end|from)");
  private static final Pattern NAME_OF_A_CAPTION =
      Pattern.compile(".*(date|time(stamp)?)|copyright|attribution.*|licen[cs]e|disclaimer|label");
  private static final Pattern NAME_OF_AN_OUTCOME =
      Pattern.compile(".*(status|state|code|errno|reason|result|message|msg|warning)s?");
  private static final Pattern NAME_OF_AN_END =
      Pattern.compile(
          "(is|has|at|no)?(ok|success|done|last|end|final|finished|complete|empty|first|prev|more).*");
  private static final Pattern PROSE =
      Pattern.compile("(?s).*(\\p{L}\\W* \\W*\\p{L}|[^\\x00-\\x7f]).*");
  private static final Pattern WORD = Pattern.compile("[\\p{L}_.!-]+");
  private static final Pattern ALL_IS_WELL = Pattern.compile("0|20[04]");
  private static final Pattern NOTHING_IS_LEFT =
      Pattern.compile(
          "(ok|done|completed?|finished|succeeded|empty|end|eof|zero results|last page"
              + "|([a-z]+ ){0,4}success(ful(ly)?)?|end of (the )?(data|list|results|records)"
              + "|(there (are|is) )?no ((more|further|matching) [a-z]+|[a-z]+(?=( was| were)? found)"
              + "|data|content|(record|result|item|row)s?)"
              + "( (was |were )?(found|available|left|returned))?) ?");
  private static final Pattern IS_NOT_ABOUT_RECORDS =
      Pattern.compile(
          "cursor|token|session|scroll|access|permission|connection|quota|credit|retries|shard"
              + "|server|(calls|requests) left|\\bnot\\b|\\bno success|partial|without");

  private final Map<String, String> state;
  private final Set<Integer> remembered = new HashSet<>();
  private boolean hasAny;

  Envelopes(Map<String, String> state) {
    this.state = state;
    Stream.ofNullable(state.get(ENTRY))
        .flatMap(Pattern.compile(" ")::splitAsStream)
        .forEach(hash -> remembered.add(Integer.valueOf(hash)));
  }

  /** Takes note of a page that has records. */
  void add(ApiPage page) {
    if (!hasAny) {
      // So that a later read that is empty from its start has something to compare with.
      String texts =
          page.fields().entrySet().stream()
              .filter(field -> isText(nameOf(field.getKey()), field.getValue()))
              .limit(MOST_STORED)
              .map(field -> Integer.toString(hashOf(field.getKey(), field.getValue())))
              .collect(Collectors.joining(" "));
      state.compute(ENTRY, (entry, before) -> texts.isEmpty() ? null : texts);
    }
    hasAny = true;
    page.fields()
        .forEach(
            (path, value) -> {
              if (remembered.size() < MOST_REMEMBERED) {
                remembered.add(nameOf(path).hashCode());
                remembered.add(hashOf(path, value));
              }
            });
  }

  /** What an empty page says that no page with records did, unless it only says that it is last. */
  Optional<String> remarkIn(ApiPage page) {
    String asked = URLDecoder.decode(page.uri().toString(), StandardCharsets.UTF_8);
    List<Map.Entry<List<FieldPath.Step>, String>> unseen =
        page.fields().entrySet().stream()
            .filter(field -> !field.getValue().matches("|false"))
            .filter(field -> !remembered.contains(hashOf(field.getKey(), field.getValue())))
            .filter(field -> !NAME_OF_A_CAPTION.matcher(nameOf(field.getKey())).matches())
            .filter(
                field ->
                    PROSE.matcher(field.getValue()).matches()
                        ? !asked.contains("=" + field.getValue())
                        : !NAME_OF_A_PLACE.matcher(nameOf(field.getKey())).matches())
            .toList();
    Predicate<Map.Entry<List<FieldPath.Step>, String>> isText =
        field -> isText(nameOf(field.getKey()), field.getValue());
    // A text explains the codes and flags beside it.
    return Optional.of(
            unseen.stream()
                .filter(
                    unseen.stream().anyMatch(isText)
                        ? isText.and(field -> !saysNothingIsLeft(field.getValue()))
                        : field -> isCodeOrFlag(nameOf(field.getKey()), field.getValue()))
                .map(field -> PageSigns.pathOf(field.getKey()) + ": " + field.getValue())
                .collect(Collectors.joining(", ")))
        .filter(remark -> !remark.isEmpty());
  }

  private boolean isText(String name, String value) {
    boolean isNewField = hasAny && !remembered.contains(name.hashCode());
    return PROSE.matcher(value).matches()
        || (WORD.matcher(value).matches()
            && !value.equals("true")
            && (isNewField || NAME_OF_AN_OUTCOME.matcher(name).matches()));
  }

  private boolean isCodeOrFlag(String name, String value) {
    return hasAny
        && (value.equals("true")
            ? !NAME_OF_AN_END.matcher(name).matches()
            : NAME_OF_AN_OUTCOME.matcher(name).matches() && !ALL_IS_WELL.matcher(value).matches());
  }

  private static boolean saysNothingIsLeft(String text) {
    String words = text.toLowerCase(Locale.ROOT).replaceAll("[\\s\\p{Punct}]+", " ");
    return NOTHING_IS_LEFT.matcher(words).matches() && !IS_NOT_ABOUT_RECORDS.matcher(words).find();
  }

  /** A sentence stays the same whatever numbers it has, as in "Showing 1 to 50". */
  private static int hashOf(List<FieldPath.Step> path, String value) {
    return List.of(nameOf(path), value.contains(" ") ? value.replaceAll("\\d+", "0") : value)
        .hashCode();
  }

  private static String nameOf(List<FieldPath.Step> path) {
    return path.stream()
        .filter(FieldPath.Name.class::isInstance)
        .reduce((outer, inner) -> inner)
        .map(PageSigns::plain)
        .orElse("");
  }
}
