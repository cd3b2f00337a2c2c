package dev.starloom.cube;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.quote;

import dev.starloom.engine.Row;
import dev.starloom.engine.Sql;
import dev.starloom.project.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The fact rows behind a cell. */
public final class FactRows {
  private FactRows() {}

  /** A column to show, under the name that people know it by. */
  public record Output(String name, Field field) {
    /** A level's captions. It must cut the fact. */
    public static Output of(Level level, Star star) {
      return new Output(
          level.uniqueName(),
          level.hierarchy().dimension().entryFrom(star).seen(level.source().caption()));
    }
  }

  /** The fact's own columns, then the levels of each dimension's main hierarchies. */
  public static List<Output> usualOutputs(CubeModel cube, Star star) {
    Map<Field, Output> outputs = new LinkedHashMap<>();
    for (Column column : star.details()) {
      String name = Labels.bracket(star.label()) + "." + Labels.bracket(Labels.of(column.name()));
      outputs.put(Field.of(column), new Output(name, Field.of(column)));
    }
    for (Hierarchy hierarchy : cube.hierarchies()) {
      if (hierarchy.isMain()) {
        hierarchy.levels().stream()
            .skip(1)
            .filter(level -> level.cuts(star))
            .map(level -> Output.of(level, star))
            .forEach(output -> outputs.putIfAbsent(output.field(), output));
      }
    }
    return List.copyOf(outputs.values());
  }

  /** The first rows by the fact's key. Behind a balance are only the rows that it adds up. */
  public static List<Row> read(
      Reading reading, Measure measure, List<Restriction> within, List<Output> outputs, int most) {
    Star star = measure.star();
    CellQuery cell =
        new CellQuery(star, List.of(), reading.edition().clearance().narrow(star, within));
    Part part = measure.parts().get(0);
    StarJoin join = new StarJoin(part.balance() == null ? star.table() : cell.latestRows(part));
    List<String> columns = join.columns(outputs.stream().map(Output::field).toList());
    String where = cell.condition(join);
    List<Row> rows = new ArrayList<>();
    reading.stream(
        "rows from " + star.fact(),
        query(
            "%s\norder by %s limit %s",
            Select.rows(Select.as("c", columns), join.from(), where).select(),
            Sql.ascending(
                star.key().isEmpty()
                    ? columns
                    : star.key().stream().map(name -> quote("f", name)).toList()),
            most),
        row -> {
          rows.add(row);
          Limits.check((long) rows.size() * columns.size(), "cells");
        });
    return rows;
  }
}
