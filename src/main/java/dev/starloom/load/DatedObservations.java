package dev.starloom.load;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.and;
import static dev.starloom.engine.Sql.equalOn;
import static dev.starloom.engine.Sql.names;

import dev.starloom.engine.Markers;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Works out a table's evidence from its sources' timelines, each of which keeps its own time. */
record DatedObservations(Flow flow, Tracked target) {
  private static final String SINCE = TimelineJoin.SINCE;

  /** Rewrites the evidence of each member that an event reaches, and gives those members' keys. */
  Optional<Relation> record(Consumer<Relation> onLiveRows) {
    Fill fill = flow.fill(target.name());
    TimelineJoin timelines = new TimelineJoin(flow, target);
    if (fill.isNeeded() && !fill.isNew()) {
      catchUp(
          fill, flow.session().keep("all", timelines.observations(timelines.everyKey())).rows());
    }
    boolean isAfresh = fill.isNeeded() && fill.reason() != Fill.Reason.COLUMNS;
    return (isAfresh ? Optional.of(timelines.everyKey()) : timelines.changedKeys())
        .map(
            since ->
                store(
                    flow.session().keep("observed", timelines.observations(since)).rows(),
                    onLiveRows));
  }

  private void catchUp(Fill fill, Relation observations) {
    List<String> key = target.keyNames();
    new Coverage(flow, target.name())
        .requireNone(Relations.notMatching(target.asInput().state(), observations, key));
    if (fill.reason() == Fill.Reason.INPUT) {
      // The old source's timeline cannot be asked again, so what it showed must stay.
      flow.session()
          .execute(
              new Statement.Update(
                  target.evidence(),
                  Map.of(Evidence.ORIGIN, Evidence.Origin.RUN.sql()),
                  null,
                  Evidence.Origin.TIMELINE.of("t")));
    }
    if (fill.hasOtherLogic()) {
      yieldToTimeline(
          flow.session()
              .keep(
                  "starts",
                  query(
                      "select %s, min(__at) as __at from %s as o group by %s",
                      names(key), observations, names(key)))
              .rows());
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

  /**
   * From a member's first event on, its source's own dates replace the times of the runs that saw
   * it. A dimension's first values stay, since they stand for always.
   */
  private void yieldToTimeline(Relation starts) {
    List<String> key = target.keyNames();
    String isOvertaken = Evidence.Origin.RUN.of("t") + " and t.__at >= s.__at";
    if (target instanceof DimensionTarget) {
      Relation withFirst =
          query(
              "select s.*, e.__first from %s as s join (select %s, min(__at) as __first from %s as e group by %s) as e on %s",
              starts,
              names(key),
              Relations.matching(target.evidence(), starts, key),
              names(key),
              equalOn("s", "e", key));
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

  private Relation store(Relation all, Consumer<Relation> onLiveRows) {
    List<String> key = target.keyNames();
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
    Relation observed =
        Relations.whereOuter(
            all,
            Relations.exists(
                keys,
                equalOn(Relations.OUTER, "o", key)
                    + " and "
                    + Relations.OUTER
                    + ".__at >= o."
                    + SINCE));
    Relation live = Relations.where(observed, "not __deleted");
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
