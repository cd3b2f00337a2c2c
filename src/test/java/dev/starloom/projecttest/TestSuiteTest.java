package dev.starloom.projecttest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Document;

class TestSuiteTest {
  /** Its files, databases and secrets do not exist, and so cannot be what a test reads. */
  private static final String PROJECT =
      """
      connections:
        shop: {url: "jdbc:sqlite:absent/shop.db", password: "${UNSET_PASSWORD}"}
      sources:
        people: {connection: shop, table: people, key: [id], types: {zip: text}}
        untested: {connection: shop, table: untested, key: [id]}
        sales:
          file: in/sales_*.csv
          load: delta
          date_format: dd/MM/yyyy
          decimal: ","
          max_rejects: 1
          columns: {person: int, day: date, amount: "decimal(9,2)"}
        prices:
          file: in/prices_*.csv
          load: delta
          key: [item]
          changed_at_in_name: yyyyMMdd
          columns: {item: text, price: int}
        tags: {file: tags.csv, load: full, columns: {tag: text}}
      dimensions:
        dim_person: {from: people, key: [id], type1: [zip], type2: [city]}
        dim_untested: {from: untested, key: [id], type1: [anything]}
        dim_price: {from: prices, key: [item], type2: [price]}
      facts:
        fact_sale: {from: sales, time: day, references: {person: {dimension: dim_person, by: [person]}}, measures: [amount]}
        fact_tag: {from: tags, attributes: [tag]}
      cubes:
        Sales:
          measures: {Amount: {fact: fact_sale, sum: amount}, Mean: {fact: fact_sale, avg: amount}}
          dimensions: {Person: {role: person, hierarchies: {Place: {City: city}}}}
      checks:
        no_bad_tag: {no_rows: select * from fact_tag where tag = 'bad'}
        not_in_any_test: {no_rows: select * from dim_untested}
      publish: {duckdb: copy.duckdb}
      tests:
        moves:
          steps:
            - as_of: 2024-01-01
              given:
                people: [{id: 1, City: Oslo, zip: 150}]
                sales: [{person: 1, day: 2024-01-02, amount: 1.250}, {person: 1, day: 2024-01-02, amount: 1.25}]
                tags: [{tag: a}, {tag: null}]
                prices: [{item: tea, price: 3}]
              expect: {fact_tag: [{tag: a}, {tag: null}]}
            - as_of: 2024-02-01
              given:
                people: [{id: 1, city: Rome}]
                sales: [{person: 1, day: 03/02/2024, amount: "7,5"}, {person: 2, day: never}]
                prices: [{item: tea, price: 4}]
          expect:
            dim_person: [{id: 1}, {city: Oslo, valid_to: 2024-02-01}]
            dim_price: [{price: 3, valid_to: "2024-02-01 00:00"}, {price: 4}]
            fact_tag: [{tag: a}, {tag: null}]
            fact_sale: [{amount: 1.25}, {amount: 1.25}, {day: 2024-02-03, amount: 7.5, person.city: Rome}]
            starloom.rejects: [{source: sales, column_name: day}]
          cells:
            - {measure: Amount, at: ["[Person].[Place].[Oslo]"], value: 2.5}
            - {measure: Mean, value: 3.3333}
      """;

  private final TestWarehouse warehouse = new TestWarehouse(TestWarehouse.Engine.DUCKDB);

  @AfterEach
  void removeFolder() throws IOException {
    warehouse.close();
  }

  private TestWarehouse.Outcome testWith(String other) {
    return warehouse.project(PROJECT + "  other: " + other).command("test", "other");
  }

  @Test
  void givenRowsAreLoadedWithoutAnySourceOrWarehouse() {
    warehouse.at("${UNSET_URL}").project(PROJECT).command("test").exits(0, "1 of 1 test passed.");
    assertThat(warehouse.folder().toFile().list()).containsExactly("starloom.yml");
  }

  @Test
  void aFailureShowsTheDifferenceAlsoInJUnitXml() throws Exception {
    warehouse.project(
        PROJECT
            + """
              wrong:
                steps: [{given: {tags: [{tag: a}, {tag: a}, {tag: "<b>\\x01"}], sales: [{person: 1, amount: 2}]}}]
                expect: {fact_tag: [{tag: a}, {tag: z}]}
                cells: [{measure: Amount, value: 2.01}, {measure: Mean}]
            """);
    Path file = warehouse.folder().resolve("out/results.xml");
    warehouse
        .command("test", "--junit", file.toString())
        .exits(
            1,
            "failed   wrong  starloom.yml:",
            "expected, not found:  tag = z",
            "found, not expected:  tag = a",
            "Amount is 2.00, not 2.01.",
            "Mean is 2",
            "1 of 2 tests passed.");

    Document xml = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(file.toFile());
    assertThat(xml.getElementsByTagName("testcase").getLength()).isEqualTo(2);
    assertThat(xml.getElementsByTagName("failure").item(0).getTextContent()).contains("tag = <b>");
  }

  @Test
  void aLoadMustFailOnlyWhereTheTestSaysSo() {
    testWith("{steps: [{given: {tags: [{tag: bad}]}, fails: no_bad_tag}]}").exits(0);
    String rejected = "given: {sales: [{day: x}, {day: y}]}";
    testWith("{steps: [{" + rejected + ", fails: TOO_MANY_REJECTS}]}").exits(0);
    testWith("{steps: [{" + rejected + "}], expect: {fact_sale: []}}").exits(1, "step 1 failed");
    testWith("{steps: [{given: {tags: []}, fails: TOO_MANY_REJECTS}]}")
        .exits(1, "but it succeeded");
  }

  @Test
  void aTestThatIsWrittenWronglySaysWhere() {
    testWith("{steps: [{given: {tag: []}}], expect: {fact_tag: []}}")
        .exits(2, "starloom.yml:", "\"tags\"");
    testWith("{steps: [{given: {tags: [{tog: a}]}}], expect: {fact_tag: []}}").exits(2, "\"tog\"");
    testWith("{steps: [{}], expect: {fact_tag: [{tog: a}]}}").exits(2, "no column \"tog\"");
    testWith("{steps: [{given: {tags: []}}]}").exits(2, "would test nothing");
    testWith("{steps: [{}], expect: {dim_untested: []}}").exits(2, "anything", "`types`");
    warehouse.command("test", "mooves").exits(2, "\"moves\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"bank", "betting", "retail", "vault"})
  void anExamplesOwnTestsPass(String example) {
    TestWarehouse.execute(Map.of(), "test", "-p", "examples/" + example).exits(0, "2 of 2 tests");
  }
}
