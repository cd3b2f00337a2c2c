package dev.starloom.cubesql;

import dev.starloom.cube.query.CubeReader;
import dev.starloom.engine.RowSink;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.sql.SqlToken;
import dev.starloom.sql.UserSql;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import dev.starloom.warehouse.Warehouses;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Answers SQL on the cubes, for any number of threads. It starts nothing until it is asked. */
public final class CubeSql implements AutoCloseable {
  public CubeSql(Warehouses warehouses, ZoneId zone) {}

  /** Whether a statement is a query that names a table of schema {@code cube}. */
  public boolean readsCubes(String sql) {
    List<SqlToken> code = UserSql.of(sql).code();
    return IntStream.range(1, code.size())
        .anyMatch(
            at ->
                code.get(at).text().equals(".")
                    && code.get(at - 1).isName()
                    && code.get(at - 1).name().equals(CubeTable.SCHEMA));
  }

  /**
   * The columns that a query would give. No cell is read.
   *
   * @param parameterTypes of {@code $1} and so on; text, or none, where the client has not said
   */
  public List<Column> describe(CubeReader reader, String sql, List<ColumnType> parameterTypes) {
    throw Failure.of(ErrorCode.CUBE_SQL_UNSUPPORTED, "Cubes cannot be queried in SQL yet.");
  }

  /**
   * Runs a query.
   *
   * @param parameters the values of {@code $1} and so on, of the classes that a {@code Row} has.
   *     Text takes the type that its place needs, as a quoted literal does
   */
  public void run(CubeReader reader, String sql, List<@Nullable Object> parameters, RowSink sink) {
    throw Failure.of(ErrorCode.CUBE_SQL_UNSUPPORTED, "Cubes cannot be queried in SQL yet.");
  }

  @Override
  public void close() {}
}
