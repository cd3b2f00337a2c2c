package dev.starloom.load;

import dev.starloom.engine.sql.Relation;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Permit;
import java.util.List;

/** Stops an edit of the project from removing a table's stored rows without the user's word. */
public record EditGuard(LoadContext context, String table) {
  /** Where the edit is that may cost a table rows in this run. */
  public enum Reach {
    /** There is none, or the user has allowed it. */
    NONE,
    /** In the table's own definition. A row that its input no longer sends is not its doing. */
    OWN,
    /** In something that the table is built on, so that any row which goes may be its doing. */
    UPSTREAM
  }

  private Reach reach() {
    return context.table(table).editReach();
  }

  /**
   * The delta's guard, and then this one.
   *
   * @param keptKey the table's key if that is its input's too, or else none
   */
  public DeleteGuard after(LoadDelta delta, List<String> keptKey) {
    return (loading, gone, stored) -> {
      delta.guard().check(loading, gone, stored);
      boolean canTell = reach() == Reach.OWN && !keptKey.isEmpty();
      check(canTell ? Relations.matching(gone, delta.sent(), keptKey) : gone);
    };
  }

  /** This guard alone, for rows that cannot be traced to those of the input. */
  public DeleteGuard alone() {
    return (loading, gone, stored) -> check(gone);
  }

  /** Tests the stored rows that are about to go. */
  public void check(Relation gone) {
    if (reach() != Reach.NONE) {
      BackfillGuard.countOf(context, gone).ifPresent(this::refuse);
    }
  }

  private void refuse(String rows) {
    context.refuse(
        Failure.of(
                ErrorCode.DATA_LOSS,
                "After the edit of %s, %s would lose %s. `starloom plan --diff` shows which. To accept that, run with --allow %2$s. Nothing was changed."
                    .formatted(
                        reach() == Reach.OWN ? "its definition" : "what it is built on",
                        table,
                        rows))
            .overridableBy(Permit.allowing(table)));
  }
}
