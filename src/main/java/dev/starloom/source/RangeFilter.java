package dev.starloom.source;

import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The days that a backfill needs of a source. A reader that cannot filter gives more.
 *
 * @param until the first day that is not needed; null for no end
 * @param otherKeys those whose rows are needed too, whatever their day
 */
public record RangeFilter(
    String column, LocalDate from, @Nullable LocalDate until, List<List<Object>> otherKeys) {
  public RangeFilter plus(List<List<Object>> keys) {
    return new RangeFilter(column, from, until, keys);
  }
}
