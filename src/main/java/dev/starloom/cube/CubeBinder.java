package dev.starloom.cube;

import static java.util.Objects.requireNonNull;

import dev.starloom.project.Column;
import dev.starloom.project.Cube;
import dev.starloom.project.Findings;
import dev.starloom.project.Place;
import dev.starloom.project.Problems;
import dev.starloom.project.Project;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** Binds a project's cubes to the columns of their tables, and fills in the defaults. */
public final class CubeBinder {
  private CubeBinder() {}

  /** Every cube of the project, or a failure with all that is wrong with them. */
  public static List<CubeModel> bind(Project project, Function<String, List<Column>> columnsOf) {
    return bind(project, project.definition().cubes().values(), columnsOf);
  }

  public static CubeModel bind(
      Project project, Cube cube, Function<String, List<Column>> columnsOf) {
    return bind(project, List.of(cube), columnsOf).get(0);
  }

  private static List<CubeModel> bind(
      Project project, Collection<Cube> declared, Function<String, List<Column>> columnsOf) {
    Problems problems = new Problems();
    Tables tables = new Tables(project.definition(), columnsOf);
    List<CubeModel> cubes = new ArrayList<>();
    for (Cube cube : declared) {
      Place place = project.place().at("cubes", cube.name());
      cubes.add(bind(cube, tables, new Findings("Cube " + cube.name(), place, problems)));
    }
    problems.throwIfAny();
    return List.copyOf(cubes);
  }

  private static CubeModel bind(Cube cube, Tables tables, Findings findings) {
    List<Star> stars =
        cube.allFacts().stream()
            .map(fact -> new Star(fact, tables.fact(fact).key(), tables.details(fact)))
            .toList();
    List<MeasureEntry> measures = new MeasureBinder(tables, stars, findings).bind(cube);
    List<CubeDimension> dimensions = new DimensionBinder(tables, stars, findings).bind(cube);
    List<Hierarchy> hierarchies =
        dimensions.stream().flatMap(dimension -> dimension.hierarchies().stream()).toList();
    return new CubeModel(
        cube, stars, measures, dimensions, hierarchies, aggregates(cube, hierarchies, findings));
  }

  private static List<List<Level>> aggregates(
      Cube cube, List<Hierarchy> hierarchies, Findings findings) {
    Map<String, Level> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Hierarchy hierarchy : hierarchies.subList(1, hierarchies.size())) {
      String name = hierarchy.dimension().name() + "." + hierarchy.name();
      byName.put(name, hierarchy.lowest());
      hierarchy.levels().stream()
          .skip(1)
          .forEach(level -> byName.put(name + "." + level.name(), level));
    }
    List<List<Level>> aggregates = new ArrayList<>();
    cube.aggregates()
        .forEach(
            (name, levels) ->
                aggregates.add(
                    levels.stream()
                        .map(level -> level.replaceAll("[\\[\\]]", ""))
                        .filter(
                            level ->
                                findings.requireKnown(
                                    "level", level, byName.keySet(), "aggregates", name))
                        .map(level -> requireNonNull(byName.get(level)))
                        .toList()));
    return List.copyOf(aggregates);
  }
}
