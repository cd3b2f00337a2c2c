package dev.starloom.load.transform;

import dev.starloom.engine.sql.Relation;
import dev.starloom.load.Changes;
import dev.starloom.load.LoadContext;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;

/** An input as a series of dated changes, from which a table's history is worked out. */
public interface ChangeEvents {
  /** The columns of the row that an event is about. */
  List<String> key();

  /** The sources, views and tables whose changes make events. */
  List<String> inputNames();

  /**
   * The input's columns, {@code __at} and {@code __deleted}; one row for each key and time.
   *
   * @param narrowed picks the wanted keys from rows that have a key
   */
  Relation rows(LoadContext context, UnaryOperator<Relation> narrowed);

  /** Rows with at least every key that has an event. */
  default Relation keys(LoadContext context) {
    return rows(context, rows -> rows);
  }

  /** The events that this run added or took back, with at least these columns and {@code __at}. */
  Changes changes(LoadContext context, Collection<String> columns);

  /** Whether it lacks the events from before a row was last overwritten. */
  default boolean losesOldEvents() {
    return false;
  }
}
