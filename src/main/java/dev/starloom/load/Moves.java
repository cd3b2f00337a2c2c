package dev.starloom.load;

import dev.starloom.engine.Relation;
import java.time.LocalDateTime;

/**
 * The spans of time in which a member's version is now another than before.
 *
 * @param rows the member's key, {@link #OLD_KEY}, {@link #NEW_KEY}, and the span as a version has
 *     it
 * @param earliest where the first span starts
 */
record Moves(Relation rows, LocalDateTime earliest) {
  static final String OLD_KEY = "__old_key";
  static final String NEW_KEY = "__new_key";
}
