package dev.starloom.mdx;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A set that WITH, the cube or AS names. It is evaluated once, in the context of WHERE. */
final class NamedSet {
  final String name;

  /** Null for an alias, which gets its value where it is written. */
  final @Nullable Supplier<Node> definition;

  @Nullable TupleSet value;
  boolean isBeingEvaluated;

  NamedSet(String name, @Nullable Supplier<Node> definition) {
    this.name = name;
    this.definition = definition;
  }
}
