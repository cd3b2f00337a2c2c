package dev.starloom.load.stage;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.equalOn;
import static dev.starloom.engine.sql.Sql.names;

import dev.starloom.engine.CountedRows;
import dev.starloom.engine.sql.FeedFiles;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.RowPrecedence;
import dev.starloom.engine.sql.Statement;
import dev.starloom.load.AbsentRows;
import dev.starloom.load.Backfill;
import dev.starloom.load.BackfillGuard;
import dev.starloom.load.DeleteGuard;
import dev.starloom.load.KeyMatch;
import dev.starloom.load.LoadContext;
import dev.starloom.load.LoadDelta;
import dev.starloom.load.MergeResult;
import dev.starloom.load.Relations;
import dev.starloom.load.ReplaceScope;
import dev.starloom.load.ScratchLink;
import dev.starloom.load.SourceDeltas;
import dev.starloom.load.StagedBatch;
import dev.starloom.load.StepMetrics.RowOutcome;
import dev.starloom.load.merge.KeyedMerge;
import dev.starloom.load.merge.KeylessMerge;
import dev.starloom.load.merge.MergeDestination;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Layout;
import dev.starloom.project.spec.Source;
import java.util.List;
import java.util.function.Supplier;

/** Turns a source's staged batch into deltas, and merges them into its stage table and timeline. */
public record SourceLoad(LoadContext context, SourceTarget target) {
  void load() {
    String name = target.name();
    Timeline timeline = new Timeline(context, target);
    StagedBatch stagedBatch = context.source(name).stagedBatch().orElseThrow();

    if (stagedBatch.absentRows() instanceof AbsentRows.Skipped skipped) {
      context.table(skipped.baseline()).metrics().add(RowOutcome.UNCHANGED, skipped.count());
      if (!target.isStaged()) {
        context.table(name).metrics().add(RowOutcome.LOADED, skipped.count());
        context.table(skipped.baseline()).metrics().addRead(skipped.count());
      }
    }
    if (stagedBatch.absentRows() instanceof AbsentRows.UnchangedFiles) {
      return;
    }
    CountedRows rows = withoutSuperseded(stagedBatch);
    if (target.tracksOrigins() && !rows.isEmpty() && !isOfRange(stagedBatch)) {
      recordOrigins(stagedBatch, rows.rows());
    }
    if (stagedBatch.absentRows() instanceof AbsentRows.GoneFromRange absent) {
      context
          .source(name)
          .publish(new RangeReplacement(context, target, stagedBatch, absent).deltasOf(rows));
    } else if (target.source().isDated() && replacesEarlierReads(stagedBatch)) {
      timeline.replaceWith(rows);
      context
          .source(name)
          .publish(new SourceDeltas.Pair(timeline.currentState(), timeline.currentState()));
    } else if (target.source().isDated()) {
      context
          .source(name)
          .publish(
              new SourceDeltas.Pair(
                  timeline.record(
                      rows, scopeOf(stagedBatch), new SourceDeleteGuard(target, stagedBatch)),
                  timeline.currentState()));
    } else {
      context.source(name).publish(undatedDeltas(stagedBatch, rows));
    }
    if (target.isStaged()) {
      Backfill backfill = context.table(name).backfill();
      if (!backfill.isNew()
          && backfill.newParts().contains(Layout.Part.MAIN)
          && !target.source().isDated()) {
        context.source(name).markNewlyStaged();
      }
      context.source(name).deltaFor(context.table(name).backfill()).ifPresent(this::mergeIntoStage);
    } else if (!target.source().isDated()) {
      context
          .source(name)
          .incremental()
          .ifPresent(
              incremental -> {
                context.table(name).metrics().add(RowOutcome.LOADED, incremental.rows().count());
                countRepeatsLeftOutOf(incremental);
              });
    }
    if (target.hasTimeline() && !target.source().isDated()) {
      timeline.recordStage();
    }
  }

  /** Such a read leaves what is known of a feed's files as it is. */
  private static boolean isOfRange(StagedBatch stagedBatch) {
    return stagedBatch.absentRows() instanceof AbsentRows.GoneFromRange;
  }

