package dev.starloom.init;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.starloom.engine.JdbcSession;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.init.profile.ApiSurvey;
import dev.starloom.init.profile.DatabaseFiles;
import dev.starloom.load.Relations;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Database;
import dev.starloom.project.spec.Remote;
import dev.starloom.project.yaml.Secrets;
import dev.starloom.source.database.SourceDatabase;
import dev.starloom.source.remote.Remotes;
import dev.starloom.source.store.FetchedFile;
import dev.starloom.source.store.FileStore;
import dev.starloom.source.store.LocalFileStore;
import dev.starloom.source.store.RemoteFolder;
import dev.starloom.warehouse.Warehouses;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a first project file into a folder. */
public record ProjectDrafter(Warehouses warehouses, Path folder) {
  /** The variable that a drafted connection takes its password from. */
  public static final String PASSWORD = "SOURCE_PASSWORD";

  private static final String PASSWORD_USE = "${" + PASSWORD + "}";

  /** Stands on both sides of a variable's name while the URL around it is quoted. */
  private static final String MARK = "\uE000";

  /**
   * What was drafted.
   *
   * @param otherFiles those under {@code models/}, if the draft is too long for one file
   * @param skipped what was left out, and why
   * @param warnings guesses that must be checked
   * @param report the file that lists all that was left out, if there is one
   * @param needsPassword whether {@link #PASSWORD} must be set for a run
   */
  public record DraftSummary(
      String file,
      List<String> otherFiles,
      List<String> sources,
      List<String> dimensions,
      List<String> facts,
      List<String> bridges,
      List<String> cubes,
      List<String> reports,
      List<String> skipped,
      List<String> warnings,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String report,
      boolean needsPassword) {}

  public ProjectDrafter {
    folder = folder.toAbsolutePath().normalize();
    if (Files.exists(folder.resolve(Project.FILE))) {
      throw Failure.of(
          ErrorCode.FOLDER_TAKEN,
          folder.resolve(Project.FILE)
              + " exists. Name another folder with -p. Nothing was changed.");
    }
  }

  /** From a folder's files, one file, or the file of a SQLite or DuckDB database. */
  public DraftSummary fromFiles(Path data, TableFilter filter) {
    Path absolute = data.toAbsolutePath().normalize();
    if (!Files.exists(absolute)) {
      throw Failure.of(ErrorCode.BAD_CALL, data + " is not a folder, a file or a JDBC URL.");
    }
    boolean isFolder = Files.isDirectory(absolute);
    Optional<String> url = isFolder ? Optional.empty() : DatabaseFiles.urlOf(absolute);
    if (url.isPresent()) {
      return fromDatabase(new Database(url.get(), null, null), filter);
    }
    Path base = isFolder ? absolute : requireNonNull(absolute.getParent());
    String pattern = isFolder ? "**/*" : absolute.getFileName().toString();
    String path = pathTo(base);
    return withReader(
        base,
        null,
        reader ->
            fromStore(
                reader,
                pattern,
                filter,
                file -> path.isEmpty() ? file : path + "/" + file,
                List.of(),
                new DraftLog()));
  }

  /** From the files at or under a URL, or the API whose first page it is. */
  public DraftSummary fromRemote(RemoteDraft origin, TableFilter filter) {
    Secrets secrets = new Secrets();
    origin.secrets().forEach(secrets::add);
    try {
      return warehouses.withScratchDatabase(
          ZoneId.of("UTC"),
          secrets,
          scratch -> {
            Remote remote = origin.resolve(scratch.scratch());
            remote.secrets().forEach(secrets::add);
            try (Remotes remotes =
                    new Remotes(
                        folder, url -> Optional.of(remote), scratch, FetchedFile.Storage.PLAIN);
                JdbcSession session = scratch.newSession()) {
              RemoteFolder files = origin.filesIn(remotes);
              DraftLog log = new DraftLog();
              origin.warnings().forEach(log::warn);
              Optional<ApiSurvey> api =
                  origin.mayBeApi(remotes, ApiSurvey::mayBePage)
                      ? ApiSurvey.of(origin.url(), remotes, scratch, log::warn)
                      : Optional.empty();
              if (api.isPresent()) {
                FileStore pages = api.get().pages(log::warn);
                return fromApi(
                    new TrialReader(folder, pages, null, scratch, session),
                    origin,
                    api.get(),
                    filter,
                    log);
              }
              return fromStore(
                  new TrialReader(folder, files, null, scratch, session),
                  origin.patternIn(files),
                  filter,
                  origin::urlOf,
                  List.of(origin.section(this::pathTo)),
                  log);
            }
          });
    } catch (Failure e) {
      throw e.reworded(secrets::hide);
    }
  }

