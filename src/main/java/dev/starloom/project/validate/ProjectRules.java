package dev.starloom.project.validate;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Findings;
import dev.starloom.error.LocationTree;
import dev.starloom.error.Problems;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Cube;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Lookup;
import dev.starloom.project.spec.Model;
import dev.starloom.project.spec.Reference;
import dev.starloom.project.spec.Remote;
import dev.starloom.project.spec.TableCheck;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Checks what the files alone can tell: names, and settings that need or exclude each other. */
public final class ProjectRules {
  /** Leaves room for the prefixes of companion tables within PostgreSQL's 63 bytes. */
  private static final int LONGEST_NAME = 54;

  private static final Pattern NAME = Pattern.compile("\\p{L}[\\p{L}\\p{N}_]*");

  private final Project project;
  private final Definition definition;
  private final Set<String> unbound;
  private final Problems problems;

  public ProjectRules(Project project, Set<String> unbound, Problems problems) {
    this.project = project;
    this.definition = project.definition();
    this.unbound = unbound;
    this.problems = problems;
  }

  public void check() {
    checkNames();
    new OperationRules(project, unbound, problems).check();
    new DeliveryRules(project, unbound, problems).check();
    ReportRules.check(project, problems, unbound);
    checkCluster();
    definition.checks().values().forEach(this::checkTableCheck);
    for (Remote remote : definition.remotes().values()) {
      LocationTree place = project.place().at("remotes", remote.name());
      RemoteRules.check(
          remote, new Findings("Remote " + remote.name(), place, problems, unbound), definition);
    }
    definition
        .sources()
        .values()
        .forEach(source -> SourceRules.check(source, about(source.name()), definition));
    definition
        .views()
        .values()
        .forEach(
            view ->
                about(view.name())
                    .require(
                        (view.sql() == null) != (view.sqlFile() == null),
                        "sql",
                        "needs either sql or sql_file."));
    definition.models().forEach(model -> checkInputs(model, about(model.name())));
    VaultRules.check(definition.dataVault(), project.names(), this::about);
    definition
        .dimensions()
        .values()
        .forEach(dimension -> ModelRules.check(dimension, about(dimension.name()), definition));
    definition
        .facts()
        .values()
        .forEach(fact -> ModelRules.check(fact, about(fact.name()), definition));
    definition.bridges().values().forEach(bridge -> ModelRules.check(bridge, about(bridge.name())));
    for (Cube cube : definition.cubes().values()) {
      LocationTree place = project.place().at("cubes", cube.name());
      CubeRules.check(
          cube, new Findings("Cube " + cube.name(), place, problems, unbound), definition);
    }
  }

  private Findings about(String name) {
    return new Findings(name, project.placeOf(name), problems, unbound);
  }

  private void checkTableCheck(TableCheck check) {
    Set<String> queries = check.queries().keySet();
    new Findings("Check " + check.name(), project.place().at("checks", check.name()), problems)
        .require(
            queries.equals(Set.of("total", "equals"))
                || (queries.equals(Set.of("no_rows")) && check.tolerance() == null),
            "no_rows",
            "needs either no_rows alone, or total and equals.");
  }

  private void checkCluster() {

    if (project.cluster().sharedUrl() != null && project.cluster().sharedFolder() == null) {
      problems.add(
          ErrorCode.MISSING_KEY,
          project.place().at("cluster", "shared_url"),
          "shared_url needs shared_folder: the place where this machine sees it.");
    }
  }

  private void checkNames() {
    Map<String, LocationTree> seen = new HashMap<>();
    definition
        .namesBySection()
        .forEach(
            (section, names) -> {
              for (String name : names) {
                LocationTree place = project.place().at(section.split("\\.", -1)).at(name);
                LocationTree earlier = seen.putIfAbsent(name, place);
                if (earlier != null) {
                  problems.add(
                      ErrorCode.DUPLICATE,
                      place,
                      "\""
                          + name
                          + "\" is already used at "
                          + earlier.location()
                          + ". Sources, views and tables share one namespace.");
                }
                if (!NAME.matcher(name).matches()
                    || name.getBytes(StandardCharsets.UTF_8).length > LONGEST_NAME) {
                  problems.add(
                      ErrorCode.BAD_NAME,
                      place,
                      "\""
                          + name
                          + "\" is not a name: start with a letter, and use up to "
                          + LONGEST_NAME
                          + " bytes of letters, digits and underscores.");
                }
              }
            });
  }

  private void checkInputs(Model model, Findings findings) {
    model
        .combinedInputs()
        .forEach(input -> checkInputs(input, findings.within("from", input.from())));
    String from = model.from();
    if (from != null) {
      findings.requireKnown("source, view or table", from, project.names(), "from");
    }
    for (Lookup lookup : model.lookups().values()) {
      findings.requireKnown(
          "source or table", lookup.input(), project.names(), "lookups", lookup.name(), "from");
    }
    for (Reference reference : model.references().values()) {
      findings.requireKnown(
          "dimension",
          reference.dimension(),
          definition.dimensions().keySet(),
          "references",
          reference.role(),
          "dimension");
    }
  }
}
