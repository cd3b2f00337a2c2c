package dev.starloom.load.erase;

import static dev.starloom.engine.sql.Sql.equalOn;
import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.load.Relations.OUTER;

import dev.starloom.engine.sql.Relation;
import dev.starloom.load.Relations;
import dev.starloom.load.fact.FactTarget;
import dev.starloom.load.lineage.PersonalTie;
import dev.starloom.load.scd.ScdTable;
import dev.starloom.load.schema.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Tells a column's values from before a {@link PersonalTie} ended from those it has had since. */
record FormerValues(PersonRows hers, String column, PersonalTie.End end) {
  /** Gives SQL that is true of a row that may have one, by its alias; empty if none can. */
  Optional<UnaryOperator<String>> in(Layout.Part part) {
    if (hers.target() instanceof ScdTable table) {
      return part.table().equals(table.observationTable())
          ? Optional.of(notAmong(newIn(table), Relations.plus(table.keyNames(), column)))
          : Optional.empty();
    }
    if (part.role().equals(FactTarget.ARCHIVE)) {
      return Optional.of(
          alias -> end.isRecomputed() ? alias + ".removed_at <= " + literal(end.time()) : "true");
    }
    if (end.isRecomputed()) {
      return Optional.empty();
    }
    List<String> key = hers.target().asInput().key();
    return Optional.of(
        notAmong(
            hers.givenNow().stream().toList(),
            hers.isPointer(column) ? key : Relations.plus(key, column)));
  }

  /** A delete repeats the last values, and a dated observation does not say when it was made. */
  private List<Relation> newIn(ScdTable table) {
    List<Relation> rows = new ArrayList<>(hers.givenNow().stream().toList());
    if (!table.isDated()) {
      String isNew =
          end.isRecomputed()
              ? "not " + EarlyRows.isOutdated(table, end.time())
              : OUTER + ".__at > " + literal(end.time());
      rows.add(Relations.whereOuter(table.observationTable(), "not __deleted and " + isNew));
    }
    return rows;
  }

  private UnaryOperator<String> notAmong(List<Relation> sure, List<String> columns) {
    if (sure.isEmpty() || columns.isEmpty()) {
      return alias -> String.valueOf(sure.isEmpty());
    }
    Relation all =
        Relations.union(sure.stream().map(rows -> Relations.project(rows, columns)).toList());
    Relation known = hers.context().session().materialize("known", all).rows();
    return alias -> "not " + Relations.exists(known, equalOn(alias, "o", columns));
  }
}
