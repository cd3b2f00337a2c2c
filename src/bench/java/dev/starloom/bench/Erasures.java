package dev.starloom.bench;

import dev.starloom.project.LocalState;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** A first load of customers into a type 2 dimension, then the erasure of 1,000 of them. */
final class Erasures {
  private static final int ERASED = 1_000;

  private Erasures() {}

  static void play(Workshop shop) throws Exception {
    long customers = shop.bank().accounts();
    long step = Math.max(1, customers / ERASED);
    shop.project(
        """
        sources:
          customers:
            file: customers.csv
            key: [id]
            personal: [name, email]
            columns: {id: bigint, name: text, email: text, city: text, segment: text, joined: date}
        dimensions:
          dim_customer:
            from: customers
            key: [id]
            derive: {initial: "left(name, 1)"}
            type2: [name, initial, city, segment]
            type1: [email, joined]
        """);
    shop.generate(
        "customers.csv",
        """
        select i as id, 'Name ' || left(md5(i::text), 10) as name, right(md5(i::text), 12) || '@example.org' as email,
          'City ' || hash(i) %% 900 as city, 'Segment ' || hash(i, 1) %% 5 as segment,
          date '2010-01-01' + (hash(i, 2) %% 5000)::int as joined
        from range(%d) as r(i)
        """
            .formatted(customers));
    shop.generate(
        "keys.csv",
        "select i * %d as id from range(%d) as r(i)".formatted(step, Math.min(ERASED, customers)));
    Timing load = shop.load("first load of " + customers + " customers", 0);
    shop.store().save();
    List<Timing> rounds = new ArrayList<>();
    while (rounds.size() < shop.rounds()) {
      shop.store().restore();
      Files.deleteIfExists(LocalState.file(shop.folder(), "erased-keys", null));
      rounds.add(shop.once("erase", "customers", "--keys", "keys.csv"));
    }
    Timing erase = Timing.median(rounds);
    shop.show("erase " + ERASED + Workshop.times(erase, load), erase);
    shop.expect(
        "select count(*) from dim_customer where customer_sk > 0 and coalesce(name, email, initial) is null",
        Math.min(ERASED, customers));
  }
}
