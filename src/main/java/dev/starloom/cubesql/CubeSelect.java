package dev.starloom.cubesql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.starloom.cube.model.QueryLimits;
import dev.starloom.cube.query.CubeReader;
import dev.starloom.cube.sql.KeyConditions;
import dev.starloom.cubesql.QueryNode.GroupBy;
import dev.starloom.cubesql.QueryNode.Select;
import dev.starloom.mdx.Mdx;
import dev.starloom.mdx.bind.AdditivityAnalysis;
import dev.starloom.mdx.bind.ComputedMember;
import dev.starloom.mdx.eval.Evaluator;
import dev.starloom.project.spec.Cube;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a SELECT on a cube into one on a table of its cells. The cube gives each group's measures,
 * in a row with the levels' values of one of the group's members. So the query's own expressions
 * name the groups, and all that is left of an aggregate is to pick its cell.
 */
final class CubeSelect {
  private static final int REQUEST = 0;
  private static final int GROUPING_SET = 1;

  private final CubeTable table;
  private final Select select;
  private final CubeReader reader;
  private final QueryRunner runner;
  private final Evaluator evaluator;
  private final List<Term> keys;
  private final List<List<Integer>> sets;
  private final List<Term> filters;
  private final Term having;

  /** What is read of each group, with the measures of each. */
  private final Map<Request, Set<CubeColumn.OfMeasure>> requests = new LinkedHashMap<>();

  /** The values that the aggregates read, each a column beside the keys. */
  private final List<Slot> slots = new ArrayList<>();

  /**
   * One reading of the cube.
   *
   * @param conditions besides the query's own
   * @param details what it splits the groups by, for an aggregate of levels
   */
  private record Request(List<Term> conditions, List<Term> details) {
    static final Request PLAIN = new Request(List.of(), List.of());
  }

  /** A measure, or a detail, in the rows of one request. */
  private record Slot(Request request, Term value) {}

  CubeSelect(CubeRows.OnCube query, CubeReader reader, QueryRunner runner) {
    this.table = query.table();
    this.select = query.select();
    this.reader = reader;
    this.runner = runner;
    this.evaluator = Mdx.evaluator(reader, table.cube());
    requireUncorrelated();
    List<Term> conditions = select.where().conjuncts();
    List<Term> onMeasures = conditions.stream().filter(each -> each.has(Term::isMeasure)).toList();
    this.filters = conditions.stream().filter(each -> !each.has(Term::isMeasure)).toList();
    GroupBy groupBy = select.isAggregated() ? statedGroups(onMeasures) : impliedGroups(onMeasures);
    this.keys = groupBy.keys();
    this.sets = groupBy.sets().isEmpty() ? List.of(List.of()) : groupBy.sets();
    this.having = groupBy.having();
  }

  private void requireUncorrelated() {
    boolean isCorrelated =
        Stream.of(List.of(select.where()), select.groupBy().keys(), select.outputs())
            .flatMap(List::stream)
            .anyMatch(
                term ->
                    term.has(
                        part ->
                            part instanceof Term.Nested nested && nested.query().isCorrelated()));
    if (isCorrelated || select.isCorrelated()) {
      throw Refusals.inexact(
          "A correlated subquery cannot read a cube or refer to one. Group the cube in a subquery of"
              + " its own, and join that.");
    }
  }

  private GroupBy statedGroups(List<Term> onMeasures) {
    if (!onMeasures.isEmpty()) {
      throw Refusals.inexact(
          ("WHERE cannot test \"%1$s\": a measure has a value for each group, and none for each"
                  + " fact. Write HAVING measure(%1$s) instead.")
              .formatted(measureIn(onMeasures.get(0))));
    }
    for (Term key : select.groupBy().keys()) {
      if (key.has(Term::isMeasure)) {
        throw Refusals.inexact(
            "GROUP BY cannot have the measure \"%s\". Compute it in a subquery, and group that."
                .formatted(measureIn(key)));
      }
    }
    return select.groupBy();
  }

  /** Without aggregates, the grain is that of the levels and expressions that are selected. */
  private GroupBy impliedGroups(List<Term> onMeasures) {
    return GroupBy.of(
        Stream.concat(select.outputs().stream(), onMeasures.stream())
            .flatMap(
                term ->
                    term
                        .find(part -> !part.has(each -> each.isMeasure() || each.isWindow()))
                        .stream())
            .filter(part -> part.has(Term::isLevel))
            .distinct()
            .toList(),
        Term.and(onMeasures));
  }

  private static String measureIn(Term term) {
    return ((Term.OfCube) term.find(Term::isMeasure).get(0)).column().name();
  }

