package dev.starloom.pgwire.value;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A span of time. Months and days are kept apart, since their lengths vary. */
public record PgInterval(int months, int days, long micros) implements Serializable {
  private static final long SECOND = 1_000_000;
  private static final long DAY = 86_400 * SECOND;
  private static final Pattern PART =
      Pattern.compile(
          "\\G[\\s@,]*(?:([+-]?)(\\d{1,9}):(\\d\\d?)(?::(\\d\\d?(?:\\.\\d{1,9})?))?"
              + "|([+-]?(?:\\d{1,20}\\.?\\d{0,20}|\\.\\d{1,20}))\\s*([a-z]*))");

  static PgInterval parse(String text) {
    String words = text.strip().toLowerCase(Locale.ROOT);
    boolean isPast = words.endsWith(" ago");
    words = isPast ? words.substring(0, words.length() - " ago".length()) : words;
    BigDecimal[] sums = {BigDecimal.ZERO, BigDecimal.ZERO, BigDecimal.ZERO};
    int end = 0;
    for (Matcher part = PART.matcher(words); part.find(); end = part.end()) {
      if (part.group(2) != null) {
        BigDecimal seconds =
            new BigDecimal(Objects.toString(part.group(4), "0"))
                .add(
                    BigDecimal.valueOf(
                        Long.parseLong(part.group(2)) * 3600 + Long.parseLong(part.group(3)) * 60));
        add(sums, part.group(1).equals("-") ? seconds.negate() : seconds, unitOf("s"));
      } else {
        boolean isBeforeClock = part.group(6).isEmpty() && part.end() < words.length();
        add(sums, new BigDecimal(part.group(5)), unitOf(isBeforeClock ? "d" : part.group(6)));
      }
    }
    if (end == 0 || end < words.length()) {
      throw new IllegalArgumentException(text);
    }
    // A fraction goes to the next smaller unit.
    BigDecimal days =
        sums[1].add(sums[0].remainder(BigDecimal.ONE).multiply(BigDecimal.valueOf(30)));
    BigDecimal micros =
        sums[2].add(days.remainder(BigDecimal.ONE).multiply(BigDecimal.valueOf(DAY)));
    int sign = isPast ? -1 : 1;
    return new PgInterval(
        sign * sums[0].toBigInteger().intValueExact(),
        sign * days.toBigInteger().intValueExact(),
        sign * micros.setScale(0, RoundingMode.HALF_EVEN).longValueExact());
  }

  private static void add(BigDecimal[] sums, BigDecimal count, PgInterval unit) {
    BigDecimal months = count.multiply(BigDecimal.valueOf(unit.months));
    sums[0] = sums[0].add(unit.months >= 12 ? months.setScale(0, RoundingMode.HALF_EVEN) : months);
    sums[1] = sums[1].add(count.multiply(BigDecimal.valueOf(unit.days)));
    sums[2] = sums[2].add(count.multiply(BigDecimal.valueOf(unit.micros)));
  }

  private static PgInterval unitOf(String name) {
    return switch (name.length() > 2 ? name.replaceFirst("s$", "") : name) {
      case "decade" -> new PgInterval(120, 0, 0);
      case "year", "yr", "y" -> new PgInterval(12, 0, 0);
      case "month", "mon" -> new PgInterval(1, 0, 0);
      case "week", "w" -> new PgInterval(0, 7, 0);
      case "day", "d" -> new PgInterval(0, 1, 0);
      case "hour", "hr", "h" -> new PgInterval(0, 0, 3600 * SECOND);
      case "minute", "min", "m" -> new PgInterval(0, 0, 60 * SECOND);
      case "second", "sec", "s", "" -> new PgInterval(0, 0, SECOND);
      case "millisecond", "msec", "ms" -> new PgInterval(0, 0, 1000);
      case "microsecond", "usec", "us" -> new PgInterval(0, 0, 1);
      default -> throw new IllegalArgumentException(name);
    };
  }

  /** In PostgreSQL's own style: {@code 1 year 2 mons -3 days +04:05:06}. */
  @Override
  public String toString() {
    List<String> parts = new ArrayList<>();
    int[] counts = {months / 12, months % 12, days};
    String[] units = {" year", " mon", " day"};
    String plus = "";
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] != 0) {
        parts.add((counts[i] > 0 ? plus : "") + counts[i] + units[i] + (counts[i] == 1 ? "" : "s"));
        plus = counts[i] < 0 ? "+" : "";
      }
    }
    if (micros != 0 || parts.isEmpty()) {
      long size = Math.abs(micros);
      String clock = PgText.clock(LocalTime.ofNanoOfDay(size % (3600 * SECOND) * 1000));
      long hours = size / (3600 * SECOND);
      parts.add((micros < 0 ? "-" : plus) + (hours < 10 ? "0" : "") + hours + clock.substring(2));
    }
    return String.join(" ", parts);
  }
}
