package dev.starloom.delivery;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.names;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.delivery.vendor.Destination;
import dev.starloom.delivery.vendor.OutgoingRows;
import dev.starloom.engine.Row;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.TableDescription;
import dev.starloom.error.Words;
import dev.starloom.load.audit.Audit;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Compares every row of a destination, as of one moment, with the warehouse's. */
record DestinationComparison(Shipment shipment, Destination destination, RowExport export) {
  private static final int SHOWN_CHARACTERS = 200;

  List<Audit.Finding> compare() {
    destination.beginSnapshot();
    Map<String, Map<String, String>> stored = destination.tables();
    Map<String, DeliveryRecord> records = DeliveryRecord.readAll(destination, stored.keySet());
    List<Audit.Finding> findings = new ArrayList<>();
    for (TableDescription table : shipment.tables()) {
      Map<String, String> columns = stored.get(table.name());
      DeliveryRecord record = records.get(table.name());
      if (columns == null || record == null) {
        findings.add(finding(table, Audit.Result.FAILED, "it has not been delivered"));
      } else if (!columns.keySet().equals(Set.copyOf(Column.namesOf(table.columns())))) {
        findings.add(finding(table, Audit.Result.FAILED, "it has other columns there"));
      } else {
        findings.add(compare(table, record));
      }
    }
    return findings;
  }

  private Audit.Finding compare(TableDescription table, DeliveryRecord record) {
    OutgoingRows here = export.ofWarehouse(table.table(), table.columns());
    Path file = here.scratch().newScratchFile(".csv");
    Relation there =
        destination
            .connection()
            .download(destination.selectAsText(table), file, Column.portable(table.columns()));
    List<String> columns = here.columnNames();
    String values =
        table.columns().stream().map(DestinationComparison::comparable).collect(joining(", "));
    Session session = here.duckDb();
    Optional<Row> difference =
        session.first(
            query(
                """
                select %1$s, sum(greatest(__lack, 0)) over (), sum(greatest(-__lack, 0)) over ()
                from (select %1$s, sum(__side) as __lack
                  from (select %2$s, 1 as __side from %3$s as h union all select %2$s, -1 from %4$s as t) as u
                  group by all having __lack <> 0) as d
                """,
                names(columns), values, here.rows(), there));
    file.toFile().delete();
    if (difference.isEmpty()) {
      return finding(table, Audit.Result.OK, Words.count(session.count(here.rows()), "row"));
    }
    Row row = difference.get();
    boolean isCurrent =
        shipment
            .versions()
            .latest(table)
            .filter(each -> each.token().equals(record.version()))
            .isPresent();
    return finding(
        table,
        Audit.Result.FAILED,
        "%s missing there and %s too many, such as %s; %s"
            .formatted(
                Words.count(row.number(columns.size()), "row"),
                row.number(columns.size() + 1),
                Words.abbreviate(row.describe(columns), SHOWN_CHARACTERS),
                isCurrent
                    ? "`starloom deliver --full` sends it again"
                    : "it holds run " + record.runId() + ", and `starloom deliver` catches up"));
  }

  /** A time of day or a decimal that travels as text may come back with more zeros. */
  private static String comparable(Column column) {
    String name = quote(column.name());
    return column.type() instanceof ColumnType.Native other
            && other.name().matches("(?i)time|numeric")
        ? "regexp_replace(%1$s, '(\\.\\d*[1-9])0*$|\\.0*$', '\\1') as %1$s".formatted(name)
        : name;
  }

  private Audit.Finding finding(TableDescription table, Audit.Result result, String detail) {
    return new Audit.Finding(
        table.name(), "is the same in " + shipment.delivery().name(), result, detail);
  }
}
