package dev.starloom.init;

import dev.starloom.source.typing.HeaderMatcher;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A top-level key of a project, with its entries and a comment above it, which may be empty. */
record DraftSection(String name, String comment, List<DraftEntry> entries) {
  /** More than a person wants to scroll through. */
  static final int MOST_LINES_PER_FILE = 300;

  List<String> entryNames() {
    return entries.stream().map(DraftEntry::name).toList();
  }

  void writeTo(YamlWriter yaml) {
    yaml.comment(0, comment).line(0, name + ":");
    entries.forEach(entry -> entry.writeTo(yaml));
  }

  String text() {
    YamlWriter yaml = new YamlWriter();
    writeTo(yaml);
    return yaml.toString();
  }

  /** Its text as one file, or if it is long as one for each entry, by paths without endings. */
  Map<String, String> asFiles() {
    if (text().lines().count() <= MOST_LINES_PER_FILE) {
      return Map.of("models/" + name, text());
    }
    Map<String, String> files = new LinkedHashMap<>();
    for (DraftEntry entry : entries) {
      String path = "models/" + name + "/" + HeaderMatcher.nameOf(entry.name());
      files.put(
          YamlWriter.unused(path, files.keySet()),
          new DraftSection(name, comment, List.of(entry)).text());
    }
    return files;
  }
}
