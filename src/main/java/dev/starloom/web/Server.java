package dev.starloom.web;

import static java.util.Objects.requireNonNull;

import dev.starloom.access.Logins;
import dev.starloom.access.User;
import dev.starloom.project.Failure;
import dev.starloom.schedule.Service;
import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves a project over HTTP. Every route but {@code /health} needs a login. */
public final class Server implements AutoCloseable {
  public static final String XMLA = "/xmla";

  private static final String HEALTH = "/health";
  private static final String USER = "user";
  private static final String TEXT = "text/plain; charset=utf-8";
  private static final int LARGEST_REQUEST = 16 << 20;

  private final Address address;
  private final Logins logins;
  private final XmlDoor xmla;
  private final Monitoring monitoring;
  private final Javalin app;

  /**
   * Where to listen.
   *
   * @param port 0 for any free one
   * @param isBehindProxy whether something in front of the server provides TLS
   */
  public record Address(String host, int port, boolean isBehindProxy) {
    public static Address loopback(int port) {
      return new Address("127.0.0.1", port, false);
    }
  }

  /** Answers one XML document with another. */
  @FunctionalInterface
  public interface XmlDoor {
    String answer(User user, byte[] request);
  }

  public Server(Address address, Logins logins, XmlDoor xmla, Service service) {
    this.address = address;
    this.logins = logins;
    this.xmla = xmla;
    this.monitoring = new Monitoring(service);
    refuseIfExposed(address);
    this.app = Javalin.create(this::configure);
    try {
      app.start(address.host(), address.port());
    } catch (RuntimeException e) {
      throw Failure.ofWork(
              "CANNOT_LISTEN",
              "Cannot listen on "
                  + address.host()
                  + ":"
                  + address.port()
                  + ". If the port is taken, choose another with --port.")
          .causedBy(e);
    }
  }

  private static void refuseIfExposed(Address address) {
    if (address.port() < 0 || address.port() > 65_535) {
      throw Failure.ofProject("BAD_VALUE", "A port is a number from 0 to 65535.");
    }
    try {
      if (!address.isBehindProxy() && !InetAddress.getByName(address.host()).isLoopbackAddress()) {
        throw Failure.ofProject(
            "NEEDS_TLS",
            "On "
                + address.host()
                + ", passwords would cross the network unencrypted. Put a TLS proxy in front, and"
                + " say so with --behind-proxy.");
      }
    } catch (UnknownHostException e) {
      throw Failure.ofProject("BAD_VALUE", "This machine has no address " + address.host() + ".")
          .causedBy(e);
    }
  }

  private void configure(JavalinConfig config) {
    config.startup.showJavalinBanner = false;
    config.startup.startupWatcherEnabled = false;
    config.routes.before(this::requireLogin);
    config.routes.get(HEALTH, this::answerHealth);
    config.routes.get(
        "/metrics",
        context ->
            context
                .contentType("text/plain; version=0.0.4; charset=utf-8")
                .result(monitoring.metrics()));
    config.routes.post(XMLA, this::answerXmla);
    config.routes.get(
        XMLA,
        context ->
            context
                .status(HttpStatus.METHOD_NOT_ALLOWED)
                .header("Allow", "POST")
                .contentType(TEXT)
                .result(
                    "In Excel, choose Data > Get Data > From Database > From Analysis Services, and"
                        + " give this address as the server.\n"));
  }

  private void answerHealth(Context context) {
    if (monitoring.isHealthy()) {
      context.contentType(TEXT).result("ok\n");
    } else {
      context
          .status(HttpStatus.SERVICE_UNAVAILABLE)
          .contentType(TEXT)
          .result("The warehouse does not answer.\n");
    }
  }

  private void requireLogin(Context context) {
    context.header("X-Content-Type-Options", "nosniff").header("Cache-Control", "no-store");
    if (context.path().equals(HEALTH)) {
      return;
    }
    Optional<User> user =
        Optional.ofNullable(context.header("Authorization")).flatMap(this::userOf);
    if (user.isPresent()) {
      context.attribute(USER, user.get());
    } else {
      context
          .status(HttpStatus.UNAUTHORIZED)
          .header("WWW-Authenticate", "Basic realm=\"Starloom\", charset=\"UTF-8\"")
          .contentType(TEXT)
          .result("This needs a user name and password.\n")
          .skipRemainingHandlers();
    }
  }

  private Optional<User> userOf(String authorization) {
    Matcher basic = Pattern.compile("(?i)Basic +(\\S+)").matcher(authorization);
    try {
      String login =
          basic.matches()
              ? new String(Base64.getDecoder().decode(basic.group(1)), StandardCharsets.UTF_8)
              : "";
      int colon = login.indexOf(':');
      return colon < 0
          ? Optional.empty()
          : logins.check(login.substring(0, colon), login.substring(colon + 1));
    } catch (IllegalArgumentException notBase64) {
      return Optional.empty();
    }
  }

  private void answerXmla(Context context) throws IOException {
    // A browser sends a remembered Basic login along with another site's form.
    if (context.header("Origin") != null) {
      context.status(HttpStatus.FORBIDDEN).contentType(TEXT).result("XMLA is not for web pages.\n");
      return;
    }
    byte[] request = context.bodyInputStream().readNBytes(LARGEST_REQUEST + 1);
    if (request.length > LARGEST_REQUEST) {
      context
          .status(HttpStatus.CONTENT_TOO_LARGE)
          .contentType(TEXT)
          .result("A request can have up to 16 MB.\n");
      return;
    }
    context
        .header("X-Transport-Caps-Negotiation-Flags", "0,0,0,0,0")
        .contentType("text/xml; charset=utf-8")
        .result(
            xmla.answer(requireNonNull(context.attribute(USER)), request)
                .getBytes(StandardCharsets.UTF_8));
  }

  /** Such as {@code http://127.0.0.1:8080}. */
  public String url() {
    String host = address.host();
    return "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + app.port();
  }

  @Override
  public void close() {
    app.stop();
  }
}
