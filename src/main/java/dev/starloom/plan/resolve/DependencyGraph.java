package dev.starloom.plan.resolve;

import static java.util.Objects.requireNonNull;

import dev.starloom.engine.Session;
import dev.starloom.engine.SyntaxTree;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Findings;
import dev.starloom.error.Problems;
import dev.starloom.load.Relations;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Dimension;
import dev.starloom.project.spec.Model;
import dev.starloom.project.spec.Reference;
import dev.starloom.project.spec.Vault;
import dev.starloom.project.spec.View;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Who reads and who refers to whom, by name, and the order that follows from it. */
final class DependencyGraph {
  private static final int LONGEST_CHAIN = 500;

  private final Project project;
  private final Set<String> checked;
  private final Map<String, List<String>> reads = new LinkedHashMap<>();
  private final Map<String, List<String>> needs = new LinkedHashMap<>();
  private final Map<String, List<String>> waits = new HashMap<>();
  private final Map<String, String> queries = new HashMap<>();
  private final Map<String, SyntaxTree> trees = new HashMap<>();

  /** Finds the dependencies; {@code duckDb} lends its parser. */
  DependencyGraph(Project project, Session duckDb, Problems problems) {
    this.project = project;
    this.checked = TableCheckResolver.checkedNames(project, duckDb);
    Definition definition = project.definition();
    definition.sources().keySet().forEach(name -> add(name, List.of(), List.of()));
    definition
        .views()
        .values()
        .forEach(view -> add(view.name(), tablesOf(view, duckDb, problems), List.of()));
    for (Model model : definition.models()) {
      List<String> others =
          new ArrayList<>(model.references().values().stream().map(Reference::dimension).toList());
      if (model instanceof Dimension dimension && dimension.adopt() != null) {
        others.add(dimension.adopt().from());
      }
      others.addAll(Vault.parentsOf(model));
      add(model.name(), model.inputs(), others);
    }
    Vault vault = definition.dataVault();
    vault.hubs().values().forEach(hub -> add(hub.name(), hub.from(), List.of()));
    vault
        .views()
        .values()
        .forEach(
            view ->
                add(
                    view.name(),
                    Relations.plus(List.of(view.of()), vault.satellitesOf(view)),
                    List.of()));
  }

  private void add(String name, List<String> inputs, List<String> others) {
    reads.put(name, inputs);
    needs.put(name, Relations.plus(inputs, others));
  }

  private List<String> tablesOf(View view, Session duckDb, Problems problems) {
    String setting = view.sqlFile() == null ? "sql" : "sql_file";
    Findings findings = new Findings(view.name(), project.placeOf(view.name()), problems);
    Optional<String> text =
        Optional.ofNullable(
            view.sqlFile() == null ? view.sql() : project.origin().texts().get(view.sqlFile()));
    Optional<ParsedQuery> parsed =
        text.flatMap(sql -> ParsedQuery.of(sql, project, duckDb, findings, setting));
    if (parsed.isEmpty()) {
      return List.of();
    }
    trees.put(view.name(), parsed.get().tree());
    queries.put(view.name(), text.orElseThrow());
    return parsed.get().tables();
  }

  /** What the checks on whole tables read. */
  Set<String> checkedNames() {
    return checked;
  }

  /** A view's query, unless it could not be read. */
  Optional<String> queryOf(String view) {
    return Optional.ofNullable(queries.get(view));
  }

  SyntaxTree treeOf(String view) {
    return requireNonNull(trees.get(view));
  }

  List<String> inputsOf(String name) {
    return reads.getOrDefault(name, List.of());
  }

  List<String> dependenciesOf(String name) {
    return needs.getOrDefault(name, List.of());
  }

  /** Every name after all that it needs. Those in a cycle are reported and left out. */
  List<String> loadOrder(Problems problems) {
    readDimensionsLast();
    Set<String> done = new LinkedHashSet<>();
    Set<String> stuck = new HashSet<>();
    needs.keySet().forEach(name -> visit(name, new ArrayList<>(), done, stuck, problems));
    return List.copyOf(done);
  }

  /**
   * Facts add inferred members and years to a dimension, so its readers wait for them if they can.
   */
  private void readDimensionsLast() {
    for (Model referrer : project.definition().models()) {
      for (String grown : tablesGainingKeysFrom(referrer)) {
        reads.forEach(
            (reader, inputs) -> {
              if (inputs.contains(grown) && !leadsTo(referrer.name(), reader)) {
                waits.computeIfAbsent(reader, unused -> new ArrayList<>()).add(referrer.name());
              }
            });
      }
    }
  }

  /** The dimensions, hubs and links that a model adds rows to. */
  private List<String> tablesGainingKeysFrom(Model model) {
    List<String> grown =
        new ArrayList<>(model.references().values().stream().map(Reference::dimension).toList());
    for (String parent : Vault.parentsOf(model)) {
      grown.add(parent);
      Stream.ofNullable(project.definition().dataVault().links().get(parent))
          .forEach(link -> grown.addAll(Vault.parentsOf(link)));
    }
    return grown;
  }

  private List<String> before(String name) {
    return Relations.plus(dependenciesOf(name), waits.getOrDefault(name, List.of()));
  }

  private boolean leadsTo(String from, String to) {
    Set<String> seen = new HashSet<>();
    Deque<String> left = new ArrayDeque<>(List.of(from));
    while (!left.isEmpty() && !seen.contains(to)) {
      String next = left.pop();
      if (seen.add(next)) {
        left.addAll(before(next));
      }
    }
    return seen.contains(to);
  }

  private boolean visit(
      String name, List<String> path, Set<String> done, Set<String> stuck, Problems problems) {
    if (path.contains(name)) {
      String cycle =
          String.join(" -> ", path.subList(path.indexOf(name), path.size())) + " -> " + name;
      problems.add(
          ErrorCode.CYCLE,
          project.placeOf(name),
          "These need each other in a cycle, so none can be loaded first: " + cycle + ".");
      return false;
    }
    if (path.size() == LONGEST_CHAIN) {
      problems.add(
          ErrorCode.TOO_DEEP,
          project.placeOf(name),
          "Over " + LONGEST_CHAIN + " tables are built one on another, down to " + name + ".");
      return false;
    }
    if (!done.contains(name) && !stuck.contains(name)) {
      path.add(name);
      boolean isReady = true;
      for (String other : before(name)) {
        isReady = isReady && visit(other, path, done, stuck, problems);
      }
      path.remove(path.size() - 1);
      (isReady ? done : stuck).add(name);
    }
    return done.contains(name);
  }
}
