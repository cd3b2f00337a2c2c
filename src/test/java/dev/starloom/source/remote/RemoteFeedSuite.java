package dev.starloom.source.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.ServerScript;
import dev.starloom.testing.TestWarehouse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The rules of local files and feeds, on a server that can list its files. */
abstract class RemoteFeedSuite {
  /** With this setting, a run fails if it fetches anything. */
  static final String NO_FETCHING = ", max_size: 0B";

  static final String COLUMNS = "columns: {id: int, n: int}, stage: keep";

  final TestWarehouse warehouse = new TestWarehouse(TestWarehouse.Engine.DUCKDB);

  abstract String remote();

  abstract String url();

  abstract void put(String name, byte[] content) throws IOException;

  abstract void move(String name, String newName) throws IOException;

  abstract void remove(String name) throws IOException;

  @AfterEach
  void close() throws IOException {
    warehouse.close();
  }

  void put(String name, String rows) throws IOException {
    put(name, csv(rows));
  }

  static byte[] csv(String rows) {
    return ("id,n\n" + rows.replace(' ', '\n') + "\n").getBytes(UTF_8);
  }

  TestWarehouse.Outcome run(String remote, String pattern, String settings) {
    return warehouse
        .project(
            "remotes: {r: {%s}}\nsources: {t: {file: '%s/%s', %s%s}}"
                .formatted(remote, url(), pattern, settings, COLUMNS))
        .command("run");
  }

  void assertRows(String rows) {
    assertThat(warehouse.rows("select id, n from stage.t order by all"))
        .containsExactly(rows.split(" ", -1));
  }

  @Test
  void aPatternInADeltaTableIsRefused() throws IOException {
    put("lake/_delta_log/0.json", "");
    put("lake/year=2024/a.parquet", "");

    run(remote(), "lake/year=2024/*.parquet", "").exits(2, "belongs to a Delta table");
  }

  @Test
  void aFeedLoadsEachFileOnceInTheOrderOfTheNames() throws IOException {
    String feed = "load: delta, key: [id], ";
    put("in/s_10.csv", "1,10 2,10");
    put("in/s_9.csv", "1,9 3,9");
    put("in/.s_11.csv", "8,8");
    put("in/s_12.csv.part", "9,9");
    put("in/deeper/s_13.csv", "7,7");
    run(remote(), "in/*.csv*", feed).exits(0, "read t: 4 rows");
    assertRows("1,10 2,10 3,9");

    run(remote() + NO_FETCHING, "in/*.csv*", feed).exits(0, "read t: 0 rows");

    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(csv("2,11"));
    }
    put("in/s_11.csv.gz", packed.toByteArray());
    put("in/s_8.csv", "1,8");
    run(remote() + NO_FETCHING, "in/*.csv*", feed).exits(1, "PAST_LIMIT", "max_size");
    run(remote(), "in/*.csv*", feed).exits(0, "read t: 2 rows");
    assertRows("1,10 2,11 3,9");
  }

  @Test
  void aKeylessFeedTellsAMoveFromACopyAndAChange() throws IOException {
    put("in/a.csv", "1,1");
    run(remote(), "in/**/*.csv", "load: delta, ").exits(0);
    move("in/a.csv", "in/done/a.csv");
    run(remote(), "in/**/*.csv", "load: delta, ").exits(0, "read t: 0 rows");

    put("in/b.csv", "1,1");
    run(remote(), "in/**/*.csv", "load: delta, ").exits(1, "COPIED_FILE");
    remove("in/b.csv");
    put("in/done/a.csv", "1,2");
    run(remote(), "in/**/*.csv", "load: delta, ")
        .exits(1, "CHANGED_FILE", url() + "/in/done/a.csv");
    assertRows("1,1");
  }

  @Test
  void aMissingFolderIsAnErrorAndAnEmptiedOneIsAQuietNight() throws IOException {
    put("in/a.csv", "1,1");
    run(remote(), "inn/*.csv", "load: delta, ").exits(1, "NO_FOLDER", url() + "/inn/");
    run(remote(), "in/b.csv", "").exits(1, "NO_FILE", url() + "/in/b.csv");
    run(remote(), "in/*.csv", "load: delta, ").exits(0);
    remove("in/a.csv");
    run(remote(), "in/*.csv", "load: delta, ").exits(0, "read t: 0 rows");
    assertRows("1,1");
  }

  @Test
  void aRejectNamesItsUrlAndLineWhateverTheNameHas() throws IOException {
    String name = "a b/Köln [1] +%41#&=.csv";
    put(name, "1,1 2,x 3,-1");
    for (String pattern : new String[] {name, "a b/K*.csv"}) {
      run(remote(), pattern, "checks: {positive: n > 0}, ")
          .exits(1, url() + "/" + name + ":3  n \"x\" is not", name + ":4  the check positive");
    }
  }

  @Test
  void anUnchangedFullExtractIsNotFetchedAgain() throws IOException {
    put("all.csv", "1,1 2,2");
    run(remote(), "all.csv", "key: [id], ").exits(0);
    run(remote() + NO_FETCHING, "all.csv", "key: [id], ").exits(0, "1 unchanged file");
    put("all.csv", "1,1 3,3");
    run(remote(), "all.csv", "key: [id], ").exits(0);
    assertRows("1,1 3,3");
  }

  @Test
  void aLoadedZipIsNotFetchedAgain() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(packed)) {
      for (String name : new String[] {"1", "2"}) {
        out.putNextEntry(new ZipEntry(name + "/t.csv"));
        out.write(csv(name + ",5"));
      }
    }
    put("in/a.zip", packed.toByteArray());
    run(remote(), "in/*.zip/*/t.csv", "load: delta, ").exits(0);
    run(remote() + NO_FETCHING, "in/*.zip/*/t.csv", "load: delta, ").exits(0, "read t: 0 rows");
    assertRows("1,5 2,5");
  }

  @Test
  void parquetIsRead() throws Exception {
    Path file = warehouse.folder().resolve("t.parquet");
    ServerScript.execute("jdbc:duckdb:", "copy (select 1 as id, 2 as n) to '" + file + "'");
    put("t.parquet", Files.readAllBytes(file));
    run(remote(), "t.parquet", "").exits(0);
    assertRows("1,2");
  }
}
