package dev.starloom.bench;

import dev.starloom.engine.duckdb.DuckInstance;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The benchmark command. Every case checks its result, so a fast wrong answer cannot count. */
@Command(
    name = "scripts/bench",
    description = "Times Starloom on data that it generates, and prints a Markdown table.",
    footer = {
      "%nSuites:",
      "  peers     A first load and a night, against plain SQL and dbt",
      "  kinds     Each kind of table",
      "  shapes    Keys, widths and histories that are hard on a loader",
      "  readers   Each kind of source",
      "  commands  The commands that load nothing",
      "  queries   A cube and a report, through the command line, the API and XMLA",
      "Only when named:",
      "  workloads The same as peers, on a web shop (workloads/shop) and on what each",
      "            seed draws (workloads/seed); then the median and the worst ratio",
      "  formats   JSON, XML, fixed-width, zip, partitions and two-row headers, against DuckDB",
      "  changes   plan --diff against the run, a clone, and twenty of a project's tests",
      "  erase     Erasing 1,000 customers, against their first load",
      "  remote    Files on S3, SFTP and HTTPS, and an API, against the same on disk",
      "  scale     Ten times the facts",
      "  delivery  A first delivery and nights into MySQL, against LOAD DATA and SQL",
      "  spark     A first load and nights on a Spark cluster, against hand-written SQL",
      "  periods   Time measures, conditions, targets and balances, against SQL",
      "  cube      Excel's pivots, against SQL and Mondrian",
      "  cube-sql  SQL on the cube through the SQL port, against a PostgreSQL copy of the star",
      "  bridges   Many-to-many pivots, against SQL",
      "  trees     Parent-child and ragged pivots, against SQL",
      "  grains    A monthly budget by region beside daily facts by branch, against SQL",
      "  sql-port  A million rows through the SQL port, against PostgreSQL",
      "  app       Clicks in a browser"
    })
public final class Bench implements Callable<Integer> {
  /** One timed piece of work, in a folder of its own. */
  interface Case {
    void play(Workshop shop) throws Exception;
  }

  private static final List<String> USUAL =
      List.of("peers", "kinds", "shapes", "readers", "commands", "queries");

  @Parameters(paramLabel = "SUITE[/CASE]", description = "Default: the usual suites.")
  private List<String> chosen = new ArrayList<>();

  @Option(
      names = "--accounts",
      description = "With ten transactions each. Default: ${DEFAULT-VALUE}; 1000 is small.")
  private long accounts = 2_000_000;

