package dev.starloom.source.cluster;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.equalOn;
import static dev.starloom.engine.sql.Sql.names;
import static dev.starloom.engine.sql.Sql.noneNull;
import static dev.starloom.engine.sql.Sql.or;
import static dev.starloom.engine.sql.Sql.quote;
import static dev.starloom.source.typing.ParsedRows.FILE_NO;
import static dev.starloom.source.typing.ParsedRows.IS_READ;
import static dev.starloom.source.typing.ParsedRows.LINE;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.CountedRows;
import dev.starloom.engine.FileScanner;
import dev.starloom.engine.Row;
import dev.starloom.engine.Session;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.sql.FeedFiles;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Sql;
import dev.starloom.engine.sql.Table;
import dev.starloom.source.typing.DroppedDuplicates;
import dev.starloom.source.typing.DuplicateKeys;
import dev.starloom.source.typing.ParsedRows;
import dev.starloom.source.typing.RawRows;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.source.typing.RowRules;
import dev.starloom.source.typing.RowTyping;
import dev.starloom.source.typing.TotalRows;
import dev.starloom.source.typing.TypedRows;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps on the cluster the parsed rows that are plainly accepted. Those that may be rejected, and
 * all that share a key with another, come to the scratch database for {@link RowTyping}.
 */
public final class ClusterTyping {
  /** Whether the row comes to this machine. */
  private static final String IS_FETCHED = "__is_fetched";

  /** So many lines are the most that one task sorts. */
  private static final int LINES_PER_WINDOW = 1_000_000;

  private final ReadContext context;
  private final RawRows rawRows;
  private final Warehouse warehouse;
  private final FileScanner scanner;
  private final Session cluster;
  private final RowRules rules;
  private final TotalRows totalRows;

  /**
   * The outcome.
   *
   * @param typed its accepted and corrected rows are in the warehouse
   * @param linesFetched how many rows came to this machine
   */
  public record Outcome(TypedRows typed, long linesFetched) {}

  public ClusterTyping(ReadContext context, RawRows rawRows, Warehouse warehouse) {
    this.context = context;
    this.rawRows = rawRows;
    this.warehouse = warehouse;
    this.scanner = warehouse.fileScanner().orElseThrow();
    this.cluster = warehouse.session();
    this.rules = new RowRules(context, rawRows);
    this.totalRows = new TotalRows(context);
  }

  public Outcome run(ClusterReadable files) {
    ClusterParser parser = new ClusterParser(context, rawRows, scanner, cluster);
    Outcome outcome = type(marked(files.parseOn(parser)));
    parser.tallies().forEach(context.inexactTimes()::add);
    return outcome;
  }

  private Outcome type(Relation marked) {
    Relation rows = query("select *, %s as %s from %s as r", isSuspect(), IS_FETCHED, marked);
    String key = "case when not " + IS_FETCHED + " then " + keyAsNumber() + " end";
    Row survey = cluster.rows(scanner.countDistinct(rows, key, List.of(IS_FETCHED, "true"))).get(0);
    long all = survey.number(2);
    boolean mayRepeatKeys =
        !context.source().key().isEmpty() && survey.number(0) < all - survey.number(1);
    if (survey.number(1) == 0 && !mayRepeatKeys) {
      Table table = union(new CountedRows(marked, all), null);
      return new Outcome(TypedRows.withoutRejects(table, all, all, DroppedDuplicates.NONE), 0);
    }
    Relation judged =
        scanner.store(context.source().key().isEmpty() ? rows : withSharedKeys(rows)).rows();
    ParsedRows fetched = fetch(judged);
    CountedRows kept =
        new CountedRows(
            query("select * from %s as r where not %s", judged, IS_FETCHED), all - fetched.count());
    TypedRows here = RowTyping.type(context, rawRows, fetched, () -> sumsOfKept(judged));
    return new Outcome(united(kept, mayRepeatKeys, here), fetched.count());
  }

  /** The rows that a cursor asks for, and all that are unread, with their markers. */
  private Relation marked(Relation parsed) {
    Map<String, String> markers = rules.markers((values, type) -> scanner.element(values, FILE_NO));
    return query(
        "select *%s from %s as r where not %s or %s",
        markers.entrySet().stream()
            .map(each -> ", " + each.getValue() + " as " + each.getKey())
            .collect(joining()),
        parsed,
        IS_READ,
        rules.isWithinCursor());
  }

  private String isSuspect() {
    List<String> wrong = new ArrayList<>(List.of("not " + IS_READ, isLabelled()));
    rules.rejectRules().forEach(rule -> wrong.add("(" + rule.condition() + ")"));
    return "coalesce(" + or(wrong) + ", false)";
  }

  private String isLabelled() {
    return totalRows.mayBeLabelled(scanner::matches);
  }

  private String keyAsNumber() {
    if (context.source().key().isEmpty()) {
      return cluster.dialect().cast("null", ColumnType.BIGINT);
    }
    return rules.isGrainOneNumber()
        ? cluster.dialect().cast(quote(rules.grain().get(0)), ColumnType.BIGINT)
        : scanner.hash(rules.grain().stream().map(Sql::quote).toList());
  }

