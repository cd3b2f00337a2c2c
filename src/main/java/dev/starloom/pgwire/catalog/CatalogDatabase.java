package dev.starloom.pgwire.catalog;

import static java.util.Objects.requireNonNull;

import dev.starloom.engine.Calculator;
import dev.starloom.engine.Cancellation;
import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.RowSink;
import dev.starloom.engine.sql.PostgresEmulation;
import dev.starloom.engine.sql.Query;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.warehouse.Warehouses;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Answers queries of the catalog, and those without tables. It is an embedded database apart from
 * the warehouse, which holds no data and can reach no file.
 */
public final class CatalogDatabase implements AutoCloseable {
  private static final int MOST_TABLES = 300;

  private final Warehouses warehouses;
  private final Calculator database;
  private final JdbcSession writer;

  /** Logins that see the same rows share a table. The one that was used longest ago comes first. */
  private final Map<Query, Table> tables = new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);

  private int count;

  /** One login's tables, which are made as its queries first name them. */
  public final class CatalogView {
    private final CatalogRows rows;

    private CatalogView(CatalogRows rows) {
      this.rows = rows;
    }

    public Table tableOf(SystemTable table) {
      return stored(table.queryOf(rows.of(table.name())));
    }
  }

  public CatalogDatabase(Warehouses warehouses) {
    this.warehouses = warehouses;
    this.database = warehouses.startCalculator(ZoneId.of("UTC"));
    this.writer = warehouses.newSession(database);
  }

  public CatalogView viewOf(PgCatalog catalog) {
    return new CatalogView(ModelRows.of(catalog));
  }

  private synchronized Table stored(Query rows) {
    Table table = tables.get(rows);
    if (table == null) {
      table = Table.model("catalog_" + ++count);
      writer.execute("create table " + table + " as " + rows.select());
      tables.put(rows, table);
      if (tables.size() > MOST_TABLES) {
        writer.execute(
            new Statement.DropTable(
                requireNonNull(tables.remove(tables.keySet().iterator().next()))));
      }
    }
    return table;
  }

  public PostgresEmulation emulation() {
    return writer.dialect().emulation();
  }

  public void stream(String sql, Cancellation cancellation, RowSink sink) {
    try (JdbcSession session = warehouses.cancelledBy(cancellation).newSession(database)) {
      database.stream(session, sql, sink);
    }
  }

  @Override
  public void close() {
    writer.close();
    database.close();
  }
}
