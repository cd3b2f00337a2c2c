package dev.starloom.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.engine.sql.Sql;
import dev.starloom.testing.PostgresServer;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.postgresql.PGConnection;

/**
 * The same SQL on the cube and on a PostgreSQL copy of its star, where {@code cube.bank} is a view.
 *
 * @param postgres the URL of an empty database
 */
record CubeSqlBenchmark(Workshop shop, String postgres) {
  private static final String VIEW =
      """
      alter table dim_date add primary key (date_sk);
      alter table dim_account add primary key (account_sk);
      create schema cube;
      create view cube.bank as
        select year_no as year, qtr_no as quarter, full_date as date, cust_state as state, prod_id as product,
          status, f.br_id as branch, txn_type as type, txn_amt as amount, 1 as transactions
        from fact_txn as f left join dim_date using (date_sk) left join dim_account using (account_sk)
      """;

  private static final Map<String, String> COPIED =
      Map.of(
          "dim_date",
          "date_sk int, full_date date, year_no int, qtr_no int",
          "dim_account",
          "account_sk bigint, cust_state text, prod_id text, status text",
          "fact_txn",
          "account_sk bigint, date_sk int, br_id text, txn_type text, txn_amt numeric(14,2)");

  /** A name on a line, and then its query. */
  private static final String QUERIES =
      """
      By year
      select year, sum(amount) from cube.bank group by 1
      State by year, two measures
      select state, year, sum(amount), sum(transactions) from cube.bank group by 1, 2
      Branch by type
      select branch, type, sum(amount), count(*) from cube.bank group by 1, 2
      Months by `date_trunc`, in a range of dates
      select date_trunc('month', date)::date, product, sum(amount) from cube.bank \
      where date >= '2024-01-01' and date < '2025-07-01' group by 1, 2
      Weeks of one year
      select date_trunc('week', date)::date, sum(amount) from cube.bank where extract(year from date) = 2025 group by 1
      States grouped by a `case`, with `having`
      select case when state like '%1%' then 'near' else 'far' end, status, sum(amount) from cube.bank \
      group by 1, 2 having count(*) > 10
      Top 10 branches for one product, wrapped as by Power BI
      select * from (select r.branch, sum(r.amount) as a0 from (select * from cube.bank where product = 'P3') as r \
      group by r.branch) as t where not a0 is null order by a0 desc limit 10
      Quarters of the top 5 states, joined as by Superset
      select year, quarter, state, sum(amount) from cube.bank join (select state as top, sum(amount) from cube.bank \
      group by 1 order by 2 desc limit 5) as series_limit on state = top group by 1, 2, 3
      Top 10 days of any branch, which no aggregate has
      select date, branch, sum(amount) from cube.bank group by 1, 2 order by 3 desc limit 10
      """;

  static void play(Workshop shop) throws Exception {
    assertThat(shop.isEmbedded()).as("This suite runs on DuckDB only.").isTrue();
    CubeSqlBenchmark benchmark = new CubeSqlBenchmark(shop, PostgresServer.newDatabaseUrl());
    benchmark.prepare();
    benchmark.compare();
  }

  void compare() throws Exception {
    try (ServerProcess server = shop.serve("--sql-port", "0");
        Connection cube = DriverManager.getConnection(server.jdbcUrl());
        Connection copy = DriverManager.getConnection(postgres + "&options=-c%20work_mem=256MB")) {
      List<String> lines = QUERIES.lines().toList();
      for (int i = 0; i < lines.size(); i += 2) {
        compare(lines.get(i), lines.get(i + 1), cube, copy);
      }
    }
  }

  /** In turns, so that a slow spell of the machine hits both alike. */
  private void compare(String name, String sql, Connection cube, Connection copy) throws Exception {
    Timing first = Timing.of(() -> rows(cube, sql));
    List<Timing> ours = new ArrayList<>();
    List<Timing> theirs = new ArrayList<>();
    for (int round = 0; round < shop.rounds(); round++) {
      List<List<String>> answers = new ArrayList<>();
      theirs.add(Timing.of(() -> answers.add(rows(copy, sql))));
      for (int repeat = 0; repeat < 3; repeat++) {
        ours.add(Timing.of(() -> answers.add(rows(cube, sql))));
      }
      assertThat(answers.get(0)).as(name).isNotEmpty();
      assertThat(answers).as(name).containsOnly(answers.get(0));
    }
    shop.show(name + ": the cube, first time", first);
    shop.show(name + ": the cube", Timing.median(ours));
    shop.show(
        name + ": PostgreSQL" + Workshop.times(Timing.median(theirs), Timing.median(ours)),
        Timing.median(theirs));
  }

  private static List<String> rows(Connection connection, String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        StringBuilder row = new StringBuilder();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.append(result.getString(i)).append(',');
        }
        rows.add(row.toString());
      }
    }
    Collections.sort(rows);
    return rows;
  }

  /** Loads the cube, and copies to PostgreSQL just the columns that the queries read. */
  void prepare() throws Exception {
    shop.project(Bank.STAR + CubePivots.CUBE);
    shop.generateDay(".", 0);
    shop.show("first load, with the cube", shop.once("run", Bank.asOf(0)));
    Path file = shop.folder().resolve("copy.csv");
    try (Connection duckDb = DriverManager.getConnection(shop.store().url());
        Statement reading = duckDb.createStatement();
        Connection copy = DriverManager.getConnection(postgres);
        Statement writing = copy.createStatement()) {
      for (Map.Entry<String, String> table : COPIED.entrySet()) {
        String names = table.getValue().replaceAll(" \\w+(\\(14,2\\))?(,|$)", "$2");
        reading.execute(
            "copy (select %s from %s) to %s (header false)"
                .formatted(names, table.getKey(), Sql.literal(file)));
        writing.execute("create table %s (%s)".formatted(table.getKey(), table.getValue()));
        try (Reader rows = Files.newBufferedReader(file)) {
          copy.unwrap(PGConnection.class)
              .getCopyAPI()
              .copyIn("copy " + table.getKey() + " from stdin (format csv)", rows);
        }
      }
      writing.execute(VIEW);
      writing.execute("vacuum analyze");
    }
    Files.delete(file);
  }
}
