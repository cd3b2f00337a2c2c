package dev.starloom.plan;

import dev.starloom.error.ErrorCode;
import dev.starloom.load.BackfillGuard;
import dev.starloom.load.Target;
import dev.starloom.load.schema.Layout;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.plan.Plan.Step;
import dev.starloom.plan.migrate.DataLossGuard;
import dev.starloom.plan.migrate.PastReads;
import dev.starloom.plan.resolve.StagingNeeds;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Source;
import dev.starloom.source.ReadRequest.Extent;
import dev.starloom.source.SkipStrategy;
import dev.starloom.source.state.SourceGap;
import dev.starloom.source.state.SourceState;
import dev.starloom.type.DateRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Decides how much of each source a run reads: its changes, or all of it to backfill a table. */
record ReadPlanner(
    Project project, PastReads pastReads, PlanRequest planRequest, DataLossGuard lossGuard) {
  List<Plan.SourceRead> plan(List<Step> steps, List<Target> all) {
    SkipPlanner skips = new SkipPlanner(steps, all);
    List<Plan.SourceRead> reads = new ArrayList<>();
    for (Step step : steps) {
      if (step.target() instanceof SourceTarget source) {
        reads.add(readOf(source, stepsToBackfill(source, step, steps), skips));
      }
    }
    DateRange days = planRequest.range();
    return days == null
        ? reads
        : new RangePlanner(steps, all, pastReads, days).narrow(reads, planRequest.selected());
  }

  /** The steps that need the source's whole history from this read. */
  private static List<Step> stepsToBackfill(SourceTarget source, Step own, List<Step> steps) {
    List<Step> toBackfill = new ArrayList<>();
    if (own.backfill().isNeeded() && !source.layout().parts().isEmpty()) {
      toBackfill.add(own);
    }
    // With a new stage, tables that took its rows directly do so one last time.
    if (!source.source().isDated() && (!source.isStaged() || own.backfill().isNeeded())) {
      steps.stream()
          .filter(
              step -> step.backfill().isNeeded() && step.target().inputs().contains(source.name()))
          .forEach(toBackfill::add);
    }
    return toBackfill;
  }

  private Plan.SourceRead readOf(SourceTarget target, List<Step> toBackfill, SkipPlanner skips) {
    Source source = target.source();
    SourceState state = pastReads.stateOf(source);
    Extent extent =
        planRequest.readsInFull(source.name())
            ? Extent.FULL
            : toBackfill.isEmpty() ? Extent.CHANGES : Extent.EVERYTHING;
    if (!source.isDelta() || extent == Extent.CHANGES) {
      return new Plan.SourceRead(
          target, state, extent, List.of(), null, skips.strategyFor(target, extent), null);
    }
    Optional<String> gap = pastReads.gapOf(source).map(SourceGap::why);
    List<String> tables =
        toBackfill.stream()
            .map(step -> step.target() instanceof SourceTarget ? "its own tables" : step.name())
            .toList();
    if (gap.isPresent()
        && extent != Extent.FULL
        && toBackfill.stream().anyMatch(step -> startsEmpty(step, target))) {
      lossGuard
          .refusals()
          .add(
              ErrorCode.NEEDS_FULL_READ,
              project.placeOf(source.name()),
              "Filling "
                  + String.join(", ", tables)
                  + " needs a full read of "
                  + source.name()
                  + ", but "
                  + gap.get()
                  + ". Put its whole history back if you have it, then run with --full to go on with what is there."
                  + StagingNeeds.waysToAvoidStage(project.definition(), source)
                  + " Nothing was changed.");
    }
    gap.ifPresent(lack -> toBackfill.forEach(step -> requireAllowedToMix(step, target, lack)));
    return new Plan.SourceRead(
        target, state, extent, tables, gap.orElse(null), SkipStrategy.NONE, null);
  }

  /** Stored rows cannot show what an edit would make of the rows that were passed over. */
  private void requireAllowedToMix(Step step, SourceTarget source, String gap) {
    boolean storesRows =
        !step.name().equals(source.name()) || source.isStaged() || source.hasTimeline();
    if (storesRows
        && step.migration().inputsNeededInFull().contains(source.name())
        && !step.backfill().allowsMixedLogic()) {
      lossGuard
          .refusals()
          .add(
              BackfillGuard.mixedLogic(
                  step.name(),
                  "all that " + source.name() + " ever sent, but " + gap,
                  project.placeOf(step.name()).location()));
    }
  }

  /** Whether the step creates the table that the source's rows go to first. */
  private static boolean startsEmpty(Step step, SourceTarget source) {
    String part = source.source().isDated() ? SourceTarget.TIMELINE : Layout.Part.MAIN;
    return step.backfill().newParts().contains(part)
        && (step.target() instanceof SourceTarget || !source.isStaged());
  }
}
