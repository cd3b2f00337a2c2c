package dev.starloom.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TwoRowHeaderTest {
  private static final String CSV =
      "Report;;;;\nShop;2023;;2024;\n;Units;Value;Units;Note\na;1;2;3;x\n";

  @TempDir Path folder;

  private TestSource csv(String columns) {
    return new TestSource(folder)
        .source("file: t.csv, columns: {" + columns + "}")
        .file("t.csv", CSV);
  }

  @Test
  void aColumnIsNamedByBothHeadingsOrByTheLowerAlone() {
    TestSource.Result result =
        csv("shop: text, 2024_units: int, 2023_units: int, value: int").read();

    assertThat(result.rows()).containsExactly("a|3|1|2");
    assertThat(result.rejects()).isEmpty();
    assertThatThrownBy(csv("shop: text, units: int")::read)
        .hasMessageContaining("more than one column named units");
  }

  @ParameterizedTest
  @EnumSource
  void aRepeatIsTwoRejectsAndFailsTheReadIfItsColumnsHaveMoved(TestTables format) {
    String header = "Shop,2023,,2024,\n,Units,Value,Units,Value\n";
    Function<String, TestSource> repeating =
        again ->
            format.source(
                folder,
                "columns: {shop: text, 2023_units: int, 2024_units: int}",
                header + "a,1,2,3,4\n" + again + "b,5,6,7,8\n");

    TestSource.Result result = repeating.apply(header).read();

    assertThat(result.rows()).containsExactly("a|1|3", "b|5|7");
    assertThat(result.rejects())
        .containsExactly("4: the row repeats the header", "5: the row repeats the header");
    assertThatThrownBy(repeating.apply("Shop,2024,,2023,\n,Units,Value,Units,Value\n")::read)
        .hasMessageContaining("line 4 repeats the header with its columns in another order");
    assertThatThrownBy(repeating.apply("Shop,2023,,2024,\n,Value,Units,Value,Units\n")::read)
        .hasMessageContaining("line 5 repeats the header with its columns in another order");
  }

  @ParameterizedTest
  @EnumSource
  void aRepeatThatRenamesAColumnOfTheSourceFailsTheRead(TestTables format) {
    Function<String, TestSource> repeating =
        again ->
            format.source(
                folder,
                "columns: {shop: text, 2023_units: text, 2024_units: text}",
                "Shop,2023,,2024,\n,Units,Value,Units,Value\na,1,2,3,4\n" + again + "b,5,6,7,8\n");

    for (String again :
        List.of(
            "Shop,2023,,2025,\n,Units,Value,Units,Value\n",
            "Store,2025,,2026,\n,Units,Value,Units,Value\n",
            "Shop,2023,,2024,\n,Qty,Value,Qty,Value\n",
            "Shop,2023,,2024,\n,Qty,Sum,Qty,Sum\n",
            "Shop,2024,,2025,\n,Value,Qty,Value,Qty\n",
            "Shop,2024,,2025,\n,Qty,Value,Qty,Value\n")) {
      assertThatThrownBy(repeating.apply(again)::read, again)
          .hasMessageContaining("line 4 repeats the header with other headings");
    }
    TestSource.Result result = repeating.apply("Shop,2023,,2024,\n,Units,Sum,Units,Sum\n").read();
    assertThat(result.rows()).containsExactly("a|1|3", "b|5|7");
    assertThat(result.rejects()).hasSize(2);
    assertThat(repeating.apply("Shop,1,,2,\n,3,4,5,6\nc,Units,Value,,\n").read().rows()).hasSize(5);
  }

  @Test
  void aRenamedRepeatIsKnownWhereABlockEndsBetweenItsRows() {
    String header = "Shop,2023,,2024,\n,Units,Value,Units,Value\n";
    String upper = "Shop,2023,,2025,\n";
    String row = ",1,2,3,4\n";
    int padding = (16 << 10) - header.length() - row.length() - upper.length() - 1;
    String text = header + "a".repeat(padding) + row + upper + ",Units,Value,Units,Value\nb" + row;

    assertThatThrownBy(csv("shop: text, 2024_units: text").file("t.csv", text)::read)
        .hasMessageContaining("line 4 repeats the header with other headings");
  }

  @Test
  void aGroupsHeadingIsNoColumn() {
    assertThatThrownBy(
            csv("shop: text, sales: int").file("t.csv", "Shop,Sales,\n,2023,2024\na,1,2\n")::read)
        .hasMessageContaining("as sales_2023 and sales_2024");
    assertThat(csv("shop: text, sales: int").file("t.csv", "Shop,Sales,\n,1,\n").read().rows())
        .containsExactly("NULL|1");
  }

  @Test
  void aWorkbooksMergedHeadingsAreReadAlike() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Workbook book = new Workbook(bytes, "test", "1.0")) {
      Worksheet sheet = book.newWorksheet("s");
      List<String> lines =
          List.of("Report", "Shop,Sales,,Returns", ",Units,Value,Units", "a,1,2,3");
      for (int row = 0; row < lines.size(); row++) {
        String[] cells = lines.get(row).split(",", -1);
        for (int column = 0; column < cells.length; column++) {
          sheet.value(row, column, cells[column]);
        }
      }
      sheet.range(1, 0, 2, 0).merge();
      sheet.range(1, 1, 1, 2).merge();
    }
    TestSource.Result result =
        new TestSource(folder)
            .source("file: t.xlsx, columns: {shop: text, sales_value: int, returns_units: int}")
            .file("t.xlsx", bytes.toByteArray())
            .read();

    assertThatThrownBy(
            new TestSource(folder).source("file: t.xlsx, columns: {shop: text, sales: int}")::read)
        .hasMessageContaining("as sales_units and sales_value");
    assertThat(result.rows()).containsExactly("a|2|3");
    assertThat(result.rejects()).isEmpty();
  }
}
