package dev.starloom.source.format.nested;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A place in a document that a source's {@code records} or {@code paths} lead to or through. */
public final class PathNode implements Serializable {
  /** As a step of the default {@code records}: whichever name comes first. */
  static final String ANY = "*";

  private static final int MOST_LOOKALIKES_KEPT = 10_000;

  /** The path, as a message gives it. */
  final String label;

  /**
   * How many steps of {@code records} lead to this place, or to the one that its path starts at.
   */
  final int level;

  final boolean leadsToRecords;
  final List<Integer> columns = new ArrayList<>();
  final Map<String, PathNode> byName = new HashMap<>();
  private final Map<Integer, PathNode> byIndex = new HashMap<>();
  private final Map<FieldPath.Where, PathNode> byAttribute = new HashMap<>();

  /** The number of the record, or of what encloses it, in which the place was last met. */
  long metIn;

  /** The same for its name, whatever stood there. */
  long namedIn;

  /** For names and attributes that no path has, the places that they resemble. */
  private final Map<Object, List<PathNode>> byLookalike = new HashMap<>();

  PathNode(String label, int level, boolean leadsToRecords) {
    this.label = label;
    this.level = level;
    this.leadsToRecords = leadsToRecords;
  }

  /** The place one step further down, which is added if it is new. */
  PathNode add(FieldPath.Step step, String path) {
    PathNode added = new PathNode(path, level, /* leadsToRecords= */ false);
    if (step instanceof FieldPath.Name name) {
      return byName.computeIfAbsent(name.name(), unused -> added);
    }
    if (step instanceof FieldPath.Index index) {
      return byIndex.computeIfAbsent(index.index(), unused -> added);
    }
    return byAttribute.computeIfAbsent((FieldPath.Where) step, unused -> added);
  }

  /** Makes every way on from another place lead on from this one too. */
  void include(PathNode other) {
    columns.addAll(other.columns);
    byName.putAll(other.byName);
    byIndex.putAll(other.byIndex);
    byAttribute.putAll(other.byAttribute);
  }

  /** The places one step down whose names are other spellings of this one. */
  List<PathNode> resembledBy(String name) {
    return lookalikes(byName, name, FieldPath::areAlike);
  }

  /** The same for an attribute's name and value. */
  List<PathNode> resembledBy(FieldPath.Where where) {
    return lookalikes(byAttribute, where, FieldPath.Where::resembles);
  }

  private <T> List<PathNode> lookalikes(Map<T, PathNode> steps, T found, BiPredicate<T, T> alike) {
    List<PathNode> known = steps.isEmpty() ? List.of() : byLookalike.get(found);
    if (known != null) {
      return known;
    }
    if (byLookalike.size() > MOST_LOOKALIKES_KEPT) {
      byLookalike.clear();
    }
    List<PathNode> places =
        steps.entrySet().stream()
            .filter(step -> alike.test(step.getKey(), found))
            .map(Map.Entry::getValue)
            .toList();
    byLookalike.put(found, places);
    return places;
  }

  /** The columns that have their values here or further down. */
  Stream<Integer> columnsBelow() {
    return Stream.concat(
        columns.stream(),
        Stream.of(byName, byIndex, byAttribute)
            .flatMap(steps -> steps.values().stream())
            .flatMap(PathNode::columnsBelow));
  }

  public String label() {
    return label;
  }

  /** Whether it is the records' place, or on the way there. */
  public boolean leadsToRecords() {
    return leadsToRecords;
  }

  /** Whether a column has its value here. */
  public boolean isValue() {
    return !columns.isEmpty();
  }

  public boolean hasNames() {
    return !byName.isEmpty();
  }

  /** Whether paths go on by an index or by an attribute's value. */
  public boolean hasChoices() {
    return !byIndex.isEmpty() || !byAttribute.isEmpty();
  }

  /** Where a path has this very name as its next step. */
  public @Nullable PathNode named(String name) {
    return byName.get(name);
  }

  public @Nullable PathNode at(int index) {
    return byIndex.get(index);
  }

  /** Whether a path picks among its elements by an attribute of this name, prefix and all. */
  public boolean picksBy(String attribute) {
    return byAttribute.keySet().stream().anyMatch(where -> where.attribute().equals(attribute));
  }

  @Nullable PathNode where(FieldPath.Where where) {
    return byAttribute.get(where);
  }
}
