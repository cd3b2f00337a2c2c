package dev.starloom.pgwire.translate;

import static java.util.stream.Collectors.joining;

import dev.starloom.pgwire.value.PgScalar;
import dev.starloom.pgwire.value.PgType;
import dev.starloom.pgwire.value.SqlState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An expression in an engine's SQL, with its type in PostgreSQL.
 *
 * @param constant its value, if that is known and not NULL
 * @param wallTime for a timestamp with time zone, SQL for it in the session's zone, if that is at
 *     hand
 * @param parameter the number of the parameter that it is, if that has no type yet; or 0
 */
record Typed(
    String sql, PgType type, @Nullable Object constant, @Nullable String wallTime, int parameter) {
  /** Templates repeat their arguments, so nesting them can multiply a text's length. */
  private static final int LONGEST = 16 << 20;

  Typed {
    checkLength(sql.length());
  }

  Typed(String sql, PgType type) {
    this(sql, type, null, null, 0);
  }

  Typed(String sql, PgScalar type) {
    this(sql, type.type());
  }

  static void checkLength(long length) {
    if (length > LONGEST) {
      throw SqlState.LIMIT_EXCEEDED.error("The statement is too complex. Simplify or split it.");
    }
  }

  boolean is(PgScalar scalar) {
    return type.is(scalar);
  }

  Typed as(PgType other) {
    return new Typed(sql, other, constant, null, 0);
  }

  static String listOf(List<Typed> values) {
    checkLength(values.stream().mapToLong(each -> each.sql.length()).sum());
    return values.stream().map(Typed::sql).collect(joining(", "));
  }
}
