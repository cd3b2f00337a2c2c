package dev.starloom.source.typing;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.engine.sql.Sql.quote;
import static dev.starloom.source.typing.ParsedRows.CELLS;
import static dev.starloom.source.typing.ParsedRows.FAULT;
import static dev.starloom.source.typing.ParsedRows.FILE_NO;
import static dev.starloom.source.typing.ParsedRows.LINE;
import static dev.starloom.source.typing.ParsedRows.UNFIT;
import static dev.starloom.source.typing.RowTyping.BROKEN_RULE;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Sql;
import dev.starloom.project.spec.Source;
import dev.starloom.project.spec.SourceKind;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The SQL that gives each rejected row its place and its reason in words. One of a masked source
 * keeps no text, since the value to mask may have slipped into any of its cells.
 */
public record RejectReasons(
    ReadContext context, RawRows rawRows, RowRules rules, List<RowRules.RejectRule> rejectRules) {

  private static final int LONGEST_QUOTED = 80;

  Relation of(Relation bad) {
    Optional<Relation> raw = isMasked() ? Optional.empty() : rawRows.rawText(bad);
    return query(
        """
        select %s as file, %s::bigint as line, (%s)::varchar as cell, (%s)[__blamed] as column_name,
          (%s) || (%s) as reason, replace(%s, chr(0), '\\0') as raw, %s as cells
        from (select * replace (string_split(__cells, chr(0)) as __cells), %s as __blamed from %s) as r %s
        """,
        rules.fileName(),
        LINE,
        rawRows.cellReference("__blamed"),
        context.columnNames().stream().map(Sql::literal).toList(),
        cause(),
        whose(),
        isMasked() ? checksum() : raw.isPresent() ? "__raw" : asCsv(),
        asJson(),
        blamedColumn(),
        bad,
        raw.map(text -> "left join " + text + " as t using (" + FILE_NO + ", " + LINE + ")")
            .orElse(""));
  }

  private boolean isMasked() {
    return !context.masking().isNone();
  }

  /**
   * Without a key, a full source knows its last read's rejects only by this. It is too short to
   * find a value by.
   */
  private String checksum() {
    return context.source().key().isEmpty() && !context.source().isDelta()
        ? "'checksum ' || left(md5(" + asCsv() + "), 6)"
        : "''";
  }

  private String blamedColumn() {
    String byRule =
        rejectRules.stream()
            .map(
                each ->
                    each.column() == null
                        ? "null"
                        : "" + (context.columnNames().indexOf(each.column()) + 1))
            .collect(joining(", ", "([", "]::int[])[greatest(" + BROKEN_RULE + ", 0)]"));
    return "case when " + FAULT + " is null then coalesce(" + UNFIT + ", " + byRule + ") end";
  }

  private String cause() {
    StringBuilder cause =
        new StringBuilder(
            "case when %s is not null then %1$s when %s is not null then %s[%2$s] || ' ' || %s || %s"
                .formatted(
                    FAULT,
                    UNFIT,
                    context.columnNames().stream().map(Sql::literal).toList(),
                    isMasked()
                        ? "''"
                        : "'\"' || left(%s[%s], %d) || '\" '"
                            .formatted(CELLS, UNFIT, LONGEST_QUOTED),
                    ParsedRows.REASON));
    for (int i = 0; i < rejectRules.size(); i++) {
      cause.append(
          " when "
              + BROKEN_RULE
              + " = "
              + (i + 1)
              + " then "
              + literal(rejectRules.get(i).reason()));
    }
    cause.append(
        " when "
            + BROKEN_RULE
            + " = "
            + RowTyping.TOTALS
            + " then 'the row is the total of the rows above it'");
    cause.append(
        " when "
            + BROKEN_RULE
            + " = "
            + RowTyping.COLLISION
            + " then 'the key comes with two instants that are too close to be stored apart'");
    return cause
        + " else "
        + literal(
            "the key comes with conflicting values"
                + (context.source().isDated() ? " at one time" : ""))
        + " end";
  }

  /** Whether a stored reject's key was read for certain, which only its reason tells. */
  public static boolean knowsKey(String reason, Source source) {
    return reason.contains(" (" + source.key().get(0) + " = ");
  }

  /** The key's value, where it is known. */
  private String whose() {
    List<String> key = context.source().key();
    // A database's row has no line to be found by, and its columns cannot slip.
    if (key.isEmpty()
        || (isMasked() && !(context.source().kind() instanceof SourceKind.FromDatabase))) {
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
    return IntStream.range(0, context.columnNames().size())
        .mapToObj(
            i ->
                (isMasked() ? "%s, null" : "%s, coalesce(%s::varchar, %s)")
                    .formatted(
                        literal(context.columnNames().get(i)),
                        quote(context.columnNames().get(i)),
                        "nullif(" + CELLS + "[" + (i + 1) + "], '')"))
        .collect(joining(", ", "json_object(", ")::varchar"));
  }

  private String asCsv() {
    return "array_to_string(list_transform(coalesce("
        + CELLS
        + ", "
        + context.columnNames().stream().map(name -> quote(name) + "::varchar").toList()
        + "), lambda c: case when regexp_matches(c, '[\",\\n\\r]') then '\"' || replace(c, '\"', '\"\"') || '\"' else coalesce(c, '') end), ',')";
  }
}
