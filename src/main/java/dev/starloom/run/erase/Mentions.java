package dev.starloom.run.erase;

import static java.util.stream.Collectors.joining;

import dev.starloom.load.erase.ErasedKey;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds erased people in text, such as a reject's or an error's, by their keys and their values.
 */
public final class Mentions {
  static final String ERASED = "[erased]";

  private static final int SHORTEST_WORD = 3;
  private static final int SHORTEST_NUMBER = 6;
  private static final int LONGEST_VALUE = 200;

  private final Map<String, List<ErasedKey>> byFirstValue;
  private final Set<String> values;

  /**
   * @param values in lower case
   */
  public Mentions(List<ErasedKey> keys, Set<String> values) {
    this.byFirstValue = keys.stream().collect(Collectors.groupingBy(key -> key.values().get(0)));
    this.values =
        values.stream()
            .filter(value -> !value.isBlank())
            .map(value -> value.substring(0, Math.min(value.length(), LONGEST_VALUE)))
            .collect(Collectors.toSet());
  }

  boolean isKey(List<String> parts) {
    return byFirstValue.getOrDefault(parts.get(0), List.of()).stream()
        .anyMatch(key -> key.values().equals(parts));
  }

  /** Whether a line of unknown shape has all of a key's values, or a personal one. */
  boolean isIn(String line) {
    Set<String> fields = new HashSet<>();
    for (String separators : List.of("[,;|\\t\"]", "[,;|\"':={}<>\\[\\]\\s]")) {
      Stream.of(line.split(separators, -1)).map(String::strip).forEach(fields::add);
    }
    return hasKeyAmong(fields)
        || fields.stream().anyMatch(field -> values.contains(field.toLowerCase(Locale.ROOT)))
        || !withoutValues(line, Set.of()).equals(line);
  }

  private boolean hasKeyAmong(Set<String> texts) {
    return texts.stream()
        .flatMap(text -> byFirstValue.getOrDefault(text, List.of()).stream())
        .anyMatch(key -> texts.containsAll(key.values()));
  }

  /**
   * A message without the values, and without each line that describes a row of theirs.
   *
   * @param keyNames the columns by which a message may name a key, as in {@code id = 7}
   * @param valueNames those by which it may name a value
   */
  public String removedFrom(String message, Set<String> keyNames, Set<String> valueNames) {
    return Stream.of(message.split("\n", -1))
        .map(line -> namesKey(line, keyNames) ? ERASED : withoutValues(line, valueNames))
        .collect(joining("\n"));
  }

  private boolean namesKey(String line, Set<String> keyNames) {
    Set<String> named = new HashSet<>();
    for (String name : keyNames) {
      String start = name + " = ";
      for (int at = line.indexOf(start); at >= 0; at = line.indexOf(start, at + 1)) {
        int from = at + start.length();
        if (isBoundary(line, at) && (at == 0 || line.charAt(at - 1) != '_')) {
          endsFrom(line, from).forEach(end -> named.add(line.substring(from, end)));
        }
      }
    }
    return hasKeyAmong(named);
  }

  private String withoutValues(String line, Set<String> valueNames) {
    StringBuilder kept = new StringBuilder();
    int at = 0;
    while (!values.isEmpty() && at < line.length()) {
      int from = at;
      int end =
          isBoundary(line, from)
              ? endsFrom(line, from)
                  .filter(to -> values.contains(line.substring(from, to).toLowerCase(Locale.ROOT)))
                  .filter(to -> isValue(line, from, to, valueNames))
                  .max()
                  .orElse(from)
              : from;
      kept.append(end > from ? ERASED : line.substring(from, from + 1));
      at = Math.max(end, from + 1);
    }
    return kept + line.substring(at);
  }

  /** Any text has short words and numbers, so those count only in quotes or after their name. */
  private static boolean isValue(String line, int from, int to, Set<String> names) {
    boolean isWord = line.substring(from, to).codePoints().anyMatch(Character::isLetter);
    return to - from >= (isWord ? SHORTEST_WORD : SHORTEST_NUMBER)
        || Stream.of("'", "\"")
            .anyMatch(mark -> line.startsWith(mark, from - 1) && line.startsWith(mark, to))
        || names.stream()
            .map(name -> name + " = ")
            .anyMatch(start -> line.startsWith(start, from - start.length()));
  }

  /** Where a value that starts here may end. */
  private static IntStream endsFrom(String line, int from) {
    return IntStream.rangeClosed(from + 1, Math.min(line.length(), from + LONGEST_VALUE))
        .filter(end -> isBoundary(line, end) || end == from + LONGEST_VALUE);
  }

  private static boolean isBoundary(String line, int at) {
    return at == 0
        || at == line.length()
        || !Character.isLetterOrDigit(line.charAt(at - 1))
        || !Character.isLetterOrDigit(line.charAt(at));
  }
}
