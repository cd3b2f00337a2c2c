package dev.starloom.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.starloom.access.Logins;
import dev.starloom.cube.Cubes;
import dev.starloom.project.LocalState;
import dev.starloom.projectfile.ProjectFiles;
import dev.starloom.schedule.ProcessLog;
import dev.starloom.schedule.ProjectService;
import dev.starloom.testing.RunningServer;
import dev.starloom.testing.TestProcess;
import dev.starloom.xmla.XmlaService;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A project's server on a free loopback port, and clients for it. */
public final class App implements AutoCloseable {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  public static final String PASSWORD = "open-sesame";

  /** Of one round. Making and checking a real one would take most of each test's time. */
  private static final String CHEAP_HASH =
      "pbkdf2-sha256$1$salt$6zKo7W1vXXA6yz-4qfTgPfvH9HERAc3LRyJp8z3_AR0";

  private static final ObjectMapper JSON = new ObjectMapper();

  private final ProjectService service;
  private final Cubes cubes;
  private final Logins logins;
  private final WebServer server;

  /** Sends each request with the same headers: names and values in turn. */
  public record Client(String url, List<String> headers, HttpClient http) {
    public Client with(String name, String value) {
      return new Client(
          url, Stream.concat(headers.stream(), Stream.of(name, value)).toList(), http);
    }

    /** A body's single quotes stand for double ones. */
    public Reply send(String method, String path, String body) {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(URI.create(url + path))
              .header("Content-Type", "application/json")
              .method(
                  method,
                  body.isEmpty()
                      ? HttpRequest.BodyPublishers.noBody()
                      : HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')));
      for (int i = 0; i < headers.size(); i += 2) {
        request.setHeader(headers.get(i), headers.get(i + 1));
      }
      return new Reply(
          http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray()).join());
    }

    public Reply get(String path) {
      return send("GET", path, "");
    }

    /** A reply's body, as it comes. */
    InputStream open(String path) {
      HttpRequest request =
          HttpRequest.newBuilder(URI.create(url + path))
              .headers(headers.toArray(String[]::new))
              .build();
      return http.sendAsync(request, HttpResponse.BodyHandlers.ofInputStream()).join().body();
    }

    public Reply post(String path, String body) {
      return send("POST", path, body);
    }

    /** Waits for a job to end. */
    public JsonNode await(Reply accepted) {
      String path = "/api/jobs/" + accepted.is(202).json().get("id");
      RunningServer.await(() -> !get(path).json().get("state").asText().matches("waiting|running"));
      return get(path).json();
    }
  }

  /** What the server answered. */
  public record Reply(HttpResponse<byte[]> response) {
    public String text() {
      return new String(response.body(), StandardCharsets.UTF_8);
    }

    public String header(String name) {
      return response.headers().firstValue(name).orElse("");
    }

    /** Asserts the status, and that the body has each of these texts. */
    public Reply is(int status, String... texts) {
      assertThat(response.statusCode())
          .as(() -> response.request() + ": " + text())
          .isEqualTo(status);
      Arrays.stream(texts).forEach(text -> assertThat(text()).contains(text));
      return this;
    }

    public JsonNode json() {
      try {
        assertThat(response.statusCode()).as(this::text).isLessThan(300);
        return JSON.readTree(response.body());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  public App(Path folder) {
    this(folder, WebServer.Address.loopback(0), Clock.systemUTC());
  }

  App(Path folder, WebServer.Address address, Clock clock) {
    Map<String, String> variables = Map.of("DB_SECRET", "hunter2");
    service =
        new ProjectService(
            TestProcess.WAREHOUSES,
            () -> ProjectFiles.read(folder, variables),
            clock,
            new ProcessLog(new PrintWriter(new StringWriter()), clock, Map.of()));
    cubes = new Cubes(TestProcess.WAREHOUSES, service::project);
    logins = Logins.of(service.project(), clock);
    server =
        new WebServer(
            address,
            logins,
            new XmlaService(service::project, cubes, Cubes.DEFAULT_TIMEOUT)::answer,
            service,
            cubes,
            Cubes.DEFAULT_TIMEOUT);
  }

  void reload() {
    service.reload();
  }

  public WebServer server() {
    return server;
  }

  /** Adds a user, named as their role, and gives the password. */
  public String add(String role) {
    return logins.issuePassword(role, role);
  }

  public Client stranger() {
    return new Client(server.url(), List.of(), HTTP);
  }

  /** Logs in as a user who is named as their role. */
  public Client as(String role) {
    addLogin(
        LocalState.file(
            service.project().folder(), "logins", service.project().origin().environment()),
        role);
    return basic(role, PASSWORD);
  }

  /** Adds a user who is named as their role to a file of logins, with {@link #PASSWORD}. */
  public static void addLogin(Path file, String role) {
    try {
      String others = Files.exists(file) ? Files.readString(file) : "";
      LocalState.write(file, others + role + ":" + role + ":" + CHEAP_HASH + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Client basic(String user, String password) {
    return stranger()
        .with(
            "Authorization",
            "Basic "
                + java.util.Base64.getEncoder()
                    .encodeToString((user + ":" + password).getBytes(StandardCharsets.UTF_8)));
  }

  @Override
  public void close() {
    server.close();
    cubes.close();
    service.close();
  }
}
