package dev.starloom.run.inspect;

import dev.starloom.cube.model.CubeModel;
import dev.starloom.delivery.Deliveries;
import dev.starloom.engine.DryRunSession;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.Session;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.WarehouseSession;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Problems;
import dev.starloom.load.LoadContext;
import dev.starloom.load.RunInfo;
import dev.starloom.load.StagedBatch;
import dev.starloom.load.TableState;
import dev.starloom.load.Target;
import dev.starloom.load.audit.Audit;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.plan.Plan;
import dev.starloom.plan.PlanRequest;
import dev.starloom.plan.Planner;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.plan.catalog.StoredFormat;
import dev.starloom.plan.migrate.Renames;
import dev.starloom.plan.resolve.ProjectResolver;
import dev.starloom.plan.resolve.TableCheckResolver;
import dev.starloom.project.Project;
import dev.starloom.project.validate.CronRules;
import dev.starloom.run.Progress;
import dev.starloom.run.execute.ExtractPhase;
import dev.starloom.source.SourceReader;
import dev.starloom.warehouse.Warehouses;
import java.time.Clock;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The operations that look at a project and its warehouse without changing either. */
public record ProjectInspector(Warehouses warehouses, Project project, Clock clock) {

  /** Resolves every name, column and expression, or fails with all that is wrong. */
  public List<Target> validate() {
    checkSchedules();
    try (Warehouse warehouse = warehouses.openForChecking(project);
        ScratchDatabase scratch = warehouse.newScratchDatabase();
        SourceReader sourceReader = new SourceReader(project, scratch)) {
      List<Target> targets =
          ProjectResolver.resolve(project, warehouse.session(), scratch, sourceReader::columnsOf);
      TableCheckResolver.resolve(project, warehouse.session(), scratch, targets);
      return targets;
    }
  }

  /**
   * Asks now what the first run to miss one of a fact's rows would ask. A source that is loaded
   * already is let off, so that a project at work stays valid.
   */
  public void requireLoadSettings(List<Target> targets) {
    List<String> unstated =
        targets.stream()
            .filter(
                target ->
                    target instanceof SourceTarget source
                        && source.feedsFact()
                        && source.source().load() == null
                        && !source.source().log())
            .map(Target::name)
            .toList();
    if (unstated.isEmpty()) {
      return;
    }
    Problems problems = new Problems();
    try (Warehouse warehouse = warehouses.open(project, Warehouse.Access.READ)) {
      Session session = warehouse.session();
      Catalog catalog = Catalog.read(session, StoredFormat.versionOf(session));
      Renames renames = new Renames(project, catalog, Map.of());
      unstated.stream()
          .filter(name -> catalog.entry(renames.storedName(name)).isEmpty())
          .forEach(
              name ->
                  problems.add(
                      ErrorCode.MISSING_KEY,
                      project.placeOf(name),
                      name
                          + " feeds a fact, so it needs \"load\" to say what a missing row means:"
                          + " `load: full` removes it from the fact (it was voided); `load: delta`"
                          + " keeps it (the source purges old rows, or sends only new ones)."));
    } catch (Failure e) {
      // A run is at work on it, and loads them.
      if (!e.is(ErrorCode.WAREHOUSE_BUSY)) {
        throw e;
      }
    }
    problems.throwIfAny();
  }

  private void checkSchedules() {
    if (!project.definition().schedules().isEmpty()) {
      CronRules.check(project);
    }
  }

  public PlanPreview preview(PlanRequest planRequest) {
    return preview(planRequest, plan -> {});
  }

  /**
   * As {@link #validate} and then {@link #preview}, with the project resolved only once.
   *
   * @param cubeCheck throws if something that is built on the cubes does not fit them
   */
  public PlanPreview validateAndPreview(
      PlanRequest planRequest, Consumer<List<CubeModel>> cubeCheck) {
    checkSchedules();
    return preview(
        planRequest,
        plan -> {
          plan.throwIfSourceUnreachable();
          cubeCheck.accept(plan.aggregateStep().cubes());
        });
  }

