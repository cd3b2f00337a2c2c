package dev.starloom.pgwire.translate;

import dev.starloom.engine.sql.Sql;
import dev.starloom.pgwire.value.PgInterval;
import dev.starloom.pgwire.value.PgScalar;
import dev.starloom.pgwire.value.PgText;
import dev.starloom.pgwire.value.PgType;
import dev.starloom.pgwire.value.SqlState;
import dev.starloom.type.ColumnType;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Literals, casts, and the type that several values have in common. */
final class PgConversions {
  /** More would leave a 38-digit decimal too little room before the point. */
  static final int LARGEST_SCALE = 24;

  private static final int SCALE_OF_TEXT = 18;
  private static final PgType TEXT = PgScalar.TEXT.type();

  private final SqlTemplates templates;
  private final PgEnvironment environment;
  private final Map<Integer, PgType> inferred = new HashMap<>();

  PgConversions(SqlTemplates templates) {
    this.templates = templates;
    this.environment = templates.environment();
  }

  /** The type that its place has given a parameter which had none. */
  PgType inferredTypeOf(int parameter) {
    return inferred.getOrDefault(parameter, TEXT);
  }

  Typed number(String digits) {
    BigDecimal value = (BigDecimal) PgText.parse(PgScalar.NUMERIC.type(), digits, ZoneOffset.UTC);
    int bits = digits.matches("-?\\d+") ? value.toBigInteger().bitLength() : Long.SIZE;
    return bits < Long.SIZE
        ? literal((bits < Integer.SIZE ? PgScalar.INT4 : PgScalar.INT8).type(), value.longValue())
        : literal(PgScalar.NUMERIC.type(), value);
  }

  Typed text(@Nullable String value) {
    return literal(TEXT, value);
  }

  Typed literal(PgType type, @Nullable Object value) {
    if (value == null) {
      return new Typed(type.is(PgScalar.UNKNOWN) ? "null" : templates.cast("null", type), type);
    }
    if (value instanceof List<?> elements) {
      Typed array =
          array(
              elements.stream().map(each -> literal(type.element(), each)).toList(),
              type.element());
      return new Typed(array.sql(), type.isVector() ? type : array.type(), value, null, 0);
    }
    if (value instanceof BigDecimal exact) {
      int digits = Math.max(exact.precision(), exact.scale() + 1);
      boolean fits = exact.scale() <= LARGEST_SCALE && digits <= ColumnType.Decimal.MAX_PRECISION;
      PgType held = fits ? PgType.numeric(digits, exact.scale()) : PgScalar.INEXACT.type();
      String sql = templates.cast(Sql.literal(exact.toPlainString()), held);
      return new Typed(sql, held.unconstrained(), value, null, 0);
    }
    if (type.is(PgScalar.TIMESTAMPTZ)) {
      LocalDateTime wall =
          PgText.fromUtc((LocalDateTime) value, environment.zone()).toLocalDateTime();
      boolean isAmbiguous = environment.zone().getRules().getValidOffsets(wall).size() > 1;
      PgType plain = PgScalar.TIMESTAMP.type();
      return new Typed(
          literal(plain, value).sql(),
          type,
          value,
          isAmbiguous ? null : literal(plain, wall).sql(),
          0);
    }
    return new Typed(sqlOf(type, value), type, value, null, 0);
  }

  private String sqlOf(PgType type, Object value) {
    if (value instanceof PgInterval span) {
      return templates
          .apply(
              templates.choose(
                  "cast('{0} months {1} days {2} microseconds' as interval)", "interval"),
              type,
              Stream.of(span.months(), span.days(), span.micros())
                  .map(count -> new Typed(count.toString(), PgScalar.INT8))
                  .toList(),
              Map.of())
          .sql();
    }
    if (type.isText() || type.is(PgScalar.UNKNOWN) || type.is(PgScalar.BOOL)) {
      return Sql.literal(value);
    }
    // In a cast, since a bare number means a column in GROUP BY, and may have another type.
    return templates.cast(
        value instanceof Long
            ? value.toString()
            : Sql.literal(PgText.format(type, value, ZoneOffset.UTC)),
        type);
  }

