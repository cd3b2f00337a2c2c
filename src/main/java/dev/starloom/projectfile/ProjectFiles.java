package dev.starloom.projectfile;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Location;
import dev.starloom.error.LocationTree;
import dev.starloom.error.Problem;
import dev.starloom.error.Problems;
import dev.starloom.project.Project;
import dev.starloom.project.ProjectOrigin;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.View;
import dev.starloom.project.validate.ProjectRules;
import dev.starloom.project.yaml.RecordBinder;
import dev.starloom.project.yaml.Secrets;
import dev.starloom.project.yaml.Variables;
import dev.starloom.project.yaml.YamlTree.Entries;
import dev.starloom.project.yaml.YamlTree.KeyValue;
import dev.starloom.warehouse.Engines;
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
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads {@code starloom.yml} and the files under {@code models/} into one valid project. */
public final class ProjectFiles {
  /** The variable that names the environment to use. */
  public static final String ENVIRONMENT = "STARLOOM_ENV";

  private static final Set<ErrorCode> ABOUT_A_VALUE =
      Set.of(
          ErrorCode.BAD_NAME,
          ErrorCode.BAD_SETTING,
          ErrorCode.BAD_SQL,
          ErrorCode.BAD_VALUE,
          ErrorCode.BAD_YAML);

  private static final long LARGEST_FILE = 8L << 20;

  /** Sections for reporting a failure: those that it needs, then groups that it can do without. */
  private static final List<List<String>> FOR_REPORTING =
      List.of(
          List.of("name", "timezone", "warehouse", "cluster"),
          List.of("alerts", "mail"),
          List.of("schedules"));

  private final Path folder;
  private final ProjectOrigin origin;
  private final Problems problems = new Problems();

  private ProjectFiles(Path folder, ProjectOrigin origin) {
    this.folder = folder.toAbsolutePath().normalize();
    this.origin = origin;
  }

  /**
   * Reads a project, or fails with everything that is wrong with it. An environment to which a
   * release was deployed gives that release, whatever the working files say.
   */
  public static Project read(Path folder, Map<String, String> variables) {
    return inForce(folder, variables).read(variables);
  }

  /** The same for work that reaches no database: if a variable is not set, all stay as written. */
  public static Project readWithoutSecrets(Path folder, Map<String, String> variables) {
    try {
      return read(folder, variables);
    } catch (Failure maybeUnset) {
      return inForce(folder, variables).read(Variables.UNRESOLVED);
    }
  }

  private static ProjectFiles inForce(Path folder, Map<String, String> variables) {
    String environment = environmentIn(variables);
    return Optional.ofNullable(environment)
        .flatMap(name -> DeployedFiles.read(folder, name))
        .map(deployed -> new ProjectFiles(folder, deployed))
        .orElseGet(() -> workingFiles(folder, environment));
  }

  /**
   * Of a project that {@link #read} refuses, as much as it takes to report that: its warehouse and,
   * if they can be read, its alerts and schedules. Nothing in it can be loaded.
   */
  public static Optional<Project> readForReporting(Path folder, Map<String, String> variables) {
    ProjectFiles files = inForce(folder, variables);
    Problems known = new Problems();
    List<KeyValue> settings =
        files.inEnvironment(SectionMerger.of(files.origin.texts(), known), known);
    List<KeyValue> kept = new ArrayList<>();
    Optional<Project> best = Optional.empty();
    for (List<String> group : FOR_REPORTING) {
      List<KeyValue> more =
          settings.stream()
              .filter(entry -> group.contains(entry.key().value().toLowerCase(Locale.ROOT)))
              .toList();
      Problems problems = new Problems();
      Secrets secrets = new Secrets();
      Optional<Project> project =
          files.bind(
              Stream.concat(kept.stream(), more.stream()).toList(),
              new RecordBinder(new Variables(variables, files.folder, secrets), problems),
              secrets);
      if (problems.count() == 0) {
        kept.addAll(more);
        best = project;
      } else if (best.isEmpty()) {
        break;
      }
    }
    return best.map(CloneIsolation::apply);
  }

  public static @Nullable String environmentIn(Map<String, String> variables) {
    String name = variables.getOrDefault(ENVIRONMENT, "").strip().toLowerCase(Locale.ROOT);
    if (!name.matches("[\\w-]{0,60}")) {
      throw Failure.of(
          ErrorCode.UNKNOWN_ENVIRONMENT, "\"" + name + "\" is not the name of an environment.");
    }
    return name.isEmpty() ? null : name;
  }

  /** Checks the working files as far as that needs no variable or secret; those stay as written. */
  public static Project readWorkingFilesUnresolved(Path folder) {
    return workingFiles(folder, null).read(Variables.UNRESOLVED);
  }

  /** The same for a release's files. */
  public static Project readUnresolved(ProjectOrigin release) {
    return new ProjectFiles(Path.of(""), release).read(Variables.UNRESOLVED);
  }

