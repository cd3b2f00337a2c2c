package dev.starloom.report;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Some measures of a grid as plain rows, in which no fact counts twice. A total stays only where
 * its measure has no value under it, as a monthly budget has none for the month's days.
 */
final class FlatGrid {
  private final Grid grid;
  private final List<Integer> columns;

  FlatGrid(Grid grid, List<String> measures) {
    this.grid = grid;
    Set<List<Object>> split = new HashSet<>();
    for (Grid.Column column : grid.columns()) {
      for (int size = 0; size < column.path().size(); size++) {
        split.add(List.of(column.measure(), column.path().subList(0, size)));
      }
    }
    this.columns =
        IntStream.range(0, grid.columns().size())
            .filter(
                i -> {
                  Grid.Column column = grid.columns().get(i);
                  return measures.contains(column.measure())
                      && !split.contains(List.of(column.measure(), column.path()));
                })
            .boxed()
            .toList();
  }

  Data innermost(Function<Grid.Column, String> naming) {
    // The grand total comes last, and every other total before its parts.
    List<Grid.Line> partsFirst = new ArrayList<>(grid.rows());
    Collections.reverse(partsFirst);
    partsFirst.sort(Comparator.comparing(row -> row.path().isEmpty()));
    Map<Integer, BitSet> filledAtDepth = new HashMap<>();
    Deque<List<Cell>> rows = new ArrayDeque<>();
    for (Grid.Line row : partsFirst) {
      BitSet below = filledAtDepth.remove(row.path().size() + 1);
      BitSet own = new BitSet();
      columns.forEach(i -> own.set(i, row.cells().get(i).value() != null));
      BitSet filled = filledAtDepth.computeIfAbsent(row.path().size(), unused -> new BitSet());
      filled.or(own);
      if (below != null) {
        filled.or(below);
        own.andNot(below);
      }
      if (!row.isTotal() || (below != null && !own.isEmpty())) {
        Consumer<List<Cell>> add = row.path().isEmpty() ? rows::addLast : rows::addFirst;
        add.accept(cellsOf(row, own::get));
      }
    }
    return data(naming, List.copyOf(rows));
  }

  /** The rows of the deepest field that all have, since a line must not join months and days. */
  Data atOneLevel(Function<Grid.Column, String> naming) {
    List<List<Grid.Label>> leaves =
        grid.rows().stream().filter(row -> !row.isTotal()).map(Grid.Line::path).toList();
    int shortest = leaves.stream().mapToInt(List::size).min().orElse(0);
    long depth =
        IntStream.range(0, shortest)
            .takeWhile(
                at -> leaves.stream().map(path -> path.get(at).field()).distinct().count() == 1)
            .count();
    return data(
        naming,
        grid.rows().stream()
            .filter(row -> row.path().size() == depth)
            .map(row -> cellsOf(row, unused -> true))
            .toList());
  }

  private List<Cell> cellsOf(Grid.Line row, IntPredicate isKept) {
    List<Cell> cells = new ArrayList<>();
    for (String field : grid.rowLevels().keySet()) {
      cells.add(
          row.path().stream()
              .filter(label -> label.field().equals(field))
              .findFirst()
              .map(label -> Cell.of(label.text()))
              .orElse(row.path().isEmpty() && cells.isEmpty() ? Cell.of(Grid.TOTAL) : Cell.EMPTY));
    }
    columns.forEach(i -> cells.add(isKept.test(i) ? row.cells().get(i) : Cell.EMPTY));
    return cells;
  }

  private Data data(Function<Grid.Column, String> naming, List<List<Cell>> rows) {
    return new Data(
        Stream.concat(
                grid.rowLevels().values().stream(),
                columns.stream().map(grid.columns()::get).map(naming))
            .toList(),
        grid.rowLevels().size(),
        rows);
  }
}
