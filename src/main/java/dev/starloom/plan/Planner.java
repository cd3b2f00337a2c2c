package dev.starloom.plan;

import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.Session;
import dev.starloom.engine.Warehouse;
import dev.starloom.error.Blame;
import dev.starloom.error.DidYouMean;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Problem;
import dev.starloom.error.Problems;
import dev.starloom.load.Backfill;
import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.collation.CollatedKey;
import dev.starloom.load.collation.CollatedKeyFinder;
import dev.starloom.load.dimension.DimensionTarget;
import dev.starloom.load.erase.ErasedKeys;
import dev.starloom.load.erase.ErasureGuards;
import dev.starloom.load.lineage.ColumnGraph;
import dev.starloom.load.lineage.OwnerTie;
import dev.starloom.load.lineage.PersonalTie;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Layout;
import dev.starloom.load.schema.SqlLogic;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.load.view.ViewTarget;
import dev.starloom.plan.Plan.Step;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.plan.catalog.CloneRecord;
import dev.starloom.plan.catalog.LoadedSettings;
import dev.starloom.plan.catalog.StoredFormat;
import dev.starloom.plan.migrate.ColumnRetyper;
import dev.starloom.plan.migrate.DataLossGuard;
import dev.starloom.plan.migrate.FingerprintUpgrade;
import dev.starloom.plan.migrate.MaskEdits;
import dev.starloom.plan.migrate.Migration;
import dev.starloom.plan.migrate.MigrationContext;
import dev.starloom.plan.migrate.PastReads;
import dev.starloom.plan.migrate.Renames;
import dev.starloom.plan.migrate.TableMigrator;
import dev.starloom.plan.migrate.TieEdits;
import dev.starloom.plan.migrate.ViewEdits;
import dev.starloom.plan.resolve.ProjectResolver;
import dev.starloom.plan.resolve.TableCheckResolver;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Source;
import dev.starloom.source.SourceReader;
import dev.starloom.source.log.UnusedReplicationSlot;
import dev.starloom.type.Collation;
import dev.starloom.type.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides what a run will do. It reads no source rows and changes nothing. */
public final class Planner {
  private final Project project;
  private final SourceReader sourceReader;
  private final PlanRequest planRequest;
  private final Catalog catalog;
  private final Renames renames;
  private final DataLossGuard lossGuard;
  private final Map<String, List<Column>> sourceColumns = new HashMap<>();
  private final List<Problem> unreachableSources = new ArrayList<>();
  private final Map<String, Source> reachableSources = new HashMap<>();

  private Planner(
      Project project, SourceReader sourceReader, PlanRequest planRequest, Catalog catalog) {
    this.project = project;
    this.sourceReader = sourceReader;
    this.planRequest = planRequest;
    this.catalog = catalog;
    this.renames = new Renames(project, catalog, planRequest.formerNames());
    this.lossGuard = new DataLossGuard(planRequest.allowed(), new Problems());
  }

  public static Plan plan(
      Project project,
      Warehouse warehouse,
      ScratchDatabase scratch,
      SourceReader sourceReader,
      PlanRequest planRequest) {
    return plan(
        project,
        warehouse,
        scratch,
        sourceReader,
        planRequest,
        StoredFormat.versionOf(warehouse.session()),
        ErasedKeys.readInForce(warehouse.session(), project.definition()));
  }

  /**
   * For a caller that knows the warehouse's stored format and erased keys, and need not have them
   * queried again.
   */
  public static Plan plan(
      Project project,
      Warehouse warehouse,
      ScratchDatabase scratch,
      SourceReader sourceReader,
      PlanRequest planRequest,
      int format,
      ErasedKeys erased) {
    Catalog catalog = Catalog.read(warehouse.session(), format);
    Planner planner = new Planner(project, sourceReader, planRequest, catalog);
    planner.checkNames();
    return planner.plan(warehouse, scratch, erased);
  }

  private void checkNames() {
    Set<String> sourceNames = project.definition().sources().keySet();
    for (String name : Relations.minus(planRequest.fullSources(), sourceNames)) {
      throw Failure.of(
          ErrorCode.UNKNOWN_NAME,
          "The project has no source \"" + name + "\". " + DidYouMean.hint(name, sourceNames));
    }
    for (String name : Relations.plus(planRequest.selected(), planRequest.rebuilt())) {
      if (isRebuiltCube(name)) {
        continue;
      }
      if (!project.names().contains(name)) {
        throw Failure.of(
            ErrorCode.UNKNOWN_NAME,
            "The project has no source, view or table \""
                + name
                + "\". "
                + DidYouMean.hint(name, project.names()));
      }
      if (planRequest.rebuilt().contains(name) && !isRecomputable(name)) {
        throw Failure.of(
            ErrorCode.NOT_REBUILDABLE,
            name
                + " holds what only earlier runs saw, so it cannot be recomputed. Facts, bridges"
                + " and views can.");
      }
    }
  }

