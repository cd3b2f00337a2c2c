package dev.starloom.source.format.nested;

import dev.starloom.project.spec.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How a format's paths are written: as in JSONPath and XPath, but each leads to one place. */
public enum PathSyntax {
  JSON(
      ".",
      "\\$(?:\\.|(?=\\[)|$)",
      "(?:^|(?<!^)\\.)(?<name>[^.\\[\\]*]+)|\\.?\\[(?:(?<index>\\d{1,9})|\\*?|(?<quote>['\"])(?<text>.*?)\\k<quote>)]",
      "buyer.city, phones[0], ['unit.price'] or ../id"),
  XML(
      "/",
      "(?!)",
      "(?:^|(?<!^)/)(?<name>@?[^/\\[\\]@*\\s().][^/\\[\\]@*\\s()]*)|(?<!^)\\[(?:(?<index>[1-9]\\d{0,8})|@(?<attribute>[^=\\s]+) *= *(?<quote>['\"])(?<text>.*?)\\k<quote>)]",
      "buyer/city, \"@id\", phone[1], \"field[@name='city']\" or ../id");

  static final String UP = "../";
  static final String SELF = ".";

  private final String separator;
  private final Pattern start;
  private final Pattern step;
  private final String examples;

  PathSyntax(String separator, String start, String step, String examples) {
    this.separator = separator;
    this.start = Pattern.compile("^" + start);
    this.step = Pattern.compile(step);
    this.examples = examples;
  }

  /** Empty if the text is no path. */
  public Optional<FieldPath> parse(String text) {
    int up = 0;
    while (text.startsWith(UP, up * UP.length())) {
      up++;
    }
    String rest = start.matcher(text.substring(up * UP.length())).replaceFirst("");
    List<FieldPath.Step> steps = new ArrayList<>();
    Matcher next = step.matcher(rest).useAnchoringBounds(false).useTransparentBounds(true);
    for (int at = 0; at < rest.length() && !rest.equals(SELF); at = next.end()) {
      if (!next.region(at, rest.length()).lookingAt()) {
        return Optional.empty();
      }
      stepOf(next).ifPresent(steps::add);
    }
    return text.isEmpty() ? Optional.empty() : Optional.of(new FieldPath(up, steps));
  }

  /** None for {@code [*]}, since the way to the records leads through every item anyway. */
  private Optional<FieldPath.Step> stepOf(Matcher found) {
    if (found.group("name") != null) {
      return Optional.of(new FieldPath.Name(found.group("name")));
    }
    if (found.group("index") != null) {
      int index = Integer.parseInt(found.group("index"));
      return Optional.of(new FieldPath.Index(this == XML ? index - 1 : index));
    }
    return Optional.ofNullable(found.group("text"))
        .map(
            text ->
                this == XML
                    ? new FieldPath.Where(found.group("attribute"), text)
                    : new FieldPath.Name(text));
  }

  /** The names that lead to a source's records, if its setting is nothing but such names. */
  Optional<List<String>> parseRecords(@Nullable String text) {
    if (text == null) {
      return Optional.of(this == XML ? List.of(PathNode.ANY, PathNode.ANY) : List.of());
    }
    return parse(this == XML ? text.replaceFirst("^/", "") : text)
        .filter(path -> path.up() == 0 && path.names().size() == path.steps().size())
        .map(FieldPath::names)
        .filter(
            names ->
                this == JSON
                    || (!names.isEmpty()
                        && names.stream().noneMatch(name -> name.startsWith("@"))));
  }

  /** The path of these names. */
  public String write(List<String> names) {
    StringBuilder path = new StringBuilder();
    for (String name : names) {
      if (this == JSON && !name.matches("[^.\\[\\]*$]+")) {
        path.append((name.contains("'") ? "[\"%s\"]" : "['%s']").formatted(name));
      } else {
        path.append(path.isEmpty() ? "" : separator).append(name);
      }
    }
    return path.isEmpty() ? SELF : path.toString();
  }

  /** What is wrong with a source's {@code records} and {@code paths}, by setting. */
  public Map<String, String> faultsIn(Source source) {
    List<String> records = parseRecords(source.records()).orElse(null);
    if (records == null) {
      return Map.of(
          "records",
          "needs names as records, such as " + (this == XML ? "orders/order." : "data.orders."));
    }
    return source.paths().values().stream()
        .flatMap(text -> faultOf(text, records).map(why -> "has the path " + text + why).stream())
        .findFirst()
        .map(complaint -> Map.of("paths", complaint))
        .orElse(Map.of());
  }

  private Optional<String> faultOf(String text, List<String> records) {
    FieldPath path = parse(text).orElse(null);
    if (path == null) {
      return Optional.of(", which is not written like " + examples + ".");
    }
    if (path.up() > records.size() - (this == XML ? 1 : 0)) {
      return Optional.of(", which goes up more steps than records has gone down.");
    }
    boolean leadsBack =
        path.up() > 0
            && (path.steps().isEmpty()
                || !(path.steps().get(0) instanceof FieldPath.Name first)
                || first.name().equals(records.get(records.size() - path.up())));
    return leadsBack
        ? Optional.of(", which leads to the records themselves, and not to a value beside them.")
        : Optional.empty();
  }
}
