package dev.starloom.init;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Problem;
import dev.starloom.project.Project;
import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.spec.Remote;
import dev.starloom.project.yaml.Secrets;
import dev.starloom.project.yaml.Variables;
import dev.starloom.source.store.FilePattern;
import dev.starloom.source.store.FileStore;
import dev.starloom.source.store.RemoteFolder;
import dev.starloom.source.store.SourceFile;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The URL of files on another machine, and the entry of {@code remotes} that reaches them. */
public final class RemoteDraft {
  private static final String NAME = "files";

  /** The variable that stands for a URL's query, if that holds a secret. */
  private static final String QUERY = "SOURCE_SECRET_QUERY";

  private static final Pattern SECRET_FILE = Pattern.compile("(?<=\\$\\{file:)[^}]+");

  private final RemoteUrl url;
  private final String folder;
  private final String name;
  private final Map<String, String> settings = new LinkedHashMap<>();
  private final Map<String, String> environment;

  /**
   * @param stated a remote's settings as a project has them, with points in the names of nested
   *     ones
   */
  public RemoteDraft(
      String text,
      @Nullable String user,
      Map<String, String> stated,
      Map<String, String> environment) {
    this.url =
        RemoteUrl.tryParse(text)
            .orElseThrow(
                () ->
                    badCall(
                        "Give a URL such as s3://bucket/path, sftp://host/path or https://host/path."));
    String path = url.isHttp() ? url.path().replace("%20", " ") : url.path();
    String whole =
        url.origin().replace("://", url.user().isEmpty() ? "://" : "://" + url.user() + "@")
            + (path.isEmpty() ? "/" : path);
    this.folder = new FilePattern(whole).folderName();
    this.name = whole.substring(folder.length());
    this.environment = new HashMap<>(environment);
    this.environment.put(QUERY, url.query());
    if (url.isHttp() && path.matches("/?")) {
      throw noFileNamed();
    }
    if (url.isS3()) {
      takeIfSet("region", "AWS_REGION");
      if (!stated.containsKey("access_key")) {
        takeIfSet("access_key", "AWS_ACCESS_KEY_ID");
        takeIfSet("secret_key", "AWS_SECRET_ACCESS_KEY");
        takeIfSet("session_token", "AWS_SESSION_TOKEN");
      }
    }
    if (user != null) {
      settings.put("user", Variables.escape(user));
    }
    if ((user != null || !url.user().isEmpty()) && !stated.containsKey("private_key")) {
      takeIfSet("password", ProjectDrafter.PASSWORD);
    }
    settings.putAll(stated);
  }

  private void takeIfSet(String setting, String variable) {
    if (!environment.getOrDefault(variable, "").isEmpty()) {
      settings.put(setting, "${" + variable + "}");
    }
  }

  private static Failure noFileNamed() {
    return badCall("A web server has no list of its files. Give the URL of one.");
  }

  private static Failure badCall(String message) {
    return Failure.of(ErrorCode.BAD_CALL, message);
  }

  /** The remote as a run will have it, checked by the same rules. */
  Remote resolve(Path scratch) {
    Map<String, Object> source =
        Map.of("file", folder + "any.csv", "columns", Map.of("any", "text"));
    YamlWriter yaml = new YamlWriter().line(0, "name: trial");
    yaml.block(0, "remotes", Map.of(NAME, entry(path -> path.toAbsolutePath().toString())));
    yaml.block(0, "sources", Map.of("drafted", source));
    Project project;
    try {
      project = TrialReader.parse(yaml, scratch, environment);
    } catch (Failure e) {
      throw new Failure(
          e.problems().stream()
              .map(
                  each ->
                      new Problem(
                          ErrorCode.BAD_CALL,
                          each.message() + " Give each setting as --remote NAME=VALUE."))
              .toList());
    }
    Remote remote = project.definition().remoteOf(url).orElseThrow();
    settings.forEach(
        (setting, value) -> {
          if (remote.secrets().contains(value)) {
            throw badCall(
                "%s is a secret, which is not written to a project. Put it in a variable, and give --remote '%1$s=${NAME}', in single quotes."
                    .formatted(setting));
          }
        });
    return remote;
  }

  /** With each local file that a setting names as {@code written} gives it. */
  private Map<String, Object> entry(Function<Path, String> written) {
    Map<String, Object> entry = new LinkedHashMap<>(Map.of("url", url.origin()));
    Map<String, Map<String, Object>> nested = new HashMap<>();
    settings.forEach(
        (setting, given) -> {
          boolean isPath = setting.matches("certificate|known_hosts") && !given.matches("[~$].*");
          Object value =
              new YamlWriter.Template(
                  isPath
                      ? written.apply(Path.of(given))
                      : SECRET_FILE
                          .matcher(given)
                          .replaceAll(
                              file ->
                                  Matcher.quoteReplacement(written.apply(Path.of(file.group())))));
          String[] names = setting.split("\\.", 2);
          if (names.length > 1) {
            Map<String, Object> inner =
                nested.computeIfAbsent(names[0], unused -> new LinkedHashMap<>());
            inner.put(names[1], value);
            entry.put(names[0], inner);
          } else {
            entry.put(setting, value);
          }
        });
    return entry;
  }

  /** Empty for a public file on the web. */
  DraftSection section(Function<Path, String> written) {
    return new DraftSection(
        "remotes",
        "",
        settings.isEmpty() ? List.of() : List.of(new DraftEntry(NAME, List.of(), entry(written))));
  }

  RemoteFolder filesIn(FileStore remotes) {
    return new RemoteFolder(remotes, folder, query());
  }

  RemoteUrl url() {
    return url;
  }

  /** Whether it is a web URL that ends in a slash, or whose answer passes a test. */
  boolean mayBeApi(FileStore remotes, Predicate<SourceFile> mayBePage) {
    return url.isHttp()
        && (name.isEmpty() || filesIn(remotes).list(name).stream().anyMatch(mayBePage));
  }

  /** The whole URL, for a project. */
  Object writtenUrl() {
    return urlOf(name);
  }

  /** What finds the files in {@link #filesIn}. A name that no file has is a folder's. */
  String patternIn(RemoteFolder files) {
    if (url.isHttp() && name.isEmpty()) {
      throw noFileNamed();
    }
    String pattern =
        name.isEmpty()
            ? "**/*"
            : FilePattern.hasWildcard(name) || !files.list(name).isEmpty() ? name : name + "/**/*";
    if (files.list(pattern).isEmpty()) {
      throw Failure.of(ErrorCode.NOTHING_FOUND, "There is no file at or under " + url + ".");
    }
    return pattern;
  }

  private String query() {
    return url.query().isEmpty() ? "" : "?" + url.query();
  }

  /** Those of the URL. */
  List<String> secrets() {
    return Secrets.inQuery(folder + query());
  }

  /** A source's {@code file}, for a path in {@link #filesIn}. */
  Object urlOf(String path) {
    return secrets().isEmpty()
        ? folder + path + query()
        : new YamlWriter.Template(Variables.escape(folder + path) + "?${" + QUERY + "}");
  }

  List<String> warnings() {
    return secrets().isEmpty()
        ? List.of()
        : List.of("The URL holds a secret. A run takes all that follows its ? from " + QUERY + ".");
  }
}
