package dev.starloom.web;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.starloom.browse.ModelGraph;
import dev.starloom.browse.TableStatuses;
import dev.starloom.delivery.Deliveries;
import dev.starloom.engine.CommittedRun;
import dev.starloom.engine.NamedRows;
import dev.starloom.error.Problem;
import dev.starloom.project.Project;
import dev.starloom.run.RunReport;
import dev.starloom.run.log.LoggedRun;
import dev.starloom.run.log.RunHistory;
import dev.starloom.schedule.LoadJob;
import dev.starloom.schedule.LoggedAlert;
import dev.starloom.schedule.ProjectService;
import dev.starloom.schedule.ScheduleState;
import dev.starloom.schedule.SourceFreshness;
import dev.starloom.schedule.Timetable;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the warehouse stands.
 *
 * @param last the last run to end
 * @param committedRun the run that left the tables as they are
 * @param leftBehind the sources and tables that the last run to try did not load, and the tables
 *     made from them, each with that run
 * @param warnings the checks that warned when they were last made, each with that run
 * @param undelivered the deliveries that have yet to bring the committed run
 * @param concerns the alerts of the last run, and of each schedule's, that tell of trouble which
 *     their status does not show
 */
record Overview(
    List<Map<String, @Nullable Object>> runs,
    @Nullable LoggedRun last,
    @Nullable Long committedRun,
    List<LoadJob.Status> jobs,
    List<Timetable.Firing> next,
    List<String> schedules,
    List<ScheduleState> scheduleStates,
    List<TableStatuses.TableStatus> tables,
    List<SourceSummary> sources,
    Map<String, Long> leftBehind,
    Map<String, Long> warnings,
    List<String> undelivered,
    List<LoggedAlert> alerts,
    List<LoggedAlert> concerns,
    List<Problem> problems) {
  private static final int RUNS_SHOWN = 30;
  private static final int ALERTS_SHOWN = 5;

  record SourceSummary(String name, @Nullable Long runId, Instant since, boolean isOverdue) {}

  static Overview of(
      ProjectService service,
      TableStatuses tables,
      Supplier<ModelGraph> model,
      RunHistory history) {
    Project project = service.project();
    Instant now = service.clock().instant();
    List<LoggedRun> latest = history.latestOfEachKind();
    List<ScheduleState> schedules = ScheduleState.of(project, latest);
    List<Long> succeeded =
        Stream.concat(
                latest.stream().limit(1),
                schedules.stream().map(ScheduleState::last).filter(Objects::nonNull))
            .filter(run -> run.ended(RunReport.Status.SUCCEEDED))
            .map(LoggedRun::runId)
            .toList();
    return new Overview(
        NamedRows.of(sink -> history.list(RUNS_SHOWN, sink)),
        latest.stream().findFirst().orElse(null),
        history.lastCommitted().map(CommittedRun::runId).orElse(null),
        service.activeJobs().stream().map(LoadJob::status).toList(),
        service.nextFirings(),
        schedules.stream().map(ScheduleState::name).toList(),
        schedules,
        tables.of(project, history.session()),
        SourceFreshness.of(project, history.session()).stream()
            .map(
                source ->
                    new SourceSummary(
                        source.source(), source.runId(), source.since(), source.isOverdue(now)))
            .toList(),
        withReaders(model, history.leftBehind(project.names(), latest)),
        history.warnings(project.definition().checks().values()),
        Deliveries.outstanding(project, history.session()),
        LoggedAlert.latest(history, ALERTS_SHOWN),
        LoggedAlert.raisedBy(history, succeeded).stream().filter(LoggedAlert::isTrouble).toList(),
        service.projectProblems());
  }

  /** A run can keep a table up with its dimensions, and not read the source that it lacks. */
  private static Map<String, Long> withReaders(
      Supplier<ModelGraph> model, Map<String, Long> missed) {
    Map<String, Long> behind = new HashMap<>(missed);
    for (int known = 0; known < behind.size(); ) {
      known = behind.size();
      for (ModelGraph.GraphNode node : model.get().nodes()) {
        node.inputs().stream()
            .filter(input -> node.isTable() && behind.containsKey(input))
            .map(behind::get)
            .max(Long::compare)
            .ifPresent(run -> behind.putIfAbsent(node.id(), run));
      }
    }
    return behind;
  }

  /** Whether a run has succeeded, and nothing that is known since calls for anyone's attention. */
  @JsonProperty("is_well")
  boolean isWell() {
    return last != null
        && last.problems().isEmpty()
        && scheduleStates.stream().noneMatch(ScheduleState::isBehind)
        && leftBehind.isEmpty()
        && warnings.isEmpty()
        && undelivered.isEmpty()
        && tables.stream().noneMatch(TableStatuses.TableStatus::isStale)
        && sources.stream().noneMatch(SourceSummary::isOverdue)
        && concerns.isEmpty()
        && problems.isEmpty();
  }
}
