package dev.starloom.init;

import dev.starloom.init.DimensionDraft.Breakdown;
import dev.starloom.init.MeasureGuesser.Measure;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A drafted fact table.
 *
 * @param measures the chief one first
 * @param details the columns of its own that are worth grouping by
 * @param days how many days its times span, if it has a time
 */
record FactDraft(
    DraftEntry entry,
    DraftSource source,
    List<RoleReference> references,
    List<Measure> measures,
    List<String> details,
    Optional<Breakdown> breakdown,
    Optional<Double> days) {
  /** The role of a fact's own time. */
  static final String DATE = "date";

  /** A dimension, and the columns that find its member. */
  record RoleReference(String role, String dimension, List<String> by) {
    Map<String, Object> settings() {
      return YamlWriter.settings("dimension", dimension, "by", by);
    }

    boolean isToCalendar() {
      return dimension.equals(DimensionDraft.CALENDAR.name());
    }
  }

  String name() {
    return entry.name();
  }
}
