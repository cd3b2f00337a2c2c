package dev.starloom.load.lineage;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.plan.personal.PersonalColumns;
import dev.starloom.plan.personal.StoredLineage;
import dev.starloom.project.Project;
import dev.starloom.projectfile.ProjectFiles;
import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.TestProcess;
import dev.starloom.testing.TestWarehouse;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ColumnGraphTest {
  private static final String SOURCES =
      """
      sources:
        c: {file: c.csv, key: [id], personal: [name], columns: {id: int, name: text, city: text}}
        o: {file: o.csv, key: [no], columns: {no: int, buyer: int, amount: int}}
      """;

  private static ColumnGraph graphOf(String yaml) throws IOException {
    try (TestWarehouse folder = new TestWarehouse(TestWarehouse.Engine.DUCKDB)) {
      Project project = ProjectFiles.read(folder.project(SOURCES + yaml).folder(), Map.of());
      try (Warehouse warehouse = TestProcess.WAREHOUSES.openForChecking(project);
          ScratchDatabase scratch = warehouse.newScratchDatabase()) {
        return StoredLineage.of(
            project, warehouse.session(), scratch, Catalog.read(warehouse.session()));
      }
    }
  }

  /** What a column is made from, and after a slash the column that tells whose value it has. */
  private static String described(ColumnGraph graph, String table, String column) {
    TracedColumn traced = graph.trace(new TableColumn(table, column));
    return traced.uses().entrySet().stream()
            .map(use -> use.getKey() + (use.getValue() == ColumnUse.COPIED ? "" : "*"))
            .sorted()
            .collect(joining(" "))
        + traced.personal().stream()
            .map(
                trace ->
                    trace.anyKey().map(key -> " / " + key.columns().get(0)).orElse(" / nobody")
                        + (trace.anyKey().equals(trace.exactKey()) ? "" : "?"))
            .collect(joining());
  }

  @Test
  void aDimensionWithSeveralSourcesIsFollowedToEach() throws IOException {
    ColumnGraph graph =
        graphOf(
            """
            dimensions:
              d:
                from: {c: {}, o: {derive: {id: buyer, name: "'buyer ' || amount"}}}
                derive: {loud: upper(name)}
                key: [id]
                type1: [loud, city]
            """);

    assertThat(described(graph, "d", "loud")).isEqualTo("c.name* o.amount* / id?");
    assertThat(described(graph, "d", "city")).isEqualTo("c.city");
  }

  @Test
  void aViewsColumnsAreFollowedThroughItsSql() throws IOException {
    Map<String, String> cases = new LinkedHashMap<>();
    cases.put("select id, name as x from c", "c.name / id");
    cases.put("select upper(name) || city as x from c", "c.city* c.name* / nobody");
    cases.put("select o.buyer, name x from o left join c on c.id = o.buyer", "c.name / buyer");
    cases.put("select a.id, b.name x from c a join c b on a.city = b.city", "c.name / nobody");
    cases.put("select buyer, (select name from c where id = buyer) x from o", "c.name / buyer");
    cases.put("with w(k, n) as (select id, name from c) select k, n x from w", "c.name / k");
    cases.put("select * rename (name as x) from c", "c.name / id");
    cases.put("select * exclude (city) replace (1 as x) from (select *, name x from c)", "");
    cases.put("select id, trim(name) n, lower(n) x from c", "c.name* / id");
    cases.put("select id, lag(name) over (order by id) x from c", "c.name* / nobody");
    cases.put("select id, row_number() over (order by name) x from c", "");
    cases.put("select city, count(distinct name) x from c group by city", "c.name*");
    cases.put("select sum(length(name)) x from c group by id", "c.name* / nobody");
    cases.put(
        "select no, (select sum(length(name)) from c where id = buyer) x from o",
        "c.name* / nobody");
    cases.put(
        "select no, avg(length(name)) x from o join c on id = buyer group by 1",
        "c.name* / nobody");
    cases.put("select amount, count(name) x from o join c on id = buyer group by 1", "c.name*");
    cases.put("select city, string_agg(name) x from c group by city", "c.name* / nobody");
    cases.put("select id, name x from c union all select no, 'o' from o", "c.name / nobody");
    cases.put(
        "select id, name x from c union select null::int, 'o' from o union select null, 'p'",
        "c.name / id");
    cases.put("select id, name x from c union all select id, upper(name) from c", "c.name / id");
    cases.put("select id, c::text x from c", "c.city* c.id* c.name* / id");
    cases.put("select id, x from c, unnest(string_split(name, ' ')) u(x)", "c.name* / id");
    cases.put(
        "select * from (select id, name x from c) full join (select 1 id) using (id)",
        "c.name / id");
    cases.put(
        "select * from (select id, name, city from c) unpivot (x for field in (name, city))",
        "c.city* c.id* c.name* / nobody");
    cases.put(
        "with recursive r(a, x) as (select name, 'x' from c union select x, a from r) select x from r",
        "c.name / nobody");
    List<String> queries = List.copyOf(cases.keySet());
    ColumnGraph graph =
        graphOf(
            IntStream.range(0, queries.size())
                .mapToObj(i -> "  v" + i + ": {sql: \"" + queries.get(i) + "\"}\n")
                .collect(joining("", "views:\n", "")));

    Map<String, String> found = new LinkedHashMap<>();
    IntStream.range(0, queries.size())
        .forEach(i -> found.put(queries.get(i), described(graph, "v" + i, "x")));
    assertThat(found).containsExactlyEntriesOf(cases);
  }

  @Test
  void aTableTellsWhoseValueItHasByAKeyThatItStores() throws IOException {
    ColumnGraph graph =
        graphOf(
            """
            dimensions:
              dim_c: {from: c, key: [id], type3: [name]}
              dim_code: {from: c, key: [code], derive: {code: "'C' || id"}, type2: [id, name]}
              dim_vault: {from: now_c, key: [id], type2: [name]}
            facts:
              f:
                from: o
                key: [no]
                where: amount > 0
                lookups: {c: {by: [buyer], take: [name]}, s_c: {by: [buyer], take: [name], prefix: v_}}
                references: {c: {dimension: dim_c, by: [buyer]}}
                attributes: [name, v_name]
            vault:
              hubs: {h_c: {key: [id], from: [c]}}
              satellites: {s_c: {parent: h_c, from: c, attributes: [name]}}
              views: {now_c: {of: h_c}}
            """);

    assertThat(described(graph, "dim_c", "previous_name")).isEqualTo("c.name / id");
    assertThat(described(graph, "dim_code", "name")).isEqualTo("c.name / id");
    assertThat(described(graph, "s_c", "name")).isEqualTo("c.name / c_hk");
    assertThat(described(graph, "dim_vault", "name")).isEqualTo("now_c.name / id");
    assertThat(described(graph, "f", "name")).isEqualTo("c.name o.buyer* / c_sk");
    assertThat(described(graph, "f", "v_name")).isEqualTo("o.buyer* s_c.name / c_sk");
    assertThat(graph.rowUsesOf("f"))
        .containsEntry(new TableColumn("o", "amount"), ColumnUse.FILTERED);
  }

  @Test
  void anOldVersionDoesNotBelongToThePresentOwner() throws IOException {
    String dimension =
        "{from: o, key: [no], lookups: {c: {by: [buyer], take: [name]}}, type2: [name], %s: [buyer]}";
    ColumnGraph graph =
        graphOf(
            """
            dimensions: {d1: %s, d6: %s}
            views: {v1: {sql: "select buyer, name from d1"}, v6: {sql: "select buyer, name from d6"}}
            """
                .formatted(dimension.formatted("type1"), dimension.formatted("type6")));

    assertThat(described(graph, "v1", "name")).isEqualTo("d1.name / nobody");
    assertThat(described(graph, "v6", "name")).isEqualTo("d6.name / buyer");
  }

  @OnEveryEngine
  void everyStoredColumnWithPersonalValuesIsListed(TestWarehouse warehouse) {
    warehouse
        .project(
            SOURCES
                + """
                views: {v: {sql: "select id, upper(name) as loud, city from c"}}
                dimensions: {dim_c: {from: v, key: [id], type2: [loud, city]}}
                """)
        .file("c.csv", "id,name,city", "1,Xenia,Oslo")
        .file("o.csv", "no,buyer,amount", "1,1,5")
        .load("2024-03-01");
    Project project = ProjectFiles.read(warehouse.folder(), Map.of());

    try (Warehouse open = TestProcess.WAREHOUSES.open(project, Warehouse.Access.READ)) {
      assertThat(PersonalColumns.of(project, open).ofModel())
          .isEqualTo(
              Map.of(
                  new Table("stage", "c"),
                  List.of("name"),
                  Table.model("v"),
                  List.of("loud"),
                  Table.model("dim_c"),
                  List.of("loud"),
                  Table.internal("evidence_dim_c"),
                  List.of("loud")));
    }
  }
}
