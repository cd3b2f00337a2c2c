package dev.starloom.load.dimension;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.TestWarehouse;
import java.util.Map;

class SeveralSourcesTest {
  private static final String SOURCES =
      """
      sources:
        crm: {file: crm.csv, key: [email], columns: {id: text, email: text, city: text}}
        erp: {file: "erp/*.csv", load: delta, key: [id], changed_at: upd, deleted_when: town = 'gone',
              columns: {id: int, mail: text, town: text, phone: text, upd: date}}
      """;
  private static final String DIMENSION =
      """
      dimensions:
        dim_c:
          from: {crm: {}, erp: {derive: {email: lower(mail), city: town}}}
          key: [email]
          type2: [city, phone]
      """;
  private static final String CRM = "id,email,city";
  private static final String ERP = "id,mail,town,phone,upd";
  private static final String HISTORY =
      "select email, city, phone, valid_from, is_deleted from dim_c where c_sk > 0 order by 1, 4";

  @OnEveryEngine
  void eachColumnHasTheFirstValueAndAMemberLastsWhileAnySourceHasIt(TestWarehouse warehouse) {
    warehouse
        .project(SOURCES + DIMENSION)
        .file("crm.csv", CRM, "x,a@x,Oslo", "y,b@x,", "z,c@x,Lund")
        .file(
            "erp/1.csv",
            ERP,
            "1,A@x,Bern,11,2024-01-01",
            "2,B@x,Graz,22,2024-01-05",
            "3,,Pisa,33,2024-01-05")
        .load("2024-02-01")
        .exits(0, "1 row of erp skipped for a NULL key");
    warehouse.file("crm.csv", CRM, "y,b@x,", "z,c@x,Lund").load("2024-03-01");
    assertThat(warehouse.counts("dim_c")).as("only that member is read").startsWith("3,0,1,");
    warehouse
        .file("erp/2.csv", ERP, "1,,gone,,2024-03-10", "1,A@x,Bern,12,2024-01-20")
        .load("2024-04-01");

    assertThat(warehouse.rows(HISTORY))
        .containsExactly(
            "a@x,Oslo,,1900-01-01,false",
            "a@x,Oslo,11,2024-01-01,false",
            "a@x,Oslo,12,2024-01-20,false",
            "a@x,Bern,12,2024-03-01,false",
            "a@x,Bern,12,2024-03-10,true",
            "b@x,,,1900-01-01,false",
            "b@x,Graz,22,2024-01-05,false",
            "c@x,Lund,,1900-01-01,false");
    warehouse.assertSound();
  }

  @OnEveryEngine
  void aCrossReferenceGivesTheKeyAndPreferChoosesByColumn(TestWarehouse warehouse) {
    warehouse
        .project(
            SOURCES
                + """
                  xref: {file: xref.csv, key: [id], columns: {id: int, email: text}}
                dimensions:
                  dim_c:
                    from:
                      crm:
                      erp: {lookups: {xref: {by: [id], take: [email], at: current}}, derive: {city: town}}
                    prefer: {city: erp}
                    derive: {city: upper(city)}
                    key: [email]
                    type1: [city, phone]
                """)
        .file("crm.csv", CRM, "x,a@x,Oslo", "y,b@x,Lund")
        .file("erp/1.csv", ERP, "1,,Bern,11,2024-01-01")
        .file("xref.csv", "id,email", "1,a@x")
        .load("2024-02-01");
    String members = "select email, city, phone from dim_c where c_sk > 0 order by 1";
    assertThat(warehouse.rows(members)).containsExactly("a@x,BERN,11", "b@x,LUND,");

    warehouse.file("xref.csv", "id,email", "1,c@x").load("2024-02-15");
    assertThat(warehouse.rows(members)).contains("c@x,BERN,11");
    warehouse.file("xref.csv", "id,email", "1,b@x").load("2024-03-01");
    assertThat(warehouse.rows(members)).containsExactly("a@x,OSLO,", "b@x,BERN,11");
    warehouse.assertSound();
  }

  @OnEveryEngine
  void aSecondSourceLeavesTheHistoryThatOnlyRunsSaw(TestWarehouse warehouse) {
    warehouse
        .project(SOURCES + "dimensions: {dim_c: {from: crm, key: [email], type2: [city]}}")
        .file("erp/1.csv", ERP, "1,A@x,Bern,11,2023-01-01")
        .file("crm.csv", CRM, "x,a@x,Oslo")
        .load("2024-01-01");
    warehouse.file("crm.csv", CRM, "x,a@x,Rome").load("2024-02-01");

    warehouse.project(SOURCES + DIMENSION).run("2024-03-01").exits(2, "--allow");
    warehouse.load("2024-03-01", "--allow", "dim_c");
    warehouse.file("erp/2.csv", ERP, "1,A@x,Bern,12,2024-03-15").load("2024-04-01");

    assertThat(warehouse.rows(HISTORY))
        .containsExactly(
            "a@x,Oslo,,1900-01-01,false",
            "a@x,Rome,,2024-02-01,false",
            "a@x,Rome,11,2024-03-01,false",
            "a@x,Rome,12,2024-03-15,false");
    warehouse.assertSound();
  }

  @OnEveryEngine
  void anotherSourceOfTheSameKeyNeedsNoConsent(TestWarehouse warehouse) {
    String project =
        """
        defaults:
          files: {key: [id], columns: {id: int, city: text}}
          dimensions: {type2: "*"}
        sources: {a: {file: a.csv}, b: {file: b.csv}}
        dimensions: {dim_c: {from: %s, key: [id], type1: "*"}}
        """;
    warehouse
        .project(project.formatted("a"))
        .file("a.csv", "id,city", "1,")
        .file("b.csv", "id,city", "1,Rome", "2,Bern")
        .load("2024-01-01");
    warehouse.project(project.formatted("[a, b]")).load("2024-02-01");

    assertThat(warehouse.rows("select id, city from dim_c where c_sk > 0 order by 1"))
        .containsExactly("1,Rome", "2,Bern");
  }

  @OnEveryEngine
  void sourcesThatDoNotAgreeAreRefusedByName(TestWarehouse warehouse) {
    Map.of(
            DIMENSION.replace("email: lower(mail), ", ""),
            "email, which erp lacks",
            DIMENSION.replace("phone]", "id]"),
            "id as text from crm and as int from erp",
            DIMENSION + "    prefer: {phone: crm}",
            "no such source of phone",
            DIMENSION.replace("crm: {}", "v: {}") + "views: {v: {sql: select 1 as n}}",
            "v must be a source with a key",
            DIMENSION.replace("crm: {}", "crn: {}"),
            "Did you mean \"crm\"")
        .forEach(
            (dimension, complaint) ->
                warehouse.project(SOURCES + dimension).command("validate").exits(2, complaint));
  }
}
