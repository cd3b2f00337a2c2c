package dev.starloom.engine.duckdb;

import static dev.starloom.engine.sql.Sql.literal;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.RowSink;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.SyntaxTree;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.Warehouse.Access;
import dev.starloom.engine.WarehouseCopies;
import dev.starloom.engine.WarehouseSession;
import dev.starloom.engine.WorkContext;
import dev.starloom.engine.WriteLocks;
import dev.starloom.engine.sql.Query;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A warehouse in one DuckDB file. The operating system's lock on it dies with its process. */
final class DuckWarehouse implements Warehouse {

  /** Pinned so that DuckDB 1.5 clients and BI tools can open the file. */
  static final String STORAGE_VERSION = "v1.5.0";

  static final String CATALOG = "warehouse";

  private static final int MOST_RUNS_PER_VACUUM = 16;

  /** Until then, each run adds a row group to each table, which takes 256 KB at least. */
  private static final int MOST_SMALL_ROW_GROUPS = 256;

  private static final Pattern LOCK_HOLDER = Pattern.compile("\\(PID (\\d+)\\)");

  private final DuckInstance instance;
  private final JdbcSession session;
  private final @Nullable Path file;
  private final WriteLocks locks;
  private boolean isHolder;

  /** It has no tables until {@link #attach} or {@link #attachMemory}. */
  DuckWarehouse(DuckInstance instance, @Nullable Path file, WriteLocks locks, WorkContext context) {
    this.instance = instance;
    this.file = file;
    this.locks = locks;
    this.session = instance.newSession(context);
  }

  DuckWarehouse attach(Access access) {
    return closedOnFailure(() -> attachFile(requireNonNull(file), access));
  }

  DuckWarehouse attachMemory() {
    return closedOnFailure(
        () -> session.execute("attach ':memory:' as " + CATALOG + "; use " + CATALOG));
  }

  private DuckWarehouse closedOnFailure(Runnable attaching) {
    try {
      attaching.run();
      return this;
    } catch (Failure e) {
      close();
      throw e;
    }
  }

  private void attachFile(Path file, Access access) {
    if (access == Access.WRITE) {
      locks.claim(file);
      isHolder = true;
    } else {
      locks.requireFree(file);
    }
    try {
      attachIn(session, file);
    } catch (Failure e) {
      session.cancellation().check();
      Matcher other = LOCK_HOLDER.matcher(e.causeMessage());
      throw other.find()
          ? WriteLocks.busy(describe(Long.parseLong(other.group(1)))).causedBy(e)
          : e.reworded(message -> "Cannot open the warehouse: " + message);
    }
    if (isHolder) {
      removeLeftoversBeside(instance.scratch());
    }
  }

  private void attachIn(JdbcSession any, Path file) {
    any.execute(attaching(file, isHolder ? Access.WRITE : Access.READ));
  }

  /** SQL that makes a file the session's warehouse. */
  static String attaching(Path file, Access access) {
    String options =
        access == Access.WRITE ? "storage_version " + literal(STORAGE_VERSION) : "read_only";
    return "attach if not exists %s as %s (type duckdb, %s); use %2$s"
        .formatted(literal(file), CATALOG, options);
  }

  private static String describe(long pid) {
    Optional<ProcessHandle.Info> info = ProcessHandle.of(pid).map(ProcessHandle::info);
    return "process "
        + pid
        + info.flatMap(ProcessHandle.Info::command)
            .map(command -> " (" + Path.of(command).getFileName() + ")")
            .orElse("")
        + info.flatMap(ProcessHandle.Info::user).map(user -> " of " + user).orElse("")
        + info.flatMap(ProcessHandle.Info::startInstant)
            .map(start -> ", since " + start.truncatedTo(ChronoUnit.SECONDS))
            .orElse("");
  }

  /** With the lock held, any other scratch folder is that of a run that was killed. */
  private static void removeLeftoversBeside(Path scratch) {
    try (Stream<Path> folders = Files.list(Files.createDirectories(scratch).getParent())) {
      folders.filter(folder -> !folder.equals(scratch)).forEach(DuckInstance::deleteTree);
    } catch (IOException e) {
      throw JdbcSession.failure(e);
    }
  }

