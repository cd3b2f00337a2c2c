package dev.starloom.run.log;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.CommittedRun;
import dev.starloom.engine.NamedRows;
import dev.starloom.engine.Row;
import dev.starloom.engine.RowSink;
import dev.starloom.engine.Session;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Sql;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.load.Relations;
import dev.starloom.plan.PlanRequest;
import dev.starloom.plan.catalog.StoredFormat;
import dev.starloom.project.Project;
import dev.starloom.project.spec.TableCheck;
import dev.starloom.run.RunReport;
import dev.starloom.run.StepReport;
import dev.starloom.warehouse.Warehouses;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The log of runs at one moment.
 *
 * @param killedRunId the run whose entry is still open though its process is gone, or 0
 */
public record RunHistory(Session session, int format, long killedRunId) {
  /** Reads the log, and whatever else its session is asked for, in one committed state. */
  public static <T> T read(Warehouses warehouses, Project project, Function<RunHistory, T> work) {
    try (Warehouse warehouse = warehouses.open(project, Warehouse.Access.READ)) {
      RunHistory history = of(warehouse);
      return warehouse.session().inSnapshot(() -> work.apply(history));
    }
  }

  /**
   * A run closes its entry before it lets the warehouse go. So one that was open before the
   * warehouse was seen without a writer, and is still open after that, was killed.
   */
  public static RunHistory of(Warehouse warehouse) {
    Session session = warehouse.session();
    int format = StoredFormat.versionOf(session);
    long open =
        format == 0
            ? 0
            : session
                .totals(Relations.where(StoredFormat.RUNS, RunLog.IS_OPEN), List.of("max(run_id)"))
                .get(0);
    return new RunHistory(session, format, open == 0 || warehouse.hasWriter() ? 0 : open);
  }

  /** One of Starloom's own tables, with today's columns. */
  public Relation table(Table table) {
    return StoredFormat.read(session, format, table);
  }

  /** The entries, with a killed run's as it will be closed. */
  public Relation runs() {
    if (killedRunId == 0) {
      return table(StoredFormat.RUNS);
    }
    return query(
        "select %s from %s as r",
        StoredFormat.columnsOf(StoredFormat.RUNS).stream()
            .map(
                column ->
                    RunLog.KILLED.containsKey(column)
                        ? "case when %s then %s else %s end as %3$s"
                            .formatted(
                                RunLog.isOpenUpTo(killedRunId),
                                RunLog.KILLED.get(column),
                                quote(column))
                        : quote(column))
            .collect(joining(", ")),
        table(StoredFormat.RUNS));
  }

  /** A run's entry, by column. */
  public Map<String, @Nullable Object> entry(long runId) {
    return entries("run_id = " + runId).stream()
        .findFirst()
        .orElseThrow(
            () ->
                Failure.of(
                    ErrorCode.UNKNOWN_RUN,
                    "There is no run " + runId + ". `starloom log` lists the runs."));
  }

  public LoggedRun run(long runId) {
    return LoggedRun.of(entry(runId));
  }

  private List<Map<String, @Nullable Object>> entries(String condition) {
    return NamedRows.of(
        sink ->
            session.stream(
                query("select * from %s as r where %s order by run_id desc", runs(), condition),
                sink));
  }

  /** For each thing that runs were asked to do, the last to end in each way. Newest first. */
  public List<LoggedRun> latestOfEachKind() {
    Relation latest =
        query(
            "select max(run_id) from %s as k where not %s group by status, schedule, selection, rebuilt, is_full, full_sources, flags, asked_as_of is null",
            runs(), RunLog.IS_OPEN);
    return entries("run_id in " + latest).stream().map(LoggedRun::of).toList();
  }

  /** The run that left the tables as they are. */
  public Optional<CommittedRun> lastCommitted() {
    return format == 0 ? Optional.empty() : CommittedRun.last(session);
  }

