package dev.starloom.run;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.literal;
import static dev.starloom.engine.Sql.names;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Hold;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Row;
import dev.starloom.engine.RowSink;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.WarehouseSession;
import dev.starloom.engine.Warehouses;
import dev.starloom.load.Relations;
import dev.starloom.plan.Intent;
import dev.starloom.plan.StoredFormat;
import dev.starloom.project.Failure;
import dev.starloom.project.Project;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a warehouse: a user's query, the run log and the rejects. */
public record Records(Project project) {
  public void ask(String sql, RowSink sink) {
    try (Warehouse warehouse = Warehouses.open(project, Warehouse.Access.READ)) {
      boolean isSetUp = StoredFormat.isPresent(warehouse.session());
      try {
        if (Hold.isOn(project)) {
          warehouse.askConfined(sql, sink);
        } else {
          warehouse.ask(sql, sink);
        }
      } catch (Failure e) {
        throw isSetUp && PastRuns.read(warehouse.session()).lastCommitted().isPresent()
            ? e
            : e.reworded(message -> message + "\nNothing has been loaded yet: try `starloom run`.");
      }
    }
  }

  /** The latest runs, newest first, with their totals. */
  public void runs(int most, RowSink sink) {
    read(
        query(
            """
            select r.run_id, r.status, date_trunc('second', r.as_of) as as_of, date_trunc('second', r.started_at) as started_at, r.duration_ms, s.rows_read, s.rows_inserted, s.rows_updated, s.rows_deleted, s.rows_rejected, r.schedule, r.release, split_part(r.error, chr(10), 1) as error
            from %s as r left join (
              select run_id, cast(sum(case when kind = 'source' then rows_read end) as bigint) as rows_read, %s, cast(sum(rows_rejected) as bigint) as rows_rejected
              from %s group by run_id) as s on s.run_id = r.run_id
            order by r.run_id desc limit %s
            """,
            StoredFormat.RUNS,
            Stream.of("rows_inserted", "rows_updated", "rows_deleted")
                .map(
                    column ->
                        "cast(sum(case when kind <> 'source' then "
                            + column
                            + " end) as bigint) as "
                            + column)
                .collect(joining(", ")),
            StoredFormat.STEPS,
            most),
        null,
        sink);
  }

  public void steps(long runId, RowSink sink) {
    List<String> columns =
        Relations.minus(
            StoredFormat.columnsOf(StoredFormat.STEPS), List.of("run_id", "step_no", "has_news"));
    read(
        query(
            "select %s from %s where run_id = %s order by step_no",
            names(columns), StoredFormat.STEPS, runId),
        runId,
        sink);
  }

  /** The rejects of one run, by default the latest that had any; of one source, if it is named. */
  public void rejects(@Nullable Long runId, @Nullable String source, RowSink sink) {
    rejects("run_id, source, file, line, cell, column_name, reason, raw", runId, source, sink);
  }

  void rejects(String columns, @Nullable Long runId, @Nullable String source, RowSink sink) {
    String ofSource =
        source == null ? "true" : "source = " + literal(source.toLowerCase(Locale.ROOT));
    String run =
        runId == null
            ? "(select max(run_id) from " + StoredFormat.REJECTS + " where " + ofSource + ")"
            : literal(runId);
    read(
        query(
            "select %s from %s where run_id = %s and %s order by source, file nulls last, line nulls last",
            columns, StoredFormat.REJECTS, run, ofSource),
        runId,
        sink);
  }

  /** What a logged run was asked to load. */
  public RunOptions optionsOf(long runId) {
    List<Row> found = new ArrayList<>();
    read(
        query(
            "select selection, is_full, full_sources, schedule from %s where run_id = %s",
            StoredFormat.RUNS, runId),
        runId,
        found::add);
    Row run = found.stream().findFirst().orElseThrow(() -> unknownRun(runId));
    Function<Integer, Set<String>> listed =
        column -> run.get(column) == null ? Set.of() : Set.of(run.text(column).split(",", -1));
    Intent intent =
        new Intent(listed.apply(0), Set.of(), run.isTrue(1), Set.of(), listed.apply(2), Map.of());
    return new RunOptions(intent, null, Set.of(), (String) run.get(3), null);
  }

  private static Failure unknownRun(long runId) {
    return Failure.ofProject(
        "UNKNOWN_RUN", "There is no run " + runId + ". `starloom log` lists the runs.");
  }

  private void read(Relation rows, @Nullable Long runId, RowSink sink) {
    try (Warehouse warehouse = Warehouses.open(project, Warehouse.Access.READ)) {
      WarehouseSession session = warehouse.session();
      if (!StoredFormat.isPresent(session)) {
        // Before the first run the log is empty, not missing.
        sink.start(List.of());
        return;
      }
      if (runId != null
          && session.first(Relations.where(StoredFormat.RUNS, "run_id = " + runId)).isEmpty()) {
        throw unknownRun(runId);
      }
      // Outside a transaction, PostgreSQL's driver would hold every row in memory.
      session.inSnapshot(
          () -> {
            session.stream(rows, sink);
            return sink;
          });
    }
  }
}
