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
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Types an input that has something wrong or unusual, and sets each bad row aside with its cause.
 */
final class RejectingPass {
  /** The number, from 1, of the first column whose cell is unfit. */
  static final String UNFIT = "__unfit";

  /** Every cell's text, in rows that have an unfit one or a fault. */
  static final String CELLS = "__cells";

  /** The number of the first rule that the row breaks, or 0 for a conflict. */
  static final String BREACH = "__breach";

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

  Typed run() {
    Relation cells = cleaned(input.located());
    Spellings spellings = Spellings.ofAll(job, input, cells);
    List<Conversion> conversions =
        job.columns().stream().map(each -> new Conversion(job, input, each, spellings)).toList();
    Table rows = job.store("rows", judged(converted(cells, conversions)));
    spellings.remember();
    long read = job.session().count(rows);
    Optional<Table> repeated = markConflicts(rows);

    String isBad =
        "(" + FAULT + " is not null or " + UNFIT + " is not null or " + BREACH + " is not null)";
    Table bad = job.store("bad", query("select * from %s where %s", rows, isBad));
    long rejected = job.session().execute(new Statement.Delete(rows, isBad));
    job.session()
        .execute(
            Stream.of(FILE_NO, LINE, FAULT, UNFIT, CELLS, BREACH)
                .map(column -> "alter table " + rows + " drop column " + column)
                .collect(joining("; ")));
    long kept = read - rejected - repeated.map(keys -> copies.merge(rows, keys)).orElse(0L);
    if (rejected == 0) {
      return new Typed(rows, kept, read, null, null, 0, false);
    }
    Table rejects =
        job.store("rejects", new Rejects(job, input, rules, conversions, breaches).of(bad));
    List<String> key = job.source().key();
    Table keys =
        key.isEmpty()
            ? null
            : job.store(
                "rejected_keys",
                query("select distinct %s from %s as r where %s", names(key), bad, hasKey()));
    boolean hasUnreadableKey =
        !key.isEmpty()
            && job.session().first(query("from %s as r where not (%s)", bad, hasKey())).isPresent();
    job.drop(bad);
    return new Typed(rows, kept, read, keys, rejects, rejected, hasUnreadableKey);
  }

  /** In a ragged row, no field is known to be the key. */
  private String hasKey() {
    return FAULT + " is null and " + noneNull("r", job.source().key());
  }

  private Relation cleaned(Relation cells) {
    return query(
        "select * replace (%s) from (select * replace (%s) from %s)",
        replacing(Input.Form.TYPED, false, cell -> Cells.withoutNulls(cell, job.source().nulls())),
        replacing(Input.Form.WRITTEN, true, Cells::clean),
        cells);
  }

  private String replacing(Input.Form form, boolean isForm, UnaryOperator<String> change) {
    return job.names().stream()
        .map(
            name ->
                ((input.formOf(name) == form) == isForm ? change.apply(quote(name)) : quote(name))
                    + " as "
                    + quote(name))
        .collect(joining(", "));
  }

  /** Each column's value under its name, and its cell as {@code __cell_N}. */
  private Relation converted(Relation cells, List<Conversion> conversions) {
    List<String> list = new ArrayList<>();
    for (int i = 0; i < conversions.size(); i++) {
      String name = quote(job.names().get(i));
      list.add(name + " as __cell_" + i);
      list.add(conversions.get(i).ofAnyCell() + " as " + name);
    }
    return query(
        "select %s, %s, %s, %s from %s", String.join(", ", list), FILE_NO, LINE, FAULT, cells);
  }

  private Relation judged(Relation converted) {
    StringBuilder unfit = new StringBuilder("case");
    List<String> cells = new ArrayList<>();
    for (int i = 0; i < job.names().size(); i++) {
      String name = job.names().get(i);
      unfit
          .append(" when ")
          .append(quote(name))
          .append(" is null and __cell_")
          .append(i)
          .append(" is not null");
      unfit.append(rules.isEssential(name) ? "" : " and not " + Markers.DELETED);
      unfit.append(" then ").append(i + 1);
      cells.add("__cell_" + i + "::varchar");
    }
    String isUnread = FAULT + " is not null or " + UNFIT + " is not null";
    String breach =
        IntStream.range(0, breaches.size())
            .mapToObj(i -> " when " + breaches.get(i).condition() + " then " + (i + 1))
            .collect(joining());
    return query(
        """
        select %s, %s, %s, %s, %s, case when %s then [%s] end as %s,
          case when %s then null::int %s end as %s
        from (select *, %s end as %s from (select *%s from %s))
        where %s is not null or %s
        """,
        names(rules.stored()),
        FILE_NO,
        LINE,
        FAULT,
        UNFIT,
        isUnread,
        String.join(", ", cells),
        CELLS,
        isUnread,
        breach,
        BREACH,
        unfit,
        UNFIT,
        rules.markerList(),
        converted,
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
    List<String> compared = new ArrayList<>(rules.stored());
    compared.add(UNFIT);
    job.session()
        .execute(
            new Statement.Update(
                rows,
                Map.of(BREACH, "0"),
                copies.conflicts(keyed, repeated, compared),
                equalOn("t", "s", copies.scope()) + " and t." + BREACH + " is null"));
    return Optional.of(repeated);
  }
}
