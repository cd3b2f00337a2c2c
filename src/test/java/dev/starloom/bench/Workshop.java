package dev.starloom.bench;

import static dev.starloom.engine.Sql.literal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.duckdb.DuckInstance;
import dev.starloom.project.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A project folder in which a scenario generates files and times whole processes. */
final class Workshop {
  private final Path folder;
  private final int rounds;
  private final String warehouse;

  /** An empty {@code warehouse} means the embedded one. */
  Workshop(Path folder, int rounds, String warehouse) throws IOException {
    this.folder = Files.createDirectories(folder);
    this.rounds = warehouse.isEmpty() ? rounds : 1;
    this.warehouse = warehouse;
  }

  Path folder() {
    return folder;
  }

  void project(String yaml) throws IOException {
    Files.writeString(
        folder.resolve(Project.FILE),
        "name: bench\n"
            + (warehouse.isEmpty() ? "" : "warehouse: {url: \"" + warehouse + "\"}\n")
            + yaml);
  }

  /** Writes a query's rows to a file. {@code draw(i, salt, n)} is a repeatable number below n. */
  void generate(String file, String query, String... options) {
    try (DuckInstance duck = DuckInstance.temporary(ZoneId.of("UTC"));
        JdbcSession session = duck.newSession()) {
      session.execute(
          "set preserve_insertion_order = true; create macro draw(i, salt, n) as cast(hash(i * 1009 + salt) % n as int)");
      session.execute(
          "copy ("
              + query
              + ") to "
              + literal(folder.resolve(file))
              + (options.length == 0 ? "" : " (" + String.join(", ", options) + ")"));
    }
  }

  /** Seconds for one {@code starloom} command, which must succeed. */
  double once(String command, String... arguments) throws IOException {
    return time(
        Stream.concat(
                Stream.of(Path.of("starloom").toAbsolutePath().toString(), command),
                Arrays.stream(arguments))
            .toList());
  }

  /**
   * The median over the rounds, each from the warehouse as it is now. The last one's result stays.
   */
  double median(String command, String... arguments) throws IOException {
    Path file = folder.resolve("warehouse.duckdb");
    Path before = folder.resolve("before.bak");
    if (Files.exists(file) && command.equals("run")) {
      Files.copy(file, before, StandardCopyOption.REPLACE_EXISTING);
    }
    List<Double> seconds = new ArrayList<>(List.of(once(command, arguments)));
    while (seconds.size() < rounds) {
      if (command.equals("run")) {
        Files.copy(before, file, StandardCopyOption.REPLACE_EXISTING);
        // Or the run's commit would wait for the copy to reach the disk.
        time(List.of("sync", file.toString()));
      }
      seconds.add(once(command, arguments));
    }
    return seconds.stream().sorted().toList().get(rounds / 2);
  }

  /** Fails unless a query gives this one value, so that a fast wrong answer cannot count. */
  void expect(String query, Object value) throws IOException {
    once("sql", "--format", "csv", query);
    assertThat(Files.readAllLines(folder.resolve("output.log")))
        .as(query)
        .last()
        .isEqualTo(value.toString());
  }

  private double time(List<String> command) throws IOException {
    Path log = folder.resolve("output.log");
    long start = System.nanoTime();
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    int exitCode = process.onExit().join().exitValue();
    double seconds = (System.nanoTime() - start) / 1e9;
    assertThat(exitCode).as(Files.readString(log)).isZero();
    return seconds;
  }
}
