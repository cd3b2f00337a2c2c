package dev.starloom.engine.spark;

import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.engine.sql.Sql.names;

import dev.starloom.engine.CountedRows;
import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.Row;
import dev.starloom.engine.RowSink;
import dev.starloom.engine.SqlListener;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.WarehouseSession;
import dev.starloom.engine.WorkContext;
import dev.starloom.engine.WriteLocks;
import dev.starloom.engine.duckdb.DuckInstance;
import dev.starloom.engine.sql.Dialect;
import dev.starloom.engine.sql.Query;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Statement.CreateWorkTable;
import dev.starloom.engine.sql.Statement.Delete;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.project.Project;
import dev.starloom.type.Column;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A session on Spark, to which {@link BranchTransaction} and {@link ConsistentReader} give what
 * Spark lacks.
 */
final class SparkSession implements WarehouseSession {
  static final String READER_FOLDER = "reader_";

  private static final String WRITE_MARK = "starloom.write";

  private final Project project;
  private final ThriftConnections connections;
  private final IcebergCatalog iceberg;

  private final SharedStorage storage;
  private final ConsistentReader reader;
  private final TableNameResolver tableNames;
  private final WorkTables workTables;
  private @Nullable ExclusiveWriter writer;
  private @Nullable BranchTransaction transaction;

  private @Nullable Path folder;
  private boolean isInTransaction;
  private boolean hasWritten;
  private boolean isClosed;

  SparkSession(
      Project project,
      IcebergCatalog iceberg,
      ThriftConnections connections,
      WriteLocks locks,
      Supplier<JdbcSession> footerReader) {
    this.iceberg = iceberg;
    this.connections = connections;
    this.project = project;
    storage = new SharedStorage(project, iceberg, locks);
    tableNames = new TableNameResolver(iceberg);
    reader = new ConsistentReader(iceberg, tableNames);
    workTables = new WorkTables(iceberg, storage, this::folder, footerReader);
  }

  /** Takes the warehouse until this session is closed. */
  void becomeWriter() {
    folder = writer().folder();
    tableNames.enterNamespace();
  }

  IcebergCatalog iceberg() {
    return iceberg;
  }

  SharedStorage storage() {
    return storage;
  }

  WorkTables workTables() {
    return workTables;
  }

  ExclusiveWriter writer() {
    if (writer == null) {
      hasWritten = true;
      writer = ExclusiveWriter.take(iceberg, storage);
    }
    return writer;
  }

  private Path folder() {
    if (folder == null) {
      folder = storage.root().resolve(READER_FOLDER + SharedStorage.newId());
    }
    return folder;
  }

  private BranchTransaction transaction() {
    if (transaction == null) {
      transaction = new BranchTransaction(iceberg, writer());
    }
    return transaction;
  }

  private VisibleTables versions() {
    return writer == null ? reader.snapshot() : transaction();
  }

  @Override
  public Dialect dialect() {
    return iceberg.server().dialect();
  }

  /** Without those by which commits are made. */
  @Override
  public List<Table> tablesIn(String schema) {
    return iceberg.tablesBeside(new Table(schema, "")).stream()
        .filter(
            table ->
                !table.name().startsWith(CommitPointer.PREFIX)
                    && !table.name().startsWith(CommitPublisher.TRASH))
        .filter(this::exists)
        .toList();
  }

  @Override
  public boolean exists(Table table) {
    return versions().has(table);
  }

  @Override
  public void stream(Relation query, RowSink sink) {
    consistently(
        query.select(),
        (sql, confirm) ->
            iceberg.server().stream(
                new Query(sql),
                new RowSink() {
                  @Override
                  public void start(List<Column> columns) {
                    confirm.run();
                    sink.start(columns);
                  }

                  @Override
                  public void accept(Row row) {
                    sink.accept(row);
                  }

                  @Override
                  public boolean wantsMore() {
                    return sink.wantsMore();
                  }
                }));
  }

  @Override
  public List<Column> describe(Relation query) {
    List<Column> found = new ArrayList<>();
    consistently(
        query.select(),
        (sql, confirm) -> {
          List<Column> columns = iceberg.server().describe(new Query(sql));
          confirm.run();
          found.addAll(columns);
        });
    return List.copyOf(found);
  }

  /** Runs a statement that changes no stored table, as {@link ConsistentReader#run} describes. */
  private void consistently(String sql, BiConsumer<String, Runnable> call) {
    SparkSqlText text = new SparkSqlText(sql);
    if (writer != null) {
      call.accept(tableNames.resolve(text, transaction()).sql(), () -> {});
    } else {
      reader.run(text, !isInTransaction, call);
    }
  }

  @Override
  public Table workTable(String label) {
    return workTables.transactionTable(label);
  }

  @Override
  public CountedRows materialize(String label, Relation rows) {
    return workTables.known(rows).orElseGet(() -> WarehouseSession.super.materialize(label, rows));
  }

  @Override
  public long count(Relation rows) {
    return workTables
        .known(rows)
        .map(CountedRows::count)
        .orElseGet(() -> WarehouseSession.super.count(rows));
  }

