package dev.starloom.load.lineage;

import static java.util.Objects.requireNonNull;

import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.dimension.DimensionTarget;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.load.vault.HubOrLink;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The tables that one query or transform joins. It knows which of their columns are equal, and so
 * which columns of a result tell whose personal values a row has.
 */
final class JoinedRows {
  /** Enough to go from a surrogate key to its business key, its hub and on to a link. */
  private static final int MOST_STEPS = 3;

  private static final int MOST_KEYS = 8;

  /** A column of a joined table, with all of that table's columns. */
  private record Joined(TracedColumn column, Map<String, RowValue> table) {}

  /** A joined table whose primary key stands for its business key. */
  private record Parent(
      String name, String primaryKey, List<String> businessKey, Map<String, RowValue> columns) {
    RowValue pointer() {
      return requireNonNull(columns.get(primaryKey));
    }
  }

  /** A joined table's key, which decides its other columns. */
  private record Keyed(List<RowValue> key, Collection<RowValue> columns) {}

  /** A way to tell a person, and the values that its columns stand for. */
  private record Located(PersonKey key, List<RowValue> values) {}

  private final Map<RowValue, Joined> joined = new HashMap<>();
  private final List<Keyed> keyed = new ArrayList<>();

  /** For a joined column, the values that are the same throughout a group of its query. */
  private final Map<RowValue, List<RowValue>> groupings = new HashMap<>();

  private final List<Parent> parents = new ArrayList<>();

  private final Map<TableColumn, ColumnUse> rowUses = new LinkedHashMap<>();

  /** Joins a subquery's result. */
  Map<String, RowValue> join(Map<String, TracedColumn> table) {
    Map<String, RowValue> values = new LinkedHashMap<>();
    table.forEach(
        (name, column) -> {
          RowValue value = RowValue.ofColumn();
          joined.put(value, new Joined(column, values));
          values.put(name, value);
        });
    return values;
  }

  /** Joins these columns of a source, view or table. */
  Map<String, RowValue> join(ColumnGraph graph, String name, List<Field> fields) {
    Map<String, TracedColumn> table = new LinkedHashMap<>();
    for (Field field : fields) {
      TableColumn column = new TableColumn(name, field.name());
      table.put(
          field.name(),
          new TracedColumn(Map.of(column, ColumnUse.COPIED), graph.traceStored(column).personal()));
    }
    Map<String, RowValue> values = join(table);
    Target target = graph.target(name);
    List<String> key = target.asInput().key();
    if (!key.isEmpty() && values.keySet().containsAll(key)) {
      keyed.add(new Keyed(key.stream().map(values::get).toList(), values.values()));
    }
    if (target instanceof DimensionTarget || target instanceof HubOrLink) {
      parents.add(new Parent(name, target.primaryKey().get(0), target.layout().key(), values));
    }
    return values;
  }

  /** Notes the values that are the same throughout each group of a query over these columns. */
  void group(List<RowValue> columns, List<RowValue> fixed) {
    columns.forEach(column -> groupings.put(column, fixed));
  }

  /** Notes a value that is needed, though it may be in no column of the result. */
  void use(RowValue value, ColumnUse use) {
    usesOf(value).keySet().forEach(column -> rowUses.merge(column, use, ColumnUse::or));
  }

  Map<TableColumn, ColumnUse> rowUses() {
    return rowUses;
  }

  Map<String, TracedColumn> trace(Map<String, RowValue> result) {
    Map<String, TracedColumn> table = new LinkedHashMap<>();
    result.forEach((name, value) -> table.put(name, trace(value, result)));
    return table;
  }

