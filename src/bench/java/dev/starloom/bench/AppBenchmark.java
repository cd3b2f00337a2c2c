package dev.starloom.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.starloom.web.App;
import dev.starloom.web.Chromium;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Times the web app of {@code ./starloom serve} on 20M facts. Arguments: the work folder that
 * {@link CubeBenchmark} has prepared, and the folder with day 2. A third names a walk to take
 * alone; {@code -Dslow=80} lists the clicks of over 80 ms.
 */
public final class AppBenchmark {
  private static final int CLICKS = Integer.getInteger("clicks", 140);
  private static final Duration BETWEEN_CLICKS = Duration.ofMillis(150);
  private static final int READERS = 20;
  private static final List<String> FIELDS =
      List.of(
          "Date.Calendar.Year",
          "Account.Geography.State",
          "Account.Product.Product",
          "Account.Status.Status",
          "Branch.Branch.Branch",
          "Type.Type.Type");

  /** How many fields a walk uses, and which levels it never opens. */
  private enum Walk {
    TWO_FIELDS(2, "State"),
    THREE_FIELDS(3, "State|Month"),
    EVERYTHING(3, "None");

    final int fields;
    final String closed;

    Walk(int fields, String closed) {
      this.fields = fields;
      this.closed = closed;
    }
  }

  /** Clicks a random control and waits for the next frame. */
  private static final String CLICK =
      """
      const [fields, most, closed, kind, pick, done] = arguments;
      const all = (selector) => [...document.querySelectorAll(selector)];
      const adding = (selector) => all(".chip").length >= most ? [] : fields.flatMap((field) =>
        all(`.field[data-field="${field}"]:has(.name[aria-pressed=false]) ${selector}`));
      const kinds = [adding(".name"), adding("[data-key^=across]"), all(".chip button + button"), all(".pivot .opener").filter((each) => !new RegExp(`(${closed})][.]&[^,]*$`).test(each.dataset.key)),
        all(".sorter"), all(".measure .name"), all(".segments button")].filter((each) => each.length);
      const controls = kinds[Math.floor(kind * kinds.length)];
      performance.clearResourceTimings();
      const start = performance.now();
      controls[Math.floor(pick * controls.length)].click();
      const result = document.querySelector(".result");
      new MutationObserver((_, observer) => {
        if (result.ariaBusy) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => done([performance.now() - start,
          performance.getEntriesByType("resource").at(-1).duration, result.querySelector(".notice")?.textContent ?? "", decodeURIComponent(location.hash)])));
      }).observe(result, { attributes: true });
      """;

