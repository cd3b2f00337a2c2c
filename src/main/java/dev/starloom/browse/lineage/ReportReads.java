package dev.starloom.browse.lineage;

import dev.starloom.load.lineage.ColumnGraph;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.run.diff.TableDiff;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The stored tables and columns that a report may read, directly or through a cube. */
public final class ReportReads {
  private final ColumnGraph graph;
  private final Set<String> tables = new HashSet<>();
  private final Set<TableColumn> columns = new HashSet<>();
  private boolean isUntraced;

  ReportReads(String report, LineageLinks links, ColumnGraph graph) {
    this.graph = graph;
    Set<LineageItem> seen = new HashSet<>();
    Deque<LineageItem> open = new ArrayDeque<>();
    links.items().stream()
        .filter(item -> item.kind() == LineageItem.Kind.REPORT && item.owner().equals(report))
        .forEach(open::add);
    while (!open.isEmpty()) {
      LineageItem item = open.remove();
      isUntraced |= links.isUntraced(item);
      if (item.kind().compareTo(LineageItem.Kind.TABLE) <= 0) {
        // What these are made from is of no matter: the diff tells whether they changed.
        tables.add(item.owner());
        columns.add(new TableColumn(item.owner(), item.name()));
      } else {
        Stream.concat(links.inputsOf(item).keySet().stream(), links.possibleInputsOf(item).stream())
            .filter(seen::add)
            .forEach(open::add);
      }
    }
  }

  /** A run also changes tables that its diff leaves out, such as stages and the log. */
  public boolean isAffectedBy(List<TableDiff> changed) {
    return isUntraced || changed.stream().anyMatch(this::isAffectedBy);
  }

  /** A column that was dropped has no lineage, and may have been under a {@code *}. */
  private boolean isAffectedBy(TableDiff table) {
    return tables.contains(table.name())
        && (table.fate() != TableDiff.Fate.KEPT
            || table.added() + table.removed() > 0
            || table.columns().stream()
                .anyMatch(
                    column ->
                        columns.contains(new TableColumn(table.name(), column.name()))
                            || !graph.columnsOf(table.name()).containsKey(column.name())));
  }
}
