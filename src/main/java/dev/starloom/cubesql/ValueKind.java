package dev.starloom.cubesql;

import dev.starloom.type.ColumnType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.List;

/** A value's type in PostgreSQL, without its size. Numbers and times go from narrow to wide. */
enum ValueKind {
  INT4,
  INT8,
  NUMERIC,
  /** A numeric that DuckDB holds as a double, such as a quotient. */
  INEXACT,
  FLOAT8,
  DATE,
  TIMESTAMP,
  TEXT,
  /** A quoted literal or a NULL, which takes the type that its place needs. */
  OPEN,
  /** Left to DuckDB. */
  OTHER;

  private static final int INT_DIGITS = 9;

  static ValueKind of(ColumnType type) {
    if (!(type instanceof ColumnType.Basic basic)) {
      return ColumnType.isNumber(type) ? NUMERIC : OTHER;
    }
    return switch (basic) {
      case INT -> INT4;
      case BIGINT -> INT8;
      case DOUBLE -> FLOAT8;
      case DATE -> DATE;
      case TIMESTAMP -> TIMESTAMP;
      case TEXT -> TEXT;
      case BOOLEAN -> OTHER;
    };
  }

  static ValueKind of(Term.Literal literal) {
    Object value = literal.value();
    if (value instanceof String
        || literal.equals(Term.Literal.NULL)
        || literal.equals(QueryConstants.SOME_TEXT)) {
      return OPEN;
    }
    String sql = literal.sql();
    if (sql.startsWith("cast(")) {
      // A parameter.
      return of(ColumnType.named(sql.substring(sql.lastIndexOf(' ') + 1, sql.length() - 1)));
    }
    if (value instanceof BigDecimal number) {
      return number.scale() > 0 ? NUMERIC : number.precision() > INT_DIGITS ? INT8 : INT4;
    }
    return value instanceof LocalDate ? DATE : value instanceof LocalDateTime ? TIMESTAMP : OTHER;
  }

  /** That of a CASE with such branches. */
  static ValueKind commonTo(List<ValueKind> kinds) {
    List<ValueKind> known = kinds.stream().filter(kind -> kind != OPEN).distinct().toList();
    if (known.isEmpty()) {
      return OPEN;
    }
    return known.size() == 1
            || known.stream().allMatch(ValueKind::isNumber)
            || known.stream().allMatch(ValueKind::isTime)
        ? Collections.max(known)
        : OTHER;
  }

  /** Once no place can give it a type any more. */
  ValueKind settled() {
    return this == OPEN ? OTHER : this;
  }

  boolean isWhole() {
    return this == INT4 || this == INT8;
  }

  boolean isNumber() {
    return compareTo(FLOAT8) <= 0;
  }

  boolean isTime() {
    return this == DATE || this == TIMESTAMP;
  }
}
