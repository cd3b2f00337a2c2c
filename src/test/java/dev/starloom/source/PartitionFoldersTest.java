package dev.starloom.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.starloom.testing.ServerScript;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.dhatim.fastexcel.Workbook;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartitionFoldersTest {
  private static final String COLUMNS = ", columns: {year: int, n: int, region: text}";

  @TempDir Path folder;

  @Test
  void foldersGiveColumnsInEveryTextFormat() {
    Map.of(
            "", "n\n5\n",
            ", header: false", "5\n",
            ", format: json", "{\"n\": 5}\n",
            ", format: json, records: a", "{\"a\": [{\"n\": 5}]}",
            ", format: xml", "<a><b n='5'/></a>",
            ", format: fixed, positions: {n: 1}", "5\n")
        .forEach(
            (settings, text) ->
                assertThat(
                        new TestSource(folder)
                            .source("file: 'in/**/part'" + settings + COLUMNS)
                            .file("in/Year=2023/region=a%2Fb+c/part", text)
                            .file("in/Year=2024/region=__HIVE_DEFAULT_PARTITION__/part", text)
                            .read()
                            .rows())
                    .as(settings)
                    .containsExactly("2023|5|a/b+c", "2024|5|NULL"));
  }

  @Test
  void aSheetWithoutAHeaderLeavesTheFoldersColumnsOut() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Workbook book = new Workbook(bytes, "test", "1.0")) {
      book.newWorksheet("s").value(0, 0, 5);
    }
    TestSource source =
        new TestSource(folder)
            .source("file: 'in/**/*.xlsx', header: false" + COLUMNS)
            .file("in/year=2024/region=a/t.xlsx", bytes.toByteArray())
            .file("in/_temporary/0/year=2024/region=a/t.xlsx", bytes.toByteArray());

    assertThat(source.read().rows()).containsExactly("2024|5|a");
  }

  @Test
  void parquetThatDuckDbPartitionedIsReadAsItWasWritten() {
    ServerScript.execute(
        "jdbc:duckdb:",
        "copy (from (values (2023, 1, 'a''s 50%', date '2024-01-31'), (2024, 2, null, null)) t(year,"
            + " n, region, day)) to '"
            + folder.resolve("in")
            + "' (format parquet, partition_by (year, region, day))");
    TestSource source = new TestSource(folder);

    for (String type : List.of("int", "text")) {
      source.source(
          "file: 'in/**/*.parquet', columns: {year: %s, n: %1$s, region: text, day: date}"
              .formatted(type));
      assertThat(source.read().rows())
          .containsExactly("2023|1|a's 50%|2024-01-31", "2024|2|NULL|NULL");
    }
    assertThat(
            source
                .source("file: 'in/**/*.parquet', columns: {n: int, region: int}")
                .read()
                .rejects())
        .singleElement()
        .asString()
        .contains("region \"a's 50%\"");
  }

  @Test
  void manyRowsOfParquetGetTheirFoldersTexts() {
    ServerScript.execute(
        "jdbc:duckdb:",
        "copy (select 2024 as year, i % 2 as n, 'r' || n as region from range(10002) t(i)) to '"
            + folder.resolve("in")
            + "' (format parquet, partition_by (region))");

    assertThat(new TestSource(folder).source("file: 'in/*/*.parquet'" + COLUMNS).read().rows())
        .hasSize(10_002)
        .containsOnly("2024|0|r0", "2024|1|r1");
  }

  @Test
  void aPatternInADeltaIcebergOrHudiTableIsRefused() {
    TestSource source =
        new TestSource(folder)
            .file("d/_delta_log/00000000000000000000.json", "{}")
            .file("d/year=2024/a.parquet", "")
            .file("i/metadata/v1.metadata.json", "{}")
            .file("i/data/year=2024/a.parquet", "")
            .file("h/.hoodie/hoodie.properties", "")
            .file("h/americas/brazil/a.parquet", "")
            .file("metadata/notes.json", "{}")
            .file("data/notes.txt", "");
    ServerScript.execute(
        "jdbc:duckdb:", "copy (select 1 as n) to '" + folder.resolve("data/a.parquet") + "'");

    Map.of(
            "d/**/*.parquet",
            "a Delta",
            "d/year=2024/*",
            "a Delta",
            "i/data/**",
            "an Iceberg",
            "h/**/*.parquet",
            "a Hudi",
            "h/americas/brazil/*",
            "a Hudi")
        .forEach(
            (pattern, kind) ->
                assertThatThrownBy(
                        source.source("file: '" + pattern + "', columns: {n: int}")::read)
                    .hasMessageContaining("a.parquet belongs to " + kind + " table"));
    assertThat(source.source("file: data/*.parquet, columns: {n: int}").read().rows())
        .containsExactly("1");
  }

  @Test
  void aFoldersNumberKeepsItsPointBesideDecimalCommas() {
    TestSource source =
        new TestSource(folder)
            .source("file: '*/*.csv', columns: {n: 'decimal(9,1)', rate: 'decimal(9,3)'}")
            .file("rate=1.250/p.csv", "n;other\n1,5;x\n");

    assertThat(source.read().rows()).containsExactly("1.5|1.250");
  }

  @Test
  void aFilesOwnColumnComesFirstAndAMissingFolderFails() {
    TestSource source =
        new TestSource(folder)
            .source("file: 'in/**/*.csv'" + COLUMNS)
            .file("in/year=2023/region=a/p.csv", "n,year\n5,1999\n");

    assertThat(source.read().rows()).containsExactly("1999|5|a");
    assertThatThrownBy(source.file("in/year=2024/p.csv", "n\n5\n")::read)
        .hasMessageContaining("in/year=2024/p.csv has no column region");
  }

  @Test
  void aFeedWithoutAKeyAsksAboutAPartitionThatWasWrittenAgain() throws IOException {
    String settings = "file: 'in/**/*.csv', load: delta, columns: {year: int, n: int}";
    TestSource feed = new TestSource(folder).source(settings).file("in/year=2023/a.csv", "n\n5\n");
    feed.read();
    assertThat(feed.file("in/year=2023/b.csv", "n\n6\n").read().rows()).hasSize(1);
    Files.delete(folder.resolve("in/year=2023/a.csv"));
    assertThat(feed.file("in/year=2024/c.csv", "n\n7\n").read().rows()).hasSize(1);

    assertThatThrownBy(feed.file("in/year=2023/d.csv", "n\n5\n8\n")::read)
        .hasMessageContaining("the loaded in/year=2023/a.csv has gone");
    assertThat(feed.source(settings + ", changed_file: add").read().rows()).hasSize(2);
  }

  @Test
  void theSameBytesInAnotherPartitionAreOtherRows() {
    TestSource feed =
        new TestSource(folder)
            .source("file: 'in/**/*.csv', load: delta, columns: {year: int, n: int}")
            .file("in/year=2023/p.csv", "n\n5\n")
            .file("in/year=2024/p.csv", "n\n5\n")
            .file("in/year=2024/own.csv", "year,n\n2024,6\n");

    assertThat(feed.read().rows()).hasSize(3);
    assertThatThrownBy(feed.file("in/year=2025/own.csv", "year,n\n2024,6\n")::read)
        .hasMessageContaining("same content as in/year=2024/own.csv");
    assertThatThrownBy(feed.file("in/year=2024/copy.csv", "n\n5\n")::read)
        .hasMessageContaining("copy.csv has the same content as in/year=2024/p.csv");
  }
}
