package dev.starloom.load.totals;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.noneNull;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Dialect;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.DimensionReference;
import dev.starloom.load.DimensionTable;
import dev.starloom.load.dimension.JunkTarget;
import dev.starloom.load.vault.HashKeys;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How a table's rows are totalled: their count, the sums of their amounts, and checksums that any
 * other change to a row would alter. Rows give the same totals as they are read and once stored.
 *
 * @param key what ties a row's references to it; all its values if empty
 */
public record TotalsDefinition(
    Table table, List<Column> values, List<String> key, List<DimensionReference> references) {
  static final String ROWS = "rows";
  static final String CHECKSUM = "checksum";
  static final String REFERENCES = "checksum of references";

  /** A sum of wider decimals could overflow, and one of doubles is inexact. Both have checksums. */
  private static final int MOST_DIGITS = 28;

  /** One total: SQL for an aggregate, and the columns with their types that it depends on. */
  public record Total(String name, String sql, List<Column> columns) {}

  public static boolean isChecksum(String total) {
    return total.startsWith(CHECKSUM);
  }

  /** SQL for a value in the one form in which every engine can hash and group it. */
  public static String comparable(Dialect dialect, Column column) {
    String value = dialect.cast(quote(column.name()), column.type());
    // As text, numbers that are equal could differ in their zeros.
    return column.type() instanceof ColumnType.Native
            && !column.type().equals(HashKeys.TYPE)
            && !ColumnType.isNumber(column.type())
        ? dialect.cast(value, ColumnType.TEXT)
        : value;
  }

  /** SQL for a sum of the rows' hashes, which their order does not affect. */
  public static String checksum(Dialect dialect, List<Column> columns) {
    return columns.isEmpty()
        ? "count(*)"
        : dialect.sum(
            dialect.hash(columns.stream().map(column -> comparable(dialect, column)).toList()),
            ColumnType.BIGINT);
  }

  public List<Total> all(Dialect dialect) {
    List<Column> sorted = values.stream().sorted(Comparator.comparing(Column::name)).toList();
    List<Total> all = new ArrayList<>(List.of(new Total(ROWS, "count(*)", List.of())));
    for (Column column : values) {
      if (isSummed(column)) {
        String sum = dialect.sum(comparable(dialect, column), column.type());
        all.add(new Total("sum(" + column.name() + ")", sum, List.of(column)));
      }
    }
    all.add(new Total(CHECKSUM, checksum(dialect, sorted), sorted));
    if (!references.isEmpty()) {
      List<Column> columns =
          Stream.concat(
                  sorted.stream().filter(column -> key.isEmpty() || key.contains(column.name())),
                  references.stream()
                      .sorted(Comparator.comparing(DimensionReference::role))
                      .flatMap(reference -> memberColumns(reference).stream()))
              .toList();
      all.add(new Total(REFERENCES, checksum(dialect, columns), columns));
    }
    return all;
  }

  private boolean isSummed(Column column) {
    ColumnType type = column.type();
    return !key.contains(column.name())
        && (type instanceof ColumnType.Decimal decimal
            ? decimal.precision() <= MOST_DIGITS
            : type.equals(ColumnType.INT) || type.equals(ColumnType.BIGINT));
  }

  /** A reference counts by its member's key, which stays when a row moves to another version. */
  private static List<Column> memberColumns(DimensionReference reference) {
    List<Column> key = reference.dimension().key();
    return IntStream.range(0, key.size())
        .mapToObj(i -> new Column(Markers.PREFIX + i + "_" + reference.role(), key.get(i).type()))
        .toList();
  }

  /** The totals of rows whose surrogate keys are yet to be looked up. */
  Map<String, BigDecimal> ofRead(Session session, Relation rows) {
    StringBuilder members = new StringBuilder();
    for (DimensionReference reference : references) {
      List<String> values = reference.keyValues(session.dialect(), "r");
      // A key of which one part is NULL finds the Unknown member.
      boolean hasParts = values.size() > 1 && !(reference.dimension() instanceof JunkTarget);
      String known = "case when " + noneNull("r", reference.by()) + " then ";
      members.append(
          asMember(
              reference,
              hasParts ? values.stream().map(value -> known + value + " end").toList() : values));
    }
    return of(session, query("select r.*%s from %s as r", members, rows));
  }

  /** The totals of rows that have the table's columns. */
  public Map<String, BigDecimal> ofStored(Session session, Relation rows) {
    StringBuilder members = new StringBuilder();
    StringBuilder joins = new StringBuilder();
    for (int i = 0; i < references.size(); i++) {
      DimensionReference reference = references.get(i);
      DimensionTable dimension = reference.dimension();
      String alias = "__d" + i;
      members.append(
          asMember(
              reference, dimension.key().stream().map(part -> quote(alias, part.name())).toList()));
      joins.append(
          " left join %s as %s on %s = %s"
              .formatted(
                  dimension.table(),
                  alias,
                  quote(alias, dimension.surrogateKey()),
                  quote("r", reference.column())));
    }
    return of(session, query("select r.*%s from %s as r%s", members, rows, joins));
  }

  private static String asMember(DimensionReference reference, List<String> values) {
    List<Column> columns = memberColumns(reference);
    return IntStream.range(0, values.size())
        .mapToObj(i -> ", " + values.get(i) + " as " + quote(columns.get(i).name()))
        .collect(joining());
  }

  private Map<String, BigDecimal> of(Session session, Relation rows) {
    List<Total> all = all(session.dialect());
    List<BigDecimal> found = session.sums(rows, all.stream().map(Total::sql).toList());
    Map<String, BigDecimal> totals = new LinkedHashMap<>();
    for (int i = 0; i < all.size(); i++) {
      totals.put(all.get(i).name(), found.get(i));
    }
    return totals;
  }
}