  /** The reader's one file has the API's first pages. */
  private DraftSummary fromApi(
      TrialReader reader, RemoteDraft origin, ApiSurvey api, TableFilter filter, DraftLog log) {
    log.leaveOut(api.outside(), "in the API's pages, but beside their records.");
    List<DraftSource> sources =
        new ArrayList<>(new FolderDraft(reader, log).draft(reader.files().location(), filter));
    List<DraftSection> model = model(reader, sources, log);
    sources.forEach(
        source ->
            source.useApi(YamlWriter.settings("url", origin.writtenUrl(), "paging", api.paging())));
    return write(List.of(), List.of(origin.section(this::pathTo)), sources, model, log);
  }

  /** {@code written} gives a source's {@code file} for a path in the reader's store. */
  private DraftSummary fromStore(
      TrialReader reader,
      String pattern,
      TableFilter filter,
      Function<String, Object> written,
      List<DraftSection> remotes,
      DraftLog log) {
    List<DraftSource> sources =
        new ArrayList<>(new FolderDraft(reader, log).draft(pattern, filter));
    List<DraftSection> model = model(reader, sources, log);
    sources.forEach(
        source -> source.settings.compute("file", (unused, file) -> written.apply("" + file)));
    return write(List.of(), remotes, sources, model, log);
  }

  /** No password is written to the project, not even one in the URL. */
  public DraftSummary fromDatabase(Database given, TableFilter filter) {
    Matcher file =
        Pattern.compile("(jdbc:(?:sqlite|duckdb):)(?:file:)?([^?;]+)(.*)").matcher(given.url());
    String url =
        file.matches()
            ? file.group(1) + pathTo(Path.of(file.group(2))) + file.group(3)
            : given.url();

    List<String> connection = new ArrayList<>(List.of("url: " + withVariables(url)));
    if (given.user() != null) {
      connection.add("user: " + YamlWriter.text(given.user()));
    }
    if (given.password() != null) {
      connection.add("password: \"" + PASSWORD_USE + "\"");
    }
    // The project's folder may not be there yet.
    Path from = file.matches() ? Path.of("").toAbsolutePath() : folder;
    try (SourceDatabase database =
        new SourceDatabase(
            DatabaseDraft.CONNECTION, given, from, ZoneId.of("UTC"), warehouses.cancellation())) {
      return withReader(
          from,
          given,
          reader -> {
            DraftLog log = new DraftLog();
            List<DraftSource> sources =
                new ArrayList<>(new DatabaseDraft(database, reader, log).draft(filter));
            return write(connection, List.of(), sources, model(reader, sources, log), log);
          });
    } catch (Failure e) {
      throw e.reworded(given.secrets()::hide);
    }
  }

  private DraftSummary withReader(
      Path base, @Nullable Database database, Function<TrialReader, DraftSummary> work) {
    return warehouses.withScratchDatabase(
        ZoneId.of("UTC"),
        database == null ? new Secrets() : database.secrets(),
        scratch -> {
          try (JdbcSession session = scratch.newSession()) {
            return work.apply(
                new TrialReader(base, new LocalFileStore(base), database, scratch, session));
          }
        });
  }

  /** From the project's folder, so that the two can move together. */
  private String pathTo(Path data) {
    Path target = data.toAbsolutePath().normalize();
    // Where a link leads to the project, ".." is the parent of its real folder.
    Path start = target.startsWith(folder) ? folder : realPathOf(folder);
    Path path =
        Objects.equals(start.getRoot(), target.getRoot()) ? start.relativize(target) : target;
    return path.toString().replace(File.separatorChar, '/');
  }

