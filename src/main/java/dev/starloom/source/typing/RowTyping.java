package dev.starloom.source.typing;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.equalOn;
import static dev.starloom.engine.sql.Sql.names;
import static dev.starloom.engine.sql.Sql.noneNull;
import static dev.starloom.engine.sql.Sql.or;
import static dev.starloom.engine.sql.Sql.quote;
import static dev.starloom.source.typing.ParsedRows.CELLS;
import static dev.starloom.source.typing.ParsedRows.FAULT;
import static dev.starloom.source.typing.ParsedRows.FILE_NO;
import static dev.starloom.source.typing.ParsedRows.IS_READ;
import static dev.starloom.source.typing.ParsedRows.LINE;
import static dev.starloom.source.typing.ParsedRows.LOST_DIGITS;
import static dev.starloom.source.typing.ParsedRows.REASON;
import static dev.starloom.source.typing.ParsedRows.UNFIT;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.CountedRows;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns {@link RawRows} into {@link TypedRows}. The cells are parsed in Java. Then SQL applies the
 * rules that look at whole rows, or at several: checks, lines of totals, and keys that repeat.
 */
public final class RowTyping {
  /** The number of the first rule that the row breaks, or one of those below. */
  static final String BROKEN_RULE = "__broken_rule";

  static final int CONFLICT = 0;
  static final int TOTALS = -1;
  static final int COLLISION = -2;

  /** No fault: {@code keep_latest} prefers another row. */
  private static final int OUTDATED = -3;

  private static final List<String> WORK_COLUMNS =
      List.of(FILE_NO, LINE, FAULT, UNFIT, REASON, CELLS, LOST_DIGITS, BROKEN_RULE);

  private final ReadContext context;
  private final RawRows rawRows;
  private final RowRules rules;
  private final DuplicateKeys duplicateKeys;
  private final Optional<Relation> totals;
  private final ParsedRows parsed;
  private final List<RowRules.RejectRule> rejectRules;

  private RowTyping(
      ReadContext context,
      RawRows rawRows,
      ParsedRows parsed,
      @Nullable Supplier<Relation> otherRows) {
    this.context = context;
    this.rawRows = rawRows;
    this.parsed = parsed;
    this.rules = new RowRules(context, rawRows);
    this.duplicateKeys = new DuplicateKeys(context, rules);
    this.totals =
        parsed.mayHaveTotals()
            ? new TotalRows(context).in(parsed.rows(), otherRows)
            : Optional.empty();
    this.rejectRules =
        rules.rejectRules().stream()
            .filter(rule -> parsed.withNulls().containsAll(rule.nullIn()))
            .toList();
  }

  public static TypedRows type(ReadContext context, RawRows rawRows) {
    return type(context, rawRows, rawRows.parse(context), null);
  }

  /**
   * The same for rows that are parsed already.
   *
   * @param otherRows if those are only a part: the places and numbers of the rest, which totals
   *     include
   */
  public static TypedRows type(
      ReadContext context,
      RawRows rawRows,
      ParsedRows parsed,
      @Nullable Supplier<Relation> otherRows) {
    RowTyping typing = new RowTyping(context, rawRows, parsed, otherRows);
    return typing.needsEditing() ? typing.inEditedCopy() : typing.asParsed();
  }

  /** Whether any row that was read must yet be dropped, or an unfit one be kept. */
  private boolean needsEditing() {
    if (totals.isPresent()
        || (parsed.unread() > 0
            && (context.source().deletedWhen() != null || context.since() != null))) {
      return true;
    }
    List<String> wrong = rejectRules.stream().map(RowRules.RejectRule::condition).toList();
    String isWrong =
        parsed.unread() == 0 ? or(wrong) : "case when " + IS_READ + " then " + or(wrong) + " end";
    return (!wrong.isEmpty()
            && context.session().hasRows(query("from %s where %s", marked(), isWrong)))
        || (!parsed.hasDistinctKeys()
            && duplicateKeys.mayExist(
                parsed.unread() == 0 ? marked() : keyed(marked()), parsed.count()));
  }

  /** The rows stay in their Parquet file, unless a condition would then be tested at each use. */
  private TypedRows asParsed() {
    String stored = names(rules.storedColumns());
    Relation read = parsed.unread() == 0 ? marked() : query("from %s where %s", marked(), IS_READ);
    long count = parsed.count() - parsed.unread();
    if (context.source().hasDeleteEvents() || context.since() != null) {
      Table rows = context.store("rows", query("select %s from %s", stored, read));
      count = context.since() == null ? count : context.session().count(rows);
      return withRejects(rows, count, DroppedDuplicates.NONE, unread());
    }
    Table rows = context.view(query("select %s, %s from %s", stored, Markers.NUMBER, read));
    return withRejects(rows, count, DroppedDuplicates.NONE, unread());
  }

  private @Nullable CountedRows unread() {
    return parsed.unread() == 0
        ? null
        : new CountedRows(
            context.store(
                "bad",
                query(
                    "select *, null::int as %s from %s where not %s",
                    BROKEN_RULE, marked(), IS_READ)),
            parsed.unread());
  }

