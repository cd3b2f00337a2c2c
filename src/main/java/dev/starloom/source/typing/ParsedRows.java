package dev.starloom.source.typing;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.noneNull;
import static dev.starloom.engine.sql.Sql.quote;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.Row;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Relation;
import dev.starloom.project.spec.Source;
import dev.starloom.source.scratch.ScratchCsv;
import dev.starloom.source.scratch.ScratchParquetWriter;
import dev.starloom.source.text.DelimitedText;
import dev.starloom.source.text.ParallelParser;
import dev.starloom.source.text.ParseRules;
import dev.starloom.source.text.ParseSummary;
import dev.starloom.source.text.ParsedColumn;
import dev.starloom.source.value.ColumnFormat;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * All of a read's rows with their values, before the source's rules are applied to them.
 *
 * @param rows the source's columns, those named below, and {@link Markers#NUMBER}, which counts the
 *     rows that {@link #IS_READ} is true of from 1
 * @param unread how many rows have a fault or an unfit cell
 * @param withNulls includes the key's columns that have a NULL, and all that have one if cells were
 *     parsed
 * @param hasDistinctKeys whether it is known already that no key repeats
 * @param mayHaveTotals false if no row has the label of a line of totals
 */
public record ParsedRows(
    Relation rows,
    long count,
    long unread,
    Set<String> withNulls,
    boolean hasDistinctKeys,
    boolean mayHaveTotals) {
  /** The row's place in {@link RawRows#files}, from 0. */
  public static final String FILE_NO = "__file_no";

  /** Where the row starts, or NULL if that has no meaning. */
  public static final String LINE = "__line";

  // These are the ParsedColumns of the same names.
  public static final String FAULT = "__fault";
  public static final String UNFIT = "__unfit";
  public static final String REASON = "__reason";
  public static final String CELLS = "__cells";
  public static final String LOST_DIGITS = "__lost_digits";

  /** SQL for whether a row has neither a fault nor an unfit cell. */
  public static final String IS_READ = "(" + FAULT + " is null and " + UNFIT + " is null)";

  /** How often a read starts again as soon as its first rows show another format. */
  private static final int EARLY_RESTARTS = 3;

  /**
   * Parses raw rows. If their values show another format than the one that they were read in, they
   * are read again.
   */
  public static ParsedRows of(ReadContext context, RawRows rawRows) {
    Path file = context.scratchFile(".parquet");
    try {
      List<DelimitedText> texts = rawRows.texts();
      ColumnFormats formats = new ColumnFormats(context, rawRows);
      for (int pass = 0; ; pass++) {
        boolean mayStop = pass < EARLY_RESTARTS;
        ParseRules rules = rulesOf(context, rawRows, formats.current());
        ParseSummary summary = new ParseSummary(rules.names().size(), grainOf(context));
        ParallelParser parser =
            new ParallelParser(
                texts,
                rules,
                context.scratch().context(),
                summary,
                soFar -> mayStop && formats.revise(soFar.tallies()));
        if (parser.writeTo(file) && !formats.revise(summary.tallies())) {
          formats.settle(summary.tallies());
          summary.tallies().forEach(context.inexactTimes()::add);
          return in(context, file, rules, summary, rawRows.files().isEmpty());
        }
      }
    } catch (IOException e) {
      throw JdbcSession.failure(e);
    }
  }

  /** The columns that identify a change; none if one is a double, whose zeros differ in bits. */
  private static List<Integer> grainOf(ReadContext context) {
    Source source = context.source();
    List<String> grain =
        Stream.concat(source.key().stream(), Stream.ofNullable(source.changedAt())).toList();
    if (source.key().isEmpty() || !context.columnNames().containsAll(grain)) {
      return List.of();
    }
    boolean hasDouble =
        Column.pick(context.columns(), grain).stream()
            .anyMatch(column -> column.type().equals(ColumnType.DOUBLE));
    return hasDouble ? List.of() : grain.stream().map(context.columnNames()::indexOf).toList();
  }

  /** The rules under which a source's cells are parsed in these formats. */
  public static ParseRules rulesOf(
      ReadContext context, RawRows rawRows, List<ColumnFormat> formats) {
    Source source = context.source();
    List<String> names = context.columnNames();
    Set<String> grain = new HashSet<>(source.key());
    Optional.ofNullable(source.changedAt()).ifPresent(grain::add);
    return new ParseRules(
        names,
        formats,
        Set.copyOf(new RowRules(context, rawRows).essentialColumns()),
        grain,
        rawRows.files(),
        rawRows.folderValues(),
        context.clock(),
        context.masking());
  }

  private static ParsedRows in(
      ReadContext context, Path file, ParseRules rules, ParseSummary summary, boolean lacksLines) {
    List<String> values = new ArrayList<>();
    Set<String> withNulls = new HashSet<>();
    for (int i = 0; i < rules.names().size(); i++) {
      String name = rules.names().get(i);
      values.add(
          ScratchParquetWriter.nameOf(i)
              + "::"
              + rules.formats().get(i).type()
              + " as "
              + quote(name));
      if (summary.hasNulls(i)) {
        withNulls.add(name);
      }
    }
    Function<ParsedColumn, String> stored =
        column -> ScratchParquetWriter.nameOf(rules.numberOf(column));
    values.add("coalesce(" + stored.apply(ParsedColumn.FILE_NO) + ", 0)::int as " + FILE_NO);
    values.add((lacksLines ? "null::bigint" : stored.apply(ParsedColumn.LINE)) + " as " + LINE);
    values.add(stored.apply(ParsedColumn.FAULT) + " as " + FAULT);
    values.add(stored.apply(ParsedColumn.UNFIT) + " as " + UNFIT);
    values.add(stored.apply(ParsedColumn.REASON) + " as " + REASON);
    values.add(stored.apply(ParsedColumn.CELLS) + " as " + CELLS);
    values.add(stored.apply(ParsedColumn.LOST_DIGITS) + " as " + LOST_DIGITS);
    String skipped =
        summary.unread() == 0
            ? ""
            : " - coalesce(" + stored.apply(ParsedColumn.UNREAD_BEFORE) + ", 0)";
    values.add("file_row_number + 1" + skipped + " as " + Markers.NUMBER);
    Relation rows =
        query(
            "select %s from read_parquet(%s, hive_partitioning = false)",
            String.join(", ", values), ScratchCsv.pathListSql(List.of(file)));
    return new ParsedRows(
        rows,
        summary.rows(),
        summary.unread(),
        withNulls,
        summary.hasDistinctKeys(),
        new TotalRows(context).mayBeAmong(summary));
  }

  /**
   * Rows that need no parsing, if a condition holds for all of them.
   *
   * @param rows with the source's columns, {@link #FILE_NO}, {@link #LINE} and {@link
   *     Markers#NUMBER}
   */
  public static Optional<ParsedRows> ofValues(
      ReadContext context, Relation rows, String isValue, long count) {
    List<String> key = context.source().key();
    Row survey =
        context
            .session()
            .rows(
                query(
                    "select count(*) filter (%s), count(*) filter (%s), count(*) filter (%s) from %s as r",
                    isValue, noneNull("r", key), new TotalRows(context).isLabelled(), rows))
            .get(0);
    Relation all =
        query(
            "select *, null::varchar as %s, null::bigint as %s, null::varchar as %s, null::varchar as %s, null::bigint as %s from %s",
            FAULT, UNFIT, REASON, CELLS, LOST_DIGITS, rows);
    Set<String> withNulls = survey.number(1) == count ? Set.of() : Set.copyOf(key);
    return survey.number(0) == count
        ? Optional.of(
            new ParsedRows(
                all, count, 0, withNulls, /* hasDistinctKeys= */ false, survey.number(2) > 0))
        : Optional.empty();
  }
}
