package dev.starloom.projectfile;

import dev.starloom.project.spec.Defaults;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.yaml.OneOf;
import dev.starloom.project.yaml.Setting;
import dev.starloom.project.yaml.YamlValue;
import dev.starloom.type.Scalar;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The JSON Schema of a project file, for editors. */
public final class ProjectSchema {
  private ProjectSchema() {}

  /** The schema as nested maps and lists, ready to be written as JSON. */
  public static Map<String, Object> describe() {
    Map<String, Object> schema = new LinkedHashMap<>();
    schema.put("$schema", "http://json-schema.org/draft-07/schema#");
    schema.put("title", "Starloom project");
    schema.putAll(of(Definition.class));
    // Files under models/ share this schema and have no name.
    schema.remove("required");
    schema.put("patternProperties", Map.of("^x-", Map.of()));
    return schema;
  }

  private static Map<String, Object> of(Type type) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      if (generic.getRawType() == Map.class) {
        return pairs("type", "object", "additionalProperties", of(arguments[1]));
      }
      return Map.of(
          "anyOf", List.of(pairs("type", "array", "items", of(arguments[0])), of(arguments[0])));
    }
    Class<?> plain = (Class<?>) type;
    if (plain.isAnnotationPresent(OneOf.class)) {
      return Map.of(
          "anyOf", Setting.of(plain).stream().map(setting -> of(setting.type())).toList());
    }
    if (plain.isEnum()) {
      return Map.of("enum", Setting.choicesOf(plain));
    }
    if (plain == Boolean.class || plain == boolean.class) {
      return Map.of("type", "boolean");
    }
    if (plain == Integer.class) {
      return Map.of("type", "integer");
    }
    if (plain == YamlValue.class) {
      return Map.of("type", List.of("string", "number", "boolean", "null"));
    }
    return plain.isRecord() && !Scalar.class.isAssignableFrom(plain)
        ? ofRecord(plain)
        : Map.of("type", List.of("string", "number", "boolean"));
  }

  private static Map<String, Object> ofRecord(Class<?> type) {
    Map<String, Object> properties = new LinkedHashMap<>();
    List<Setting> settings = Setting.writtenIn(type);
    for (Setting setting : settings) {
      Map<String, Object> property = new LinkedHashMap<>(Map.of("description", setting.doc()));
      property.putAll(of(setting.type()));
      if (type == Defaults.class) {
        property.remove("required");
      }
      properties.put(setting.key(), property);
    }
    Map<String, Object> schema = pairs("type", "object", "properties", properties);
    schema.put(
        "required", settings.stream().filter(Setting::isRequired).map(Setting::key).toList());
    schema.put("additionalProperties", false);
    return schema;
  }

  private static Map<String, Object> pairs(
      String key, Object value, String otherKey, Object otherValue) {
    Map<String, Object> both = new LinkedHashMap<>(Map.of(key, value));
    both.put(otherKey, otherValue);
    return both;
  }
}
