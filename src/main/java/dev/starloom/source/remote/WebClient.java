package dev.starloom.source.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.starloom.engine.Cancellation;
import dev.starloom.error.Failure;
import dev.starloom.error.Words;
import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.spec.Remote;
import dev.starloom.project.yaml.Secrets;
import dev.starloom.source.store.FetchedFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLDecoder;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes one remote's HTTP requests. It verifies certificates, repeats a request after a passing
 * fault, heeds {@code Retry-After}, and follows redirects itself, so that its {@link Authenticator}
 * decides on each address.
 */
public final class WebClient {
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final Set<Integer> PASSING = Set.of(408, 429, 500, 502, 503, 504);
  private static final int MOST_REDIRECTS = 10;
  private static final int LONGEST_QUOTE = 300;

  private final Remote remote;
  private final HttpClients http;
  private final Authenticator authenticator;
  private final Cancellation cancellation;

  /** A file for the body of a successful answer, and the failure if that has too many bytes. */
  public record BodyFile(FetchedFile file, long mostBytes, Supplier<Failure> tooLarge) {}

  /** A server's last word on a request. */
  public final class Reply {
    private final URI uri;
    private final HttpResponse<byte[]> response;

    private Reply(URI uri, HttpResponse<byte[]> response) {
      this.uri = uri;
      this.response = response;
    }

    /** What was asked for, after any redirects and without the login's parameters. */
    public URI uri() {
      return uri;
    }

    public int status() {
      return response.statusCode();
    }

    public HttpHeaders headers() {
      return response.headers();
    }

    public Optional<String> header(String name) {
      return headers().firstValue(name);
    }

    /** Empty if it went to a {@link BodyFile}. */
    byte[] body() {
      return response.body();
    }

    public boolean isGzipped() {
      return header("Content-Encoding").filter(name -> name.matches("(?i)(x-)?gzip")).isPresent();
    }

    Optional<Instant> time(String header) {
      try {
        return header(header)
            .map(
                text ->
                    ZonedDateTime.parse(text, DateTimeFormatter.RFC_1123_DATE_TIME).toInstant());
      } catch (DateTimeParseException e) {
        return Optional.empty();
      }
    }

    /** By the server's own clock, if it gives a date. */
    private Optional<Duration> retryAfter() {
      return header("Retry-After")
          .filter(text -> text.matches("\\d{1,12}(\\.\\d+)?"))
          .map(text -> Duration.ofSeconds((long) Math.ceil(Double.parseDouble(text))))
          .or(
              () ->
                  time("Retry-After")
                      .map(then -> Duration.between(time("Date").orElseGet(Instant::now), then)));
    }

    public Reply requireOk() throws IOException {
      if (status() != 200) {
        throw new IOException(complaint());
      }
      return this;
    }

    /** The status, and the start of what the server says about it. */
    public String complaint() {
      String said = text();
      // Error pages like to repeat the request.
      for (String secret : Secrets.inQuery(uri.toString())) {
        said = said.replace(secret, "***").replace(URLDecoder.decode(secret, UTF_8), "***");
      }
      said = quote(said.replaceAll("<[^<>]{0,500}>", " "));
      return "the server answered with status " + status() + (said.isEmpty() ? "" : ": " + said);
    }

    private String text() {
      try (InputStream packed = new ByteArrayInputStream(body());
          InputStream in = isGzipped() ? new GZIPInputStream(packed) : packed) {
        return new String(in.readNBytes(BodyReceiver.LONGEST_COMPLAINT), UTF_8);
      } catch (IOException cutOff) {
        return "";
      }
    }
  }

  WebClient(Remote remote, Path folder, Authenticator authenticator, Cancellation cancellation) {
    this(remote, new HttpClients(remote, folder), authenticator, cancellation);
  }

  private WebClient(
      Remote remote, HttpClients http, Authenticator authenticator, Cancellation cancellation) {
    this.remote = remote;
    this.http = http;
    this.authenticator = authenticator;
    this.cancellation = cancellation;
  }

  static WebClient withLogin(Remote remote, Path folder, Cancellation cancellation) {
    HttpClients http = new HttpClients(remote, folder);
    Remote.OAuth oauth = remote.oauth();
    OAuthTokens tokens =
        oauth == null
            ? null
            : new OAuthTokens(oauth, login -> new WebClient(remote, http, login, cancellation));
    return new WebClient(remote, http, new HttpLogin(remote, tokens), cancellation);
  }

  /** Whether a request for one address would carry a login that one for another would not. */
  public boolean losesLoginBetween(URI one, URI other) {
    return remote.hasHttpLogin() && !Urls.haveSameOrigin(one, other);
  }

  /** Fails if so many bytes are more than the remote's {@code max_size}. */
  public void requireWithinLimit(long size, String subject) {
    if (size > remote.largestFile().bytes()) {
      throw RemoteFileStore.tooLarge(subject, remote);
    }
  }

