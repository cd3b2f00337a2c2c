package dev.starloom.project.yaml;

import dev.starloom.error.DidYouMean;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.LocationTree;
import dev.starloom.error.Problems;
import dev.starloom.project.yaml.YamlTree.Entries;
import dev.starloom.project.yaml.YamlTree.Items;
import dev.starloom.project.yaml.YamlTree.KeyValue;
import dev.starloom.project.yaml.YamlTree.Text;
import dev.starloom.type.Scalar;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Builds records from YAML by their components. A value that cannot be built is reported and left
 * out, and binding goes on.
 */
public final class RecordBinder {
  private final Variables variables;
  private final Problems problems;
  private final Set<String> unbound = new HashSet<>();

  /** A value to bind, with the key it is written under. */
  private record Slot(String key, YamlTree tree, LocationTree place, Content content) {
    boolean identifiers() {
      return content == Content.IDENTIFIERS;
    }

    boolean isRoot() {
      return content == Content.ROOT;
    }
  }

  private enum Content {
    /** The whole document, which is built in spite of errors so that later checks can run. */
    ROOT,
    /** Names, which are folded to lower case. */
    IDENTIFIERS,
    OTHER;

    static Content of(Setting setting) {
      return setting.holdsIdentifiers() ? IDENTIFIERS : OTHER;
    }
  }

  public RecordBinder(Variables variables, Problems problems) {
    this.variables = variables;
    this.problems = problems;
  }

  public <T> Optional<T> bind(Class<T> type, YamlTree tree, LocationTree place) {
    return bind(type, "the project", tree, place);
  }

  public <T> Optional<T> bind(Class<T> type, String name, YamlTree tree, LocationTree place) {
    return Optional.ofNullable(type.cast(value(type, new Slot(name, tree, place, Content.ROOT))));
  }

  /** Names of entries that had errors, which later checks should not report again. */
  public Set<String> unbound() {
    return unbound;
  }

