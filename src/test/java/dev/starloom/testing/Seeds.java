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
    int first = Integer.getInteger("seed", 1);
    return IntStream.range(first, first + Integer.getInteger("seeds", 3))
        .boxed()
        .flatMap(
            seed -> TestWarehouse.onEveryEngine().map(warehouse -> Arguments.of(warehouse, seed)));
  }
}
