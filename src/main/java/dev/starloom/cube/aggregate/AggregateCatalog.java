package dev.starloom.cube.aggregate;

import static dev.starloom.engine.sql.Query.query;

import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.util.List;

/** The table {@code starloom.aggregates}, which says what each aggregate holds. */
public final class AggregateCatalog {
  public static final Table TABLE = Table.internal("aggregates");

  /** Format 1 lacks it, and had one row for each group. */
  private static final Column COMPACTED_ROWS = new Column("compacted_rows", ColumnType.BIGINT);

  private static final List<Column> COLUMNS =
      List.of(
          new Column("name", ColumnType.TEXT),
          new Column("fact", ColumnType.TEXT),
          new Column("fields", ColumnType.TEXT),
          new Column("parts", ColumnType.TEXT),
          new Column("row_count", ColumnType.BIGINT),
          new Column("demand", ColumnType.TEXT),
          new Column("chosen_at_rows", ColumnType.BIGINT),
          COMPACTED_ROWS);

  /**
   * An aggregate and why it was chosen.
   *
   * @param demand a digest of what the cubes asked of its fact
   * @param chosenAtRows the size of the fact at that time
   * @param compactedRows its own size when it last had one row for each group
   */
  public record StoredAggregate(
      AggregateTable table, String demand, long chosenAtRows, long compactedRows) {
    StoredAggregate withRows(long count) {
      return new StoredAggregate(table.withRows(count), demand, chosenAtRows, compactedRows);
    }

    StoredAggregate compactedTo(long count) {
      return new StoredAggregate(table.withRows(count), demand, chosenAtRows, count);
    }
  }

  private AggregateCatalog() {}

  public static List<StoredAggregate> read(Session session) {
    if (!session.exists(TABLE)) {
      return List.of();
    }
    return session.rows(query("select * from %s order by 1", TABLE)).stream()
        .map(
            row ->
                new StoredAggregate(
                    new AggregateTable(
                        row.text(1),
                        row.text(2).lines().toList(),
                        row.text(3).lines().toList(),
                        row.number(4),
                        row.text(0)),
                    row.text(5),
                    row.number(6),
                    row.number(row.values().size() < COLUMNS.size() ? 4 : 7)))
        .toList();
  }

  /** Keeps a table: on PostgreSQL, a reader in mid-query would see one made anew as empty. */
  static void makeEmpty(
      Session session, List<StoredAggregate> stored, AggregateTable shape, List<Column> columns) {
    session.execute(
        stored.stream().anyMatch(aggregate -> aggregate.table().name().equals(shape.name()))
            ? new Statement.Delete(shape.table(), "true")
            : new Statement.CreateTable(shape.table(), columns));
  }

  static void write(Session session, List<StoredAggregate> aggregates) {
    if (session.exists(TABLE)) {
      if (session.describe(TABLE).size() < COLUMNS.size()) {
        session.execute(new Statement.AddColumn(TABLE, COMPACTED_ROWS));
      }
      session.execute(new Statement.Delete(TABLE, "true"));
    } else {
      session.execute(new Statement.CreateTable(TABLE, COLUMNS));
    }
    session.insertValues(
        TABLE,
        Column.namesOf(COLUMNS),
        aggregates.stream()
            .map(
                aggregate ->
                    List.<Object>of(
                        aggregate.table().name(),
                        aggregate.table().fact(),
                        String.join("\n", aggregate.table().fields()),
                        String.join("\n", aggregate.table().partials()),
                        aggregate.table().rows(),
                        aggregate.demand(),
                        aggregate.chosenAtRows(),
                        aggregate.compactedRows()))
            .toList());
  }
}
