package dev.starloom.bench;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A diff against the run that it previews, a clone, and a project's own tests. */
record SafeChanges(Workshop shop) {
  private static final String STAR =
      Bank.STAR
              .replace("load: delta,", "load: delta, stage: keep,")
              .replace(
                  "measures: [txn_amt]",
                  "derive: {fee: txn_amt * 0.02}\n    measures: [txn_amt, fee]")
          + "cubes: {Bank: {facts: [fact_txn]}}\n";

  private static final String TEST =
      """
        a_move_%1$s:
          steps:
            - as_of: 2024-01-01
              given:
                accounts: [{acc_id: %1$s, cust_add: Oslo}]
                transactions: [{tran_id: 1, acc_id: %1$s, dot: 2024-01-01, txn_amt: 100}]
            - as_of: 2024-02-01
              given:
                accounts: [{acc_id: %1$s, cust_add: Rome}]
                transactions: [{tran_id: 2, acc_id: %1$s, dot: 2024-02-02, txn_amt: 200}]
          expect:
            fact_txn: [{fee: 2, account.cust_add: Oslo}, {fee: 4, account.cust_add: Rome}]
      """;

  void diffs() throws Exception {
    shop.project(STAR);
    shop.generateDay(".", 0);
    Timing first = previewed("First load", 0);
    shop.show("First load", first);
    shop.generateDay(".", 1);
    shop.show("Night", previewed("Night", 1));
    shop.project(STAR.replace("0.02}", "0.03}\n    where: txn_type <> 'ATM'"));
    String edit = "An edit that changes or removes every fact";
    shop.show(edit, previewed(edit, 2, "--allow=fact_txn"));

    shop.write(
        "models/dev.yml", "environments: {dev: {warehouse: {url: 'jdbc:duckdb:dev.duckdb'}}}");
    shop.time("Clone to DuckDB", "clone", "--env=dev", "--replace");
  }

  /** Shows the diff's time, and gives that of the run. Only the run's last round stays. */
  private Timing previewed(String step, int day, String... more)
      throws IOException, InterruptedException {
    List<Timing> diffs = new ArrayList<>();
    List<Timing> runs = new ArrayList<>();
    shop.store().save();
    for (int round = 0; round < shop.rounds(); round++) {
      shop.store().restore();
      diffs.add(shop.once(commandOf(day, List.of("plan", "--diff"), more)));
      String diff = Files.readString(shop.output());
      shop.store().restore();
      runs.add(shop.once(commandOf(day, List.of("run"), more)));
      assertThat(diff).contains(shop.ask("select sum(fee) from fact_txn"));
    }
    shop.show(
        step + ", as a diff" + Workshop.times(Timing.median(diffs), Timing.median(runs)),
        Timing.median(diffs));
    return Timing.median(runs);
  }

  private static String[] commandOf(int day, List<String> command, String... more) {
    return Stream.of(command, List.of(Bank.asOf(day)), List.of(more))
        .flatMap(List::stream)
        .toArray(String[]::new);
  }

  void tests() throws Exception {
    shop.project(
        STAR
            + "tests:\n"
            + IntStream.rangeClosed(1, 20).mapToObj(TEST::formatted).collect(joining()));
    shop.time("Twenty tests, each of two loads of a star", "test");
    assertThat(Files.readString(shop.output())).contains("20 of 20 tests passed");
  }
}
