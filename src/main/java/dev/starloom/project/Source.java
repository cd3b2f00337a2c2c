package dev.starloom.project;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows from outside: a file, a feed of files, or a database's table or query. */
public record Source(
    @EntryName String name,
    @Doc("What it holds, for people.") @Nullable String description,
    @Doc("A file, or a pattern with `*`, relative to the project.") @Nullable String file,
    @Doc("The workbook's sheet; default the first.") @Nullable String sheet,
    @Doc("The workbook cells that hold the table, such as `A5:F15`.") @Nullable String range,
    @Doc("`false` if the file has no header; columns are then taken by position.")
        @Nullable Boolean header,
    @Doc("Field separator, where the file cannot tell.") @Nullable String delimiter,
    @Doc("The character around quoted fields, or `none`; default `\"`.") @Nullable String quote,
    @Doc("The character before a quote inside a quoted field; default the quote itself.")
        @Nullable String escape,
    @Doc("`true` accepts a CSV file without a final line end, though the earlier ones had it.")
        boolean openEnded,
    @Doc("Character set; default UTF-8.") @Nullable String encoding,
    @Doc("Decimal mark, `.` or `,`, where the values cannot tell.") @Nullable String decimal,
    @Doc("A java.time pattern, where the values cannot tell.") @Nullable String dateFormat,
    @Doc("Texts that mean NULL, besides an empty cell.") List<String> nulls,
    @Doc("The connection to read from.") @Identifiers @Nullable String connection,
    @Doc("The table to read.") @Nullable String table,
    @Doc("The query to read, in the source database's SQL.") @Nullable String query,
    @Doc("A call of a stored procedure that gives rows, such as `get_orders(:watermark)`.")
        @Nullable String procedure,
    @Doc("`true` finds a table's changes in the database's log (PostgreSQL, MySQL, MariaDB).")
        boolean log,
    @Doc("Names and types. Default for a database: all that it has.") @Identifiers
        Map<String, ColumnType> columns,
    @Doc("Other types for some of a database's columns.") @Identifiers
        Map<String, ColumnType> types,
    @Doc("The columns that identify a row.") @Identifiers List<String> key,
    @Doc("`full` (default): each read is the whole truth. `delta`: absence means nothing.")
        @Nullable Load load,
    @Doc("A column that grows when a row changes; only newer rows are read.") @Identifiers
        @Nullable String cursor,
    @Doc("How far behind the stored watermark to read again, such as `25h`, the default.")
        @Nullable Span lookback,
    @Doc("The column that dates each change; without it, the run's time does.") @Identifiers
        @Nullable String changedAt,
    @Doc("Dates each change by its file's name, in which this java.time pattern is found.")
        @Nullable String changedAtInName,
    @Doc(
            "Orders a feed's files by this java.time pattern in their names, where those cannot tell; `none` if they have no date.")
        @Nullable String dateInName,
    @Doc("SQL that is true of a delete event.") @Nullable String deletedWhen,
    @Doc(
            "In a keyless feed, whether a changed file's rows `replace` its earlier ones or `add`"
                + " to them.")
        @Nullable ChangedFile changedFile,
    @Doc(
            "In a keyless feed, whether to `skip` a new file that has another's content, or `add` its rows.")
        @Nullable CopiedFile copiedFile,
    @Doc("Named SQL conditions; a row for which one is false is rejected.")
        Map<String, String> checks,
    @Doc("Rejects that a read may have, as a count or a share; default 0.")
        @Nullable RejectLimit maxRejects,
    @Doc("`keep` stores the current state as `stage.<name>` even if no model needs it.")
        @Nullable Stage stage,
    @Doc("Renamed columns, as `new: old`.") @Identifiers Map<String, String> renamed) {

  /** As {@code date_in_name}: digits in the names are plain numbers. */
  public static final String NO_DATE = "none";

  /** What a row's absence from a read means. */
  public enum Load {
    FULL,
    DELTA
  }

  /** What a known file's new content means, where rows have no key to tell. */
  public enum ChangedFile {
    REPLACE,
    ADD
  }

  /** What a new file with known content means, where rows have no key to tell. */
  public enum CopiedFile {
    SKIP,
    ADD
  }

  /** Whether the current state is stored on request. */
  public enum Stage {
    KEEP
  }

  public List<Column> declaredColumns() {
    return columns.entrySet().stream()
        .map(each -> new Column(each.getKey(), each.getValue()))
        .toList();
  }

  /** Whether an ordinary read brings only part of the rows. */
  public boolean isDelta() {
    return load == Load.DELTA || cursor != null || log;
  }

  /** Whether this is a delta of files, each of which is read once. */
  public boolean isFeed() {
    return file != null && load == Load.DELTA && cursor == null;
  }

  public boolean isPattern() {
    return file != null && file.chars().anyMatch(c -> "*?[{".indexOf(c) >= 0);
  }

  /** Whether a column only says when its row changed, and so is no change itself. */
  public boolean isStamp(String column) {
    return column.equals(changedAt) || column.equals(cursor);
  }

  public boolean isDated() {
    return changedAt != null || changedAtInName != null;
  }

  /** Whether a row may say that its key is gone. */
  public boolean hasDeleteEvents() {
    return deletedWhen != null || log;
  }

  /** Whether each row carries the name of its file. */
  public boolean tracksFiles() {
    return isFeed() && (key.isEmpty() || isPattern());
  }

  public RejectLimit rejectLimit() {
    return maxRejects == null ? RejectLimit.NONE : maxRejects;
  }
}
