package dev.starloom.load;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.literal;
import static dev.starloom.engine.Sql.quote;

import dev.starloom.engine.Dialect;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Sql;
import dev.starloom.project.ColumnType;
import java.util.List;

/**
 * Narrows an input to the days that touched groups can come from. An engine skips stored blocks by
 * a plain range, but must read them all to match a derived column such as a week.
 */
final class DayRange {
  private DayRange() {}

  /** The input's rows, less those that cannot be in a touched group. */
  static Relation narrow(Flow flow, Shape shape, List<String> groupBy, Scope.Groups touched) {
    Relation rows = shape.from().state();
    for (Shape.Derived derived : shape.derived()) {
      String name = derived.column().name();
      // A new column cannot use itself, though its name may stand as a keyword: extract(week from
      // day).
      boolean isNew =
          Field.find(shape.from().fields(), name).isEmpty()
              && shape.lookups().stream().noneMatch(join -> join.take().containsKey(name));
      List<Field> used =
          Fingerprint.mentionedIn(derived.sql(), shape.fields()).stream()
              .filter(field -> !(isNew && field.name().equals(name)))
              .toList();
      boolean isOfOneDate =
          used.size() == 1
              && used.get(0).type().equals(ColumnType.DATE)
              && shape.passesThrough(used.get(0).name());
      // A filter may be what keeps the expression from failing on some days.
      if (groupBy.contains(name) && isOfOneDate && shape.where() == null) {
        return Relations.where(
            rows, isInRange(flow, shape.from(), used.get(0).name(), derived, touched));
      }
    }
    return rows;
  }

  /** No range holds a NULL day, so there is none if a touched group has such rows. */
  private static String isInRange(
      Flow flow, Input from, String day, Shape.Derived group, Scope.Groups touched) {
    Dialect dialect = flow.dialect();
    String name = group.column().name();
    Relation days =
        query(
            "select %s, %s as %s from %s as %s",
            quote(day),
            dialect.cast(Sql.enclosed(group.sql()), group.column().type()),
            quote(name),
            Relations.distinct(from.state(), List.of(day)),
            quote(from.name()));
    Relation reached =
        new Scope.Groups(touched.values(), new Match(List.of(name), touched.match().hasNulls()))
            .within(dialect, days);
    return flow.session()
        .first(
            query(
                "select min(%s), max(%s) from %s as d having count(*) = count(%s)",
                quote(day), quote(day), reached, quote(day)))
        .map(
            range ->
                quote(day) + " between " + literal(range.get(0)) + " and " + literal(range.get(1)))
        .orElse("true");
  }
}
