package dev.starloom.run.execute;

import dev.starloom.error.Failure;
import dev.starloom.load.dimension.DimensionTarget;
import dev.starloom.load.schema.Layout;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.plan.EditReaches;
import dev.starloom.plan.Plan;
import dev.starloom.plan.Plan.Step;
import dev.starloom.plan.catalog.Catalog;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The steps that failed, and all that a partial run must leave out with them. */
final class ExcludedSteps {
  private final List<Step> steps;
  private final Catalog catalog;
  private final EditReaches edits;
  private final Map<String, Failure> failures = new LinkedHashMap<>();
  private final Set<String> excluded = new HashSet<>();

  ExcludedSteps(Plan plan) {
    this.steps = plan.steps();
    this.catalog = plan.catalog();
    this.edits = new EditReaches(plan);
  }

  void fail(String name, Failure failure) {
    if (excluded.contains(name)) {
      // It could not even follow its dimensions, so they must not change.
      steps.stream().filter(step -> step.name().equals(name)).forEach(this::excludeDimensionsOf);
    }
    failures.putIfAbsent(name, failure);
    exclude(name);
  }

  private void exclude(String name) {
    if (!excluded.add(name)) {
      return;
    }
    for (Step step : steps) {
      if (step.needs().contains(name)) {
        exclude(step.name());
      } else if (step.name().equals(name)) {
        if (!step.backfill().isNew() && !step.migration().leavesTablesAlone()) {
          excludeDimensionsOf(step);
        }
        boolean outlivesInput =
            catalog.entry(name).filter(entry -> entry.tableState().outlivesInput()).isPresent();
        // Once an input's edit is committed, nothing would tell that it costs this table rows.
        step.target().inputs().stream()
            .filter(
                input ->
                    outlivesInput
                        || edits.passesOnEdit(input)
                        || wouldRepeatRows(input)
                        || isStagedLate(input))
            .forEach(this::exclude);
      }
    }
  }

  private void excludeDimensionsOf(Step step) {
    step.target().references().stream()
        .filter(reference -> reference.dimension() instanceof DimensionTarget)
        .forEach(reference -> exclude(reference.dimension().name()));
  }

  /** Its files will be read again for the excluded table, and others could not tell the copies. */
  private boolean wouldRepeatRows(String name) {
    return steps.stream()
        .anyMatch(
            step ->
                step.name().equals(name)
                    && step.target() instanceof SourceTarget source
                    && source.source().isDelta()
                    && source.source().key().isEmpty()
                    && !source.isStaged());
  }

  /** A table cannot catch up from a stage that lacks its older rows. */
  private boolean isStagedLate(String name) {
    return steps.stream()
        .anyMatch(
            step ->
                step.name().equals(name)
                    && !step.backfill().isNew()
                    && step.backfill().newParts().contains(Layout.Part.MAIN));
  }

  boolean contains(String name) {
    return excluded.contains(name);
  }

  int size() {
    return excluded.size();
  }

  /** Whether no table is left to load. */
  boolean coverEverything() {
    return steps.stream()
        .allMatch(step -> contains(step.name()) || step.target().layout().parts().isEmpty());
  }

  Map<String, Failure> failures() {
    return failures;
  }
}
