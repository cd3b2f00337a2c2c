package dev.starloom.browse.lineage;

import dev.starloom.load.lineage.ColumnUse;
import dev.starloom.load.schema.TableColumn;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Which items use which directly, and how. */
final class LineageLinks {
  private final Map<LineageItem, Map<LineageItem, ColumnUse>> inputs = new LinkedHashMap<>();
  private final Map<LineageItem, Map<LineageItem, ColumnUse>> users = new HashMap<>();
  private final Map<LineageItem, Set<LineageItem>> possibleInputs = new HashMap<>();
  private final Set<LineageItem> untraced = new HashSet<>();
  private final Set<String> sources;

  LineageLinks(Set<String> sources) {
    this.sources = sources;
  }

  LineageItem itemOf(TableColumn column) {
    return new LineageItem(
        sources.contains(column.table()) ? LineageItem.Kind.FIELD : LineageItem.Kind.COLUMN,
        column.table(),
        column.column());
  }

  void add(LineageItem item) {
    inputs.putIfAbsent(item, new LinkedHashMap<>());
  }

  void link(LineageItem user, LineageItem input, ColumnUse use) {
    if (!user.equals(input)) {
      inputs
          .computeIfAbsent(user, unused -> new LinkedHashMap<>())
          .merge(input, use, ColumnUse::or);
      users.computeIfAbsent(input, unused -> new LinkedHashMap<>()).merge(user, use, ColumnUse::or);
    }
  }

  void link(LineageItem user, Map<TableColumn, ColumnUse> columns) {
    columns.forEach((column, use) -> link(user, itemOf(column), use));
  }

  /** Notes a use that is not certain, or not worth showing, but that a change can come by. */
  void mayUse(LineageItem user, LineageItem input) {
    add(user);
    possibleInputs.computeIfAbsent(user, unused -> new HashSet<>()).add(input);
  }

  void mayUseRowsOf(LineageItem user, String table) {
    mayUse(user, new LineageItem(LineageItem.Kind.TABLE, table, ""));
  }

  void mayUseAllOf(LineageItem user, Collection<String> tables) {
    tables.forEach(table -> mayUseRowsOf(user, table));
    items().stream()
        .filter(item -> item.kind() == LineageItem.Kind.COLUMN && tables.contains(item.owner()))
        .toList()
        .forEach(column -> mayUse(user, column));
  }

  /** Notes that it may read a table that lineage does not know: a stage, or one that is dropped. */
  void mayUseAnything(LineageItem user) {
    add(user);
    untraced.add(user);
  }

  boolean isUntraced(LineageItem item) {
    return untraced.contains(item);
  }

  Set<LineageItem> possibleInputsOf(LineageItem item) {
    return possibleInputs.getOrDefault(item, Set.of());
  }

  Set<LineageItem> items() {
    return inputs.keySet();
  }

  Map<LineageItem, ColumnUse> inputsOf(LineageItem item) {
    return inputs.getOrDefault(item, Map.of());
  }

  Map<LineageItem, ColumnUse> usersOf(LineageItem item) {
    return users.getOrDefault(item, Map.of());
  }
}
