package dev.starloom.engine.postgres;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.engine.sql.Sql.names;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.CsvExporter;
import dev.starloom.engine.CsvImporter;
import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.RowSink;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.TableDeclarations;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.Warehouse.Access;
import dev.starloom.engine.WorkContext;
import dev.starloom.engine.WriteLocks;
import dev.starloom.engine.duckdb.DuckEngine;
import dev.starloom.engine.duckdb.DuckInstance;
import dev.starloom.engine.sql.Query;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.project.Project;
import dev.starloom.sql.UserSql;
import dev.starloom.type.Column;
import java.io.BufferedOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;
import org.postgresql.core.Parser;

/** A warehouse in one PostgreSQL database. Its advisory lock dies with the connection. */
final class PostgresWarehouse implements Warehouse {
  /** "Starloom" in ASCII. */
  private static final long LOCK = 0x537461726C6F6F6DL;

  /**
   * What reaches files, takes back a role or runs text as SQL; and the escapes that could spell it.
   * Strings are searched too, since a function that is not listed may run one.
   */
  private static final Pattern WAY_OUT =
      Pattern.compile(
          "(?i)\\b(pg_(read|ls|file)_\\w+|pg_stat_file|lo_(im|ex)port|set_config|\\w+_to_xml\\w*|ts_stat|ts_rewrite|dblink\\w*|crosstab\\w*)\\b|\\bu&\"");

  private final Project project;
  private final DuckEngine duckDb;
  private final WorkContext context;
  private final Access access;
  private final JdbcSession session;
  private @Nullable DuckInstance stagingInstance;

  private PostgresWarehouse(
      Project project, Access access, DuckEngine duckDb, WorkContext context) {
    this.access = access;
    this.duckDb = duckDb;
    this.context = context;
    this.project = project;
    this.session = connect();
    try {
      PoolerCheck.requireOwnBackend(session, this::connect);
      configure(session);
    } catch (Failure e) {
      session.close();
      throw e;
    }
  }

  static Warehouse open(Project project, Access access, DuckEngine duckDb, WorkContext context) {
    PostgresWarehouse warehouse = new PostgresWarehouse(project, access, duckDb, context);
    if (access == Access.WRITE) {
      try {
        warehouse.lock();
      } catch (Failure e) {
        warehouse.close();
        throw e;
      }
    }
    return warehouse;
  }

  private void lock() {
    try {
      // Waits a moment, because a killed run's backend takes up to a second to notice.
      session.execute(
          "set lock_timeout = '2s'; select pg_advisory_lock(" + LOCK + "); reset lock_timeout");
    } catch (Failure e) {
      throw lockHolder().map(holder -> WriteLocks.busy(holder).causedBy(e)).orElse(e);
    }
  }

  private Optional<String> lockHolder() {
    return session
        .first(
            query(
                """
                select a.application_name, coalesce(host(a.client_addr), 'the server')
                from pg_locks l join pg_stat_activity a on a.pid = l.pid
                where l.locktype = 'advisory' and l.granted and a.datname = current_database()
                  and (l.classid::bigint << 32 | l.objid::bigint) = %s
                """,
                LOCK))
        .map(row -> row.text(0) + ", on " + row.text(1));
  }

  @Override
  public boolean hasWriter() {
    return lockHolder().isPresent();
  }

  @Override
  public JdbcSession session() {
    return session;
  }

  @Override
  public TableDeclarations declarations() {
    return new PostgresDeclarations();
  }

  @Override
  public JdbcSession newSession() {
    JdbcSession opened = connect();
    configure(opened);
    return opened;
  }

  private JdbcSession connect() {
    Properties settings =
        KeepAliveSocketFactory.settingsFor(project.warehouse(), WriteLocks.describeThisProcess());
    try {
      return new JdbcSession(
          requireNonNull(new Driver().connect(project.warehouse().url(), settings)),
          new PostgresDialect(),
          context);
    } catch (SQLException e) {
      throw Failure.of(ErrorCode.NO_CONNECTION, "Cannot reach the warehouse: " + e.getMessage())
          .causedBy(e);
    }
  }

