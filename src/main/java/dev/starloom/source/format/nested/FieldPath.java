package dev.starloom.source.format.nested;

import java.io.Serializable;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A way from a record to a value, or from the top of a document to its records.
 *
 * @param up how many steps it first goes back towards the top
 */
public record FieldPath(int up, List<Step> steps) {
  /** Between the names that one step of {@code records} may have. */
  static final String OR = "|";

  private static final Pattern BETWEEN_WORDS =
      Pattern.compile("(?<=[\\p{L}\\p{N}])[-_ ](?=[\\p{L}\\p{N}])");

  /** One step down. */
  public sealed interface Step {}

  /** To a field, an element, or an attribute, whose name starts with {@code @}. */
  public record Name(String name) implements Step {}

  /** To an array's item, or to one of the elements of the last name; from 0. */
  public record Index(int index) implements Step {}

  /** To that one of the elements of the last name whose attribute has a value. */
  public record Where(String attribute, String value) implements Step, Serializable {
    boolean resembles(Where other) {
      return areAlike(attribute, other.attribute) && areAlike(value.strip(), other.value.strip());
    }

    @Override
    public String toString() {
      return "[@" + attribute + "='" + value + "']";
    }
  }

  /** Whether names differ at most in letter case and in how their words are joined. */
  static boolean areAlike(String one, String other) {
    return BETWEEN_WORDS
        .matcher(one)
        .replaceAll("")
        .equalsIgnoreCase(BETWEEN_WORDS.matcher(other).replaceAll(""));
  }

  /** The names that a step of {@code records} stands for. A bar may also be part of one. */
  static Stream<String> alternativesIn(String step) {
    return Stream.concat(Stream.of(step), Stream.of(step.split(Pattern.quote(OR)))).distinct();
  }

  /** Whether a document's steps are those of {@code records}, or their first ones. */
  public static boolean leadsTo(List<Step> steps, List<Step> records) {
    return steps.size() <= records.size()
        && IntStream.range(0, steps.size())
            .allMatch(
                i ->
                    steps.get(i) instanceof Name one
                        && records.get(i) instanceof Name other
                        && alternativesIn(other.name())
                            .anyMatch(name -> areAlike(one.name(), name)));
  }

  /** The names of its steps. */
  public List<String> names() {
    return steps.stream()
        .flatMap(step -> step instanceof Name name ? Stream.of(name.name()) : Stream.empty())
        .toList();
  }
}
