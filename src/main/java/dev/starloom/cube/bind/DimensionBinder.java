package dev.starloom.cube.bind;

import dev.starloom.cube.model.AttributeRelationships;
import dev.starloom.cube.model.CubeDimension;
import dev.starloom.cube.model.CubeField;
import dev.starloom.cube.model.DimensionUsage;
import dev.starloom.cube.model.Hierarchy;
import dev.starloom.cube.model.JoinStep;
import dev.starloom.cube.model.Labels;
import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.MeasureGroup;
import dev.starloom.error.Findings;
import dev.starloom.project.spec.Cube;
import dev.starloom.project.spec.Dimension;
import dev.starloom.project.spec.Reference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds a cube's dimensions, and makes default ones if it declares none. */
final class DimensionBinder {
  private final StarSchema schema;
  private final List<MeasureGroup> measureGroups;
  private final Findings cubeFindings;
  private final List<CubeDimension> dimensions = new ArrayList<>();
  private int hierarchyCount;

  DimensionBinder(StarSchema schema, List<MeasureGroup> measureGroups, Findings cubeFindings) {
    this.schema = schema;
    this.measureGroups = measureGroups;
    this.cubeFindings = cubeFindings;
  }

  /** The measures' dimension, then the others. */
  List<CubeDimension> bind(Cube cube) {
    CubeDimension measures = onFacts("Measures", null, List.of());
    add(measures, "Measures", Hierarchy.Origin.ATTRIBUTE, List.of());
    dimensions.add(measures);
    if (cube.dimensions().isEmpty()) {
      addDefaults();
    }
    cube.dimensions().values().forEach(this::addDeclared);
    return dimensions.stream().filter(dimension -> !dimension.hierarchies().isEmpty()).toList();
  }

  private void addDefaults() {
    SnowflakeBinder snowflakes = new SnowflakeBinder(schema, measureGroups);
    Map<JoinStep, Map<MeasureGroup, List<JoinStep>>> roles = new LinkedHashMap<>();
    for (MeasureGroup measureGroup : measureGroups) {
      for (Reference reference : schema.references(measureGroup.fact()).values()) {
        JoinStep joinStep = JoinStep.of(reference);
        roles
            .computeIfAbsent(joinStep, unused -> new LinkedHashMap<>())
            .put(measureGroup, List.of(joinStep));
      }
    }
    roles.forEach(
        (joinStep, joinPaths) -> {
          String name =
              freeName(
                  Labels.fromIdentifier(joinStep.foreignKey().replaceFirst("_sk$", "")),
                  joinStep.table());
          CubeDimension dimension =
              onTable(
                  name,
                  schema.dimension(joinStep.table()).description(),
                  joinStep.table(),
                  snowflakes.usages(joinStep.table(), joinPaths));
          addWithDefaultHierarchies(dimension, List.of());
          new GrainBinder(schema, dimension).markLevelsBelowGrain(Map.of());
        });
    for (MeasureGroup measureGroup : measureGroups) {
      addWithDefaultHierarchies(
          onFacts(freeName(measureGroup.label(), "details"), null, List.of(measureGroup)),
          List.of());
    }
  }

  private CubeDimension onTable(
      String name,
      @Nullable String description,
      String table,
      Map<MeasureGroup, DimensionUsage> usages) {
    return new CubeDimension(
        name,
        description,
        new CubeDimension.BackingTable(
            table, schema.hasVersions(table), schema.dimension(table).calendar()),
        usages);
  }

  private static CubeDimension onFacts(
      String name, @Nullable String description, Collection<MeasureGroup> owners) {
    Map<MeasureGroup, DimensionUsage> usages = new LinkedHashMap<>();
    owners.forEach(measureGroup -> usages.put(measureGroup, DimensionUsage.direct(List.of())));
    return new CubeDimension(name, description, null, usages);
  }

  private String freeName(String wanted, String detail) {
    return Labels.find(dimensions, CubeDimension::name, wanted).isEmpty()
        ? wanted
        : wanted + " " + Labels.fromIdentifier(detail.replaceFirst("^dim_", ""));
  }

