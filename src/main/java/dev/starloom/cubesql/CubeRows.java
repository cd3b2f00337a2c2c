package dev.starloom.cubesql;

import dev.starloom.cubesql.QueryNode.GroupBy;
import dev.starloom.cubesql.QueryNode.Select;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A FROM that is one cube's facts, seen through subqueries that rename and filter them, and joins
 * that look something up for each.
 *
 * @param columns what each field of the FROM is in the cube's terms
 */
record CubeRows(CubeTable table, Map<Term, Term> columns, List<Term> filters) {
  static final String FAN_OUT =
      "A join gives several rows for one member of the cube, which would count its facts twice."
          + " Join on the columns that the subquery is grouped by.";

  /** Which subqueries are looked through. */
  private enum Reach {
    UNGROUPED,
    GROUPED_TOO
  }

  /**
   * A SELECT in the cube's terms, with all the filters in its WHERE.
   *
   * @param select its FROM no longer matters
   */
  record OnCube(CubeTable table, Select select) {}

  /**
   * Present if it reads a cube's facts. A query that only sums a grouped subquery's measures does
   * too, since they are to be computed at its own grain.
   */
  static Optional<OnCube> under(Select select) {
    Optional<OnCube> direct = under(select, Reach.UNGROUPED);
    return direct.isPresent() || select.aggregates().isEmpty() || select.isCorrelated()
        ? direct
        : under(select, Reach.GROUPED_TOO).filter(each -> onlySumsSubtotals(each.select()));
  }

  private static Optional<OnCube> under(Select select, Reach reach) {
    return Optional.ofNullable(select.from())
        .flatMap(from -> of(from, reach))
        .map(rows -> new OnCube(rows.table, rows.inCubeTerms(select)));
  }

  private Select inCubeTerms(Select select) {
    Select mapped = select.map(this::inCubeTerms);
    return new Select(
        mapped.names(),
        mapped.items(),
        null,
        Term.and(Stream.concat(filters.stream(), mapped.where().conjuncts().stream()).toList()),
        mapped.groupBy(),
        mapped.arrangement(),
        mapped.isCorrelated());
  }

  /** A cast to a column's own type goes, so that the column is known for what it is. */
  private Term inCubeTerms(Term term) {
    return term.replace(
        part -> {
          if (part instanceof Term.Call call && PostgresCasts.targetOf(call).isPresent()) {
            Term value = inCubeTerms(call.argument(0));
            return value instanceof Term.OfCube cube
                    && PostgresCasts.targetOf(call).get().equals(cube.column().type())
                ? value
                : call.with(List.of(value));
          }
          return part instanceof Term.OfTable ? columns.get(part) : null;
        });
  }

  private static boolean onlySumsSubtotals(Select query) {
    Select select = query.map(term -> term.equals(GroupBy.HAS_ROWS) ? Term.Literal.TRUE : term);
    return select.aggregates().stream()
            .allMatch(
                call ->
                    call.is("sum", "measure")
                        && call.has(Summand::isSubtotal)
                        && Summand.behind(call).flatMap(Summand::of).isPresent())
        && Stream.of(List.of(select.where()), select.groupBy().keys(), select.outputs())
            .flatMap(List::stream)
            .map(term -> term.replace(part -> part.isAggregate() ? Term.Literal.NULL : null))
            .allMatch(Summand::isOfLevels);
  }

  private static Optional<CubeRows> of(FromClause from, Reach reach) {
    if (from instanceof FromClause.Joined join) {
      return ofJoin(join, reach);
    }
    FromClause.Leaf leaf = (FromClause.Leaf) from;
    if (leaf.query() instanceof QueryNode.CubeScan scan) {
      return Optional.of(
          of(
              leaf,
              scan.table(),
              scan.table().columns().stream().<Term>map(Term.OfCube::new).toList(),
              List.of()));
    }
    if (!(leaf.query() instanceof Select select) || !keepsAllFacts(select, reach)) {
      return Optional.empty();
    }
    return (select.isAggregated() ? under(select) : under(select, reach))
        .map(
            inner ->
                of(
                    leaf,
                    inner.table(),
                    inner.select().items().stream()
                        .map(item -> select.isAggregated() ? asSubtotal(item) : item)
                        .toList(),
                    inner.select().where().conjuncts()));
  }

