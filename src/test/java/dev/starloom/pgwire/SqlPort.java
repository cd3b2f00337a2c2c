package dev.starloom.pgwire;

import dev.starloom.project.LocalState;
import dev.starloom.testing.Bakery;
import dev.starloom.testing.RunningServer;
import dev.starloom.testing.TestWarehouse;
import dev.starloom.web.App;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * {@code starloom serve --sql-port} on a bakery that also has a table with a column of each type.
 */
public final class SqlPort implements AutoCloseable {
  static final String PROJECT =
      Bakery.PROJECT
              .replace(
                  "sources:\n",
                  """
                  sources:
                    readings: {file: readings.csv, load: full, key: id, columns: {id: int, n: int, big: bigint, price: "decimal(12,2)", ratio: double, word: text, flag: boolean, day: date, moment: timestamp}}
                  """)
              .replace("dim_shop: {", "dim_shop: {description: Where we sell, ")
          + "views:\n  sample: {sql: select * from readings}\n";

  private final TestWarehouse warehouse;
  private final RunningServer server;
  private boolean ownsWarehouse;

  SqlPort(TestWarehouse.Engine engine, String... options) throws IOException {
    this(load(new TestWarehouse(engine)), Map.of(), options);
    ownsWarehouse = true;
  }

  public SqlPort(TestWarehouse warehouse, Map<String, String> variables, String... options)
      throws IOException {
    this.warehouse = warehouse;
    Stream.of("viewer", "north")
        .forEach(role -> App.addLogin(LocalState.file(warehouse.folder(), "logins", null), role));
    server =
        new RunningServer(
            warehouse,
            variables,
            Stream.concat(Stream.of("--sql-port", "0"), Stream.of(options)).toArray(String[]::new));
  }

  static TestWarehouse load(TestWarehouse warehouse) {
    warehouse.file(
        "readings.csv",
        "id,n,big,price,ratio,word,flag,day,moment",
        "1,7,9000000000,2.01,2.5,a_b,true,2024-01-31,2024-03-31 01:30:00",
        "2,-7,-3,-10.50,0.1,hello world,false,2024-02-29,2024-10-27 02:30:15.25",
        "3,2,4,1234567890.12,100,it's é,true,2023-12-31,2024-12-30 23:59:59",
        "4,,,,,,,,");
    return Bakery.load(warehouse, PROJECT);
  }

  TestWarehouse warehouse() {
    return warehouse;
  }

  RunningServer server() {
    return server;
  }

  public int port() {
    return Integer.parseInt(server.announced("sql_port"));
  }

  /**
   * Connects by PostgreSQL's own driver.
   *
   * @param options the driver's, each as {@code name=value}
   */
  public Connection connect(String user, String... options) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + port() + "/bakery?" + String.join("&", options),
        user,
        App.PASSWORD);
  }

  /** The rows of a statement's last result, with a bar between values. */
  static List<String> rows(Connection connection, String sql) throws SQLException {
    try (java.sql.Statement statement = connection.createStatement()) {
      List<String> rows = List.of();
      for (boolean hasRows = statement.execute(sql);
          hasRows || statement.getUpdateCount() >= 0;
          hasRows = statement.getMoreResults()) {
        rows = hasRows ? rows(statement.getResultSet()) : rows;
      }
      return rows;
    }
  }

  /**
   * @param columns none for all
   */
  static List<String> rows(ResultSet result, String... columns) throws SQLException {
    List<String> rows = new ArrayList<>();
    while (result.next()) {
      List<String> values = new ArrayList<>();
      for (int i = 0;
          i < (columns.length == 0 ? result.getMetaData().getColumnCount() : columns.length);
          i++) {
        values.add(columns.length == 0 ? result.getString(i + 1) : result.getString(columns[i]));
      }
      rows.add(String.join("|", values));
    }
    return rows;
  }

  /** The SQLSTATE and message that a statement fails with. */
  static String refusal(Connection connection, String sql) {
    try {
      return "It gave " + rows(connection, sql);
    } catch (SQLException e) {
      return e.getSQLState() + " " + e.getMessage();
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
    if (ownsWarehouse) {
      warehouse.close();
    }
  }
}
