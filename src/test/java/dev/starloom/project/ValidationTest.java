package dev.starloom.project;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.TestWarehouse;
import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ValidationTest {
  private final TestWarehouse warehouse = new TestWarehouse(TestWarehouse.Engine.DUCKDB);

  @AfterEach
  void removeFolder() throws IOException {
    warehouse.close();
  }

  private TestWarehouse.Outcome validate(String yaml) {
    return warehouse.project(yaml).command("validate");
  }

  @Test
  void everyWrongWordIsReportedAtOnceWithItsPlaceAndTheNearest() {
    warehouse.file("models/more/facts.yml", "facts:", "  f: {from: ordrs, kind: transaction}");
    validate(
            """
            sources:
              orders: {file: o.csv, columns: {id: int}}
              other: {file: o.csv, colums: {id: int}}
              third: {file: o.csv, load: detla, columns: {id: integr}}
            dimensions:
              dim_a: {from: other, key: [id]}
            """)
        .exits(
            2,
            "starloom.yml:3:24  UNKNOWN_KEY",
            "\"columns\"?",
            "starloom.yml:4:30",
            "\"delta\"?",
            "\"int\"?",
            "models/more/facts.yml:2:7  UNKNOWN_NAME",
            "\"orders\"?");
  }

  @Test
  void columnsAndSqlAreCheckedInEveryModel() {
    String said =
        validate(
                """
                sources:
                  s: {file: s.csv, key: [id], columns: {id: int, town: text, valid_from: date}}
                dimensions:
                  dim_a: {from: s, key: [id], type2: [id2, twon]}
                  dim_b: {from: s, key: [id], derive: {x: "sum(id) over ()"}}
                  dim_c: {from: s, key: [id], type1: "*", where: id}
                facts:
                  f: {from: s, key: [id], references: {c: {dimension: dim_c, by: [town]}}}
                views:
                  v: {sql: select nothing from s}
                """)
            .exits(
                2,
                "starloom.yml:4:44  UNKNOWN_COLUMN",
                "\"town\"?",
                "starloom.yml:5:40  BAD_SQL",
                "two columns named \"valid_from\"",
                "needs a condition",
                "KEY_MISMATCH",
                "In v.sql")
            .said();
    assertThat(said).doesNotContain("LINE 1");
  }

  @Test
  void aCycleIsNamed() {
    validate(
            "views: {a: {sql: select * from f}}\n"
                + "facts: {f: {from: g, measures: x}, g: {from: a, measures: x}}")
        .exits(2, "a -> f -> g -> a");
  }

  @Test
  void namesShareOneNamespaceWhateverTheirCase() {
    validate(
            "sources: {Shop: {file: s.csv, columns: {id: int}}}\n"
                + "views: {SHOP: {sql: select 1 as x}}")
        .exits(2, "already used at starloom.yml:1:11");
    validate(
            "sources: {Shop: {file: s.csv, load: full, columns: {ID: int}}}\n"
                + "facts: {f: {from: SHOP, measures: [Id]}}")
        .exits(0);
  }

  @Test
  void anchorsMergeAndLoopsAreRefused() {
    validate(
            "x-base: &base {file: s.csv, columns: {id: int}}\n"
                + "sources: {a: *base, b: {<<: *base, key: id}}")
        .exits(0, "2 sources");
    validate("sources: &loop {a: *loop}").exits(2, "BAD_YAML");
    StringBuilder bomb = new StringBuilder("x-0: &a0 [x, x, x, x, x, x, x, x]\n");
    IntStream.range(1, 20)
        .forEach(
            i ->
                bomb.append(
                    "x-" + i + ": &a" + i + " [" + ("*a" + (i - 1) + ",").repeat(8) + "x]\n"));
    validate(bomb.toString()).exits(2, "expands to over");
  }

  @Test
  void brokenYamlHasAPlaceAndRepeatsNoSecret() {
    assertThat(
            validate("connections:\n  core: {password: hunter22, url: [}")
                .exits(2, "starloom.yml:2:", "BAD_YAML")
                .said())
        .doesNotContain("hunter22");
  }

  @Test
  void variablesAreFilledInAndSecretOnesHidden() {
    String project =
        "sources: {s: {file: s.csv, columns: {id: int}}}\n"
            + "facts: {f: {from: s, derive: {x: \"'${API_TOKEN}'\"}, measures: x}}";
    validate(project).exits(2, "API_TOKEN is not set");
    warehouse.environment().put("API_TOKEN", "hunter22");
    assertThat(warehouse.command("plan").exits(0, "'***'").said()).doesNotContain("hunter22");
  }

  @Test
  void aFileOrANamePastItsLimitIsRefused() {
    String source =
        "sources: {%s: {file: s.csv, load: full, columns: {%s: int}}}\nfacts: {f: {from: %1$s, measures: %2$s}}";
    validate("# A comment.\n".repeat(650_000)).exits(2, "is over 8 MB");
    validate("x-a: " + "[".repeat(51) + "]".repeat(51)).exits(2, "BAD_YAML", "50");
    validate(source.formatted("s".repeat(54), "c".repeat(63))).exits(0);
    validate(source.formatted("s".repeat(55), "c")).exits(2, "up to 54 bytes");
    validate(source.formatted("s", "c".repeat(64))).exits(2, "63");
  }

  @Test
  void whatWouldTakeEndlessTimeOrStackIsRefused() {
    validate("x-a: " + "a".repeat(1_000_000)).exits(2, " has over 1000000 characters");
    validate("x-a: &a " + "a".repeat(100_000) + "\nx-b: [" + "*a, ".repeat(400) + "]")
        .exits(2, "32000000 characters");
    validate(
            "sources: {d501: {file: s.csv, key: id, columns: {id: int}}}\ndimensions:\n"
                + IntStream.range(0, 501)
                    .mapToObj(i -> "  d%s: {from: d%s, key: id}\n".formatted(i, i + 1))
                    .collect(joining()))
        .exits(2, "Over 500 tables");
  }
}
