package dev.starloom.engine.spark;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.literal;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.CountedRows;
import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.Row;
import dev.starloom.engine.duckdb.DuckInstance;
import dev.starloom.engine.sql.Dialect;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A session's work tables, as Parquet files in the shared folder. Spark's own cache would not do:
 * it is filled anew when a table that it was read from changes. Only the files' footers are read
 * here.
 */
final class WorkTables {
  /** {@code monotonically_increasing_id} has a row's place in its task in this many low bits. */
  private static final int PLACE_BITS = 33;

  private final IcebergCatalog iceberg;
  private final SharedStorage storage;
  private final Supplier<Path> folder;
  private final Supplier<JdbcSession> footerReader;
  private final Map<Table, Long> counts = new HashMap<>();
  private final List<Table> ofTransaction = new ArrayList<>();
  private int nameCount;

  WorkTables(
      IcebergCatalog iceberg,
      SharedStorage storage,
      Supplier<Path> folder,
      Supplier<JdbcSession> footerReader) {
    this.iceberg = iceberg;
    this.storage = storage;
    this.folder = folder;
    this.footerReader = footerReader;
  }

  /** A name for a table that lasts as long as the session. */
  Table sessionTable(String label) {
    return Table.model(Markers.PREFIX + ++nameCount + "_" + label);
  }

  /** A name for a table that lasts until {@link #endTransaction}. */
  Table transactionTable(String label) {
    Table table = sessionTable(label);
    ofTransaction.add(table);
    return table;
  }

  Optional<CountedRows> known(Relation rows) {
    return Optional.ofNullable(counts.get(rows)).map(count -> new CountedRows(rows, count));
  }

  /** Hadoop takes a name that starts with an underscore for a hidden one. */
  Path folderOf(Table table) {
    return folder.get().resolve("t" + table.name());
  }

  /** The statement that writes a query's rows, for {@link #register}. */
  String printStore(Table table, Relation rows) {
    return "insert overwrite directory "
        + literal(storage.urlOf(folderOf(table)))
        + " using parquet\n"
        + rows.select();
  }

  /** Makes the files in a table's folder readable under its name, and counts their rows. */
  long register(Table table) {
    try (JdbcSession footers = footerReader.get()) {
      long count =
          footers
              .totals(
                  query("select num_rows from parquet_file_metadata(%s)", filesOf(table)),
                  List.of("sum(num_rows)"))
              .get(0);
      List<Column> columns = footers.describe(inStaging(table));
      Dialect dialect = iceberg.server().dialect();
      boolean areTypesKnown =
          columns.stream().noneMatch(column -> column.type() instanceof ColumnType.Native);
      if (count == 0 && areTypesKnown) {
        // Spark then plans no work for what is joined with it.
        view(table, dialect.emptyRelation(columns));
      } else {
        // Stated, because Spark would start a job to find them.
        String schema =
            columns.stream()
                .map(column -> SparkSqlText.name(column.name()) + " " + dialect.name(column.type()))
                .collect(joining(", ", " (", ")"));
        iceberg.run(
            "create or replace temporary view "
                + SparkSqlText.name(table.name())
                + (areTypesKnown ? schema : "")
                + " using parquet options (path "
                + SparkSqlText.text(storage.urlOf(folderOf(table)))
                + ")");
      }
      counts.put(table, count);
      return count;
    } catch (Failure e) {
      throw e.is(ErrorCode.SQL_FAILED) ? SharedStorage.unusable(storage.root(), e) : e;
    }
  }

  /** For files that this machine wrote: a mount may upload them late, and Spark then finds none. */
  void requireSeen(Table table, long written) {
    if (written == 0) {
      return;
    }
    long seen =
        iceberg.rows("select count(*) from " + SparkSqlText.name(table.name())).get(0).number(0);
    if (seen != written) {
      throw Failure.of(
          ErrorCode.NOT_SHARED,
          "The cluster finds %d of the %d rows that this machine wrote to %s. The shared folder must show new files at once."
              .formatted(seen, written, storage.urlOf(folderOf(table))));
    }
  }

  /** Gives rows a name that lasts, and notes their count. */
  Table name(CountedRows rows) {
    Table table = sessionTable("rows");
    view(table, rows.rows());
    counts.put(table, rows.count());
    return table;
  }

  /** A stored table's rows, for DuckDB to read. */
  Relation inStaging(Table table) {
    return query("select * from read_parquet(%s, hive_partitioning = false)", filesOf(table));
  }

  private String filesOf(Table table) {
    return literal(folderOf(table).resolve("*.parquet"));
  }

  private void view(Table table, Relation rows) {
    iceberg.run(
        "create or replace temporary view "
            + SparkSqlText.name(table.name())
            + " as "
            + new SparkSqlText(rows.select()).toSparkSql(name -> Optional.empty()));
  }

  /** The rows with numbers that each task gives by itself, for {@link #closeGaps}. */
  static Relation withTaskNumbers(Relation rows) {
    return query(
        "select *, monotonically_increasing_id() as %s from %s as n", Markers.NUMBER, rows);
  }

  /** Moves each task's numbers down to follow those of the task before, which takes no sort. */
  CountedRows closeGaps(CountedRows stored) {
    Table table = (Table) stored.rows();
    if (stored.isEmpty()) {
      return stored;
    }
    long place = (1L << PLACE_BITS) - 1;
    List<Long> firsts = new ArrayList<>();
    long next = 1;
    try (JdbcSession footers = footerReader.get()) {
      for (Row task :
          footers.rows(
              query(
                  """
          select cast(stats_max_value as bigint) >> %s, max(cast(stats_max_value as bigint) & %s) + 1
          from parquet_metadata(%s) where path_in_schema = %s and row_group_num_rows > 0 group by 1 order by 1
          """,
                  PLACE_BITS, place, filesOf(table), literal(Markers.NUMBER)))) {
        firsts.addAll(Collections.nCopies((int) task.number(0) + 1 - firsts.size(), next));
        next += task.number(1);
      }
    }
    if (next != stored.count() + 1) {
      throw new IllegalStateException(
          "Spark gave " + (next - 1) + " numbers to " + stored.count() + " rows");
    }
    Table numbered = transactionTable("numbered");
    view(
        numbered,
        query(
            "select * except (%1$s), array(%2$s)[cast(shiftright(%1$s, %3$s) as int)] + (%1$s & %4$s) as %1$s from %5$s",
            Markers.NUMBER,
            firsts.stream().map(first -> first + "L").collect(joining(", ")),
            PLACE_BITS,
            place,
            table));
    counts.put(numbered, stored.count());
    return new CountedRows(numbered, stored.count());
  }

  void endTransaction() {
    ofTransaction.forEach(
        table -> {
          counts.remove(table);
          DuckInstance.deleteTree(folderOf(table));
        });
    ofTransaction.clear();
  }
}
