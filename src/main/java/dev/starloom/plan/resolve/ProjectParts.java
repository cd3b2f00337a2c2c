package dev.starloom.plan.resolve;

import dev.starloom.engine.Session;
import dev.starloom.error.Problems;
import dev.starloom.project.Project;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Tells which parts of a project stand by themselves, without resolving any. */
public final class ProjectParts {
  private final DependencyGraph graph;
  private final Map<String, Set<String>> tablesByCheck;

  /** Faults in views' SQL are left for whoever resolves them. */
  public ProjectParts(Project project, Session duckDb) {
    graph = new DependencyGraph(project, duckDb, new Problems());
    tablesByCheck = TableCheckResolver.tablesByCheck(project, duckDb);
  }

  /** The checks on whole tables that read no others than these. */
  public Set<String> checksWithin(Set<String> names) {
    Map<String, Set<String>> checks = new HashMap<>(tablesByCheck);
    checks.values().removeIf(tables -> !names.containsAll(tables));
    return checks.keySet();
  }

  /** These, and all that they read or refer to, directly or not. */
  public Set<String> neededFor(Collection<String> names) {
    return reachedFrom(names, graph::dependenciesOf);
  }

  /** It, and all that its rows are made from. */
  public Set<String> builtOn(String name) {
    return reachedFrom(List.of(name), graph::inputsOf);
  }

  private static Set<String> reachedFrom(
      Collection<String> names, Function<String, List<String>> next) {
    Set<String> reached = new HashSet<>();
    Deque<String> left = new ArrayDeque<>(names);
    while (!left.isEmpty()) {
      String name = left.pop();
      if (reached.add(name)) {
        left.addAll(next.apply(name));
      }
    }
    return reached;
  }
}
