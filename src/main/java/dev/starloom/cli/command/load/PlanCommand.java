package dev.starloom.cli.command.load;

import dev.starloom.browse.TrialRun;
import dev.starloom.cli.output.DiffRendering;
import dev.starloom.cli.output.JsonOutput;
import dev.starloom.cli.output.OutputFormat;
import dev.starloom.cli.output.ProgressLines;
import dev.starloom.cli.output.TextTable;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.run.RunOptions;
import dev.starloom.run.diff.RunDiff;
import dev.starloom.run.execute.Runner;
import dev.starloom.run.inspect.PlanPreview;
import dev.starloom.run.inspect.ProjectInspector;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Show the schema changes, steps and SQL that a run would make.")
public final class PlanCommand extends LoadCommand {
  @Mixin private PlanRequestOptions options = new PlanRequestOptions();

  @Option(names = "--brief", description = "Leave out the SQL.")
  private boolean isBrief;

  @Option(
      names = "--diff",
      description = "Do the whole run and take it back, to show the rows and totals that change.")
  private boolean showsDiff;

  @Override
  public int perform() {
    if (showsDiff) {
      return showDiff();
    }
    if (hasLoadOptions()) {
      throw Failure.of(
          ErrorCode.BAD_CALL, "A plan reads no rows, so --as-of and --allow-deletes need --diff.");
    }
    PlanPreview preview =
        new ProjectInspector(warehouses(), project(), console().clock())
            .preview(options.planRequest());
    if (format() == OutputFormat.JSON) {
      JsonOutput.write(out(), preview);
    } else {
      print(preview);
    }
    printProblems(preview.refusals());
    printProblems(preview.obstacles());
    if (!preview.refusals().isEmpty()) {
      return WRONG_CALL;
    }
    return preview.obstacles().isEmpty() ? DONE : WORK_FAILED;
  }

  private int showDiff() {
    RunOptions asked = optionsFor(options.planRequest());
    RunDiff diff;
    try (ProgressLines progress = new ProgressLines(console())) {
      diff =
          betweenLoads(
              () ->
                  TrialRun.of(
                      new Runner(warehouses(), project(), console().clock(), progress), asked));
    }
    switch (format()) {
      case JSON -> JsonOutput.write(out(), diff);
      case CSV -> DiffRendering.printCounts(diff, format().printer(out()));
      case TEXT -> {
        printChanges(diff.changes());
        DiffRendering.print(diff, out());
      }
    }
    printProblems(diff.refusals());
    return diff.refusals().isEmpty() ? DONE : diff.refusals().get(0).code().blame().exitCode();
  }

  private void printChanges(List<String> changes) {
    out().println(changes.isEmpty() ? "No schema changes." : "Schema changes:");
    changes.forEach(change -> out().println("  " + TextTable.withoutControlCharacters(change)));
    out().println();
  }

  /** The SQL comes first, so that the summary is what stays on the screen. */
  private void print(PlanPreview preview) {
    if (format() == OutputFormat.TEXT) {
      for (PlanPreview.PreviewedStep step :
          isBrief ? List.<PlanPreview.PreviewedStep>of() : preview.steps()) {
        out().println("-- " + step.name() + ": " + step.action());
        step.sql().forEach(sql -> out().println(TextTable.withoutControlCharacters(sql) + ";\n"));
      }
      printChanges(preview.changes());
    }
    format()
        .printer(out())
        .print(
            List.of("step", "kind", "action"),
            preview.steps().stream()
                .map(step -> List.of(step.name(), step.kind(), step.action()))
                .toList());
  }
}
