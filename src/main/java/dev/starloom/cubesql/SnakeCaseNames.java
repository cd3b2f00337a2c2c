package dev.starloom.cubesql;

import dev.starloom.cube.model.Labels;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Hands out SQL names for labels, each name once. */
final class SnakeCaseNames {
  private final Set<String> taken = new HashSet<>();

  /** The name of the first label that is free, or else the last one's with a number. */
  String take(List<String> labels) {
    String last = of(labels.get(labels.size() - 1));
    String name =
        Stream.concat(
                labels.stream().map(SnakeCaseNames::of),
                Stream.iterate(2, number -> number + 1).map(number -> last + "_" + number))
            .filter(each -> !taken.contains(each))
            .findFirst()
            .orElseThrow();
    taken.add(name);
    return name;
  }

  private static String of(String label) {
    String name =
        Labels.foldCase(
                label.replaceAll("(?<=\\p{Ll})(?=\\p{Lu}\\p{Ll})", " ").replace("%", " pct "))
            .replaceAll("[^\\p{L}\\p{M}\\p{N}]+", "_")
            .replaceAll("^_|_$", "");
    return name.isEmpty() ? "unnamed" : name;
  }
}
