package dev.starloom.load.lineage;

import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.scd.ScdTable;
import dev.starloom.load.schema.Fingerprint;
import dev.starloom.load.schema.TableColumn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * How a dimension's or satellite's observations tell whose a personal value is.
 *
 * @param ways each a source, with the columns that hold its key
 * @param owner all those columns, but for the table's own key
 */
public record OwnerTie(Set<String> ways, List<String> owner) {
  /** For each column that is such a value or part of such a key; none for other tables. */
  public static Map<String, OwnerTie> allIn(ColumnGraph graph, Target target) {
    if (!(target instanceof ScdTable table)) {
      return Map.of();
    }
    Map<String, OwnerTie> ties = new LinkedHashMap<>();
    List<String> untold = new ArrayList<>();
    for (String column : table.observedColumns()) {
      for (PersonalTrace trace : graph.trace(new TableColumn(table.name(), column)).personal()) {
        List<String> key = trace.anyKey().map(PersonKey::columns).orElse(List.of());
        List<String> owner = Relations.minus(key, table.keyNames());
        if (key.isEmpty() || !table.observedColumns().containsAll(key)) {
          untold.add(column);
        } else {
          OwnerTie tie = new OwnerTie(Set.of(trace.origin().table() + key), owner);
          Relations.plus(owner, column).forEach(name -> ties.merge(name, tie, OwnerTie::plus));
        }
      }
    }
    untold.forEach(ties::remove);
    return ties;
  }

  private OwnerTie plus(OwnerTie other) {
    return new OwnerTie(
        Set.copyOf(Relations.plus(ways, other.ways)), Relations.plus(owner, other.owner));
  }

  public String fingerprint() {
    return Fingerprint.of(List.copyOf(new TreeSet<>(ways)));
  }
}
