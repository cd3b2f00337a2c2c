package dev.starloom.release;

import dev.starloom.browse.TrialRun;
import dev.starloom.error.DidYouMean;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.plan.Plan;
import dev.starloom.plan.PlanRequest;
import dev.starloom.project.Project;
import dev.starloom.project.ProjectOrigin;
import dev.starloom.projectfile.DeployedFiles;
import dev.starloom.projectfile.ProjectFiles;
import dev.starloom.release.DeploymentHistory.Action;
import dev.starloom.report.ProjectValidation;
import dev.starloom.run.Progress;
import dev.starloom.run.RunOptions;
import dev.starloom.run.RunReport;
import dev.starloom.run.diff.RunDiff;
import dev.starloom.run.execute.Runner;
import dev.starloom.run.inspect.PlanPreview;
import dev.starloom.run.inspect.ProjectInspector;
import dev.starloom.warehouse.Warehouses;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Changes the release that an environment runs. The change is one run, which also records it.
 *
 * @param folder where the environment's commands are run, and its data files are found
 * @param variables the process's, which name the environment
 */
public record Deployer(
    Warehouses warehouses, Path folder, Map<String, String> variables, Clock clock) {

  /**
   * A change of release, ready to apply.
   *
   * @param from the current version, if there is one
   * @param copied the tables of which a rollback keeps copies
   */
  public record ReleaseChange(
      Action action,
      @Nullable String from,
      Release release,
      Project project,
      PlanRequest planRequest,
      PlanPreview preview,
      Set<String> copied) {

    /** The warehouse runs the release already, so only the folder may lack it. */
    public boolean isMade() {
      return release.version().equals(from);
    }
  }

  /**
   * What applying a change did.
   *
   * @param copies the tables that hold what the release has no place for
   */
  public record Applied(Optional<RunReport> run, List<String> copies) {}

  public Deployer {
    if (ProjectFiles.environmentIn(variables) == null) {
      throw Failure.of(
          ErrorCode.BAD_CALL,
          "A release goes to one of the project's environments. Name it with --env.");
    }
  }

  public DeploymentHistory history() {
    return historyOf(ProjectFiles.read(folder, variables));
  }

  private DeploymentHistory historyOf(Project project) {
    try {
      return DeploymentHistory.of(warehouses, project);
    } catch (Failure e) {
      throw e.reworded(project.secrets()::hide);
    }
  }

  public ReleaseChange planDeploy(Release release, PlanRequest planRequest) {
    Project project = projectOf(release);
    DeploymentHistory history = historyOf(project);
    if (history.find(release.version()).filter(known -> !known.equals(release)).isPresent()) {
      throw Failure.of(
          ErrorCode.VERSION_REUSED,
          "Another release "
              + release.version()
              + ", with other files, was deployed here before. Build this one with a new version.");
    }
    return new ReleaseChange(
        Action.DEPLOY,
        history.current().map(Release::version).orElse(null),
        release,
        project,
        planRequest,
        preview(project, planRequest),
        Set.of());
  }

  /** Back to a version, by default the one before the current. */
  public ReleaseChange planRollback(@Nullable String version, PlanRequest asked) {
    List<Release> line = history().releasesUpToCurrent();
    List<String> earlier =
        line.stream().map(Release::version).limit(Math.max(0, line.size() - 1)).toList();
    int index = version == null ? earlier.size() - 1 : earlier.lastIndexOf(version);
    if (index < 0) {
      throw Failure.of(
          ErrorCode.UNKNOWN_RELEASE,
          earlier.isEmpty()
              ? "No release came before the current one here."
              : "Release "
                  + version
                  + " did not lead to the current one. "
                  + DidYouMean.hint(String.valueOf(version), earlier));
    }
    Project project = projectOf(line.get(index));
    Map<String, String> storedNames =
        Rollback.storedNames(
            line.subList(index, line.size()).stream()
                .map(release -> release.outline(null))
                .toList());
    Function<Set<String>, PlanRequest> allowing =
        names -> new PlanRequest(Set.of(), Set.of(), asked.isFull(), names, Set.of(), storedNames);
    Set<String> allowed = new HashSet<>(asked.allowed());
    allowed.addAll(Plan.lossesIn(preview(project, allowing.apply(allowed)).refusals()));
    PlanRequest planRequest = allowing.apply(allowed);
    return new ReleaseChange(
        Action.ROLLBACK,
        line.get(line.size() - 1).version(),
        line.get(index),
        project,
        planRequest,
        preview(project, planRequest),
        Rollback.tablesLosingData(planRequest));
  }

  private Project projectOf(Release release) {
    if (!Files.isDirectory(folder)) {
      throw Failure.of(
          ErrorCode.NO_PROJECT, "There is no folder " + folder + " to deploy to. Make it first.");
    }
    return ProjectFiles.readRelease(
        folder,
        variables,
        new ProjectOrigin(
            ProjectFiles.environmentIn(variables), release.version(), release.texts()));
  }

  private PlanPreview preview(Project project, PlanRequest planRequest) {
    try {

      return new ProjectInspector(warehouses, project, clock)
          .validateAndPreview(planRequest, cubes -> ProjectValidation.checkCubes(project, cubes));
    } catch (Failure e) {
      throw e.reworded(project.secrets()::hide);
    }
  }

  /** Does the run that would apply a change, and takes it back. */
  public RunDiff tryOut(ReleaseChange change, boolean allowsDeletes, Progress progress) {
    return TrialRun.of(
        new Runner(warehouses, change.project(), clock, progress),
        optionsOf(change, allowsDeletes, (session, plan, runId) -> {}));
  }

  private static RunOptions optionsOf(
      ReleaseChange change, boolean allowsDeletes, RunOptions.Deployment deployment) {
    return new RunOptions(change.planRequest(), null, Set.of(), null, deployment)
        .with(RunOptions.Flag.ALLOW_DELETES, allowsDeletes);
  }

  /** If the run fails, the warehouse and the folder keep the release that they had. */
  public Applied apply(ReleaseChange change, boolean allowsDeletes, Progress progress) {
    Project project = change.project();
    // Found out now, and not once the warehouse has moved on.
    DeployedFiles.requireWritable(project);
    if (change.isMade()) {
      DeployedFiles.install(project);
      return new Applied(Optional.empty(), List.of());
    }
    List<String> copies = new ArrayList<>();
    RunOptions.Deployment deployment =
        (session, plan, runId) -> {
          if (change.action() == Action.ROLLBACK) {
            copies.addAll(
                Rollback.keepCopies(session, plan.catalog(), change.planRequest(), runId));
          }
          LocalDateTime now =
              LocalDateTime.ofInstant(
                  clock.instant().truncatedTo(ChronoUnit.SECONDS), project.zone());
          DeploymentHistory.add(
              session,
              project,
              new DeploymentHistory.Entry(
                  runId, change.release(), change.action(), now, System.getProperty("user.name")));
        };
    RunReport report =
        new Runner(warehouses, project, clock, progress)
            .run(optionsOf(change, allowsDeletes, deployment));
    if (report.status() != RunReport.Status.SUCCEEDED) {
      return new Applied(Optional.of(report), List.of());
    }
    DeployedFiles.install(project);
    return new Applied(Optional.of(report), copies);
  }
}
