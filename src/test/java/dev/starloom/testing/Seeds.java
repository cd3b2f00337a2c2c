package dev.starloom.testing;

import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/**
 * Arguments for property tests: a new warehouse and a seed. {@code -Dseeds=N} tries more, from
 * {@code -Dseed=N} on.
 */
public final class Seeds {
  private Seeds() {}

  public static Stream<Arguments> onEveryEngine() {
    return onEveryEngine(3);
  }

  /** For a test that is too slow for more than one seed by default. */
  public static Stream<Arguments> onceOnEveryEngine() {
    return onEveryEngine(1);
  }

  private static Stream<Arguments> onEveryEngine(int usualSeeds) {
    int first = Integer.getInteger("seed", 1);
    return IntStream.range(first, first + Integer.getInteger("seeds", usualSeeds))
        .boxed()
        .flatMap(
            seed -> TestWarehouse.onEveryEngine().map(warehouse -> Arguments.of(warehouse, seed)));
  }
}
