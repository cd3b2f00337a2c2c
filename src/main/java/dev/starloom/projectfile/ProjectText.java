package dev.starloom.projectfile;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Location;
import dev.starloom.error.Problems;
import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.yaml.Secrets;
import dev.starloom.project.yaml.Variables;
import dev.starloom.project.yaml.YamlParser;
import dev.starloom.project.yaml.YamlTree;
import dev.starloom.project.yaml.YamlTree.Entries;
import dev.starloom.project.yaml.YamlTree.Items;
import dev.starloom.project.yaml.YamlTree.KeyValue;
import dev.starloom.project.yaml.YamlTree.Text;
import dev.starloom.type.ColumnType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A valid project's files as they are written: every environment, and no variable filled in. */
public record ProjectText(Map<String, String> texts) {
  private static final Set<String> WITH_LOGINS =
      Set.of("warehouse", "connections", "remotes", "mail", "alerts", EnvironmentOverlay.SECTION);
  private static final Set<String> SECRET_SETTINGS =
      Set.of(
          "password",
          "mask_secret",
          "webhook",
          "secret_key",
          "session_token",
          "private_key",
          "passphrase",
          "token",
          "client_secret");

  /** Each value by the keys that lead to it. */
  public Map<List<String>, String> settings() {
    Map<List<String>, String> settings = new LinkedHashMap<>();
    leaves().forEach((path, leaf) -> settings.put(path, leaf.value()));
    settings.keySet().removeIf(path -> path.get(0).startsWith("x-"));
    return settings;
  }

  public List<String> environments() {
    return settings().keySet().stream()
        .filter(path -> path.size() > 1 && path.get(0).equals(EnvironmentOverlay.SECTION))
        .map(path -> path.get(1).toLowerCase(Locale.ROOT))
        .distinct()
        .toList();
  }

  /** The variables and secret files that the project needs in an environment, or in none. */
  public Set<String> variablesIn(@Nullable String environment) {
    Set<String> uses = new TreeSet<>();
    Map<List<String>, Text> inForce = new HashMap<>();
    EnvironmentOverlay.apply(SectionMerger.of(texts, new Problems()), environment, new Problems())
        .forEach(entry -> collect(List.of(entry.key().value()), entry.value(), inForce));
    inForce.values().stream()
        .flatMap(leaf -> Variables.USE.matcher(leaf.value()).results())
        .filter(use -> use.group(1).isEmpty())
        .forEach(use -> uses.add(use.group(2)));
    return uses;
  }

  /** Fails with each place where a password, token or webhook is written out. */
  public void requireNoSecrets() {
    Problems problems = new Problems();
    Consumer<Location> refuse =
        location ->
            problems.add(
                ErrorCode.SECRET_IN_FILE,
                location,
                "A secret is written out here, and a release holds none. Write ${NAME} or"
                    + " ${file:PATH} in its place.");
    leaves()
        .forEach(
            (path, leaf) -> {
              boolean isLogin =
                  WITH_LOGINS.contains(path.get(0))
                      || (path.get(0).startsWith("x-") && !isType(leaf.value()));
              boolean isSecret =
                  (isLogin && isSecret(path.get(path.size() - 1), leaf.value()))
                      || isSecretField(path);
              if (!leaf.isNull()
                  && !leaf.value().isEmpty()
                  && ((isSecret && !Variables.isUsedIn(leaf.value()))
                      || ((isLogin || RemoteUrl.isUrl(leaf.value()))
                          && hasSecretUrl(leaf.value())))) {
                refuse.accept(leaf.location());
              }
            });
    // Comments travel too.
    for (String file : SectionMerger.yamlIn(texts)) {
      List<String> lines = requireNonNull(texts.get(file)).lines().toList();
      for (int i = 0; i < lines.size(); i++) {
        int comment = lines.get(i).indexOf('#');
        if (comment >= 0 && hasSecretUrl(lines.get(i).substring(comment))) {
          refuse.accept(new Location(file, i + 1, comment + 1));
        }
      }
    }
    problems.throwIfAny();
  }

  /** A source or a column may be called teams too, but its value is no URL. */
  private static boolean isSecret(String setting, String value) {
    return SECRET_SETTINGS.contains(setting) || (setting.equals("teams") && value.contains("://"));
  }

  /** Such as an API key among a remote's headers. */
  private static boolean isSecretField(List<String> path) {
    return path.size() > 2
        && Set.of("headers", "parameters").contains(path.get(path.size() - 2))
        && (path.contains("remotes") || path.get(path.size() - 3).equals("api"))
        && Secrets.isSecretField(path.get(path.size() - 1));
  }

  /** A shared list of columns may have one called password. */
  private static boolean isType(String value) {
    return value.equalsIgnoreCase(ColumnType.TEXT.toString());
  }

  private static boolean hasSecretUrl(String text) {
    String blanked =
        Variables.USE.matcher(text).replaceAll(use -> use.group(1).isEmpty() ? "\0" : "x");
    return (text.contains("jdbc:") ? Secrets.inUrl(blanked) : Secrets.inQuery(blanked))
        .stream().anyMatch(value -> !value.contains("\0"));
  }

  private Map<List<String>, Text> leaves() {
    Map<List<String>, Text> leaves = new LinkedHashMap<>();
    for (String file : SectionMerger.yamlIn(texts)) {
      YamlParser.parse(file, requireNonNull(texts.get(file)), new Problems())
          .ifPresent(tree -> collect(List.of(), tree, leaves));
    }
    leaves.remove(List.of());
    return leaves;
  }

  private static void collect(List<String> path, YamlTree tree, Map<List<String>, Text> leaves) {
    if (tree instanceof Entries mapping && !mapping.entries().isEmpty()) {
      for (KeyValue entry : mapping.entries()) {
        collect(
            Stream.concat(path.stream(), Stream.of(entry.key().value())).toList(),
            entry.value(),
            leaves);
      }
    } else {
      leaves.put(
          path,
          tree instanceof Text text
              ? text
              : new Text(tree.location(), written(tree), /* isNull= */ false));
    }
  }

  private static String written(YamlTree tree) {
    if (tree instanceof Items list) {
      return list.items().stream().map(ProjectText::written).collect(joining(", ", "[", "]"));
    }
    return tree instanceof Entries mapping
        ? mapping.entries().stream()
            .map(entry -> entry.key().value() + ": " + written(entry.value()))
            .collect(joining(", ", "{", "}"))
        : ((Text) tree).value();
  }
}
