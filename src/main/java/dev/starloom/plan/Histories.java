package dev.starloom.plan;

import static java.util.Objects.requireNonNull;

import dev.starloom.load.Attribute;
import dev.starloom.load.Events;
import dev.starloom.load.Input;
import dev.starloom.load.Origins;
import dev.starloom.load.Relations;
import dev.starloom.load.Shape;
import dev.starloom.load.SourceTarget;
import dev.starloom.load.Target;
import dev.starloom.load.TemporalTable;
import dev.starloom.load.Tracked;
import dev.starloom.load.ViewEvents;
import dev.starloom.load.ViewTarget;
import dev.starloom.project.Dimension;
import dev.starloom.project.Dimension.Tracking;
import dev.starloom.project.Fact;
import dev.starloom.project.Lookup;
import dev.starloom.project.Model;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds where a model gets its inputs' earlier values, and refuses one that would lose their dates.
 */
record Histories(Resolver resolver, Model model) {
  private Dating dating() {
    return resolver.dating();
  }

  /**
   * The dated changes of its input; null if it goes by the run's time, or after reporting a fault.
   */
  @Nullable Events eventsOf(Shape shape, List<String> grain, List<Attribute> attributes) {
    if (!dating().followsEvents(model)) {
      return null;
    }
    resolver
        .findings()
        .require(
            !shape.filtersByClock(),
            "where",
            "has dated changes and a where that reads the clock, which would rewrite its past as time goes by. Compare with the row's own time, or add retest: false to test each change only as it is loaded."
                + orByRun());
    Target from = resolver.target(requireNonNull(model.from()));
    if (from instanceof ViewTarget view && view.dated() != null) {
      ViewEvents events =
          new ViewEvents(
              model.name(), view, shape, grain, attributes.stream().map(Attribute::name).toList());
      return resolver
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
    List<String> remembered = dating().remembered(model);
    List<String> wanted =
        remembered.contains(Dimension.OTHERS)
            ? Relations.plus(
                remembered,
                attributes.stream()
                    .filter(each -> each.tracking() != Tracking.TYPE1)
                    .map(Attribute::name)
                    .toList())
            : remembered;
    Optional<TemporalTable> past = pastOf(from, Origins.of(wanted, model).columns());
    resolver
        .findings()
        .require(past.isPresent(), "from", "keeps history, but " + whyUndated(from) + orByRun());
    return past.orElse(null);
  }

  private String orByRun() {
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
  @Nullable TemporalTable pastOf(Lookup lookup, Input input) {
    Target other = resolver.target(lookup.input());
    if (model instanceof Fact fact && fact.time() != null) {
      boolean givesTime =
          Origins.of(List.of(fact.time()), model)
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
        || !(other instanceof SourceTarget || dating().isRemembered(model, lookup))) {
      return TemporalTable.current(input);
    }
    Optional<TemporalTable> past = pastOf(other, lookup.take());
    resolver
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
        target instanceof Tracked tracked
            && tracked.allAttributes().stream()
                .flatMap(Attribute::overwritten)
                .anyMatch(columns::contains);
    return overwrites ? Optional.empty() : TemporalTable.of(target);
  }
}
