package dev.starloom.source.format.fixed;

import java.io.Serializable;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A column's characters in a line, from 0 and without the last. */
record CharacterRange(int from, int to) implements Serializable {
  private static final Pattern WRITTEN = Pattern.compile("([1-9]\\d{0,6})(?: *- *(\\d{1,7}))?");

  /** Of {@code 7-15} or {@code 7}; empty if the text is neither. */
  static Optional<CharacterRange> parse(String text) {
    return Optional.of(WRITTEN.matcher(text))
        .filter(Matcher::matches)
        .map(
            found ->
                new CharacterRange(
                    Integer.parseInt(found.group(1)) - 1,
                    Integer.parseInt(Objects.requireNonNullElse(found.group(2), found.group(1)))))
        .filter(span -> span.from < span.to);
  }
}
