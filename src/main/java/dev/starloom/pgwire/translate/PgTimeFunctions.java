package dev.starloom.pgwire.translate;

import static java.util.Objects.requireNonNullElse;

import dev.starloom.engine.sql.Sql;
import dev.starloom.pgwire.value.PgError;
import dev.starloom.pgwire.value.PgInterval;
import dev.starloom.pgwire.value.PgScalar;
import dev.starloom.pgwire.value.PgText;
import dev.starloom.pgwire.value.PgType;
import dev.starloom.pgwire.value.SqlState;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The functions of time that depend on a unit, a format or the session's zone. */
record PgTimeFunctions(SqlTemplates templates, PgConversions conversions, PgFunctions functions) {
  private static final List<String> TRUNCATIONS =
      List.of(
          "microseconds milliseconds second minute hour day week month quarter year decade"
              .split(" "));
  private static final List<String> OTHER_PARTS =
      List.of("century millennium dow isodow doy isoyear epoch".split(" "));
  private static final Pattern FORMAT_PART =
      Pattern.compile(
          "(?i)(FM)?(YYYY|IYYY|YY|MONTH|MON|MM|DDD|DD|DAY|DY|HH24|HH12|HH|MI|SS(?!SS)|MS|US|IW|ID|AM|PM|Q|D)(?!TH)"
              + "|\"([^\"]*)\"|([^a-z]|T(?![HZM]))|(.)");
  private static final Map<String, String> STRPTIME =
      Map.of(
          "YYYY", "%Y", "MM", "%m", "DD", "%d", "HH24", "%H", "MI", "%M", "SS", "%S", "MS", "%g",
          "US", "%f", "MON", "%b", "MONTH", "%B");

  Optional<Typed> call(String name, List<Typed> arguments) {
    if (arguments.size() == 1 && name.equals("date")) {
      return Optional.of(conversions.widen(arguments.get(0), PgScalar.DATE));
    }
    if (arguments.size() == 1 && name.equals("age")) {
      PgEnvironment session = templates.environment();
      LocalDate today = LocalDate.ofInstant(session.now(), session.zone());
      return call(
          name, List.of(conversions.literal(PgScalar.DATE.type(), today), arguments.get(0)));
    }
    if (arguments.size() != 2) {
      return Optional.empty();
    }
    Typed first = arguments.get(0);
    Typed second = arguments.get(1);
    return Optional.ofNullable(
        switch (name) {
          case "extract" -> extract(unitOf(first), second);
          case "date_part" -> conversions.widen(extract(unitOf(first), second), PgScalar.FLOAT8);
          case "date_trunc" -> truncate(unitOf(first), second);
          case "timezone" -> atZone(second, constantOf(first, "UTC"));
          case "age" -> functions.call(name, local(first), local(second));
          case "+", "-" ->
              first.is(PgScalar.TIMESTAMPTZ) || second.is(PgScalar.TIMESTAMPTZ)
                  ? zonedSum(name, first, second)
                  : null;
          case "to_char" ->
              first.type().isDated() ? format(local(first), constantOf(second, "")) : null;
          case "to_date" -> conversions.widen(parse(first, constantOf(second, "")), PgScalar.DATE);
          case "to_timestamp" -> conversions.instantOf(parse(first, constantOf(second, "")));
          default -> null;
        });
  }

  /**
   * @param standIn for a parameter, while the statement is only described
   */
  private String constantOf(Typed value, String standIn) {
    if (conversions.widen(value, PgScalar.TEXT).constant() instanceof String text) {
      return text;
    }
    if (value.parameter() != 0) {
      return standIn;
    }
    throw SqlState.FEATURE_NOT_SUPPORTED.error("A unit, format or time zone must be a constant.");
  }

  private String unitOf(Typed value) {
    String name = constantOf(value, "day").toLowerCase(Locale.ROOT);
    return Stream.concat(TRUNCATIONS.stream(), OTHER_PARTS.stream())
        .filter(unit -> unit.equals(name) || unit.equals(name + "s") || name.equals(unit + "s"))
        .findFirst()
        .orElseThrow(() -> unknownUnit(name));
  }

  private static PgError unknownUnit(String name) {
    return SqlState.FEATURE_NOT_SUPPORTED.error("unit \"" + name + "\" is not supported");
  }

  private Typed local(Typed time) {
    return time.is(PgScalar.TIMESTAMPTZ) ? conversions.wallTimeOf(time) : time;
  }

