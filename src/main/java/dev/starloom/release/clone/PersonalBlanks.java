package dev.starloom.release.clone;

import static dev.starloom.engine.sql.Sql.literal;

import dev.starloom.engine.sql.Table;
import dev.starloom.load.schema.Layout;
import dev.starloom.load.schema.ScdColumns;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.plan.personal.PersonalColumns;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Reference;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * What stands in a copy for each column that may hold personal values.
 *
 * @param values SQL, by table and column
 * @param keptRows SQL that is true of the rows to copy, for a table that has others
 * @param leftOut the tables that cannot be blanked row by row
 * @param columns the model's own, as {@code table.column}
 * @param models the sources, views and tables that have any
 */
record PersonalBlanks(
    Map<Table, Map<String, String>> values,
    Map<Table, String> keptRows,
    Set<Table> leftOut,
    Set<String> columns,
    Set<String> models) {
  static final PersonalBlanks NONE =
      new PersonalBlanks(Map.of(), Map.of(), Set.of(), Set.of(), Set.of());

  private static final String WITHHELD = literal("(left out of this clone)");

  /** A column is blanked if any of the lists has it. */
  static PersonalBlanks of(List<PersonalColumns> lists, Catalog catalog, Definition definition) {
    PersonalBlanks blanks =
        new PersonalBlanks(
            new HashMap<>(), new HashMap<>(), new HashSet<>(), new TreeSet<>(), new HashSet<>());
    for (PersonalColumns personal : lists) {
      blanks.leftOut.addAll(personal.derivedTables());
      personal
          .impersonalRows()
          .forEach((table, kept) -> blanks.keptRows.merge(table, kept, "(%s) and (%s)"::formatted));
      personal
          .ofLog()
          .forEach(
              (table, names) ->
                  names.forEach(
                      name ->
                          blanks.put(
                              table,
                              name,
                              name.equals("problems") || name.equals("cells")
                                  ? "null"
                                  : "case when \"%s\" is not null then %s end"
                                      .formatted(name, WITHHELD))));
      catalog
          .entries()
          .forEach((name, entry) -> blanks.add(personal, name, entry.layout(), definition));
    }
    return blanks;
  }

  private void add(PersonalColumns personal, String name, Layout layout, Definition definition) {
    List<String> references =
        definition.referencesOf(name).values().stream().map(Reference::column).toList();
    for (Layout.Part part : layout.parts()) {
      for (String column : personal.ofModel().getOrDefault(part.table(), List.of())) {
        if (!personal.isKey(name, column)) {
          boolean isReference = references.contains(column) && part.role().equals(Layout.Part.MAIN);
          put(part.table(), column, isReference ? literal(ScdColumns.UNKNOWN) : "null");
          models.add(name);
          if (part.role().equals(Layout.Part.MAIN)) {
            columns.add(name + "." + column);
          }
        }
      }
    }
  }

  private void put(Table table, String column, String value) {
    values.computeIfAbsent(table, unused -> new HashMap<>()).put(column, value);
  }
}
