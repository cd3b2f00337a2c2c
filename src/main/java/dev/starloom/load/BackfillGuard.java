package dev.starloom.load;

import static dev.starloom.engine.sql.Query.query;

import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Location;
import dev.starloom.error.Permit;
import dev.starloom.error.Problem;
import dev.starloom.error.Words;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Stops a backfill that would lose stored rows, or leave some under the old logic, because the
 * input no longer has all that it once had.
 */
public record BackfillGuard(LoadContext context, String table) {
  private Backfill backfill() {
    return context.table(table).backfill();
  }

  /** The refusal of an edit that cannot reach some rows. */
  public static Problem mixedLogic(String table, String needed, @Nullable Location location) {
    return new Problem(
            ErrorCode.MIXED_LOGIC,
            location,
            "To bring %s in line with the project, a run needs %s. Put that back in the source, or keep those rows as they are with --allow %1$s. Nothing was changed."
                .formatted(table, needed))
        .overridableBy(Permit.allowing(table));
  }

  /** Tests the stored rows against a delta that is about to be merged in this scope. */
  public void requireCovered(
      LoadDelta delta, ReplaceScope scope, Relation stored, List<String> key) {
    if (!backfill().isNeeded() || backfill().isNew()) {
      return;
    }
    if (!(scope instanceof ReplaceScope.Everything all)) {
      requireNoneUnreached(Relations.notMatching(stored, delta.sent(), key));
      return;
    }
    // A rejected row gains its new columns once it is mended.
    if (all.exceptKeys() != null
        && (backfill().hasChangedLogic() || backfill().reason() == Backfill.Reason.REBUILD)) {
      requireNoneUnreached(Relations.matching(stored, all.exceptKeys(), key));
    }
    requireNoneLost(
        Relations.notMatching(scope.within(context.dialect(), stored), delta.rows().rows(), key));
  }

  /**
   * A keyless feed can backfill a loaded table only if it still has every file; else it just adds.
   */
  public LoadDelta withoutRepeats(SourceDeltas source, Table stored, LoadDelta delta) {
    if (!backfill().isNeeded()
        || delta.scope() instanceof ReplaceScope.Everything
        || context.isEmpty(table, stored)) {
      return delta;
    }
    refuseOrNoteUnreached("the rows of earlier files");
    return source.incremental().orElseThrow();
  }

  /** Tests the stored rows that a merge with the whole input is about to delete. */
  public void requireNoneLost(Relation missing) {
    if (mayLoseRows()) {
      countOf(context, missing).ifPresent(this::refuseLossUnlessAllowed);
      context.table(table).updateState(TableState::coveredByInput);
    }
  }

  /** Whether a row that its input lacks may only be one that the input never had. */
  private boolean mayLoseRows() {
    return backfill().reason() == Backfill.Reason.INPUT
        || context.table(table).state().outlivesInput();
  }

  public void requireNoneUnreached(Relation unreached) {
    countOf(context, unreached).ifPresent(this::refuseOrNoteUnreached);
  }

  static Optional<String> countOf(LoadContext context, Relation rows) {
    return context
        .session()
        .first(query("select count(*) from %s as u having count(*) > 0", rows))
        .map(row -> Words.count(row.number(0), "stored row"));
  }

  /** Rows that would stay as they are. */
  void refuseOrNoteUnreached(String rows) {
    if (backfill().reason() == Backfill.Reason.REBUILD) {
      throw Failure.of(
          ErrorCode.REBUILD_INPUT_INCOMPLETE,
          "Cannot rebuild "
              + table
              + ": its input no longer holds "
              + rows
              + ". Put them back in the source first. Nothing was changed.");
    }
    if ((backfill().hasChangedLogic() || backfill().addsValues())
        && !backfill().allowsMixedLogic()) {
      context.refuse(
          new Failure(
              List.of(mixedLogic(table, rows + ", which its input no longer holds", null))));
    }
    if (backfill().reason() == Backfill.Reason.INPUT) {
      context.table(table).updateState(TableState::outlivingInput);
    }
    context
        .table(table)
        .metrics()
        .note(rows + " could not be filled: the input no longer has them");
  }

  /** Rows that would be deleted. */
  void refuseLossUnlessAllowed(String rows) {
    if (!backfill().allowsMixedLogic()) {
      context.refuse(
          Failure.of(
                  ErrorCode.INPUT_INCOMPLETE,
                  table
                      + " must be computed again, but its input does not hold "
                      + rows
                      + ". To let them go, run with --allow "
                      + table
                      + ". Nothing was changed.")
              .overridableBy(Permit.allowing(table)));
    }
  }
}
