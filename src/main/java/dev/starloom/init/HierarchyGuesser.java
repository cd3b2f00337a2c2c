package dev.starloom.init;

import static dev.starloom.cube.model.Labels.fromIdentifier;

import dev.starloom.init.DimensionDraft.Appeal;
import dev.starloom.init.DimensionDraft.Breakdown;
import dev.starloom.init.profile.ColumnNames;
import dev.starloom.init.profile.ColumnNames.Place;
import dev.starloom.init.profile.TableProfile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds a dimension's hierarchies: places, chains of tables, and columns that determine others. */
final class HierarchyGuesser {
  /** As many as a chart has room for. */
  static final int FEW = 25;

  private static final int MOST_COLUMNS_TRIED = 30;
  private static final int CONVINCING_REPEATS = 8;

  /** A level by a column, under a name. */
  record DraftLevel(String name, String column) {
    static DraftLevel of(String column) {
      return new DraftLevel(fromIdentifier(column.replaceFirst("(?<=[^_])_?name$", "")), column);
    }
  }

  /** The level of the dimension's own rows. */
  record Members(String name, String key, String caption) {}

  private final TableProfile profile;
  private final List<String> labels;
  private final @Nullable Members members;
  private final Map<String, Object> hierarchies = new LinkedHashMap<>();
  private final Set<String> placed = new HashSet<>();
  private final List<Breakdown> breakdowns = new ArrayList<>();

  /**
   * @param profile of one row for each member
   * @param columns those that may become levels
   * @param chains levels that the tables' own links give, from the top down
   */
  HierarchyGuesser(
      TableProfile profile,
      List<String> columns,
      List<List<DraftLevel>> chains,
      @Nullable Members members) {
    this.profile = profile;
    this.members = members;
    this.labels =
        columns.stream()
            .filter(
                column ->
                    profile.of(column).isLabel()
                        && profile.of(column).filled() * 2 > profile.rowCount())
            .filter(
                column ->
                    members == null || !List.of(members.key(), members.caption()).contains(column))
            .toList();
    addPlaces();
    for (List<DraftLevel> chain : chains) {
      List<DraftLevel> levels =
          chain.stream().filter(level -> labels.contains(level.column())).toList();
      if (!levels.stream().allMatch(level -> placed.contains(level.column()))) {
        add("By " + levels.get(0).name(), levels);
      }
    }
    addDependencies();
    if (members != null && hierarchies.isEmpty()) {
      add(members.name(), List.of());
    }
    for (String column : labels) {
      long count = profile.of(column).distinct();
      if (!placed.contains(column)
          && count > 1
          && count <= FEW
          && !hierarchies.containsKey(fromIdentifier(column))) {
        breakdowns.add(
            new Breakdown(
                fromIdentifier(column), fromIdentifier(column), count, Appeal.FEW_VALUES));
      }
    }
  }

  Map<String, Object> hierarchies() {
    return hierarchies;
  }

  Optional<Breakdown> breakdown() {
    return breakdowns.stream()
        .min(Comparator.comparing(Breakdown::appeal).thenComparing(each -> each.members() > FEW));
  }

  private void addPlaces() {
    Map<String, TreeMap<Integer, String>> byOwner = new LinkedHashMap<>();
    for (String column : labels) {
      ColumnNames.placeOf(column)
          .filter(place -> !place.isPostalCode())
          .ifPresent(
              place ->
                  byOwner
                      .computeIfAbsent(place.owner(), unused -> new TreeMap<>())
                      .putIfAbsent(place.depth(), column));
    }
    byOwner.forEach(
        (owner, byDepth) -> {
          List<String> columns = new ArrayList<>(byDepth.values());
          // A region may be a group of countries, or a part of one.
          for (int i = 1; i < columns.size(); i++) {
            if (ColumnNames.placeOf(columns.get(i)).filter(Place::isRegion).isPresent()
                && profile.of(columns.get(i)).distinct()
                    < profile.of(columns.get(i - 1)).distinct()) {
              Collections.swap(columns, i - 1, i);
            }
          }
          if (columns.size() > 1 || (owner.isEmpty() && !columns.equals(List.of("state")))) {
            add(
                (byOwner.size() > 1 ? fromIdentifier(owner) + " Geography" : "Geography").strip(),
                columns.stream()
                    .map(
                        column ->
                            new DraftLevel(
                                DraftLevel.of(column.substring(owner.length())).name(), column))
                    .toList());
          }
        });
  }

  private void addDependencies() {
    List<String> open =
        labels.stream()
            .filter(column -> !placed.contains(column) && !ColumnNames.ID.has(column))
            .filter(column -> profile.of(column).distinct() > 1 && !profile.isUnique(column))
            .sorted(Comparator.comparingLong(column -> -profile.of(column).distinct()))
            .limit(MOST_COLUMNS_TRIED)
            .toList();
    for (String lowest : open) {
      List<String> chain = new ArrayList<>(List.of(lowest));
      open.stream()
          .filter(column -> !placed.contains(lowest))
          .forEach(
              column -> {
                if (isParent(column, chain.get(0))) {
                  chain.add(0, column);
                }
              });
      boolean isGrouping =
          lowest.matches(".*(category|segment|group|family|line|brand|department)(_?name)?");
      boolean isOnlyGrouping = labels.size() == 1 && profile.of(lowest).distinct() <= FEW;
      if (chain.size() > 1
          || ((isGrouping || isOnlyGrouping) && members != null && !placed.contains(lowest))) {
        add(
            "By " + DraftLevel.of(chain.get(0)).name(),
            chain.stream().map(DraftLevel::of).toList());
      }
    }
  }

  private boolean isParent(String parent, String child) {
    long children = profile.of(child).distinct();
    return profile.of(parent).distinct() < children
        && (child.endsWith(parent) || profile.rowCount() - children >= CONVINCING_REPEATS)
        && (child.endsWith(parent) || profile.dependency(child, parent).nearlyHolds());
  }

  private void add(String wanted, List<DraftLevel> above) {
    String name = YamlWriter.unused(wanted, hierarchies.keySet());
    Map<String, Object> levels = new LinkedHashMap<>();
    boolean isOffered = false;
    for (DraftLevel level : above) {
      String label = YamlWriter.unused(level.name(), levels.keySet());
      levels.put(label, level.column());
      placed.add(level.column());
      long count = profile.of(level.column()).distinct();
      if (count > 1 && !isOffered) {
        isOffered = true;
        // The country of a product's supplier says less than that of a customer.
        boolean isAnothers =
            ColumnNames.placeOf(level.column())
                .filter(place -> !place.owner().isEmpty())
                .isPresent();
        breakdowns.add(
            isAnothers
                ? new Breakdown(
                    name + "." + label,
                    DraftLevel.of(level.column()).name(),
                    count,
                    Appeal.FEW_VALUES)
                : new Breakdown(name + "." + label, label, count, Appeal.TOP_OF_HIERARCHY));
      }
    }
    if (members != null) {
      String label = YamlWriter.unused(members.name(), levels.keySet());
      levels.put(
          label,
          members.caption().equals(members.key())
              ? members.key()
              : YamlWriter.settings("column", members.key(), "caption", members.caption()));
      long count = profile.rowCount();
      if (count > 1) {
        breakdowns.add(
            new Breakdown(
                name + "." + label,
                label,
                count,
                count <= FEW ? Appeal.FEW_MEMBERS : Appeal.MANY_MEMBERS));
      }
    }
    hierarchies.put(name, levels);
  }
}