  private static CubeRows of(
      FromClause.Leaf leaf, CubeTable table, List<Term> items, List<Term> filters) {
    Map<Term, Term> columns = new HashMap<>();
    for (int i = 0; i < items.size(); i++) {
      columns.put(leaf.field(i), items.get(i));
    }
    return new CubeRows(table, columns, filters);
  }

  private static boolean keepsAllFacts(Select select, Reach reach) {
    if (select.arrangement().dropsRows()
        || select.items().stream().anyMatch(item -> item.has(Term::isWindow))) {
      return false;
    }
    return reach == Reach.UNGROUPED
        ? !select.isAggregated() && select.arrangement().order().isEmpty()
        : select.groupBy().sets().size() <= 1
            && select.groupBy().having().equals(Term.Literal.TRUE);
  }

  /** An item that is neither a key nor a plain total becomes a subtotal that nothing can sum. */
  private static Term asSubtotal(Term item) {
    if (item.isMeasure()) {
      return Summand.subtotal(item);
    }
    if (!item.has(Term::isAggregate) && Summand.isOfLevels(item)) {
      return item;
    }
    return Summand.subtotal(
        item instanceof Term.Call call && call.isAggregate()
            ? Summand.behind(call).orElse(Term.Literal.NULL)
            : Term.Literal.NULL);
  }

  private static Optional<CubeRows> ofJoin(FromClause.Joined join, Reach reach) {
    Optional<CubeRows> left = of(join.left(), reach);
    Optional<CubeRows> right =
        reach == Reach.UNGROUPED ? of(join.right(), reach) : Optional.empty();
    if (left.isEmpty() && right.isEmpty()) {
      return Optional.empty();
    }
    FromClause.JoinType keeping =
        left.isPresent() ? FromClause.JoinType.LEFT : FromClause.JoinType.RIGHT;
    CubeRows rows = left.or(() -> right).orElseThrow();
    Term condition = rows.inCubeTerms(join.condition());
    if ((left.isEmpty() || right.isEmpty())
        && (left.isPresent() ? join.right() : join.left()) instanceof FromClause.Leaf other
        && (join.type() == FromClause.JoinType.INNER || join.type() == keeping)
        && Summand.isOfLevels(condition)) {
      return Optional.of(rows.lookingUp(other, condition, join.type()));
    }
    if (reach == Reach.GROUPED_TOO) {
      return Optional.empty();
    }
    throw Refusals.inexact(
        "A cube can be joined only to a grouped subquery or a VALUES list, on its levels, by an inner"
            + " join or one that keeps the cube's rows. Group each side first, and join those.");
  }

  /** The other side's columns become functions of the levels, and having a match a filter. */
  private CubeRows lookingUp(FromClause.Leaf other, Term condition, FromClause.JoinType type) {
    Term source = new Term.From(other);
    Map<Term, Term> all = new HashMap<>(columns);
    for (Term field : other.fields()) {
      all.put(
          field,
          Term.call("lookup", "(select any_value(%s) from %s where %s)", field, source, condition));
    }
    Term matches =
        Term.call(
            "match",
            "(select case when count(*) > 1 then error(%s) else count(*) >= %s end from %s where %s)",
            Term.Literal.of(FAN_OUT),
            Term.Literal.of(type == FromClause.JoinType.INNER ? 1 : 0),
            source,
            condition);
    return new CubeRows(table, all, Stream.concat(filters.stream(), Stream.of(matches)).toList());
  }
}
