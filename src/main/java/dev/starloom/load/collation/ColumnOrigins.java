package dev.starloom.load.collation;

import dev.starloom.load.Target;
import dev.starloom.load.scd.CombinedEvents;
import dev.starloom.load.scd.ScdAttribute;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.load.transform.HasTransform;
import dev.starloom.load.transform.RowTransform;
import dev.starloom.load.vault.HubTarget;
import dev.starloom.load.view.ViewTarget;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The sources' text columns that each stored column is a plain copy of. */
final class ColumnOrigins {
  private final Map<TableColumn, Set<TableColumn>> origins = new HashMap<>();

  /** The targets are in load order. */
  ColumnOrigins(List<Target> targets) {
    for (Target target : targets) {
      CombinedEvents.of(target).ifPresent(this::addCombined);
      for (Field field : target.asInput().fields()) {
        if (field.type().equals(ColumnType.TEXT)) {
          TableColumn column = new TableColumn(target.name(), field.name());
          origins.put(
              column,
              target instanceof SourceTarget ? Set.of(column) : ofAll(copiedBy(target, field)));
        }
      }
    }
  }

  /** Combined rows go by their dimension's name, and its own columns are then copied from them. */
  private void addCombined(CombinedEvents events) {
    for (String column : Field.namesOf(events.fields())) {
      origins.put(
          new TableColumn(events.dimension(), column),
          ofAll(
              events.contributorsOf(column).stream()
                  .flatMap(each -> each.transform().copiedColumn(column).stream())));
    }
  }

  private static Stream<TableColumn> copiedBy(Target target, Field field) {
    if (target instanceof ViewTarget view) {
      return view.copies().getOrDefault(field.name(), Set.of()).stream();
    }
    if (target instanceof HubTarget hub) {
      int part = Column.namesOf(hub.businessKey()).indexOf(field.name());
      return hub.keySources().stream()
          .filter(unused -> part >= 0)
          .map(feed -> new TableColumn(feed.input().name(), feed.by().get(part)));
    }
    String attribute =
        field.tracking().equals(Field.COMPUTED)
            ? field
                .name()
                .replaceFirst("^(" + ScdAttribute.PREVIOUS + "|" + ScdAttribute.CURRENT + ")", "")
            : field.name();
    return HasTransform.of(target).flatMap(transform -> transform.copiedColumn(attribute)).stream();
  }

  Set<TableColumn> of(String table, String column) {
    return origins.getOrDefault(new TableColumn(table, column), Set.of());
  }

  /** Those of a column of transformed rows, which need not be stored. */
  Set<TableColumn> of(RowTransform transform, String column) {
    return ofAll(transform.copiedColumn(column).stream());
  }

  /** Every column that is a copy of one of these. */
  Set<TableColumn> copiesOf(Set<TableColumn> sourceColumns) {
    return origins.entrySet().stream()
        .filter(each -> !Collections.disjoint(each.getValue(), sourceColumns))
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  Set<TableColumn> ofAll(Stream<TableColumn> columns) {
    return columns
        .flatMap(column -> of(column.table(), column.column()).stream())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }
}
