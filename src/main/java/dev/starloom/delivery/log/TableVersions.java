package dev.starloom.delivery.log;

import static dev.starloom.engine.sql.Sql.literal;

import dev.starloom.engine.Row;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.engine.sql.TableDescription;
import dev.starloom.plan.catalog.StoredFormat;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import dev.starloom.type.Digest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;

/**
 * The states of the delivered tables that the change log can start from. Each has a random token,
 * so a state that another warehouse, or this one before a restore, delivered is never taken for one
 * of them.
 */
public final class TableVersions {
  /** The run that made a change, in a table's change log. */
  static final String RUN = Markers.PREFIX + "run_id";

  /** 1 if a row with that identity was added, -1 if it was removed, and 0 if it was updated. */
  static final String SIGN = Markers.PREFIX + "sign";

  private final Map<String, List<Version>> byTable = new TreeMap<>();
  private final String warehouseId;

  /**
   * A table as a run left it.
   *
   * @param layout a digest of the columns that the change log has
   * @param loggedRows how many rows that run added to the change log
   */
  public record Version(long runId, String token, String layout, long loggedRows) {}

  public TableVersions(Session session, int format) {
    List<Row> rows = session.rows(StoredFormat.read(session, format, StoredFormat.TABLE_VERSIONS));
    rows.stream()
        .sorted(Comparator.comparingLong(row -> row.number(1)))
        .forEach(
            row ->
                byTable
                    .computeIfAbsent(row.text(0), unused -> new ArrayList<>())
                    .add(new Version(row.number(1), row.text(2), row.text(3), row.number(4))));
    warehouseId = rows.isEmpty() ? UUID.randomUUID().toString() : rows.get(0).text(5);
  }

  public static Table changeLogOf(String table) {
    return Table.internal("changes_" + table);
  }

  /** The columns that tell a table's rows apart. Without a key, that takes all of them. */
  public static List<Column> identityOf(TableDescription table) {
    return table.uniqueKey().isEmpty()
        ? table.columns()
        : Column.pick(table.columns(), table.uniqueKey());
  }

  private static String layoutOf(TableDescription table) {
    return Digest.of(table.columns() + " " + table.uniqueKey());
  }

  /** Stays the same when the warehouse is moved or restored. */
  public String warehouseId() {
    return warehouseId;
  }

  /**
   * Has a warehouse whose records were replaced stay the one that its destinations know. The next
   * run takes the id from this row of no table, and forgets the row.
   */
  public void keepIdentity(Session session) {
    if (!byTable.isEmpty()) {
      session.insertValues(
          StoredFormat.TABLE_VERSIONS,
          StoredFormat.columnsOf(StoredFormat.TABLE_VERSIONS),
          List.of(List.of("", 0, "", "", 0, warehouseId)));
    }
  }

  Set<String> tables() {
    return byTable.keySet();
  }

  /** Oldest first. */
  List<Version> historyOf(String table) {
    return byTable.getOrDefault(table, List.of());
  }

  /** Empty if the last run did not keep track of the table in this form. */
  public Optional<Version> latest(TableDescription table) {
    return historyOf(table.name()).stream()
        .reduce((earlier, later) -> later)
        .filter(version -> version.layout().equals(layoutOf(table)));
  }

  public Optional<Version> find(String table, String token) {
    return historyOf(table).stream().filter(version -> version.token().equals(token)).findFirst();
  }

  /** Notes a version that the change log leads to. */
  void add(Session session, TableDescription table, long runId, long loggedRows) {
    session.insertValues(
        StoredFormat.TABLE_VERSIONS,
        StoredFormat.columnsOf(StoredFormat.TABLE_VERSIONS),
        List.of(
            List.of(
                table.name(),
                runId,
                UUID.randomUUID().toString(),
                layoutOf(table),
                loggedRows,
                warehouseId)));
  }

  /** Starts a table's history anew, so that it is next delivered whole. */
  void restart(Session session, TableDescription table, long runId) {
    forget(session, table.name());
    List<Column> columns = new ArrayList<>(identityOf(table));
    columns.add(new Column(RUN, ColumnType.BIGINT));
    columns.add(new Column(SIGN, ColumnType.INT));
    session.execute(new Statement.CreateTable(changeLogOf(table.name()), columns));
    add(session, table, runId, 0);
  }

  void forget(Session session, String table) {
    if (byTable.containsKey(table)) {
      session.execute(new Statement.DropTable(changeLogOf(table)));
      session.execute(
          new Statement.Delete(StoredFormat.TABLE_VERSIONS, "table_name = " + literal(table)));
    }
  }

  /** Drops the changes that led to a table's latest version, once every destination has that. */
  public void prune(Session session, String table) {
    List<Version> history = historyOf(table);
    if (history.size() > 1) {
      session.execute(new Statement.Delete(changeLogOf(table), "true"));
      session.execute(
          new Statement.Delete(
              StoredFormat.TABLE_VERSIONS,
              "table_name = %s and run_id < %s"
                  .formatted(literal(table), history.get(history.size() - 1).runId())));
    }
  }
}
