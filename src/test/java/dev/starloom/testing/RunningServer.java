package dev.starloom.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.starloom.cli.Main;
import dev.starloom.cli.console.Console;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** {@code starloom serve} on a thread of this process. */
public final class RunningServer implements AutoCloseable {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  private final Thread thread;
  private final JsonNode announced;

  public RunningServer(TestWarehouse warehouse, Map<String, String> variables, String... options)
      throws IOException {
    Console console =
        new Console(
            TestProcess.WAREHOUSES,
            new PrintWriter(out),
            new PrintWriter(err),
            variables,
            Clock.systemUTC(),
            false);
    String[] arguments =
        Stream.concat(
                Stream.of(
                    "serve",
                    "-p",
                    warehouse.folder().toString(),
                    "--port",
                    "0",
                    "--format",
                    "json",
                    "--new-login",
                    "tester"),
                Arrays.stream(options))
            .toArray(String[]::new);
    thread = new Thread(() -> Main.execute(console, arguments));
    thread.start();
    await(() -> out.toString().contains("}") || !thread.isAlive());
    assertThat(out.toString()).as(log()).contains("password");
    announced = new ObjectMapper().readTree(out.toString());
  }

  /** Waits for what another thread or process brings about. */
  public static void await(BooleanSupplier condition) {
    Instant end = Instant.now().plusSeconds(90);
    while (!condition.getAsBoolean()) {
      assertThat(Instant.now()).as("the wait is over").isBefore(end);
      java.util.concurrent.locks.LockSupport.parkNanos(20_000_000);
    }
  }

  /** One of the things that it printed when it started. */
  public String announced(String name) {
    return announced.get(name).asText();
  }

  public String log() {
    return err.toString();
  }

  public HttpResponse<String> get(String path) throws Exception {
    return send(requestFor(path));
  }

  public HttpResponse<String> getLoggedIn(String path) throws Exception {
    byte[] login =
        ("tester:" + announced.get("password").asText()).getBytes(StandardCharsets.UTF_8);
    return send(
        requestFor(path)
            .header("Authorization", "Basic " + Base64.getEncoder().encodeToString(login)));
  }

  private HttpRequest.Builder requestFor(String path) {
    return HttpRequest.newBuilder(URI.create(announced.get("xmla").asText()).resolve(path));
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  @Override
  public void close() {
    thread.interrupt();
    await(() -> !thread.isAlive());
  }
}
