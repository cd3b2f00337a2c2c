package dev.starloom.cube;

import dev.starloom.project.Project;
import dev.starloom.project.Role;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The cubes as one committed run left them, and all that has been learnt about them since. */
public final class Edition {
  private final Project project;
  private final LocalDateTime changedAt;
  private final List<CubeModel> cubes;
  private final List<AggregateCatalog.Entry> aggregates;
  private final int mostReadWhole;
  private final Clearance clearance;
  private final Recent recent = new Recent();
  private final Map<Object, Slot> kept = new ConcurrentHashMap<>();

  private static final class Slot {
    volatile @Nullable Object value;
  }

  Edition(
      Project project,
      LocalDateTime changedAt,
      List<CubeModel> cubes,
      List<AggregateCatalog.Entry> aggregates,
      int mostReadWhole) {
    this(project, changedAt, cubes, aggregates, mostReadWhole, Clearance.FULL);
  }

  private Edition(
      Project project,
      LocalDateTime changedAt,
      List<CubeModel> cubes,
      List<AggregateCatalog.Entry> aggregates,
      int mostReadWhole,
      Clearance clearance) {
    this.mostReadWhole = mostReadWhole;
    this.clearance = clearance;
    this.project = project;
    this.changedAt = changedAt;
    this.cubes = cubes;
    this.aggregates = aggregates;
  }

  public Project project() {
    return project;
  }

  /** When that run ended, or a little later if the cubes were edited since. */
  public LocalDateTime changedAt() {
    return changedAt;
  }

  public List<CubeModel> cubes() {
    return cubes;
  }

  /** Whether it is a limited role's. */
  public boolean isLimited() {
    return !clearance.equals(Clearance.FULL);
  }

  /** The members that a role is limited to, by level, to be named but not queried by. */
  public Map<Level, List<Member>> granted() {
    return clearance.granted();
  }

  public Recent recent() {
    return recent;
  }

  /** How many rows a fact had when its aggregates were chosen; 0 if it has none. */
  public long aggregatedRows(Star star) {
    return aggregates.stream()
        .filter(entry -> entry.table().fact().equals(star.fact()))
        .mapToLong(AggregateCatalog.Entry::chosenAtRows)
        .max()
        .orElse(0);
  }

  int mostReadWhole() {
    return mostReadWhole;
  }

  Clearance clearance() {
    return clearance;
  }

  Edition limitedTo(Role role, Members members) {
    List<CubeModel> seen = cubes.stream().filter(cube -> role.sees(cube.name())).toList();
    return new Edition(
        project, changedAt, seen, aggregates, mostReadWhole, Clearance.of(role, seen, members));
  }

  List<AggregateTable> aggregates() {
    return aggregates.stream().map(AggregateCatalog.Entry::table).toList();
  }

  /** Makes a value once, however many readers ask at the same time. */
  <T> T keep(Object key, Class<T> type, Supplier<T> maker) {
    Slot slot = kept.computeIfAbsent(key, unused -> new Slot());
    Object value = slot.value;
    if (value == null) {
      synchronized (slot) {
        value = slot.value;
        if (value == null) {
          value = maker.get();
          slot.value = value;
        }
      }
    }
    return type.cast(value);
  }

  <T> @Nullable T ifKept(Object key, Class<T> type) {
    Slot slot = kept.get(key);
    return slot == null ? null : type.cast(slot.value);
  }
}