  private void addDeclared(Cube.DimensionSpec declared) {
    Findings findings =
        new Findings(
            "Dimension " + declared.name(),
            cubeFindings.place().at("dimensions", declared.name()),
            cubeFindings.problems());
    boolean hasTable = declared.role() != null || !declared.roles().isEmpty();
    Map<MeasureGroup, List<JoinStep>> joinPaths =
        hasTable
            ? BridgeBinder.across(schema, declared, joinPaths(declared, findings), findings)
            : factsWithItsColumns(declared);
    if (joinPaths.isEmpty()) {
      return;
    }
    List<String> ends =
        joinPaths.entrySet().stream()
            .map(joinPath -> JoinStep.endOf(joinPath.getKey().fact(), joinPath.getValue()))
            .distinct()
            .toList();
    SnowflakeBinder snowflakes = new SnowflakeBinder(schema, measureGroups);
    Optional<String> innermost = hasTable ? snowflakes.innermost(ends) : Optional.of(ends.get(0));
    findings.require(
        innermost.isPresent(),
        "role",
        "leads to different tables in different facts: " + String.join(" and ", ends) + ".");
    String table = innermost.orElse(ends.get(0));
    CubeDimension dimension =
        hasTable
            ? onTable(
                declared.name(), declared.description(), table, snowflakes.usages(table, joinPaths))
            : onFacts(declared.name(), declared.description(), joinPaths.keySet());
    boolean isTime = dimension.calendar().isPresent();
    for (Cube.ParentChildSpec tree : declared.parentChild().values()) {
      add(
          dimension,
          tree.name(),
          Hierarchy.Origin.DECLARED,
          new ParentChildBinder(schema, table, findings).levels(tree));
    }
    declared
        .hierarchies()
        .forEach(
            (name, levels) ->
                add(
                    dimension,
                    name,
                    Hierarchy.Origin.DECLARED,
                    levels(table, name, levels, isTime, findings)));
    declared.hide().stream()
        .filter(column -> !column.equals(Dimension.OTHERS))
        .forEach(column -> schema.field(table, column, findings, "hide"));
    boolean isPicked = !hasTable && !declared.hierarchies().isEmpty();
    addWithDefaultHierarchies(dimension, isPicked ? List.of(Dimension.OTHERS) : declared.hide());
    findings.require(!dimension.hierarchies().isEmpty(), "hierarchies", "has no hierarchy.");
    if (!declared.relationships().isEmpty()) {
      dimension.setRelationships(relationships(declared, dimension, table, findings));
    }
    List<String> facts = dimension.measureGroups().stream().map(MeasureGroup::fact).toList();
    declared.grain().keySet().forEach(fact -> findings.requireKnown("fact", fact, facts, "grain"));
    findings.require(
        declared.grain().isEmpty() || dimension.isTime(),
        "grain",
        "has a grain, but no level that is a period.");
    new GrainBinder(schema, dimension).markLevelsBelowGrain(declared.grain());
  }

  private AttributeRelationships relationships(
      Cube.DimensionSpec declared, CubeDimension dimension, String table, Findings findings) {
    Function<String, Stream<CubeField>> field =
        path -> schema.field(table, path, findings, "relationships").stream();
    Map<CubeField, Set<CubeField>> direct = new HashMap<>();
    Function<CubeField, Set<CubeField>> determinedBy =
        attribute -> direct.computeIfAbsent(attribute, unused -> new HashSet<>());
    declared
        .relationships()
        .forEach(
            (column, others) ->
                field
                    .apply(column)
                    .map(determinedBy)
                    .forEach(known -> others.stream().flatMap(field).forEach(known::add)));
    dimension.hierarchies().stream()
        .flatMap(hierarchy -> hierarchy.tree().stream())
        .forEach(flat -> determinedBy.apply(flat.tree().key()).add(flat.keyAt(1)));
    return new AttributeRelationships(direct);
  }

