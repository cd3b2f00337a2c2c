package dev.starloom.init;

import dev.starloom.init.DimensionDraft.Breakdown;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Drafts a first report: a cube's totals, and its chief measure over time and by some levels. */
final class ReportDrafter {
  private static final int MOST_FIGURES = 4;
  private static final int MOST_BREAKDOWNS = 4;
  private static final int TOP = 10;
  private static final int MOST_DAYS_BY_DAY = 62;
  private static final int MOST_DAYS_BY_MONTH = 8 * 366;

  private ReportDrafter() {}

  static DraftEntry of(CubeDrafter.Drafted cube) {
    String name = cube.entry().name();
    List<String> chief = cube.measures().subList(0, 1);
    List<Map<String, Object>> sections = new ArrayList<>();
    sections.add(
        YamlWriter.settings(
            "show",
            "figures",
            "pivot",
            YamlWriter.settings(
                "cube", name, "measures", cube.measures().stream().limit(MOST_FIGURES).toList())));
    cube.chief()
        .days()
        .map(
            days ->
                days <= MOST_DAYS_BY_DAY ? "Date" : days <= MOST_DAYS_BY_MONTH ? "Month" : "Year")
        .ifPresent(
            period ->
                sections.add(
                    YamlWriter.settings(
                        "title",
                        chief.get(0) + " by " + period.toLowerCase(Locale.ROOT),
                        "show",
                        "line",
                        "pivot",
                        YamlWriter.settings(
                            "cube",
                            name,
                            "measures",
                            chief,
                            "rows",
                            List.of("Date.Calendar." + period)))));
    Set<String> labels = new HashSet<>();
    cube.breakdowns().stream()
        .sorted(Comparator.comparing(Breakdown::appeal))
        .filter(breakdown -> labels.add(breakdown.label()))
        .limit(MOST_BREAKDOWNS)
        .forEach(
            breakdown ->
                sections.add(
                    YamlWriter.settings(
                        "title",
                        chief.get(0) + " by " + breakdown.label().toLowerCase(Locale.ROOT),
                        "show",
                        "bar",
                        "pivot",
                        YamlWriter.settings(
                            "cube",
                            name,
                            "measures",
                            chief,
                            "rows",
                            List.of(breakdown.field()),
                            "sort",
                            Map.of("by", chief.get(0)),
                            "top",
                            breakdown.members() > HierarchyGuesser.FEW ? TOP : 0))));
    return new DraftEntry(
        "overview",
        List.of(),
        YamlWriter.settings("title", name + " overview", "sections", sections));
  }
}
