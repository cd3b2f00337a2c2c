package dev.starloom.cube;

import dev.starloom.engine.Table;
import dev.starloom.project.Column;
import java.util.List;

/**
 * A fact table, which XMLA calls a measure group.
 *
 * @param details its columns that mean something to people, so without surrogate keys
 */
public record Star(String fact, List<String> key, List<Column> details) {
  Table table() {
    return Table.model(fact);
  }

  public String label() {
    return Labels.of(fact.replaceFirst("^fact_", ""));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Star star && fact.equals(star.fact);
  }

  @Override
  public int hashCode() {
    return fact.hashCode();
  }
}
