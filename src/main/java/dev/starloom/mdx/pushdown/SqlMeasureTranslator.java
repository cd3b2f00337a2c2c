package dev.starloom.mdx.pushdown;

import dev.starloom.cube.model.Hierarchy;
import dev.starloom.cube.model.Member;
import dev.starloom.cube.model.StoredMeasure;
import dev.starloom.cube.model.Tuple;
import dev.starloom.cube.query.SqlMeasureExpression;
import dev.starloom.mdx.bind.BoundExpression;
import dev.starloom.mdx.eval.EvaluationContext;
import dev.starloom.mdx.eval.Evaluator;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Translates cells and MDX expressions into SQL expressions, if they are arithmetic on stored
 * measures that no signs apply to.
 */
public final class SqlMeasureTranslator {
  /** An operator names its operands several times in SQL. */
  private static final int DEEPEST = 6;

  private static final Map<String, SqlMeasureExpression.Operator> OPERATORS =
      Map.of(
          "+",
          SqlMeasureExpression.Operator.PLUS,
          "-",
          SqlMeasureExpression.Operator.MINUS,
          "*",
          SqlMeasureExpression.Operator.TIMES,
          "/",
          SqlMeasureExpression.Operator.OVER,
          "Divide",
          SqlMeasureExpression.Operator.DIVIDE);

  private final Evaluator evaluator;
  private final List<Hierarchy> listed;

  /**
   * @param listed the hierarchies along which the values are to vary
   */
  public SqlMeasureTranslator(Evaluator evaluator, List<Hierarchy> listed) {
    this.evaluator = evaluator;
    this.listed = listed;
  }

  /** The cell at a tuple. Like all expressions from here, it is empty where there are no facts. */
  public Optional<SqlMeasureExpression> at(Tuple tuple, EvaluationContext context) {
    return at(tuple, context.reset(listed), 0).filter(SqlMeasureTranslator::needsFacts);
  }

  Optional<SqlMeasureExpression> of(BoundExpression node, EvaluationContext context) {
    return of(node, context.reset(listed), 0).filter(SqlMeasureTranslator::needsFacts);
  }

  private static boolean needsFacts(SqlMeasureExpression expression) {
    if (!(expression instanceof SqlMeasureExpression.Arithmetic both)) {
      return expression instanceof SqlMeasureExpression.Stored;
    }
    return switch (both.operator()) {
      case PLUS, MINUS -> needsFacts(both.left()) && needsFacts(both.right());
      case TIMES, DIVIDE -> needsFacts(both.left()) || needsFacts(both.right());
      case OVER -> needsFacts(both.left());
    };
  }

  private Optional<SqlMeasureExpression> at(Tuple tuple, EvaluationContext outer, int depth) {
    EvaluationContext context = outer.with(tuple);
    if (!tuple.allMatch(member -> !member.isNull() && !listed.contains(member.hierarchy()))
        || !context.coordinate().allMatch(Member::isStored)
        || overwritesAttributes(tuple, outer, depth)) {
      return Optional.empty();
    }
    StoredMeasure stored = context.measure().stored();
    return stored == null
        ? of(context.measure().formula(), context, depth + 1)
        : Optional.of(stored)
            .filter(measure -> !evaluator.signs().appliesTo(measure))
            .filter(measure -> !evaluator.straddlesGrainOf(measure.measureGroup(), context))
            .map(
                measure ->
                    new SqlMeasureExpression.Stored(
                        measure, evaluator.subcube().cellRestrictions(context)));
  }

  /** Only the evaluator follows attribute relationships, as a formula must. */
  private boolean overwritesAttributes(Tuple tuple, EvaluationContext context, int depth) {
    Predicate<Hierarchy> isRelated = hierarchy -> hierarchy.dimension().hasRelationships();
    return ((depth > 0 || context.overwritesAttributes())
            && tuple.hierarchies().stream().anyMatch(isRelated))
        || (context.overwritesAttributes() && listed.stream().anyMatch(isRelated));
  }

  private Optional<SqlMeasureExpression> of(
      BoundExpression node, EvaluationContext context, int depth) {
    if (depth > DEEPEST) {
      return Optional.empty();
    }
    if (node instanceof BoundExpression.Constant constant) {
      return constant.value() instanceof Number number
          ? Optional.of(new SqlMeasureExpression.Constant(number))
          : tupleOf(List.of(node)).flatMap(tuple -> at(tuple, context, depth));
    }
    if (!(node instanceof BoundExpression.Call call)) {
      return Optional.empty();
    }
    if (call.isOneOf("()")) {
      return call.arguments().size() == 1
          ? of(call.arguments().get(0), context, depth)
          : tupleOf(call.arguments()).flatMap(tuple -> at(tuple, context, depth));
    }
    SqlMeasureExpression.Operator operator = OPERATORS.get(call.function().name());
    if (operator == null || call.arguments().size() != 2) {
      return Optional.empty();
    }
    return operand(call, 0, context, depth)
        .flatMap(
            left ->
                operand(call, 1, context, depth)
                    .map(right -> new SqlMeasureExpression.Arithmetic(operator, left, right)));
  }

  private Optional<SqlMeasureExpression> operand(
      BoundExpression.Call call, int index, EvaluationContext context, int depth) {
    return of(call.arguments().get(index), context, depth + 1)
        .filter(
            expression ->
                expression.terms().allMatch(term -> ColumnType.isNumber(term.measure().type())));
  }

  private static Optional<Tuple> tupleOf(List<BoundExpression> nodes) {
    List<Member> members = new ArrayList<>();
    for (BoundExpression node : nodes) {
      if (node instanceof BoundExpression.Constant constant
          && constant.value() instanceof Member member) {
        members.add(member);
      }
    }
    Tuple tuple = Tuple.of(members);
    return Optional.of(tuple)
        .filter(
            unused -> !nodes.isEmpty() && Set.copyOf(tuple.hierarchies()).size() == nodes.size());
  }
}
