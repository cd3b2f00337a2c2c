package dev.starloom.load;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.anyDiffers;
import static dev.starloom.engine.Sql.names;
import static dev.starloom.engine.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Counted;
import dev.starloom.engine.Dialect;
import dev.starloom.engine.Markers;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Session;
import java.util.List;

/**
 * How new rows differ from stored ones with the same key, found in one pass.
 *
 * @param table the new values of added and changed rows, and the old values of gone ones
 */
record Difference(
    Relation table,
    Columns columns,
    ChangeFlags flags,
    long added,
    long changed,
    long gone,
    long unchanged) {
  private static final String SAME = "__change = 0";
  static final String KIND = "__change";
  static final String ADDED = KIND + " = 1";
  static final String CHANGED = KIND + " = 2";
  static final String GONE = KIND + " = 3";

  /**
   * What is taken of the rows.
   *
   * @param all the columns that both sides have
   * @param compared those in which a stored row can differ
   * @param recalled stored columns whose old values are kept too, under {@link #oldOf}
   */
  record Columns(List<String> all, List<String> compared, List<String> recalled) {
    Columns(List<String> all, List<String> compared) {
      this(all, compared, List.of());
    }

    String oldOf(String column) {
      return Markers.PREFIX + "old_" + recalled.indexOf(column);
    }
  }

  /** Compares rows with the stored ones. */
  static Difference find(
      Session session, Relation rows, Relation stored, Scope scope, Match key, Columns taken) {
    List<String> columns = taken.all();
    List<String> compared = taken.compared();
    Dialect dialect = session.dialect();
    ChangeFlags flags = new ChangeFlags(compared);
    boolean findsGone = !(scope instanceof Scope.Nothing);
    // A whole table's unchanged rows are too many to keep, and are counted on the stored side.
    boolean isWhole = scope instanceof Scope.Everything;
    Relation inScope = findsGone ? scope.within(dialect, stored) : stored;
    String differs = anyDiffers("s", "t", compared);
    String values =
        columns.stream()
            .map(
                column ->
                    findsGone
                        ? "case when s.__sent then "
                            + quote("s", column)
                            + " else "
                            + quote("t", column)
                            + " end as "
                            + quote(column)
                        : quote("s", column))
            .collect(joining(", "));
    Counted found =
        session.keep(
            "difference",
            query(
                """
                select %s, case when t.__stored is null then 1 when s.__sent is null then 3 when %s then 2 else 0 end as %s
                from (select *, true as __sent from %s as s) as s
                %s join (select *, true as __stored from %s as t) as t on %s
                where %s
                """,
                values
                    + flags.selected("s", "t")
                    + taken.recalled().stream()
                        .map(column -> ", " + quote("t", column) + " as " + taken.oldOf(column))
                        .collect(joining()),
                differs,
                KIND,
                rows,
                findsGone ? "full" : "left",
                inScope,
                key.condition(dialect, "s", "t"),
                isWhole ? "t.__stored is null or s.__sent is null or " + differs : "true"));
    List<Long> counts =
        found.isEmpty()
            ? List.of(0L, 0L, 0L, 0L)
            : session.counts(found.rows(), List.of(ADDED, CHANGED, GONE, SAME));
    return new Difference(
        isWhole ? found.rows() : Relations.where(found.rows(), "not " + SAME),
        taken,
        flags,
        counts.get(0),
        counts.get(1),
        counts.get(2),
        isWhole ? session.count(inScope) - counts.get(1) - counts.get(2) : counts.get(3));
  }

  long size() {
    return added + changed + gone;
  }

  boolean isEmpty() {
    return size() == 0;
  }

  List<String> changedColumns(Session session) {
    return changed == 0 ? List.of() : flags.raisedIn(session, Relations.where(table, CHANGED));
  }

  /** Changed or gone rows as they were stored; each column is recalled, or in the key. */
  Relation oldRows(String kind, List<String> wanted) {
    return query(
        "select %s from %s as d where %s",
        wanted.stream()
            .map(
                column ->
                    (columns.recalled().contains(column) ? columns.oldOf(column) + " as " : "")
                        + quote(column))
            .collect(joining(", ")),
        table,
        kind);
  }

  Relation rows(String kind) {
    return query("select %s from %s as d where %s", names(columns.all()), table, kind);
  }
}
