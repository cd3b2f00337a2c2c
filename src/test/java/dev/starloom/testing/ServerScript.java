package dev.starloom.testing;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs a script that serves a database or files. */
public final class ServerScript implements AutoCloseable {
  private final Process script;
  private final String url;

  /** The script stops the server when its input closes, so even a killed JVM leaves none behind. */
  private ServerScript(ProcessBuilder command) {
    try {
      script = command.redirectErrorStream(true).start();
      url = awaitUrl();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A server of the test's own, for settings that would disturb other tests. */
  public static ServerScript start(
      String path, Map<String, String> environment, String... options) {
    QuickTier.skipTestThatNeeds(path);
    ProcessBuilder command = new ProcessBuilder(path, "serve");
    command.command().addAll(List.of(options));
    command.environment().putAll(environment);
    return new ServerScript(command);
  }

  /** The URL of a server that ends with the JVM. */
  static String serve(String path) {
    ServerScript server = new ServerScript(new ProcessBuilder(path, "serve"));
    Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    return server.url;
  }

  /** A connection of the test's own, to any kind of database. */
  public static Connection connect(String url) throws SQLException {
    return url.startsWith("jdbc:mysql:")
        ? DriverManager.getConnection(url.replaceFirst("mysql", "mariadb") + "&sslMode=trust")
        : DriverManager.getConnection(url);
  }

  /** Runs statements on one new connection. */
  public static void execute(String url, String... statements) {
    try (Connection connection = connect(url);
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  public String url() {
    return url;
  }

  /** Kills a MySQL or MariaDB, and starts it again with these options added to its first ones. */
  public void restart(String options) throws IOException {
    script.getOutputStream().write((options + "\n").getBytes(StandardCharsets.UTF_8));
    script.getOutputStream().flush();
    awaitUrl();
  }

  private String awaitUrl() throws IOException {
    BufferedReader output = script.inputReader(StandardCharsets.UTF_8);
    StringBuilder messages = new StringBuilder();
    for (String line = output.readLine(); line != null; line = output.readLine()) {
      if (line.matches("(jdbc|http|sftp):.*")) {
        return line;
      }
      messages.append('\n').append(line);
    }
    throw new IllegalStateException("The script did not start its server:" + messages);
  }

  @Override
  public void close() {
    try {
      script.getOutputStream().close();
      script.waitFor(10, TimeUnit.SECONDS);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
