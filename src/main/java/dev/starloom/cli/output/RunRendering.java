package dev.starloom.cli.output;

import dev.starloom.engine.sql.Sql;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Words;
import dev.starloom.load.Relations;
import dev.starloom.run.RunReport;
import dev.starloom.run.StepReport;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Stream;

/** Shows a run's report. */
public final class RunRendering {
  private RunRendering() {}

  public static void print(RunReport report, OutputFormat format, PrintWriter out) {
    if (format == OutputFormat.JSON) {
      JsonOutput.write(out, report);
      return;
    }
    if (report.status() != RunReport.Status.FAILED || format == OutputFormat.CSV) {
      if (format == OutputFormat.TEXT) {
        out.println();
      }
      format
          .printer(out)
          .print(
              Relations.plus(List.of("name", "kind", "status"), StepReport.COUNTS),
              report.steps().stream()
                  .map(
                      step ->
                          Stream.<Object>concat(
                                  Stream.of(step.name(), step.kind(), step.status()),
                                  step.counts().stream())
                              .toList())
                  .toList());
    }
    if (format == OutputFormat.TEXT) {
      out.println();
      report.changes().stream()
          .filter(change -> !change.startsWith("create "))
          .forEach(change -> out.println(TextTable.withoutControlCharacters("Schema: " + change)));
      report
          .steps()
          .forEach(
              step ->
                  step.notes()
                      .forEach(
                          note ->
                              out.println(
                                  TextTable.withoutControlCharacters(step.name() + ": " + note))));
      report
          .warnings()
          .forEach(text -> out.println(TextTable.withoutControlCharacters("Warning: " + text)));
      out.println(closingLine(report));
    }
  }

  private static String closingLine(RunReport report) {
    String run = "Run " + report.runId() + ", as of " + Sql.text(report.asOf().withNano(0)) + ", ";
    return run
        + switch (report.status()) {
          case SUCCEEDED ->
              report.steps().stream().anyMatch(step -> step.status() == StepReport.Status.FAILED)
                  ? "is committed, but a delivery failed."
                  : "succeeded in "
                      + ProgressLines.seconds(report.millis())
                      + (report.warnings().isEmpty()
                          ? "."
                          : ", with " + Words.count(report.warnings().size(), "warning") + ".");
          case PARTIAL -> "is partial: the steps that succeeded are committed.";
          case FAILED ->
              report.problems().stream()
                      .anyMatch(problem -> problem.code() == ErrorCode.COMMIT_UNKNOWN)
                  ? "may or may not be stored."
                  : "failed. Only its log entry and rejects were stored.";
        };
  }
}