  Select overCells(QueryRunner.Goal goal) {
    // The first pass only finds the slots, without which there is no table to point to.
    rewritten(index -> Term.Literal.NULL, null);
    if (requests.isEmpty()) {
      request(Request.PLAIN, table.rowCounts());
    }
    FromClause.Leaf groups = new FromClause.Leaf(groupsOf(cells(goal)));
    return rewritten(groups::field, groups);
  }

  private List<CubeColumn.OfLevel> levels() {
    return Term.levelsIn(Stream.concat(keys.stream(), slots.stream().map(Slot::value)).toList());
  }

  private List<CubeColumn.OfMeasure> measures() {
    return slots.stream()
        .filter(slot -> slot.value().isMeasure())
        .map(slot -> (CubeColumn.OfMeasure) ((Term.OfCube) slot.value()).column())
        .distinct()
        .toList();
  }

  private List<CubeColumn> cellColumns() {
    return Stream.<CubeColumn>concat(levels().stream(), measures().stream()).toList();
  }

  /** A row for each cell: its request, its grouping set, and then {@link #cellColumns}. */
  private FromClause.Leaf cells(QueryRunner.Goal goal) {
    List<CubeColumn> columns = cellColumns();
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int set = 0; set < sets.size(); set++) {
      if (select.isAggregated() && sets.get(set).isEmpty()) {
        // A grand total has its row even where there are no facts.
        rows.add(rowOf(null, set, Collections.nCopies(columns.size(), null)));
      }
      if (goal == QueryRunner.Goal.ROWS && !select.arrangement().limit().isZero()) {
        addCells(set, columns, rows);
      }
    }
    List<Column> types = new ArrayList<>(Collections.nCopies(2, new Column("", ColumnType.INT)));
    List<MeasureLineage> lineages = new ArrayList<>(Collections.nCopies(2, MeasureLineage.NONE));
    for (CubeColumn column : columns) {
      types.add(new Column(column.name(), column.type()));
      lineages.add(
          column instanceof CubeColumn.OfMeasure measure
              ? lineageOf(measure)
              : MeasureLineage.NONE);
    }
    return runner.store(types, lineages, rows.stream());
  }

  private void addCells(int set, List<CubeColumn> columns, List<List<@Nullable Object>> rows) {
    List<Request> all = List.copyOf(requests.keySet());
    for (int number = 0; number < all.size(); number++) {
      Request request = all.get(number);
      GroupedCells cells =
          new GroupedCells(
              table,
              reader,
              runner,
              Stream.concat(sets.get(set).stream().map(keys::get), request.details().stream())
                  .toList(),
              Stream.concat(filters.stream(), request.conditions().stream()).toList());
      List<CubeColumn.OfMeasure> measures = List.copyOf(requireNonNull(requests.get(request)));
      // Plain rows are those of the facts, or a year to date would repeat each on every later day.
      GroupedCells.Wanted wanted =
          new GroupedCells.Wanted(
              measures, select.isAggregated() ? measures : table.rowCounts(), columns);
      for (List<@Nullable Object> values : cells.read(wanted, enoughGroups(), topGroups())) {
        rows.add(rowOf(number, set, values));
      }
      QueryLimits.check(rows.size(), "rows");
    }
  }

  private Optional<TopGroups> topGroups() {
    return sets.size() == 1 && requests.keySet().equals(Set.of(Request.PLAIN))
        ? TopGroups.of(select)
        : Optional.empty();
  }

  /** How many groups will do, if any will: a preview has a limit, and no order. */
  private OptionalInt enoughGroups() {
    QueryNode.Arrangement arrangement = select.arrangement();
    return !select.isAggregated()
            && having.equals(Term.Literal.TRUE)
            && select.items().stream().noneMatch(item -> item.has(Term::isWindow))
            && arrangement.equals(
                new QueryNode.Arrangement(
                    List.of(), List.of(), arrangement.limit(), Term.Literal.NULL))
            && arrangement.limit() instanceof Term.Literal limit
            && limit.value() instanceof BigDecimal count
            && count.abs().compareTo(BigDecimal.valueOf(KeyConditions.LONGEST_LIST)) <= 0
        ? OptionalInt.of(count.abs().setScale(0, RoundingMode.UP).intValue())
        : OptionalInt.empty();
  }

  private static List<@Nullable Object> rowOf(
      @Nullable Integer request, int set, List<@Nullable Object> values) {
    List<@Nullable Object> row = new ArrayList<>(values.size() + 2);
    row.add(request);
    row.add(set);
    row.addAll(values);
    return row;
  }

  private MeasureLineage lineageOf(CubeColumn.OfMeasure column) {
    ComputedMember measure = column.memberIn(evaluator);
    Function<List<Term>, Boolean> addsUpAcross =
        terms ->
            AdditivityAnalysis.isAdditive(
                measure,
                Term.levelsIn(terms).stream()
                    .map(each -> each.levels().get(0).hierarchy())
                    .toList());
    MeasureLineage.Additivity additivity = MeasureLineage.Additivity.NEVER;
    if (addsUpAcross.apply(keys)) {
      additivity =
          addsUpAcross.apply(filters)
              ? MeasureLineage.Additivity.ALWAYS
              : MeasureLineage.Additivity.WITHIN_ITS_QUERY;
    }
    return new MeasureLineage(column.name(), additivity);
  }

  /** The cells' request and grouping set, then the keys, then the slots. */
  private Select groupsOf(FromClause.Leaf cells) {
    List<CubeColumn> columns = cellColumns();
    UnaryOperator<Term> inCells =
        term ->
            term.replace(
                part ->
                    part instanceof Term.OfCube cube
                        ? cells.field(2 + columns.indexOf(cube.column()))
                        : null);
    List<Term> items = new ArrayList<>(List.of(cells.field(REQUEST), cells.field(GROUPING_SET)));
    for (int key = 0; key < keys.size(); key++) {
      items.add(
          Term.when(
              isGroupedBy(key, cells.field(GROUPING_SET)),
              inCells.apply(keys.get(key)),
              Term.Literal.NULL));
    }
    List<Request> all = List.copyOf(requests.keySet());
    for (Slot slot : slots) {
      Term isOwn =
          Term.call(
              "=", "(%s = %s)", cells.field(REQUEST), Term.Literal.of(all.indexOf(slot.request())));
      items.add(Term.when(isOwn, inCells.apply(slot.value()), Term.Literal.NULL));
    }
    return Select.of(items, cells, Term.Literal.TRUE);
  }

  private Term isGroupedBy(int key, Term set) {
    return Term.call(
        "in",
        IntStream.range(0, sets.size())
            .filter(each -> sets.get(each).contains(key))
            .mapToObj(String::valueOf)
            .collect(joining(", ", "(%s in (", "))")),
        set);
  }

  /**
   * @param fields those of {@link #groupsOf}
   */
  private Select rewritten(IntFunction<Term> fields, FromClause.@Nullable Leaf groups) {
    UnaryOperator<Term> rewrite = term -> term.replace(part -> replacementOf(part, fields));
    return new Select(
        select.names(),
        select.items().stream().map(rewrite).toList(),
        groups,
        Term.Literal.TRUE,
        GroupBy.of(
            IntStream.range(GROUPING_SET, 2 + keys.size()).mapToObj(fields).toList(),
            Term.and(
                having.conjuncts().stream()
                    .map(
                        test ->
                            test.equals(GroupBy.HAS_ROWS)
                                ? GroupBy.hasRows(fields.apply(REQUEST))
                                : rewrite.apply(test))
                    .toList())),
        select.arrangement().map(rewrite),
        false);
  }

  private @Nullable Term replacementOf(Term part, IntFunction<Term> fields) {
    if (part.isAggregate()) {
      return aggregate((Term.Call) part, fields);
    }
    if (part instanceof Term.Call call && call.is("grouping")) {
      return grouping(call, fields.apply(GROUPING_SET));
    }
    int key = part instanceof Term.Literal ? -1 : keys.indexOf(part);
    if (key >= 0) {
      return fields.apply(2 + key);
    }
    if (!(part instanceof Term.OfCube cube)) {
      return null;
    }
    if (cube.column() instanceof CubeColumn.OfMeasure measure) {
      return cell(measure, List.of(), fields);
    }
    throw Refusals.ungrouped(cube.column().name());
  }

  private Term grouping(Term.Call call, Term set) {
    Term bits = Term.Literal.of(0);
    for (Term argument : call.arguments()) {
      if (!keys.contains(argument)) {
        throw Refusals.invalid("grouping() takes only what is in GROUP BY.");
      }
      bits =
          Term.call(
              "bits",
              "(%s * 2 + cast(not %s as int))",
              bits,
              isGroupedBy(keys.indexOf(argument), set));
    }
    return bits;
  }

  private Term aggregate(Term.Call call, IntFunction<Term> fields) {
    if (call.is("measure") && !call.has(part -> part.isMeasure() || Summand.isSubtotal(part))) {
      throw Refusals.invalid("measure() takes a measure of a cube. Put a level in GROUP BY.");
    }
    Summand summand = Summand.behind(call).flatMap(Summand::of).orElse(null);
    if (summand != null) {
      CubeColumn.OfMeasure measure =
          Objects.requireNonNullElseGet(summand.measure(), this::rowCount);
      Term cell = cell(measure, summand.conditions(), fields);
      if (call.is("count", "count distinct")) {
        return Term.call("coalesce", "coalesce(%s, 0)", cell);
      }
      // As in PostgreSQL, a sum of bigints is numeric, and so divides with a fraction.
      boolean isWhole = summand.measure() != null && measure.type().equals(ColumnType.BIGINT);
      return summand
          .finish()
          .apply(
              isWhole && call.is("sum", "measure")
                  ? PostgresCasts.to("decimal(24,0)", cell)
                  : cell);
    }
    if (countsNullAsValue(call)) {
      return Term.Literal.of(0);
    }
    if (call.has(Term::isMeasure)) {
      throw Refusals.inexact(
          ("This %1$s() would need \"%2$s\" for each fact, but a measure has a value only for each"
                  + " group. Compute with measure(%2$s), or aggregate a grouped subquery.")
              .formatted(call.name().replace(" distinct", ""), measureIn(call)));
    }
    return overMembers(call, fields);
  }

  /** What Power BI adds to a {@code count(distinct ...)}. A distinct count has no NULL to add. */
  private static boolean countsNullAsValue(Term.Call call) {
    return call.find(Term::isMeasure).stream()
        .anyMatch(
            measure ->
                ((Term.OfCube) measure).column() instanceof CubeColumn.OfMeasure column
                    && column.measure().stored() != null
                    && column.measure().stored().rollup() == Cube.Rollup.DISTINCT_COUNT
                    && call.equals(
                        Term.aggregate(
                            "max",
                            Term.when(
                                Term.call("is null", "(%s is null)", measure),
                                Term.Literal.of(1),
                                Term.Literal.of(0)))));
  }

  /** An aggregate for which it makes no difference how many facts a member has. */
  private Term overMembers(Term.Call call, IntFunction<Term> fields) {
    if (!call.name().endsWith(" distinct")
        && !call.is("min", "max", "any_value", "bool_and", "bool_or")) {
      throw Refusals.inexact(
          ("This %s() would read a level once for each fact. On levels, use min, max or"
                  + " count(distinct ...); or add a measure to the cube.")
              .formatted(call.name()));
    }
    List<Term> arguments = call.arguments().subList(0, call.arguments().size() - 1);
    Request request =
        new Request(
            call.filter().conjuncts(),
            arguments.stream().filter(each -> each.has(Term::isLevel)).distinct().toList());
    request(request, rowCountsOfMeasures().orElse(table.rowCounts()));
    List<Term> read = new ArrayList<>();
    for (Term argument : arguments) {
      boolean isValue = read.isEmpty() || argument.has(Term::isLevel);
      read.add(isValue ? slot(request, argument, fields) : argument);
    }
    read.add(Term.Literal.TRUE);
    return call.with(read);
  }

  private Term cell(CubeColumn.OfMeasure measure, List<Term> conditions, IntFunction<Term> fields) {
    Request request = new Request(conditions, List.of());
    request(request, List.of(measure));
    return Term.aggregate("any_value", slot(request, new Term.OfCube(measure), fields));
  }

  /** A group keeps its row where none of its facts meets an aggregate's condition. */
  private void request(Request request, List<CubeColumn.OfMeasure> measures) {
    requests.computeIfAbsent(request, unused -> new LinkedHashSet<>()).addAll(measures);
    if (!request.conditions().isEmpty()) {
      request(Request.PLAIN, measures);
    }
  }

  private Term slot(Request request, Term value, IntFunction<Term> fields) {
    Slot slot = new Slot(request, value);
    if (!slots.contains(slot)) {
      slots.add(slot);
    }
    return fields.apply(2 + keys.size() + slots.indexOf(slot));
  }

  /** The rows of the facts that the query's measures read, if those are known. */
  private Optional<List<CubeColumn.OfMeasure>> rowCountsOfMeasures() {
    List<ComputedMember> measures =
        select.outputs().stream()
            .flatMap(term -> term.find(Term::isMeasure).stream())
            .map(term -> (CubeColumn.OfMeasure) ((Term.OfCube) term).column())
            .map(column -> column.memberIn(evaluator))
            .toList();
    return FactsBehind.of(measures)
        .map(FactsBehind::measureGroups)
        .filter(facts -> !facts.isEmpty())
        .map(
            facts ->
                facts.stream()
                    .map(fact -> table.rowCounts().get(table.cube().measureGroups().indexOf(fact)))
                    .toList());
  }

  /** The rows of the cube's only fact, or else of the one that the query's measures read. */
  private CubeColumn.OfMeasure rowCount() {
    List<CubeColumn.OfMeasure> counts = table.rowCounts();
    if (counts.size() == 1) {
      return counts.get(0);
    }
    return rowCountsOfMeasures()
        .filter(facts -> facts.size() == 1)
        .map(facts -> facts.get(0))
        .orElseThrow(
            () ->
                Refusals.inexact(
                    ("Cube \"%s\" has several facts, so it is not clear whose rows to count. Use a"
                            + " measure that counts them.")
                        .formatted(table.name())));
  }
}
