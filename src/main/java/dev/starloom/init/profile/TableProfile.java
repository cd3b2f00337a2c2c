package dev.starloom.init.profile;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.names;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.Row;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Relation;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What some rows show of their columns, and of which columns determine which. */
public final class TableProfile {
  /** Longer texts are prose, which nobody groups by. */
  private static final int LONGEST_LABEL = 130;

  /** A dependency nearly holds if at most one value in this many breaks it. */
  private static final int VALUES_PER_EXCEPTION = 20;

  /**
   * One column's values.
   *
   * @param filled how many are not NULL
   * @param least of a number; of a text, its length; of a time, its seconds since 1970
   */
  public record Values(ColumnType type, long filled, long distinct, double least, double most) {
    public boolean isLabel() {
      return type.equals(ColumnType.TEXT) && filled > 0 && most <= LONGEST_LABEL;
    }

    public boolean isProse() {
      return type.equals(ColumnType.TEXT) && most > LONGEST_LABEL;
    }

    public boolean isWhole() {
      return type.equals(ColumnType.INT)
          || type.equals(ColumnType.BIGINT)
          || (type instanceof ColumnType.Decimal decimal && decimal.scale() == 0);
    }

    public boolean areWithin(double low, double high) {
      return filled > 0 && least >= low && most <= high;
    }
  }

  /**
   * How far one column determines another.
   *
   * @param repeated how many of the determinant's values are in several rows
   * @param broken how many of those go with several values of the other
   * @param variety how many of the other's values they go with. One could be chance
   */
  public record Dependency(long repeated, long broken, long variety) {
    public boolean holds() {
      return broken == 0 && variety > 1;
    }

    public boolean nearlyHolds() {
      return broken * VALUES_PER_EXCEPTION <= repeated && variety > 1;
    }
  }

  private final Session session;
  private final Relation rows;
  private final long rowCount;
  private final Map<String, Values> values = new LinkedHashMap<>();
  private final Map<String, Map<String, Dependency>> dependencies = new HashMap<>();

  public TableProfile(Session session, Relation rows, Map<String, ColumnType> columns) {
    this.session = session;
    this.rows = rows;
    List<String> aggregates = new ArrayList<>(List.of("count(*)"));
    columns.forEach(
        (column, type) ->
            aggregates.add(
                "count(%s), count(distinct %1$s), min(%s)::double, max(%2$s)::double"
                    .formatted(quote(column), sizeOf(column, type))));
    Row row = session.onlyRow(query("select %s from %s", String.join(", ", aggregates), rows));
    this.rowCount = row.number(0);
    columns.forEach(
        (column, type) -> {
          int at = 1 + 4 * values.size();
          values.put(
              column,
              new Values(
                  type,
                  row.number(at),
                  row.number(at + 1),
                  row.get(at + 2) instanceof Number least ? least.doubleValue() : 0,
                  row.get(at + 3) instanceof Number most ? most.doubleValue() : 0));
        });
  }

  private static String sizeOf(String column, ColumnType type) {
    String function =
        type.equals(ColumnType.TEXT) ? "length" : ColumnType.isTime(type) ? "epoch" : "";
    return function + "(" + quote(column) + ")";
  }

  public Relation rows() {
    return rows;
  }

  public long rowCount() {
    return rowCount;
  }

  public List<String> columns() {
    return List.copyOf(values.keySet());
  }

  public Values of(String column) {
    return requireNonNull(values.get(column));
  }

  public boolean isUnique(String column) {
    return of(column).distinct() == rowCount;
  }

  /** The profile of these columns' distinct combinations. */
  public TableProfile ofDistinct(Collection<String> columns) {
    Map<String, ColumnType> types = new LinkedHashMap<>();
    columns.forEach(column -> types.put(column, of(column).type()));
    return new TableProfile(
        session, query("select distinct %s from %s", names(columns), rows), types);
  }

  public long combinations(Collection<String> columns) {
    return session.count(query("select distinct %s from %s", names(columns), rows));
  }

  public boolean hasRowWhere(String condition) {
    return session.hasRows(query("from %s where %s", rows, condition));
  }

  /** NULL counts as a value of the dependent, and not of the determinant. */
  public Dependency dependency(String determinant, String dependent) {
    return Optional.ofNullable(
            dependencies.computeIfAbsent(determinant, this::dependenciesOn).get(dependent))
        .orElseThrow();
  }

  private Map<String, Dependency> dependenciesOn(String determinant) {
    List<String> columns = columns();
    List<String> perValue = new ArrayList<>();
    List<String> totals = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      perValue.add(
          "min(hash(%s)) as low_%s, max(hash(%1$s)) as high_%2$s"
              .formatted(quote(columns.get(i)), i));
      totals.add("count_if(low_%s <> high_%1$s), count(distinct low_%1$s)".formatted(i));
    }
    Row row =
        session.onlyRow(
            query(
                "select count(*), %s from (select %s from %s where %s is not null group by %4$s having count(*) > 1)",
                String.join(", ", totals), String.join(", ", perValue), rows, quote(determinant)));
    Map<String, Dependency> found = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      found.put(
          columns.get(i),
          new Dependency(row.number(0), row.number(1 + 2 * i), row.number(2 + 2 * i)));
    }
    return found;
  }
}
