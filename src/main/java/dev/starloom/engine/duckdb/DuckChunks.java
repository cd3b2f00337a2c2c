package dev.starloom.engine.duckdb;

import dev.starloom.engine.Cancellation;
import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.Row;
import dev.starloom.engine.RowSink;
import dev.starloom.error.Failure;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.DuckDBReadableVector;

/**
 * Streams a query by DuckDB's own vectors. A result set takes three times as long over texts and
 * times, and loses the message of an error that comes before its first row.
 */
final class DuckChunks {
  private static final int LONG_DIGITS = 18;
  private static final int INT_DIGITS = 9;
  private static final int TEXT_SLOT = 16;
  private static final int MICROS = 1_000_000;

  private DuckChunks() {}

  /**
   * Its columns must be numbers, booleans, texts, dates or timestamps. The sink is not told of
   * them.
   */
  static void stream(JdbcSession session, String sql, RowSink sink) {
    eachChunk(
        session,
        sql,
        (result, columns) -> {
          Object[][] rows = new Object[(int) result.chunk().rowCount()][(int) result.columnCount()];
          for (int column = 0; column < result.columnCount(); column++) {
            read(result.chunk().vector(column), columns, column, rows);
          }
          for (Object[] values : rows) {
            sink.accept(new Row(Arrays.asList(values)));
          }
        });
  }

  /** Computes a query's rows, of any types, only to fail if it does. */
  static void drain(JdbcSession session, String sql) {
    eachChunk(session, sql, (result, columns) -> {});
  }

  private interface ChunkReader {
    void accept(DuckDBChunkedResult result, ResultSetMetaData columns) throws SQLException;
  }

  private static void eachChunk(JdbcSession session, String sql, ChunkReader reader) {
    session.withConnection(
        sql,
        connection -> {
          try (DuckDBPreparedStatement statement =
                  connection.prepareStatement(sql).unwrap(DuckDBPreparedStatement.class);
              Cancellation.Watch unused = session.cancellation().watch(() -> cancel(statement))) {
            ResultSetMetaData columns = statement.getMetaData();
            try (DuckDBChunkedResult result = statement.query()) {
              while (result.nextChunk()) {
                reader.accept(result, columns);
              }
              requireWhole(result);
              session.cancellation().check();
            } catch (Failure e) {
              throw e;
            } catch (RuntimeException e) {
              // The driver's errors between chunks are unchecked.
              throw e.getCause() instanceof SQLException cause
                  ? cause
                  : new SQLException(e.getMessage(), e);
            }
          }
          return reader;
        });
  }

  /** A query that fails after its first chunk seems to the driver just to have ended. */
  private static void requireWhole(DuckDBChunkedResult result) throws SQLException {
    try {
      java.lang.reflect.Method check = DuckDBChunkedResult.class.getDeclaredMethod("checkError");
      check.setAccessible(true);
      check.invoke(result);
    } catch (ReflectiveOperationException e) {
      throw e.getCause() instanceof SQLException failure ? failure : otherDriver(e);
    }
  }

  private static SQLException otherDriver(ReflectiveOperationException cause) {
    return new SQLException("This is not the DuckDB driver that Starloom ships.", cause);
  }

  private static void cancel(DuckDBPreparedStatement statement) {
    try {
      statement.cancel();
    } catch (SQLException alreadyOver) {
      // The statement ended by itself, which is what was asked for.
    }
  }

  private static void read(
      DuckDBReadableVector vector, ResultSetMetaData columns, int column, Object[][] rows)
      throws SQLException {
    IntFunction<Object> values =
        switch (vector.getType()) {
          case BOOLEAN -> vector::getBoolean;
          case TINYINT -> vector::getByte;
          case SMALLINT -> vector::getShort;
          case INTEGER -> vector::getInt;
          case BIGINT -> vector::getLong;
          case UBIGINT -> vector::getUint64;
          case HUGEINT -> vector::getHugeInt;
          case FLOAT -> vector::getFloat;
          case DOUBLE -> vector::getDouble;
          case DATE -> vector::getLocalDate;
          case DECIMAL ->
              decimals(vector, columns.getPrecision(column + 1), columns.getScale(column + 1));
          case TIMESTAMP -> timestamps(dataOf(vector));
          default -> texts(vector);
        };
    for (int row = 0; row < rows.length; row++) {
      if (!vector.isNull(row)) {
        rows[row][column] = values.apply(row);
      }
    }
  }

  private static IntFunction<Object> decimals(DuckDBReadableVector vector, int precision, int scale)
      throws SQLException {
    if (precision <= INT_DIGITS || precision > LONG_DIGITS) {
      return vector::getBigDecimal;
    }
    ByteBuffer data = dataOf(vector);
    return row -> BigDecimal.valueOf(data.getLong(row * Long.BYTES), scale);
  }

  /** A short text lies within its slot, after its length, and so needs no native call. */
  private static IntFunction<Object> texts(DuckDBReadableVector vector) throws SQLException {
    if (vector.getType() != DuckDBColumnType.VARCHAR) {
      return vector::getString;
    }
    ByteBuffer data = dataOf(vector);
    byte[] inline = new byte[TEXT_SLOT - Integer.BYTES];
    return row -> {
      int length = data.getInt(row * TEXT_SLOT);
      if (length > inline.length) {
        return vector.getString(row);
      }
      data.get(row * TEXT_SLOT + Integer.BYTES, inline);
      return new String(inline, 0, length, StandardCharsets.UTF_8);
    };
  }

  private static IntFunction<Object> timestamps(ByteBuffer data) {
    return row -> {
      long micros = data.getLong(row * Long.BYTES);
      return LocalDateTime.ofEpochSecond(
          Math.floorDiv(micros, MICROS), Math.floorMod(micros, MICROS) * 1000, ZoneOffset.UTC);
    };
  }

  /** The driver's own getters for these types would take most of a large result's time. */
  private static ByteBuffer dataOf(DuckDBReadableVector vector) throws SQLException {
    try {
      java.lang.reflect.Field data = DuckDBReadableVector.class.getDeclaredField("data");
      data.setAccessible(true);
      return ((ByteBuffer) data.get(vector)).duplicate().order(java.nio.ByteOrder.nativeOrder());
    } catch (ReflectiveOperationException e) {
      throw otherDriver(e);
    }
  }
}