  /** Those of the names that the last run to try did not load, each with that run. */
  public Map<String, Long> leftBehind(Collection<String> names, List<LoggedRun> latest) {
    Map<String, Row> steps = new HashMap<>();
    session.stream(
        query(
            "select name, max(run_id), max(case when status = %s then run_id end) from %s as s group by name",
            literal(StepReport.Status.SUCCEEDED), table(StoredFormat.STEPS)),
        row -> steps.put(row.text(0), row));
    Map<String, Long> behind = new HashMap<>();
    for (String name : names) {
      Row last = steps.getOrDefault(name, new Row(List.of(name, 0, 0)));
      // A run that was refused or killed has no steps.
      Stream<Long> failed =
          latest.stream()
              .filter(
                  run ->
                      run.ended(RunReport.Status.FAILED)
                          && asksFor(run.options().planRequest(), name))
              .map(LoggedRun::runId);
      Stream.concat(failed, Stream.of(last.number(1)))
          .filter(runId -> runId > last.number(2))
          .forEach(runId -> behind.merge(name, runId, Math::max));
    }
    return behind;
  }

  /** Those of the checks that warned when they were last made, each with that run. */
  public Map<String, Long> warnings(Collection<TableCheck> checks) {
    Map<String, Long> warned = new TreeMap<>();
    if (!checks.isEmpty()) {
      session.stream(
          query(
              "select name, max(run_id) from %s as s where kind = %s and status <> %s group by name having max(run_id) = max(case when status = %s then run_id end)",
              table(StoredFormat.STEPS),
              literal(TableCheck.KIND),
              literal(StepReport.Status.SKIPPED),
              literal(StepReport.Status.WARNED)),
          row ->
              checks.stream()
                  .filter(check -> check.stepName().equals(row.text(0)))
                  .forEach(check -> warned.put(check.name(), row.number(1))));
    }
    return warned;
  }

  private static boolean asksFor(PlanRequest planRequest, String name) {
    return (planRequest.selected().isEmpty() && planRequest.rebuilt().isEmpty())
        || planRequest.selected().contains(name)
        || planRequest.rebuilt().contains(name);
  }

  /** The latest runs, newest first, with their totals. */
  public void list(int most, RowSink sink) {
    session.stream(
        query(
            """
            select r.run_id, r.status, date_trunc('second', r.as_of) as as_of, date_trunc('second', r.started_at) as started_at, r.duration_ms, s.rows_read, s.rows_inserted, s.rows_updated, s.rows_deleted, s.rows_rejected, r.schedule, r.release, r.title, r.error_code, split_part(r.error, chr(10), 1) as error
            from %s as r left join (
              select run_id, cast(sum(case when kind = 'source' then rows_read end) as bigint) as rows_read, %s, cast(sum(rows_rejected) as bigint) as rows_rejected
              from %s as t group by run_id) as s on s.run_id = r.run_id
            order by r.run_id desc limit %s
            """,
            runs(),
            Stream.of("rows_inserted", "rows_updated", "rows_deleted")
                .map(
                    column ->
                        "cast(sum(case when kind not in ('source', 'delivery') then "
                            + column
                            + " end) as bigint) as "
                            + column)
                .collect(joining(", ")),
            table(StoredFormat.STEPS),
            most),
        sink);
  }

  public void steps(long runId, RowSink sink) {
    List<String> columns =
        Stream.of(
                Stream.of("name", "kind", "status"),
                StepReport.COUNTS.stream().map(count -> "rows_" + count),
                Stream.of("duration_ms", "notes", "error"))
            .flatMap(names -> names)
            .toList();
    session.stream(
        query(
            "select %s from %s as s where run_id = %s order by step_no",
            Sql.names(columns), table(StoredFormat.STEPS), runId),
        sink);
  }

  /** The SQL that a run sent, for each step that the log has some of. */
  public Map<String, String> statements(long runId) {
    Map<String, String> byStep = new LinkedHashMap<>();
    session.stream(
        query(
            "select name, statements from %s as s where run_id = %s and statements is not null order by step_no",
            table(StoredFormat.STEPS), runId),
        row -> byStep.put(row.text(0), row.text(1)));
    return byStep;
  }
}
