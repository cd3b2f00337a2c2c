package dev.starloom.web;

import dev.starloom.cube.Hierarchy;
import dev.starloom.cube.LevelNames;
import dev.starloom.cube.Measure;
import dev.starloom.cube.MeasureEntry;
import dev.starloom.cube.Reading;
import dev.starloom.cube.Star;
import dev.starloom.report.Notes;
import java.time.LocalDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A cube's fields, as the API lists them. */
record CubeView(
    String name,
    @Nullable String description,
    LocalDateTime loadedAt,
    List<String> limits,
    List<MeasureView> measures,
    List<HierarchyView> hierarchies) {
  record MeasureView(
      String name, @Nullable String description, boolean hasRows, @Nullable String fact) {}

  record HierarchyView(
      String dimension,
      String name,
      String field,
      boolean isAttribute,
      boolean isTime,
      List<String> facts,
      List<LevelView> levels) {}

  record LevelView(String name, String field) {}

  static List<CubeView> allIn(Reading reading) {
    return reading.edition().cubes().stream()
        .map(
            cube ->
                new CubeView(
                    cube.name(),
                    cube.definition().description(),
                    reading.edition().changedAt(),
                    new Notes(reading, cube).limits(),
                    cube.measures().stream()
                        .filter(each -> !each.isHidden())
                        .map(CubeView::describe)
                        .toList(),
                    cube.hierarchies().stream().skip(1).map(CubeView::describe).toList()))
        .toList();
  }

  private static MeasureView describe(MeasureEntry entry) {
    Measure stored = entry.stored();
    return new MeasureView(
        entry.name(),
        entry.description(),
        stored != null,
        stored == null ? null : stored.star().fact());
  }

  private static HierarchyView describe(Hierarchy hierarchy) {
    return new HierarchyView(
        hierarchy.dimension().name(),
        hierarchy.name(),
        LevelNames.of(hierarchy),
        hierarchy.origin() == Hierarchy.Origin.ATTRIBUTE,
        hierarchy.lowest().period() != null,
        hierarchy.dimension().stars().stream().map(Star::fact).toList(),
        hierarchy.levels().stream()
            .skip(1)
            .map(level -> new LevelView(level.name(), LevelNames.of(level)))
            .toList());
  }
}
