package dev.starloom.engine.duckdb;

import dev.starloom.engine.Confinement;
import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.Row;
import dev.starloom.engine.RowSink;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.WarehouseSession;
import dev.starloom.engine.sql.Query;
import java.io.File;
import java.util.function.Supplier;

/**
 * DuckDB's switch for file access covers a whole instance, whose loads must read files. So that one
 * thing is left to whoever writes the query.
 */
final class DuckConfinement implements Confinement {
  private static final String LIMIT = "parse_formatted_bytes(current_setting('memory_limit'))";

  /** A sort or a join that needs more than its share goes to disk. */
  private static final int SHARES = 8;

  @Override
  public void enter(WarehouseSession session) {
    // The driver has begun a transaction, and has no way to ask for a read-only one.
    session.execute(
        "rollback; begin transaction read only; set max_streaming_buffer_size = '4MB';"
            + " set operator_memory_limit = ("
            + LIMIT
            + " // "
            + SHARES
            + ") || 'B'");
  }

  @Override
  public void stream(WarehouseSession session, String sql, RowSink sink) {
    DuckChunks.stream((JdbcSession) session, sql, sink);
  }

  /** Cached blocks of tables make way by themselves. */
  @Override
  public boolean isShortOfRoom(Supplier<Warehouse> opener) {
    try (Warehouse warehouse = opener.get()) {
      Row use =
          warehouse
              .session()
              .onlyRow(
                  Query.query(
                      """
                  select sum(memory_usage_bytes) filter (where tag in ('ALLOCATOR', 'EXTENSION')) > %s // 4,
                    sum(temporary_storage_bytes), current_setting('temp_directory')
                  from duckdb_memory()
                  """,
                      LIMIT));
      return use.isTrue(0)
          || (use.number(1) > 0 && use.number(1) > new File(use.text(2)).getUsableSpace());
    }
  }
}
