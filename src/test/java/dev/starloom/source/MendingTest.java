package dev.starloom.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

class MendingTest {
  private static String export(TestWarehouse warehouse) throws IOException {
    Path file = warehouse.folder().resolve("mend.csv");
    Files.deleteIfExists(file);
    warehouse.command("rejects", "--source", "t", "--export", file.toString()).exits(0);
    return Files.readString(file);
  }

  private static TestWarehouse.Outcome load(TestWarehouse warehouse, String text)
      throws IOException {
    Path file = Files.writeString(warehouse.folder().resolve("mend.csv"), text);
    return warehouse.command(
        "rejects", "--source", "t", "--load", file.toString(), "--as-of", "2024-01-02");
  }

  @OnEveryEngine
  void mendedRowsJoinTheOthersAndDeleteNothing(TestWarehouse warehouse) throws IOException {
    warehouse.project(
        """
        sources: {t: {file: t.csv, key: [id], decimal: ",", max_rejects: 1, columns: {id: int, name: text, n: "decimal(9,3)", day: date}}}
        dimensions: {dim_t: {from: t, key: [id], type1: "*"}}
        """);
    warehouse
        .file("t.csv", "id;name;n;day", "1;Ann;1,5;31.01.2024", "2;=Bo();1,234;soon")
        .load("2024-01-01");

    String exported = export(warehouse);

    assertThat(exported)
        .startsWith(
            "\uFEFFid,name,n,day,__file,__line,__reason,__raw\n2,'=Bo(),1.234,soon,t.csv,3,");
    load(warehouse, exported.replace(",soon,", ",2024-02-03,")).exits(0);
    warehouse.load("2024-01-03");
    assertThat(
            warehouse.rows(
                "select id, name, n, day from dim_t where t_sk > 0 and not is_deleted order by id"))
        .containsExactly("1,Ann,1.500,2024-01-31", "2,=Bo(),1.234,2024-02-03");
    warehouse
        .command(
            "rejects",
            "--source",
            "t",
            "--export",
            warehouse.folder().resolve("mend.csv").toString())
        .exits(2, "exists");
  }

  @OnEveryEngine
  void aKeylessRowIsNeverLoadedTwice(TestWarehouse warehouse) throws IOException {
    warehouse.project(
        """
        sources: {t: {file: in/*.csv, load: delta, max_rejects: 2, columns: {n: int}}}
        facts: {f: {from: t, measures: [n]}}
        """);
    warehouse.file("in/a.csv", "n", "1", "ten", "hundred").load("2024-01-01");
    String exported = export(warehouse).replace("\nten,", "\n10,");

    load(warehouse, exported).exits(0);
    load(warehouse, exported.replace("\nhundred,", "\n100,")).exits(0);
    load(warehouse, exported).exits(0);

    assertThat(warehouse.value("select sum(n) from f")).isEqualTo("111");
    warehouse.file("in/b.csv", "n", "x", "y", "z").run("2024-01-02").exits(1);
    load(warehouse, export(warehouse)).exits(1, "never been loaded");
  }
}
