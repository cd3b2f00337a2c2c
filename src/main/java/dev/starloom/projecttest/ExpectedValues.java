package dev.starloom.projecttest;

import dev.starloom.engine.sql.Sql;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/** Compares a value as a test writes it with a stored one, by the stored one's type. */
final class ExpectedValues {
  /** A quotient never ends, so one that is written with this many decimals counts as rounded. */
  private static final int ROUNDED_FROM = 4;

  private static final int QUOTIENT_DIGITS = 15;
  private static final double NOISE = 1e-12;

  private ExpectedValues() {}

  static boolean matches(@Nullable String expected, @Nullable Object found) {
    if (expected == null || found == null) {
      return expected == null && found == null;
    }
    try {
      if (found instanceof Double
          || (found instanceof BigDecimal quotient
              && quotient.stripTrailingZeros().scale() >= QUOTIENT_DIGITS)) {
        double inexact = ((Number) found).doubleValue();
        BigDecimal wanted = new BigDecimal(expected);
        double rounding = wanted.scale() >= ROUNDED_FROM ? wanted.ulp().doubleValue() / 2 : 0;
        return Double.isFinite(inexact)
            && Math.abs(inexact - wanted.doubleValue()) <= rounding + Math.abs(inexact) * NOISE;
      }
      if (found instanceof Number exact) {
        return new BigDecimal(expected).compareTo(new BigDecimal(exact.toString())) == 0;
      }
      if (found instanceof LocalDateTime time) {
        return time.equals(timeOf(expected));
      }
      if (found instanceof LocalDate day) {
        return day.atStartOfDay().equals(timeOf(expected));
      }
    } catch (NumberFormatException | DateTimeException otherType) {
      // Such as NaN or infinity, which are compared as text.
    }
    return found instanceof Boolean
        ? expected.equalsIgnoreCase(found.toString())
        : expected.equals(Sql.text(found));
  }

  private static LocalDateTime timeOf(String text) {
    return text.contains(":")
        ? LocalDateTime.parse(text.replace(' ', 'T'))
        : LocalDate.parse(text).atStartOfDay();
  }
}
