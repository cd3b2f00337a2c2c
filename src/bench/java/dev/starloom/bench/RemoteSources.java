package dev.starloom.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.starloom.testing.S3Server;
import dev.starloom.testing.SshServer;
import dev.starloom.testing.TestCertificate;
import dev.starloom.testing.WebSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A run that only reads, types and checks a source on a loopback server, beside one that reads the
 * same bytes from disk. It has as many transactions as there are accounts.
 */
final class RemoteSources {
  private static final int SMALL_FILES = 1_000;
  private static final int PAGE = 1_000;

  private RemoteSources() {}

  /** Puts a file of the project's folder on a server. */
  private interface Upload {
    void of(Path file) throws IOException;
  }

  static Map<String, Bench.Case> cases() {
    Map<String, Bench.Case> cases = new LinkedHashMap<>();
    cases.put("s3", shop -> s3(shop, 1));
    cases.put("s3-many", shop -> s3(shop, SMALL_FILES));
    cases.put("sftp", shop -> sftp(shop, 1));
    cases.put("sftp-many", shop -> sftp(shop, SMALL_FILES));
    cases.put("https", RemoteSources::https);
    cases.put("api", RemoteSources::api);
    return cases;
  }

  private static List<String> lines(Workshop shop, String file) throws IOException {
    shop.generate(file, "from (" + shop.bank().history(shop.bank().accounts()) + ")");
    return Files.readAllLines(shop.folder().resolve(file));
  }

  private static void writeFiles(Workshop shop, int count, Upload upload) throws IOException {
    List<String> lines = lines(shop, "all.csv");
    int each = (lines.size() - 2) / count + 1;
    for (int from = 1; from < lines.size(); from += each) {
      List<String> rows = lines.subList(from, Math.min(lines.size(), from + each));
      String name = "in/part-" + from + ".csv";
      shop.write(name, lines.get(0) + "\n" + String.join("\n", rows) + "\n");
      upload.of(shop.folder().resolve(name));
    }
  }

  private static void s3(Workshop shop, int files) throws Exception {
    S3Server store = S3Server.newBucket();
    writeFiles(
        shop, files, file -> store.put("in/" + file.getFileName(), Files.readAllBytes(file)));
    feed(shop, store.remote(), store.url() + "/in/*.csv");
  }

  private static void sftp(Workshop shop, int files) throws Exception {
    SshServer server = SshServer.newFolder();
    writeFiles(
        shop,
        files,
        file ->
            Files.setLastModifiedTime(
                Files.copy(file, server.folder().resolve(file.getFileName())),
                FileTime.from(Instant.parse("2024-01-01T00:00:00Z"))));
    feed(shop, server.remote(), server.url() + "/*.csv");
  }

  private static void https(Workshop shop) throws Exception {
    try (WebSite site = secureSite(shop)) {
      writeFiles(
          shop,
          1,
          file -> {
            byte[] bytes = Files.readAllBytes(file);
            site.serve(call -> call.with("ETag", "\"1\"").answer(200, bytes));
          });
      feed(shop, remoteOf(site), site.url() + "/t.csv");
    }
  }

  private static WebSite secureSite(Workshop shop) throws Exception {
    Path keys = shop.folder().resolve("keys.p12");
    WebSite site = new WebSite(TestCertificate.create(keys));
    shop.write("ca.pem", TestCertificate.pemOf(keys));
    return site;
  }

  private static String remoteOf(WebSite site) {
    return "url: '" + site.url() + "', token: benchmark, certificate: ca.pem";
  }

  private static void feed(Workshop shop, String remote, String url) throws Exception {
    compare(shop, remote, "load: delta, file: in/*.csv", "load: delta, file: '" + url + "'");
    shop.time("a night without a new file", "run", Bank.asOf(1));
  }

  private static void api(Workshop shop) throws Exception {
    List<String> lines = lines(shop, "all.jsonl");
    List<byte[]> pages = new ArrayList<>();
    for (int from = 0; from < lines.size(); from += PAGE) {
      int to = Math.min(lines.size(), from + PAGE);
      pages.add(
          "{\"data\": [%s], \"next\": %s}"
              .formatted(
                  String.join(",", lines.subList(from, to)),
                  to < lines.size() ? pages.size() + 1 : null)
              .getBytes(UTF_8));
    }
    try (WebSite site = secureSite(shop)) {
      site.serve(
          call ->
              call.answer(200, pages.get(Integer.parseInt(call.query().getOrDefault("at", "0")))));
      compare(
          shop,
          remoteOf(site),
          "file: all.jsonl",
          "records: data, api: {url: '%s/t', paging: {by: cursor, parameter: at, next: next}}"
              .formatted(site.url()));
    }
  }

  private static void compare(Workshop shop, String remote, String fromDisk, String fromServer)
      throws Exception {
    read(shop, "from disk", remote, fromDisk);
    shop.store().restore();
    read(shop, "from the server", remote, fromServer);
  }

  private static void read(Workshop shop, String step, String remote, String settings)
      throws Exception {
    shop.project(
        "remotes: {r: {%s}}\nsources: {t: {%s, key: [tran_id], columns: {%s}}}"
            .formatted(remote, settings, Bank.TRANSACTION_COLUMNS));
    shop.load(step, 0);
    shop.expect(
        "select rows_read, rows_rejected from starloom.steps", shop.bank().accounts() + ",0");
  }
}