  @Option(
      names = "--seeds",
      split = ",",
      paramLabel = "SEED",
      description = "One workload for each. Default: 1 to 10.")
  private List<Integer> seeds = new ArrayList<>(List.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10));

  @Option(
      names = "--size",
      description = "Of a workload: 1 (default) has 6M facts; 0.002 is small.")
  private double size = 1;

  @Option(
      names = "--rounds",
      description = "Runs of each case, whose median is shown. Default: ${DEFAULT-VALUE}.")
  private int rounds = 3;

  @Option(
      names = "--warehouse",
      description = "duckdb (default); or a private postgres, or spark, which has one round.")
  private Store.Engine engine = Store.Engine.DUCKDB;

  @Option(
      names = "--dbt",
      paramLabel = "PATH",
      description = "A dbt that has the warehouse's adapter.")
  private @Nullable Path dbt;

  @Option(
      names = "--starloom",
      paramLabel = "PATH",
      description = "Default: this checkout's launcher.")
  private Path starloom = Path.of("starloom").toAbsolutePath();

  @Option(
      names = "--work",
      paramLabel = "DIR",
      description = "Where the data goes. Default: the temporary folder.")
  private Path work = Path.of(System.getProperty("java.io.tmpdir"));

  @Option(
      names = "--keep",
      paramLabel = "DIR",
      description =
          "Keep each case's data and projects in DIR/bench-CASE, replacing that folder. For peers"
              + " and workloads, it has a script, rerun, that repeats one load.")
  private @Nullable Path keep;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean showsHelp;

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Bench())
            .registerConverter(
                Path.class, Path.of(System.getProperty("caller", "")).toAbsolutePath()::resolve)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    Map<String, Case> all = new LinkedHashMap<>();
    if (engine != Store.Engine.SPARK) {
      all.put("peers", shop -> new Peers(shop, dbt).play(new BankDays(shop)));
    }
    Ratios ratios = new Ratios();
    if (engine == Store.Engine.DUCKDB) {
      Workload.named(seeds, size)
          .forEach(
              (name, workload) ->
                  all.put(
                      "workloads/" + name,
                      shop -> {
                        System.out.printf("| %s | %s | | |%n", shop.name(), workload.description());
                        ratios.add(
                            shop.name(),
                            new Peers(shop, dbt).play(new WorkloadDays(shop, workload)));
                      }));
    }
    TableKinds.cases().forEach((name, each) -> all.put("kinds/" + name, each));
    Shapes.cases().forEach((name, each) -> all.put("shapes/" + name, each));
    SourceKinds.cases().forEach((name, each) -> all.put("readers/" + name, each));
    FormatPeers.cases().forEach((name, each) -> all.put("formats/" + name, each));
    RemoteSources.cases().forEach((name, each) -> all.put("remote/" + name, each));
    all.put("commands", Commands::play);
    all.put("queries", Queries::play);
    all.put("changes/diff", shop -> new SafeChanges(shop).diffs());
    all.put("changes/tests", shop -> new SafeChanges(shop).tests());
    all.put("erase", Erasures::play);
    all.put("scale", Scale::play);
    if (engine == Store.Engine.DUCKDB) {
      all.put("delivery", shop -> new MySqlNights(shop).play());
    }
    all.put("spark", shop -> new SparkNights(shop).play());
    all.put("periods/sales", shop -> new Periods(shop).sales());
    all.put("periods/balances", shop -> new Periods(shop).balances());
    all.put("cube", CubeSuites::pivots);
    all.put("cube-sql", CubeSqlBenchmark::play);
    all.put("bridges", shop -> new JointAccounts(shop).play());
    all.put("trees", shop -> new Trees(shop).play());
    all.put("grains", shop -> new Budgets(shop).play());
    all.put("sql-port", shop -> new StreamedRows(shop).play());
    all.put("app", CubeSuites::app);

    List<String> names = new ArrayList<>();
    for (String wanted : chosen.isEmpty() ? USUAL : chosen) {
      if (!names.addAll(
              all.keySet().stream().filter(name -> (name + "/").startsWith(wanted + "/")).toList())
          && !chosen.isEmpty()) {
        System.err.println("There is no " + wanted + ". There are " + all.keySet() + ".");
        return 2;
      }
    }
    System.out.println("| Case | Step | Seconds | Peak MB |\n|---|---|---|---|");
    for (String name : names) {
      Path folder = newFolder(name);
      try (Store store = engine.newStore(folder.resolve("warehouse.duckdb"))) {
        Workshop shop =
            new Workshop(
                name,
                folder,
                new Bank(accounts),
                engine,
                store,
                starloom,
                engine == Store.Engine.SPARK ? 1 : rounds);
        // The launcher may have to build first.
        shop.once("--version");
        Objects.requireNonNull(all.get(name)).play(shop);
      } finally {
        if (keep == null) {
          DuckInstance.deleteTree(folder);
        }
      }
    }
    ratios.show();
    return 0;
  }

  private Path newFolder(String name) throws IOException {
    if (keep == null) {
      return Files.createTempDirectory(Files.createDirectories(work), "starloom-bench");
    }
    Path folder = keep.resolve("bench-" + name.replace('/', '-'));
    if (Files.exists(folder)) {
      DuckInstance.deleteTree(folder);
    }
    return Files.createDirectories(folder);
  }
}
