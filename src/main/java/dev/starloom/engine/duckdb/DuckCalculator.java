package dev.starloom.engine.duckdb;

import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Calculator;
import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.RowSink;
import dev.starloom.engine.WorkContext;
import dev.starloom.engine.sql.Table;
import dev.starloom.type.Column;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** An instance of its own, since the settings that confine it hold for a whole instance. */
final class DuckCalculator implements Calculator {
  private final JdbcSession root;

  DuckCalculator(DuckStarter starter, ZoneId zone, WorkContext context) {
    try {
      root = new JdbcSession(starter.connect(), new DuckDialect(), context.uncancellable());
    } catch (SQLException e) {
      throw JdbcSession.failure(e);
    }
    root.execute(
        """
        set global timezone = %s;
        set global calendar = 'gregorian';
        set global integer_division = true;
        set global ieee_floating_point_ops = false;
        set global default_null_order = 'nulls_last_on_asc_first_on_desc';
        set global preserve_insertion_order = true;
        set global memory_limit = '10%%';
        set global temp_directory = '';
        set global enable_external_access = false;
        set global lock_configuration = true
        """
            .formatted(literal(zone.getId())));
  }

  @Override
  public JdbcSession newSession(WorkContext context) {
    return new JdbcSession(
        root.withConnection(connection -> connection.unwrap(DuckDBConnection.class).duplicate()),
        root.dialect(),
        context);
  }

  @Override
  public Table store(
      JdbcSession session, List<Column> columns, Iterable<List<@Nullable Object>> rows) {
    Table table = session.workTable("rows");
    session.execute(
        columns.stream()
            .map(column -> quote(column.name()) + " " + session.dialect().name(column.type()))
            .collect(joining(", ", "create temp table " + table + " (", ")")));
    return session.withConnection(
        connection -> {
          try (DuckDBAppender appender =
              connection
                  .unwrap(DuckDBConnection.class)
                  .createAppender("temp", "main", table.name())) {
            for (List<@Nullable Object> row : rows) {
              session.cancellation().check();
              appender.beginRow();
              for (Object value : row) {
                append(appender, value);
              }
              appender.endRow();
            }
            // Closing would swallow a failure.
            appender.flush();
          }
          return table;
        });
  }

  @Override
  public void stream(JdbcSession session, String sql, RowSink sink) {
    DuckChunks.stream(session, sql, sink);
  }

  private static void append(DuckDBAppender appender, @Nullable Object value) throws SQLException {
    if (value == null) {
      appender.appendNull();
    } else if (value instanceof Integer number) {
      appender.append(number);
    } else if (value instanceof Long number) {
      appender.append(number);
    } else if (value instanceof Double number) {
      appender.append(number);
    } else if (value instanceof BigDecimal number) {
      appender.append(number);
    } else if (value instanceof Boolean truth) {
      appender.append(truth);
    } else if (value instanceof LocalDate day) {
      appender.append(day);
    } else if (value instanceof LocalDateTime time) {
      appender.append(time);
    } else {
      appender.append(value.toString());
    }
  }

  @Override
  public void close() {
    root.close();
  }
}
