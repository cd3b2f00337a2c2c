package dev.starloom.run;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.literal;
import static dev.starloom.engine.Sql.names;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Session;
import dev.starloom.engine.Statement.Insert;
import dev.starloom.engine.Statement.Update;
import dev.starloom.engine.Table;
import dev.starloom.load.Relations;
import dev.starloom.plan.StoredFormat;
import dev.starloom.project.Column;
import dev.starloom.project.Failure;
import dev.starloom.project.Origin;
import dev.starloom.project.Problem;
import dev.starloom.project.Project;
import dev.starloom.project.Secrets;
import dev.starloom.source.Batch;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Writes one run's entry, steps and rejects. */
record RunLog(Session session, Secrets secrets, long runId) {
  static final String RUNNING = "running";

  /** Opens an entry. The caller holds the warehouse, so any other open one is a killed run's. */
  static RunLog start(
      Session session,
      PastRuns past,
      Project project,
      RunOptions options,
      RunTime time,
      Instant now) {
    if (past.isLastOpen()) {
      Map<String, String> values =
          new TreeMap<>(
              Map.of(
                  "status",
                  literal(RunReport.Status.FAILED),
                  "error",
                  literal("The run was stopped before it finished. Nothing was changed.")));
      session.execute(new Update(StoredFormat.RUNS, values, null, "status = " + literal(RUNNING)));
    }
    long runId = past.lastId() + 1;
    session.insertValues(
        StoredFormat.RUNS,
        List.of(
            "run_id",
            "status",
            "as_of",
            "as_of_utc",
            "timezone",
            "started_at",
            "schedule",
            "release",
            "selection",
            "is_full",
            "full_sources"),
        List.of(
            Arrays.asList(
                runId,
                RUNNING,
                time.wall(),
                LocalDateTime.ofInstant(time.instant(), ZoneOffset.UTC),
                time.zone().getId(),
                LocalDateTime.ofInstant(now.truncatedTo(ChronoUnit.MILLIS), time.zone()),
                options.schedule(),
                project.origin().release(),
                listed(options.intent().selected()),
                options.intent().isFull(),
                listed(options.intent().fullSources()))));
    return new RunLog(session, project.secrets(), runId);
  }

  private static @Nullable String listed(Set<String> names) {
    return names.isEmpty() ? null : String.join(",", new TreeSet<>(names));
  }

  /** Refuses files other than the release that the warehouse runs, which would undo its changes. */
  static void requireRelease(Session session, Origin origin) {
    if (origin.environment() == null) {
      return;
    }
    session
        .first(
            query(
                "select version from %s where environment = %s order by run_id desc",
                StoredFormat.RELEASES, literal(origin.environment())))
        .map(row -> row.text(0))
        .filter(version -> !version.equals(origin.release()))
        .ifPresent(
            version -> {
              throw Failure.ofProject(
                  "WRONG_RELEASE",
                  "The warehouse of "
                      + origin.environment()
                      + " runs release "
                      + version
                      + ", but this folder has "
                      + (origin.release() == null
                          ? "only working files"
                          : "release " + origin.release())
                      + ". `starloom release deploy "
                      + version
                      + " --env "
                      + origin.environment()
                      + "` brings it here. Nothing was changed.");
            });
  }

  void addRejects(String source, Table rejects) {
    List<String> columns = Column.namesOf(Batch.REJECT_COLUMNS);
    session.execute(
        new Insert(
            StoredFormat.REJECTS,
            Relations.plus(List.of("run_id", "source"), columns),
            query("select %s, %s, %s from %s", runId, literal(source), names(columns), rejects)));
  }

  /** Closes the entry; {@code withNews} are the sources that brought something new. */
  void finish(RunReport report, Set<String> withNews) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (StepReport step : report.steps()) {
      rows.add(
          Arrays.asList(
              runId,
              rows.size() + 1,
              step.name(),
              step.kind(),
              step.status().toString(),
              step.read(),
              step.inserted(),
              step.updated(),
              step.unchanged(),
              step.deleted(),
              step.rejected(),
              step.millis(),
              step.notes().isEmpty() ? null : String.join("\n", step.notes()),
              step.error(),
              withNews.contains(step.name())));
    }
    session.insertValues(StoredFormat.STEPS, StoredFormat.columnsOf(StoredFormat.STEPS), rows);
    Map<String, String> values = new LinkedHashMap<>();
    values.put("status", literal(report.status()));
    values.put("finished_at", "started_at + " + report.millis() + " * interval '1 millisecond'");
    values.put("duration_ms", literal(report.millis()));
    values.put(
        "error",
        literal(
            report.problems().isEmpty()
                ? null
                : secrets.hide(
                    report.problems().stream().map(Problem::message).collect(joining("\n")))));
    session.execute(new Update(StoredFormat.RUNS, values, null, "run_id = " + runId));
  }
}
