package dev.starloom.pgwire.value;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** PostgreSQL's types other than arrays. Within a category, each widens to those after it. */
public enum PgScalar {
  BOOL(16, 1000, 1, 'B', "boolean"),
  INT2(21, 1005, 2, 'N', "smallint"),
  INT4(23, 1007, 4, 'N', "integer"),
  INT8(20, 1016, 8, 'N', "bigint"),
  OID(26, 1028, 4, 'N', "oid"),
  REGPROC(24, 1008, 4, 'N', "regproc"),
  REGCLASS(2205, 2210, 4, 'N', "regclass"),
  REGTYPE(2206, 2211, 4, 'N', "regtype"),
  REGNAMESPACE(4089, 4090, 4, 'N', "regnamespace"),
  NUMERIC(1700, 1231, -1, 'N', "numeric"),
  /** A numeric with no fixed scale, such as a quotient. Engines that lack those use a double. */
  INEXACT(1700, 1231, -1, 'N', "numeric"),
  FLOAT4(700, 1021, 4, 'N', "real"),
  FLOAT8(701, 1022, 8, 'N', "double precision"),
  CHAR(18, 1002, 1, 'S', "\"char\""),
  NAME(19, 1003, 64, 'S', "name"),
  BPCHAR(1042, 1014, -1, 'S', "character"),
  VARCHAR(1043, 1015, -1, 'S', "character varying"),
  TEXT(25, 1009, -1, 'S', "text"),
  DATE(1082, 1182, 4, 'D', "date"),
  TIMESTAMP(1114, 1115, 8, 'D', "timestamp without time zone"),
  /** Engines hold it as the timestamp in UTC, so that no setting of theirs changes its meaning. */
  TIMESTAMPTZ(1184, 1185, 8, 'D', "timestamp with time zone"),
  TIME(1083, 1183, 8, 'D', "time without time zone"),
  INTERVAL(1186, 1187, 16, 'T', "interval"),
  INT2VECTOR(22, 1006, -1, 'A', "int2vector"),
  OIDVECTOR(30, 1013, -1, 'A', "oidvector"),
  JSON(114, 199, -1, 'U', "json"),
  RECORD(2249, 2287, -1, 'P', "record"),
  /** A quoted literal, a NULL or a parameter, until its context gives it a type. */
  UNKNOWN(705, 0, -2, 'X', "unknown");

  private static final Map<String, PgScalar> SYNONYMS =
      Map.ofEntries(
          Map.entry("int", INT4),
          Map.entry("decimal", NUMERIC),
          Map.entry("dec", NUMERIC),
          Map.entry("float", FLOAT8),
          Map.entry("char varying", VARCHAR),
          Map.entry("cardinal_number", INT4),
          Map.entry("sql_identifier", NAME),
          Map.entry("character_data", VARCHAR),
          Map.entry("yes_or_no", VARCHAR));

  private final int oid;
  private final int arrayOid;
  private final int length;
  private final char category;
  private final String sqlName;

  PgScalar(int oid, int arrayOid, int length, char category, String sqlName) {
    this.oid = oid;
    this.arrayOid = arrayOid;
    this.length = length;
    this.category = category;
    this.sqlName = sqlName;
  }

  /** Those that clients know. */
  public static List<PgScalar> published() {
    return Arrays.stream(values()).filter(each -> each != INEXACT).toList();
  }

  public static Optional<PgScalar> named(String name) {
    return published().stream()
        .filter(each -> each.typeName().equals(name) || each.sqlName.equals(name))
        .findFirst()
        .or(() -> Optional.ofNullable(SYNONYMS.get(name)));
  }

  public int oid() {
    return oid;
  }

  public int arrayOid() {
    return arrayOid;
  }

  public int length() {
    return length;
  }

  public char category() {
    return category;
  }

  /** Such as {@code double precision}. */
  public String sqlName() {
    return sqlName;
  }

  /** Such as {@code float8}. */
  public String typeName() {
    return name().toLowerCase(Locale.ROOT);
  }

  public PgType type() {
    return new PgType(this, /* isArray= */ false, 0, 0);
  }

  /** Whether it is an object's number that shows as the object's name. */
  public boolean isObjectName() {
    return compareTo(REGPROC) >= 0 && compareTo(REGNAMESPACE) <= 0;
  }

  public boolean isWholeNumber() {
    return category == 'N' && compareTo(NUMERIC) < 0;
  }
}