  private PlanPreview preview(PlanRequest planRequest, Consumer<Plan> check) {
    try (Warehouse warehouse = warehouses.open(project, Warehouse.Access.READ);
        ScratchDatabase scratch = warehouse.newScratchDatabase();
        SourceReader sourceReader = new SourceReader(project, scratch)) {
      Plan plan = Planner.plan(project, warehouse, scratch, sourceReader, planRequest);
      check.accept(plan);
      return new DryRun(plan, new DryRunSession(warehouse.session().dialect()), project.secrets())
          .preview(runInfo(), forecastDeliveries(warehouse, plan));
    }
  }

  private List<Deliveries.Forecast> forecastDeliveries(Warehouse warehouse, Plan plan) {
    if (project.deliveries().isEmpty()) {
      return List.of();
    }
    Catalog before = plan.catalog();
    Map<String, Catalog.Entry> entries = new HashMap<>(before.entries());
    Set<String> refilled = new HashSet<>();
    plan.removals().forEach(removal -> entries.remove(removal.name()));
    for (Plan.Step step : plan.steps()) {
      entries.remove(step.migration().storedName());
      entries.put(
          step.name(),
          Catalog.Entry.of(step.target(), step.migration().settings(), TableState.NONE));
      if (step.backfill().isNew()) {
        refilled.add(step.name());
      }
    }
    Deliveries deliveries =
        new Deliveries(
            project, warehouse, plan, new Catalog(before.format(), entries, before.sourceStates()));
    return project.deliveries().stream()
        .map(delivery -> deliveries.forecast(delivery, refilled))
        .toList();
  }

  /** Tests the warehouse against its own rules and against what the sources hold now. */
  public List<Audit.Finding> check(Progress progress) {
    try (Warehouse warehouse = warehouses.open(project, Warehouse.Access.READ);
        ScratchDatabase scratch = warehouse.newScratchDatabase();
        SourceReader sourceReader = new SourceReader(project, scratch)) {
      WarehouseSession session = warehouse.session();
      Plan plan = Planner.plan(project, warehouse, scratch, sourceReader, PlanRequest.FULL);
      if (!plan.changes().isEmpty()) {
        throw Failure.of(
            ErrorCode.NEEDS_RUN,
            "The warehouse does not match the project yet; a run would first "
                + plan.changes().get(0)
                + ". Run it, then check.");
      }
      Map<String, StagedBatch> stagedBatches = new HashMap<>();
      List<Audit.Finding> findings = new ArrayList<>();
      new ExtractPhase(project, warehouse, scratch, sourceReader, progress)
          .readAll(plan, runInfo().time(), read -> false)
          .forEach(
              (name, outcome) -> {
                Stream.ofNullable(outcome.stagedBatch())
                    .forEach(stagedBatch -> stagedBatches.put(name, stagedBatch));
                Stream.ofNullable(outcome.failure())
                    .forEach(
                        failure ->
                            findings.add(
                                new Audit.Finding(
                                    name,
                                    "can be read",
                                    Audit.Result.FAILED,
                                    project.secrets().hide(failure.problems().get(0).message()))));
              });
      findings.addAll(
          session.inTransaction(
              () -> {
                LoadContext context = plan.newLoadContext(session, runInfo(), stagedBatches);
                plan.collatedKeys().preview(context);
                return Audit.of(
                    context,
                    plan.newControlLedger(session),
                    plan.steps().stream().map(Plan.Step::target).toList());
              }));
      plan.checks().forEach(check -> findings.add(check.audit(session)));
      if (!project.deliveries().isEmpty()) {
        Deliveries deliveries = new Deliveries(project, warehouse, plan, plan.catalog());
        project
            .deliveries()
            .forEach(delivery -> findings.addAll(deliveries.check(delivery, scratch)));
      }
      return findings;
    }
  }

  private RunInfo runInfo() {
    return new RunInfo(
        0,
        LocalDateTime.ofInstant(clock.instant().truncatedTo(ChronoUnit.SECONDS), project.zone()),
        /* isRerun= */ false,
        /* allowsDeletes= */ true,
        /* dropsExpired= */ false);
  }
}
