package dev.starloom.browse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.starloom.cube.model.Labels;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.plan.resolve.Lineage;
import dev.starloom.project.Project;
import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Model;
import dev.starloom.project.spec.Report;
import dev.starloom.project.spec.Source;
import dev.starloom.project.spec.SourceKind;
import dev.starloom.project.spec.Vault;
import dev.starloom.sql.UserSql;
import dev.starloom.warehouse.Warehouses;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A project's parts, from its sources to its reports. */
public record ModelGraph(List<GraphNode> nodes) {
  /**
   * One part.
   *
   * @param id a source's, view's or table's name; a cube's or report's has its kind and a colon
   *     before it
   * @param origin where a source's rows come from
   * @param inputs the ids of what it is made from
   * @param references the dimensions, hubs or link that it points to, by role
   */
  public record GraphNode(
      String id,
      String name,
      String kind,
      @Nullable String description,
      @Nullable String origin,
      List<String> inputs,
      Map<String, String> references) {
    /** Whether it is a source, a view or a table, and not a cube or a report. */
    @JsonIgnore
    public boolean isTable() {
      return id.equals(name);
    }
  }

  public static ModelGraph of(Warehouses warehouses, Project project) {
    Definition definition = project.definition();
    Vault vault = definition.dataVault();
    Map<String, List<String>> reads = Lineage.of(warehouses, project);
    Map<String, Map<String, String>> references = new HashMap<>();
    definition.models().forEach(model -> references.put(model.name(), referencesOf(model)));
    List<GraphNode> nodes = new ArrayList<>();
    definition
        .sources()
        .values()
        .forEach(
            source ->
                nodes.add(
                    new GraphNode(
                        source.name(),
                        source.name(),
                        "source",
                        source.description(),
                        project.secrets().hide(originOf(source)),
                        List.of(),
                        Map.of())));
    class Tables {
      void add(String kind, Map<String, ?> section) {
        section.forEach(
            (name, each) ->
                nodes.add(
                    new GraphNode(
                        name,
                        name,
                        kind,
                        definition.descriptionOf(name).orElse(null),
                        null,
                        reads.getOrDefault(name, List.of()),
                        references.getOrDefault(name, Map.of()))));
      }
    }
    Tables tables = new Tables();
    tables.add("view", definition.views());
    tables.add("hub", vault.hubs());
    tables.add("link", vault.links());
    tables.add("satellite", vault.satellites());
    tables.add("view", vault.views());
    tables.add("dimension", definition.dimensions());
    tables.add("fact", definition.facts());
    tables.add("bridge", definition.bridges());
    definition
        .cubes()
        .values()
        .forEach(
            cube ->
                nodes.add(
                    new GraphNode(
                        "cube:" + cube.name(),
                        cube.name(),
                        "cube",
                        cube.description(),
                        null,
                        cube.allFacts(),
                        Map.of())));
    definition
        .reports()
        .values()
        .forEach(
            report ->
                nodes.add(
                    new GraphNode(
                        "report:" + report.name(),
                        report.name(),
                        "report",
                        report.description(),
                        null,
                        report.sections().stream()
                            .flatMap(section -> inputsOf(section, project))
                            .distinct()
                            .toList(),
                        Map.of())));
    return new ModelGraph(nodes);
  }

  private static Map<String, String> referencesOf(Model model) {
    Map<String, String> targets = new LinkedHashMap<>();
    model.references().forEach((role, reference) -> targets.put(role, reference.dimension()));
    if (model instanceof Vault.Link link) {
      link.hubs().forEach((name, role) -> targets.put(name, role.hub()));
    } else if (model instanceof Vault.Satellite satellite) {
      targets.put("parent", satellite.parent());
    }
    return targets;
  }

  private static String originOf(Source source) {
    if (source.kind() instanceof SourceKind.FromDatabase database) {
      return database.connection()
          + ": "
          + (database.selector() == SourceKind.Selector.QUERY ? "a query" : database.sql());
    }
    if (source.kind() instanceof SourceKind.FromApi from) {
      return RemoteUrl.withoutQuery(from.api().url());
    }
    return RemoteUrl.withoutQuery(String.valueOf(source.file()))
        + (source.sheet() == null ? "" : ", sheet " + source.sheet());
  }

  private static Stream<String> inputsOf(Report.Section section, Project project) {
    if (section.sql() != null) {
      return UserSql.of(section.sql()).tables().stream()
          .filter(
              name ->
                  project.names().contains(name)
                      && !project.definition().sources().containsKey(name));
    }
    Set<String> cubes = project.definition().cubes().keySet();
    String text =
        Labels.foldCase(
            section.pivot() == null
                ? String.valueOf(section.mdx())
                : "from " + section.pivot().cube());
    return cubes.stream()
        .filter(
            cube ->
                cubes.size() == 1
                    || Pattern.compile(
                            "from\\s+\\[?" + Pattern.quote(Labels.foldCase(cube)) + "(?!\\w)")
                        .matcher(text)
                        .find())
        .map(cube -> "cube:" + cube);
  }

  public GraphNode table(String name) {
    return nodes.stream()
        .filter(node -> node.id().equalsIgnoreCase(name) && node.isTable())
        .findFirst()
        .orElseThrow(
            () ->
                Failure.of(
                    ErrorCode.UNKNOWN_TABLE,
                    "There is no source, view or table \"" + name + "\"."));
  }
}
