package dev.starloom.source.database;

import dev.starloom.engine.sql.Sql;
import dev.starloom.project.spec.Database;
import dev.starloom.source.value.BinaryNumbers;
import dev.starloom.type.ColumnType;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Properties;

/** SQLite, in which a column's declared type is a hint that any value may ignore. */
final class SqliteVendor extends DatabaseVendor {
  private static final String PREFIX = "jdbc:sqlite:";

  @Override
  public Connection connect(Database database, Path folder, ZoneId zone) throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("open_mode", "1");
    settings.setProperty("busy_timeout", "10000");
    return org.sqlite.JDBC.createConnection(
        PREFIX
            + fileOf(database.url().substring(PREFIX.length()).replaceFirst("^file:", ""), folder),
        settings);
  }

  @Override
  void beginSnapshot(Connection connection) throws SQLException {
    connection.setAutoCommit(false);
  }

  /** A computed column has no type but that of its first value. */
  @Override
  List<RemoteColumn> describe(Connection connection, String query) throws SQLException {
    try (java.sql.Statement statement = connection.createStatement();
        ResultSet first = statement.executeQuery(query)) {
      return RemoteColumn.allOf(first.getMetaData());
    }
  }

  /** Every text sorts after every number. */
  @Override
  String anyWatermark() {
    return "(" + -Long.MAX_VALUE + ")";
  }

  @Override
  String firstRows(String table, int count) {
    return "select * from " + table + " limit " + count;
  }

  @Override
  public ColumnType typeOf(RemoteColumn column) {
    String name = column.typeName();
    if (name.matches("(decimal|numeric|number|money).*")) {
      return decimalOf(column.precision(), column.scale());
    }
    if (name.matches("(datetime|timestamp).*")) {
      return ColumnType.TIMESTAMP;
    }
    if (name.matches("(real|floa|doub).*")) {
      return ColumnType.DOUBLE;
    }
    if (name.matches(".*\\b(tiny|small|medium|big)?int(eger|\\d)?\\b.*")) {
      return ColumnType.BIGINT;
    }
    return name.startsWith("bool")
        ? ColumnType.BOOLEAN
        : name.equals("date") ? ColumnType.DATE : ColumnType.TEXT;
  }

  @Override
  boolean isZoned(RemoteColumn column) {
    return false;
  }

  /** Times are text in any spelling, which sorts in no useful order. */
  @Override
  boolean canFilterOn(RemoteColumn column) {
    return ColumnType.isNumber(typeOf(column));
  }

  @Override
  public String literal(Object value) {
    return Sql.literal(value instanceof Number ? value : Sql.text(value));
  }

  @Override
  CellReader readerOf(RemoteColumn column, ColumnType wanted) {
    return (row, i) -> {
      Object value = row.getObject(i);
      if (value instanceof Double number) {
        return BinaryNumbers.plain(number.toString(), wanted);
      }
      return value instanceof byte[] bytes ? hex(bytes) : textOf(value);
    };
  }

  @Override
  boolean isTransient(SQLException fault) {
    return (fault.getErrorCode() & 0xFF) == org.sqlite.SQLiteErrorCode.SQLITE_BUSY.code;
  }
}