  /** A cube may share its name with a source or table; of those, only some can be rebuilt. */
  private boolean isRebuiltCube(String name) {
    Definition definition = project.definition();
    return planRequest.rebuilt().contains(name)
        && definition.cubes().keySet().stream().anyMatch(name::equalsIgnoreCase)
        && !isRecomputable(name);
  }

  private boolean isRecomputable(String name) {
    Definition definition = project.definition();
    return Stream.of(
            definition.facts(),
            definition.bridges(),
            definition.views(),
            definition.dataVault().views())
        .anyMatch(section -> section.containsKey(name));
  }

  private Plan plan(Warehouse warehouse, ScratchDatabase scratch, ErasedKeys erased) {
    Session session = warehouse.session();

    UnaryOperator<ViewTarget> unedited = new ViewEdits(session, catalog)::keepAllLogic;
    Catalog comparable =
        new FingerprintUpgrade(project, catalog)
            .apply(
                renames,
                logic ->
                    ProjectResolver.resolve(
                        project,
                        session,
                        scratch,
                        new StoredSchema(logic, unedited, column -> Collation.EXACT)));
    UnaryOperator<ViewTarget> edited = new ViewEdits(session, comparable)::keepUnchangedLogic;
    // Which columns hold keys shows only once all is resolved, so SQL that compares any comes
    // twice.
    Set<TableColumn> compared = new HashSet<>();
    List<Target> exact =
        resolve(
            session,
            scratch,
            edited,
            column -> {
              compared.add(column);
              return Collation.EXACT;
            });
    KeyCollations collations =
        new KeyCollations(reachableSources, sourceReader, catalog.sourceState(CollatedKeys.STATE));
    List<CollatedKey> keys = CollatedKeyFinder.find(exact, collations::of);
    Map<TableColumn, Collation> ofKeys = new HashMap<>();
    keys.forEach(key -> key.copies().forEach(column -> ofKeys.put(column, key.collation())));
    List<Target> collated =
        Collections.disjoint(compared, ofKeys.keySet())
            ? exact
            : resolve(
                session, scratch, edited, column -> ofKeys.getOrDefault(column, Collation.EXACT));
    List<Target> targets = collated;
    Map<String, Map<String, OwnerTie>> ties = new HashMap<>();
    List<PersonalTie> personalTies = List.of();
    if (project.definition().hasPersonalData()) {
      ColumnGraph graph = ColumnGraph.of(collated, scratch);
      collated.forEach(target -> ties.put(target.name(), OwnerTie.allIn(graph, target)));
      personalTies = PersonalTie.allIn(graph);
      targets = withErasureGuards(graph, erased, session);
    }
    new MaskEdits(project, catalog, renames, lossGuard).check();
    ColumnRetyper retyper = new ColumnRetyper(project, warehouse, scratch, targets);
    PastReads pastReads = new PastReads(sourceReader, catalog, renames);
    MigrationContext context =
        new MigrationContext(
            project,
            comparable,
            renames,
            lossGuard,
            retyper,
            pastReads,
            targets.stream().collect(Collectors.toMap(Target::name, target -> target)),
            LoadedSettings.of(project.definition(), targets),
            new HashSet<>());
    List<Step> all =
        targets.stream()
            .map(
                target -> {
                  Migration migration =
                      new TieEdits(session, catalog, new TableMigrator(target, context).migrate())
                          .keeping(ties.getOrDefault(target.name(), Map.of()));
                  return new Step(target, withRequestedRebuild(target, migration));
                })
            .toList();
    Set<String> chosen =
        new HashSet<>(Relations.plus(planRequest.selected(), planRequest.rebuilt()));
    boolean isAll = chosen.isEmpty();
    chosen.removeIf(this::isRebuiltCube);
    List<Step> steps = withoutFinishedAdoptions(isAll ? all : StepSelection.expand(all, chosen));
    List<Plan.SourceRead> reads =
        new ReadPlanner(project, pastReads, planRequest, lossGuard).plan(steps, targets);
    List<Plan.Removal> removals =
        catalog.entries().keySet().stream()
            .filter(name -> !project.names().contains(renames.presentName(name)))
            .map(this::removalOf)
            .toList();
    UnusedReplicationSlot.allOf(project, catalog.sourceStates()).stream()
        .filter(slot -> slot.connections().isEmpty())
        .forEach(this::requireAllowedToLeave);
    ModelTables modelTables = new ModelTables(project.definition(), targets);
    return new Plan(
        catalog,
        removals,
        reads,
        steps,
        TableCheckResolver.resolve(project, session, scratch, targets),
        AggregateStep.of(project, session, targets, planRequest.rebuilt()),
        modelTables,
        new CollatedKeys(modelTables, catalog, keys, collations),
        erased,
        ties,
        personalTies,
        lossGuard.refusals().inOrder(),
        List.copyOf(unreachableSources));
  }

