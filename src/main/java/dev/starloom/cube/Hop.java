package dev.starloom.cube;

import dev.starloom.project.Dimension;
import dev.starloom.project.Reference;

/** One join: from a row's {@code foreignKey} to the surrogate key of a dimension table. */
public record Hop(String foreignKey, String table) {
  static Hop of(Reference reference) {
    return new Hop(reference.column(), reference.dimension());
  }

  String surrogateKey() {
    return Dimension.surrogateKeyOf(table);
  }
}
