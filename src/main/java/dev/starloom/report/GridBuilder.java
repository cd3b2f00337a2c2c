package dev.starloom.report;

import dev.starloom.cube.Keys;
import dev.starloom.cube.LevelNames;
import dev.starloom.cube.Member;
import dev.starloom.cube.Tuple;
import dev.starloom.mdx.CellSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Arranges a pivot's tuples as two trees of headings, and sorts the rows among their siblings. */
final class GridBuilder {
  private final CellSet cells;
  private final PivotAxis rowAxis;
  private final PivotAxis columnAxis;
  private final boolean showsTotals;
  private final Node rowRoot = new Node(List.of());
  private final Node columnRoot = new Node(List.of());
  private final List<Tuple> columnTuples;
  private @Nullable Comparator<Node> order;
  private int rowCount;

  /** A heading, with the places of its tuples on the axis: one for each measure that it has. */
  private static final class Node {
    final List<Member> path;
    final List<Integer> places = new ArrayList<>(1);
    Map<Member, Node> children = Map.of();

    Node(List<Member> path) {
      this.path = path;
    }

    Node reach(List<Member> whole) {
      if (whole.size() == path.size()) {
        return this;
      }
      if (children.isEmpty()) {
        children = new LinkedHashMap<>();
      }
      return children
          .computeIfAbsent(
              whole.get(path.size()), unused -> new Node(whole.subList(0, path.size() + 1)))
          .reach(whole);
    }
  }

  GridBuilder(CellSet cells, PivotAxis rowAxis, PivotAxis columnAxis, boolean showsTotals) {
    this.cells = cells;
    this.rowAxis = rowAxis;
    this.columnAxis = columnAxis;
    this.showsTotals = showsTotals;
    this.columnTuples = cells.axes().get(0).tuples();
    plant(columnRoot, columnAxis, columnTuples);
    plant(
        rowRoot, rowAxis, rowAxis.isEmpty() ? List.of(Tuple.EMPTY) : cells.axes().get(1).tuples());
  }

  private static void plant(Node root, PivotAxis axis, List<Tuple> tuples) {
    for (int place = 0; place < tuples.size(); place++) {
      root.reach(axis.pathOf(tuples.get(place))).places.add(place);
    }
  }

  void sortByCaption(boolean isAscending) {
    Comparator<Node> byCaption =
        Comparator.comparing(
            node -> node.path.get(node.path.size() - 1).caption(), String.CASE_INSENSITIVE_ORDER);
    order = isAscending ? byCaption : byCaption.reversed();
  }

  /** Empty cells come last either way. */
  void sortByValue(List<Member> at, String measure, boolean isAscending) {
    Node column = columnRoot;
    for (Member member : at) {
      column = column.children.getOrDefault(member, column);
    }
    Comparator<Object> values =
        (one, other) ->
            one.getClass() == other.getClass() || (one instanceof Number && other instanceof Number)
                ? Keys.compare(one, other)
                : one.getClass().getName().compareTo(other.getClass().getName());
    for (int place : column.places) {
      if (measureAt(place).equals(measure)) {
        order =
            Comparator.comparing(
                node -> cell(node, place).value(),
                Comparator.nullsLast(isAscending ? values : values.reversed()));
      }
    }
  }

  Grid build(String mdx, int mostRows, int mostColumns) {
    List<Node> headings = new ArrayList<>();
    addColumns(columnRoot, headings);
    List<Grid.Column> columns = new ArrayList<>();
    List<Integer> places = new ArrayList<>();
    for (Node node : headings) {
      for (int place : node.places) {
        if (columns.size() < mostColumns) {
          columns.add(
              new Grid.Column(
                  labels(columnAxis, node), measureAt(place), !node.children.isEmpty()));
          places.add(place);
        }
      }
    }
    List<Node> shown = new ArrayList<>();
    addRowsUnder(rowRoot, shown, mostRows);
    if (!rowRoot.places.isEmpty() && (showsTotals || rowAxis.isEmpty())) {
      shown.add(rowRoot);
      rowCount++;
    }
    Map<String, String> levels = new LinkedHashMap<>();
    rowAxis.levels().forEach(level -> levels.put(LevelNames.of(level), level.name()));
    return new Grid(
        mdx,
        levels,
        columns,
        shown.stream()
            .map(
                node ->
                    new Grid.Line(
                        labels(rowAxis, node),
                        !node.children.isEmpty(),
                        places.stream().map(place -> cell(node, place)).toList()))
            .toList(),
        rowCount,
        headings.stream().mapToInt(node -> node.places.size()).sum());
  }

  /** A column's total comes after its parts. */
  private void addColumns(Node node, List<Node> all) {
    node.children.values().forEach(child -> addColumns(child, all));
    if (showsTotals || node.children.isEmpty()) {
      all.add(node);
    }
  }

  private void addRowsUnder(Node node, List<Node> shown, int most) {
    List<Node> children = new ArrayList<>(node.children.values());
    if (order != null && shown.size() < most) {
      children.sort(order);
    }
    for (Node child : children) {
      rowCount++;
      if (shown.size() < most) {
        shown.add(child);
      }
      addRowsUnder(child, shown, most);
    }
  }

  private static List<Grid.Label> labels(PivotAxis axis, Node node) {
    return node.path.stream().map(axis::labelOf).toList();
  }

  private String measureAt(int place) {
    Tuple tuple = columnTuples.get(place);
    return tuple.get(tuple.size() - 1).caption();
  }

  private Cell cell(Node row, int column) {
    CellSet.Cell cell =
        row.places.isEmpty()
            ? null
            : cells.cells().get(row.places.get(0) * columnTuples.size() + column);
    return cell == null ? Cell.EMPTY : Cell.quantity(cell.value(), cell.format());
  }
}
