package dev.starloom.init;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A drafted dimension table, and how a cube shows it.
 *
 * @param inCube the settings of a cube's dimension on it, besides the role
 * @param breakdown the level that a first report would show
 * @param outriggers the dimensions that it refers to, by role
 */
record DimensionDraft(
    DraftEntry entry,
    Map<String, Object> inCube,
    Optional<Breakdown> breakdown,
    Map<String, String> outriggers) {
  static final DimensionDraft CALENDAR =
      new DimensionDraft(
          new DraftEntry("dim_date", List.of(), Map.of("calendar", Map.of())),
          Map.of(),
          Optional.empty(),
          Map.of());

  /**
   * A level to break a measure down by.
   *
   * @param field its hierarchy and, if that has several, the level
   */
  record Breakdown(String field, String label, long members, Appeal appeal) {}

  /** What makes a level worth a chart, the best first. */
  enum Appeal {
    TOP_OF_HIERARCHY,
    FEW_MEMBERS,
    FEW_VALUES,
    MANY_MEMBERS
  }

  DimensionDraft withoutBreakdown() {
    return new DimensionDraft(entry, inCube, Optional.empty(), outriggers);
  }

  String name() {
    return entry.name();
  }
}
