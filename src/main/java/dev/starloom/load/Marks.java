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
 * @param heldRows how many keyless rows stay because they may be among their source's rejects
 */
public record Marks(
    long lastKey,
    @Nullable LocalDate keptFrom,
    boolean outlivesInput,
    @Nullable LocalDate carriedTo,
    long heldRows) {
  public static final Marks NONE = new Marks(0, null, false, null, 0);

  public Marks withKeysUpTo(long key) {
    return new Marks(Math.max(key, lastKey), keptFrom, outlivesInput, carriedTo, heldRows);
  }

  Marks withKeptFrom(@Nullable LocalDate start) {
    return new Marks(lastKey, start, outlivesInput, carriedTo, heldRows);
  }

  Marks withOutlivesInput(boolean outlives) {
    return new Marks(lastKey, keptFrom, outlives, carriedTo, heldRows);
  }

  Marks withCarriedTo(@Nullable LocalDate day) {
    return new Marks(lastKey, keptFrom, outlivesInput, day, heldRows);
  }

  Marks withHeldRows(long count) {
    return new Marks(lastKey, keptFrom, outlivesInput, carriedTo, count);
  }
}
