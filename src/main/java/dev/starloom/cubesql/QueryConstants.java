package dev.starloom.cubesql;

import dev.starloom.type.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a query's text leaves open, and is the same for all of the statements that answer it.
 *
 * @param parameters by number, from 1
 */
record QueryConstants(IntFunction<Term> parameters, ZonedDateTime now) {
  /** Stands for a quoted literal, whose type is still open. */
  static final Term SOME_TEXT = new Term.Literal("(null)", null);

  static QueryConstants ofValues(List<@Nullable Object> values, ZonedDateTime now) {
    return new QueryConstants(
        number -> {
          if (number < 1 || number > values.size()) {
            throw Refusals.invalid("Parameter $" + number + " has no value.");
          }
          return termOf(values.get(number - 1));
        },
        now);
  }

  /** Stand-ins of the parameters' types. */
  static QueryConstants ofTypes(List<ColumnType> types, ZonedDateTime now) {
    return new QueryConstants(
        number -> {
          ColumnType type =
              number < 1 || number > types.size() ? ColumnType.TEXT : types.get(number - 1);
          if (ColumnType.isNumber(type) && !type.equals(ColumnType.DOUBLE)) {
            // A number, so that it may stand wherever a constant one may.
            return termOf(
                type.equals(ColumnType.INT)
                    ? (Object) 1
                    : type.equals(ColumnType.BIGINT) ? (Object) 1L : new BigDecimal("1.0"));
          }
          boolean isKnown =
              type instanceof ColumnType.Basic || type.equals(ColumnType.Native.ZONED);
          return isKnown && !type.equals(ColumnType.TEXT)
              ? new Term.Literal("cast(null as " + type + ")", null)
              : SOME_TEXT;
        },
        now);
  }

  private static Term termOf(@Nullable Object value) {
    if (value == null) {
      return Term.Literal.NULL;
    }
    if (value instanceof Double || value instanceof Float) {
      return new Term.Literal("cast('" + value + "' as double)", null);
    }
    if (value instanceof Instant || value instanceof OffsetDateTime) {
      return new Term.Literal("timestamptz '" + Instant.from((Temporal) value) + "'", null);
    }
    Term.Literal literal =
        Term.Literal.of(value instanceof BigInteger whole ? new BigDecimal(whole) : value);
    // Its digits alone would make a whole number an int.
    if (value instanceof Long) {
      return new Term.Literal("cast(" + literal.sql() + " as bigint)", literal.value());
    }
    return value instanceof BigDecimal number && number.scale() <= 0
        ? new Term.Literal(literal.sql() + ".0", number.setScale(1))
        : literal;
  }

  /** The value of {@code now()}, {@code current_date} and the like. */
  Optional<Term> clock(String name) {
    return Optional.<Object>ofNullable(
            switch (name) {
              case "current_date" -> now.toLocalDate();
              case "localtimestamp" -> now.toLocalDateTime();
              case "now", "current_timestamp", "transaction_timestamp", "statement_timestamp" ->
                  now.toInstant();
              default -> null;
            })
        .map(QueryConstants::termOf);
  }
}
