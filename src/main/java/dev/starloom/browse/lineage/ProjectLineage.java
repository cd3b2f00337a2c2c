package dev.starloom.browse.lineage;

import static java.util.Objects.requireNonNull;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.Session;
import dev.starloom.error.DidYouMean;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.load.Target;
import dev.starloom.load.lineage.ColumnGraph;
import dev.starloom.load.lineage.ColumnUse;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.plan.AggregateStep;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.plan.personal.StoredLineage;
import dev.starloom.project.Project;
import dev.starloom.warehouse.Warehouses;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What each of a project's columns, measures and figures comes from, and what uses it. */
public final class ProjectLineage {
  private final ColumnGraph graph;
  private final LineageLinks links;

  /**
   * An item that is reached from the one that was asked about.
   *
   * @param how the least direct use on the way
   * @param through its neighbour on that way
   */
  public record Reached(LineageItem item, String how, LineageItem through, boolean isPersonal) {}

  /**
   * An item, with all that it comes from and all that uses it, each in the order from source to
   * report.
   */
  public record ItemLineage(
      LineageItem item, boolean isPersonal, List<Reached> comesFrom, List<Reached> usedBy) {}

  private ProjectLineage(ColumnGraph graph, LineageLinks links) {
    this.graph = graph;
    this.links = links;
  }

  /** It reads no rows. */
  public static ProjectLineage of(
      Warehouses warehouses, Project project, Session session, Catalog catalog) {
    return warehouses.withScratchDatabase(
        project.zone(),
        project.secrets(),
        scratch ->
            of(project, StoredLineage.targetsOf(project, session, scratch, catalog), scratch));
  }

  /** The same for targets that are resolved already. */
  public static ProjectLineage of(Project project, List<Target> targets, ScratchDatabase scratch) {
    ColumnGraph graph = ColumnGraph.of(targets, scratch);
    LineageLinks links = new LineageLinks(project.definition().sources().keySet());
    targets.forEach(target -> link(target.name(), graph, links));
    List<CubeLineage> cubes =
        AggregateStep.bindCubes(project, targets).stream()
            .map(
                cube ->
                    new CubeLineage(cube, project.definition().tablesOf(cube.definition()), links))
            .toList();
    cubes.forEach(CubeLineage::link);
    try (JdbcSession parser = scratch.newSession()) {
      new ReportLineage(graph, cubes, parser, links).link(project.definition());
    }
    return new ProjectLineage(graph, links);
  }

  private static void link(String table, ColumnGraph graph, LineageLinks links) {
    graph
        .columnsOf(table)
        .forEach(
            (name, column) -> {
              LineageItem item = links.itemOf(new TableColumn(table, name));
              links.add(item);
              links.link(item, column.uses());
            });
    links.link(new LineageItem(LineageItem.Kind.TABLE, table, ""), graph.rowUsesOf(table));
  }

  public ReportReads readsOf(String report) {
    return new ReportReads(report, links, graph);
  }

  public ColumnGraph graph() {
    return graph;
  }

  /**
   * The items of a name such as {@code sales.amount}; a table's, cube's or report's name means all
   * of its own.
   */
  public List<ItemLineage> find(String name) {
    List<LineageItem> found =
        links.items().stream()
            .filter(
                item ->
                    item.toString().equalsIgnoreCase(name) || item.owner().equalsIgnoreCase(name))
            .toList();
    if (found.isEmpty()) {
      throw Failure.of(
          ErrorCode.UNKNOWN_NAME,
          "The project has no column, measure, level or report \""
              + name
              + "\". Write a column as table.column. "
              + DidYouMean.hint(name, links.items().stream().map(LineageItem::toString).toList()));
    }
    return found.stream().map(this::of).toList();
  }

  public ItemLineage of(TableColumn column) {
    return of(links.itemOf(column));
  }

  private ItemLineage of(LineageItem item) {
    return new ItemLineage(
        item, isPersonal(item), reach(item, links::inputsOf), reach(item, links::usersOf));
  }

  private boolean isPersonal(LineageItem item) {
    return item.kind().compareTo(LineageItem.Kind.COLUMN) <= 0
        && !graph.trace(new TableColumn(item.owner(), item.name())).personal().isEmpty();
  }

  /** Each item by its most direct way. */
  private List<Reached> reach(
      LineageItem start, Function<LineageItem, Map<LineageItem, ColumnUse>> neighbours) {
    Map<LineageItem, ColumnUse> best = new HashMap<>(Map.of(start, ColumnUse.COPIED));
    Map<LineageItem, Reached> reached = new LinkedHashMap<>();
    Deque<LineageItem> open = new ArrayDeque<>(List.of(start));
    while (!open.isEmpty()) {
      LineageItem from = open.remove();
      neighbours
          .apply(from)
          .forEach(
              (next, step) -> {
                ColumnUse use = requireNonNull(best.get(from)).then(step);
                ColumnUse known = best.get(next);
                if (known == null || use.compareTo(known) < 0) {
                  best.put(next, use);
                  reached.put(next, new Reached(next, use.toString(), from, isPersonal(next)));
                  open.add(next);
                }
              });
    }
    return reached.values().stream()
        .sorted(Comparator.comparing(each -> each.item().kind()))
        .toList();
  }
}
