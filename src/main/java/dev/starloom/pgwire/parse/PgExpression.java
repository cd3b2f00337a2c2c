package dev.starloom.pgwire.parse;

import dev.starloom.pgwire.value.PgScalar;
import dev.starloom.pgwire.value.PgType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression as it was written. Offsets count the statement's characters from 0. */
public sealed interface PgExpression {
  PgExpression NULL = new Constant(PgScalar.UNKNOWN, null);

  /** A number is NUMERIC here, whatever its size, and a string is UNKNOWN. */
  record Constant(PgScalar type, @Nullable String text) implements PgExpression {}

  /** As in {@code $1}. */
  record Placeholder(int number) implements PgExpression {}

  /** A column, with its table and schema if they are written. */
  record ColumnName(List<String> parts, int offset) implements PgExpression {}

  /** {@code *}, or {@code t.*}. */
  record AllColumns(List<String> table, int offset) implements PgExpression {}

  /** A function or an operator, in whatever syntax. */
  record Application(String name, List<PgExpression> arguments, CallClauses clauses, int offset)
      implements PgExpression {
    public static Application of(String name, int offset, PgExpression... arguments) {
      return new Application(name, List.of(arguments), CallClauses.NONE, offset);
    }
  }

  /** What only aggregate and window functions take. */
  record CallClauses(
      boolean isDistinct,
      List<OrderKey> order,
      @Nullable OrderKey withinGroup,
      @Nullable PgExpression filter,
      @Nullable WindowSpec window) {
    public static final CallClauses NONE =
        new CallClauses(/* isDistinct= */ false, List.of(), null, null, null);
  }

  /** One term of an ORDER BY. */
  record OrderKey(PgExpression value, boolean isDescending, boolean hasNullsFirst) {}

  /**
   * What follows OVER.
   *
   * @param frame its keywords, with {@code %s} for each of {@code frameOffsets}
   */
  record WindowSpec(
      @Nullable String base,
      List<PgExpression> partition,
      List<OrderKey> order,
      String frame,
      List<PgExpression> frameOffsets) {}

  /** A cast. */
  record TypeCast(PgExpression value, PgType type, int offset) implements PgExpression {}

  /** A CASE. One that compares an operand has that comparison as each condition. */
  record Conditional(
      List<PgExpression> conditions, List<PgExpression> results, PgExpression otherwise)
      implements PgExpression {}

  /** A query as a value. */
  record NestedSelect(Use use, PgQuery query) implements PgExpression {
    /** What is made of its rows. */
    public enum Use {
      VALUE,
      EXISTS,
      ARRAY
    }
  }

  /**
   * A comparison with each of a list, an array or a query's rows. IN is {@code = any}.
   *
   * @param quantifier {@code any} or {@code all}
   */
  record Quantified(
      PgExpression value, String operator, String quantifier, PgExpression candidates, int offset)
      implements PgExpression {}

  /** {@code array[a, b]}, or the list of an IN. */
  record ArrayOf(List<PgExpression> elements) implements PgExpression {}

  /** {@code (a, b)}. */
  record RowOf(List<PgExpression> fields) implements PgExpression {}

  /** {@code (record).field}. */
  record FieldOf(PgExpression row, String field) implements PgExpression {}
}
