package dev.starloom.source.log;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.names;
import static dev.starloom.engine.sql.Sql.noneNull;
import static dev.starloom.source.database.SourceQuery.MOST_KEYS;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Sql;
import dev.starloom.engine.sql.Statement;
import dev.starloom.source.database.RemoteColumn;
import dev.starloom.source.database.SourceQuery;
import dev.starloom.source.typing.RawRows;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.source.typing.RowSpool;
import dev.starloom.source.typing.SpooledRawRows;
import dev.starloom.source.typing.TypedRows;
import dev.starloom.source.value.CellKind;
import dev.starloom.type.Column;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys that a log mentions. An updated key comes as two: the old, which is gone, and the new.
 */
public final class ChangedKeys {

  private static final String TOO_MANY = "over 200,000 keys changed";

  private static final String COMPARISON_OWED = "log:comparison_owed";

  private final ReadContext context;
  private final SourceQuery sourceQuery;
  private final Set<List<Object>> keys = new LinkedHashSet<>();
  private final List<Column> columns;
  private final List<RemoteColumn> remoteColumns;
  private @Nullable String whyWhole;

  ChangedKeys(ReadContext context, SourceQuery sourceQuery) {
    this.context = context;
    this.sourceQuery = sourceQuery;
    this.columns = Column.pick(context.columns(), context.source().key());
    this.remoteColumns = context.source().key().stream().map(sourceQuery::remoteColumn).toList();
    if (context.state().containsKey(COMPARISON_OWED)) {
      requireWholeTable("a rejected key kept the last comparison from finding deletes");
    }
  }

  List<Column> columns() {
    return columns;
  }

  List<RemoteColumn> remoteColumns() {
    return remoteColumns;
  }

  List<String> labels() {
    return remoteColumns.stream().map(RemoteColumn::label).toList();
  }

  /** Whether the changes can only be found by comparing the whole table. */
  public boolean needsWholeTable() {
    return whyWhole != null;
  }

  /** For a read that is whole in any case, and needs no explaining. */
  void requireWholeTable() {
    whyWhole = "";
  }

  /** The first reason is the one that the run's notes give. */
  void requireWholeTable(String why) {
    if (whyWhole == null) {
      whyWhole = why;
    }
  }

  public List<String> notes() {
    return whyWhole == null || whyWhole.isEmpty()
        ? List.of()
        : List.of("The whole table was compared, because " + whyWhole + ".");
  }

  /** A part is empty if the log does not give it. */
  void add(List<Optional<Object>> key) {
    if (key.contains(Optional.empty())) {
      requireWholeTable("the log has a key that Starloom cannot read from it");
    } else if (keys.size() < MOST_KEYS) {
      keys.add(key.stream().map(Optional::orElseThrow).toList());
    } else {
      requireWholeTable(TOO_MANY);
    }
  }

  /** Adds the keys that a query gives. */
  void addAll(Connection connection, String sql) throws SQLException {
    try (java.sql.Statement statement = connection.createStatement()) {
      statement.setMaxRows(MOST_KEYS);
      ResultSet found = statement.executeQuery(sql);
      int count = 0;
      for (; found.next(); count++) {
        List<Object> key = new ArrayList<>();
        for (Column column : columns) {
          key.add(Objects.requireNonNull(sourceQuery.read(column, found, key.size() + 1)));
        }
        keys.add(key);
      }
      if (count == MOST_KEYS) {
        requireWholeTable(TOO_MANY);
      }
    }
  }

  /** The queries for these keys' rows. */
  List<String> statements() {
    return sourceQuery.areAmong(List.copyOf(keys)).stream()
        .map(condition -> sourceQuery.where(context, condition))
        .toList();
  }

  /**
   * Adds a delete event for each key that the table no longer has. A comparison that cannot tell
   * which those are is owed again.
   */
  public TypedRows withDeletes(ReadContext typing, TypedRows found) {
    if (found.hasUnreadableKey() && !notes().isEmpty()) {
      typing.state().put(COMPARISON_OWED, "true");
    } else {
      typing.state().remove(COMPARISON_OWED);
    }
    if (keys.isEmpty()) {
      return found;
    }
    List<String> key = context.source().key();
    ReadContext keysOnly = typing.withColumns(columns);
    RawRows cells =
        new SpooledRawRows(keysOnly) {
          @Override
          protected void copyTo(RowSpool rows) throws IOException {
            for (List<Object> each : keys) {
              rows.add(0, 0, null, each.stream().map(Sql::text).toArray(String[]::new));
            }
          }

          @Override
          public CellKind cellKindOf(String column) {
            return CellKind.EXACT;
          }
        };
    Relation mentioned = query("select %s from %s", names(key), cells.parse(keysOnly).rows());
    String absent =
        Stream.concat(Stream.of(found.table()), Stream.ofNullable(found.rejectedKeys()))
            .map(table -> " except select " + names(key) + " from " + table)
            .collect(joining());
    long deleted =
        typing
            .session()
            .write(
                new Statement.Insert(
                    found.table(),
                    Stream.concat(key.stream(), Stream.of(Markers.DELETED)).toList(),
                    query(
                        "select *, true from (select * from %s as k where %s %s)",
                        mentioned, noneNull("k", key), absent)));
    return new TypedRows(
        found.table(),
        found.rowCount() + deleted,
        found.rowsRead() + deleted,
        found.rejectedKeys(),
        found.rejects(),
        found.rejected(),
        found.hasUnreadableKey(),
        found.duplicates());
  }
}
