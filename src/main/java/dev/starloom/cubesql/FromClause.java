package dev.starloom.cubesql;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a SELECT reads. */
sealed interface FromClause {
  List<Leaf> leaves();

  /** One use of a table or subquery. Two uses of the same one differ. */
  final class Leaf implements FromClause {
    /** With those of its subqueries, counting a common table expression at each use. */
    private static final int MOST_TABLES = 2_000;

    private final QueryNode query;
    private final int tables;

    Leaf(QueryNode query) {
      this.query = query;
      this.tables =
          query instanceof QueryNode.Select select && select.from() != null
              ? 1 + select.from().leaves().stream().mapToInt(leaf -> leaf.tables).sum()
              : 1;
      if (tables > MOST_TABLES) {
        throw Refusals.tooComplex();
      }
    }

    QueryNode query() {
      return query;
    }

    Term.OfTable field(int index) {
      return new Term.OfTable(this, index);
    }

    List<Term> fields() {
      return IntStream.range(0, query.names().size()).<Term>mapToObj(this::field).toList();
    }

    @Override
    public List<Leaf> leaves() {
      return List.of(this);
    }
  }

  /** A cross join is an inner one on true. */
  enum JoinType {
    INNER,
    LEFT,
    RIGHT,
    FULL
  }

  /** Two items side by side. */
  record Joined(FromClause left, JoinType type, FromClause right, Term condition)
      implements FromClause {
    @Override
    public List<Leaf> leaves() {
      return Stream.concat(left.leaves().stream(), right.leaves().stream()).toList();
    }
  }
}
