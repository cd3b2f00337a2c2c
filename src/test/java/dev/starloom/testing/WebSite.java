package dev.starloom.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLContext;

/** The JDK's web server on a free loopback port. It answers as a test says, and notes each call. */
public final class WebSite implements AutoCloseable {
  static {
    // Otherwise each small answer waits 40 ms for the client's acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Call> calls = new CopyOnWriteArrayList<>();
  private volatile Handler handler = call -> call.answer(404, "");

  /** What the site does with each request. */
  public interface Handler {
    void handle(Call call) throws IOException, InterruptedException;
  }

  /** One request. */
  public record Call(HttpExchange exchange, String body) {
    public String method() {
      return exchange.getRequestMethod();
    }

    public String path() {
      return exchange.getRequestURI().getPath();
    }

    public String header(String name) {
      return exchange.getRequestHeaders().getFirst(name);
    }

    public Map<String, String> query() {
      return fieldsOf(exchange.getRequestURI().getRawQuery());
    }

    public Map<String, String> form() {
      return fieldsOf(body);
    }

    private static Map<String, String> fieldsOf(String text) {
      Map<String, String> fields = new HashMap<>();
      if (text != null && !text.isEmpty()) {
        for (String pair : text.split("&", -1)) {
          String[] parts = pair.split("=", 2);
          fields.merge(
              URLDecoder.decode(parts[0], UTF_8),
              URLDecoder.decode(parts[1], UTF_8),
              (one, other) -> one + "," + other);
        }
      }
      return fields;
    }

    /** Adds a header to the answer. */
    public Call with(String name, Object value) {
      exchange.getResponseHeaders().add(name, value.toString());
      return this;
    }

    public void answer(int status, String text) throws IOException {
      answer(status, text.getBytes(UTF_8));
    }

    public void answer(int status, byte[] bytes) throws IOException {
      if (method().equals("HEAD")) {
        with("Content-Length", bytes.length).exchange.sendResponseHeaders(status, -1);
      } else {
        exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
        exchange.getResponseBody().write(bytes);
      }
    }

    /** Promises more bytes than these, which it sends. */
    public void answerInPart(String text) throws IOException {
      exchange.sendResponseHeaders(200, text.length() + 10);
      exchange.getResponseBody().write(text.getBytes(UTF_8));
      exchange.getResponseBody().flush();
    }
  }

  public WebSite() {
    try {
      server = start(HttpServer.create(loopback(), 0));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public WebSite(SSLContext tls) throws IOException {
    HttpsServer secure = HttpsServer.create(loopback(), 0);
    secure.setHttpsConfigurator(new HttpsConfigurator(tls));
    server = start(secure);
  }

  private static InetSocketAddress loopback() {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
  }

  private HttpServer start(HttpServer made) {
    made.setExecutor(threads);
    made.createContext(
        "/",
        exchange -> {
          Call call =
              new Call(exchange, new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          calls.add(call);
          try {
            handler.handle(call);
          } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
          }
          // This fails after an answer in part, and the server then hangs up.
          exchange.getResponseBody().close();
        });
    made.start();
    return made;
  }

  public String url() {
    return (server instanceof HttpsServer ? "https" : "http")
        + "://127.0.0.1:"
        + server.getAddress().getPort();
  }

  /** Answers so from now on, and forgets the calls so far. */
  public WebSite serve(Handler other) {
    handler = other;
    calls.clear();
    return this;
  }

  public List<Call> calls() {
    return List.copyOf(calls);
  }

  @Override
  public void close() {
    threads.shutdownNow();
    server.stop(0);
  }
}
