package dev.starloom.load.scd;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.equalOn;
import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.engine.sql.Sql.names;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Relation;
import dev.starloom.load.LoadContext;
import dev.starloom.load.Relations;
import dev.starloom.load.schema.ScdColumns;
import dev.starloom.load.transform.ChangeEvents;
import java.util.List;
import java.util.function.UnaryOperator;

/** Turns the history of an input's rows into the observations of members with another key. */
record HistoryRegrouping(LoadContext context, ScdTable target, TimelineJoin timelines) {
  private ChangeEvents events() {
    return requireNonNull(target.events());
  }

  private List<String> key() {
    return target.keyNames();
  }

  private MemberHistory history() {
    return new MemberHistory(context, target.name(), timelines, key(), target.observedColumns());
  }

  /** Whether a member is one of a source's rows for good, so that there is nothing to regroup. */
  boolean keepsSourceKey() {
    return history().isSourceKey(target.grain());
  }

  /** Observes the members that these changed rows name, or have named. */
  Observations ofChanged(Relation changedRows) {
    MemberHistory history = history();
    Relation members = history.namedBy(changedRows).orElse(null);
    if (members == null) {
      return ofAll();
    }
    UnaryOperator<Relation> ofMembers = all -> Relations.matching(all, members, key());
    return observe(
        history.identifiesRows(target.grain())
            ? history.fromBeginning(changedRows)
            : history.rowsNaming(ofMembers),
        ofMembers);
  }

  Observations ofAll() {
    return observe(timelines.everyKey(), all -> all);
  }

  private Observations observe(Relation rowKeys, UnaryOperator<Relation> ofMembers) {
    MemberHistory history = history();
    Relation rows = history.observe(rowKeys, ofMembers);
    // Combined rows are one for each member and time already.
    Relation values =
        events() instanceof CombinedEvents
            ? Relations.project(
                rows, Relations.plus(target.observedColumns(), Markers.AT, Markers.DELETED))
            : history.latestValues(history.valuesHeldIn(rows));
    Relation stored =
        ofMembers.apply(
            Relations.where(target.observationTable(), ObservationLog.Provenance.TIMELINE.of("r")));
    Relation members =
        Relations.union(
            List.of(values, vanished(Relations.notMatching(stored, history.liveIn(rows), key()))));
    return new Observations(
        context.session().materialize("observed", withEarlierDeleteTimes(members)).rows(), rows);
  }

  /** No row names these members at any time, which takes back all that was worked out of them. */
  private Relation vanished(Relation observations) {
    return query(
        "select %s, %s as __at, true as __deleted from %s as v",
        names(target.observedColumns()),
        events().losesOldEvents() ? literal(context.runInfo().time()) : ScdColumns.BEGINNING,
        Relations.latest(observations, key(), target.observedColumns()));
  }

  /** A delete without a time of its own keeps that of the run which first saw it. */
  private Relation withEarlierDeleteTimes(Relation members) {
    return query(
        """
        select %s, coalesce(__e.__at, __m.__at) as __at, __m.__deleted, %s as %s
        from (select *, lag(__at) over (partition by %s order by __at) as __before from %s as m) as __m
        left join (select %s, max(__at) as __at from %s as e where __deleted and %s group by %4$s) as __e
        on %s and __m.__deleted and __m.__at = %s and __e.__at > __m.__before
        """,
        names("__m", target.observedColumns()),
        ScdColumns.BEGINNING,
        TimelineJoin.SINCE,
        names(key()),
        members,
        names(key()),
        target.observationTable(),
        ObservationLog.Provenance.TIMELINE.of("e"),
        equalOn("__m", "__e", key()),
        literal(context.runInfo().time()));
  }
}
