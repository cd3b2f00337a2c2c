package dev.starloom.source.value;

import static dev.starloom.source.value.CellParser.isDigit;

import java.time.DayOfWeek;
import java.time.Month;
import java.util.Arrays;
import java.util.List;

/**
 * How dates and times are written. It takes one cell apart, and holds the parts until the next.
 * Whether they make a real date is for {@link TimeParser} to say.
 */
final class TimeScanner {
  static final int NONE = Integer.MIN_VALUE;

  /** Two-digit years from here on are in the last century. */
  private static final int PIVOT_YEAR = 69;

  private static final int NANO_DIGITS = 9;
  private static final String[] MONTHS = namesOf(Month.values());
  private static final String[] WEEKDAYS = namesOf(DayOfWeek.values());

  int year;
  int month;
  int day;
  int dayOfYear;
  int hour;
  int minute;
  int second;
  int nanos;

  /** 0 for AM, 12 for PM, or {@link #NONE}. */
  int halfDay;

  /** Seconds east of UTC, or {@link #NONE}. */
  int offset;

  /** Whether the date is three numbers with the year last, of which {@link #day} has the first. */
  boolean isYearLast;

  /** Whether the date starts as ISO 8601's do. */
  boolean isIso;

  private byte[] text = {};
  private int at;
  private int end;

  private static String[] namesOf(Enum<?>[] constants) {
    return Arrays.stream(constants).map(Enum::name).toArray(String[]::new);
  }

  private void start(byte[] cell, int from, int to) {
    // Storing a reference costs more than comparing one.
    if (text != cell) {
      text = cell;
    }
    at = from;
    end = to;
    hour = minute = second = nanos = 0;
    month = day = 1;
    halfDay = offset = dayOfYear = NONE;
    isYearLast = isIso = false;
  }

  /**
   * Whether the cell is a date in one of the spellings that need no setting, and perhaps a time.
   */
  boolean scan(byte[] cell, int from, int to) {
    start(cell, from, to);
    int first = digits(1, 8);
    int length = at - from;
    boolean hasDate;
    if (length == 8) {
      year = first / 10_000;
      month = first / 100 % 100;
      day = first % 100;
      hasDate = year >= 1900 && year < 2100;
    } else if (length == 0) {
      hasDate = monthName() && skipGaps() && (day = pair(1)) >= 0 && yearAfterName();
    } else if (at + 1 < to && !isDigit(cell[at + 1])) {
      day = first;
      hasDate = length <= 2 && skipGap() && monthName() && yearAfterName();
    } else {
      hasDate = threeNumbers(first, length);
    }
    return hasDate && anyTime();
  }

  private boolean threeNumbers(int first, int length) {
    int mark = at < end ? text[at++] : 0;
    month = pair(1);
    if ((mark != '-' && mark != '/' && mark != '.') || month < 0 || !skip(mark)) {
      return false;
    }
    isYearLast = length <= 2;
    isIso = length == 4 && mark == '-';
    day = isYearLast ? first : pair(1);
    year = isYearLast ? digits(4, 4) : first;
    return length != 3 && length <= 4 && day >= 0 && year >= 0;
  }

  private boolean yearAfterName() {
    skip(',');
    return skipGap() && (year = digits(4, 4)) >= 0;
  }

  private boolean skipGap() {
    return skip('-') || skip(' ') || skip('/');
  }

  private boolean skipGaps() {
    int before = at;
    while (skipGap()) {}
    return at > before;
  }

  /** The rest of the cell: nothing, or a time of day with AM or PM and an offset if it likes. */
  private boolean anyTime() {
    if (at == end) {
      return true;
    }
    if (!skip('T')) {
      skip(',');
      if (!skipSpaces()) {
        return false;
      }
    }
    if ((hour = pair(1)) < 0 || !skip(':') || (minute = pair(2)) < 0) {
      return false;
    }
    boolean hasSeconds = skip(':');
    if (hasSeconds && ((second = pair(2)) < 0 || !anyFraction())) {
      return false;
    }
    if (at < end) {
      skipSpaces();
      if (halfOfDay()) {
        skipSpaces();
      }
    }
    // People write 10:00-11:30 for a span of time.
    return at == end || ((isIso || hasSeconds || text[at] != '-') && zoneOffset() && at == end);
  }

  /** Whether the cell starts with these parts. */
  private boolean parts(byte[] cell, int from, int to, List<DateFormatPattern.Part> parts) {
    start(cell, from, to);
    for (int i = 0; i < parts.size(); i++) {
      if (!part(parts.get(i))) {
        return false;
      }
    }
    return true;
  }

  /** Whether the cell is written as a pattern says. A time may follow its date, or be left out. */
  boolean scan(byte[] cell, int from, int to, DateFormatPattern pattern) {
    List<DateFormatPattern.Variant> variants = pattern.variants();
    for (int i = 0; i < variants.size(); i++) {
      if (parts(cell, from, to, variants.get(i).parts()) && at == end) {
        return true;
      }
    }
    return parts(cell, from, to, pattern.dayOnly().parts()) && anyTime();
  }

