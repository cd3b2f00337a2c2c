package dev.starloom.browse.lineage;

import dev.starloom.cube.model.BridgeCrossing;
import dev.starloom.cube.model.CubeDimension;
import dev.starloom.cube.model.CubeField;
import dev.starloom.cube.model.CubeMeasure;
import dev.starloom.cube.model.CubeModel;
import dev.starloom.cube.model.FlatTree;
import dev.starloom.cube.model.Hierarchy;
import dev.starloom.cube.model.JoinStep;
import dev.starloom.cube.model.Kpi;
import dev.starloom.cube.model.Labels;
import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.LevelNames;
import dev.starloom.cube.model.MeasureGroup;
import dev.starloom.cube.model.PartialAggregate;
import dev.starloom.cube.model.StoredMeasure;
import dev.starloom.cube.model.TimeMeasure;
import dev.starloom.error.Failure;
import dev.starloom.load.lineage.ColumnUse;
import dev.starloom.load.schema.ScdColumns;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.mdx.Mdx;
import dev.starloom.mdx.MdxReferences;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Links one cube's levels, measures and formulas to what they read. */
record CubeLineage(CubeModel cube, Set<String> tables, LineageLinks links) {
  /** These decide which of a dimension's rows are members, and what they are called. */
  private static final List<String> ROW_STATES =
      List.of(ScdColumns.IS_CURRENT, ScdColumns.IS_DELETED, ScdColumns.IS_INFERRED);

  void link() {
    levels().forEach(this::linkLevel);
    cube.properties().forEach(each -> linkField(itemOf(each.level()), each.level(), each.field()));
    for (CubeMeasure measure : cube.measures()) {
      LineageItem item = itemOf(measure);
      links.add(item);
      Stream.ofNullable(measure.formula()).forEach(formula -> linkFormula(item, formula));
      Stream.ofNullable(measure.stored()).forEach(stored -> linkMeasure(item, stored));
    }
    formulas().forEach((name, mdx) -> linkFormula(formulaNamed(name), mdx));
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
    if (level.hierarchy().lowest().isRagged()) {
      mayUse(item, level.hierarchy());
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
    cube.signsOf(measure).forEach(signed -> mayUse(item, signed));
    for (PartialAggregate partial : measure.partials()) {
      Stream.ofNullable(partial.balance())
          .forEach(balance -> linkField(item, fact, balance.time(), ColumnUse.FILTERED));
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
      ROW_STATES.forEach(state -> links.mayUse(item, links.itemOf(new TableColumn(table, state))));
    }
  }

  /** A cell that has no measure of its own shows the default one. */
  void linkStatement(LineageItem item, String mdx) {
    if (!linkNames(item, mdx)) {
      linkDefaultMeasure(item);
    }
    mayUseDefaultMeasure(item);
    mayUse(item, () -> Mdx.referencesOfStatement(mdx));
  }

  void linkFormula(LineageItem item, String mdx) {
    linkNames(item, mdx);
    mayUse(item, () -> Mdx.referencesOfFormula(mdx));
  }

  /** From one member, MDX can get to every hierarchy and property of its dimension. */
  private void mayUse(LineageItem item, Supplier<MdxReferences> parse) {
    MdxReferences references;
    try {
      references = parse.get();
    } catch (Failure unreadable) {
      links.mayUseAllOf(item, tables);
      return;
    }
    List<String> roots = references.roots();
    if (references.isUnbounded() || !ownNames().containsAll(roots)) {
      links.mayUseAllOf(item, tables);
    }
    if (references.reachesAnyMeasure()) {
      cube.measures().forEach(measure -> links.mayUse(item, itemOf(measure)));
    }
    cube.dimensions().stream()
        .filter(
            dimension ->
                roots.contains(Labels.foldCase(dimension.name()))
                    || (references.movesInTime() && dimension.isTime()))
        .flatMap(dimension -> dimension.hierarchies().stream())
        .forEach(hierarchy -> mayUse(item, hierarchy));
  }

  /** Any other name at the start of a path may be a member of any dimension. */
  private Set<String> ownNames() {
    return Stream.of(
            cube.dimensions().stream().map(CubeDimension::name),
            cube.measures().stream().map(CubeMeasure::name),
            cube.kpis().stream().map(Kpi::name),
            cube.definition().sets().keySet().stream())
        .flatMap(names -> names.map(Labels::foldCase))
        .collect(Collectors.toSet());
  }

  private void mayUse(LineageItem item, Hierarchy hierarchy) {
    hierarchy.lowest().path().forEach(level -> links.mayUse(item, itemOf(level)));
    String dimension = Labels.foldCase(hierarchy.dimension().name());
    cube.definition().members().keySet().stream()
        .filter(member -> Labels.foldCase(member).contains(dimension))
        .forEach(member -> links.mayUse(item, formulaNamed(member)));
  }

  void mayUseDefaultMeasure(LineageItem item) {
    links.mayUse(item, itemOf(cube.measures().get(0)));
  }

  /** The members that are chosen of a field may be at any level of its hierarchy. */
  void linkFilter(LineageItem item, String field) {
    Level level = LevelNames.find(cube, field);
    linkPath(item, level);
    mayUse(item, level.hierarchy());
  }

  /**
   * Links to the measures, levels and formulas that some MDX names. Tells whether it names a
   * measure.
   */
  private boolean linkNames(LineageItem item, String mdx) {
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
                linkFormula(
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
