package dev.starloom.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.starloom.engine.sql.WallClock;
import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.ServerScript;
import dev.starloom.testing.TestWarehouse;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetTest {
  @TempDir Path folder;

  private void write(String name, String query) {
    ServerScript.execute("jdbc:duckdb:", "copy (" + query + ") to '" + folder.resolve(name) + "'");
  }

  private TestSource.Result read(String type, String... values) {
    write(
        "t.parquet",
        IntStream.range(0, values.length)
            .mapToObj(i -> "(" + i + ", " + values[i] + ")")
            .collect(joining(", ", "from (values ", ") as t(id, v)")));
    return new TestSource(folder)
        .source("file: t.parquet, key: [id], columns: {id: int, v: \"" + type + "\"}")
        .read();
  }

  @Test
  void aDoublesNoiseIsDroppedAndItsDigitsAreKept() {
    TestSource.Result result =
        read(
            "decimal(18,2)",
            "0.7::double + 0.1",
            "19.99::double * 100",
            "98765432109876.55::double",
            "1.005::double",
            "'nan'::double");

    assertThat(result.rows()).containsExactly("0|0.80", "1|1999.00", "2|98765432109876.55");
    assertThat(result.rejects()).hasSize(2);
    assertThat(read("decimal(18,1)", "12345678901234.56::double").rows()).isEmpty();
  }

  @Test
  void aWholeDoubleIsTextWithoutAPoint() {
    assertThat(read("text", "70::double", "2.5::double", "1e21::double", "null").rows())
        .containsExactly("0|70", "1|2.5", "2|1000000000000000000000", "3|NULL");
  }

  @Test
  void aDoubleThatCannotHoldItsLastWholeDigitsIsAReject() {
    for (String type : List.of("bigint", "text")) {
      TestSource.Result result =
          read(type, "9007199254740991::double", "7123456789012345678::double");

      assertThat(result.rows()).containsExactly("0|9007199254740991");
      assertThat(result.rejects()).singleElement().asString().contains("more digits than a double");
    }
  }

  @Test
  void aTimeOutsideTheYears1To9999IsARejectWithItsRow() {
    TestSource.Result result =
        read(
            "timestamp",
            "timestamp '2020-01-01'",
            "timestamp '12020-01-01'",
            "timestamp '0100-01-01 (BC)'",
            "'infinity'::timestamp");

    assertThat(result.rows()).containsExactly("0|2020-01-01 00:00:00");
    assertThat(result.details()).map(row -> row.number(1)).containsExactly(2L, 3L, 4L);
    assertThat(
            read("timestamp", "timestamptz '12020-01-01 00:00:00Z'", "'infinity'::timestamptz")
                .rejects())
        .hasSize(2);
  }

  /** Written by Arrow: the instant 2023-12-31 23:45Z as INT96, and 12.5 as decimal(60,20). */
  private TestSource fromArrow(String columns) throws IOException {
    try (InputStream file =
        ParquetTest.class.getResourceAsStream("int96-and-wide-decimal.parquet")) {
      return new TestSource(folder)
          .project("timezone: Europe/Oslo")
          .source("file: t.parquet, columns: " + columns)
          .file("t.parquet", file.readAllBytes());
    }
  }

  @Test
  void sparksKindOfTimestampIsAnInstant() throws IOException {
    assertThat(fromArrow("{seen: timestamp}").read().rows()).containsExactly("2024-01-01 00:45:00");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Europe/Oslo", "America/St_Johns", "Australia/Lord_Howe", "Asia/Kolkata"})
  void instantsThatAreReadInPlaceGetTheTimesThatTheParserGives(String zone) {
    WallClock clock = new WallClock(ZoneId.of(zone));
    Random random = new Random(1);
    List<Instant> instants = new ArrayList<>(List.of(Instant.parse("1965-06-01T00:00:00Z")));
    Instant change = Instant.parse("2021-01-01T00:00:00Z");
    for (int i = 0; i < 5; i++) {
      ZoneOffsetTransition next = clock.zone().getRules().nextTransition(change);
      change = next == null ? change.plusSeconds(1_000_000) : next.getInstant();
      for (long seconds : new long[] {-60, 0, 1800, 3600, random.nextInt(3600)}) {
        for (long nanos : new long[] {-1000, 0, 1000, 1000L * random.nextInt(1_000_000)}) {
          instants.add(change.plusSeconds(seconds).plusNanos(nanos));
        }
      }
    }
    List<TestSource.Result> results = new ArrayList<>();
    for (String type : List.of("timestamptz", "varchar")) {
      write(
          "t.parquet",
          IntStream.range(0, instants.size())
              .mapToObj(i -> "(%d, '%s'::%s)".formatted(i, instants.get(i), type))
              .collect(joining(", ", "from (values (-1, null), ", ") as t(id, v)")));
      results.add(
          new TestSource(folder)
              .project("timezone: " + zone)
              .source("file: t.parquet, key: [id], columns: {id: int, v: timestamp}")
              .read());
    }

    assertThat(results.get(0).rows())
        .hasSize(instants.size() + 1)
        .containsExactlyInAnyOrderElementsOf(results.get(1).rows());
    assertThat(results.get(0).batch().notes()).isEqualTo(results.get(1).batch().notes());
  }

  @Test
  void aDecimalTooWideToReadExactlyIsRefused() throws IOException {
    assertThatThrownBy(fromArrow("{amount: 'decimal(18,2)'}")::read)
        .hasMessageContaining("more than 38 digits");
    assertThat(fromArrow("{amount: double}").read().rows()).containsExactly("12.5");
  }

  @Test
  void nanosecondsAreCutOff() {
    TestSource.Result result = read("timestamp", "timestamp_ns '2020-01-01 23:59:59.999999999'");

    assertThat(result.rows()).containsExactly("0|2020-01-01 23:59:59.999999");
    assertThat(result.batch().notes()).containsExactly("1 time cut to the microsecond");
  }

  @Test
  void textIsCleanedAsACsvFilesIs() {
    for (String dirty : List.of("' é'", "'é' || chr(160)", "'e' || chr(769)", "chr(9) || 'é'")) {
      assertThat(read("text", "''", dirty, "'日本'").rows())
          .as(dirty)
          .containsExactly("0|NULL", "1|é", "2|日本");
    }
    assertThat(read("text", "'a' || chr(0) || 'b'").rejects())
        .singleElement()
        .asString()
        .contains("NUL");
  }

  @Test
  void oddTextIsFoundAfterManyPlainRows() {
    TestSource reading =
        new TestSource(folder)
            .source("file: t.parquet, key: [id], nulls: [none], columns: {id: int, v: text}");
    Map.of("'é'", "é", "''", "NULL", "'none'", "NULL", "'b '", "b")
        .forEach(
            (last, value) -> {
              write(
                  "t.parquet",
                  "select i as id, if(i < 20000, 'a', "
                      + last
                      + ") as v from range(20001) as t(i)");

              assertThat(reading.read().rows()).startsWith("0|a").endsWith("20000|" + value);
            });
  }

  @Test
  void valuesAreTheSameWhetherOrNotAnotherColumnNeedsParsing() {
    String values =
        """
        select i as id, i::int as small, i / 4 as price, (i / 8)::decimal(20,3) as wide, i % 2 = 0 as flag,
          1 / (i + 3) as ratio, date '1969-12-25' + i::int as day, i * 1000 as code,
          (timestamp '1969-12-31 23:59:58' + to_milliseconds(i * 250))::timestamp_ns as seen,
          to_timestamp(i * 86400) as instant, if(i % 3 > 0, 'Zoë, "' || i || chr(10) || '"', null) as name,
        """;
    TestSource reading =
        new TestSource(folder)
            .source(
                "file: t.parquet, key: [id], columns: {id: int, small: bigint, price: 'decimal(9,2)', wide: 'decimal(30,4)', flag: boolean, ratio: double, day: date, code: text, seen: timestamp, instant: timestamp, name: text, note: text}");
    write("t.parquet", values + "'x' as note from range(40) as t(i)");
    TestSource.Result asStored = reading.read();
    write("t.parquet", values + "'x ' as note from range(40) as t(i)");

    assertThat(reading.read().rows()).hasSize(40).isEqualTo(asStored.rows());
    assertThatThrownBy(asStored.batch().beforeCommit()::run).hasMessageContaining("changed while");
  }

  @Test
  void columnsMayHaveTheNamesOfDuckDbsOwn() {
    write(
        "t.parquet",
        "select i as id, 99 as file_row_number, if(i = 2, 'x', '1') as v from range(4) as t(i)");

    TestSource.Result result =
        new TestSource(folder)
            .source("file: t.parquet, key: [id], columns: {id: int, file_row_number: int, v: int}")
            .read();

    assertThat(result.rows()).containsExactly("0|99|1", "1|99|1", "3|99|1");
    assertThat(result.details().get(0).number(1)).isEqualTo(3);
  }

  @OnEveryEngine
  void membersFromSeveralFilesGetKeysOfTheirOwn(TestWarehouse warehouse) {
    for (int part = 0; part < 3; part++) {
      write(
          part + ".parquet",
          "select 'k' || i as id, 'n' as name from range(%d, %d) as t(i)"
              .formatted(10 * part, 10 * part + 10));
    }
    warehouse
        .project(
            """
            sources: {t: {file: "%s/*.parquet", key: id, columns: {id: text, name: text}}}
            dimensions: {dim_t: {from: t, key: id, type2: name}}
            """
                .formatted(folder))
        .load("2024-01-01");

    assertThat(warehouse.value("select count(distinct t_sk), max(t_sk) from dim_t where t_sk > 0"))
        .isEqualTo("30,30");
  }
}
