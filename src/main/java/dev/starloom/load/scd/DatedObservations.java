package dev.starloom.load.scd;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.and;
import static dev.starloom.engine.sql.Sql.equalOn;
import static dev.starloom.engine.sql.Sql.names;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.CountedRows;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Statement;
import dev.starloom.load.Backfill;
import dev.starloom.load.BackfillGuard;
import dev.starloom.load.DataChecks;
import dev.starloom.load.EditGuard;
import dev.starloom.load.KeyMatch;
import dev.starloom.load.LoadContext;
import dev.starloom.load.Relations;
import dev.starloom.load.StepMetrics;
import dev.starloom.load.schema.ScdColumns;
import dev.starloom.load.transform.RowTransform;
import dev.starloom.project.spec.Dimension;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Works out a table's observations when its input says when each change happened. */
public record DatedObservations(LoadContext context, ScdTable target) {
  private static final String SINCE = TimelineJoin.SINCE;

  /**
   * Rewrites the observations of each member that an event reaches, and gives those members' keys.
   */
  Optional<Relation> record(Consumer<Relation> onLiveRows) {
    Backfill backfill = context.table(target.name()).backfill();
    if (backfill.isNeeded() && !backfill.isNew()) {
      applyBackfill(backfill, ofAll());
    }
    boolean isAfresh = backfill.isNeeded() && backfill.reason() != Backfill.Reason.COLUMNS;
    return (isAfresh ? Optional.of(ofAll()) : ofChanged())
        .map(observations -> store(observations, onLiveRows));
  }

  /** What the timelines show of every member. */
  public Observations ofAll() {
    TimelineJoin timelines = new TimelineJoin(context, target);
    HistoryRegrouping regrouping = new HistoryRegrouping(context, target, timelines);
    return regrouping.keepsSourceKey()
        ? ofRows(timelines, timelines.everyKey())
        : regrouping.ofAll();
  }

  private Optional<Observations> ofChanged() {
    TimelineJoin timelines = new TimelineJoin(context, target);
    HistoryRegrouping regrouping = new HistoryRegrouping(context, target, timelines);
    return timelines
        .changedKeys()
        .map(
            keys ->
                regrouping.keepsSourceKey() ? ofRows(timelines, keys) : regrouping.ofChanged(keys));
  }

  private Observations ofRows(TimelineJoin timelines, Relation keys) {
    Relation rows = context.session().materialize("observed", timelines.observations(keys)).rows();
    return new Observations(rows, rows);
  }

  private void applyBackfill(Backfill backfill, Observations all) {
    Relation observations = all.members();
    List<String> key = target.keyNames();
    new BackfillGuard(context, target.name())
        .requireNoneUnreached(
            Relations.notMatching(target.asInput().currentRows(), all.rows(), key));
    if (backfill.reason() == Backfill.Reason.INPUT) {
      // The old source's timeline cannot be asked again, so what it showed must stay.
      freeze(null, "true");
    }
    if (backfill.hasChangedLogic()) {
      replaceRunTimesWithSourceTimes(observations);
    } else if (backfill.reason() == Backfill.Reason.COLUMNS) {
      Relation latest =
          Relations.latest(
              Relations.where(observations, "not __deleted"), key, target.observedColumns());
      new ObservationLog(context, target)
          .restate(
              context.session().materialize("latest", latest).rows(),
              backfill.rewrittenAmong(target.observedColumns()));
    }
  }

  /** Keeps observations, alias {@code t}, from being worked out again. */
  private void freeze(@Nullable Relation rows, String condition) {
    context
        .session()
        .execute(
            new Statement.Update(
                target.observationTable(),
                Map.of(
                    ObservationLog.ORIGIN,
                    "case when %s then %s else %s end"
                        .formatted(
                            ObservationLog.Provenance.PINNED_TIMELINE.of("t"),
                            ObservationLog.Provenance.PINNED.sql(),
                            ObservationLog.Provenance.RUN.sql())),
                rows,
                ObservationLog.Provenance.TIMELINE.of("t") + " and " + condition));
  }

  private Relation startsOf(Relation observations) {
    String key = names(target.keyNames());
    return context
        .session()
        .materialize(
            "starts",
            query("select %s, min(__at) as __at from %s as o group by %1$s", key, observations))
        .rows();
  }

