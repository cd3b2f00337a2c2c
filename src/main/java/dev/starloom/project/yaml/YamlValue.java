package dev.starloom.project.yaml;

import dev.starloom.type.Scalar;
import org.jspecify.annotations.Nullable;

/** A single value of any type, as it is written; {@code text} is null for YAML's null. */
public record YamlValue(@Nullable String text) implements Scalar {
  @Override
  public String toString() {
    return text == null ? "NULL" : text;
  }
}
