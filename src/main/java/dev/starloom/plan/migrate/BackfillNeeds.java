package dev.starloom.plan.migrate;

import dev.starloom.load.Backfill;
import dev.starloom.load.Backfill.Reason;
import dev.starloom.load.schema.Layout;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Collects why one target must look at its whole input again, and for which columns. */
final class BackfillNeeds {
  /** Of several reasons, the first here is the backfill's. */
  private static final List<Reason> PRECEDENCE =
      List.of(Reason.NEW, Reason.INPUT, Reason.REREAD, Reason.LOGIC, Reason.STALE, Reason.COLUMNS);

  private enum ColumnChange {
    ADDED,
    /** It is added, and not known to be NULL in the rows that cannot be read again. */
    ADDED_WITH_VALUES,
    RESTATED,
    SCD_TYPE_CHANGED,
    CONVERTED
  }

  private final Set<Reason> reasons = EnumSet.noneOf(Reason.class);
  private final Map<ColumnChange, Set<String>> columns = new EnumMap<>(ColumnChange.class);
  private final Set<String> newParts = new HashSet<>();
  private final Set<String> inputsNeededInFull = new HashSet<>();

  private boolean selectsOtherRows;

  /** This alone needs no backfill, as when a full source's next read replaces its rows anyway. */
  void selectionChanged() {
    selectsOtherRows = true;
  }

  boolean selectsOtherRows() {
    return selectsOtherRows;
  }

  void because(Reason reason) {
    reasons.add(reason);
  }

  /** Rows that the target passed over may belong now, so its own rows are no guide. */
  void needsEveryRowOf(Collection<String> inputs) {
    inputsNeededInFull.addAll(inputs);
  }

  void partCreated(Layout.Part part) {
    newParts.add(part.role());
    because(Reason.COLUMNS);
  }

  /** A new column, which loses nothing if some stored rows cannot be read again. */
  void columnAdded(String name) {
    columnsThat(ColumnChange.ADDED).add(name);
    because(Reason.COLUMNS);
  }

  /** A new column, whose values the stored rows that cannot be read again would lack. */
  void columnAddedWithValues(String name) {
    columnAdded(name);
    columnsThat(ColumnChange.ADDED_WITH_VALUES).add(name);
  }

  void columnRestated(String name) {
    columnsThat(ColumnChange.RESTATED).add(name);
    because(Reason.LOGIC);
  }

  void scdTypeChanged(String name) {
    columnsThat(ColumnChange.SCD_TYPE_CHANGED).add(name);
    because(Reason.COLUMNS);
  }

  /** The stored values are converted in place, so this alone needs no backfill. */
  void columnConverted(String name) {
    columnsThat(ColumnChange.CONVERTED).add(name);
  }

  private Set<String> columnsThat(ColumnChange change) {
    return columns.computeIfAbsent(change, unused -> new HashSet<>());
  }

  Set<String> inputsNeededInFull() {
    return inputsNeededInFull;
  }

  Backfill toBackfill(boolean allowsMixedLogic) {
    return new Backfill(
        PRECEDENCE.stream().filter(reasons::contains).findFirst().orElse(Reason.NONE),
        columnsThat(ColumnChange.ADDED),
        columnsThat(ColumnChange.RESTATED),
        columnsThat(ColumnChange.SCD_TYPE_CHANGED),
        columnsThat(ColumnChange.CONVERTED),
        Map.of(),
        newParts,
        !columnsThat(ColumnChange.ADDED_WITH_VALUES).isEmpty(),
        allowsMixedLogic);
  }
}