  Typed array(List<Typed> elements, PgType whenEmpty) {
    List<Typed> alike = unify(elements);
    PgType type = (alike.isEmpty() ? whenEmpty : alike.get(0).type()).array();
    Typed list = templates.apply(templates.choose("array[{*}]", "array"), type, alike, Map.of());
    return new Typed(templates.cast(list.sql(), type), type);
  }

  /** A cast that the client wrote, in which a bare {@code numeric} keeps every digit. */
  Typed cast(Typed value, PgType type) {
    if (type.is(PgScalar.NUMERIC) && type.precision() == 0) {
      if (value.type().isText() && value.constant() == null) {
        return convert(value, PgType.numeric(0, SCALE_OF_TEXT));
      }
      boolean isFloat =
          value.type().isNumber() && value.type().scalar().compareTo(PgScalar.NUMERIC) > 0;
      return isFloat
          ? denoised(convert(value, PgScalar.INEXACT.type()))
          : widen(value, PgScalar.NUMERIC);
    }
    Typed converted = convert(value, type);
    if (type.isText() && type.precision() > 0) {
      return new Typed("left(" + converted.sql() + ", " + type.precision() + ")", type);
    }
    return type.is(PgScalar.NUMERIC) && !converted.type().equals(type)
        ? new Typed(templates.cast(converted.sql(), type), type)
        : converted;
  }

  /** To a type of no particular size. */
  Typed widen(Typed value, PgScalar scalar) {
    return value.is(scalar) ? value : convert(value, scalar.type());
  }

  /** A literal that is read as a numeric keeps its own scale. */
  Typed convert(Typed value, PgType type) {
    PgType from = value.type();
    if (value.parameter() > 0) {
      inferred.putIfAbsent(value.parameter(), type.unconstrained());
    }
    if (value.constant() instanceof String text && !type.is(PgScalar.UNKNOWN)) {
      return literal(
          type,
          type.scalar().isObjectName() && !type.isArray() ? oidOf(type, text) : parse(type, text));
    }
    if (from.is(PgScalar.UNKNOWN)) {
      return literal(type, null);
    }
    if (from.equals(type)
        || from.unconstrained().equals(type)
        || (from.isText() && type.isText())) {
      return from.is(PgScalar.TIMESTAMPTZ) ? value : value.as(type);
    }
    if (type.isText()) {
      return textOf(value).as(type);
    }
    if (from.is(PgScalar.TIMESTAMPTZ)) {
      return convert(wallTimeOf(value), type);
    }
    if (type.is(PgScalar.TIMESTAMPTZ) && from.isDated()) {
      return instantOf(widen(value, PgScalar.TIMESTAMP));
    }
    if (from.isText() && type.scalar().isObjectName()) {
      return templates.apply(
          "(select min(d.objoid) from {pg_definitions} d where d.kind = '"
              + type.scalar().typeName()
              + "' and replace({0}, '\"', '') in (d.description, d.qualified))",
          type,
          value);
    }
    boolean isMeaningful =
        from.hasElements() == type.hasElements()
            && (from.scalar().category() == type.scalar().category()
                || from.hasElements()
                || (from.isText() && !type.is(PgScalar.TIMESTAMPTZ))
                || (from.is(PgScalar.BOOL) && type.is(PgScalar.INT4))
                || (from.is(PgScalar.INT4) && type.is(PgScalar.BOOL)));
    if (!isMeaningful) {
      throw SqlState.DATATYPE_MISMATCH.error("cannot cast type " + from + " to " + type);
    }
    if (type.isNumber() && type.scalar().isWholeNumber() && !from.scalar().isWholeNumber()) {
      Typed rounded = templates.apply(templates.choose("{0}", keyOf(from, "whole")), from, value);
      return new Typed(templates.cast(rounded.sql(), type), type);
    }
    String standard = templates.cast("{0}", type);
    Typed cast =
        templates.apply(
            templates.choose(standard, keyOf(from, type.scalar().typeName())), type, value);
    boolean isSameValue = value.constant() instanceof Long && type.scalar().isWholeNumber();
    return isSameValue ? new Typed(cast.sql(), type, value.constant(), null, 0) : cast;
  }

