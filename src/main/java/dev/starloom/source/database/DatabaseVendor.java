package dev.starloom.source.database;

import dev.starloom.engine.sql.Sql;
import dev.starloom.project.spec.Database;
import dev.starloom.source.state.CursorLimit;
import dev.starloom.source.typing.RawRows;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.source.typing.RowSpool;
import dev.starloom.source.value.CellKind;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What differs between source databases. This class is what JDBC alone promises. */
public class DatabaseVendor {
  /** For a decimal of no stated size: room for 26 digits and 12 places. */
  static final ColumnType UNSIZED_DECIMAL = new ColumnType.Decimal(38, 12);

  private static final int FETCH_SIZE = 5_000;

  /** Gives one column's cell as exact text. */
  interface CellReader {
    @Nullable String read(ResultSet row, int index) throws SQLException;
  }

  public static DatabaseVendor of(String url) {
    return switch (url.replaceFirst("(?s)^jdbc:(\\w+):.*", "$1")) {
      case "postgresql" -> new PostgresVendor();
      case "mariadb", "mysql" -> new MySqlVendor();
      case "sqlserver" -> new SqlServerVendor();
      case "sqlite" -> new SqliteVendor();
      case "duckdb" -> new DuckDbVendor();
      case "snowflake" -> new SnowflakeVendor();
      default -> new DatabaseVendor();
    };
  }

  /** Connects; a file in the URL is found from {@code folder}. */
  public Connection connect(Database database, Path folder, ZoneId zone) throws SQLException {
    return DriverManager.getConnection(database.url(), database.login());
  }

  /** A URL's file, found from the project, with the URL's options. */
  static String fileOf(String name, Path folder) throws SQLException {
    String[] parts = name.split("(?=[?;])", 2);
    Path file = folder.resolve(parts[0]).toAbsolutePath();
    if (!Files.isRegularFile(file)) {
      throw new SQLException("There is no file " + file + ".");
    }
    return file + (parts.length > 1 ? parts[1] : "");
  }

  /** Starts a transaction that sees one state of the database and, where it can, writes nothing. */
  void beginSnapshot(Connection connection) throws SQLException {
    connection.setReadOnly(true);
    for (int level :
        List.of(Connection.TRANSACTION_REPEATABLE_READ, Connection.TRANSACTION_SERIALIZABLE)) {
      if (connection.getMetaData().supportsTransactionIsolationLevel(level)) {
        connection.setTransactionIsolation(level);
        break;
      }
    }
    connection.setAutoCommit(!connection.getMetaData().supportsTransactions());
  }

  /** Empty if the query cannot stand in another's {@code from}. */
  Optional<NestedQuery> nest(String query) {
    return Optional.of(new NestedQuery("", query, ""));
  }

  /** Whether {@link #call} gives a query, which can be described and nested. */
  boolean proceduresAreQueries() {
    return false;
  }

  /** The statement that gives a procedure's rows. */
  String call(String procedure) {
    return "{call " + procedure + "}";
  }

  List<RemoteColumn> describe(Connection connection, String query) throws SQLException {
    try (java.sql.Statement statement = connection.createStatement();
        ResultSet none = statement.executeQuery(withoutRows(query))) {
      return RemoteColumn.allOf(none.getMetaData());
    }
  }

  /** A statement that gives the query's columns alone. */
  String withoutRows(String query) {
    return nest(query).orElseThrow().select("*", "1 = 0");
  }

  /** A query for up to so many of a table's rows. */
  String firstRows(String table, int count) {
    return "select * from " + table + " fetch first " + count + " rows only";
  }

  /** Whether the column has the bytes of a counter, which as a cursor is read as a number. */
  boolean isRowVersion(RemoteColumn column) {
    return false;
  }

  /** Empty unless the database can tell up to which value of a query's cursor all is committed. */
  Optional<CursorLimit> limitOf(Connection connection, String query, RemoteColumn cursor)
      throws SQLException {
    return Optional.empty();
  }

