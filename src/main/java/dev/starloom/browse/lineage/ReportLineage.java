package dev.starloom.browse.lineage;

import dev.starloom.cube.model.Labels;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Markers;
import dev.starloom.load.lineage.ColumnGraph;
import dev.starloom.mdx.Mdx;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Pivot;
import dev.starloom.project.spec.Report;
import dev.starloom.project.spec.Role;
import dev.starloom.project.spec.TableCheck;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Links the reports, table checks and roles of a project to what they read. */
record ReportLineage(
    ColumnGraph graph, List<CubeLineage> cubes, Session parser, LineageLinks links) {
  void link(Definition definition) {
    definition.reports().values().forEach(this::link);
    for (TableCheck check : definition.checks().values()) {
      LineageItem item = new LineageItem(LineageItem.Kind.CHECK, check.name(), "");
      check.queries().values().forEach(sql -> linkQuery(item, sql, column -> item));
    }
    for (Role role : definition.roles().values()) {
      LineageItem item = new LineageItem(LineageItem.Kind.ROLE, role.name(), "");
      role.cubes()
          .forEach(
              (name, limits) ->
                  cubeNamed(name)
                      .ifPresent(
                          cube ->
                              limits.keySet().forEach(level -> cube.linkLevelNamed(item, level))));
    }
  }

  private void link(Report report) {
    for (Report.Parameter parameter : report.parameters().values()) {
      LineageItem item = new LineageItem(LineageItem.Kind.REPORT, report.name(), parameter.name());
      Stream.ofNullable(parameter.presetSql()).forEach(sql -> linkQuery(item, sql, column -> item));
      Stream.ofNullable(parameter.level())
          .forEach(
              level ->
                  cubeNamed(parameter.cube()).ifPresent(cube -> cube.linkLevelNamed(item, level)));
    }
    for (int i = 0; i < report.sections().size(); i++) {
      Report.Section section = report.sections().get(i);
      String title = Objects.requireNonNullElse(section.title(), "Section " + (i + 1));
      LineageItem item = new LineageItem(LineageItem.Kind.REPORT, report.name(), title);
      Stream.ofNullable(section.pivot()).forEach(pivot -> linkPivot(item, pivot));
      Stream.ofNullable(section.mdx()).forEach(mdx -> linkMdx(item, mdx));
      Stream.ofNullable(section.sql())
          .forEach(
              sql ->
                  linkQuery(
                      item,
                      sql,
                      column ->
                          column.startsWith(Markers.PREFIX)
                              ? item
                              : new LineageItem(
                                  LineageItem.Kind.REPORT, report.name(), title + "." + column)));
    }
  }

  private void linkPivot(LineageItem item, Pivot pivot) {
    cubeNamed(pivot.cube())
        .ifPresent(
            cube -> {
              if (pivot.measures().isEmpty()) {
                cube.linkDefaultMeasure(item);
              }
              Stream.concat(
                      pivot.measures().stream(),
                      Stream.ofNullable(pivot.sort()).flatMap(sort -> Stream.ofNullable(sort.by())))
                  .forEach(name -> cube.linkMeasureNamed(item, name));
              Stream.of(
                      pivot.rows(),
                      pivot.columns(),
                      pivot.filters().keySet(),
                      pivot.exclude().keySet())
                  .flatMap(Collection::stream)
                  .forEach(field -> cube.linkLevelNamed(item, field));
              pivot.expand().forEach(member -> cube.linkMdx(item, member));
            });
  }

  private void linkMdx(LineageItem item, String mdx) {
    cubeNamed(Mdx.cubeOf(mdx))
        .filter(cube -> !cube.linkMdx(item, mdx))
        .ifPresent(cube -> cube.linkDefaultMeasure(item));
  }

  private void linkQuery(
      LineageItem whole, String sql, Function<String, LineageItem> itemOfColumn) {
    ColumnGraph.TracedQuery query = graph.traceQuery(sql, parser);
    links.link(whole, query.rowUses());
    query.columns().forEach((name, column) -> links.link(itemOfColumn.apply(name), column.uses()));
  }

  private Optional<CubeLineage> cubeNamed(@Nullable String name) {
    return name == null || name.isEmpty()
        ? cubes.stream().findFirst()
        : Labels.find(cubes, each -> each.cube().name(), name);
  }
}
