package dev.starloom.plan;

import dev.starloom.type.DateRange;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the user asks a run to do.
 *
 * @param selected names to load; none means all
 * @param rebuilt names to recompute from their whole inputs
 * @param isFull whether delta sources are read whole
 * @param allowed tables and columns whose loss the user accepts
 * @param fullSources delta sources to read whole, even if the others are not
 * @param formerNames renames beyond the project's own: stored names by {@code table} or {@code
 *     table.column}
 * @param range the days of the selected tables to read again, if the run is such a backfill
 */
public record PlanRequest(
    Set<String> selected,
    Set<String> rebuilt,
    boolean isFull,
    Set<String> allowed,
    Set<String> fullSources,
    Map<String, String> formerNames,
    @Nullable DateRange range) {
  public static final PlanRequest ORDINARY =
      new PlanRequest(Set.of(), Set.of(), /* isFull= */ false, Set.of());

  public static final PlanRequest FULL =
      new PlanRequest(Set.of(), Set.of(), /* isFull= */ true, Set.of());

  public PlanRequest {
    selected = lowerCase(selected);
    rebuilt = lowerCase(rebuilt);
    allowed = lowerCase(allowed);
    fullSources = lowerCase(fullSources);
  }

  public PlanRequest(
      Set<String> selected, Set<String> rebuilt, boolean isFull, Set<String> allowed) {
    this(selected, rebuilt, isFull, allowed, Set.of(), Map.of());
  }

  public PlanRequest(
      Set<String> selected,
      Set<String> rebuilt,
      boolean isFull,
      Set<String> allowed,
      Set<String> fullSources,
      Map<String, String> formerNames) {
    this(selected, rebuilt, isFull, allowed, fullSources, formerNames, null);
  }

  /** Loads these, and whatever takes their changes. */
  public static PlanRequest selecting(Set<String> names) {
    return new PlanRequest(names, Set.of(), /* isFull= */ false, Set.of());
  }

  /** With these losses accepted, and no others. */
  public PlanRequest allowing(Collection<String> names) {
    return new PlanRequest(
        selected, rebuilt, isFull, Set.copyOf(names), fullSources, formerNames, range);
  }

  public boolean readsInFull(String source) {
    return isFull || fullSources.contains(source);
  }

  /** Whether this loads all that the other does, and reads at least as much. */
  public boolean covers(PlanRequest other) {
    return rebuilt.isEmpty()
        && other.rebuilt.isEmpty()
        && allowed.containsAll(other.allowed)
        && (selected.isEmpty()
            || (!other.selected.isEmpty() && selected.containsAll(other.selected)))
        && (isFull || (!other.isFull && fullSources.containsAll(other.fullSources)));
  }

  private static Set<String> lowerCase(Set<String> names) {
    return names.stream()
        .map(name -> name.toLowerCase(Locale.ROOT))
        .collect(Collectors.toUnmodifiableSet());
  }
}
