package dev.starloom.project;

import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A snapshot's measure: one function of a closed list, applied to a SQL expression. */
public record Aggregate(Kind kind, String argument) implements Scalar {
  private static final Pattern CALL =
      Pattern.compile("\\s*(\\w+)\\s*\\((.+)\\)\\s*", Pattern.DOTALL);

  /** The functions that mean the same on every engine. */
  public enum Kind {
    SUM,
    COUNT,
    COUNT_IF,
    COUNT_DISTINCT,
    MIN,
    MAX,
    AVG,
    FIRST,
    LAST;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static Aggregate parse(String text) {
    Matcher call = CALL.matcher(text);
    if (!call.matches()) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a measure. Write one function, like sum(amount).");
    }
    for (Kind kind : Kind.values()) {
      if (kind.name().equalsIgnoreCase(call.group(1))) {
        return new Aggregate(kind, call.group(2).strip());
      }
    }
    throw new IllegalArgumentException(
        "\""
            + call.group(1)
            + "\" is not a measure function. "
            + Nearest.hint(
                call.group(1), Arrays.stream(Kind.values()).map(Kind::toString).toList()));
  }

  @Override
  public String toString() {
    return kind + "(" + argument + ")";
  }
}
