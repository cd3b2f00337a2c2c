package dev.starloom.load;

import dev.starloom.engine.Relation;
import java.time.LocalDateTime;
import java.util.List;

/**
 * The spans of time in which a member's version is now another than before.
 *
 * @param rows the member's key, {@link #OLD_KEY}, {@link #NEW_KEY}, and the span as a version has
 *     it
 * @param earliest where the first span starts
 * @param hasWithdrawals whether a correction took back all that was known of a member, whose rows
 *     then have no new key
 */
record Moves(Relation rows, LocalDateTime earliest, boolean hasWithdrawals) {
  static final String OLD_KEY = "__old_key";
  static final String NEW_KEY = "__new_key";

  /** Moves that all lead to a version. */
  static Moves between(Relation rows, LocalDateTime earliest) {
    return new Moves(rows, earliest, false);
  }

  /** These, and the moves of other members. */
  Moves plus(Moves others) {
    return new Moves(
        Relations.union(List.of(rows, others.rows)),
        earliest.isBefore(others.earliest) ? earliest : others.earliest,
        hasWithdrawals || others.hasWithdrawals);
  }
}