  static Path scratchBeside(Path file) {
    return file.resolveSibling(file.getFileName() + ".tmp");
  }

  @Override
  public JdbcSession session() {
    return session;
  }

  @Override
  public JdbcSession newSession() {
    return newSession(session.context());
  }

  JdbcSession newSession(WorkContext context) {
    JdbcSession another = instance.newSession(context);
    try {
      if (isHolder && file != null) {
        enter(another, file);
      } else {
        another.execute("use " + CATALOG);
      }
      return another;
    } catch (Failure e) {
      another.close();
      throw e;
    }
  }

  /**
   * After a checkpoint that failed, as on a full disk, DuckDB refuses the file until it is
   * reopened.
   */
  private synchronized void enter(JdbcSession another, Path file) {
    try {
      another.execute(
          "use " + CATALOG + "; from duckdb_schemas() where database_name = " + literal(CATALOG));
    } catch (Failure e) {
      another.cancellation().check();
      another.execute("use memory; detach database if exists " + CATALOG);
      attachIn(another, file);
    }
  }

  /**
   * At each checkpoint, DuckDB would compress every table's last row group again to add a few rows
   * to it. Many runs' rows are added for the same price.
   */
  @Override
  public void prepareForRun(long runId, int tables) {
    int runs = Math.min(MOST_RUNS_PER_VACUUM, 1 + MOST_SMALL_ROW_GROUPS / (tables + 1));
    if (runId % runs != 0) {
      session.execute("set max_vacuum_tasks = 0");
    }
  }

  /** Nobody else can open a file that has one. */
  @Override
  public boolean hasWriter() {
    return isHolder;
  }

  @Override
  public ScratchDatabase newScratchDatabase() {
    return newScratchDatabase(session.context());
  }

  ScratchDatabase newScratchDatabase(WorkContext context) {
    return instance.newScratchDatabase(context);
  }

  @Override
  public Optional<WarehouseCopies> copies() {
    return copiesThrough(session);
  }

  Optional<WarehouseCopies> copiesThrough(WarehouseSession copier) {
    return Optional.ofNullable(file).map(own -> new DuckCopies(own, copier));
  }

  @Override
  public Table bulkLoad(ScratchDatabase scratch, Table table) {
    return table;
  }

  @Override
  public void runQuery(String sql, RowSink sink) {
    try (JdbcSession reader = newSession()) {
      SyntaxTree.ofQuery(reader, sql);
      streamUserSql(reader, sql, sink);
    }
  }

  @Override
  public void runSandboxedQuery(String sql, RowSink sink) {
    runSandboxedQuery(sql, sink, session.context());
  }

  void runSandboxedQuery(String sql, RowSink sink, WorkContext context) {
    try (JdbcSession reader = newSession(context)) {
      reader.execute("begin transaction read only");
      QuerySandbox.check(reader, SyntaxTree.ofQuery(reader, sql));
      streamUserSql(reader, sql, sink);
    }
  }

  /**
   * The driver drops the message of an error that comes before the first row, and then refuses the
   * connection. So the query is run again on another, in the way that keeps it.
   */
  private void streamUserSql(JdbcSession reader, String sql, RowSink sink) {
    try {
      reader.stream(new Query(sql), sink);
    } catch (Failure e) {
      if (e.causeMessage().endsWith("Invalid result set")) {
        try (JdbcSession again = newSession(reader.context())) {
          again.execute("begin transaction read only");
          DuckChunks.drain(again, sql);
        }
      }
      throw e;
    }
  }

  @Override
  public void close() {
    try {
      session.close();
      instance.close();
    } finally {
      if (isHolder && file != null) {
        // Only if it is empty: the next run may have its folder there already.
        boolean unused = scratchBeside(file).toFile().delete();
        locks.release(file);
      }
    }
  }
}
