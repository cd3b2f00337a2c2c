package dev.starloom.cube;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.and;
import static dev.starloom.engine.Sql.or;
import static dev.starloom.engine.Sql.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The SQL for one batch of cells: some parts of a fact, by some levels, within restrictions. */
record CellQuery(Star star, List<Level> levels, List<Restriction> within) {
  Restriction lastSet() {
    return within.get(within.size() - 1);
  }

  CellQuery withoutLastSet() {
    return new CellQuery(star, levels, within.subList(0, within.size() - 1));
  }

  /** Every field that the query groups or filters by. */
  List<Field> fields() {
    return Stream.concat(keys().stream(), within.stream().flatMap(each -> each.fieldsIn(star)))
        .distinct()
        .toList();
  }

  private List<Field> keys() {
    return levels.stream().flatMap(level -> level.keysIn(star).stream()).toList();
  }

  /** The levels' keys, then the parts' values. A balance must be the only part. */
  Query of(List<Part> parts, RowSource source) {
    Part first = parts.get(0);
    if (first.balance() != null) {
      StarJoin latest = new StarJoin(latestRows(first));
      List<String> keys = latest.columns(keys());
      String sum = "sum(" + latest.column(requireNonNull(first.field())) + ")";
      String where = condition(latest);
      return Select.groups(keys, List.of(sum), latest.from(), where);
    }
    List<String> keys = source.columns(keys());
    List<String> values = parts.stream().map(source::compute).toList();
    String where = condition(source);
    return Select.groups(keys, values, source.from(), where);
  }

  /** The levels' keys, then a distinct count within each of the sets; NULL where it has no rows. */
  Query distinctIn(List<Restriction> sets, Part part, RowSource source) {
    List<String> keys = source.columns(keys());
    String counted = source.column(requireNonNull(part.field()));
    List<String> tests = sets.stream().map(set -> set.condition(star, source::column)).toList();
    String count =
        "case when count(*) filter (where %1$s) > 0 then count(distinct %2$s) filter (where %1$s) end";
    String where = condition(source) + " and " + or(tests);
    return Select.groups(
        keys,
        tests.stream().map(test -> count.formatted(test, counted)).toList(),
        source.from(),
        where);
  }

  String condition(RowSource source) {
    return and(within.stream().map(each -> each.condition(star, source::column)).toList());
  }

  /**
   * Each account's last row with a value, in each period. Only time narrows the search: an account
   * that moved branch within the period counts once, where it ended up.
   */
  Query latestRows(Part part) {
    Part.Balance balance = requireNonNull(part.balance());
    StarJoin rows = new StarJoin(star.table());
    String value = rows.column(requireNonNull(part.field()));
    List<String> partition =
        Select.both(
            rows.columns(keys().stream().filter(balance::isTime).toList()),
            balance.per().stream().map(column -> quote("f", column)).toList());
    List<String> conditions = new ArrayList<>(List.of(value + " is not null"));
    for (Restriction restriction : within) {
      onTimeAlone(restriction, balance)
          .forEach(each -> conditions.add(each.condition(star, rows::column)));
    }
    String order =
        Select.both(
                balance.order().stream().map(column -> quote("f", column)).toList(), List.of(value))
            .stream()
            .map(column -> column + " desc nulls last")
            .collect(joining(", "));
    String rank =
        "row_number() over (%s order by %s) as __rank"
            .formatted(
                partition.isEmpty() ? "" : "partition by " + String.join(", ", partition), order);
    return query(
        "select * from %s as r where __rank = 1",
        Select.rows(List.of("f.*", rank), rows.from(), and(conditions)));
  }

  private List<Restriction> onTimeAlone(Restriction restriction, Part.Balance balance) {
    List<Restriction> left = List.of(restriction);
    for (Hierarchy hierarchy : restriction.hierarchies()) {
      Level top = hierarchy.levels().get(1);
      if (!top.cuts(star) || !balance.isTime(top.keysIn(star).get(0))) {
        left = left.stream().flatMap(each -> each.without(hierarchy).stream()).toList();
      }
    }
    return left;
  }
}
