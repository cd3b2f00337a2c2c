package dev.starloom.bench;

import dev.starloom.project.Project;
import dev.starloom.source.database.Vendor;
import dev.starloom.testing.PostgresServer;
import dev.starloom.testing.ServerScript;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.Locale;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** Stages 2M rows from PostgreSQL: by Starloom, and by a result set and DuckDB's appender. */
public final class PostgresSourceBench {
  private static final long ROWS = 2_000_000;

  private PostgresSourceBench() {}

  public static void main(String[] arguments) throws Exception {
    String url = PostgresServer.newDatabaseUrl();
    ServerScript.execute(
        url,
        """
        create unlogged table t as
        select i::bigint as id, (i::bigint * 7919 %% 2000000) as account, 'B' || i %% 500 as branch, 'CD'::text as kind,
          timestamp '2025-01-01' + i * interval '7 seconds' as at_time, (i %% 9999991 / 100.0)::numeric(18,4) as amount
        from generate_series(1, %d) as i
        """
            .formatted(ROWS),
        "vacuum freeze t");
    Path folder = Files.createTempDirectory("starloom-bench");
    double staged =
        Staging.seconds(
            folder,
            "connections: {db: {url: \""
                + url
                + "\"}}\nsources: {t: {connection: db, table: t, key: [id]}}",
            ROWS);
    Files.delete(folder.resolve(Project.FILE));
    Files.delete(folder);
    double looped = Double.MAX_VALUE;
    for (int round = 0; round < Staging.ROUNDS; round++) {
      looped = Math.min(looped, loop(url));
    }
    System.out.printf(
        Locale.ROOT,
        "Starloom %.2f s, result-set loop %.2f s: %.1fx%n",
        staged,
        looped,
        looped / staged);
  }

  private static double loop(String url) throws SQLException {
    try (DuckDBConnection duckDb =
        DriverManager.getConnection("jdbc:duckdb:").unwrap(DuckDBConnection.class)) {
      Vendor.execute(
          duckDb,
          "create table t (id bigint, account bigint, branch text, kind text, at_time timestamp,"
              + " amount decimal(18,4))");
      long start = System.nanoTime();
      try (Connection server = DriverManager.getConnection(url);
          java.sql.Statement statement = server.createStatement();
          DuckDBAppender appender = duckDb.createAppender("main", "t")) {
        server.setAutoCommit(false);
        statement.setFetchSize(10_000);
        ResultSet rows = statement.executeQuery("select * from t");
        while (rows.next()) {
          appender
              .beginRow()
              .append(rows.getLong(1))
              .append(rows.getLong(2))
              .append(rows.getString(3))
              .append(rows.getString(4));
          appender
              .append(rows.getObject(5, LocalDateTime.class))
              .append(rows.getBigDecimal(6))
              .endRow();
        }
      }
      return (System.nanoTime() - start) / 1e9;
    }
  }
}
