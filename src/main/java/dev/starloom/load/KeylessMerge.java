package dev.starloom.load;

import static dev.starloom.engine.Sql.literal;

import dev.starloom.engine.Counted;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Session;
import dev.starloom.engine.Statement.Delete;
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
    Fill fill = flow.fill(into.owner());
    if (gone.isEmpty() || (!fill.isNeeded() && guard.mayBeRejects(flow, gone.count()))) {
      flow.tally(into.owner())
          .note(
              gone.count(),
              "row missing from this read, but kept: it has at least as many rejects");
      return (added.isEmpty() ? Merged.NOTHING : append(added.rows()))
          .beside(unchanged, added.rows());
    }
    if (!fill.hasOtherLogic() && fill.rewrittenAmong(into.columns()).isEmpty()) {
      guard.checkKeyless(flow, gone.count(), added.count(), into.table());
      into.archive(flow, gone.rows(), into.columns());
    } else {
      // With columns rewritten every row looks gone, so only the totals can be compared.
      long lost = Math.max(0, gone.count() - added.count());
      // A new filter may leave rows out, though not an empty read.
      guard.checkKeyless(
          flow, fill.hasOtherLogic() && session.count(wanted) > 0 ? 0 : lost, 0, into.table());
      into.archive(flow, Relations.where(gone.rows(), literal(lost > 0)), into.columns());
    }
    flow.ledger().of(into.table()).ifPresent(totals -> totals.remove(gone.rows()));
    // One copy of a row cannot be told from another, so the whole scope is written again.
    session.execute(new Delete(into.table(), scope.condition(flow.dialect(), "t")));
    into.insert(flow, wanted);
    return new Merged(added.count(), 0, gone.count(), exactly(added.rows(), gone.rows()))
        .beside(unchanged, added.rows());
  }

  private Merged append(Relation rows) {
    long inserted = into.insert(flow, rows);
    return inserted == 0 ? Merged.NOTHING : new Merged(inserted, 0, 0, exactly(rows, null));
  }

  private Changes exactly(Relation added, @Nullable Relation removed) {
    return into.surrogateKey() == null ? new Changes.Some(added, removed) : Changes.EVERYTHING;
  }
}
