package dev.starloom.project;

import java.util.List;
import java.util.stream.Stream;

/** The rules that a source's settings must keep. */
public final class SourceRules {
  private SourceRules() {}

  static void check(Source source, Findings findings, Definition definition) {
    String connection = source.connection();
    findings.require(
        (source.file() == null) != (connection == null),
        "file",
        "needs either a file or a connection.");
    if (connection != null) {
      findings.requireKnown(
          "connection", connection, definition.connections().keySet(), "connection");
      findings.require(
          (source.table() == null) != (source.query() == null),
          "connection",
          "needs either a table or a query.");
    } else if (source.file() != null) {
      findings.require(
          source.table() == null && source.query() == null,
          "file",
          "reads a file, so it has no table or query.");
      findings.require(
          !source.columns().isEmpty(), "file", "needs columns, such as {id: int, name: text}.");
    }
    if (source.key().isEmpty()) {
      findings.require(
          source.cursor() == null, "cursor", "needs a key, or rows read again would count twice.");
      findings.require(
          source.changedAt() == null, "changed_at", "needs a key to tell whose change a row is.");
      findings.require(
          source.deletedWhen() == null,
          "deleted_when",
          "needs a key to tell which row is deleted.");
      findings.require(
          connection == null || source.load() != Source.Load.DELTA,
          "load",
          "needs a key, or rows read again would count twice.");
    }
    findings.require(
        source.lookback() == null || source.cursor() != null,
        "lookback",
        "has a lookback but no cursor.");
    findings.require(
        source.changedFile() == null || (source.isFeed() && source.key().isEmpty()),
        "changed_file",
        "has changed_file, which is for keyless files with load: delta.");
  }

  /** Checks the settings that name columns, once the columns are known. */
  public static void checkColumns(Source source, List<Column> columns, Findings findings) {
    List<String> names = Column.namesOf(columns);
    findings.requireColumns(source.key(), names, "key");
    findings.requireColumns(Stream.ofNullable(source.cursor()).toList(), names, "cursor");
    String changedAt = source.changedAt();
    if (changedAt != null && findings.requireKnown("column", changedAt, names, "changed_at")) {
      findings.require(
          ColumnType.isTime(Column.find(columns, changedAt).orElseThrow().type()),
          "changed_at",
          "needs a date or timestamp column as changed_at.");
      findings.require(
          !source.key().contains(changedAt),
          "key",
          "has changed_at in its key. Leave it out: a dated source may hold several changes per"
              + " key.");
    }
  }
}