  /**
   * Also fetches the rows of each key that a fetched row has, or that repeats where rows must
   * agree.
   */
  private Relation withSharedKeys(Relation rows) {
    Relation keys =
        query(
            "select distinct %s from %s as r where %s is null and %s group by %s having count(*) > 1 or bool_or(%s)",
            names(rules.grain()),
            rows,
            ParsedRows.FAULT,
            noneNull("r", rules.grain()),
            names(new DuplicateKeys(context, rules).scope()),
            IS_FETCHED);
    return query(
        "select r.* except (%1$s), r.%1$s or k.%2$s is not null as %1$s from %3$s as r left join %4$s as k on %5$s",
        IS_FETCHED,
        quote(rules.grain().get(0)),
        rows,
        scanner.store(keys).rows(),
        equalOn("r", "k", rules.grain()));
  }

  private ParsedRows fetch(Relation judged) {
    List<String> others = new ArrayList<>(rules.storedColumns());
    others.removeAll(context.columnNames());
    others.add(IS_FETCHED);
    Relation rows =
        scanner.fetch(
            query("select * except (%s) from %s as r where %s", names(others), judged, IS_FETCHED));
    Table numbered =
        context.store(
            "fetched",
            query(
                "select *, row_number() over (partition by %s order by %s, %s) as %s from %s order by %2$s, %3$s",
                IS_READ, FILE_NO, LINE, Markers.NUMBER, rows));
    List<Long> counts = context.session().counts(numbered, List.of("true", "not " + IS_READ));
    return new ParsedRows(
        numbered,
        counts.get(0),
        counts.get(1),
        Set.copyOf(context.columnNames()),
        /* hasDistinctKeys= */ false,
        /* mayHaveTotals= */ context
            .session()
            .hasRows(query("from %s where %s", numbered, totalRows.isLabelled())));
  }

  /**
   * Stands in for the kept rows, where totals are told by the rows above them. Each run of them
   * between two labels is a row with its sums and, if it has more rows, one with zeros.
   */
  private Relation sumsOfKept(Relation judged) {
    List<String> numbers = totalRows.numbers();
    Relation runs =
        scanner.fetch(
            query(
                """
                select %1$s, min(%2$s) as __first, max(%2$s) as %2$s, %3$s from (
                  select *, count_if(%4$s) over (partition by %1$s, %2$s div %5$s order by %2$s) as __run
                  from %6$s as r) as r
                where not %7$s and %8$s group by %1$s, %2$s div %5$s, __run
                """,
                FILE_NO,
                LINE,
                numbers.stream()
                    .map(each -> "sum(cast(" + each + " as double)) as " + each)
                    .collect(joining(", ")),
                isLabelled(),
                LINES_PER_WINDOW,
                judged,
                IS_FETCHED,
                or(numbers.stream().map(each -> each + " is not null").toList())));
    return query(
        "select * exclude (__first) from %1$s union all select %2$s, __first%3$s from %1$s where __first < %4$s",
        runs, FILE_NO, ", 0".repeat(numbers.size()), LINE);
  }

  /** No key is on both sides, and on the cluster's only a feed's files still share any. */
  private TypedRows united(CountedRows kept, boolean mayRepeatKeys, TypedRows here) {
    CountedRows latest = kept;
    Table correctedHere = here.duplicates().corrected();
    Table corrected = null;
    if (mayRepeatKeys && context.source().tracksFiles()) {
      Relation stored = query("select %s from %s as r", names(rules.storedColumns()), kept);
      Relation ranked =
          scanner
              .store(
                  context
                      .feed()
                      .withLatestMarked(stored, rules.grain(), rules.precedenceIn(cluster)))
              .rows();
      long count = cluster.counts(ranked, List.of(FeedFiles.IS_LATEST)).get(0);
      latest =
          new CountedRows(
              query("select * from %s as r where %s", ranked, FeedFiles.IS_LATEST), count);
      if (context.keepsCorrected()) {
        Relation earlier = query("select * from %s as r where not %s", ranked, FeedFiles.IS_LATEST);
        corrected = union(new CountedRows(earlier, kept.count() - count), correctedHere);
      }
    } else if (correctedHere != null) {
      corrected = warehouse.bulkLoad(context.scratch(), correctedHere);
    }
    Table rows = union(latest, here.rowCount() == 0 ? null : here.table());
    DroppedDuplicates dropped = new DroppedDuplicates(0, kept.count() - latest.count(), corrected);
    return TypedRows.withoutRejects(rows, latest.count(), kept.count(), dropped)
        .plus(here, rows, corrected);
  }

  private Table union(CountedRows there, @Nullable Table here) {
    String select = "select " + names(rules.storedColumns()) + " from ";
    if (here == null) {
      return scanner.name(new CountedRows(query("%s%s as r", select, there), there.count()));
    }
    Table more = warehouse.bulkLoad(context.scratch(), here);
    return scanner.name(
        new CountedRows(
            query("%s%s as r union all %1$s%s", select, there, more),
            there.count() + cluster.count(more)));
  }
}
