package dev.starloom.cubesql;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.starloom.cube.member.MemberLookup;
import dev.starloom.cube.model.CubeDimension;
import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.Tuple;
import dev.starloom.cube.query.CubeReader;
import dev.starloom.cube.sql.KeyConditions;
import dev.starloom.cubesql.QueryNode.Select;
import dev.starloom.engine.Row;
import dev.starloom.engine.sql.Sql;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.mdx.value.TupleSet;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Evaluates expressions of levels for each member, or combination of members, that they read. */
record MemberTable(LevelChoice levels, CubeReader reader, QueryRunner runner) {
  private static final int MOST_COMBINATIONS = 1_000_000;

  /** The tuples of some levels. Those of one dimension are only those that occur together. */
  List<Tuple> tuplesOf(List<Level> wanted) {
    Map<CubeDimension, List<Level>> byDimension =
        wanted.stream()
            .collect(
                groupingBy(level -> level.hierarchy().dimension(), LinkedHashMap::new, toList()));
    List<Tuple> tuples = null;
    for (List<Level> own : byDimension.values()) {
      List<Tuple> more = ofOneDimension(own);
      if (tuples != null && (long) tuples.size() * more.size() > MOST_COMBINATIONS) {
        throw Failure.of(
            ErrorCode.TOO_LARGE,
            "An expression combines "
                + wanted.stream().map(Level::name).collect(joining(" and "))
                + ", which have over 1,000,000 combinations. Filter and group by each on its own.");
      }
      tuples =
          tuples == null
              ? more
              : tuples.stream().flatMap(left -> more.stream().map(left::concat)).toList();
    }
    return tuples == null ? List.of(Tuple.EMPTY) : tuples;
  }

  private List<Tuple> ofOneDimension(List<Level> own) {
    Level first = own.get(0);
    return own.size() == 1
        ? TupleSet.of(first.hierarchy(), reader.members().withPlaceholders(first)).tuples()
        : combinations(own, "true");
  }

  private List<Tuple> combinations(List<Level> own, String where) {
    MemberLookup members = reader.members();
    return List.copyOf(
        members.tuples(
            "the combinations of " + own,
            members.loader().sqlFor(own.get(0)).combinations(own, where),
            own));
  }

  /** At least the tuples of one dimension's levels that have the values of a sample's. */
  List<Tuple> alike(List<Term> keys, Collection<Tuple> sample) {
    List<Level> own = levels.deepestIn(keys);
    if (own.stream().noneMatch(reader.members()::isLarge)) {
      return tuplesOf(own);
    }
    List<Level> path = own.stream().flatMap(level -> level.path().stream()).toList();
    List<String> tests = new ArrayList<>();
    for (CubeColumn.OfLevel column : Term.levelsIn(keys)) {
      if (column.shown() == CubeColumn.Shown.KEY) {
        List<Function<Tuple, @Nullable Object>> value = valuesOf(List.of(column));
        tests.add(
            KeyConditions.covering(
                List.of("c" + (path.indexOf(levels.of(column)) + 1)),
                sample.stream().map(tuple -> rowOf(value, tuple)).toList()));
      }
    }
    return combinations(own, Sql.and(tests));
  }

  /** What keys that are plain columns are at a tuple. */
  Function<Tuple, List<@Nullable Object>> valuesAt(List<Term> keys) {
    List<Function<Tuple, @Nullable Object>> values = valuesOf(Term.levelsIn(keys));
    return tuple -> rowOf(values, tuple);
  }

  /** The places of the tuples that meet all the conditions. */
  BitSet meeting(List<Term> conditions, List<Tuple> tuples) {
    BitSet met = new BitSet();
    query(
            conditions,
            tuples,
            (table, terms) -> Select.of(List.of(table.field(0)), table, Term.and(terms)))
        .forEach(row -> met.set((int) row.number(0)));
    return met;
  }

  /** The tuples in groups, within each of which the keys have the same values. */
  Collection<List<Tuple>> grouped(List<Term> keys, List<Tuple> tuples) {
    Map<Object, List<Tuple>> groups = new LinkedHashMap<>();
    if (keys.stream().allMatch(Term::isLevel)) {
      Function<Tuple, List<@Nullable Object>> values = valuesAt(keys);
      for (Tuple tuple : tuples) {
        groups.computeIfAbsent(values.apply(tuple), unused -> new ArrayList<>(1)).add(tuple);
      }
      return groups.values();
    }
    long[] ranks = new long[tuples.size()];
    query(
            keys,
            tuples,
            (table, terms) ->
                ranked(
                    Select.of(
                        Stream.concat(Stream.of(table.field(0)), terms.stream()).toList(),
                        table,
                        Term.Literal.TRUE)))
        .forEach(row -> ranks[(int) row.number(0)] = row.number(1));
    for (int i = 0; i < ranks.length; i++) {
      groups.computeIfAbsent(ranks[i], unused -> new ArrayList<>()).add(tuples.get(i));
    }
    return groups.values();
  }

  /** The first column, and a number that is the same where all the others are. */
  private static Select ranked(Select rows) {
    FromClause.Leaf table = new FromClause.Leaf(rows);
    List<Term> keys = table.fields().subList(1, rows.items().size());
    String rank = "dense_rank() over (order by " + Term.places(keys.size(), ", ") + ")";
    return Select.of(
        List.of(table.field(0), Term.Call.of(Term.Kind.WINDOW, "dense_rank", rank, keys)),
        table,
        Term.Literal.TRUE);
  }

  /**
   * @param select is given a table whose first column is each tuple's place, and the terms on it
   */
  private List<Row> query(
      List<Term> terms,
      List<Tuple> tuples,
      BiFunction<FromClause.Leaf, List<Term>, Select> select) {
    List<CubeColumn.OfLevel> columns = Term.levelsIn(terms);
    List<Function<Tuple, @Nullable Object>> values = valuesOf(columns);
    List<Column> types = new ArrayList<>(List.of(new Column("", ColumnType.INT)));
    columns.forEach(column -> types.add(new Column(column.name(), column.type())));
    FromClause.Leaf table =
        runner.store(
            types,
            Collections.nCopies(types.size(), MeasureLineage.NONE),
            IntStream.range(0, tuples.size())
                .mapToObj(
                    place -> {
                      List<@Nullable Object> row = rowOf(values, tuples.get(place));
                      row.add(0, place);
                      return row;
                    }));
    UnaryOperator<Term> inTable =
        term ->
            term.replace(
                part ->
                    part instanceof Term.OfCube cube
                            && cube.column() instanceof CubeColumn.OfLevel column
                        ? table.field(1 + columns.indexOf(column))
                        : null);
    return runner.rows(select.apply(table, terms.stream().map(inTable).toList()));
  }

  private List<Function<Tuple, @Nullable Object>> valuesOf(List<CubeColumn.OfLevel> columns) {
    return columns.stream().map(levels::valueOf).toList();
  }

  private static List<@Nullable Object> rowOf(
      List<Function<Tuple, @Nullable Object>> values, Tuple tuple) {
    List<@Nullable Object> row = new ArrayList<>(values.size() + 1);
    values.forEach(value -> row.add(value.apply(tuple)));
    return row;
  }
}
