package dev.starloom.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FixedWidthTest {
  private static final String ROWS = "   1Oslo    2.50\n   2Rome    4.00\n   3Bern    1.25\n";

  @TempDir Path folder;

  private TestSource source(String text) {
    return new TestSource(folder)
        .source(
            "file: t.dat, format: fixed, positions: {id: 1-4, city: 5-10, total: 11-16},"
                + " columns: {id: int, city: text, total: 'decimal(9,2)'}")
        .file("t.dat", text);
  }

  @Test
  void positionsCountCharactersAndTrailingBlanksMayBeGone() {
    assertThat(source("\uFEFF   1K😀ö,\"   2,50\r\n\r\n   2Rome\r\n").read().rows())
        .containsExactly("1|K😀ö,\"|2.50", "2|Rome|NULL");
  }

  @Test
  void titlesAHeaderAndItsRuleAreSkipped() {
    TestSource.Result result = source("Sales\n  IDCity   Total\n--- ----- ------\n" + ROWS).read();

    assertThat(result.rows()).containsExactly("1|Oslo|2.50", "2|Rome|4.00", "3|Bern|1.25");
    assertThat(result.rejects()).isEmpty();
  }

  @Test
  void aLineWhoseColumnsMayHaveMovedIsAReject() {
    TestSource.Result result =
        source(
                ROWS
                    + ROWS
                    + "   4Trondheim 12.50\n   5Köln  112.50\n   6\tX    12.50\n   7Oslo   12.\n"
                        .replace("Köln  ", "Köln "))
            .read();

    assertThat(result.rows()).hasSize(6);
    assertThat(result.rejects())
        .containsExactly(
            "7: the line has 19 characters where most have 16",
            "8: the line is padded to 16 bytes, not characters, so its columns have moved",
            "9: the line has a tab, so its columns may have moved",
            "10: the line ends within total");
  }

  @Test
  void aNumberThatRunsPastItsPositionsIsARejectAlsoInALaterFile() {
    TestSource feed =
        new TestSource(folder)
            .source(
                "file: '*.dat', load: delta, format: fixed, positions: {id: 1, n: 3-5},"
                    + " columns: {id: int, n: int}")
            .file("1.dat", "1 100\n2  -5\n3-250\n4 300\n");

    assertThat(feed.read().rejects()).contains("3: id runs past its positions, 1-1");
    assertThat(feed.file("2.dat", "5  100\n6  200\n").read().rejects())
        .containsExactly("1: n runs past its positions, 3-5", "2: n runs past its positions, 3-5");
    assertThat(
            new TestSource(folder)
                .source("file: p.txt, format: fixed, positions: {n: 2-3}, columns: {n: int}")
                .file("p.txt", "1234\n5678\n")
                .read()
                .rows())
        .containsExactly("23", "67");
  }

  @Test
  void aFileThatIsCutOffOrHasNoLinesLoadsNothing() {
    assertThatThrownBy(
            source("")
                    .source(
                        "file: t.dat, format: fixed, header: true, positions: {id: 1}, columns: {id: int}")
                ::read)
        .hasMessageContaining("not even a header");
    assertThatThrownBy(source(ROWS + "   4Os")::read).hasMessageContaining("cut off");
    assertThatThrownBy(source(ROWS.replace("\n", ""))::read).hasMessageContaining("no line ends");
  }

  @Test
  void everyColumnNeedsItsPositions() {
    Map.of(
            "format: fixed, positions: {id: 1-4}", "needs positions for city",
            "format: fixed, positions: {id: 4-1, city: 5}", "has id at 4-1",
            "positions: {id: 1-4, city: 5}", "for format: fixed")
        .forEach(
            (settings, complaint) ->
                assertThatThrownBy(
                        source(ROWS)
                                .source("file: t.dat, columns: {id: int, city: text}, " + settings)
                            ::read)
                    .hasMessageContaining(complaint));
  }
}
