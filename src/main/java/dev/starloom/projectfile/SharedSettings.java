package dev.starloom.projectfile;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Location;
import dev.starloom.error.LocationTree;
import dev.starloom.error.Problems;
import dev.starloom.project.spec.Defaults;
import dev.starloom.project.spec.Dimension;
import dev.starloom.project.spec.SourceGroup;
import dev.starloom.project.yaml.RecordBinder;
import dev.starloom.project.yaml.Variables;
import dev.starloom.project.yaml.YamlTree;
import dev.starloom.project.yaml.YamlTree.Entries;
import dev.starloom.project.yaml.YamlTree.Items;
import dev.starloom.project.yaml.YamlTree.KeyValue;
import dev.starloom.project.yaml.YamlTree.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Writes out what a project says once for many entries: its {@code source_groups} and its {@code
 * defaults}. Each setting keeps the place where it is written, so errors point there.
 */
final class SharedSettings {
  static final String DEFAULTS = "defaults";
  private static final String GROUPS = "source_groups";
  private static final String SOURCES = "sources";

  /** What follows a table's schema, quoted or not. */
  private static final Pattern OWN_NAME =
      Pattern.compile("(\"[^\"]*\"|`[^`]*`|\\[[^\\]]*]|[^.]*)$");

  private SharedSettings() {}

  static List<KeyValue> apply(List<KeyValue> top, Problems problems) {
    List<KeyValue> settings = new ArrayList<>(top);
    List<KeyValue> defaults = takeSection(settings, DEFAULTS);
    List<KeyValue> groups = takeSection(settings, GROUPS);
    checkDefaults(defaults, problems);
    List<KeyValue> grouped =
        groups.stream().flatMap(group -> sourcesOf(group, problems).stream()).toList();
    if (!grouped.isEmpty()) {
      Location place = groups.get(0).key().location();
      List<KeyValue> all = new ArrayList<>(takeSection(settings, SOURCES));
      all.addAll(grouped);
      settings.add(new KeyValue(text(place, SOURCES), new Entries(place, all)));
    }
    settings.replaceAll(section -> withDefaults(section, defaults));
    return settings;
  }

  /** A section of another shape stays, for the binder to report. */
  private static List<KeyValue> takeSection(List<KeyValue> settings, String key) {
    List<KeyValue> found =
        settings.stream()
            .filter(entry -> is(entry, key) && entry.value() instanceof Entries)
            .toList();
    settings.removeAll(found);
    return found.stream().flatMap(entry -> inside(entry.value()).stream()).toList();
  }

  /** Once, and also if no entry takes them. They need not be complete. */
  private static void checkDefaults(List<KeyValue> defaults, Problems problems) {
    if (!defaults.isEmpty()) {
      Location place = defaults.get(0).key().location();
      Problems found = new Problems();
      new RecordBinder(Variables.UNRESOLVED, found)
          .bind(Defaults.class, DEFAULTS, new Entries(place, defaults), new LocationTree(place));
      found.removeIf(problem -> problem.code() == ErrorCode.MISSING_KEY);
      found.inOrder().forEach(problems::add);
    }
  }

  private static List<KeyValue> sourcesOf(KeyValue group, Problems problems) {
    Text name = group.key();
    new RecordBinder(Variables.UNRESOLVED, problems)
        .bind(SourceGroup.class, name.value(), group.value(), new LocationTree(name.location()));
    List<KeyValue> settings = inside(group.value());
    String prefix =
        valueOf(settings, "prefix").orElse(null) instanceof Text text ? text.value() : "";
    KeyValue connection =
        new KeyValue(
            text(name.location(), "connection"), valueOf(settings, "connection").orElse(name));
    List<KeyValue> sources = new ArrayList<>();
    for (KeyValue table :
        valueOf(settings, "tables").map(SharedSettings::tablesIn).orElse(List.of())) {
      Location place = table.key().location();
      List<KeyValue> implied = new ArrayList<>(List.of(connection));
      if (Stream.of("query", "procedure")
          .allMatch(key -> valueOf(inside(table.value()), key).isEmpty())) {
        implied.add(new KeyValue(text(place, "table"), table.key()));
      }
      sources.add(
          new KeyValue(
              text(place, prefix + sourceNameOf(table.key().value())),
              filled(filled(table.value(), sectionOf(settings, DEFAULTS)), implied)));
    }
    return sources;
  }

