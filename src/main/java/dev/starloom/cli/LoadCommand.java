package dev.starloom.cli;

import dev.starloom.plan.Intent;
import dev.starloom.run.AsOf;
import dev.starloom.run.RunOptions;
import dev.starloom.run.RunReport;
import dev.starloom.run.Runner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that performs a run. */
abstract class LoadCommand extends ProjectCommand {
  @Option(
      names = "--as-of",
      paramLabel = "TIME",
      description = "The run's time, for an old extract: 2024-03-01 or 2024-03-01T02:30.")
  private @Nullable String asOf;

  @Option(
      names = "--allow-deletes",
      description = "Accept a full read that deletes every row, or over 20%% and over 100.")
  private boolean allowsDeletes;

  final int load(Intent intent, boolean dropsExpired, boolean keepsGoing) {
    RunOptions options =
        new RunOptions(
            intent,
            asOf == null ? null : AsOf.parse(asOf),
            allowsDeletes,
            dropsExpired,
            keepsGoing);
    return perform(this, runner -> runner.run(options));
  }

  /** Runs with progress, shows the report, and gives the exit code. */
  static int perform(ProjectCommand command, Function<Runner, RunReport> run) {
    Console console = command.console();
    RunReport report;
    try (ProgressLines progress = new ProgressLines(console)) {
      report = run.apply(new Runner(command.project(), console.clock(), progress));
    }
    command.show(report.problems());
    console.err().flush();
    RunRendering.print(report, command.format(), command.out());
    return report.status() == RunReport.Status.SUCCEEDED ? DONE : exitCodeOf(report.blame());
  }
}
