package dev.starloom.plan;

import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.sql.Table;
import dev.starloom.engine.sql.TableDescription;
import dev.starloom.error.Blame;
import dev.starloom.error.Failure;
import dev.starloom.load.DimensionReference;
import dev.starloom.load.Target;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Layout;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.plan.resolve.ProjectResolver;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Definition;
import dev.starloom.type.Column;
import dev.starloom.warehouse.Warehouses;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The project's views and tables, whether or not a run loads them, as other databases are told
 * about them.
 *
 * @param targets every source, view and table, in load order
 */
public record ModelTables(Definition definition, List<Target> targets) {
  /**
   * Describes every model table that a catalog holds, without reaching any source. Those that an
   * edit has removed or left unresolvable until the next run have no keys.
   */
  public static List<TableDescription> describeStored(
      Warehouses warehouses, Project project, Catalog catalog) {
    Map<String, TableDescription> tables = new TreeMap<>();
    catalog.entries().values().stream()
        .flatMap(entry -> entry.layout().part(Layout.Part.MAIN).stream())
        .filter(part -> part.table().schema().isEmpty())
        .map(
            part ->
                new TableDescription(
                    part.table().name(),
                    part.columns(),
                    List.of(),
                    List.of(),
                    List.of(),
                    null,
                    Map.of()))
        .forEach(table -> tables.put(table.name(), table));
    try (Warehouse warehouse = warehouses.openForChecking(project);
        ScratchDatabase scratch = warehouse.newScratchDatabase()) {
      List<Target> targets =
          ProjectResolver.resolve(
              project,
              warehouse.session(),
              scratch,
              source ->
                  Field.columnsOf(
                      catalog
                          .entry(source.name())
                          .map(Catalog.Entry::sourceColumns)
                          .orElse(List.of())));
      new ModelTables(project.definition(), targets)
          .describe(catalog)
          .forEach(table -> tables.put(table.name(), table));
    } catch (Failure e) {
      if (e.blame() != Blame.PROJECT) {
        throw e;
      }
    }
    return List.copyOf(tables.values());
  }

  /**
   * Describes the model tables that a catalog holds, in load order. One that a partial run left
   * behind an edit has its stored columns, and only the keys that still hold for them.
   */
  public List<TableDescription> describe(Catalog catalog) {
    Map<String, List<Column>> stored = new HashMap<>();
    Map<String, Target> keyed = new HashMap<>();
    for (Target target : targets) {
      Layout layout = catalog.entry(target.name()).map(Catalog.Entry::layout).orElse(null);
      if (layout != null) {
        layout.parts().stream()
            .filter(part -> part.table().equals(Table.model(target.name())))
            .forEach(part -> stored.put(target.name(), part.columns()));
        if (stored.containsKey(target.name()) && hasSameKey(target, layout)) {
          keyed.put(target.name(), target);
        }
      }
    }
    TableComments comments = new TableComments(definition);
    List<TableDescription> tables = new ArrayList<>();
    for (Target target : targets) {
      List<Column> columns = stored.get(target.name());
      if (columns == null) {
        continue;
      }
      List<String> names = Column.namesOf(columns);
      boolean isKeyed = keyed.containsKey(target.name());
      List<String> primaryKey = isKeyed ? target.primaryKey() : List.of();
      Map<String, String> columnComments = new TreeMap<>(comments.ofColumns(target));
      columnComments.keySet().retainAll(names);
      tables.add(
          new TableDescription(
              target.name(),
              columns,
              primaryKey,
              isKeyed && primaryKey.isEmpty() ? target.layout().key() : primaryKey,
              target.foreignKeys().stream()
                  .filter(key -> keyed.containsKey(key.parent()))
                  .filter(key -> isStoredAsPlanned(target, key.column(), catalog))
                  .toList(),
              comments.ofTable(target.name()),
              columnComments));
    }
    return tables;
  }

  private static boolean hasSameKey(Target target, Layout stored) {
    Layout planned = target.layout();
    return planned.kind() == stored.kind()
        && planned.key().equals(stored.key())
        && Field.namesOf(mainFields(stored)).containsAll(target.primaryKey());
  }

  /** A reference's logic names the dimension that it points at. */
  private static boolean isStoredAsPlanned(Target target, String column, Catalog catalog) {
    Layout stored = catalog.entry(target.name()).orElseThrow().layout();
    return Field.find(mainFields(stored), column)
        .map(ModelTables::pointsAt)
        .equals(Field.find(mainFields(target.layout()), column).map(ModelTables::pointsAt));
  }

  private static String pointsAt(Field field) {
    int at = field.logic().lastIndexOf(DimensionReference.POINTS_AT);
    return field.type() + (at < 0 ? "" : field.logic().substring(at));
  }

  private static List<Field> mainFields(Layout layout) {
    return layout.part(Layout.Part.MAIN).map(Layout.Part::fields).orElse(List.of());
  }
}
