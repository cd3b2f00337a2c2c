package dev.starloom.cube;

import static java.util.stream.Collectors.joining;

import dev.starloom.project.Cube;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What all the cubes together ask of one fact. Cubes that share a fact share its aggregates.
 *
 * @param parts those that can be kept; the first counts rows
 * @param cuts the fields of each level that queries may use, with how likely they are to
 * @param declared the fields of each aggregate that the project asks for
 */
record Demand(
    Star star, List<Part> parts, Map<List<Field>, Double> cuts, List<List<Field>> declared) {
  private static final double LIKELY = 1;

  /** The share of the pivots on a level that go on to the next. */
  private static final double EXPANDED = 0.7;

  static List<Demand> of(List<CubeModel> cubes) {
    return cubes.stream()
        .flatMap(cube -> cube.stars().stream())
        .distinct()
        .map(star -> of(star, cubes))
        .toList();
  }

  private static Demand of(Star star, List<CubeModel> cubes) {
    Set<Part> parts = new LinkedHashSet<>(List.of(Part.ROWS));
    Map<List<Field>, Double> cuts = new LinkedHashMap<>();
    Set<List<Field>> declared = new LinkedHashSet<>();
    for (CubeModel cube : cubes.stream().filter(each -> each.stars().contains(star)).toList()) {
      List<Field> counted = new ArrayList<>();
      for (Measure measure : cube.measuresOf(star)) {
        measure.parts().forEach(part -> keep(part, parts));
        if (measure.rollup() == Cube.Rollup.DISTINCT_COUNT) {
          counted.add(measure.field().orElseThrow());
        }
      }
      cube.declaredAggregates().stream()
          .filter(levels -> levels.stream().allMatch(level -> level.cuts(star)))
          .forEach(
              levels ->
                  declared.add(
                      levels.stream()
                          .flatMap(level -> fieldsOf(level, star).stream())
                          .distinct()
                          .toList()));
      if (!Boolean.FALSE.equals(cube.definition().autoAggregates())) {
        counted.forEach(field -> cuts.merge(List.of(field), LIKELY, Math::max));
        for (Hierarchy hierarchy : cube.hierarchies()) {
          double weight = weightOf(hierarchy);
          hierarchy.levels().stream()
              .filter(level -> level.depth() > 0 && level.cuts(star))
              .forEach(
                  level ->
                      cuts.merge(
                          fieldsOf(level, star),
                          weight * Math.pow(EXPANDED, level.depth() - 1),
                          Math::max));
        }
      }
    }
    return new Demand(star, List.copyOf(parts), cuts, List.copyOf(declared));
  }

  /** A dimension's attributes share their weight, which is small if it has other hierarchies. */
  private static double weightOf(Hierarchy hierarchy) {
    List<Hierarchy> all = hierarchy.dimension().hierarchies();
    long attributes =
        all.stream().filter(each -> each.origin() == Hierarchy.Origin.ATTRIBUTE).count();
    return hierarchy.origin() == Hierarchy.Origin.ATTRIBUTE
        ? Math.min(LIKELY, (attributes == all.size() ? 3 : 0.5) / attributes)
        : LIKELY;
  }

  /** A sum is kept with its count of values, which tells when it becomes empty again. */
  private static void keep(Part part, Set<Part> parts) {
    if (part.rollsUp()) {
      parts.add(part);
    }
    if (part.rollup() == Cube.Rollup.SUM) {
      parts.add(new Part(Cube.Rollup.COUNT, part.field(), null));
    }
  }

  private static List<Field> fieldsOf(Level level, Star star) {
    return level.keysIn(star).stream().distinct().toList();
  }

  /** Every field that an aggregate of this fact could have. */
  List<Field> fields() {
    return Stream.concat(cuts.keySet().stream(), declared.stream())
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  String digest() {
    return AggregateTable.digest(
        List.of(
            parts.stream().map(Part::id).toList(),
            cuts.entrySet().stream().map(cut -> idsOf(cut.getKey()) + cut.getValue()).toList(),
            declared.stream().map(Demand::idsOf).toList()));
  }

  private static String idsOf(List<Field> fields) {
    return fields.stream().map(Field::id).collect(joining(","));
  }
}
