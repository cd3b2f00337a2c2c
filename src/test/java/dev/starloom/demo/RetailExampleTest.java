package dev.starloom.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.cube.OpenCubes;
import dev.starloom.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RetailExampleTest {
  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource("dev.starloom.testing.TestWarehouse#engines")
  void theDeltaAddsEightDailyRowsAndVersionsTheRenamedProducts(TestWarehouse.Engine engine)
      throws IOException {
    ExampleProject retail = new ExampleProject(Example.RETAIL, engine, folder);
    retail.loadFirstDay();
    long before = Long.parseLong(retail.rows("select count(*) from fact_day").get(0));
    retail.loadSecondDay();

    assertThat(retail.rows("select count(*), max(cal_dt) from fact_day"))
        .containsExactly((before + 8) + ",2013-01-02");
    assertThat(
            retail.rows(
                """
                select prod_name, is_current from dim_product
                where prod_key in (657768, 999999) order by prod_key, valid_from
                """))
        .containsExactly("Product 657768,false", "Renamed 657768,true", "Product 999999,true");
    assertThat(retail.rows("select count(*) from dim_product where product_sk > 0"))
        .containsExactly("11");
    assertThat(
            retail.rows(
                """
                select sum(wk_sales_amt) - (select sum(sales_amt) from fact_day
                                            where cal_dt >= date '2012-12-30')
                from fact_week where yr_wk_num = 201301
                """))
        .as("the first week of 2013 starts on 2012-12-30")
        .containsExactly("0.00");
  }

  @ParameterizedTest
  @MethodSource("dev.starloom.testing.TestWarehouse#engines")
  void aWeekEndsWithItsLastStockFigureAndCountsItsFlags(TestWarehouse.Engine engine)
      throws IOException {
    ExampleProject retail = new ExampleProject(Example.RETAIL, engine, folder);
    retail.loadFirstDay();
    appendTo(
        "sales",
        """
        900001,657768,1103,2013-01-06,4,2.00,8.00,0,5.00,3.00,0.10
        900002,657768,1103,2013-01-06,3,2.00,6.00,0,4.00,2.00,0.10
        900003,657768,1103,2013-01-07,5,2.00,10.00,0,6.00,4.00,0.10
        900004,657768,1103,2013-01-12,1,2.00,2.00,0,1.00,1.00,0.10
        """);
    appendTo(
        "inventory",
        """
        2013-01-06,1103,657768,6,0,0,0,false,2013-01-10
        2013-01-07,1103,657768,5,0,0,0,false,2013-01-10
        2013-01-08,1103,657768,0,48,1,0,false,2013-01-10
        2013-01-10,1103,657768,40,12,0,0,true,2013-01-17
        """);
    retail.load(LocalDateTime.parse("2013-01-13T01:00"));

    assertThat(
            retail.rows(
                "select cal_dt from fact_day where low_stock_flg and cal_dt > '2013-01-01'"))
        .as("only on Sunday is the stock below the day's sales")
        .containsExactly("2013-01-06");
    assertThat(
            retail.rows(
                """
                select wk_sales_qty, wk_sales_amt, eop_stock_on_hand_qty, eop_stock_on_order_qty,
                  out_of_stock_times, in_stock_times, low_stock_times
                from fact_week where yr_wk_num = 201302
                """))
        .containsExactly("13.00,26.00,40.00,12.00,1,3,1");
    try (OpenCubes cubes = new OpenCubes(folder)) {
      assertThat(
              cubes.rows(
                  "SELECT [Days Out Of Stock] ON 0, NON EMPTY Descendants([Calendar].[Fiscal].[Week].&[2013]&[2]) ON 1 FROM Retail"))
          .as("the week's count belongs to none of its days")
          .containsExactly("2,1");
      assertThat(
              cubes.rows(
                  "SELECT [Days Out Of Stock] ON 0, NON EMPTY [Calendar].[Weekday].[Weekday].Members ON 1 FROM Retail"))
          .isEmpty();
    }
  }

  /** Adds a file to a feed, under the header of the one before it. */
  private void appendTo(String feed, String rows) throws IOException {
    String header = Files.readAllLines(folder.resolve("inbox/" + feed + "_2012-12-30.csv")).get(0);
    Files.writeString(folder.resolve("inbox/" + feed + "_2013-01-12.csv"), header + "\n" + rows);
  }
}