  /** What stands for {@code :watermark} while the cursor's type is still unknown. */
  String anyWatermark() {
    return "null";
  }

  public ColumnType typeOf(RemoteColumn column) {
    return switch (column.jdbcType()) {
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER -> ColumnType.INT;
      case Types.BIGINT -> ColumnType.BIGINT;
      case Types.REAL, Types.FLOAT, Types.DOUBLE -> ColumnType.DOUBLE;
      case Types.NUMERIC, Types.DECIMAL -> decimalOf(column.precision(), column.scale());
      case Types.BIT, Types.BOOLEAN -> ColumnType.BOOLEAN;
      case Types.DATE -> ColumnType.DATE;
      case Types.TIMESTAMP -> ColumnType.TIMESTAMP;
      default -> isZoned(column) ? ColumnType.TIMESTAMP : ColumnType.TEXT;
    };
  }

  static ColumnType decimalOf(int precision, int scale) {
    int most = ColumnType.Decimal.MAX_PRECISION;
    if (precision <= 0 || scale < 0 || scale > precision) {
      return UNSIZED_DECIMAL;
    }
    return precision > most
        ? new ColumnType.Decimal(most, Math.min(scale, 18))
        : new ColumnType.Decimal(precision, scale);
  }

  /** Whether its values are instants. */
  boolean isZoned(RemoteColumn column) {
    return column.jdbcType() == Types.TIMESTAMP_WITH_TIMEZONE
        || column.typeName().matches("timestamp.* with .*time zone");
  }

  /** Whether the database orders the column as its type here does. */
  boolean canFilterOn(RemoteColumn column) {
    return !typeOf(column).equals(ColumnType.TEXT);
  }

  /** The select list's entry for a quoted column. */
  String select(String quoted, RemoteColumn column, ColumnType wanted) {
    return quoted;
  }

  /** A date, a time with or without an offset, a number or a text. */
  public String literal(Object value) {
    return value instanceof OffsetDateTime time
        ? "timestamp '"
            + Sql.text(time.toLocalDateTime())
            + " "
            + time.getOffset().getId().replace("Z", "+00:00")
            + "'"
        : Sql.literal(value);
  }

  /** A text that can be compared with a column as its own values are. */
  String textLike(RemoteColumn column, String text) {
    return literal(text);
  }

  /** Never by {@code java.sql}'s dates, which pass through the JVM's zone. */
  CellReader readerOf(RemoteColumn column, ColumnType wanted) {
    if (isZoned(column)) {
      return (row, i) -> Objects.toString(row.getObject(i, OffsetDateTime.class), null);
    }
    return switch (column.jdbcType()) {
      case Types.DATE -> (row, i) -> Objects.toString(row.getObject(i, LocalDate.class), null);
      case Types.TIMESTAMP -> (row, i) -> textOf(row.getObject(i, LocalDateTime.class));
      case Types.NUMERIC, Types.DECIMAL -> (row, i) -> textOf(row.getBigDecimal(i));
      case Types.CHAR, Types.NCHAR -> (row, i) -> unpadded(row.getString(i));
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
          (row, i) -> hex(row.getBytes(i));
      default -> ResultSet::getString;
    };
  }

  static @Nullable String textOf(@Nullable Object value) {
    return value == null ? null : Sql.text(value);
  }

  public static @Nullable String unpadded(@Nullable String text) {
    if (text == null) {
      return null;
    }
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }

  /** As PostgreSQL writes bytes. */
  public static @Nullable String hex(byte @Nullable [] bytes) {
    return bytes == null ? null : "\\x" + HexFormat.of().formatHex(bytes);
  }

