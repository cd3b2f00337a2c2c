package dev.starloom.cube.query;

import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.Tuple;
import dev.starloom.cube.sql.FactRestriction;
import dev.starloom.cube.sql.SelectSql;
import dev.starloom.engine.sql.Query;
import dev.starloom.engine.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The non-empty tuples of several levels that come first by a value, with all that tie with them.
 *
 * @param nonEmptyBy a tuple is listed if any of these has a value for it
 * @param order the words that follow the value in ORDER BY
 */
public record TopTuplesQuery(
    List<Level> levels,
    List<FactRestriction> within,
    List<SqlMeasureExpression> nonEmptyBy,
    SqlMeasureExpression value,
    String order,
    int limit) {
  /** With its ties, a list is no longer than this. */
  public static final int LONGEST = 1_000;

  /** None if too many tie. */
  public Optional<Set<Tuple>> read(CubeReader reader) {
    MeasureTableSql table = new MeasureTableSql(reader, levels, within);
    String isFilled =
        Sql.or(nonEmptyBy.stream().map(each -> table.valueOf(each) + " is not null").toList());
    String rankedBy = table.valueOf(value);
    String keys =
        String.join(", ", SelectSql.numbered("k", levels.stream().mapToInt(Level::depth).sum()));
    // Ranking only the first rows spares the warehouse a sort of them all.
    return table
        .query()
        .map(
            values ->
                Query.query(
                    """
                    select %1$s from (
                      select *, rank() over (order by ranked_by %2$s) as place from (
                        select %1$s, %3$s as ranked_by from %4$s as g where %5$s
                        order by ranked_by %2$s limit %6$s) as f) as r
                    where place <= %7$s
                    """,
                    keys, order, rankedBy, values, isFilled, LONGEST + 1, limit))
        .map(query -> reader.members().tuples("the first tuples of " + levels, query, levels))
        .filter(tuples -> tuples.size() <= LONGEST);
  }
}
