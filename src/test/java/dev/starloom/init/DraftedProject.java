package dev.starloom.init;

import static java.util.stream.Collectors.joining;

import dev.starloom.project.spec.Definition;
import dev.starloom.projectfile.ProjectFiles;
import dev.starloom.testing.TestWarehouse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A folder in which a test drafts a project, loads it and looks at the result. */
record DraftedProject(Path folder, Map<String, String> environment) {
  DraftedProject(Path folder) {
    this(folder, new HashMap<>());
  }

  /** A header, and a line for each number from 1. */
  static String lines(String header, int count, IntFunction<String> line) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(line)
        .collect(joining("\n", header + "\n", "\n"));
  }

  TestWarehouse.Outcome starloom(String... arguments) {
    return TestWarehouse.execute(
        environment,
        Stream.concat(Stream.of(arguments), Stream.of("-p", folder.toString()))
            .toArray(String[]::new));
  }

  List<String> rows(String sql) {
    return starloom("sql", "--format", "csv", sql).exits(0).out().lines().skip(1).toList();
  }

  /** The lines of the drafted report, with single blanks between cells. */
  List<String> report() {
    return starloom("report", "overview")
        .exits(0)
        .out()
        .lines()
        .map(line -> line.strip().replaceAll(" +", " "))
        .toList();
  }

  Definition definition() {
    return ProjectFiles.read(folder, environment).definition();
  }

  /** All of its files. */
  String text() {
    try (Stream<Path> files = Files.walk(folder)) {
      StringBuilder text = new StringBuilder();
      for (Path file : files.filter(each -> each.toString().endsWith(".yml")).toList()) {
        text.append(Files.readString(file));
      }
      return text.toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
