package dev.starloom.cube.model;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Which of a dimension's attributes determine which, as a month does its year. An attribute is a
 * level's key, so levels of two hierarchies with one key are one attribute.
 */
public final class AttributeRelationships {
  public static final AttributeRelationships NONE = new AttributeRelationships(Map.of());

  private final Map<CubeField, Set<CubeField>> determined = new HashMap<>();

  /**
   * @param direct for some attributes, those that each determines; the rest follows from these
   */
  public AttributeRelationships(Map<CubeField, Set<CubeField>> direct) {
    for (CubeField attribute : direct.keySet()) {
      Set<CubeField> found = new HashSet<>();
      Deque<CubeField> left = new ArrayDeque<>(List.of(attribute));
      while (!left.isEmpty()) {
        CubeField next = left.pop();
        if (found.add(next)) {
          left.addAll(direct.getOrDefault(next, Set.of()));
        }
      }
      determined.put(attribute, found);
    }
  }

  /** Those of the levels down to this one. All of a tree is one attribute. */
  public static List<CubeField> attributesOf(Level level) {
    return level.depth() > 1 && level.hierarchy().isParentChild()
        ? attributesOf(level.above())
        : level.keys();
  }

  public static List<CubeField> attributesOfAll(List<Level> levels) {
    return levels.stream().flatMap(level -> attributesOf(level).stream()).distinct().toList();
  }

  public boolean isEmpty() {
    return determined.isEmpty();
  }

  /** An attribute determines itself. */
  public boolean determines(CubeField attribute, CubeField other) {
    return attribute.equals(other) || determined.getOrDefault(attribute, Set.of()).contains(other);
  }

  public boolean anyDetermines(Collection<CubeField> attributes, CubeField other) {
    return attributes.stream().anyMatch(attribute -> determines(attribute, other));
  }
}
