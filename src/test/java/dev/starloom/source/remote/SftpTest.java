package dev.starloom.source.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.Relay;
import dev.starloom.testing.SshServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;

class SftpTest extends RemoteFeedSuite {
  private final SshServer server = SshServer.newFolder();
  private String url = server.url();
  private Instant time = Instant.parse("2020-01-01T00:00:00Z");

  @Override
  String remote() {
    return server.remote() + ", recheck: false";
  }

  @Override
  String url() {
    return url;
  }

  private Path placeOf(String name) throws IOException {
    Path file = server.folder().resolve(name);
    Files.createDirectories(file.getParent());
    return file;
  }

  @Override
  void put(String name, byte[] content) throws IOException {
    time = time.plusSeconds(1);
    Files.setLastModifiedTime(Files.write(placeOf(name), content), FileTime.from(time));
  }

  @Override
  void move(String name, String newName) throws IOException {
    Files.move(placeOf(name), placeOf(newName));
  }

  @Override
  void remove(String name) throws IOException {
    Files.delete(placeOf(name));
  }

  @Test
  void onlyAServerWithAKnownHostKeyIsRead() throws IOException {
    put("a.csv", "1,1");
    run(server.login() + ", host_key: '" + server.fingerprintOf("id") + "'", "a.csv", "")
        .exits(1, "UNTRUSTED_SERVER", server.fingerprintOf("host_ed25519"));
    run(server.login() + ", host_key: '" + server.fingerprintOf("host_ecdsa") + "'", "a.csv", "")
        .exits(0);

    String known = server.login() + ", known_hosts: hosts";
    String host = "[127.0.0.1]:" + URI.create(url).getPort() + " ";
    run(known, "a.csv", "").exits(1, "UNTRUSTED_SERVER");
    warehouse.file("hosts", host + Files.readString(server.key("id.pub")));
    run(known, "a.csv", "").exits(1, "UNTRUSTED_SERVER");
    warehouse.file("hosts", host + Files.readString(server.key("host_ecdsa.pub")));
    run(known, "a.csv", "").exits(0);
  }

  @Test
  void aKeyMayHaveAPassphraseAndAWrongLoginIsNamed() throws Exception {
    put("a.csv", "1,1");
    Path key = Files.copy(server.key("id"), warehouse.folder().resolve("locked"));
    ProcessBuilder lock =
        new ProcessBuilder(
            "ssh-keygen", "-p", "-a", "1", "-N", "open sesame", "-f", key.toString());
    assertThat(lock.start().waitFor()).isZero();
    String locked = remote().replace(server.key("id").toString(), "locked");

    run(locked + ", passphrase: open sesame", "a.csv", "").exits(0);
    run(locked + ", passphrase: other", "a.csv", "").exits(1, "needs its right passphrase");
    run(remote().replace("/id}", "/host_ecdsa}"), "a.csv", "").exits(1, "refused the login");
  }

  @Test
  void aChangeAtTheSameSizeAndTimeIsNoticedIfThatTimeWasNotSafelyPast() throws IOException {
    Instant now = Instant.now();
    List<Instant> times =
        List.of(now.minusSeconds(300), now.truncatedTo(ChronoUnit.DAYS), Instant.ofEpochSecond(1));
    for (int n = 1; n <= 2; n++) {
      for (int id = 0; id < times.size(); id++) {
        Path file = Files.write(placeOf(id + ".csv"), csv(id + "," + n));
        Files.setLastModifiedTime(file, FileTime.from(times.get(id)));
      }
      run(remote(), "*.csv", "load: delta, key: [id], ").exits(0);
    }
    assertRows("0,2 1,2 2,2");
  }

