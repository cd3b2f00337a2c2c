package dev.starloom.pgwire.catalog;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows for the catalog's tables. Each states only the columns that differ from their defaults. */
final class CatalogRows {
  private final Map<String, List<Map<String, Object>>> byTable = new HashMap<>();

  /**
   * @param columns their names, with a space between each two
   */
  void add(String table, String columns, @Nullable Object... values) {
    String[] names = columns.split(" ", -1);
    Map<String, Object> row = new LinkedHashMap<>();
    for (int i = 0; i < names.length; i++) {
      Object value = values[i];
      if (value != null) {
        row.put(names[i], value);
      }
    }
    byTable.computeIfAbsent(table, unused -> new ArrayList<>()).add(row);
  }

  /** Gives a function such as {@code format_type} its text for an object. */
  void define(String kind, long oid, String text) {
    add("pg_definitions", "kind objoid description", kind, oid, text);
  }

  List<Map<String, Object>> of(String table) {
    return byTable.getOrDefault(table, List.of());
  }
}
