package dev.starloom.cubesql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.cube.Cubes;
import dev.starloom.cube.model.Labels;
import dev.starloom.cube.model.Member;
import dev.starloom.cube.model.Tuple;
import dev.starloom.cube.query.CubeReader;
import dev.starloom.engine.sql.Sql;
import dev.starloom.mdx.CellSet;
import dev.starloom.mdx.Mdx;
import dev.starloom.project.spec.Role;
import dev.starloom.testing.TestWarehouse;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A random query in SQL has the rows of the same pivot in MDX, which reads the facts alone. */
class CubeSqlPropertyTest {
  private static final int ROUNDS = Integer.getInteger("rounds", 40);

  private static final List<String> MEASURES =
      List.of(
          "Amount",
          "Orders",
          "Largest",
          "Buyers",
          "Per Order",
          "Budget",
          "Variance",
          "Stock",
          "Amount YTD",
          "Buyers Last Year",
          "Mood");

  /**
   * Something to group or filter by, in both languages.
   *
   * @param value what the SQL gives for a member of the level
   */
  private record Heading(String sql, String level, Function<Member, Object> value) {
    String hierarchy() {
      return level.substring(0, level.lastIndexOf('.'));
    }
  }

  private static final List<Heading> HEADINGS =
      List.of(
          new Heading("year", "[Date].[Calendar].[Year]", Member::key),
          new Heading("extract(year from date)", "[Date].[Calendar].[Year]", Member::key),
          new Heading(
              "year * 10 + quarter",
              "[Date].[Calendar].[Quarter]",
              each -> number(each, 1) * 10 + number(each, 2)),
          new Heading("extract(quarter from date)", "[Date].[Calendar].[Quarter]", Member::key),
          new Heading(
              "month || year",
              "[Date].[Calendar].[Month]",
              each -> each.caption() + number(each, 1)),
          new Heading(
              "date_trunc('month', date)::date",
              "[Date].[Calendar].[Month]",
              each -> LocalDate.of(number(each, 1), number(each, 3), 1)),
          new Heading("fiscal_year", "[Date].[Fiscal].[Year]", Member::key),
          new Heading("month_number", "[Date].[Month Number].[Month Number]", Member::key),
          new Heading("weekday", "[Date].[Weekday].[Weekday]", Member::key),
          new Heading("region", "[Store].[Stores].[Region]", Member::key),
          new Heading("store", "[Store].[Stores].[Store]", Member::key),
          new Heading("size", "[Store].[Size].[Size]", Member::key),
          new Heading("segment", "[Customer].[Customers].[Segment]", Member::key),
          new Heading("customer", "[Customer].[Customers].[Customer]", Member::caption),
          new Heading("customer_key", "[Customer].[Customers].[Customer]", Member::key),
          new Heading("club", "[Club].[Clubs].[Club]", Member::key),
          new Heading(
              "left(club, 2)",
              "[Club].[Clubs].[Club]",
              each -> each.key() == null ? null : each.caption().substring(0, 2)),
          new Heading("chart_level_1", "[Line].[Chart].[Level 1]", Member::caption),
          new Heading("chart_level_2", "[Line].[Chart].[Level 2]", Member::caption),
          new Heading("channel", "[Channel].[Channel].[Channel]", Member::key),
          new Heading(
              "channel like '%p'",
              "[Channel].[Channel].[Channel]",
              each -> each.key() == null ? null : each.caption().endsWith("p")));

  private static int number(Member member, int depth) {
    return ((Number) member.ancestorAt(depth).key()).intValue();
  }

  @ParameterizedTest(name = "{0}, seed {1}")
  @MethodSource("dev.starloom.testing.Seeds#onceOnEveryEngine")
  void sqlEqualsMdx(TestWarehouse warehouse, int seed) {
    Random random = new Random(seed);
    int compared = 0;
    try (Outlet outlet = load(warehouse, random);
        Cubes large = outlet.open().withLargeLevels(1)) {
      for (int round = 0; round < ROUNDS; round++) {
        compared +=
            (random.nextInt(3) == 0 ? large : outlet.open().cubes())
                .read(
                    random.nextInt(3) == 0 ? outlet.north() : Role.VIEWER,
                    Cubes.DEFAULT_TIMEOUT,
                    reader -> compare(outlet, reader, random));
      }
    }
    assertThat(compared).as("rows compared").isGreaterThan(ROUNDS);
  }

