package dev.starloom.cube;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.and;
import static dev.starloom.engine.Sql.names;
import static dev.starloom.engine.Sql.or;

import dev.starloom.engine.Query;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Session;
import dev.starloom.engine.Statement;
import dev.starloom.load.Match;
import dev.starloom.load.Scope;
import dev.starloom.project.Column;
import dev.starloom.project.ColumnType;
import dev.starloom.project.Cube;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Fills one aggregate, and brings it up to date. */
record AggregateWriter(Session session, Star star, List<Field> fields, List<Part> parts) {
  /** If over one group in so many is touched, writing them all is cheaper than finding those. */
  private static final int MOST_TOUCHED = 2;

  AggregateTable shape() {
    return AggregateTable.of(star, fields, parts);
  }

  void create() {
    List<String> names = shape().columnNames();
    List<ColumnType> types =
        Stream.concat(fields.stream().map(Field::type), parts.stream().map(Part::storedType))
            .toList();
    session.execute(
        new Statement.CreateTable(
            shape().table(),
            IntStream.range(0, names.size())
                .mapToObj(i -> new Column(names.get(i), types.get(i)))
                .toList()));
  }

  /**
   * Keeps the table: on PostgreSQL, a reader in mid-query would see one that was made anew as
   * empty.
   */
  AggregateTable refill(RowSource source) {
    session.execute(new Statement.Delete(shape().table(), "true"));
    return fill(source);
  }

  /** Fills the empty table, from the fact or a finer aggregate. */
  AggregateTable fill(RowSource source) {
    Query groups =
        source instanceof StarJoin
            ? FactScan.grouped(session, star, fields, parts)
            : Select.groups(
                source.columns(fields),
                parts.stream().map(source::compute).toList(),
                source.from(),
                "true");
    long rows = insert(groups);
    session.execute(new Statement.Analyze(shape().table()));
    return shape().withRows(rows);
  }

  /**
   * Rewrites the groups that a run touched.
   *
   * @param delta by just this aggregate's fields
   */
  AggregateTable apply(FactDelta delta, long storedRows) {
    AggregateTable shape = shape();
    Scope scope =
        delta.count() * MOST_TOUCHED > storedRows
            ? Scope.everything()
            : new Scope.Groups(delta.rows(), new Match(shape.keyColumns(), true));
    Relation touched = session.keep("groups", merged(delta, scope)).rows();
    String doubt = "v" + (parts.size() + 1);
    long deleted =
        session.write(
            scope instanceof Scope.Groups
                ? new Statement.Delete(shape.table(), touched, sameGroup("t", "s"))
                : new Statement.Delete(shape.table(), "true"));
    long inserted =
        insert(
            query(
                "select %s from %s where v1 > 0 and not %s",
                names(shape.columnNames()), touched, doubt));
    Query doubtful = query("select * from %s where v1 > 0 and %s", touched, doubt);
    if (delta.hasLeavers()
        && parts.stream().anyMatch(AggregateWriter::cannotSubtract)
        && session.first(doubtful).isPresent()) {
      inserted += insert(recomputed(doubtful));
    }
    return shape.withRows(storedRows + inserted - deleted);
  }

  /** Each touched group with its new values, and whether they are in doubt. */
  private Query merged(FactDelta delta, Scope scope) {
    AggregateTable shape = shape();
    List<String> keys = shape.keyColumns();
    List<String> columns = Select.numbered("v", parts.size());

    Query changes =
        Select.rows(
            Select.both(shape.columnNames(), List.of(delta.sign() + " as sign")),
            delta.rows().toString(),
            "true");
    Relation stored = scope.within(session.dialect(), shape.table());
    Query both =
        Select.unionAll(
            List.of(
                changes,
                query("select %s, 1 as sign from %s as a", names(shape.columnNames()), stored)));
    List<String> values = new ArrayList<>();
    List<String> doubts = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      Part part = parts.get(i);
      String column = columns.get(i);
      String left = "%s(case when sign < 0 then %s end)".formatted(part.combiner(), column);
      String total = "sum(case when sign > 0 then %1$s else -%1$s end)".formatted(column);
      if (part.isExtreme()) {
        values.add(part.combiner() + "(" + column + ")");
        doubts.add(left + " = " + values.get(i));
      } else if (part.rollup() == Cube.Rollup.SUM) {
        String count = columns.get(parts.indexOf(new Part(Cube.Rollup.COUNT, part.field(), null)));
        values.add("case when sum(sign * " + count + ") > 0 then " + total + " end");
        if (cannotSubtract(part)) {
          doubts.add(left + " is not null");
        }
      } else {
        values.add(total);
      }
    }
    values.add("coalesce(" + or(doubts) + ", false)");
    return Select.groups(keys, values, both + " as b", "true");
  }

  /** A least value that leaves says nothing of the next, and subtracting doubles leaves dust. */
  private static boolean cannotSubtract(Part part) {
    return part.isExtreme() || part.storedType().equals(ColumnType.DOUBLE);
  }

  private Query recomputed(Relation groups) {
    StarJoin rows = new StarJoin(star.table());
    List<String> keys = rows.columns(fields);
    List<String> values = parts.stream().map(rows::compute).toList();
    String isListed =
        and(
            IntStream.range(0, keys.size())
                .mapToObj(i -> session.dialect().sameValue(keys.get(i), "g.k" + (i + 1)))
                .toList());
    return Select.groups(
        keys,
        values,
        rows.from(),
        "exists (select 1 from " + groups + " as g where " + isListed + ")");
  }

  private String sameGroup(String left, String right) {
    return new Match(shape().keyColumns(), true).condition(session.dialect(), left, right);
  }

  private long insert(Relation rows) {
    return session.write(new Statement.Insert(shape().table(), shape().columnNames(), rows));
  }
}
