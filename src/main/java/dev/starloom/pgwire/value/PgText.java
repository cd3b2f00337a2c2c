package dev.starloom.pgwire.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The text form of values, as in literals and in the protocol's text format. */
public final class PgText {
  private static final int LONGEST_NUMBER = 1_000;
  private static final String CLOCK = "(\\d\\d?):(\\d\\d?)(?::(\\d\\d?)(\\.\\d{1,20})?)?";
  private static final Pattern TIME = Pattern.compile(CLOCK + "(?:\\s*[+-][\\d:]+)?");
  private static final Pattern TIMESTAMP =
      Pattern.compile(
          "(?i)(\\d{4})(?:[-/](\\d\\d?)[-/](\\d\\d?)|(\\d\\d)(\\d\\d))(?:(?:T|\\s+)"
              + CLOCK
              + ")?\\s*(Z|[+-][\\d:]+|[a-z][\\w/+-]+)?");
  private static final Pattern ELEMENT =
      Pattern.compile(
          "\\G\\s*(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"\\s*|([^,\"{}]+))(,|$)", Pattern.DOTALL);
  private static final Pattern NEEDS_QUOTES = Pattern.compile("(?i)^$|^null$|[\\s{},\"\\\\]");

  private PgText() {}

  /**
   * The value of a literal or a parameter.
   *
   * @param zone that of a timestamp with time zone which names none
   */
  public static Object parse(PgType type, String text, ZoneId zone) {
    try {
      if (type.hasElements()) {
        return parseArray(type, text.strip(), zone);
      }
      return type.isText() || type.is(PgScalar.UNKNOWN) || type.is(PgScalar.JSON)
          ? text
          : parseScalar(type.scalar(), text.strip(), zone);
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw SqlState.INVALID_TEXT.error(
          "invalid input syntax for type " + type.unconstrained() + ": \"" + text + "\"");
    }
  }

  private static Object parseScalar(PgScalar type, String text, ZoneId zone) {
    if (text.length() > LONGEST_NUMBER) {
      throw new IllegalArgumentException();
    }
    return switch (type) {
      case BOOL -> parseBoolean(text.toLowerCase(Locale.ROOT));
      case INT2 -> (long) Short.parseShort(text);
      case INT4 -> (long) Integer.parseInt(text);
      case INT8, OID, REGPROC, REGCLASS, REGTYPE, REGNAMESPACE -> Long.parseLong(text);
      case NUMERIC, INEXACT -> parseDecimal(text);
      case FLOAT4, FLOAT8 -> parseDouble(text.toLowerCase(Locale.ROOT));
      case DATE -> wallTimeOf(matched(TIMESTAMP, text)).toLocalDate();
      case TIMESTAMP -> wallTimeOf(matched(TIMESTAMP, text));
      case TIMESTAMPTZ -> {
        Matcher parts = matched(TIMESTAMP, text);
        String stated = parts.group(10);
        yield toUtc(wallTimeOf(parts), stated == null ? zone : zoneOfLiteral(stated));
      }
      case TIME -> LocalTime.MIDNIGHT.plus(clockOf(matched(TIME, text), 1));
      case INTERVAL -> PgInterval.parse(text);
      default -> throw new IllegalArgumentException();
    };
  }

  private static boolean parseBoolean(String word) {
    return switch (word) {
      case "t", "true", "y", "yes", "on", "1" -> true;
      case "f", "false", "n", "no", "off", "0" -> false;
      default -> throw new IllegalArgumentException();
    };
  }

  private static BigDecimal parseDecimal(String text) {
    BigDecimal number = new BigDecimal(text);
    if (Math.abs((long) number.scale()) > LONGEST_NUMBER) {
      throw new IllegalArgumentException();
    }
    return number.scale() < 0 ? number.setScale(0, RoundingMode.UNNECESSARY) : number;
  }

  private static double parseDouble(String text) {
    return switch (text) {
      case "nan" -> Double.NaN;
      case "infinity", "+infinity", "inf" -> Double.POSITIVE_INFINITY;
      case "-infinity", "-inf" -> Double.NEGATIVE_INFINITY;
      default -> new BigDecimal(text).doubleValue();
    };
  }

  private static Matcher matched(Pattern pattern, String text) {
    Matcher parts = pattern.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException();
    }
    return parts;
  }

  private static LocalDateTime wallTimeOf(Matcher parts) {
    if (parts.group(10) != null) {
      // Not needed, but BC or PM must not pass for a zone.
      zoneOfLiteral(parts.group(10));
    }
    int month = parts.group(2) == null ? 4 : 2;
    LocalDateTime midnight =
        LocalDate.of(numberOf(parts, 1), numberOf(parts, month), numberOf(parts, month + 1))
            .atStartOfDay();
    return midnight.plus(clockOf(parts, 6));
  }

  private static Duration clockOf(Matcher parts, int first) {
    LocalTime whole =
        LocalTime.of(
            numberOf(parts, first), numberOf(parts, first + 1), numberOf(parts, first + 2));
    long micros =
        new BigDecimal(Objects.toString(parts.group(first + 3), "0"))
            .movePointRight(6)
            .setScale(0, RoundingMode.HALF_EVEN)
            .longValue();
    return Duration.ofSeconds(whole.toSecondOfDay(), micros * 1000);
  }

  private static int numberOf(Matcher parts, int group) {
    return Integer.parseInt(Objects.toString(parts.group(group), "0"));
  }

  private static ZoneId zoneOfLiteral(String name) {
    return name.matches("[+-].*|Z") ? ZoneOffset.of(name) : zoneNamed(name);
  }

  /** A zone as a setting names it. There, as in POSIX, {@code UTC+3} lies west of Greenwich. */
  public static ZoneId zoneNamed(String name) {
    Matcher posix = Pattern.compile("(?i)(?:UTC|GMT)?([+-])(\\d\\d?)(?::(\\d\\d))?").matcher(name);
    if (posix.matches()) {
      int sign = posix.group(1).equals("+") ? -1 : 1;
      return ZoneOffset.ofHoursMinutes(sign * numberOf(posix, 2), sign * numberOf(posix, 3));
    }
    return ZoneId.of(
        ZoneId.getAvailableZoneIds().stream()
            .filter(name::equalsIgnoreCase)
            .findFirst()
            .orElse(name.toUpperCase(Locale.ROOT)));
  }

  /** Of an hour that comes twice, PostgreSQL takes the second. */
  public static LocalDateTime toUtc(LocalDateTime wallTime, ZoneId zone) {
    return LocalDateTime.ofInstant(
        wallTime.atZone(zone).withLaterOffsetAtOverlap().toInstant(), ZoneOffset.UTC);
  }

  public static ZonedDateTime fromUtc(LocalDateTime utc, ZoneId zone) {
    return utc.toInstant(ZoneOffset.UTC).atZone(zone);
  }

  private static List<@Nullable Object> parseArray(PgType type, String text, ZoneId zone) {
    String braced = type.isVector() ? "{" + text.replace(' ', ',') + "}" : text;
    if (!braced.startsWith("{") || !braced.endsWith("}")) {
      throw new IllegalArgumentException();
    }
    String inner = braced.substring(1, braced.length() - 1).strip();
    List<@Nullable Object> elements = new ArrayList<>();
    int end = 0;
    for (Matcher each = ELEMENT.matcher(inner); each.find(); end = each.end()) {
      String bare = each.group(2);
      String element = bare == null ? each.group(1).replaceAll("(?s)\\\\(.)", "$1") : bare.strip();
      elements.add(
          bare != null && element.equalsIgnoreCase("null")
              ? null
              : parse(type.element(), element, zone));
    }
    if (end < inner.length()) {
      throw new IllegalArgumentException();
    }
    return elements;
  }

  /** The text of a value, as an engine gives it or as {@link #parse} does. */
  public static String format(PgType type, Object value, ZoneId zone) {
    if (type.hasElements()) {
      return formatArray(type, PgValues.elementsOf(value), zone);
    }
    return switch (type.scalar()) {
      case BOOL -> value.equals(true) ? "t" : "f";
      case NUMERIC, INEXACT -> PgValues.decimalOf(value).toPlainString();
      case FLOAT4 -> formatFloat(Float.toString(((Number) value).floatValue()), 6);
      case FLOAT8 -> formatFloat(Double.toString(((Number) value).doubleValue()), 15);
      case DATE -> formatDate(PgValues.dateOf(value));
      case TIMESTAMP -> formatTimestamp(PgValues.timestampOf(value));
      case TIMESTAMPTZ -> {
        ZonedDateTime time = fromUtc(PgValues.timestampOf(value), zone);
        String offset = time.getOffset().getId().replace("Z", "+00").replaceFirst(":00$", "");
        yield formatTimestamp(time.toLocalDateTime()) + offset;
      }
      case TIME -> clock(PgValues.timeOf(value));
      case INTERVAL -> PgValues.intervalOf(value).toString();
      default -> value.toString();
    };
  }

  /** PostgreSQL writes an exponent only for numbers below 0.0001, or with this many digits. */
  private static String formatFloat(String java, int mostDigits) {
    if (java.indexOf('E') < 0 && (mostDigits > 7 || java.indexOf('.') <= mostDigits)) {
      return java.endsWith(".0") ? java.substring(0, java.length() - 2) : java;
    }
    BigDecimal number = new BigDecimal(java).stripTrailingZeros();
    int exponent = number.precision() - number.scale() - 1;
    if (exponent >= -4 && exponent < mostDigits) {
      return number.toPlainString();
    }
    return number.movePointLeft(exponent).stripTrailingZeros().toPlainString()
        + String.format(Locale.ROOT, "e%+03d", exponent);
  }

  private static String formatDate(LocalDate day) {
    if (day.getYear() < 1) {
      throw SqlState.OUT_OF_RANGE.error("A date lies before the year 1.");
    }
    return day.getYear() > 9999 ? day.toString().substring(1) : day.toString();
  }

  private static String formatTimestamp(LocalDateTime time) {
    return formatDate(time.toLocalDate()) + ' ' + clock(time.toLocalTime());
  }

  static String clock(LocalTime time) {
    String text = time.toString();
    if (time.getNano() == 0) {
      return time.getSecond() == 0 ? text + ":00" : text;
    }
    int end = text.length();
    while (text.charAt(end - 1) == '0') {
      end--;
    }
    return text.substring(0, end);
  }

  private static String formatArray(PgType type, List<?> elements, ZoneId zone) {
    Stream<String> texts =
        elements.stream()
            .map(each -> each == null ? "NULL" : quoted(format(type.element(), each, zone)));
    return type.isVector() ? texts.collect(joining(" ")) : texts.collect(joining(",", "{", "}"));
  }

  private static String quoted(String element) {
    return NEEDS_QUOTES.matcher(element).find()
        ? '"' + element.replace("\\", "\\\\").replace("\"", "\\\"") + '"'
        : element;
  }

  /** Text from a client, which must be UTF-8 without NUL. */
  public static String decode(ByteBuffer bytes) {
    try {
      String text = UTF_8.newDecoder().decode(bytes).toString();
      if (text.indexOf('\0') < 0) {
        return text;
      }
    } catch (CharacterCodingException malformed) {
      // Refused below.
    }
    throw SqlState.BAD_CHARACTER.error("invalid byte sequence for encoding \"UTF8\"");
  }
}
