package dev.starloom.mdx;

import org.jspecify.annotations.Nullable;

/**
 * A function, an operator, or a method, whose name starts with a dot.
 *
 * @param least the fewest arguments, a method's target included
 */
record MdxFunction(String name, int least, int most, Body body) {
  static final int ANY = Integer.MAX_VALUE;

  /** Evaluates the arguments that it needs, in the contexts that it needs them in. */
  @FunctionalInterface
  interface Body {
    @Nullable Object apply(Arguments arguments);
  }
}
