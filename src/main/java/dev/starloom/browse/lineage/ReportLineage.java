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
    definition.reports().values().forEach(report -> link(report, definition.roles().values()));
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
                          cube -> limits.keySet().forEach(level -> cube.linkFilter(item, level))));
    }
  }

  private void link(Report report, Collection<Role> roles) {
    for (Report.Parameter parameter : report.parameters().values()) {
      LineageItem item = new LineageItem(LineageItem.Kind.REPORT, report.name(), parameter.name());
      Stream.ofNullable(parameter.presetSql()).forEach(sql -> linkQuery(item, sql, column -> item));
      Stream.ofNullable(parameter.level())
          .forEach(
              level ->
                  cubeNamed(parameter.cube())
                      .ifPresent(
                          cube -> {
                            cube.linkFilter(item, level);
                            cube.mayUseDefaultMeasure(item);
                            linkRoles(item, cube, roles);
                          }));
    }
    for (int i = 0; i < report.sections().size(); i++) {
      Report.Section section = report.sections().get(i);
      String title = Objects.requireNonNullElse(section.title(), "Section " + (i + 1));
      LineageItem item = new LineageItem(LineageItem.Kind.REPORT, report.name(), title);
      Stream.ofNullable(section.pivot()).forEach(pivot -> linkPivot(item, pivot, roles));
      Stream.ofNullable(section.mdx()).forEach(mdx -> linkMdx(item, mdx, roles));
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

  private void linkPivot(LineageItem item, Pivot pivot, Collection<Role> roles) {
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
              Stream.concat(pivot.rows().stream(), pivot.columns().stream())
                  .forEach(field -> cube.linkLevelNamed(item, field));
              Stream.concat(pivot.filters().keySet().stream(), pivot.exclude().keySet().stream())
                  .forEach(field -> cube.linkFilter(item, field));
              pivot.expand().forEach(member -> cube.linkFormula(item, member));
              linkRoles(item, cube, roles);
            });
  }

  private void linkMdx(LineageItem item, String mdx, Collection<Role> roles) {
    cubeNamed(Mdx.cubeOf(mdx))
        .ifPresent(
            cube -> {
              cube.linkStatement(item, mdx);
              linkRoles(item, cube, roles);
            });
  }

  /** Whoever has a role that sees the cube can open the report, and gets only that role's rows. */
  private void linkRoles(LineageItem item, CubeLineage cube, Collection<Role> roles) {
    roles.stream()
        .filter(role -> role.sees(cube.cube().name()))
        .forEach(
            role -> links.mayUse(item, new LineageItem(LineageItem.Kind.ROLE, role.name(), "")));
  }

  private void linkQuery(
      LineageItem whole, String sql, Function<String, LineageItem> itemOfColumn) {
    ColumnGraph.TracedQuery query = graph.traceQuery(sql, parser);
    links.link(whole, query.rowUses());
    query.tables().forEach(table -> links.mayUseRowsOf(whole, table));
    if (!query.isComplete()) {
      links.mayUseAnything(whole);
    }
    query.columns().forEach((name, column) -> links.link(itemOfColumn.apply(name), column.uses()));
  }

  private Optional<CubeLineage> cubeNamed(@Nullable String name) {
    return name == null || name.isEmpty()
        ? cubes.stream().findFirst()
        : Labels.find(cubes, each -> each.cube().name(), name);
  }
}
