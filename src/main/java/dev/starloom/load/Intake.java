package dev.starloom.load;

import static dev.starloom.engine.Sql.noneNull;

import dev.starloom.engine.Counted;
import dev.starloom.engine.Dialect;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The shaped rows that a model must look at in this run.
 *
 * @param sent the input's rows before the filter, with its delete events
 * @param scope the stored rows that they stand in for
 * @param offered the input's rows that are new to the model, before they are shaped
 */
record Intake(
    Counted rows, Relation sent, Scope scope, DeleteGuard guard, @Nullable Relation offered) {
  /**
   * Finds the rows of every group that a change in the inputs touches; empty if there is none.
   *
   * @param groupBy the columns by which the model is brought up to date; none means as a whole
   * @param alsoTouched further groups to look at, as rows with those columns
   */
  static Optional<Intake> of(
      Flow flow, String model, Shape shape, List<String> groupBy, Changes alsoTouched) {
    if (takesDelivery(flow, model, shape, shape.keepsKey(groupBy))) {
      noteRowsThatStageLacks(flow, model, shape);
      return flow.delivery(shape.from().name(), flow.fill(model))
          .map(delivery -> direct(flow, shape, delivery));
    }
    Changes own = flow.changes(shape.from().name());
    List<Changes> lookups =
        shape.lookups().stream().map(join -> shape.changesOf(flow, join)).toList();
    boolean areLookupsStill = areLookupsStill(flow, shape);
    if (flow.fill(model).isNeeded()
        || shape.filtersByClock()
        || own instanceof Changes.Everything
        || alsoTouched instanceof Changes.Everything
        || lookups.contains(Changes.EVERYTHING)) {
      return Optional.of(whole(flow, model, shape, groupBy));
    }
    if (own instanceof Changes.None && alsoTouched instanceof Changes.None && areLookupsStill) {
      return Optional.empty();
    }
    if (groupBy.isEmpty()
        || (!areLookupsStill && !Collections.disjoint(groupBy, shape.lookedUp()))) {
      // What a row's group was before the lookup changed can no longer be worked out.
      return Optional.of(whole(flow, model, shape, groupBy));
    }
    Dialect dialect = flow.dialect();
    Relation touched =
        flow.session()
            .keep("touched", touchedGroups(flow, shape, groupBy, alsoTouched, areLookupsStill))
            .rows();
    Scope.Groups scope = new Scope.Groups(touched, Match.of(flow.session(), touched, groupBy));
    Relation added = own instanceof Changes.Some some ? shape.from().visible(some.added()) : null;
    Relation rows =
        added != null
                && areLookupsStill
                && alsoTouched instanceof Changes.None
                && shape.keepsKey(groupBy)
            ? shape.apply(dialect, added)
            : scope.within(
                dialect, shape.apply(dialect, DayRange.narrow(flow, shape, groupBy, scope)));
    Counted kept = flow.session().keep("intake", rows);
    return Optional.of(new Intake(kept, kept.rows(), scope, DeleteGuard.NONE, added));
  }

  /** For a model without a key: just the new rows if its input only grew, else all of them. */
  static Optional<Intake> keyless(Flow flow, String model, Shape shape, Table table) {
    String input = shape.from().name();
    // Only the stage knows which rows came from a file that is being replaced.
    boolean replacesFiles =
        flow.delivery(input, Fill.NONE)
            .filter(news -> news.scope() instanceof Scope.Groups)
            .isPresent();
    if (takesDelivery(flow, model, shape, shape.from().key().isEmpty() && !replacesFiles)) {
      noteRowsThatStageLacks(flow, model, shape);
      return flow.delivery(input, flow.fill(model))
          .map(
              delivery -> direct(flow, shape, withoutRepeats(flow, model, input, table, delivery)));
    }

    if (flow.changes(input) instanceof Changes.Some some
        && some.removed() == null
        && areLookupsStill(flow, shape)
        && !shape.filtersByClock()
        && !flow.fill(model).isNeeded()) {
      Relation added = shape.from().visible(some.added());
      Counted rows = flow.session().keep("intake", shape.apply(flow.dialect(), added));
      return Optional.of(new Intake(rows, rows.rows(), Scope.nothing(), DeleteGuard.NONE, added));
    }
    if (flow.isStagedInThisRun(input)
        && !flow.fill(model).isNew()
        && !flow.arrival(input).orElseThrow().holdsHistory()) {
      flow.markOutlivingInput(model, true);
    }
    return of(flow, model, shape, List.of(), Changes.NONE);
  }

  private static boolean areLookupsStill(Flow flow, Shape shape) {
    return shape.lookups().stream()
        .allMatch(join -> shape.changesOf(flow, join) instanceof Changes.None);
  }

  private static void noteRowsThatStageLacks(Flow flow, String model, Shape shape) {
    String source = shape.from().name();
    if (flow.isStagedInThisRun(source)) {
      List<String> key = shape.keptKey();
      Arrival arrival = flow.arrival(source).orElseThrow();
      boolean lacksRows =
          key.isEmpty()
              ? !arrival.holdsHistory()
              : (!arrival.isComplete() || arrival.rejected() > 0)
                  && flow.session()
                      .first(
                          Relations.notMatching(
                              Relations.where(Table.model(model), noneNull("r", key)),
                              shape.withKey(shape.from().state()),
                              key))
                      .isPresent();
      flow.markOutlivingInput(model, lacksRows);
    }
  }

  /**
   * A table that took a source's rows directly does so once more in the run that first stages it.
   */
  private static boolean takesDelivery(Flow flow, String model, Shape shape, boolean isRowForRow) {
    return shape.from().table() == null
        || (isRowForRow
            && flow.isStagedInThisRun(shape.from().name())
            && !flow.fill(model).isNew());
  }

  /**
   * A keyless feed can refill a loaded table only if it still has every file; else it just adds.
   */
  static Delivery withoutRepeats(
      Flow flow, String model, String source, Table table, Delivery delivery) {
    Fill fill = flow.fill(model);
    if (!fill.isNeeded()
        || delivery.scope() instanceof Scope.Everything
        || flow.isEmpty(model, table)) {
      return delivery;
    }
    new Coverage(flow, model).leaveBehind("the rows of earlier files");
    return flow.delivery(source, Fill.NONE).orElseThrow();
  }

  static Intake whole(Flow flow, String model, Shape shape, List<String> key) {
    Input from = shape.from();
    Relation rows = shape.apply(flow.dialect(), from.state());
    if (flow.marks(model).outlivesInput() && shape.keepsKey(key)) {
      // Stored rows that the stage never had are not gone.
      List<Relation> known =
          new ArrayList<>(List.of(Relations.project(shape.withKey(from.state()), key)));
      if (flow.changes(from.name()) instanceof Changes.Some some) {
        known.add(Relations.project(shape.withKey(some.both()), key));
      }
      return new Intake(
          Counted.uncounted(rows),
          Relations.union(known),
          new Scope.Groups(Relations.union(known), Match.on(key)),
          DeleteGuard.NONE,
          from.state());
    }
    return new Intake(
        Counted.uncounted(rows), rows, Scope.everything(), DeleteGuard.NONE, from.state());
  }

  static Intake direct(Flow flow, Shape shape, Delivery delivery) {
    Relation rows = shape.apply(flow.dialect(), delivery.rows().rows());
    List<String> key = shape.keptKey();
    Intake intake =
        new Intake(
            new Counted(rows, delivery.rows().count()),
            shape.withKey(delivery.sent()),
            delivery.scope().rekeyed(shape::withKey, key),
            delivery.guard().rekeyed(shape::withKey, key),
            delivery.rows().rows());
    return shape.where() == null ? intake : intake.narrowedTo(rows, key);
  }

  /** Fewer rows; a stored row whose key was sent but is left out must then go. */
  Intake narrowedTo(Relation fewer, List<String> key) {
    boolean needsScope = scope instanceof Scope.Nothing && !key.isEmpty();
    return new Intake(
        Counted.uncounted(fewer),
        sent,
        needsScope ? new Scope.Groups(sent, Match.on(key)) : scope,
        guard.forPartOfSource(),
        offered);
  }

  /** Counts the rows as read, with those that the filter left out, and their lookup misses. */
  void account(Flow flow, String model, Shape shape) {
    if (offered == null || shape.where() == null) {
      flow.tally(model).addRead(rows.countIn(flow.session()));
    } else {
      // Rows that are not counted yet are just those offered, so one pass counts both.
      long passing = shape.countFiltered(flow, model, offered);
      flow.tally(model).addRead(rows.countOr(() -> passing));
    }
    shape.noteMisses(flow, model, rows.rows());
  }

  private static Relation touchedGroups(
      Flow flow, Shape shape, List<String> groupBy, Changes alsoTouched, boolean areLookupsStill) {
    Dialect dialect = flow.dialect();
    List<Relation> rows = new ArrayList<>();
    if (flow.changes(shape.from().name()) instanceof Changes.Some some) {
      Relation shaped =
          shape.derive(
              dialect, shape.lookUp(dialect, shape.from().visible(some.both())), List.of());
      // The filter may have passed an old row under a lookup's old values.
      rows.add(areLookupsStill ? shape.filter(shaped) : shaped);
    }
    for (Join join : shape.lookups()) {
      if (shape.changesOf(flow, join) instanceof Changes.Some some) {
        rows.add(shape.derive(dialect, shape.reachedBy(flow, join, some), List.of()));
      }
    }
    if (alsoTouched instanceof Changes.Some some) {
      rows.add(some.both());
    }
    return Relations.distinct(
        Relations.union(rows.stream().map(each -> Relations.project(each, groupBy)).toList()),
        groupBy);
  }
}
