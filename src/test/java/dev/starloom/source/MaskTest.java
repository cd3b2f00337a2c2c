package dev.starloom.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.project.Project;
import dev.starloom.project.spec.Source;
import dev.starloom.projectfile.ProjectFiles;
import dev.starloom.source.state.SourceState;
import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.PostgresServer;
import dev.starloom.testing.TestProcess;
import dev.starloom.testing.TestWarehouse;
import dev.starloom.testing.Traces;
import dev.starloom.testing.WebSite;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MaskTest {
  private static final String CLEAR = "xenobia";

  /** HMAC-SHA-256 of xenobia@example.org under the secret below, from openssl. */
  private static final String HASH =
      "e879587822f0376d07016eb381673ea481429f9a60df0c968b57196bf858577c";

  private static final String SECRET = "mask_secret: a-secret-for-tests\n";
  private static final String COLUMNS =
      "key: [id], columns: {id: int, email: text, card: text, age: int}, mask: {email: hash, card: last4}, stage: keep, max_rejects: 2";

  @AutoClose private final WebSite site = new WebSite();

  @Test
  void aFileThatCanBeReadOnlyFromAClearCopyIsRefused() throws IOException {
    site.serve(call -> call.answer(200, "PAR1"));
    try (TestWarehouse warehouse = new TestWarehouse(TestWarehouse.Engine.DUCKDB)) {
      warehouse
          .project("sources: {s: {file: '%s/s.parquet', %s}}".formatted(site.url(), COLUMNS))
          .run("2024-03-01")
          .exits(2, "could be read only from a copy with its clear text");
    }
  }

  /** Stored, so that its bytes show the text. */
  private static byte[] zipOf(byte[] csv) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.setLevel(Deflater.NO_COMPRESSION);
      zip.putNextEntry(new ZipEntry("s.csv"));
      zip.write(csv);
    }
    return bytes.toByteArray();
  }

  @OnEveryEngine
  void everyKindOfSourceGivesTheSameHashAndNoFileHasTheText(TestWarehouse warehouse)
      throws Exception {
    String row = "1 as id, 'xenobia@example.org' as email, '4111111111111234' as card, 40 as age";
    Path in = Files.createDirectories(warehouse.folder().resolve("in"));
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:" + in.resolve("s.duckdb"));
        Statement statement = duck.createStatement()) {
      statement.execute(
          "create table t as select " + row + "; copy t to '" + in.resolve("s.parquet") + "'");
    }
    Files.writeString(
        in.resolve("wide.csv"),
        "1;xenobia@example.org;4111111111111234;40\n",
        StandardCharsets.UTF_16);
    Map<String, String> sources = new LinkedHashMap<>();
    sources.put("csv", "file: in/s.csv");
    sources.put("wide", "file: in/wide.csv, encoding: UTF-16, header: false");
    sources.put("lines", "file: in/s.jsonl");
    sources.put("document", "file: in/s.json");
    sources.put("parquet", "file: in/s.parquet");
    sources.put("duck", "connection: duck, table: t");
    sources.put("web", "file: '" + site.url() + "/s.csv'");
    sources.put("zip", "file: '" + site.url() + "/s.zip'");
    sources.put("api", "api: {url: '" + site.url() + "/s.json', paging: {by: none}}");
    site.serve(
        call -> {
          byte[] bytes =
              Files.readAllBytes(in.resolve(call.path().substring(1).replace("zip", "csv")));
          call.answer(200, call.path().endsWith("zip") ? zipOf(bytes) : bytes);
        });
    String connections = "duck: {url: \"jdbc:duckdb:in/s.duckdb\"}";
    if (warehouse.engine() == TestWarehouse.Engine.POSTGRES) {
      sources.put("server", "connection: server, query: \"select " + row + "\"");
      connections += ", server: {url: \"" + PostgresServer.newDatabaseUrl() + "\"}";
    }
    String object =
        "{\"id\": 1, \"email\": \"xenobia@example.org\", \"card\": 4111111111111234, \"age\": 40}";
    warehouse
        .project(
            SECRET
                + "connections: {"
                + connections
                + "}\n"
                + sources.entrySet().stream()
                    .map(
                        source ->
                            "  s_%s: {%s, %s}\n"
                                .formatted(source.getKey(), source.getValue(), COLUMNS))
                    .collect(joining("", "sources:\n", "")))
        .file(
            "in/s.csv",
            "id,email,card,age",
            "1, xenobia@example.org ,4111111111111234,40",
            "2,xenobia@example.org,,old",
            "3,x,xenobia@example.org,,40")
        .file("in/s.jsonl", object, "{\"id\": 2, \"email\": xenobia@example.org}")
        .file("in/s.json", "[" + object + "]");

    Project project = ProjectFiles.read(warehouse.folder(), Map.of());
    List<String> inScratch =
        TestProcess.WAREHOUSES.withScratchDatabase(
            project.zone(),
            project.secrets(),
            scratch -> {
              try (SourceReader reader = new SourceReader(project, scratch)) {
                for (Source source : project.definition().sources().values()) {
                  reader.read(
                      new ReadRequest(
                          source,
                          source.declaredColumns(),
                          SourceState.EMPTY,
                          ReadRequest.Extent.CHANGES,
                          LocalDateTime.of(2024, 3, 1, 0, 0)));
                }
              }
              assertThat(Traces.inFiles(scratch.scratch(), HASH)).isNotEmpty();
              return Traces.inFiles(scratch.scratch(), CLEAR);
            });
    String said = warehouse.load("2024-03-01").said();

    assertThat(inScratch).isEmpty();
    assertThat(said).doesNotContain(CLEAR);
    assertThat(Traces.inTables(warehouse, CLEAR)).isEmpty();
    assertThat(
            warehouse.rows(
                sources.keySet().stream()
                    .map(name -> "select * from stage.s_" + name)
                    .collect(joining(" union all "))))
        .hasSameSizeAs(sources.keySet())
        .containsOnly("1," + HASH + ",****1234,40");
  }

  @OnEveryEngine
  void aMendedRejectIsHashedOnceAndAHashedKeyIsErasedByItsText(TestWarehouse warehouse)
      throws IOException {
    warehouse
        .project(
            SECRET
                + """
                sources:
                  c:
                    file: in/c.csv
                    key: [email]
                    columns: {email: text, name: text, age: int}
                    personal: [email, name]
                    mask: {email: hash}
                    max_rejects: 1
                dimensions: {dim_c: {from: c, key: [email], type1: [name, age]}}
                """)
        .file("in/c.csv", "email,name,age", "xenobia@example.org,Xe,old", "y@example.org,Yuri,3")
        .load("2024-03-01");
    Path export = warehouse.folder().resolve("mend.csv");
    warehouse.command("rejects", "--source", "c", "--export", export.toString()).exits(0);
    warehouse
        .command("rejects", "--source", "c", "--load", export.toString())
        .exits(1, "the row is empty");
    Files.writeString(
        export, Files.readString(export).replaceFirst("\n,,,", "\nxenobia@example.org,Xe,40,"));
    warehouse.command("rejects", "--source", "c", "--load", export.toString()).exits(0);
    assertThat(warehouse.rows("select email, name from dim_c where age = 40"))
        .containsExactly(HASH + ",Xe");

    warehouse.command("erase", "c", "--key", "xenobia@example.org").exits(0, "The hash in c.email");

    assertThat(warehouse.rows("select email, name from dim_c where age = 40"))
        .containsExactly(HASH + ",");
    assertThat(Traces.inTables(warehouse, CLEAR)).isEmpty();
  }

  @OnEveryEngine
  void aValueThatSlippedIntoAnotherColumnIsInNoReject(TestWarehouse warehouse) {
    String columns =
        "columns: {id: text, email: text, note: text, age: int}, mask: {email: hash}, stage: keep, max_rejects: 9";
    String said =
        warehouse
            .project(
                SECRET
                    + """
                    sources:
                      keyed: {file: in/s.csv, key: [id], checks: {short: length(note) < 5}, %1$s}
                      lines: {file: in/s.jsonl, %1$s}
                    """
                        .formatted(columns))
            .file(
                "in/s.csv",
                "id,email,note,age",
                "1,y@example.org,,3",
                "2,,,xenobia@example.org",
                "3,,xenobia@example.org,4",
                "xenobia@example.org,,4,x")
            .file(
                "in/s.jsonl",
                "{\"id\": \"1\", \"email\": \"y@example.org\", \"note\": \"\", \"age\": 3}",
                "{\"id\": \"2\", \"age\": \"xenobia@example.org\"}")
            .load("2024-03-01")
            .said();

    assertThat(said).doesNotContain(CLEAR);
    assertThat(Traces.inTables(warehouse, CLEAR)).isEmpty();
    assertThat(
            warehouse.rows("select file, line, reason from starloom.rejects order by file, line"))
        .containsExactly(
            "in/s.csv,3,age is not a number",
            "in/s.csv,4,the check short fails: length(note) < 5",
            "in/s.csv,5,age is not a number",
            "in/s.jsonl,2,age is not a number");
  }

  @Test
  void aMaskThatTheStoredValuesLackIsRefused() throws IOException {
    try (TestWarehouse warehouse = new TestWarehouse(TestWarehouse.Engine.DUCKDB)) {
      String project =
          "sources: {c: {file: c.csv, key: [id], columns: {id: int, email: text, name: text}, personal: [name], stage: keep%s}}";
      String masked = project.formatted(", mask: {email: hash}");
      warehouse
          .project(project.formatted(""))
          .file("c.csv", "id,email,name", "1,xenobia@example.org,Xe")
          .load("2024-03-01");
      warehouse
          .project(project.formatted(", mask: {id: hash}"))
          .command("validate")
          .exits(2, "id, which is not text");

      warehouse
          .project(masked)
          .run("2024-03-02")
          .exits(2, "was loaded without a mask", "--allow c.email");
      warehouse.load("2024-03-02", "--allow", "c.email");
      String hash = warehouse.value("select email from stage.c");
      warehouse.load("2024-03-03");

      assertThat(warehouse.value("select email from stage.c"))
          .isEqualTo(hash)
          .hasSize(64)
          .isNotEqualTo(HASH);
      warehouse.command("erase", "c", "--key", "1").exits(1, "add email to personal");
      String mended = masked.replace("[name]", "[name, email]");
      warehouse.project(mended).command("erase", "c", "--key", "1").exits(0);
      warehouse.project(SECRET + mended).run("2024-03-04").exits(2, "another secret");
    }
  }

  @Test
  void anotherSourceOfTheSameFileKeepsNoClearTextEither() throws IOException {
    try (TestWarehouse warehouse = new TestWarehouse(TestWarehouse.Engine.DUCKDB)) {
      warehouse
          .project(
              """
              sources:
                o: {file: o.csv, key: [no], columns: {no: int, amount: int}, max_rejects: 1, stage: keep}
                c: {file: o.csv, key: [id], columns: {id: int, email: text}, mask: {email: hash}, stage: keep}
              """)
          .file(
              "o.csv", "no,id,email,amount", "1,7,xenobia@example.org,many", "2,8,y@example.org,5")
          .load("2024-03-01");

      assertThat(warehouse.value("select count(*) from starloom.rejects")).isEqualTo("1");
      assertThat(warehouse.value("select sum(amount) from stage.o")).isEqualTo("5");
      assertThat(Traces.inTables(warehouse, "xenobia")).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({"'', 'mask: {email: hash}'", "'mask: {email: hash}', ''"})
  void anErasureThatMissesRowsUnderAKeysOldMaskFails(String before, String after)
      throws IOException {
    try (TestWarehouse warehouse = new TestWarehouse(TestWarehouse.Engine.DUCKDB)) {
      String project =
          """
          sources:
            c:
              file: c.csv
              key: [email]
              columns: {email: text, name: text}
              personal: [name]
              %s
          dimensions: {d: {from: c, key: [email], type2: [name]}}
          """;
      warehouse
          .project(project.formatted(before))
          .file("c.csv", "email,name", "xe@example.org,Xenobia")
          .load("2024-03-01");
      warehouse.project(project.formatted(after)).run("2024-03-02").exits(2, "--allow c.email");
      warehouse.load("2024-03-02", "--allow", "c.email,c,d.name", "--allow-deletes");

      warehouse
          .command("erase", "c", "--key", "xe@example.org", "--dry-run")
          .exits(1, "PARTLY_ERASED");
      warehouse
          .command("erase", "c", "--key", "xe@example.org")
          .exits(1, "Erased in part", "stored under other keys");

      assertThat(
              warehouse.rows(
                  "select name from d where name is not null and not is_deleted and is_current"))
          .isEmpty();
      assertThat(warehouse.value("select error from starloom.runs order by run_id desc limit 1"))
          .contains("stored under other keys");
      warehouse.load("2024-03-03");
    }
  }
}
