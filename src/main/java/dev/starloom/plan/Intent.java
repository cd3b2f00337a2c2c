package dev.starloom.plan;

import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What the user asks a run to do.
 *
 * @param selected names to load; none means all
 * @param rebuilt names to recompute from their whole inputs
 * @param isFull whether delta sources are read whole
 * @param allowed tables and columns whose loss the user accepts
 */
public record Intent(
    Set<String> selected, Set<String> rebuilt, boolean isFull, Set<String> allowed) {
  public static final Intent ORDINARY = new Intent(Set.of(), Set.of(), false, Set.of());

  public static final Intent FULL = new Intent(Set.of(), Set.of(), true, Set.of());

  public Intent {
    selected = lowerCase(selected);
    rebuilt = lowerCase(rebuilt);
    allowed = lowerCase(allowed);
  }

  private static Set<String> lowerCase(Set<String> names) {
    return names.stream()
        .map(name -> name.toLowerCase(Locale.ROOT))
        .collect(Collectors.toUnmodifiableSet());
  }
}
