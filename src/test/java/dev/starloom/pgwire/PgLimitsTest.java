package dev.starloom.pgwire;

import static dev.starloom.pgwire.SqlPort.refusal;
import static dev.starloom.pgwire.SqlPort.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.starloom.testing.Bakery;
import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.Slow;
import dev.starloom.testing.TestCertificate;
import dev.starloom.testing.TestWarehouse;
import dev.starloom.web.Tls;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Logins, TLS, cancels, limits, and reading during loads. */
@Slow
class PgLimitsTest {
  private static final String ENDLESS =
      "select max(a.date_sk % (b.date_sk + c.date_sk + d.date_sk + 9)) from dim_date a, dim_date b, dim_date c, dim_date d";
  private static final String TOTAL = "select sum(amount) from fact_sale";

  @Test
  void loginsAreCheckedThrottledAndEncrypted(@TempDir Path folder) throws Exception {
    Path keystore = folder.resolve("keys.p12");
    TestCertificate.create(keystore);
    TestWarehouse warehouse = SqlPort.load(new TestWarehouse(TestWarehouse.Engine.DUCKDB));
    warehouse.command("serve", "--port", "0", "--sql-port", "65536").exits(2, "A port is a number");
    try (warehouse;
        SqlPort port =
            new SqlPort(
                warehouse,
                Map.of(Tls.PASSWORD, TestCertificate.PASSWORD),
                "--tls-keystore",
                keystore.toString());
        Connection viewer = port.connect("viewer", "sslmode=require")) {
      assertThat(rows(viewer, TOTAL)).containsExactly("676");
      assertThatThrownBy(() -> port.connect("viewer", "sslmode=disable"))
          .hasMessageContaining("only encrypted");
      for (int guess = 0; guess < 5; guess++) {
        String password = "password=guess" + guess;
        assertThatThrownBy(() -> port.connect("north", "sslmode=require", password))
            .hasMessageContaining("password authentication failed");
      }
      assertThatThrownBy(() -> port.connect("north", "sslmode=require"))
          .hasMessageContaining("Too many wrong passwords");

      warehouse.command("user", "role", "viewer", "--role", "north").exits(0);
      assertThat(refusal(viewer, TOTAL)).startsWith("42P01");
      warehouse.command("user", "remove", "viewer").exits(0);
      assertThat(refusal(viewer, "select 1")).contains("This login was removed");
    }
  }

  @OnEveryEngine
  void statementsAreStoppedAndConnectionsCounted(TestWarehouse warehouse) throws Exception {
    try (SqlPort port = new SqlPort(SqlPort.load(warehouse), Map.of());
        Connection connection = port.connect("viewer")) {
      java.sql.Statement slow = connection.createStatement();
      slow.setQueryTimeout(1);
      assertThatThrownBy(() -> slow.execute(ENDLESS)).hasMessageContaining("due to user request");
      assertThat(refusal(connection, "set statement_timeout = 300; " + ENDLESS))
          .contains("57014", "statement timeout");
      assertThat(rows(connection, TOTAL)).containsExactly("676");

      List<Connection> others = new ArrayList<>();
      while (others.size() < PgServer.MOST_SESSIONS - 1) {
        others.add(port.connect("viewer"));
      }
      assertThatThrownBy(() -> port.connect("viewer")).hasMessageContaining("too many clients");
      // More open transactions than the warehouse is asked to hold.
      for (Connection other : others.subList(0, 36)) {
        assertThat(rows(other, "begin; " + TOTAL)).containsExactly("676");
      }
      for (Connection other : others) {
        other.close();
      }
    }
  }

  @OnEveryEngine
  void twentyClientsSeeWholeRunsDuringLoads(TestWarehouse warehouse) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try (SqlPort port = new SqlPort(SqlPort.load(warehouse), Map.of());
        Connection early = port.connect("viewer")) {
      assertThat(rows(early, "begin; " + TOTAL)).containsExactly("676");
      AtomicBoolean isLoaded = new AtomicBoolean();
      List<Future<Set<String>>> clients = new ArrayList<>();
      for (int i = 0; i < 20; i++) {
        clients.add(threads.submit(() -> statesSeen(port, isLoaded)));
      }
      try {
        Bakery.shops(
            warehouse,
            "1,Mill,Ayr,North",
            "2,Quay,Newport,North",
            "3,Dock,Newport,South",
            "4,Pier,Ayr,North");
        Bakery.sales(warehouse, "10,2025-03-05,4,Rye,1000").load("2025-04-02");
      } finally {
        isLoaded.set(true);
      }
      for (Future<Set<String>> client : clients) {
        assertThat(client.get())
            .contains("[1676][1676][4]")
            .isSubsetOf("[676][676][3]", "[1676][1676][4]");
      }
      // It has lain idle, and so may have had to give its snapshot back.
      assertThat(refusal(early, TOTAL)).matches("(?s)It gave \\[676]|40001 .*");
      assertThat(rows(early, "rollback; " + TOTAL)).containsExactly("1676");
    } finally {
      threads.shutdownNow();
    }
  }

  private static Set<String> statesSeen(SqlPort port, AtomicBoolean isLoaded) throws Exception {
    Set<String> states = new HashSet<>();
    try (Connection connection = port.connect("viewer")) {
      connection.setAutoCommit(false);
      for (boolean isLast = false; !isLast; Thread.sleep(200)) {
        isLast = isLoaded.get();
        states.add(stateOf(connection));
        connection.commit();
      }
    }
    return states;
  }

  private static String stateOf(Connection connection) throws SQLException {
    return ""
        + rows(connection, TOTAL)
        + rows(connection, "select sum(amount) from cube.bakery")
        + rows(connection, "select max(id) from dim_shop");
  }

  @OnEveryEngine
  void aCubeNeverSeesARewrittenTableAsEmpty(TestWarehouse warehouse) throws Exception {
    try (SqlPort port = new SqlPort(SqlPort.load(warehouse), Map.of());
        Connection early = port.connect("viewer")) {
      assertThat(rows(early, "begin; select count(*) from dim_category")).containsExactly("4");
      warehouse.project(SqlPort.PROJECT.replace("amount: int", "amount: bigint"));
      Bakery.sales(warehouse, "10,2025-03-05,1,Rye,1000").load("2025-04-02");
      assertThat(refusal(early, "select sum(amount) from cube.bakery"))
          .matches("(?s)It gave \\[676]|40001 .*");
    }
  }

  @OnEveryEngine
  void anIdleTransactionHoldsUpNoLoadAndSeesNoLaterRun(TestWarehouse warehouse) throws Exception {
    try (SqlPort port = new SqlPort(SqlPort.load(warehouse), Map.of(), "--timeout", "4");
        Connection idle = port.connect("viewer")) {
      assertThat(rows(idle, "begin; " + TOTAL)).containsExactly("676");
      warehouse.project(SqlPort.PROJECT.replace("amount: int", "amount: bigint"));
      Bakery.sales(warehouse, "10,2025-03-05,1,Rye,1000").load("2025-04-02");
      assertThat(refusal(idle, TOTAL)).matches("(?s)It gave \\[676]|40001 .*");
      assertThat(rows(idle, "rollback; " + TOTAL)).containsExactly("1676");
    }
  }
}
