package dev.starloom.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.RunningServer;
import dev.starloom.testing.ServerScript;
import dev.starloom.testing.TestWarehouse;
import dev.starloom.testing.TestWarehouse.Outcome;
import dev.starloom.testing.Traces;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ReleaseTest {
  private static final String FIRST =
      """
      sources:
        customers: {file: customers.csv, key: id, columns: {id: int, city: text, tier: text}}
      dimensions:
        dim_customer: {from: customers, key: id, type2: [city]}
      """;

  /** Renames a table and a column, and adds one of each. */
  private static final String SECOND =
      """
      sources:
        customers: {file: customers.csv, key: id, columns: {id: int, city: text, tier: text}}
        sales: {file: "inbox/*.csv", load: delta, key: id, columns: {id: int, amount: int}}
      dimensions:
        dim_client: {from: customers, key: id, derive: {town: city}, type2: [town, tier], renamed_from: dim_customer, renamed: {town: city}}
      facts:
        fact_sale: {from: sales, key: id, measures: amount}
      """;

  private static final String ENVIRONMENTS =
      """
      environments:
        prod:
          warehouse: {url: "${PROD_URL}", password: "${PROD_PASSWORD}"}
      """;

  private final TestWarehouse dev = new TestWarehouse(TestWarehouse.Engine.DUCKDB);

  @AfterEach
  void removeFolder() throws IOException {
    dev.close();
  }

  private static Outcome release(TestWarehouse place, String... arguments) {
    return TestWarehouse.execute(
        place.environment(),
        Stream.of(List.of("release"), List.of(arguments), List.of("-p", place.folder().toString()))
            .flatMap(List::stream)
            .toArray(String[]::new));
  }

  private String build(String yaml, String version) {
    release(dev.project(yaml + ENVIRONMENTS), "build", version).exits(0);
    return dev.folder().resolve("releases/test-" + version + ".zip").toString();
  }

  private static TestWarehouse asProd(TestWarehouse place) {
    String[] parts = place.url().split("&password=", -1);
    place
        .environment()
        .putAll(
            Map.of(
                "STARLOOM_ENV",
                "prod",
                "PROD_URL",
                parts[0],
                "PROD_PASSWORD",
                parts.length > 1 ? parts[1] : ""));
    return place.file("customers.csv", "id,city,tier", "1,Oslo,basic");
  }

  @OnEveryEngine
  void anErasureReachesOrDropsWhatARollbackKept(TestWarehouse place) {
    String plain = FIRST.replace("key: id, columns", "key: id, personal: [city], columns");
    String more =
        plain.replace("type2: [city]", "derive: {loud: upper(city)}, type2: [city, loud]")
            + "  dim_other: {from: customers, key: id, type1: [tier]}\n";
    TestWarehouse prod = asProd(place);
    prod.file("customers.csv", "id,city,tier", "1,Oslo,basic", "2,Bern,basic");
    release(prod, "deploy", build(plain, "1.0")).exits(0);
    release(prod, "deploy", build(more, "1.1")).exits(0);
    release(prod, "rollback").exits(0);

    prod.command("erase", "customers", "--key", "1").exits(2, "--allow archive.run3_dim_other");
    assertThat(Traces.inTables(prod, "Oslo")).contains("archive.run3_dim_customer");
    prod.command(
            "erase",
            "customers",
            "--key",
            "1",
            "--allow",
            "archive.run3_dim_other,archive.run3_starloom_evidence_dim_other")
        .exits(0);
    assertThat(Traces.inTables(prod, "Oslo")).isEmpty();
    assertThat(prod.value("select max(loud) from archive.run3_dim_customer")).isEqualTo("BERN");
  }

  @OnEveryEngine
  void aReleaseGoesFromDevToProdAndBackWithAllItsData(TestWarehouse place) throws IOException {
    String first = build(FIRST, "1.0");
    dev.file("customers.csv", "id,city,tier", "9,Devtown,none").command("run").exits(0);
    TestWarehouse prod = asProd(place);
    release(prod, "deploy", first, "--dry-run")
        .exits(0, "from no release to 1.0", "create dim_customer");
    prod.command("log").exits(2, "NO_PROJECT");
    release(prod, "deploy", first).exits(0, "prod runs release 1.0");
    prod.file("customers.csv", "id,city,tier", "1,Porto,basic").command("run").exits(0);

    String second = build(SECOND, "1.1");
    prod.file("inbox/1.csv", "id,amount", "1,40");
    release(prod, "deploy", second)
        .exits(0, "rename dim_customer to dim_client", "add dim_client.tier", "create fact_sale");
    prod.file("customers.csv", "id,city,tier", "1,Quito,gold").command("run").exits(0);
    prod.remove("inbox/1.csv");

    release(prod, "deploy", first).exits(2, "DATA_LOSS");
    release(prod, "rollback")
        .exits(
            0, "keep a copy of fact_sale", "Kept archive.run5_dim_client", "prod runs release 1.0");
    prod.command("run").exits(0);
    prod.assertSound();
    assertThat(
            prod.rows(
                "select customer_sk, city from dim_customer where id = 1 order by valid_from"))
        .containsExactly("1,Oslo", "2,Porto", "3,Quito");
    assertThat(
            prod.rows("select tier from archive.run5_dim_client where id = 1 order by valid_from"))
        .containsExactly("", "basic", "gold");
    assertThat(prod.value("select amount from archive.run5_fact_sale")).isEqualTo("40");
    assertThat(prod.rows("select release from starloom.runs order by run_id"))
        .containsExactly("1.0", "1.0", "1.1", "1.1", "1.0", "1.0");
    assertThat(
            release(prod, "list", "--format", "csv")
                .exits(0)
                .out()
                .lines()
                .skip(1)
                .map(line -> line.substring(0, 10)))
        .containsExactly("1.0,rollba", "1.1,deploy", "1.0,deploy");
    release(prod, "rollback").exits(2, "No release came before");
    assertThat(dev.project(FIRST).rows("select city from dim_customer where id > 0"))
        .containsExactly("Devtown");

    try (FileSystem zip = FileSystems.newFileSystem(Path.of(second))) {
      assertThat(Files.readString(zip.getPath("GUIDE.md")))
          .contains(
              "Since release 1.0",
              "- Adds `facts.fact_sale`\n",
              "- Removes `dimensions.dim_customer`\n",
              "| `sales` | `inbox/*.csv` | delta | `id` |",
              "`PROD_PASSWORD`, `PROD_URL`");
    }
  }

  @OnEveryEngine
  void onlyTheDeployedReleaseMayLoad(TestWarehouse place) {
    TestWarehouse prod = asProd(place);
    release(prod, "deploy", build(FIRST, "1")).exits(0);
    prod.file("inbox/1.csv", "id,amount", "1,forty");
    release(prod, "deploy", build(SECOND, "2")).exits(1, "TOO_MANY_REJECTS", "prod is as it was");
    prod.command("run").exits(0);

    dev.environment().putAll(prod.environment());
    dev.environment().remove("STARLOOM_ENV");
    dev.command("run", "--env", "prod").exits(2, "WRONG_RELEASE", "release deploy 1 --env prod");
    release(dev, "deploy", "1", "--env", "prod").exits(0, "its warehouse has this release");
    dev.command("plan", "--env", "prod", "--brief")
        .exits(0, "No schema changes", "not the working files");

    dev.remove("releases/test-1.zip");
    release(prod, "deploy", build(SECOND, "1")).exits(2, "VERSION_REUSED");
  }

  @OnEveryEngine
  void aRunningServerTakesUpADeploymentAndARollback(TestWarehouse place) throws IOException {
    TestWarehouse prod = asProd(place);
    release(prod, "deploy", build(FIRST, "1")).exits(0);
    try (RunningServer server = new RunningServer(prod, Map.copyOf(prod.environment()))) {
      prod.environment().remove("PROD_URL");
      prod.file("inbox/.keep");
      release(prod, "deploy", build(SECOND, "2")).exits(0);
      prod.command("run").exits(0, "dim_client");
      release(prod, "rollback", "1").exits(0);
      prod.command("run").exits(0, "dim_customer");
      assertThat(server.log()).contains("Took up release 2");
    }
  }

  @Test
  void anArchiveHasNoSecretsAndCannotBeAltered() throws IOException {
    for (String leak :
        List.of(
            "connections: {c: {url: 'jdbc:sqlite:x', password: hunter2}}",
            "connections: {c: {url: 'jdbc:sqlserver://db;password=hunter2'}}",
            "# was jdbc:mysql://etl:hunter2@db/x",
            "x-old: {url: 'jdbc:sqlite:x', password: hunter2}",
            "alerts: {webhook: 'https://example.com/hunter2'}",
            "alerts: {teams: 'https://example.com/hunter2'}")) {
      assertThat(
              release(dev.project(leak + "\n" + FIRST), "build")
                  .exits(2, "starloom.yml:1:", "SECRET_IN_FILE")
                  .said())
          .doesNotContain("hunter2");
    }
    assertThat(dev.folder().resolve("releases")).doesNotExist();
    release(dev.project(FIRST + "schedules: {n: {cron: 'at night'}}"), "build")
        .exits(2, "minute, hour");

    String file =
        build(
            FIRST.replace("tier:", "password:")
                + "x-columns: {teams: int}\n"
                + "connections: {c: {url: 'jdbc:mysql://db/x?password=${file:/run/pw}'}}\n",
            "1.9");
    release(dev, "build", "1.9").exits(2, "never changes");
    release(dev, "build").exits(0, "Built release 1.10");
    try (FileSystem zip = FileSystems.newFileSystem(Path.of(file))) {
      Files.writeString(zip.getPath("project/starloom.yml"), "name: other");
    }
    release(dev, "deploy", file, "--env", "prod").exits(2, "does not match its checksums");
    release(dev, "deploy", file).exits(2, "Name it with --env");
    release(dev, "deploy", dev.folder().resolve("starloom.yml").toString(), "--env", "prod")
        .exits(2, "is not a release");
  }

  @Test
  void aReleaseThatValidateRefusesIsNotDeployed() throws IOException {
    String file =
        build(
            SECOND
                + "cubes: {C: {facts: [fact_sale]}}\nreports: {r: {sections: [{pivot: {measures: [Amuont]}}]}}\n",
            "1");
    try (TestWarehouse prod = asProd(new TestWarehouse(TestWarehouse.Engine.DUCKDB))) {
      release(prod, "deploy", file).exits(2, "Section 1 of r", "Amuont");
    }
  }

  @Test
  void aReleaseIsNotPlannedFromTheLastColumnsOfASourceThatIsDown() throws IOException {
    String project =
        """
        connections: {shop: {url: "jdbc:sqlite:shop.db"}}
        sources: {items: {connection: shop, table: items, key: [id]}}
        dimensions: {dim_item: {from: items, key: [id]}}
        """;
    try (TestWarehouse prod = asProd(new TestWarehouse(TestWarehouse.Engine.DUCKDB))) {
      Path database = prod.folder().resolve("shop.db");
      ServerScript.execute("jdbc:sqlite:" + database, "create table items (id int primary key)");
      release(prod, "deploy", build(project, "1")).exits(0);
      String second = build(project, "2");
      release(prod, "deploy", second, "--dry-run").exits(0);

      Files.delete(database);

      release(prod, "deploy", second, "--dry-run").exits(1, "shop");
    }
  }

  @Test
  void aReleasePastItsSizeIsNeitherBuiltNorRead() throws IOException {
    String megabyte = " ".repeat(1 << 20);
    for (Map.Entry<Integer, String> files : Map.of(65, megabyte, 10_001, "").entrySet()) {
      Path file = dev.folder().resolve("large.zip");
      Map<String, String> texts = new TreeMap<>();
      try (ZipOutputStream zip =
          new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
        for (int i = 0; i < files.getKey(); i++) {
          zip.putNextEntry(new ZipEntry(i + ".sql"));
          zip.write(files.getValue().getBytes(StandardCharsets.UTF_8));
          texts.put(i + ".sql", files.getValue());
        }
      }
      release(dev, "deploy", file.toString(), "--env", "prod")
          .exits(2, "64 MB, unpacked, in 10,000 files");
      assertThatThrownBy(
              () ->
                  new ReleaseArchive(new Release("1", texts), Instant.EPOCH, "")
                      .write(dev.folder().resolve("built.zip")))
          .hasMessageContaining("64 MB");
      assertThat(dev.folder().resolve("built.zip")).doesNotExist();
    }
  }

  @Test
  void otherFilesAmongTheReleasesStopNoBuild() {
    build(FIRST, "4");
    release(dev.file("releases/test-data.zip", "not a zip"), "build").exits(0, "Built release 5");
  }
}
