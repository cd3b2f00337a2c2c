package dev.starloom.cube;

import static java.util.Objects.requireNonNull;

import dev.starloom.project.Dimension;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A dimension table in one role, the facts' own columns, or the measures. */
public final class CubeDimension {
  private final String name;
  private final @Nullable String description;
  private final @Nullable String table;
  private final boolean hasVersions;
  private final Dimension.@Nullable Calendar calendar;
  private final Map<Star, Entry> entries;
  private final List<Hierarchy> hierarchies = new ArrayList<>();
  private final Map<Star, Set<Level>> belowGrain = new HashMap<>();

  /**
   * @param entries how each fact that has this dimension reaches it
   */
  CubeDimension(
      String name,
      @Nullable String description,
      @Nullable String table,
      boolean hasVersions,
      Dimension.@Nullable Calendar calendar,
      Map<Star, Entry> entries) {
    this.hasVersions = hasVersions;
    this.calendar = calendar;
    this.name = name;
    this.description = description;
    this.table = table;
    this.entries = entries;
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
    return entries.isEmpty();
  }

  public boolean isTime() {
    return hierarchies.stream()
        .flatMap(hierarchy -> hierarchy.levels().stream())
        .anyMatch(level -> level.period() != null);
  }

  public Set<Star> stars() {
    return entries.keySet();
  }

  /** None where its levels are the facts' own columns. */
  public Optional<String> table() {
    return Optional.ofNullable(table);
  }

  boolean hasVersions() {
    return hasVersions;
  }

  /** Present if its table is a generated calendar. */
  Optional<Dimension.Calendar> calendar() {
    return Optional.ofNullable(calendar);
  }

  boolean cuts(Star star, Level level) {
    return entries.containsKey(star) && !belowGrain.getOrDefault(star, Set.of()).contains(level);
  }

  void markBelowGrain(Star star, Level level) {
    belowGrain.computeIfAbsent(star, unused -> new HashSet<>()).add(level);
  }

  Entry entryFrom(Star star) {
    return requireNonNull(entries.get(star));
  }

  void add(Hierarchy hierarchy) {
    hierarchies.add(hierarchy);
  }
}