  private Typed extract(String unit, Typed time) {
    if (time.type().scalar().category() != 'D' && !time.is(PgScalar.INTERVAL)) {
      throw SqlState.UNDEFINED_FUNCTION.error(
          "function extract(" + unit + " from " + time.type() + ") does not exist");
    }
    int scale =
        unit.matches("second|epoch") && !time.is(PgScalar.DATE)
            ? 6
            : unit.equals("milliseconds") ? 3 : 0;
    PgType type = PgType.numeric(18, scale);
    String template = templates.choose("extract(" + unit + " from {0})", "extract:" + unit);
    return templates.apply(
        templates.cast(template, type),
        type.unconstrained(),
        unit.equals("epoch") ? time : local(time));
  }

  /** As in PostgreSQL, that of a date has a time zone. */
  private Typed truncate(String unit, Typed time) {
    if (!TRUNCATIONS.contains(unit)) {
      throw unknownUnit(unit);
    }
    if (!time.type().isDated()) {
      throw SqlState.UNDEFINED_FUNCTION.error(
          "function date_trunc(text, " + time.type() + ") is not supported");
    }
    Typed wall = conversions.widen(time, PgScalar.TIMESTAMP);
    Typed cut =
        templates.apply(
            templates.choose("date_trunc({0}, {1})", "date_trunc:" + unit),
            wall.type(),
            conversions.text(unit),
            wall);
    if (time.is(PgScalar.TIMESTAMPTZ) && TRUNCATIONS.indexOf(unit) < TRUNCATIONS.indexOf("day")) {
      // Within the hour that comes twice, it keeps its offset.
      return functions.call("-", utc(time), functions.call("-", wall, cut)).as(time.type());
    }
    return time.is(PgScalar.TIMESTAMP) ? cut : conversions.instantOf(cut);
  }

  private Typed atZone(Typed time, String name) {
    ZoneId zone;
    try {
      zone = PgText.zoneNamed(name);
    } catch (DateTimeException e) {
      throw SqlState.INVALID_PARAMETER_VALUE.error("time zone \"" + name + "\" not recognized");
    }
    return time.is(PgScalar.TIMESTAMP)
        ? conversions.rezoned(time, zone, ZoneOffset.UTC).as(PgScalar.TIMESTAMPTZ.type())
        : conversions.rezoned(conversions.widen(time, PgScalar.TIMESTAMPTZ), ZoneOffset.UTC, zone);
  }

  /** Months and days go by the calendar, and hours by the time that passes. */
  private Typed zonedSum(String operator, Typed first, Typed second) {
    if (operator.equals("-") && (second.type().isDated() || second.is(PgScalar.UNKNOWN))) {
      return functions.call(operator, utc(first), utc(second));
    }
    boolean isTimeFirst = first.is(PgScalar.TIMESTAMPTZ) || operator.equals("-");
    Typed time = isTimeFirst ? first : second;
    Typed span = conversions.widen(isTimeFirst ? second : first, PgScalar.INTERVAL);
    if (span.constant() instanceof PgInterval known && known.micros() == 0) {
      return conversions.instantOf(functions.call(operator, local(time), span));
    }
    Typed calendar =
        span.constant() instanceof PgInterval known
            ? conversions.literal(span.type(), new PgInterval(known.months(), known.days(), 0))
            : templates.apply("date_trunc('day', {0})", span.type(), span);
    Typed moved =
        calendar.constant() instanceof PgInterval days && days.months() == 0 && days.days() == 0
            ? time
            : conversions.instantOf(functions.call(operator, local(time), calendar));
    if (calendar.constant() == null) {
      moved =
          templates.apply(
              "(case when {0} = interval '0 days' then {1} else {2} end)",
              time.type(), calendar, time, moved);
    }
    return functions
        .call(operator, utc(moved), functions.call("-", span, calendar))
        .as(PgScalar.TIMESTAMPTZ.type());
  }

  private Typed utc(Typed time) {
    return new Typed(conversions.widen(time, PgScalar.TIMESTAMPTZ).sql(), PgScalar.TIMESTAMP);
  }

  private Typed format(Typed given, String format) {
    Typed time = conversions.widen(given, PgScalar.TIMESTAMP);
    List<String> pieces =
        new ArrayList<>(List.of("case when " + time.sql() + " is not null then '' end"));
    long length = 0;
    for (Matcher part = FORMAT_PART.matcher(format); part.find(); ) {
      pieces.add(
          part.group(2) == null ? Sql.literal(plainTextOf(part, format)) : formatPart(time, part));
      length += pieces.get(pieces.size() - 1).length();
      Typed.checkLength(length);
    }
    return new Typed("(" + String.join(" || ", pieces) + ")", PgScalar.TEXT);
  }

