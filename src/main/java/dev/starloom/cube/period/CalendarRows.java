package dev.starloom.cube.period;

import dev.starloom.cube.member.CalendarNames;
import dev.starloom.cube.model.CubeCalendar;
import dev.starloom.cube.model.CubeDimension;
import dev.starloom.cube.model.CubeField;
import dev.starloom.cube.model.DimensionUsage;
import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.MeasureGroup;
import dev.starloom.cube.model.Member;
import dev.starloom.cube.model.MemberKeys;
import dev.starloom.cube.snapshot.SnapshotSession;
import dev.starloom.cube.sql.RowSource;
import dev.starloom.cube.sql.SelectSql;
import dev.starloom.cube.sql.StarJoin;
import dev.starloom.engine.Row;
import dev.starloom.engine.sql.Query;
import dev.starloom.engine.sql.Sql;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.dimension.CalendarTarget;
import dev.starloom.project.spec.Cube.TimeUnit;
import dev.starloom.project.spec.Dimension;
import java.time.LocalDate;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A calendar's shortest periods in the order of time, each known by its index. It is read whole
 * whatever the role, since periods cannot be counted across the gaps in a role's members.
 *
 * <p>A generated calendar stops on 31 December, in the middle of a fiscal year or a week. The next
 * year's days are added here, so that such a period ends where it will once they are stored.
 */
public final class CalendarRows {
  private final CubeCalendar calendar;
  private final List<CubeField> fields;
  private final List<List<Object>> values;
  private final BitSet stored = new BitSet();
  private final Map<Level, Boolean> recurring = new ConcurrentHashMap<>();
  private final Map<Level, Map<List<Object>, List<Integer>>> byKeys = new ConcurrentHashMap<>();
  private final Map<Object, PeriodScale> scales = new ConcurrentHashMap<>();
  private final Map<List<Level>, PeriodCover> covers = new ConcurrentHashMap<>();

  private CalendarRows(
      CubeCalendar calendar,
      List<CubeField> fields,
      List<List<Object>> values,
      Set<List<Object>> added) {
    this.calendar = calendar;
    this.fields = fields;
    this.values = values;
    IntStream.range(0, values.size())
        .filter(row -> !added.contains(values.get(row)))
        .forEach(stored::set);
  }

  /** Reads them once for each load of the warehouse. */
  public static CalendarRows of(SnapshotSession session, CubeCalendar calendar) {
    return session
        .snapshot()
        .computeOnce(calendar, CalendarRows.class, () -> read(session, calendar));
  }

  private static CalendarRows read(SnapshotSession session, CubeCalendar calendar) {
    List<CubeField> fields =
        Stream.concat(
                calendar.date().stream(),
                calendar.levels().stream()
                    .map(Level::columns)
                    .flatMap(columns -> Stream.of(columns.order(), columns.key())))
            .distinct()
            .toList();
    List<CubeField> needed =
        Stream.concat(
                calendar.date().stream(), calendar.hierarchies().get(0).lowest().keys().stream())
            .toList();
    List<List<Object>> values = new ArrayList<>();
    for (Row row :
        session.rows(
            "the periods of " + calendar.dimension().uniqueName(),
            sql(session, calendar.dimension(), fields))) {
      if (needed.stream().allMatch(field -> row.get(fields.indexOf(field)) != null)) {
        values.add(keysIn(row));
      }
    }
    Set<List<Object>> added = followingYears(session, calendar.dimension(), fields, values);
    values.addAll(added);
    values.sort(
        IntStream.range(0, fields.size())
            .mapToObj(index -> byColumn(values, index))
            .reduce(Comparator::thenComparing)
            .orElseThrow());
    return new CalendarRows(calendar, fields, values, added);
  }

  /** The days of each year that a generated calendar lacks after one that it has. */
  private static Set<List<Object>> followingYears(
      SnapshotSession session,
      CubeDimension dimension,
      List<CubeField> fields,
      List<List<Object>> stored) {
    Dimension.Calendar generated = dimension.calendar().orElse(null);
    if (generated == null) {
      return Set.of();
    }
    Set<Integer> years =
        stored.stream().map(row -> dateOf(row).getYear()).collect(Collectors.toSet());
    Set<Integer> following =
        years.stream()
            .map(year -> year + 1)
            .filter(year -> year <= CalendarTarget.LAST_YEAR && !years.contains(year))
            .collect(Collectors.toCollection(TreeSet::new));
    if (following.isEmpty()) {
      return Set.of();
    }
    Query days =
        Query.query(
            "select %s from %s as p",
            fields.stream()
                .map(field -> Sql.quote(field.column().name()))
                .collect(Collectors.joining(", ")),
            new CalendarTarget(dimension.table().orElseThrow(), generated)
                .daysOf(session.dialect(), following));
    return session.rows("the next periods of " + dimension.uniqueName(), days).stream()
        .map(CalendarRows::keysIn)
        .collect(Collectors.toSet());
  }

  private static List<Object> keysIn(Row row) {
    return row.values().stream().map(MemberKeys::normalize).toList();
  }