  private static Outlet load(TestWarehouse warehouse, Random random) {
    LocalDate start = LocalDate.of(2023, 1, 1);
    return new Outlet(
        warehouse,
        IntStream.range(0, 150)
            .mapToObj(
                id ->
                    "%d,%d,%d,%d,%s,%s,%d.25"
                        .formatted(
                            id,
                            1 + random.nextInt(4),
                            1 + random.nextInt(5),
                            2 + random.nextInt(3),
                            start.plusDays(random.nextInt(700)),
                            List.of("web", "shop", "app", "").get(random.nextInt(4)),
                            random.nextInt(200) - 40))
            .toList(),
        IntStream.range(0, 24)
            .mapToObj(
                i ->
                    (1 + random.nextInt(4)) + "," + start.plusMonths(i) + "," + random.nextInt(500))
            .toList(),
        IntStream.range(0, 60)
            .mapToObj(
                i ->
                    (1 + random.nextInt(4))
                        + ","
                        + start.plusDays(i * 11L)
                        + ","
                        + random.nextInt(50))
            .toList());
  }

  /** Gives the number of rows. */
  private static int compare(Outlet outlet, CubeReader reader, Random random) {
    List<String> measures = some(MEASURES, 1 + random.nextInt(3), random);
    List<Heading> headings = new ArrayList<>();
    for (Heading heading : ofDifferentHierarchies(random.nextInt(4), random)) {
      if (!mixesCalendars(heading, headings, List.of())) {
        headings.add(heading);
      }
    }
    Map<Heading, List<Member>> filters = new LinkedHashMap<>();
    List<String> conditions = new ArrayList<>(List.of("true"));
    for (Heading filter : ofDifferentHierarchies(random.nextInt(3), random)) {
      if (mixesCalendars(filter, filters.keySet(), headings)) {
        continue;
      }
      Map<Object, List<Member>> groups = groupsOf(filter, reader, member -> true);
      // A filter that keeps everything is none in SQL, but in MDX still hides other facts.
      List<Object> kept =
          some(
              new ArrayList<>(groups.keySet()),
              Math.min(1 + random.nextInt(4), groups.size() - 1),
              random);
      if (!kept.isEmpty()) {
        filters.put(filter, kept.stream().flatMap(value -> groups.get(value).stream()).toList());
        conditions.add(
            kept.stream()
                .map(
                    value ->
                        "("
                            + filter.sql()
                            + (value == null ? ") is null" : ") = " + Sql.literal(value)))
                .collect(joining(" or ", "(", ")")));
      }
    }
    String sql = sqlOf(headings, measures, conditions, random);
    List<String> rows = outlet.rows(reader, sql).stream().map(row -> line(row.values())).toList();
    reader.ignoreAggregates();
    assertThat(rows)
        .as(sql)
        .containsExactlyInAnyOrderElementsOf(pivot(reader, headings, measures, filters));
    return rows.size();
  }

  /**
   * Beside the fiscal year, SQL's dates are those of the fiscal hierarchy, unlike the headings'.
   */
  private static boolean mixesCalendars(
      Heading added, Collection<Heading> some, List<Heading> others) {
    List<String> all =
        Stream.of(List.of(added), some, others)
            .flatMap(Collection::stream)
            .map(Heading::sql)
            .toList();
    return all.contains("fiscal_year") && all.stream().anyMatch(sql -> sql.contains("date"));
  }

  private static <T> List<T> some(List<T> all, int count, Random random) {
    List<T> shuffled = new ArrayList<>(all);
    Collections.shuffle(shuffled, random);
    return shuffled.subList(0, Math.max(0, count));
  }

  private static List<Heading> ofDifferentHierarchies(int most, Random random) {
    Set<String> seen = new HashSet<>();
    return some(HEADINGS, most, random).stream()
        .filter(each -> seen.add(each.hierarchy()))
        .toList();
  }

  /** Plain, over a filtering subquery, or summing a subquery of a finer grain. */
  private static String sqlOf(
      List<Heading> headings, List<String> measures, List<String> conditions, Random random) {
    List<String> keys = headings.stream().map(Heading::sql).toList();
    List<String> columns =
        measures.stream().map(name -> Labels.foldCase(name).replace(' ', '_')).toList();
    String where = " where " + String.join(" and ", conditions);
    return switch (random.nextInt(3)) {
      case 0 -> grouped(keys, columns, "cube.sales" + where);
      case 1 -> grouped(keys, columns, "(select * from cube.sales" + where + ") as t");
      default -> {
        List<String> finer = Stream.concat(keys.stream(), Stream.of("date")).toList();
        List<String> names =
            IntStream.range(0, finer.size() + columns.size()).mapToObj(i -> "x" + i).toList();
        yield grouped(
            names.subList(0, keys.size()),
            names.subList(finer.size(), names.size()),
            "(%s) as t (%s)"
                .formatted(
                    grouped(finer, columns, "cube.sales" + where), String.join(", ", names)));
      }
    };
  }

