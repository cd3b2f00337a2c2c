package dev.starloom.cubesql;

import dev.starloom.type.ColumnType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code sum} is given, read as a measure or as the rows of a fact.
 *
 * @param measure null for the rows
 * @param conditions on levels; only the facts that meet them count
 * @param finish makes the sum of the measure's value
 */
record Summand(
    CubeColumn.@Nullable OfMeasure measure, List<Term> conditions, UnaryOperator<Term> finish) {
  /** The name of a call around what an inner query has aggregated, and an outer one may again. */
  static final String SUBTOTAL = "subtotal";

  static Term subtotal(Term summand) {
    return Term.call(SUBTOTAL, "%s", summand);
  }

  static boolean isSubtotal(Term term) {
    return term instanceof Term.Call call && call.is(SUBTOTAL);
  }

  /** Whether it is the same for all the facts of a member. */
  static boolean isOfLevels(Term term) {
    return !term.has(part -> part.isMeasure() || isSubtotal(part));
  }

  /** The term whose sum an aggregate is, if there is one. */
  static Optional<Term> behind(Term.Call aggregate) {
    Term argument = aggregate.argument(0);
    Optional<Term> term;
    if (aggregate.is("sum", "measure") || isOwnFunction(aggregate)) {
      term = Optional.of(argument);
    } else if (aggregate.is("count") && isOfLevels(argument)) {
      Term one = Term.Literal.of(1);
      term =
          Optional.of(
              argument.isNumber()
                  ? one
                  : Term.when(
                      Term.call("is not null", "(%s is not null)", argument),
                      one,
                      Term.Literal.NULL));
    } else {
      term = Optional.empty();
    }
    return aggregate.filter().equals(Term.Literal.TRUE)
        ? term
        : term.map(each -> Term.when(aggregate.filter(), each, Term.Literal.NULL));
  }

  /** As {@code max} is of a measure that is a maximum. */
  private static boolean isOwnFunction(Term.Call aggregate) {
    return aggregate.argument(0) instanceof Term.OfCube cube
        && cube.column() instanceof CubeColumn.OfMeasure column
        && column.measure().stored() != null
        && aggregate.is(
            switch (column.measure().stored().rollup()) {
              case MIN -> "min";
              case MAX -> "max";
              case AVG, AVG_OVER_TIME -> "avg";
              case COUNT -> "count";
              case DISTINCT_COUNT -> "count distinct";
              case SUM, FIRST, LAST -> "sum";
            });
  }

  /** Present only where the sum of the term's values is exactly a function of the measure. */
  static Optional<Summand> of(Term term) {
    if (term instanceof Term.OfCube cube && cube.column() instanceof CubeColumn.OfMeasure column) {
      return Optional.of(new Summand(column, List.of(), value -> value));
    }
    if (term.isNumber()) {
      return Optional.of(
          new Summand(null, List.of(), value -> Term.call("*", "(%s * %s)", value, term)));
    }
    if (!(term instanceof Term.Call call) || call.arguments().isEmpty()) {
      return Optional.empty();
    }
    int count = call.arguments().size();
    if (call.is(SUBTOTAL)) {
      return of(call.argument(0));
    }
    if (call.is("case") && count == 3 && isOfLevels(call.argument(0))) {
      return ofChoice(call.argument(0), call.argument(1), call.argument(2));
    }
    if (call.is("*") && call.argument(0).isNumber()) {
      return of(call.argument(1)).map(each -> each.then(call, 1));
    }
    Optional<ColumnType> target = PostgresCasts.targetOf(call);
    if (target.isPresent()) {
      return of(call.argument(0))
          .filter(each -> each.fits(target.get()))
          .map(each -> call.is(PostgresCasts.TO_DOUBLE) ? each.then(call, 0) : each);
    }
    boolean isLinear =
        (call.is("-", "+") && count == 1)
            || (call.is("*", "/") && call.argument(1).isNumber())
            || (call.is("coalesce") && count == 2 && call.argument(1).isZero());
    return isLinear
        ? of(call.argument(0))
            .filter(each -> !(call.is("/") && each.scale() == 0 && isWhole(call.argument(1))))
            .map(each -> each.then(call, 0))
        : Optional.empty();
  }

  private static boolean isWhole(Term number) {
    return number instanceof Term.Literal literal
        && literal.value() instanceof BigDecimal value
        && value.scale() <= 0;
  }

  private static Optional<Summand> ofChoice(Term condition, Term value, Term otherwise) {
    if (!isNothing(otherwise)) {
      return isNothing(value)
          ? ofChoice(Term.call("not", "(not coalesce(%s, false))", condition), otherwise, value)
          : Optional.empty();
    }
    return of(value)
        .map(
            each ->
                new Summand(
                    each.measure,
                    Stream.concat(each.conditions.stream(), condition.conjuncts().stream())
                        .toList(),
                    total ->
                        Term.call(
                            "coalesce", "coalesce(%s, %s)", each.finish.apply(total), otherwise)));
  }

  private static boolean isNothing(Term term) {
    return term.isZero() || term.equals(Term.Literal.NULL);
  }

  /** The same, followed by a call that takes it as one of its arguments. */
  private Summand then(Term.Call call, int argument) {
    return new Summand(
        measure,
        conditions,
        value -> {
          List<Term> arguments = new ArrayList<>(call.arguments());
          arguments.set(argument, finish.apply(value));
          return call.with(arguments);
        });
  }

  /** Whether a cast of each fact's value would round none. */
  private boolean fits(ColumnType target) {
    boolean isScaled =
        finish.apply(Term.Literal.NULL).has(part -> part.isNumber() && !isWhole(part));
    return target.equals(ColumnType.DOUBLE)
        || target.equals(ColumnType.Native.NUMERIC)
        || (ColumnType.isNumber(target) && !isScaled && MeasureTypes.scaleOf(target) >= scale());
  }

  private int scale() {
    return measure == null ? 0 : MeasureTypes.scaleOf(measure.type());
  }
}