  private void configure(JdbcSession opened) {
    if (access == Access.WRITE) {
      // A role's limits are meant for queries. A load also waits idle while sources are read.
      opened.execute(KeepAliveSocketFactory.NO_TIME_LIMITS);
    }
    opened.execute(
        """
        set timezone = %s; set standard_conforming_strings = on; set jit = off; set random_page_cost = 1.1;
        set extra_float_digits = 3; set work_mem = '128MB'; set temp_buffers = '256MB'; set maintenance_work_mem = '256MB';
        -- The lock must not outlast a machine that has vanished.
        set tcp_keepalives_idle = %s; set tcp_keepalives_interval = %s; set tcp_keepalives_count = %s;
        -- A login named like one of our schemas would put model tables there, through "$user".
        select set_config('search_path', coalesce(string_agg(quote_ident(name), ', ' order by place), ''), false)
        from unnest(current_schemas(false)) with ordinality as s(name, place) where name not in ('starloom', 'stage', 'archive');
        do $$ begin
          set client_connection_check_interval = '500ms';
        exception when undefined_object or invalid_parameter_value then
          -- Before version 14, and on Windows, a killed run's statement ends by itself instead.
        end $$
        """
            .formatted(
                literal(project.zone().getId()),
                KeepAliveSocketFactory.IDLE_SECONDS,
                KeepAliveSocketFactory.INTERVAL_SECONDS,
                KeepAliveSocketFactory.PROBES));
  }

  @Override
  public synchronized ScratchDatabase newScratchDatabase() {
    if (stagingInstance == null) {
      stagingInstance = duckDb.startTemporary(project.zone(), context);
    }
    return stagingInstance.newScratchDatabase(context);
  }

  @Override
  public Table bulkLoad(ScratchDatabase scratch, Table table) {

    Table copy =
        Table.model("__" + table.name().substring(Math.max(0, table.name().length() - 20)));
    try (JdbcSession local = scratch.newSession()) {
      List<Column> columns = local.describe(table);
      session.execute(
          new Statement.CreateWorkTable(copy, session.dialect().emptyRelation(columns)));
      copyIn(scratch, local, new Statement.Insert(copy, Column.namesOf(columns), table));
    }
    session.execute(new Statement.Analyze(copy));
    return copy;
  }

  @Override
  public Optional<CsvImporter> importer() {
    return Optional.of(this::copyIn);
  }

  private long copyIn(ScratchDatabase scratch, JdbcSession local, Statement.Insert insert) {
    Path file = scratch.newScratchFile(".csv");
    local.execute(
        "copy "
            + insert.rows()
            + " to "
            + literal(file)
            + " ("
            + PostgresCsv.writeOptions(insert.columns().size())
            + ")");
    String copy =
        "copy " + insert.table() + " (" + names(insert.columns()) + ") from stdin (format csv)";
    return session.withConnection(
        copy,
        connection -> {
          try (InputStream rows = Files.newInputStream(file)) {
            return PostgresCsv.copyIn(connection, copy, rows);
          } finally {
            Files.delete(file);
          }
        });
  }

  @Override
  public Optional<CsvExporter> exporter() {
    return Optional.of(this::export);
  }

  private synchronized long export(Relation rows, Path file) {
    return session.withConnection(
        connection -> {
          long longest = 0;
          try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 18)) {
            CopyOut copy =
                connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyOut("copy (" + rows.select() + ") to stdout (format csv)");
            try {
              for (byte[] row = copy.readFromCopy(); row != null; row = copy.readFromCopy()) {
                out.write(row);
                longest = Math.max(longest, row.length);
              }
            } finally {
              // Or the connection could not even log the failure.
              while (copy.isActive() && copy.readFromCopy() != null) {}
            }
          }
          return longest;
        });
  }

  @Override
  public void runQuery(String sql, RowSink sink) {
    runQuery("set transaction read only", sql, sink);
  }

  @Override
  public void runSandboxedQuery(String sql, RowSink sink) {
    Matcher escape = WAY_OUT.matcher(sql);
    if (escape.find()) {
      throw Warehouse.outsideSandbox(escape.group());
    }
    // COPY and DO reach files too.
    if (!UserSql.of(sql).startsLikeQuery()) {
      throw Warehouse.notAQuery();
    }
    runQuery(PostgresConfinement.READ_ONLY, sql, sink);
  }

  private void runQuery(String setUp, String sql, RowSink sink) {
    try (JdbcSession reader = newSession()) {
      // A second statement could end the read-only transaction.
      if (reader.withConnection(
              unused ->
                  Parser.parseJdbcSql(
                          sql,
                          /* standardConformingStrings= */ true,
                          /* withParameters= */ false,
                          /* splitStatements= */ true,
                          /* isBatchedReWriteConfigured= */ false,
                          /* quoteReturningIdentifiers= */ false)
                      .size())
          != 1) {
        throw Warehouse.notAQuery();
      }
      reader.inTransaction(
          () -> {
            reader.execute(setUp);
            reader.stream(new Query(sql), sink);
            return sink;
          });
    }
  }

  @Override
  public synchronized void close() {
    try {
      session.close();
    } finally {
      if (stagingInstance != null) {
        stagingInstance.close();
      }
    }
  }
}
