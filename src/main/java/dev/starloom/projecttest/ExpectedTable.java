package dev.starloom.projecttest;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Row;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.DidYouMean;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.LocationTree;
import dev.starloom.error.Problem;
import dev.starloom.load.schema.ScdColumns;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Dimension;
import dev.starloom.project.spec.Reference;
import dev.starloom.project.yaml.YamlValue;
import dev.starloom.type.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Compares all the rows of a table with those that a test expects, in any order. */
final class ExpectedTable {
  private static final int MOST_SHOWN = 20;
  private static final int UNPAIRED = -1;

  private final Definition definition;
  private final Session session;
  private final String name;
  private final LocationTree place;

  /** By the path of roles that leads to a dimension, which is also its alias. */
  private final Map<String, String> joins = new LinkedHashMap<>();

  ExpectedTable(Definition definition, Session session, String name, LocationTree place) {
    this.definition = definition;
    this.session = session;
    this.name = name;
    this.place = place;
  }

  /** The rows that are missing and those that are not expected, if there are any. */
  Optional<String> differenceFrom(List<Map<String, YamlValue>> expected) {
    List<String> named =
        expected.stream().flatMap(row -> row.keySet().stream()).distinct().toList();
    List<String> columns = named.isEmpty() ? columnsOf(name) : named;
    List<Row> found = rowsWith(columns);
    List<List<Integer>> candidates = new ArrayList<>();
    for (Map<String, YamlValue> row : expected) {
      candidates.add(
          IntStream.range(0, found.size())
              .filter(i -> matches(row, found.get(i), columns))
              .boxed()
              .toList());
    }
    int[] partners = new int[found.size()];
    Arrays.fill(partners, UNPAIRED);
    List<String> missing = new ArrayList<>();
    for (int i = 0; i < expected.size(); i++) {
      if (!pair(i, candidates, partners, new boolean[found.size()])) {
        missing.add(
            expected.get(i).entrySet().stream()
                .map(cell -> cell.getKey() + " = " + cell.getValue())
                .collect(joining(", ")));
      }
    }
    List<String> extra =
        IntStream.range(0, found.size())
            .filter(i -> partners[i] == UNPAIRED)
            .mapToObj(i -> found.get(i).describe(columns))
            .sorted()
            .toList();
    return missing.isEmpty() && extra.isEmpty()
        ? Optional.empty()
        : Optional.of(
            name
                + " differs:"
                + lines("expected, not found", missing)
                + lines("found, not expected", extra));
  }

  private static String lines(String label, List<String> rows) {
    return rows.stream()
            .limit(MOST_SHOWN)
            .map(row -> "\n  " + label + ":  " + row)
            .collect(joining())
        + (rows.size() > MOST_SHOWN ? "\n  and " + (rows.size() - MOST_SHOWN) + " more" : "");
  }

  private static boolean matches(Map<String, YamlValue> expected, Row found, List<String> columns) {
    return expected.entrySet().stream()
        .allMatch(
            cell ->
                ExpectedValues.matches(
                    cell.getValue().text(), found.get(columns.indexOf(cell.getKey()))));
  }

  /** A row that names few columns fits many, so it gives up its partner if it can have another. */
  private static boolean pair(
      int expected, List<List<Integer>> candidates, int[] partners, boolean[] isTried) {
    for (int found : candidates.get(expected)) {
      if (partners[found] == UNPAIRED) {
        partners[found] = expected;
        return true;
      }
    }
    for (int found : candidates.get(expected)) {
      if (!isTried[found]) {
        isTried[found] = true;
        if (pair(partners[found], candidates, partners, isTried)) {
          partners[found] = expected;
          return true;
        }
      }
    }
    return false;
  }

  private List<Row> rowsWith(List<String> columns) {
    String values = columns.stream().map(this::sqlOf).collect(joining(", "));
    Dimension dimension = definition.dimensions().get(name);
    return session.rows(
        query(
            "select %s from %s as t%s where %s",
            values,
            tableOf(name),
            String.join("", joins.values()),
            dimension == null
                ? "true"
                : quote("t", dimension.surrogateKey()) + " <> " + ScdColumns.UNKNOWN));
  }

  /** A column of the table, or as {@code role.column} of the dimension's row that it points at. */
  private String sqlOf(String path) {
    String table = name;
    String alias = "t";
    String rest = path;
    while (rest.contains(".") && !columnsOf(table).contains(rest)) {
      String role = rest.substring(0, rest.indexOf('.'));
      Map<String, Reference> references = definition.referencesOf(table);
      Reference reference = references.get(role);
      if (reference == null) {
        throw unknown(table, "reference", role, references.keySet());
      }
      rest = rest.substring(role.length() + 1);
      String joined = quote(path.substring(0, path.length() - rest.length()));
      table = reference.dimension();
      joins.put(
          joined,
          " left join %s as %s on %s = %s"
              .formatted(
                  tableOf(table),
                  joined,
                  quote(joined, Dimension.surrogateKeyOf(table)),
                  quote(alias, reference.column())));
      alias = joined;
    }
    List<String> known = columnsOf(table);
    if (!known.contains(rest)) {
      throw unknown(table, "column", rest, known);
    }
    return quote(alias, rest);
  }

  private Failure unknown(String table, String kind, String missing, Collection<String> known) {
    return new Failure(
        List.of(
            new Problem(
                ErrorCode.UNKNOWN_COLUMN,
                place.location(),
                "%s has no %s \"%s\". %s"
                    .formatted(table, kind, missing, DidYouMean.hint(missing, known)))));
  }

  private List<String> columnsOf(String table) {
    try {
      return Column.namesOf(session.describe(tableOf(table)));
    } catch (Failure e) {
      throw new Failure(
              List.of(
                  new Problem(
                      ErrorCode.UNKNOWN_NAME,
                      place.location(),
                      "No load of the test has made a table " + table + ".")))
          .causedBy(e);
    }
  }

  private static Table tableOf(String name) {
    String[] parts = name.split("\\.", 2);
    return parts.length == 1 ? Table.model(name) : new Table(parts[0], parts[1]);
  }
}