  /**
   * From a member's first event on, its source's own dates replace the times of the runs that saw
   * it. A dimension's first values stay if no event has them, since they hold from the beginning of
   * time.
   */
  private void replaceRunTimesWithSourceTimes(Relation observations) {
    List<String> key = target.keyNames();
    Relation starts = startsOf(observations);
    String isOvertaken = ObservationLog.Provenance.RUN.of("t") + " and t.__at >= s.__at";
    if (target.backdatesFirstVersion()) {
      String hasItsValues =
          equalOn(Relations.OUTER, "o", key)
              + " and not o.__deleted and "
              + KeyMatch.nullSafe(
                      target.attributeNames(tracking -> tracking != Dimension.Tracking.TYPE1))
                  .condition(context.dialect(), Relations.OUTER, "o");
      Relation first =
          Relations.whereOuter(
              query(
                  "select *, min(__at) over (partition by %s) as __first from %s as e",
                  names(key), target.observationTable()),
              "__at = __first and not " + Relations.exists(observations, hasItsValues));
      Relation withFirst =
          context
              .session()
              .materialize(
                  "first",
                  query(
                      "select s.*, e.__first from %s as s join %s as e on %s",
                      starts, first, equalOn("s", "e", key)))
              .rows();
      context
          .session()
          .execute(
              new Statement.Update(
                  target.observationTable(),
                  Map.of(Markers.AT, ScdColumns.BEGINNING),
                  withFirst,
                  and(List.of(equalOn("t", "s", key), isOvertaken, "t.__at = s.__first"))));
    }
    new ObservationLog(context, target).remove(starts, isOvertaken);
  }

  private Relation store(Observations observations, Consumer<Relation> onLiveRows) {
    List<String> key = target.keyNames();
    Relation all = observations.members();
    Relation ended =
        Relations.where(
            Relations.latest(all, key, Relations.plus(key, Markers.DELETED)), Markers.DELETED);
    new EditGuard(context, target.name())
        .check(Relations.matching(target.asInput().currentRows(), ended, key));
    if (requireNonNull(target.events()).losesOldEvents()) {
      freeze(startsOf(all), equalOn("t", "s", key) + " and t.__at < s.__at");
    }
    ObservationLog observationLog = new ObservationLog(context, target);
    // A late change redoes its whole member, whose older observations may hold restated values.
    Relation keys =
        context
            .session()
            .materialize(
                "keys",
                query(
                    """
                    select %s, case when %s then %s else %s end as %s
                    from (select %s, min(%s) as %s from %s as a group by %s) as __k
                    """,
                    names(key),
                    Relations.exists(
                        target.observationTable(),
                        equalOn("__k", "o", key) + " and o.__at >= __k." + SINCE),
                    ScdColumns.BEGINNING,
                    SINCE,
                    SINCE,
                    names(key),
                    SINCE,
                    SINCE,
                    all,
                    names(key)))
            .rows();
    String isRedone =
        Relations.exists(
            keys,
            equalOn(Relations.OUTER, "o", key) + " and " + Relations.OUTER + ".__at >= o." + SINCE);
    Relation observed = Relations.whereOuter(all, isRedone);
    Relation live = Relations.whereOuter(observations.rows(), "not __deleted and " + isRedone);
    RowTransform transform = target.transform();

    onLiveRows.accept(live);
    transform.noteLookupMisses(context, target.name(), live);
    DataChecks.run(context, target.name(), transform.checks(), live, key, transform.fields());
    List<String> moment = Relations.plus(key, Markers.AT);
    Relation pinned =
        Relations.matching(
            Relations.where(
                target.observationTable(), ObservationLog.Provenance.PINNED_TIMELINE.of("r")),
            keys,
            key);
    CountedRows pins = context.session().materialize("pins", Relations.project(pinned, moment));
    observationLog.remove(
        keys, ObservationLog.Provenance.TIMELINE.of("t") + " and t.__at >= s." + SINCE);
    List<Long> counts =
        context
            .session()
            .counts(
                query(
                    "select e.__at as __known from %s as n left join %s as e on %s",
                    observed, target.observationTable(), equalOn("n", "e", moment)),
                List.of("true", "__known is not null"));
    StepMetrics metrics = context.table(target.name()).metrics();
    metrics.addRead(counts.get(0));
    metrics.add(StepMetrics.RowOutcome.UNCHANGED, counts.get(1));
    metrics.add(
        StepMetrics.RowOutcome.LOADED,
        observationLog.add(
            Relations.notMatching(observed, target.observationTable(), moment),
            Markers.AT,
            Markers.DELETED,
            ObservationLog.Provenance.TIMELINE));
    if (!pins.isEmpty()) {
      observationLog.repeatAt(pins.rows());
      observationLog.pin(pins.rows());
    }
    return keys;
  }
}
