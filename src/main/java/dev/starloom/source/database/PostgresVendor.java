package dev.starloom.source.database;

import dev.starloom.engine.postgres.KeepAliveSocketFactory;
import dev.starloom.engine.sql.Sql;
import dev.starloom.project.spec.Database;
import dev.starloom.source.typing.RawRows;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.type.ColumnType;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Properties;
import org.postgresql.Driver;

/** PostgreSQL, whose rows come by COPY and are never Java objects. */
public final class PostgresVendor extends DatabaseVendor {
  @Override
  public Connection connect(Database database, Path folder, ZoneId zone) throws SQLException {
    Properties settings = KeepAliveSocketFactory.settingsFor(database, "starloom");
    Connection connection = new Driver().connect(database.url(), settings);
    if (connection == null) {
      throw new SQLException("The URL is not of the form jdbc:postgresql://host:port/database.");
    }
    execute(
        connection,
        KeepAliveSocketFactory.NO_TIME_LIMITS
            + "; set timezone = "
            + Sql.literal(zone.getId())
            + "; set standard_conforming_strings = on; set bytea_output = hex; set"
            + " extra_float_digits = 3");
    return connection;
  }

  /** Not by the driver's read-only switch, which COPY ignores. */
  @Override
  void beginSnapshot(Connection connection) throws SQLException {
    connection.setAutoCommit(false);
    execute(connection, "set transaction isolation level repeatable read, read only; select 1");
  }

  @Override
  boolean proceduresAreQueries() {
    return true;
  }

  @Override
  String call(String procedure) {
    return "select * from " + procedure;
  }

  @Override
  public ColumnType typeOf(RemoteColumn column) {
    return switch (column.typeName()) {
      case "money" -> new ColumnType.Decimal(19, 2);
      case "bit" -> ColumnType.TEXT;
      default -> super.typeOf(column);
    };
  }

  @Override
  boolean isZoned(RemoteColumn column) {
    return column.typeName().equals("timestamptz");
  }

  @Override
  public String literal(Object value) {
    return value instanceof OffsetDateTime time
        ? "timestamptz '" + time + "'"
        : super.literal(value);
  }

  @Override
  String select(String quoted, RemoteColumn column, ColumnType wanted) {
    return switch (column.typeName()) {
      case "money" -> quoted + "::numeric";
      case "bpchar" -> quoted + "::text";
      case "bool" -> wanted.equals(ColumnType.TEXT) ? quoted + "::text" : quoted;
      case "timestamptz" -> wanted.equals(ColumnType.DATE) ? quoted + "::timestamp" : quoted;
      default -> quoted;
    };
  }

  /** The server's own text, as COPY gives it. */
  @Override
  CellReader readerOf(RemoteColumn column, ColumnType wanted) {
    return ResultSet::getString;
  }

  @Override
  RawRows fetch(
      SourceDatabase database, Connection connection, ReadContext context, List<String> statements)
      throws SQLException, IOException {
    if (!context.masking().isNone()) {
      // COPY would put the clear text in a scratch file.
      return super.fetch(database, connection, context, statements);
    }
    SourceQuery sourceQuery = database.describe(context.source(), connection);
    PostgresCopy copy = new PostgresCopy(context);
    String table = context.source().table();
    if (table != null && statements.equals(List.of(sourceQuery.where(context, "")))) {
      copy.copyTable(database, connection, table, statements.get(0));
    } else {
      copy.copy(connection, statements);
    }
    return new DatabaseRawRows(
        copy.texts(),
        binaryColumns(
            context.columns(), i -> sourceQuery.remoteColumn(context.columns().get(i).name())));
  }
}
