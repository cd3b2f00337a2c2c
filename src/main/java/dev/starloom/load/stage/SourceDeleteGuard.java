package dev.starloom.load.stage;

import static dev.starloom.engine.sql.Query.query;

import dev.starloom.engine.sql.Relation;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Permit;
import dev.starloom.error.Words;
import dev.starloom.load.DeleteGuard;
import dev.starloom.load.LoadContext;
import dev.starloom.load.Relations;
import dev.starloom.load.StagedBatch;
import dev.starloom.project.spec.Source;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Refuses a full extract that would delete too many rows, or rows of a fact when the source does
 * not say what their absence means.
 */
record SourceDeleteGuard(
    SourceTarget target,
    Relation sent,
    List<String> key,
    StagedBatch stagedBatch,
    boolean isForPart)
    implements DeleteGuard {
  private static final int MOST_ROWS = 100;
  private static final int MOST_PERCENT = 20;

  SourceDeleteGuard(SourceTarget target, StagedBatch stagedBatch) {
    this(
        target,
        stagedBatch.rows().rows(),
        target.source().key(),
        stagedBatch,
        /* isForPart= */ false);
  }

  @Override
  public DeleteGuard rekeyed(UnaryOperator<Relation> withKey, List<String> otherKey) {
    return new SourceDeleteGuard(target, withKey.apply(sent), otherKey, stagedBatch, isForPart);
  }

  @Override
  public DeleteGuard forPartOfSource() {
    return new SourceDeleteGuard(target, sent, key, stagedBatch, /* isForPart= */ true);
  }

  @Override
  public void check(LoadContext context, Relation gone, Relation stored) {
    // Rows that a delete event or a filter removes were mentioned, so they are no surprise.
    boolean mayBeMentioned =
        isForPart || target.source().hasDeleteEvents() || target.source().isDated();
    Relation missing = mayBeMentioned ? Relations.notMatching(gone, sent, key) : gone;
    long lost =
        context
            .session()
            .first(query("select count(*) from %s as m", missing))
            .map(row -> row.number(0))
            .orElse(0L);
    if (lost == 0) {
      return;
    }
    Relation counted = isForPart ? sent : stored;
    // Counting on past this many could not change the verdict.
    Relation enough =
        asksWhatMissingMeans()
            ? counted
            : query("select 1 as found from %s as s limit %s", counted, lost * 100 / MOST_PERCENT);
    judge(context, lost, lost, context.session().count(enough));
  }

  private boolean asksWhatMissingMeans() {
    Source source = target.source();
    return target.feedsFact() && source.load() != Source.Load.FULL && !source.keepsPurgedRows();
  }

  @Override
  public void checkKeyless(LoadContext context, long gone, long added, Relation stored) {
    context
        .session()
        .first(query("select count(*) from %s as s", isForPart ? sent : stored))
        .ifPresent(count -> judge(context, gone, gone - added, count.number(0)));
  }

  @Override
  public void checkRowCount(LoadContext context, long stored) {
    long before = Math.max(stored, stagedBatch.previousRead().rows());
    long lost = before - stagedBatch.rows().count() - stagedBatch.rejected();
    judge(context, lost, lost, isForPart ? before - Math.max(0, lost) : before);
  }

  @Override
  public boolean mayBeRejects(LoadContext context, long gone, long added, long held) {
    StagedBatch.PreviousRead previous = stagedBatch.previousRead();
    // A reject that the last read had too stands for a stored row only if one was held for it.
    long suspects =
        stagedBatch.rejected() - previous.sameRejects() + Math.min(held, previous.sameRejects());
    if (suspects == 0 || context.runInfo().allowsDeletes()) {
      return false;
    }
    // Beside a new row, a missing one may be its form before a correction, and would count twice.
    boolean areHeldAlready = gone <= held && previous.otherRejects() == 0;
    if (gone <= suspects && (added == 0 || areHeldAlready)) {
      return true;
    }
    throw Failure.of(
            ErrorCode.ROWS_MISSING,
            target.name()
                + " no longer has "
                + Words.count(gone, "row")
                + ", and without a key they cannot be told from the "
                + stagedBatch.rejected()
                + " that it rejected. Mend those, or run with --allow-deletes. Nothing was changed.")
        .overridableBy(Permit.DELETES);
  }

  static boolean isMassDelete(long lost, long stored) {
    return lost >= stored || (lost > MOST_ROWS && lost * 100 > stored * MOST_PERCENT);
  }

  /** {@code counted} is the stored rows, or the sent ones where a filter keeps those too few. */
  private void judge(LoadContext context, long missing, long lost, long counted) {
    long stored = isForPart ? counted + Math.max(0, lost) : counted;
    String name = target.name();
    boolean isTooMany =
        lost > 0 && !context.runInfo().allowsDeletes() && isMassDelete(lost, stored);
    if (missing > 0 && asksWhatMissingMeans()) {
      throw Failure.of(
          ErrorCode.ROWS_MISSING,
          name
              + " no longer has "
              + missing
              + " of its "
              + stored
              + " rows, and it feeds a fact. Say what that means in the source: `load: full`"
              + " removes them (they were voided)"
              + (isTooMany ? ", given --allow-deletes" : "")
              + (target.source().log()
                  ? ". To keep rows that the source purges, read it with a cursor instead of the log"
                  : "; `load: delta` keeps them (the source purges old rows)")
              + ". Nothing was changed.");
    }
    if (isTooMany) {
      context.refuse(
          Failure.of(
                  ErrorCode.TOO_MANY_DELETES,
                  "This read of "
                      + name
                      + " would delete "
                      + lost
                      + " of "
                      + stored
                      + " rows. If the extract is cut short, mend it; if they really are gone, run again"
                      + " with --allow-deletes. Nothing was changed.")
              .overridableBy(Permit.DELETES));
    }
  }
}
