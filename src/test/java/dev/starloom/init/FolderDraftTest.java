package dev.starloom.init;

import static dev.starloom.init.DraftedProject.lines;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.source.TestSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code init} reads files as people save them, and says what it leaves out. */
// The fixtures show their line ends, which a text block would hide.
@SuppressWarnings("StringConcatToTextBlock")
class FolderDraftTest {
  @TempDir Path folder;
  private DraftedProject project;
  private TestSource files;

  @BeforeEach
  void start() {
    project = new DraftedProject(folder);
    files = new TestSource(folder);
  }

  private void draftAndRun(String... said) {
    project.starloom("init").exits(0, said);
    project.starloom("run").exits(0);
  }

  @Test
  void quotingAndEncodingAreFoundAndNoRowIsRejected() throws IOException {
    files
        .file("memos.csv", "id,body\n1,\"say \\\"no\\\", then go\"\n2,plain\n")
        .file("pipes.tsv", "id\tsize\n1\t\"5 inch\n2\tlarge\n3\t7\"\n")
        .file("poems.csv", "id,verse\n1,\"one\ntwo\"\n2,three\n")
        .file(
            "tags.csv",
            "id\ttags\n1\t{\"a\": 1, \"b\": 2, \"c\": 3}\n2\t{\"a\": 1, \"b\": 2, \"c\": 3}\n");
    Files.write(folder.resolve("towns.csv"), "id;town\n1;Malmö\n".getBytes(ISO_8859_1));
    Files.write(folder.resolve("lakes.txt"), "id\tlake\r\n1\tVättern\r\n".getBytes(UTF_16));

    draftAndRun("towns.csv: It is not UTF-8");

    assertThat(project.text()).doesNotContain("max_rejects");
    assertThat(
            project.rows(
                "select (select count(size) from dim_pipe), (select count(verse) from dim_poem), (select count(tags) from dim_tag), (select max(town) from dim_town), (select max(lake) from dim_lake), (select max(body) from dim_memo) = 'say \"no\", then go'"))
        .containsExactly("3,2,2,Malmö,Vättern,true");
  }

  @Test
  void valuesOutsideADocumentsRecordsAreNamed() {
    files
        .file(
            "shops.json",
            "{\n\"meta\": {\"currency\": \"EUR\"}, \"tags\": [\"a\"], \"shops\": [{\"id\": 1}]}")
        .file(
            "farms.xml",
            "<all by='me'><note>a</note><note>b</note><farm id='1'/><farm id='2'/></all>");

    project
        .starloom("init")
        .exits(0, "meta.currency, tags: in shops.json", "all/@by, all/note: in farms.xml");
  }

  @Test
  void listsWithTheSameFieldsGetASourceEach() {
    files.file(
        "orders.json",
        "[{'id': 1, 'lines': [{'sku': 'a', 'units': 1}]}, {'id': 2, 'returns': [{'sku': 'b', 'units': 2}]}]"
            .replace('\'', '"'));

    draftAndRun();

    assertThat(project.text()).contains("not_records: returns", "not_records: lines");
  }

  @Test
  void rowsThatNoQuotingFitsAreNotLetThrough() {
    files.file("memos.csv", "id,body\n1,\"a, b\"\n2,\"c\" d, e\n3,\"f, g\"\n");

    project.starloom("init").exits(0, "No quoting that was tried fits");

    assertThat(project.text()).doesNotContain("max_rejects");
    project.starloom("run").exits(1, "memos.csv:3");
  }

  @Test
  void valuesAreReadAsPeopleWriteThem() {
    files.file(
        "takings.tsv",
        "Seller\tAcme\nFrom\t1 June\n"
            + "sold\tmarket\tamount\tvisitors\tnote\n"
            + "6/14/24\tNA\t$1,200.50\t?\t\t\n"
            + "6/2/24\tEU\t$3.00\t7\t\t\n");

    draftAndRun();

    assertThat(project.rows("select sold, market, amount, visitors from fact_taking order by 1"))
        .containsExactly("2024-06-02,EU,3.00,7", "2024-06-14,NA,1200.50,");
  }

  @Test
  void everyFormatIsDraftedWhateverItsEnding() throws IOException {
    files
        .file(
            "export.dat",
            "{\"orders\": [{\"id\": 1, \"placedOn\": \"2024-01-31\", \"buyer\": {\"city\": \"Oslo\", \"password\": \"x\"},"
                + " \"lines\": [{\"sku\": \"a\", \"amount\": 2.5}, {\"sku\": \"b\", \"amount\": 4}]}]}")
        .file(
            "shops.export",
            "<shops><shop id='1'><name>A</name></shop><shop id='2'><name>B</name></shop></shops>")
        .file(
            "LEDGER",
            "Account  Booked on   Memo         Amount\nA100     2024-01-31  first rent     1.50\nB200     2024-02-01  tea          120.00\n")
        .file("stock/year=2023/part-0.csv", "item,quantity\na,1\na,2\n")
        .file("stock/year=2024/part-7.csv", "item,quantity\na,4\n");
    try (ZipOutputStream zip =
        new ZipOutputStream(Files.newOutputStream(folder.resolve("all.zip")))) {
      zip.putNextEntry(new ZipEntry("brands.csv"));
      zip.write("id,name\n1,Zed\n".getBytes(UTF_8));
    }

    draftAndRun("buyer_password");

    assertThat(
            project.rows(
                "select date_sk, buyer_city, sum(amount) from fact_order_line group by all"))
        .containsExactly("20240131,Oslo,6.50");
    assertThat(project.rows("select memo, amount from fact_ledger order by 2"))
        .containsExactly("first rent,1.50", "tea,120.00");
    assertThat(project.rows("select year, sum(quantity) from fact_stock group by 1 order by 1"))
        .containsExactly("2023,3", "2024,4");
    assertThat(project.rows("select max(s.name), max(b.name) from dim_shop as s, dim_brand as b"))
        .containsExactly("B,Zed");
  }

  @Test
  void whatIsLeftOutIsNamed() {
    files
        .file("shops.csv", "id,name,,hash\n1,a,x,$2b$12$" + "k".repeat(53) + "\n")
        .file("empty.csv", "id,name\n")
        .file("notes.txt", "Ask Ann first.\n")
        .file("logo.png", "\0\1\2");

    project
        .starloom("init")
        .exits(0, "[column 3]", "shops.hash", "empty.csv: no rows", "notes.txt", "logo.png");
  }

  @Test
  void noEventIsLostToAKeyThatRepeats() {
    files
        .file("sales_jan.csv", "id,sold,amount\n1,2024-01-05,1\n2,2024-01-06,2\n")
        .file("sales_feb.csv", "id,sold,amount\n1,2024-02-05,4\n2,2024-02-06,8\n")
        .file(
            "fees.csv",
            lines("fee_id,paid,amount", 200, row -> Math.max(2, row) + ",2024-01-01," + row));

    draftAndRun();

    assertThat(
            project.rows(
                "select sum(amount) from fact_sale union all select sum(amount) from fact_fee order by 1"))
        .containsExactly("15", "20100");
  }
}
