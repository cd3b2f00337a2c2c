package dev.starloom.init;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.names;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.sql.Relation;
import dev.starloom.init.FactDraft.RoleReference;
import dev.starloom.init.MeasureGuesser.Kind;
import dev.starloom.init.MeasureGuesser.Measure;
import dev.starloom.init.profile.ColumnNames;
import dev.starloom.init.profile.TableNames;
import dev.starloom.load.Relations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds whose balances a fact has, so that a cube can take each account's at a period's close. */
final class BalanceDrafter {
  /** The share of rows that must show a pattern. */
  private static final double MOSTLY = 0.8;

  /** Fewer could fit by chance. */
  private static final int FEWEST_STEPS = 3;

  private static final int MOST_COLUMNS_TRIED = 8;

  /** How a fact's rows hold balances. An account has no columns if it is the only one. */
  sealed interface BalanceRows {
    /** Each account has a row at each time. */
    record Snapshot(List<String> account) implements BalanceRows {}

    /** An account has a row only when its balance changes. */
    record Ledger(List<String> account) implements BalanceRows {}
  }

  private final StarSchemaDraft star;
  private final DraftSource source;
  private final Relation rows;
  private final String time;
  private final List<Measure> measures;
  private final List<String> balances;

  BalanceDrafter(StarSchemaDraft star, DraftRows rows, String time, List<Measure> measures) {
    this.star = star;
    this.source = rows.source();
    this.rows = rows.allWith(time);
    this.time = time;
    this.measures = measures;
    this.balances =
        measures.stream().filter(each -> each.kind() == Kind.BALANCE).map(Measure::column).toList();
  }

  /** Empty if there are no balances, or the rows do not show whose they are. */
  Optional<BalanceRows> layout() {
    if (balances.isEmpty()) {
      return Optional.empty();
    }
    Optional<BalanceRows> found =
        source.key.contains(time) ? Optional.of(byKey()) : snapshot().or(this::ledger);
    if (found.isEmpty()) {
      star.log()
          .warn(
              source,
              String.join(" and ", balances)
                  + " may be a balance, but the rows do not show whose, or which is a day's last."
                  + " So the cube only averages it.");
    }
    return found;
  }

  private BalanceRows byKey() {
    List<String> account = Relations.minus(source.key, List.of(time));
    return isDense(account) ? new BalanceRows.Snapshot(account) : new BalanceRows.Ledger(account);
  }

  /** The columns that may tell accounts apart, those with the fewest values first. */
  private List<String> candidates() {
    return source.columns.keySet().stream()
        .filter(column -> source.profile().of(column).isLabel() || isIdentifier(column))
        .filter(column -> source.profile().of(column).filled() == source.profile().rowCount())
        .filter(column -> source.profile().of(column).distinct() > 1 || isIdentifier(column))
        .filter(column -> !source.profile().isUnique(column) || !source.key.contains(column))
        .filter(column -> !column.equals(time) && !NumericTimes.isTime(source, column))
        .filter(column -> !column.matches(".*(date|year|quarter|month|week|day|period).*"))
        .sorted(
            Comparator.comparing(this::isIdentifier)
                .thenComparingLong(column -> source.profile().of(column).distinct()))
        .toList();
  }

  private boolean isIdentifier(String column) {
    return ColumnNames.ID.has(column) || source.linkColumns().contains(column) || isThing(column);
  }

  private static boolean isThing(String column) {
    return column.equals("sku")
        || TableNames.isEntity(ColumnNames.stemOf(column).replaceFirst("_?name$", ""));
  }

  private Optional<BalanceRows> snapshot() {
    // An invoice's balance is its own, and is no later state of an earlier invoice's.
    if (source.key.size() == 1
        && TableNames.EVENT.has(source.subject())
        && !source.subject().endsWith("history")) {
      return Optional.empty();
    }
    List<String> things = source.columns.keySet().stream().filter(BalanceDrafter::isThing).toList();
    // Today's stock has one row for each thing, whatever date that row has.
    if (!things.isEmpty()
        && star.session().count(Relations.distinct(rows, things)) == source.read().rowCount()) {
      return Optional.of(new BalanceRows.Snapshot(things));
    }
    List<String> account = candidates();
    if (!isUniqueWith(account, day())) {
      return Optional.empty();
    }
    for (String column : List.copyOf(account)) {
      List<String> fewer = Relations.minus(account, List.of(column));
      if (!(fewer.isEmpty() && isIdentifier(column)) && isUniqueWith(fewer, day())) {
        account = fewer;
      }
    }
    // A lone account has a row at every date that there is, even in a ledger.
    boolean hasOne = account.isEmpty() || source.profile().combinations(account) == 1;
    Optional<BalanceRows> ledger = hasOne ? ledger() : Optional.empty();
    return ledger.isEmpty() && isDense(account)
        ? Optional.of(new BalanceRows.Snapshot(account))
        : ledger;
  }

  private String day() {
    return "cast(" + quote(time) + " as date)";
  }

  private boolean isUniqueWith(List<String> account, String when) {
    return !star.session()
        .hasRows(
            query(
                "select 1 from %s group by %s having count(*) > 1 or count(%s) = 0",
                rows, listOf(account, when), quote(time)));
  }

  private static String listOf(List<String> columns, String last) {
    return columns.isEmpty() ? last : names(columns) + ", " + last;
  }

  /** Whether accounts have rows at most of the days between their own first and last. */
  private boolean isDense(List<String> account) {
    List<Long> totals =
        star.session()
            .totals(
                query(
                    """
                    select count(*) - 1 as later, max(__day) - min(__day) as days
                    from (select *, dense_rank() over (order by %s) as __day from %s) group by %s
                    """,
                    day(), rows, account.isEmpty() ? "()" : names(account)),
                List.of("sum(later)::bigint", "sum(days)::bigint"));
    // A first extract may have only one day.
    return totals.get(0) > 0
        ? totals.get(0) >= MOSTLY * totals.get(1)
        : star.session().count(query("select distinct %s from %s", day(), rows)) == 1;
  }

