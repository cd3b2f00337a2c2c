package dev.starloom.demo;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.cube.Cubes;
import dev.starloom.cube.OpenCubes;
import dev.starloom.engine.sql.Sql;
import dev.starloom.engine.sql.Table;
import dev.starloom.mdx.Mdx;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Role;
import dev.starloom.projectfile.ProjectFiles;
import dev.starloom.report.Reports;
import dev.starloom.run.Progress;
import dev.starloom.run.RunOptions;
import dev.starloom.run.RunReport;
import dev.starloom.run.execute.Runner;
import dev.starloom.run.log.WarehouseQueries;
import dev.starloom.testing.TestProcess;
import dev.starloom.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An example, written to a folder and pointed at an empty warehouse. */
final class ExampleProject {

  private final Example example;
  private final Project project;

  ExampleProject(Example example, TestWarehouse.Engine engine, Path folder) throws IOException {
    this.example = example;
    example.writeProject(folder);
    if (engine != TestWarehouse.Engine.DUCKDB) {
      Files.writeString(
          folder.resolve(Project.FILE),
          "\nwarehouse: {url: \"" + engine.newUrl(folder) + "\"}\n",
          StandardOpenOption.APPEND);
    }
    project = ProjectFiles.read(folder, Map.of());
  }

  /** The same example in the same folder, with a clone of this one's warehouse on an engine. */
  ExampleProject cloneTo(TestWarehouse.Engine engine) throws IOException {
    Path folder = project.folder();
    Files.writeString(
        folder.resolve("models/copy.yml"),
        "environments: {copy: {warehouse: {url: \"%s\"}}}"
            .formatted(engine.newUrl(folder.resolve("copy"))));
    ExampleProject copy =
        new ExampleProject(
            example, ProjectFiles.read(folder, Map.of(ProjectFiles.ENVIRONMENT, "copy")));
    copy.command("clone").exits(0);
    return copy;
  }

  private ExampleProject(Example example, Project project) {
    this.example = example;
    this.project = project;
  }

  TestWarehouse.Outcome command(String name) {
    return TestWarehouse.execute(
        Map.of(ProjectFiles.ENVIRONMENT, Objects.toString(project.origin().environment(), "")),
        name,
        "-p",
        project.folder().toString());
  }

  /** For a clone, whose original has written that day's files. */
  void loadSecondDayAgain() {
    load(example.data().secondLoad());
  }

  void loadFirstDay() throws IOException {
    example.data().writeFirstDay(project.folder());
    load(example.data().loadTimes().get(0));
  }

  /** Also asks every query that the demo and the example's page show. */
  void loadSecondDay() throws IOException {
    example.data().writeSecondDay(project.folder());
    load(example.data().secondLoad());
    example.questions().forEach(question -> assertThat(rows(question.sql())).hasSizeGreaterThan(1));
    assertThat(rows(example.firstQuery())).isNotEmpty();
    if (!project.definition().cubes().isEmpty()) {
      askTheCube();
    }
    renderEveryReport();
    Matcher documented =
        Pattern.compile("```sql\n(.+?)```", Pattern.DOTALL)
            .matcher(Files.readString(project.folder().resolve("README.md")));
    assertThat(documented.results().toList())
        .isNotEmpty()
        .allSatisfy(sql -> assertThat(rows(sql.group(1))).isNotEmpty());
  }

  /** Asks each query on the example's page. */
  private void askTheCube() throws IOException {
    String page = Files.readString(project.folder().resolve("README.md"));
    try (OpenCubes cubes = new OpenCubes(project.folder())) {
      Mdx.check(project, cubes.read(reader -> reader.snapshot().cubes()));
      assertThat(
              Pattern.compile("```mdx\n(.+?)```", Pattern.DOTALL).matcher(page).results().toList())
          .isNotEmpty()
          .allSatisfy(mdx -> assertThat(cubes.rows(mdx.group(1))).hasSizeGreaterThan(1));
    }
  }

  private void renderEveryReport() {
    try (Cubes cubes = new Cubes(TestProcess.WAREHOUSES, () -> project)) {
      Reports reports = new Reports(project, cubes, Role.VIEWER, Cubes.DEFAULT_TIMEOUT);
      assertThat(reports.list())
          .isNotEmpty()
          .flatMap(report -> reports.render(report.name(), Map.of()).blocks())
          .allSatisfy(block -> assertThat(block.data().rows()).as(block.title()).isNotEmpty());
    }
  }

  void load(LocalDateTime time) {
    load(RunOptions.asOf(time));
  }

  private void load(RunOptions options) {
    RunReport report =
        new Runner(TestProcess.WAREHOUSES, project, Clock.systemUTC(), Progress.SILENT)
            .run(options);
    assertThat(report.problems()).isEmpty();
  }

  /** Every stored table's rows. Surrogate keys may differ, and {@code check} tests those. */
  Map<String, List<String>> contents() {
    Map<String, List<String>> columns = new TreeMap<>();
    for (String line :
        rows(
            "select table_schema, table_name, name from starloom.model_columns where table_name <> '' and name not like '%sk' and name <> 'removed_run_id' order by position")) {
      String[] parts = line.split(",", -1);
      columns
          .computeIfAbsent(new Table(parts[0], parts[1]).toString(), unused -> new ArrayList<>())
          .add(parts[2]);
    }
    Map<String, List<String>> rows = new TreeMap<>();
    columns.forEach(
        (table, names) ->
            rows.put(
                table,
                rows("select " + Sql.names(names) + " from " + table).stream().sorted().toList()));
    return rows;
  }

  /** Each row's values, separated by commas; NULL is empty. */
  List<String> rows(String sql) {
    List<String> rows = new ArrayList<>();
    new WarehouseQueries(TestProcess.WAREHOUSES, project)
        .runUserSql(
            sql,
            row ->
                rows.add(
                    row.values().stream()
                        .map(value -> value == null ? "" : Sql.text(value))
                        .collect(joining(","))));
    return rows;
  }
}
