package dev.starloom.run.execute;

import dev.starloom.delivery.Deliveries;
import dev.starloom.delivery.DeliveryReport;
import dev.starloom.delivery.log.ChangeCapture;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.Warehouse;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.load.StepMetrics;
import dev.starloom.plan.Plan;
import dev.starloom.plan.PlanRequest;
import dev.starloom.plan.Planner;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.plan.catalog.CloneRecord;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Delivery;
import dev.starloom.run.Progress;
import dev.starloom.run.RunReport;
import dev.starloom.run.StepReport;
import dev.starloom.run.log.RunLog;
import dev.starloom.source.SourceReader;
import dev.starloom.warehouse.Warehouses;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Makes a project's deliveries one after another, after a run or by themselves. */
public record DeliveryPhase(Project project, Warehouse warehouse, Progress progress) {
  /** Delivers the last committed run, without loading. */
  public static List<DeliveryReport> deliver(
      Warehouses warehouses, Project project, Progress progress, Set<Deliveries.Option> options) {
    if (project.deliveries().isEmpty()) {
      throw Failure.of(
          ErrorCode.BAD_CALL, "The project delivers nowhere. Add `publish: {databases: ...}`.");
    }
    try (Warehouse warehouse = warehouses.open(project, Warehouse.Access.WRITE)) {
      if (CloneRecord.isolate(project, warehouse).deliveries().isEmpty()) {
        throw Failure.of(
            ErrorCode.BAD_CALL,
            "The warehouse is a clone, so it delivers only where its environment has its own `publish`.");
      }
      DeliveryPhase phase = new DeliveryPhase(project, warehouse, progress);
      return phase.deliverAll(phase.ofLoadedProject(), options);
    }
  }

  private Deliveries ofLoadedProject() {
    try (ScratchDatabase scratch = warehouse.newScratchDatabase();
        SourceReader sourceReader = new SourceReader(project, scratch)) {
      Plan plan = Planner.plan(project, warehouse, scratch, sourceReader, PlanRequest.ORDINARY);
      Deliveries deliveries = new Deliveries(project, warehouse, plan, plan.catalog());
      if (!plan.catalog().isSetUp() || !plan.changes().isEmpty() || !deliveries.arePossible()) {
        throw Failure.of(
            ErrorCode.NEEDS_RUN,
            "The project has changed since the warehouse's last run. Run it, which delivers too.");
      }
      RunLog.requireRelease(warehouse.session(), project.origin());
      return deliveries;
    }
  }

  /** The run's report, with its deliveries. The run stands even if they fail. */
  RunReport afterRun(Plan plan, RunReport report) {
    if (!ChangeCapture.isNeeded(project.definition(), warehouse)
        || report.status() == RunReport.Status.FAILED) {
      return report;
    }
    RunReport whole = report;
    try {
      Deliveries deliveries =
          new Deliveries(project, warehouse, plan, Catalog.read(warehouse.session()));
      for (DeliveryReport delivered : deliverAll(deliveries, Set.of())) {
        whole = whole.withStep(stepOf(delivered)).withProblems(delivered.problems());
      }
      return whole;
    } catch (Failure e) {
      return whole.withProblems(
          e.afterCommit()
              .reworded(
                  message ->
                      "The run is committed, but delivering it failed: "
                          + project.secrets().hide(message))
              .problems());
    }
  }

  private static StepReport stepOf(DeliveryReport delivered) {
    StepMetrics metrics = new StepMetrics();
    metrics.addWritten(delivered.inserted(), delivered.updated(), delivered.deleted());
    if (!delivered.sentWhole().isEmpty()) {
      metrics.note("sent all rows of " + String.join(", ", delivered.sentWhole()));
    }
    boolean isDone = delivered.problems().isEmpty();
    return StepReport.of(
        Delivery.stepNameOf(delivered.name()),
        DeliveryReport.KIND,
        isDone ? StepReport.Status.SUCCEEDED : StepReport.Status.FAILED,
        null,
        metrics,
        delivered.millis(),
        isDone ? null : delivered.problems().get(0).message());
  }

  private List<DeliveryReport> deliverAll(Deliveries deliveries, Set<Deliveries.Option> options) {
    List<DeliveryReport> reports = new ArrayList<>();
    for (Delivery delivery : project.deliveries()) {
      String activity = Delivery.stepNameOf(delivery.name());
      progress.started(activity);
      DeliveryReport report = deliveries.deliver(delivery, options);
      progress.finished(activity, report.outcome(), report.millis());
      reports.add(report);
    }
    warehouse.session().cancellation().despite(() -> deliveries.conclude(reports));
    return reports;
  }
}
