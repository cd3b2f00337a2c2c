package dev.starloom.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.ServerScript;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A million rows of a table through the SQL port, against the same rows from PostgreSQL. */
record StreamedRows(Workshop shop) {
  private static final int ROWS = 1_000_000;
  private static final int WARM_UP_ROUNDS = 2;
  private static final String QUERY = "select * from sale";

  void play() throws Exception {
    shop.generate(
        "sales.csv",
        """
        select i as id, i %% 9973 as customer, i %% 211 as product, date '2023-01-01' + cast(i %% 730 as int) as sold_on,
          timestamp '2023-01-01' + to_seconds(i * 61) as paid_at, 1 + i %% 7 as quantity,
          cast(i * 37 %% 100000 / 100 as decimal(12,2)) as amount, 'channel ' || i %% 13 as channel
        from range(%s) as r(i)
        """
            .formatted(ROWS));
    try (Store postgres = Store.Engine.POSTGRES.newStore(shop.folder())) {
      for (Workshop each : List.of(shop.on(postgres), shop)) {
        each.project(
            """
            sources:
              sales: {file: sales.csv, key: id, columns: {id: bigint, customer: int, product: int, sold_on: date, paid_at: timestamp, quantity: int, amount: "decimal(12,2)", channel: text}}
            views:
              sale: {sql: select * from sales}
            """);
        each.once("run");
      }
      ServerScript.execute(postgres.url(), "vacuum analyze");
      try (ServerProcess server = shop.serve("--sql-port", "0")) {
        compare("psql", postgres.url(), server.jdbcUrl(), this::withPsql);
        compare("JDBC", postgres.url(), server.jdbcUrl(), StreamedRows::withJdbc);
      }
    }
  }

  private interface RowReader {
    Timing read(String url) throws Exception;
  }

  private void compare(String client, String postgres, String ours, RowReader reader)
      throws Exception {
    List<Timing> theirs = new ArrayList<>();
    List<Timing> own = new ArrayList<>();
    while (own.size() < WARM_UP_ROUNDS + shop.rounds()) {
      theirs.add(reader.read(postgres));
      own.add(reader.read(ours));
    }
    Timing base = Timing.median(theirs.subList(WARM_UP_ROUNDS, theirs.size()));
    Timing timing = Timing.median(own.subList(WARM_UP_ROUNDS, own.size()));
    shop.show(client + ", from PostgreSQL", base);
    shop.show(client + ", from Starloom" + Workshop.times(timing, base), timing);
  }

  private Timing withPsql(String url) throws Exception {
    Timing timing =
        Timing.of(
            new ProcessBuilder("psql", "-XAt", "-c", QUERY, url.substring("jdbc:".length())),
            shop.output());
    try (Stream<String> lines = Files.lines(shop.output())) {
      assertThat(lines.count()).isEqualTo(ROWS);
    }
    return new Timing(timing.seconds(), 0);
  }

  private static Timing withJdbc(String url) throws Exception {
    try (Connection connection =
        DriverManager.getConnection(url + "&defaultRowFetchSize=10000&prepareThreshold=0")) {
      connection.setAutoCommit(false);
      return Timing.of(
          () -> {
            long sum = 0;
            try (ResultSet rows = connection.createStatement().executeQuery(QUERY)) {
              while (rows.next()) {
                sum += rows.getLong("id");
              }
            }
            return assertThat(sum).isEqualTo(ROWS * (ROWS - 1L) / 2);
          });
    }
  }
}