  private static List<KeyValue> tablesIn(YamlTree tables) {
    if (tables instanceof Entries mapping) {
      return mapping.entries();
    }
    return textsIn(tables)
        .map(name -> new KeyValue(name, new Entries(name.location(), List.of())))
        .toList();
  }

  private static String sourceNameOf(String table) {
    Matcher own = OWN_NAME.matcher(table.strip());
    return (own.find() ? own.group() : table)
        .replaceAll("[\"`\\[\\]]", "")
        .replaceAll("[^\\p{L}\\p{N}_]+", "_");
  }

  private static KeyValue withDefaults(KeyValue section, List<KeyValue> defaults) {
    if (defaults.isEmpty() || !(section.value() instanceof Entries entries)) {
      return section;
    }
    List<KeyValue> all = new ArrayList<>();
    for (KeyValue entry : entries.entries()) {
      YamlTree value = entry.value();
      for (String kind : kindsOf(section.key().value(), inside(value))) {
        value = filled(value, sectionOf(defaults, kind));
      }
      all.add(new KeyValue(entry.key(), value));
    }
    return new KeyValue(section.key(), new Entries(entries.location(), all));
  }

  /** The parts of {@link Defaults} that an entry takes, the first of them first. */
  private static List<String> kindsOf(String section, List<KeyValue> entry) {
    return switch (section) {
      case SOURCES ->
          valueOf(entry, "api").isPresent()
              ? List.of(SOURCES)
              : List.of(valueOf(entry, "file").isPresent() ? "files" : "databases", SOURCES);
      case "dimensions" -> valueOf(entry, "from").isPresent() ? List.of(section) : List.of();
      case "facts" -> List.of(section);
      default -> List.of();
    };
  }

  /** An entry with those of the settings that it does not name. A bare key thus turns one off. */
  private static YamlTree filled(YamlTree entry, List<KeyValue> shared) {
    if (!(entry instanceof Entries || (entry instanceof Text text && text.isNull()))) {
      return entry;
    }
    List<KeyValue> own = inside(entry);
    return new Entries(
        entry.location(),
        Stream.concat(
                own.stream(),
                shared.stream()
                    .filter(each -> own.stream().noneMatch(mine -> overrides(mine, each))))
            .toList());
  }

  /** A dimension has one list for all other columns, so its own takes the place of the default. */
  private static boolean overrides(KeyValue own, KeyValue shared) {
    return is(own, shared.key().value())
        || (trackedBy(own).contains(Dimension.OTHERS)
            && trackedBy(shared).equals(List.of(Dimension.OTHERS)));
  }

  private static List<String> trackedBy(KeyValue setting) {
    return setting.key().value().matches("type\\d")
        ? textsIn(setting.value()).map(Text::value).toList()
        : List.of();
  }

  private static Stream<Text> textsIn(YamlTree tree) {
    return (tree instanceof Items list ? list.items() : List.of(tree))
        .stream().filter(Text.class::isInstance).map(Text.class::cast);
  }

  private static List<KeyValue> sectionOf(List<KeyValue> entries, String key) {
    return valueOf(entries, key).map(SharedSettings::inside).orElse(List.of());
  }

  private static Optional<YamlTree> valueOf(List<KeyValue> entries, String key) {
    return entries.stream()
        .filter(entry -> is(entry, key) && !(entry.value() instanceof Text text && text.isNull()))
        .map(KeyValue::value)
        .findFirst();
  }

  private static boolean is(KeyValue entry, String key) {
    return entry.key().value().equals(key);
  }

  private static List<KeyValue> inside(YamlTree tree) {
    return tree instanceof Entries mapping ? mapping.entries() : List.of();
  }

  private static Text text(Location place, String value) {
    return new Text(place, value, /* isNull= */ false);
  }
}
