package dev.starloom.pgwire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.engine.sql.PostgresEmulation;
import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.TestWarehouse;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;

/** Compares each engine's answers through the port with PostgreSQL's own. */
class PgDialectTest {
  @OnEveryEngine
  void queriesGivePostgresNamesTypesAndValues(TestWarehouse warehouse) throws Exception {
    SoftAssertions all = new SoftAssertions();
    try (TestWarehouse real = SqlPort.load(new TestWarehouse(TestWarehouse.Engine.POSTGRES));
        SqlPort port = new SqlPort(SqlPort.load(warehouse), Map.of());
        Connection postgres = DriverManager.getConnection(real.url());
        Connection text = port.connect("viewer", "preferQueryMode=simple");
        Connection binary = port.connect("viewer", "prepareThreshold=-1")) {
      for (String sql : PostgresEmulation.linesOf(PgDialectTest.class, "dialect.sql")) {
        List<String> wanted = answer(postgres, sql);
        assertThat(wanted).as(sql + wanted).hasSizeGreaterThan(1);
        for (Connection ours : List.of(text, binary)) {
          List<String> got = answer(ours, sql);
          // Spark refuses what it cannot compute PostgreSQL's way.
          if (warehouse.engine() != TestWarehouse.Engine.SPARK || !got.get(0).startsWith("0A000")) {
            all.assertThat(String.join("\n", got)).as(sql).isEqualTo(String.join("\n", wanted));
          }
        }
      }
    }
    all.assertAll();
  }

  private static List<String> answer(Connection connection, String script) {
    List<String> lines = new ArrayList<>();
    try (java.sql.Statement statement = connection.createStatement()) {
      String[] parts = script.split("; ", 2);
      statement.execute(parts.length > 1 ? parts[0] : "set timezone = 'UTC'");
      ResultSet result = statement.executeQuery(parts[parts.length - 1]);
      ResultSetMetaData columns = result.getMetaData();
      StringBuilder header = new StringBuilder();
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        header
            .append(columns.getColumnLabel(i))
            .append(':')
            .append(columns.getColumnType(i))
            .append(' ');
      }
      lines.add(header.toString());
      while (result.next()) {
        StringBuilder line = new StringBuilder();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
          line.append(plain(result.getObject(i))).append('|');
        }
        lines.add(line.toString());
      }
      return lines;
    } catch (SQLException e) {
      return List.of(e.getSQLState() + " " + e.getMessage());
    }
  }

  /** A quotient has 15 digits here, and a sum of doubles depends on its order. */
  private static String plain(Object value) throws SQLException {
    if (value instanceof BigDecimal || value instanceof Double) {
      return new BigDecimal(value.toString())
          .round(new MathContext(13))
          .stripTrailingZeros()
          .toPlainString();
    }
    return value instanceof java.sql.Array array
        ? Arrays.toString((Object[]) array.getArray())
        : String.valueOf(value);
  }
}
