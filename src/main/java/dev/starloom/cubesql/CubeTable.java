package dev.starloom.cubesql;

import static java.util.Objects.requireNonNull;

import dev.starloom.cube.model.CubeDimension;
import dev.starloom.cube.model.CubeMeasure;
import dev.starloom.cube.model.CubeModel;
import dev.starloom.cube.model.Hierarchy;
import dev.starloom.cube.model.Level;
import dev.starloom.cube.query.CubeReader;
import dev.starloom.cubesql.CubeColumn.Shown;
import dev.starloom.mdx.Mdx;
import dev.starloom.mdx.eval.Evaluator;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A cube as a table of schema {@link #SCHEMA}.
 *
 * @param columns the levels, then the visible measures
 * @param cube has the {@code rowCounts} too, which are what {@code count(*)} reads
 */
public record CubeTable(
    String name,
    @Nullable String comment,
    List<CubeColumn> columns,
    CubeModel cube,
    List<CubeColumn.OfMeasure> rowCounts) {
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
    Evaluator evaluator = Mdx.evaluator(reader, cube);
    MeasureTypes types = new MeasureTypes(cube);
    List<CubeColumn> measures = new ArrayList<>();
    for (CubeMeasure measure : cube.measures()) {
      if (!measure.isHidden()) {
        measures.add(
            new CubeColumn.OfMeasure(
                names.take(List.of(measure.name())),
                types.of(CubeColumn.OfMeasure.memberOf(measure, evaluator)),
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
    List<CubeColumn> columns = new ArrayList<>();
    for (List<Level> each : alike) {
      CubeColumn column = requireNonNull(levels.get(each));
      columns.add(column);
      if (hasUnseenKey(each.get(0))) {
        columns.add(
            new CubeColumn.OfLevel(
                names.take(List.of(column.name() + " key")),
                Shown.KEY.typeOf(each.get(0)),
                "The key of " + column.name() + ", which tells namesakes apart.",
                each,
                Shown.KEY));
      }
    }
    columns.addAll(measures);
    List<CubeColumn.OfMeasure> counts = RowCounts.of(cube);
    return new CubeTable(
        name,
        cube.definition().description(),
        List.copyOf(columns),
        RowCounts.addTo(cube, counts),
        counts);
  }

  /** Whether no column would have its members' keys. */
  private static boolean hasUnseenKey(Level level) {
    CubeDimension dimension = level.hierarchy().dimension();
    return dimension.calendar().isEmpty()
        && dimension.hierarchies().stream()
            .flatMap(hierarchy -> hierarchy.lowest().path().stream())
            .noneMatch(
                each ->
                    each.columns().caption().equals(level.columns().key())
                        && Shown.nameOf(each) == Shown.KEY);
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
                    Shown.nameOf(level).typeOf(level),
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
        Shown.nameOf(first).typeOf(first),
        commentOf(
            "Level %s of %s, %s".formatted(first.name(), dimension, hierarchy),
            first.hierarchy().dimension().description()),
        List.copyOf(levels),
        Shown.nameOf(first));
  }

  private static String commentOf(String what, @Nullable String description) {
    return (what + ". " + Objects.toString(description, "")).strip();
  }
}
