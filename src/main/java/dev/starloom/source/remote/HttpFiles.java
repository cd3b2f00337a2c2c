package dev.starloom.source.remote;

import dev.starloom.engine.ScratchDatabase;
import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.spec.Remote;
import dev.starloom.source.store.FilePattern;
import dev.starloom.source.store.SourceFile;
import dev.starloom.type.Digest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/** Files on a web server, each at a URL of its own. */
record HttpFiles(Remote remote, WebClient client, ScratchDatabase scratch) implements FileServer {
  /**
   * A file that is missing is an error even in a feed, since no folder shows the URL to be right.
   */
  @Override
  public Optional<Entry> find(RemoteUrl file) throws IOException {
    WebClient.Reply head = client.head(Urls.of(file));
    OptionalLong size = head.headers().firstValueAsLong("Content-Length");
    Optional<String> validator = validatorOf(head);
    if (head.status() == 200 && size.orElse(0) > 0 && validator.isPresent()) {
      return Optional.of(
          new Entry(
              size.getAsLong(),
              modifiedOf(head),
              Digest.of(file + "?" + file.query() + " " + size.getAsLong() + " " + validator.get()),
              target -> download(file, target)));
    }
    // A signed URL refuses HEAD, and a generated file has no size before it is sent.
    Path copy = scratch.newScratchFile(".fetched");
    WebClient.Reply reply = download(file, copy);
    return Optional.of(
        new Entry(Files.size(copy), modifiedOf(reply), "", target -> Files.move(copy, target)));
  }

  /**
   * What changes with the content. An ETag may be made of the time, and two writes within a second
   * have one time, so neither counts while the file is new.
   */
  private static Optional<String> validatorOf(WebClient.Reply reply) {
    Optional<Instant> modified = reply.time("Last-Modified");
    Instant now = reply.time("Date").orElseGet(Instant::now);
    if (modified.filter(time -> time.plusSeconds(2).isAfter(now)).isPresent()) {
      return Optional.empty();
    }
    return Optional.of(reply.header("ETag").orElse("") + modified.map(Instant::toString).orElse(""))
        .filter(text -> !text.isEmpty());
  }

  private static long modifiedOf(WebClient.Reply reply) {
    return nanosOf(reply.time("Last-Modified").orElseGet(Instant::now));
  }

  static long nanosOf(Instant time) {
    return TimeUnit.MILLISECONDS.toNanos(time.toEpochMilli());
  }

  private WebClient.Reply download(RemoteUrl file, Path target) throws IOException {
    return requireFile(
        client.get(
            Urls.of(file), Map.of("Accept-Encoding", "identity"), targetOf(file, target, remote)),
        file);
  }

  static WebClient.BodyFile targetOf(RemoteUrl file, Path target, Remote remote) {
    return new WebClient.BodyFile(
        target, remote.largestFile().bytes(), () -> RemoteFileStore.tooLarge(file, remote));
  }

  static WebClient.Reply requireFile(WebClient.Reply reply, RemoteUrl file) throws IOException {
    if (reply.requireOk().isGzipped() && !SourceFile.isGzipped(file.path())) {
      throw new IOException("it is stored with Content-Encoding: gzip. End its name in .gz");
    }
    return reply;
  }

  @Override
  public void walk(RemoteUrl folder, FilePattern pattern, BiConsumer<String, Entry> found)
      throws IOException {
    throw new IOException("a web server has no list of its files, so a URL takes no wildcard");
  }

  @Override
  public boolean hasFolder(RemoteUrl folder) {
    return true;
  }

  @Override
  public int concurrency() {
    return 4;
  }
}
