package dev.starloom.engine.spark;

import static dev.starloom.engine.sql.Sql.literal;

import dev.starloom.engine.FileScanner;
import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.MaintenanceResult;
import dev.starloom.engine.RowSink;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.Warehouse.Access;
import dev.starloom.engine.WarehouseSession;
import dev.starloom.engine.WorkContext;
import dev.starloom.engine.WriteLocks;
import dev.starloom.engine.duckdb.DuckEngine;
import dev.starloom.engine.duckdb.DuckInstance;
import dev.starloom.engine.sql.Query;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.Failure;
import dev.starloom.project.Project;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A warehouse in one Iceberg catalog, worked by a Spark cluster. */
final class SparkWarehouse implements Warehouse {
  private final Project project;
  private final SparkUrl url;
  private final ThriftConnections connections;
  private final WriteLocks locks;
  private final DuckEngine duckDb;
  private final WorkContext context;
  private final SparkSession session;
  private final SparkScanner scanner;
  private @Nullable DuckInstance local;

  private enum FileAccess {
    ALLOWED,
    REFUSED
  }

  SparkWarehouse(
      Project project,
      ThriftConnections connections,
      WriteLocks locks,
      DuckEngine duckDb,
      WorkContext context) {
    this.connections = connections;
    this.locks = locks;
    this.duckDb = duckDb;
    this.context = context;
    this.project = project;
    this.url = SparkUrl.parse(project.warehouse().url()).orElseThrow();
    this.session = newSession();
    this.scanner = new SparkScanner(session, new SparkTasks(session));
  }

  Warehouse openFor(Access access) {
    if (access == Access.WRITE) {
      try {
        session.becomeWriter();
      } catch (Failure e) {
        close();
        throw e;
      }
    }
    return this;
  }

  @Override
  public WarehouseSession session() {
    return session;
  }

  @Override
  public SparkSession newSession() {
    return new SparkSession(
        project,
        new IcebergCatalog(connections.borrow(project, url, context), url),
        connections,
        locks,
        () -> local().newSession(context.uncancellable()));
  }

  private synchronized DuckInstance local() {
    if (local == null) {
      local = duckDb.startTemporary(project.zone(), context);
    }
    return local;
  }

  @Override
  public ScratchDatabase newScratchDatabase() {
    return local().newScratchDatabase(context);
  }

  @Override
  public Table bulkLoad(ScratchDatabase scratch, Table table) {
    WorkTables workTables = session.workTables();
    Table copy = workTables.sessionTable("batch");
    Path file = SharedStorage.create(workTables.folderOf(copy)).resolve("rows.parquet");
    try (JdbcSession copier = scratch.newSession()) {
      copier.execute("copy " + table + " to " + literal(file) + " (format parquet)");
    }
    workTables.requireSeen(copy, workTables.register(copy));
    return copy;
  }

  @Override
  public Optional<FileScanner> fileScanner() {
    return Optional.of(scanner);
  }

  @Override
  public void runQuery(String sql, RowSink sink) {
    runQuery(new SparkSqlText(sql), sink, FileAccess.ALLOWED);
  }

  @Override
  public void runSandboxedQuery(String sql, RowSink sink) {
    SparkSqlText text = new SparkSqlText(sql);
    text.sandboxEscape()
        .ifPresent(
            way -> {
              throw Warehouse.outsideSandbox(way);
            });
    runQuery(text, sink, FileAccess.REFUSED);
  }

  /** In the opener's session, so that all of a report's queries see one run. */
  private void runQuery(SparkSqlText text, RowSink sink, FileAccess files) {
    if (!text.isOneQuery()) {
      throw Warehouse.notAQuery();
    }
    synchronized (session) {
      session.execute("set spark.sql.runSQLOnFiles=" + (files == FileAccess.ALLOWED));
      session.execute("set spark.sql.thriftServer.incrementalCollect=true");
      // Between brackets, Spark's grammar takes nothing but a query.
      session.stream(new Query("(" + text.plain() + ")"), sink);
    }
  }

  @Override
  public boolean hasWriter() {
    try (FolderLock unused = session.storage().lock()) {
      return false;
    } catch (Failure takenOrOutOfReach) {
      return true;
    }
  }

  @Override
  public void requirePublished() {
    session.writer().requireNoCommitInDoubt();
  }

  @Override
  public List<MaintenanceResult> maintain() {
    return new IcebergMaintenance(
            session.iceberg(),
            session.writer(),
            session.storage(),
            project.cluster().snapshotRetention())
        .perform();
  }

  @Override
  public synchronized void close() {
    try {
      session.close();
    } finally {
      if (local != null) {
        local.close();
      }
    }
  }
}
