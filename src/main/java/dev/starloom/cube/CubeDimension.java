package dev.starloom.cube;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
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
  private final Map<Star, List<Hop>> entries;
  private final List<Hierarchy> hierarchies = new ArrayList<>();

  /**
   * @param entries the joins by which each fact that has this dimension reaches its table
   */
  CubeDimension(
      String name,
      @Nullable String description,
      @Nullable String table,
      boolean hasVersions,
      Map<Star, List<Hop>> entries) {
    this.hasVersions = hasVersions;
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

  List<Hop> entryFrom(Star star) {
    return requireNonNull(entries.get(star));
  }

  void add(Hierarchy hierarchy) {
    hierarchies.add(hierarchy);
  }
}