  private Optional<BalanceRows> ledger() {
    if (!source.columns.containsKey(time)) {
      return Optional.empty();
    }
    List<String> candidates = candidates();
    List<String> tried =
        candidates.subList(Math.max(0, candidates.size() - MOST_COLUMNS_TRIED), candidates.size());
    List<List<String>> accounts = new ArrayList<>(List.of(List.of()));
    tried.forEach(column -> accounts.add(List.of(column)));
    List<String> ids = tried.stream().filter(this::isIdentifier).toList();
    for (int i = 0; i < ids.size(); i++) {
      for (String other : ids.subList(i + 1, ids.size())) {
        accounts.add(List.of(ids.get(i), other));
      }
    }
    // Of columns that do equally well, the first and so the fewest are taken.
    return accounts.stream()
        .filter(account -> !source.key.isEmpty() || isUniqueWith(account, quote(time)))
        .map(account -> Map.entry(account, runningRows(account)))
        .filter(each -> each.getValue() > 0)
        .max(
            Map.Entry.<List<String>, Long>comparingByValue()
                .thenComparing(each -> -each.getKey().size())
                .thenComparing(each -> each.getKey().stream().allMatch(ids::contains)))
        .map(best -> new BalanceRows.Ledger(best.getKey()));
  }

  /** How many rows change their account's balance by their own amount; 0 unless most do. */
  private long runningRows(List<String> account) {
    String explained =
        Stream.concat(
                Stream.of("false"),
                measures.stream()
                    .map(Measure::column)
                    .filter(
                        column -> source.columns.containsKey(column) && !balances.contains(column))
                    .map(column -> "abs(abs(__step) - abs(%s)) < 0.11".formatted(quote(column))))
            .collect(joining(" or "));
    List<Long> counts =
        star.session()
            .counts(
                query(
                    "select *, %s::double - lag(%1$s::double) over (%s order by %s) as __step from %s",
                    quote(closing()),
                    account.isEmpty() ? "" : "partition by " + names(account),
                    names(Relations.plus(List.of(time), source.key)),
                    rows),
                List.of("__step <> 0", "__step <> 0 and (" + explained + ")"));
    return counts.get(1) >= Math.max(FEWEST_STEPS, MOSTLY * counts.get(0)) ? counts.get(1) : 0;
  }

  private String closing() {
    return balances.stream().min(Comparator.comparing(ColumnNames.OPENING::has)).orElseThrow();
  }

  /**
   * Adds a periodic snapshot of a ledger, in which an account keeps its balance through the months
   * without rows.
   */
  void addMonthEnds(List<String> account, List<RoleReference> ofLedger) {
    List<RoleReference> references = new ArrayList<>();
    String end = YamlWriter.unused("month_end", source.columns.keySet());
    references.add(new RoleReference(FactDraft.DATE, star.calendar(), List.of(end)));
    ofLedger.stream()
        .filter(each -> !each.isToCalendar() && source.columns.keySet().containsAll(each.by()))
        .filter(each -> isSettledBy(account, each.by()))
        .forEach(references::add);
    List<String> matched = references.stream().skip(1).flatMap(each -> each.by().stream()).toList();
    List<String> closings =
        Relations.plus(
            List.of(closing()),
            balances.stream().filter(column -> !ColumnNames.OPENING.has(column)).toList());
    List<String> columns =
        Relations.plus(Relations.plus(account, matched), Relations.plus(closings, time));
    String month = "date_trunc('month', " + quote(time) + ")";
    String view =
        star.addView(
            source.subject() + "_month_end",
            """
            select %s,
              cast(%s + interval '1 month' - interval '1 day' as date) as %s
            from (
              select *, row_number() over (
                partition by %s order by %s) as row_age
              from %s where %s is not null and %s is not null) as ranked
            where row_age = 1"""
                .formatted(
                    names(columns),
                    month,
                    quote(end),
                    listOf(account, month),
                    Relations.plus(List.of(time), Relations.minus(source.key, account)).stream()
                        .map(column -> quote(column) + " desc")
                        .collect(joining(", ")),
                    quote(source.name),
                    quote(time),
                    quote(closing())));
    Map<String, Object> lasts = new LinkedHashMap<>();
    closings.forEach(column -> lasts.put(column, "last(" + quote(column) + ")"));
    Map<String, Object> settings = YamlWriter.settings("kind", "periodic", "from", view);
    settings.put("key", Relations.plus(List.of(end), account));
    settings.put("time", time);
    settings.put("references", RoleReference.settingsOf(references));
    settings.put("measures", lasts);
    settings.put("carry", YamlWriter.settings("period", end, "every", "month"));
    star.addFact(
        new FactDraft(
            new DraftEntry(
                star.newName("fact_" + source.subject() + "_balance"),
                List.of("Each account's balance at the end of each month, also of a quiet one."),
                settings),
            source,
            references,
            closings.stream().map(column -> new Measure(column, Kind.BALANCE)).toList(),
            List.of(),
            Relations.minus(account, Relations.plus(matched, source.personalColumns())),
            Optional.empty(),
            Optional.empty()));
  }

  /** A ledger's other references, such as a row's payee, say nothing of the balance. */
  private boolean isSettledBy(List<String> account, List<String> columns) {
    return !account.isEmpty()
        && source.profile().combinations(Relations.plus(account, columns))
            == source.profile().combinations(account);
  }
}
