package dev.starloom.load.erase;

import dev.starloom.engine.sql.Sql;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Source;
import java.math.BigDecimal;
import java.util.List;

/**
 * One key of a source whose personal values are erased.
 *
 * @param columns the names of the source's key at that time
 * @param values each as {@link #textOf} spells it
 */
public record ErasedKey(String source, List<String> columns, List<String> values) {
  /** The one spelling of a value that {@link TypedInput} has read. */
  public static String textOf(Object value) {
    return Sql.text(value instanceof BigDecimal number ? number.stripTrailingZeros() : value);
  }

  /** Under the names that the project has now. */
  ErasedKey renamedIn(Definition definition) {
    Source now =
        definition.sources().containsKey(source)
            ? definition.sources().get(source)
            : definition.sources().values().stream()
                .filter(each -> source.equals(each.renamedFrom()))
                .findFirst()
                .orElse(null);
    if (now == null) {
      return this;
    }
    List<String> former =
        now.key().stream().map(name -> now.renamed().getOrDefault(name, name)).toList();
    return new ErasedKey(now.name(), columns.equals(former) ? now.key() : columns, values);
  }

  @Override
  public String toString() {
    return String.join(", ", values);
  }
}
