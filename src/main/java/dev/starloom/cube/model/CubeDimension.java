package dev.starloom.cube.model;

import static java.util.Objects.requireNonNull;

import dev.starloom.project.spec.Cube.RowPeriod;
import dev.starloom.project.spec.Dimension;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A dimension table in one role, the facts' own columns, or the measures. */
public final class CubeDimension {
  /**
   * The dimension table that has its members.
   *
   * @param hasVersions whether it is slowly changing, with several rows for one business key
   * @param calendar null unless the table is a generated calendar
   */
  public record BackingTable(
      String name, boolean hasVersions, Dimension.@Nullable Calendar calendar) {}

  private final String name;
  private final @Nullable String description;
  private final @Nullable BackingTable table;
  private final Map<MeasureGroup, DimensionUsage> usages;
  private final List<Hierarchy> hierarchies = new ArrayList<>();
  private final Map<MeasureGroup, Set<Level>> belowGrain = new HashMap<>();
  private final Map<MeasureGroup, RowPeriod> rowPeriods = new LinkedHashMap<>();
  private AttributeRelationships relationships = AttributeRelationships.NONE;

  /**
   * @param usages how each fact that has this dimension reaches it
   */
  public CubeDimension(
      String name,
      @Nullable String description,
      @Nullable BackingTable table,
      Map<MeasureGroup, DimensionUsage> usages) {

    this.name = name;
    this.description = description;
    this.table = table;
    this.usages = usages;
  }

  public String name() {
    return name;
  }

  public String uniqueName() {
    return Labels.bracket(name);
  }

  public @Nullable String description() {
    return description;
  }

  /** The first is the one meant where MDX names only the dimension. */
  public List<Hierarchy> hierarchies() {
    return Collections.unmodifiableList(hierarchies);
  }

  public boolean isMeasures() {
    return usages.isEmpty();
  }

  public boolean isTime() {
    return hierarchies.stream()
        .flatMap(hierarchy -> hierarchy.levels().stream())
        .anyMatch(level -> level.period() != null);
  }

  /** Whether one fact can count in full under several members, whose cells then do not add up. */
  public boolean hasOverlappingMembers() {
    return usages.values().stream()
        .anyMatch(usage -> usage.bridge().filter(bridge -> !bridge.allocates()).isPresent());
  }

  public Set<MeasureGroup> measureGroups() {
    return usages.keySet();
  }

  /** None where its levels are the facts' own columns. */
  public Optional<String> table() {
    return Optional.ofNullable(table).map(BackingTable::name);
  }

  public boolean hasVersions() {
    return table != null && table.hasVersions();
  }

  /** Whether facts count under earlier versions too. A bridge leads only to current ones. */
  public boolean showsHistory() {
    return hasVersions() && usages.values().stream().anyMatch(usage -> usage.bridge().isEmpty());
  }

  /** Present if its table is a generated calendar. */
  public Optional<Dimension.Calendar> calendar() {
    return Optional.ofNullable(table).map(BackingTable::calendar);
  }

  boolean appliesTo(MeasureGroup measureGroup, Level level) {
    return usages.containsKey(measureGroup)
        && !belowGrain.getOrDefault(measureGroup, Set.of()).contains(level);
  }

  public void markBelowGrain(MeasureGroup measureGroup, Level level) {
    belowGrain.computeIfAbsent(measureGroup, unused -> new HashSet<>()).add(level);
  }

  /** In a time dimension, the period that each fact's rows stand for. */
  public Map<MeasureGroup, RowPeriod> rowPeriods() {
    return Collections.unmodifiableMap(rowPeriods);
  }

  public void setRowPeriod(MeasureGroup measureGroup, RowPeriod period) {
    rowPeriods.put(measureGroup, period);
  }

  /** Without them, each of its hierarchies keeps its own current member. */
  public boolean hasRelationships() {
    return !relationships.isEmpty();
  }

  public AttributeRelationships relationships() {
    return relationships;
  }

  public void setRelationships(AttributeRelationships declared) {
    relationships = declared;
  }

  public DimensionUsage usageBy(MeasureGroup measureGroup) {
    return requireNonNull(usages.get(measureGroup));
  }

  public void add(Hierarchy hierarchy) {
    hierarchies.add(hierarchy);
  }
}
