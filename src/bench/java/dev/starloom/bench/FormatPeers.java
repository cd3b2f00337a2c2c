package dev.starloom.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * A run that stages one file, beside a program that has DuckDB's own reader store it without
 * checks. There are as many transactions as accounts.
 */
final class FormatPeers {
  private static final String TYPES =
      "{tran_id: 'bigint', acc_id: 'bigint', br_id: 'text', txn_type: 'text', dot: 'timestamp', txn_amt: 'decimal(14,2)'}";
  private static final String[] LINES = {
    "format csv", "header false", "quote ''", "delimiter '\t'"
  };

  private FormatPeers() {}

  static Map<String, Bench.Case> cases() {
    Map<String, Bench.Case> cases = new TreeMap<>();
    cases.put("json", FormatPeers::json);
    cases.put("xml", FormatPeers::xml);
    cases.put("fixed", FormatPeers::fixed);
    cases.put("zip", FormatPeers::zip);
    cases.put("partitions", FormatPeers::partitions);
    cases.put("two-rows", FormatPeers::twoRows);
    return cases;
  }

  private static String rows(Workshop shop) {
    return "(" + shop.bank().history(shop.bank().accounts()) + ")";
  }

  /** A file of a line for each row, between two texts. */
  private static void write(Workshop shop, String file, String head, String line, String tail)
      throws IOException {
    shop.generate("lines", "select " + line + " from " + rows(shop), LINES);
    try (OutputStream out = Files.newOutputStream(shop.folder().resolve(file))) {
      out.write(head.getBytes(UTF_8));
      Files.copy(shop.folder().resolve("lines"), out);
      out.write(tail.getBytes(UTF_8));
    }
  }

  private static void json(Workshop shop) throws Exception {
    shop.generate(
        "t.json",
        "select tran_id, {id: acc_id, branch: br_id} as account, txn_type, dot, txn_amt from "
            + rows(shop),
        "array true");
    compare(
        shop,
        "file: t.json, paths: {acc_id: account.id, br_id: account.branch}",
        """
        select tran_id, account.id as acc_id, account.branch as br_id, txn_type, dot, txn_amt
        from read_json('t.json', format = 'array', columns = {tran_id: 'bigint', txn_type: 'text',
          account: 'struct(id bigint, branch text)', dot: 'timestamp', txn_amt: 'decimal(14,2)'})
        """);
  }

  /** DuckDB has no reader of XML, so it takes each line apart by a regular expression. */
  private static void xml(Workshop shop) throws Exception {
    String element =
        "<t id=\"@\"><account><id>@</id><branch>@</branch></account><txn_type>@</txn_type><dot>@</dot><txn_amt>@</txn_amt></t>";
    write(
        shop,
        "t.xml",
        "<all>\n",
        "format('%s', tran_id, acc_id, br_id, txn_type, dot::text, txn_amt::text)"
            .formatted(element.replace("@", "{}")),
        "</all>\n");
    compare(
        shop,
        "file: t.xml, records: all/t, paths: {tran_id: '@id', acc_id: account/id, br_id: account/branch}",
        """
        select r.a::bigint as tran_id, r.b::bigint as acc_id, r.c, r.d, r.e::timestamp as dot, r.f::decimal(14,2) as txn_amt
        from (select regexp_extract(line, '%s', ['a', 'b', 'c', 'd', 'e', 'f']) as r from %s where line like '<t %%')
        """
            .formatted(element.replace("@", "([^<\"]*)"), linesOf("t.xml")));
  }

  private static String linesOf(String file) {
    return "read_csv('%s', header = false, auto_detect = false, quote = '', delim = '\t', columns = {line: 'text'})"
        .formatted(file);
  }

  private static void fixed(Workshop shop) throws Exception {
    write(
        shop,
        "t.dat",
        "",
        "format('{:>10}{:>10}{:<5}{:<5}{}{:>12}', tran_id, acc_id, br_id, txn_type, dot::text, txn_amt::text)",
        "");
    compare(
        shop,
        "file: t.dat, format: fixed, positions: {tran_id: 1-10, acc_id: 11-20, br_id: 21-25, txn_type: 26-30, dot: 31-49, txn_amt: 50-61}",
        "select line[1:10]::bigint as tran_id, line[11:20]::bigint as acc_id, trim(line[21:25]), trim(line[26:30]),"
            + " line[31:49]::timestamp as dot, line[50:61]::decimal(14,2) as txn_amt from "
            + linesOf("t.dat"));
  }

  /** DuckDB has no reader of zip archives, so it gets the same bytes gzipped. */
  private static void zip(Workshop shop) throws Exception {
    shop.generate("t.csv", "from " + rows(shop));
    shop.generate("t.csv.gz", "from " + rows(shop));
    try (ZipOutputStream out =
        new ZipOutputStream(
            new BufferedOutputStream(Files.newOutputStream(shop.folder().resolve("t.zip"))))) {
      out.putNextEntry(new ZipEntry("t.csv"));
      Files.copy(shop.folder().resolve("t.csv"), out);
    }
    compare(shop, "file: t.zip/t.csv", "from read_csv('t.csv.gz', columns = " + TYPES + ")");
  }

  private static void partitions(Workshop shop) throws Exception {
    shop.generate("t", "from " + rows(shop), "format parquet", "partition_by (br_id)");
    compare(
        shop,
        "file: 't/*/*.parquet'",
        "from read_parquet('t/*/*.parquet', hive_partitioning = true)");
  }

  private static void twoRows(Workshop shop) throws Exception {
    write(
        shop,
        "t.csv",
        "Tran,Acc,Br,Txn,,\nId,Id,Id,Type,Dot,Amt\n",
        "concat_ws(',', tran_id, acc_id, br_id, txn_type, dot, txn_amt)",
        "");
    compare(
        shop,
        "file: t.csv",
        "from read_csv('t.csv', skip = 2, header = false, auto_detect = false, columns = "
            + TYPES
            + ")");
  }

  private static void compare(Workshop shop, String settings, String duckDbQuery) throws Exception {
    String totals = "select count(*), sum(tran_id), sum(acc_id), max(dot), sum(txn_amt) from ";
    shop.project(
        "sources: {t: {%s, key: [tran_id], stage: keep, columns: {%s}}}"
            .formatted(settings, Bank.TRANSACTION_COLUMNS));
    Timing ours = shop.load("Starloom", 0);
    List<String> loaded = shop.read(totals + "stage.t");
    assertThat(loaded.get(0)).isEqualTo(Long.toString(shop.bank().accounts()));

    shop.write("plain.sql", "create table plain as " + duckDbQuery);
    List<Timing> all = new ArrayList<>();
    while (all.size() < shop.rounds()) {
      shop.store().restore();
      all.add(Timing.of(Peers.plainSql(shop, "plain.sql"), shop.output()));
    }
    assertThat(shop.read(totals + "plain")).isEqualTo(loaded);
    shop.show("DuckDB" + Workshop.times(Timing.median(all), ours), Timing.median(all));
  }
}