  private static LocalDate dateOf(List<Object> row) {
    return LocalDate.from((TemporalAccessor) row.get(0));
  }

  private static Query sql(
      SnapshotSession session, CubeDimension dimension, List<CubeField> fields) {
    List<RowSource> sources =
        dimension
            .table()
            .map(table -> List.<RowSource>of(new StarJoin(Table.model(table))))
            .orElseGet(
                () ->
                    dimension.measureGroups().stream()
                        .map(fact -> session.sourceFor(fact, fields, List.of()))
                        .toList());
    Query all =
        SelectSql.unionAll(
            sources.stream()
                .map(source -> source.groupBy(source.columns(fields), List.of(), "true"))
                .toList());
    return Query.query("select distinct * from %s as p", all);
  }

  private static Comparator<List<Object>> byColumn(List<List<Object>> rows, int index) {
    return namesIn(rows, index)
        .map(
            names -> Comparator.<List<Object>>comparingInt(row -> names.positionOf(row.get(index))))
        .orElse((one, other) -> MemberKeys.compare(one.get(index), other.get(index)));
  }

  private static Optional<CalendarNames> namesIn(List<List<Object>> rows, int index) {
    return CalendarNames.covering(
        rows.stream().<@Nullable Object>map(row -> row.get(index)).toList());
  }

  CubeCalendar calendar() {
    return calendar;
  }

  int size() {
    return values.size();
  }

  /** Each row's date, if the calendar has dates. */
  Optional<List<LocalDate>> dates() {
    return calendar.date().map(unused -> values.stream().map(CalendarRows::dateOf).toList());
  }

  /** The keys of the level's member that a row lies in. */
  List<Object> keys(Level level, int row) {
    return level.keys().stream().map(key -> values.get(row).get(fields.indexOf(key))).toList();
  }

  /** Each row's own key at a level as a whole number, if all are numbers or names of months. */
  Optional<long[]> numbers(Level level) {
    int index = fields.indexOf(level.columns().key());
    return values.stream().allMatch(row -> row.get(index) instanceof Long)
        ? Optional.of(values.stream().mapToLong(row -> (Long) row.get(index)).toArray())
        : namesIn(values, index)
            .map(
                names ->
                    values.stream()
                        .mapToLong(row -> names.positionOf(row.get(index)) + 1L)
                        .toArray());
  }

  /** The rows of each of a level's members, by its keys. */
  Map<List<Object>, List<Integer>> byMember(Level level) {
    return byKeys.computeIfAbsent(
        level,
        unused ->
            IntStream.range(0, size())
                .boxed()
                .collect(Collectors.groupingBy(row -> keys(level, row))));
  }

  /** Whether a level's members come round again, as January does where no year goes with it. */
  public boolean recurs(Level level) {
    return !calendar.namesYear(level)
        && recurring.computeIfAbsent(
            level,
            unused ->
                byMember(level.path().get(0)).values().stream()
                    .anyMatch(rows -> rows.get(rows.size() - 1) - rows.get(0) >= rows.size()));
  }

  /** The rows that the calendar's table has, but for some. */
  BitSet storedExcept(BitSet rows) {
    BitSet others = (BitSet) stored.clone();
    others.andNot(rows);
    return others;
  }

  /** The rows that a fact refers to; none if it refers to an outer table of the calendar. */
  BitSet referredToBy(MeasureGroup fact, SnapshotSession session) {
    DimensionUsage usage = calendar.dimension().usageBy(fact);
    BitSet rows = new BitSet();
    if (usage.skipped().isEmpty() && usage.bridge().isEmpty()) {
      List<CubeField> seen = fields.stream().map(usage::fromFact).toList();
      RowSource source = session.sourceFor(fact, seen, List.of());
      Set<List<Object>> used =
          session
              .rows(
                  "the periods of " + fact.fact(),
                  source.groupBy(source.columns(seen), List.of(), "true"))
              .stream()
              .map(CalendarRows::keysIn)
              .collect(Collectors.toSet());
      IntStream.range(0, size()).filter(row -> used.contains(values.get(row))).forEach(rows::set);
    }
    return rows;
  }

  BitSet under(Member member) {
    BitSet rows = new BitSet();
    if (member.isAll()) {
      rows.set(0, size());
    } else {
      byMember(member.level()).getOrDefault(member.keys(), List.of()).forEach(rows::set);
    }
    return rows;
  }

  PeriodScale scaleOf(Level level, TimeUnit unit) {
    return scales.computeIfAbsent(level, unused -> PeriodScale.ofLevel(this, level, unit));
  }

  /** The periods of the ordinary calendar. It must have dates. */
  PeriodScale scaleOf(TimeUnit unit) {
    return scales.computeIfAbsent(
        unit, unused -> PeriodScale.ofDates(dates().orElseThrow(), unit, 0));
  }

  PeriodCover coverBy(List<Level> levels) {
    return covers.computeIfAbsent(levels, unused -> new PeriodCover(this, levels));
  }
}
