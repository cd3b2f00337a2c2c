package dev.starloom.load;

import static dev.starloom.engine.Query.query;

import dev.starloom.engine.Counted;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Session;
import dev.starloom.engine.Statement.Delete;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a table without a key agree with new rows, where every copy of a row counts. */
record KeylessMerge(Flow flow, Destination into) {
  Merged merge(Relation rows, Scope scope, DeleteGuard guard) {
    if (flow.isEmpty(into.owner(), into.table())) {
      return Merged.firstRows(into.insert(flow, rows));
    }
    Relation fresh = Relations.project(rows, into.columns());
    if (scope instanceof Scope.Nothing) {
      return append(fresh);
    }
    Session session = flow.session();
    Relation wanted = session.keep("rows", fresh).rows();
    Relation stored = Relations.project(scope.within(flow.dialect(), into.table()), into.columns());
    Counted added = session.keep("added", Relations.except(wanted, stored));
    Counted gone = session.keep("gone", Relations.except(stored, wanted));
    long unchanged = session.count(stored) - gone.count();
    String owner = into.owner();
    Fill fill = flow.fill(owner);
    List<String> rewritten = fill.rewrittenAmong(into.columns());
    // With columns rewritten every row looks gone, so only the others can show which are.
    Counted missing =
        rewritten.isEmpty() || gone.isEmpty()
            ? gone
            : session.keep(
                "missing",
                Relations.except(
                    without(rewritten, gone.rows()), without(rewritten, added.rows())));
    new Coverage(flow, owner).requireKept(missing.rows());
    long held = flow.marks(owner).heldRows();
    boolean isHeld =
        !missing.isEmpty()
            && guard.mayBeRejects(
                flow, missing.count(), added.count(), rewritten.isEmpty() ? held : 0);
    flow.mark(owner, marks -> marks.withHeldRows(isHeld ? gone.count() : 0));
    if (gone.isEmpty() || isHeld) {
      flow.tally(owner)
          .note(gone.count(), "row missing from this read, but kept: it may be one of the rejects");
      return (added.isEmpty() ? Merged.NOTHING : append(added.rows()))
          .beside(unchanged, added.rows());
    }
    if (fill.hasOtherLogic() || !rewritten.isEmpty()) {
      guard.checkSize(flow, unchanged + gone.count());
    } else {
      guard.checkKeyless(flow, gone.count(), added.count(), into.table());
    }
    if (!missing.isEmpty()) {
      into.archive(flow, gone.rows(), into.columns());
    }
    flow.ledger().of(into.table()).ifPresent(totals -> totals.remove(gone.rows()));
    // One copy of a row cannot be told from another, so the whole scope is written again.
    session.execute(new Delete(into.table(), scope.condition(flow.dialect(), "t")));
    into.insert(flow, wanted);
    return new Merged(added.count(), 0, gone.count(), exactly(added.rows(), gone.rows()))
        .beside(unchanged, added.rows());
  }

  private Relation without(List<String> columns, Relation rows) {
    List<String> others = Relations.minus(into.columns(), columns);
    return others.isEmpty()
        ? query("select 1 as found from %s as r", rows)
        : Relations.project(rows, others);
  }

  private Merged append(Relation rows) {
    long inserted = into.insert(flow, rows);
    return inserted == 0 ? Merged.NOTHING : new Merged(inserted, 0, 0, exactly(rows, null));
  }

  private Changes exactly(Relation added, @Nullable Relation removed) {
    return into.surrogateKey() == null ? new Changes.Some(added, removed) : Changes.EVERYTHING;
  }
}