  /** Streams the rows of some statements to scratch files. */
  RawRows fetch(
      SourceDatabase database, Connection connection, ReadContext context, List<String> statements)
      throws SQLException, IOException {
    SourceQuery sourceQuery = database.describe(context.source(), connection);
    Map<String, CellKind> kinds = new HashMap<>();
    RowSpool rows = new RowSpool(context);
    try (rows) {
      for (String sql : statements) {
        PreparedStatement prepared = prepare(connection, sql);
        try (java.sql.Statement statement =
            prepared != null ? prepared : connection.createStatement()) {
          statement.setFetchSize(FETCH_SIZE);
          boolean hasRows = prepared != null ? prepared.execute() : statement.execute(sql);
          // A procedure may report counts before its rows.
          while (!hasRows && statement.getUpdateCount() != -1) {
            hasRows = statement.getMoreResults();
          }
          if (!hasRows) {
            throw new SQLException("The statement gave no rows to read.");
          }
          kinds.putAll(copy(statement.getResultSet(), context, sourceQuery, rows));
          // An error may follow the rows.
          while (context.source().procedure() != null
              && (statement.getMoreResults() || statement.getUpdateCount() != -1)) {
            statement.clearWarnings();
          }
        }
      }
    }
    return new DatabaseRawRows(rows.texts(), kinds);
  }

  /** Null where a plain statement will do, in which a question mark is no parameter. */
  @Nullable PreparedStatement prepare(Connection connection, String sql) throws SQLException {
    return sql.startsWith("{") ? connection.prepareCall(sql) : null;
  }

  /** The columns that are doubles in the database and something else here. */
  Map<String, CellKind> binaryColumns(List<Column> columns, IntFunction<RemoteColumn> remote) {
    Map<String, CellKind> kinds = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      if (typeOf(remote.apply(i)).equals(ColumnType.DOUBLE)
          && !columns.get(i).type().equals(ColumnType.DOUBLE)) {
        kinds.put(columns.get(i).name(), CellKind.BINARY);
      }
    }
    return kinds;
  }

  /** Gives the result's {@link #binaryColumns}. */
  private Map<String, CellKind> copy(
      ResultSet result, ReadContext context, SourceQuery sourceQuery, RowSpool rows)
      throws SQLException, IOException {
    List<RemoteColumn> given = RemoteColumn.allOf(result.getMetaData());
    int[] positions = sourceQuery.positionsIn(given, context.columnNames());
    CellReader[] readers = new CellReader[positions.length];
    Arrays.setAll(readers, i -> readerOf(given.get(positions[i]), context.columns().get(i).type()));
    // Some drivers stream only if columns are asked for from left to right.
    int[] order =
        IntStream.range(0, positions.length)
            .boxed()
            .sorted(Comparator.comparing(i -> positions[i]))
            .mapToInt(i -> i)
            .toArray();
    @Nullable String[] cells = new String[positions.length];
    while (result.next()) {
      for (int i : order) {
        cells[i] = readers[i].read(result, positions[i] + 1);
      }
      rows.add(0, 0, null, cells);
    }
    return binaryColumns(context.columns(), i -> given.get(positions[i]));
  }

  /** Whether trying again may well succeed: a lost connection, a deadlock, a server starting up. */
  boolean isTransient(SQLException fault) {
    return fault instanceof java.sql.SQLTransientException
        || fault instanceof java.sql.SQLRecoverableException
        || String.valueOf(fault.getSQLState())
            .matches("08(?!004).*|40001|40P01|57P0[123]|53300|55006");
  }

  public static void execute(Connection connection, String sql) throws SQLException {
    try (java.sql.Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** A small result, as text; NULL is empty. */
  public static List<List<String>> queryText(Connection connection, String sql)
      throws SQLException {
    try (java.sql.Statement statement = connection.createStatement()) {
      return queryText(statement, sql);
    }
  }

  public static List<List<String>> queryText(java.sql.Statement statement, String sql)
      throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    try (ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(Objects.requireNonNullElse(result.getString(i), ""));
        }
        rows.add(row);
      }
    }
    return rows;
  }
}