  /** Traces a value, in a row that has these columns. */
  TracedColumn trace(RowValue value, Map<String, RowValue> row) {
    Set<PersonalTrace> personal = new LinkedHashSet<>();
    for (RowValue.Read read : value.reads()) {
      Joined from = requireNonNull(joined.get(read.column()));
      for (PersonalTrace trace : from.column().personal()) {
        List<PersonKey> keys =
            read.reach() == RowValue.Reach.OTHERS ? List.of() : keysIn(row, trace, from.table());
        if (!keys.isEmpty()
            || read.reach() != RowValue.Reach.STATISTIC
            || !keysIn(fixedWith(read.column()), trace, from.table()).isEmpty()) {
          personal.add(new PersonalTrace(trace.origin(), keys, trace.isMixed()));
        }
      }
    }
    return new TracedColumn(usesOf(value), personal);
  }

  /** As a row, all values that are the same throughout a column's group, shown or not. */
  private Map<String, RowValue> fixedWith(RowValue column) {
    Set<RowValue> fixed = new LinkedHashSet<>(groupings.getOrDefault(column, List.of()));
    boolean hasGrown = true;
    while (hasGrown) {
      hasGrown = false;
      for (Keyed table : keyed) {
        if (table.key().stream().allMatch(part -> fixed.stream().anyMatch(part::isEqualTo))) {
          hasGrown |= fixed.addAll(table.columns());
        }
      }
    }
    Map<String, RowValue> row = new LinkedHashMap<>();
    fixed.forEach(value -> row.put(String.valueOf(row.size()), value));
    return row;
  }

  private Map<TableColumn, ColumnUse> usesOf(RowValue value) {
    Map<TableColumn, ColumnUse> uses = new LinkedHashMap<>();
    for (RowValue.Read read : value.reads()) {
      requireNonNull(joined.get(read.column()))
          .column()
          .uses()
          .forEach((column, use) -> uses.merge(column, use.then(read.use()), ColumnUse::or));
    }
    return uses;
  }

  private List<PersonKey> keysIn(
      Map<String, RowValue> row, PersonalTrace trace, Map<String, RowValue> table) {
    List<Located> latest = trace.keys().stream().map(key -> locate(key, table)).toList();
    Set<Located> all = new LinkedHashSet<>(latest);
    for (int step = 0; step < MOST_STEPS; step++) {
      latest = latest.stream().flatMap(this::neighboursOf).filter(all::add).toList();
    }
    return all.stream()
        .flatMap(each -> namesFor(each.values(), row).map(each.key()::named))
        .distinct()
        .sorted(Comparator.comparing(key -> !(key instanceof PersonKey.Copied)))
        .limit(MOST_KEYS)
        .toList();
  }

  private static Located locate(PersonKey key, Map<String, RowValue> table) {
    return new Located(key, key.columns().stream().map(table::get).toList());
  }

  private Stream<Located> neighboursOf(Located known) {
    List<Located> found = new ArrayList<>();
    for (Parent parent : parents) {
      if (known.key() instanceof PersonKey.Referred referred
          && referred.parent().equals(parent.name())
          && parent.pointer().isEqualTo(known.values().get(0))) {
        found.add(locate(referred.inParent(), parent.columns()));
      }
      namesFor(known.values(), parent.columns())
          .filter(parent.businessKey()::containsAll)
          .map(
              names ->
                  new PersonKey.Referred(
                      parent.primaryKey(),
                      parent.name(),
                      parent.primaryKey(),
                      known.key().named(names)))
          .forEach(key -> found.add(new Located(key, List.of(parent.pointer()))));
    }

    return found.stream();
  }

  /** Each list of a row's columns that holds these values. */
  private static Stream<List<String>> namesFor(List<RowValue> values, Map<String, RowValue> row) {
    List<List<String>> lists = List.of(List.of());
    for (RowValue value : values) {
      List<String> equal =
          row.entrySet().stream()
              .filter(column -> column.getValue().isEqualTo(value))
              .map(Map.Entry::getKey)
              .toList();
      lists =
          lists.stream()
              .flatMap(
                  start ->
                      Relations.minus(equal, start).stream()
                          .map(name -> Relations.plus(start, name)))
              .limit(MOST_KEYS)
              .toList();
    }
    return lists.stream();
  }
}
