package dev.starloom.projecttest;

import static java.util.Objects.requireNonNull;

import dev.starloom.error.DidYouMean;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Findings;
import dev.starloom.error.LocationTree;
import dev.starloom.error.Problem;
import dev.starloom.error.Problems;
import dev.starloom.plan.resolve.ProjectParts;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Cube;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.ProjectTest;
import dev.starloom.project.spec.ProjectTest.ExpectedCell;
import dev.starloom.project.spec.ProjectTest.TestStep;
import dev.starloom.project.spec.Source;
import dev.starloom.project.spec.Vault;
import dev.starloom.project.yaml.Setting;
import dev.starloom.project.yaml.YamlValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Cuts a project down to what one test needs, with nothing that leads outside. */
final class TestedProject {
  private final Project project;
  private final Definition definition;
  private final ProjectParts parts;
  private final Map<String, Source> sources = new LinkedHashMap<>();
  private final Set<String> guessed = new HashSet<>();
  private final Set<String> neverGiven = new HashSet<>();

  TestedProject(Project project, ProjectParts parts) {
    this.project = project;
    this.definition = project.definition();
    this.parts = parts;
    Map<String, List<Map<String, YamlValue>>> given = new HashMap<>();
    definition.tests().values().stream()
        .flatMap(test -> test.steps().stream())
        .flatMap(step -> WrittenRows.byName(step.given()).entrySet().stream())
        .forEach(
            rows ->
                given
                    .computeIfAbsent(rows.getKey(), unused -> new ArrayList<>())
                    .addAll(rows.getValue()));
    sources.putAll(definition.sources());
    for (Source source : definition.sources().values()) {
      if (source.columns().isEmpty()) {
        List<Map<String, YamlValue>> rows = given.getOrDefault(source.name(), List.of());
        guessed.add(source.name());
        if (rows.isEmpty()) {
          neverGiven.add(source.name());
        }
        sources.put(
            source.name(),
            Setting.with(
                Setting.with(source, "columns", GuessedColumns.of(source, rows)),
                "types",
                Map.of()));
      }
    }
  }

  Project whole() {
    return project;
  }

  /** What the test looks at, and the tables that take its rows, as these may add keys to others. */
  Project partFor(ProjectTest test) {
    LocationTree place = project.place().at("tests", test.name());
    Problems problems = new Problems();
    Set<String> given = new HashSet<>();
    Set<String> wanted = new HashSet<>();
    Map<String, Cube> cubes = new LinkedHashMap<>();
    for (int i = 0; i < test.steps().size(); i++) {
      TestStep step = test.steps().get(i);
      Findings findings = new Findings(test.name(), place.at("steps", String.valueOf(i)), problems);
      WrittenRows.byName(step.given())
          .forEach(
              (name, rows) -> {
                if (findings.requireKnown("source", name, sources.keySet(), "given")) {
                  given.add(name);
                  checkColumns(name, rows, findings);
                }
              });
      wanted.addAll(tablesIn(step.expect(), findings));
    }
    Findings findings = new Findings(test.name(), place, problems);
    wanted.addAll(tablesIn(test.expect(), findings));
    Stream.concat(
            test.steps().stream().flatMap(step -> step.cells().stream()), test.cells().stream())
        .map(cell -> cubeOf(cell, place))
        .forEach(cube -> cubes.put(cube.name(), cube));
    findings.require(
        !test.expect().isEmpty()
            || !cubes.isEmpty()
            || test.steps().stream()
                .anyMatch(step -> step.fails() != null || !step.expect().isEmpty()),
        "expect",
        "or cells is needed, or the test would test nothing.");
    problems.throwIfAny();

    cubes.values().forEach(cube -> wanted.addAll(definition.tablesOf(cube)));
    project.names().stream()
        .filter(name -> !Collections.disjoint(parts.builtOn(name), given))
        .filter(name -> Collections.disjoint(parts.neededFor(List.of(name)), neverGiven))
        .forEach(wanted::add);
    return project.with(Setting.with(only(parts.neededFor(wanted)), "cubes", cubes));
  }

  private void checkColumns(String source, List<Map<String, YamlValue>> rows, Findings findings) {
    Set<String> known = requireNonNull(sources.get(source)).columns().keySet();
    for (int i = 0; i < rows.size(); i++) {
      for (String column : rows.get(i).keySet()) {
        findings.requireKnown(
            "column of " + source, column, known, "given", source, String.valueOf(i));
      }
    }
  }

  /** Starloom's own tables, such as its rejects, are always there. */
  private List<String> tablesIn(
      Map<String, List<Map<String, YamlValue>>> expect, Findings findings) {
    List<String> tables =
        project.names().stream().filter(name -> !sources.containsKey(name)).toList();
    List<String> found = new ArrayList<>();
    for (String name : WrittenRows.byName(expect).keySet()) {
      if (name.contains(".")) {
        Stream.of(name.split("\\.", 2)[1]).filter(project.names()::contains).forEach(found::add);
      } else if (findings.requireKnown("view or table", name, tables, "expect")) {
        found.add(name);
      }
    }
    return found;
  }

  Cube cubeOf(ExpectedCell cell, LocationTree place) {
    List<Cube> named =
        definition.cubes().values().stream()
            .filter(cube -> cell.cube() == null || cube.name().equalsIgnoreCase(cell.cube()))
            .toList();
    if (named.size() != 1) {
      throw new Failure(
          List.of(
              new Problem(
                  ErrorCode.UNKNOWN_NAME,
                  place.at("cells").location(),
                  "The cell of %s needs the name of one of the project's cubes. %s"
                      .formatted(
                          cell.measure(),
                          DidYouMean.hint(
                              String.valueOf(cell.cube()), definition.cubes().keySet())))));
    }
    return named.get(0);
  }

  private Definition only(Set<String> names) {
    Definition kept = Setting.with(definition, "sources", sources);
    for (String outside : List.of("warehouse", "publish")) {
      kept = Setting.with(kept, outside, null);
    }
    Vault vault = definition.dataVault();
    for (String section : definition.namesBySection().keySet()) {
      if (section.startsWith("vault.")) {
        vault = only(vault, section.substring("vault.".length()), names);
      } else {
        kept = only(kept, section, names);
      }
    }
    return only(Setting.with(kept, "vault", vault), "checks", parts.checksWithin(names));
  }

  private static <T extends Record> T only(T owner, String section, Set<String> names) {
    Map<?, ?> entries =
        new LinkedHashMap<>(
            (Map<?, ?>)
                Setting.at(owner.getClass(), section)
                    .map(each -> each.valueIn(owner))
                    .orElseThrow());
    entries.keySet().retainAll(names);
    return Setting.with(owner, section, entries);
  }

  /** What to add to an error in the project, if it may come from a guess at a source's columns. */
  String adviceOn(Project part) {
    List<String> names =
        part.definition().sources().keySet().stream().filter(guessed::contains).toList();
    return names.isEmpty()
        ? ""
        : "\nA test does not ask the database for the columns of %s, but takes them from the tests' rows. Name a missing column in one of those, and put a type that is guessed wrongly under the source's `types`."
            .formatted(String.join(", ", names));
  }
}
