package dev.starloom.load;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.and;
import static dev.starloom.engine.Sql.anyNull;
import static dev.starloom.engine.Sql.equalOn;
import static dev.starloom.engine.Sql.literal;
import static dev.starloom.engine.Sql.names;
import static dev.starloom.engine.Sql.noneNull;
import static dev.starloom.engine.Sql.or;
import static dev.starloom.engine.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Counted;
import dev.starloom.engine.Dialect;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Session;
import dev.starloom.engine.Statement.Update;
import dev.starloom.project.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives rows their surrogate keys, and keeps stored ones right as history changes.
 *
 * @param time the column that picks each version; null for the current ones
 */
record References(Flow flow, List<Link> links, @Nullable String time) {
  /** Storing up to so many rows once more costs less than a pass over a large dimension. */
  private static final long FEW_ROWS = 1_000_000;

  /** Makes sure that every member the rows refer to exists. */
  void admit(Relation rows) {
    links.forEach(link -> link.requireFit(flow, rows));
    links.forEach(link -> link.dimension().admit(flow, link.membersIn(flow.dialect(), rows)));
  }

  /** These columns of the rows, then each link's key. */
  Relation resolve(Relation rows, List<String> columns) {
    return resolve(rows, columns, false);
  }

  private Relation resolve(Relation rows, List<String> columns, boolean skipsUnseen) {
    Dialect dialect = flow.dialect();
    List<String> selected =
        new ArrayList<>(columns.stream().map(column -> quote("r", column)).toList());
    List<String> isSeen = new ArrayList<>();
    StringBuilder joins = new StringBuilder();
    for (int i = 0; i < links.size(); i++) {
      Link link = links.get(i);
      Referable.Pointer pointer =
          link.dimension()
              .pointer(
                  dialect,
                  "d" + i,
                  link.values(dialect, "r"),
                  goesByTime(link) ? "r.__when" : null);
      selected.add(
          "coalesce(" + pointer.key() + ", " + Versions.UNKNOWN + ") as " + quote(link.column()));
      joins.append(pointer.join());
      if (skipsUnseen && infers(link)) {
        isSeen.add(or(List.of(pointer.key() + " is not null", anyNull("r", link.by()))));
      }
    }
    Relation timed =
        time == null ? rows : query("select *, %s as __when from %s as w", timeOf("w"), rows);
    return query(
        "select %s\nfrom %s as r%s%s",
        String.join(", ", selected),
        timed,
        joins,
        isSeen.isEmpty() ? "" : "\nwhere " + and(isSeen));
  }

  /** While each member has one version, time need not be compared. */
  private boolean goesByTime(Link link) {
    return time != null
        && link.isVersioned()
        && (flow.moves(link.dimension().name()).isPresent()
            || flow.session()
                .hasRows(Relations.where(link.dimension().table(), "not " + Versions.IS_CURRENT)));
  }

  private static boolean infers(Link link) {
    return link.dimension() instanceof DimensionTarget;
  }

  /**
   * Fills an empty table. Rows whose members are known go straight in, so that looking for unseen
   * members costs a second pass only if there are some.
   */
  long insertFirst(Destination into, Counted rows, List<String> columns) {
    Dialect dialect = flow.dialect();
    admitUninferred(rows.rows());
    long inserted = into.insert(flow, resolve(rows.rows(), columns, true));
    if (inserted == rows.countIn(flow.session())) {
      return inserted;
    }
    List<String> isUnseen =
        links.stream()
            .filter(References::infers)
            .map(
                link ->
                    "("
                        + noneNull(Relations.OUTER, link.by())
                        + " and not "
                        + Relations.exists(
                            link.dimension().table(), link.pairs(dialect, Relations.OUTER, "o"))
                        + ")")
            .toList();
    Relation rest =
        flow.session().keep("unseen", Relations.whereOuter(rows.rows(), or(isUnseen))).rows();
    admit(rest);
    return inserted + into.insert(flow, resolve(rest, columns));
  }

