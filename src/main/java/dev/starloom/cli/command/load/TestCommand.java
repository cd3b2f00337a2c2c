package dev.starloom.cli.command.load;

import dev.starloom.cli.command.ProjectCommand;
import dev.starloom.cli.output.JsonOutput;
import dev.starloom.cli.output.TextTable;
import dev.starloom.error.Words;
import dev.starloom.project.Project;
import dev.starloom.projectfile.ProjectFiles;
import dev.starloom.projecttest.JUnitXml;
import dev.starloom.projecttest.TestResult;
import dev.starloom.projecttest.TestResult.Verdict;
import dev.starloom.projecttest.TestSuite;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Run the project's tests, without its sources or its warehouse.")
public final class TestCommand extends ProjectCommand {
  @Parameters(paramLabel = "NAME", arity = "0..*", description = "Default: all of them.")
  private List<String> names = new ArrayList<>();

  @Option(
      names = "--junit",
      paramLabel = "FILE",
      description = "Also write the results as JUnit XML.")
  private @Nullable Path junit;

  /** It needs nothing that a server holds. */
  @Override
  public Optional<Integer> forwardToServer() {
    return Optional.empty();
  }

  @Override
  public int perform() {
    Project project = ProjectFiles.readWithoutSecrets(folder(), variables());
    useProject(project);
    List<TestResult> results = new TestSuite(warehouses(), project).run(names);
    switch (format()) {
      case JSON -> JsonOutput.write(out(), results);
      case CSV ->
          format()
              .printer(out())
              .print(
                  List.of("test", "verdict", "findings"),
                  results.stream()
                      .map(
                          each ->
                              List.of(
                                  each.name(), each.verdict(), String.join("\n", each.findings())))
                      .toList());
      case TEXT -> print(results);
    }
    if (junit != null) {
      JUnitXml.write(junit, project.definition().name(), results);
    }
    List<Verdict> verdicts = results.stream().map(TestResult::verdict).toList();
    return verdicts.contains(Verdict.INVALID)
        ? WRONG_CALL
        : verdicts.contains(Verdict.FAILED) ? WORK_FAILED : DONE;
  }

  private void print(List<TestResult> results) {
    for (TestResult result : results) {
      boolean hasPassed = result.verdict() == Verdict.PASSED;
      String text =
          "%-7s  %s%s\n%s"
              .formatted(
                  result.verdict(),
                  result.name(),
                  hasPassed ? "" : "  " + result.location(),
                  hasPassed ? "" : String.join("\n", result.findings()).indent(2));
      out().print(TextTable.withoutControlCharacters(text));
    }
    long passed = results.stream().filter(result -> result.verdict() == Verdict.PASSED).count();
    out().println("\n" + passed + " of " + Words.count(results.size(), "test") + " passed.");
  }
}
