package dev.starloom.bench;

import dev.starloom.testing.ServerScript;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Stages two million transactions from CSV files that are clean, European, faulty, or many. */
public final class CsvBench {
  private static final long ROWS = 2_000_000;
  private static final int FILES = 5_000;
  private static final String SETTINGS =
      "key: [id], columns: {id: bigint, account: bigint, branch: text, kind: text, at_time: timestamp, amount: \"decimal(18,4)\"}";

  private CsvBench() {}

  public static void main(String[] arguments) throws IOException {
    Path folder = Files.createDirectories(Path.of(arguments[0], "many")).getParent();
    String copy = "copy (select * replace (%s) from t) to '" + folder + "/%s.csv' (delimiter '%s')";
    ServerScript.execute(
        "jdbc:duckdb:",
        """
        create table t as
        select i as id, i * 7919 %% 2000000 as account, 'B' || i %% 500 as branch, 'CD' as kind,
          timestamp '2025-01-15' + i * interval 7 second as at_time, (i / 100)::decimal(18,4) as amount
        from range(%d) as r(i)
        """
            .formatted(ROWS),
        copy.formatted("id as id", "clean", ","),
        copy.formatted(
            "strftime(at_time, '%d.%m.%Y %H:%M:%S') as at_time, replace(amount::text, '.', ',') as amount",
            "european", ";"),
        copy.formatted("if(id % 100 = 0, 'n/a', amount::text) as amount", "faulty", ","));
    List<String> lines = Files.readAllLines(folder.resolve("clean.csv"));
    int each = (int) ROWS / FILES;
    for (int i = 0; i < FILES; i++) {
      Files.write(
          folder.resolve("many/" + i + ".csv"),
          Stream.concat(
                  Stream.of(lines.get(0)), lines.subList(1 + i * each, 1 + (i + 1) * each).stream())
              .toList());
    }
    lines.clear();
    for (String file : List.of("clean.csv", "european.csv", "faulty.csv", "many/*.csv")) {
      long rows = file.equals("faulty.csv") ? ROWS - ROWS / 100 : ROWS;
      System.out.printf(
          Locale.ROOT,
          "%s: %.2f s%n",
          file,
          Staging.seconds(folder, "sources: {t: {file: " + file + ", " + SETTINGS + "}}", rows));
    }
  }
}