  private static Path realPathOf(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException notThereYet) {
      Path parent = path.getParent();
      return parent == null ? path : realPathOf(parent).resolve(path.getFileName());
    }
  }

  /** A URL as YAML, with a variable for each password, secret and token. */
  static String withVariables(String url) {
    String marked =
        Secrets.replacedInUrl(
            url,
            (setting, value) -> {
              String name = setting.toUpperCase(Locale.ROOT);
              return name.matches(".*(PASSWORD|PWD|SECRET|TOKEN)")
                  ? MARK + (name.equals("PWD") ? PASSWORD : "SOURCE_" + name) + MARK
                  : value;
            });
    return YamlWriter.text(marked).replaceAll(MARK + "(\\w+)" + MARK, "\\${$1}");
  }

  /** Completes the list of sources, and drafts every section that follows them. */
  private static List<DraftSection> model(
      TrialReader reader, List<DraftSource> sources, DraftLog log) {
    if (sources.isEmpty()) {
      throw Failure.of(
          ErrorCode.NOTHING_FOUND,
          Stream.concat(
                  Stream.of("There is no table with rows to draft a source from."),
                  log.leftOut().stream())
              .collect(joining("\n")));
    }
    new KeyGuesser(reader, sources, log).find();
    new ForeignKeyGuesser(reader, sources, log).find();
    sources.forEach(source -> RejectAllowance.settle(source, reader.session(), log));
    StarSchemaDraft star = StarSchemaDraft.of(reader, sources, log);
    List<CubeDrafter.Drafted> cubes = CubeDrafter.allOf(star);
    sources.forEach(DraftSource::dropGivenAway);
    sources.addAll(star.splitSources());
    log.leaveOut(
        sources.stream()
            .flatMap(
                source ->
                    Relations.minus(source.columns.keySet(), source.used).stream()
                        .map(column -> source.name + "." + column))
            .toList(),
        "read, but stored in no dimension or fact.");
    return List.of(
        new DraftSection("views", "", star.views()),
        new DraftSection(
            "dimensions",
            "A change to a type2 column opens a new version of its row; a type1 column is overwritten.",
            star.dimensions().stream().map(DimensionDraft::entry).toList()),
        new DraftSection(
            "facts",
            "Each reference points to its dimension's version at the fact's time.",
            star.facts().stream().map(FactDraft::entry).toList()),
        new DraftSection("bridges", "", star.bridges().stream().map(BridgeDraft::entry).toList()),
        new DraftSection("cubes", "", cubes.stream().map(CubeDrafter.Drafted::entry).toList()),
        new DraftSection("reports", "", cubes.stream().limit(1).map(ReportDrafter::of).toList()));
  }

  private DraftSummary write(
      List<String> connection,
      List<DraftSection> remotes,
      List<DraftSource> sources,
      List<DraftSection> model,
      DraftLog log) {
    List<DraftSection> sections = new ArrayList<>(model);
    sections.add(
        0,
        new DraftSection(
            "sources",
            "With `load: full`, rows that vanish from a source leave its fact too; `delta` would keep them.",
            sources.stream().map(DraftSource::entry).toList()));
    sections.removeIf(section -> section.entries().isEmpty());
    YamlWriter yaml =
        start(
            "A draft by `starloom init`. Types, keys and the star are guesses from today's data: check them.");
    if (!connection.isEmpty()) {
      yaml.line(0, "").line(0, "connections:").line(1, DatabaseDraft.CONNECTION + ":");
      connection.forEach(setting -> yaml.line(2, setting));
    }
    remotes.stream()
        .filter(section -> !section.entries().isEmpty())
        .forEach(section -> section.writeTo(yaml.line(0, "")));
    if (!log.notes().isEmpty() || !log.leftOut().isEmpty()) {
      yaml.line(0, "");
      log.notes().forEach(note -> yaml.comment(0, "Check: " + note));
      log.leftOut().forEach(why -> yaml.comment(0, "Left out: " + why));
    }
    List<String> otherFiles = new ArrayList<>();
    if (sections.stream().mapToLong(section -> section.text().lines().count()).sum()
        <= DraftSection.MOST_LINES_PER_FILE) {
      sections.forEach(section -> section.writeTo(yaml.line(0, "")));
    } else {
      for (DraftSection section : sections) {
        section
            .asFiles()
            .forEach((path, text) -> otherFiles.add(save(freeName(path, ".yml"), text).toString()));
      }
    }
    Function<String, List<String>> namesIn =
        name ->
            sections.stream()
                .filter(section -> section.name().equals(name))
                .flatMap(section -> section.entryNames().stream())
                .toList();
    return new DraftSummary(
        save(Project.FILE, yaml.toString()).toString(),
        otherFiles,
        namesIn.apply("sources"),
        namesIn.apply("dimensions"),
        namesIn.apply("facts"),
        namesIn.apply("bridges"),
        namesIn.apply("cubes"),
        namesIn.apply("reports"),
        log.leftOut(),
        log.warnings(),
        null,
        yaml.toString().contains(PASSWORD_USE));
  }

  /** The start of a project file. */
  public YamlWriter start(String comment) {
    return new YamlWriter()
        .comment(0, comment)
        .line(0, "name: " + YamlWriter.text(String.valueOf(folder.getFileName())))
        .line(
            0, "# timezone: Europe/Berlin # Stored times are wall time there. The default is UTC.");
  }

  /** Writes a new file into the folder. */
  public Path save(String name, String text) {
    Path file = folder.resolve(name);
    try {
      Files.createDirectories(requireNonNull(file.getParent()));
      return Files.writeString(file, text, StandardOpenOption.CREATE_NEW);
    } catch (IOException e) {
      throw Failure.of(ErrorCode.UNWRITABLE, "Cannot write " + file + ": " + e.getMessage())
          .causedBy(e);
    }
  }

  /** The name, with a number after it if the folder has such a file. */
  public String freeName(String stem, String ending) {
    return Stream.iterate(1, number -> number + 1)
        .map(number -> stem + (number == 1 ? "" : "-" + number) + ending)
        .filter(name -> !Files.exists(folder.resolve(name), LinkOption.NOFOLLOW_LINKS))
        .findFirst()
        .orElseThrow();
  }
}
