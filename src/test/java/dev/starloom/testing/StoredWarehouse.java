package dev.starloom.testing;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;

/** A warehouse that an earlier release made: a folder with a DuckDB file and a PostgreSQL dump. */
public final class StoredWarehouse {
  private StoredWarehouse() {}

  /** The warehouse must have its project already. On Spark, the test is skipped. */
  public static void restore(Path folder, TestWarehouse warehouse) throws IOException {
    assumeFalse(
        warehouse.engine() == TestWarehouse.Engine.SPARK, "Iceberg's files hold absolute paths");
    if (warehouse.engine() == TestWarehouse.Engine.DUCKDB) {
      Files.write(
          warehouse.folder().resolve("warehouse.duckdb"), unpacked(folder.resolve("duckdb.gz")));
    } else {
      warehouse.tamper(
          new String(unpacked(folder.resolve("postgres.sql.gz")), StandardCharsets.UTF_8));
    }
  }

  private static byte[] unpacked(Path file) throws IOException {
    try (InputStream packed = new GZIPInputStream(Files.newInputStream(file))) {
      return packed.readAllBytes();
    }
  }
}
