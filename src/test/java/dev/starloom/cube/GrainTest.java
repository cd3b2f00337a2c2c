package dev.starloom.cube;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.cube.model.CubeModel;
import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.LevelNames;
import dev.starloom.testing.Bakery;
import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.TestWarehouse;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Which levels a fact has, for each way that the cube can tell its grain. */
class GrainTest {
  private static final String WEEKS = "derive: {span: \"cast(date_trunc('week', sold) as date)\"}";
  private static final List<String> LEVELS =
      List.of(
          "Date.Calendar.Year",
          "Date.Fiscal.Quarter",
          "Date.Calendar.Month",
          "Date.ISO Year",
          "Date.Week",
          "Date.Weekday",
          "Date.Calendar.Date");

  /** The names of the levels at which the snapshot's count of all nine sales is found. */
  private static String levelsWithVisits(TestWarehouse warehouse) {
    try (OpenCubes cubes = new OpenCubes(warehouse.folder())) {
      CubeModel cube = cubes.read(reader -> reader.snapshot().cubes().get(0));
      return LEVELS.stream()
          .map(name -> LevelNames.find(cube, name))
          .filter(
              level ->
                  cubes
                      .rows(
                          "WITH MEMBER X AS Sum(%s.Members, Visits) SELECT X ON 0 FROM Bakery"
                              .formatted(level))
                      .equals(List.of("9")))
          .map(Level::name)
          .collect(joining(", "));
    }
  }

