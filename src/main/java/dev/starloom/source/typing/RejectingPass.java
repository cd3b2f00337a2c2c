package dev.starloom.source.typing;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.equalOn;
import static dev.starloom.engine.Sql.names;
import static dev.starloom.engine.Sql.noneNull;
import static dev.starloom.engine.Sql.quote;
import static dev.starloom.source.typing.Input.FAULT;
import static dev.starloom.source.typing.Input.FILE_NO;
import static dev.starloom.source.typing.Input.LINE;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Markers;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Row;
import dev.starloom.engine.Statement;
import dev.starloom.engine.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Types an input that has something wrong or unusual, and sets each bad row aside with its cause.
 */
final class RejectingPass {
  /** The number, from 1, of the first column whose cell is unfit. */
  static final String UNFIT = "__unfit";

  /** Every cell's text, in rows that have an odd one or a fault. */
  static final String CELLS = "__cells";

  /** The number of the first rule that the row breaks, or one of those below. */
  static final String BREACH = "__breach";

  static final int CONFLICT = 0;
  static final int TOTALS = -1;
  static final int COLLISION = -2;

  private final Job job;
  private final Input input;
  private final RowRules rules;
  private final Copies copies;
  private final List<RowRules.Breach> breaches;

  RejectingPass(Job job, Input input) {
    this.job = job;
    this.input = input;
    this.rules = new RowRules(job, input);
    this.copies = new Copies(job, rules);
    this.breaches = Stream.concat(rules.missingKeys().stream(), rules.breaches().stream()).toList();
  }

  Typed run(OddCells odd) {
    return run(odd, job.store("rows", judged(odd)));
  }

  /**
   * Judges the rows that a sieve set aside without those that it took, which are sound by
   * themselves. Empty if the two parts bear on each other: by a key, or because a row may be the
   * total of all.
   */
  Optional<Typed> runBeside(Table usual, OddCells odd) {
    Table rows = job.store("rows", judged(odd.withoutSifted()));
    boolean sharesKey =
        !rules.grain().isEmpty()
            && job.session()
                .hasRows(
                    query(
                        "from %s as u semi join %s as r using (%s)",
                        usual, rows, names(rules.grain())));
    if (sharesKey || new TotalRows(job, input).mayBeIn(rows)) {
      job.drop(rows);
      return Optional.empty();
    }
    return Optional.of(run(odd, rows));
  }

  private Typed run(OddCells odd, Table rows) {
    job.drop(odd.rows());
    new TotalRows(job, input)
        .in(rows)
        .ifPresent(totals -> mark(rows, TOTALS, totals, List.of(FILE_NO, LINE)));
    long read = job.session().count(rows);
    Optional<Table> repeated = markConflicts(rows);

    String isBad =
        "(" + FAULT + " is not null or " + UNFIT + " is not null or " + BREACH + " is not null)";
    Table bad = job.store("bad", query("select * from %s where %s", rows, isBad));
    long rejected = job.session().write(new Statement.Delete(rows, isBad));
    job.session()
        .execute(
            Stream.of(FILE_NO, LINE, FAULT, UNFIT, CELLS, BREACH)
                .map(column -> "alter table " + rows + " drop column " + column)
                .collect(joining("; ")));
    Repeats repeats = repeated.map(keys -> copies.merge(rows, keys)).orElse(Repeats.NONE);
    long kept = read - rejected - repeats.size();
    if (rejected == 0) {
      return Typed.clean(rows, kept, read, repeats);
    }
    Table rejects =
        job.store("rejects", new Rejects(job, input, rules, odd.conversions(), breaches).of(bad));
    List<String> key = job.source().key();
    Table keys =
        key.isEmpty()
            ? null
            : job.store(
                "rejected_keys",
                query("select distinct %s from %s as r where %s", names(key), bad, hasKey()));
    boolean hasUnreadableKey =
        !key.isEmpty()
            && job.session().hasRows(query("from %s as r where not (%s)", bad, hasKey()));
    job.drop(bad);
    return new Typed(rows, kept, read, keys, rejects, rejected, hasUnreadableKey, repeats);
  }

  /** In a ragged row, no field is known to be the key. */
  private String hasKey() {
    return FAULT + " is null and " + noneNull("r", job.source().key());
  }

  private Relation judged(OddCells odd) {
    StringBuilder unfit = new StringBuilder("case when false then null::int");
    for (int i : odd.columns()) {
      String name = job.names().get(i);
      unfit.append(
          " when %s is null and %s is not null%s then %s"
              .formatted(
                  quote(name),
                  OddCells.cellOf(i),
                  rules.isEssential(name) ? "" : " and not " + Markers.DELETED,
                  i + 1));
    }
    String isUnread = FAULT + " is not null or " + UNFIT + " is not null";
    String breach =
        IntStream.range(0, breaches.size())
            .mapToObj(i -> " when " + breaches.get(i).condition() + " then " + (i + 1))
            .collect(joining());
    return query(
        """
        select %s, %s, %s, %s, %s, %s,
          case when %s then null::int %s end as %s
        from (select *, %s end as %s from (select *%s from %s))
        where %s is not null or %s
        """,
        names(rules.stored()),
        FILE_NO,
        LINE,
        FAULT,
        UNFIT,
        CELLS,
        isUnread,
        breach,
        BREACH,
        unfit,
        UNFIT,
        rules.markerList(),
        odd.converted(),
        FAULT,
        rules.isWanted());
  }

  /** Gives the keys that have several rows, if any do. */
  private Optional<Table> markConflicts(Table rows) {
    Relation keyed = query("select * from %s as r where %s", rows, hasKey());
    Row survey =
        job.session().rows(query("select count(*), %s from %s", copies.range(), keyed)).get(0);
    if (!copies.mayExist(keyed, survey)) {
      return Optional.empty();
    }
    Table repeated = copies.repeatedKeys(keyed);
    job.instants()
        .collisions(job, input, repeated)
        .ifPresent(keys -> mark(rows, COLLISION, keys, rules.grain()));
    List<String> compared = new ArrayList<>(rules.stored());
    compared.add(UNFIT);
    mark(rows, CONFLICT, copies.conflicts(keyed, repeated, compared), copies.scope());
    return Optional.of(repeated);
  }

  private void mark(Table rows, int breach, Relation which, List<String> by) {
    job.session()
        .execute(
            new Statement.Update(
                rows,
                Map.of(BREACH, Integer.toString(breach)),
                which,
                equalOn("t", "s", by) + " and t." + BREACH + " is null"));
  }
}
