package dev.starloom.web;

import dev.starloom.access.Logins;
import dev.starloom.access.User;
import dev.starloom.cube.Cubes;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.schedule.ProjectService;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.jspecify.annotations.Nullable;

/** Serves a project over HTTP. Every route but {@code /health}, and logging in, needs a login. */
public final class WebServer implements AutoCloseable {
  public static final String XMLA = "/xmla";

  private static final String HEALTH = "/health";
  private static final String TEXT = "text/plain";
  private static final int LARGEST_XMLA = 16 << 20;

  private final Address address;
  private final XmlaHandler xmla;
  private final ProjectService service;
  private final AccessGuard guard;
  private final CubesApi cubesApi;
  private final List<Route> routes = new ArrayList<>();
  private final Javalin app;
  private volatile @Nullable Integer sqlPort;

  /**
   * What other programs need to connect.
   *
   * @param sqlPort null if the server has none
   */
  record ConnectionSettings(@Nullable Integer sqlPort, boolean requiresTls) {}

  /**
   * Where to listen.
   *
   * @param port 0 for any free one
   * @param isBehindProxy whether something in front of the server provides TLS
   * @param publicHosts the names that people reach it by, beyond loopback's
   */
  public record Address(
      String host, int port, boolean isBehindProxy, List<String> publicHosts, @Nullable Tls tls) {
    public static Address loopback(int port) {
      return new Address("127.0.0.1", port, false, List.of(), null);
    }

    boolean isEncrypted() {
      return isBehindProxy || tls != null;
    }

    public Address onPort(int other) {
      return new Address(host, other, isBehindProxy, publicHosts, tls);
    }

    /** Where to listen, unless passwords would then cross a network unencrypted. */
    public InetSocketAddress toSocketAddress() {
      if (port < 0 || port > 65_535) {
        throw Failure.of(ErrorCode.BAD_VALUE, "A port is a number from 0 to 65535.");
      }
      InetSocketAddress socket = new InetSocketAddress(host, port);
      if (socket.isUnresolved()) {
        throw Failure.of(ErrorCode.BAD_VALUE, "This machine has no address " + host + ".");
      }
      if (!isEncrypted() && !socket.getAddress().isLoopbackAddress()) {
        throw Failure.of(
            ErrorCode.NEEDS_TLS,
            "On "
                + host
                + ", passwords would cross the network unencrypted. Give a certificate with --tls-keystore, or put a TLS proxy in front and say so with --behind-proxy.");
      }
      return socket;
    }
  }

  /** Answers one XML document with another. */
  @FunctionalInterface
  public interface XmlaHandler {
    String answer(User user, byte[] request);
  }

  /**
   * @param timeout for each query of a cube
   */
  public WebServer(
      Address address,
      Logins logins,
      XmlaHandler xmla,
      ProjectService service,
      Cubes cubes,
      Duration timeout) {
    this.address = address;
    this.xmla = xmla;
    this.service = service;
    this.guard = new AccessGuard(address, logins, service);
    this.cubesApi = new CubesApi(service, cubes, timeout);
    InetSocketAddress socket = address.toSocketAddress();
    ModelApi model = new ModelApi(service);
    Stream.of(
            guard.routes(),
            StaticPages.routes(),
            ownRoutes(new Monitoring(service)),
            new RunsApi(service, model::graph).routes(),
            model.routes(),
            cubesApi.routes(),
            new ReportsApi(service, cubes, timeout).routes(),
            new ReportEditsApi(service, cubes, timeout).routes())
        .forEach(routes::addAll);
    this.app = Javalin.create(this::configure);
    try {
      app.start(address.host(), socket.getPort());
    } catch (RuntimeException e) {
      throw Failure.of(
              ErrorCode.CANNOT_LISTEN,
              "Cannot listen on "
                  + address.host()
                  + ":"
                  + address.port()
                  + ". If the port is taken, choose another with --port.")
          .causedBy(e);
    }
  }

  private List<Route> ownRoutes(Monitoring monitoring) {
    return List.of(
        Route.get(
            HEALTH,
            Route.Permission.ANYONE,
            exchange -> {
              boolean isHealthy = monitoring.isHealthy();
              exchange.context().status(isHealthy ? HttpStatus.OK : HttpStatus.SERVICE_UNAVAILABLE);
              return exchange.text(TEXT, isHealthy ? "ok\n" : "The warehouse does not answer.\n");
            }),
        Route.get(
            "/metrics",
            Route.Permission.TABLES,
            exchange -> exchange.text(TEXT + "; version=0.0.4", monitoring.metrics())),
        Route.get(
            "/api/connect",
            Route.Permission.LOGIN,
            exchange -> new ConnectionSettings(sqlPort, address.tls() != null)),
        Route.post(XMLA, Route.Permission.LOGIN, this::answerXmla),
        Route.get(
            XMLA,
            Route.Permission.LOGIN,
            exchange -> {
              exchange.context().status(HttpStatus.METHOD_NOT_ALLOWED).header("Allow", "POST");
              return exchange.text(
                  TEXT,
                  "In Excel, choose Data > Get Data > From Database > From Analysis Services, and give this address as the server.\n");
            }));
  }

