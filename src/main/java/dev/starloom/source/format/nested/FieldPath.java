package dev.starloom.source.format.nested;

import java.util.List;
import java.util.stream.Stream;

/**
 * A way from a record to a value, or from the top of a document to its records.
 *
 * @param up how many steps it first goes back towards the top
 */
public record FieldPath(int up, List<Step> steps) {
  /** One step down. */
  public sealed interface Step {}

  /** To a field, an element, or an attribute, whose name starts with {@code @}. */
  public record Name(String name) implements Step {}

  /** To an array's item, or to one of the elements of the last name; from 0. */
  public record Index(int index) implements Step {}

  /** To that one of the elements of the last name whose attribute has a value. */
  public record Where(String attribute, String value) implements Step {}

  /** The names of its steps. */
  public List<String> names() {
    return steps.stream()
        .flatMap(step -> step instanceof Name name ? Stream.of(name.name()) : Stream.empty())
        .toList();
  }
}
