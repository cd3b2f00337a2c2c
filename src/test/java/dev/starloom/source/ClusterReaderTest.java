package dev.starloom.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.Session;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.sql.Sql;
import dev.starloom.engine.sql.Table;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Source;
import dev.starloom.source.state.SourceState;
import dev.starloom.testing.SparkCluster;
import dev.starloom.testing.TestProcess;
import dev.starloom.testing.TestWarehouse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A file must give the same batch whether the cluster reads it or this machine does. */
@Tag(SparkCluster.TAG)
class ClusterReaderTest {
  private static final String ZONE = "timezone: Europe/Berlin";
  private static final String WHOLLY = "read by the cluster";
  private static final String NOTES = "file: t.csv, key: [id], columns: {id: int, note: text}";

  private static Warehouse warehouse;

  @TempDir Path folder;
  private TestSource reading;

  /** All that a batch says, as text. */
  private record Seen(
      List<String> rows,
      List<String> corrected,
      List<String> rejects,
      List<String> rejectedKeys,
      List<Object> counts,
      SourceState state) {}

  private record Outcome(Seen seen, String note) {
    long linesJudgedHere() {
      assertThat(note).startsWith(WHOLLY);
      return Long.parseLong("0" + note.replaceAll(";.*|[^\\d;]", ""));
    }
  }

  @BeforeAll
  static void open(@TempDir Path home) {
    String url = SparkCluster.newWarehouseUrl();
    Project project =
        new TestSource(home)
            .project(ZONE + "\nwarehouse: {url: '" + url + "'}")
            .source(NOTES)
            .load();
    warehouse = TestProcess.WAREHOUSES.open(project, Warehouse.Access.WRITE);
  }

  @AfterAll
  static void close() {
    warehouse.close();
  }