  private static ProjectFiles workingFiles(Path folder, @Nullable String environment) {
    ProjectFiles files =
        new ProjectFiles(folder, new ProjectOrigin(environment, null, new TreeMap<>()));
    if (!Files.isRegularFile(files.folder.resolve(Project.FILE))) {
      throw Failure.of(
          ErrorCode.NO_PROJECT,
          "There is no "
              + Project.FILE
              + " in "
              + files.folder
              + ". Name the project's folder with -p, and a deployed release's environment with"
              + " --env; or try `starloom demo`.");
    }
    files
        .files()
        .forEach(
            file -> files.readFile(files.nameOf(file), new Location(files.nameOf(file), 1, 1)));
    return files;
  }

  /** Reads a release's files. Its data and an embedded warehouse are found from the folder. */
  public static Project readRelease(
      Path folder, Map<String, String> variables, ProjectOrigin release) {
    return new ProjectFiles(folder, release).read(variables);
  }

  private Project read(Map<String, String> variables) {
    return read(new Variables(variables, folder, new Secrets()));
  }

  private Project read(Variables variables) {
    Secrets secrets = variables.equals(Variables.UNRESOLVED) ? new Secrets() : variables.secrets();
    List<KeyValue> written = SectionMerger.of(origin.texts(), problems);
    problems.throwIfAny();
    List<KeyValue> settings = SharedSettings.apply(inEnvironment(written, problems), problems);
    problems.throwIfAny();

    RecordBinder binder = new RecordBinder(variables, problems);
    Optional<Project> project = bind(settings, binder, secrets);
    project.ifPresent(
        bound -> {
          new ProjectRules(bound, binder.unbound(), problems).check();
          new Engines().check(bound, problems);
          readSqlFiles(bound);
        });
    if (project.isPresent() && variables.equals(Variables.UNRESOLVED)) {
      problems.removeIf(this::isOnALineWithAVariable);
    }
    problems.throwIfAny();
    return variables.equals(Variables.UNRESOLVED)
        ? project.orElseThrow()
        : CloneIsolation.apply(project.orElseThrow());
  }

  private List<KeyValue> inEnvironment(List<KeyValue> written, Problems found) {
    return EnvironmentOverlay.apply(written, origin.environment(), found);
  }

  private Optional<Project> bind(List<KeyValue> settings, RecordBinder binder, Secrets secrets) {
    LocationTree place = new LocationTree(new Location(Project.FILE, 1, 1));
    Optional<Project> project =
        binder
            .bind(Definition.class, new Entries(place.location(), settings), place)
            .map(definition -> new Project(folder, definition, place, secrets, origin));
    project.ifPresent(
        bound -> {
          Stream.concat(
                  Stream.of(bound.warehouse()), bound.definition().connections().values().stream())
              .forEach(database -> secrets.addLogin(database.url(), database.password()));
          bound
              .definition()
              .remotes()
              .values()
              .forEach(remote -> remote.secrets().forEach(secrets::add));
          secrets.add(bound.alerting().webhook());
          secrets.add(bound.alerting().teams());
          secrets.add(bound.definition().maskSecret());
          Optional.ofNullable(bound.definition().mail())
              .ifPresent(mail -> secrets.add(mail.password()));
        });
    return project;
  }

  private boolean isOnALineWithAVariable(Problem problem) {
    Location at = problem.location();
    return at != null
        && ABOUT_A_VALUE.contains(problem.code())
        && origin
            .texts()
            .getOrDefault(at.file(), "")
            .lines()
            .skip(at.line() - 1)
            .limit(1)
            .anyMatch(Variables::isUsedIn);
  }

  /** Now, so that a project stays as it was read while its files are edited. */
  private void readSqlFiles(Project project) {
    for (View view : project.definition().views().values()) {
      String file = view.sqlFile();
      Location location = project.placeOf(view.name()).at("sql_file").location();
      if (file != null && origin.release() == null) {
        readFile(file, location);
      } else if (file != null && !origin.texts().containsKey(file)) {
        problems.add(
            ErrorCode.UNREADABLE,
            location,
            "Release " + origin.release() + " has no file " + file + ".");
      }
    }
  }

  private void readFile(String name, Location blamed) {
    text(folder.resolve(name), blamed, problems).ifPresent(text -> origin.texts().put(name, text));
  }

  private String nameOf(Path file) {
    return folder.relativize(file).toString().replace('\\', '/');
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
        throw Failure.of(ErrorCode.UNREADABLE, "Cannot list " + models + ": " + e.getMessage())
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
          ErrorCode.TOO_LARGE,
          blamed,
          file.getFileName() + " is over 8 MB. Split it into files under models/.");
    } catch (CharacterCodingException e) {
      problems.add(
          ErrorCode.UNREADABLE,
          blamed,
          file.getFileName() + " is not UTF-8. Save it in that encoding.");
    } catch (NoSuchFileException e) {
      problems.add(ErrorCode.UNREADABLE, blamed, "There is no file " + file + ".");
    } catch (IOException e) {
      problems.add(ErrorCode.UNREADABLE, blamed, "Cannot read " + file + ": " + e.getMessage());
    }
    return Optional.empty();
  }
}
