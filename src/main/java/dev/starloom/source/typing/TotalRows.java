package dev.starloom.source.typing;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.or;
import static dev.starloom.engine.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Relation;
import dev.starloom.engine.Sql;
import dev.starloom.engine.Table;
import dev.starloom.project.Column;
import dev.starloom.project.ColumnType;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds a line of totals under a table, which would double every sum if it were loaded. */
record TotalRows(Job job, Input input) {
  private static final List<String> LABELS =
      List.of(
          "Total",
          "Totals",
          "Grand total",
          "Grand Total",
          "Sum",
          "Summe",
          "Gesamt",
          "Totale",
          "Totaal");

  /** SQL that is true of a row with such a label; empty if no totals could pass for a row. */
  Optional<String> isLabelled() {
    boolean needsNumberAsKey =
        Column.pick(job.columns(), job.source().key()).stream()
            .anyMatch(key -> !key.type().equals(ColumnType.TEXT));
    if (job.source().file() == null
        || needsNumberAsKey
        || columns(ColumnType::isNumber).isEmpty()) {
      return Optional.empty();
    }
    String labels =
        LABELS.stream()
            .flatMap(
                label ->
                    Stream.of(
                        label,
                        label.toUpperCase(Locale.ROOT),
                        label.toLowerCase(Locale.ROOT),
                        label + ":"))
            .distinct()
            .map(Sql::literal)
            .collect(joining(", "));
    return Optional.of(
        or(
            columns(ColumnType.TEXT::equals).stream()
                .map(text -> text + " in (" + labels + ")")
                .toList()));
  }

  boolean mayBeIn(Table rows) {
    return isLabelled()
        .filter(labelled -> job.session().hasRows(query("from %s where %s", rows, labelled)))
        .isPresent();
  }

  /** The file and line of each last row that has the label and the sum of the rows above it. */
  Optional<Relation> in(Table rows) {
    List<String> numbers = columns(ColumnType::isNumber);
    return isLabelled()
        .map(
            labelled ->
                query(
                    """
                    select r.%s, r.%s from (from %s where %s) as r join (
                      select %1$s, max(%2$s) as %2$s, %s from %s where %s is null and %s group by %1$s) as s using (%1$s, %2$s)
                    where %s
                    """,
                    Input.FILE_NO,
                    Input.LINE,
                    rows,
                    labelled,
                    numbers.stream()
                        .map(number -> "sum(" + number + "::double) as " + number)
                        .collect(joining(", ")),
                    withKept(rows, numbers),
                    Input.FAULT,
                    or(numbers.stream().map(number -> number + " is not null").toList()),
                    or(
                        numbers.stream()
                            .map(
                                number ->
                                    "abs(s.%s - 2 * r.%1$s::double) < 1e-6 * abs(r.%1$s)"
                                        .formatted(number))
                            .toList())));
  }

  /** One row stands in for all those of a file that a cluster kept. */
  private Relation withKept(Table rows, List<String> numbers) {
    return Remainder.keptOf(input)
        .filter(kept -> mayBeIn(rows))
        .<Relation>map(
            kept -> query("from %s union all by name from %s", rows, kept.totals(numbers)))
        .orElse(rows);
  }

  private List<String> columns(Predicate<ColumnType> kind) {
    return job.columns().stream()
        .filter(column -> kind.test(column.type()))
        .map(column -> quote(column.name()))
        .toList();
  }
}
