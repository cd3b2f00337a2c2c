package dev.starloom.report;

import dev.starloom.mdx.Mdx;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Report;
import dev.starloom.run.RunOptions;
import dev.starloom.run.diff.RunDiff;
import dev.starloom.run.diff.TableDiff;
import dev.starloom.run.execute.Runner;
import dev.starloom.sql.UserSql;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run that is taken back, with the reports that would show what it changes. */
public final class TrialRun {
  private TrialRun() {}

  public static RunDiff of(Runner runner, RunOptions options) {
    RunDiff diff = runner.tryOut(options);
    Set<String> changed = diff.tables().stream().map(TableDiff::name).collect(Collectors.toSet());
    Definition definition = runner.project().definition();
    return diff.withReports(
        definition.reports().values().stream()
            .filter(report -> !Collections.disjoint(tablesOf(report, definition), changed))
            .map(Report::name)
            .toList());
  }

  private static List<String> tablesOf(Report report, Definition definition) {
    Stream<String> ofSql =
        Stream.concat(
                report.sections().stream().flatMap(section -> Stream.ofNullable(section.sql())),
                report.parameters().values().stream()
                    .flatMap(parameter -> Stream.ofNullable(parameter.presetSql())))
            .flatMap(sql -> UserSql.of(sql).names().stream());
    Stream<String> ofCubes =
        report.sections().stream()
            .filter(section -> section.sql() == null)
            .flatMap(section -> tablesOfCube(cubeOf(section), definition));
    return Stream.concat(ofSql, ofCubes).toList();
  }

  private static @Nullable String cubeOf(Report.Section section) {
    return section.pivot() != null
        ? section.pivot().cube()
        : section.mdx() == null ? null : Mdx.cubeOf(section.mdx());
  }

  /** Without a name, the project has only one cube. */
  private static Stream<String> tablesOfCube(@Nullable String name, Definition definition) {
    return definition.cubes().values().stream()
        .filter(cube -> name == null || name.isEmpty() || name.equalsIgnoreCase(cube.name()))
        .flatMap(cube -> definition.tablesOf(cube).stream());
  }
}
