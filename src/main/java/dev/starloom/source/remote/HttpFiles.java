package dev.starloom.source.remote;

import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.spec.Remote;
import dev.starloom.source.store.FetchedFile;
import dev.starloom.source.store.FilePattern;
import dev.starloom.source.store.FileStore;
import dev.starloom.source.store.SourceFile;
import dev.starloom.type.Digest;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Files on a web server, each at a URL of its own. */
record HttpFiles(Remote remote, WebClient client, Supplier<FetchedFile> newFile)
    implements FileServer {
  private static final Pattern DIGEST = Pattern.compile("\\p{XDigit}{32}");
  private static final Pattern SIZE_AND_TIME = Pattern.compile("\\p{XDigit}[-:_]\\p{XDigit}");

  /** Headers of S3, Google Cloud Storage and Azure Blob Storage. */
  private static final List<String> OBJECT_STORES =
      List.of("x-amz-request-id", "x-goog-generation", "x-ms-blob-type");

  /**
   * A file that is missing is an error even in a feed, since no folder shows the URL to be right.
   */
  @Override
  public Optional<Entry> find(RemoteUrl file) throws IOException {
    WebClient.Reply head = client.head(Urls.of(file));
    OptionalLong size = head.headers().firstValueAsLong("Content-Length");
    Optional<String> validator = validatorOf(head);
    if (head.status() == 200
        && size.orElse(0) > 0
        && validator.isPresent()
        && !isPackedInTransit(head, file)) {
      String version =
          Digest.of(file + "?" + file.query() + " " + size.getAsLong() + " " + validator.get());
      return Optional.of(
          new Entry(
              size.getAsLong(),
              modifiedOf(head),
              isSure(head) ? version : FileStore.WEAK + version,
              target -> download(file, size.getAsLong(), target)));
    }
    // A signed URL refuses HEAD, and a generated or packed file has no size before it is sent.
    FetchedFile copy = newFile.get();
    WebClient.Reply reply = download(file, head.status() == 200 ? size.orElse(0) : 0, copy);
    return Optional.of(
        new Entry(copy.size(), modifiedOf(reply), "", target -> target.takeFrom(copy)));
  }

  /**
   * What changes with the content. Most ETags are made of the size and the time, and so are worth
   * no more than those. Even a digest may be of them, so it does not count in the file's first
   * seconds.
   */
  private static Optional<String> validatorOf(WebClient.Reply reply) {
    Optional<Instant> modified = reply.time("Last-Modified");
    Instant now = reply.time("Date").orElseGet(Instant::now);
    String tag = reply.header("ETag").orElse("");
    Predicate<Instant> isSettled =
        DIGEST.matcher(tag).find()
            ? time -> !time.plusSeconds(2).isAfter(now)
            : time -> FileTimes.isSafelyPast(time, now);
    if (modified.filter(isSettled.negate()).isPresent()) {
      return Optional.empty();
    }
    return Optional.of(tag + modified.map(Instant::toString).orElse(""))
        .filter(text -> !text.isEmpty());
  }

  /**
   * Whether the ETag changes with every write. A server that knows a file's time makes its ETag of
   * that, even one that looks like a digest, unless it is an object store.
   */
  private static boolean isSure(WebClient.Reply reply) {
    String tag = reply.header("ETag").orElse("");
    boolean mayBeOfTime =
        reply.header("Last-Modified").isPresent() || SIZE_AND_TIME.matcher(tag).find();
    return !tag.isEmpty()
        && (!mayBeOfTime
            || OBJECT_STORES.stream().anyMatch(name -> reply.header(name).isPresent()));
  }

  private static long modifiedOf(WebClient.Reply reply) {
    return nanosOf(reply.time("Last-Modified").orElseGet(Instant::now));
  }

  static long nanosOf(Instant time) {
    return TimeUnit.MILLISECONDS.toNanos(time.toEpochMilli());
  }

  /** {@code stated} is the size that {@code HEAD} gave, or 0. */
  private WebClient.Reply download(RemoteUrl file, long stated, FetchedFile target)
      throws IOException {
    WebClient.Reply reply = fetch(file, target, Map.of()).requireOk();
    if (!UnframedBodies.showsItsEnd(reply) && !SourceFile.isGzipped(file.path())) {
      UnframedBodies.makeWhole(
          target, reply, stated, (copy, headers) -> fetch(file, copy, headers), client.retries());
    }
    return reply;
  }

  private WebClient.Reply fetch(RemoteUrl file, FetchedFile target, Map<String, String> headers)
      throws IOException {
    Map<String, String> all = new HashMap<>(headers);
    all.putIfAbsent("Accept-Encoding", "identity");
    WebClient.Reply reply = client.get(Urls.of(file), all, targetOf(file, target, remote));
    if (reply.status() == 200 && isPackedInTransit(reply, file)) {
      FetchedFile unpacked = newFile.get();
      try (InputStream in = target.named(file + ".gz").open();
          OutputStream out = unpacked.write()) {
        in.transferTo(out);
      }
      target.takeFrom(unpacked);
      if (target.size() > remote.largestFile().bytes()) {
        throw RemoteFileStore.tooLarge(file, remote);
      }
    }
    return reply;
  }

  /** A server that stores a file packed sends it so, whatever it is asked for. */
  private static boolean isPackedInTransit(WebClient.Reply reply, RemoteUrl file) {
    return reply.isGzipped() && !SourceFile.isGzipped(file.path());
  }

  static WebClient.BodyFile targetOf(RemoteUrl file, FetchedFile target, Remote remote) {
    return new WebClient.BodyFile(
        target, remote.largestFile().bytes(), () -> RemoteFileStore.tooLarge(file, remote));
  }

  static WebClient.Reply requireFile(WebClient.Reply reply, RemoteUrl file) throws IOException {
    if (isPackedInTransit(reply.requireOk(), file)) {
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
