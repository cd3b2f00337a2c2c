package dev.starloom.cli.command.release;

import dev.starloom.cli.command.ProjectCommand;
import dev.starloom.cli.output.ProgressLines;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Words;
import dev.starloom.project.Project;
import dev.starloom.projectfile.ProjectFiles;
import dev.starloom.release.clone.CloneReport;
import dev.starloom.release.clone.WarehouseClone;
import dev.starloom.release.clone.WarehouseClone.Choice;
import dev.starloom.schedule.ProjectService;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Give this environment a copy of another's warehouse, on any engine.")
public final class CloneCommand extends ProjectCommand {
  @Option(
      names = "--from",
      paramLabel = "NAME",
      description = "The environment to copy. Default: the project without one.")
  private String from = "";

  @Option(
      names = "--backup",
      paramLabel = "FILE",
      description = "Read this backup of it, as when a server holds its DuckDB file.")
  private @Nullable Path backup;

  @Option(names = "--replace", description = "Discard what this environment's warehouse holds.")
  private boolean replaces;

  @Option(
      names = "--without-personal",
      description = "Leave out the `personal` values, and all that is made from them.")
  private boolean leavesOutPersonal;

  @Option(
      names = "--take-over",
      description = "The copy is to go on in the original's place: it delivers and mails.")
  private boolean takesOver;

  @Override
  public int perform() {
    Set<Choice> choices = EnumSet.noneOf(Choice.class);
    Map.of(
            Choice.REPLACE,
            replaces,
            Choice.WITHOUT_PERSONAL,
            leavesOutPersonal,
            Choice.TAKE_OVER,
            takesOver)
        .forEach(
            (choice, isOn) -> {
              if (isOn) {
                choices.add(choice);
              }
            });
    WarehouseClone clone =
        new WarehouseClone(warehouses(), project(), original(), console().clock(), backup, choices);
    CloneReport report;
    try (ProgressLines progress = new ProgressLines(console())) {
      report = betweenLoads(() -> clone.make(progress));
    }
    service().ifPresent(ProjectService::reload);
    printResult(report, inWords(report));
    return DONE;
  }

  /** A developer needs the login of its warehouse only, and not those of its sources. */
  private Project original() {
    Map<String, String> variables = variables();
    variables.put(ProjectFiles.ENVIRONMENT, from);
    try {
      return ProjectFiles.read(folder(), variables);
    } catch (Failure e) {
      if (e.is(ErrorCode.UNKNOWN_ENVIRONMENT)) {
        throw e;
      }
      return ProjectFiles.readForReporting(folder(), variables).orElseThrow(() -> e);
    }
  }

  private String inWords(CloneReport report) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Cloned %s with %s, as run %s left them."
            .formatted(
                Words.count(report.tables(), "table"),
                Words.count(report.rows(), "row"),
                report.lastRun()));
    if (!report.blanked().isEmpty()) {
      lines.add("Left out: " + String.join(", ", report.blanked()) + ".");
    }
    if (!takesOver) {
      lines.add(
          "The clone publishes, alerts and mails only where its environment has its own `publish`, `alerts` or `mail`.");
    }
    if (!report.slots().isEmpty()) {
      lines.add(
          "Its next run makes replication slots of its own. These stay the original's%s: %s."
              .formatted(
                  takesOver ? ", so drop them once that no longer runs" : "",
                  String.join(", ", report.slots())));
    }
    return String.join("\n", lines);
  }
}
