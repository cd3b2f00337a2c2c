package dev.starloom.release.clone;

import static dev.starloom.engine.sql.Query.query;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Sql;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.source.scratch.ExportedRows;
import dev.starloom.source.scratch.ScratchCsv;
import dev.starloom.type.Column;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;

/**
 * A table's rows in a scratch file, on their way from one warehouse to another.
 *
 * @param view of that file, in the scratch database of the warehouse that they go to
 */
record TableExport(Table view) {
  /** Takes rows with these columns out by the engine's bulk path, if it has one. */
  static TableExport of(
      Warehouse origin, Relation rows, List<Column> columns, ScratchDatabase scratch) {
    // Only an engine itself knows all values of its own types, so those travel as text.
    List<Column> plain = Column.portable(columns);
    Relation exported =
        write(origin, origin.session().dialect().castTo(plain, rows), plain, scratch);
    Table view = scratch.newTable("cloned");
    try (JdbcSession local = scratch.newSession()) {
      local.execute("create view " + view + " as " + exported.select());
    }
    return new TableExport(view);
  }

  private static Relation write(
      Warehouse origin, Relation rows, List<Column> columns, ScratchDatabase scratch) {
    if (origin.exporter().isPresent()) {
      return ExportedRows.of(origin.exporter().get(), scratch, rows, columns);
    }
    if (origin.copies().isPresent()) {
      Path file = scratch.newScratchFile(".parquet");
      origin.copies().get().writeParquet(rows, file);
      return query(
          "from read_parquet(%s, hive_partitioning = false)",
          ScratchCsv.pathListSql(List.of(file)));
    }
    try (ScratchCsv csv = new ScratchCsv(scratch.newScratchFile(".csv"))) {
      origin.session().stream(
          rows,
          row -> {
            row.values().forEach(value -> csv.text(value == null ? null : Sql.text(value)));
            try {
              csv.endRow();
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
      return csv.rows(ExportedRows.typesOf(columns));
    } catch (IOException e) {
      throw JdbcSession.failure(e);
    }
  }

  /** Inserts the rows into a table with these columns, and gives their number. */
  long insertInto(Warehouse warehouse, ScratchDatabase scratch, Table table, List<Column> columns) {
    List<String> names = Column.namesOf(columns);
    if (warehouse.importer().isPresent()) {
      try (JdbcSession local = scratch.newSession()) {
        return warehouse
            .importer()
            .get()
            .insert(scratch, local, new Statement.Insert(table, names, view));
      }
    }
    Relation rows =
        warehouse.session().dialect().castTo(columns, warehouse.bulkLoad(scratch, view));
    return warehouse.session().write(new Statement.Insert(table, names, rows));
  }
}