  private List<Target> resolve(
      Session session,
      ScratchDatabase scratch,
      UnaryOperator<ViewTarget> keepingLogic,
      Function<TableColumn, Collation> collations) {
    return ProjectResolver.resolve(
        project, session, scratch, new StoredSchema(SqlLogic.CURRENT, keepingLogic, collations));
  }

  private static List<Target> withErasureGuards(
      ColumnGraph graph, ErasedKeys erased, Session session) {
    List<Target> targets = graph.targets();
    List<SourceTarget> sources =
        targets.stream()
            .filter(SourceTarget.class::isInstance)
            .map(SourceTarget.class::cast)
            .toList();
    if (!CloneRecord.read(session).withheld().isEmpty()) {
      return ErasureGuards.forEveryKey(session.dialect(), graph, sources);
    }

    List<SourceTarget> withKeys =
        sources.stream().filter(source -> !erased.of(source).isEmpty()).toList();
    return withKeys.isEmpty() ? targets : ErasureGuards.apply(session.dialect(), graph, withKeys);
  }

  private void requireAllowedToLeave(UnusedReplicationSlot slot) {
    lossGuard.requireAllowed(
        slot.name(),
        project.place(),
        slot.source()
            + " no longer follows the log, and without its connection the replication slot "
            + slot.name()
            + " would be left to fill that server's disk.",
        "Keep the connection for one more run, which drops the slot.");
  }

  private Migration withRequestedRebuild(Target target, Migration migration) {
    Backfill backfill = migration.backfill();
    boolean isRebuilt =
        planRequest.rebuilt().contains(target.name())
            && !backfill.isNew()
            && !backfill.hasChangedLogic();
    return isRebuilt ? migration.rebuilding() : migration;
  }

  /** Leaves out sources that served only an adoption which is over. */
  private static List<Step> withoutFinishedAdoptions(List<Step> steps) {
    Set<String> finished = new HashSet<>();
    for (Step step : steps) {
      if (step.target() instanceof DimensionTarget dimension && dimension.adopted() != null) {
        finished.add(dimension.adopted().settings().from());
      }
    }
    steps.forEach(step -> step.needs().forEach(finished::remove));
    return steps.stream()
        .filter(
            step -> !finished.contains(step.name()) || !step.target().layout().parts().isEmpty())
        .toList();
  }

  private Plan.Removal removalOf(String name) {
    Layout layout = catalog.entry(name).orElseThrow().layout();
    boolean holdsRows =
        layout.parts().stream().anyMatch(part -> !part.role().equals(SourceTarget.ORIGIN));
    if (holdsRows && layout.kind() != Layout.Kind.VIEW && layout.kind() != Layout.Kind.CALENDAR) {
      lossGuard.requireAllowed(
          name,
          project.place(),
          name + " is no longer in the project, so what is stored of it would be dropped.",
          "If it was renamed, say so: renamed_from: " + name + ".");
    }
    return new Plan.Removal(name, layout.parts().stream().map(Layout.Part::table).toList());
  }

  private final class StoredSchema implements ProjectResolver.KnownSchema {
    private final SqlLogic sqlLogic;
    private final UnaryOperator<ViewTarget> keepingLogic;

    private final Function<TableColumn, Collation> collations;

    StoredSchema(
        SqlLogic sqlLogic,
        UnaryOperator<ViewTarget> keepingLogic,
        Function<TableColumn, Collation> collations) {
      this.collations = collations;
      this.sqlLogic = sqlLogic;
      this.keepingLogic = keepingLogic;
    }

    @Override
    public SqlLogic sqlLogic() {
      return sqlLogic;
    }

    @Override
    public Collation collationOf(TableColumn column) {
      return collations.apply(column);
    }

    @Override
    public ViewTarget withStoredLogic(ViewTarget view) {
      return keepingLogic.apply(view);
    }

    @Override
    public List<Column> columnsOf(Source source) {
      return sourceColumns.computeIfAbsent(source.name(), unused -> describe(source));
    }

    /** A database that is down fails its own read, so that other branches can keep going. */
    private List<Column> describe(Source source) {
      try {
        List<Column> columns = sourceReader.columnsOf(source);
        reachableSources.put(source.name(), source);
        return columns;
      } catch (Failure e) {
        List<Field> stored =
            catalog.entry(source.name()).map(Catalog.Entry::sourceColumns).orElse(List.of());
        if (e.blame() != Blame.WORK || stored.isEmpty()) {
          throw e;
        }
        unreachableSources.addAll(e.problems());
        return Field.columnsOf(stored);
      }
    }

    /** A delta's stage may be the only copy of its older rows. */
    @Override
    public boolean staysStaged(Source source) {
      return source.isDelta()
          && !lossGuard.allows("stage." + source.name())
          && catalog
              .entry(renames.storedName(source.name()))
              .flatMap(entry -> entry.layout().part(Layout.Part.MAIN))
              .isPresent();
    }
  }
}
