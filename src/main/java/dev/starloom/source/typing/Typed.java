package dev.starloom.source.typing;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Markers;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Statement;
import dev.starloom.engine.Table;
import dev.starloom.project.Column;
import dev.starloom.project.ColumnType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of typing.
 *
 * @param hasUnreadableKey whether some rejected row could be that of any key
 */
public record Typed(
    Table rows,
    long rowCount,
    long read,
    @Nullable Table rejectedKeys,
    @Nullable Table rejects,
    long rejected,
    boolean hasUnreadableKey,
    Repeats repeats) {
  /** Rows of which none was rejected. */
  static Typed clean(Table rows, long rowCount, long read, Repeats repeats) {
    return new Typed(rows, rowCount, read, null, null, 0, false, repeats);
  }

  /** Types an input: in one pass if nothing is wrong, else again with care. */
  public static Typed of(Job job, Input input) {
    Spellings spellings = Spellings.ofSample(job, input);
    Typed typed =
        Sieve.apply(job, input, spellings)
            .map(parts -> new SiftedPass(job, input, spellings, parts).run())
            .or(() -> new CleanPass(job, input, spellings).attempt())
            .orElseGet(
                () ->
                    new RejectingPass(job, input).run(OddCells.find(job, input, spellings, null)));
    job.instants().countIn(job, typed.rows());
    return typed;
  }

  /** Just the values of a database's cells, NULL where they are unfit. */
  public static Relation valuesOf(Job job, Input input) {
    Spellings spellings = Spellings.ofSample(job, input);
    return query(
        "select %s from %s",
        job.columns().stream()
            .map(
                each ->
                    new Conversion(job, input, each, spellings).ofAnyCell(quote(each.name()))
                        + " as "
                        + quote(each.name()))
            .collect(joining(", ")),
        input.located());
  }

  /** No rows, in a table of the usual shape. */
  public static Typed none(Job job) {
    List<Column> columns = new ArrayList<>(job.columns());
    if (job.source().hasDeleteEvents()) {
      columns.add(new Column(Markers.DELETED, ColumnType.BOOLEAN));
    }
    if (job.source().isDated()) {
      columns.add(new Column(Markers.AT, ColumnType.TIMESTAMP));
    }
    if (job.source().tracksFiles()) {
      columns.add(new Column(Markers.FILE, ColumnType.TEXT));
    }
    Table rows = job.workbench().newTable("rows");
    job.session().execute(new Statement.CreateTable(rows, columns));
    return clean(rows, 0, 0, Repeats.NONE);
  }
}
