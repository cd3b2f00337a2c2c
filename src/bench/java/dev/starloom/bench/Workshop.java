package dev.starloom.bench;

import static dev.starloom.engine.sql.Sql.literal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.duckdb.DuckInstance;
import dev.starloom.project.Project;
import dev.starloom.testing.TestProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A project folder in which a case generates files and times whole processes. */
record Workshop(
    String name,
    Path folder,
    Bank bank,
    Store.Engine engine,
    Store store,
    Path starloom,
    int rounds) {
  static final Path RESOURCES = Path.of("src/bench/resources");

  Workshop with(Bank other) {
    return new Workshop(name, folder, other, engine, store, starloom, rounds);
  }

  Workshop on(Store other) {
    return new Workshop(name, folder, bank, engine, other, starloom, rounds);
  }

  void project(String yaml) throws IOException {
    Files.writeString(
        folder.resolve(Project.FILE),
        "name: bench\nwarehouse: {url: '" + store.url() + "'}\n" + yaml);
  }

  boolean isEmbedded() {
    return store instanceof Store.DuckDb;
  }

  void write(String file, String text) throws IOException {
    Files.writeString(newFile(file), text);
  }

  /** Copies files or folders of {@link #RESOURCES} to the same places here. */
  void copyResources(String... names) throws IOException {
    for (String each : names) {
      try (Stream<Path> files = Files.walk(RESOURCES.resolve(each))) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          Files.copy(file, newFile(RESOURCES.relativize(file).toString()));
        }
      }
    }
  }

  private Path newFile(String file) throws IOException {
    Path path = folder.resolve(file);
    Files.createDirectories(path.getParent());
    return path;
  }

  /** Writes a query's rows to a file, with DuckDB's options for {@code copy}. */
  void generate(String file, String query, String... options) throws IOException {
    Path path = newFile(file);
    try (DuckInstance duck = TestProcess.startDuckDb(ZoneId.of("UTC"));
        JdbcSession session = duck.newSession(TestProcess.CONTEXT)) {
      session.execute("set preserve_insertion_order = true; " + Bank.DRAW);
      session.execute(
          "copy ("
              + query
              + ") to "
              + literal(path)
              + (options.length == 0 ? "" : " (" + String.join(", ", options) + ")"));
    }
  }

  /** Writes both of the bank's files for a day into a folder of this one. */
  void generateDay(String into, int day) throws IOException {
    generate(into + "/accounts.csv", bank.extractOn(day));
    generate(into + "/transactions.csv", bank.transactionsOn(day));
  }

  ProcessBuilder command(String... arguments) {
    return new ProcessBuilder(
            Stream.concat(Stream.of(starloom.toString()), Arrays.stream(arguments))
                .toArray(String[]::new))
        .directory(folder.toFile());
  }

  ServerProcess serve(String... options) throws IOException {
    ProcessBuilder serve = command("serve").redirectError(folder.resolve("server.log").toFile());
    serve.command().addAll(List.of(options));
    return ServerProcess.start(serve);
  }

  Timing once(String... arguments) throws IOException, InterruptedException {
    return Timing.of(command(arguments), output());
  }

  /** What the last process printed. */
  Path output() {
    return folder.resolve("output.log");
  }

  /** Times a command that can be repeated as it is. */
  void time(String step, String... arguments) throws IOException, InterruptedException {
    List<Timing> all = new ArrayList<>();
    while (all.size() < rounds) {
      all.add(once(arguments));
    }
    show(step, Timing.median(all));
  }

  /** Times a day's run, each round from the warehouse as it is now. The last one's result stays. */
  Timing load(String step, int day) throws IOException, InterruptedException {
    store.save();
    List<Timing> all = new ArrayList<>(List.of(once("run", Bank.asOf(day))));
    while (all.size() < rounds) {
      store.restore();
      all.add(once("run", Bank.asOf(day)));
    }
    show(step, Timing.median(all));
    return Timing.median(all);
  }

  /** The row that a query gives, as CSV. */
  String ask(String query) throws IOException, InterruptedException {
    once("sql", "--format", "csv", query);
    return Files.readAllLines(output()).get(1);
  }

  /** The row that a query gives, read without Starloom, so from any tool's tables. */
  List<String> read(String query) throws SQLException {
    try (Connection connection = DriverManager.getConnection(store.url());
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      result.next();
      List<String> row = new ArrayList<>();
      while (row.size() < result.getMetaData().getColumnCount()) {
        row.add(result.getString(row.size() + 1));
      }
      return row;
    }
  }

  void expect(String query, Object value) throws IOException, InterruptedException {
    assertThat(ask(query)).as(query).isEqualTo(value.toString());
  }

  void show(String step, Timing timing) {
    System.out.printf(
        Locale.ROOT,
        timing.seconds() < 0.1 ? "| %s | %s | %.4f | %s |%n" : "| %s | %s | %.2f | %s |%n",
        name,
        step,
        timing.seconds(),
        timing.megabytes() == 0 ? "" : timing.megabytes());
  }

  static String times(Timing timing, Timing base) {
    return String.format(Locale.ROOT, " (%.2f times as long)", timing.seconds() / base.seconds());
  }
}
