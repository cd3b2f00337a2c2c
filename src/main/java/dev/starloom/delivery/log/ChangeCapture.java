package dev.starloom.delivery.log;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.delivery.log.TableVersions.Version;
import dev.starloom.engine.ForwardingSession;
import dev.starloom.engine.Session;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.engine.sql.TableDescription;
import dev.starloom.load.Relations;
import dev.starloom.plan.Plan;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.plan.catalog.StoredFormat;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Publication;
import dev.starloom.type.Column;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The session that a run loads its tables through. It notes in their change logs, in the same
 * transaction, which rows each statement adds, removes and updates, so no loader has to.
 */
public final class ChangeCapture extends ForwardingSession {
  /** A log that is this long and longer than its table is not worth keeping. */
  private static final long LONG_LOG = 100_000;

  private final Plan plan;
  private final Warehouse warehouse;
  private final long runId;
  private final TableVersions versions;

  /** The tables whose change logs lack nothing so far. */
  private final Map<Table, TableDescription> followed = new HashMap<>();

  private final Map<String, Long> loggedRows = new HashMap<>();

  /** The loads and then {@link #finish} must be in one transaction. */
  public ChangeCapture(Warehouse warehouse, Plan plan, long runId) {
    super(warehouse.session());
    this.plan = plan;
    this.warehouse = warehouse;
    this.runId = runId;
    this.versions = new TableVersions(session, StoredFormat.VERSION);
    deliveredTables(plan.catalog()).stream()
        .filter(table -> versions.latest(table).isPresent())
        .forEach(table -> followed.put(table.table(), table));
  }

  /** Whether any delivery or published copy reads the change log. */
  public static boolean isNeeded(Definition definition, Warehouse warehouse) {
    return !definition.deliveries().isEmpty() || publishesFiles(definition, warehouse);
  }

  private static boolean publishesFiles(Definition definition, Warehouse warehouse) {
    Publication publish = definition.publish();
    return publish != null
        && (publish.duckdb() != null || publish.parquet() != null)
        && warehouse.copies().isPresent();
  }

  private List<TableDescription> deliveredTables(Catalog catalog) {
    Definition definition = plan.modelTables().definition();
    if (!isNeeded(definition, warehouse)) {
      return List.of();
    }
    return plan.modelTables().describe(catalog).stream()
        .filter(
            table ->
                publishesFiles(definition, warehouse)
                    || definition.deliveries().stream()
                        .anyMatch(each -> each.includes(table.name())))
        .toList();
  }

  /** The session to load through. */
  public Session session() {
    return followed.isEmpty() ? session : this;
  }

  /**
   * Starts a table's log anew if it tells rows apart by any of these columns, and so has their
   * values.
   */
  public void forgetValuesOf(Table table, List<String> columns) {
    TableDescription described = followed.get(table);
    if (described != null && !Collections.disjoint(identityOf(described), columns)) {
      followed.remove(table);
    }
  }

  /** Gives a new version to each table that changed, and forgets those that are not delivered. */
  public void finish(Catalog after) {
    Set<String> others = new TreeSet<>(versions.tables());
    for (TableDescription table : deliveredTables(after)) {
      others.remove(table.name());
      long logged = loggedRows.getOrDefault(table.name(), 0L);
      if (!followed.containsKey(table.table())
          || versions.latest(table).isEmpty()
          || isLogTooLong(table)) {
        versions.restart(session, table, runId);
      } else if (logged > 0) {
        versions.add(session, table, runId, logged);
      }
    }
    others.forEach(table -> versions.forget(session, table));
  }

  /** Only the changes of earlier runs count, so an ordinary night does not count the table. */
  private boolean isLogTooLong(TableDescription table) {
    long undelivered =
        versions.historyOf(table.name()).stream().skip(1).mapToLong(Version::loggedRows).sum();
    return undelivered > LONG_LOG && undelivered > session.count(table.table());
  }

  @Override
  protected Statement watch(Statement statement) {
    Table written = writtenBy(statement);
    TableDescription table = written == null ? null : followed.get(written);
    if (table != null) {
      if (statement instanceof Statement.Insert insert) {
        Relation added = storeRowsOf(insert, table.columns()).rows();
        log(table, 1, ChangeCapture::stored, added + " as t");
        return insert.from(added);
      }
      if (statement instanceof Statement.Update update) {
        logUpdate(table, update);
      } else if (statement instanceof Statement.Delete delete && !isStartingOver(table, delete)) {
        log(table, -1, ChangeCapture::stored, delete.deletedRows());
      } else {
        followed.remove(written);
      }
    }
    return statement;
  }

  /** The table whose rows or columns a statement changes. */
  private static @Nullable Table writtenBy(Statement statement) {
    if (statement instanceof Statement.ReplaceTable replace) {
      return replace.former();
    }
    return statement instanceof Statement.TableChange change ? change.table() : null;
  }

  /**
   * A table without a key is emptied and refilled to change even one row, which the log nets out.
   */
  private static boolean isStartingOver(TableDescription table, Statement.Delete delete) {
    return delete.rows() == null
        && delete.condition().equals("true")
        && !table.uniqueKey().isEmpty();
  }

  private void logUpdate(TableDescription table, Statement.Update update) {
    if (Collections.disjoint(identityOf(table), update.values().keySet())) {
      log(table, 0, ChangeCapture::stored, update.changedRows());
    } else {
      log(table, -1, ChangeCapture::stored, update.changedRows());
      log(table, 1, update::valueAfter, update.changedRows());
    }
  }

  private void log(TableDescription table, int sign, UnaryOperator<String> valueOf, String from) {
    List<String> identity = identityOf(table);
    long rows =
        session.write(
            new Statement.Insert(
                TableVersions.changeLogOf(table.name()),
                Relations.plus(identity, TableVersions.RUN, TableVersions.SIGN),
                query(
                    "select %s, %s, %s from %s",
                    identity.stream().map(valueOf).collect(joining(", ")), runId, sign, from)));
    loggedRows.merge(table.name(), rows, Long::sum);
  }

  private static String stored(String column) {
    return quote("t", column);
  }

  private static List<String> identityOf(TableDescription table) {
    return Column.namesOf(TableVersions.identityOf(table));
  }
}
