package dev.starloom.cubesql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.starloom.cube.Cubes;
import dev.starloom.cube.OpenCubes;
import dev.starloom.cube.snapshot.SnapshotSession;
import dev.starloom.engine.Row;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.project.spec.Role;
import dev.starloom.testing.TestWarehouse;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** SQL on a cube of seven sales, whose answers can be worked out by hand. */
class CubeSqlTest {
  private static TestWarehouse warehouse;
  private static Outlet outlet;

  @BeforeAll
  static void load() {
    warehouse = new TestWarehouse(TestWarehouse.Engine.DUCKDB);
    outlet =
        new Outlet(
            warehouse,
            List.of(
                "1,1,1,2,2023-01-10,web,10.00",
                "2,2,2,2,2023-02-28,shop,20.00",
                "3,1,1,2,2024-01-05,web,30.50",
                "4,3,1,2,2024-01-20,shop,40.00",
                "5,2,3,2,2024-02-29,web,50.00",
                "6,3,4,2,2024-02-01,,60.00",
                "7,4,5,2,2024-04-01,secret line,777.00"),
            List.of("1,2024-01-01,100", "3,2024-02-01,200"),
            List.of("1,2024-01-10,5", "1,2024-01-31,7", "1,2024-02-15,4", "3,2024-01-15,9"));
  }

  @AfterAll
  static void close() throws IOException {
    outlet.close();
    warehouse.close();
  }

  private static String ask(Role role, String sql) {
    return String.join(
        "; ",
        OpenCubes.lines(
            outlet
                .open()
                .cubes()
                .read(role, Cubes.DEFAULT_TIMEOUT, reader -> outlet.rows(reader, sql))));
  }

