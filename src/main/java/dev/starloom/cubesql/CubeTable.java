package dev.starloom.cubesql;

import dev.starloom.cube.model.CubeDimension;
import dev.starloom.cube.model.CubeMeasure;
import dev.starloom.cube.model.CubeModel;
import dev.starloom.cube.model.Hierarchy;
import dev.starloom.cube.model.Level;
import dev.starloom.cube.query.CubeReader;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A cube as a table of schema {@link #SCHEMA}.
 *
 * @param columns the levels, then the visible measures
 */
public record CubeTable(
    String name, @Nullable String comment, List<CubeColumn> columns, CubeModel cube) {
  public static final String SCHEMA = "cube";

  /** The tables of the cubes that the reader's role may see. */
  @SuppressWarnings("unchecked")
  public static List<CubeTable> allOf(CubeReader reader) {
    return reader
        .snapshot()
        .computeOnce(
            CubeTable.class,
            List.class,
            () -> {
              SnakeCaseNames names = new SnakeCaseNames();
              return reader.snapshot().cubes().stream()
                  .map(cube -> of(names.take(List.of(cube.name())), cube, reader))
                  .toList();
            });
  }

  /** Measures choose their names first, then the levels that people meet first, then attributes. */
  private static CubeTable of(String name, CubeModel cube, CubeReader reader) {
    SnakeCaseNames names = new SnakeCaseNames();
    List<CubeColumn> measures = new ArrayList<>();
    for (CubeMeasure measure : cube.measures()) {
      if (!measure.isHidden()) {
        measures.add(
            new CubeColumn.OfMeasure(
                names.take(List.of(measure.name())),
                measure.stored() == null ? ColumnType.DOUBLE : measure.stored().type(),
                commentOf("Measure " + measure.name(), measure.description()),
                measure));
      }
    }
    Collection<List<Level>> alike = levelsByValues(cube);
    Map<List<Level>, CubeColumn> levels = new HashMap<>();
    alike.stream()
        .sorted(
            Comparator.comparing(
                each -> each.get(0).hierarchy().origin() == Hierarchy.Origin.ATTRIBUTE))
        .forEachOrdered(each -> levels.put(each, columnOf(each, names)));
    return new CubeTable(
        name,
        cube.definition().description(),
        Stream.concat(alike.stream().map(levels::get), measures.stream()).toList(),
        cube);
  }

  /** Outside a calendar, a caption is its key's current one, and so depends on the key too. */
  private static Collection<List<Level>> levelsByValues(CubeModel cube) {
    Map<List<Object>, List<Level>> alike = new LinkedHashMap<>();
    for (Hierarchy hierarchy : cube.hierarchies()) {
      CubeDimension dimension = hierarchy.dimension();
      for (Level level : hierarchy.lowest().path()) {
        Level.Columns source = level.columns();
        alike
            .computeIfAbsent(
                List.of(
                    dimension,
                    source.caption(),
                    CubeColumn.OfLevel.typeOf(level),
                    dimension.calendar().isPresent() ? "" : source.key(),
                    level.isRagged() ? level : ""),
                unused -> new ArrayList<>())
            .add(level);
      }
    }
    return alike.values();
  }

  private static CubeColumn columnOf(List<Level> levels, SnakeCaseNames names) {
    Level first = levels.get(0);
    String dimension = first.hierarchy().dimension().name();
    String hierarchy = first.hierarchy().name();
    List<String> own = levels.stream().map(Level::name).distinct().toList();
    List<String> wanted = new ArrayList<>();
    if (first.hierarchy().isParentChild()) {
      wanted.add(hierarchy + " " + first.name());
    } else {
      // An attribute's name says more: the Year of Fiscal is Fiscal Year.
      String fullest = own.get(own.size() - 1);
      wanted.addAll(own);
      wanted.add(fullest.equalsIgnoreCase(dimension) ? fullest : dimension + " " + fullest);
      wanted.add(hierarchy + " " + first.name());
    }
    wanted.add(dimension + " " + hierarchy + " " + first.name());
    return new CubeColumn.OfLevel(
        names.take(wanted),
        CubeColumn.OfLevel.typeOf(first),
        commentOf(
            "Level %s of %s, %s".formatted(first.name(), dimension, hierarchy),
            first.hierarchy().dimension().description()),
        List.copyOf(levels));
  }

  private static String commentOf(String what, @Nullable String description) {
    return (what + ". " + Objects.toString(description, "")).strip();
  }
}
