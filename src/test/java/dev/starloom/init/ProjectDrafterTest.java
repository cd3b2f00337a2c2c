package dev.starloom.init;

import static dev.starloom.testing.ServerScript.execute;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.source.TestSource;
import dev.starloom.testing.MariaDbServer;
import dev.starloom.testing.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

// The fixtures show their line ends, which a text block would hide.
@SuppressWarnings("StringConcatToTextBlock")
class ProjectDrafterTest {
  @TempDir Path folder;
  private DraftedProject project;

  @BeforeEach
  void start() {
    project = new DraftedProject(folder);
  }

  @Test
  void aFolderBecomesAStarThatLoads() {
    new TestSource(folder)
        .file("Regions.csv", "id,region name\n1,North\n")
        .file(
            "customers.csv",
            "Export of March\n\n"
                + "ID;Name;Zip;Region ID;Since\n"
                + "1;Ann;01234;1;03/02/2024\n"
                + "2;Bo;20095;1;NULL\n")
        .file(
            "in/sales_2024-01-01.csv",
            "sale_id,customer_id,sold,amount\n"
                + "1,1,2024-01-01 10:00:00,\"1,234.50\"\n"
                + "2,2,2024-01-01 11:00:00,2\n")
        .file(
            "in/sales_2024-01-02.csv",
            "sale_id,customer_id,sold,amount\n3,1,2024-01-02 10:00:00,0.25\n4,1\n")
        .file("indexed.csv", "A title,,\nof two lines,,\n,x,y\n0,p,q\n1,r,s\n")
        .file("codes.tsv", "1\ta\n2\tb\n")
        .file("events.jsonl", "{\"n\": 1.5}\n{\"n\": 2, \"On\": true}\n")
        .file("broken.xlsx", "no");

    project
        .starloom("init")
        .exits(0, "dim_customer", "fact_sale", "Left out: Cannot read broken.xlsx");
    project.starloom("run").exits(0);

    assertThat(project.text())
        .contains(
            "in/sales_*.csv",
            "zip: text",
            "{x: text",
            "since is text and not date",
            "max_rejects: 1",
            "header: false",
            "on: boolean");
    assertThat(
            project.rows(
                "select region_name, name, sum(amount) from fact_sale join dim_customer using"
                    + " (customer_sk) join dim_date using (date_sk) group by all order by 2"))
        .containsExactly("North,Ann,1234.75", "North,Bo,2.00");
    project.starloom("init").exits(2, "exists");
  }

  @Test
  void typesAreGuessedFromEveryValue() {
    new TestSource(folder)
        .file(
            "t.csv",
            "id;late_text;late_zero;late_places;owed;large;tiny;seen\n"
                + IntStream.range(0, 200)
                    .mapToObj(id -> id + ";1;1;1;1,5;1;1.5;2024-01-31\n")
                    .collect(joining())
                + "200;x;01;1.125;(1.234,125);123456789;1e-9;2024-01-31 10:00\n");

    project.starloom("init").exits(0);

    assertThat(project.text())
        .contains(
            "late_text: text",
            "late_zero: text",
            "late_places: text",
            "owed: \"decimal(18,3)\"",
            "large: bigint",
            "tiny: double",
            "seen: timestamp",
            "key: [id]");
  }

  @Test
  void noColumnOrFileIsLeftOutWithoutNeedOrWithoutAWord() {
    new TestSource(folder)
        .file("rates.csv", "id,amount,amount %,a b,a-b\n1,2,3,4,5\n")
        .file("events.jsonl", "{\"_id\": 9, \"id\": 1}\n{oops}\n");

    project.starloom("init").exits(0);
    project.starloom("run").exits(0);

    assertThat(project.text()).contains("\"amount %\"", "a-b", "id_2: _id", "max_rejects: 1");
    assertThat(
            project.rows("select amount, e.id from fact_rate, dim_event as e where event_sk > 0"))
        .containsExactly("2,1");
  }

  @ParameterizedTest
  @CsvSource({
    "jdbc:oracle:thin:etl/hunter2@db:1521/x, jdbc:oracle:thin:etl/${SOURCE_PASSWORD}@db:1521/x",
    "jdbc:x://etl:hunter2@db/x, jdbc:x://etl:${SOURCE_PASSWORD}@db/x",
    "jdbc:x://db:1433;user=etl@db;pwd=p@ss;a=b, jdbc:x://db:1433;user=etl@db;pwd=${SOURCE_PASSWORD};a=b",
    "jdbc:x://db/?token=abc&sslkey=k.pem, jdbc:x://db/?token=${SOURCE_TOKEN}&sslkey=k.pem"
  })
  void noSecretOfAUrlIsWritten(String url, String written) {
    assertThat(ProjectDrafter.withVariables(url)).isEqualTo('"' + written + '"');
  }

  @Test
  void foreignKeysMakeTheStarAndNoPasswordIsWritten() throws IOException {
    for (String url :
        List.of(
            PostgresServer.newDatabaseUrl(),
            MariaDbServer.newDatabaseUrl(),
            "jdbc:sqlite:" + folder.resolve("s.db"),
            "jdbc:duckdb:" + folder.resolve("d.db"))) {
      execute(
          url,
          "create table places (code varchar(3) primary key, city text)",
          "create table trips (id int primary key, origin varchar(3), goal varchar(3), day date,"
              + " fare decimal(9,2), foreign key (origin) references places (code), foreign key"
              + " (goal) references places (code))",
          "insert into places values ('OSL', 'Oslo'), ('FCO', 'Rome')",
          "insert into trips values (1, 'OSL', 'FCO', '2024-01-31', 99.5)");
      String password = url.replaceFirst(".*password=", "");
      Files.deleteIfExists(folder.resolve("starloom.yml"));
      Files.deleteIfExists(folder.resolve("warehouse.duckdb"));
      project.environment().clear();

      project.starloom("init", url).exits(0);
      project.environment().put(ProjectDrafter.PASSWORD, password);
      project.starloom("run").exits(0);

      assertThat(
              project.rows(
                  "select city, fare, date_sk from fact_trip join dim_place on place_sk = goal_sk"))
          .containsExactly("Rome,99.50,20240131");
      assertThat(project.text()).doesNotContain(password);
    }
  }
}
