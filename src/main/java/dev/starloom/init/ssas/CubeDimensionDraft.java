package dev.starloom.init.ssas;

import dev.starloom.cube.bind.LevelBinder;
import dev.starloom.init.YamlWriter;
import dev.starloom.init.ssas.Omissions.OmissionImpact;
import dev.starloom.init.ssas.SsasDimension.SsasAttribute;
import dev.starloom.project.spec.Cube;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One of a cube's dimensions. Several can play roles of one database dimension. */
final class CubeDimensionDraft {
  /**
   * How a fact gets to the dimension.
   *
   * @param path the fact's roles, as the cube names them
   * @param grain the attribute that it gets to
   */
  record RolePath(String path, SsasAttribute grain) {}

  final AsslElement element;
  final Snowflake snowflake;

  /** What facts call their reference to it. No other dimension of the cube has this role. */
  final String role;

  private final Omissions omissions;
  private final Map<FactTableDraft, RolePath> rolePaths = new LinkedHashMap<>();
  private final Set<String> factsNamedForPeriods = new LinkedHashSet<>();
  private String bridge = "";
  private Map<String, Object> bridgeSettings = Map.of();

  CubeDimensionDraft(AsslElement element, Snowflake snowflake, String role, Omissions omissions) {
    this.element = element;
    this.snowflake = snowflake;
    this.role = role;
    this.omissions = omissions;
  }

  String name() {
    return element.name();
  }

  SsasDimension dimension() {
    return snowflake.dimension;
  }

  boolean isUsed() {
    return !rolePaths.isEmpty();
  }

  Optional<RolePath> pathOf(FactTableDraft fact) {
    return Optional.ofNullable(rolePaths.get(fact));
  }

  /** The attribute whose table the cube's levels start from. */
  SsasAttribute grain() {
    return snowflake.finest(rolePaths.values().stream().map(RolePath::grain).toList());
  }

  void requireComparable(SsasAttribute grain) {
    NotImportable.unless(
        rolePaths.isEmpty() || snowflake.leads(grain(), grain) || snowflake.leads(grain, grain()),
        "Its grain is neither finer nor coarser than that of the other measure groups");
    if (!dimension().determinedBy(grain).stream().allMatch(each -> snowflake.leads(grain, each))) {
      omissions.note(
          OmissionImpact.RESULTS,
          element,
          "Facts at the grain of %s are empty at the levels that it shares with another grain"
              .formatted(grain.name()));
    }
  }

  void add(FactTableDraft fact, RolePath rolePath) {
    rolePaths.put(fact, rolePath);
  }

  /** The tables say what the grain is, so the cube must not infer one from these columns' names. */
  void keepGrainOfTables(FactTableDraft fact, List<DataItem> by) {
    if (by.stream()
        .flatMap(item -> LevelBinder.periodIn(item.column().name()).stream())
        .anyMatch(period -> period != Cube.TimeUnit.DAY)) {
      factsNamedForPeriods.add(fact.name);
    }
  }

  /** Gives the dimension its bridge, unless it has that one. */
  void crossBy(StarDraft star, String subject, Map<String, Object> settings) {
    if (bridge.isEmpty()) {
      bridge = star.addBridge(subject, settings);
      bridgeSettings = settings;
    }
    NotImportable.unless(settings.equals(bridgeSettings), "The dimension has another bridge");
  }

  Map<String, Object> settings(CubeNames names) {
    HierarchyDrafts hierarchies = new HierarchyDrafts(this, names, omissions);
    Map<String, Object> roles = new LinkedHashMap<>();
    rolePaths.forEach((fact, rolePath) -> roles.put(fact.name, rolePath.path()));
    boolean hasOwnRole = roles.values().removeIf(role::equals);
    Map<String, Object> grain = new LinkedHashMap<>();
    if (hierarchies.hasPeriods()) {
      factsNamedForPeriods.forEach(fact -> grain.put(fact, "day"));
    }
    String description = element.text("Description");
    return YamlWriter.settings(
        "description",
        description.isEmpty() ? dimension().element.text("Description") : description,
        "role",
        hasOwnRole ? role : "",
        "roles",
        roles,
        "bridge",
        bridge,
        "grain",
        grain,
        "hide",
        "*",
        "parent_child",
        hierarchies.trees(),
        "hierarchies",
        hierarchies.levelled(),
        "relationships",
        hierarchies.relationships());
  }
}
