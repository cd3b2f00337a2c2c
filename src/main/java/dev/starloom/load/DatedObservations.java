package dev.starloom.load;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.and;
import static dev.starloom.engine.Sql.equalOn;
import static dev.starloom.engine.Sql.names;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.Markers;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Statement;
import dev.starloom.project.Dimension;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Works out a table's evidence from its inputs' timelines, each of which keeps its own time. */
record DatedObservations(Flow flow, Tracked target) {
  private static final String SINCE = TimelineJoin.SINCE;

  /** Rewrites the evidence of each member that an event reaches, and gives those members' keys. */
  Optional<Relation> record(Consumer<Relation> onLiveRows) {
    Fill fill = flow.fill(target.name());
    if (fill.isNeeded() && !fill.isNew()) {
      catchUp(fill, ofAll());
    }
    boolean isAfresh = fill.isNeeded() && fill.reason() != Fill.Reason.COLUMNS;
    return (isAfresh ? Optional.of(ofAll()) : ofChanged())
        .map(observations -> store(observations, onLiveRows));
  }

  /** What the timelines show of every member. */
  Observations ofAll() {
    TimelineJoin timelines = new TimelineJoin(flow, target);
    Regrouping regrouping = new Regrouping(flow, target, timelines);
    return regrouping.isNeedless() ? ofRows(timelines, timelines.everyKey()) : regrouping.ofAll();
  }

  private Optional<Observations> ofChanged() {
    TimelineJoin timelines = new TimelineJoin(flow, target);
    Regrouping regrouping = new Regrouping(flow, target, timelines);
    return timelines
        .changedKeys()
        .map(
            keys -> regrouping.isNeedless() ? ofRows(timelines, keys) : regrouping.ofChanged(keys));
  }

  private Observations ofRows(TimelineJoin timelines, Relation keys) {
    Relation rows = flow.session().keep("observed", timelines.observations(keys)).rows();
    return new Observations(rows, rows);
  }

  private void catchUp(Fill fill, Observations all) {
    Relation observations = all.members();
    List<String> key = target.keyNames();
    new Coverage(flow, target.name())
        .requireNone(Relations.notMatching(target.asInput().state(), all.rows(), key));
    if (fill.reason() == Fill.Reason.INPUT) {
      // The old source's timeline cannot be asked again, so what it showed must stay.
      keepForGood(null, "true");
    }
    if (fill.hasOtherLogic()) {
      yieldToTimeline(observations);
    } else if (fill.reason() == Fill.Reason.COLUMNS) {
      Relation latest =
          Relations.latest(
              Relations.where(observations, "not __deleted"), key, target.observedColumns());
      new Evidence(flow, target)
          .restate(
              flow.session().keep("latest", latest).rows(),
              fill.rewrittenAmong(target.observedColumns()));
    }
  }

  /** Keeps observations, alias {@code t}, from being worked out again. */
  private void keepForGood(@Nullable Relation rows, String condition) {
    flow.session()
        .execute(
            new Statement.Update(
                target.evidence(),
                Map.of(Evidence.ORIGIN, Evidence.Origin.RUN.sql()),
                rows,
                Evidence.Origin.TIMELINE.of("t") + " and " + condition));
  }

  private Relation startsOf(Relation observations) {
    String key = names(target.keyNames());
    return flow.session()
        .keep(
            "starts",
            query("select %s, min(__at) as __at from %s as o group by %1$s", key, observations))
        .rows();
  }

  /**
   * From a member's first event on, its source's own dates replace the times of the runs that saw
   * it. A dimension's first values stay if no event has them, since they stand for always.
   */
  private void yieldToTimeline(Relation observations) {
    List<String> key = target.keyNames();
    Relation starts = startsOf(observations);
    String isOvertaken = Evidence.Origin.RUN.of("t") + " and t.__at >= s.__at";
    if (target instanceof DimensionTarget) {
      String hasItsValues =
          equalOn(Relations.OUTER, "o", key)
              + " and not o.__deleted and "
              + new Match(target.namesOf(tracking -> tracking != Dimension.Tracking.TYPE1), true)
                  .condition(flow.dialect(), Relations.OUTER, "o");
      Relation first =
          Relations.whereOuter(
              query(
                  "select *, min(__at) over (partition by %s) as __first from %s as e",
                  names(key), target.evidence()),
              "__at = __first and not " + Relations.exists(observations, hasItsValues));
      Relation withFirst =
          flow.session()
              .keep(
                  "first",
                  query(
                      "select s.*, e.__first from %s as s join %s as e on %s",
                      starts, first, equalOn("s", "e", key)))
              .rows();
      flow.session()
          .execute(
              new Statement.Update(
                  target.evidence(),
                  Map.of(Markers.AT, Versions.BEGINNING),
                  withFirst,
                  and(List.of(equalOn("t", "s", key), isOvertaken, "t.__at = s.__first"))));
    }
    new Evidence(flow, target).remove(starts, isOvertaken);
  }

  private Relation store(Observations observations, Consumer<Relation> onLiveRows) {
    List<String> key = target.keyNames();
    Relation all = observations.members();
    if (requireNonNull(target.events()).forgets()) {
      keepForGood(startsOf(all), equalOn("t", "s", key) + " and t.__at < s.__at");
    }
    Evidence evidence = new Evidence(flow, target);
    // A late change redoes its whole member, whose older evidence may hold restated values.
    Relation keys =
        flow.session()
            .keep(
                "keys",
                query(
                    """
                    select %s, case when %s then %s else %s end as %s
                    from (select %s, min(%s) as %s from %s as a group by %s) as __k
                    """,
                    names(key),
                    Relations.exists(
                        target.evidence(),
                        equalOn("__k", "o", key) + " and o.__at >= __k." + SINCE),
                    Versions.BEGINNING,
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
    Shape shape = target.shape();

    onLiveRows.accept(live);
    shape.noteMisses(flow, target.name(), live);
    Checks.run(flow, target.name(), shape.checks(), live, key, shape.fields());
    evidence.remove(keys, Evidence.Origin.TIMELINE.of("t") + " and t.__at >= s." + SINCE);
    List<String> moment = Relations.plus(key, Markers.AT);
    List<Long> counts =
        flow.session()
            .counts(
                query(
                    "select e.__at as __known from %s as n left join %s as e on %s",
                    observed, target.evidence(), equalOn("n", "e", moment)),
                List.of("true", "__known is not null"));
    Tally tally = flow.tally(target.name());
    tally.addRead(counts.get(0));
    tally.add(Tally.Fate.UNCHANGED, counts.get(1));
    tally.add(
        Tally.Fate.LOADED,
        evidence.add(
            Relations.notMatching(observed, target.evidence(), moment),
            Markers.AT,
            Markers.DELETED,
            Evidence.Origin.TIMELINE));
    return keys;
  }
}