  /** A server's words, fit for a message: short, on one line, and without secrets. */
  public String quote(String said) {
    String text = said;
    for (String secret : authenticator.secrets()) {
      if (!secret.isBlank()) {
        text = text.replace(secret, "***").replace(Urls.encode(secret), "***");
      }
    }
    return Words.abbreviate(text.replaceAll("[\\s\\p{C}]+", " ").strip(), LONGEST_QUOTE);
  }

  /** Gets a body into a file. The remote's own headers take the place of those given. */
  public Reply get(URI uri, Map<String, String> headers, BodyFile target) throws IOException {
    return following("GET", uri, headers, target);
  }

  Reply head(URI uri) throws IOException {
    return following("HEAD", uri, Map.of(), null);
  }

  /** Gets a small body into memory. */
  Reply get(URI uri) throws IOException {
    return following("GET", uri, Map.of(), null);
  }

  /** Follows no redirect, since the form may hold a secret. */
  Reply post(URI uri, Map<String, String> form) throws IOException {
    return send(
        "POST",
        uri,
        Map.of("Content-Type", "application/x-www-form-urlencoded", "Accept", "application/json"),
        HttpRequest.BodyPublishers.ofString(Urls.form(form)),
        null);
  }

  private Reply following(
      String method, URI first, Map<String, String> headers, @Nullable BodyFile target)
      throws IOException {
    URI uri = first;
    for (int hops = 0; hops <= MOST_REDIRECTS; hops++) {
      Reply reply = send(method, uri, headers, HttpRequest.BodyPublishers.noBody(), target);
      Optional<String> location = reply.header("Location");
      if (!REDIRECTS.contains(reply.status()) || location.isEmpty()) {
        if (Set.of(401, 403).contains(reply.status())
            && method.equals("GET")
            && losesLoginBetween(first, uri)) {
          throw new IOException(
              "it redirects to %s, which gets no credentials, and %s"
                  .formatted(RemoteUrl.of(uri.toString()).origin(), reply.complaint()));
        }
        return reply;
      }
      uri = Urls.resolve(uri, location.get());
    }
    throw new IOException("it redirects more than " + MOST_REDIRECTS + " times");
  }

  private Reply send(
      String method,
      URI uri,
      Map<String, String> headers,
      HttpRequest.BodyPublisher body,
      @Nullable BodyFile target)
      throws IOException {
    Retries.Attempt<Reply> exchange =
        () -> new Reply(uri, exchange(requestFor(method, uri, headers, body), target));
    return retries()
        .run(
            () -> {
              Reply reply = exchange.make();
              if (reply.status() == 401 && authenticator.renewAfter(reply.response.request())) {
                reply = exchange.make();
              }
              Optional<Duration> wait = reply.retryAfter();
              // Some servers give their rate limit as 403.
              if (PASSING.contains(reply.status()) || (reply.status() == 403 && wait.isPresent())) {
                throw new Retries.PassingFault(reply.complaint(), wait.orElse(null));
              }
              return reply;
            });
  }

  Retries retries() {
    return new Retries(remote.mostRetries(), cancellation);
  }

  private HttpRequest requestFor(
      String method, URI uri, Map<String, String> headers, HttpRequest.BodyPublisher body)
      throws IOException {
    if (uri.getHost() == null) {
      throw new IOException("the host's name has a character that Java does not take, such as _");
    }
    HttpRequest.Builder request = authenticator.requestFor(method, uri).method(method, body);
    HttpHeaders own = request.build().headers();
    if (own.firstValue("User-Agent").isEmpty()) {
      request.header("User-Agent", "Starloom");
    }
    headers.forEach(
        (name, value) -> {
          if (own.firstValue(name).isEmpty()) {
            request.header(name, value);
          }
        });
    return request.build();
  }

  private HttpResponse<byte[]> exchange(HttpRequest request, @Nullable BodyFile target)
      throws IOException {
    CompletableFuture<Void> abort = new CompletableFuture<>();
    try (StallGuard guard =
            new StallGuard(remote.patience(), cancellation, () -> abort.complete(null));
        BodyReceiver receiver = new BodyReceiver(target, guard)) {
      CompletableFuture<HttpResponse<byte[]>> response =
          http.of(request.uri()).sendAsync(request, receiver);
      CompletableFuture<Void> unused = abort.thenRun(() -> response.cancel(true));
      try {
        return response.get();
      } catch (InterruptedException e) {
        response.cancel(true);
        throw Retries.interrupted(e);
      } catch (ExecutionException | CancellationException e) {
        receiver.throwOwnFault();
        Throwable cause = e.getCause() == null ? e : e.getCause();
        Certificates.requireNotRefused(cause, request.uri());
        throw guard.explain(cause);
      }
    }
  }
}
