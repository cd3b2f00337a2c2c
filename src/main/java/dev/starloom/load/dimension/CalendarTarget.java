package dev.starloom.load.dimension;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Row;
import dev.starloom.engine.sql.Dialect;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Statement.Delete;
import dev.starloom.engine.sql.Statement.Insert;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.load.Backfill;
import dev.starloom.load.Changes;
import dev.starloom.load.DimensionReference;
import dev.starloom.load.DimensionTable;
import dev.starloom.load.LoadContext;
import dev.starloom.load.MergeResult;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Fingerprint;
import dev.starloom.load.schema.Layout;
import dev.starloom.load.schema.ModelInput;
import dev.starloom.load.schema.ScdColumns;
import dev.starloom.project.spec.Dimension;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A calendar, which grows by whole years to cover every date that refers to it. */
public record CalendarTarget(String name, Dimension.Calendar calendar) implements DimensionTable {
  public static final int LAST_YEAR = 9999;

  private static final String DAY = "full_date";

  /** Years in this span are filled in between; a stray 9999-12-31 adds its own year only. */
  private static final int FIRST_USUAL_YEAR = 1900;

  private static final int LAST_USUAL_YEAR = 2199;

  @Override
  public List<Column> key() {
    return List.of(new Column(DAY, ColumnType.DATE));
  }

  @Override
  public ColumnType surrogateKeyType() {
    return ColumnType.INT;
  }

  private int fiscalStart() {
    return Objects.requireNonNullElse(calendar.fiscalStartMonth(), 1);
  }

  /** Each column with its SQL, over the date {@code full_date}. */
  private Map<Column, String> definitions(String key, String isoYear, String isoWeekday) {
    String year = "extract(year from full_date)";
    String month = "extract(month from full_date)";
    String weekday = "(" + isoWeekday + " % 7)";
    String fiscalMonth = "(" + month + " + " + (12 - fiscalStart()) + ") % 12";
    Map<String, String> numbers = new LinkedHashMap<>();
    numbers.put("year_no", year);
    numbers.put("sem_no", "case when " + month + " <= 6 then 1 else 2 end");
    numbers.put("qtr_no", "extract(quarter from full_date)");
    numbers.put("month_no", month);
    numbers.put("week_no", "floor((extract(doy from full_date) - " + weekday + " + 12) / 7.0)");
    numbers.put("day_no", "extract(day from full_date)");
    numbers.put("iso_year_no", isoYear);
    numbers.put("iso_week_no", "extract(week from full_date)");
    numbers.put("iso_day_no", isoWeekday);
    numbers.put(
        "fiscal_year_no",
        year
            + " + case when "
            + fiscalStart()
            + " > 1 and "
            + month
            + " >= "
            + fiscalStart()
            + " then 1 else 0 end");
    numbers.put("fiscal_qtr_no", "floor(" + fiscalMonth + " / 3.0) + 1");
    numbers.put("fiscal_month_no", fiscalMonth + " + 1");
    Map<Column, String> all = new LinkedHashMap<>();
    all.put(new Column(surrogateKey(), ColumnType.INT), key);
    all.put(new Column(DAY, ColumnType.DATE), DAY);
    numbers.forEach((column, sql) -> all.put(new Column(column, ColumnType.INT), sql));
    all.put(new Column("month_name", ColumnType.TEXT), nameOf(month, Month.values()));
    all.put(new Column("day_name", ColumnType.TEXT), nameOf(isoWeekday, DayOfWeek.values()));
    return all;
  }

  private static String nameOf(String number, Enum<?>[] values) {
    return IntStream.range(0, values.length)
        .mapToObj(
            i ->
                " when "
                    + (i + 1)
                    + " then "
                    + literal(
                        values[i].name().charAt(0)
                            + values[i].name().substring(1).toLowerCase(Locale.ROOT)))
        .collect(joining("", "case " + number, " end"));
  }

  private static String keyOf(Dialect dialect, String day) {
    return "cast(%s * 10000 + %s * 100 + %s as int)"
        .formatted(
            dialect.datePart("year", day),
            dialect.datePart("month", day),
            dialect.datePart("day", day));
  }

  private List<Field> fields() {
    return definitions(DAY, DAY, DAY).keySet().stream()
        .map(column -> Field.computed(column.name(), column.type()))
        .toList();
  }

  @Override
  public Layout layout() {
    return new Layout(
        Layout.Kind.CALENDAR,
        List.of(DAY),
        Fingerprint.of(fiscalStart()),
        List.of(
            new Layout.Part(
                Layout.Part.MAIN, table(), fields(), List.of(List.of(surrogateKey())))));
  }

  @Override
  public ModelInput asInput() {
    return new ModelInput(name, fields(), List.of(DAY), table(), quote(surrogateKey()) + " > 0");
  }

