package dev.starloom.cubesql;

import dev.starloom.engine.sql.Table;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query or a table, with its names resolved. */
sealed interface QueryNode {
  List<String> names();

  /** A cube's table. */
  record CubeScan(CubeTable table) implements QueryNode {
    @Override
    public List<String> names() {
      return table.columns().stream().map(CubeColumn::name).toList();
    }
  }

  /** Rows that are written out. */
  record ValuesList(List<String> names, List<List<Term>> rows) implements QueryNode {}

  /** A UNION, INTERSECT or EXCEPT. */
  record SetOperation(String operator, List<Select> parts) implements QueryNode {
    @Override
    public List<String> names() {
      return parts.get(0).names();
    }
  }

  /** Rows that have been computed. The table's columns are {@code c0} and so on. */
  record Stored(Table table, List<String> names, List<MeasureLineage> lineages)
      implements QueryNode {}

  /**
   * A GROUP BY.
   *
   * @param sets the grouping sets, as places in {@code keys}; none without the clause
   */
  record GroupBy(List<Term> keys, List<List<Integer>> sets, Term having) {
    static final GroupBy NONE = new GroupBy(List.of(), List.of(), Term.Literal.TRUE);

    /** Tableau's {@code having count(1) > 0}, which holds at any grain and for any fact. */
    static final Term HAS_ROWS = hasRows(Term.Literal.of(1));

    static Term hasRows(Term counted) {
      return Term.call(">", "(%s > %s)", Term.aggregate("count", counted), Term.Literal.of(0));
    }

    static GroupBy of(List<Term> keys, Term having) {
      return new GroupBy(keys, List.of(IntStream.range(0, keys.size()).boxed().toList()), having);
    }
  }

  /** An item of ORDER BY, with the words that follow it. */
  record SortKey(Term term, String direction) {}

  /**
   * What is done to the rows once they are computed.
   *
   * @param distinctOn what no two rows may have in common; for a plain DISTINCT, all of the items
   */
  record Arrangement(List<Term> distinctOn, List<SortKey> order, Term limit, Term offset) {
    static final Arrangement NONE =
        new Arrangement(List.of(), List.of(), Term.Literal.NULL, Term.Literal.NULL);

    boolean dropsRows() {
      return !new Arrangement(distinctOn, List.of(), limit, offset).equals(NONE);
    }

    Arrangement map(UnaryOperator<Term> change) {
      return new Arrangement(
          distinctOn.stream().map(change).toList(),
          order.stream()
              .map(key -> new SortKey(change.apply(key.term()), key.direction()))
              .toList(),
          limit,
          offset);
    }
  }

  /**
   * A SELECT.
   *
   * @param isCorrelated whether it reads a column of a query around it
   */
  record Select(
      List<String> names,
      List<Term> items,
      @Nullable FromClause from,
      Term where,
      GroupBy groupBy,
      Arrangement arrangement,
      boolean isCorrelated)
      implements QueryNode {
    static Select of(List<Term> items, FromClause from, Term where) {
      return new Select(
          Collections.nCopies(items.size(), ""),
          items,
          from,
          where,
          GroupBy.NONE,
          Arrangement.NONE,
          false);
    }

    /** All that is computed for a group: the items, HAVING, and what the rows are arranged by. */
    List<Term> outputs() {
      return Stream.of(
              items.stream(),
              Stream.of(groupBy.having()),
              arrangement.distinctOn().stream(),
              arrangement.order().stream().map(SortKey::term))
          .flatMap(each -> each)
          .toList();
    }

    List<Term.Call> aggregates() {
      return outputs().stream()
          .flatMap(term -> term.find(Term::isAggregate).stream())
          .map(Term.Call.class::cast)
          .distinct()
          .toList();
    }

    boolean isAggregated() {
      return !groupBy.equals(GroupBy.NONE) || !aggregates().isEmpty();
    }

    Select withItems(List<Term> others) {
      return new Select(names, others, from, where, groupBy, arrangement, isCorrelated);
    }

    Select map(UnaryOperator<Term> change) {
      return new Select(
          names,
          items.stream().map(change).toList(),
          from,
          change.apply(where),
          new GroupBy(
              groupBy.keys().stream().map(change).toList(),
              groupBy.sets(),
              change.apply(groupBy.having())),
          arrangement.map(change),
          isCorrelated);
    }
  }
}
