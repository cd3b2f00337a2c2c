package dev.starloom.cubesql;

import dev.starloom.cube.model.BridgeCrossing;
import dev.starloom.cube.model.CubeModel;
import dev.starloom.cube.model.ExactArithmetic;
import dev.starloom.cube.model.StoredMeasure;
import dev.starloom.cube.model.TimeMeasure;
import dev.starloom.engine.sql.Sql;
import dev.starloom.error.Blame;
import dev.starloom.error.Failure;
import dev.starloom.mdx.bind.BoundExpression;
import dev.starloom.mdx.bind.ComputedMember;
import dev.starloom.project.spec.Cube;
import dev.starloom.project.spec.TimeCalculation;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The SQL types of measures. MDX needs none, but a client asks for them before any cell is read.
 */
final class MeasureTypes {
  /** The whole digits of a total. With all 38, DuckDB would round where two decimals meet. */
  private static final int DIGITS = 24;

  private static final int DEEPEST = 20;

  private static final String[] TEXT_FUNCTIONS = {
    "UCase",
    "LCase",
    "Trim",
    "LTrim",
    "RTrim",
    "CStr",
    "Left",
    "Right",
    "Mid",
    "Replace",
    "Format",
    "CDate",
    "DateSerial",
    "DateAdd",
    "Now",
    ".Name",
    ".Caption",
    ".Member_Caption",
    ".Member_Name",
    ".UniqueName",
    ".Properties",
    "MemberToStr",
    "TupleToStr",
    "SetToStr",
    "Generate",
    "||"
  };

  private final CubeModel cube;
  private final Map<ComputedMember, ColumnType> known = new HashMap<>();

  MeasureTypes(CubeModel cube) {
    this.cube = cube;
  }

  ColumnType of(ComputedMember measure) {
    ColumnType type = known.get(measure);
    if (type == null) {
      // Stands in while a formula refers to itself.
      known.put(measure, ColumnType.DOUBLE);
      type = measure.stored() == null ? ofFormula(measure) : of(measure.stored());
      known.put(measure, type);
    }
    return type;
  }

  private ColumnType ofFormula(ComputedMember measure) {
    try {
      return Objects.requireNonNullElse(of(measure.formula(), 0), ColumnType.DOUBLE);
    } catch (Failure e) {
      if (e.blame() != Blame.PROJECT) {
        throw e;
      }
      // A formula that is wrong fails the queries that use it, and no others.
      return ColumnType.DOUBLE;
    }
  }

  ColumnType of(StoredMeasure measure) {
    ColumnType type = measure.type();
    if (Set.of(Cube.Rollup.MIN, Cube.Rollup.MAX, Cube.Rollup.DISTINCT_COUNT)
            .contains(measure.rollup())
        || type.equals(ColumnType.DOUBLE)) {
      return type instanceof ColumnType.Native ? ColumnType.TEXT : type;
    }
    boolean isAllocated =
        cube.dimensions().stream()
            .filter(each -> each.measureGroups().contains(measure.measureGroup()))
            .flatMap(each -> each.usageBy(measure.measureGroup()).bridge().stream())
            .anyMatch(BridgeCrossing::allocates);
    if (type instanceof ColumnType.Decimal decimal
        && decimal.precision() - decimal.scale() > DIGITS
        && !isAllocated) {
      return new ColumnType.Decimal(ColumnType.Decimal.MAX_PRECISION, decimal.scale());
    }
    return exact(scaleOf(type) + (isAllocated ? scaleOf(BridgeCrossing.WEIGHT.type()) : 0));
  }

  /** Null for NULL, which fits any type. */
  private @Nullable ColumnType of(BoundExpression node, int depth) {
    if (node instanceof BoundExpression.Constant constant) {
      return ofConstant(constant.value());
    }
    if (depth > DEEPEST || !(node instanceof BoundExpression.Call call)) {
      return ColumnType.DOUBLE;
    }
    if (call.isOneOf(TEXT_FUNCTIONS)) {
      return ColumnType.TEXT;
    }
    List<BoundExpression> parts = valuesOf(call);
    List<ColumnType> types =
        parts.stream().flatMap(part -> Stream.ofNullable(of(part, depth + 1))).distinct().toList();
    if (types.contains(ColumnType.TEXT)) {
      return ColumnType.TEXT;
    }
    if (types.isEmpty() || !types.stream().allMatch(each -> scaleOf(each) < Integer.MAX_VALUE)) {
      return types.size() == 1 && !call.isOneOf("+", "-", "*") ? types.get(0) : ColumnType.DOUBLE;
    }
    int scale = types.stream().mapToInt(MeasureTypes::scaleOf).max().orElseThrow();
    return exact(
        call.isOneOf("*") ? scaleOf(types.get(0)) + scaleOf(types.get(types.size() - 1)) : scale);
  }

