package dev.starloom.projectfile;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Problems;
import dev.starloom.project.LocalState;
import dev.starloom.project.Project;
import dev.starloom.project.yaml.YamlTree;
import dev.starloom.project.yaml.YamlTree.Entries;
import dev.starloom.project.yaml.YamlTree.KeyValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a clone from speaking for its original. An environment that holds one goes without the
 * deliveries, alerts and mailed reports that it would share with the one that it was cloned from,
 * whose name a file in the project's local state keeps.
 */
public final class CloneIsolation {
  private CloneIsolation() {}

  private static Path fileOf(Path folder, @Nullable String environment) {
    return LocalState.file(folder, "clone", environment);
  }

  /** It begins first, so that there is no moment at which the clone is there without it. */
  public static <T> T beginFor(Project clone, Project original, Supplier<T> cloning) {
    Path file = fileOf(clone.folder(), clone.origin().environment());
    Optional<String> before = read(file);
    LocalState.write(file, Objects.requireNonNullElse(original.origin().environment(), ""));
    try {
      return cloning.get();
    } catch (RuntimeException e) {
      if (!Failure.of(e).is(ErrorCode.COMMIT_UNKNOWN)) {
        before.ifPresentOrElse(text -> LocalState.write(file, text), () -> delete(file));
      }
      throw e;
    }
  }

  public static <T> T endAfter(Project clone, Supplier<T> cloning) {
    T result = cloning.get();
    delete(fileOf(clone.folder(), clone.origin().environment()));
    return result;
  }

  private static void delete(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      throw Failure.of(ErrorCode.UNWRITABLE, "Cannot delete " + file + ": " + e.getMessage())
          .causedBy(e);
    }
  }

  private static Optional<String> read(Path file) {
    try {
      return Files.exists(file) ? Optional.of(Files.readString(file).strip()) : Optional.empty();
    } catch (IOException e) {
      throw Failure.of(ErrorCode.UNREADABLE, "Cannot read " + file + ": " + e.getMessage())
          .causedBy(e);
    }
  }

  /**
   * An environment's settings, without what it may not do if it holds a clone.
   *
   * @param written the project's settings before any environment's are laid over them
   */
  static List<KeyValue> apply(
      List<KeyValue> settings, List<KeyValue> written, Path folder, @Nullable String environment) {
    String original = read(fileOf(folder, environment)).orElse(null);
    if (original == null) {
      return settings;
    }
    List<KeyValue> ofOriginal = settingsOf(written, original);
    boolean mayMail =
        settings.stream().noneMatch(entry -> is(entry, "mail") && isAmong(entry, ofOriginal));
    List<KeyValue> kept = new ArrayList<>(settings);
    kept.removeIf(
        entry -> (is(entry, "publish") || is(entry, "alerts")) && isAmong(entry, ofOriginal));
    kept.replaceAll(entry -> !mayMail && is(entry, "reports") ? withoutEmail(entry) : entry);
    return kept;
  }

  private static List<KeyValue> settingsOf(List<KeyValue> written, String environment) {
    try {
      return EnvironmentOverlay.apply(
          written, environment.isEmpty() ? null : environment, new Problems());
    } catch (Failure noLongerThere) {
      return written;
    }
  }

  /** Values are equal only if they are written in the same place. */
  private static boolean isAmong(KeyValue entry, List<KeyValue> others) {
    return others.stream().anyMatch(other -> other.value().equals(entry.value()));
  }

  private static KeyValue withoutEmail(KeyValue reports) {
    return withEntries(
        reports,
        entriesOf(reports.value()).stream()
            .map(
                report ->
                    withEntries(
                        report,
                        entriesOf(report.value()).stream()
                            .filter(entry -> !is(entry, "email"))
                            .toList()))
            .toList());
  }

  private static List<KeyValue> entriesOf(YamlTree value) {
    return value instanceof Entries mapping ? mapping.entries() : List.of();
  }

  private static KeyValue withEntries(KeyValue entry, List<KeyValue> entries) {
    return entry.value() instanceof Entries mapping
        ? new KeyValue(entry.key(), new Entries(mapping.location(), entries))
        : entry;
  }

  private static boolean is(KeyValue entry, String key) {
    return entry.key().value().equalsIgnoreCase(key);
  }
}