  static Stream<Arguments> snapshots() {
    String months = "Year, Quarter, Month";
    return Stream.of(
        Arguments.of(Bakery.PROJECT, months + ", ISO Year, Week"),
        Arguments.of(
            Bakery.PROJECT.replace("date_trunc('week'", "date_trunc('day'"),
            months + ", ISO Year, Week, Weekday, Date"),
        Arguments.of(
            Bakery.PROJECT
                .replace(WEEKS, "derive: {span: \"year(sold) * 100 + month(sold)\"}")
                .replace("span", "yr_mnth"),
            months),
        Arguments.of(
            Bakery.PROJECT.replace(
                WEEKS,
                "derive: {span: \"make_date(year(sold), month(sold), 1)\"}\n    carry: {period: span, every: month}"),
            months),
        Arguments.of(
            Bakery.PROJECT.replace("{role: date}", "{role: date, grain: {fact_weekly: quarter}}"),
            "Year, Quarter"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("snapshots")
  void aSnapshotHasTheLevelsAtAndAboveItsPeriod(String project, String levels) throws IOException {
    try (TestWarehouse warehouse =
        Bakery.load(new TestWarehouse(TestWarehouse.Engine.DUCKDB), project)) {
      assertThat(levelsWithVisits(warehouse)).isEqualTo(levels);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "7, plan_year, , '570,'",
    "7, fiscal_year, , ',570'",
    "7, fy_qtr, , '570,570'",
    "8, fy_qtr, , ',570'",
    "8, plan_qtr, , '570,'",
    "7, plan_year, fiscal_year, ',570'",
    "8, month, , '570,570'"
  })
  void aPeriodIsInNoYearThatCutsAcrossIt(
      int fiscalStart, String column, @Nullable String grain, String inCalendarAndFiscalYear)
      throws IOException {
    String project =
        Bakery.PROJECT
            .replace("fiscal_start_month: 7", "fiscal_start_month: " + fiscalStart)
            .replace(
                "    key: [month, category]\n", "    derive: {@: month}\n    key: [@, category]\n")
            .replace("by: month}", "by: @}")
            .replace("@", column)
            .replace(
                "{role: date}",
                grain == null
                    ? "{role: date}"
                    : "{role: date, grain: {fact_budget: " + grain + "}}");
    try (TestWarehouse warehouse =
            Bakery.load(new TestWarehouse(TestWarehouse.Engine.DUCKDB), project);
        OpenCubes cubes = new OpenCubes(warehouse.folder())) {
      assertThat(
              cubes.rows(
                  "WITH MEMBER C AS (Budget, [Date].[Calendar].[2024]) MEMBER F AS (Budget, [Date].[Fiscal].[2024]) SELECT {C, F} ON 0 FROM Bakery"))
          .containsExactly(inCalendarAndFiscalYear);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "day, plan_year, 2024-01-01, '9,'",
    "day, plan_year, 2024-07-01, ',9'",
    "day, plan_year, 2024-10-15, '9,'",
    "day, fiscal_year, 2024-10-15, ',9'",
    "day, plan_quarter, 2024-10-01, '9,9'",
    "id, plan_year, 2024-01-01, '9,'",
    "id, plan_year, 2024-07-01, ',9'"
  })
  void norInSuchAYearOfTheUsersOwnCalendar(
      String lowest, String column, LocalDate day, String inCalendarAndOtherYear)
      throws IOException {
    String project =
        """
        sources:
          days: {file: days.csv, key: day, columns: {day: date, id: int, yr: int, season: int}}
          plans: {file: plans.csv, load: full, key: @, columns: {@: date, budget: int}}
        dimensions:
          dim_day: {from: days, key: day, type1: "*"}
        facts:
          fact_plan: {from: plans, key: @, references: {day: {dimension: dim_day, by: @}}, measures: [budget]}
        cubes:
          Plans:
            measures: {Budget: {fact: fact_plan, sum: budget}}
            dimensions:
              Time:
                role: day
                hide: "*"
                hierarchies:
                  Plain: {Year: yr, Day: #}
                  Fiscal: {Year: season, Day: #}
        """
            .replace("@", column)
            .replace("#", lowest);
    String days =
        LocalDate.of(2023, 1, 1)
            .datesUntil(LocalDate.of(2026, 1, 1))
            .map(
                each ->
                    "%s,%d,%d,%d"
                        .formatted(
                            each, each.toEpochDay(), each.getYear(), each.minusMonths(6).getYear()))
            .collect(joining("\n"));
    try (TestWarehouse warehouse = new TestWarehouse(TestWarehouse.Engine.DUCKDB)) {
      warehouse
          .project(project)
          .file("days.csv", "day,id,yr,season", days)
          .file("plans.csv", column + ",budget", day + ",9")
          .load("2025-01-01");
      try (OpenCubes cubes = new OpenCubes(warehouse.folder())) {
        assertThat(
                cubes.rows(
                    "WITH MEMBER C AS Sum(Time.Plain.Year.Members, Budget)"
                        + " MEMBER F AS Sum(Time.Fiscal.Year.Members, Budget)"
                        + " SELECT {C, F} ON 0 FROM Plans"))
            .containsExactly(inCalendarAndOtherYear);
      }
    }
  }

  @OnEveryEngine
  void aSmallFactIsReadOnceForMonthsAndTheTotalsAboveThem(TestWarehouse warehouse) {
    Bakery.load(warehouse);
    String query =
        "SELECT Amount ON 0, {@.[2024].[Q1].[February], @.[2024].[Q4], @.[2023]} ON 1 FROM Bakery"
            .replace("@", "[Date].[Calendar]");
    try (OpenCubes open = new OpenCubes(warehouse.folder())) {
      assertThat(open.rows(query)).containsExactly("February,48", "Q4,64", "2023,3");
      assertThat(open.sources(query)).containsExactly("cells from table fact_sale");
    }
  }

  @OnEveryEngine
  void theColumnThatRefersToACategoryHasItsBudget(TestWarehouse warehouse) {
    Bakery.load(warehouse, Bakery.PROJECT.replace("category.category", "category"));
    assertThat(Bakery.pivot(warehouse, "measures: [Amount, Budget], rows: [Good.Range]"))
        .endsWith("Bread|506|500", "Cake|170|40", "Pie|30", "Total|676|570");
    warehouse.project(
        Bakery.PROJECT.replaceFirst(
            "(?s)cubes:.*", "cubes: {Bakery: {facts: [fact_sale, fact_budget]}}"));
    assertThat(Bakery.pivot(warehouse, "measures: [Amount, Budget], rows: [Good.By Category]"))
        .as("by default")
        .endsWith("Bread|506|500", "Cake|170|40", "Pie|30", "Total|676|570");
  }

  @OnEveryEngine
  void aSetThatIsPartlyBelowTheGrainHasNoBudget(TestWarehouse warehouse) {
    Bakery.load(warehouse);
    String mixed = "{[Good].[Range].[Bread], [Good].[Range].[Bun]}";
    String select = "SELECT {Amount, Budget, Gap} ON 0";
    String subselect = " FROM (SELECT " + mixed + " ON 0 FROM Bakery)";
    try (OpenCubes open = new OpenCubes(warehouse.folder());
        Cubes large = open.withLargeLevels(0)) {
      assertThat(open.rows(select + " FROM Bakery WHERE " + mixed)).containsExactly("676,,");
      assertThat(
              open.rows(
                  "WITH MEMBER [Good].[Range].X AS Aggregate(%s) %s FROM Bakery WHERE [Good].[Range].X"
                      .formatted(mixed, select)))
          .containsExactly("676,,");
      assertThat(open.rows(select + ", [Good].[Range].Members ON 1" + subselect))
          .containsExactly("All,676,,", "Bread,506,500,-6", "Rye,506,,", "Cake,170,,", "Bun,170,,");
      assertThat(
              open.rows(
                  select + subselect + " WHERE {[Good].[Range].[Bread], [Good].[Range].[Pie]}"))
          .containsExactly("506,500,-6");
      assertThat(
              open.rows(
                  select + " FROM Bakery WHERE {[Good].[Range].[Cake], [Good].[Range].[Bun]}"))
          .as("the category has the good")
          .containsExactly("170,40,-130");
      assertThat(
              OpenCubes.rowsFromFacts(
                  large,
                  "SELECT Budget ON 0, NON EMPTY TopCount([Date].[Calendar].[Month].Members, 1, Budget) ON 1"
                      + subselect))
          .isEmpty();
    }
    assertThat(
            warehouse.command("mdx", "DRILLTHROUGH SELECT Budget ON 0" + subselect).exits(0).out())
        .doesNotContain("Bread");
  }

  @OnEveryEngine
  void aBudgetByCategoryHoldsInAggregatesLargeLevelsAndRoles(TestWarehouse warehouse) {
    Bakery.load(
        warehouse,
        Bakery.PROJECT.replace(
                "roles:",
                "    aggregates: {monthly: [Date.Calendar.Month, Good.Range.Category]}\nroles:")
            + "  baker: {cubes: {Bakery: {Good.Range.Category: [Bread, Pie]}}}\n");
    String mdx =
        "SELECT {Amount, Budget} ON 0, NON EMPTY [Good].[Range].Members ON 1 FROM (SELECT -{[Good].[Range].[Cake]} ON 0 FROM Bakery)";
    try (OpenCubes open = new OpenCubes(warehouse.folder());
        Cubes large = open.withLargeLevels(0)) {
      assertThat(open.rows(mdx))
          .containsExactly("All,506,530", "Bread,506,500", "Rye,506,", "Pie,,30")
          .isEqualTo(OpenCubes.rowsFromFacts(large, mdx));
      assertThat(
              open.sources(
                  "SELECT Budget ON 0, [Good].[Range].[Category].Members ON 1 FROM Bakery"))
          .singleElement()
          .asString()
          .contains("agg");
    }
    assertThat(Bakery.pivot(warehouse, "measures: [Budget], rows: [Good.Range]", "--role", "baker"))
        .endsWith("Bread|500", "Pie|30", "Total|530");
    assertThat(Bakery.pivot(warehouse, "measures: [Budget], exclude: {Good.Range.Good: [Gone]}"))
        .as("a filter that leaves nothing out")
        .anyMatch(line -> line.endsWith("570"))
        .noneMatch(line -> line.contains("not recorded"));
    warehouse.project(
        Bakery.PROJECT.replace("{role: good,", "{role: good, roles: {fact_budget: category},"));
    assertThat(Bakery.pivot(warehouse, "measures: [Budget], rows: [Good.Range]"))
        .contains("Cake|40");
    warehouse
        .project(Bakery.PROJECT.replace("{role: date}", "{role: date, grain: {fact_weakly: week}}"))
        .command("validate")
        .exits(2, "Did you mean \"fact_weekly\"");
  }
}