  private @Nullable ColumnType ofConstant(@Nullable Object value) {
    if (value instanceof ComputedMember measure && measure.hierarchy().isMeasures()) {
      return of(measure);
    }
    if (value instanceof Long || value instanceof BigDecimal) {
      return exact(Math.max(0, ExactArithmetic.toDecimal((Number) value).scale()));
    }
    return value == null ? null : value instanceof String ? ColumnType.TEXT : ColumnType.DOUBLE;
  }

  /** The arguments that a call's value is one of, or their sum or product; none if it is not so. */
  private static List<BoundExpression> valuesOf(BoundExpression.Call call) {
    List<BoundExpression> parts = call.arguments();
    if (call.isOneOf("IIf")) {
      return parts.subList(1, parts.size());
    }
    if (call.isOneOf("CASE")) {
      return IntStream.range(0, parts.size())
          .filter(i -> i == parts.size() - 1 || (i > 0 && i % 2 == 0))
          .mapToObj(parts::get)
          .filter(part -> !(part instanceof BoundExpression.Omitted))
          .toList();
    }
    if (call.isOneOf(TimeMeasure.FUNCTION)) {
      return parts.get(1) instanceof BoundExpression.Constant words
              && TimeCalculation.parse(String.valueOf(words.value()))
                  .filter(each -> each.kind() != TimeCalculation.Kind.GROWTH)
                  .isPresent()
          ? parts.subList(0, 1)
          : List.of();
    }
    return call.isOneOf("+", "-", "*", "CoalesceEmpty") || (call.isOneOf("()") && parts.size() == 1)
        ? parts
        : List.of();
  }

  private static ColumnType exact(int scale) {
    if (scale == 0) {
      return ColumnType.BIGINT;
    }
    return scale > DIGITS
        ? ColumnType.DOUBLE
        : new ColumnType.Decimal(Math.min(ColumnType.Decimal.MAX_PRECISION, DIGITS + scale), scale);
  }

  /** A type's decimal places; the greatest int if it is no exact number. */
  static int scaleOf(ColumnType type) {
    if (type instanceof ColumnType.Decimal decimal) {
      return decimal.scale();
    }
    return type.equals(ColumnType.INT) || type.equals(ColumnType.BIGINT) ? 0 : Integer.MAX_VALUE;
  }

  /** Members' keys and cells' values, in the classes and scales of their columns. */
  static List<@Nullable Object> fit(List<@Nullable Object> row, List<Column> columns) {
    List<@Nullable Object> values = new ArrayList<>(row.size());
    for (int i = 0; i < row.size(); i++) {
      Object value = row.get(i);
      values.add(value == null ? null : fit(value, columns.get(i)));
    }
    return values;
  }

  private static Object fit(Object value, Column column) {
    ColumnType type = column.type();
    if (!ColumnType.isNumber(type)) {
      return type.equals(ColumnType.TEXT) ? Sql.text(value) : value;
    }
    Object given = value instanceof Boolean truth ? (Object) (truth ? 1L : 0L) : value;
    if (given instanceof Number number) {
      if (type.equals(ColumnType.DOUBLE)) {
        return number.doubleValue();
      }
      if (Double.isFinite(number.doubleValue())) {
        BigDecimal exact =
            ExactArithmetic.toDecimal(number).setScale(scaleOf(type), RoundingMode.HALF_EVEN);
        if (type instanceof ColumnType.Decimal decimal) {
          if (exact.precision() <= decimal.precision()) {
            return exact;
          }
        } else if (exact.toBigInteger().bitLength() < Long.SIZE) {
          return type.equals(ColumnType.INT)
              ? (Object) exact.intValue()
              : (Object) exact.longValue();
        }
      }
    }
    throw Refusals.inexact(
        "A value of \"%s\" does not fit the column's type, %s. If its formula gives text, put CStr() around it."
            .formatted(column.name(), type));
  }
}
