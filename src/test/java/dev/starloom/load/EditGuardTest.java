package dev.starloom.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.TestWarehouse;
import java.util.List;

/** An edit that removes stored rows needs the user's word. */
class EditGuardTest {
  private static final String SOURCE =
      """
      sources:
        s: {file: s.csv, key: [id], load: full, columns: {id: int, amt: int, day: date}}
        d: {file: s.csv, key: [id], changed_at: day, columns: {id: int, amt: int, day: date}}
      """;

  private static TestWarehouse loaded(TestWarehouse warehouse, String tables) {
    warehouse
        .project(SOURCE + tables)
        .file("s.csv", "id,amt,day", "1,11,2024-01-05", "2,22,2024-02-05", "3,77,2024-03-01")
        .load("2024-03-01");
    return warehouse;
  }

  @OnEveryEngine
  void aNewFilterIsRefusedInEveryKindOfTable(TestWarehouse warehouse) {
    String tables =
        """
        dimensions:
          plain: {from: s, key: [id], type2: [amt], where: id < 9}
          dated: {from: d, key: [id], type2: [amt], where: id < 9}
        facts:
          keyed: {from: s, key: [id], measures: [amt], where: id < 9}
          keyless: {from: s, measures: [amt], where: id < 9}
          appended: {from: s, key: [id], style: append, measures: [amt], where: id < 9}
          summed: {kind: periodic, from: s, key: [day], measures: {total: sum(amt)}, where: id < 9}
        """;
    List<String> names = List.of("plain", "dated", "keyed", "keyless", "appended", "summed");
    loaded(warehouse, tables).project(SOURCE + tables.replace("id < 9", "id < 3"));
    warehouse.run("2024-03-02").exits(2, "DATA_LOSS", "would lose 1 stored row");
    String said = warehouse.command("plan", "--diff").exits(2).err();
    names.forEach(name -> assertThat(said).contains("--allow " + name + "."));

    warehouse.load("2024-03-02", "--allow", String.join(",", names));
    assertThat(warehouse.value("select sum(amt) from keyed")).isEqualTo("33");
    warehouse.assertSound();
  }

  @OnEveryEngine
  void aRowThatTheSourceDeletesOnTheSameNightIsNotTheEditsDoing(TestWarehouse warehouse) {
    String fact = "facts: {f: {from: s, key: [id], derive: {net: amt * 8}, measures: [net]}}";
    loaded(warehouse, fact)
        .project(SOURCE + fact.replace("8", "7"))
        .file("s.csv", "id,amt,day", "1,11,2024-01-05", "2,22,2024-02-05")
        .load("2024-03-02");
    assertThat(warehouse.value("select sum(net) from f")).isEqualTo("231");
  }

  @OnEveryEngine
  void aViewsFilterIsRefusedInTheFactThatLosesRows(TestWarehouse warehouse) {
    String tables =
        """
        views: {v: {sql: select * from s where id < 9}}
        facts: {f: {from: v, key: [id], measures: [amt]}}
        """;
    loaded(warehouse, tables).project(SOURCE + tables.replace("id < 9", "id < 3"));
    warehouse.run("2024-03-02").exits(2, "--allow f");
    assertThat(warehouse.run("2024-03-02", "--keep-going").said()).contains("--allow f");
    warehouse.run("2024-03-03").exits(2, "--allow f");
    assertThat(warehouse.value("select count(*) from f")).isEqualTo("3");

    warehouse.load("2024-03-03", "--allow", "v");
    assertThat(warehouse.value("select count(*) from f")).isEqualTo("2");
  }

  @OnEveryEngine
  void soIsAnotherSelectionOfAFullSourceAndANarrowerWindow(TestWarehouse warehouse) {
    String fact =
        "facts: {f: {from: s, key: [id], time: day, style: rolling, window: {keep: 6, period: month, drop: true}}}";
    loaded(warehouse, fact).file("fewer.csv", "id,amt,day", "1,11,2024-01-05", "2,22,2024-02-05");
    warehouse.project(SOURCE.replace("s: {file: s.csv", "s: {file: fewer.csv") + fact);
    warehouse.run("2024-03-02").exits(2, "--allow f");
    warehouse.project(SOURCE + fact.replace("keep: 6", "keep: 1"));
    warehouse.run("2024-03-02").exits(2, "would lose 2 stored rows");
  }
}
