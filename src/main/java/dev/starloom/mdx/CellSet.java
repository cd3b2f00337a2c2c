package dev.starloom.mdx;

import static java.util.stream.Collectors.joining;

import dev.starloom.cube.CubeModel;
import dev.starloom.cube.Hierarchy;
import dev.starloom.cube.Limits;
import dev.starloom.cube.Member;
import dev.starloom.cube.Tuple;
import dev.starloom.engine.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a SELECT.
 *
 * @param slicer the member of each hierarchy that is on no axis
 * @param cells with the first axis changing fastest; null where empty
 * @param properties the cell properties asked for, in capitals
 */
public record CellSet(
    CubeModel cube,
    List<Axis> axes,
    Axis slicer,
    List<@Nullable Cell> cells,
    List<String> properties)
    implements Answer {

  /** The most text that the cells of one answer hold. */
  public static final int MOST_CHARACTERS = 100_000_000;

  /** The cell properties that a query may ask for. */
  public static final List<String> PROPERTIES =
      List.of(
          "VALUE",
          "FORMAT_STRING",
          "BACK_COLOR",
          "FORE_COLOR",
          "FONT_NAME",
          "FONT_SIZE",
          "FONT_FLAGS",
          "LANGUAGE",
          "CELL_ORDINAL",
          "FORMATTED_VALUE",
          "UPDATEABLE",
          "ACTION_TYPE");

  /** An axis, with the member properties asked for in each of its hierarchies. */
  public record Axis(
      List<Hierarchy> hierarchies,
      List<Tuple> tuples,
      Map<Hierarchy, Set<MemberProperty>> properties) {}

  /** A value with its format string. */
  public record Cell(Object value, @Nullable String format) {
    public Cell {
      FormatString.check(format);
    }

    public String formatted() {
      return FormatString.apply(format, value);
    }
  }

  @Override
  public Rows flatten() {
    return flatten(Cell::value);
  }

  /** The same table, with each cell shown by a function of it. */
  public Rows flatten(Function<Cell, Object> shown) {
    List<String> names = new ArrayList<>();
    List<Tuple> rowTuples = List.of(Tuple.EMPTY);
    for (Axis axis : axes.subList(Math.min(1, axes.size()), axes.size())) {
      List<Tuple> inner = rowTuples;
      // Without columns there are no cells, whose limit would hold this.
      Limits.check((long) inner.size() * axis.tuples().size(), "rows");
      rowTuples =
          axis.tuples().stream().flatMap(outer -> inner.stream().map(outer::concat)).toList();
      names.addAll(0, axis.hierarchies().stream().map(Hierarchy::name).toList());
    }
    List<Tuple> columns =
        axes.isEmpty()
            ? List.of(slicer.tuples().get(0).keep(member -> member.hierarchy().isMeasures()))
            : axes.get(0).tuples();
    columns.forEach(
        tuple -> names.add(tuple.members().stream().map(Member::caption).collect(joining(" / "))));
    List<Row> rows = new ArrayList<>(rowTuples.size());
    for (Tuple tuple : rowTuples) {
      List<@Nullable Object> values = new ArrayList<>(names.size());
      tuple.members().forEach(member -> values.add(member.caption()));
      int start = rows.size() * columns.size();
      cells
          .subList(start, start + columns.size())
          .forEach(cell -> values.add(cell == null ? null : shown.apply(cell)));
      rows.add(new Row(values));
    }
    return new Rows(names, rows);
  }
}
