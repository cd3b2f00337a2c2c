package dev.starloom.run;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.anyDiffers;
import static dev.starloom.engine.Sql.equalOn;
import static dev.starloom.engine.Sql.names;
import static dev.starloom.engine.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Exporter;
import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Table;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.Workbench;
import dev.starloom.load.Mirror;
import dev.starloom.load.Relations;
import dev.starloom.plan.Plan;
import dev.starloom.project.Column;
import dev.starloom.source.Batch;
import dev.starloom.source.typing.Job;
import dev.starloom.source.typing.Spool;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What is left of a large extract without the rows that its {@link Mirror} already has.
 *
 * @param rows the new and changed rows
 * @param keys their keys, and those that are gone
 */
record Narrowing(Table rows, long rowCount, Table keys) {
  static final long FEWEST_ROWS = 20_000;

  static Optional<Narrowing> of(
      Plan.Read read, Batch batch, Warehouse warehouse, Workbench workbench) {
    Mirror mirror = read.isSteady() ? read.mirror() : null;
    Exporter exporter = warehouse.exporter().orElse(null);
    if (mirror == null
        || mirror.rows() == null
        || exporter == null
        || !batch.isComplete()
        || batch.rowCount() < FEWEST_ROWS) {
      return Optional.empty();
    }
    Path file = Job.scratchFile(workbench, ".csv");
    long longestRow = exporter.export(Relations.project(mirror.rows(), mirror.columns()), file);

    Map<String, String> types = new LinkedHashMap<>();
    Column.pick(read.source().columns(), mirror.columns())
        .forEach(column -> types.put(column.name(), column.type().toString()));
    List<String> key = read.source().source().key();
    Relation stored = Spool.rowsOf(List.of(file), types, longestRow);
    List<String> others = Relations.minus(Column.namesOf(read.source().columns()), key);
    Relation differing =
        query(
            "select %s%s, %s is not null as __sent from %s as s full join %s as t on %s where %s",
            key.stream()
                .map(
                    column ->
                        "coalesce("
                            + quote("s", column)
                            + ", "
                            + quote("t", column)
                            + ") as "
                            + quote(column))
                .collect(joining(", ")),
            others.stream().map(column -> ", " + quote("s", column)).collect(joining()),
            quote("s", key.get(0)),
            batch.rows(),
            stored,
            equalOn("s", "t", key),
            anyDiffers("s", "t", mirror.columns()));
    Relation spared = batch.rejectedKeys();
    try (JdbcSession session = workbench.newSession()) {
      Table found = workbench.store(session, "differing", differing);
      Table rows =
          workbench.store(
              session,
              "changed",
              query(
                  "select %s from %s where __sent",
                  names(Column.namesOf(read.source().columns())), found));
      Relation inScope =
          spared == null
              ? found
              : Relations.where(
                  found, "__sent or not " + Relations.exists(spared, equalOn("r", "o", key)));
      return Optional.of(
          new Narrowing(
              rows,
              session.count(rows),
              workbench.store(session, "keys", Relations.project(inScope, key))));
    }
  }
}