  private AppBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    Path work = Path.of(arguments[0]).toAbsolutePath();
    Path project = work.resolve("app");
    CubeBenchmark.lay(work.resolve("cube"), Path.of(arguments[1]), project);
    try (ServerProcess server =
        ServerProcess.start(
            new ProcessBuilder("./starloom", "serve", "-p", project.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT))) {
      App.Client client = server.client();
      try (Chromium browser = new Chromium(work)) {
        browser.driver().manage().timeouts().scriptTimeout(Duration.ofMinutes(2));
        browser.driver().get(server.announced("link"));
        browser.sees("main", "The last load");
        String url = server.announced("url");
        Walk first = arguments.length > 2 ? Walk.valueOf(arguments[2]) : Walk.THREE_FIELDS;
        walk(browser, url, "from the first after the start", first, CLICKS, 1);
        if (arguments.length == 2) {
          walk(browser, url, "later", Walk.EVERYTHING, CLICKS / 2, 3);
          largeLevels(client);
          search(client);
          readDuringALoad(client);
          walk(browser, url, "from the first after the load", first, CLICKS, 2);
        }
      }
    }
  }

  private static void walk(
      Chromium browser, String url, String when, Walk walk, int clicks, int seed)
      throws InterruptedException {
    String name = walk + ", " + when;
    List<Double> painted = new ArrayList<>();
    List<Double> answered = new ArrayList<>();
    Random random = new Random(seed);

    browser.driver().get(url + "/#/explore");
    browser.sees(".result", "Choose a field");
    for (int i = 0; i < clicks; i++) {
      Thread.sleep(BETWEEN_CLICKS.toMillis());
      List<?> times =
          (List<?>)
              browser
                  .driver()
                  .executeAsyncScript(
                      CLICK,
                      FIELDS,
                      walk.fields,
                      walk.closed,
                      random.nextDouble(),
                      random.nextDouble());
      assertThat(times.get(2).toString()).isEmpty();
      if (((Number) times.get(1)).doubleValue() > Integer.getInteger("slow", Integer.MAX_VALUE)) {
        System.out.printf("Click %d, %s ms: %s%n", i, times.get(1), times.get(3));
      }
      painted.add(((Number) times.get(0)).doubleValue());
      answered.add(((Number) times.get(1)).doubleValue());
    }

    print("A click, " + name + ": answered", answered);
    print("A click, " + name + ": painted", painted);
  }

  /** Each is asked once, so it reads the members that it needs. */
  private static void largeLevels(App.Client client) {
    BiConsumer<String, String> pivot =
        (name, body) ->
            System.out.printf(
                "%s: %.0f ms%n",
                name,
                millis(
                    () ->
                        client
                            .post("/api/pivot?rows=50&columns=20", "{'pivot': {" + body + "}}")
                            .is(200)));
    pivot.accept("The top 10 of 2M accounts", "'rows': ['Account.Acc Id'], 'top': 10");
    pivot.accept(
        "The first 50 of 2M accounts, by year",
        "'rows': ['Account.Acc Id'], 'columns': ['Date.Calendar']");
    pivot.accept(
        "A state opened into its zip codes",
        "'rows': ['Account.Geography'], 'measures': ['Average'], 'expand': ['[Account].[Geography].[State 1]']");
    String mdx =
        "select [Measures].[Transactions] on 0, TopCount([Account].[Acc Id].[Acc Id].Members, 10, [Measures].[Transactions]) on 1 from Bank";
    System.out.printf(
        "TopCount of 2M accounts in MDX: %.0f ms%n",
        millis(() -> client.post("/api/mdx", "{'mdx': '" + mdx + "'}").is(200)));
  }

  private static void search(App.Client client) {
    Function<Integer, Double> search =
        account ->
            millis(() -> client.get("/api/members?field=Account.Cust%20Name&q=" + account).is(200));
    System.out.printf("The first search of the accounts' names: %.0f ms%n", search.apply(1));
    print("Each later search", new Random(2).ints(30, 1, 2_000_000).boxed().map(search).toList());
  }

  /** Every total must be that of day 1 or of day 2. */
  private static void readDuringALoad(App.Client client) throws InterruptedException {
    // A top N that keeps every member makes each query new, so that none is answered from memory.
    AtomicInteger unique = new AtomicInteger(1000);
    Function<String, String> total =
        field -> {
          JsonNode rows =
              client
                  .post(
                      "/api/pivot?rows=50",
                      "{'pivot': {'rows': ['"
                          + field
                          + "'], 'top': "
                          + unique.incrementAndGet()
                          + "}}")
                  .json()
                  .at("/grid/rows");
          return rows.get(rows.size() - 1).at("/cells/0/text").asText();
        };
    String before = total.apply(FIELDS.get(0));
    Set<String> totals = ConcurrentHashMap.newKeySet();
    Collection<Double> times = new ConcurrentLinkedQueue<>();
    Collection<Throwable> errors = new ConcurrentLinkedQueue<>();
    AtomicBoolean isOver = new AtomicBoolean();
    List<Thread> readers = new ArrayList<>();
    for (int reader = 0; reader < READERS; reader++) {
      Random random = new Random(reader);
      readers.add(
          new Thread(
              () -> {
                while (!isOver.get()) {
                  times.add(
                      millis(
                          () ->
                              totals.add(total.apply(FIELDS.get(random.nextInt(FIELDS.size()))))));
                  if (random.nextInt(10) == 0) {
                    client.get("/api/overview").is(200);
                  }
                  java.util.concurrent.locks.LockSupport.parkNanos(
                      Duration.ofMillis(100).toNanos());
                }
              }));
      readers.get(reader).setUncaughtExceptionHandler((thread, e) -> errors.add(e));
    }
    readers.forEach(Thread::start);
    double load =
        millis(
            () ->
                assertThat(client.await(client.post("/api/runs", "{}")).get("state").asText())
                    .isEqualTo("succeeded"));
    Thread.sleep(1000);
    isOver.set(true);
    for (Thread reader : readers) {
      reader.join();
    }
    System.out.printf(
        "The load took %.1f s; the readers had %d errors%n", load / 1000, errors.size());
    print("A pivot, with " + READERS + " readers during a load", times);
    assertThat(errors).isEmpty();
    assertThat(totals).containsExactlyInAnyOrder(before, total.apply(FIELDS.get(0)));
  }

  private static double millis(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e6;
  }

  private static void print(String name, Collection<Double> times) {
    List<Double> sorted = times.stream().sorted().toList();
    System.out.printf(
        "| %s | %d | %.0f | %.0f | %.0f |%n",
        name,
        sorted.size(),
        sorted.get(sorted.size() / 2),
        sorted.get(sorted.size() * 95 / 100),
        sorted.get(sorted.size() - 1));
  }
}
