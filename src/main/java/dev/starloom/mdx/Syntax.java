package dev.starloom.mdx;

import static java.util.stream.Collectors.joining;

import dev.starloom.cube.Labels;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression as it is written. */
sealed interface Syntax {
  Position position();

  /** A number, a string, a truth value or NULL. */
  record Literal(@Nullable Object value, Position position) implements Syntax {}

  /** Such as {@code [Date].[Calendar].[Month].&[2024]&[3]}. */
  record Name(List<Step> steps, Position position) implements Syntax {
    @Override
    public String toString() {
      return steps.stream().map(Step::toString).collect(joining("."));
    }
  }

  /**
   * One part of a name.
   *
   * @param keys empty unless the part is written with ampersands
   */
  record Step(String text, List<String> keys, boolean isBare) {
    @Override
    public String toString() {
      return keys.isEmpty()
          ? Labels.bracket(text)
          : keys.stream().map(key -> "&" + Labels.bracket(key)).collect(joining());
    }
  }

  /** A function or an operator. What stands before a method's dot is its first argument. */
  record Call(String function, List<Syntax> arguments, Position position) implements Syntax {}

  /** An argument that is left out. */
  record Omitted(Position position) implements Syntax {}

  /** A set that is named where it is used, with AS. */
  record Alias(Syntax set, String name, Position position) implements Syntax {}
}
