package dev.starloom.web;

import static dev.starloom.web.Route.Permission.TABLES;

import dev.starloom.browse.ModelGraph;
import dev.starloom.browse.SourceToTargetMapping;
import dev.starloom.browse.StoredTable;
import dev.starloom.browse.TableRows;
import dev.starloom.browse.lineage.ProjectLineage;
import dev.starloom.engine.Row;
import dev.starloom.engine.Session;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.load.schema.Field;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.project.Project;
import dev.starloom.report.document.Block;
import dev.starloom.report.document.ReportData;
import dev.starloom.schedule.ProjectService;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The model, its mapping, and its tables' rows. */
final class ModelApi {
  private final ProjectService service;
  private @Nullable Project drawn;
  private @Nullable ModelGraph graph;
  private @Nullable KnownLineage known;

  /** A database's columns may change with any run, though the project does not. */
  private record KnownLineage(
      Project project, List<List<Field>> sourceColumns, ProjectLineage lineage) {}

  /**
   * A table with its columns, and a page of its rows.
   *
   * @param rows null if none are stored
   * @param matches how many rows the search leaves
   */
  record TableDetail(
      ModelGraph.GraphNode node,
      List<SourceToTargetMapping.MappedColumn> columns,
      List<String> businessKey,
      @Nullable Long rows,
      @Nullable Long matches,
      TableRows.@Nullable Order order,
      Block.@Nullable DataTable sample) {}

  ModelApi(ProjectService service) {
    this.service = service;
  }

  List<Route> routes() {
    return List.of(
        Route.get("/api/model", TABLES, exchange -> graph()),
        Route.get("/api/mapping", TABLES, this::mapping),
        Route.get("/api/lineage", TABLES, this::lineageOfItem),
        Route.get("/api/tables/{name}", TABLES, this::table),
        Route.get("/api/tables/{name}/versions", TABLES, this::versions));
  }

  synchronized ModelGraph graph() {
    Project project = service.project();
    if (graph == null || !project.equals(drawn)) {
      graph = ModelGraph.of(service.warehouses(), project);
      drawn = project;
    }
    return graph;
  }

  private synchronized ProjectLineage lineage(Session session, Catalog catalog) {
    Project project = service.project();
    List<List<Field>> columns =
        catalog.entries().values().stream().map(Catalog.Entry::sourceColumns).toList();
    if (known == null
        || !known.project().equals(project)
        || !known.sourceColumns().equals(columns)) {
      known =
          new KnownLineage(
              project, columns, ProjectLineage.of(service.warehouses(), project, session, catalog));
    }
    return known.lineage();
  }

  private List<ProjectLineage.ItemLineage> lineageOfItem(WebExchange exchange) {
    String name = exchange.parameter("of").orElse("");
    return service.read(session -> lineage(session, Catalog.read(session)).find(name));
  }

  private SourceToTargetMapping mappingOf(Session session, Catalog catalog) {
    Optional<ProjectLineage> lineage;
    try {
      lineage =
          catalog.entries().isEmpty() ? Optional.empty() : Optional.of(lineage(session, catalog));
    } catch (Failure newSourceIsDown) {
      // The stored tables can be shown without it.
      lineage = Optional.empty();
    }
    return new SourceToTargetMapping(service.project(), graph(), catalog, lineage);
  }

  private Object mapping(WebExchange exchange) {
    List<SourceToTargetMapping.MappedColumn> entries =
        service.read(session -> mappingOf(session, Catalog.read(session)).all());
    if (exchange.fileType().isEmpty()) {
      return entries;
    }
    Map<String, String> origins =
        graph().nodes().stream()
            .collect(
                Collectors.toMap(
                    ModelGraph.GraphNode::id, node -> Objects.toString(node.origin(), "")));
    ReportData data =
        ReportData.of(
            List.of(
                "Target",
                "Column",
                "Type",
                "Key",
                "History",
                "Source",
                "Source column",
                "Rule",
                "Read from",
                "Source fields",
                "Reports",
                "Personal"),
            entries.stream()
                .map(
                    each ->
                        new Row(
                            Arrays.asList(
                                each.table(),
                                each.column(),
                                each.type(),
                                each.isKey() ? "yes" : "",
                                each.history(),
                                each.source(),
                                each.sourceColumn(),
                                each.rule(),
                                origins.getOrDefault(each.source(), ""),
                                String.join(", ", each.sourceFields()),
                                String.join(", ", each.reports()),
                                each.isPersonal() ? "yes" : "")))
                .toList());
    return exchange.table("mapping", "Source-to-target mapping", data, 0);
  }

  private TableDetail table(WebExchange exchange) {
    ModelGraph.GraphNode node = graph().table(exchange.context().pathParam("name"));
    return service.read(
        session -> {
          Catalog catalog = Catalog.read(session);
          List<SourceToTargetMapping.MappedColumn> columns = mappingOf(session, catalog).of(node);
          return StoredTable.of(service.project(), session, catalog, node.name())
              .map(stored -> withRows(exchange, node, columns, stored))
              .orElseGet(() -> new TableDetail(node, columns, List.of(), null, null, null, null));
        });
  }

  private static TableDetail withRows(
      WebExchange exchange,
      ModelGraph.GraphNode node,
      List<SourceToTargetMapping.MappedColumn> columns,
      StoredTable stored) {
    String search = exchange.parameter("q").orElse("");
    TableRows rows = new TableRows(stored, search);
    TableRows.Order order =
        exchange
            .parameter("sort")
            .map(sort -> new TableRows.Order(sort.replaceFirst("^-", ""), sort.startsWith("-")))
            .orElseGet(rows::usualOrder);
    int most = exchange.count("limit", 50, 1_000);
    List<Row> page =
        most == 0
            ? List.of()
            : rows.page(order, exchange.count("offset", 0, Integer.MAX_VALUE), most);
    long count = stored.count();
    return new TableDetail(
        node,
        columns,
        stored.businessKey(),
        count,
        search.isBlank() ? count : rows.count(),
        order,
        Block.DataTable.of("", ReportData.of(rows.names(), page)));
  }

  private List<StoredTable.Version> versions(WebExchange exchange) {
    String name = graph().table(exchange.context().pathParam("name")).name();
    return service.read(
        session ->
            StoredTable.of(service.project(), session, Catalog.read(session), name)
                .orElseThrow(() -> Failure.of(ErrorCode.BAD_VALUE, name + " has no stored rows."))
                .versions(exchange.context().queryParams("key")));
  }
}
