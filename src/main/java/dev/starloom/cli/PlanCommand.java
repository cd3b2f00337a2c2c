package dev.starloom.cli;

import dev.starloom.run.Inspector;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Show the schema changes, steps and SQL that a run would make.")
final class PlanCommand extends ProjectCommand {
  @Mixin private IntentOptions options = new IntentOptions();

  @Option(names = "--brief", description = "Leave out the SQL.")
  private boolean isBrief;

  @Override
  int perform() {
    Inspector.Preview preview =
        new Inspector(project(), console().clock()).preview(options.intent());
    if (format() == Format.JSON) {
      Json.write(out(), preview);
    } else {
      print(preview);
    }
    show(preview.refusals());
    return preview.refusals().isEmpty() ? DONE : WRONG_CALL;
  }

  /** The SQL comes first, so that the summary is what stays on the screen. */
  private void print(Inspector.Preview preview) {
    if (format() == Format.TEXT) {
      for (Inspector.PreviewedStep step :
          isBrief ? List.<Inspector.PreviewedStep>of() : preview.steps()) {
        out().println("-- " + step.name() + ": " + step.action());
        step.sql().forEach(sql -> out().println(TextTable.harmless(sql) + ";\n"));
      }
      out().println(preview.changes().isEmpty() ? "No schema changes." : "Schema changes:");
      preview.changes().forEach(change -> out().println("  " + TextTable.harmless(change)));
      out().println();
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
