package dev.starloom.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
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

    assertThat(overruns(feed)).contains("3: id runs past its positions, 1-1");
    assertThat(overruns(feed.file("2.dat", "5  100\n6  200\n")))
        .containsExactly("1: n runs past its positions, 3-5", "2: n runs past its positions, 3-5");
    assertThat(
            new TestSource(folder)
                .source("file: p.txt, format: fixed, positions: {n: 2-3}, columns: {n: int}")
                .file("p.txt", "1234\n5678\n")
                .read()
                .rows())
        .containsExactly("23", "67");
  }

  private static List<String> overruns(TestSource source) {
    return source.read().rejects().stream().map(reject -> reject.split(";", 2)[0]).toList();
  }

  private TestSource ledger(String positions, String text) {
    return new TestSource(folder)
        .source(
            "file: t.dat, format: fixed, columns: {account: text, amount: 'decimal(9,2)', memo: text},"
                + " positions: "
                + positions)
        .file("t.dat", text);
  }

  @Test
  void aShiftOfTheWholeFileFailsTheReadAndGivesThePositionsThatFit() {
    String positions = "{account: 3-8, amount: 10-18, memo: 20-29}";
    String text = "  400100   1299.99 Rent\n  400200     15.05 Stamps\n  400300      7.25\n";

    assertThat(ledger(positions, text).read().rows()).contains("400100|1299.99|Rent");
    Map.of(
            text.indent(1), "{account: 4-9, amount: 11-19, memo: 21-30}",
            text.indent(2), "{account: 5-10, amount: 12-20, memo: 22-31}",
            text.replaceAll("(?m)^", "\u00A0"), "1 further right",
            text.indent(-1), "1 further left",
            text.indent(-2), "{account: 1-6, amount: 8-16, memo: 18-27}")
        .forEach(
            (shifted, advice) ->
                assertThatThrownBy(ledger(positions, shifted)::read)
                    .hasMessageContainingAll(advice, "trust_positions"));

    assertThatThrownBy(
            ledger("{account: 1-6, amount: 7-9, memo: 10-19}", " Ink     3Rent\n".repeat(3))::read)
        .hasMessageContaining("leaves amount empty");
    assertThatThrownBy(
            ledger("{amount: 1-8, account: 9, memo: 10-18}", "  1956.98NOSLO\n  1826.02YTEA\n")
                ::read)
        .hasMessageContaining("1 further right");
    assertThat(ledger(positions + ", trust_positions: true", text.indent(1)).read().rows())
        .contains("40010|1299.90|Rent");
    assertThat(ledger(positions, text.replaceAll("(?m)^", "\uFEFF\uFEFF")).read().rows())
        .contains("400100|1299.99|Rent", "400300|7.25|NULL");
  }

  @Test
  void aShiftIsNoticedThoughOnlyALateRowShowsIt() {
    String text = "a       15 x\n".repeat(2_000) + "b   123456 x\n";

    assertThatThrownBy(ledger("{account: 1-5, amount: 6-11, memo: 12-14}", text)::read)
        .hasMessageContainingAll("1 further left", "line 2001");
  }

  @Test
  void aNumberThatLosesADigitOrItsSignInMostRowsIsAReject() {
    for (String text :
        List.of(
            "a   12.55 x\nb   13.05 y\n",
            "a    1255 x\nb    1305 y\n",
            "a     12.5x\nb     13.5y\n",
            "a     125-x\nb     130-y\n",
            "a-0001255 x\nb+0001305 y\n".replace("000", "00").replace(" ", "  "),
            "a1234567  x\nb2234567  y\nc 234567  z\n".replaceAll("(?m)^.", " "))) {
      assertThat(overruns(ledger("{account: 1, amount: 3-8, memo: 11-12}", text)))
          .as(text)
          .contains("1: amount runs past its positions, 3-8");
    }
  }

  @Test
  void fieldsThatTouchAreNoShift() {
    Map.of(
            "{account: 3-8, amount: 9-16, memo: 18-30}",
            "01400100   12.991Rent\n01400200  115.002Stamps\n",
            "{account: 1-3, amount: 4-11, memo: 13-20}",
            "  1   12.991       3\n  2  115.000      47\n",
            "{account: 1-4, amount: 5-12, memo: 13-20}",
            "   100000250Rent\n   200001500Stamps\n",
            "{account: 1-6, amount: 7-14, memo: 17-30}",
            "400100   12.99NOOslo\n400200  115.00SELund\n",
            "{account: 1, memo: 2-8, amount: 9-14}",
            "MSmith     12520240131\nFJohnson     720240201\n",
            "{account: 1-2, amount: 3-8, memo: 9-20}",
            "AB  2.5010 Main St\nCD 14.009 High St\n")
        .forEach(
            (positions, text) ->
                assertThat(ledger(positions, text).read().rows()).as(text).hasSize(2));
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
