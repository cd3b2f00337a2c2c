package dev.starloom.cube;

import dev.starloom.project.Failure;
import dev.starloom.project.Nearest;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Levels as a project file names them. */
public final class LevelNames {
  private LevelNames() {}

  /** Such as {@code Date.Calendar.Month}. */
  public static String of(Level level) {
    return of(level.hierarchy()) + "." + level.name();
  }

  public static String of(Hierarchy hierarchy) {
    return hierarchy.dimension().name() + "." + hierarchy.name();
  }

  /** A hierarchy's name stands for its top level, and may be left out before a level's. */
  public static Level find(CubeModel cube, String name) {
    Map<String, Level> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    List<Level> levels =
        cube.hierarchies().stream()
            .flatMap(hierarchy -> hierarchy.levels().stream().skip(1))
            .toList();
    levels.forEach(level -> byName.put(of(level), level));
    levels.forEach(level -> byName.putIfAbsent(of(level.hierarchy()), level));
    levels.forEach(
        level ->
            byName.putIfAbsent(level.hierarchy().dimension().name() + "." + level.name(), level));
    Level found = byName.get(name);
    if (found == null) {
      throw Failure.ofProject(
          "UNKNOWN_NAME",
          "Cube "
              + cube.name()
              + " has no field \""
              + name
              + "\". "
              + Nearest.hint(name, byName.keySet()));
    }
    return found;
  }
}
