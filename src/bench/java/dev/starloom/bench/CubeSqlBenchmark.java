package dev.starloom.bench;

import dev.starloom.engine.sql.Sql;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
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
