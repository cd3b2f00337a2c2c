package dev.starloom.source.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.spec.Remote;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A remote's password, token, headers and parameters. No other scheme, host or port gets any. */
record HttpLogin(Remote remote, @Nullable OAuthTokens tokens) implements Authenticator {
  static final String AUTHORIZATION = "Authorization";
  private static final String BEARER = "Bearer ";

  @Override
  public HttpRequest.Builder requestFor(String method, URI uri) throws IOException {
    if (!isForOwnServer(uri)) {
      return HttpRequest.newBuilder(uri);
    }
    HttpRequest.Builder request = HttpRequest.newBuilder(Urls.with(uri, remote.parameters()));
    remote.headers().forEach(request::setHeader);
    if (tokens != null) {
      request.setHeader(AUTHORIZATION, BEARER + tokens.current());
    } else if (remote.token() != null) {
      request.setHeader(AUTHORIZATION, BEARER + remote.token());
    } else if (remote.user() != null) {
      request.setHeader(AUTHORIZATION, "Basic " + ownBasic());
    }
    return request;
  }

  private boolean isForOwnServer(URI uri) {
    return RemoteUrl.of(uri.toString()).hasOriginOf(RemoteUrl.of(remote.url()));
  }

  private String ownBasic() {
    return basic(requireNonNullElse(remote.user(), ""), requireNonNullElse(remote.password(), ""));
  }

  static String basic(String user, String password) {
    return Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
  }

  @Override
  public boolean renewAfter(HttpRequest refused) {
    if (tokens == null || !isForOwnServer(refused.uri())) {
      return false;
    }
    refused
        .headers()
        .firstValue(AUTHORIZATION)
        .ifPresent(header -> tokens.discard(header.substring(BEARER.length())));
    return true;
  }

  @Override
  public List<String> secrets() {
    List<String> secrets = new ArrayList<>(remote.secrets());
    if (remote.user() != null) {
      secrets.add(ownBasic());
    }
    if (tokens != null) {
      secrets.addAll(tokens.issued());
    }
    return secrets;
  }
}
