package dev.starloom.projectfile;

import dev.starloom.error.DidYouMean;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Location;
import dev.starloom.error.LocationTree;
import dev.starloom.error.Problems;
import dev.starloom.project.spec.Environment;
import dev.starloom.project.yaml.RecordBinder;
import dev.starloom.project.yaml.Variables;
import dev.starloom.project.yaml.YamlTree.Entries;
import dev.starloom.project.yaml.YamlTree.KeyValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Lays the chosen environment over the project's settings. That happens before binding, so that
 * only the variables of settings in force have to be set.
 */
final class EnvironmentOverlay {
  static final String SECTION = "environments";
  private static final Set<String> BY_NAME = Set.of("connections", "remotes", "schedules");
  private static final Pattern NAME = Pattern.compile("[\\w-]{1,60}");

  private EnvironmentOverlay() {}

  static List<KeyValue> apply(List<KeyValue> top, @Nullable String chosen, Problems problems) {
    List<KeyValue> declared =
        top.stream()
            .filter(entry -> is(entry, SECTION))
            .flatMap(entry -> inside(entry).stream())
            .toList();
    declared.forEach(environment -> check(environment, problems));
    List<KeyValue> settings = new ArrayList<>(top);
    settings.removeIf(entry -> is(entry, SECTION) && entry.value() instanceof Entries);
    if (chosen == null) {
      return settings;
    }
    List<KeyValue> named = declared.stream().filter(entry -> is(entry, chosen)).toList();
    if (named.isEmpty()) {
      throw Failure.of(
          ErrorCode.UNKNOWN_ENVIRONMENT,
          "The project has no environment \""
              + chosen
              + "\". "
              + DidYouMean.hint(
                  chosen, declared.stream().map(entry -> entry.key().value()).toList()));
    }
    if (named.size() > 1) {
      problems.add(
          ErrorCode.DUPLICATE,
          named.get(1).key().location(),
          "\"" + chosen + "\" is already set at " + named.get(0).key().location() + ".");
    }
    for (KeyValue override : inside(named.get(0))) {
      String key = override.key().value();
      List<KeyValue> kept = new ArrayList<>();
      settings.stream()
          .filter(entry -> is(entry, key))
          .forEach(entry -> kept.addAll(inside(entry)));
      settings.removeIf(entry -> is(entry, key));
      if (BY_NAME.contains(key) && override.value() instanceof Entries own) {
        own.entries().forEach(entry -> kept.removeIf(old -> is(old, entry.key().value())));
        kept.addAll(own.entries());
        settings.add(new KeyValue(override.key(), new Entries(own.location(), kept)));
      } else {
        settings.add(override);
      }
    }
    return settings;
  }

  /** Finds a misspelt key today, and not on the day that its environment is first chosen. */
  private static void check(KeyValue environment, Problems problems) {
    Location location = environment.key().location();
    String name = environment.key().value();
    new RecordBinder(Variables.UNRESOLVED, problems)
        .bind(Environment.class, name, environment.value(), new LocationTree(location));
    if (!NAME.matcher(name).matches()) {
      problems.add(
          ErrorCode.BAD_NAME,
          location,
          "An environment's name has up to 60 letters, digits, dashes and underscores.");
    }
    for (String inputs : List.of("connections", "remotes")) {
      if (inside(environment).stream().anyMatch(entry -> is(entry, inputs))
          && inside(environment).stream().noneMatch(entry -> is(entry, "warehouse"))) {
        problems.add(
            ErrorCode.MISSING_KEY,
            location,
            name
                + " has its own "
                + inputs
                + ", so it needs \"warehouse\": two systems' rows would otherwise meet in one.");
      }
    }
  }

  private static boolean is(KeyValue entry, String key) {
    return entry.key().value().equalsIgnoreCase(key);
  }

  private static List<KeyValue> inside(KeyValue entry) {
    return entry.value() instanceof Entries mapping ? mapping.entries() : List.of();
  }
}
