package dev.starloom.testing;

import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** Arguments for property tests: a new warehouse and a seed. {@code -Dseeds=N} tries more. */
public final class Seeds {
  private Seeds() {}

  public static Stream<Arguments> onEveryEngine() {
    return IntStream.rangeClosed(1, Integer.getInteger("seeds", 3))
        .boxed()
        .flatMap(
            seed -> TestWarehouse.onEveryEngine().map(warehouse -> Arguments.of(warehouse, seed)));
  }
}
