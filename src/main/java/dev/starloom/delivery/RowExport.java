package dev.starloom.delivery;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.names;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.delivery.vendor.OutgoingRows;
import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.sql.Dialect;
import dev.starloom.engine.sql.Query;
import dev.starloom.engine.sql.Relation;
import dev.starloom.source.scratch.ExportedRows;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.util.List;

/** Makes the warehouse's rows readable by DuckDB, which writes the files that are bulk loaded. */
final class RowExport implements AutoCloseable {
  private final Warehouse warehouse;
  private final ScratchDatabase scratch;
  private final JdbcSession local;

  RowExport(Warehouse warehouse, ScratchDatabase scratch) {
    this.warehouse = warehouse;
    this.scratch = scratch;
    this.local = scratch.newSession();
  }

  OutgoingRows ofWarehouse(Relation rows, List<Column> columns) {
    Relation typed = cast(warehouse.session().dialect(), rows, columns);
    return warehouse
        .exporter()
        .map(
            exporter ->
                ExportedRows.of(
                    exporter, scratch, withTimesAsText(typed, columns), Column.portable(columns)))
        .map(exported -> new OutgoingRows(local, scratch, exported, columns))
        .orElseGet(() -> new OutgoingRows(warehouse.session(), scratch, typed, columns));
  }

  private static Relation withTimesAsText(Relation rows, List<Column> columns) {
    return query(
        "select %s from %s as o",
        columns.stream()
            .map(
                each ->
                    ColumnType.isTime(each.type())
                        ? ExportedRows.timeAsText(quote(each.name())) + " as " + quote(each.name())
                        : quote(each.name()))
            .collect(joining(", ")),
        rows);
  }

  OutgoingRows ofValues(List<? extends List<?>> values, List<Column> columns) {
    Relation rows =
        query("select * from %s as v(%s)", Query.values(values), names(Column.namesOf(columns)));
    return new OutgoingRows(local, scratch, cast(local.dialect(), rows, columns), columns);
  }

  private static Relation cast(Dialect dialect, Relation rows, List<Column> columns) {
    return dialect.castTo(Column.portable(columns), rows);
  }

  @Override
  public void close() {
    local.close();
  }
}
