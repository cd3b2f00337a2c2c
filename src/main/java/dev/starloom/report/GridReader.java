package dev.starloom.report;

import dev.starloom.cube.Figure;
import dev.starloom.cube.Members;
import dev.starloom.cube.Shortlist;
import dev.starloom.mdx.Space;
import dev.starloom.project.Pivot;
import java.util.List;
import java.util.Optional;

/** Reads a pivot's cells: all of them, or a window whose cost follows its own size. */
public record GridReader(PivotQuery query) {
  /**
   * A pivot of up to so many times the cells shown is cheaper in one query than by its outlines.
   */
  private static final double WINDOWS_AT_ONCE = 4;

  public Grid whole() {
    return cutFromWhole(Integer.MAX_VALUE, Integer.MAX_VALUE);
  }

  /** Its cells, cut off after about so many rows and columns; the grand totals stay. */
  public Grid window(int mostRows, int mostColumns) {
    Members members = query.reading().members();
    double size =
        query.rows().size(members) * query.columns().size(members) * query.measures().size();
    double shown = (double) mostRows * mostColumns;
    return (size > WINDOWS_AT_ONCE * shown
            ? outlined(mostRows, mostColumns)
            : Optional.<Grid>empty())
        .orElseGet(() -> cutFromWhole(mostRows, mostColumns));
  }

  private Grid cutFromWhole(int mostRows, int mostColumns) {
    GridBuilder all = arrange(query.mdx());
    sort(all);
    return all.build(mostRows, mostColumns, all.size());
  }

  private void sort(GridBuilder grid) {
    if (sortsByValue()) {
      grid.sortByValue(query.sortColumn(), query.sortMeasure().name(), isAscending());
    } else if (query.pivot().sort() != null) {
      grid.sortByHeading(isAscending());
    }
  }

  /** None if a formula is beyond the warehouse, or is empty at a heading that has facts. */
  private Optional<Grid> outlined(int mostRows, int mostColumns) {
    Space space = query.space();
    Optional<Shortlist.Order> order =
        sortsByValue()
            ? space
                .figure(
                    query.filters().coordinateOf(query.sortColumn()).stream()
                        .filter(query.columns()::has)
                        .toList(),
                    query.sortMeasure(),
                    query.rows().hierarchies())
                .map(figure -> new Shortlist.Order.ByValue(figure, isAscending(), false))
            : Optional.of(
                query.pivot().sort() == null
                    ? new Shortlist.Order.Natural()
                    : new Shortlist.Order.ByHeading(isAscending()));
    Optional<List<Figure>> filledBy = space.traces(query.measures());
    if (order.isEmpty() || filledBy.isEmpty()) {
      return Optional.empty();
    }
    int mostHeadings = mostColumns / query.measures().size();
    Headings top =
        fits(query.columns(), mostHeadings)
            ? new Headings.All(query.columns())
            : new Outline(
                query.reading(),
                query.columns(),
                filledBy.get(),
                new Shortlist.Order.Natural(),
                mostHeadings,
                false);
    Headings side =
        fits(query.rows(), mostRows) && top.has(query.sortColumn())
            ? new Headings.All(query.rows())
            : new Outline(
                query.reading(), query.rows(), filledBy.get(), order.get(), mostRows, true);
    GridBuilder window =
        arrange(
            query.select(
                query.columns().isEmpty()
                    ? query.shownMeasures()
                    : "NON EMPTY " + top.set() + " * " + query.shownMeasures(),
                query.rows().isEmpty() ? "" : "NON EMPTY " + side.set()));
    if (side instanceof Headings.All) {
      sort(window);
    }
    Grid.Size near = window.size();
    if (!isDense(space)) {
      // Headings with facts may lack values, so those beyond the window cannot be counted.
      boolean isWhole = side.isComplete() && top.isComplete();
      Grid grid =
          window.build(
              mostRows,
              mostColumns,
              new Grid.Size(
                  near.rows(),
                  near.columns(),
                  isWhole || query.rows().isEmpty(),
                  isWhole || query.columns().isEmpty()));
      boolean isFull =
          window.fills(side, top) && (top.isComplete() || near.columns() > grid.columns().size());
      return isWhole || isFull ? Optional.of(grid) : Optional.empty();
    }
    // A column's heading may have a value in only one of the measures, and a group has a column
    // only with totals.
    boolean eachShows = query.pivot().showsTotals() || query.columns().levels().size() == 1;
    return Optional.of(
        window.build(
            mostRows,
            mostColumns,
            new Grid.Size(
                near.rows() + side.countBeyond(),
                near.columns() + (eachShows ? top.countBeyond() : 0),
                side.isCountExact(),
                top.isCountExact()
                    && ((eachShows && query.measures().size() == 1) || top.countBeyond() == 0))));
  }

  /** Whether each heading with facts is sure to have a value. */
  private boolean isDense(Space space) {
    return query.measures().stream()
        .allMatch(
            measure ->
                space.figure(List.of(), measure, List.of()).filter(Figure::isDense).isPresent());
  }

  private boolean fits(PivotAxis axis, int most) {
    return axis.size(query.reading().members()) <= most;
  }

  private boolean sortsByValue() {
    Pivot.Sort sort = query.pivot().sort();
    return sort == null ? query.pivot().top() != null : sort.by() != null;
  }

  private boolean isAscending() {
    Pivot.Sort sort = query.pivot().sort();
    return sort != null && sort.ascending();
  }

  private GridBuilder arrange(String mdx) {
    return new GridBuilder(query, query.ask(mdx));
  }
}
