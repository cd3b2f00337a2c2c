package dev.starloom.load;

import static dev.starloom.engine.Sql.equalOn;

import dev.starloom.engine.Counted;
import dev.starloom.engine.FeedFiles;
import dev.starloom.engine.Markers;
import dev.starloom.engine.Relation;
import dev.starloom.load.Tally.Fate;
import dev.starloom.project.Source;
import java.util.List;

/** Turns what a source sent into deliveries, and keeps its stage and timeline. */
record SourceLoad(Flow flow, SourceTarget target) {
  void load() {
    String name = target.name();
    Timeline timeline = new Timeline(flow, target);
    Arrival arrival = flow.arrival(name).orElseThrow();

    Arrival.Omitted omitted = arrival.omitted();
    if (omitted != null) {
      flow.tally(omitted.mirror()).add(Fate.UNCHANGED, omitted.count());
      if (!target.isStaged()) {
        flow.tally(name).add(Fate.LOADED, omitted.count());
        flow.tally(omitted.mirror()).addRead(omitted.count());
      }
    }
    if (omitted != null && omitted.otherKeys() == null) {
      return;
    }
    Counted rows = latestFilesOnly(arrival);
    if (target.hasOrigin() && !rows.isEmpty()) {
      Destination origin =
          new Destination(
              name, target.origin(), Relations.plus(target.rowKey(), Markers.FILE), false);
      new KeyedMerge(flow, origin, Match.on(target.rowKey()))
          .merge(rows.rows(), Scope.nothing(), DeleteGuard.NONE);
    }
    if (target.source().isDated() && isReadAfresh(arrival)) {
      timeline.replaceWith(rows);
      flow.deliver(name, new Flow.Deliveries(timeline.whole(), timeline.whole()));
    } else if (target.source().isDated()) {
      flow.deliver(
          name,
          new Flow.Deliveries(
              timeline.record(rows, scopeOf(arrival), new SourceGuard(target, arrival)),
              timeline.whole()));
    } else {
      flow.deliver(name, undated(arrival, rows));
    }
    if (target.isStaged()) {
      Fill fill = flow.fill(name);
      if (!fill.isNew()
          && fill.newParts().contains(Layout.Part.MAIN)
          && !target.source().isDated()) {
        flow.stageLate(name);
      }
      flow.delivery(name, flow.fill(name)).ifPresent(this::stage);
    } else if (!target.source().isDated()) {
      flow.delivery(name, Fill.NONE)
          .ifPresent(
              news -> {
                flow.tally(name).add(Fate.LOADED, news.rows().count());
                countRepeatsLeftOutOf(news);
              });
    }
    if (target.hasTimeline() && !target.source().isDated()) {
      timeline.recordStage();
    }
  }

  /** Leaves out rows that a later file has already corrected. */
  Counted latestFilesOnly(Arrival arrival) {
    FeedFiles feed = arrival.feed();
    if (!target.hasOrigin()
        || !feed.mayBeCorrected()
        || arrival.rows().isEmpty()
        || flow.fill(target.name()).isNew()
        || isReadAfresh(arrival)) {
      return arrival.rows();
    }
    String isLater = "o." + FeedFiles.RANK + " > " + Relations.OUTER + "." + FeedFiles.RANK;
    Counted rows =
        flow.session()
            .keep(
                "latest",
                Relations.whereOuter(
                    feed.ranked(arrival.rows().rows()),
                    "not "
                        + Relations.exists(
                            feed.ranked(target.origin()),
                            equalOn(Relations.OUTER, "o", target.rowKey()) + " and " + isLater)));
    flow.tally(target.name())
        .add(
            Fate.SUPERSEDED,
            arrival.rows().count() - rows.count(),
            "row already corrected by a file with a later name");
    return rows;
  }

  /**
   * Whether this read takes the place of all earlier ones, which were made under other settings.
   */
  private boolean isReadAfresh(Arrival arrival) {
    return target.source().isFeed()
        && arrival.holdsHistory()
        && flow.fill(target.name()).reason() == Fill.Reason.REREAD;
  }

  private Scope scopeOf(Arrival arrival) {
    if (isReadAfresh(arrival)) {
      return Scope.everything();
    }
    Source source = target.source();
    Relation otherKeys = arrival.omitted() == null ? null : arrival.omitted().otherKeys();
    if (otherKeys != null) {
      return new Scope.Groups(otherKeys, Match.on(source.key()));
    }
    boolean keepsPurgedRows = source.load() == Source.Load.DELTA && target.feedsFact();
    return arrival.isComplete() && !keepsPurgedRows
        ? new Scope.Everything(arrival.rejectedKeys(), source.key())
        : Scope.nothing();
  }