  private @Nullable Object value(Type type, Slot slot) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      return generic.getRawType() == List.class
          ? list(arguments[0], slot)
          : map(arguments[1], slot);
    }
    Class<?> plain = (Class<?>) type;
    if (plain.isAnnotationPresent(OneOf.class)) {
      return oneOf(plain, slot);
    }
    return plain.isRecord() && !Scalar.class.isAssignableFrom(plain)
        ? record(plain, slot)
        : scalar(plain, slot);
  }

  private @Nullable Object scalar(Class<?> type, Slot slot) {
    if (!(slot.tree() instanceof Text text)) {
      return wrongShape(slot, "a single value (put quotes around one that starts with a bracket)");
    }
    if (type == YamlValue.class && text.isNull()) {
      return new YamlValue(null);
    }
    if (type != String.class
        && type != YamlValue.class
        && variables.leavesUnresolved(text.value())) {
      return null;
    }
    try {
      String value = variables.expand(text.value());
      return convert(type, slot.identifiers() ? value.toLowerCase(Locale.ROOT) : value);
    } catch (IllegalArgumentException e) {
      problems.add(ErrorCode.BAD_VALUE, text.location(), slot.key() + ": " + e.getMessage());
      return null;
    }
  }

  private static Object convert(Class<?> type, String text) {
    if (type == String.class) {
      return text;
    }
    if (type == YamlValue.class) {
      return new YamlValue(text);
    }
    if (type == Integer.class) {
      if (!text.matches("-?\\d{1,9}")) {
        throw new IllegalArgumentException("\"" + text + "\" is not a whole number.");
      }
      return Integer.valueOf(text);
    }
    if (type == Boolean.class || type == boolean.class) {
      return choose(text, List.of("true", "false", "yes", "no")) % 2 == 0;
    }
    if (type.isEnum()) {
      return type.getEnumConstants()[choose(text, Setting.choicesOf(type))];
    }
    try {
      return type.getMethod("parse", String.class).invoke(null, text);
    } catch (ReflectiveOperationException e) {
      if (e.getCause() instanceof IllegalArgumentException refusal) {
        throw refusal;
      }
      throw new LinkageError(type + " cannot be parsed", e);
    }
  }

  private static int choose(String text, List<String> choices) {
    int index = choices.indexOf(text.toLowerCase(Locale.ROOT));
    if (index < 0) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not allowed here. " + DidYouMean.hint(text, choices));
    }
    return index;
  }

  private @Nullable Object list(Type element, Slot slot) {
    if (slot.tree() instanceof Entries) {
      return wrongShape(slot, "a list such as [a, b]");
    }
    List<Object> values = new ArrayList<>();
    Set<Object> names = new HashSet<>();
    for (YamlTree item : slot.tree() instanceof Items list ? list.items() : List.of(slot.tree())) {
      LocationTree place =
          slot.place()
              .add(
                  item instanceof Text text ? text.value() : String.valueOf(values.size()),
                  item.location());
      Object value = value(element, new Slot(slot.key(), item, place, slot.content()));
      if (value != null && slot.identifiers() && !names.add(value)) {
        problems.add(
            ErrorCode.DUPLICATE, item.location(), slot.key() + " lists \"" + value + "\" twice.");
      } else if (value != null) {
        values.add(value);
      }
    }
    return List.copyOf(values);
  }

  private @Nullable Object map(Type valueType, Slot slot) {
    if (!(slot.tree() instanceof Entries mapping)) {
      return wrongShape(slot, "names with values, such as {name: value}");
    }
    Map<String, Object> values = new LinkedHashMap<>();
    Content nested = valueType instanceof ParameterizedType ? slot.content() : Content.OTHER;
    for (KeyValue entry : distinct(mapping)) {
      String key =
          slot.identifiers() ? entry.key().value().toLowerCase(Locale.ROOT) : entry.key().value();
      LocationTree place = slot.place().add(key, entry.key().location());
      Object value = value(valueType, new Slot(key, entry.value(), place, nested));
      if (value == null) {
        unbound.add(key);
      } else {
        values.put(key, value);
      }
    }
    return Collections.unmodifiableMap(values);
  }

  private @Nullable Object oneOf(Class<?> type, Slot slot) {
    Map<String, Object> values = new HashMap<>();
    for (Setting setting : Setting.of(type)) {
      Class<?> shape = setting.component().getType();
      if ((shape == Map.class || shape.isRecord()) == (slot.tree() instanceof Entries)) {
        Object value =
            value(
                setting.type(),
                new Slot(slot.key(), slot.tree(), slot.place(), Content.of(setting)));
        if (value != null) {
          values.put(setting.key(), value);
        }
      }
    }
    return construct(type, slot, values);
  }

  private @Nullable Object record(Class<?> type, Slot slot) {
    boolean isBare = slot.tree() instanceof Text text && text.isNull();
    if (!isBare && !(slot.tree() instanceof Entries)) {
      return wrongShape(slot, "settings, such as {key: value}");
    }
    Map<String, Setting> settings = new LinkedHashMap<>();
    Setting.writtenIn(type).forEach(setting -> settings.put(setting.key(), setting));
    Map<String, Object> values = new HashMap<>();
    int problemsBefore = problems.count();
    for (KeyValue entry :
        slot.tree() instanceof Entries mapping ? distinct(mapping) : List.<KeyValue>of()) {
      String key = entry.key().value();
      Setting setting = settings.get(key);
      if (setting == null) {
        problems.add(
            ErrorCode.UNKNOWN_KEY,
            entry.key().location(),
            "\""
                + key
                + "\" is not a setting of "
                + slot.key()
                + ". "
                + DidYouMean.hint(key, settings.keySet()));
      } else if (!isLeftEmpty(setting, entry.value())) {
        LocationTree place = slot.place().add(key, entry.key().location());
        Object value =
            value(setting.type(), new Slot(key, entry.value(), place, Content.of(setting)));
        if (value != null) {
          values.put(key, value);
        }
      }
    }
    boolean isClean = problems.count() == problemsBefore;
    List<Setting> missing =
        settings.values().stream()
            .filter(setting -> setting.isRequired() && isMissing(values.get(setting.key())))
            .toList();
    if (isClean) {
      // After a misspelt key, "missing" would only repeat that error.
      missing.forEach(
          setting ->
              problems.add(
                  ErrorCode.MISSING_KEY,
                  slot.place(),
                  slot.key() + " needs \"" + setting.key() + "\". " + setting.doc()));
    }
    return missing.isEmpty() && (isClean || slot.isRoot()) ? construct(type, slot, values) : null;
  }

  /** A bare key says nothing, unless its record {@link MayBeBare}. */
  private static boolean isLeftEmpty(Setting setting, YamlTree value) {
    return value instanceof Text text
        && text.isNull()
        && !setting.component().getType().isAnnotationPresent(MayBeBare.class);
  }

  private static boolean isMissing(@Nullable Object value) {
    return value == null || value.equals(List.of()) || value.equals(Map.of());
  }

  private static Object construct(Class<?> type, Slot slot, Map<String, Object> values) {
    return Setting.build(
        type,
        setting ->
            setting.isEntryName()
                ? slot.key()
                : values.getOrDefault(setting.key(), setting.defaultValue()));
  }

  private List<KeyValue> distinct(Entries mapping) {
    Map<String, KeyValue> first = new LinkedHashMap<>();
    for (KeyValue entry : mapping.entries()) {
      KeyValue earlier = first.putIfAbsent(entry.key().value().toLowerCase(Locale.ROOT), entry);
      if (earlier != null) {
        problems.add(
            ErrorCode.DUPLICATE,
            entry.key().location(),
            "\"" + entry.key().value() + "\" is already set at " + earlier.key().location() + ".");
      }
    }
    return List.copyOf(first.values());
  }

  private @Nullable Object wrongShape(Slot slot, String wanted) {
    problems.add(
        ErrorCode.BAD_VALUE, slot.tree().location(), slot.key() + " takes " + wanted + ".");
    return null;
  }
}