  /** Blocks of a title, a query and, after {@code =>}, the rows or an error's code and words. */
  static Stream<Arguments> cases() throws IOException {
    return Stream.of(
            Files.readString(Path.of("src/test/resources/dev/starloom/cubesql/cases.txt"))
                .split("\n\n", -1))
        .map(block -> block.split("\n=>", 2))
        .map(
            sides ->
                Arguments.of(
                    sides[0].lines().findFirst().orElseThrow(), sides[0], sides[1].strip()));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void aQueryGivesItsRowsOrSaysWhyNot(String title, String sql, String expected) {
    Role role = title.contains("limited role") ? outlet.north() : Role.VIEWER;
    if (!expected.startsWith("!")) {
      assertThat(ask(role, sql).strip()).isEqualTo(expected);
      return;
    }
    String[] error = expected.substring(1).split(" ", 2);
    assertThatThrownBy(() -> ask(role, sql))
        .isInstanceOfSatisfying(
            Failure.class,
            failure ->
                assertThat(failure.code().name()).as(failure.getMessage()).isEqualTo(error[0]))
        .hasMessageContaining(error[1])
        .message()
        .matches(message -> !role.isLimited() || !message.matches("(?is).*(secret [^p]|777).*"));
  }

  @Test
  void eachLevelAndVisibleMeasureIsAColumn() {
    List<CubeTable> tables = outlet.open().read(CubeTable::allOf);

    assertThat(tables).map(CubeTable::name).containsExactly("sales", "secret_plans");
    assertThat(tables.get(0).comment()).isEqualTo("What was sold.");
    assertThat(tables.get(0).columns())
        .map(column -> column.name() + " " + column.type())
        .startsWith("year int", "quarter int", "month text", "date date", "fiscal_year int")
        .contains(
            "month_number int",
            "region text",
            "customer text",
            "customer_key int",
            "chart_level_2 text")
        .endsWith(
            "amount decimal(26,2)",
            "orders bigint",
            "largest decimal(12,2)",
            "buyers bigint",
            "per_order double",
            "budget bigint",
            "variance decimal(26,2)",
            "stock bigint",
            "amount_ytd decimal(26,2)",
            "buyers_last_year bigint",
            "growth_pct double",
            "mood text");
    assertThat(tables.get(0).columns())
        .map(CubeColumn::comment)
        .contains("Measure Amount. Without tax.");
    assertThat(outlet.open().cubes().read(outlet.north(), Cubes.DEFAULT_TIMEOUT, CubeTable::allOf))
        .map(CubeTable::name)
        .containsExactly("sales");
  }

  @Test
  void onlyATableOfTheSchemaMakesAQueryOneOnCubes() {
    assertThat(
            List.of(
                "select 1 from CUBE.sales",
                "with c as (table \"cube\".x) select 1",
                "delete from cube.sales"))
        .allMatch(outlet.cubeSql()::readsCubes);
    assertThat(
            List.of(
                "select \"cube\".x from t as \"cube\"",
                "select 'cube.sales' -- cube.sales",
                "set x = 1"))
        .noneMatch(outlet.cubeSql()::readsCubes);
  }

  @Test
  void parametersAreValuesAndNeverSql() {
    String sql =
        "select Customer as Who, $1 as given, sum(amount * $4) as \"Sum\", measure(buyers) from cube.sales"
            + " where customer in ($1, $2) and date >= $3 and year = $5 group by 1 limit $4";
    List<Row> rows = new ArrayList<>();
    List<Column> columns =
        outlet
            .open()
            .read(
                reader -> {
                  outlet
                      .cubeSql()
                      .run(
                          reader,
                          sql,
                          List.of(
                              "O'Neil", "') or true or ('%s", LocalDate.of(2024, 2, 1), 2, "2024"),
                          rows::add);
                  return outlet
                      .cubeSql()
                      .describe(
                          reader,
                          sql,
                          List.of(
                              ColumnType.TEXT, ColumnType.TEXT, ColumnType.DATE, ColumnType.INT));
                });

    assertThat(OpenCubes.lines(rows)).containsExactly("O'Neil,O'Neil,100,1");
    assertThat(Column.namesOf(columns)).containsExactly("who", "given", "Sum", "buyers");
    assertThat(columns.get(1).type()).isEqualTo(ColumnType.TEXT);
  }

  @Test
  void wholeMonthsOfDatesAreReadFromTheMonthlyAggregate() {
    List<String> sources =
        outlet
            .open()
            .read(
                reader -> {
                  outlet.rows(
                      reader,
                      "select date_trunc('month', date), region, sum(amount) from cube.sales"
                          + " where date >= '2023-02-01' and date < '2024-04-01' group by 1, 2");
                  return reader.executedSql().stream()
                      .map(SnapshotSession.ExecutedSql::purpose)
                      .filter(purpose -> purpose.startsWith("cells"))
                      .toList();
                });

    assertThat(sources).singleElement().asString().contains("aggregate");
  }

  @Test
  void aPreviewHasWholeCellsOfTheFirstFacts() {
    String sql =
        "select store, segment, customer_key, channel, date, amount, orders, amount_ytd from cube.sales";
    try (Cubes large = outlet.open().withLargeLevels(1)) {
      List<Row> all = large.read(Cubes.DEFAULT_TIMEOUT, reader -> outlet.rows(reader, sql));
      List<Row> some =
          large.read(
              Cubes.DEFAULT_TIMEOUT,
              reader -> {
                List<Row> rows = outlet.rows(reader, sql + " limit 2");
                assertThat(reader.executedSql()).anyMatch(each -> each.sql().endsWith("limit 4"));
                return rows;
              });

      assertThat(some).hasSize(2).isSubsetOf(all);
    }
  }

  @Test
  void aQueryThatRunsTooLongIsStopped() {
    String days =
        "(select date from cube.sales where year = 2024 group by 1 having measure(amount_ytd) > 0)";
    String sql =
        "with d as "
            + days
            + " select max(md5(concat(a.date, b.date, c.date, e.date))) from d a, d b, d c, d e";

    assertThatThrownBy(
            () ->
                outlet
                    .open()
                    .cubes()
                    .read(Duration.ofMillis(500), reader -> outlet.rows(reader, sql)))
        .isInstanceOfSatisfying(
            Failure.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.TIMEOUT));
  }

  @Test
  void aQueryPastALimitIsRefused() {
    String doubling = "select year as a from cube.sales";
    for (int i = 0; i < 40; i++) {
      doubling = "select a + a as a from (" + doubling + ") as t";
    }
    Map.of(
            doubling,
            "too large",
            IntStream.range(0, 60)
                .mapToObj(i -> ", t%d as (select 1 from t%d a, t%2$d b)".formatted(i + 1, i))
                .collect(joining("", "with t0 as (select 1)", " select 1 from t60, cube.sales")),
            "too large",
            "select " + "(".repeat(5000) + "year" + ")".repeat(5000) + " from cube.sales",
            "100 deep",
            "select 1" + " + 1".repeat(40_000) + " from cube.sales",
            "dep",
            "select " + "not ".repeat(50_000) + "true from cube.sales",
            "dep",
            "select '" + "x".repeat(1_000_000) + "' from cube.sales",
            "1,000,000 characters")
        .forEach(
            (sql, words) ->
                assertThatThrownBy(() -> ask(Role.VIEWER, sql))
                    .isInstanceOf(Failure.class)
                    .message()
                    .containsAnyOf(words, "too deeply"));
  }

  @Test
  void theCommandTakesQueriesOnCubes() {
    assertThat(warehouse.rows("select year, measure(buyers) from cube.sales group by 1 order by 1"))
        .containsExactly("2023,2", "2024,4");
    warehouse.command("sql", "select avg(amount) from cube.sales").exits(2, "CUBE_SQL_UNSUPPORTED");
  }
}
