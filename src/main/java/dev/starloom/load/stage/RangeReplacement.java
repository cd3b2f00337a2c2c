package dev.starloom.load.stage;

import dev.starloom.engine.CountedRows;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.FeedFiles;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Permit;
import dev.starloom.error.Words;
import dev.starloom.load.AbsentRows;
import dev.starloom.load.DeleteGuard;
import dev.starloom.load.KeyMatch;
import dev.starloom.load.LoadContext;
import dev.starloom.load.LoadDelta;
import dev.starloom.load.Relations;
import dev.starloom.load.ReloadedRange;
import dev.starloom.load.ReplaceScope;
import dev.starloom.load.SourceDeltas;
import dev.starloom.load.StagedBatch;
import dev.starloom.load.StepMetrics;
import dev.starloom.load.StepMetrics.RowOutcome;
import dev.starloom.project.spec.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Cuts a backfill's read down to its date range, and finds the stored rows that it replaces. */
record RangeReplacement(
    LoadContext context, SourceTarget target, StagedBatch batch, AbsentRows.GoneFromRange absent) {
  private ReloadedRange range() {
    return absent.range();
  }

  /** {@code rows} are those of the batch that no later file has corrected. */
  SourceDeltas.Pair deltasOf(CountedRows rows) {
    LoadDelta delta = target.source().key().isEmpty() ? keyless(rows) : keyed(rows);
    return new SourceDeltas.Pair(delta, delta);
  }

  /** A row that has moved out of the range is moved, and not deleted. */
  private LoadDelta keyed(CountedRows rows) {
    Session session = context.session();
    List<String> key = target.source().key();
    List<Relation> known = new ArrayList<>();
    known.add(Relations.project(Relations.where(batch.rows().rows(), "false"), key));
    known.addAll(range().storedKeys(key));
    CountedRows stored =
        session.materialize("stored", Relations.distinct(Relations.union(known), key));
    String isInRange = range().contains(range().column());
    Relation all = rows.rows();
    CountedRows sent =
        take(
            rows,
            Relations.union(
                List.of(
                    Relations.where(all, isInRange),
                    Relations.matching(
                        Relations.where(all, "(" + isInRange + ") is not true"),
                        stored.rows(),
                        key))));
    Relation missing = Relations.notMatching(stored.rows(), batch.rows().rows(), key);
    Relation rejected = absent.exceptKeys();
    CountedRows gone =
        session.materialize(
            "gone", rejected == null ? missing : Relations.notMatching(missing, rejected, key));
    if (absent.hasUnreadableKey() && !gone.isEmpty()) {
      throw mayBeRejects();
    }
    requireFilesOf(gone);
    guard(gone.count(), stored.count());
    CountedRows live = sent;
    if (target.source().hasDeleteEvents()) {
      live = session.materialize("live", Relations.where(sent.rows(), "not " + Markers.DELETED));
      metrics().add(RowOutcome.LOADED, sent.count() - live.count());
    }
    Relation replaced = Relations.union(List.of(Relations.project(sent.rows(), key), gone.rows()));
    return new LoadDelta(
        live, sent.rows(), new ReplaceScope.Groups(replaced, KeyMatch.on(key)), DeleteGuard.NONE);
  }

  /** The rows of each time replace the stored ones of that time. */
  private LoadDelta keyless(CountedRows rows) {
    if (batch.rejected() > 0) {
      throw mayBeRejects();
    }
    Session session = context.session();
    List<String> time = List.of(range().column());
    String isInRange = range().contains(range().column());
    CountedRows sent = take(rows, Relations.where(rows.rows(), isInRange));
    List<Relation> times = new ArrayList<>(List.of(Relations.project(sent.rows(), time)));
    for (Table table : range().stored().keySet()) {
      Relation stored = Relations.project(Relations.where(table, isInRange), time);
      long count = session.count(stored);
      guard(count - sent.count(), count);
      times.add(stored);
    }
    Relation replaced =
        session.materialize("times", Relations.distinct(Relations.union(times), time)).rows();
    return new LoadDelta(
        sent, sent.rows(), new ReplaceScope.Groups(replaced, KeyMatch.on(time)), DeleteGuard.NONE);
  }

  private CountedRows take(CountedRows rows, Relation wanted) {
    CountedRows taken = context.session().materialize("range", wanted);
    metrics().add(RowOutcome.FILTERED, rows.count() - taken.count(), "row outside the range");
    return taken;
  }

  private StepMetrics metrics() {
    return context.table(target.name()).metrics();
  }

  private Failure mayBeRejects() {
    return Failure.of(
        ErrorCode.ROWS_MISSING,
        "The stored rows of %s %s cannot be told from the %s that it rejected. Mend those. Nothing was changed."
            .formatted(target.name(), range().days(), Words.count(batch.rejected(), "row")));
  }

  /** A row whose file is gone says nothing by being absent, so no consent can delete it. */
  private void requireFilesOf(CountedRows gone) {
    if (gone.isEmpty() || batch.holdsHistory() || !target.tracksOriginFiles()) {
      return;
    }
    FeedFiles feed = batch.feed();
    List<String> read =
        Stream.of(feed.added(), feed.repeated(), feed.changed()).flatMap(List::stream).toList();
    Relation unread =
        read.isEmpty()
            ? gone.rows()
            : Relations.notMatching(
                gone.rows(),
                Relations.matching(
                    target.originTable(), FeedFiles.tableOf(read), List.of(Markers.FILE)),
                target.source().key());
    long count = context.session().count(unread);
    if (count > 0) {
      throw Failure.of(
          ErrorCode.CANNOT_BACKFILL,
          "%s cannot give its rows %s again: %s came from files that are gone. Put those back, or choose other days. Nothing was changed."
              .formatted(target.name(), range().days(), Words.count(count, "stored row")));
    }
  }

  /** Whether a read may lack rows that still count. What is asked by a cursor gives them all. */
  private boolean mayBePartial() {
    Source source = target.source();
    return !batch.holdsHistory()
        || (source.keepsPurgedRows() && source.file() != null && !source.isFeed());
  }

  private void guard(long lost, long stored) {
    if (lost > 0
        && !context.runInfo().allowsDeletes()
        && (mayBePartial() || SourceDeleteGuard.isMassDelete(lost, stored))) {
      throw Failure.of(
              ErrorCode.TOO_MANY_DELETES,
              "This backfill of %s would delete %s of the %s rows %s%s. If they are to go, run again with --allow-deletes. Nothing was changed."
                  .formatted(
                      target.name(),
                      lost,
                      stored,
                      range().days(),
                      mayBePartial() ? ", which may only have been in an earlier delta" : ""))
          .overridableBy(Permit.DELETES);
    }
  }
}
