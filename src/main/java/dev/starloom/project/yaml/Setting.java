package dev.starloom.project.yaml;

import dev.starloom.type.Scalar;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One key of a project file, as its record component declares it. */
public record Setting(RecordComponent component) {
  /** Reflection returns new components on each call, and parses their annotations again. */
  private static final ClassValue<List<Setting>> KNOWN =
      new ClassValue<>() {
        @Override
        protected List<Setting> computeValue(Class<?> record) {
          return Arrays.stream(record.getRecordComponents()).map(Setting::new).toList();
        }
      };

  public static List<Setting> of(Class<?> record) {
    return KNOWN.get(record);
  }

  /** The settings that a user writes inside the record. */
  public static List<Setting> writtenIn(Class<?> record) {
    return of(record).stream().filter(setting -> !setting.isEntryName()).toList();
  }

  /** The innermost setting that a dotted key, such as {@code window.keep}, leads to in a record. */
  public static Optional<Setting> at(Class<?> record, String key) {
    String[] parts = key.split("\\.", 2);
    return writtenIn(record).stream()
        .filter(setting -> setting.key().equals(parts[0]))
        .findFirst()
        .flatMap(
            setting ->
                parts.length > 1 && setting.component.getType().isRecord()
                    ? at(setting.component.getType(), parts[1])
                    : Optional.of(setting));
  }

  static <T> T build(Class<T> record, Function<Setting, @Nullable Object> valueOf) {
    List<Setting> settings = of(record);
    try {
      Class<?>[] types =
          settings.stream().map(setting -> setting.component().getType()).toArray(Class<?>[]::new);
      return record
          .getDeclaredConstructor(types)
          .newInstance(settings.stream().map(valueOf).toArray());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(record + " cannot be built", e);
    }
  }

  /** A record with another value for one of its settings. */
  @SuppressWarnings("unchecked")
  public static <T extends Record> T with(T record, String key, @Nullable Object value) {
    Setting changed = at(record.getClass(), key).orElseThrow();
    return (T)
        build(
            record.getClass(),
            setting -> setting.equals(changed) ? value : setting.valueIn(record));
  }

  public static List<String> choicesOf(Class<?> enumeration) {
    return Arrays.stream(enumeration.getEnumConstants())
        .map(each -> ((Enum<?>) each).name().toLowerCase(Locale.ROOT))
        .toList();
  }

  /** What binds to a value. Settings that say nothing are left out. */
  public static Object toYamlValue(Object value) {
    if (value instanceof List<?> list) {
      return new ArrayList<>(list.stream().map(Setting::toYamlValue).toList());
    }
    Map<Object, Object> entries = new LinkedHashMap<>();
    if (value instanceof Map<?, ?> map) {
      map.forEach((key, each) -> entries.put(key, toYamlValue(each)));
      return entries;
    }
    if (value.getClass().isRecord() && !(value instanceof Scalar)) {
      for (Setting setting : writtenIn(value.getClass())) {
        Object stated = setting.valueIn(value);
        if (stated != null && !stated.equals(setting.defaultValue())) {
          entries.put(setting.key(), toYamlValue(stated));
        }
      }
      return entries;
    }
    if (value instanceof Enum<?> choice) {
      return choice.name().toLowerCase(Locale.ROOT);
    }
    return value instanceof Number || value instanceof Boolean
        ? value
        : Variables.escape(value.toString());
  }

  public String key() {
    WrittenAs written = component.getAnnotation(WrittenAs.class);
    if (written != null) {
      return written.value();
    }
    StringBuilder key = new StringBuilder();
    for (char letter : component.getName().toCharArray()) {
      key.append(Character.isUpperCase(letter) ? "_" + Character.toLowerCase(letter) : letter);
    }
    return key.toString();
  }

  public java.lang.reflect.Type type() {
    return component.getGenericType();
  }

  public String doc() {
    Doc doc = component.getAnnotation(Doc.class);
    return doc == null ? "" : doc.value();
  }

  public @Nullable Object valueIn(Object record) {
    try {
      return component.getAccessor().invoke(record);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(component + " cannot be read", e);
    }
  }

  public @Nullable Affects affects() {
    return component.getAnnotation(Affects.class);
  }

  boolean isEntryName() {
    return component.isAnnotationPresent(EntryName.class);
  }

  boolean holdsIdentifiers() {
    return component.isAnnotationPresent(Identifiers.class);
  }

  public boolean isRequired() {
    return component.isAnnotationPresent(Required.class)
        || (defaultValue() == null
            && !component.getAnnotatedType().isAnnotationPresent(Nullable.class));
  }

  /** Whether a record has another value for it than if it were left out. */
  public boolean isStatedIn(Record record) {
    return !Objects.equals(valueIn(record), defaultValue());
  }

  @Nullable Object defaultValue() {
    Class<?> type = component.getType();
    if (type == List.class) {
      return List.of();
    }
    if (type == Map.class) {
      return Map.of();
    }
    return type == boolean.class ? Boolean.FALSE : null;
  }
}
