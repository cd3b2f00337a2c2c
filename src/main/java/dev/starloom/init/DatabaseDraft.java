package dev.starloom.init;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.init.DraftSource.Link;
import dev.starloom.init.profile.ColumnNames;
import dev.starloom.load.Relations;
import dev.starloom.source.database.SourceDatabase;
import dev.starloom.source.database.TableSurvey;
import dev.starloom.source.database.TableSurvey.TableName;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Drafts a source for each of a database's tables. */
final class DatabaseDraft {
  static final String CONNECTION = "source";

  private final SourceDatabase database;
  private final TrialReader reader;
  private final DraftLog log;
  private final Map<DraftSource, TableSurvey> tables = new LinkedHashMap<>();
  private final List<String> empty = new ArrayList<>();

  DatabaseDraft(SourceDatabase database, TrialReader reader, DraftLog log) {
    this.database = database;
    this.reader = reader;
    this.log = log;
  }

  List<DraftSource> draft(TableFilter filter) {
    List<TableName> names =
        TableSurvey.namesIn(database).stream()
            .filter(
                name -> filter.accepts(List.of(name.table(), name.schema() + "." + name.table())))
            .toList();
    filter.finish(log);
    Map<String, List<String>> children = new LinkedHashMap<>();
    for (TableName name : names) {
      if (name.parent() != null) {
        children.computeIfAbsent(name.parent(), unused -> new ArrayList<>()).add(name.table());
        continue;
      }
      try {
        add(name);
      } catch (Failure e) {
        if (!e.is(ErrorCode.SOURCE_FAILED)
            && !e.is(ErrorCode.MISSING_COLUMN)
            && !e.is(ErrorCode.BAD_NAME)) {
          throw e;
        }
        log.leaveOut(name.table(), e.problems().get(0).message());
      }
    }
    children.forEach(
        (parent, own) -> log.leaveOut(own, "their rows are read through " + parent + "."));
    log.leaveOut(empty, "no rows.");
    tables.forEach(this::addForeignKeys);
    tables.forEach(DatabaseDraft::proposeCursor);
    return List.copyOf(tables.keySet());
  }

  private void add(TableName name) {
    TableSurvey table = TableSurvey.of(database, name);
    DraftSource source = DraftSource.named(name.table(), tables.keySet());
    source.settings.put("connection", CONNECTION);
    source.settings.put("table", table.sqlName());
    source.sampleQuery = table.firstRows(database, TrialReader.SAMPLE_ROWS);
    table.columns().forEach(column -> source.catalogColumns.put(column.name(), column.type()));
    source.catalogColumns.forEach(
        (column, type) -> source.columns.put(table.listedName(column), type));
    source.key.addAll(listed(table, table.key()));
    SensitiveColumns.leaveOutByName(
        source, listed(table, Relations.minus(table.opaque(), table.rowVersions())), log);
    if (source.columns.isEmpty()) {
      return;
    }
    new ColumnTypeGuesser(reader, source, log).findInTable();
    if (source.read().rowsRead() == 0) {
      empty.add(name.table());
    } else if (!source.columns.isEmpty()) {
      tables.put(source, table);
    }
  }

  private static List<String> listed(TableSurvey table, List<String> columns) {
    return columns.stream().map(table::listedName).toList();
  }

  private void addForeignKeys(DraftSource source, TableSurvey table) {
    for (TableSurvey.ForeignKey foreign : table.foreignKeys()) {
      tables.forEach(
          (target, other) -> {
            if (other.sqlName().equals(foreign.table())
                && foreign.columns().keySet().equals(Set.copyOf(other.key()))) {
              Link link =
                  new Link(
                      target,
                      listed(table, other.key().stream().map(foreign.columns()::get).toList()));
              if (source.columns.keySet().containsAll(link.columns())
                  && ForeignKeyGuesser.typesAgree(source, link)
                  && !source.links.contains(link)) {
                source.links.add(link);
              }
            }
          });
    }
  }

  /** Only proposed, since a cursor sees no deletes, nor any change that does not set it. */
  private static void proposeCursor(DraftSource source, TableSurvey table) {
    Optional<String> stamp =
        source.columnsOf(ColumnType::isTime).stream()
            .filter(ColumnNames.CHANGE_TIME::has)
            .filter(column -> source.profile().of(column).filled() == source.profile().rowCount())
            .findFirst();
    if (!source.key.isEmpty()) {
      listed(table, table.rowVersions()).stream()
          .filter(source.columns::containsKey)
          .findFirst()
          .or(() -> stamp)
          .ifPresent(
              column ->
                  source.notes.add(
                      "To read only what changed, add `cursor: "
                          + column
                          + "`. It sees no deletes."));
    }
  }
}
