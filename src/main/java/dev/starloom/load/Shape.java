package dev.starloom.load;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.and;
import static dev.starloom.engine.Sql.names;
import static dev.starloom.engine.Sql.noneNull;
import static dev.starloom.engine.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Dialect;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Sql;
import dev.starloom.project.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a model's rows are made from its input: lookups, then derived columns, then a filter.
 *
 * @param fields every column that results
 * @param lookedUp the columns that depend on a lookup
 */
public record Shape(
    Input from,
    List<Join> lookups,
    List<Derived> derived,
    @Nullable String where,
    List<Field> fields,
    Set<String> lookedUp,
    Map<String, String> checks,
    @Nullable Rekeying rekeying,
    SqlLogic sqlLogic) {

  /**
   * A key that stands one for one for the input's own: a digest of it, and any columns left over.
   */
  public record Rekeying(Derived digest, List<String> key) {
    /** This key of rows that have the input's. */
    Relation apply(Relation rows) {
      String name = digest.column().name();
      return query(
          "select %s as %s%s from %s as k",
          digest.sql(),
          quote(name),
          Relations.minus(key, List.of(name)).stream()
              .map(column -> ", " + quote(column))
              .collect(joining()),
          rows);
    }
  }

  /** An input's rows as they are. */
  static Shape unchanged(Input from) {
    return new Shape(
        from,
        List.of(),
        List.of(),
        null,
        from.fields(),
        Set.of(),
        Map.of(),
        null,
        SqlLogic.CURRENT);
  }

  /**
   * This shape with a digest of some columns, as part of a new key.
   *
   * @param grain the columns that the new key is made from
   */
  public Shape keyedBy(Derived digest, List<String> key, List<String> grain) {
    String name = digest.column().name();
    List<Field> all =
        Stream.concat(
                fields.stream().filter(field -> !field.name().equals(name)),
                Stream.of(
                    new Field(
                        name,
                        digest.column().type(),
                        "",
                        Fingerprint.of(
                            Field.pick(fields, grain).stream().map(Field::logic).toList()))))
            .toList();
    Set<String> dependent =
        Collections.disjoint(grain, lookedUp)
            ? lookedUp
            : Set.copyOf(Relations.plus(lookedUp, name));
    return new Shape(
        from,
        lookups,
        Stream.concat(derived.stream(), Stream.of(digest)).toList(),
        where,
        all,
        dependent,
        checks,
        keepsKey(grain) ? new Rekeying(digest, key) : null,
        sqlLogic);
  }

  /**
   * A lookup.
   *
   * @param by SQL for the values of the input's key, over alias {@code r}
   * @param take each new column's name, with its name in the input
   */
  public record Join(
      Input input, List<String> byColumns, List<String> by, Map<String, String> take) {
    String condition(String alias) {
      return and(
          IntStream.range(0, by.size())
              .mapToObj(i -> by.get(i) + " = " + quote(alias, input.key().get(i)))
              .toList());
    }

    /** SQL that is true of a row, alias {@code r}, which looks up one of these. */
    String isAmong(Relation others) {
      // Renamed, since Spark would take the alias for a key of that name.
      List<String> parts = IntStream.range(0, by.size()).mapToObj(i -> "__key_" + i).toList();
      return Relations.exists(
          query("select * from %s as k(%s)", Relations.project(others, input.key()), names(parts)),
          and(
              IntStream.range(0, by.size())
                  .mapToObj(i -> by.get(i) + " = o." + parts.get(i))
                  .toList()));
    }

    /** Adds the taken columns from {@code other}, alias {@code l}, and notes a miss. */
    Relation onto(Relation rows, Relation other, String condition, String missColumn) {
      return query(
          "select r.*, %s, %s is null and %s as %s\nfrom %s as r left join %s as l on %s",
          take.entrySet().stream()
              .map(each -> quote("l", each.getValue()) + " as " + quote(each.getKey()))
              .collect(joining(", ")),
          quote("l", input.key().get(0)),
          noneNull("r", byColumns),
          missColumn,
          rows,
          other,
          condition);
    }
  }

  /** A computed column, which replaces any earlier one of its name. */
  public record Derived(Column column, String sql) {}

  static String missColumn(int lookup) {
    return "__miss_" + lookup;
  }

  public List<String> inputs() {
    return Stream.concat(Stream.of(from.name()), lookups.stream().map(join -> join.input().name()))
        .distinct()
        .toList();
  }

  /** The input's name, then a fingerprint of what else decides which rows there are. */
  String logic(Object... more) {
    return from.name()
        + ":"
        + Fingerprint.of(
            sqlLogic.ofInput(from),
            where == null ? "" : sqlLogic.ofExpression(where, fields),
            List.of(more));
  }

  /** The input's name in a layout's logic; empty if that is not a shape's. */
  public static String inputIn(String logic) {
    return logic.substring(0, Math.max(0, logic.indexOf(':')));
  }

  Relation apply(Dialect dialect, Relation rows) {
    return filter(derive(dialect, lookUp(rows), List.of()));
  }

  Relation lookUp(Relation rows) {
    for (int i = 0; i < lookups.size(); i++) {
      Join join = lookups.get(i);
      rows = join.onto(rows, join.input().state(), join.condition("l"), missColumn(i));
    }
    return rows;
  }

  /** Adds the derived columns, passing these markers through. */
  Relation derive(Dialect dialect, Relation rows, List<String> markers) {
    List<String> known = new ArrayList<>(Field.namesOf(from.fields()));
    known.addAll(markers);
    for (int i = 0; i < lookups.size(); i++) {
      known.addAll(lookups.get(i).take().keySet());
      known.add(missColumn(i));
    }
    for (Derived each : derived) {
      String name = each.column().name();
      String others = known.remove(name) ? names(known) : "*";
      rows =
          query(
              "select %s%s as %s from %s as %s",
              others.isEmpty() ? "" : others + ", ",
              dialect.cast(Sql.enclosed(each.sql()), each.column().type()),
              quote(name),
              rows,
              quote(from.name()));
      known.add(name);
    }
    return rows;
  }

  Relation filter(Relation rows) {
    return where == null
        ? rows
        : query("select * from %s as %s where %s", rows, quote(from.name()), Sql.enclosed(where));
  }

  /** Whether it takes the input's rows as they are, without any SQL of the user's. */
  boolean isUnchanged() {
    return lookups.isEmpty() && derived.isEmpty() && where == null && checks.isEmpty();
  }

  /** Whether a column comes from the input as it is. */
  public boolean passesThrough(String column) {
    return Field.find(from.fields(), column).isPresent()
        && derived.stream().noneMatch(each -> each.column().name().equals(column));
  }

  /** Whether rows with these key columns are the input's own rows, one for one. */
  public boolean keepsKey(List<String> key) {
    return rekeying == null
        ? from.hasKey(key) && key.stream().allMatch(this::passesThrough)
        : rekeying.key().equals(key);
  }

  /** Rows of the input, or just its keys, with the columns of the key that {@link #keepsKey}. */
  Relation withKey(Relation rows) {
    return rekeying == null ? rows : rekeying.apply(rows);
  }

  List<String> keptKey() {
    return rekeying == null ? from.key() : rekeying.key();
  }

  /** Counts lookup misses among shaped rows. */
  void noteMisses(Flow flow, String model, Relation rows) {
    if (!lookups.isEmpty()) {
      List<Long> misses =
          flow.session()
              .counts(
                  rows, IntStream.range(0, lookups.size()).mapToObj(Shape::missColumn).toList());
      for (int i = 0; i < lookups.size(); i++) {
        flow.tally(model)
            .note(misses.get(i), "row without a match in " + lookups.get(i).input().name());
      }
    }
  }
}