  private Object parse(PgType type, String text) {
    return PgText.parse(type, text, environment.zone());
  }

  private static String keyOf(PgType from, String to) {
    return "cast:" + from.scalar().typeName() + (from.isArray() ? "[]>" : ">") + to;
  }

  private long oidOf(PgType kind, String name) {
    if (name.matches("\\d{1,10}")) {
      return Long.parseLong(name);
    }
    boolean isTable = kind.is(PgScalar.REGCLASS);
    return environment
        .oidOf(kind.scalar(), name)
        .orElseThrow(
            () ->
                (isTable ? SqlState.UNDEFINED_TABLE : SqlState.UNDEFINED_OBJECT)
                    .error((isTable ? "relation" : "object") + " \"" + name + "\" does not exist"));
  }

  private Typed textOf(Typed value) {
    PgType type = value.type();
    if (type.hasElements()) {
      return templates.apply(
          type.isVector()
              ? "array_to_string({0}, ' ')"
              : "('{' || array_to_string({0}, ',') || '}')",
          TEXT,
          value);
    }
    if (type.scalar().isObjectName()) {
      if (type.is(PgScalar.REGTYPE) && value.constant() instanceof Long oid && oid > 0) {
        return text(PgType.withOid(oid.intValue()).toString());
      }
      return templates.apply(
          "coalesce((select d.description from {pg_definitions} d where d.kind = '"
              + type.scalar().typeName()
              + "' and d.objoid = {0}), case when {0} = 0 then '-' else cast({0} as text) end)",
          TEXT,
          value);
    }
    if (type.is(PgScalar.TIMESTAMPTZ)) {
      if (value.constant() != null) {
        return text(PgText.format(type, value.constant(), environment.zone()));
      }
      if (!isUtc(environment.zone())) {
        throw SqlState.FEATURE_NOT_SUPPORTED.error(
            "Cast a timestamp with time zone to timestamp before making it text.");
      }
      return templates.apply("(cast({0} as text) || '+00')", TEXT, value);
    }
    return templates.apply(templates.choose("cast({0} as text)", keyOf(type, "text")), TEXT, value);
  }

  Typed wallTimeOf(Typed instant) {
    return instant.wallTime() == null
        ? rezoned(instant, ZoneOffset.UTC, environment.zone())
        : new Typed(instant.wallTime(), PgScalar.TIMESTAMP);
  }

  Typed instantOf(Typed wallTime) {
    String utc = rezoned(wallTime, environment.zone(), ZoneOffset.UTC).sql();
    return new Typed(utc, PgScalar.TIMESTAMPTZ.type(), null, wallTime.sql(), 0);
  }

  /** What clocks show in one zone while they show this in another. */
  Typed rezoned(Typed time, ZoneId from, ZoneId to) {
    PgType type = PgScalar.TIMESTAMP.type();
    if (from.normalized() instanceof ZoneOffset offset && !isUtc(from)) {
      return rezoned(shifted(time, -offset.getTotalSeconds()), ZoneOffset.UTC, to);
    }
    if (to.normalized() instanceof ZoneOffset offset && !isUtc(to)) {
      return shifted(rezoned(time, from, ZoneOffset.UTC), offset.getTotalSeconds());
    }
    return from.normalized().equals(to.normalized())
        ? new Typed(time.sql(), type)
        : templates.apply(
            templates.choose("timezone({2}, timezone({1}, {0}))", "rezone"),
            type,
            time,
            text(isUtc(from) ? "UTC" : from.getId()),
            text(isUtc(to) ? "UTC" : to.getId()));
  }

