package dev.starloom.project;

import static java.util.Objects.requireNonNull;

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
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads {@code starloom.yml} and the files under {@code models/} into one valid project. */
public final class ProjectFiles {
  /** The variable that names the environment to use. */
  public static final String ENVIRONMENT = "STARLOOM_ENV";

  private static final long LARGEST_FILE = 8L << 20;

  private final Path folder;
  private final Origin origin;
  private final Problems problems = new Problems();

  private ProjectFiles(Path folder, Origin origin) {
    this.folder = folder.toAbsolutePath().normalize();
    this.origin = origin;
  }

  /**
   * Reads a project, or fails with everything that is wrong with it. An environment to which a
   * release was deployed gives that release, whatever the working files say.
   */
  public static Project read(Path folder, Map<String, String> variables) {
    String environment = environmentIn(variables);
    return Optional.ofNullable(environment)
        .flatMap(name -> DeployedFiles.read(folder, name))
        .map(deployed -> readRelease(folder, variables, deployed))
        .orElseGet(() -> readWorkingFiles(folder, variables));
  }

  public static @Nullable String environmentIn(Map<String, String> variables) {
    String name = variables.getOrDefault(ENVIRONMENT, "").strip().toLowerCase(Locale.ROOT);
    if (!name.matches("[\\w-]{0,60}")) {
      throw Failure.ofProject(
          "UNKNOWN_ENVIRONMENT", "\"" + name + "\" is not the name of an environment.");
    }
    return name.isEmpty() ? null : name;
  }

  public static Project readWorkingFiles(Path folder, Map<String, String> variables) {
    ProjectFiles files =
        new ProjectFiles(folder, new Origin(environmentIn(variables), null, new TreeMap<>()));
    if (!Files.isRegularFile(files.folder.resolve(Project.FILE))) {
      throw Failure.ofProject(
          "NO_PROJECT",
          "There is no "
              + Project.FILE
              + " in "
              + files.folder
              + ". Name the project's folder with -p, and a deployed release's environment with"
              + " --env; or try `starloom demo`.");
    }
    files
        .files()
        .forEach(file -> files.take(files.nameOf(file), new Location(files.nameOf(file), 1, 1)));
    return files.read(variables);
  }

  /** Reads a release's files. Its data and an embedded warehouse are found from the folder. */
  public static Project readRelease(Path folder, Map<String, String> variables, Origin release) {
    return new ProjectFiles(folder, release).read(variables);
  }

  private Project read(Map<String, String> variables) {
    Secrets secrets = new Secrets();
    Place place = new Place(new Location(Project.FILE, 1, 1));
    List<Entry> written = mergedEntries();
    problems.throwIfAny();
    YamlTree tree =
        new Entries(place.location(), Environments.apply(written, origin.environment(), problems));
    problems.throwIfAny();
    Binder binder = new Binder(new Variables(variables, folder, secrets), problems);
    Optional<Project> project =
        binder
            .bind(Definition.class, tree, place)
            .map(definition -> new Project(folder, definition, place, secrets, origin));
    project.ifPresent(
        bound -> {
          secrets.noteLogin(bound.warehouse());
          bound.definition().connections().values().forEach(secrets::noteLogin);
          secrets.note(bound.alerting().webhook());
          Optional.ofNullable(bound.definition().mail())
              .ifPresent(mail -> secrets.note(mail.password()));
          new Rules(bound, binder.unbound(), problems).check();
          takeQueries(bound);
        });
    problems.throwIfAny();
    return project.orElseThrow();
  }

  /** Now, so that a project stays as it was read while its files are edited. */
  private void takeQueries(Project project) {
    for (View view : project.definition().views().values()) {
      String file = view.sqlFile();
      Location location = project.placeOf(view.name()).at("sql_file").location();
      if (file != null && origin.release() == null) {
        take(file, location);
      } else if (file != null && !origin.texts().containsKey(file)) {
        problems.add(
            "UNREADABLE", location, "Release " + origin.release() + " has no file " + file + ".");
      }
    }
  }

  private void take(String name, Location blamed) {
    text(folder.resolve(name), blamed, problems).ifPresent(text -> origin.texts().put(name, text));
  }

  private String nameOf(Path file) {
    return folder.relativize(file).toString().replace('\\', '/');
  }

  /** The YAML files among a project's, the main one first. */
  static List<String> yamlIn(Map<String, String> texts) {
    return Stream.concat(
            Stream.of(Project.FILE),
            texts.keySet().stream().filter(name -> name.matches("(?i)models/.*\\.ya?ml")).sorted())
        .filter(texts::containsKey)
        .toList();
  }

  /** The top-level entries of all files; a section that several files have is joined. */
  private List<Entry> mergedEntries() {
    return joined(
        yamlIn(origin.texts()).stream()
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

  private List<Entry> entriesOf(String file) {
    YamlTree tree =
        YamlTree.parse(file, requireNonNull(origin.texts().get(file)), problems).orElse(null);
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
  private static Optional<String> text(Path file, Location blamed, Problems problems) {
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
