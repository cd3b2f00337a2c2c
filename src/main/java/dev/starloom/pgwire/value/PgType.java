package dev.starloom.pgwire.value;

import dev.starloom.type.ColumnType;
import java.util.Locale;

/**
 * The type of a column or expression.
 *
 * @param precision a numeric's declared digits, or a text's length; 0 if none is declared
 * @param scale the most digits that a numeric has after the point
 */
public record PgType(PgScalar scalar, boolean isArray, int precision, int scale) {
  private static final int MODIFIER_HEADER = 4;

  public static PgType numeric(int precision, int scale) {
    return new PgType(PgScalar.NUMERIC, /* isArray= */ false, precision, scale);
  }

  /** A type that only a view's own SQL can produce is served as text. */
  public static PgType of(ColumnType stored) {
    if (stored instanceof ColumnType.Decimal decimal) {
      return numeric(decimal.precision(), decimal.scale());
    }
    if (stored instanceof ColumnType.Basic basic) {
      return (switch (basic) {
            case TEXT -> PgScalar.TEXT;
            case INT -> PgScalar.INT4;
            case BIGINT -> PgScalar.INT8;
            case DOUBLE -> PgScalar.FLOAT8;
            case BOOLEAN -> PgScalar.BOOL;
            case DATE -> PgScalar.DATE;
            case TIMESTAMP -> PgScalar.TIMESTAMP;
          })
          .type();
    }
    if (stored.equals(ColumnType.Native.ZONED)) {
      return PgScalar.TIMESTAMPTZ.type();
    }
    return (stored.equals(ColumnType.Native.NUMERIC) ? PgScalar.INEXACT : PgScalar.TEXT).type();
  }

  /** A type as this package's resources write it, such as {@code int2[]}. */
  public static PgType declared(String name) {
    return name.endsWith("[]")
        ? declared(name.substring(0, name.length() - 2)).array()
        : PgScalar.valueOf(name.toUpperCase(Locale.ROOT)).type();
  }

  /** The type that a client declares for a parameter; 0 leaves it open. */
  public static PgType withOid(int oid) {
    if (oid == 0) {
      return PgScalar.UNKNOWN.type();
    }
    for (PgScalar each : PgScalar.published()) {
      if (each.oid() == oid || each.arrayOid() == oid) {
        return each.oid() == oid ? each.type() : each.type().array();
      }
    }
    throw SqlState.FEATURE_NOT_SUPPORTED.error(
        "The type with OID " + Integer.toUnsignedString(oid) + " is not supported.");
  }

  public int oid() {
    return isArray ? scalar.arrayOid() : scalar.oid();
  }

  public int length() {
    return isArray ? -1 : scalar.length();
  }

  /** PostgreSQL's {@code typmod}. */
  public int modifier() {
    if (precision == 0) {
      return -1;
    }
    return MODIFIER_HEADER + (scalar == PgScalar.NUMERIC ? (precision << 16) + scale : precision);
  }

  public boolean is(PgScalar other) {
    return !isArray && scalar == other;
  }

  public boolean isText() {
    return !isArray && scalar.category() == 'S';
  }

  public boolean isNumber() {
    return !isArray && scalar.category() == 'N';
  }

  /** Whether it is a date, or a timestamp of either kind. */
  public boolean isDated() {
    return !isArray && scalar.category() == 'D' && scalar != PgScalar.TIME;
  }

  /** Whether it is one of the catalog's lists that count from 0. */
  public boolean isVector() {
    return !isArray && scalar.category() == 'A';
  }

  public boolean hasElements() {
    return isArray || isVector();
  }

  public PgType array() {
    return new PgType(scalar, /* isArray= */ true, precision, scale);
  }

  public PgType element() {
    if (isVector()) {
      return (scalar == PgScalar.INT2VECTOR ? PgScalar.INT2 : PgScalar.OID).type();
    }
    return new PgType(scalar, /* isArray= */ false, precision, scale);
  }

  /** As the type of something computed from it. */
  public PgType unconstrained() {
    return new PgType(scalar, isArray, 0, scale);
  }

  @Override
  public String toString() {
    String size = scalar == PgScalar.NUMERIC ? precision + "," + scale : String.valueOf(precision);
    return scalar.sqlName() + (precision == 0 ? "" : "(" + size + ")") + (isArray ? "[]" : "");
  }
}
