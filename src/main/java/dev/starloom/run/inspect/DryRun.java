package dev.starloom.run.inspect;

import dev.starloom.delivery.Deliveries;
import dev.starloom.delivery.DeliveryReport;
import dev.starloom.engine.CountedRows;
import dev.starloom.engine.DryRunSession;
import dev.starloom.engine.sql.FeedFiles;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.AbsentRows;
import dev.starloom.load.LoadContext;
import dev.starloom.load.RunInfo;
import dev.starloom.load.StagedBatch;
import dev.starloom.load.totals.ControlLedger;
import dev.starloom.plan.AggregateStep;
import dev.starloom.plan.Plan;
import dev.starloom.project.spec.Delivery;
import dev.starloom.project.yaml.Secrets;
import dev.starloom.run.inspect.PlanPreview.PreviewedStep;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Loads a plan's steps into a session that records their SQL and runs none of it. */
record DryRun(Plan plan, DryRunSession session, Secrets secrets) {
  PlanPreview preview(RunInfo runInfo, List<Deliveries.Forecast> deliveries) {
    Map<String, StagedBatch> batches = new HashMap<>();
    Map<String, String> readActions = new HashMap<>();
    for (Plan.SourceRead read : plan.reads()) {
      batches.put(read.source().name(), standInFor(read));
      readActions.put(read.source().name(), actionOf(read));
    }
    LoadContext context = plan.newLoadContext(session, runInfo, batches);
    ControlLedger ledger = plan.newControlLedger(session);

    List<PreviewedStep> steps = new ArrayList<>();
    for (Plan.Step step : plan.steps()) {
      step.migrate(context, ledger);
      step.load(context);
      steps.add(
          new PreviewedStep(
              step.name(),
              step.target().layout().kind().toString(),
              readActions.getOrDefault(step.name(), actionOf(step)),
              session.takeStatements().stream().map(secrets::hide).toList()));
    }
    if (!plan.aggregateStep().cubes().isEmpty()) {
      // Its SQL depends on the rows that the other steps change.
      steps.add(
          new PreviewedStep(
              AggregateStep.NAME, AggregateStep.KIND, plan.aggregateStep().action(), List.of()));
    }
    deliveries.forEach(
        each ->
            steps.add(
                new PreviewedStep(
                    Delivery.stepNameOf(each.name()),
                    DeliveryReport.KIND,
                    each.action(),
                    List.of())));
    return new PlanPreview(
        plan.changes(),
        steps,
        plan.refusals(),
        deliveries.stream().flatMap(each -> each.obstacles().stream()).toList());
  }

  /** A batch that claims one row, so that no step takes it for empty. */
  private static StagedBatch standInFor(Plan.SourceRead read) {
    return new StagedBatch(
        new CountedRows(new Table("batch", read.source().name()), 1),
        absentRowsOf(read),
        read.holdsHistory(),
        0,
        FeedFiles.NONE,
        null,
        StagedBatch.PreviousRead.UNKNOWN,
        null);
  }

  private static AbsentRows absentRowsOf(Plan.SourceRead read) {
    if (read.range() != null) {
      return new AbsentRows.GoneFromRange(read.range(), null, /* hasUnreadableKey= */ false);
    }
    return givesAllRows(read) ? new AbsentRows.Deleted(null) : AbsentRows.UNKNOWN;
  }

  private static boolean givesAllRows(Plan.SourceRead read) {
    return read.extent().givesAllRowsOf(read.source().source());
  }

  private static String actionOf(Plan.SourceRead read) {
    if (read.range() != null) {
      return "read again where " + read.range().column() + " is " + read.range().days();
    }
    if (givesAllRows(read)) {
      return "read in full";
    }
    return read.backfilled().isEmpty()
        ? "read what is new"
        : "read in full, to fill "
            + String.join(", ", read.backfilled())
            + (read.holdsHistory() ? "" : ", though " + read.gap());
  }

  private static String actionOf(Plan.Step step) {
    List<String> inputs = step.target().inputs();
    return (step.backfill().isNeeded() ? "fill" : "update")
        + (inputs.isEmpty() ? "" : " from " + String.join(", ", inputs));
  }
}
