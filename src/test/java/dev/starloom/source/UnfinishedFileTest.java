package dev.starloom.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that are read before their writer is done. */
class UnfinishedFileTest {
  private static final String COLUMNS = "columns: {id: int, amount: int}";

  @TempDir Path folder;

  private static String rows(int first, int last) {
    return IntStream.rangeClosed(first, last)
        .mapToObj(id -> id + ",12345\n")
        .collect(joining("", "id,amount\n", ""));
  }

  private static String cut(String text, int characters) {
    return text.substring(0, text.length() - characters);
  }

  @Test
  void aFileOfNoBytesInThePlaceOfOneWithRowsFailsAFullRead() {
    Map.of("format: json", "{\"id\": %d}\n", "format: fixed, positions: {id: 1-1}", "%d\n")
        .forEach(
            (format, row) -> {
              TestSource reading =
                  new TestSource(folder)
                      .source("file: '*.dat', key: id, columns: {id: int}, " + format)
                      .file("a.dat", row.formatted(1))
                      .file("b.dat", row.formatted(2))
                      .file("never.dat", "");
              assertThat(reading.read().rows()).containsExactly("1", "2");
              assertThat(reading.read().rows()).containsExactly("1", "2");

              assertThatThrownBy(reading.file("b.dat", "")::read)
                  .hasMessageContainingAll("EMPTY_FILE", "b.dat is empty");
              assertThat(folder.resolve("b.dat").toFile().delete()).isTrue();
              assertThat(reading.read().rows()).containsExactly("1");
            });
  }

  @Test
  void noCutWithinALineLoads() {
    TestSource reading = new TestSource(folder).source("file: t.csv, key: id, " + COLUMNS);
    reading.file("t.csv", rows(1, 12)).read();
    for (int lost = 1; lost < "12,12345\n".length(); lost++) {
      assertThatThrownBy(reading.file("t.csv", cut(rows(1, 12), lost))::read)
          .hasMessageContaining("CUT_OFF_FILE");
    }
    assertThatThrownBy(reading.file("t.csv", cut(rows(1, 900), 3))::read)
        .hasMessageContaining("open_ended");

    reading.source("file: t.csv, key: id, open_ended: true, " + COLUMNS);
    assertThat(reading.read().rows()).contains("900|123");
  }

  @Test
  void filesThatNeverEndTheirLastLineLoadAndSoDoesALineAddedByHand() {
    TestSource never = new TestSource(folder).source("file: t.csv, key: id, " + COLUMNS);
    never.file("t.csv", cut(rows(1, 900), 1)).read();
    assertThat(never.file("t.csv", cut(rows(1, 800), 1)).read().rows()).hasSize(800);

    TestSource edited = new TestSource(folder).source("file: t.csv, key: id, " + COLUMNS);
    edited.file("t.csv", rows(1, 2)).read();
    assertThat(edited.file("t.csv", rows(1, 2) + "3,7").read().rows()).contains("3|7");
  }

  @Test
  void anUploadIsReadOnlyUnderItsFinalName() throws IOException {
    TestSource reading = new TestSource(folder).source("file: in/*, load: delta, " + COLUMNS);
    assertThat(reading.file("in/a.csv.filepart", rows(1, 1)).read().rows()).isEmpty();
    Files.move(folder.resolve("in/a.csv.filepart"), folder.resolve("in/a.csv"));
    assertThat(reading.read().rows()).containsExactly("1|12345|in/a.csv");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFileThatGrowsOrIsReplacedDuringTheReadLoadsNothing(boolean isReplaced) throws Exception {
    TestSource reading =
        new TestSource(folder)
            .source("file: t.csv, key: id, " + COLUMNS)
            .file("t.csv", rows(1, 50_000));
    Path file = folder.resolve("t.csv");
    AtomicBoolean isDone = new AtomicBoolean();
    FutureTask<Boolean> writer =
        new FutureTask<>(
            () -> {
              for (int id = 50_001; !isDone.get(); id++) {
                if (isReplaced) {
                  Files.move(
                      Files.writeString(folder.resolve("next"), rows(1, id)),
                      file,
                      StandardCopyOption.ATOMIC_MOVE);
                } else {
                  Files.writeString(file, id + ",12345\n", StandardOpenOption.APPEND);
                }
                Thread.sleep(1);
              }
              return true;
            });
    new Thread(writer).start();
    try {
      // A read that happens to fall between two writes is rightly accepted.
      assertThatThrownBy(() -> IntStream.range(0, 50).forEach(attempt -> reading.read()))
          .hasMessageContaining("FILE_IN_MOTION");
    } finally {
      isDone.set(true);
      writer.get();
    }
    assertThat(reading.read().batch().typed().rowCount())
        .isEqualTo(Files.readAllLines(file).size() - 1);
  }

  @OnEveryEngine
  void aFeedsFileThatGrowsLaterEndsAsIfItHadComeWhole(TestWarehouse warehouse) throws IOException {
    warehouse.project(
        """
        sources:
          keyed: {file: "in/*.csv", load: delta, key: id, columns: {id: int, amount: int}}
          keyless: {file: "in/*.csv", load: delta, changed_file: replace, columns: {id: int, amount: int}}
        facts:
          fact_keyed: {from: keyed, key: id, measures: [amount]}
          fact_keyless: {from: keyless, attributes: [id], measures: [amount]}
        """);
    warehouse.file("in/a.csv", rows(1, 10).strip()).load("2024-01-01");
    Files.writeString(warehouse.folder().resolve("in/b.csv"), cut(rows(11, 600), 3));
    warehouse.run("2024-01-02").exits(1, "in/b.csv seems to be cut off");
    warehouse.file("in/b.csv", rows(11, 700).strip()).load("2024-01-02");
    warehouse.file("in/b.csv", rows(11, 1000).strip()).load("2024-01-03");

    for (String fact : List.of("fact_keyed", "fact_keyless")) {
      assertThat(warehouse.value("select count(*), count(distinct id), sum(amount) from " + fact))
          .isEqualTo("1000,1000,12345000");
    }
  }
}
