package dev.starloom.cli.command.load;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.plan.PlanRequest;
import dev.starloom.projectfile.ProjectFiles;
import dev.starloom.run.Progress;
import dev.starloom.run.RunOptions;
import dev.starloom.run.RunReport;
import dev.starloom.schedule.ProcessLog;
import dev.starloom.schedule.StandaloneScheduleRun;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Load the warehouse, in dependency order, all or nothing.")
public final class RunCommand extends LoadCommand {
  @Mixin private PlanRequestOptions options = new PlanRequestOptions();

  @Option(
      names = "--keep-going",
      description = "After a failure, commit the parts that do not depend on it.")
  private boolean keepsGoing;

  @Option(
      names = "--drop-expired",
      description = "Drop the rows that are older than a rolling fact's window.")
  private boolean dropsExpired;

  @Option(
      names = "--schedule",
      paramLabel = "NAME",
      description = "Run this schedule now, with its selection, timeout, retries and alerts.")
  private @Nullable String schedule;

  @Override
  public int perform() {
    String name = schedule;
    if (name == null) {
      boolean isBackfill = options.planRequest().range() != null;
      if (isBackfill && keepsGoing) {
        throw Failure.of(
            ErrorCode.BAD_CALL, "A backfill is all or nothing, so it takes no --keep-going.");
      }
      return load(
          optionsFor(options.planRequest())
              .with(RunOptions.Flag.BACKFILL, isBackfill)
              .with(RunOptions.Flag.DROP_EXPIRED, dropsExpired)
              .with(RunOptions.Flag.KEEP_GOING, keepsGoing));
    }
    if (keepsGoing
        || dropsExpired
        || hasLoadOptions()
        || !options.planRequest().equals(PlanRequest.ORDINARY)) {
      throw Failure.of(
          ErrorCode.BAD_CALL,
          "A schedule says what to load and how, so --schedule goes with no other option of a"
              + " run.");
    }
    ProcessLog processLog = new ProcessLog(console().err(), console().clock(), variables());
    try {
      project();
    } catch (Failure invalid) {
      return conclude(this, refuse(name, invalid, processLog));
    }
    return perform(this, runner -> runSchedule(name, runner.progress(), processLog));
  }

  /** Nobody watches a schedule, so its refusal is logged and alerted to like any other failure. */
  private RunReport refuse(String name, Failure why, ProcessLog processLog) {
    return service()
        .map(service -> service.refuse(name, why))
        .orElseGet(
            () ->
                StandaloneScheduleRun.refuse(
                    warehouses(),
                    name,
                    why,
                    () -> ProjectFiles.readForReporting(folder(), variables()),
                    console().clock(),
                    processLog));
  }

  private RunReport runSchedule(String name, Progress progress, ProcessLog processLog) {
    return service()
        .map(service -> follow(service, service.start(name), progress))
        .orElseGet(
            () ->
                new StandaloneScheduleRun(
                        warehouses(),
                        project(),
                        () -> ProjectFiles.read(folder(), variables()),
                        console().clock(),
                        processLog)
                    .run(name, progress));
  }
}
