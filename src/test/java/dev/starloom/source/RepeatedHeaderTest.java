package dev.starloom.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RepeatedHeaderTest {

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void aHeaderInAnotherSpellingIsAReject(TestTables format) {
    for (String again :
        List.of(
            "Code,Town name,Note",
            "CODE,TOWN_NAME,NOTE",
            "\uFEFF\"code\",\"town name\",\"note\"",
            " code , TownName ,Remark")) {
      for (String type : List.of("text", "int")) {
        TestSource.Result result =
            format
                .source(
                    folder,
                    "columns: {code: " + type + ", town_name: text}",
                    "Code,Town name,Note\n1,Code,\n" + again + "\n2,Linz,\n")
                .read();

        assertThat(result.rows()).as(again).containsExactly("1|Code", "2|Linz");
        assertThat(result.rejects()).as(again).containsExactly("3: the row repeats the header");
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aHeaderInAnotherOrderFailsTheRead(TestTables format) {
    for (String again : List.of("town,code,année", "ANNÉE,Town,Code")) {
      assertThatThrownBy(
              format.source(
                      folder,
                      "columns: {code: text, town: text}",
                      "code,town,année\n1,Graz,\n" + again + "\nLinz,2,\n")
                  ::read)
          .hasMessageContaining("line 3 repeats the header with its columns in another order");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aHeaderThatRenamesAColumnOfTheSourceFailsTheRead(TestTables format) {
    for (String again : List.of("code,name,city,land", "Code,City,Name,Land")) {
      assertThatThrownBy(
              format.source(
                      folder,
                      "columns: {town: text, name: text}",
                      "code,name,town,land\nA,Ida,Graz,AT\n" + again + "\nB,Linz,Max,AT\n")
                  ::read)
          .hasMessageContaining("line 3 repeats the header with other headings");
    }
  }

  @ParameterizedTest
  @EnumSource
  void yearsAsHeadingsAreNoAmounts(TestTables format) {
    String columns = "columns: {shop: text, '2023': int, '2024': int}";
    String rows = "Shop,2023,2024\na,1,2\n%s\nb,2023,2024\n";

    assertThat(format.source(folder, columns, rows.formatted("Shop,2023,2024")).read().rows())
        .containsExactly("a|1|2", "b|2023|2024");
    assertThatThrownBy(format.source(folder, columns, rows.formatted("Shop,2024,2025"))::read)
        .hasMessageContaining("line 3 repeats the header with other headings");
  }

  @ParameterizedTest
  @EnumSource
  void tickedBoxesThatRepeatTheirHeadingsAreData(TestTables format) {
    String columns = "columns: {who: text, mon: text, wed: text}";

    assertThat(format.source(folder, columns, "who,Mon,Tue,Wed\nIda,Mon,Tue,Wed\n").read().rows())
        .containsExactly("Ida|Mon|Wed");
  }

  @ParameterizedTest
  @EnumSource
  void columnsThatAreNotReadMayMove(TestTables format) {
    assertThat(
            format
                .source(
                    folder,
                    "columns: {code: text}",
                    "code,town,note\n1,Graz,\ncode,note,town\n2,,Linz\n")
                .read()
                .rows())
        .containsExactly("1", "2");
  }

  @ParameterizedTest
  @EnumSource
  void valuesThatAreAlsoHeadingsAreData(TestTables format) {
    assertThat(
            format
                .source(folder, "columns: {a: text, b: text}", "a,b\nA,B\nb,a\nb,b\n")
                .read()
                .rows())
        .hasSize(3);
    assertThat(
            format
                .source(folder, "columns: {a: text, b: text}", "pupil,a,b\nIda,a,b\nMax,b,a\n")
                .read()
                .rows())
        .hasSize(2);
    assertThat(
            format
                .source(
                    folder,
                    "columns: {name: text, type: text}",
                    "name,type,owner,size\nname,type,Ida,3\ntype,name,Max,4\n")
                .read()
                .rows())
        .hasSize(2);
  }
}
