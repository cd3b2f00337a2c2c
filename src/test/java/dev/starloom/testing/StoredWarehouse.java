package dev.starloom.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.starloom.engine.spark.SparkDump;
import dev.starloom.testing.TestWarehouse.Engine;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** A warehouse that an earlier release made: a folder with a DuckDB file and the others' dumps. */
public final class StoredWarehouse {
  private StoredWarehouse() {}

  /** The warehouse must have its project already. Without a dump of Spark, that test is skipped. */
  public static void restore(Path folder, TestWarehouse warehouse) throws IOException {
    Path file = fileOf(folder, warehouse.engine());
    assumeFalse(warehouse.engine() == Engine.SPARK && !Files.exists(file), "No dump of Spark");
    byte[] stored;
    try (InputStream packed = new GZIPInputStream(Files.newInputStream(file))) {
      stored = packed.readAllBytes();
    }
    switch (warehouse.engine()) {
      case DUCKDB -> Files.write(duckDbFileOf(warehouse), stored);
      case POSTGRES -> warehouse.tamper(new String(stored, UTF_8));
      case SPARK -> SparkDump.restore(new String(stored, UTF_8), warehouse);
    }
  }

  /** Never replaces a file, since later releases must go on opening it. */
  public static void save(Path folder, TestWarehouse warehouse) throws IOException {
    byte[] stored =
        switch (warehouse.engine()) {
          case DUCKDB -> Files.readAllBytes(duckDbFileOf(warehouse));
          case POSTGRES -> postgresDumpOf(warehouse).getBytes(UTF_8);
          case SPARK -> SparkDump.of(warehouse).getBytes(UTF_8);
        };
    assertThat(new String(stored, UTF_8).contains(warehouse.folder().toString()))
        .as("the warehouse names the folder that it was made in")
        .isFalse();
    try (OutputStream packed =
        new GZIPOutputStream(
            Files.newOutputStream(
                fileOf(folder, warehouse.engine()), StandardOpenOption.CREATE_NEW))) {
      packed.write(stored);
    }
  }

  private static Path fileOf(Path folder, Engine engine) {
    return folder.resolve(
        switch (engine) {
          case DUCKDB -> "duckdb.gz";
          case POSTGRES -> "postgres.sql.gz";
          case SPARK -> "spark.sql.gz";
        });
  }

  private static Path duckDbFileOf(TestWarehouse warehouse) {
    return warehouse.folder().resolve("warehouse.duckdb");
  }

  /** Without the lines that only psql, or only that version of the server, would take. */
  private static String postgresDumpOf(TestWarehouse warehouse) throws IOException {
    Process dump =
        new ProcessBuilder(
                "pg_dump", "--inserts", "--no-owner", warehouse.url().replaceFirst("jdbc:", ""))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String sql = new String(dump.getInputStream().readAllBytes(), UTF_8);
    assertThat(dump.onExit().join().exitValue()).as("pg_dump's exit code").isZero();
    return sql.lines()
        .filter(line -> !line.matches("(--|SET |SELECT pg_catalog|\\\\(un)?restrict ).*"))
        .collect(joining("\n"));
  }
}
