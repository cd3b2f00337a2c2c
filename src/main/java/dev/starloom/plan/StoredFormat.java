package dev.starloom.plan;

import static java.util.Objects.requireNonNull;

import dev.starloom.engine.Session;
import dev.starloom.engine.Statement.CreateSchema;
import dev.starloom.engine.Statement.CreateTable;
import dev.starloom.engine.Table;
import dev.starloom.project.Column;
import dev.starloom.project.ColumnType;
import dev.starloom.project.Failure;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Starloom's own tables in a warehouse. A change to them needs a new version and a migration. */
public final class StoredFormat {
  public static final int VERSION = 1;

  private static final Map<Table, List<Column>> TABLES = new LinkedHashMap<>();

  public static final Table FORMAT = declare("format", "version int");
  public static final Table MODELS =
      declare(
          "models",
          "name text, kind text, key_columns text, logic text, last_key bigint, kept_from date,"
              + " outlives_input boolean, is_stale boolean");
  public static final Table COLUMNS =
      declare(
          "model_columns",
          "model text, part text, table_schema text, table_name text, position int, name text, type"
              + " text, tracking text, logic text");
  public static final Table SOURCE_STATE =
      declare("source_state", "source text, name text, value text");
  public static final Table RUNS =
      declare(
          "runs",
          "run_id bigint, status text, as_of timestamp, as_of_utc timestamp, timezone text,"
              + " started_at timestamp, finished_at timestamp, duration_ms bigint, error text,"
              + " schedule text, release text, selection text, is_full boolean, full_sources text");
  public static final Table STEPS =
      declare(
          "steps",
          "run_id bigint, step_no int, name text, kind text, status text, rows_read bigint,"
              + " rows_inserted bigint, rows_updated bigint, rows_unchanged bigint, rows_deleted"
              + " bigint, rows_rejected bigint, duration_ms bigint, notes text, error text,"
              + " has_news boolean");
  public static final Table REJECTS =
      declare(
          "rejects",
          "run_id bigint, source text, file text, line bigint, cell text, column_name text, reason"
              + " text, raw text, cells text");
  public static final Table SCHEDULES =
      declare("schedules", "name text, handled_until_utc timestamp");
  public static final Table ALERTS =
      declare(
          "alerts",
          "raised_at timestamp, kind text, subject text, run_id bigint, message text, undelivered"
              + " text");
  public static final Table RELEASES =
      declare(
          "releases",
          "run_id bigint, environment text, version text, action text, deployed_at timestamp,"
              + " deployed_by text, checksum text, files text");

  private StoredFormat() {}

  private static Table declare(String name, String columns) {
    Table table = Table.internal(name);
    TABLES.put(
        table,
        Arrays.stream(columns.split(", ", -1))
            .map(each -> each.split(" ", 2))
            .map(parts -> new Column(parts[0], ColumnType.parse(parts[1])))
            .toList());
    return table;
  }

  public static List<String> columnsOf(Table table) {
    return Column.namesOf(requireNonNull(TABLES.get(table)));
  }

  /** Whether a run has set this warehouse up. One that a later release wrote is refused. */
  public static boolean isPresent(Session session) {
    if (!session.exists(FORMAT)) {
      return false;
    }
    long version = session.first(FORMAT).map(row -> row.number(0)).orElse(0L);
    if (version > VERSION) {
      throw Failure.ofProject(
          "NEWER_FORMAT",
          "This warehouse has format "
              + version
              + ", from a later Starloom; this one knows up to "
              + VERSION
              + ". Upgrade Starloom. Nothing was changed.");
    }
    return true;
  }

  public static void create(Session session) {
    Table.SCHEMAS.stream()
        .filter(schema -> !schema.isEmpty())
        .forEach(schema -> session.execute(new CreateSchema(schema)));
    TABLES.forEach((table, columns) -> session.execute(new CreateTable(table, columns)));
    session.insertValues(FORMAT, columnsOf(FORMAT), List.of(List.of(VERSION)));
  }
}
