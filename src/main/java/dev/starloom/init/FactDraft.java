package dev.starloom.init;

import dev.starloom.init.DimensionDraft.Breakdown;
import dev.starloom.init.MeasureGuesser.Measure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A drafted fact table.
 *
 * @param measures the chief one first
 * @param account the columns that tell whose its balances are, unless its key does
 * @param details the columns of its own that are worth grouping by
 * @param days how many days its times span, if it has a time
 */
record FactDraft(
    DraftEntry entry,
    DraftSource source,
    List<RoleReference> references,
    List<Measure> measures,
    List<String> account,
    List<String> details,
    Optional<Breakdown> breakdown,
    Optional<Double> days) {
  /** The role of a fact's own time. */
  static final String DATE = "date";

  /** A dimension, and the columns that find its member. */
  record RoleReference(String role, String dimension, List<String> by) {
    static Map<String, Object> settingsOf(List<RoleReference> references) {
      Map<String, Object> settings = new LinkedHashMap<>();
      references.forEach(each -> settings.put(each.role, each.settings()));
      return settings;
    }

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
