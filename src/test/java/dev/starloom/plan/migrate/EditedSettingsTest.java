package dev.starloom.plan.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.ServerScript;
import dev.starloom.testing.TestWarehouse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** An edit reaches what was read before it, or is refused. */
class EditedSettingsTest {
  private static final String FEED =
      """
      sources:
        s: {file: in/*.csv, load: delta, key: [id], date_format: MM/dd/yyyy, columns: {id: int, due: date, qty: int}}
      facts:
        f: {from: s, key: [id], where: qty > 5, attributes: [due]}
      """;
  private static final String DAY_FIRST = FEED.replace("MM/dd", "dd/MM");
  private static final String KEYLESS = FEED.replace("key: [id], ", "");

  private static void loadTwoFiles(TestWarehouse warehouse, String project) {
    warehouse.project(project).file("in/1.csv", "id,due,qty", "1,04/05/2024,1");
    warehouse.file("in/2.csv", "id,due,qty", "2,06/07/2024,9").load("2024-08-01");
  }

  @OnEveryEngine
  void aCorrectedDateFormatReachesEveryTable(TestWarehouse warehouse) {
    String more =
        """
          g: {from: v, key: [id], style: append, attributes: [due]}
        views:
          v: {sql: select * from s}
        dimensions:
          dim_s: {from: v, key: [id], type2: [due]}
        """;
    loadTwoFiles(warehouse, FEED + more);
    warehouse.project(DAY_FIRST + more).run("2024-08-02").exits(2, "--allow dim_s.due");
    warehouse.load("2024-08-02", "--allow", "dim_s.due");

    for (String table : List.of("f", "g", "dim_s")) {
      assertThat(warehouse.rows("select due from " + table + " where id = 2"))
          .containsExactly("2024-07-06");
    }
    warehouse.assertSound();
  }

  @OnEveryEngine
  void aCorrectedDateFormatDatesChangesAgain(TestWarehouse warehouse) {
    String project =
        """
        sources:
          s: {file: in/*.csv, load: delta, key: [id], changed_at: since, date_format: MM/dd/yyyy, columns: {id: int, since: date, tier: text}}
        dimensions:
          dim_s: {from: s, key: [id], type2: [tier]}
        """;
    warehouse
        .project(project)
        .file("in/1.csv", "id,since,tier", "1,01/03/2024,gold", "1,02/01/2024,tin")
        .load("2024-08-01");
    warehouse.project(project.replace("MM/dd", "dd/MM")).load("2024-08-02");
    assertThat(warehouse.rows("select tier, valid_from from dim_s where id = 1 order by 2"))
        .containsExactly("tin,1900-01-01", "gold,2024-03-01");

    warehouse.remove("in/1.csv");
    warehouse.project(project).run("2024-08-03").exits(2, "MIXED_LOGIC", "in/1.csv is gone");
  }

  @OnEveryEngine
  void anEditThatNeedsAFileThatIsGoneIsRefused(TestWarehouse warehouse) {
    loadTwoFiles(warehouse, FEED);
    warehouse.remove("in/1.csv");

    for (String edited :
        List.of(
            DAY_FIRST, FEED.replace("> 5", "> 0"), FEED.replace("load:", "nulls: [x], load:"))) {
      warehouse.project(edited).run("2024-08-02").exits(2, "in/1.csv is gone", "--allow f");
    }
    warehouse.project(DAY_FIRST).load("2024-08-02", "--allow", "f");
    assertThat(warehouse.rows("select due from f")).containsExactly("2024-07-06");
  }

  @OnEveryEngine
  void aFileThatIsPutBackElsewhereWithAnotherTimeWillDo(TestWarehouse warehouse) {
    String project = FEED.replace("in/*.csv", "in/**/*.csv");
    loadTwoFiles(warehouse, project);
    warehouse.remove("in/1.csv");
    warehouse.file("in/restored/1.csv", "id,due,qty", "1,04/05/2024,1");
    warehouse.project(project.replace("> 5", "> 0")).load("2024-08-02");

    assertThat(warehouse.rows("select id from f order by 1")).containsExactly("1", "2");
  }

  @OnEveryEngine
  void anEditThatCannotHaveChangedARowNeedsNoOldFile(TestWarehouse warehouse) {
    String plain = FEED.replace("date_format: MM/dd/yyyy, ", "");
    warehouse.project(plain).file("in/1.csv", "id,due,qty", "1,2024-04-05,9").load("2024-08-01");
    warehouse.remove("in/1.csv");

    String edited =
        FEED.replace("load:", "decimal: '.', encoding: latin1, checks: {some: qty > 0}, load:")
            .replace("qty: int", "qty: bigint, lot: text")
            .replace("[due]", "[due, lot]");
    warehouse
        .project(edited)
        .file("in/2.csv", "id,due,qty,lot", "2,06/07/2024,9,A")
        .load("2024-08-02");

    assertThat(warehouse.rows("select due, lot from f order by id"))
        .containsExactly("2024-04-05,", "2024-06-07,A");
  }

  @OnEveryEngine
  void aNewColumnThatALostFileHadIsNotLeftEmptyUnasked(TestWarehouse warehouse) {
    warehouse
        .project(FEED)
        .file("in/1.csv", "id,due,qty,lot", "1,04/05/2024,9,A")
        .load("2024-08-01");
    warehouse.remove("in/1.csv");

    warehouse.project(
        FEED.replace("qty: int", "qty: int, lot: text").replace("[due]", "[due, lot]"));
    warehouse.run("2024-08-02").exits(2, "1 stored row", "--allow f");
  }

