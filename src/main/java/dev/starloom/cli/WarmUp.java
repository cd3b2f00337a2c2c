package dev.starloom.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.starloom.cli.console.Console;
import dev.starloom.cli.console.StandardOutput;
import dev.starloom.engine.SqlTrace;
import dev.starloom.warehouse.Warehouses;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Typical work in a temporary folder. The launcher runs it once, and archives the classes that it
 * loads so that later commands start sooner.
 */
public final class WarmUp {
  private static final Pattern TLS_CLASS =
      Pattern.compile(
          "(sun/security/(ssl|ec|rsa|x509|validator|util|provider)|com/sun/crypto|javax/(crypto|net/ssl)"
              + "|jdk/internal/net/http/common)/.*\\.class");

  private final Warehouses warehouses = Warehouses.create(SqlTrace.OFF);

  private WarmUp() {}

  public static void main(String[] unused) throws IOException {
    new WarmUp().runTypicalWork();
  }

  private void runTypicalWork() throws IOException {
    Path folder = Files.createTempDirectory("starloom-warm-up");
    try {
      String bank = folder.resolve("bank").toString();
      warehouses.startDuckDbEarlyFor(() -> run("--help"));
      run("demo", "bank", "-p", bank);
      run("demo", "betting", "-p", folder.resolve("betting").toString(), "--format", "json");
      run("run", "-p", bank, "--as-of", "2025-03-05");
      run("sql", "-p", bank, "--format", "csv", "select * from fact_account limit 1");
      loadLargeExtracts(Files.createDirectory(folder.resolve("large")));
      loadRemoteSources(Files.createDirectory(folder.resolve("remote")));
      loadUnusedClasses();
      loadTlsClasses();
    } finally {
      try (Stream<Path> entries = Files.walk(folder)) {
        for (Path entry : entries.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(entry);
        }
      }
    }
  }

  /** Large files, and a night of changes to them, take paths that no demo does. */
  private void loadLargeExtracts(Path project) throws IOException {
    Files.writeString(
        project.resolve("starloom.yml"),
        """
        name: large
        sources:
          t: {file: t.csv, key: [id], columns: {id: bigint, town: text, since: timestamp, owed: "decimal(9,2)"}}
          u: {file: t.csv, load: delta, key: [id], columns: {id: bigint, since: timestamp, owed: "decimal(9,2)"}}
        dimensions:
          dim_date: {calendar: {}}
          dim_t: {from: t, key: [id], type2: "*"}
        facts:
          f:
            from: u
            key: [id]
            time: since
            references: {t: {dimension: dim_t, by: [id]}, date: {dimension: dim_date, by: [since]}}
            measures: [owed]
        cubes:
          C:
            measures: {Owed: {fact: f, sum: owed}, Towns: {fact: f, distinct_count: t.town}}
            dimensions: {Date: {role: date}}
            aggregates: {total: [], months: [Date.Calendar.Month]}
        """);
    for (int day = 1; day <= 2; day++) {
      String rest =
          ",Town " + day + ",2025-01-01 12:00:00," + day + ".50," + "x".repeat(1000) + "\n";
      Files.writeString(
          project.resolve("t.csv"),
          IntStream.range(day, 3000)
              .mapToObj(id -> id + rest)
              .collect(joining("", "id,town,since,owed,unread\n", "")));
      run("run", "-p", project.toString(), "--as-of", "2025-01-0" + day);
    }
  }

  /** A bucket, a web server and an API, which are all one server of this process. */
  private void loadRemoteSources(Path project) throws IOException {
    HttpServer server;
    try {
      server =
          HttpServer.create(
              new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
    } catch (IOException mayNotListen) {
      return;
    }
    server.createContext("/", WarmUp::answer);
    server.start();
    try {
      Files.writeString(
          project.resolve("starloom.yml"),
          """
          name: remote
          remotes:
            bucket: {url: "s3://bucket", endpoint: "URL", access_key: none, secret_key: none, retries: 0, timeout: 5s}
            web: {url: "URL", retries: 0, timeout: 5s}
          sources:
            object: {file: "s3://bucket/t.csv", key: [id], stage: keep, columns: {id: bigint}}
            file: {file: "URL/t.csv", load: delta, stage: keep, columns: {id: bigint}}
            pages: {api: {url: "URL/t", paging: {by: link, next: next}}, records: data, stage: keep, columns: {id: bigint}}
          """
              .replace("URL", "http://127.0.0.1:" + server.getAddress().getPort()));
      run("run", "-p", project.toString());
    } finally {
      server.stop(0);
    }
  }

  private static void answer(HttpExchange exchange) throws IOException {
    boolean isFile = exchange.getRequestURI().getPath().endsWith(".csv");
    byte[] body =
        (isFile ? "id\n1\n" : "{\"data\": [{\"id\": 1}], \"next\": null}").getBytes(UTF_8);
    try (exchange) {
      exchange.getResponseHeaders().set("ETag", "\"1\"");
      exchange.getResponseHeaders().set("Last-Modified", "Wed, 01 Jan 2025 12:00:01 GMT");
      if (exchange.getRequestMethod().equals("HEAD")) {
        exchange.getResponseHeaders().set("Content-Length", Integer.toString(body.length));
        exchange.sendResponseHeaders(200, -1);
      } else {
        exchange.sendResponseHeaders(200, body.length);
        exchange.getResponseBody().write(body);
      }
    }
  }

  private int run(String... arguments) {
    return Main.execute(Console.ofSystem(warehouses, new StandardOutput()), arguments);
  }

  /**
   * The other commands' classes, and those of the PostgreSQL and SSH clients, which no demo
   * reaches.
   */
  private static void loadUnusedClasses() throws IOException {
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (Stream.of("starloom.jar", "postgresql.jar", "jsch.jar").anyMatch(entry::endsWith)) {
        try (JarFile jar = new JarFile(entry)) {
          jar.stream()
              .map(file -> file.getName())
              .filter(name -> name.endsWith(".class"))
              .forEach(WarmUp::load);
        }
      }
    }
  }

  /** No handshake can be made here, since a server would need a certificate. */
  private static void loadTlsClasses() throws IOException {
    Path modules = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules");
    try (Stream<Path> files = Files.walk(modules)) {
      files
          .filter(file -> file.getNameCount() > 2)
          .map(file -> file.subpath(2, file.getNameCount()).toString())
          .filter(TLS_CLASS.asMatchPredicate())
          .forEach(WarmUp::load);
    }
  }

  private static void load(String file) {
    String name = file.substring(0, file.lastIndexOf('.')).replace('/', '.');
    try {
      Class.forName(name, false, WarmUp.class.getClassLoader());
    } catch (ClassNotFoundException | LinkageError needsAnOptionalLibrary) {
      // No command can use such a class either.
    }
  }
}
