package dev.starloom.cube;

import java.util.Collections;
import java.util.List;

/**
 * How a fact reaches a dimension.
 *
 * @param hops the joins from the fact
 * @param skipped the joins from the dimension's table to the one that the fact reaches, if that is
 *     further along a snowflake, as a budget's category is from a product
 */
record Entry(List<Hop> hops, List<Hop> skipped) {
  static Entry by(List<Hop> hops) {
    return new Entry(hops, List.of());
  }

  boolean reaches(Field field) {
    return Collections.indexOfSubList(field.hops(), skipped) == 0;
  }

  /** A field of the dimension that it {@link #reaches}, seen from the fact. */
  Field seen(Field field) {
    return new Field(field.hops().subList(skipped.size(), field.hops().size()), field.column())
        .behind(hops);
  }
}