  private Typed shifted(Typed time, long seconds) {
    Typed span = literal(PgScalar.INTERVAL.type(), new PgInterval(0, 0, seconds * 1_000_000));
    return templates.apply("({0} + {1})", PgScalar.TIMESTAMP.type(), time, span);
  }

  private static boolean isUtc(ZoneId zone) {
    return zone.normalized().equals(ZoneOffset.UTC);
  }

  Typed denoised(Typed value) {
    return value.is(PgScalar.INEXACT)
        ? templates.apply(templates.choose("{0}", "denoise"), value.type(), value)
        : value;
  }

  /** The values in one type, as the branches of a CASE or a UNION. */
  List<Typed> unify(List<Typed> values) {
    PgType rough = commonTypeOf(values);
    List<Typed> typed = values.stream().map(each -> typedAs(each, rough)).toList();
    // Only now are the scales of quoted numbers known.
    PgType type = commonTypeOf(typed);
    return typed.stream().map(each -> convert(each, type)).toList();
  }

  private Typed typedAs(Typed value, PgType type) {
    return value.is(PgScalar.UNKNOWN) ? convert(value, type) : value;
  }

  /**
   * The values in types that compare exactly. A column stays bare, so that filters can skip rows.
   */
  List<Typed> comparable(List<Typed> given) {
    // Drivers declare any string as varchar, whatever it is compared with.
    List<Typed> values =
        given.stream()
            .map(
                each -> each.constant() instanceof String ? each.as(PgScalar.UNKNOWN.type()) : each)
            .toList();
    PgType type = commonTypeOf(values);
    boolean isByWallTime =
        type.is(PgScalar.TIMESTAMPTZ)
            && values.stream()
                .allMatch(
                    each ->
                        each.is(PgScalar.TIMESTAMPTZ)
                            ? each.wallTime() != null
                            : each.type().isDated());
    if (isByWallTime) {
      return values.stream()
          .map(each -> each.is(PgScalar.TIMESTAMPTZ) ? wallTimeOf(each) : each)
          .toList();
    }
    return values.stream()
        .map(
            each ->
                type.isNumber() && type.scalar().compareTo(PgScalar.NUMERIC) <= 0
                    ? typedAs(each, type)
                    : convert(denoised(each), type))
        .toList();
  }

  PgType commonTypeOf(List<Typed> values) {
    return values.stream()
        .map(Typed::type)
        .filter(type -> !type.is(PgScalar.UNKNOWN))
        .reduce(PgConversions::wider)
        .orElse(TEXT);
  }

  private static PgType wider(PgType one, PgType other) {
    if (one.equals(other)) {
      return one;
    }
    if (one.hasElements() && other.hasElements()) {
      return wider(one.element(), other.element()).array();
    }
    if (one.isArray() != other.isArray()
        || one.scalar().category() != other.scalar().category()
        || one.isDated() != other.isDated()) {
      throw SqlState.DATATYPE_MISMATCH.error(
          "types " + one + " and " + other + " cannot be matched");
    }
    PgScalar scalar = Collections.max(List.of(one.scalar(), other.scalar()));
    return scalar == PgScalar.NUMERIC
        ? PgType.numeric(0, Math.max(one.scale(), other.scale()))
        : scalar.type();
  }

  /** As a result column, which Java must be able to read from any engine. */
  String output(Typed value) {
    PgType type = value.type();
    if (type.is(PgScalar.RECORD)) {
      throw SqlState.FEATURE_NOT_SUPPORTED.error(
          "A result column cannot be a record. Select its fields.");
    }
    if (type.hasElements()) {
      return "cast(to_json(" + value.sql() + ") as text)";
    }
    if (type.is(PgScalar.INTERVAL) || type.is(PgScalar.TIME) || type.is(PgScalar.JSON)) {
      // An engine that lacks the type says so.
      return "cast(" + templates.cast(value.sql(), type) + " as text)";
    }
    return type.scalar().isObjectName() ? textOf(value).sql() : value.sql();
  }
}