  private TypedRows inEditedCopy() {
    Table rows = context.store("rows", judged());
    totals.ifPresent(lines -> mark(rows, TOTALS, lines, List.of(FILE_NO, LINE)));
    long read = context.session().count(rows);
    Optional<Table> repeated = markConflicts(rows, read);
    long outdated =
        repeated.isEmpty() || context.source().keepLatest().isEmpty()
            ? 0
            : context.session().write(new Statement.Delete(rows, BROKEN_RULE + " = " + OUTDATED));
    String isBad = "(not " + IS_READ + " or " + BROKEN_RULE + " is not null)";
    Table bad = context.store("bad", query("select * from %s where %s", rows, isBad));
    long rejected = context.session().write(new Statement.Delete(rows, isBad));
    context
        .session()
        .execute(
            WORK_COLUMNS.stream()
                .map(column -> "alter table " + rows + " drop column " + column)
                .collect(joining("; ")));
    DroppedDuplicates duplicates =
        repeated
            .map(keys -> duplicateKeys.merge(rows, keys))
            .map(
                merged -> merged.plus(new DroppedDuplicates(0, outdated, null), merged.corrected()))
            .orElse(DroppedDuplicates.NONE);
    return withRejects(
        rows,
        read - rejected - duplicates.size(),
        duplicates,
        rejected == 0 ? null : new CountedRows(bad, rejected));
  }

  private TypedRows withRejects(
      Table rows, long kept, DroppedDuplicates duplicates, @Nullable CountedRows bad) {
    if (bad == null) {
      return TypedRows.withoutRejects(rows, kept, kept + duplicates.size(), duplicates);
    }
    Table rejects =
        context.store(
            "rejects", new RejectReasons(context, rawRows, rules, rejectRules).of(bad.rows()));
    List<String> key = context.source().key();
    Table keys =
        key.isEmpty()
            ? null
            : context.store(
                "rejected_keys",
                query("select distinct %s from %s", names(key), keyed(bad.rows())));
    boolean hasUnreadableKey =
        !key.isEmpty()
            && context
                .session()
                .hasRows(query("from %s as r where not (%s)", bad.rows(), hasKey()));
    return new TypedRows(
        rows,
        kept,
        kept + duplicates.size() + bad.count(),
        keys,
        rejects,
        bad.count(),
        hasUnreadableKey,
        duplicates);
  }

  /** The rows that the cursor asks for, with their markers. */
  private Relation marked() {
    String wanted =
        context.since() == null
            ? ""
            : " where " + FAULT + " is not null or " + rules.isWithinCursor();
    return query("select *%s from %s%s", rules.markerList(), parsed.rows(), wanted);
  }

  private Relation keyed(Relation rows) {
    return query("select * from %s as r where %s", rows, hasKey());
  }

  /** In a ragged row, no field is known to be the key. */
  private String hasKey() {
    return FAULT + " is null and " + noneNull("r", context.source().key());
  }

  /**
   * The rows with {@link #BROKEN_RULE}. A delete event may have unfit cells that it does not need.
   */
  private Relation judged() {
    String unfit = UNFIT;
    if (context.source().deletedWhen() != null) {
      List<Integer> essential =
          rules.essentialColumns().stream()
              .map(name -> context.columnNames().indexOf(name) + 1)
              .toList();
      unfit =
          "case when %s in %s or not %s then %1$s end".formatted(UNFIT, essential, Markers.DELETED);
    }
    String broken =
        IntStream.range(0, rejectRules.size())
            .mapToObj(i -> " when " + rejectRules.get(i).condition() + " then " + (i + 1))
            .collect(joining());
    return query(
        "select %s, %s, case when not %s then null::int%s end as %s from (select * replace (%s as %s) from %s)",
        names(rules.storedColumns()),
        String.join(", ", WORK_COLUMNS.subList(0, WORK_COLUMNS.size() - 1)),
        IS_READ,
        broken,
        BROKEN_RULE,
        unfit,
        UNFIT,
        marked());
  }

  /** Gives the keys that have several rows, if any do. */
  private Optional<Table> markConflicts(Table rows, long count) {
    Relation keyed = keyed(rows);
    if (parsed.hasDistinctKeys() || !duplicateKeys.mayExist(keyed, count)) {
      return Optional.empty();
    }
    Table repeated = duplicateKeys.repeatedKeys(keyed);
    mark(rows, COLLISION, duplicateKeys.collisions(keyed, repeated), rules.grain());
    List<String> compared = new ArrayList<>(rules.storedColumns());
    compared.add(UNFIT);
    Relation rivals = keyed;
    if (!context.source().keepLatest().isEmpty()) {
      Table ranked = context.store("ranked", duplicateKeys.ranked(keyed, repeated));
      markOutdated(rows, ranked);
      rivals = query("from %s where not %s", ranked, DuplicateKeys.IS_OUTDATED);
    }
    mark(
        rows, CONFLICT, duplicateKeys.conflicts(rivals, repeated, compared), duplicateKeys.scope());
    return Optional.of(repeated);
  }

  /** One that is unfit stays a reject. */
  private void markOutdated(Table rows, Table ranked) {
    List<String> place =
        Stream.concat(duplicateKeys.scope().stream(), context.source().keepLatest().stream())
            .distinct()
            .toList();
    mark(
        rows,
        OUTDATED,
        query(
            "select distinct %s from %s where %s", names(place), ranked, DuplicateKeys.IS_OUTDATED),
        place.stream()
            .map(column -> quote("t", column) + " is not distinct from " + quote("s", column))
            .collect(joining(" and ", "", " and " + IS_READ)));
  }

  private void mark(Table rows, int broken, Relation which, List<String> by) {
    mark(rows, broken, which, equalOn("t", "s", by));
  }

  private void mark(Table rows, int broken, Relation which, String condition) {
    context
        .session()
        .execute(
            new Statement.Update(
                rows,
                Map.of(BROKEN_RULE, Integer.toString(broken)),
                which,
                condition + " and t." + BROKEN_RULE + " is null"));
  }
}
