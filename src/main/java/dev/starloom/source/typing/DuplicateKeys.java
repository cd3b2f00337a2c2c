package dev.starloom.source.typing;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.equalOn;
import static dev.starloom.engine.sql.Sql.names;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Row;
import dev.starloom.engine.sql.FeedFiles;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import java.util.ArrayList;
import java.util.List;

/** Rows that share a key: copies, corrections and conflicts. */
public final class DuplicateKeys {
  /** Below this, one statement that does everything beats two that each do less. */
  private static final long FEW_ROWS = 50_000;

  private static final int MOST_BITS_PER_ROW = 64;

  static final String IS_OUTDATED = "__is_outdated";

  private final ReadContext context;
  private final RowRules rules;

  public DuplicateKeys(ReadContext context, RowRules rules) {
    this.context = context;
    this.rules = rules;
  }

  /** The columns within which rows must agree. A feed's later file corrects an earlier one. */
  public List<String> scope() {
    List<String> scope = new ArrayList<>(rules.grain());
    if (context.source().tracksFiles()) {
      scope.add(Markers.FILE);
    }
    return scope;
  }

  /** Whether any of at most so many rows may share a key. */
  boolean mayExist(Relation rows, long atMost) {
    List<String> grain = rules.grain();
    if (grain.isEmpty() || atMost < 2) {
      return false;
    }
    // Quicker than counting each key's rows.
    Relation repeats =
        query("select count(*) <> count(distinct hash(%s)) from %s", names(grain), rows);
    if (atMost > FEW_ROWS && rules.isGrainOneNumber()) {
      Row range =
          context
              .session()
              .rows(query("select min(%s), max(%1$s) from %s", names(grain), rows))
              .get(0);
      if (range.get(0) != null
          && (double) range.number(1) - (double) range.number(0)
              < Math.min(1e9, (double) atMost * MOST_BITS_PER_ROW) - 4096) {
        repeats =
            query(
                "select count(*) <> bit_count(bitstring_agg(%s, %s, %s)) from %s",
                names(grain), range.text(0), range.text(1), rows);
      }
    }
    return context.session().rows(repeats).get(0).isTrue(0);
  }

  /** Those of the repeated keys that stand for different times, too close to be stored apart. */
  Relation collisions(Relation rows, Table repeated) {
    return query(
        "select %s from %s as r semi join %s as k using (%1$s) group by all having count(distinct coalesce(%s, 0)) > 1",
        names(rules.grain()), rows, repeated, ParsedRows.LOST_DIGITS);
  }

  /** The keys that have several rows. */
  Table repeatedKeys(Relation rows) {
    String grain = names(rules.grain());
    return context.store(
        "repeated", query("select %s from %s group by all having count(*) > 1", grain, rows));
  }

  /**
   * The rows of repeated keys, and whether {@code keep_latest} prefers another, as {@link
   * #IS_OUTDATED}. A row whose place in that order cannot be read might be the latest.
   */
  Relation ranked(Relation rows, Table repeated) {
    String order =
        context.source().keepLatest().stream()
            .map(
                column ->
                    "(%s is not null and %s is null) desc, %2$s desc nulls last"
                        .formatted(ParsedRows.UNFIT, quote(column)))
            .collect(joining(", "));
    return query(
        "select *, rank() over (partition by %s order by %s) > 1 as %s from %s as r semi join %s as k using (%s)",
        names(scope()), order, IS_OUTDATED, rows, repeated, names(rules.grain()));
  }

  /** The {@link #scope}s whose rows differ in any of the columns. */
  Relation conflicts(Relation rows, Table repeated, List<String> compared) {
    return query(
        """
        select %s from (select distinct %s from %s as r semi join %s as k using (%s))
        group by all having count(*) > 1
        """,
        names(scope()), names(compared), rows, repeated, names(rules.grain()));
  }

  /** Leaves one row per key, touching only the keys that have more. */
  DroppedDuplicates merge(Table rows, Table repeated) {
    List<String> grain = rules.grain();
    Relation copies =
        query("select * from %s as r semi join %s as k using (%s)", rows, repeated, names(grain));
    Relation perFile =
        query("select %1$s, count(*) as __rows from %2$s group by %1$s", names(scope()), copies);
    List<Long> counts =
        context
            .session()
            .totals(
                query(
                    "select sum(__rows - 1) as copies, count(*) - 1 as superseded from %s group by %s",
                    perFile, names(grain)),
                List.of("sum(copies)", "sum(superseded)"));
    Table corrected = null;
    if (context.source().tracksFiles()) {
      Table ranked =
          context.store(
              "ranked",
              context
                  .feed()
                  .withLatestMarked(copies, grain, rules.precedenceIn(context.session())));
      copies =
          query(
              "select %s from %s where %s",
              names(rules.storedColumns()), ranked, FeedFiles.IS_LATEST);
      if (context.keepsCorrected()) {
        corrected =
            context.store(
                "corrected",
                query(
                    "select %s from %s where not %s",
                    names(rules.storedColumns()), ranked, FeedFiles.IS_LATEST));
      }
    }
    Table chosen =
        context.store("chosen", query("select distinct on (%s) * from %s", names(grain), copies));
    context.session().execute(new Statement.Delete(rows, repeated, equalOn("t", "s", grain)));
    context.session().execute("insert into " + rows + " by name from " + chosen);

    return new DroppedDuplicates(counts.get(0), counts.get(1), corrected);
  }
}
