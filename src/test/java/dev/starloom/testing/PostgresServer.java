package dev.starloom.testing;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** One private PostgreSQL per test JVM, started on first use by {@code scripts/postgres}. */
public final class PostgresServer {
  private static final String ADMIN_URL = start();
  private static final AtomicInteger DATABASES = new AtomicInteger();

  private PostgresServer() {}

  /** The JDBC URL, login included, of a new and empty database. The user is a superuser. */
  public static String newDatabaseUrl() {
    String name = "test_" + DATABASES.incrementAndGet();
    try (Connection admin = DriverManager.getConnection(ADMIN_URL);
        Statement statement = admin.createStatement()) {
      statement.execute("create database " + name);
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot create a test database", e);
    }
    return ADMIN_URL.replace("/postgres?", "/" + name + "?");
  }

  /** The script stops the server when its input closes, so even a killed JVM leaves none behind. */
  private static String start() {
    try {
      Process script =
          new ProcessBuilder("scripts/postgres", "serve").redirectErrorStream(true).start();
      Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(script)));
      BufferedReader output = script.inputReader(StandardCharsets.UTF_8);
      StringBuilder messages = new StringBuilder();
      for (String line = output.readLine(); line != null; line = output.readLine()) {
        if (line.startsWith("jdbc:")) {
          return line;
        }
        messages.append('\n').append(line);
      }
      throw new IllegalStateException("PostgreSQL did not start:" + messages);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void stop(Process script) {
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
