package dev.starloom.cube;

import dev.starloom.project.Cube;
import dev.starloom.project.Dimension;
import dev.starloom.project.Findings;
import dev.starloom.project.Reference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds a cube's dimensions, and makes default ones if it declares none. */
final class DimensionBinder {
  private final Tables tables;
  private final List<Star> stars;
  private final Findings cubeFindings;
  private final List<CubeDimension> dimensions = new ArrayList<>();
  private int hierarchyCount;

  DimensionBinder(Tables tables, List<Star> stars, Findings cubeFindings) {
    this.tables = tables;
    this.stars = stars;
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
    Map<Hop, Map<Star, Entry>> roles = new LinkedHashMap<>();
    for (Star star : stars) {
      for (Reference reference : tables.references(star.fact()).values()) {
        Hop hop = Hop.of(reference);
        roles
            .computeIfAbsent(hop, unused -> new LinkedHashMap<>())
            .put(star, Entry.by(List.of(hop)));
      }
    }
    roles.forEach(
        (hop, entries) -> {
          String name = freeName(Labels.of(hop.foreignKey().replaceFirst("_sk$", "")), hop.table());
          CubeDimension dimension =
              onTable(name, tables.dimension(hop.table()).description(), hop.table(), entries);
          complete(dimension, List.of());
          new Grains(tables, dimension).mark(Map.of());
        });
    for (Star star : stars) {
      complete(onFacts(freeName(star.label(), "details"), null, List.of(star)), List.of());
    }
  }

  private CubeDimension onTable(
      String name, @Nullable String description, String table, Map<Star, Entry> entries) {
    return new CubeDimension(
        name,
        description,
        table,
        tables.hasVersions(table),
        tables.dimension(table).calendar(),
        entries);
  }

  private static CubeDimension onFacts(
      String name, @Nullable String description, Collection<Star> owners) {
    Map<Star, Entry> entries = new LinkedHashMap<>();
    owners.forEach(star -> entries.put(star, Entry.by(List.of())));
    return new CubeDimension(name, description, null, false, null, entries);
  }

  private String freeName(String wanted, String detail) {
    return Labels.find(dimensions, CubeDimension::name, wanted).isEmpty()
        ? wanted
        : wanted + " " + Labels.of(detail.replaceFirst("^dim_", ""));
  }

  private void addDeclared(Cube.Dimension declared) {
    Findings findings =
        new Findings(
            "Dimension " + declared.name(),
            cubeFindings.place().at("dimensions", declared.name()),
            cubeFindings.problems());
    boolean hasTable = declared.role() != null || !declared.roles().isEmpty();
    Map<Star, List<Hop>> ways = hasTable ? ways(declared, findings) : owners(declared);
    if (ways.isEmpty()) {
      return;
    }
    List<String> ends =
        ways.entrySet().stream()
            .map(way -> Tables.endOf(way.getKey().fact(), way.getValue()))
            .distinct()
            .toList();
    Snowflakes snowflakes = new Snowflakes(tables, stars);
    Optional<String> innermost = hasTable ? snowflakes.innermost(ends) : Optional.of(ends.get(0));
    findings.require(
        innermost.isPresent(),
        "role",
        "leads to different tables in different facts: " + String.join(" and ", ends) + ".");
    String table = innermost.orElse(ends.get(0));
    CubeDimension dimension =
        hasTable
            ? onTable(
                declared.name(), declared.description(), table, snowflakes.entries(table, ways))
            : onFacts(declared.name(), declared.description(), ways.keySet());
    boolean isTime = dimension.calendar().isPresent();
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
        .forEach(column -> tables.field(table, column, findings, "hide"));
    boolean isPicked = !hasTable && !declared.hierarchies().isEmpty();
    complete(dimension, isPicked ? List.of(Dimension.OTHERS) : declared.hide());
    findings.require(!dimension.hierarchies().isEmpty(), "hierarchies", "has no hierarchy.");
    List<String> facts = dimension.stars().stream().map(Star::fact).toList();
    declared.grain().keySet().forEach(fact -> findings.requireKnown("fact", fact, facts, "grain"));
    findings.require(
        declared.grain().isEmpty() || dimension.isTime(),
        "grain",
        "has a grain, but no level that is a period.");
    new Grains(tables, dimension).mark(declared.grain());
  }

  /** The joins that its roles name, in each fact that has them. */
  private Map<Star, List<Hop>> ways(Cube.Dimension declared, Findings findings) {
    List<String> facts = stars.stream().map(Star::fact).toList();
    declared.roles().keySet().forEach(fact -> findings.requireKnown("fact", fact, facts, "roles"));
    Map<Star, List<Hop>> entries = new LinkedHashMap<>();
    Set<String> known = new LinkedHashSet<>();
    String shared = declared.role();
    for (Star star : stars) {
      Set<String> roles = tables.references(star.fact()).keySet();
      known.addAll(roles);
      String own = declared.roles().get(star.fact());
      Optional.ofNullable(own == null ? shared : own)
          .flatMap(role -> tables.follow(star.fact(), role))
          .ifPresent(hops -> entries.put(star, hops));
      if (own != null && !entries.containsKey(star)) {
        findings.requireKnown("reference", own, roles, "roles", star.fact());
      }
    }
    if (shared != null
        && declared
            .roles()
            .keySet()
            .containsAll(entries.keySet().stream().map(Star::fact).toList())) {
      findings.requireKnown("reference", shared, known, "role");
    }
    return entries;
  }

  /** The facts that have all the columns named, or else the first, against which to report them. */
  private Map<Star, List<Hop>> owners(Cube.Dimension declared) {
    List<String> named =
        declared.hierarchies().values().stream()
            .flatMap(levels -> levels.values().stream())
            .map(LevelSources::columnsOf)
            .flatMap(List::stream)
            .toList();
    Map<Star, List<Hop>> owners = new LinkedHashMap<>();
    List<Field> first = null;
    for (Star star : stars) {
      List<Field> fields =
          named.stream().flatMap(path -> tables.field(star.fact(), path).stream()).toList();
      if (!named.isEmpty()
          && fields.size() == named.size()
          && (first == null || first.equals(fields))) {
        first = fields;
        owners.put(star, List.of());
      }
    }
    return owners.isEmpty() ? Map.of(stars.get(0), List.of()) : owners;
  }

  private List<Level.Source> levels(
      String table,
      String hierarchy,
      Map<String, Cube.LevelEntry> levels,
      boolean isCalendar,
      Findings findings) {
    List<Level.Source> sources = new ArrayList<>();
    levels.forEach(
        (name, entry) ->
            LevelSources.declared(
                    name,
                    entry.level(),
                    path -> tables.field(table, path, findings, "hierarchies", hierarchy, name))
                .ifPresent(sources::add));
    return LevelSources.withPeriods(sources, isCalendar);
  }

  /** Adds the hierarchies that come by default. */
  private void complete(CubeDimension dimension, List<String> hidden) {
    dimensions.add(dimension);
    DefaultHierarchies defaults = new DefaultHierarchies(tables, dimension);
    if (dimension.hierarchies().isEmpty()) {
      defaults
          .natural()
          .forEach((name, levels) -> add(dimension, name, Hierarchy.Origin.NATURAL, levels));
    }
    if (hidden.contains(Dimension.OTHERS)) {
      return;
    }
    for (Level.Source attribute : defaults.attributes()) {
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
      CubeDimension dimension, String name, Hierarchy.Origin origin, List<Level.Source> levels) {
    dimension.add(new Hierarchy(dimension, name, hierarchyCount++, origin, levels));
  }
}
