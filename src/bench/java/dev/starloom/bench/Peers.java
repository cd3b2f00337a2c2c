package dev.starloom.bench;

import static java.util.stream.Collectors.joining;

import dev.starloom.testing.ServerScript;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/** The same two days in Starloom, in plain SQL and in dbt, in turn. */
record Peers(Workshop shop, @Nullable Path dbt) {
  static final List<String> DAYS = List.of("first load", "night");

  enum Tool {
    STARLOOM("Starloom"),
    PLAIN("plain SQL"),
    DBT("dbt");

    final String label;

    Tool(String label) {
      this.label = label;
    }
  }

  /** What the tools load. */
  interface TwoDays {
    /** Writes the project, and the folders day0, day1, plain and dbt. */
    void write() throws Exception;

    void check(Tool tool, int day) throws Exception;

    /** Work that dbt cannot do itself, which counts as its time. */
    default Timing stageForDbt() throws Exception {
      return Timing.NONE;
    }
  }

  record Step(int day, Tool tool) {
    String label() {
      return DAYS.get(day) + ", " + tool.label;
    }
  }

  /** Shows the times, and returns how many times as long as Starloom each peer took. */
  Map<Step, Double> play(TwoDays days) throws Exception {
    days.write();
    if (shop.isEmbedded()) {
      writeRerunScript();
    }
    if (dbt != null) {
      // dbt keeps its parsed project between runs.
      Timing.of(dbtCommand("parse", 0), shop.output());
    }
    shop.store().save();
    Map<Step, List<Timing>> timings = new LinkedHashMap<>();
    for (int round = 0; round < shop.rounds(); round++) {
      for (Tool tool : tools()) {
        shop.store().restore();
        for (int day = 0; day < DAYS.size(); day++) {
          lay(day);
          Timing staging = tool == Tool.DBT ? days.stageForDbt() : Timing.NONE;
          timings
              .computeIfAbsent(new Step(day, tool), unused -> new ArrayList<>())
              .add(staging.then(Timing.of(command(tool, day), shop.output())));
          days.check(tool, day);
        }
      }
    }
    Map<Step, Double> ratios = new LinkedHashMap<>();
    timings.forEach(
        (step, all) -> {
          Timing median = Timing.median(all);
          if (step.tool() == Tool.STARLOOM) {
            shop.show(step.label(), median);
          } else {
            Timing ours =
                Timing.median(
                    Objects.requireNonNull(timings.get(new Step(step.day(), Tool.STARLOOM))));
            shop.show(step.label() + Workshop.times(median, ours), median);
            ratios.put(step, median.seconds() / ours.seconds());
          }
        });
    return ratios;
  }

  /** The time at which a day's new versions start. */
  static String versionsStart(int day) {
    return day == 0 ? "1900-01-01" : Bank.dateOf(day).toString();
  }

  private List<Tool> tools() {
    return Stream.of(Tool.values())
        .filter(tool -> tool != Tool.PLAIN || shop.isEmbedded())
        .filter(tool -> tool != Tool.DBT || dbt != null)
        .toList();
  }

  private void lay(int day) throws Exception {
    try (Stream<Path> files = Files.list(shop.folder().resolve("day" + day))) {
      for (Path file : files.toList()) {
        Path link = shop.folder().resolve(file.getFileName());
        Files.deleteIfExists(link);
        Files.createLink(link, file);
      }
    }
    if (!shop.isEmbedded()) {
      ServerScript.execute(shop.store().url(), "vacuum analyze", "checkpoint");
    }
  }

  private ProcessBuilder command(Tool tool, int day) throws Exception {
    return switch (tool) {
      case STARLOOM -> shop.command("run", Bank.asOf(day));
      case PLAIN -> plainSql(shop, "plain/files.sql", "plain/day" + day + ".sql");
      case DBT -> dbtCommand(shop.isEmbedded() ? "build" : "snapshot", day);
    };
  }

  /** A process that runs files of SQL on the warehouse. */
  static ProcessBuilder plainSql(Workshop shop, String... files) throws Exception {
    Stream<String> program =
        Stream.of(
            "java",
            "-cp",
            placeOf(PlainSql.class) + File.pathSeparator + placeOf(DuckDBDriver.class),
            PlainSql.class.getName(),
            shop.store().url());
    return new ProcessBuilder(Stream.concat(program, Stream.of(files)).toList())
        .directory(shop.folder().toFile());
  }

  private static Path placeOf(Class<?> type) throws Exception {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  private ProcessBuilder dbtCommand(String task, int day) {
    ProcessBuilder command =
        inFolder(
            "env",
            "VERSIONS_START=" + versionsStart(day),
            Objects.requireNonNull(dbt).toString(),
            task,
            "--project-dir=dbt",
            "--profiles-dir=dbt",
            "--target=" + (shop.isEmbedded() ? "duckdb" : "postgres"));
    if (!shop.isEmbedded()) {
      Properties server = Objects.requireNonNull(Driver.parseURL(shop.store().url(), null));
      Map.of(
              "PGPORT",
              "PGPORT",
              "PGDATABASE",
              "PGDBNAME",
              "PGUSER",
              "user",
              "PGPASSWORD",
              "password")
          .forEach(
              (variable, property) ->
                  command.environment().put(variable, server.getProperty(property)));
    }
    return command;
  }

  private ProcessBuilder inFolder(String... words) {
    return new ProcessBuilder(words).directory(shop.folder().toFile());
  }

  private void writeRerunScript() throws Exception {
    StringBuilder commands = new StringBuilder();
    for (Tool tool : tools()) {
      for (int day = 0; day < DAYS.size(); day++) {
        commands.append(
            "  %s/%d) command=(%s) ;;\n"
                .formatted(
                    tool.name().toLowerCase(Locale.ROOT),
                    day,
                    command(tool, day).command().stream()
                        .map(word -> "'" + word.replace("'", "'\\''") + "'")
                        .collect(joining(" "))));
      }
    }
    shop.write(
        "rerun",
        Files.readString(Workshop.RESOURCES.resolve("rerun")).replace("  # COMMANDS\n", commands));
    Files.setPosixFilePermissions(
        shop.folder().resolve("rerun"), PosixFilePermissions.fromString("rwxr-xr-x"));
  }
}
