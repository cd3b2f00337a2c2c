package dev.starloom.browse.lineage;

import dev.starloom.cube.model.BridgeCrossing;
import dev.starloom.cube.model.CubeDimension;
import dev.starloom.cube.model.CubeField;
import dev.starloom.cube.model.CubeMeasure;
import dev.starloom.cube.model.CubeModel;
import dev.starloom.cube.model.FlatTree;
import dev.starloom.cube.model.Hierarchy;
import dev.starloom.cube.model.JoinStep;
import dev.starloom.cube.model.Labels;
import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.LevelNames;
import dev.starloom.cube.model.MeasureGroup;
import dev.starloom.cube.model.PartialAggregate;
import dev.starloom.cube.model.StoredMeasure;
import dev.starloom.cube.model.TimeMeasure;
import dev.starloom.load.lineage.ColumnUse;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.mdx.Mdx;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Links one cube's levels, measures and formulas to what they read. */
record CubeLineage(CubeModel cube, LineageLinks links) {
  void link() {
    levels().forEach(this::linkLevel);
    cube.properties().forEach(each -> linkField(itemOf(each.level()), each.level(), each.field()));
    for (CubeMeasure measure : cube.measures()) {
      LineageItem item = itemOf(measure);
      links.add(item);
      Stream.ofNullable(measure.formula()).forEach(formula -> linkMdx(item, formula));
      Stream.ofNullable(measure.stored()).forEach(stored -> linkMeasure(item, stored));
    }
    formulas().forEach((name, mdx) -> linkMdx(formulaNamed(name), mdx));
  }

  private Stream<Level> levels() {
    return cube.hierarchies().stream().flatMap(hierarchy -> hierarchy.levels().stream().skip(1));
  }

  private Map<String, String> formulas() {
    Map<String, String> all = new LinkedHashMap<>(cube.definition().sets());
    cube.definition().members().forEach((name, member) -> all.put(name, member.formula()));
    return all;
  }

  private LineageItem formulaNamed(String name) {
    return new LineageItem(LineageItem.Kind.FORMULA, cube.name(), name);
  }

  private LineageItem itemOf(Level level) {
    return new LineageItem(LineageItem.Kind.LEVEL, cube.name(), LevelNames.of(level));
  }

  private LineageItem itemOf(CubeMeasure measure) {
    return new LineageItem(LineageItem.Kind.MEASURE, cube.name(), measure.name());
  }

  private void linkLevel(Level level) {
    LineageItem item = itemOf(level);
    Level.Columns columns = level.columns();
    Stream<CubeField> ofTree =
        level.hierarchy().tree().map(FlatTree::tree).stream()
            .flatMap(tree -> Stream.of(tree.key(), tree.parent(), tree.sign()))
            .filter(Objects::nonNull);
    Stream.concat(Stream.of(columns.key(), columns.caption(), columns.order()), ofTree)
        .forEach(field -> linkField(item, level, field));
    CubeDimension dimension = level.hierarchy().dimension();
    for (MeasureGroup facts : dimension.measureGroups()) {
      linkJoins(item, facts.fact(), dimension.usageBy(facts).joinSteps());
    }
  }

  private void linkField(LineageItem item, Level level, CubeField field) {
    CubeDimension dimension = level.hierarchy().dimension();
    dimension
        .table()
        .map(List::of)
        .orElseGet(() -> dimension.measureGroups().stream().map(MeasureGroup::fact).toList())
        .forEach(table -> linkField(item, table, field, ColumnUse.COPIED));
  }

  private void linkMeasure(LineageItem item, StoredMeasure measure) {
    String fact = measure.measureGroup().fact();
    measure.field().ifPresent(field -> linkField(item, fact, field, ColumnUse.COMPUTED));
    if (measure.field().isEmpty()) {
      links.link(item, new LineageItem(LineageItem.Kind.TABLE, fact, ""), ColumnUse.COMPUTED);
    }
    for (PartialAggregate partial : measure.partials()) {
      partial.fields().forEach(field -> linkField(item, fact, field, ColumnUse.FILTERED));
      Stream.ofNullable(partial.balance())
          .flatMap(balance -> Stream.concat(balance.per().stream(), balance.order().stream()))
          .forEach(column -> linkColumn(item, fact, column, ColumnUse.FILTERED));
    }
  }

