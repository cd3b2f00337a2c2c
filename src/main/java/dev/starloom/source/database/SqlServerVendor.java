package dev.starloom.source.database;

import dev.starloom.engine.sql.Sql;
import dev.starloom.project.spec.Database;
import dev.starloom.source.state.CursorLimit;
import dev.starloom.type.ColumnType;
import java.math.BigInteger;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** SQL Server, and Babelfish, which speaks its protocol. The driver streams by default. */
public final class SqlServerVendor extends DatabaseVendor {
  private static final int TRANSACTION_SNAPSHOT = 0x1000;
  private static final Set<Integer> TRANSIENT_ERRORS =
      Set.of(1205, 3961, 10928, 10929, 40197, 40501, 40613);

  /** The SQL state of a connection that was refused for good. */
  private static final String REJECTED = "08004";

  private static final String CERTIFICATE_ADVICE =
      "The server's certificate is not trusted. If it is self-signed, put it in a trust store, and add"
          + " ;trustStore=FILE to the URL. ;trustServerCertificate=true skips the check.";
  private static final String WINDOWS_ADVICE =
      "integratedSecurity alone needs Microsoft's library for Windows. Without it, add"
          + " ;authenticationScheme=NTLM or ;authenticationScheme=JavaKerberos to the URL.";
  private static final String ENTRA_ADVICE =
      "A Microsoft Entra login needs the jars of azure-identity and its dependencies in"
          + " Starloom's drivers folder.";

  @Override
  public Connection connect(Database database, Path folder, ZoneId zone) throws SQLException {
    try {
      return super.connect(database, folder, zone);
    } catch (SQLException e) {
      throw adviceOn(e).map(advice -> refusal(e, advice)).orElse(e);
    } catch (NoClassDefFoundError e) {
      // The driver looks for one of Entra's libraries first, but just calls the others.
      throw refusal(e, ENTRA_ADVICE);
    }
  }

  private static Optional<String> adviceOn(SQLException fault) {
    if (Stream.iterate((Throwable) fault, Objects::nonNull, Throwable::getCause)
        .anyMatch(CertificateException.class::isInstance)) {
      return Optional.of(CERTIFICATE_ADVICE);
    }
    if (fault.getCause() instanceof UnsatisfiedLinkError) {
      return Optional.of(WINDOWS_ADVICE);
    }
    return Optional.of(ENTRA_ADVICE)
        .filter(unused -> String.valueOf(fault.getMessage()).contains("MSAL4J"));
  }

  private static SQLException refusal(Throwable cause, String advice) {
    return new SQLException(
        "%s See docs/sql-server.md. The driver says: %s".formatted(advice, cause.getMessage()),
        REJECTED,
        cause);
  }

  /** Any other isolation that repeats reads would lock the tables against their own users. */
  @Override
  void beginSnapshot(Connection connection) throws SQLException {
    if (allowsSnapshots(connection)) {
      connection.setTransactionIsolation(TRANSACTION_SNAPSHOT);
    }
    connection.setAutoCommit(false);
  }

  public static boolean allowsSnapshots(Connection connection) throws SQLException {
    return !queryText(
            connection,
            "select 1 from sys.databases where name = db_name() and snapshot_isolation_state = 1")
        .isEmpty();
  }

  public static boolean isBabelfish(Connection connection) throws SQLException {
    return !queryText(connection, "select 1 where serverproperty('Babelfish') is not null")
        .isEmpty();
  }

  /**
   * A text that changes when the database is restored. Azure shows no recovery forks, but restores
   * into a new database.
   */
  public static String historyOf(Connection connection) throws SQLException {
    List<List<String>> fork =
        queryText(
                    connection,
                    "select 1 where object_id('sys.database_recovery_status') is not null")
                .isEmpty()
            ? List.of()
            : queryText(
                connection,
                "select recovery_fork_guid from sys.database_recovery_status where database_id = db_id()");
    return (fork.isEmpty()
            ? queryText(
                connection,
                "select convert(varchar(30), create_date, 126) from sys.databases where name = db_name()")
            : fork)
        .get(0)
        .get(0);
  }

  /** A text's literal. Without the N, it would lose what the database's code page lacks. */
  public static String unicode(String text) {
    return "N" + Sql.literal(text);
  }

  /** Under the older collations, Unicode text compares in another way than the rest. */
  @Override
  String textLike(RemoteColumn column, String text) {
    return column.typeName().startsWith("n") ? unicode(text) : Sql.literal(text);
  }

  @Override
  Optional<NestedQuery> nest(String query) {
    return new TransactSql(query).nested();
  }

  /** The semicolon is for a WITH, which would be taken for a hint. */
  @Override
  String withoutRows(String query) {
    return nest(query).isPresent()
        ? super.withoutRows(query)
        : "set fmtonly on; " + query + "\nset fmtonly off";
  }

  /** Babelfish's is a plain binary(8), and so is a copy of one. */
  @Override
  boolean isRowVersion(RemoteColumn column) {
    return column.typeName().matches("timestamp|binary|varbinary") && column.precision() == 8;
  }

  /** The counter is that of one database, and a replica does not know its open transactions. */
  @Override
  Optional<CursorLimit> limitOf(Connection connection, String query, RemoteColumn cursor)
      throws SQLException {
    boolean isBabelfish = isBabelfish(connection);
    if (new TransactSql(query).mayNameDatabase()
        || !(isBabelfish || cursor.typeName().equals("timestamp"))) {
      return Optional.empty();
    }
    // Babelfish's rowversion is the number of the transaction that wrote the row.
    List<List<String>> oldestOpen =
        queryText(
            connection,
            "select cast(%s as bigint) where cast(databasepropertyex(db_name(), 'Updateability') as varchar(20)) = 'READ_WRITE'"
                .formatted(
                    isBabelfish
                        ? "cast(pg_snapshot_xmin(pg_current_snapshot()) as text)"
                        : "min_active_rowversion()"));
    return oldestOpen.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new CursorLimit(Long.parseLong(oldestOpen.get(0).get(0)), historyOf(connection)));
  }

  @Override
  CellReader readerOf(RemoteColumn column, ColumnType wanted) {
    if (isRowVersion(column) && ColumnType.isNumber(wanted)) {
      return (row, i) -> {
        byte[] bytes = row.getBytes(i);
        return bytes == null ? null : new BigInteger(1, bytes).toString();
      };
    }
    return super.readerOf(column, wanted);
  }

  @Override
  boolean isZoned(RemoteColumn column) {
    return column.typeName().equals("datetimeoffset");
  }

  /**
   * ISO text in whole seconds suits every time type, every language and a procedure's arguments.
   */
  @Override
  public String literal(Object value) {
    if (value instanceof LocalDateTime time) {
      return Sql.literal(
          DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time.truncatedTo(ChronoUnit.SECONDS)));
    }
    if (value instanceof OffsetDateTime time) {
      return Sql.literal(DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time));
    }
    return Sql.literal(
        value instanceof LocalDate day ? DateTimeFormatter.BASIC_ISO_DATE.format(day) : value);
  }

  @Override
  boolean isTransient(SQLException fault) {
    return TRANSIENT_ERRORS.contains(fault.getErrorCode()) || super.isTransient(fault);
  }

  @Override
  String firstRows(String table, int count) {
    return "select top " + count + " * from " + table;
  }
}
