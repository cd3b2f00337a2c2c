package dev.starloom.projectfile;

import static java.util.Objects.requireNonNull;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Problems;
import dev.starloom.project.Project;
import dev.starloom.project.yaml.YamlParser;
import dev.starloom.project.yaml.YamlTree;
import dev.starloom.project.yaml.YamlTree.Entries;
import dev.starloom.project.yaml.YamlTree.KeyValue;
import dev.starloom.project.yaml.YamlTree.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Joins a project's YAML files into one list of top-level entries. */
final class SectionMerger {
  private SectionMerger() {}

  /** The YAML files among a project's, the main one first. */
  static List<String> yamlIn(Map<String, String> texts) {
    return Stream.concat(
            Stream.of(Project.FILE),
            texts.keySet().stream().filter(name -> name.matches("(?i)models/.*\\.ya?ml")).sorted())
        .filter(texts::containsKey)
        .toList();
  }

  /** The top-level entries of all files; a section that several files have is joined. */
  static List<KeyValue> of(Map<String, String> texts, Problems problems) {
    return joined(
        yamlIn(texts).stream()
            .flatMap(file -> entriesOf(file, requireNonNull(texts.get(file)), problems).stream())
            .filter(
                entry ->
                    !entry.key().value().startsWith("x-")
                        && !(entry.value() instanceof Text text && text.isNull()))
            .toList());
  }

  private static List<KeyValue> joined(List<KeyValue> entries) {
    List<KeyValue> merged = new ArrayList<>();
    Map<String, Integer> firstAt = new HashMap<>();
    for (KeyValue entry : entries) {
      String key = entry.key().value();
      Integer at = firstAt.putIfAbsent(key, merged.size());
      if (at != null
          && merged.get(at).value() instanceof Entries first
          && entry.value() instanceof Entries more) {
        List<KeyValue> both =
            Stream.concat(first.entries().stream(), more.entries().stream()).toList();
        boolean hasSections = key.equals("vault") || key.equals(SharedSettings.DEFAULTS);
        merged.set(
            at,
            new KeyValue(
                merged.get(at).key(),
                new Entries(first.location(), hasSections ? joined(both) : both)));
      } else {
        merged.add(entry);
      }
    }
    return merged;
  }

  private static List<KeyValue> entriesOf(String file, String text, Problems problems) {
    YamlTree tree = YamlParser.parse(file, text, problems).orElse(null);
    if (tree instanceof Entries mapping) {
      return mapping.entries();
    }
    if (tree != null) {
      problems.add(
          ErrorCode.BAD_VALUE,
          tree.location(),
          "A project file holds settings such as `sources:` and `facts:`.");
    }
    return List.of();
  }
}
