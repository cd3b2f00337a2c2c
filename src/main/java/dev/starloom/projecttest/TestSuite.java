package dev.starloom.projecttest;

import dev.starloom.engine.JdbcSession;
import dev.starloom.error.DidYouMean;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.plan.resolve.ProjectParts;
import dev.starloom.project.Project;
import dev.starloom.project.spec.ProjectTest;
import dev.starloom.warehouse.Warehouses;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A project's tests. They reach neither its sources nor its warehouse. */
public record TestSuite(Warehouses warehouses, Project project) {
  /** Runs those that are named, or else all, on every core. The results are in their order. */
  public List<TestResult> run(List<String> names) {
    Map<String, ProjectTest> all = project.definition().tests();
    if (all.isEmpty()) {
      throw Failure.of(ErrorCode.BAD_CALL, "The project has no tests. Add some under `tests`.");
    }
    List<ProjectTest> chosen =
        names.isEmpty()
            ? List.copyOf(all.values())
            : names.stream().map(this::named).distinct().toList();
    ProjectParts parts =
        warehouses.withScratchDatabase(
            project.zone(),
            project.secrets(),
            scratch -> {
              try (JdbcSession parser = scratch.newSession()) {
                return new ProjectParts(project, parser);
              }
            });
    TestedProject tested = new TestedProject(project, parts);
    return chosen.parallelStream()
        .map(test -> new TestRun(warehouses, tested, test).run())
        .toList();
  }

  private ProjectTest named(String name) {
    Map<String, ProjectTest> all = project.definition().tests();
    ProjectTest test = all.get(name.toLowerCase(Locale.ROOT));
    if (test == null) {
      throw Failure.of(
          ErrorCode.UNKNOWN_NAME,
          "The project has no test \"" + name + "\". " + DidYouMean.hint(name, all.keySet()));
    }
    return test;
  }
}
