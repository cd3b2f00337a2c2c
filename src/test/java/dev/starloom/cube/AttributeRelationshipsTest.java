package dev.starloom.cube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.starloom.testing.Bakery;
import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.TestWarehouse;
import java.util.List;

/** The years' amounts are 3, 520 and 153, and those of 2024's months 408, 48 and 64. */
class AttributeRelationshipsTest {
  private static final String PROJECT =
      Bakery.PROJECT
          .replace(
              "Date: {role: date}",
              """
              Date:
                      role: date
                      hierarchies:
                        Calendar: {Year: year_no, Month: month_no, Date: full_date}
                      relationships: {full_date: [year_no, month_no, day_name]}""")
          .replace(
              "Towns: {Area: region, Town: town}",
              """
              Region: {Region: region}
                        Shop: {Shop: {column: id, caption: name}}
                        Town: {Town: town}
                      relationships: {id: [region, town]}""");

  private static List<String> rows(OpenCubes cubes, String formula, String rows, String from) {
    return cubes.rows(
        "WITH MEMBER X AS %s SELECT X ON 0, NON EMPTY %s ON 1 FROM %s"
            .formatted(formula, rows, from));
  }

  @OnEveryEngine
  void aFormulaFollowsThem(TestWarehouse warehouse) {
    Bakery.load(warehouse, PROJECT);
    try (OpenCubes cubes = new OpenCubes(warehouse.folder())) {
      oneHierarchyMovesAnother(cubes);
      namingAMemberFreesRelatedAttributes(cubes);
      unrelatedAttributesStay(cubes);
      setsAndSubselects(cubes);
    }
  }

  private static void oneHierarchyMovesAnother(OpenCubes cubes) {
    String shops = "Shop.Shop.Shop.Members";
    assertThat(rows(cubes, "Shop.Region.CurrentMember.Name", shops, "Bakery"))
        .containsExactly("Dock,South", "Mill,North", "Quay,North");
    assertThat(rows(cubes, "(Amount, Shop.Shops.CurrentMember.Parent)", shops, "Bakery"))
        .containsExactly("Dock,160", "Mill,516", "Quay,516");
    assertThat(rows(cubes, "Sum(Ytd(), Amount)", "{Date.Date.&[2024-02-05]}", "Bakery"))
        .singleElement()
        .asString()
        .endsWith(",424");
    assertThat(rows(cubes, "Shop.Shops.CurrentMember.Name", "Shop.Town.Town.Members", "Bakery"))
        .as("a town determines nothing, though Ayr has one shop")
        .containsExactly("Ayr,All", "Newport,All");
  }

  private static void namingAMemberFreesRelatedAttributes(OpenCubes cubes) {
    assertThat(rows(cubes, "(Amount, Shop.Shops.[All])", "Shop.Region.Region.Members", "Bakery"))
        .containsExactly("North,676", "South,676");
    assertThat(rows(cubes, "(Amount, Shop.Region.South)", "Shop.Shop.Shop.Members", "Bakery"))
        .containsExactly("Dock,160", "Mill,160", "Quay,160");
    assertThat(
            rows(
                cubes,
                "(Amount, Date.Calendar.CurrentMember.PrevMember)",
                "{Date.Calendar.Year.&[2024]}",
                "Bakery WHERE Date.Year.&[2024]"))
        .containsExactly("2024,3");
    assertThat(rows(cubes, "Max(Shop.Shop.Shop.Members, Amount)", "{Shop.Town.Newport}", "Bakery"))
        .containsExactly("Newport,409");
  }

  private static void unrelatedAttributesStay(OpenCubes cubes) {
    assertThat(rows(cubes, "(Amount, Shop.Region.North)", "Shop.Town.Town.Members", "Bakery"))
        .containsExactly("Ayr,409", "Newport,107");
    assertThat(rows(cubes, "(Amount, Shop.Shop.[All])", "Shop.Town.Town.Members", "Bakery"))
        .as("from All to All")
        .containsExactly("Ayr,409", "Newport,267");
    assertThat(
            rows(
                cubes,
                "(Amount, Date.Year.CurrentMember.PrevMember)",
                "{Date.Calendar.Month.&[2024]&[11]}",
                "Bakery"))
        .as("the month of the year")
        .containsExactly("11,3");
    assertThat(
            cubes.rows(
                "SELECT Amount ON 0, Order(Shop.Region.Region.Members, Amount, BDESC) ON 1"
                    + " FROM Bakery WHERE Shop.Town.Newport"))
        .as("a query's own filters")
        .containsExactly("South,160", "North,107");
  }

  private static void setsAndSubselects(OpenCubes cubes) {
    String north = "{Shop.Shop.Mill, Shop.Shop.Quay}";
    String all = "{Good.Range.[All]}";
    assertThat(rows(cubes, "Shop.Region.CurrentMember.Name", all, "Bakery WHERE " + north))
        .containsExactly("All,North");
    assertThatThrownBy(
            () -> rows(cubes, "Shop.Town.CurrentMember.Name", all, "Bakery WHERE " + north))
        .hasMessageContaining("no one current member");
    assertThat(rows(cubes, "(Amount, Shop.Region.South)", all, "Bakery WHERE " + north))
        .containsExactly("All,160");
    assertThat(
            rows(
                cubes,
                "(Amount, Shop.Region.South)",
                all,
                "(SELECT " + north + " ON 0 FROM Bakery)"))
        .containsExactly("All,160");
    assertThat(rows(cubes, "Aggregate(" + north + ", Amount)", "{Shop.Region.South}", "Bakery"))
        .containsExactly("South,516");
  }
}
