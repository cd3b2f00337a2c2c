package dev.starloom.source.typing;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.literal;
import static dev.starloom.engine.Sql.names;
import static dev.starloom.engine.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Relation;
import dev.starloom.engine.Row;
import dev.starloom.project.Column;
import dev.starloom.project.ColumnType;
import dev.starloom.project.Failure;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The spelling of each of a source's columns: stated, remembered, or found in its values. */
final class Spellings {
  private final Job job;
  private final Input input;
  private final Map<String, Spelling> found = new HashMap<>();

  private Spellings(Job job, Input input) {
    this.job = job;
    this.input = input;
  }

  /** What the first rows show. It stands only if every other row then fits it. */
  static Spellings ofSample(Job job, Input input) {
    Spellings spellings = new Spellings(job, input);
    for (Column column : spellings.open()) {
      Evidence evidence = new Evidence(column, input.prefersDecimalPoint());
      input.sample(column.name()).forEach(value -> evidence.add(Cells.trimmed(value), 1));
      evidence.verdict().ifPresent(spelling -> spellings.found.put(column.name(), spelling));
    }
    return spellings;
  }

  /** What all the cells show; fails if they allow two readings. */
  static Spellings ofAll(Job job, Input input, Relation cells) {
    Spellings spellings = new Spellings(job, input);
    List<Column> open = spellings.open();
    if (open.isEmpty()) {
      return spellings;
    }
    List<Evidence> evidence =
        open.stream().map(column -> new Evidence(column, input.prefersDecimalPoint())).toList();
    job.session().stream(
        kinds(open, cells),
        row -> evidence.get((int) row.number(0)).add(row.text(1), row.number(2)));
    for (int i = 0; i < open.size(); i++) {
      String name = open.get(i).name();
      Evidence about = evidence.get(i);
      about.verdict().ifPresent(spelling -> spellings.found.put(name, spelling));
      if (about.undecided().isPresent()) {
        throw spellings.ambiguous(name, about, cells);
      }
    }
    return spellings;
  }

  /** Column number, example and count for each kind of cell, in one scan. */
  private static Relation kinds(List<Column> open, Relation cells) {
    return query(
        """
        select n, min(cell), count(*) from (
          select unnest(range(%s)) as n, unnest([%s]) as cell, unnest([%s]) as kind
          from %s where %s is null)
        where kind <> '' group by n, kind order by 2 desc
        """,
        open.size(),
        names(Column.namesOf(open)),
        open.stream()
            .map(column -> Evidence.kindOf(quote(column.name()), column.type()))
            .collect(joining(", ")),
        cells,
        Input.FAULT);
  }

  private Failure ambiguous(String column, Evidence evidence, Relation cells) {
    Row place =
        job.session()
            .first(
                query(
                    "select %s, %s from %s where %s = %s order by all",
                    Input.FILE_NO,
                    Input.LINE,
                    cells,
                    quote(column),
                    literal(evidence.undecided().orElseThrow())))
            .orElseThrow();
    return Failure.ofWork(
        "AMBIGUOUS_SPELLING",
        input.files().get((int) place.number(0))
            + ", line "
            + place.number(1)
            + ": column "
            + column
            + " of "
            + job.source().name()
            + " "
            + evidence.complaint());
  }

  private List<Column> open() {
    return job.columns().stream()
        .filter(column -> ColumnType.isNumber(column.type()) || ColumnType.isTime(column.type()))
        .filter(column -> input.formOf(column.name()) == Input.Form.WRITTEN)
        .filter(column -> !ColumnType.isTime(column.type()) || job.source().dateFormat() == null)
        .filter(column -> of(column).isEmpty())
        .toList();
  }

  Optional<Spelling> of(Column column) {
    String decimal = input.followsStatedDecimal() ? job.source().decimal() : null;
    if (ColumnType.isNumber(column.type())) {
      if (input.formOf(column.name()) == Input.Form.EXACT || ".".equals(decimal)) {
        return Optional.of(Spelling.POINT);
      }
      if (decimal != null) {
        return Optional.of(Spelling.COMMA);
      }
    }
    return Optional.ofNullable(job.memory().get(entryOf(column)))
        .map(Spelling::valueOf)
        .or(() -> Optional.ofNullable(found.get(column.name())));
  }

  void remember() {
    for (Column column : Column.pick(job.columns(), found.keySet())) {
      job.memory().put(entryOf(column), of(column).orElseThrow().name());
    }
  }

  /** A decimal mark goes with the separator, so a file saved in another locale settles its own. */
  private String entryOf(Column column) {
    String kind =
        ColumnType.isTime(column.type())
            ? "date"
            : input.prefersDecimalPoint() ? "number" : "local-number";
    return "spelling:" + kind + ":" + column.name();
  }
}
