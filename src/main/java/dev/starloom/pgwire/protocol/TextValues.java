package dev.starloom.pgwire.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.starloom.pgwire.value.PgScalar;
import dev.starloom.pgwire.value.PgText;
import dev.starloom.pgwire.value.PgType;
import io.netty.buffer.ByteBuf;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;

/** Writes the commonest values' text without making a string of it. {@link PgText} has the rest. */
final class TextValues {
  private final byte[] digits = new byte[32];

  void write(PgType type, Object value, ZoneId zone, ByteBuf out) {
    int start;
    if ((value instanceof Integer || value instanceof Long) && ((Number) value).longValue() >= 0) {
      start = number(((Number) value).longValue(), digits.length, 1);
    } else if (value instanceof LocalDate day && type.is(PgScalar.DATE) && day.getYear() > 0) {
      start = date(day, digits.length);
    } else if (value instanceof LocalDateTime time
        && type.is(PgScalar.TIMESTAMP)
        && time.getYear() > 0
        && time.toLocalTime().toNanoOfDay() % 1_000_000_000 == 0) {
      start = number(time.toLocalTime().toSecondOfDay() % 60, digits.length, 2);
      start = number(time.getMinute(), sign(':', start), 2);
      start = number(time.getHour(), sign(':', start), 2);
      start = date(time.toLocalDate(), sign(' ', start));
    } else {
      out.writeBytes(PgText.format(type, value, zone).getBytes(UTF_8));
      return;
    }
    out.writeBytes(digits, start, digits.length - start);
  }

  /** Like the next two, it writes backward from an end, and gives the start. */
  private int date(LocalDate day, int end) {
    int start = number(day.getDayOfMonth(), end, 2);
    start = number(day.getMonthValue(), sign('-', start), 2);
    return number(day.getYear(), sign('-', start), 4);
  }

  private int sign(char sign, int end) {
    digits[end - 1] = (byte) sign;
    return end - 1;
  }

  private int number(long value, int end, int leastDigits) {
    int start = end;
    for (long left = value; left > 0 || end - start < leastDigits; left /= 10) {
      digits[--start] = (byte) ('0' + left % 10);
    }
    return start;
  }
}
