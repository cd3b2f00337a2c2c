package dev.starloom.projecttest;

import static java.util.stream.Collectors.joining;

import dev.starloom.cube.Cubes;
import dev.starloom.cube.model.Labels;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.sql.Sql;
import dev.starloom.error.Blame;
import dev.starloom.error.Failure;
import dev.starloom.error.LocationTree;
import dev.starloom.error.Problem;
import dev.starloom.mdx.CellSet;
import dev.starloom.mdx.Mdx;
import dev.starloom.plan.PlanRequest;
import dev.starloom.project.Project;
import dev.starloom.project.spec.ProjectTest;
import dev.starloom.project.spec.ProjectTest.ExpectedCell;
import dev.starloom.project.spec.ProjectTest.TestStep;
import dev.starloom.project.yaml.YamlValue;
import dev.starloom.projecttest.TestResult.Verdict;
import dev.starloom.run.AsOfTime;
import dev.starloom.run.Progress;
import dev.starloom.run.RunOptions;
import dev.starloom.run.RunReport;
import dev.starloom.run.execute.Runner;
import dev.starloom.warehouse.Warehouses;
import java.time.Clock;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One test: its loads, and after each what it expects. */
final class TestRun {
  private static final LocalDateTime FIRST_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

  /** A test may be dated in the future. */
  private static final Clock LATE_CLOCK =
      Clock.fixed(LocalDateTime.of(9000, 1, 1, 0, 0).toInstant(ZoneOffset.UTC), ZoneOffset.UTC);

  private final Warehouses warehouses;
  private final TestedProject tested;
  private final ProjectTest test;
  private final LocationTree place;
  private final List<String> findings = new ArrayList<>();

  /** What each source gives in a step that leaves it out. */
  private final Map<String, List<Map<String, String>>> standing = new HashMap<>();

  TestRun(Warehouses warehouses, TestedProject tested, ProjectTest test) {
    this.warehouses = warehouses;
    this.tested = tested;
    this.test = test;
    this.place = tested.whole().place().at("tests", test.name());
  }

  TestResult run() {
    long start = System.nanoTime();
    Verdict verdict;
    try {
      Project part = tested.partFor(test);
      warehouses.withEmptyWarehouse(part, own -> runSteps(own, part));
      verdict = findings.isEmpty() ? Verdict.PASSED : Verdict.FAILED;
    } catch (Failure e) {
      findings.add(textOf(e.problems()));
      verdict = e.blame() == Blame.PROJECT ? Verdict.INVALID : Verdict.FAILED;
    }
    return new TestResult(
        test.name(),
        place.location(),
        verdict,
        TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start),
        findings.stream().map(tested.whole().secrets()::hide).toList());
  }

  private static String textOf(List<Problem> problems) {
    return problems.stream().map(Problem::toString).collect(joining("\n"));
  }

  private void runSteps(Warehouses own, Project part) {
    AsOfTime time = new AsOfTime(FIRST_TIME.minusDays(1), null);
    for (int i = 0; i < test.steps().size(); i++) {
      TestStep step = test.steps().get(i);
      String name = "step " + (i + 1);
      time =
          step.asOf() == null
              ? new AsOfTime(time.time().plusDays(1), time.offset())
              : AsOfTime.parse(step.asOf());
      RunReport report = load(own, part, step, time);
      String errors = textOf(report.problems());
      if (step.fails() != null && !errors.contains(step.fails())) {
        findings.add(
            "The load of %s should fail with \"%s\", but it %s"
                .formatted(name, step.fails(), errors.isEmpty() ? "succeeded." : "gave " + errors));
        return;
      }
      if (step.fails() == null && !errors.isEmpty()) {
        String advice = report.blame() == Blame.PROJECT ? tested.adviceOn(part) : "";
        throw new Failure(report.problems())
            .reworded(message -> "The load of " + name + " failed: " + message + advice);
      }
      compare(
          own,
          part,
          step.expect(),
          step.cells(),
          place.at("steps", String.valueOf(i)),
          "After " + name + ", ");
    }
    compare(own, part, test.expect(), test.cells(), place, "");
  }

  private RunReport load(Warehouses own, Project part, TestStep step, AsOfTime time) {
    Map<String, List<Map<String, String>>> given = new HashMap<>(standing);
    Map<String, List<Map<String, YamlValue>>> written = WrittenRows.byName(step.given());
    written.forEach(
        (source, rows) -> given.put(source, rows.stream().map(TestRun::cellsOf).toList()));
    Set<String> inFull = step.full() ? Set.copyOf(written.keySet()) : Set.of();
    PlanRequest request =
        new PlanRequest(Set.of(), Set.of(), /* isFull= */ false, Set.of(), inFull, Map.of());
    // Among a test's few rows, any delete is a large share.
    RunOptions options =
        new RunOptions(request, time).with(RunOptions.Flag.ALLOW_DELETES, /* isOn= */ true);
    RunReport report =
        new Runner(own, part, LATE_CLOCK, Progress.SILENT)
            .run(options, reader -> reader.useGivenRows(given));
    if (report.problems().isEmpty()) {
      part.definition().sources().values().stream()
          .filter(source -> !source.isDelta() && given.containsKey(source.name()))
          .forEach(source -> standing.put(source.name(), given.get(source.name())));
    }
    return report;
  }

  private static Map<String, String> cellsOf(Map<String, YamlValue> row) {
    Map<String, String> cells = new HashMap<>();
    row.forEach(
        (column, value) ->
            Stream.ofNullable(value.text()).forEach(text -> cells.put(column, text)));
    return cells;
  }

  private void compare(
      Warehouses own,
      Project part,
      Map<String, List<Map<String, YamlValue>>> expect,
      List<ExpectedCell> cells,
      LocationTree at,
      String when) {
    if (!expect.isEmpty()) {
      try (Warehouse warehouse = own.open(part, Warehouse.Access.READ)) {
        WrittenRows.byName(expect)
            .forEach(
                (table, rows) ->
                    new ExpectedTable(
                            part.definition(), warehouse.session(), table, at.at("expect", table))
                        .differenceFrom(rows)
                        .ifPresent(difference -> findings.add(when + difference)));
      }
    }
    if (!cells.isEmpty()) {
      try (Cubes cubes = new Cubes(own, () -> part)) {
        cells.forEach(cell -> compare(cubes, cell, when));
      }
    }
  }

  private void compare(Cubes cubes, ExpectedCell cell, String when) {
    String members = String.join(", ", cell.at());
    String mdx =
        "SELECT {[Measures].%s} ON COLUMNS FROM %s%s"
            .formatted(
                Labels.bracket(cell.measure()),
                Labels.bracket(tested.cubeOf(cell, place).name()),
                members.isEmpty() ? "" : " WHERE (" + members + ")");
    CellSet.CellValue found =
        cubes
            .read(Cubes.DEFAULT_TIMEOUT, reader -> (CellSet) Mdx.execute(reader, mdx))
            .cells()
            .get(0);
    Object value = found == null ? null : found.value();
    if (!ExpectedValues.matches(cell.value(), value)) {
      findings.add(
          "%s%s%s is %s, not %s."
              .formatted(
                  when,
                  cell.measure(),
                  members.isEmpty() ? "" : " at " + members,
                  value == null ? "empty" : Sql.text(value),
                  cell.value() == null ? "empty" : cell.value()));
    }
  }
}
