package dev.starloom.cubesql;

import dev.starloom.cube.model.CubeMeasure;
import dev.starloom.cube.model.CubeModel;
import dev.starloom.cube.model.MeasureGroup;
import dev.starloom.cube.model.StoredMeasure;
import dev.starloom.project.spec.Cube;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Measures that a cube has only in SQL: the number of rows of each of its facts. */
final class RowCounts {
  private RowCounts() {}

  /** In the order of the cube's facts. */
  static List<CubeColumn.OfMeasure> of(CubeModel cube) {
    List<MeasureGroup> facts = cube.measureGroups();
    // By number, since a limited role is not told the tables' names.
    return IntStream.range(0, facts.size())
        .mapToObj(
            i ->
                new CubeColumn.OfMeasure(
                    "count(*)",
                    new MeasureTypes(cube).of(rowsOf(facts.get(i))),
                    "",
                    new CubeMeasure(
                        "count(*) " + i, null, null, null, true, rowsOf(facts.get(i)), null)))
        .toList();
  }

  static StoredMeasure rowsOf(MeasureGroup fact) {
    return new StoredMeasure(fact, Cube.Rollup.COUNT, null, null, null);
  }

  static CubeModel addTo(CubeModel cube, List<CubeColumn.OfMeasure> counts) {
    return new CubeModel(
        cube.definition(),
        cube.measureGroups(),
        Stream.concat(cube.measures().stream(), counts.stream().map(CubeColumn.OfMeasure::measure))
            .toList(),
        cube.dimensions(),
        cube.hierarchies(),
        cube.declaredAggregates(),
        cube.kpis(),
        cube.properties());
  }
}
