package dev.starloom.load;

import static dev.starloom.engine.Query.query;

import dev.starloom.engine.Relation;
import dev.starloom.project.Failure;
import dev.starloom.project.Permit;
import dev.starloom.project.Words;
import java.util.List;
import java.util.Optional;

/** Deals with stored rows that a fill cannot reach, because the input no longer has them. */
record Coverage(Flow flow, String table) {
  private Fill fill() {
    return flow.fill(table);
  }

  /** Tests the stored rows against an intake that is about to be merged in this scope. */
  void require(Intake intake, Scope scope, Relation stored, List<String> key) {
    if (!fill().isNeeded() || fill().isNew()) {
      return;
    }
    if (!(scope instanceof Scope.Everything all)) {
      requireNone(Relations.notMatching(stored, intake.sent(), key));
      return;
    }
    if (all.spared() != null) {
      requireNone(Relations.matching(stored, all.spared(), key));
    }
    if (fill().reason() == Fill.Reason.INPUT) {
      countOf(
              Relations.notMatching(
                  scope.within(flow.dialect(), stored), intake.rows().rows(), key))
          .ifPresent(this::lose);
    }
  }

  void requireNone(Relation unreached) {
    countOf(unreached).ifPresent(this::leaveBehind);
  }

  private Optional<String> countOf(Relation rows) {
    return flow.session()
        .first(query("select count(*) from %s as u having count(*) > 0", rows))
        .map(row -> Words.count(row.number(0), "stored row"));
  }

  /** Rows that would stay as they are. */
  void leaveBehind(String rows) {
    if (fill().reason() == Fill.Reason.REBUILD) {
      throw Failure.ofWork(
          "INPUT_INCOMPLETE",
          "Cannot rebuild "
              + table
              + ": its input no longer holds "
              + rows
              + ". Put them back in the source first. Nothing was changed.");
    }
    if (fill().hasOtherLogic() && !fill().mayMix()) {
      throw Failure.ofProject(
              "MIXED_LOGIC",
              "The logic of "
                  + table
                  + " changed, but its input no longer holds "
                  + rows
                  + ", which would keep the old results. Put them back in the source for a full read, or accept the mix with --allow "
                  + table
                  + ". Nothing was changed.")
          .unless(Permit.allowing(table));
    }
    flow.tally(table).note(rows + " could not be filled: the input no longer has them");
  }

  /** Rows that would be deleted. */
  void lose(String rows) {
    if (!fill().mayMix()) {
      throw Failure.ofProject(
              "INPUT_INCOMPLETE",
              table
                  + " must be computed again, but its input does not hold "
                  + rows
                  + ". To let them go, run with --allow "
                  + table
                  + ". Nothing was changed.")
          .unless(Permit.allowing(table));
    }
  }
}