  private void recordOrigins(StagedBatch stagedBatch, Relation read) {
    List<String> columns = Relations.plus(target.rowKey(), Field.namesOf(target.originFields()));
    Relation rows =
        target.tracksRanks()
            ? withIsRanked(read, names(Relations.minus(columns, List.of(RowPrecedence.IS_RANKED))))
            : read;
    Supplier<ScratchLink> scratch = stagedBatch.scratch();
    if (scratch == null) {
      MergeDestination origin =
          new MergeDestination(
              target.name(), target.originTable(), columns, /* isWatched= */ false);
      new KeyedMerge(context, origin, KeyMatch.on(target.rowKey()))
          .merge(rows, ReplaceScope.nothing(), DeleteGuard.NONE);
    } else {
      try (ScratchLink link = scratch.get()) {
        link.insert(
            new Statement.Insert(target.originTable(), columns, Relations.project(rows, columns)));
      }
    }
  }

  private Relation withIsRanked(Relation rows, String selectList) {
    return query(
        "select %s, %s as %s from %s as r",
        selectList,
        target.precedenceIn(context.dialect()).isRanked(),
        RowPrecedence.IS_RANKED,
        rows);
  }

  /** Leaves out rows that lose against one which an earlier run loaded. */
  public CountedRows withoutSuperseded(StagedBatch stagedBatch) {
    FeedFiles feed = stagedBatch.feed();
    if (!(target.tracksRanks() || (target.tracksOriginFiles() && feed.mayBeCorrected()))
        || stagedBatch.rows().isEmpty()
        || context.table(target.name()).backfill().isNew()
        || replacesEarlierReads(stagedBatch)) {
      return stagedBatch.rows();
    }
    Relation sent = stagedBatch.rows().rows();
    Relation stored = target.originTable();
    String storedWins = "false";
    if (target.tracksOriginFiles()) {
      sent = feed.ranked(sent);
      stored = target.tracksRanks() ? feed.rankedUnlessRead(stored) : feed.ranked(stored);
      storedWins = "o." + FeedFiles.RANK + " > " + Relations.OUTER + "." + FeedFiles.RANK;
    }
    if (target.tracksRanks()) {
      sent = withIsRanked(sent, "*");
      storedWins = target.precedenceIn(context.dialect()).beats("o", Relations.OUTER, storedWins);
    }
    String isBeaten =
        Relations.exists(
            stored, equalOn(Relations.OUTER, "o", target.rowKey()) + " and " + storedWins);
    CountedRows rows =
        context.session().materialize("latest", Relations.whereOuter(sent, "not " + isBeaten));
    context
        .table(target.name())
        .metrics()
        .add(
            RowOutcome.SUPERSEDED,
            stagedBatch.rows().count() - rows.count(),
            target.tracksRanks()
                ? "row outdated, under keep_latest, by one that is already loaded"
                : "row already corrected by a file with a later name");
    return rows;
  }

  /**
   * Whether this read takes the place of all earlier ones, which were made under other settings.
   */
  private boolean replacesEarlierReads(StagedBatch stagedBatch) {
    return target.source().isFeed()
        && stagedBatch.holdsHistory()
        && context.table(target.name()).backfill().reason() == Backfill.Reason.REREAD;
  }

  private ReplaceScope scopeOf(StagedBatch stagedBatch) {
    if (replacesEarlierReads(stagedBatch)) {
      return ReplaceScope.everything();
    }
    Source source = target.source();
    if (stagedBatch.absentRows() instanceof AbsentRows.UnchangedRows skipped) {
      return new ReplaceScope.Groups(skipped.changedKeys(), KeyMatch.on(source.key()));
    }
    boolean keepsPurgedRows = source.keepsPurgedRows() && target.feedsFact();
    return stagedBatch.absentRows() instanceof AbsentRows.Deleted deleted && !keepsPurgedRows
        ? new ReplaceScope.Everything(deleted.exceptKeys(), source.key())
        : ReplaceScope.nothing();
  }