  /** The joins that its roles name, in each fact that has them. */
  private Map<MeasureGroup, List<JoinStep>> joinPaths(
      Cube.DimensionSpec declared, Findings findings) {
    List<String> facts = measureGroups.stream().map(MeasureGroup::fact).toList();
    declared.roles().keySet().forEach(fact -> findings.requireKnown("fact", fact, facts, "roles"));
    Map<MeasureGroup, List<JoinStep>> usages = new LinkedHashMap<>();
    Set<String> known = new LinkedHashSet<>();
    String shared = declared.role();
    for (MeasureGroup measureGroup : measureGroups) {
      Set<String> roles = schema.references(measureGroup.fact()).keySet();
      known.addAll(roles);
      String own = declared.roles().get(measureGroup.fact());
      Optional.ofNullable(own == null ? shared : own)
          .flatMap(role -> schema.joinPath(measureGroup.fact(), role))
          .ifPresent(joinSteps -> usages.put(measureGroup, joinSteps));
      if (own != null && !usages.containsKey(measureGroup)) {
        findings.requireKnown("reference", own, roles, "roles", measureGroup.fact());
      }
    }
    if (shared != null
        && declared
            .roles()
            .keySet()
            .containsAll(usages.keySet().stream().map(MeasureGroup::fact).toList())) {
      findings.requireKnown("reference", shared, known, "role");
    }
    return usages;
  }

  /** The facts that have all the columns named, or else the first, against which to report them. */
  private Map<MeasureGroup, List<JoinStep>> factsWithItsColumns(Cube.DimensionSpec declared) {
    List<String> named =
        declared.hierarchies().values().stream()
            .flatMap(levels -> levels.values().stream())
            .map(LevelBinder::columnsOf)
            .flatMap(List::stream)
            .toList();
    Map<MeasureGroup, List<JoinStep>> owners = new LinkedHashMap<>();
    List<CubeField> first = null;
    for (MeasureGroup measureGroup : measureGroups) {
      List<CubeField> fields =
          named.stream().flatMap(path -> schema.field(measureGroup.fact(), path).stream()).toList();
      if (!named.isEmpty()
          && fields.size() == named.size()
          && (first == null || first.equals(fields))) {
        first = fields;
        owners.put(measureGroup, List.of());
      }
    }
    return owners.isEmpty() ? Map.of(measureGroups.get(0), List.of()) : owners;
  }

  private List<Level.Columns> levels(
      String table,
      String hierarchy,
      Map<String, Cube.LevelEntry> levels,
      boolean isCalendar,
      Findings findings) {
    List<Level.Columns> sources = new ArrayList<>();
    levels.forEach(
        (name, entry) ->
            LevelBinder.declared(
                    name,
                    entry.level(),
                    path -> schema.field(table, path, findings, "hierarchies", hierarchy, name))
                .ifPresent(sources::add));
    return isCalendar
        ? LevelBinder.withPeriods(sources)
        : LevelBinder.withPeriodsIfSeveral(sources);
  }

  /** Adds the hierarchies that come by default. */
  private void addWithDefaultHierarchies(CubeDimension dimension, List<String> hidden) {
    dimensions.add(dimension);
    DefaultHierarchies defaults = new DefaultHierarchies(schema, dimension);
    if (dimension.hierarchies().isEmpty()) {
      defaults
          .natural()
          .forEach((name, levels) -> add(dimension, name, Hierarchy.Origin.NATURAL, levels));
    }
    if (hidden.contains(Dimension.OTHERS)) {
      return;
    }
    for (Level.Columns attribute : defaults.attributes()) {
      boolean isThere =
          dimension.hierarchies().stream()
              .anyMatch(
                  each ->
                      each.name().equalsIgnoreCase(attribute.name())
                          || (each.origin() == Hierarchy.Origin.DECLARED
                              && each.lowest().keys().equals(List.of(attribute.key()))));
      if (!isThere && !hidden.contains(attribute.key().toString())) {
        add(dimension, attribute.name(), Hierarchy.Origin.ATTRIBUTE, List.of(attribute));
      }
    }
  }

  private void add(
      CubeDimension dimension, String name, Hierarchy.Origin origin, List<Level.Columns> levels) {
    dimension.add(new Hierarchy(dimension, name, hierarchyCount++, origin, levels));
  }
}
