package dev.starloom.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.starloom.testing.ServerScript;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileFormatsTest {
  private static final String COLUMNS =
      ", key: [id], columns: {id: int, amount: \"decimal(30,9)\", note: text}";

  @TempDir Path folder;

  static byte[] packed(String text, int times) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
      for (int i = 0; i < times; i++) {
        out.write(text.getBytes(StandardCharsets.UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  @Test
  void jsonLinesKeepEveryDigit() {
    TestSource reading = new TestSource(folder).source("file: t.jsonl" + COLUMNS);
    reading.file(
        "t.jsonl",
        """
        {"ID": 1, "amount": 12345678901234567890.123456789, "note": {"a": [1.10]}, "other": [1]}

        {"id": "2", "amount": 1.5e2}
        {"id": 3, oops}
        {"id": 4.5}
        """);

    TestSource.Result result = reading.read();

    assertThat(result.rows())
        .containsExactly("1|12345678901234567890.123456789|{\"a\":[1.10]}", "2|150.000000000|NULL");
    assertThat(result.details())
        .map(row -> row.text(1) + " " + row.text(5))
        .containsExactly("4 {\"id\": 3, oops}", "5 {\"id\": 4.5}");
    assertThatThrownBy(reading.file("t.jsonl", "{\"id\": 1, \"am")::read)
        .hasMessageContaining("cut off");
    assertThatThrownBy(reading.file("t.jsonl", "{\"id\": 1, \"amount\": 1}")::read)
        .hasMessageContaining("no column note");
    assertThatThrownBy(reading.file("t.jsonl", "[{\"id\": 1}]")::read)
        .hasMessageContaining("no array");
  }

  @Test
  void aJsonNameThatOnlyResemblesAColumnsIsAnotherColumn() {
    TestSource.Result result =
        new TestSource(folder)
            .source("file: t.jsonl, columns: {id: int, type: text}")
            .file(
                "t.jsonl",
                """
                {"_id": 91, "ID": 1}
                {"id": 2, "_id": 92, "@type": "x", "type": "b"}
                {"id": 3, "type": "c", "Type": "d"}
                {"id": 4, "@type": "x"}
                """)
            .read();

    assertThat(result.rows()).containsExactly("1|NULL", "2|b");
    assertThat(result.rejects())
        .containsExactly(
            "3: the record has type twice; pick one in paths, or read them all with records",
            "4: the record lacks type, but has a looser spelling that other records have beside it");
  }

  @Test
  void halfACharacterInJsonIsRejectedAndNotReplaced() {
    TestSource.Result result =
        new TestSource(folder)
            .source("file: t.jsonl, columns: {note: text}")
            .file("t.jsonl", "{\"note\": \"\\ud83d\\ude00\"}\n{\"note\": \"cut \\ud83d\"}\n")
            .read();

    assertThat(result.rows()).containsExactly("😀");
    assertThat(result.rejects()).singleElement().asString().startsWith("2:").contains("surrogate");
  }

  @Test
  void oneJsonFilesLookalikeIsStillAnothersName() {
    TestSource.Result result =
        new TestSource(folder)
            .source("file: '*.jsonl', columns: {customer_id: int}")
            .file("a.jsonl", "{\"customerId\": 1}\n")
            .file("b.jsonl", "{\"customerId\": 9, \"customer_id\": 2}\n")
            .read();

    assertThat(result.rows()).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void parquetFilesMayDifferInTypesAndOrder() {
    ServerScript.execute(
        "jdbc:duckdb:",
        "copy (select 1 as id, 1.5 as amount, ' a ' as note) to '"
            + folder.resolve("a.parquet")
            + "'",
        "copy (from (values ('b', 2::bigint, 0.25::double), ('c', 3, 1e-10)) as t(\"Note\", id,"
            + " amount)) to '"
            + folder.resolve("b.parquet")
            + "'");
    TestSource reading = new TestSource(folder).source("file: '*.parquet'" + COLUMNS);

    TestSource.Result result = reading.read();

    assertThat(result.rows()).containsExactly("1|1.500000000|a", "2|0.250000000|b");
    assertThat(result.details())
        .singleElement()
        .satisfies(row -> assertThat(row.values()).startsWith("b.parquet", 2L));
    assertThatThrownBy(reading.file("c.parquet", "PAR1")::read)
        .hasMessageContaining("Cannot read c.parquet");
  }

  @Test
  void aParquetColumnNamedFileIndexDoesNotDecideWhichFileWins() {
    ServerScript.execute(
        "jdbc:duckdb:",
        "copy (select 1 as id, 'old' as note, 1 as file_index) to '"
            + folder.resolve("a.parquet")
            + "'",
        "copy (select 1 as id, 'new' as note, 0 as file_index) to '"
            + folder.resolve("b.parquet")
            + "'");
    TestSource feed =
        new TestSource(folder)
            .source("file: '*.parquet', load: delta, key: [id], columns: {id: int, note: text}");

    assertThat(feed.read().rows()).containsExactly("1|new|b.parquet");
  }

  @Test
  void aPackedFileIsReadWholeOrNotAtAll() throws IOException {
    byte[] whole = packed("id,amount,note\n1,2,x\n", 1);
    TestSource reading = new TestSource(folder).source("file: t.csv.gz" + COLUMNS);

    assertThat(reading.file("t.csv.gz", whole).read().rows()).containsExactly("1|2.000000000|x");
    assertThatThrownBy(reading.file("t.csv.gz", Arrays.copyOf(whole, whole.length - 4))::read)
        .hasMessageContaining("cut off");
  }
}
