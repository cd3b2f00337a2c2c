package dev.starloom.load.erase;

import static java.util.Objects.requireNonNull;

import dev.starloom.load.Target;
import dev.starloom.load.lineage.ColumnGraph;
import dev.starloom.load.lineage.PersonalKeys;
import dev.starloom.load.lineage.PersonalTie;
import dev.starloom.load.scd.ScdAttribute;
import dev.starloom.load.scd.ScdTable;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.load.transform.HasTransform;
import dev.starloom.load.vault.HubOrLink;
import dev.starloom.load.view.ViewTarget;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the tables that may keep copies of {@link FormerValues}, where nothing tells whose. */
public final class FormerCopies {
  private FormerCopies() {}

  /**
   * Each such column, with the one that was personal.
   *
   * @param ties of each target, by its name
   */
  public static Map<TableColumn, TableColumn> in(
      ColumnGraph graph, Erasable erasable, Function<String, List<PersonalTie>> ties) {
    Map<TableColumn, TableColumn> inAnyRow = new HashMap<>();
    Map<TableColumn, TableColumn> inPastRows = new HashMap<>();
    Map<TableColumn, TableColumn> copies = new LinkedHashMap<>();
    for (Target target : graph.targets()) {
      for (String name : graph.columnsOf(target.name()).keySet()) {
        TableColumn column = new TableColumn(target.name(), name);
        for (TableColumn used : graph.trace(column).uses().keySet()) {
          TableColumn former = inAnyRow.get(used);
          if (former == null && readsPast(target, used.table())) {
            former = inPastRows.get(used);
          }
          if (former != null) {
            inAnyRow.put(column, former);
            if (PersonalKeys.keepsPast(target) || target instanceof HubOrLink) {
              copies.put(column, former);
            }
          }
        }
      }
      for (PersonalTie tie : ties.apply(target.name())) {
        boolean isLeft = erasable.mayBeLeftBy(tie, graph);
        TableColumn value = tie.value();
        if (isLeft && !requireNonNull(tie.end()).isRecomputed()) {
          inAnyRow.put(value, value);
          inAnyRow.put(prefixed(ScdAttribute.CURRENT, value), value);
        }
        // A fact's past is in its archive, which no table reads.
        if (isLeft && target instanceof ScdTable) {
          inPastRows.put(value, value);
          inPastRows.put(prefixed(ScdAttribute.CURRENT, value), value);
          inAnyRow.put(prefixed(ScdAttribute.PREVIOUS, value), value);
        }
      }
    }
    return copies;
  }

  private static TableColumn prefixed(String prefix, TableColumn column) {
    return new TableColumn(column.table(), prefix + column.column());
  }

  /** Whether it sees more of an input than the current members. */
  private static boolean readsPast(Target target, String input) {
    return target instanceof ViewTarget
        || (target instanceof ScdTable table
            && Stream.ofNullable(table.events())
                .anyMatch(events -> events.inputNames().contains(input)))
        || HasTransform.of(target).stream()
            .flatMap(transform -> transform.lookups().stream())
            .anyMatch(lookup -> lookup.history() != null && lookup.input().name().equals(input));
  }
}
