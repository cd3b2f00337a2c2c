package dev.starloom.cubesql;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;

/** The failures of SQL on a cube. */
final class Refusals {
  private Refusals() {}

  /** For SQL that PostgreSQL would refuse too. */
  static Failure invalid(String message) {
    return Failure.of(ErrorCode.BAD_SQL, message);
  }

  /** For SQL that a cube cannot answer exactly. */
  static Failure inexact(String message) {
    return Failure.of(ErrorCode.CUBE_SQL_UNSUPPORTED, message);
  }

  static Failure unsupported(String what) {
    return inexact("A query on a cube cannot use " + what + ".");
  }

  static Failure tooComplex() {
    return Failure.of(
        ErrorCode.TOO_LARGE,
        "The query is too large once its subqueries are written out. Simplify it.");
  }

  static Failure ungrouped(String column) {
    return invalid(
        "Column \"" + column + "\" must appear in GROUP BY or be used in an aggregate function.");
  }
}
