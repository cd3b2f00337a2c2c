package dev.starloom.load;

import dev.starloom.engine.sql.Table;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One target's part in a run: what the plan asks of it, and what has come of that so far. */
public final class TableLoad {
  private final Backfill backfill;
  private final boolean isWatched;
  private final EditGuard.Reach editReach;
  private final Accumulated accumulated;

  /** What every pass over the target adds to. */
  private static final class Accumulated {
    private final StepMetrics metrics = new StepMetrics();
    private TableState state;
    private @Nullable ControlTotals totals;

    Accumulated(TableState state) {
      this.state = state;
    }
  }

  /**
   * A target that is a step of the run.
   *
   * @param state as the last run left it
   */
  public TableLoad(
      Backfill backfill, TableState state, boolean isWatched, EditGuard.Reach editReach) {
    this(backfill, isWatched, editReach, new Accumulated(state));
  }

  private TableLoad(
      Backfill backfill, boolean isWatched, EditGuard.Reach editReach, Accumulated accumulated) {
    this.editReach = editReach;
    this.backfill = backfill;
    this.isWatched = isWatched;
    this.accumulated = accumulated;
  }

  /** A table that is no step of the run. */
  public static TableLoad outsideRun(TableState state) {
    return new TableLoad(Backfill.NONE, state, /* isWatched= */ false, EditGuard.Reach.NONE);
  }

  /** This load, for a later pass in the same run. */
  TableLoad afterBackfill() {
    return new TableLoad(Backfill.NONE, isWatched, editReach, accumulated);
  }

  EditGuard.Reach editReach() {
    return editReach;
  }

  public Backfill backfill() {
    return backfill;
  }

  /** Whether a later step reads its changed rows, so that it must publish them exactly. */
  public boolean isWatched() {
    return isWatched;
  }

  public StepMetrics metrics() {
    return accumulated.metrics;
  }

  /** What it will remember if the run commits now. */
  public TableState state() {
    return accumulated.state;
  }

  public void updateState(UnaryOperator<TableState> change) {
    accumulated.state = change.apply(accumulated.state);
  }

  /** Notes that surrogate keys up to this one are taken. */
  public void useKeysUpTo(long lastKey) {
    updateState(state -> state.withKeysUpTo(lastKey));
  }

  public void keepControlTotals(ControlTotals totals) {
    accumulated.totals = totals;
  }

  /** The control totals of one of the target's tables, if it has any. */
  public Optional<ControlTotals> controlTotalsOf(Table table) {
    return Optional.ofNullable(accumulated.totals).filter(totals -> totals.table().equals(table));
  }
}