  /** Asks a stored table's list of files first, since a probe would open one of any month. */
  @Override
  public boolean hasRows(Relation rows) {
    return (writer != null && rows instanceof Table table && transaction().listsRows(table))
        || WarehouseSession.super.hasRows(rows);
  }

  @Override
  public CountedRows numbered(Relation rows, List<String> order) {
    return workTables.closeGaps(materialize("unnumbered", WorkTables.withTaskNumbers(rows)));
  }

  @Override
  public long execute(String sql) {
    iceberg.run(new SparkSqlText(sql).toSparkSql(name -> Optional.empty()));
    return 0;
  }

  @Override
  public void execute(Statement statement) {
    if (statement instanceof CreateWorkTable create) {
      consistently(
          workTables.printStore(create.table(), create.rows()),
          (sql, confirm) -> {
            iceberg.run(sql);
            confirm.run();
          });
      workTables.register(create.table());
    } else if (statement instanceof Statement.Analyze
        || statement instanceof Statement.CreateIndex
        || statement instanceof Statement.ForbidNulls) {
      return;
    } else if (isInTransaction) {
      change(statement);
    } else {
      inTransaction(
          () -> {
            change(statement);
            return statement;
          });
    }
  }

  private void change(Statement statement) {
    Table table = SparkDialect.tableWrittenBy(statement).orElse(null);
    if (table == null) {
      transaction().define(statement);
      tableNames.forgetColumns();
      return;
    }
    boolean isLogWrite =
        writer == null
            && Warehouse.LOG_TABLES.contains(table)
            && reader.snapshot().isPublished(table);
    String target = isLogWrite ? iceberg.nameOf(table) : transaction().targetFor(table);
    iceberg.run(
        tableNames
            .resolve(new SparkSqlText(SparkDialect.printRowChange(statement, target)), versions())
            .sql());
  }

  /** One job instead of two, which also leaves one file and no deletes to read. */
  @Override
  public void replaceValues(Table table, List<String> columns, List<? extends List<?>> rows) {
    execute(
        "insert overwrite "
            + transaction().targetFor(table)
            + " ("
            + names(columns)
            + ") "
            + Query.values(rows).select());
  }

  /** Spark tells no counts, but Iceberg notes the rows that each snapshot adds. */
  @Override
  public long write(Statement statement) {
    if (statement instanceof CreateWorkTable create) {
      execute(statement);
      return count(create.table());
    }
    if (statement instanceof Delete delete) {
      long count = count(delete.matchingRows());
      if (count > 0) {
        execute(statement);
      }
      return count;
    }
    Table table = SparkDialect.tableWrittenBy(statement).orElseThrow();
    String mark = writer().uniqueName();
    iceberg.run("set `spark.sql.iceberg.snapshot-property." + WRITE_MARK + "`=" + mark);
    execute(statement);
    List<Row> snapshots =
        iceberg.rows(
            "select try_element_at(summary, 'added-records') from "
                + iceberg.nameOf(transaction().holderOf(table))
                + ".snapshots where try_element_at(summary, "
                + literal(WRITE_MARK)
                + ") = "
                + literal(mark));
    if (snapshots.isEmpty() && statement instanceof Statement.Insert) {
      throw Failure.of(
          ErrorCode.OLD_ICEBERG,
          "This Iceberg cannot mark its snapshots. Starloom is tested with Iceberg 1.12.");
    }
    return snapshots.stream()
        .mapToLong(row -> Long.parseLong(Objects.toString(row.get(0), "0")))
        .sum();
  }

  /** A reader that changes more than log tables is the writer until the end of that transaction. */
  @Override
  public <T> T inTransaction(Supplier<T> work) {
    boolean wasWriter = writer != null;
    isInTransaction = true;
    transaction = null;
    reader.forget();
    try {
      T result = work.get();
      Optional.ofNullable(transaction).ifPresent(BranchTransaction::commit);
      return result;
    } catch (RuntimeException | Error e) {
      Optional.ofNullable(transaction).ifPresent(BranchTransaction::rollBack);
      throw e;
    } finally {
      isInTransaction = false;
      transaction = null;
      reader.forget();
      tableNames.forgetColumns();
      workTables.endTransaction();
      if (!wasWriter) {
        release();
      }
    }
  }

  @Override
  public <T> T inSnapshot(Supplier<T> work) {
    return inTransaction(work);
  }

  @Override
  public void listen(SqlListener listener) {
    iceberg.server().listen(listener);
  }

  @Override
  public WorkContext context() {
    return iceberg.server().context();
  }

  @Override
  public void runUnder(WorkContext context) {
    iceberg.server().runUnder(context);
  }

  private void release() {
    if (writer != null) {
      writer.close();
      writer = null;
    }
  }

  @Override
  public void close() {
    try {
      // Work tables and a writer's settings would pass to the connection's next user.
      if (!isClosed && folder == null && !hasWritten) {
        tableNames.dropViews();
        connections.giveBack(project, iceberg.server());
      } else if (!isClosed) {
        ThriftConnections.hangUp(iceberg.server());
      }
    } catch (Failure broken) {
      ThriftConnections.hangUp(iceberg.server());
    } finally {
      isClosed = true;
      Optional.ofNullable(folder).ifPresent(DuckInstance::deleteTree);
      release();
    }
  }
}
