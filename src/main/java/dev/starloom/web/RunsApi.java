package dev.starloom.web;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.web.Route.Permission.OPERATOR;
import static dev.starloom.web.Route.Permission.TABLES;

import dev.starloom.browse.ModelGraph;
import dev.starloom.browse.TableStatuses;
import dev.starloom.browse.TrialRun;
import dev.starloom.engine.NamedRows;
import dev.starloom.engine.Row;
import dev.starloom.engine.RowSink;
import dev.starloom.engine.sql.Query;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Permit;
import dev.starloom.plan.PlanRequest;
import dev.starloom.plan.catalog.StoredFormat;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Report;
import dev.starloom.report.export.CsvReport;
import dev.starloom.run.Progress;
import dev.starloom.run.RunOptions;
import dev.starloom.run.diff.RunDiff;
import dev.starloom.run.execute.Runner;
import dev.starloom.run.inspect.ProjectInspector;
import dev.starloom.run.log.LoggedRun;
import dev.starloom.schedule.LoadJob;
import dev.starloom.schedule.LoggedAlert;
import dev.starloom.schedule.ProjectService;
import dev.starloom.type.Column;
import io.javalin.http.HttpStatus;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The overview, the run log, and the jobs that make runs. */
final class RunsApi {
  private static final int MOST_LISTED = 10_000;

  private final ProjectService service;
  private final Supplier<ModelGraph> model;
  private final TableStatuses tables = new TableStatuses();

  /** A schedule's load, or one like {@code starloom run}'s. */
  record StartBody(
      @Nullable String schedule,
      boolean full,
      @Nullable List<String> select,
      boolean allowDeletes,
      boolean keepGoing) {
    boolean hasSettings() {
      return full || select != null || allowDeletes || keepGoing;
    }
  }

  /** A run to take back. */
  record DiffBody(boolean full) {}

  /** What a run may do when it is repeated, beyond what it might the first time. */
  record RetryBody(@Nullable List<String> allow, boolean allowDeletes) {}

  RunsApi(ProjectService service, Supplier<ModelGraph> model) {
    this.model = model;
    this.service = service;
  }

  List<Route> routes() {
    return List.of(
        Route.get(
            "/api/overview",
            TABLES,
            exchange -> service.history(log -> Overview.of(service, tables, model, log))),
        Route.get("/api/runs", TABLES, exchange -> runs(exchange.count("limit", 100, MOST_LISTED))),
        Route.post("/api/runs", OPERATOR, this::start),
        Route.get("/api/runs/{id}", TABLES, exchange -> run(exchange.id())),
        Route.post("/api/runs/{id}/retry", OPERATOR, this::retry),
        Route.get("/api/runs/{id}/sql", TABLES, exchange -> statements(exchange.id())),
        Route.get("/api/runs/{id}/rejects", TABLES, this::rejects),
        Route.get(
            "/api/plan",
            TABLES,
            exchange ->
                new ProjectInspector(service.warehouses(), service.project(), service.clock())
                    .preview(PlanRequest.ORDINARY)),
        Route.post("/api/diff", OPERATOR, this::diff),
        Route.get("/api/jobs", TABLES, exchange -> jobs()),
        Route.get("/api/jobs/{id}", TABLES, exchange -> job(exchange).status()),
        Route.post(
            "/api/jobs/{id}/cancel",
            OPERATOR,
            exchange -> {
              service.cancel(job(exchange));
              return accepted(exchange, job(exchange));
            }));
  }

  private RunDiff diff(WebExchange exchange) throws IOException {
    PlanRequest planRequest =
        exchange.body(DiffBody.class).full() ? PlanRequest.FULL : PlanRequest.ORDINARY;
    return service.betweenLoads(
        () -> {
          Project project = service.reload();
          // A diff of the last good files would say nothing of the edit.
          if (!service.projectProblems().isEmpty()) {
            throw new Failure(service.projectProblems());
          }
          return TrialRun.of(
              new Runner(service.warehouses(), project, service.clock(), Progress.SILENT),
              new RunOptions(planRequest, null));
        });
  }

