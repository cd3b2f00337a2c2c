package dev.starloom.cube;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.anyDiffers;
import static dev.starloom.engine.Sql.equalOn;
import static dev.starloom.engine.Sql.names;
import static dev.starloom.engine.Sql.or;
import static dev.starloom.engine.Sql.quote;

import dev.starloom.engine.Counted;
import dev.starloom.engine.Query;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Session;
import dev.starloom.engine.Table;
import dev.starloom.load.Changes;
import dev.starloom.project.Dimension;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a run did to a fact as its aggregates see it: rows that entered a group and rows that left
 * one, already summed up. A row leaves when it is removed, or when a dimension value that it is
 * grouped by is overwritten.
 *
 * @param rows {@code k1...} for the fields, then the sign (1 or -1), then {@code v1...}
 */
record FactDelta(Relation rows, long count, List<Field> fields, boolean hasLeavers) {
  /** The column that holds the sign. */
  String sign() {
    return "k" + (fields.size() + 1);
  }

  /** The same change, summed up by some of its fields. */
  FactDelta by(Session session, List<Field> fewer, List<Part> parts) {
    if (fewer.equals(fields)) {
      return this;
    }
    List<String> keys = fewer.stream().map(field -> "k" + (fields.indexOf(field) + 1)).toList();
    List<String> values =
        IntStream.range(0, parts.size())
            .mapToObj(i -> parts.get(i).combiner() + "(v" + (i + 1) + ")")
            .toList();
    Counted summed =
        session.keep(
            "delta",
            Select.groups(Select.both(keys, List.of(sign())), values, rows.toString(), "true"));
    return new FactDelta(summed.rows(), summed.count(), fewer, hasLeavers);
  }

  /** Nothing, if no group changes. None of the tables may have changed as a whole. */
  static Optional<FactDelta> find(
      Session session,
      Star star,
      List<Field> fields,
      List<Part> parts,
      Function<String, Changes> changes) {
    Map<String, Relation> overwritten = overwritten(session, fields, changes);
    Function<String, Relation> before =
        table -> before(table, overwritten.get(table), columnsIn(table, fields));
    List<Query> terms = new ArrayList<>();
    boolean hasLeavers = !overwritten.isEmpty();
    // Changed facts are first grouped by the old dimension values; the second pair of terms then
    // moves every fact, these included, from overwritten values to the new ones.
    if (changes.apply(star.fact()) instanceof Changes.Some some) {
      terms.add(term(new StarJoin(some.added(), before), fields, parts, 1));
      Relation removed = some.removed();
      if (removed != null) {
        terms.add(term(new StarJoin(removed, before), fields, parts, -1));
        hasLeavers = true;
      }
    }
    if (!overwritten.isEmpty()) {
      Relation moved = session.keep("moved", moved(star, fields, parts, overwritten)).rows();
      terms.add(term(new StarJoin(moved), fields, parts, 1));
      terms.add(term(new StarJoin(moved, before), fields, parts, -1));
    }
    if (terms.isEmpty()) {
      return Optional.empty();
    }
    Counted delta = session.keep("delta", Select.unionAll(terms));
    return delta.isEmpty()
        ? Optional.empty()
        : Optional.of(new FactDelta(delta.rows(), delta.count(), fields, hasLeavers));
  }

  /** The dimension tables that the fields lie in or are reached through. */
  static Set<String> dimensionsOf(List<Field> fields) {
    Set<String> tables = new LinkedHashSet<>();
    fields.forEach(field -> field.hops().forEach(hop -> tables.add(hop.table())));
    return tables;
  }

  private static Query term(StarJoin rows, List<Field> fields, List<Part> parts, int sign) {
    List<String> keys = Select.both(rows.columns(fields), List.of("cast(" + sign + " as int)"));
    List<String> values = parts.stream().map(rows::compute).toList();
    return Select.groups(keys, values, rows.from(), "true");
  }

  /**
   * For each dimension, the old form of its rows that are gone or differ in a column that is used.
   */
  private static Map<String, Relation> overwritten(
      Session session, List<Field> fields, Function<String, Changes> changes) {
    Map<String, Relation> found = new LinkedHashMap<>();
    for (String table : dimensionsOf(fields)) {
      if (changes.apply(table) instanceof Changes.Some some && some.removed() != null) {
        List<String> columns = columnsIn(table, fields);
        Counted old =
            session.keep(
                "overwritten",
                query(
                    "select %s from %s as o left join %s as __n on %s where %s",
                    names("o", columns),
                    some.removed(),
                    some.added(),
                    equalOn("o", "__n", columns.subList(0, 1)),
                    anyDiffers("o", "__n", columns)));
        if (!old.isEmpty()) {
          found.put(table, old.rows());
        }
      }
    }
    return found;
  }

  /** A dimension's surrogate key, then its columns that are grouped or joined by. */
  private static List<String> columnsIn(String table, List<Field> fields) {
    Set<String> columns = new LinkedHashSet<>(List.of(Dimension.surrogateKeyOf(table)));
    for (Field field : fields) {
      for (int i = 0; i < field.hops().size(); i++) {
        if (field.hops().get(i).table().equals(table)) {
          columns.add(columnAfter(field, i + 1));
        }
      }
    }
    return List.copyOf(columns);
  }

  /** The column that is read from the table reached after so many of a field's joins. */
  private static String columnAfter(Field field, int joins) {
    return joins < field.hops().size()
        ? field.hops().get(joins).foreignKey()
        : field.column().name();
  }

  private static Relation before(String table, @Nullable Relation old, List<String> columns) {
    if (old == null) {
      return Table.model(table);
    }
    return query(
        "select %1$s from %2$s as __n where not exists (select 1 from %3$s as o where %4$s)\n"
            + "union all select %1$s from %3$s",
        names(columns), Table.model(table), old, equalOn("o", "__n", columns.subList(0, 1)));
  }

  /** The facts that lead to an overwritten row. */
  private static Query moved(
      Star star, List<Field> fields, List<Part> parts, Map<String, Relation> overwritten) {
    Set<String> tests = new LinkedHashSet<>();
    for (Field field : fields) {
      for (int i = 0; i < field.hops().size(); i++) {
        Relation rows = overwritten.get(field.hops().get(i).table());
        if (rows != null) {
          tests.add(leadsTo(field.hops().subList(0, i + 1), rows));
        }
      }
    }
    Set<String> columns = new LinkedHashSet<>();
    Stream.concat(fields.stream(), parts.stream().flatMap(part -> Stream.ofNullable(part.field())))
        .forEach(field -> columns.add(columnAfter(field, 0)));
    return query("select %s from %s where %s", names(columns), star.table(), or(tests));
  }

  private static String leadsTo(List<Hop> hops, Relation rows) {
    Hop hop = hops.get(0);
    String source =
        hops.size() == 1
            ? rows.toString()
            : Table.model(hop.table()) + " where " + leadsTo(hops.subList(1, hops.size()), rows);
    return "%s in (select %s from %s)"
        .formatted(quote(hop.foreignKey()), quote(hop.surrogateKey()), source);
  }
}
