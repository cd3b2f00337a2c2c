package dev.starloom.load.lineage;

import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.scd.ScdTable;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.project.spec.Source;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * That a column of a table which keeps its past takes a source's personal values, or once did.
 *
 * @param sourceKey the key of the origin's source
 * @param key the columns beside the value that hold that key, or point at a row that does
 * @param via for such a pointer: the column that it matches, then those that hold the key there
 * @param isTold whether {@code key} still tells whose each value is
 * @param end null while the column takes such values
 */
public record PersonalTie(
    TableColumn value,
    TableColumn origin,
    List<TableColumn> sourceKey,
    List<TableColumn> key,
    List<TableColumn> via,
    boolean isTold,
    @Nullable End end) {
  /**
   * The run that ended a tie.
   *
   * @param isRecomputed whether it gave every current row a new value
   */
  public record End(LocalDateTime time, boolean isRecomputed) {}

  /** Those that the project has now. A hash that serves as a key is never erased, and has none. */
  public static List<PersonalTie> allIn(ColumnGraph graph) {
    Set<TableColumn> hashes = PersonalKeys.in(graph).keySet();
    List<PersonalTie> ties = new ArrayList<>();
    for (Target target : graph.targets().stream().filter(PersonalKeys::keepsPast).toList()) {
      List<String> names =
          target instanceof ScdTable table
              ? table.observedColumns()
              : graph.personalColumnsOf(target.name());
      for (TableColumn value : columns(target.name(), names)) {
        if (!hashes.contains(value)) {
          graph.trace(value).personal().forEach(trace -> ties.add(of(graph, value, trace)));
        }
      }
    }
    return ties;
  }

  private static PersonalTie of(ColumnGraph graph, TableColumn value, PersonalTrace trace) {
    String source = trace.origin().table();
    List<String> key = List.of();
    List<TableColumn> via = List.of();
    PersonKey way = trace.anyKey().orElse(null);
    if (way instanceof PersonKey.Copied copied) {
      key = copied.columns();
    } else if (way instanceof PersonKey.Referred referred
        && referred.inParent() instanceof PersonKey.Copied inParent) {
      key = referred.columns();
      via =
          columns(
              referred.parent(), Relations.plus(List.of(referred.parentKey()), inParent.columns()));
    }
    return new PersonalTie(
        value,
        trace.origin(),
        columns(source, ((SourceTarget) graph.target(source)).source().key()),
        columns(value.table(), key),
        via,
        /* isTold= */ !key.isEmpty(),
        null);
  }

  private static List<TableColumn> columns(String table, List<String> names) {
    return names.stream().map(name -> new TableColumn(table, name)).toList();
  }

  private static List<String> namesOf(List<TableColumn> columns) {
    return columns.stream().map(TableColumn::column).toList();
  }

  public List<String> keyNames() {
    return namesOf(key);
  }

  public PersonalTie with(boolean isNowTold, @Nullable End newEnd) {
    return new PersonalTie(value, origin, sourceKey, key, via, isNowTold, newEnd);
  }

  /** Whether an erasure by the other finds the same values. */
  public boolean isLike(PersonalTie other) {
    return value.equals(other.value)
        && sourceKey.equals(other.sourceKey)
        && key.equals(other.key)
        && via.equals(other.via);
  }

  /** Whether it has ended, and not just since its origin was taken out of {@code personal}. */
  public boolean mayHaveLeftValues(ColumnGraph graph) {
    TracedColumn now = graph.columnsOf(origin.table()).get(origin.column());
    return end != null && (now == null || !now.personal().isEmpty());
  }

  /** How a row tells which of this source's keys its value belongs to, if it still can. */
  public Optional<PersonKey> keyFor(Source source, ColumnGraph graph) {
    if (!isTold || !sourceKey.equals(columns(source.name(), source.key()))) {
      return Optional.empty();
    }
    if (via.isEmpty()) {
      return Optional.of(new PersonKey.Copied(keyNames()));
    }
    TableColumn parent = via.get(0);
    List<String> inParent = namesOf(via.subList(1, via.size()));
    // The parent's other columns may have been edited since.
    return graph.columnsOf(parent.table()).containsKey(parent.column())
            && graph.target(parent.table()).layout().key().containsAll(inParent)
        ? Optional.of(
            new PersonKey.Referred(
                keyNames().get(0), parent.table(), parent.column(), new PersonKey.Copied(inParent)))
        : Optional.empty();
  }
}
