package dev.starloom.source.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.S3Server;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(S3Server.TAG)
class S3Test extends RemoteFeedSuite {
  private final S3Server store = S3Server.newBucket();
  private final Map<String, byte[]> contents = new HashMap<>();

  @Override
  String remote() {
    return store.remote();
  }

  @Override
  String url() {
    return store.url();
  }

  @Override
  void put(String name, byte[] content) {
    contents.put(name, content);
    store.put(name, content);
  }

  @Override
  void move(String name, String newName) {
    put(newName, contents.get(name));
    remove(name);
  }

  @Override
  void remove(String name) {
    store.delete(name);
  }

  @Test
  void aListOfSeveralPagesIsFollowed() throws IOException {
    put("in/a.csv", "1,1");
    IntStream.range(0, 1_001).parallel().forEach(i -> store.put("in/m" + i + ".txt", new byte[0]));
    put("in/z.csv", "2,2");
    run(remote(), "in/*.csv", "").exits(0);
    assertRows("1,1 2,2");
  }

  @Test
  void anArchivedFileIsNotFetchedAgainAndDoesNotUndoItsSuccessor() throws IOException {
    String feed = "load: delta, key: [id], ";
    put("in/s.csv", "1,1");
    run(remote(), "in/**/*.csv", feed).exits(0);
    move("in/s.csv", "in/done/s.csv");
    run(remote() + NO_FETCHING, "in/**/*.csv", feed).exits(0, "read t: 0 rows");
    put("in/s.csv", "1,2");
    run(remote(), "in/**/*.csv", feed).exits(0);
    move("in/s.csv", "in/done/2/s.csv");
    put("in/s.csv", "1,3");
    run(remote(), "in/**/*.csv", feed).exits(0, "read t: 1 row");
    assertRows("1,3");
  }

  @Test
  void theSameContentInTheNextDaysFolderIsNoMove() throws Exception {
    put("in/2024-01-01/part-0000.csv", "1,1");
    run(remote(), "in/**/*.csv", "load: delta, ").exits(0);
    // The store's times have whole seconds.
    Thread.sleep(1_000);
    move("in/2024-01-01/part-0000.csv", "in/2024-01-02/part-0000.csv");
    run(remote(), "in/**/*.csv", "load: delta, ").exits(1, "COPIED_FILE");
  }

  @Test
  void aWrongKeyOrBucketIsNamedAndNoSecretIs() throws IOException {
    put("in/a.csv", "1,1");
    String wrong = remote().replace(store.secretKey(), "not-the-secret");
    assertThat(run(wrong, "in/*.csv", "").exits(1, "REMOTE_FAILED", "SignatureDoesNotMatch").said())
        .doesNotContain("not-the-secret");
    run(wrong, "in/a.csv", "").exits(1, "status 403. Check the keys");
    run(remote().replaceFirst(", access_key.*", ""), "in/*.csv", "").exits(1, "AccessDenied");
    warehouse
        .project(
            "remotes: {r: {%s}}\nsources: {t: {file: 's3://none/*.csv', load: delta, %s}}"
                .formatted(remote().replace(store.url(), "s3://none"), COLUMNS))
        .command("run")
        .exits(1, "NoSuchBucket");
  }
}
