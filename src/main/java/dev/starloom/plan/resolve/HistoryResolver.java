package dev.starloom.plan.resolve;

import static java.util.Objects.requireNonNull;

import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.scd.ScdAttribute;
import dev.starloom.load.scd.ScdTable;
import dev.starloom.load.schema.ModelInput;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.load.transform.ChangeEvents;
import dev.starloom.load.transform.ColumnLineage;
import dev.starloom.load.transform.RowTransform;
import dev.starloom.load.transform.TemporalTable;
import dev.starloom.load.view.ViewEvents;
import dev.starloom.load.view.ViewTarget;
import dev.starloom.project.spec.Dimension;
import dev.starloom.project.spec.Dimension.Tracking;
import dev.starloom.project.spec.Fact;
import dev.starloom.project.spec.Lookup;
import dev.starloom.project.spec.Model;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds where a model gets its inputs' earlier values, and refuses one that would lose their dates.
 */
record HistoryResolver(ResolveContext context, Model model) {
  private EffectiveDating dating() {
    return context.dating();
  }

  /**
   * The dated changes of its input; null if it goes by the run's time, or after reporting a fault.
   */
  @Nullable ChangeEvents eventsOf(
      RowTransform transform, List<String> grain, List<ScdAttribute> attributes) {
    if (!dating().followsEvents(model)) {
      return null;
    }
    refuseFilterByClock(transform);
    Target from = context.target(requireNonNull(model.from()));
    if (from instanceof ViewTarget view && view.dated() != null) {
      ViewEvents events =
          new ViewEvents(
              model.name(),
              view,
              transform,
              grain,
              attributes.stream().map(ScdAttribute::name).toList());
      return context
              .findings()
              .require(
                  !events.key().isEmpty(),
                  "key",
                  "needs a key that is made from the columns of " + view.name() + ".")
          ? events
          : null;
    }
    if (from instanceof ViewTarget view && view.vault() != null && !view.isPointInTime()) {
      return view.vault();
    }
    List<String> remembered = dating().historyColumns(model);
    List<String> wanted =
        remembered.contains(Dimension.OTHERS)
            ? Relations.plus(
                remembered,
                attributes.stream()
                    .filter(each -> each.tracking() != Tracking.TYPE1)
                    .map(ScdAttribute::name)
                    .toList())
            : remembered;
    Optional<TemporalTable> past = pastOf(from, ColumnLineage.of(wanted, model).columns());
    context
        .findings()
        .require(past.isPresent(), "from", "keeps history, but " + whyUndated(from) + orByRun());
    return past.orElse(null);
  }

  void refuseFilterByClock(RowTransform transform) {
    context
        .findings()
        .require(
            !transform.filtersByClock(),
            "where",
            "has dated changes and a where that reads the clock, which would rewrite its past as time goes by. Compare with the row's own time, or add retest: false to test each change only as it is loaded."
                + orByRun());
  }

  private String orByRun() {
    if (model instanceof Dimension.CombinedInput || !model.combinedInputs().isEmpty()) {
      return "";
    }
    return " Or add changed_at: run to "
        + model.name()
        + ", which dates its changes at the run's time.";
  }

  private String whyUndated(Target from) {
    String name = from.name();
    if (!dating().isDated(name)) {
      return "the changes of "
          + name
          + " have no times to put beside those of its lookups. Give those lookups at: current, or read "
          + name
          + " through a view with changed_at.";
    }
    return from instanceof ViewTarget
        ? name
            + " drops the dates of its inputs. Give that view changed_at: COLUMN, and it reads every change."
        : name
            + " does not keep its source's dates for all of these columns. Read that source instead.";
  }

  /** A lookup's past as this model needs it; null if it takes the present values. */
  @Nullable TemporalTable pastOf(Lookup lookup, ModelInput input) {
    Target other = context.target(lookup.input());
    if (model instanceof Fact fact && fact.time() != null) {
      boolean givesTime =
          ColumnLineage.of(List.of(fact.time()), model)
              .lookups()
              .contains(List.copyOf(model.lookups().values()).indexOf(lookup));
      return lookup.isCurrent() || givesTime
          ? null
          : TemporalTable.of(other).filter(TemporalTable::hasOwnTimes).orElse(null);
    }
    if (!dating().followsEvents(model)) {
      return null;
    }
    if (lookup.isCurrent()
        || !(other instanceof SourceTarget || dating().affectsHistory(model, lookup))) {
      return TemporalTable.current(input);
    }
    Optional<TemporalTable> past = pastOf(other, lookup.take());
    context
        .findings()
        .require(
            past.isPresent(),
            "lookups",
            "has dated changes, but "
                + other.name()
                + " keeps no history of "
                + lookup.take()
                + ". Look up its source, use references, or say at: current."
                + orByRun());
    return past.orElse(null);
  }

  /** Empty also if a dimension overwrites one of the columns. */
  private static Optional<TemporalTable> pastOf(Target target, Collection<String> columns) {
    boolean overwrites =
        target instanceof ScdTable tracked
            && tracked.allAttributes().stream()
                .flatMap(ScdAttribute::overwrittenColumns)
                .anyMatch(columns::contains);
    return overwrites ? Optional.empty() : TemporalTable.of(target);
  }
}
