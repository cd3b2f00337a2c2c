package dev.starloom.source.format.parquet;

import static dev.starloom.engine.sql.Query.query;

import dev.starloom.engine.Row;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.WallClock;
import dev.starloom.source.typing.ReadContext;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * How some files' instants become stored times where they lie.
 *
 * @param arithmetic null if they must be parsed instead
 * @param compressed how many are in an hour that daylight saving repeats
 */
record ParquetInstants(WallClock.@Nullable Arithmetic arithmetic, long compressed) {
  static final String MICROS = "micros";

  private static final ParquetInstants PARSED = new ParquetInstants(null, 0);

  /** No time that is further from 1970 can be stored. */
  private static final long FURTHEST =
      TimeUnit.DAYS.toMicros(LocalDate.of(10_001, 1, 1).toEpochDay());

  /** Takes the {@link #MICROS} of each column that has instants. */
  static ParquetInstants of(ReadContext context, Map<String, Relation> columns) {
    long first = Long.MAX_VALUE;
    long last = Long.MIN_VALUE;
    for (Relation instants : columns.values()) {
      Row range =
          context
              .session()
              .rows(query("select min(%s), max(%1$s) from %s", MICROS, instants))
              .get(0);
      if (range.get(0) != null) {
        first = Math.min(first, range.number(0));
        last = Math.max(last, range.number(1));
      }
    }
    if (first > last) {
      return new ParquetInstants(WallClock.Arithmetic.UTC, 0);
    }
    if (first < -FURTHEST || last > FURTHEST) {
      return PARSED;
    }
    WallClock.Arithmetic arithmetic = context.clock().arithmeticBetween(first, last).orElse(null);
    if (arithmetic == null || !context.clock().hasOverlaps()) {
      return new ParquetInstants(arithmetic, 0);
    }
    String isCompressed = MICROS + " is not null and " + arithmetic.isCompressed().apply(MICROS);
    long compressed = 0;
    for (Map.Entry<String, Relation> column : columns.entrySet()) {
      long count = context.session().counts(column.getValue(), List.of(isCompressed)).get(0);
      // Only the parser tells keys that are equal from those that compressing made so.
      if (count > 0
          && (context.source().key().contains(column.getKey())
              || column.getKey().equals(context.source().changedAt()))) {
        return PARSED;
      }
      compressed += count;
    }
    return new ParquetInstants(arithmetic, compressed);
  }
}
