package dev.starloom.plan.resolve;

import static java.util.Objects.requireNonNull;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.Session;
import dev.starloom.error.Blame;
import dev.starloom.error.Failure;
import dev.starloom.error.Findings;
import dev.starloom.error.Problems;
import dev.starloom.load.Target;
import dev.starloom.load.lineage.ColumnGraph;
import dev.starloom.load.lineage.PersonalKeys;
import dev.starloom.load.schema.SqlLogic;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.load.view.ViewTarget;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Bridge;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Dimension;
import dev.starloom.project.spec.Fact;
import dev.starloom.project.spec.Model;
import dev.starloom.project.spec.Source;
import dev.starloom.project.spec.Vault;
import dev.starloom.project.spec.View;
import dev.starloom.project.validate.SourceRules;
import dev.starloom.type.Collation;
import dev.starloom.type.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Resolves a project into typed targets, in an order that loads each after all that it needs. */
public final class ProjectResolver {
  private final Project project;
  private final Session engine;
  private final Problems problems = new Problems();
  private final Map<String, Target> resolved = new LinkedHashMap<>();

  /** What resolving needs to know beyond the project. */
  public interface KnownSchema {
    List<Column> columnsOf(Source source);

    /** Whether the source has a stage that must be kept, though nothing may need it. */
    default boolean staysStaged(Source source) {
      return false;
    }

    default SqlLogic sqlLogic() {
      return SqlLogic.CURRENT;
    }

    /** That of the key which an input's column holds. It is asked where SQL compares the column. */
    default Collation collationOf(TableColumn column) {
      return Collation.EXACT;
    }

    /** The view, with its columns' logic as it stands against what is stored. */
    default ViewTarget withStoredLogic(ViewTarget view) {
      return view;
    }
  }

  private ProjectResolver(Project project, Session engine) {
    this.project = project;
    this.engine = engine;
  }

  /**
   * Resolves every target, or fails with all that is wrong. It reads no rows and changes nothing.
   */
  public static List<Target> resolve(
      Project project, Session engine, ScratchDatabase scratch, KnownSchema known) {
    ProjectResolver models = new ProjectResolver(project, engine);
    try (JdbcSession parser = scratch.newSession()) {
      models.resolveAll(
          new DependencyGraph(project, parser, models.problems),
          known,
          new CollatedLiterals(parser, engine.dialect(), known::collationOf));
    }
    models.problems.throwIfAny();
    List<Target> targets = List.copyOf(models.resolved.values());
    if (project.definition().hasPersonalData()) {
      PersonalKeys.requireErasable(ColumnGraph.of(targets, scratch), project);
    }
    return targets;
  }

  private void resolveAll(
      DependencyGraph dependencies, KnownSchema known, CollatedLiterals literals) {
    Definition definition = project.definition();
    Vault vault = definition.dataVault();
    List<String> order = dependencies.loadOrder(problems);
    EffectiveDating dating = new EffectiveDating(definition, dependencies, order);
    StagingNeeds scratch = new StagingNeeds(definition, dependencies, dating);
    Map<String, Model> models =
        definition.models().stream().collect(Collectors.toMap(Model::name, model -> model));
    Function<Findings, ResolveContext> contextOf =
        findings ->
            new ResolveContext(
                engine, project.zone(), resolved, findings, known.sqlLogic(), dating, literals);
    for (String name : order) {
      if (!resolved.keySet().containsAll(dependencies.dependenciesOf(name))) {
        // Its input's faults are reported; its own could only be guessed at.
        continue;
      }
      ResolveContext context = contextOf.apply(new Findings(name, project.placeOf(name), problems));
      Source source = definition.sources().get(name);
      View view = definition.views().get(name);
      Optional<Target> target;
      if (source != null) {
        target = source(context, source, known, scratch);
      } else if (view != null) {
        target =
            dependencies
                .queryOf(name)
                .filter(sql -> !problems.hasAnyAt(context.findings().place()))
                .flatMap(
                    sql ->
                        new ViewResolver(context, view, dependencies.treeOf(name))
                            .resolve(sql, dependencies.inputsOf(name), null));
      } else if (vault.hubs().containsKey(name)) {
        target =
            new VaultResolver(context, definition).resolve(requireNonNull(vault.hubs().get(name)));
      } else if (vault.views().containsKey(name)) {
        target =
            new VaultResolver(context, definition).resolve(requireNonNull(vault.views().get(name)));
      } else {
        target = model(context, requireNonNull(models.get(name)));
      }
      target.ifPresent(
          found -> {
            context.checkColumnNames(found.asInput().fields());
            resolved.put(name, found instanceof ViewTarget stored ? settled(stored, known) : found);
          });
    }
    problems.throwIfAny();
    MeasureConditionCheck.run(project, resolved, problems, contextOf);
  }

  private static ViewTarget settled(ViewTarget view, KnownSchema known) {
    return view.withFields(
        known.withStoredLogic(view).fields().stream()
            .map(field -> field.withLogic(known.sqlLogic().ofViewColumn(field)))
            .toList());
  }

  private Optional<Target> source(
      ResolveContext context, Source source, KnownSchema known, StagingNeeds scratch) {
    List<Column> columns;
    try {
      columns = known.columnsOf(source);
    } catch (Failure e) {
      if (e.blame() != Blame.PROJECT) {
        throw e;
      }
      e.problems()
          .forEach(problem -> problems.add(problem.code(), problem.location(), problem.message()));
      return Optional.empty();
    }
    SourceRules.checkColumns(source, columns, context.findings());
    return Column.namesOf(columns).containsAll(source.key())
        ? Optional.of(scratch.targetOf(source, columns, known.staysStaged(source)))
        : Optional.empty();
  }

  private Optional<Target> model(ResolveContext context, Model model) {
    if (model instanceof Dimension dimension) {
      return new DimensionResolver(context, project.definition(), dimension).resolve();
    }
    if (model instanceof Vault.Link link) {
      return new VaultResolver(context, project.definition()).resolve(link);
    }
    if (model instanceof Vault.Satellite satellite) {
      return new VaultResolver(context, project.definition()).resolve(satellite);
    }
    return model instanceof Fact fact
        ? new FactResolver(context).resolve(fact)
        : new FactResolver(context).resolve((Bridge) model);
  }
}