  @Test
  void aChangeAtTheSameSizeAndAnOldTimeIsNoticed() throws IOException {
    for (String pattern : List.of("a.csv", "*.csv")) {
      for (String load : List.of("load: full", "load: delta")) {
        for (String rows : List.of("1,1", "1,2")) {
          time = Instant.parse("2020-01-01T00:00:00Z");
          put("a.csv", rows);
          run(server.remote(), pattern, load + ", key: [id], ").exits(0);
          assertRows(rows);
        }
      }
    }
  }

  @Test
  void anArchiveThatIsOverwrittenSoIsListedAgain() throws IOException {
    for (String name : List.of("1", "2")) {
      ByteArrayOutputStream packed = new ByteArrayOutputStream();
      try (ZipOutputStream out = new ZipOutputStream(packed)) {
        out.setLevel(0);
        out.putNextEntry(new ZipEntry(name + ".csv"));
        out.write(csv(name + ",5"));
      }
      time = Instant.parse("2020-01-01T00:00:00Z");
      put("a.zip", packed.toByteArray());
      run(server.remote(), "*.zip/*.csv", "load: delta, ").exits(0);
    }
    assertRows("1,5 2,5");
  }

  @Test
  void theFilesOfALargeFeedAreComparedInTurn() throws IOException {
    String feed = "load: delta, key: [id], ";
    Instant start = time;
    for (int n = 1; n <= 2; n++) {
      time = start;
      for (int id = 1; id <= 210; id++) {
        put("%03d.csv".formatted(id), id + "," + (id == 200 || id == 210 ? n : 0));
      }
      run(server.remote(), "*.csv", feed).exits(0, n == 1 ? "read t: 210 rows" : "read t: 1 row");
    }
    run(server.remote(), "*.csv", feed).exits(0, "read t: 1 row");
    assertThat(warehouse.rows("select id from stage.t where n = 2 order by id"))
        .containsExactly("200", "210");

    // A run without new rows moves the turn on too.
    run(server.remote(), "*.csv", feed).exits(0, "read t: 0 rows");
    time = start.plusSeconds(184);
    put("185.csv", "185,3");
    run(server.remote(), "*.csv", feed).exits(0, "read t: 1 row");
  }

  @Test
  void theHomeFolderAndLinksAreFollowedButNotInACircle() throws IOException {
    url = server.origin() + "/~/" + server.folder().getFileName();
    put("elsewhere/a*b.csv", "1,1");
    put("elsewhere/aab.csv", "2,2");
    Files.createSymbolicLink(placeOf("in/linked"), placeOf("elsewhere"));
    run(remote(), "in/**/*.csv", "").exits(0);
    assertRows("1,1 2,2");

    Files.createSymbolicLink(placeOf("in/again"), placeOf("in"));
    run(remote(), "in/**/*.csv", "").exits(1, "a link leads in a circle");
  }

  @Test
  void whatCannotBeReadIsNotTakenForMissing() throws IOException {
    put("in/a.csv", "1,1");
    put("in/closed/b.csv", "2,2");
    Files.setPosixFilePermissions(placeOf("in/closed"), Set.of());
    run(remote(), "in/**/*.csv", "").exits(1, "Cannot list", "Permission denied");
    Files.setPosixFilePermissions(placeOf("in/a.csv"), Set.of());
    run(remote(), "in/a.csv", "").exits(1, "Cannot read", "Permission denied");
  }

  @Test
  void aBrokenConnectionIsMadeAgainAndASilentOneIsGivenUp() throws IOException {
    put("a.csv", "1,1");
    try (Relay relay = new Relay("jdbc:" + url)) {
      url = relay.url().substring("jdbc:".length());
      String remote = remote().replace(server.origin(), url);
      relay.strike(Relay.Fault.CUT_BEFORE, "SSH-2.0");
      run(remote, "a.csv", "").exits(0);
      assertThat(relay.connections()).isEqualTo(2);

      relay.strike(Relay.Fault.SILENCE, "SSH-2.0");
      run(remote + ", timeout: 1s, retries: 0", "a.csv", "").exits(1, "REMOTE_FAILED");
    }
  }
}
