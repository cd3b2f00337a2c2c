package dev.starloom.browse;

import dev.starloom.browse.lineage.ProjectLineage;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.error.Failure;
import dev.starloom.load.Target;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Report;
import dev.starloom.run.RunOptions;
import dev.starloom.run.diff.RunDiff;
import dev.starloom.run.diff.TableDiff;
import dev.starloom.run.execute.Runner;
import java.util.List;

/** A run that is taken back, with the reports that would show what it changes. */
public final class TrialRun {
  private TrialRun() {}

  public static RunDiff of(Runner runner, RunOptions options) {
    return runner.tryOut(
        options,
        (tables, targets, scratch) -> reportsAffected(runner.project(), tables, targets, scratch));
  }

  private static List<String> reportsAffected(
      Project project, List<TableDiff> tables, List<Target> targets, ScratchDatabase scratch) {
    List<String> reports =
        project.definition().reports().values().stream().map(Report::name).toList();
    if (reports.isEmpty()) {
      return List.of();
    }
    try {
      ProjectLineage lineage = ProjectLineage.of(project, targets, scratch);
      return reports.stream()
          .filter(report -> lineage.readsOf(report).isAffectedBy(tables))
          .toList();
    } catch (Failure ofABrokenReport) {
      // A run does not depend on the reports, so neither may its diff.
      return reports;
    }
  }
}
