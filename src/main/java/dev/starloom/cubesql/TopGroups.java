package dev.starloom.cubesql;

import dev.starloom.cube.model.Hierarchy;
import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.Tuple;
import dev.starloom.cube.query.CubeReader;
import dev.starloom.cube.query.SqlMeasureExpression;
import dev.starloom.cube.query.TopTuplesQuery;
import dev.starloom.cube.sql.FactRestriction;
import dev.starloom.cubesql.QueryNode.Select;
import dev.starloom.mdx.eval.Evaluator;
import dev.starloom.mdx.pushdown.SqlMeasureTranslator;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * An ORDER BY of a measure with a LIMIT, which the warehouse can apply before any cell is read.
 *
 * @param order the words that follow the measure
 */
record TopGroups(CubeColumn.OfMeasure measure, String order, int count) {
  /** Present if nothing in the query reads the groups that its limit drops. */
  static Optional<TopGroups> of(Select select) {
    QueryNode.Arrangement arrangement = select.arrangement();
    if (arrangement.order().isEmpty()
        || !arrangement.distinctOn().isEmpty()
        || !select.groupBy().having().equals(Term.Literal.TRUE)
        || select.outputs().stream().anyMatch(term -> term.has(Term::isWindow))
        || !arrangement.limit().isNumber()
        || !(arrangement.offset().isNumber() || arrangement.offset().equals(Term.Literal.NULL))) {
      return Optional.empty();
    }
    BigDecimal count = countOf(arrangement.limit()).add(countOf(arrangement.offset()));
    QueryNode.SortKey first = arrangement.order().get(0);
    return count.compareTo(BigDecimal.valueOf(TopTuplesQuery.LONGEST)) <= 0
            && first.term() instanceof Term.Call call
            && call.isAggregate()
            && call.is("sum", "measure")
            && call.filter().equals(Term.Literal.TRUE)
            && call.argument(0) instanceof Term.OfCube cube
            && cube.column() instanceof CubeColumn.OfMeasure measure
        ? Optional.of(new TopGroups(measure, withNulls(first.direction()), count.intValue()))
        : Optional.empty();
  }

  private static BigDecimal countOf(Term term) {
    return term instanceof Term.Literal literal && literal.value() instanceof BigDecimal number
        ? number.abs().setScale(0, RoundingMode.UP)
        : BigDecimal.ZERO;
  }

  /** PostgreSQL's default, which other engines do not share. */
  private static String withNulls(String direction) {
    if (direction.contains("nulls")) {
      return direction;
    }
    return direction + (direction.isEmpty() ? " nulls last" : " nulls first");
  }

  /** The tuples that may be among the first; none if the measures cannot be written in SQL. */
  Optional<Set<Tuple>> tuplesAt(
      List<Level> levels,
      List<CubeColumn.OfMeasure> deciding,
      Evaluator evaluator,
      CubeReader reader) {
    List<Hierarchy> listed = levels.stream().map(Level::hierarchy).toList();
    Function<CubeColumn.OfMeasure, Optional<SqlMeasureExpression>> sqlOf =
        column ->
            new SqlMeasureTranslator(evaluator, listed)
                .at(Tuple.of(column.memberIn(evaluator)), evaluator.root());
    List<SqlMeasureExpression> nonEmptyBy =
        deciding.stream().flatMap(column -> sqlOf.apply(column).stream()).toList();
    Tuple current =
        evaluator.root().coordinate().filter(member -> listed.contains(member.hierarchy()));
    return sqlOf
        .apply(measure)
        .filter(unused -> nonEmptyBy.size() == deciding.size())
        .flatMap(
            value ->
                new TopTuplesQuery(
                        levels,
                        FactRestriction.of(List.of(current)),
                        nonEmptyBy,
                        value,
                        order,
                        count)
                    .read(reader));
  }
}
