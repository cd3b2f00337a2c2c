package dev.starloom.demo;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A project under {@code examples/}, with its data and the questions that show it off. */
@SuppressWarnings("ImmutableEnumChecker") // Generators keep no state between calls.
public enum Example {
  BANK(
      new BankData(),
      "select * from fact_transaction limit 5",
      new Question(
          "The holder of account 1001 moved on the second day. The old address is now history",
          "select acc_id, cust_add, valid_from, valid_to, is_current from dim_account"
              + " where acc_id = 1001 order by valid_from"),
      new Question(
          "Transactions by the region of the branch where they took place",
          "select reg_name, count(*) as transactions, sum(txn_amt) as amount from fact_transaction"
              + " join dim_branch using (branch_sk) group by reg_name order by reg_name")),
  BETTING(
      new BettingData(),
      "select * from dim_player where player_id = 1",
      new Question(
          "Player 1 moved at noon on the second day. Each bet keeps the country of its time",
          "select country, valid_from, count(*) as bets from fact_bet join dim_player"
              + " using (player_sk) where player_id = 1 group by country, valid_from"
              + " order by valid_from"),
      new Question(
          "Bets by the days they took to settle. The row without a number has the open ones",
          "select days_to_settle, count(*) as bets, sum(cash_turnover) as cash_turnover,"
              + " sum(cash_winning) as cash_winning from fact_bet group by 1 order by 1")),
  RETAIL(
      new RetailData(),
      "select count(*), max(cal_dt) from fact_day",
      new Question(
          "The second load renamed product 657768, which opened a version",
          "select prod_key, prod_name, valid_from, valid_to, is_current from dim_product"
              + " where prod_key = 657768 order by valid_from"),
      new Question(
          "Fiscal weeks. Week 201301 starts on 30 December 2012",
          "select yr_wk_num, sum(wk_sales_amt) as sales, sum(eop_stock_on_hand_qty) as end_stock,"
              + " sum(low_stock_times) as low_stock from fact_week group by 1 order by 1")),
  VAULT(
      new VaultData(),
      "select * from customer_then where customer_id = 1",
      new Question(
          "Customer 1 moved. Sunday's full load also found that customer 2 is gone",
          "select customer_id, city, valid_from, valid_to, is_deleted from h_customer join"
              + " s_customer using (customer_hk) where customer_id <= 2 order by 1, 3"),
      new Question(
          "Customers by store, from the star that is built on the vault",
          "select store_name, count(*) as customers from fact_customer_store join dim_store using"
              + " (store_sk) group by 1 order by 1"));

  /** A query, and what its result shows. */
  record Question(String title, String sql) {}

  private final ExampleData data;
  private final String firstQuery;
  private final Question history;
  private final Question totals;

  Example(ExampleData data, String firstQuery, Question history, Question totals) {
    this.data = data;
    this.firstQuery = firstQuery;
    this.history = history;
    this.totals = totals;
  }

  ExampleData data() {
    return data;
  }

  /** A query short enough for a new user to type. */
  public String firstQuery() {
    return firstQuery;
  }

  List<Question> questions() {
    return List.of(history, totals);
  }

  /** Copies the packaged project files, whether they are in a jar or a folder of classes. */
  void writeProject(Path folder) throws IOException {
    Path code;
    try {
      code = Path.of(Example.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IOException(e);
    }
    String packaged = "dev/starloom/demo/" + this;
    if (Files.isDirectory(code)) {
      copyTree(code.resolve(packaged), folder);
    } else {
      try (FileSystem jar = FileSystems.newFileSystem(code)) {
        copyTree(jar.getPath(packaged), folder);
      }
    }
  }

  private static void copyTree(Path from, Path to) throws IOException {
    try (Stream<Path> files = Files.walk(from).filter(Files::isRegularFile)) {
      for (Path file : files.toList()) {
        Path copy = to.resolve(from.relativize(file).toString());
        Files.createDirectories(copy.getParent());
        Files.copy(file, copy);
      }
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