  @OnEveryEngine
  void rejectsLoadOnceTheirCheckIsLifted(TestWarehouse warehouse) {
    loadTwoFiles(warehouse, FEED.replace("load:", "max_rejects: 1, checks: {few: qty < 9}, load:"));
    warehouse.project(FEED).load("2024-08-02");

    assertThat(warehouse.rows("select id from f")).containsExactly("2");
  }

  @OnEveryEngine
  void aRenamedFeedKeepsItsRowsOrIsRefused(TestWarehouse warehouse) {
    loadTwoFiles(warehouse, KEYLESS);
    warehouse.remove("in/2.csv");
    warehouse.file("in/3.csv", "id,due,qty", "3,01/01/2024,9", "4,01/01/2024,9");
    String renamed = KEYLESS.replace("  s: {", "  t: {").replace("from: s", "from: t");

    warehouse.project(renamed).run("2024-08-02").exits(2, "1 stored row", "--allow f");
    warehouse.project(renamed.replace("load:", "renamed_from: s, load:")).load("2024-08-02");
    warehouse.project(renamed).load("2024-08-03");

    assertThat(warehouse.value("select count(*) from f")).isEqualTo("3");
    warehouse.assertSound();
  }

  @OnEveryEngine
  void aWiderWindowGetsItsDroppedRowsBack(TestWarehouse warehouse) {
    String rolling =
        FEED.replace(
                "where: qty > 5",
                "time: due, style: rolling, window: {keep: 3, period: month, drop: true}")
            .replace("attributes: [due]", "measures: [qty]");
    loadTwoFiles(warehouse, rolling);
    assertThat(warehouse.rows("select id from f")).containsExactly("2");

    warehouse
        .project(rolling.replace("3, period: month, drop: true", "6, period: month"))
        .load("2024-08-02");
    assertThat(warehouse.rows("select id from f order by 1")).containsExactly("1", "2");

    warehouse.remove("in/1.csv");
    warehouse.project(rolling).load("2024-08-03", "--allow", "f");
    warehouse
        .project(rolling.replace("keep: 3", "keep: 6"))
        .run("2024-08-04")
        .exits(2, "MIXED_LOGIC");
  }

  @OnEveryEngine
  void aCursorStartsAgainInAnotherDatabase(TestWarehouse warehouse) {
    String table = "create table a (id int primary key, seen timestamp)";
    ServerScript.execute(
        "jdbc:sqlite:" + warehouse.folder().resolve("test.db"),
        table,
        "insert into a values (1, '2024-06-01 00:00:00')");
    String live = "jdbc:sqlite:" + warehouse.folder().resolve("live.db");
    ServerScript.execute(live, table, "insert into a values (2, '2024-01-01 00:00:00')");
    String project =
        """
        connections: {c: {url: "jdbc:sqlite:test.db"}}
        sources:
          a: {connection: c, table: a, key: [id], cursor: seen}
        dimensions:
          dim_a: {from: a, key: [id]}
        """;
    warehouse.project(project).load("2024-08-01");
    warehouse
        .project(project.replace("{c:", "{d:").replace("connection: c", "connection: d"))
        .load("2024-08-01");

    warehouse
        .project(project.replace("test.db", "live.db"))
        .run("2024-08-02")
        .exits(2, "1 stored row");
    warehouse.load("2024-08-02", "--full", "--allow-deletes", "--allow", "dim_a");
    ServerScript.execute(live, "insert into a values (3, '2024-02-01 00:00:00')");
    warehouse.load("2024-08-03");

    assertThat(warehouse.rows("select id from dim_a where a_sk > 0 and not is_deleted order by 1"))
        .containsExactly("2", "3");
  }

  private static String withFailingBranch(String project) {
    return project
        + "  g: {from: s, %s measures: [qty], checks: {few: qty < 50}}\n  h: {from: other, measures: [qty]}\n"
            .formatted(project.contains("key:") ? "key: [id]," : "");
  }

  private static String withOtherSource(String project) {
    return project.replace("facts:", "  other: {file: other.csv, columns: {qty: int}}\nfacts:");
  }

  @OnEveryEngine
  void aTableLeftBehindNeedsTheFileThatItMissed(TestWarehouse warehouse) {
    for (String feed : List.of(FEED, KEYLESS)) {
      try (TestWarehouse each = new TestWarehouse(warehouse.engine())) {
        String project = withOtherSource(withFailingBranch(feed));
        loadTwoFiles(each.file("other.csv", "qty", "1"), project);
        each.file("in/3.csv", "id,due,qty", "2,01/01/2024,99")
            .run("2024-08-02", "--keep-going")
            .exits(1, "partial");

        each.move("in/3.csv", "3.csv").project(project.replace("< 50", "< 500"));
        each.run("2024-08-03").exits(2, "its file 3.csv", "--allow s");
        each.move("3.csv", "in/3.csv").load("2024-08-03");
        each.remove("in/3.csv");
        each.load("2024-08-04");

        assertThat(each.value("select max(qty) from g")).isEqualTo("99");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  @OnEveryEngine
  void theFileThatItMissedMayBeMendedButNotReplacedByTheNext(TestWarehouse warehouse) {
    warehouse
        .project(withOtherSource(withFailingBranch(FEED.replace("in/*.csv", "s.csv"))))
        .file("other.csv", "qty", "1");
    warehouse
        .file("s.csv", "id,due,qty", "1,01/01/2024,99")
        .run("2024-08-01", "--keep-going")
        .exits(1, "partial");

    warehouse
        .file("s.csv", "id,due,qty", "2,01/01/2024,7")
        .run("2024-08-02")
        .exits(2, "1 row", "--allow s");
    warehouse.file("s.csv", "id,due,qty", "1,01/01/2024,9").load("2024-08-02");

    assertThat(warehouse.rows("select qty from g")).containsExactly("9");
  }
}
