package dev.starloom.projecttest;

import dev.starloom.project.yaml.YamlValue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A test's rows, with names in lower case as the rest of a project has them. */
final class WrittenRows {
  private WrittenRows() {}

  static Map<String, List<Map<String, YamlValue>>> byName(
      Map<String, List<Map<String, YamlValue>>> written) {
    Map<String, List<Map<String, YamlValue>>> tables = folded(written);
    tables.replaceAll((name, rows) -> rows.stream().map(WrittenRows::folded).toList());
    return tables;
  }

  private static <T> Map<String, T> folded(Map<String, T> written) {
    Map<String, T> folded = new LinkedHashMap<>();
    written.forEach((name, value) -> folded.put(name.toLowerCase(Locale.ROOT), value));
    return folded;
  }
}
