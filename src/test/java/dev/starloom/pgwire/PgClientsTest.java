package dev.starloom.pgwire;

import static dev.starloom.pgwire.SqlPort.refusal;
import static dev.starloom.pgwire.SqlPort.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.engine.sql.PostgresEmulation;
import dev.starloom.testing.QuickTier;
import dev.starloom.testing.Slow;
import dev.starloom.testing.TestWarehouse;
import dev.starloom.web.App;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Real clients, and the queries of those that cannot be run here. */
class PgClientsTest {
  private static SqlPort port;

  @BeforeAll
  static void serve() throws IOException {
    port = new SqlPort(TestWarehouse.Engine.DUCKDB);
  }

  @AfterAll
  static void stop() throws IOException {
    port.close();
  }

  private static String run(String... command) throws Exception {
    QuickTier.skipTestThatNeeds(command[0]);
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put("PGPASSWORD", App.PASSWORD);
    Process process = builder.start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  private static String psql(String user, String... commands) throws Exception {
    return run(
        Stream.concat(
                Stream.of(
                    "psql",
                    "-XA",
                    "postgresql://" + user + "@127.0.0.1:" + port.port() + "/bakery"),
                Stream.of(commands).flatMap(each -> Stream.of("-c", each)))
            .toArray(String[]::new));
  }

  @Test
  void theConnectPageIsToldThePort() throws Exception {
    assertThat(port.server().getLoggedIn("/api/connect").body())
        .contains(String.valueOf(port.port()));
  }

  @Test
  void psqlListsAndDescribes() throws Exception {
    assertThat(
            psql(
                "viewer",
                "\\d",
                "\\dt+ cube.*",
                "\\d+ fact_sale",
                "\\d dim_shop",
                "\\d cube.bakery",
                "\\dn",
                "\\l",
                "\\di",
                "\\du",
                "\\dv",
                "select 7 / 2, price from sample where id = 1"))
        .doesNotContain("ERROR")
        .contains(
            "public|fact_sale|table|starloom",
            "cube|bakery|table",
            "shop_sk|bigint||||plain|||Where we sell",
            "\"dim_shop_pkey\" PRIMARY KEY, btree (shop_sk)",
            "TABLE \"fact_sale\" CONSTRAINT \"fact_sale_shop_sk_fkey\" FOREIGN KEY (shop_sk) REFERENCES dim_shop(shop_sk)",
            "region|text",
            "?column?|price\n3|2.01");
  }

  @Test
  @Slow
  void psycopgSqlAlchemyPandasAndOdbcRead() throws Exception {
    String script = Path.of(PgClientsTest.class.getResource("clients.py").toURI()).toString();
    assertThat(run("/usr/bin/python3", script, String.valueOf(port.port()), App.PASSWORD))
        .contains("All clients agree.");
  }

  @Test
  void jdbcMetadataHasTablesColumnsKeysAndComments() throws Exception {
    try (Connection connection = port.connect("viewer")) {
      DatabaseMetaData catalog = connection.getMetaData();
      assertThat(rows(catalog.getSchemas(), "table_schem"))
          .containsExactly("cube", "information_schema", "pg_catalog", "public");
      assertThat(rows(catalog.getCatalogs())).containsExactly("bakery");
      assertThat(
              rows(
                  catalog.getTables(null, null, "%", new String[] {"TABLE"}),
                  "table_schem",
                  "table_name",
                  "remarks"))
          .contains("cube|bakery|null", "public|dim_shop|Where we sell")
          .hasSize(9);
      assertThat(
              rows(
                  catalog.getColumns("bakery", "public", "sample", "%"),
                  "column_name",
                  "type_name",
                  "column_size",
                  "decimal_digits"))
          .contains("price|numeric|12|2", "big|int8|19|0", "moment|timestamp|29|6");
      assertThat(rows(catalog.getPrimaryKeys(null, "public", "dim_shop"), "column_name", "key_seq"))
          .containsExactly("shop_sk|1");
      assertThat(
              rows(
                  catalog.getImportedKeys(null, "public", "fact_sale"),
                  "fkcolumn_name",
                  "pktable_name"))
          .containsExactly("date_sk|dim_date", "good_sk|dim_good", "shop_sk|dim_shop");
      assertThat(
              rows(
                  catalog.getIndexInfo(null, "public", "dim_shop", false, true),
                  "index_name",
                  "column_name"))
          .containsExactly("dim_shop_pkey|shop_sk");
      assertThat(
              rows(
                  catalog.getBestRowIdentifier(null, "public", "dim_shop", 0, true), "column_name"))
          .containsExactly("shop_sk");
      assertThat(rows(catalog.getTypeInfo(), "type_name")).contains("int4", "numeric", "_text");
      assertThat(rows(catalog.getTablePrivileges(null, "public", "sample"), "table_name"))
          .contains("sample");
      assertThat(rows(catalog.getProcedures(null, "public", "%"))).isEmpty();
      assertThat(rows(catalog.getFunctions(null, "public", "%"))).isEmpty();
      assertThat(rows(catalog.getUDTs(null, "public", "%", null))).isEmpty();
      assertThat(catalog.getSQLKeywords()).contains("ilike");
      assertThat(catalog.getMaxTableNameLength()).isEqualTo(63);
      assertThat(catalog.getDefaultTransactionIsolation())
          .isEqualTo(Connection.TRANSACTION_REPEATABLE_READ);
      assertThat(connection.isValid(10)).isTrue();
    }
  }

  @Test
  void theQueriesOfBiToolsAreAnswered() throws Exception {
    SoftAssertions all = new SoftAssertions();
    try (Connection connection = port.connect("viewer", "preferQueryMode=simple")) {
      for (String line : PostgresEmulation.linesOf(PgClientsTest.class, "tools.sql")) {
        String[] sides = line.split(" => ?", 2);
        all.assertThat(refusal(connection, sides[0]))
            .as(sides[0])
            .startsWith("It gave")
            .contains(sides[1].isEmpty() ? "[]" : sides[1]);
      }
    }
    all.assertAll();
  }

  @Test
  void parametersTakeTheirPlacesTypesAndStayValues() throws Exception {
    try (Connection connection = port.connect("viewer");
        PreparedStatement query =
            connection.prepareStatement(
                "select id, ? from sample where day >= ? and price < ? and word <> ? limit ?")) {
      assertThat(query.getParameterMetaData().getParameterTypeName(2)).isEqualTo("date");
      // The driver turns to a named statement and binary values at the fifth time.
      for (int i = 0; i < 7; i++) {
        query.setString(1, "'); {0} $1 \\ --");
        query.setDate(2, java.sql.Date.valueOf("2024-02-01"));
        query.setBigDecimal(3, new BigDecimal("-10.499"));
        query.setString(4, "' or true --");
        query.setLong(5, 5);
        assertThat(rows(query.executeQuery())).containsExactly("2|'); {0} $1 \\ --");
      }
    }
  }

  @Test
  void twoCursorsAreFetchedInTurns() throws Exception {
    try (Connection connection = port.connect("viewer", "defaultRowFetchSize=5000")) {
      connection.setAutoCommit(false);
      String sql = "select g, day from sample, generate_series(1, 60000) g where id = 1 order by g";
      ResultSet one = connection.createStatement().executeQuery(sql);
      ResultSet other = connection.createStatement().executeQuery(sql);
      int count = 0;
      while (one.next()
          && other.next()
          && one.getInt(1) == count + 1
          && other.getInt(1) == count + 1) {
        count++;
      }
      assertThat(count).isEqualTo(60_000);
    }
  }

  @Test
  void nothingIsWrittenAndNoFileIsRead() throws Exception {
    String file = port.warehouse().folder().resolve("sales.csv").toString();
    try (Connection connection = port.connect("viewer")) {
      assertThat(
              Stream.of(
                  "delete from sample",
                  "create temp table t (a int)",
                  "select 1 into t",
                  "with d as (delete from sample returning *) select 1"))
          .allMatch(sql -> refusal(connection, sql).startsWith("25006"));
      assertThat(
              Stream.of(
                  "select * from read_csv('" + file + "')",
                  "select * from \"" + file + "\"",
                  "select pg_read_file('" + file + "') from sample",
                  "select * from starloom.runs",
                  "select * from stage.sales",
                  "select * from duckdb_settings()",
                  "set memory_limit = '1TB'"))
          .allMatch(sql -> refusal(connection, sql).matches("(?s)42(883|P01|704).*"));
      assertThat(refusal(connection, "select pric from sample"))
          .contains("42703", "Did you mean \"price\"?", "Position: 8");
      assertThat(refusal(connection, "select price / 0 from sample")).startsWith("22012");
      assertThat(
              refusal(
                  connection,
                  "select 1 / (g - 900000) from sample, generate_series(1, 900000) g where id = 1"))
          .startsWith("22012");
      assertThat(refusal(connection, "select " + "(".repeat(5000) + "1")).startsWith("54000");
      assertThat(
              refusal(
                  connection,
                  "select " + "substr('a', length(".repeat(40) + "'a'" + "))".repeat(40)))
          .startsWith("54000");
    }
  }

  @Test
  void aLimitedRoleLearnsOfNoTableAndNoOtherMember() throws Exception {
    try (Connection viewer = port.connect("viewer");
        Connection north = port.connect("north")) {
      assertThat(rows(north, "select region, sum(amount) from cube.bakery group by 1"))
          .containsExactly("North|516");
      assertThat(rows(north, "set search_path = cube, public; select distinct region from bakery"))
          .containsExactly("North");
      for (String line :
          PostgresEmulation.linesOf(dev.starloom.pgwire.catalog.SystemTable.class, "catalog.txt")) {
        String table =
            (line.startsWith("pg_") ? "" : "information_schema.")
                + line.substring(0, line.indexOf(' '));
        // The viewer's rows are then in the same database.
        rows(viewer, "select * from " + table);
        assertThat(rows(north, "select * from " + table).toString())
            .as(table)
            .doesNotContain("dim_", "fact_", "sample", "South", "viewer");
      }
      for (String probe :
          List.of(
              "select count(*) from %s",
              "select nothing from public.%s",
              "select '%s'::regclass",
              "select to_regclass('%s')",
              "select 1 from cube.bakery, %s",
              "select * from cube.%s")) {
        assertThat(refusal(north, probe.formatted("fact_sale")).replace("sale", "salt"))
            .isEqualTo(refusal(north, probe.formatted("fact_salt")));
      }
      String oid = rows(viewer, "select 'dim_shop'::regclass::oid").get(0);
      assertThat(
              rows(
                  north,
                  "select %1$s::regclass, obj_description(%1$s), pg_relation_size(%1$s)"
                      .formatted(oid)))
          .containsExactly(oid + "|null|null");
    }
  }
}