  private static String grouped(List<String> keys, List<String> columns, String from) {
    return Stream.concat(keys.stream(), columns.stream().map(column -> "sum(" + column + ")"))
            .collect(joining(", ", "select ", " from "))
        + from
        + (keys.isEmpty() ? " having count(*) > 0" : " group by " + String.join(", ", keys));
  }

  private static Map<Object, List<Member>> groupsOf(
      Heading heading, CubeReader reader, Predicate<Member> isShown) {
    Map<Object, List<Member>> groups = new LinkedHashMap<>();
    ((CellSet) Mdx.execute(reader, "select " + heading.level() + ".Members on 0 from Sales"))
        .columnTuples().stream()
            .map(tuple -> tuple.get(0))
            .filter(isShown)
            .forEach(
                member ->
                    groups
                        .computeIfAbsent(heading.value().apply(member), unused -> new ArrayList<>())
                        .add(member));
    return groups;
  }

  /**
   * A filter to one member is WHERE, others are subselects, and a group of several members is their
   * Aggregate.
   */
  private static List<String> pivot(
      CubeReader reader,
      List<Heading> headings,
      List<String> measures,
      Map<Heading, List<Member>> filters) {
    Map<String, Object> values = new HashMap<>();
    List<String> definitions = new ArrayList<>();
    List<String> sets = new ArrayList<>();
    for (Heading heading : headings) {
      List<String> names = new ArrayList<>();
      groupsOf(heading, reader, member -> isKept(member, filters))
          .forEach(
              (value, members) -> {
                String name =
                    members.size() == 1
                        ? members.get(0).uniqueName()
                        : heading.hierarchy() + ".[g" + values.size() + "]";
                if (members.size() > 1) {
                  definitions.add("member " + name + " as Aggregate(" + setOf(members) + ")");
                }
                values.put(name, value);
                names.add(name);
              });
      sets.add(setOf(names));
    }
    String from = "Sales";
    List<String> current = new ArrayList<>();
    for (List<Member> kept : filters.values()) {
      String hierarchy = kept.get(0).hierarchy().uniqueName();
      if (kept.size() == 1
          && headings.stream().map(Heading::hierarchy).noneMatch(hierarchy::equals)) {
        current.add(kept.get(0).uniqueName());
      } else {
        from = "(select " + setOf(kept) + " on 0 from " + from + ")";
      }
    }
    String mdx =
        (definitions.isEmpty() ? "" : "with " + String.join(" ", definitions))
            + " select "
            + setOf(measures.stream().map(name -> "[Measures].[" + name + "]").toList())
            + " on 0"
            + (sets.isEmpty() ? "" : ", non empty " + String.join(" * ", sets) + " on 1")
            + " from "
            + from
            + (current.isEmpty() ? "" : " where (" + String.join(", ", current) + ")");
    CellSet cells = (CellSet) Mdx.execute(reader, mdx);
    List<Tuple> tuples = cells.rowTuples();
    return IntStream.range(0, tuples.size())
        .filter(row -> cells.cellsOfRow(row).stream().anyMatch(Objects::nonNull))
        .mapToObj(
            row ->
                line(
                    Stream.concat(
                            tuples.get(row).members().stream()
                                .map(member -> values.get(member.uniqueName())),
                            cells.cellsOfRow(row).stream()
                                .map(cell -> cell == null ? null : cell.value()))
                        .toList()))
        .toList();
  }

  private static boolean isKept(Member member, Map<Heading, List<Member>> filters) {
    return filters.values().stream()
        .filter(kept -> kept.get(0).hierarchy().equals(member.hierarchy()))
        .allMatch(
            kept -> kept.stream().anyMatch(each -> each.isWithin(member) || member.isWithin(each)));
  }

  private static String setOf(List<?> members) {
    return members.stream().map(String::valueOf).collect(joining(", ", "{", "}"));
  }

  private static String line(List<Object> values) {
    return values.stream()
        .map(
            value ->
                value instanceof Number number
                    ? new BigDecimal(number.toString())
                        .round(new MathContext(12))
                        .stripTrailingZeros()
                    : value)
        .map(Sql::text)
        .collect(joining(","));
  }
}
