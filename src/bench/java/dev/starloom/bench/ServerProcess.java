package dev.starloom.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.starloom.web.App;
import dev.starloom.xmla.XmlaClient;
import java.io.IOException;
import java.net.http.HttpClient;
import java.util.List;

/** A running {@code starloom serve}, and what it printed when it started. */
record ServerProcess(Process process, JsonNode announcement) implements AutoCloseable {
  private static final String USER = "admin";

  /** Starts a {@code serve} command on a free port with a new login, and waits until it answers. */
  static ServerProcess start(ProcessBuilder serve) throws IOException {
    serve.command().addAll(List.of("--port", "0", "--new-login", USER, "--format", "json"));
    Process process = serve.start();
    try {
      ObjectMapper json = new ObjectMapper();
      JsonNode announcement = json.readTree(json.createParser(process.getInputStream()));
      if (announcement == null) {
        throw new IOException("The server ended before it answered.");
      }
      return new ServerProcess(process, announcement);
    } catch (IOException e) {
      process.destroy();
      throw e;
    }
  }

  String announced(String name) {
    return announcement.get(name).asText();
  }

  App.Client client() {
    return new App.Client(
        announced("url"),
        List.of("Authorization", XmlaClient.basic(USER, announced("password"))),
        HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build());
  }

  /** Needs {@code --sql-port}. */
  String jdbcUrl() {
    return "jdbc:postgresql://127.0.0.1:%s/bench?user=%s&password=%s"
        .formatted(announced("sql_port"), USER, announced("password"));
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