  public SourceDeltas.Pair undatedDeltas(StagedBatch stagedBatch, CountedRows rows) {
    if (target.source().key().isEmpty()) {
      return keylessDeltas(stagedBatch);
    }
    ReplaceScope scope = scopeOf(stagedBatch);
    CountedRows live = rows;
    if (target.source().hasDeleteEvents()) {
      Relation kept = Relations.where(rows.rows(), "not " + Markers.DELETED);
      List<Long> counts =
          context.session().counts(rows.rows(), List.of("not " + Markers.DELETED, Markers.DELETED));
      live = new CountedRows(kept, counts.get(0));
      context.table(target.name()).metrics().add(RowOutcome.LOADED, counts.get(1));
      scope =
          scope instanceof ReplaceScope.Nothing
              ? new ReplaceScope.Groups(rows.rows(), KeyMatch.on(target.source().key()))
              : scope;
    }
    LoadDelta delta =
        new LoadDelta(live, rows.rows(), scope, new SourceDeleteGuard(target, stagedBatch));
    return new SourceDeltas.Pair(
        rows.isEmpty()
                && !(scope instanceof ReplaceScope.Everything)
                && !(stagedBatch.absentRows() instanceof AbsentRows.Skipped)
            ? null
            : delta,
        delta);
  }

  private SourceDeltas.Pair keylessDeltas(StagedBatch stagedBatch) {
    CountedRows all = stagedBatch.rows();
    if (!target.source().isDelta()) {
      LoadDelta delta =
          new LoadDelta(
              all,
              all.rows(),
              ReplaceScope.everything(),
              new SourceDeleteGuard(target, stagedBatch));
      return new SourceDeltas.Pair(delta, delta);
    }
    CountedRows fresh = all;
    if (!stagedBatch.feed().repeated().isEmpty()) {
      Relation rows =
          Relations.notMatching(
              all.rows(), FeedFiles.tableOf(stagedBatch.feed().repeated()), List.of(Markers.FILE));
      fresh = new CountedRows(rows, context.session().count(rows));
    }
    ReplaceScope scope =
        target.stagesFile() && !stagedBatch.feed().changed().isEmpty()
            ? new ReplaceScope.Groups(
                FeedFiles.tableOf(stagedBatch.feed().changed()), KeyMatch.on(List.of(Markers.FILE)))
            : ReplaceScope.nothing();
    LoadDelta incremental = new LoadDelta(fresh, fresh.rows(), scope, DeleteGuard.NONE);
    return new SourceDeltas.Pair(
        incremental,
        new LoadDelta(
            all,
            stagedBatch.holdsHistory() ? all.rows() : fresh.rows(),
            stagedBatch.holdsHistory() ? ReplaceScope.everything() : ReplaceScope.nothing(),
            DeleteGuard.NONE));
  }

  /**
   * A keyless feed's files that are read again change nothing, unless a table is backfilled from
   * them.
   */
  private void countRepeatsLeftOutOf(LoadDelta taken) {
    if (target.source().isFeed() && target.source().key().isEmpty()) {
      long read = context.source(target.name()).stagedBatch().orElseThrow().rows().count();
      context.table(target.name()).metrics().add(RowOutcome.UNCHANGED, read - taken.rows().count());
    }
  }

  private void mergeIntoStage(LoadDelta delta) {
    String name = target.name();
    List<String> columns =
        target.stagesFile()
            ? Relations.plus(target.columnNames(), Markers.FILE)
            : target.columnNames();
    MergeDestination stage =
        new MergeDestination(
            name,
            target.stageTable(),
            columns,
            context.table(name).isWatched() || target.hasTimeline());
    if (!target.source().isDelta()
        && context.table(name).backfill().newParts().contains(Layout.Part.MAIN)) {
      // A new stage has nothing to compare with, though the tables built on it have.
      delta.guard().checkRowCount(context, 0);
    }
    MergeResult merged;
    Relation read;
    if (target.source().key().isEmpty()) {
      LoadDelta rows =
          new BackfillGuard(context, name)
              .withoutRepeats(context.source(name), target.stageTable(), delta);
      countRepeatsLeftOutOf(rows);
      read = rows.rows().rows();
      merged = new KeylessMerge(context, stage).merge(read, rows.scope(), rows.guard());
    } else {
      new BackfillGuard(context, name)
          .requireCovered(delta, delta.scope(), target.stageTable(), target.source().key());
      read = delta.rows().rows();
      merged =
          new KeyedMerge(context, stage, KeyMatch.on(target.source().key()))
              .merge(read, delta.scope(), delta.guard());
    }
    context
        .table(target.name())
        .controlTotalsOf(target.stageTable())
        .ifPresent(totals -> totals.add(read, merged));
    // A dated source's rows were counted as they went into its timeline.
    if (!target.source().isDated()) {
      merged.countOutcomes(context.table(name).metrics());
    }
    merged.publish(context, name);
  }
}