  private static String plainTextOf(Matcher part, String format) {
    if (part.group(3) == null && part.group(4) == null) {
      throw SqlState.FEATURE_NOT_SUPPORTED.error(
          "The format \""
              + format
              + "\" is not supported from \""
              + format.substring(part.start())
              + "\" on.");
    }
    return requireNonNullElse(part.group(3), part.group(4));
  }

  private String formatPart(Typed time, Matcher part) {
    String written = part.group(2);
    Function<String, String> number =
        unit -> "cast(floor(" + extract(unit, time).sql() + ") as int)";
    BiFunction<String, Integer, String> padded =
        (sql, width) ->
            part.group(1) == null
                ? "lpad(cast(" + sql + " as text), " + width + ", '0')"
                : "cast(" + sql + " as text)";
    return switch (written.toUpperCase(Locale.ROOT)) {
      case "YYYY" -> padded.apply(number.apply("year"), 4);
      case "IYYY" -> padded.apply(number.apply("isoyear"), 4);
      case "YY" -> padded.apply(number.apply("year") + " % 100", 2);
      case "Q" -> padded.apply(number.apply("quarter"), 1);
      case "MM" -> padded.apply(number.apply("month"), 2);
      case "IW" -> padded.apply(number.apply("week"), 2);
      case "DDD" -> padded.apply(number.apply("doy"), 3);
      case "DD" -> padded.apply(number.apply("day"), 2);
      case "D" -> padded.apply(number.apply("dow") + " + 1", 1);
      case "ID" -> padded.apply(number.apply("isodow"), 1);
      case "HH24" -> padded.apply(number.apply("hour"), 2);
      case "HH", "HH12" -> padded.apply("(" + number.apply("hour") + " + 11) % 12 + 1", 2);
      case "MI" -> padded.apply(number.apply("minute"), 2);
      case "SS" -> padded.apply(number.apply("second"), 2);
      case "MS" -> padded.apply(number.apply("milliseconds") + " % 1000", 3);
      case "US" -> padded.apply(number.apply("microseconds") + " % 1000000", 6);
      case "AM", "PM" ->
          "case when "
              + number.apply("hour")
              + (Character.isUpperCase(written.charAt(0))
                  ? " < 12 then 'AM' else 'PM' end"
                  : " < 12 then 'am' else 'pm' end");
      case "MON", "MONTH" -> nameOf(number.apply("month"), java.time.Month.values(), part);
      default -> nameOf(number.apply("isodow"), java.time.DayOfWeek.values(), part);
    };
  }

  /**
   * In the format's own letter case. A full name is padded to nine letters, unless FM says not to.
   */
  private static String nameOf(String number, Enum<?>[] names, Matcher part) {
    String written = part.group(2);
    StringBuilder sql = new StringBuilder("case " + number);
    for (int i = 0; i < names.length; i++) {
      String name = names[i].name();
      name =
          written.matches("(?i)mon|dy")
              ? name.substring(0, 3)
              : name + " ".repeat(part.group(1) == null ? 9 - name.length() : 0);
      int capitals =
          Character.isLowerCase(written.charAt(0))
              ? 0
              : Character.isLowerCase(written.charAt(1)) ? 1 : name.length();
      sql.append(" when ").append(i + 1).append(" then ");
      sql.append(
          Sql.literal(
              name.substring(0, capitals) + name.substring(capitals).toLowerCase(Locale.ROOT)));
    }
    return sql + " end";
  }

  private Typed parse(Typed text, String format) {
    StringBuilder codes = new StringBuilder();
    for (Matcher part = FORMAT_PART.matcher(format); part.find(); ) {
      String code = STRPTIME.get(String.valueOf(part.group(2)).toUpperCase(Locale.ROOT));
      codes.append(code == null ? plainTextOf(part, format).replace("%", "%%") : code);
    }
    return templates.apply(
        templates.choose("cast(to_timestamp({0}, {1}) as timestamp)", "strptime"),
        PgScalar.TIMESTAMP.type(),
        conversions.widen(text, PgScalar.TEXT),
        conversions.text(format),
        conversions.text(codes.toString()));
  }
}