  @Override
  public void load(LoadContext context) {
    Backfill backfill = context.table(name).backfill();
    Set<Integer> years = new TreeSet<>();
    if (backfill.isNew()) {
      context
          .session()
          .insertValues(table(), List.of(surrogateKey()), List.of(List.of(ScdColumns.UNKNOWN)));
    } else if (backfill.isNeeded()) {
      years.addAll(yearsIn(context, table()));
      context.session().execute(new Delete(table(), DAY + " is not null"));
    }
    Stream.of(calendar.firstYear(), calendar.lastYear())
        .filter(Objects::nonNull)
        .forEach(years::add);
    addYears(context, years);
  }

  /** Only the years count, and without a cast an engine may know the bounds from statistics. */
  @Override
  public void addMembersFor(LoadContext context, DimensionReference reference, Relation rows) {
    addMissingMembers(
        context,
        ColumnType.isTime(reference.byTypes().get(0))
            ? query("select %s as %s from %s as m", quote(reference.by().get(0)), DAY, rows)
            : reference.membersIn(context.dialect(), rows));
  }

  @Override
  public void addMissingMembers(LoadContext context, Relation members) {
    Optional<Row> bounds =
        context.session().first(query("select min(%s), max(%s) from %s as m", DAY, DAY, members));
    Set<Integer> years = new TreeSet<>();
    bounds.ifPresent(
        row ->
            Stream.of(row.time(0), row.time(1))
                .flatMap(Optional::stream)
                .forEach(day -> years.add(day.getYear())));
    if (years.stream().anyMatch(year -> year < 1 || year > LAST_YEAR)) {
      throw Failure.of(
          ErrorCode.BAD_DATE,
          name + " covers the years 1 to 9999, but a date that refers to it lies outside them.");
    }
    addYears(
        context,
        years.stream().allMatch(CalendarTarget::isUsual) ? years : yearsIn(context, members));
  }

  private static boolean isUsual(int year) {
    return year >= FIRST_USUAL_YEAR && year <= LAST_USUAL_YEAR;
  }

  private static Set<Integer> yearsIn(LoadContext context, Relation days) {
    return numbers(
        context,
        query(
            "select distinct extract(year from %s) from %s as d where %1$s is not null",
            DAY, days));
  }

  private static Set<Integer> numbers(LoadContext context, Relation rows) {
    return context.session().rows(rows).stream()
        .map(row -> (int) row.number(0))
        .collect(Collectors.toSet());
  }

  private void addYears(LoadContext context, Set<Integer> needed) {
    if (needed.isEmpty()) {
      return;
    }
    Set<Integer> stored =
        numbers(
            context, query("select year_no from %s where month_no = 1 and day_no = 1", table()));
    Set<Integer> missing = new TreeSet<>(needed);
    var usual =
        Stream.concat(needed.stream(), stored.stream())
            .filter(CalendarTarget::isUsual)
            .mapToInt(year -> year)
            .summaryStatistics();
    IntStream.rangeClosed(usual.getMin(), usual.getMax()).forEach(missing::add);
    missing.removeAll(stored);
    if (missing.isEmpty()) {
      return;
    }
    Relation rows = daysOf(context.dialect(), missing);
    long inserted = context.session().write(new Insert(table(), Field.namesOf(fields()), rows));
    new MergeResult(
            inserted,
            0,
            0,
            context.table(name).backfill().isNeeded()
                ? Changes.EVERYTHING
                : new Changes.Some(rows, null))
        .publish(context, name);
  }

  /** The rows that it should have for the years that it has begun. */
  public Relation wholeYears(LoadContext context) {
    Set<Integer> years = yearsIn(context, table());
    return years.isEmpty()
        ? context.dialect().emptyRelation(Field.columnsOf(fields()))
        : daysOf(context.dialect(), years);
  }

  /** The rows of some years, whether or not it has them. */
  public Relation daysOf(Dialect dialect, Set<Integer> yearNumbers) {
    String years =
        yearNumbers.stream()
            .map(year -> LocalDate.of(year, 1, 1))
            .map(start -> "(" + literal(start) + ", " + start.lengthOfYear() + ")")
            .collect(joining(", "));
    Relation days =
        query(
            "select %s as %s from (values %s) as y(first_day, days) join %s as n on n.n < y.days",
            dialect.plusDays("y.first_day", "n.n"), DAY, years, dialect.numbers(0, 365));
    return query(
        "select %s from %s as d",
        definitions(keyOf(dialect, DAY), dialect.isoYear(DAY), dialect.isoWeekday(DAY))
            .entrySet()
            .stream()
            .map(
                each ->
                    dialect.cast(each.getValue(), each.getKey().type())
                        + " as "
                        + quote(each.getKey().name()))
            .collect(joining(", ")),
        days);
  }

  @Override
  public KeyJoin keyJoin(Dialect dialect, String alias, List<String> by) {
    return new KeyJoin("", keyOf(dialect, by.get(0)));
  }
}
