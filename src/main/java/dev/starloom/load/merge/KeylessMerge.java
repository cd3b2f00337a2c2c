package dev.starloom.load.merge;

import static dev.starloom.engine.sql.Query.query;

import dev.starloom.engine.CountedRows;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Statement.Delete;
import dev.starloom.load.Backfill;
import dev.starloom.load.BackfillGuard;
import dev.starloom.load.Changes;
import dev.starloom.load.DeleteGuard;
import dev.starloom.load.EditGuard;
import dev.starloom.load.LoadContext;
import dev.starloom.load.MergeResult;
import dev.starloom.load.Relations;
import dev.starloom.load.ReplaceScope;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a table without a key agree with new rows, where every copy of a row counts. */
public record KeylessMerge(LoadContext context, MergeDestination into) {
  public MergeResult merge(Relation rows, ReplaceScope scope, DeleteGuard guard) {
    if (context.isEmpty(into.owner(), into.table())) {
      return MergeResult.ofFirstLoad(into.insert(context, rows));
    }
    Relation fresh = Relations.project(rows, into.columns());
    if (scope instanceof ReplaceScope.Nothing) {
      return append(fresh);
    }
    Session session = context.session();
    Relation wanted = session.materialize("rows", fresh).rows();
    Relation stored =
        Relations.project(scope.within(context.dialect(), into.table()), into.columns());
    CountedRows added = session.materialize("added", Relations.except(wanted, stored));
    CountedRows gone = session.materialize("gone", Relations.except(stored, wanted));
    long unchanged = session.count(stored) - gone.count();
    String owner = into.owner();
    Backfill backfill = context.table(owner).backfill();
    List<String> rewritten = backfill.rewrittenAmong(into.columns());
    // With columns rewritten every row looks gone, so only the others can show which are.
    CountedRows missing =
        rewritten.isEmpty() || gone.isEmpty()
            ? gone
            : session.materialize(
                "missing",
                Relations.except(
                    without(rewritten, gone.rows()), without(rewritten, added.rows())));
    new BackfillGuard(context, owner).requireNoneLost(missing.rows());
    long held = context.table(owner).state().heldRows();
    boolean isHeld =
        !missing.isEmpty()
            && guard.mayBeRejects(
                context, missing.count(), added.count(), rewritten.isEmpty() ? held : 0);
    context
        .table(owner)
        .updateState(tableState -> tableState.withHeldRows(isHeld ? gone.count() : 0));
    if (gone.isEmpty() || isHeld) {
      context
          .table(owner)
          .metrics()
          .note(gone.count(), "row missing from this read, but kept: it may be one of the rejects");
      return (added.isEmpty() ? MergeResult.NOTHING : append(added.rows()))
          .withUnchanged(unchanged, added.rows());
    }
    if (backfill.hasChangedLogic() || !rewritten.isEmpty()) {
      guard.checkRowCount(context, unchanged + gone.count());
    } else {
      guard.checkKeyless(context, gone.count(), added.count(), into.table());
    }
    if (!missing.isEmpty()) {
      new EditGuard(context, owner).check(missing.rows());
      into.archive(context, gone.rows(), into.columns());
    }
    into.controlTotals(context).ifPresent(totals -> totals.remove(gone.rows()));
    // One copy of a row cannot be told from another, so the whole scope is written again.
    session.execute(new Delete(into.table(), scope.condition(context.dialect(), "t")));
    into.insert(context, wanted);
    return new MergeResult(added.count(), 0, gone.count(), exactly(added.rows(), gone.rows()))
        .withUnchanged(unchanged, added.rows());
  }

  private Relation without(List<String> columns, Relation rows) {
    List<String> others = Relations.minus(into.columns(), columns);
    return others.isEmpty()
        ? query("select 1 as found from %s as r", rows)
        : Relations.project(rows, others);
  }

  private MergeResult append(Relation rows) {
    long inserted = into.insert(context, rows);
    return inserted == 0
        ? MergeResult.NOTHING
        : new MergeResult(inserted, 0, 0, exactly(rows, null));
  }

  private Changes exactly(Relation added, @Nullable Relation removed) {
    return into.surrogateKey() == null ? new Changes.Some(added, removed) : Changes.EVERYTHING;
  }
}
