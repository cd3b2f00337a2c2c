package dev.starloom.cli.command.load;

import dev.starloom.cli.command.ProjectCommand;
import dev.starloom.cli.output.OutputFormat;
import dev.starloom.cli.output.ProgressLines;
import dev.starloom.error.Words;
import dev.starloom.load.audit.Audit;
import dev.starloom.load.audit.Audit.Result;
import dev.starloom.run.inspect.ProjectInspector;
import java.util.Collections;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Test keys, history and references, and reconcile with the sources.")
public final class CheckCommand extends ProjectCommand {
  private static final int NOT_ALL_COMPARED = 3;

  @Option(
      names = "--strict",
      description = "Exit 3 if nothing differs but something could not be compared.")
  private boolean isStrict;

  @Override
  public int perform() {
    List<Audit.Finding> findings;
    try (ProgressLines progress = new ProgressLines(console())) {
      findings = new ProjectInspector(warehouses(), project(), console().clock()).check(progress);
    }
    format()
        .printer(out())
        .print(
            List.of("table", "test", "result", "detail"),
            findings.stream()
                .map(
                    each ->
                        List.of(each.table(), each.test(), each.result().toString(), each.detail()))
                .toList());
    List<Result> results = findings.stream().map(Audit.Finding::result).toList();
    if (format() == OutputFormat.TEXT) {
      out().println("\n" + closingLine(results));
    }
    if (results.contains(Result.FAILED)) {
      return WORK_FAILED;
    }
    return isStrict && results.contains(Result.NOT_COMPARED) ? NOT_ALL_COMPARED : DONE;
  }

  private static String closingLine(List<Result> results) {
    int failed = Collections.frequency(results, Result.FAILED);
    int open = Collections.frequency(results, Result.NOT_COMPARED);
    int warned = Collections.frequency(results, Result.WARNING);
    if (failed + open + warned == 0) {
      return "All " + results.size() + " tests hold.";
    }
    return (failed > 0 ? failed : results.size() - open - warned)
        + " of "
        + results.size()
        + (failed > 0 ? " tests failed" : " tests hold")
        + (warned > 0 ? "; " + Words.count(warned, "warning") : "")
        + (open > 0 ? "; " + open + " not compared." : ".");
  }
}
