package dev.starloom.source.database;

import static dev.starloom.engine.Query.query;
import static java.util.stream.Collectors.toSet;

import dev.starloom.engine.Relation;
import dev.starloom.engine.Sql;
import dev.starloom.engine.postgres.ProbingSockets;
import dev.starloom.project.Column;
import dev.starloom.project.ColumnType;
import dev.starloom.project.Database;
import dev.starloom.source.typing.Input;
import dev.starloom.source.typing.Job;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.postgresql.Driver;

/** PostgreSQL, whose rows come by COPY and are never Java objects. */
public final class PostgresVendor extends Vendor {
  /** Types whose every value DuckDB reads back exactly from the server's text. */
  private static final Set<ColumnType> SAFE =
      Set.of(ColumnType.INT, ColumnType.BIGINT, ColumnType.BOOLEAN, ColumnType.DOUBLE);

  @Override
  public Connection connect(Database database, Path folder, ZoneId zone) throws SQLException {
    Properties settings = ProbingSockets.settingsFor(database, "starloom");
    Connection connection = new Driver().connect(database.url(), settings);
    if (connection == null) {
      throw new SQLException("The URL is not of the form jdbc:postgresql://host:port/database.");
    }
    execute(
        connection,
        "set timezone = "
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

  @Override
  Input fetch(SourceDatabase database, Connection connection, Job job, List<String> statements)
      throws SQLException, IOException {
    Selection selection = database.describe(job.source(), connection);
    Map<String, String> fields = new LinkedHashMap<>();
    Set<String> typed = new HashSet<>();
    Set<String> ofOwnType = new HashSet<>();
    for (Column column : job.columns()) {
      RemoteColumn remote = selection.remote(column.name());
      boolean isSized =
          !(column.type() instanceof ColumnType.Decimal decimal)
              || (decimal.scale() == remote.scale() && remote.typeName().equals("numeric"));
      if (typeOf(remote).equals(column.type()) && isSized && job.source().nulls().isEmpty()) {
        (SAFE.contains(column.type()) ? typed : ofOwnType).add(column.name());
      }
      fields.put(
          column.name(), typed.contains(column.name()) ? column.type().toString() : "varchar");
    }
    PostgresCopy copy = new PostgresCopy(job);
    String table = job.source().table();
    if (table != null && statements.equals(List.of(selection.where(job, "")))) {
      copy.copyTable(database, connection, table, statements.get(0));
    } else {
      copy.copy(connection, statements);
    }
    Relation rows =
        query(
            "select *, 0 as %s, 0 as %s, null::varchar as %s from %s",
            Input.FILE_NO, Input.LINE, Input.FAULT, copy.rows(fields));
    return new FetchedRows(
        () -> rows,
        typed,
        ofOwnType,
        ofOwnType.stream().filter(name -> isZoned(selection.remote(name))).collect(toSet()));
  }
}
