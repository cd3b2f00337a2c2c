package dev.starloom.projectfile;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Problems;
import dev.starloom.project.LocalState;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Report;
import dev.starloom.project.yaml.Setting;
import dev.starloom.project.yaml.YamlTree;
import dev.starloom.project.yaml.YamlTree.KeyValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Keeps a clone from speaking for its originals: it goes without the deliveries, alerts and mailed
 * reports that it would share with them. The warehouse says what it is a clone of. A note in the
 * project's local state repeats that, for work that has not opened it, or cannot.
 */
public final class CloneIsolation {
  /** Stands for the project without an environment, among the names of originals. */
  private static final String NO_ENVIRONMENT = ".";

  private CloneIsolation() {}

  public static String nameOf(Project original) {
    return Objects.requireNonNullElse(original.origin().environment(), NO_ENVIRONMENT);
  }

  private static Path noteOf(Project project) {
    return LocalState.file(project.folder(), "clone", project.origin().environment());
  }

  /** Notes what the project's warehouse is a clone of, if anything. */
  public static void note(Project project, List<String> originals) {
    Path file = noteOf(project);
    if (originals.equals(read(file))) {
      return;
    }
    if (originals.isEmpty()) {
      delete(file);
    } else {
      LocalState.write(file, String.join("\n", originals));
    }
  }

  private static void delete(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      throw Failure.of(ErrorCode.UNWRITABLE, "Cannot delete " + file + ": " + e.getMessage())
          .causedBy(e);
    }
  }

  private static List<String> read(Path file) {
    try {
      return Files.exists(file) ? Files.readAllLines(file) : List.of();
    } catch (IOException e) {
      throw Failure.of(ErrorCode.UNREADABLE, "Cannot read " + file + ": " + e.getMessage())
          .causedBy(e);
    }
  }

  /** The project without what it may not do, by the note as it is now. */
  public static Project apply(Project project) {
    List<String> originals = read(noteOf(project));
    if (originals.isEmpty()) {
      return project;
    }
    List<KeyValue> written = SectionMerger.of(project.origin().texts(), new Problems());
    // Values are equal only if they are written in the same place.
    Set<YamlTree> theirs =
        originals.stream()
            .flatMap(original -> settingsOf(written, original).stream())
            .map(KeyValue::value)
            .collect(Collectors.toSet());
    Definition kept = project.definition();
    for (KeyValue entry : settingsOf(written, nameOf(project))) {
      String key = entry.key().value().toLowerCase(Locale.ROOT);
      if (theirs.contains(entry.value())) {
        kept =
            switch (key) {
              case "publish", "alerts" -> Setting.with(kept, key, null);
              case "mail" -> withoutMailedReports(kept);
              default -> kept;
            };
      }
    }
    return project.with(kept);
  }

  private static List<KeyValue> settingsOf(List<KeyValue> written, String environment) {
    try {
      return EnvironmentOverlay.apply(
          written, environment.equals(NO_ENVIRONMENT) ? null : environment, new Problems());
    } catch (Failure noLongerThere) {
      return written;
    }
  }

  private static Definition withoutMailedReports(Definition definition) {
    Map<String, Report> reports = new LinkedHashMap<>(definition.reports());
    reports.replaceAll((name, report) -> Setting.with(report, "email", List.of()));
    return Setting.with(definition, "reports", reports);
  }
}