  Flow.Deliveries undated(Arrival arrival, Counted rows) {
    if (target.source().key().isEmpty()) {
      return keyless(arrival);
    }
    Scope scope = scopeOf(arrival);
    Counted live = rows;
    if (target.source().hasDeleteEvents()) {
      Relation kept = Relations.where(rows.rows(), "not " + Markers.DELETED);
      List<Long> counts =
          flow.session().counts(rows.rows(), List.of("not " + Markers.DELETED, Markers.DELETED));
      live = new Counted(kept, counts.get(0));
      flow.tally(target.name()).add(Fate.LOADED, counts.get(1));
      scope =
          scope instanceof Scope.Nothing
              ? new Scope.Groups(rows.rows(), Match.on(target.source().key()))
              : scope;
    }
    Delivery delivery = new Delivery(live, rows.rows(), scope, new SourceGuard(target, arrival));
    return new Flow.Deliveries(
        rows.isEmpty() && !(scope instanceof Scope.Everything) && arrival.omitted() == null
            ? null
            : delivery,
        delivery);
  }

  private Flow.Deliveries keyless(Arrival arrival) {
    Counted all = arrival.rows();
    if (!target.source().isDelta()) {
      Delivery delivery =
          new Delivery(all, all.rows(), Scope.everything(), new SourceGuard(target, arrival));
      return new Flow.Deliveries(delivery, delivery);
    }
    Counted fresh = all;
    if (!arrival.feed().repeated().isEmpty()) {
      Relation rows =
          Relations.notMatching(
              all.rows(), FeedFiles.tableOf(arrival.feed().repeated()), List.of(Markers.FILE));
      fresh = new Counted(rows, flow.session().count(rows));
    }
    Scope scope =
        target.stagesFile() && !arrival.feed().changed().isEmpty()
            ? new Scope.Groups(
                FeedFiles.tableOf(arrival.feed().changed()), Match.on(List.of(Markers.FILE)))
            : Scope.nothing();
    Delivery news = new Delivery(fresh, fresh.rows(), scope, DeleteGuard.NONE);
    return new Flow.Deliveries(
        news,
        new Delivery(
            all,
            arrival.holdsHistory() ? all.rows() : fresh.rows(),
            arrival.holdsHistory() ? Scope.everything() : Scope.nothing(),
            DeleteGuard.NONE));
  }

  /**
   * A keyless feed's files that are read again change nothing, unless a table is filled from them.
   */
  private void countRepeatsLeftOutOf(Delivery taken) {
    if (target.source().key().isEmpty()) {
      long read = flow.arrival(target.name()).orElseThrow().rows().count();
      flow.tally(target.name()).add(Fate.UNCHANGED, read - taken.rows().count());
    }
  }

  private void stage(Delivery delivery) {
    String name = target.name();
    List<String> columns =
        target.stagesFile()
            ? Relations.plus(target.columnNames(), Markers.FILE)
            : target.columnNames();
    Destination stage =
        new Destination(
            name, target.stage(), columns, flow.isWatched(name) || target.hasTimeline());
    if (!target.source().isDelta() && flow.fill(name).newParts().contains(Layout.Part.MAIN)) {
      // A new stage has nothing to compare with, though the tables built on it have.
      delivery.guard().checkSize(flow, 0);
    }
    Merged merged;
    Relation read;
    if (target.source().key().isEmpty()) {
      Delivery rows = Intake.withoutRepeats(flow, name, name, target.stage(), delivery);
      countRepeatsLeftOutOf(rows);
      read = rows.rows().rows();
      merged = new KeylessMerge(flow, stage).merge(read, rows.scope(), rows.guard());
    } else {
      new Coverage(flow, name)
          .require(
              Intake.direct(flow, Shape.unchanged(target.asInput()), delivery),
              delivery.scope(),
              target.stage(),
              target.source().key());
      read = delivery.rows().rows();
      merged =
          new KeyedMerge(flow, stage, Match.on(target.source().key()))
              .merge(read, delivery.scope(), delivery.guard());
    }
    flow.ledger().of(target.stage()).ifPresent(totals -> totals.add(read, merged));
    // A dated source's rows were counted as they went into its timeline.
    if (!target.source().isDated()) {
      merged.account(flow.tally(name));
    }
    merged.report(flow, name);
  }
}
