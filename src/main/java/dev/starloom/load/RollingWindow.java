package dev.starloom.load;

import static dev.starloom.engine.Sql.literal;
import static dev.starloom.engine.Sql.quote;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.Relation;
import dev.starloom.engine.Statement;
import dev.starloom.project.Fact;
import java.time.LocalDate;

/** Keeps a rolling fact to its latest periods. It does nothing to a fact without a window. */
record RollingWindow(Flow flow, FactTarget target) {
  void dropExpired() {
    Fact.Window window = target.fact().window();
    LocalDate keptFrom = flow.marks(target.name()).keptFrom();
    if (keptFrom != null && (window == null || startOf(window).isBefore(keptFrom))) {
      // The window was widened, and the rows that it had dropped are being read again.
      flow.mark(
          target.name(), marks -> marks.withKeptFrom(window == null ? null : startOf(window)));
    }
    if (window == null || !(window.drop() || flow.occasion().dropsExpired())) {
      return;
    }
    String name = target.name();
    LocalDate start = startOf(window);
    Destination stored = target.destination(flow);
    Relation expired = Relations.where(stored.stored(), isBefore(start));
    flow.mark(name, marks -> marks.withKeptFrom(start));
    Changes changes =
        stored.isWatched()
            ? new Changes.Some(
                Relations.where(stored.stored(), "false"),
                flow.session().keep("expired", expired).rows())
            : Changes.EVERYTHING;
    flow.ledger().of(target.table()).ifPresent(totals -> totals.remove(expired));
    long dropped = flow.session().write(new Statement.Delete(target.table(), isBefore(start)));
    if (dropped > 0) {
      new Merged(0, 0, dropped, changes).report(flow, name);
    }
  }

  void noteExpired() {
    Fact.Window window = target.fact().window();
    if (window != null) {
      long expired =
          flow.session().count(Relations.where(target.table(), isBefore(startOf(window))));
      flow.tally(target.name())
          .note(expired, "row older than the window, for run --drop-expired to drop");
    }
  }

  private LocalDate startOf(Fact.Window window) {
    return window
        .period()
        .plus(window.period().startOf(flow.occasion().time().toLocalDate()), 1L - window.keep());
  }

  /** Leaves out rows of dropped periods, which would otherwise come back with each full read. */
  Intake withoutExpired(Intake intake) {
    LocalDate start = flow.marks(target.name()).keptFrom();
    if (start == null || target.fact().window() == null) {
      return intake;
    }
    Relation rows = intake.rows().rows();
    flow.tally(target.name())
        .add(
            Tally.Fate.FILTERED,
            flow.session().count(Relations.where(rows, isBefore(start))),
            "row left out, being from before " + start + ", where the window starts");
    return intake.narrowedTo(
        Relations.where(rows, "(" + isBefore(start) + ") is not true"), target.fact().key());
  }

  private String isBefore(LocalDate start) {
    return quote(requireNonNull(target.fact().time())) + " < " + literal(start);
  }
}