  private void linkField(LineageItem item, String table, CubeField field, ColumnUse use) {
    linkJoins(item, table, field.joinSteps());
    linkColumn(item, JoinStep.endOf(table, field.joinSteps()), field.column().name(), use);
  }

  private void linkJoins(LineageItem item, String from, List<JoinStep> steps) {
    String table = from;
    for (JoinStep step : steps) {
      BridgeCrossing bridge = step.bridge();
      if (bridge != null) {
        linkJoins(item, table, bridge.toGroup());
        table = bridge.table();
        linkColumn(item, table, bridge.groupColumn(), ColumnUse.MATCHED);
        if (bridge.allocates()) {
          linkField(item, table, BridgeCrossing.WEIGHT, ColumnUse.MATCHED);
        }
      }
      linkColumn(item, table, step.foreignKey(), ColumnUse.MATCHED);
      table = step.table();
    }
  }

  /** A flattened tree's columns are no table's. */
  private void linkColumn(LineageItem item, String table, String column, ColumnUse use) {
    LineageItem input = links.itemOf(new TableColumn(table, column));
    if (links.items().contains(input)) {
      links.link(item, input, use);
    }
  }

  /**
   * Links to the measures, levels and formulas that some MDX names. Tells whether it names a
   * measure.
   */
  boolean linkMdx(LineageItem item, String mdx) {
    Set<String> names = Mdx.namesIn(mdx);
    Predicate<String> isNamed = name -> names.contains(Labels.foldCase(name));
    List<CubeMeasure> measures =
        Stream.concat(
                cube.measures().stream().filter(measure -> isNamed.test(measure.name())),
                cube.kpis().stream()
                    .filter(kpi -> isNamed.test(kpi.name()))
                    .flatMap(kpi -> kpi.measures().values().stream()))
            .toList();
    measures.forEach(measure -> links.link(item, itemOf(measure), ColumnUse.COMPUTED));
    for (CubeDimension dimension : cube.dimensions()) {
      if (!dimension.isMeasures() && isNamed.test(dimension.name())) {
        List<Hierarchy> named =
            dimension.hierarchies().stream().filter(each -> isNamed.test(each.name())).toList();
        for (Hierarchy hierarchy :
            named.isEmpty() ? dimension.hierarchies().subList(0, 1) : named) {
          linkPath(
              item,
              hierarchy.lowest().path().stream()
                  .filter(level -> isNamed.test(level.name()))
                  .reduce((upper, lower) -> lower)
                  .orElse(hierarchy.lowest()));
        }
      }
    }
    formulas().keySet().stream()
        .filter(
            name ->
                names.containsAll(
                    Mdx.namesIn(
                        name.startsWith("[") || name.contains(".") ? name : Labels.bracket(name))))
        .forEach(name -> links.link(item, formulaNamed(name), ColumnUse.COMPUTED));
    return !measures.isEmpty();
  }

  void linkDefaultMeasure(LineageItem item) {
    links.link(item, itemOf(cube.measures().get(0)), ColumnUse.COPIED);
  }

  /** By a measure's name, a KPI's, or one that spells a time measure. */
  void linkMeasureNamed(LineageItem item, String name) {
    Labels.find(cube.measures(), CubeMeasure::name, name)
        .ifPresentOrElse(
            measure -> links.link(item, itemOf(measure), ColumnUse.COPIED),
            () ->
                linkMdx(
                    item,
                    TimeMeasure.find(cube, name)
                        .map(CubeMeasure::formula)
                        .orElse(Labels.bracket(name))));
  }

  void linkLevelNamed(LineageItem item, String field) {
    linkPath(item, LevelNames.find(cube, field));
  }

  private void linkPath(LineageItem item, Level lowest) {
    lowest.path().forEach(level -> links.link(item, itemOf(level), ColumnUse.FILTERED));
  }
}