  /**
   * Admits and resolves. A night's members are usually all known, so its rows are resolved first,
   * and only a shortfall costs a pass over each dimension.
   */
  Relation admitAndResolve(Counted rows, List<String> columns) {
    if (rows.count() > 0
        && rows.count() <= FEW_ROWS
        && links.stream().anyMatch(References::infers)) {
      admitUninferred(rows.rows());
      Counted known = flow.session().keep("resolved", resolve(rows.rows(), columns, true));
      if (known.count() == rows.count()) {
        return known.rows();
      }
    }
    admit(rows.rows());
    return resolve(rows.rows(), columns);
  }

  private void admitUninferred(Relation rows) {
    links.stream().filter(References::infers).forEach(link -> link.requireFit(flow, rows));
    new References(flow, links.stream().filter(link -> !infers(link)).toList(), time).admit(rows);
  }

  /** Moves stored rows to the versions that now hold at their time. */
  void repoint(Destination stored) {
    for (Link link : links) {
      flow.moves(link.dimension().name())
          .ifPresent(moves -> repoint(stored, link, withInferred(stored, link, moves)));
    }
  }

  /**
   * A withdrawn member that stored rows refer to is inferred, as if its source had never sent it.
   */
  private Moves withInferred(Destination stored, Link link, Moves moves) {
    if (!moves.hasWithdrawals()) {
      return moves;
    }
    Referable dimension = link.dimension();
    List<String> key = Column.namesOf(dimension.key());
    String isReferredTo =
        Relations.exists(
            stored.table(),
            quote("o", link.column()) + " = " + quote(Relations.OUTER, Moves.OLD_KEY));
    Relation withdrawn =
        flow.session()
            .keep(
                "withdrawn",
                Relations.whereOuter(moves.rows(), Moves.NEW_KEY + " is null and " + isReferredTo))
            .rows();
    dimension.admit(flow, withdrawn);
    Relation toInferred =
        query(
            "select %s, m.%s, %s, m.valid_from, m.valid_to from %s as m join %s as d on %s",
            names("m", key),
            Moves.OLD_KEY,
            quote("d", dimension.surrogateKey()),
            withdrawn,
            dimension.table(),
            equalOn("m", "d", key));
    return Moves.between(
        Relations.union(
            List.of(Relations.where(moves.rows(), Moves.NEW_KEY + " is not null"), toInferred)),
        moves.earliest());
  }

  private void repoint(Destination stored, Link link, Moves moves) {
    String condition =
        quote("t", link.column())
            + " = s."
            + Moves.OLD_KEY
            + " and "
            + Versions.holdsAt("s", timeOf("t"));
    if (time != null && moves.earliest().isAfter(Versions.FIRST_MOMENT)) {
      // Stated outright, so that the engine can skip all the older rows.
      String isRecent =
          "(%1$s >= %2$s or %1$s is null)"
              .formatted(quote("t", time), literal(moves.earliest().toLocalDate()));
      if (flow.dialect().needsJoinsNarrowed()
          && !flow.session()
              .hasRows(
                  query("select 1 as found from %s as t where %s", stored.table(), isRecent))) {
        return;
      }
      condition += " and " + isRecent;
    }
    Session session = flow.session();
    Changes changes = Changes.EVERYTHING;
    if (stored.isWatched()) {
      Relation moved =
          session
              .keep(
                  "moved",
                  query(
                      "select t.*, s.%s from %s as t join %s as s on %s",
                      Moves.NEW_KEY, stored.table(), moves.rows(), condition))
              .rows();
      String after =
          stored.storedColumns().stream()
              .map(
                  column ->
                      (column.equals(link.column()) ? Moves.NEW_KEY + " as " : "") + quote(column))
              .collect(joining(", "));
      changes =
          new Changes.Some(
              query("select %s from %s as m", after, moved),
              Relations.project(moved, stored.storedColumns()));
    }
    long count =
        session.write(
            new Update(
                stored.table(),
                Map.of(link.column(), "s." + Moves.NEW_KEY),
                moves.rows(),
                condition));
    if (count > 0) {
      flow.tally(stored.owner())
          .note(count, "row re-pointed to another version of " + link.dimension().name());
      flow.handOn(stored.owner(), changes);
    }
  }

  private String timeOf(String alias) {
    return time == null ? Versions.LATEST : Versions.clamped(flow.dialect(), quote(alias, time));
  }
}
