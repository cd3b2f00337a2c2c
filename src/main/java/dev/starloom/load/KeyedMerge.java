package dev.starloom.load;

import dev.starloom.engine.Relation;
import dev.starloom.engine.Session;
import dev.starloom.engine.Statement.Delete;
import dev.starloom.engine.Statement.Update;
import java.util.List;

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
    Difference difference =
        Difference.find(
            session,
            rows,
            range.within(into.table()),
            scope,
            key,
            new Difference.Columns(into.columns(), values));
    if (difference.isEmpty()) {
      return Merged.NOTHING.beside(difference.unchanged());
    }
    String sameKey = range.narrowing(key.condition(flow.dialect(), "t", "s"));
    boolean removesAny = difference.changed() + difference.gone() > 0;
    Relation removed =
        into.isWatched() && removesAny
            ? session
                .keep("old", storedLike(difference.rows("not " + Difference.ADDED), range))
                .rows()
            : null;
    if (difference.gone() > 0) {
      Relation gone = difference.rows(Difference.GONE);
      guard.check(flow, gone, into.table());
      into.archive(flow, storedLike(gone, range), into.storedColumns());
      session.execute(new Delete(into.table(), gone, sameKey));
    }
    long changed = 0;
    List<String> overwritten =
        difference.changedColumns(session).stream().filter(updated::contains).toList();
    if (!overwritten.isEmpty()) {
      changed =
          session.write(
              Update.copying(
                  into.table(), overwritten, difference.rows(Difference.CHANGED), sameKey));
    }
    long inserted =
        difference.added() > 0 ? into.insert(flow, difference.rows(Difference.ADDED)) : 0;
    Changes changes = Changes.EVERYTHING;
    if (into.isWatched()) {
      Relation written = difference.rows("not " + Difference.GONE);
      boolean isAsStored = into.surrogateKey() == null && updated.equals(values);
      changes =
          new Changes.Some(
              isAsStored
                  ? written
                  : session
                      .keep(
                          "new",
                          storedLike(
                              written, KeyRange.reachedBy(session, written, key, Scope.nothing())))
                      .rows(),
              removed);
    }
    return new Merged(
        inserted,
        changed,
        difference.gone(),
        difference.unchanged(),
        overwritten.isEmpty() ? difference.changed() : 0,
        changes);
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
