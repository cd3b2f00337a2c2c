package dev.starloom.engine.duckdb;

import dev.starloom.testing.TestWarehouse;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class QueryErrorTest {
  @Test
  void aQueryThatFailsBeforeItsFirstRowSaysWhy() throws IOException {
    try (TestWarehouse warehouse = new TestWarehouse(TestWarehouse.Engine.DUCKDB)) {
      warehouse.project("sources: {s: {file: s.csv, key: [id], columns: {id: int}}}");

      warehouse
          .command("sql", "select [i], ('x' || i)::int from range(1) as r(i)")
          .exits(1, "Could not convert string 'x0'");
    }
  }
}
