package dev.starloom.load;

import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * What a table remembers about itself between runs.
 *
 * @param lastKey the highest surrogate key ever given, so that none is used twice
 * @param keptFrom where a rolling window starts, once it has dropped rows
 * @param outlivesInput whether it has rows from before its source was staged, which the stage lacks
 * @param carriedTo how far balances are carried, while later periods wait for their time
 */
public record Marks(
    long lastKey,
    @Nullable LocalDate keptFrom,
    boolean outlivesInput,
    @Nullable LocalDate carriedTo) {
  public static final Marks NONE = new Marks(0, null, false, null);
}