  @BeforeEach
  void start() {
    reading = new TestSource(folder).project(ZONE + "\ncluster: {read_above: 0B}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {",|.|m/d/y|MM/dd/yyyy", "'\t'|,|d.m.y|"})
  void aDirtyFileGivesTheSameRowsAndRejects(
      String delimiter, String mark, String day, @Nullable String format) {
    Random random = new Random(Integer.getInteger("seed", 1) + delimiter.hashCode());
    Samples samples = new Samples(mark, day);
    List<String> lines = new ArrayList<>();
    for (int id = 0; id < 3_000; id++) {
      List<String> cells = new ArrayList<>(id < 100 ? samples.usual() : samples.anyRow(random));
      cells.add(0, "" + (id >= 100 && random.nextInt(100) == 0 ? random.nextInt(id) : id));
      String line = String.join(delimiter, cells);
      lines.add(
          switch (id < 100 ? -1 : random.nextInt(150)) {
            case 0 -> lines.get(random.nextInt(id));
            case 1 -> line + delimiter + "more";
            case 2 -> line.substring(line.indexOf(delimiter));
            case 3 -> "";
            case 4 -> id + delimiter + "\"open\r\n\nand closed\"" + delimiter.repeat(8);
            default -> line;
          });
    }
    StringBuilder text =
        new StringBuilder("\ufeffA title\n\n" + Samples.header(delimiter) + "\r\n");
    lines.forEach(line -> text.append(line).append(random.nextBoolean() ? "\n" : "\r\n"));
    reading
        .source(
            "file: t.csv, key: [id], nulls: [n/a], checks: {known: \"c0 <> 7 and c8 not in ('a')\"}, "
                + Samples.columns()
                + (format == null ? "" : ", date_format: " + format))
        .file("t.csv", text.toString());

    Outcome outcome = readOnBoth();

    assertThat(outcome.seen().rows()).hasSizeGreaterThan(1_500);
    assertThat(outcome.seen().rejects()).hasSizeGreaterThan(300);
    assertThat(outcome.linesJudgedHere()).isBetween(300L, 1_800L);
  }

  @Test
  void soDoDirtyJsonLines() {
    Random random = new Random(Integer.getInteger("seed", 1));
    Samples samples = new Samples(".", "y-m-d");
    IntFunction<String> line =
        id -> {
          List<String> cells = id < 100 ? samples.usual() : samples.anyRow(random);
          List<String> members = new ArrayList<>(List.of("\"Id\": " + id, "\"other\":\"x:\""));
          for (int i = 0; i < cells.size(); i++) {
            String cell = cells.get(i);
            boolean isBare =
                cell.matches("\".*|-?[0-9.]+(?:[eE]-?[0-9])?|true") && random.nextInt(8) > 0;
            members.add("\"c" + i + "\":" + (isBare ? cell : '"' + cell + '"'));
          }
          switch (id < 100 ? -1 : random.nextInt(60)) {
            case 0 -> members.remove(random.nextInt(members.size()));
            case 1 -> members.add("\"c0\":2");
            case 2 -> members.add("\"C1\":null,\"more\":{\"c2\":[1]}");
            case 3 -> members.set(2 + random.nextInt(cells.size()), "\"c8\":null");
            case 4 -> members.set(10, "\"c8\":\"a\\\"b\\u00e9\"");
            default -> {}
          }
          Collections.shuffle(members, random);
          return "{" + String.join(", ", members) + (id % 2 == 0 ? "}" : " }\r");
        };
    reading
        .source("file: t.jsonl, key: [id], nulls: [n/a], " + Samples.columns())
        .file("t.jsonl", lines(0, 1_500, line));

    Outcome outcome = readOnBoth();

    assertThat(outcome.seen().rejects()).hasSizeGreaterThan(100);
    assertThat(outcome.linesJudgedHere()).isBetween(100L, 900L);
  }

  @Test
  void aCleanFileStaysOnTheClusterAndItsCursorMoves() {
    IntFunction<String> line =
        id -> "\"%s\",\"Zoë \"\"%1$s\"\", 日本\",2024-05-%02dT10:00:00Z,".formatted(id, id % 28 + 1);
    reading
        .source(
            "file: t.csv, load: delta, cursor: at, key: [id], columns: {id: text, note: text, at: timestamp}")
        .file("t.csv", "id,note,at\n" + lines(0, 500, line));

    Outcome first = readOnBoth();
    reading.remembering(first.seen().state());
    Outcome second = readOnBoth();

    assertThat(List.of(first.note(), second.note())).containsOnly(WHOLLY);
    assertThat(first.seen().rows()).hasSize(500).contains("0|Zoë \"0\", 日本|2024-05-01 12:00:00");
    assertThat(second.seen().rows()).hasSize(34);
  }

  @Test
  void aFeedsLaterFileCorrectsAnEarlierOneOnTheCluster() throws IOException {
    reading
        .source(
            "file: 'in/**/*.csv*', load: delta, key: [id], changed_at: at, deleted_when: \"op = 'D'\", columns: {id: int, at: date, op: text}")
        .file("in/a b/t [1],{2}.csv", "id,at,op\n" + lines(0, 300, id -> id + ",2024-01-01,I"))
        .file("in/b/t.csv.gz", gzipped("id,at,op\n" + lines(200, 500, id -> id + ",2024-01-01,U")))
        .file("in/c/t.csv", "Late\nid,at,op\n1,2024-01-02,D\n2,1 Jan 2024,U\n3,1850-01-01,U");

    Outcome outcome = readOnBoth();

    assertThat(outcome.seen().corrected()).hasSize(101);
    assertThat(outcome.seen().rejects()).singleElement().asString().startsWith("in/c/t.csv|5|");
    assertThat(outcome.linesJudgedHere()).isEqualTo(1);
  }

  @Test
  void totalsAreToldFromRowsByTheWholeFile() {
    String rows = "name,amount\n" + lines(0, 200, id -> "n" + id + ",2");
    reading
        .source("file: '*.csv', load: delta, columns: {name: text, amount: int}")
        .file("a.csv", rows + ",\nname,amount\nTotal,400\n")
        .file("b.csv", rows + "Total,7\n")
        .file("c.csv", rows + "Total,402\nlast,2\n")
        .file(
            "d.csv",
            "name,amount\n"
                + (lines(0, 1_500, id -> "n" + id + ",3") + "Subtotal,4500\n").repeat(2)
                + "Total,9000\n");

    Outcome outcome = readOnBoth();

    assertThat(outcome.seen().rejects()).hasSize(5).anyMatch(each -> each.contains("the total of"));
    assertThat(outcome.linesJudgedHere()).isEqualTo(7);
  }

  @Test
  void aFootnoteIsARejectOnTheClusterToo() {
    reading
        .source("file: t.csv, columns: {name: text, a: int, b: int}")
        .file("t.csv", "name,a,b\n" + lines(0, 200, id -> "n" + id + ",2,") + "Source: census,,\n");

    Outcome outcome = readOnBoth();

    assertThat(outcome.seen().rejects()).singleElement().asString().contains("a footnote");
    assertThat(outcome.linesJudgedHere()).isEqualTo(1);
  }

  @Test
  void aSpellingIsSettledByAllRows() {
    // The first rows leave the days open, and give the amounts the rarer mark.
    IntFunction<String> amount = id -> id < 2 ? "1.5" : id < 200 || id > 300 ? "3" : "2,5";
    reading
        .source("file: t.csv, columns: {day: date, amount: 'decimal(9,3)'}")
        .file(
            "t.csv",
            "day;amount\n"
                + lines(0, 11_000, id -> "01/02/2024;" + amount.apply(id))
                + "01/13/2024;1,234\n");

    Outcome outcome = readOnBoth();

    assertThat(outcome.seen().rows()).contains("2024-01-02|2.500", "2024-01-13|1.234");
    assertThat(outcome.linesJudgedHere()).isEqualTo(2);
  }

  @Test
  void parquetValuesMustConvertExactly() {
    try (ScratchDatabase scratch = warehouse.newScratchDatabase();
        JdbcSession duck = scratch.newSession()) {
      duck.execute(
          """
          copy (select case when i = 700 then 3 when i = 701 then null when i = 702 then 1::bigint << 40 else i end as "Id",
            case when i % 500 = 1 then 0.125 when i = 2 then 'nan'::double else i / 100 end::double as price,
            (case when i = 4 then 1.5 else i end)::decimal(9,1) as units,
            case i when 5 then ' Zoe' || chr(776) when 6 then '' else ' é' || i end as name,
            timestamp '2024-03-31 00:00' + to_minutes(i) as wall,
            timestamptz '2024-03-31 00:00Z' + to_minutes(i) as instant,
            case when i = 8 then '1 May 2024' else '2024-05-01' end as day
          from range(6000) as t(i)) to FILE (row_group_size 2048, compression uncompressed)
          """
              .replace("FILE", Sql.literal(folder.resolve("t.parquet"))));
    }
    reading.source(
        "file: t.parquet, key: [id], columns: {id: int, price: 'decimal(9,2)', units: bigint, name: text, wall: timestamp, instant: timestamp, day: date}");

    Outcome outcome = readOnBoth();

    assertThat(outcome.seen().rejects()).hasSize(18);
    assertThat(outcome.linesJudgedHere()).isEqualTo(18);
  }

  @Test
  void quotedLinesThatLookLikeRowsDoNotMisleadASplit() {
    IntFunction<String> line =
        id ->
            id
                + ",\"a"
                + "\n7,b\r\n8,\"\"c\"\"\r".repeat(id % 900 == 5 ? 3_000 : id % 7)
                + "z\""
                + (id % 500 == 0 ? ",more" : "");
    reading
        .source(NOTES)
        .file(
            "t.csv",
            "A title\n".repeat(900).replace("A", "A".repeat(30))
                + "id,note\r"
                + lines(0, 2_000, line));

    Outcome outcome = readOnBoth();

    assertThat(outcome.seen().rows()).hasSize(1_996);
    assertThat(outcome.linesJudgedHere()).isEqualTo(4);
  }

  @Test
  void everySpellingStaysOnTheCluster() {
    reading
        .source(
            "file: t.csv, key: [id], columns: {id: text, at: timestamp, exact: timestamp, born: date, price: 'decimal(30,2)', ok: boolean, name: text}")
        .file(
            "t.csv",
            "id;at;exact;born;price;ok;name\n"
                + lines(
                    0,
                    900,
                    id ->
                        "k%d;3/%d/2023 4:08:01\u202fPM;2023-10-29T02:30:00.1234567+01:00;0900-02-03;%s;yes;\u00a0Noe\u0308l\tไทย"
                            .formatted(id, id % 28 + 1, id < 899 ? "4.000" : "€7.100,25")));

    Outcome outcome = readOnBoth();

    assertThat(outcome.note()).startsWith(WHOLLY + ";").contains("900 times cut");
    assertThat(outcome.seen().rows().get(0))
        .startsWith("k0|2023-03-01 16:08:01|")
        .endsWith("|0900-02-03|4000.00|true|Noël\tไทย");
  }

  @Test
  void binaryNumbersAndFilesWithoutRowsAreReadAlike() {
    String columns =
        "i + 5000::double as id, 0.1::double * i as price, (i / 10)::float as rate, 1e12::double * i as large, i % 2 = 0 as ok, '1 May 2024' as day";
    parquet("t.parquet", columns, "40");
    reading.source(
        "file: t.parquet, key: [id], columns: {id: text, price: 'decimal(9,2)', rate: double, large: bigint, ok: boolean, day: date}");
    Outcome outcome = readOnBoth();
    assertThat(outcome.note()).isEqualTo(WHOLLY);
    assertThat(outcome.seen().rows()).contains("5003|0.30|0.3|3000000000000|false|2024-05-01");

    parquet("t.parquet", columns, "0");
    assertThat(readOnBoth().note()).isEqualTo(WHOLLY);
    reading.source(NOTES).file("t.csv", "id,note\n");
    assertThat(readOnBoth().note()).isEqualTo(WHOLLY);
  }

  private void parquet(String name, String columns, String range) {
    try (ScratchDatabase scratch = warehouse.newScratchDatabase();
        JdbcSession duck = scratch.newSession()) {
      duck.execute(
          "copy (select %s from range(%s) as t(i)) to %s"
              .formatted(columns, range, Sql.literal(folder.resolve(name))));
    }
  }

  @Test
  void parquetFilesOfTwoSchemasKeepTheirRowsPlaces() {
    String columns =
        "nullif(i, 70) as id, i / 4 as price, case when i > 0 then 'é ' || i else '' end as name, date '1500-01-01' + i::int as day";
    parquet("a.parquet", columns, "50");
    parquet("b.parquet", columns, "50, 60");
    parquet("c.parquet", columns + ", 1 as more", "55, 80");
    reading.source(
        "file: '*.parquet', load: delta, key: [id], columns: {id: int, price: 'decimal(9,2)', name: text, day: date}");

    Outcome outcome = readOnBoth();

    assertThat(outcome.seen().rejects()).singleElement().asString().startsWith("c.parquet|16|");
    assertThat(outcome.seen().corrected()).hasSize(5);
    assertThat(outcome.linesJudgedHere()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "_t.csv||1,a\\n|does not see",
        "t.csv|, encoding: windows-1252|1,é\\n|only UTF-8",
        "t.csv|, checks: {odd: id // 2 > 0}|1,a\\n|id // 2 > 0 may mean something else",
      })
  void whatTheClusterCannotBeSureOfIsReadHere(
      String name, @Nullable String setting, String rows, String why) {
    reading
        .source(NOTES.replace("t.csv", name) + (setting == null ? "" : setting))
        .file(name, "id,note\n" + rows.translateEscapes());

    assertThat(readOnBoth().note()).startsWith("not read by the cluster").contains(why);
  }

  @Test
  void aRunLoadsWhatTheClusterReadAndSaysWhoReadWhat() throws IOException {
    try (TestWarehouse project = new TestWarehouse(TestWarehouse.Engine.SPARK)) {
      project
          .project(
              """
              cluster: {shared_folder: lake, read_above: 10B}
              sources:
                near: {file: near.csv, stage: keep, columns: {id: int, note: text}}
                far:
                  file: lake/far.csv
                  stage: keep
                  header: false
                  escape: '\\'
                  key: [id]
                  max_rejects: 1
                  columns: {id: int, note: text}
              """)
          .file("near.csv", "id,note", "1,here")
          .file("lake/far.csv", "\ufeff1,\"a,b\"", "2,\"\\\"c\"", "x,d", "3,e\\f");

      project
          .load("2024-06-01")
          .exits(
              0,
              "far: read by the cluster, but for 1 line",
              "near.csv is not under cluster.shared_folder");

      assertThat(project.rows("select id, note from stage.far order by id"))
          .containsExactly("1,\"a,b\"", "2,\"\"\"c\"", "3,e\\f");
      assertThat(project.rows("select line, raw from starloom.rejects"))
          .containsExactly("3,\"x,d\"");
    }
  }

  @Test
  void aDamagedFileFailsWithItsLine() {
    reading.source(NOTES).file("t.csv", "id,note\n1,a\n2");
    assertThatThrownBy(() -> read(warehouse)).hasMessageContaining("ends within line 3");

    reading.file("t.csv", "id,note\n1,a\n2,é\n".getBytes(StandardCharsets.ISO_8859_1));
    assertThatThrownBy(() -> read(warehouse)).hasMessageContaining("line 3, has bytes");
  }

  private Outcome readOnBoth() {
    Outcome there = read(warehouse);
    Seen here = read(null).seen();
    assertSame(there.seen().rejects(), here.rejects());
    assertSame(there.seen().rows(), here.rows());
    assertThat(there.seen()).isEqualTo(here);
    return there;
  }

  /** Shows only the lines that differ. */
  private static void assertSame(List<String> there, List<String> here) {
    assertThat(without(there, here)).isEqualTo(without(here, there));
  }

  private static List<String> without(List<String> lines, List<String> others) {
    return lines.stream().filter(Predicate.not(new HashSet<>(others)::contains)).toList();
  }

  private Outcome read(@Nullable Warehouse reader) {
    Project project = reading.load();
    Source source = project.definition().sources().get("t");
    try (ScratchDatabase scratch = warehouse.newScratchDatabase();
        SourceReader sourceReader = new SourceReader(project, scratch);
        JdbcSession local = scratch.newSession()) {
      SourceBatch batch =
          sourceReader.read(
              new ReadRequest(
                  source,
                  sourceReader.columnsOf(source),
                  reading.state(),
                  ReadRequest.Extent.CHANGES,
                  LocalDateTime.parse("2024-06-01T00:00"),
                  true,
                  null,
                  null),
              reader);
      Session holder = batch.isInWarehouse() ? warehouse.session() : local;
      return new Outcome(
          new Seen(
              textOf(holder, batch.typed().table()),
              textOf(holder, batch.typed().duplicates().corrected()),
              textOf(local, batch.typed().rejects()),
              textOf(local, batch.typed().rejectedKeys()),
              List.of(
                  batch.typed().rowCount(),
                  batch.typed().rowsRead(),
                  batch.typed().rejected(),
                  batch.isComplete(),
                  holder.describe(batch.typed().table())),
              withoutStamps(batch.state())),
          String.join("; ", batch.notes()));
    }
  }

  private static SourceState withoutStamps(SourceState state) {
    Map<String, String> entries = new HashMap<>(state.entries());
    // The ledger trusts a file's stamp only once it is a moment old.
    entries.keySet().removeIf(name -> name.startsWith("file:"));
    return new SourceState(entries);
  }

  private static List<String> textOf(Session session, @Nullable Table table) {
    return table == null
        ? List.of()
        : session.rows(table).stream()
            .map(row -> row.values().stream().map(Sql::text).collect(joining("|")))
            .sorted()
            .toList();
  }

  private static String lines(int from, int to, IntFunction<String> line) {
    return IntStream.range(from, to).mapToObj(line).collect(joining("\n", "", "\n"));
  }

  private static byte[] gzipped(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(StandardCharsets.UTF_8));
    }
    return bytes.toByteArray();
  }
}
