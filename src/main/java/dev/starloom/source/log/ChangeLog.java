package dev.starloom.source.log;

import dev.starloom.engine.Cancellation;
import dev.starloom.engine.JdbcSession;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Database;
import dev.starloom.source.database.DatabaseVendor;
import dev.starloom.source.database.MySqlVendor;
import dev.starloom.source.database.PostgresVendor;
import dev.starloom.source.database.SourceDatabase;
import dev.starloom.source.database.SqlServerVendor;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.type.Digest;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * One table's changes in its database's log. Only keys are taken from the log: the rows are read
 * afterwards, in the connection's snapshot, so they are whole and typed like any other table's.
 */
public abstract class ChangeLog {
  static final String POSITION = "log:position";
  static final String RESTARTED = "the server has restarted";

  final ReadContext context;
  final SourceDatabase database;
  final Connection connection;
  final ChangedKeys keys;

  ChangeLog(ReadContext context, SourceDatabase database, Connection connection) {
    this.context = context;
    this.database = database;
    this.connection = connection;
    this.keys = new ChangedKeys(context, database.queryOf(context.source()));
  }

  public static ChangeLog of(
      ReadContext context, SourceDatabase database, Connection connection, Project project)
      throws SQLException {
    if (database.vendor() instanceof PostgresVendor) {
      return new PostgresWal(context, database, connection, project);
    }
    if (database.vendor() instanceof MySqlVendor) {
      return new MySqlBinlog(context, database, connection);
    }
    if (database.vendor() instanceof SqlServerVendor) {
      return new SqlServerChangeTracking(context, database, connection);
    }
    throw Failure.of(
        ErrorCode.BAD_SETTING,
        context.source().name()
            + " has log: true, which is for PostgreSQL, MySQL, MariaDB and SQL Server. Use a cursor instead.");
  }

  /** What a read may do to the log's server. */
  public enum Use {
    /** Set up what it takes to follow the log from here on. */
    FOLLOW,
    /** Nothing, since the read's position will not be stored. */
    PEEK
  }

  /** Reads the log from the stored position to its end, and puts that end in the source's state. */
  public final ChangedKeys drain(boolean mayStartAfresh, Use use) throws SQLException {
    String position = context.state().get(POSITION);
    Optional<String> loss = position == null ? Optional.empty() : whyLost(position);
    if (loss.isPresent() && !mayStartAfresh) {
      throw Failure.of(
          ErrorCode.LOG_POSITION_LOST,
          context.source().name()
              + " has lost its place in the database's log: "
              + loss.get()
              + ". Run with --full to read the table whole and follow the log from there. Nothing"
              + " was changed.");
    }
    if (use == Use.PEEK && (position == null || mayStartAfresh)) {
      keys.requireWholeTable();
    } else if (position == null || loss.isPresent()) {
      keys.requireWholeTable();
      context.state().put(POSITION, start());
    } else if (mayStartAfresh) {
      keys.requireWholeTable();
      context.state().put(POSITION, skipFrom(position));
    } else {
      context.state().put(POSITION, readOrAdvise(position));
    }
    return keys;
  }

  private String readOrAdvise(String position) throws SQLException {
    try {
      return readFrom(position);
    } catch (SQLException e) {
      throw new SQLException(
          e.getMessage() + "\nIf the log itself is at fault, run with --full to get past it.",
          e.getSQLState(),
          e.getErrorCode());
    }
  }

  abstract Optional<String> whyLost(String position) throws SQLException;

  /** Makes sure that the log is kept from now on, and gives its position. */
  abstract String start() throws SQLException;

  /** Gives a new position for a full read, whatever the log has since the old one. */
  String skipFrom(String position) throws SQLException {
    return start();
  }

  /** Collects the changed keys and gives the new position. */
  abstract String readFrom(String position) throws SQLException;

  /** Throws a transient fault if the open snapshot is older than some change that was drained. */
  public void requireVisible() throws SQLException {}

  /** The queries for the rows that changed. */
  public List<String> statements() {
    return keys.statements();
  }

  /** What to do once the new position is committed. */
  public Runnable acknowledgement() {
    return () -> {};
  }

  final List<List<String>> queryText(String sql) throws SQLException {
    return DatabaseVendor.queryText(connection, sql);
  }

  /** Remembers facts that the log says nothing of, and has the table compared when they change. */
  final void compareIfChanged(String entry, Object facts, String why) {
    String digest = Digest.of(facts.toString());
    if (!digest.equals(context.state().put(entry, digest))) {
      keys.requireWholeTable(why);
    }
  }

  /**
   * Streams the log on a connection of its own.
   *
   * @param identity a query that tells servers apart, since one address may lead to several
   */
  final <T> T onSecondConnection(
      Database settings, String identity, JdbcSession.JdbcCall<Connection, T> work)
      throws SQLException {
    try (Connection second = database.connect(settings);
        Cancellation.Watch unused =
            database.cancellation().watch(() -> SourceDatabase.abort(second))) {
      if (!DatabaseVendor.queryText(second, identity).equals(queryText(identity))) {
        throw new SQLException("Its address leads to several servers, but a log is one server's.");
      }
      return work.on(second);
    } catch (IOException e) {
      throw new SQLException(e.getMessage(), e);
    }
  }

  /** A log names a deleted row by its primary key alone. */
  final void requirePrimaryKey(List<List<String>> primaryKey) {
    Set<String> labels =
        primaryKey.stream().map(row -> row.get(0)).collect(Collectors.toCollection(TreeSet::new));
    if (!labels.equals(Set.copyOf(keys.labels()))) {
      throw Failure.of(
          ErrorCode.LOG_KEY,
          context.source().name()
              + " follows the log, so its key must be the table's primary key"
              + (labels.isEmpty()
                  ? ", and the table has none."
                  : ": " + String.join(", ", labels) + "."));
    }
  }

  final Failure notSetUp(String need) {
    return Failure.of(
        ErrorCode.NO_LOG,
        context.source().name() + " follows the log, for which the server needs " + need + ".");
  }
}
