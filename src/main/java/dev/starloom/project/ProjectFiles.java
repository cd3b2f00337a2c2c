package dev.starloom.project;

import dev.starloom.project.YamlTree.Entries;
import dev.starloom.project.YamlTree.Entry;
import dev.starloom.project.YamlTree.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads {@code starloom.yml} and the files under {@code models/} into one valid project. */
public final class ProjectFiles {
  private static final long LARGEST_FILE = 8L << 20;

  private final Path folder;
  private final Problems problems = new Problems();

  private ProjectFiles(Path folder) {
    this.folder = folder;
  }

  /** Reads a project, or fails with everything that is wrong with it. */
  public static Project read(Path folder, Map<String, String> environment) {
    Path home = folder.toAbsolutePath().normalize();
    if (!Files.isRegularFile(home.resolve(Project.FILE))) {
      throw Failure.ofProject(
          "NO_PROJECT",
          "There is no "
              + Project.FILE
              + " in "
              + home
              + ". Name the project's folder with -p, or try `starloom demo`.");
    }
    return new ProjectFiles(home).read(environment);
  }

  private Project read(Map<String, String> environment) {
    Secrets secrets = new Secrets();
    Place place = new Place(new Location(Project.FILE, 1, 1));
    YamlTree tree = new Entries(place.location(), mergedEntries());
    problems.throwIfAny();
    Binder binder = new Binder(new Variables(environment, secrets), problems);
    Optional<Project> project =
        binder
            .bind(Definition.class, tree, place)
            .map(definition -> new Project(folder, definition, place, secrets));
    project.ifPresent(
        bound -> {
          secrets.noteLogin(bound.warehouse());
          bound.definition().connections().values().forEach(secrets::noteLogin);
          new Rules(bound, binder.unbound(), problems).check();
        });
    problems.throwIfAny();
    return project.orElseThrow();
  }

  /** The top-level entries of all files; a section that several files have is joined. */
  private List<Entry> mergedEntries() {
    return joined(
        files().stream()
            .flatMap(file -> entriesOf(file).stream())
            .filter(
                entry ->
                    !entry.key().value().startsWith("x-")
                        && !(entry.value() instanceof Text text && text.isNull()))
            .toList());
  }

  private static List<Entry> joined(List<Entry> entries) {
    List<Entry> merged = new ArrayList<>();
    for (Entry entry : entries) {
      String key = entry.key().value();
      Entry earlier =
          merged.stream().filter(each -> each.key().value().equals(key)).findFirst().orElse(null);
      if (earlier != null
          && earlier.value() instanceof Entries first
          && entry.value() instanceof Entries more) {
        List<Entry> both =
            Stream.concat(first.entries().stream(), more.entries().stream()).toList();
        // The vault has sections of its own.
        merged.set(
            merged.indexOf(earlier),
            new Entry(
                earlier.key(),
                new Entries(first.location(), key.equals("vault") ? joined(both) : both)));
      } else {
        merged.add(entry);
      }
    }
    return merged;
  }

  private List<Entry> entriesOf(Path file) {
    String name = folder.relativize(file).toString().replace('\\', '/');
    YamlTree tree =
        text(file, new Location(name, 1, 1), problems)
            .flatMap(text -> YamlTree.parse(name, text, problems))
            .orElse(null);
    if (tree instanceof Entries mapping) {
      return mapping.entries();
    }
    if (tree != null) {
      problems.add(
          "BAD_VALUE",
          tree.location(),
          "A project file holds settings such as `sources:` and `facts:`.");
    }
    return List.of();
  }

  private List<Path> files() {
    List<Path> files = new ArrayList<>(List.of(folder.resolve(Project.FILE)));
    Path models = folder.resolve("models");
    if (Files.isDirectory(models)) {
      try (Stream<Path> all = Files.walk(models, java.nio.file.FileVisitOption.FOLLOW_LINKS)) {
        all.filter(file -> file.toString().matches("(?i).*\\.ya?ml") && Files.isRegularFile(file))
            .sorted()
            .forEach(files::add);
      } catch (IOException | UncheckedIOException e) {
        throw Failure.ofProject("UNREADABLE", "Cannot list " + models + ": " + e.getMessage())
            .causedBy(e);
      }
    }
    return files;
  }

  /** A project file's text, or nothing after reporting why. */
  public static Optional<String> text(Path file, Location blamed, Problems problems) {
    try {
      if (Files.size(file) <= LARGEST_FILE) {
        return Optional.of(Files.readString(file).replaceFirst("^\uFEFF", ""));
      }
      problems.add(
          "TOO_LARGE",
          blamed,
          file.getFileName() + " is over 8 MB. Split it into files under models/.");
    } catch (CharacterCodingException e) {
      problems.add(
          "UNREADABLE", blamed, file.getFileName() + " is not UTF-8. Save it in that encoding.");
    } catch (NoSuchFileException e) {
      problems.add("UNREADABLE", blamed, "There is no file " + file + ".");
    } catch (IOException e) {
      problems.add("UNREADABLE", blamed, "Cannot read " + file + ": " + e.getMessage());
    }
    return Optional.empty();
  }
}
