package dev.starloom.project.validate;

import dev.starloom.error.Findings;
import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Source;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules that a source's settings must keep. */
public final class SourceRules {
  private SourceRules() {}

  static void check(Source source, Findings findings, Definition definition) {
    String connection = source.connection();
    findings.require(
        Stream.of(source.file(), connection, source.api()).filter(Objects::nonNull).count() == 1,
        "file",
        "needs either a file or a connection or an api.");
    if (connection != null) {
      findings.requireKnown(
          "connection", connection, definition.connections().keySet(), "connection");
      checkDatabase(source, findings);
    } else if (source.api() != null) {
      ApiRules.check(source, source.api(), findings, definition);
      requireShape(source.decimal(), "[.,]", "decimal", "\".\" or \",\"", findings);
    } else if (source.file() != null) {
      checkFile(source, findings);
      if (RemoteUrl.isUrl(source.file())) {
        RemoteRules.checkUse(source.file(), "file", findings, definition);
      }
    }
    if (source.key().isEmpty()) {
      findings.require(
          source.cursor() == null, "cursor", "needs a key, or rows read again would count twice.");
      findings.require(
          source.keepLatest().isEmpty(), "keep_latest", "needs a key to tell which rows repeat.");
      findings.require(
          !source.isDated(), "changed_at", "needs a key to tell whose change a row is.");
      findings.require(
          source.deletedWhen() == null,
          "deleted_when",
          "needs a key to tell which row is deleted.");
      findings.require(
          source.file() != null || source.load() != Source.Load.DELTA,
          "load",
          "needs a key, or rows read again would count twice.");
    }
    findings.require(
        source.types().isEmpty() || source.columns().isEmpty(),
        "types",
        "states its types under columns, so it has no types.");
    findings.require(
        source.lookback() == null || source.cursor() != null,
        "lookback",
        "has a lookback but no cursor.");
    findings.require(
        source.changedFile() == null || (source.isFeed() && source.key().isEmpty()),
        "changed_file",
        "has changed_file, which is for keyless files with load: delta.");
    findings.require(
        source.copiedFile() == null || (source.isFeed() && source.key().isEmpty()),
        "copied_file",
        "has copied_file, which is for keyless files with load: delta.");
    findings.require(
        source.dateInName() == null || source.isFeed(),
        "date_in_name",
        "has date_in_name, which is for files with load: delta.");
  }

  private static long selections(Source source) {
    return Stream.of(source.table(), source.query(), source.procedure())
        .filter(Objects::nonNull)
        .count();
  }

  private static void checkDatabase(Source source, Findings findings) {
    findings.require(
        selections(source) == 1, "connection", "needs either a table or a query or a procedure.");
    findings.require(
        source.changedAtInName() == null, "changed_at_in_name", "has no file to take a time from.");
    findings.require(
        source.procedure() == null || !source.columns().isEmpty(),
        "procedure",
        "needs columns, because a procedure cannot be described without running it.");
    if (source.log()) {
      findings.require(
          source.table() != null && !source.key().isEmpty(),
          "log",
          "needs a table and its key to follow the log.");
      findings.require(
          source.cursor() == null && !source.isDated(),
          "log",
          "follows the log, so it has no cursor or changed_at.");
      findings.require(
          source.renamedFrom() == null,
          "renamed_from",
          "follows the log, so under a new name it is read whole. Leave out renamed_from.");
    }
  }

  private static void checkFile(Source source, Findings findings) {
    findings.require(
        selections(source) == 0 && !source.log(),
        "file",
        "reads a file, so it has no table, query, procedure or log.");
    findings.require(
        !source.columns().isEmpty(), "file", "needs columns, such as {id: int, name: text}.");
    findings.require(
        source.changedAt() == null || source.changedAtInName() == null,
        "changed_at_in_name",
        "needs either changed_at or changed_at_in_name, not both.");
    requireShape(source.decimal(), "[.,]", "decimal", "\".\" or \",\"", findings);
    requireShape(source.delimiter(), "[^\r\n\"]{1,4}", "delimiter", "1 to 4 characters", findings);
    requireShape(source.quote(), "\\p{Punct}|none", "quote", "one character or none", findings);
    requireShape(source.escape(), "\\p{Punct}", "escape", "one character", findings);
    requireShape(
        source.range(),
        "(?i)[a-z]{1,3}([1-9]\\d{0,6})?:[a-z]{1,3}([1-9]\\d{0,6})?",
        "range",
        "cells such as A5:F15, or A5:F to read to the end,",
        findings);
    Integer titleRows = source.titleRows();
    findings.require(
        titleRows == null || titleRows >= 0, "title_rows", "needs 0 or more as title_rows.");
    String encoding = source.encoding();
    findings.require(
        encoding == null
            || (encoding.matches("\\p{Alnum}[\\w.:+-]*") && Charset.isSupported(encoding)),
        "encoding",
        "needs an encoding that Java knows, such as windows-1252 or UTF-16.");
  }

  private static void requireShape(
      @Nullable String value, String shape, String setting, String wanted, Findings findings) {
    findings.require(
        value == null || value.matches(shape), setting, "needs " + wanted + " as " + setting + ".");
  }

  private static void checkMask(
      Source source, String name, List<Column> columns, Findings findings) {
    if (!findings.requireKnown("column", name, Column.namesOf(columns), "mask")) {
      return;
    }
    findings.require(
        Column.find(columns, name).orElseThrow().type().equals(ColumnType.TEXT),
        "mask",
        "masks " + name + ", which is not text. State its type as text.");
    if (source.key().contains(name)) {
      findings.require(
          source.mask().get(name) == Source.Mask.HASH,
          "mask",
          "masks its key " + name + " in a way that makes keys alike. Use hash.");
      findings.require(
          !source.log(),
          "mask",
          "masks its key " + name + ", by which the log names the rows to read.");
    }
  }

  /** Checks the settings that name columns, once the columns are known. */
  public static void checkColumns(Source source, List<Column> columns, Findings findings) {
    List<String> names = Column.namesOf(columns);
    findings.requireColumns(source.key(), names, "key");
    findings.requireColumns(source.paths().keySet(), names, "paths");
    findings.requireColumns(source.positions().keySet(), names, "positions");
    findings.requireColumns(source.keepLatest(), names, "keep_latest");
    findings.requireColumns(source.types().keySet(), names, "types");
    findings.requireColumns(source.personal(), names, "personal");
    source.mask().forEach((name, mask) -> checkMask(source, name, columns, findings));
    String cursor = source.cursor();
    if (cursor != null && findings.requireKnown("column", cursor, names, "cursor")) {
      ColumnType type = Column.find(columns, cursor).orElseThrow().type();
      findings.require(
          ColumnType.isTime(type) || ColumnType.isNumber(type),
          "cursor",
          "needs a date, a timestamp or a number as cursor. State its type under columns.");
    }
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
