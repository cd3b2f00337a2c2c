package dev.starloom.cli.command.release;

import dev.starloom.cli.command.ProjectCommand;
import dev.starloom.cli.output.DiffRendering;
import dev.starloom.cli.output.JsonOutput;
import dev.starloom.cli.output.OutputFormat;
import dev.starloom.cli.output.ProgressLines;
import dev.starloom.cli.output.RunRendering;
import dev.starloom.cli.output.TextTable;
import dev.starloom.error.Problem;
import dev.starloom.plan.PlanRequest;
import dev.starloom.release.Deployer;
import dev.starloom.release.DeploymentHistory;
import dev.starloom.release.Release;
import dev.starloom.release.ReleaseArchive;
import dev.starloom.run.RunReport;
import dev.starloom.run.diff.RunDiff;
import dev.starloom.schedule.ProjectService;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Shows what a change of release would do, and does it. */
abstract class ReleaseChangeCommand extends ProjectCommand {
  @Option(
      names = "--dry-run",
      description = "Do the run and take it back, to show what would change.")
  private boolean isDry;

  @Option(names = "--full", description = "Read delta sources whole in the run that applies it.")
  private boolean isFull;

  @Option(
      names = "--allow",
      paramLabel = "NAME",
      split = ",",
      description = "Accept what a refusal names.")
  private Set<String> allowed = new HashSet<>();

  @Option(names = "--allow-deletes", description = "Accept a full read that deletes many rows.")
  private boolean allowsDeletes;

  /** The result as JSON has it. */
  record ReleaseOutput(
      DeploymentHistory.Action action,
      @Nullable String from,
      String to,
      List<String> changes,
      List<Problem> refusals,
      @Nullable RunDiff diff,
      @Nullable RunReport run,
      List<String> copies) {}

  abstract Deployer.ReleaseChange changeOf(Deployer deployer, PlanRequest planRequest);

  @Override
  public final int perform() {
    service().map(ProjectService::project).ifPresent(this::useProject);
    Deployer deployer = new Deployer(warehouses(), folder(), variables(), console().clock());
    Supplier<Integer> work =
        () ->
            carryOut(
                deployer, changeOf(deployer, new PlanRequest(Set.of(), Set.of(), isFull, allowed)));
    return betweenLoads(work);
  }

  private int carryOut(Deployer deployer, Deployer.ReleaseChange change) {
    useProject(change.project());
    List<Problem> refusals = change.preview().refusals();
    if (format() == OutputFormat.TEXT) {
      printPlan(change);
    }
    RunDiff diff = null;
    if (isDry && !change.isMade() && refusals.stream().allMatch(each -> each.permit() != null)) {
      try (ProgressLines progress = new ProgressLines(console())) {
        diff = deployer.tryOut(change, allowsDeletes, progress);
      }
      refusals = diff.refusals();
      if (format() == OutputFormat.TEXT) {
        out().println();
        DiffRendering.print(diff, out());
      }
    }
    printProblems(refusals);
    printProblems(change.preview().obstacles());
    Deployer.Applied applied = new Deployer.Applied(Optional.empty(), List.of());
    if (!isDry && refusals.isEmpty()) {
      try (ProgressLines progress = new ProgressLines(console())) {
        applied = deployer.apply(change, allowsDeletes, progress);
      }
      service().ifPresent(ProjectService::reload);
    }
    RunReport run = applied.run().orElse(null);
    applied.run().ifPresent(report -> printProblems(report.problems()));
    if (format() == OutputFormat.JSON) {
      JsonOutput.write(
          out(),
          new ReleaseOutput(
              change.action(),
              change.from(),
              change.release().version(),
              change.preview().changes(),
              refusals,
              diff,
              run,
              applied.copies()));
    } else {
      applied.run().ifPresent(report -> RunRendering.print(report, format(), out()));
    }
    if (format() == OutputFormat.TEXT && !isDry && refusals.isEmpty()) {
      applied.copies().forEach(copy -> out().println("Kept " + copy + "."));
      boolean isApplied = run == null || run.status() == RunReport.Status.SUCCEEDED;
      out()
          .println(
              change.project().origin().environment()
                  + (isApplied
                      ? " runs release " + change.release().version() + "."
                      : " is as it was."));
    }
    if (!refusals.isEmpty()) {
      return refusals.get(0).code().blame().exitCode();
    }
    return run == null || run.problems().isEmpty() ? DONE : run.blame().exitCode();
  }

  private void printPlan(Deployer.ReleaseChange change) {
    out()
        .println(
            "Plan for "
                + change.project().origin().environment()
                + ", from "
                + (change.from() == null ? "no release" : change.from())
                + " to "
                + change.release().version()
                + ":");
    change
        .copied()
        .forEach(
            table ->
                out()
                    .println(
                        "  keep a copy of "
                            + TextTable.withoutControlCharacters(table)
                            + " in the archive schema"));
    change
        .preview()
        .changes()
        .forEach(step -> out().println("  " + TextTable.withoutControlCharacters(step)));
    out()
        .println(
            change.isMade()
                ? "  nothing: its warehouse has this release"
                : "  load what is new, in the same run");
    out().flush();
  }

  @Command(description = "Show what a release changes in an environment, and apply it in one run.")
  static final class DeployCommand extends ReleaseChangeCommand {
    @Parameters(
        paramLabel = "ARCHIVE",
        description = "A release's file, or the version of one that this warehouse has had.")
    private Path archive = Path.of("");

    @Override
    Deployer.ReleaseChange changeOf(Deployer deployer, PlanRequest planRequest) {
      String name = String.valueOf(archive.getFileName());
      Optional<Release> stored =
          Files.isRegularFile(archive) || name.endsWith(".zip")
              ? Optional.empty()
              : deployer.history().find(name);
      return deployer.planDeploy(
          stored.orElseGet(() -> ReleaseArchive.read(archive).release()), planRequest);
    }
  }

  @Command(description = "Return an environment to an earlier release. No data is lost.")
  static final class RollbackCommand extends ReleaseChangeCommand {
    @Parameters(
        paramLabel = "VERSION",
        arity = "0..1",
        description = "Default: the one before the current.")
    private @Nullable String version;

    @Override
    Deployer.ReleaseChange changeOf(Deployer deployer, PlanRequest planRequest) {
      return deployer.planRollback(version, planRequest);
    }
  }
}
