package dev.starloom.init;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Sql;
import dev.starloom.init.profile.ColumnNames;
import dev.starloom.init.profile.TableProfile;
import dev.starloom.load.Relations;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The rows of a table in the making: a source's, with its lookups and derived columns. */
final class DraftRows {
  private static final int LONGEST_NAME = 63;

  /** The source's column that a column is a copy of. */
  record Origin(DraftSource source, String column) {
    TableProfile.Values values() {
      return source.profile().of(column);
    }

    boolean isPersonal() {
      return source.personalColumns().contains(column);
    }
  }

  private final DraftSource source;
  private final Map<String, Origin> copies = new LinkedHashMap<>();
  private final Map<String, Object> lookups = new LinkedHashMap<>();
  private final Map<String, String> derived = new LinkedHashMap<>();
  private final List<UnaryOperator<Relation>> joins = new ArrayList<>();

  DraftRows(DraftSource source) {
    this.source = source;

    source.columns.keySet().forEach(column -> copies.put(column, new Origin(source, column)));
  }

  DraftSource source() {
    return source;
  }

  /** All but the derived columns. */
  List<String> copiedColumns() {
    return List.copyOf(copies.keySet());
  }

  /** Each of the source's own columns, by itself. */
  Map<String, String> ownNames() {
    Map<String, String> names = new LinkedHashMap<>();
    source.columns.keySet().forEach(column -> names.put(column, column));
    return names;
  }

  Origin originOf(String column) {
    return requireNonNull(copies.get(column));
  }

  /**
   * Copies another source's columns. Those whose names are taken, or say nothing alone, get the
   * role as a prefix.
   *
   * @param prefix for all of them; may be empty
   * @return their names here, by their names there
   */
  Map<String, String> lookUp(
      String role, DraftSource target, List<String> by, Collection<String> take, String prefix) {
    Map<String, List<String>> byPrefix = new LinkedHashMap<>();
    for (String column : take) {
      String start = column.startsWith(prefix.replaceFirst("_$", "")) ? "" : prefix;
      if (ColumnNames.GENERIC.has(column)) {
        start = role + "_";
      }
      for (int number = 1; isTaken(start + column); number++) {
        start = role + (number == 1 ? "" : "_" + number) + "_";
      }
      String name = start + column;
      if (YamlWriter.shortened(name, LONGEST_NAME).equals(name)) {
        copies.put(name, new Origin(target, column));
        byPrefix.merge(start, List.of(column), Relations::plus);
      }
    }
    Map<String, String> names = new LinkedHashMap<>();
    byPrefix.forEach(
        (start, columns) -> {
          String name = YamlWriter.unused(role, lookups.keySet());
          lookups.put(
              name,
              YamlWriter.settings(
                  "from",
                  name.equals(target.name) ? "" : target.name,
                  "by",
                  by,
                  "take",
                  columns,
                  "prefix",
                  start));
          columns.forEach(column -> names.put(column, start + column));
        });
    if (!names.isEmpty()) {
      use(by);
      target.used.addAll(target.key);
      joins.add(rows -> join(rows, target, by, names));
    }
    return names;
  }

  /** Copies a column from a source's dimension, as it was at the row's time, and gives its name. */
  String lookUpVersion(String dimension, DraftSource target, List<String> by, String column) {
    String prefix = isTaken(column) ? dimension + "_" : "";
    copies.put(prefix + column, new Origin(target, column));
    lookups.put(
        dimension, YamlWriter.settings("by", by, "take", List.of(column), "prefix", prefix));
    return prefix + column;
  }

  private static Relation join(
      Relation rows, DraftSource target, List<String> by, Map<String, String> names) {
    return query(
        "select l.*, %s from %s as l left join %s as r on %s",
        String.join(
            ", ",
            names.entrySet().stream()
                .map(each -> quote("r", each.getKey()) + " as " + quote(each.getValue()))
                .toList()),
        rows,
        target.rows(),
        Sql.and(
            IntStream.range(0, by.size())
                .mapToObj(i -> quote("l", by.get(i)) + " = " + quote("r", target.key.get(i)))
                .toList()));
  }

  private boolean isTaken(String name) {
    return copies.containsKey(name) || derived.containsKey(name);
  }

  /** Adds a computed column under a free name near the one given, and gives that. */
  String derive(String name, String sql) {
    String free =
        YamlWriter.unused(
            YamlWriter.shortened(name, LONGEST_NAME - 3),
            Relations.plus(copies.keySet(), derived.keySet()));
    derived.put(free, sql);
    return free;
  }

  /** A database may take "Oslo " for "Oslo", which would be two members of a cube's level. */
  void trimPadded(Collection<String> columns) {
    for (String column : columns) {
      Origin origin = originOf(column);
      if (!origin.source().isFile()
          && origin.values().isLabel()
          && !origin.isPersonal()
          && origin.source().ownColumns().contains(origin.column())
          && origin.source().profile().hasRowWhere(quote(origin.column()) + " like '% '")) {
        derived.put(column, "rtrim(" + quote(column) + ")");
      }
    }
  }

  /** Notes that the table stores these columns, or matches by them. */
  void use(Collection<String> columns) {
    columns.stream()
        .flatMap(column -> Optional.ofNullable(copies.get(column)).stream())
        .forEach(origin -> origin.source().used.add(origin.column()));
  }

  private Relation withLookups(Relation own) {
    Relation rows = own;
    for (UnaryOperator<Relation> join : joins) {
      rows = join.apply(rows);
    }
    return rows;
  }

  /** All rows that were read, with a column that may be a derived one. */
  Relation allWith(String column) {
    Relation rows = withLookups(source.rows());
    String sql = derived.get(column);
    return sql == null ? rows : query("select *, %s as %s from %s", sql, quote(column), rows);
  }

  TableProfile profile(TrialReader reader) {
    if (lookups.isEmpty()) {
      return source.profile();
    }
    Map<String, ColumnType> types = new LinkedHashMap<>();
    copies.forEach((column, origin) -> types.put(column, origin.values().type()));
    return new TableProfile(
        reader.session(),
        reader.scratch().store(reader.session(), "sample", withLookups(source.profile().rows())),
        types);
  }

  /** The settings that make these rows. */
  Map<String, Object> settings() {
    return YamlWriter.settings("from", source.name, "lookups", lookups, "derive", derived);
  }
}
