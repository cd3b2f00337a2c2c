package dev.starloom.cli;

import dev.starloom.load.Audit;
import dev.starloom.run.Inspector;
import java.util.List;
import picocli.CommandLine.Command;

@Command(description = "Test keys, history and references, and reconcile with the sources.")
final class CheckCommand extends ProjectCommand {
  @Override
  int perform() {
    List<Audit.Finding> findings;
    try (ProgressLines progress = new ProgressLines(console())) {
      findings = new Inspector(project(), console().clock()).check(progress);
    }
    format()
        .printer(out())
        .print(
            List.of("table", "test", "result", "detail"),
            findings.stream()
                .map(
                    each ->
                        List.of(
                            each.table(),
                            each.test(),
                            each.passed() ? "ok" : "FAILED",
                            each.detail()))
                .toList());
    long failed = findings.stream().filter(finding -> !finding.passed()).count();
    if (format() == Format.TEXT) {
      out()
          .println(
              "\n"
                  + (failed == 0
                      ? "All " + findings.size() + " tests hold."
                      : failed + " of " + findings.size() + " tests failed."));
    }
    return failed == 0 ? DONE : WORK_FAILED;
  }
}
