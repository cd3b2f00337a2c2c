package dev.starloom.load.fact;

import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Statement;
import dev.starloom.load.Changes;
import dev.starloom.load.EditGuard;
import dev.starloom.load.LoadContext;
import dev.starloom.load.LoadDelta;
import dev.starloom.load.MergeResult;
import dev.starloom.load.Relations;
import dev.starloom.load.StepMetrics;
import dev.starloom.load.merge.MergeDestination;
import dev.starloom.project.spec.Fact;
import java.time.LocalDate;

/** Keeps a rolling fact to its latest periods. It does nothing to a fact without a window. */
public record RollingWindow(LoadContext context, FactTarget target) {
  void dropExpired() {
    Fact.Window window = target.fact().window();
    LocalDate keptFrom = context.table(target.name()).state().windowStart();
    if (keptFrom != null && (window == null || startOf(window).isBefore(keptFrom))) {
      // The window was widened, and the rows that it had dropped are being read again.
      context
          .table(target.name())
          .updateState(
              tableState -> tableState.withWindowStart(window == null ? null : startOf(window)));
    }
    if (window == null || !(window.drop() || context.runInfo().dropsExpired())) {
      return;
    }
    String name = target.name();
    LocalDate start = startOf(window);
    MergeDestination stored = target.destination(context);
    Relation expired = Relations.where(stored.stored(), isBefore(start));
    if (!context.runInfo().dropsExpired()) {
      new EditGuard(context, name).check(expired);
    }
    context.table(name).updateState(tableState -> tableState.withWindowStart(start));
    Changes changes =
        stored.isWatched()
            ? new Changes.Some(
                Relations.where(stored.stored(), "false"),
                context.session().materialize("expired", expired).rows())
            : Changes.EVERYTHING;
    context
        .table(target.name())
        .controlTotalsOf(target.table())
        .ifPresent(totals -> totals.remove(expired));
    long dropped = context.session().write(new Statement.Delete(target.table(), isBefore(start)));
    if (dropped > 0) {
      new MergeResult(0, 0, dropped, changes).publish(context, name);
    }
  }

  void noteExpired() {
    Fact.Window window = target.fact().window();
    if (window != null) {
      long expired =
          context.session().count(Relations.where(target.table(), isBefore(startOf(window))));
      context
          .table(target.name())
          .metrics()
          .note(expired, "row older than the window, for run --drop-expired to drop");
    }
  }

  private LocalDate startOf(Fact.Window window) {
    return window
        .period()
        .plus(window.period().startOf(context.runInfo().time().toLocalDate()), 1L - window.keep());
  }

  /** Leaves out rows of dropped periods, which would otherwise come back with each full read. */
  public LoadDelta withoutExpired(LoadDelta delta) {
    LocalDate start = context.table(target.name()).state().windowStart();
    if (start == null || target.fact().window() == null) {
      return delta;
    }
    Relation rows = delta.rows().rows();
    context
        .table(target.name())
        .metrics()
        .add(
            StepMetrics.RowOutcome.FILTERED,
            context.session().count(Relations.where(rows, isBefore(start))),
            "row left out, being from before " + start + ", where the window starts");
    return delta.filteredTo(
        Relations.where(rows, "(" + isBefore(start) + ") is not true"), target.fact().key());
  }

  private String isBefore(LocalDate start) {
    return quote(requireNonNull(target.fact().time())) + " < " + literal(start);
  }
}
