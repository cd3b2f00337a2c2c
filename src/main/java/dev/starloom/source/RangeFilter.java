package dev.starloom.source;

import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * The days that a backfill needs of a source. A reader that cannot filter gives more.
 *
 * @param until the first day that is not needed; null for no end
 */
public record RangeFilter(String column, LocalDate from, @Nullable LocalDate until) {}
