package dev.starloom.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.starloom.cube.aggregate.AggregateMaintenance;
import dev.starloom.cube.bind.CubeBinder;
import dev.starloom.cube.model.CubeModel;
import dev.starloom.cube.model.FlatTree;
import dev.starloom.cube.model.Labels;
import dev.starloom.engine.Session;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.load.Changes;
import dev.starloom.load.LoadContext;
import dev.starloom.load.Target;
import dev.starloom.load.schema.Layout;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Cube;
import dev.starloom.type.Column;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The last step of a run, which brings the cubes' aggregates up to date.
 *
 * @param watched the tables whose changed rows it reads
 * @param rebuilt the facts of the cubes that the user asked to rebuild
 */
public record AggregateStep(
    Project project, List<CubeModel> cubes, Set<String> watched, Set<String> rebuilt) {
  public static final String NAME = "aggregates";
  public static final String KIND = "cube";

  /** Binds the cubes to the tables as the project describes them, or fails with what is wrong. */
  public static List<CubeModel> bindCubes(Project project, List<Target> targets) {
    Map<String, Target> byName =
        targets.stream().collect(Collectors.toMap(Target::name, target -> target));
    return CubeBinder.bind(
        project, table -> columnsOf(requireNonNull(byName.get(table)).layout()), FlatTree::unread);
  }

  static AggregateStep of(
      Project project, Session session, List<Target> targets, Set<String> rebuiltNames) {
    List<CubeModel> cubes = bindCubes(project, targets);
    Set<String> facts = new HashSet<>();
    cubes.stream()
        .filter(cube -> rebuiltNames.contains(Labels.foldCase(cube.name())))
        .forEach(cube -> facts.addAll(cube.definition().allFacts()));
    return new AggregateStep(
        project,
        cubes,
        cubes.isEmpty() ? Set.of() : new AggregateMaintenance(session, cubes).watchedTables(),
        facts);
  }

  /** What it does, in words. */
  public String action() {
    return "keep up for " + cubes.stream().map(CubeModel::name).collect(joining(", "));
  }

  private static List<Column> columnsOf(Layout layout) {
    return layout.part(Layout.Part.MAIN).orElseThrow().columns();
  }

  /**
   * Applies the run's changes, and gives the number of aggregates written.
   *
   * @param after the catalog as the run leaves it
   * @param reshaped the tables that the run made, altered or refilled
   */
  public long apply(LoadContext context, Catalog after, Set<String> reshaped) {
    return maintenanceOf(project, context.session(), after)
        .refresh(
            table ->
                reshaped.contains(table) ? Changes.EVERYTHING : context.outputs().netChanges(table),
            rebuilt);
  }

  /** The upkeep of those cubes whose tables a catalog has. */
  public static AggregateMaintenance maintenanceOf(
      Project project, Session session, Catalog catalog) {
    return new AggregateMaintenance(
        session,
        project.definition().cubes().values().stream()
            .flatMap(cube -> asStored(project, cube, catalog).stream())
            .toList());
  }

  /**
   * After a partial run, a cube may lack a table or a column. It has no aggregates until it has
   * those.
   */
  private static Optional<CubeModel> asStored(Project project, Cube cube, Catalog after) {
    try {
      return Optional.of(
          CubeBinder.bind(
              project,
              cube,
              table ->
                  columnsOf(
                      after
                          .entry(table)
                          .orElseThrow(() -> Failure.of(ErrorCode.NOT_LOADED, table))
                          .layout())));
    } catch (Failure notYet) {
      return Optional.empty();
    }
  }
}
