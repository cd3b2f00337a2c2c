package dev.starloom.run.erase;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.load.Relations;
import dev.starloom.source.database.DatabaseVendor;
import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.PostgresServer;
import dev.starloom.testing.Slow;
import dev.starloom.testing.TestWarehouse;
import dev.starloom.testing.Traces;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class EraseTest {
  private static final String NAME = "Xenobia";
  private static final String PEOPLE =
      """
      sources:
        c: {file: in/c.csv, key: [id], personal: [name], columns: {id: int, name: text, city: text}}
      """;
  private static final String PLAIN =
      PEOPLE
          + "dimensions: {dim_c: {from: c, key: [id], derive: {loud: upper(name)}, type2: [name, loud, city]}}";

  private static void people(TestWarehouse warehouse, String asOf, String... rows) {
    warehouse.file("in/c.csv", "id,name,city\n" + String.join("\n", rows)).load(asOf);
  }

  private static void assertNowhere(TestWarehouse warehouse) {
    assertThat(Traces.inTables(warehouse, NAME)).isEmpty();
    assertThat(Traces.inFiles(warehouse.folder(), NAME))
        .allMatch(file -> file.startsWith("in/") || file.startsWith("backups/"));
  }

  /** The name is gone, the warehouse is sound, and a full run writes nothing. */
  private static void assertSettled(TestWarehouse warehouse, String asOf) {
    assertNowhere(warehouse);
    warehouse.assertSound();
    warehouse.load(asOf, "--full");
    assertThat(
            warehouse.rows(
                """
                select name from starloom.steps where rows_inserted + rows_updated + rows_deleted > 0
                  and run_id = (select max(run_id) from starloom.runs)
                """))
        .isEmpty();
    assertNowhere(warehouse);
  }

  @OnEveryEngine
  void noTotalOfOnePersonsNumbersIsLeft(TestWarehouse warehouse) {
    warehouse
        .project(
            """
            sources:
              c: {file: in/c*.csv, load: delta, key: [id], personal: [pay], columns: {id: int, pay: int}}
              o: {file: in/o.csv, key: [no], columns: {no: int, buyer: int}}
            views: {v: {sql: "select no, buyer, (select sum(pay) from c where id = buyer) as pay from o"}}
            dimensions: {d: {from: v, key: [no], type2: [buyer, pay]}}
            """)
        .file("in/o.csv", "no,buyer", "1,1", "2,2")
        .file("in/c1.csv", "id,pay", "1,987654321", "2,5")
        .load("2024-03-01");
    warehouse.file("in/c2.csv", "id,pay", "1,987654322").load("2024-03-02");
    warehouse.command("erase", "c", "--key", "1").exits(0);

    assertThat(Traces.inTables(warehouse, "98765432")).isEmpty();
    assertThat(warehouse.value("select sum(pay) from d")).isEqualTo("5");
    warehouse.assertSound();
  }

  private static String namesDeliveredTo(String url) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      return DatabaseVendor.queryText(
              connection,
              "select string_agg(name, ',') from (select name from dim_c union select name from lines union select name from s_c) as n")
          .get(0)
          .get(0);
    }
  }

  @OnEveryEngine
  @Slow
  void aNameIsGoneFromEveryTableCopyAndLogAndStaysGone(TestWarehouse warehouse)
      throws SQLException {
    String copy =
        warehouse.engine() == TestWarehouse.Engine.POSTGRES
            ? PostgresServer.newDatabaseUrl()
            : null;
    warehouse
        .project(
            """
            sources:
              c:
                file: in/c*.csv
                load: delta
                key: [id]
                changed_at: at
                personal: [name, born]
                max_rejects: 2
                columns: {id: int, name: text, born: date, city: text, at: date}
              o: {file: in/o.csv, load: full, key: [no], columns: {no: int, buyer: int, amount: int, day: date}}
            views:
              cities: {sql: "select city, min(name) as first_name, count(*) as people from c group by city"}
            dimensions:
              dim_c:
                from: c
                key: [id]
                derive: {label: "coalesce(name, '?') || ' of ' || city", former: name}
                type2: [name, label, city]
                type3: [former]
                checks: {named: name is not null and name not like '%!'}
            facts:
              f:
                from: o
                key: [no]
                time: day
                lookups: {c: {by: [buyer], take: [name], at: current}}
                references: {c: {dimension: dim_c, by: [buyer]}}
                measures: [amount]
                attributes: [name]
              lines: {from: o, lookups: {c: {by: [buyer], take: [name]}}, measures: [amount], attributes: [buyer, name]}
            vault:
              hubs: {h_c: {key: [id], from: [c]}}
              satellites: {s_c: {parent: h_c, from: c, attributes: [name, born]}}
              views: {c_in_time: {of: h_c, kind: point_in_time}}
            cubes:
              Sales:
                measures: {Amount: {fact: f, sum: amount}}
                dimensions: {Buyer: {role: c, hierarchies: {Names: {Name: name}}}}
                aggregates: {by_name: [Buyer.Names.Name]}
            """
                + (copy == null
                    ? "publish: {duckdb: bi.duckdb, parquet: out}"
                    : "connections: {bi: {url: \""
                        + copy
                        + "\"}}\npublish: {databases: {bi: {connection: bi, schema: public}}}"))
        .file(
            "in/c1.csv",
            "id,name,born,city,at",
            "1,Xenobia A,1980-02-03,Oslo,2024-01-01",
            "2,Yuri,,Bern,2024-01-01")
        .file(
            "in/o.csv",
            "no,buyer,amount,day",
            "1,1,5,2024-01-05",
            "2,1,7,2024-02-20",
            "3,2,9,2024-02-20")
        .load("2024-03-01");
    warehouse.file("in/c2.csv", "id,name,born,city,at", "1,Xenobia B!,1980-02-03,Oslo,2024-02-01");
    warehouse.run("2024-03-02").exits(1, NAME);
    warehouse
        .file(
            "in/c2.csv",
            "id,name,born,city,at",
            "1,Xenobia B,1980-02-03,Oslo,2024-02-01",
            "1,Xenobia C,never,Oslo,2024-02-02",
            "1,Xenobia, D,,Oslo,2024-02-03")
        .file(
            "in/o.csv",
            "no,buyer,amount,day",
            "2,1,7,2024-02-20",
            "3,2,9,2024-02-20",
            "4,1,1,2024-01-06")
        .load("2024-03-02");
    String versions = "select c_sk, id, valid_from, city from dim_c order by 1";
    String facts = "select no, c_sk, amount from f order by 1";
    List<String> before = Relations.plus(warehouse.rows(versions), warehouse.rows(facts));
    assertThat(Traces.inTables(warehouse, NAME))
        .contains("dim_c", "f", "lines", "cities", "s_c", "c_in_time", "stage.c", "archive.f")
        .contains(
            "starloom.timeline_c", "starloom.evidence_dim_c", "starloom.rejects", "starloom.runs")
        .anyMatch(table -> table.startsWith("starloom.agg"));

    warehouse
        .command("erase", "c", "--key", "1", "--dry-run")
        .exits(0, "archive.f", "Nothing was changed");
    assertThat(Traces.inTables(warehouse, NAME)).contains("dim_c", "starloom.rejects");
    String said =
        warehouse
            .command("erase", "c", "--key", "1")
            .exits(0, "starloom.rejects", "in/c*.csv")
            .said();

    assertThat(said).doesNotContain(NAME);
    assertThat(Relations.plus(warehouse.rows(versions), warehouse.rows(facts))).isEqualTo(before);
    assertThat(
            warehouse.rows(
                "select distinct id, name, label, previous_former from dim_c where id > 0 order by 1"))
        .containsExactly("1,,,", "2,Yuri,Yuri of Bern,");
    assertThat(warehouse.value("select title from starloom.runs where run_id = 4"))
        .isEqualTo("Erasure from c");
    if (copy == null) {
      assertThat(
              warehouse.rows(
                  "select distinct name from '"
                      + warehouse.folder()
                      + "/out/dim_c.parquet' where name is not null"))
          .containsExactly("Yuri");
    } else {
      assertThat(namesDeliveredTo(copy)).isEqualTo("Yuri");
    }
    assertSettled(warehouse, "2024-03-03");

    warehouse
        .file("in/c3.csv", "id,name,born,city,at", "1,Xenobia E,1980-02-03,Rome,2024-01-15")
        .load("2024-03-04");
    warehouse.command("rebuild", "f", "cities", "--as-of", "2024-03-05").exits(0);
    assertThat(warehouse.rows("select city from dim_c where id = 1 order by valid_from"))
        .containsExactly("Oslo", "Rome", "Oslo");
    assertNowhere(warehouse);
    warehouse.assertSound();
  }

  @OnEveryEngine
  void versionsStayThoughOnlyAnErasedValueToldThemApart(TestWarehouse warehouse) {
    warehouse.project(
        PEOPLE
            + """
            dimensions:
              dim_c:
                from: c
                key: [id]
                derive: {label: "concat(name, '@', city)"}
                where: name not like 'TEST%'
                type2: [name, label]
                type1: [city]
            """);
    people(
        warehouse,
        "2024-03-01",
        "1,Xenobia A,Oslo",
        "2,Yuri,Bern",
        "3,Xenobia Z,Rome",
        "4,TEST,Rome");
    people(warehouse, "2024-03-02", "1,Xenobia B,Oslo", "2,Yuri,Bern", "4,TEST,Rome");
    warehouse.file("keys.csv", "\uFEFFid\r", "1\r", "\r", "003\r", "4\r");

    warehouse
        .command("erase", "c", "--keys", warehouse.folder().resolve("keys.csv").toString())
        .exits(0, "3 keys", "No stored row has 1 key (4)");

    assertSettled(warehouse, "2024-03-03");
    assertThat(
            warehouse.rows(
                "select id, label, is_deleted from dim_c where id > 0 order by id, valid_from"))
        .containsExactly("1,,false", "1,,false", "2,Yuri@Bern,false", "3,,false", "3,,true");
  }

  @OnEveryEngine
  @Slow
  void historyBehindViewsLosesHerValuesAndNobodyElses(TestWarehouse warehouse) {
    warehouse
        .project(
            PEOPLE
                + """
                  a: {file: in/a.csv, key: [no], columns: {no: int, owner: int, firm: text}}
                views:
                  named: {sql: "select id as who, coalesce(name, 'n/a') as name from c"}
                  parties: {sql: "select 'c' as kind, id, id as who, name from c union all select 'a', no, null, firm from a"}
                  owned: {sql: "select no, owner, name from a left join c on c.id = a.owner"}
                facts:
                  f: {from: a, key: [no], lookups: {dim_both: {by: [owner], take: [name]}}, attributes: [owner, name]}
                dimensions:
                  dim_named: {from: named, key: [who], type2: [name]}
                  dim_party: {from: parties, key: [kind, id], type2: [who, name]}
                  dim_account: {from: owned, key: [no], type2: [owner, name]}
                  dim_code: {from: c, key: [code], derive: {code: "'C' || id"}, type2: [id, name]}
                  dim_both: {from: {c: {where: name is not null}, a: {derive: {id: no + 1, name: firm}}}, key: [id], type2: [name]}
                """)
        .file("in/a.csv", "no,owner,firm", "1,1,Acme", "2,1,Bolt", "3,2,Cog");
    people(warehouse, "2024-03-01", "1,Xenobia A,Oslo", "2,Yuri,Bern", "9,Xenobia Z,Rome");
    warehouse.file("in/a.csv", "no,owner,firm", "1,1,Acme AS", "2,2,Bolt", "3,2,Cog");
    people(warehouse, "2024-03-02", "1,Xenobia B,Oslo", "2,Yuri,Bern");

    warehouse.command("erase", "c", "--key", "1", "--key", "9").exits(0, "dim_account");
    warehouse.command("erase", "c", "--key", "1").exits(0);

    assertSettled(warehouse, "2024-03-03");
    assertThat(warehouse.rows("select name from dim_named where who = 1 order by valid_from"))
        .containsExactly("", "n/a");
    assertThat(
            warehouse.rows(
                "select kind, name from dim_party where id = 1 order by kind, valid_from"))
        .containsExactly("a,Acme", "a,Acme AS", "c,", "c,");
    assertThat(
            warehouse.rows("select no, name from dim_account where no > 0 order by no, valid_from"))
        .containsExactly("1,", "1,", "2,", "2,Yuri", "3,Yuri");
    assertThat(
            warehouse.rows(
                "select id, name, is_deleted from dim_both where id in (1, 2) order by id, valid_from"))
        .containsExactly("1,,false", "1,,false", "2,Yuri,false");
  }

  private static final String ACCOUNTS =
      PEOPLE
          + """
            a: {file: in/a.csv, key: [no], load: full, columns: {no: int, owner: int}}
          views:
            owned: {sql: "select no, owner, coalesce(name, 'n/a') as name from a left join c on c.id = a.owner"}
          """;

  private static void accounts(TestWarehouse warehouse, String... rows) {
    warehouse.file("in/a.csv", "no,owner\n" + String.join("\n", rows));
  }

  /** Account 1 goes from 7 to 8, and 2 the other way. 3 is closed while it is 7's. */
  private static void renameAndMove(TestWarehouse warehouse) {
    accounts(warehouse, "1,7", "2,8", "3,7", "4,", "5,7");
    people(warehouse, "2024-03-01", "7,Xenobia A,Oslo", "8,Yuri A,Bern");
    people(warehouse, "2024-03-02", "7,Xenobia B,Oslo", "8,Yuri A,Bern");
    accounts(warehouse, "1,8", "2,7", "4,", "5,7");
    people(warehouse, "2024-03-03", "7,Xenobia C,Oslo", "8,Yuri B,Bern");
  }

  @OnEveryEngine
  void aValueIsErasedByWhoseItWasThen(TestWarehouse warehouse) {
    warehouse.project(
        ACCOUNTS
            + """
            dimensions:
              d2: {from: owned, key: [no], type2: [name, owner]}
              d21: {from: owned, key: [no], type2: [name], type1: [owner]}
              d0: {from: owned, key: [no], type0: [name, owner]}
              d12: {from: owned, key: [no], type1: [name], type2: [owner]}
              d3: {from: owned, key: [no], type3: [name], type1: [owner]}
            """);
    renameAndMove(warehouse);
    accounts(warehouse, "1,8", "4,", "5,7");
    warehouse.load("2024-03-04");

    warehouse.command("erase", "c", "--key", "7").exits(0);

    assertSettled(warehouse, "2024-03-05");
    for (String table : List.of("d2", "d21")) {
      assertThat(
              warehouse.rows(
                  "select no, name from %s where no in (1, 2) and not is_deleted order by no, valid_from"
                      .formatted(table)))
          .containsExactly("1,", "1,", "1,Yuri B", "2,Yuri A", "2,");
    }
    assertThat(warehouse.rows("select name, previous_name from d3 where no = 1"))
        .containsExactly("Yuri B,");
    assertThat(warehouse.rows("select name from d0 where no in (1, 2) order by no"))
        .containsExactly("", "Yuri A");
    warehouse.command("erase", "c", "--key", "8").exits(0);
    assertThat(Traces.inTables(warehouse, "Yuri")).isEmpty();
    warehouse
        .project(
            ACCOUNTS + "dimensions: {d: {from: owned, key: [no], type2: [name], type0: [owner]}}")
        .command("validate")
        .exits(2, "but not whose they are");
  }

  @OnEveryEngine
  @Slow
  void valuesFromBeforeTheOwnersKeyGoOnlyOnTheUsersWord(TestWarehouse warehouse) {
    String tables =
        ACCOUNTS
            + """
            dimensions:
              d2: {from: owned, key: [no], type2: [name%1$s]}
              d1: {from: owned, key: [no], type2: [name], type1: [%2$s]}
            facts: {f: {from: owned, key: [no], attributes: [name%1$s]}}
            """;
    String without = tables.formatted("", "");
    String with = tables.formatted(", owner", "owner");
    warehouse
        .project(without)
        .command("validate")
        .exits(2, "d2 keeps past values of name", "c.id", "add that to type2", "to attributes");
    renameAndMove(warehouse.project(without.replace("personal: [name], ", "")));
    // The key comes before anything is personal, and as 5 changes hands.
    accounts(warehouse.project(with.replace("personal: [name], ", "")), "1,8", "2,7", "4,", "5,8");
    warehouse.load("2024-03-04");
    people(warehouse.project(with), "2024-03-05", "7,Xenobia D,Oslo", "8,Yuri C,Bern");

    warehouse
        .command("erase", "c", "--key", "7")
        .exits(2, "--allow d2.name", "--allow d1.name", "--allow f.name");
    assertThat(Traces.inTables(warehouse, NAME)).contains("stage.c");
    warehouse.command("erase", "c", "--key", "7", "--allow", "d2.name,d1.name,f.name").exits(0);

    assertSettled(warehouse, "2024-03-06");
    for (String table : List.of("d1", "d2")) {
      assertThat(
              warehouse.rows(
                  "select no, name from %s where no in (1, 4) order by no, valid_from"
                      .formatted(table)))
          .containsExactly("1,", "1,", "1,Yuri B", "1,Yuri C", "4,n/a");
    }
    warehouse.command("erase", "c", "--key", "8").exits(0);
    assertThat(Traces.inTables(warehouse, "Yuri")).isEmpty();
  }

  @OnEveryEngine
  void anOlderFormatDoesNotSayWhenTheKeyCame(TestWarehouse warehouse) {
    String table = "dimensions: {d: {from: owned, key: [no], type2: [name%s]}}";
    String impersonal = ACCOUNTS.replace("personal: [name], ", "");
    renameAndMove(warehouse.project(impersonal + table.formatted("")));
    warehouse.project(impersonal + table.formatted(", owner")).load("2024-03-04");
    warehouse.tamper("delete from starloom.source_state where source = 'd'");
    warehouse.tamper("update starloom.models set logic_format = 1 where name = 'd'");
    warehouse.project(ACCOUNTS + table.formatted(", owner")).load("2024-03-05", "--allow", "d");

    warehouse.command("erase", "c", "--key", "7").exits(2, "--allow d.name");
    warehouse.command("erase", "c", "--key", "7", "--allow", "d.name").exits(0);

    assertNowhere(warehouse);
  }

  private static final String CASED =
      ACCOUNTS.replace("coalesce(name, 'n/a')", "%1$s(coalesce(name, 'n/a'))")
          + """
          dimensions:
            d2: {from: owned, key: [no], type2: [name, owner]}
            d21: {from: owned, key: [no], type2: [name], type1: [owner]}
            d12: {from: owned, key: [no], type1: [name], type2: [owner]}
            moved: {from: owned, key: [no], type2: [owner, name]}
          """;

  @OnEveryEngine
  @Slow
  void anEditThatKeepsTheTieToTheOwnerNeedsNoConsent(TestWarehouse warehouse) {
    renameAndMove(warehouse.project(CASED.formatted("trim")));
    // Account 5 changes hands in the run of the edit.
    String edited =
        CASED.formatted("lower").replace("type2: [owner, name]", "type1: [owner, name]");
    accounts(warehouse.project(edited), "1,8", "2,7", "4,", "5,8");
    warehouse.load("2024-03-04", "--allow", "d2.name,d21.name,moved.name,moved.owner");

    warehouse.command("erase", "c", "--key", "8").exits(0);

    assertThat(Traces.inTables(warehouse, "Yuri")).isEmpty();
    assertThat(Traces.inTables(warehouse, "yuri")).isEmpty();
    for (String table : List.of("d2", "d21")) {
      assertThat(
              warehouse.rows(
                  "select no, name from %s where no in (2, 5) order by no, valid_from"
                      .formatted(table)))
          .containsExactly(
              "2,", "2,xenobia c", "5,Xenobia A", "5,Xenobia B", "5,Xenobia C", "5,n/a");
    }
    warehouse.command("erase", "c", "--key", "7").exits(0);
    assertThat(Traces.inTables(warehouse, "xenobia")).isEmpty();
    assertSettled(warehouse, "2024-03-05");
  }

  @Test
  @Slow
  void anEditThatMayBreakTheTieToTheOwnerNeedsConsent() throws IOException {
    try (TestWarehouse warehouse = new TestWarehouse(TestWarehouse.Engine.DUCKDB)) {
      String project =
          PEOPLE
              + """
                a: {file: in/a.csv, key: [no], load: full, columns: {no: int, owner: int}}
              dimensions:
                rejoined: {from: a, key: [no], lookups: {c: {by: [%1$s], take: [name]}}, type2: [name, owner]}
                passed: {from: a, key: [no], lookups: {c: {by: [owner], take: [name]}}, type2: [owner], %2$s: [name]}
                kept: {from: a, key: [no], where: no > 2, lookups: {c: {by: [owner], take: [name]}}, type2: [owner], %2$s: [name]}
              """;
      renameAndMove(warehouse.project(project.formatted("owner", "type1")));
      warehouse.project(project.formatted("no", "type6"));
      warehouse.file("in/c.csv", "id,name,city", "7,Xenobia D,Oslo", "8,Yuri C,Bern");
      warehouse.load("2024-03-04", "--allow", "rejoined.name");

      warehouse
          .command("erase", "c", "--key", "7")
          .exits(2, "--allow rejoined.name", "--allow passed.name");
      warehouse
          .command("erase", "c", "--key", "7", "--allow", "rejoined.name,passed.name")
          .exits(0);

      assertSettled(warehouse, "2024-03-05");
    }
  }

  private static final String LOOKED_UP =
      PEOPLE
          + """
            a: {file: in/a.csv, key: [no], load: full, columns: {no: int, owner: int}}
          dimensions:
            dim_c: {from: c, key: [id], derive: {label: name}, type2: [label]}
            d2: {from: a, key: [no], %1$s, type2: [name, owner]}
            d3: {from: a, key: [no], %1$s, type3: [name], type1: [owner]}
            keyless: {from: a, key: [no], %1$s, type2: [name, owner]}
          facts:
            f: {from: a, key: [no], %1$s, references: {c: {dimension: dim_c, by: [owner]}}, attributes: [name]}
          """;

  @OnEveryEngine
  void aColumnThatStopsBeingPersonalLosesItsOldValues(TestWarehouse warehouse) {
    String before = LOOKED_UP.formatted("lookups: {c: {by: [owner], take: [name]}}");
    renameAndMove(warehouse.project(before));
    String after = LOOKED_UP.formatted("derive: {name: \"'Branch ' || no\"}");
    warehouse.project(after).command("erase", "c", "--key", "7").exits(2, "NEEDS_RUN");
    after =
        after
            .replace("{label: name}", "{label: city}")
            .replace("type2: [name, owner]}\nfacts", "type2: [name]}\nfacts");
    warehouse
        .project(after)
        .load("2024-03-04", "--allow", "dim_c.label,d2.name,d3.name,keyless.name,keyless.owner");
    // The renames are declared for one run only.
    String renamed =
        after
            .replace("\n  c: {", "\n  p: {renamed_from: c, ")
            .replace("from: c, key: [id], derive", "from: p, key: [id], derive")
            .replace(
                "{label: city}, type2: [label]",
                "{town: city}, type2: [town], renamed: {town: label}");
    warehouse.project(renamed).load("2024-03-05");
    warehouse.project(
        renamed.replace("renamed_from: c, ", "").replace(", renamed: {town: label}", ""));

    warehouse.command("erase", "p", "--key", "7").exits(2, "--allow keyless.name");
    warehouse.command("erase", "p", "--key", "7", "--allow", "keyless.name").exits(0, "archive.f");

    assertSettled(warehouse, "2024-03-06");
    assertThat(warehouse.rows("select name from d2 where no = 2 order by valid_from"))
        .containsExactly("Yuri A", "Branch 2");
    assertThat(warehouse.rows("select town from dim_c where id > 0 order by id, valid_from"))
        .containsExactly("", "", "Oslo", "Yuri A", "Bern");
    warehouse.command("erase", "p", "--key", "8").exits(0);
    assertThat(Traces.inTables(warehouse, "Yuri")).isEmpty();
  }

  @OnEveryEngine
  void whatWasMadeFromOldValuesIsErasedOrNamed(TestWarehouse warehouse) {
    String project =
        PEOPLE
            + """
              a: {file: in/a.csv, key: [no], load: full, columns: {no: int, owner: int}}
            facts:
              f:
                from: a
                key: [no]
                lookups: {c: {by: [owner], take: [name, city]}}
                derive: {tag: upper(%1$s)}
                references: {flags: {dimension: dim_flags, by: [tag, name]}, town: {dimension: dim_town, by: [tag]}}
                attributes: [owner]
            dimensions:
              dim_flags: {junk: {tag: text, name: text}}
              dim_town: {from: c, key: [city], derive: {letters: length(city)}, type1: [letters]}
              d: {from: c, key: [id], derive: {label: %1$s}, type2: [label]}
              latest: {from: d, key: [id], type2: [label]}
            """;
    renameAndMove(warehouse.project(project.formatted("name")));
    String edited = project.formatted("city");
    warehouse.project(edited).load("2024-03-04", "--allow", "d.label,latest.label");
    warehouse.load("2024-03-05");

    warehouse.command("erase", "c", "--key", "7").exits(0, "dim_flags", "dim_town");

    assertSettled(warehouse, "2024-03-06");
    assertThat(
            warehouse.rows(
                "select no, tag, name from f join dim_flags using (flags_sk) where no < 3 order by no"))
        .containsExactly("1,BERN,Yuri B", "2,OSLO,");

    String copying =
        """
          kept: {from: v, key: [id], type2: [label]}
        views: {v: {sql: "select id, max(label) as label from d where id > 0 group by id"}}
        """;
    warehouse.project(edited + copying).load("2024-03-07");
    // An erasure has the last run's time, and would overwrite what that run observed.
    warehouse.load("2024-03-08");
    warehouse.command("erase", "c", "--key", "8").exits(1, "PARTLY_ERASED", "kept.label");
    assertThat(Traces.inTables(warehouse, "Yuri"))
        .contains("kept")
        .isSubsetOf("kept", "starloom.evidence_kept", "pg_stats");
    warehouse.project(edited).load("2024-03-09", "--allow", "kept");
    warehouse.command("erase", "c", "--key", "8").exits(0);
    assertThat(Traces.inTables(warehouse, "Yuri")).isEmpty();
  }

  @Test
  void aShortValueLeavesTheLog() throws IOException {
    try (TestWarehouse warehouse = new TestWarehouse(TestWarehouse.Engine.DUCKDB)) {
      String table = "dimensions: {d: {from: owned, key: [no], type2: [owner, name]%s}}";
      accounts(warehouse.project(ACCOUNTS + table.formatted("")), "1,7");
      people(warehouse, "2024-03-01", "7,Xu,Oslo");
      accounts(
          warehouse.project(ACCOUNTS + table.formatted(", checks: {long: length(name) > 2}")),
          "1,7",
          "2,7");
      warehouse.run("2024-03-02").exits(1, "name = Xu");

      warehouse
          .project(ACCOUNTS + table.formatted(""))
          .command("erase", "c", "--key", "7")
          .exits(0);

      assertThat(warehouse.value("select error from starloom.runs where run_id = 2"))
          .contains("name = [erased]");
    }
  }

  @OnEveryEngine
  void aFactOfAFeedKeepsItsTotalsAndPointsAtNothingPersonal(TestWarehouse warehouse) {
    warehouse
        .project(
            """
            sources:
              o:
                file: in/o*.csv
                load: delta
                key: [shop, no]
                personal: [street, title]
                columns: {shop: text, no: int, street: text, title: text, paid: boolean, amount: int}
              s: {file: in/s.csv, key: [street], columns: {street: text, town: text}}
            dimensions:
              dim_street: {from: s, key: [street], type1: [town]}
              dim_flags: {junk: {title: text, paid: boolean}}
            facts:
              f:
                from: o
                key: [shop, no]
                references: {street: {dimension: dim_street, by: [street]}, flags: {dimension: dim_flags, by: [title, paid]}}
                measures: [amount]
                attributes: [title]
            """)
        .file("in/s.csv", "street,town", "Main,Oslo")
        .file(
            "in/o1.csv",
            "shop,no,street,title,paid,amount",
            "\"a,b\",1,Xenobia Lane,Dr Xenobia,true,5",
            "b,1,Main,Mr,true,7")
        .load("2024-03-01");

    warehouse.command("erase", "o", "--key", "1").exits(2, "its key is shop, no");
    warehouse.command("erase", "o", "--key", "\"a,b\",1").exits(0);

    assertSettled(warehouse, "2024-03-02");
    assertThat(
            warehouse.rows(
                "select amount, street_sk, j.title, paid from f join dim_flags as j using (flags_sk) order by 1"))
        .containsExactly("5,-1,,true", "7,1,Mr,true");
  }

  @OnEveryEngine
  void inferredMembersAndJunkRowsThatNothingPointsAtGo(TestWarehouse warehouse) {
    String header = "no,street,title,till";
    warehouse
        .project(
            """
            sources:
              o: {file: in/o.csv, key: [no], personal: [street, title], columns: {no: int, street: text, title: text, till: text}}
              s: {file: in/s.csv, key: [street], columns: {street: text, town: text}}
            dimensions:
              dim_street: {from: s, key: [street], type1: [town]}
              dim_title: {junk: {title: text}}
              dim_till: {junk: {till: text}}
            facts:
              f:
                from: o
                key: [no]
                references:
                  street: {dimension: dim_street, by: [street]}
                  title: {dimension: dim_title, by: [title]}
                  till: {dimension: dim_till, by: [till]}
            """)
        .file("in/s.csv", "street,town", "Main,Oslo")
        .file("in/o.csv", header, "1,Xenobia Lane,Dr Xenobia,old", "2,Side,Mr,new")
        .load("2024-03-01");
    warehouse.file("in/o.csv", header, "1,Main,Prof,new", "2,Side,Mr,new").load("2024-03-02");

    warehouse.command("erase", "o", "--key", "1").exits(0);

    assertSettled(warehouse, "2024-03-03");
    assertThat(warehouse.rows("select street from dim_street where street_sk > 0"))
        .containsExactlyInAnyOrder("Main", "Side");
    assertThat(warehouse.rows("select title from dim_title where title_sk > 0 and title <> ''"))
        .containsExactly("Mr");
    assertThat(warehouse.rows("select till from dim_till where till_sk > 0"))
        .containsExactly("new");
  }

  @OnEveryEngine
  void aMemberGoesThoughItsReferenceHasLeftTheProject(TestWarehouse warehouse) {
    String project =
        """
        sources:
          o: {file: in/o.csv, key: [no], personal: [street], columns: {no: int, street: text, fare: int}}
          s: {file: in/s.csv, key: [street], columns: {street: text, town: text}}
        dimensions:
          dim_street: {from: s, key: [street], type1: [town]}
        facts:
          f:
            from: o
            key: [no]
            measures: [fare]
        """;
    warehouse
        .project(project + "    references: {street: {dimension: dim_street, by: [street]}}\n")
        .file("in/s.csv", "street,town", "Main,Oslo")
        .file("in/o.csv", "no,street,fare", "1,Xenobia Lane,3", "2,Main,4")
        .load("2024-03-01");
    warehouse.project(project).load("2024-03-02", "--allow", "f.street_sk");

    warehouse.command("erase", "o", "--key", "1").exits(0);

    assertThat(warehouse.rows("select street from dim_street where street_sk > 0"))
        .containsExactly("Main");
  }

  @OnEveryEngine
  void aFactLosesRowsOnlyOnTheUsersWord(TestWarehouse warehouse) {
    warehouse.project(
        PEOPLE
            + """
            views: {v: {sql: "select id, name, 5 as amount from c where name <> ''"}}
            facts: {f: {from: v, key: [id], measures: [amount], attributes: [name]}}
            """);
    people(warehouse, "2024-03-01", "1,Xenobia,Oslo", "2,Yuri,Bern");

    warehouse.command("erase", "c", "--key", "1").exits(2, "f would lose 1 row", "--allow f");
    assertThat(warehouse.value("select count(name) from f")).isEqualTo("2");
    warehouse.command("erase", "c", "--key", "1", "--allow", "f").exits(0);

    assertNowhere(warehouse);
  }

  @Test
  void theFilesBytesLoseItAndNoRestoreBringsItBack() throws IOException {
    try (TestWarehouse warehouse = new TestWarehouse(TestWarehouse.Engine.DUCKDB)) {
      people(
          warehouse.project(PLAIN + "\npublish: {duckdb: bi.duckdb}"),
          "2024-03-01",
          "1,Xenobia,Oslo",
          "2,Yuri,Bern");
      Path backup = warehouse.folder().resolve("backups/old.duckdb");
      warehouse.command("backup", backup.toString()).exits(0);
      assertThat(Traces.inFiles(warehouse.folder(), NAME))
          .contains("warehouse.duckdb", "bi.duckdb");
      warehouse.command("erase", "c", "--key", "1").exits(0, "the 1 file in backups/");
      assertNowhere(warehouse);

      warehouse.command("restore", backup.toString()).exits(0);
      assertNowhere(warehouse);

      // By another tool, and under a project that has changed since.
      Files.copy(
          backup,
          warehouse.folder().resolve("warehouse.duckdb"),
          StandardCopyOption.REPLACE_EXISTING);
      warehouse
          .project(
              PLAIN
                  .replace("type2: [name, loud, city]", "type2: [name, loud, city], type1: [twice]")
                  .replace("upper(name)", "upper(name), twice: name || name"))
          .load("2024-03-02");
      assertNowhere(warehouse);

      warehouse.remove("warehouse.duckdb");
      warehouse.load("2024-03-03");
      assertNowhere(warehouse);
      assertThat(warehouse.rows("select name from dim_c where id > 0 order by id"))
          .containsExactly("", "Yuri");
    }
  }

  @OnEveryEngine
  void anErasureFollowsEditsOfTheSource(TestWarehouse warehouse) {
    people(warehouse.project(PLAIN), "2024-03-01", "1,Xenobia,Xenobia Town", "2,Yuri,Bern");
    warehouse.command("erase", "c", "--key", "1").exits(0);
    String renamed =
        PLAIN
            .replace("  c: {", "  d: {renamed_from: c, ")
            .replace("from: c, key: [id], derive", "from: d, key: [id], derive");

    warehouse
        .project(renamed.replace("personal: [name]", "personal: [name, city]"))
        .load("2024-03-02");

    assertNowhere(warehouse);
    warehouse
        .project(renamed.replace("key: [id], personal", "key: [city], personal"))
        .run("2024-03-03", "--allow", "d.city")
        .exits(2, "has keys erased by [id]");
  }

  @OnEveryEngine
  void anErasedColumnStopsBeingPersonalOnlyOnTheUsersWord(TestWarehouse warehouse) {
    people(warehouse.project(PLAIN), "2024-03-01", "1,Xenobia,Oslo", "2,Yuri,Bern");
    warehouse.command("erase", "c", "--key", "1").exits(0);

    warehouse.project(PLAIN.replace("personal: [name], ", ""));
    warehouse.run("2024-03-02", "--full").exits(2, "--allow c.name");
    assertNowhere(warehouse);
    warehouse.load("2024-03-03", "--full", "--allow", "c.name");
    warehouse.load("2024-03-04");
    assertThat(Traces.inTables(warehouse, NAME)).isNotEmpty();

    warehouse.project(PLAIN).load("2024-03-05");
    assertNowhere(warehouse);
  }

  @Test
  void whatCannotBeErasedIsRefused() throws IOException {
    try (TestWarehouse warehouse = new TestWarehouse(TestWarehouse.Engine.DUCKDB)) {
      warehouse.project(PLAIN).command("erase", "c", "--key", "1").exits(2, "NEEDS_RUN");
      people(warehouse, "2024-03-01", "1,Xenobia,Oslo");
      warehouse.command("erase", "x", "--key", "1").exits(2, "no source \"x\"");
      warehouse.command("erase", "c").exits(2, "--key VALUE");
      warehouse.command("erase", "c", "--key", "1 or 1=1").exits(2, "takes a whole number");
      warehouse
          .project(PLAIN.replace("upper", "lower"))
          .command("erase", "c", "--key", "1")
          .exits(2, "NEEDS_RUN");
      warehouse
          .project(PLAIN.replace("personal: [name], ", ""))
          .command("erase", "c", "--key", "1")
          .exits(2, "nothing to erase");
      warehouse
          .project(PEOPLE + "dimensions: {dim_n: {from: c, key: [name]}}")
          .command("validate")
          .exits(2, "dim_n.name", "mask: {name: hash}");
    }
  }
}
