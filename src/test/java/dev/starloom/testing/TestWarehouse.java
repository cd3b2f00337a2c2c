package dev.starloom.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.cli.Main;
import dev.starloom.cli.console.Console;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.sql.Query;
import dev.starloom.project.Project;
import dev.starloom.projectfile.ProjectFiles;
import dev.starloom.warehouse.Warehouses;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** A project in a temporary folder, driven through the command line as a user would. */
public final class TestWarehouse implements AutoCloseable {
  /** The engines that every warehouse rule is tested on. */
  public enum Engine {
    DUCKDB,
    POSTGRES,
    SPARK;

    public String newUrl(Path folder) {
      return switch (this) {
        case DUCKDB -> "jdbc:duckdb:" + folder.resolve("warehouse.duckdb");
        case POSTGRES -> PostgresServer.newDatabaseUrl();
        case SPARK -> SparkCluster.newWarehouseUrl();
      };
    }
  }

  /** What a command did. */
  public record Outcome(int exitCode, String out, String err) {
    public String said() {
      return out + err;
    }

    /** Asserts the exit code, and that the output has each of these texts. */
    public Outcome exits(int wanted, String... texts) {
      assertThat(exitCode).as(said()).isEqualTo(wanted);
      Arrays.stream(texts).forEach(text -> assertThat(said()).contains(text));
      assertThat(said()).doesNotContain("INTERNAL");
      return this;
    }
  }

  private final Engine engine;
  private final Path folder;
  private final Map<String, String> environment = new HashMap<>();
  private String url;
  private long writes;
  private Clock clock = Clock.systemUTC();

