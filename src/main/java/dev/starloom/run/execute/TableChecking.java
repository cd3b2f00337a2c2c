package dev.starloom.run.execute;

import dev.starloom.engine.Session;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.load.StepMetrics;
import dev.starloom.load.Target;
import dev.starloom.load.audit.BoundCheck;
import dev.starloom.load.schema.Layout;
import dev.starloom.plan.Plan;
import dev.starloom.project.spec.TableCheck;
import dev.starloom.run.Progress;
import dev.starloom.run.StepReport;
import dev.starloom.type.Column;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Makes the checks on whole tables that a load's tables take part in, before it commits. */
final class TableChecking {
  private final Plan plan;
  private final Set<String> loaded;
  private final Progress progress;

  TableChecking(Plan plan, Set<String> loaded, Progress progress) {
    this.plan = plan;
    this.loaded = loaded;
    this.progress = progress;
  }

  /**
   * The table that answers for a check: the last of those it reads that were loaded. If the check
   * fails, a run that keeps going tries again without that table. Empty if none was loaded.
   */
  Optional<String> tableOf(BoundCheck check) {
    return check.reads().stream()
        .map(Target::name)
        .filter(loaded::contains)
        .reduce((earlier, later) -> later);
  }

  /** Fails if the check does, unless it only warns. */
  StepReport test(BoundCheck check, Session session) {
    TableCheck settings = check.settings();
    StepMetrics metrics = new StepMetrics();
    Stopwatch watch = new Stopwatch();
    Optional<Target> missing = check.reads().stream().filter(each -> !isStored(each)).findFirst();
    StepReport.Status status = StepReport.Status.SKIPPED;
    Optional<String> fault = Optional.empty();
    if (missing.isPresent()) {
      metrics.note("not made: " + missing.get().name() + " is not loaded as the project has it");
    } else {
      fault = faultOf(check, session);
      status = fault.isPresent() ? StepReport.Status.WARNED : StepReport.Status.SUCCEEDED;
    }
    if (fault.isPresent() && !settings.onlyWarns()) {
      throw Failure.of(ErrorCode.CHECK_FAILED, fault.get() + " Mend the data or the check.");
    }
    return StepReport.of(
        settings.stepName(),
        TableCheck.KIND,
        status,
        null,
        metrics,
        watch.millis(),
        fault.map(plan.aggregateStep().project().secrets()::hide).orElse(null));
  }

  private Optional<String> faultOf(BoundCheck check, Session session) {
    String activity = check.settings().stepName();
    Stopwatch watch = new Stopwatch();
    String outcome = "failed";
    progress.started(activity);
    try {
      Optional<String> fault = check.faultIn(session);
      outcome = fault.isEmpty() ? "holds" : check.settings().onlyWarns() ? "warns" : outcome;
      return fault;
    } catch (Failure e) {
      throw e.is(ErrorCode.SQL_FAILED) ? e.reworded(why -> "in " + activity + ": " + why) : e;
    } finally {
      progress.finished(activity, outcome, watch.millis());
    }
  }

  /** One that the run leaves out is tested as it stands, if it has the columns. */
  private boolean isStored(Target target) {
    Function<Layout, Optional<List<Column>>> columns =
        layout -> layout.part(Layout.Part.MAIN).map(Layout.Part::columns);
    return loaded.contains(target.name())
        || plan.catalog()
            .entry(target.name())
            .flatMap(entry -> columns.apply(entry.layout()))
            .filter(stored -> stored.containsAll(columns.apply(target.layout()).orElseThrow()))
            .isPresent();
  }
}
