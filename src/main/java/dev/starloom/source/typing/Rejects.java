package dev.starloom.source.typing;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.literal;
import static dev.starloom.engine.Sql.quote;
import static dev.starloom.source.typing.Input.FAULT;
import static dev.starloom.source.typing.Input.FILE_NO;
import static dev.starloom.source.typing.Input.LINE;
import static dev.starloom.source.typing.RejectingPass.BREACH;
import static dev.starloom.source.typing.RejectingPass.CELLS;
import static dev.starloom.source.typing.RejectingPass.UNFIT;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Relation;
import dev.starloom.engine.Row;
import dev.starloom.engine.Sql;
import dev.starloom.engine.Table;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Words each refused row's place and cause. */
record Rejects(
    Job job,
    Input input,
    RowRules rules,
    List<Conversion> conversions,
    List<RowRules.Breach> breaches) {
  private static final int LONGEST_QUOTED = 80;

  Relation of(Table bad) {
    Optional<Relation> raw = input.rawText(bad);
    return query(
        """
        select %s as file, %s::bigint as line, (%s)::varchar as cell, (%s)[__blamed] as column_name,
          (%s) || (%s) as reason, replace(%s, chr(0), '\\0') as raw, %s as cells
        from (select *, %s as __blamed from %s) as r %s
        """,
        rules.fileName(),
        LINE,
        input.cellReference("__blamed"),
        job.names().stream().map(Sql::literal).toList(),
        cause(bad),
        whose(),
        raw.isPresent() ? "__raw" : asCsv(),
        asJson(),
        blamedColumn(),
        bad,
        raw.map(text -> "left join " + text + " as t using (" + FILE_NO + ", " + LINE + ")")
            .orElse(""));
  }

  private String blamedColumn() {
    String byBreach =
        breaches.stream()
            .map(
                each ->
                    each.column() == null ? "null" : "" + (job.names().indexOf(each.column()) + 1))
            .collect(joining(", ", "([", "]::int[])[greatest(" + BREACH + ", 0)]"));
    return "case when " + FAULT + " is null then coalesce(" + UNFIT + ", " + byBreach + ") end";
  }

  private String cause(Table bad) {
    StringBuilder cause = new StringBuilder("case when " + FAULT + " is not null then " + FAULT);
    String cell = CELLS + "[" + UNFIT + "]";
    for (Row row :
        job.session()
            .rows(query("select distinct %s from %s where %1$s is not null", UNFIT, bad))) {
      int column = (int) row.number(0) - 1;
      cause.append(
          " when %s = %s then %s || left(%s, %s) || '\" ' || %s"
              .formatted(
                  UNFIT,
                  row.text(0),
                  literal(job.names().get(column) + " \""),
                  Cells.shown(cell),
                  "" + LONGEST_QUOTED,
                  conversions.get(column).complaint(cell)));
    }
    for (int i = 0; i < breaches.size(); i++) {
      cause.append(
          " when " + BREACH + " = " + (i + 1) + " then " + literal(breaches.get(i).reason()));
    }
    cause.append(
        " when "
            + BREACH
            + " = "
            + RejectingPass.TOTALS
            + " then 'the row is the total of the rows above it'");
    cause.append(
        " when "
            + BREACH
            + " = "
            + RejectingPass.COLLISION
            + " then 'the key comes with two instants that are too close to be stored apart in the hour that daylight saving repeats'");
    return cause
        + " else "
        + literal(
            "the key comes with conflicting values"
                + (job.source().isDated() ? " at one time" : ""))
        + " end";
  }

  /** The key's value, where it is known. */
  private String whose() {
    List<String> key = job.source().key();
    if (key.isEmpty()) {
      return "''";
    }
    String values =
        key.stream()
            .map(name -> literal(name + " = ") + " || " + quote(name))
            .collect(joining(" || ', ' || "));
    return "case when "
        + FAULT
        + " is null then coalesce(' (' || "
        + values
        + " || ')', '') else '' end";
  }

  /** Each column's value, or its text where it has none: what a person starts mending from. */
  private String asJson() {
    return IntStream.range(0, job.names().size())
        .mapToObj(
            i ->
                "%s, coalesce(%s::varchar, %s)"
                    .formatted(
                        literal(job.names().get(i)),
                        quote(job.names().get(i)),
                        Cells.shown(CELLS + "[" + (i + 1) + "]")))
        .collect(joining(", ", "json_object(", ")::varchar"));
  }

  private String asCsv() {
    return "array_to_string(list_transform(coalesce("
        + CELLS
        + ", "
        + job.names().stream().map(name -> quote(name) + "::varchar").toList()
        + "), lambda c: case when regexp_matches(c, '[\",\\n\\r]') then '\"' || replace("
        + Cells.shown("c")
        + ", '\"', '\"\"') || '\"' else coalesce("
        + Cells.shown("c")
        + ", '') end), ',')";
  }
}