  public TestWarehouse(Engine engine) {
    this.engine = engine;
    try {
      folder = Files.createTempDirectory("starloom-test");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Those that {@code -Dengines} names; by default all but Spark, which takes a hundred times as
   * long.
   */
  public static List<Engine> engines() {
    return Arrays.stream(System.getProperty("engines", "duckdb,postgres").split(",", -1))
        .map(name -> Engine.valueOf(name.toUpperCase(Locale.ROOT)))
        .toList();
  }

  public static Stream<TestWarehouse> onEveryEngine() {
    return engines().stream().map(TestWarehouse::new);
  }

  public Engine engine() {
    return engine;
  }

  public Path folder() {
    return folder;
  }

  public Map<String, String> environment() {
    return environment;
  }

  /** The JDBC URL of the warehouse. */
  public String url() {
    if (url == null) {
      url = engine.newUrl(folder);
    }
    return url;
  }

  /** Reaches the warehouse by another URL, in the project files that are written from now on. */
  public TestWarehouse at(String other) {
    url = other;
    return this;
  }

  /** Stops the clock of its commands at this time. */
  public TestWarehouse stopClockAt(String instant) {
    clock = new TestClock(Instant.parse(instant));
    return this;
  }

  /** Writes the project file; its name and warehouse are added after the text given. */
  public TestWarehouse project(String yaml) {
    return write(
        Project.FILE, yaml.stripTrailing() + "\nname: test\nwarehouse: {url: \"" + url() + "\"}\n");
  }

  /** Writes a file of these lines. */
  public TestWarehouse file(String name, String... lines) {
    return write(name, String.join("\n", lines) + "\n");
  }

  private TestWarehouse write(String name, String text) {
    try {
      Path file = folder.resolve(name);
      Files.createDirectories(file.getParent());
      Files.writeString(file, text);
      // Tests write faster than some file systems' clocks tick.
      Files.setLastModifiedTime(
          file, FileTime.from(Instant.parse("2020-01-01T00:00:00Z").plusSeconds(++writes)));
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Moves a file as {@code mv} does, and packs it as {@code gzip} does if the new name says so. */
  public TestWarehouse move(String name, String newName) {
    try {
      Path from = folder.resolve(name);
      Path to = folder.resolve(newName);
      Files.createDirectories(to.getParent());
      if (newName.endsWith(".gz") && !name.endsWith(".gz")) {
        try (OutputStream packed = new GZIPOutputStream(Files.newOutputStream(to))) {
          Files.copy(from, packed);
        }
        Files.setLastModifiedTime(to, Files.getLastModifiedTime(from));
        Files.delete(from);
      } else {
        Files.move(from, to, StandardCopyOption.REPLACE_EXISTING);
      }
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void remove(String name) {
    try {
      Files.delete(folder.resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs any command on the project, such as {@code run} or {@code release deploy}. */
  public Outcome command(String name, String... arguments) {
    Outcome outcome = unchecked(name, arguments);
    if (outcome.exitCode() == 0 && List.of("run", "rebuild").contains(name)) {
      assertCountsAddUp();
    }
    return outcome;
  }

  /** Runs a command without testing its counts afterwards. */
  public Outcome unchecked(String name, String... arguments) {
    return execute(
        TestProcess.WAREHOUSES,
        clock,
        environment,
        Stream.of(name.split(" ", -1), new String[] {"-p", folder.toString()}, arguments)
            .flatMap(Arrays::stream)
            .toArray(String[]::new));
  }

  private void assertCountsAddUp() {
    assertThat(
            rows(
                """
                select name, rows_read, rows_loaded, rows_unchanged, rows_rejected, rows_merged, rows_superseded, rows_filtered
                from starloom.steps where status = 'succeeded' and run_id = (select max(run_id) from starloom.runs)
                  and (rows_read is distinct from rows_loaded + rows_unchanged + rows_rejected + rows_merged + rows_superseded + rows_filtered
                    or least(rows_loaded, rows_unchanged, rows_merged, rows_superseded, rows_filtered) < 0)
                """))
        .as(
            "steps whose read is not loaded + unchanged + rejected + merged + superseded + filtered")
        .isEmpty();
  }

  public static Outcome execute(Map<String, String> environment, String... arguments) {
    return execute(TestProcess.WAREHOUSES, Clock.systemUTC(), environment, arguments);
  }

  private static Outcome execute(
      Warehouses warehouses, Clock clock, Map<String, String> environment, String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exitCode =
        Main.execute(
            new Console(
                warehouses, new PrintWriter(out), new PrintWriter(err), environment, clock, false),
            arguments);
    return new Outcome(exitCode, out.toString(), err.toString());
  }

  public Outcome run(String asOf, String... flags) {
    return command(
        "run",
        Stream.concat(Stream.of("--as-of", asOf), Arrays.stream(flags)).toArray(String[]::new));
  }

  /** A run with a cancellation or a trace of its own. */
  public Outcome runUnder(Warehouses warehouses) {
    return commandUnder(warehouses, "run");
  }

  public Outcome commandUnder(Warehouses warehouses, String name) {
    return execute(warehouses, clock, environment, name, "-p", folder.toString());
  }

  /** A run that must succeed. */
  public Outcome load(String asOf, String... flags) {
    return run(asOf, flags).exits(0);
  }

  /** A query's rows as CSV lines, without the header, and with midnights as dates. */
  public List<String> rows(String sql) {
    return command("sql", "--format", "csv", sql)
        .exits(0)
        .out()
        .lines()
        .skip(1)
        .map(line -> line.replace(" 00:00:00,", ",").replaceAll(" 00:00:00$", ""))
        .toList();
  }

  public String value(String sql) {
    List<String> rows = rows(sql);
    assertThat(rows).hasSize(1);
    return rows.get(0);
  }

  /** A step's read, inserted, updated, unchanged and deleted rows in the latest run. */
  public String counts(String step) {
    return value(
        "select rows_read, rows_inserted, rows_updated, rows_unchanged, rows_deleted from"
            + " starloom.steps where name = '"
            + step
            + "' and run_id = (select max(run_id) from starloom.runs)");
  }

  public void assertSound() {
    command("check").exits(0);
  }

  public List<String> tablesIn(String schema) {
    if (engine != Engine.SPARK) {
      return rows(
          "select table_name from information_schema.tables where table_schema = '" + schema + "'");
    }
    try (Warehouse warehouse =
        TestProcess.WAREHOUSES.open(
            ProjectFiles.read(folder, environment), Warehouse.Access.WRITE)) {
      return warehouse.session().rows(new Query("show tables in " + schema)).stream()
          .map(row -> row.text(1))
          .toList();
    }
  }

  /**
   * Lets {@link #tamper} break the keys that the engine declares. The next run declares them again.
   */
  public void dropPrimaryKeys() {
    if (engine == Engine.POSTGRES) {
      tamper(
          String.join(
              ";",
              rows(
                  "select 'alter table ' || conrelid::regclass || ' drop constraint ' || conname || ' cascade' from pg_constraint where contype = 'p' and connamespace = 'public'::regnamespace")));
    }
  }

  /** Changes the warehouse behind Starloom's back. */
  public void tamper(String sql) {
    try (Warehouse warehouse =
        TestProcess.WAREHOUSES.open(
            ProjectFiles.read(folder, environment), Warehouse.Access.WRITE)) {
      warehouse.session().execute(sql);
    }
  }

  @Override
  public void close() throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }

  @Override
  public String toString() {
    return engine.name().toLowerCase(Locale.ROOT);
  }
}
