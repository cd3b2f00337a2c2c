package dev.starloom.load;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.equalOn;
import static dev.starloom.engine.Sql.literal;
import static dev.starloom.engine.Sql.names;
import static dev.starloom.engine.Sql.quote;

import dev.starloom.engine.Counted;
import dev.starloom.engine.Dialect;
import dev.starloom.engine.Markers;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Session;
import dev.starloom.engine.Statement;
import dev.starloom.engine.Statement.Update;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every change that a source has sent, by key and time. Rows that changed nothing stay too: they
 * are what ends a late change.
 */
record Timeline(Flow flow, SourceTarget target) {
  private List<String> key() {
    return target.source().key();
  }

  private List<String> eventColumns() {
    return Relations.plus(target.columnNames(), Markers.AT, Markers.DELETED);
  }

  /** A dated source's rows as events. */
  Relation eventsIn(Relation rows) {
    return query(
        "select %s, %s, %s as %s from %s as e",
        names(target.columnNames()),
        Markers.AT,
        target.source().hasDeleteEvents() ? Markers.DELETED : "false",
        Markers.DELETED,
        rows);
  }

  /** Stores a dated source's rows, and gives the present state of the keys that they changed. */
  @Nullable Delivery record(Counted rows, Scope scope, DeleteGuard guard) {
    Relation events = eventsIn(rows.rows());
    Fill fill = flow.fill(target.name());
    List<String> added = fill.rewrittenAmong(target.columnNames());
    if (fill.restated().contains(Markers.AT) || (fill.addsValues() && target.source().isFeed())) {
      new Coverage(flow, target.name())
          .requireNone(Relations.notMatching(target.timeline(), events, target.rowKey()));
    } else if (fill.reason() == Fill.Reason.REREAD && scope instanceof Scope.Nothing) {
      new Coverage(flow, target.name())
          .requireNone(Relations.notMatching(whole().rows().rows(), events, key()));
    }
    if (!added.isEmpty()) {
      // Values for a new column are no changes, or they would open versions.
      flow.session()
          .execute(
              Update.copying(target.timeline(), added, events, equalOn("t", "s", target.rowKey())));
    }
    if (!rows.isEmpty()) {
      store(events).account(flow.tally(target.name()));
    }
    if (scope instanceof Scope.Everything && !fill.isNew()) {
      recordAbsences(events, scope, guard);
    }
    Changes changes = flow.events(target.name());
    if (changes instanceof Changes.Some some) {
      Relation state =
          flow.session()
              .keep("state", latestOf(Relations.matching(target.timeline(), some.added(), key())))
              .rows();
      return deliveryOf(state);
    }
    return changes instanceof Changes.None ? null : whole();
  }

  /** Stores all that a feed ever sent, in place of what it was taken to mean before. */
  void replaceWith(Counted rows) {
    flow.session().execute(new Statement.Delete(target.timeline(), "true"));
    store(eventsIn(rows.rows())).account(flow.tally(target.name()));
    flow.handOnEvents(target.name(), Changes.EVERYTHING);
  }

  Delivery whole() {
    return deliveryOf(latestOf(target.timeline()));
  }

  private Delivery deliveryOf(Relation state) {
    return new Delivery(
        Counted.uncounted(Relations.where(state, "not " + Markers.DELETED)),
        state,
        new Scope.Groups(state, Match.on(key())),
        DeleteGuard.NONE);
  }

  /**
   * A complete read also tells of keys that left, came back or went back, without a date of their
   * own.
   */
  private void recordAbsences(Relation events, Scope scope, DeleteGuard guard) {
    Session session = flow.session();
    Relation present =
        session.keep("present", Relations.where(latestOf(events), "not " + Markers.DELETED)).rows();
    List<String> stamp = Stream.ofNullable(target.source().changedAt()).toList();
    stamp.forEach(changedAt -> refreshReturns(present, changedAt));
    Relation stored = session.keep("latest", latestOf(target.timeline())).rows();
    Relation live = Relations.where(stored, "not " + Markers.DELETED);
    Difference difference =
        Difference.find(
            session,
            present,
            live,
            scope,
            Match.on(key()),
            new Difference.Columns(
                target.columnNames(), Relations.minus(target.columnNames(), stamp)));
    if (difference.gone() > 0) {
      guard.check(flow, difference.rows(Difference.GONE), live);
    }
    if (!difference.isEmpty()) {
      store(
          query(
              "select %s, greatest(%s, l.%s) as %s, d.%s as %s from %s as d join %s as l on %s",
              names("d", target.columnNames()),
              literal(flow.occasion().time()),
              Markers.AT,
              Markers.AT,
              Difference.GONE,
              Markers.DELETED,
              difference.table(),
              stored,
              equalOn("d", "l", key())));
    }
  }

  /** A return was stored with the values it had then, which a newer change must not stay behind. */
  private void refreshReturns(Relation present, String changedAt) {
    Relation outdated =
        query(
            "select %s, t.__at, false as __deleted from %s as t join %s as s on %s and t.__at > s.__at and %s < %s and not t.__deleted",
            names("s", target.columnNames()),
            target.timeline(),
            present,
            equalOn("t", "s", key()),
            quote("t", changedAt),
            quote("s", changedAt));
    Counted refreshed = flow.session().keep("returns", outdated);
    if (!refreshed.isEmpty()) {
      store(refreshed.rows());
    }
  }

  /** Stores an undated source's changes, dated at the run's time. */
  void recordStage() {
    Changes changes =
        flow.fill(target.name()).isNeeded() ? Changes.EVERYTHING : flow.changes(target.name());
    if (changes instanceof Changes.None) {
      return;
    }
    Scope scope =
        changes instanceof Changes.Some some
            ? new Scope.Groups(some.both(), Match.on(key()))
            : Scope.everything();
    Dialect dialect = flow.dialect();
    List<String> added = flow.fill(target.name()).rewrittenAmong(target.columnNames());
    if (!added.isEmpty()) {
      flow.session()
          .execute(
              Update.copying(target.timeline(), added, target.stage(), equalOn("t", "s", key())));
    }
    Relation live =
        Relations.where(
            latestOf(scope.within(dialect, target.timeline())), "not " + Markers.DELETED);
    Difference difference =
        Difference.find(
            flow.session(),
            scope.within(dialect, target.stage()),
            live,
            Scope.everything(),
            Match.on(key()),
            new Difference.Columns(target.columnNames(), target.columnNames()));
    if (!difference.isEmpty()) {
      store(
          query(
              "select %s, %s as %s, %s as %s from %s as d",
              names(target.columnNames()),
              literal(flow.occasion().time()),
              Markers.AT,
              Difference.GONE,
              Markers.DELETED,
              difference.table()));
    }
  }

  private Merged store(Relation events) {
    Destination timeline = new Destination(target.name(), target.timeline(), eventColumns(), true);
    Merged merged =
        new KeyedMerge(flow, timeline, Match.on(Relations.plus(key(), Markers.AT)))
            .merge(events, Scope.nothing(), DeleteGuard.NONE);
    flow.handOnEvents(target.name(), merged.changes());
    if (!target.isStaged()) {
      flow.tally(target.name()).addWritten(merged.inserted(), merged.updated(), 0);
    }
    return merged;
  }

  private Relation latestOf(Relation events) {
    return Relations.latest(events, key(), eventColumns());
  }
}
