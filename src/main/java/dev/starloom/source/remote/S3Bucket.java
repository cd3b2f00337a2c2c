package dev.starloom.source.remote;

import static java.util.Objects.requireNonNullElse;

import dev.starloom.engine.Cancellation;
import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.spec.Remote;
import dev.starloom.source.store.FetchedFile;
import dev.starloom.source.store.FilePattern;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** A bucket on Amazon S3, or on a store that speaks its protocol. */
final class S3Bucket implements FileServer {
  private static final int MOST_PAGES = 10_000;

  private final Remote remote;
  private final String address;
  private final WebClient client;

  S3Bucket(Remote remote, Path folder, Cancellation cancellation) {
    this.remote = remote;
    this.address = addressOf(remote);
    this.client =
        new WebClient(
            remote,
            folder,
            new S3Signer(
                remote, URI.create(address), requireNonNullElse(remote.region(), "us-east-1")),
            cancellation);
  }

  /** The HTTP address of the bucket, without a final slash. */
  static String addressOf(Remote remote) {
    String bucket = RemoteUrl.of(remote.url()).host();
    String endpoint = remote.endpoint();
    if (endpoint == null) {
      String region = requireNonNullElse(remote.region(), "");
      // Amazon's certificate covers only one name before its own.
      endpoint =
          "https://%ss3.%s.amazonaws.com%s"
              .formatted(
                  bucket.matches("[a-z\\d-]+") ? "{bucket}." : "",
                  region,
                  region.startsWith("cn-") ? ".cn" : "");
    }
    endpoint = endpoint.replaceFirst("/+$", "");
    String url =
        endpoint.contains("{bucket}")
            ? endpoint.replace("{bucket}", bucket)
            : endpoint + "/" + bucket;
    return Urls.of(RemoteUrl.of(url)).toString().replaceFirst("/$", "");
  }

  private static String keyOf(RemoteUrl url) {
    return url.path().replaceFirst("^/", "");
  }

  private URI uriOf(String key) {
    return URI.create(address + "/" + Urls.encode(key).replace("%2F", "/"));
  }

  @Override
  public Optional<Entry> find(RemoteUrl file) throws IOException {
    String key = keyOf(file);
    if (key.isEmpty() || key.endsWith("/")) {
      return Optional.empty();
    }
    WebClient.Reply head = client.head(uriOf(key));
    if (head.status() == 404) {
      return Optional.empty();
    }
    if (head.status() != 200) {
      throw new IOException(
          head.complaint()
              + (head.status() == 403
                  ? ". Check the keys, that they may read this object, and that it exists"
                  : "")
              + regionHint(head));
    }
    return Optional.of(
        entryOf(
            file.origin(),
            new S3Listing.S3Object(
                key,
                head.headers().firstValueAsLong("Content-Length").orElse(0),
                head.time("Last-Modified").orElseGet(Instant::now),
                head.header("ETag").orElse(""))));
  }

  private String regionHint(WebClient.Reply reply) {
    return reply
        .header("x-amz-bucket-region")
        .filter(region -> !region.equals(remote.region()))
        .map(region -> ". The bucket's region is " + client.quote(region))
        .orElse("");
  }

  @Override
  public void walk(RemoteUrl folder, FilePattern pattern, BiConsumer<String, Entry> found)
      throws IOException {
    String prefix = keyOf(folder);
    Map<String, String> query = new TreeMap<>(Map.of("prefix", prefix + pattern.fixedStart()));
    if (pattern.depth() == 1) {
      query.put("delimiter", "/");
    }
    Set<String> tokens = new HashSet<>();
    while (true) {
      S3Listing page = list(query);
      for (S3Listing.S3Object object : page.objects()) {
        // Consoles make an empty object for a folder.
        if (object.key().startsWith(prefix) && !object.key().endsWith("/")) {
          found.accept(object.key().substring(prefix.length()), entryOf(folder.origin(), object));
        }
      }
      if (page.next().isEmpty()) {
        return;
      }
      if (!tokens.add(page.next().get())) {
        throw new IOException("the store gives the same page of its list again and again");
      }
      if (tokens.size() == MOST_PAGES) {
        throw new IOException("its list has over 10,000 pages. Put more before the first wildcard");
      }
      query.put("continuation-token", page.next().get());
    }
  }

  private S3Listing list(Map<String, String> query) throws IOException {
    Map<String, String> all = new TreeMap<>(query);
    all.putAll(Map.of("list-type", "2", "encoding-type", "url"));
    WebClient.Reply reply = client.get(Urls.with(uriOf(""), all));
    if (reply.status() != 200) {
      throw new IOException(reply.complaint() + regionHint(reply));
    }
    return S3Listing.parse(reply.body());
  }

  private Entry entryOf(String origin, S3Listing.S3Object object) {
    String tag = object.etag().replaceAll("[^\\x23-\\x7e]", "");
    // Only an ETag that looks like a digest is sure to tell one object from another.
    String version =
        tag.isEmpty()
            ? ""
            : tag.matches("\\p{XDigit}{32}(-\\d+)?") && !tag.matches("0+(-\\d+)?")
                ? object.size() + "_" + tag
                : object.size()
                    + "_"
                    + tag
                    + "_"
                    + object.modified().getEpochSecond()
                    + "_"
                    + object.key();
    return new Entry(
        object.size(),
        HttpFiles.nanosOf(object.modified()),
        version,
        target -> download(RemoteUrl.of(origin + "/" + object.key()), tag, target));
  }

  private void download(RemoteUrl file, String tag, FetchedFile target) throws IOException {
    WebClient.Reply reply =
        client.get(
            uriOf(keyOf(file)),
            tag.isEmpty() ? Map.of() : Map.of("If-Match", "\"" + tag + "\""),
            HttpFiles.targetOf(file, target, remote));
    if (reply.status() == 404 || reply.status() == 412) {
      throw RemoteFileStore.changedMeanwhile(file);
    }
    HttpFiles.requireFile(reply, file);
  }

  @Override
  public boolean hasFolder(RemoteUrl folder) throws IOException {
    S3Listing page = list(Map.of("prefix", keyOf(folder), "max-keys", "1"));
    return keyOf(folder).isEmpty() || !page.objects().isEmpty() || page.next().isPresent();
  }

  @Override
  public int concurrency() {
    return 8;
  }
}
