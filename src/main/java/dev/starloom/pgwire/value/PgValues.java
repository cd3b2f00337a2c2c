package dev.starloom.pgwire.value;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;

/**
 * Makes an engine's value the Java value of its type: a Boolean, Long, BigDecimal, Double, String,
 * {@code java.time} value, {@link PgInterval} or List.
 */
public final class PgValues {
  /** As many digits as a double is sure to hold. */
  private static final MathContext INEXACT_DIGITS = new MathContext(15);

  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  private PgValues() {}

  static BigDecimal decimalOf(Object value) {
    if (value instanceof BigDecimal exact) {
      return exact;
    }
    if (value instanceof Double || value instanceof Float) {
      double number = ((Number) value).doubleValue();
      if (!Double.isFinite(number)) {
        throw SqlState.OUT_OF_RANGE.error("A numeric result is infinite, or not a number.");
      }
      return BigDecimal.valueOf(number).round(INEXACT_DIGITS).stripTrailingZeros();
    }
    return new BigDecimal(value.toString());
  }

  static LocalDateTime timestampOf(Object value) {
    if (value instanceof LocalDateTime time) {
      return time;
    }
    if (value instanceof Instant instant) {
      return LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    }
    return value instanceof LocalDate day
        ? day.atStartOfDay()
        : (LocalDateTime) PgText.parse(PgScalar.TIMESTAMP.type(), value.toString(), ZoneOffset.UTC);
  }

  static LocalDate dateOf(Object value) {
    return value instanceof LocalDate day ? day : timestampOf(value).toLocalDate();
  }

  static LocalTime timeOf(Object value) {
    return value instanceof LocalTime time ? time : LocalTime.parse(value.toString());
  }

  static PgInterval intervalOf(Object value) {
    return value instanceof PgInterval span ? span : PgInterval.parse(value.toString());
  }

  /** Engines give an array as JSON, since their own texts of one are ambiguous. */
  static List<?> elementsOf(Object value) {
    try {
      return value instanceof List<?> list ? list : JSON.readValue(value.toString(), List.class);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
