package dev.starloom.source.api;

import dev.starloom.engine.sql.WallClock;
import dev.starloom.project.spec.Api;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes a cursor's lower bound as an API takes it. What is cut off only makes it earlier. */
final class WatermarkParameter {
  private WatermarkParameter() {}

  /** {@code bound} is a date, a timestamp or a number. */
  static String of(Object bound, @Nullable String format, WallClock clock) {
    if (bound instanceof BigDecimal number) {
      return number.stripTrailingZeros().toPlainString();
    }
    if (bound instanceof LocalDate day && format == null) {
      return day.toString();
    }
    Instant instant =
        clock.instantOf(
            bound instanceof LocalDate day ? day.atStartOfDay() : (LocalDateTime) bound);
    if (format == null) {
      return instant.truncatedTo(ChronoUnit.SECONDS).toString();
    }
    return switch (format) {
      case Api.EPOCH_SECONDS -> Long.toString(instant.getEpochSecond());
      case Api.EPOCH_MILLIS -> Long.toString(instant.toEpochMilli());
      default ->
          DateTimeFormatter.ofPattern(format, Locale.ENGLISH)
              .format(instant.atZone(namesUtc(format) ? ZoneOffset.UTC : clock.zone()));
    };
  }

  /** A pattern that spells out the zone would otherwise give local time under UTC's name. */
  private static boolean namesUtc(String format) {
    return format.matches(".*'[^']*(Z|GMT|UTC|\\+00:?00)'");
  }

  static Optional<String> faultOf(String format) {
    try {
      of(LocalDate.EPOCH, format, new WallClock(ZoneOffset.UTC));
    } catch (IllegalArgumentException | DateTimeException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
    // Each of these is a common slip, and could give a later time than the watermark.
    return format.startsWith("epoch_")
            || !format.replaceAll("'[^']*'", "").matches("[^a]*[YDh][^a]*")
        ? Optional.empty()
        : Optional.of("write yyyy for the year, dd for the day and HH for the hour");
  }
}
