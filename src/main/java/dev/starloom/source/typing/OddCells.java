package dev.starloom.source.typing;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.names;
import static dev.starloom.engine.Sql.or;
import static dev.starloom.engine.Sql.quote;
import static dev.starloom.source.typing.Input.FAULT;
import static dev.starloom.source.typing.Input.FILE_NO;
import static dev.starloom.source.typing.Input.LINE;
import static dev.starloom.source.typing.RejectingPass.CELLS;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Relation;
import dev.starloom.engine.Row;
import dev.starloom.engine.Table;
import dev.starloom.project.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An input with its usual cells typed, and the text kept of each row that has another kind. Costly
 * work is then done for those rows and columns alone.
 *
 * @param sifted further rows, all usual
 * @param columns the numbers, from 0, of the columns that have an odd cell
 */
record OddCells(
    Job job,
    Input input,
    Table rows,
    @Nullable Relation sifted,
    List<Conversion> conversions,
    List<Integer> columns) {
  private static final int FEW_ROWS = 1_000;

  /** Also settles the spellings. */
  static OddCells find(Job job, Input input, Spellings spellings, Sieve.@Nullable Parts parts) {
    OddCells odd = under(job, input, spellings, parts);
    List<Column> oddColumns = odd.columns().stream().map(job.columns()::get).toList();
    if (spellings.revise(oddColumns, odd.cells(), input)) {
      job.drop(odd.rows());
      odd = under(job, input, spellings, null);
    }
    spellings.remember();
    return odd;
  }

  private static OddCells under(
      Job job, Input input, Spellings spellings, Sieve.@Nullable Parts parts) {
    List<Conversion> conversions =
        job.columns().stream().map(each -> new Conversion(job, input, each, spellings)).toList();
    List<String> values = new ArrayList<>();
    List<String> cells = new ArrayList<>();
    List<String> isOdd = new ArrayList<>(List.of(FAULT + " is not null"));
    List<String> hasOdd = new ArrayList<>();
    for (int i = 0; i < conversions.size(); i++) {
      Conversion conversion = conversions.get(i);
      String name = quote(job.names().get(i));
      values.add(name + " as " + cellOf(i) + ", " + conversion.ofUsualCellOrNull() + " as " + name);
      cells.add(cellOf(i) + "::varchar");
      isOdd.add(name + " is null and " + conversion.hasText(cellOf(i)));
      hasOdd.add("bool_or(" + name + " is null and " + conversion.hasText(textOf(i)) + ")");
    }
    String place = String.join(", ", FILE_NO, LINE, FAULT);
    Table rows =
        job.store(
            "usual",
            query(
                "select %s, %s, case when %s then %s end as %s from (select %s, %s from %s)",
                names(job.names()),
                place,
                or(isOdd),
                cells,
                CELLS,
                String.join(", ", values),
                place,
                parts == null ? input.located() : parts.others()));
    Row found =
        job.session()
            .rows(
                query(
                    "select %s from %s where %s is not null and %s is null",
                    String.join(", ", hasOdd), rows, CELLS, FAULT))
            .get(0);
    return new OddCells(
        job,
        input,
        rows,
        parts == null ? null : parts.usual(),
        conversions,
        IntStream.range(0, conversions.size()).filter(found::isTrue).boxed().toList());
  }

  OddCells withoutSifted() {
    return new OddCells(job, input, rows, null, conversions, columns);
  }

  /** The name of an odd column's cleaned cell in {@link #converted}; NULL in a usual row. */
  static String cellOf(int column) {
    return "__cell_" + column;
  }

  private static String textOf(int column) {
    return CELLS + "[" + (column + 1) + "]";
  }

  /** The odd rows' raw cells in the odd columns, under those columns' names. */
  private Relation cells() {
    return query(
        "select %s%s from %s where %s is not null",
        FAULT,
        columns.stream()
            .map(i -> ", " + textOf(i) + " as " + quote(job.names().get(i)))
            .collect(joining()),
        rows,
        CELLS);
  }

  /** The rows, with every value that its cell allows. */
  Relation converted() {
    return sifted == null
        ? convertedHere()
        : query("from %s union all by name from %s", convertedHere(), sifted);
  }

  private Relation convertedHere() {
    if (columns.isEmpty()) {
      return rows;
    }
    List<Row> few =
        job.session()
            .rows(
                query(
                    "select %s from %s where %s is not null limit %s",
                    columns.stream()
                        .map(i -> conversions.get(i).cleaned(textOf(i)))
                        .collect(joining(", ")),
                    rows,
                    CELLS,
                    FEW_ROWS));
    return query(
        "select * replace (%s) from (select *, %s from %s)",
        columns.stream()
            .map(
                i ->
                    "coalesce(%s, case when %s is not null then %s end) as %1$s"
                        .formatted(quote(job.names().get(i)), cellOf(i), valueOf(i, few)))
            .collect(joining(", ")),
        columns.stream()
            .map(i -> conversions.get(i).cleaned(textOf(i)) + " as " + cellOf(i))
            .collect(joining(", ")),
        rows);
  }

  private String valueOf(int column, List<Row> oddRows) {
    int index = columns.indexOf(column);
    Conversion conversion = conversions.get(column);
    return oddRows.size() == FEW_ROWS
        ? conversion.ofAnyCell(cellOf(column))
        : conversion.ofOneOf(
            oddRows.stream()
                .filter(row -> row.get(index) != null)
                .map(row -> row.text(index))
                .toList(),
            cellOf(column));
  }
}
