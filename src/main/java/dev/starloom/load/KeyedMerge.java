package dev.starloom.load;

import dev.starloom.engine.Relation;
import dev.starloom.engine.Session;
import dev.starloom.engine.Statement.Delete;
import dev.starloom.engine.Statement.Update;
import java.util.List;
import java.util.Optional;

/**
 * Makes a table agree with new rows, one per key, writing only what differs.
 *
 * @param updated the columns that a changed row overwrites
 */
record KeyedMerge(Flow flow, Destination into, Match key, List<String> updated) {
  KeyedMerge(Flow flow, Destination into, Match key) {
    this(flow, into, key, Relations.minus(into.columns(), key.columns()));
  }

  Merged merge(Relation rows, Scope scope, DeleteGuard guard) {

    return flow.isEmpty(into.owner(), into.table())
        ? Merged.firstRows(into.insert(flow, rows))
        : mergeWithStored(rows, rows, scope, guard);
  }

  /**
   * The same for a table that is known to have rows; {@code keys} are those of the new ones, at
   * less cost.
   */
  Merged mergeWithStored(Relation rows, Relation keys, Scope scope, DeleteGuard guard) {
    Session session = flow.session();
    List<String> values = Relations.minus(into.columns(), key.columns());
    KeyRange range = KeyRange.reachedBy(session, keys, key, scope);
    boolean needsStoredForm = into.isWatched() && into.surrogateKey() != null;
    if (!range.equals(KeyRange.ANY)
        && !needsStoredForm
        && !session.hasRows(range.within(into.table()))) {
      return append(rows);
    }
    Optional<ControlTotals> totals = flow.ledger().of(into.table());
    boolean needsOldRows = into.isWatched() || totals.isPresent();
    List<String> recalled =
        needsOldRows ? Relations.minus(into.storedColumns(), key.columns()) : List.of();
    Difference difference =
        Difference.find(
            session,
            rows,
            range.within(into.table()),
            scope,
            key,
            new Difference.Columns(into.columns(), values, recalled));
    if (difference.isEmpty()) {
      return Merged.NOTHING.beside(difference.unchanged(), difference.table());
    }
    String sameKey = range.narrowing(key.condition(flow.dialect(), "t", "s"));
    List<String> overwritten =
        difference.changedColumns(session).stream().filter(updated::contains).toList();
    long ignored = overwritten.isEmpty() ? difference.changed() : 0;
    String isWritten = ignored > 0 ? Difference.ADDED : "not " + Difference.GONE;
    String isRemoved = ignored > 0 ? Difference.GONE : "not " + Difference.ADDED;
    Relation removed =
        needsOldRows && difference.changed() - ignored + difference.gone() > 0
            ? difference.oldRows(isRemoved, into.storedColumns())
            : null;
    if (removed != null) {
      totals.ifPresent(kept -> kept.remove(removed));
    }
    if (difference.gone() > 0) {
      Relation gone = difference.rows(Difference.GONE);
      guard.check(flow, gone, into.table());
      into.archive(flow, storedLike(gone, range), into.storedColumns());
      session.execute(new Delete(into.table(), gone, sameKey));
    }
    long changed = 0;
    if (!overwritten.isEmpty()) {
      changed =
          session.write(
              Update.copying(
                  into.table(), overwritten, difference.rows(Difference.CHANGED), sameKey));
    }
    long inserted =
        difference.added() > 0 ? into.insert(flow, difference.rows(Difference.ADDED)) : 0;
    boolean isAsGiven = changed == 0 || updated.equals(values);
    Relation written = difference.rows(isWritten);
    if (!isAsGiven || needsStoredForm) {
      written =
          session
              .keep(
                  "new",
                  storedLike(written, KeyRange.reachedBy(session, written, key, Scope.nothing())))
              .rows();
    }
    return new Merged(
        inserted,
        changed,
        difference.gone(),
        difference.unchanged(),
        ignored,
        isAsGiven && difference.unchanged() + ignored == 0 ? null : written,
        into.isWatched() ? new Changes.Some(written, removed) : Changes.EVERYTHING);
  }

  private Merged append(Relation rows) {
    Relation added = into.isWatched() ? flow.session().keep("added", rows).rows() : rows;
    long inserted = into.insert(flow, added);
    Changes changes =
        into.isWatched()
            ? new Changes.Some(Relations.project(added, into.columns()), null)
            : Changes.EVERYTHING;
    return inserted == 0 ? Merged.NOTHING : new Merged(inserted, 0, 0, changes);
  }

  private Relation storedLike(Relation rows, KeyRange range) {
    return new Scope.Groups(rows, key).within(flow.dialect(), range.within(into.stored()));
  }
}
