package dev.starloom.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.starloom.testing.ServerScript;
import dev.starloom.testing.WebSite;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ZipTest {
  private static final String COLUMNS = ", columns: {id: int}";

  @TempDir Path folder;

  /** Of names, each followed by its text or bytes. */
  private static byte[] zip(Object... members) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(bytes, Charset.forName("IBM437"))) {
      for (int i = 0; i < members.length; i += 2) {
        ZipEntry entry = new ZipEntry((String) members[i]);
        entry.setTime(1_700_000_000_000L);
        out.putNextEntry(entry);
        out.write(
            members[i + 1] instanceof String text ? text.getBytes(UTF_8) : (byte[]) members[i + 1]);
      }
    }
    return bytes.toByteArray();
  }

  private TestSource source(String file) {
    return new TestSource(folder).source("file: '" + file + "'" + COLUMNS);
  }

  @Test
  void membersAreFilesOfAnyFormat() throws IOException {
    Path parquet = folder.resolve("p.parquet");
    ServerScript.execute("jdbc:duckdb:", "copy (select 4 as id) to '" + parquet + "'");
    source("")
        .file(
            "a.zip",
            zip(
                "in/Köln.csv", "id\n1\n",
                "in\\b.csv", "id\n2\nx\n",
                "__MACOSX/in/._b.csv", "\0",
                "t.json", "[{\"id\": 3}]",
                "p.parquet", Files.readAllBytes(parquet)));

    TestSource.Result result = source("a.zip/**/*.csv").read();

    assertThat(result.rows()).containsExactly("1", "2");
    assertThat(result.details().get(0).values()).startsWith("a.zip/in/b.csv", 3L);
    assertThat(source("a.zip/t.json").read().rows()).containsExactly("3");
    assertThat(source("a.zip/p.parquet").read().rows()).containsExactly("4");
    assertThat(source("d.zip/t.csv").file("d.zip/t.csv", "id\n5\n").read().rows())
        .containsExactly("5");
    assertThatThrownBy(source("a.zip")::read).hasMessageContaining("holds 4 files");
    assertThatThrownBy(source("a.zip/t.jsn")::read).hasMessageContaining("Did you mean \"t.json\"");
    assertThatThrownBy(source("a.zip/*.xml")::read).hasMessageContaining("no member *.xml");
  }

  @Test
  void aDeltaTableInAnArchiveIsRefused() throws IOException {
    byte[] table = zip("t/_delta_log/0.json", "{}", "t/a.parquet", "");

    assertThatThrownBy(source("a.zip/t/*.parquet").file("a.zip", table)::read)
        .hasMessageContaining("belongs to a Delta table");
  }

  @Test
  void aFeedReadsEachMemberOnceAndInTheOrderOfTheArchives() throws IOException {
    TestSource feed =
        new TestSource(folder)
            .source("file: 'in/*.zip', load: delta, key: [id], columns: {id: int, v: text}")
            .file("in/day10.zip", zip("t.csv", "id,v\n1,new\n"))
            .file("in/day9.zip", zip("t.csv", "id,v\n1,old\n"));

    assertThat(feed.read().rows()).containsExactly("1|new|in/day10.zip/t.csv");
    assertThat(feed.read().rows()).isEmpty();
    assertThat(feed.file("in/day11.zip", zip("t.csv", "id,v\n2,x\n")).read().rows())
        .containsExactly("2|x|in/day11.zip/t.csv");
  }

  @Test
  void aFeedsNewArchiveMustHaveAMatchingMemberOrNone() throws IOException {
    TestSource feed =
        new TestSource(folder)
            .source("file: 'in/*.zip/*.csv', load: delta" + COLUMNS)
            .file("in/day1.zip", zip("t.csv", "id\n1\n"))
            .file("in/day2.zip", zip());

    assertThat(feed.read().rows()).hasSize(1);
    assertThatThrownBy(feed.file("in/day3.zip", zip("t.txt", "id\n2\n"))::read)
        .hasMessageContaining("in/day3.zip has no member *.csv");
  }

  @Test
  void aDamagedArchiveOrABombLoadsNothing() throws IOException {
    byte[] whole = zip("t.csv", "id\n1\n");
    TestSource source = source("a.zip/t.csv");
    int listed = new String(whole, StandardCharsets.ISO_8859_1).indexOf("PK\1\2");

    assertThatThrownBy(source.file("a.zip", Arrays.copyOf(whole, whole.length - 30))::read)
        .hasMessageContaining("cut off");
    // At these offsets are the member's flags, checksum, size, and the top byte of its size.
    Map.of(8, "password", 16, "damaged", 24, "damaged", 27, "500 times")
        .forEach(
            (offset, complaint) -> {
              byte[] changed = whole.clone();
              changed[listed + offset] ^= (byte) (offset == 27 ? 0x40 : 1);
              assertThatThrownBy(source.file("a.zip", changed)::read)
                  .hasMessageContaining(complaint);
            });
  }

  @Test
  void aRemoteArchiveIsFetchedAgainOnlyForOtherMembers() throws IOException {
    byte[] archive = zip("a.csv", "id\n1\n", "b.csv", "id\n2\n");
    try (WebSite site = new WebSite()) {
      site.serve(call -> call.with("ETag", "\"1\"").answer(200, archive));
      String settings = "file: '" + site.url() + "/x.zip/a.csv?v=1', load: delta" + COLUMNS;
      TestSource feed = new TestSource(folder).source(settings);

      assertThat(feed.read().rows()).singleElement().asString().startsWith("1|");
      assertThat(feed.read().rows()).isEmpty();
      assertThat(site.calls()).map(WebSite.Call::method).containsExactly("HEAD", "GET", "HEAD");
      assertThat(feed.source(settings.replace("a.csv", "*.csv")).read().rows())
          .singleElement()
          .asString()
          .startsWith("2|");
    }
  }
}