  private List<Map<String, @Nullable Object>> runs(int most) {
    return NamedRows.of(sink -> service.queries().runs(most, sink));
  }

  private Map<String, @Nullable Object> run(long id) {
    return service.history(
        log -> {
          Map<String, @Nullable Object> entry = log.entry(id);
          LoggedRun run = LoggedRun.of(entry);
          entry.put("problems", run.problems());
          entry.put("is_repeatable", run.isRepeatable());
          entry.put("permit", run.permit());
          entry.put("needed_permit", run.neededPermit());
          entry.put("steps", NamedRows.of(sink -> log.steps(id, sink)));
          entry.put("steps_with_sql", log.statements(id).keySet());
          entry.put("alerts", LoggedAlert.raisedBy(log, List.of(id)));
          return entry;
        });
  }

  private Map<String, String> statements(long id) {
    return service.history(log -> log.statements(log.run(id).runId()));
  }

  private LoadJob.Status retry(WebExchange exchange) throws IOException {
    RetryBody retry = exchange.body(RetryBody.class);
    Permit permit =
        new Permit(Objects.requireNonNullElse(retry.allow(), List.of()), retry.allowDeletes());
    return accepted(exchange, service.retry(exchange.id(), permit));
  }

  private Object rejects(WebExchange exchange) throws IOException {
    long id = exchange.id();
    service.history(log -> log.entry(id));
    if (exchange.fileType().isEmpty()) {
      Query rows =
          query(
              "select source, file, line, cell, column_name, reason, raw from %s where run_id = %s order by source, file nulls last, line nulls last limit %s",
              StoredFormat.REJECTS, id, exchange.count("limit", 100, MOST_LISTED));
      return service.read(session -> NamedRows.of(sink -> session.stream(rows, sink)));
    }
    if (exchange.fileType().get() != Report.FileType.CSV) {
      throw Failure.of(ErrorCode.BAD_REQUEST, "Rejects come as json or csv.");
    }
    // There may be millions, so they are not held in memory.
    exchange.downloadAs("rejects-" + id + ".csv", "text/csv; charset=utf-8");
    PrintWriter out =
        new PrintWriter(
            new BufferedWriter(
                new OutputStreamWriter(exchange.context().outputStream(), StandardCharsets.UTF_8)));
    service
        .queries()
        .rejects(
            id,
            null,
            new RowSink() {
              @Override
              public void start(List<Column> columns) {
                out.print("\uFEFF" + CsvReport.line(Column.namesOf(columns)));
              }

              @Override
              public void accept(Row row) {
                out.print(CsvReport.line(row.values()));
              }
            });
    out.flush();
    return WebExchange.ANSWERED;
  }

  private LoadJob.Status start(WebExchange exchange) throws IOException {
    StartBody order = exchange.body(StartBody.class);
    if (order.schedule() != null) {
      if (order.hasSettings()) {
        throw Failure.of(
            ErrorCode.BAD_REQUEST, "A schedule has its own settings, so name it alone.");
      }
      return accepted(exchange, service.start(order.schedule()));
    }
    PlanRequest planRequest =
        new PlanRequest(
            Set.copyOf(Objects.requireNonNullElse(order.select(), List.of())),
            Set.of(),
            order.full(),
            Set.of());
    return accepted(
        exchange,
        service.start(
            new RunOptions(planRequest, null)
                .with(RunOptions.Flag.ALLOW_DELETES, order.allowDeletes())
                .with(RunOptions.Flag.KEEP_GOING, order.keepGoing())));
  }

  private static LoadJob.Status accepted(WebExchange exchange, LoadJob job) {
    exchange.context().status(HttpStatus.ACCEPTED);
    return job.status();
  }

  private List<LoadJob.Status> jobs() {
    return service.activeJobs().stream().map(LoadJob::status).toList();
  }

  private LoadJob job(WebExchange exchange) {
    return service
        .job(exchange.id())
        .orElseThrow(
            () ->
                Failure.of(
                    ErrorCode.UNKNOWN_JOB,
                    "The server does not remember that job. Its run, if it had one, is in the log."));
  }
}