  private boolean part(DateFormatPattern.Part part) {
    return switch (part.unit()) {
      case LITERAL -> part.literal() == ' ' ? skipSpaces() : skip(part.literal());
      case YEAR -> (year = digits(4, 4)) >= 0;
      case SHORT_YEAR -> shortYear();
      case MONTH -> (month = pair(1)) >= 0;
      case MONTH_NAME -> monthName();
      case DAY -> (day = pair(1)) >= 0;
      case DAY_OF_YEAR -> (dayOfYear = digits(3, 3)) >= 0;
      case WEEKDAY -> name(WEEKDAYS) > 0;
      case HOUR, HOUR_OF_HALF_DAY -> (hour = pair(1)) >= 0;
      case MINUTE -> (minute = pair(1)) >= 0;
      case SECOND -> (second = pair(1)) >= 0;
      case FRACTION -> fraction();
      case HALF_DAY -> halfOfDay();
      case OFFSET -> zoneOffset();
    };
  }

  private boolean shortYear() {
    int two = pair(2);
    year = two + (two < PIVOT_YEAR ? 2000 : 1900);
    return two >= 0;
  }

  /** A number of as many digits as there are, up to {@code most}; -1 if there are too few. */
  private int digits(int fewest, int most) {
    byte[] cell = text;
    int from = at;
    int stop = Math.min(end, from + most);
    int next = from;
    int value = 0;
    for (; next < stop && isDigit(cell[next]); next++) {
      value = value * 10 + (cell[next] - '0');
    }
    at = next;
    return next - from < fewest ? -1 : value;
  }

  /** The same for up to two digits, which most parts have, without a loop. */
  private int pair(int fewest) {
    int tens = at < end ? text[at] - '0' : -1;
    int ones = at + 1 < end ? text[at + 1] - '0' : -1;
    if (tens < 0 || tens > 9) {
      return -1;
    }
    if (ones < 0 || ones > 9) {
      at++;
      return fewest == 1 ? tens : -1;
    }
    at += 2;
    return 10 * tens + ones;
  }

  /** SQL Server's styles 109 and 113 put a colon before the milliseconds. */
  private boolean anyFraction() {
    int from = at;
    return skip(':') ? fraction() && at - from == ":000".length() : !skip('.') || fraction();
  }

  private boolean fraction() {
    int from = at;
    nanos = digits(1, NANO_DIGITS);
    for (int count = at - from; count < NANO_DIGITS; count++) {
      nanos *= 10;
    }
    for (; at < end && isDigit(text[at]); at++) {
      nanos |= text[at] == '0' ? 0 : 1;
    }
    return at > from;
  }

  private boolean halfOfDay() {
    int letter = at + 1 < end && (text[at + 1] | ' ') == 'm' ? text[at] | ' ' : 0;
    if (letter != 'a' && letter != 'p') {
      return false;
    }
    halfDay = letter == 'a' ? 0 : 12;
    at += 2;
    return true;
  }

  private boolean zoneOffset() {
    offset = 0;
    if (skip('U')) {
      return skip('T') && skip('C');
    }
    if (skip('Z')) {
      return true;
    }
    int sign = skip('+') ? 1 : skip('-') ? -1 : 0;
    int hours = pair(2);
    offset = hours * 3600;
    for (int unit = 60; unit > 0 && (skip(':') || (at < end && isDigit(text[at]))); unit /= 60) {
      int more = pair(2);
      if (more < 0 || more > 59) {
        return false;
      }
      offset += more * unit;
    }
    offset *= sign;
    return sign != 0 && hours >= 0 && hours < 24;
  }

  private boolean monthName() {
    month = name(MONTHS);
    return month > 0;
  }

  /** The place from 1 of an English name or its first three letters, in any case; else 0. */
  private int name(String[] names) {
    int from = at;
    while (at < end && (text[at] | ' ') >= 'a' && (text[at] | ' ') <= 'z') {
      at++;
    }
    int length = at - from;
    for (int i = 0; i < names.length; i++) {
      String name = names[i];
      int same = 0;
      while (same < Math.min(length, name.length())
          && (text[from + same] & ~' ') == name.charAt(same)) {
        same++;
      }
      if (same == length && (length == 3 || length == name.length())) {
        return i + 1;
      }
    }
    return 0;
  }

  private boolean skip(int wanted) {
    boolean isThere = at < end && text[at] == wanted;
    at += isThere ? 1 : 0;
    return isThere;
  }

  /** Java and Windows write a narrow no-break space before PM. */
  private boolean skipSpaces() {
    int before = at;
    at = Padding.startOf(text, skip(' ') ? at : before, end);
    return at > before;
  }
}
