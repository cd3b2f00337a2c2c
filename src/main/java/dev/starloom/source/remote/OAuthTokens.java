package dev.starloom.source.remote;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.spec.Remote;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Access tokens by the client credentials grant (RFC 6749, section 4.4), each used until it ends.
 */
final class OAuthTokens {
  private final Remote.OAuth settings;
  private final WebClient client;
  private final List<String> issued = new ArrayList<>();

  /** Servers must take the secret as Basic authentication, but some only take it in the form. */
  private boolean isSecretInForm;

  private @Nullable String token;
  private Instant renewal = Instant.MAX;

  OAuthTokens(Remote.OAuth settings, Function<Authenticator, WebClient> clients) {
    this.settings = settings;
    this.client = clients.apply(new ClientLogin());
  }

  synchronized String current() throws IOException {
    if (token == null || Instant.now().isAfter(renewal)) {
      RemoteUrl url = RemoteUrl.of(settings.tokenUrl());
      try {
        token = fetch(Urls.of(url));
      } catch (IOException e) {
        throw new IOException("no OAuth token from " + url + ": " + Retries.describe(e), e);
      }
      issued.add(token);
    }
    return token;
  }

  /** Has the next request get a new token, unless another thread has done so. */
  synchronized void discard(String refused) {
    if (refused.equals(token)) {
      token = null;
    }
  }

  synchronized List<String> issued() {
    return List.copyOf(issued);
  }

  private String fetch(URI uri) throws IOException {
    Instant asked = Instant.now();
    WebClient.Reply reply = client.post(uri, form());
    if (List.of(400, 401, 403).contains(reply.status()) && !isSecretInForm) {
      isSecretInForm = true;
      reply = client.post(uri, form());
    }
    JsonNode answer = parsed(reply.requireOk().body());
    String given = answer.path("access_token").asText("");
    if (!given.matches("[\\x21-\\x7e]+")) {
      throw new IOException("its answer is no JSON object with an access_token");
    }
    long seconds = Math.min(Integer.MAX_VALUE, answer.path("expires_in").asLong());
    renewal = seconds > 0 ? asked.plusMillis(seconds * 900) : Instant.MAX;
    return given;
  }

  private static JsonNode parsed(byte[] body) throws IOException {
    try {
      return new ObjectMapper().readTree(body);
    } catch (JsonProcessingException mayQuoteAToken) {
      return MissingNode.getInstance();
    }
  }

  private Map<String, String> form() {
    Map<String, String> form = new LinkedHashMap<>(Map.of("grant_type", "client_credentials"));
    if (settings.scope() != null) {
      form.put("scope", settings.scope());
    }
    form.putAll(settings.parameters());
    if (isSecretInForm) {
      form.put("client_id", settings.clientId());
      form.put("client_secret", settings.clientSecret());
    }
    return form;
  }

  private final class ClientLogin implements Authenticator {
    @Override
    public HttpRequest.Builder requestFor(String method, URI uri) {
      HttpRequest.Builder request = HttpRequest.newBuilder(uri);
      return isSecretInForm ? request : request.header(HttpLogin.AUTHORIZATION, "Basic " + basic());
    }

    private String basic() {
      return HttpLogin.basic(
          Urls.encode(settings.clientId()), Urls.encode(settings.clientSecret()));
    }

    @Override
    public List<String> secrets() {
      return List.of(settings.clientSecret(), basic());
    }
  }
}
