package dev.starloom.source.database;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.starloom.engine.sql.Sql;
import dev.starloom.project.spec.Database;
import dev.starloom.type.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.Set;
import java.util.regex.Pattern;

/** MySQL and MariaDB, both through MariaDB's driver. The session is in UTC. */
public final class MySqlVendor extends DatabaseVendor {
  private static final Set<Integer> TRANSIENT_ERRORS = Set.of(1040, 1053, 1205, 1213, 1412, 1927);

  /** The scale that a FLOAT has if it declares none. */
  private static final int ANY_SCALE = 31;

  @Override
  public Connection connect(Database database, Path folder, ZoneId zone) throws SQLException {
    return new MySqlConnector(database, folder).with("useServerPrepStmts", true).connect();
  }

  /** Its rows then come in binary. As text, the server cuts a FLOAT to six digits. */
  @Override
  PreparedStatement prepare(Connection connection, String sql) throws SQLException {
    return connection.prepareStatement(sql);
  }

  @Override
  void beginSnapshot(Connection connection) throws SQLException {
    connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    connection.setAutoCommit(false);
    execute(connection, "start transaction with consistent snapshot, read only");
  }

  @Override
  String call(String procedure) {
    return "call " + procedure;
  }

  @Override
  String firstRows(String table, int count) {
    return "select * from " + table + " limit " + count;
  }

  @Override
  public ColumnType typeOf(RemoteColumn column) {
    return switch (column.typeName()) {
      case "bigint unsigned" -> new ColumnType.Decimal(20, 0);
      case "int unsigned", "integer unsigned" -> ColumnType.BIGINT;
      case "bit" -> column.precision() == 1 ? ColumnType.BOOLEAN : new ColumnType.Decimal(20, 0);
      case "boolean", "year" -> ColumnType.INT;
      default -> super.typeOf(column);
    };
  }

  @Override
  boolean isZoned(RemoteColumn column) {
    return column.typeName().equals("timestamp");
  }

  @Override
  String select(String quoted, RemoteColumn column, ColumnType wanted) {
    // The driver gives NULL for a zero date, and fails the whole read on 2024-00-10.
    if (column.jdbcType() == Types.DATE || column.jdbcType() == Types.TIMESTAMP) {
      String text = "cast(" + quoted + " as char)";
      return isZoned(column)
          ? "if(" + quoted + " = 0, " + text + ", concat(" + quoted + ", 'Z'))"
          : text;
    }
    return quoted;
  }

  @Override
  CellReader readerOf(RemoteColumn column, ColumnType wanted) {
    if (column.typeName().startsWith("float")) {
      return (row, i) -> {
        float number = row.getFloat(i);
        return row.wasNull() ? null : floatText(number, column.scale());
      };
    }
    if (column.jdbcType() == Types.TIME) {
      String surplus = column.scale() == 0 ? "[.]0*$" : "(?<=[.]\\d{" + column.scale() + "})0*$";
      Pattern zeros = Pattern.compile(surplus);
      return (row, i) -> {
        String time = row.getString(i);
        return time == null ? null : zeros.matcher(time).replaceFirst("");
      };
    }
    if (wanted.equals(ColumnType.TEXT)
        && column.typeName().matches("year|\\w*int(eger)? unsigned")) {
      return (row, i) -> {
        String digits = row.getString(i);
        return digits == null || !MariaDbDriverGaps.isZeroFilled(row, i)
            ? digits
            : "0".repeat(Math.max(0, column.precision() - digits.length())) + digits;
      };
    }
    if (column.typeName().equals("bit")) {
      return (row, i) -> {
        byte[] bits = row.getBytes(i);
        return bits == null ? null : new BigInteger(1, bits).toString();
      };
    }
    if (column.jdbcType() == Types.DATE || column.jdbcType() == Types.TIMESTAMP) {
      return (row, i) -> {
        LocalDateTime time = row.getObject(i, LocalDateTime.class);
        return time == null ? row.getString(i) : Sql.text(time) + (isZoned(column) ? "Z" : "");
      };
    }
    return super.readerOf(column, wanted);
  }

  /** With the places that the column declares, or else the fewest digits that mean the number. */
  private static String floatText(float number, int scale) {
    return scale < ANY_SCALE
        ? new BigDecimal(number).setScale(scale, RoundingMode.HALF_EVEN).toPlainString()
        : NumberOutput.toString(number, /* useFastWriter= */ true);
  }

  @Override
  public String literal(Object value) {
    if (value instanceof String text && !text.matches("[\\w .:@-]*")) {
      // Whether a backslash escapes depends on the server's mode.
      return "_utf8mb4 x'" + HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8)) + "'";
    }
    return Sql.literal(
        value instanceof OffsetDateTime time
            ? time.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime()
            : value);
  }

  @Override
  boolean isTransient(SQLException fault) {
    return TRANSIENT_ERRORS.contains(fault.getErrorCode())
        || String.valueOf(fault.getSQLState()).startsWith("08");
  }
}
