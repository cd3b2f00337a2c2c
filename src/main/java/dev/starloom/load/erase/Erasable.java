package dev.starloom.load.erase;

import dev.starloom.load.Relations;
import dev.starloom.load.lineage.ColumnGraph;
import dev.starloom.load.lineage.PersonalKeys;
import dev.starloom.load.lineage.PersonalTie;
import dev.starloom.load.lineage.PersonalTrace;
import dev.starloom.load.lineage.TracedColumn;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.load.stage.SourceTarget;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What an erasure removes of one source: its personal columns, but for hashes that serve as keys.
 *
 * @param kept those hashes, each with a column that it is the key in
 */
public record Erasable(SourceTarget source, List<String> columns, Map<String, TableColumn> kept) {
  public static Erasable of(ColumnGraph graph, SourceTarget source) {
    Map<String, TableColumn> kept = new LinkedHashMap<>();
    PersonalKeys.in(graph)
        .forEach(
            (key, origins) ->
                origins.stream()
                    .filter(origin -> origin.table().equals(source.name()))
                    .forEach(origin -> kept.putIfAbsent(origin.column(), key)));
    return new Erasable(source, Relations.minus(source.source().personal(), kept.keySet()), kept);
  }

  /** Whether an ended tie may have left these. A source that is gone may be this one. */
  boolean mayBeLeftBy(PersonalTie tie, ColumnGraph graph) {
    String origin = tie.origin().table();
    return tie.mayHaveLeftValues(graph)
        && (origin.equals(source.name())
            ? !kept.containsKey(tie.origin().column())
            : graph.columnsOf(origin).isEmpty() && graph.trace(tie.value()).personal().isEmpty());
  }

  /** How a column is made from these. */
  List<PersonalTrace> tracesIn(TracedColumn column) {
    return column.personal().stream()
        .filter(trace -> trace.origin().table().equals(source.name()))
        .filter(trace -> columns.contains(trace.origin().column()))
        .toList();
  }
}
