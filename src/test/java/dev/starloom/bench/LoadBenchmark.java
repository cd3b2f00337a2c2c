package dev.starloom.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * Times loads as whole {@code ./starloom} processes. Arguments: a work folder, then scenarios'
 * names (default all). Properties: {@code members}, {@code rounds}, and {@code postgres=true}.
 */
public final class LoadBenchmark {
  private interface Scenario {
    void play(LoadScenarios scenarios) throws IOException;
  }

  private static final Map<String, Scenario> SCENARIOS =
      new TreeMap<>(
          Map.of(
              "dimension", LoadScenarios::dimension,
              "vault", LoadScenarios::vault,
              "half-changed", LoadScenarios::halfChanged,
              "text-keys", LoadScenarios::textKeys,
              "wide", LoadScenarios::wide,
              "late-changes", LoadScenarios::lateChanges,
              "many-versions", LoadScenarios::manyVersions,
              "weekly", LoadScenarios::weekly,
              "many-tables", LoadScenarios::manyTables));

  private LoadBenchmark() {}

  public static void main(String[] arguments) throws IOException {
    Collection<String> names =
        arguments.length > 1 ? List.of(arguments).subList(1, arguments.length) : SCENARIOS.keySet();
    assertThat(SCENARIOS.keySet()).containsAll(names);
    for (String name : names) {
      Path folder = Files.createTempDirectory(Files.createDirectories(Path.of(arguments[0])), name);
      Workshop shop =
          new Workshop(
              folder,
              Integer.getInteger("rounds", 3),
              Boolean.getBoolean("postgres") ? PostgresServer.newDatabaseUrl() : "");
      shop.once("run", "--help");
      SCENARIOS
          .get(name)
          .play(
              new LoadScenarios(
                  shop,
                  Long.getLong("members", 2_000_000),
                  (what, seconds) ->
                      System.out.printf(Locale.ROOT, "| %s | %s | %.2f |%n", name, what, seconds)));
    }
  }
}