  private void configure(JavalinConfig config) {
    config.startup.showJavalinBanner = false;
    config.startup.startupWatcherEnabled = false;
    if (!address.isEncrypted()) {
      // Then it listens on loopback only, where packing an answer just delays it.
      config.http.compressionStrategy = CompressionStrategy.NONE;
    }
    Tls tls = address.tls();
    if (tls != null) {
      config.jetty.addConnector((server, http) -> tls.connector(server, http, address));
    }
    routes.forEach(
        route ->
            config.routes.addHttpHandler(
                route.method(),
                route.path(),
                context -> answer(context, route.permission(), route.handler())));
    // Without a login, nobody learns even which paths exist.
    config.routes.exception(
        HttpResponseException.class,
        (unmatched, context) ->
            answer(
                context,
                Route.Permission.LOGIN,
                exchange -> {
                  throw notFound();
                }));
  }

  private void answer(Context context, Route.Permission permission, Route.Handler handler) {
    context
        .header("Content-Security-Policy", StaticPages.POLICY)
        .header("X-Content-Type-Options", "nosniff")
        .header("Referrer-Policy", "same-origin")
        .header("Cross-Origin-Resource-Policy", "same-origin")
        .header("Cache-Control", "no-store");
    User user = null;
    try {
      if (!context.path().equals(HEALTH)) {
        guard.checkHost(context);
      }
      user = permission == Route.Permission.ANYONE ? null : guard.authenticate(context, permission);
      WebExchange exchange = new WebExchange(context, user);
      guard.checkOrigin(context);
      exchange.send(handler.answer(exchange));
    } catch (IOException | RuntimeException | VirtualMachineError | LinkageError e) {
      Failure failure = Failure.of(e).reworded(service.project().secrets()::hide);
      refuse(new WebExchange(context, null), user == null ? failure : user.redact(failure));
    }
  }

  private static void refuse(WebExchange exchange, Failure failure) {
    Context context = exchange.context();
    if (context.res().isCommitted()) {
      // Only a broken connection tells a client that a download it has begun is not whole.
      ServletContextRequest.getServletContextRequest(context.req())
          .getServletChannel()
          .abort(failure);
      return;
    }
    context.res().resetBuffer();
    HttpStatus status = HttpStatus.forStatus(failure.code().httpStatus());
    context.status(status).removeHeader("Content-Disposition");
    boolean isPage = context.path().equals("/");
    // A browser, which sends this header, would answer the challenge with a dialog of its own.
    if (status == HttpStatus.UNAUTHORIZED && !isPage && context.header("Sec-Fetch-Mode") == null) {
      context.header("WWW-Authenticate", "Basic realm=\"Starloom\", charset=\"UTF-8\"");
    }
    if (isPage && (status == HttpStatus.UNAUTHORIZED || failure.is(ErrorCode.ROLE_GONE))) {
      exchange.text("text/html", StaticPages.LOGIN);
    } else if (context.path().startsWith("/api/")) {
      exchange.send(Map.of("problems", failure.problems()));
    } else {
      exchange.text(TEXT, failure.problems().get(0).message() + "\n");
    }
  }

  static Failure notFound() {
    return Failure.of(ErrorCode.NOT_FOUND, "There is nothing at this address.");
  }

  private Object answerXmla(WebExchange exchange) throws IOException {
    // A browser sends a remembered Basic login along with another site's form.
    if (exchange.context().header("Origin") != null) {
      throw Failure.of(ErrorCode.FORBIDDEN, "XMLA is not for web pages.");
    }
    byte[] request = exchange.bytes(LARGEST_XMLA);
    exchange.context().header("X-Transport-Caps-Negotiation-Flags", "0,0,0,0,0");
    return exchange.text("text/xml", xmla.answer(exchange.user(), request));
  }

  /**
   * Makes the first pivots on the last run as fast as later ones. It takes a few seconds on large
   * facts, and none on others.
   */
  public void warmUp() {
    cubesApi.warmUp();
  }

  /** Lets the Connect page tell of the port that speaks PostgreSQL's protocol. */
  public void advertiseSqlPort(int port) {
    sqlPort = port;
  }

  public List<Route> routes() {
    return List.copyOf(routes);
  }

  /** Such as {@code http://127.0.0.1:8080}. */
  public String url() {
    String host = address.host();
    return (address.tls() == null ? "http://" : "https://")
        + (host.contains(":") ? "[" + host + "]" : host)
        + ":"
        + app.port();
  }

  /** The address that people use. */
  public String publicUrl() {
    return address.publicHosts().stream()
        .findFirst()
        .map(
            host ->
                "https://"
                    + host
                    + (address.isBehindProxy() || host.contains(":") ? "" : ":" + app.port()))
        .filter(unused -> address.isEncrypted())
        .orElseGet(this::url);
  }

  /** A link that logs a user in once. Browsers keep what follows the # out of requests and logs. */
  public String linkFor(String user) {
    return publicUrl() + "/#login=" + guard.ticketFor(user);
  }

  @Override
  public void close() {
    app.stop();
  }
}
