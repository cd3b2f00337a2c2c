package dev.starloom.project.spec;

import static java.util.Objects.requireNonNull;

import dev.starloom.project.scalar.RejectLimit;
import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.scalar.TimeSpan;
import dev.starloom.project.yaml.Affects;
import dev.starloom.project.yaml.Affects.Exemption;
import dev.starloom.project.yaml.Doc;
import dev.starloom.project.yaml.Effect;
import dev.starloom.project.yaml.EntryName;
import dev.starloom.project.yaml.Identifiers;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Rows from outside: a file, a feed of files, a database's table or query, or an API. */
public record Source(
    @EntryName String name,
    @Doc("A description for people to read.") @Affects(Effect.NOTHING) @Nullable String description,
    @Doc(
            "A file, or a pattern with `*`: relative to the project, or an `s3://`, `sftp://` or `https://` URL.")
        @Affects(value = Effect.SELECTION, unless = Exemption.IS_FEED)
        @Nullable String file,
    @Doc("How the file is read. Default: by the ending of its name.")
        @Affects(value = Effect.SELECTION, isInferred = true)
        @Nullable Format format,
    @Doc(
            "Where a document has its rows: in JSON the path to an array, such as `data.orders`;"
                + " in XML the path to their elements, such as `orders/order`. `lines|items` stands for both names.")
        @Affects(Effect.SELECTION)
        @Nullable String records,
    @Doc("Names of lists that have the records' fields and stand in their place, but are no rows.")
        @Affects(Effect.NOTHING)
        List<String> notRecords,
    @Doc(
            "For each column that is not a field of the record itself, the path to it: in JSON"
                + " `buyer.city`, in XML `buyer/city`. `../id` is a field of what encloses the record.")
        @Affects(value = Effect.CELLS, unless = Exemption.COLUMN_ADDED_OR_DROPPED)
        @Identifiers
        Map<String, String> paths,
    @Doc("With `format: fixed`, each column's first and last character, from 1, such as `7-15`.")
        @Affects(value = Effect.CELLS, unless = Exemption.COLUMN_ADDED_OR_DROPPED)
        @Identifiers
        Map<String, String> positions,
    @Doc("`true` accepts `positions` that seem to cut numbers or words in two.")
        @Affects(Effect.NOTHING)
        boolean trustPositions,
    @Doc("The workbook's sheet; default the first visible one.") @Affects(Effect.SELECTION)
        @Nullable String sheet,
    @Doc("The workbook cells that hold the table, such as `A5:F15`.") @Affects(Effect.SELECTION)
        @Nullable String range,
    @Doc("`false` if the file has no header; columns are then taken by position.")
        @Affects(Effect.CELLS)
        @Nullable Boolean header,
    @Doc(
            "How many of the file's first lines are titles. Any other row above the header is data. Default: told from whether the rows fit the columns.")
        @Affects(value = Effect.SELECTION, isInferred = true)
        @Nullable Integer titleRows,
    @Doc("The field separator, if it is not a comma, semicolon, tab or bar.")
        @Affects(value = Effect.CELLS, isInferred = true)
        @Nullable String delimiter,
    @Doc("The character around quoted fields, or `none`; default `\"`.") @Affects(Effect.CELLS)
        @Nullable String quote,
    @Doc("The character before a quote inside a quoted field; default the quote itself.")
        @Affects(Effect.CELLS)
        @Nullable String escape,
    @Doc("`true` accepts a CSV file without a final line end, though the earlier ones had it.")
        @Affects(Effect.NOTHING)
        boolean openEnded,
    @Doc("Character set; default UTF-8.") @Affects(value = Effect.CELLS, isInferred = true)
        @Nullable String encoding,
    @Doc("The decimal mark, `.` or `,`. Default: detected from the values.")
        @Affects(Effect.NUMBERS)
        @Nullable String decimal,
    @Doc(
            "What a percent sign means: `whole` reads 12% as 12, and `fraction` as 0.12. Default: such a value is a reject.")
        @Affects(value = Effect.CELLS, isInferred = true)
        @Nullable Percent percent,
    @Doc(
            "The format of dates, as a java.time pattern such as `dd/MM/yyyy`. Default:"
                + " detected from the values.")
        @Affects(value = Effect.DATES, isInferred = true)
        @Nullable String dateFormat,
    @Doc("Texts that mean NULL, besides an empty cell.") @Affects(Effect.CELLS) List<String> nulls,
    @Doc("The HTTP API to read from.") @Affects(Effect.SELECTION) @Nullable Api api,
    @Doc("The connection to read from.") @Affects(Effect.LAYOUT) @Identifiers
        @Nullable String connection,
    @Doc("The table to read.") @Affects(Effect.SELECTION) @Nullable String table,
    @Doc("The query to read, in the source database's SQL.")
        @Affects(value = Effect.SELECTION, isSql = true)
        @Nullable String query,
    @Doc("A call of a stored procedure that gives rows, such as `get_orders(:watermark)`.")
        @Affects(value = Effect.SELECTION, isSql = true)
        @Nullable String procedure,
    @Doc(
            "`true` for log-based CDC: changes are found in the database's transaction log"
                + " (PostgreSQL, MySQL, MariaDB) or by its change tracking (SQL Server).")
        @Affects(Effect.NOTHING)
        boolean log,
    @Doc("The columns to read, with their types. Default for a database: all of them.")
        @Affects(Effect.TYPES)
        @Identifiers
        Map<String, ColumnType> columns,
    @Doc("Other types for some of a database's columns.") @Affects(Effect.TYPES) @Identifiers
        Map<String, ColumnType> types,
    @Doc("The columns that identify a row.") @Affects(Effect.LAYOUT) @Identifiers List<String> key,
    @Doc(
            "For an extract that repeats a key: keeps the row that is highest in these columns."
                + " Default: such rows are rejected, unless they are equal.")
        @Affects(value = Effect.CELLS, isInferred = true)
        @Identifiers
        List<String> keepLatest,
    @Doc(
            "`full` (default): a full read has every row, so a missing one is deleted."
                + " `delta`: missing rows stay, and each file is read once.")
        @Affects(Effect.EACH_RUN)
        @Nullable Load load,
    @Doc(
            "For an incremental load, a column that grows whenever its row changes. Its"
                + " highest value so far is the watermark.")
        @Affects(Effect.NOTHING)
        @Identifiers
        @Nullable String cursor,
    @Doc(
            "How far before the watermark each read starts, to catch late commits; default"
                + " `25h`.")
        @Affects(Effect.NOTHING)
        @Nullable TimeSpan lookback,
    @Doc("The column that says when each change took effect. Default: the time of the run.")
        @Affects(Effect.DATING)
        @Identifiers
        @Nullable String changedAt,
    @Doc(
            "Takes the time of each change from its file's name, by a java.time pattern such"
                + " as `yyyy-MM-dd`.")
        @Affects(Effect.DATING)
        @Nullable String changedAtInName,
    @Doc(
            "The format of the date in a feed's file names, such as `dd-MM-yyyy`, if their"
                + " order is ambiguous; `none` if they have no date.")
        @Affects(value = Effect.SELECTION, isInferred = true)
        @Nullable String dateInName,
    @Doc("An SQL condition for rows that mean a delete, such as `op = 'D'`.")
        @Affects(Effect.LAYOUT)
        @Nullable String deletedWhen,
    @Doc(
            "In a feed without a key, whether a changed file's rows `replace` its earlier"
                + " ones or `add` to them.")
        @Affects(Effect.LAYOUT)
        @Nullable ChangedFile changedFile,
    @Doc(
            "In a feed without a key, whether to `skip` a copy of a loaded file, or `add` its"
                + " rows again.")
        @Affects(Effect.NOTHING)
        @Nullable CopiedFile copiedFile,
    @Doc("Named SQL conditions; a row for which one is false is rejected.")
        @Affects(value = Effect.CHECKS, isSql = true)
        Map<String, String> checks,
    @Doc(
            "How many rows may be rejected before the run fails, such as `10` or `0.1%`;"
                + " default 0.")
        @Affects(Effect.NOTHING)
        @Nullable RejectLimit maxRejects,
    @Doc(
            "`keep` stores the source's current rows in the table `stage.<name>`, even if"
                + " nothing needs them yet.")
        @Affects(Effect.LAYOUT)
        @Nullable Stage stage,
    @Doc("The columns that hold personal data, which `erase` removes for a key.")
        @Affects(Effect.NOTHING)
        @Identifiers
        List<String> personal,
    @Doc(
            "Text columns that are masked as they are read: `hash` (keyed by `mask_secret`, and still joins), `last4` or `redact`.")
        @Affects(Effect.CELLS)
        @Identifiers
        Map<String, Mask> mask,
    @Doc("Renamed columns, as `new: old`.") @Affects(Effect.HEADINGS) @Identifiers
        Map<String, String> renamed,
    @Doc(
            "The source's former name, so that it keeps its stage table, watermark and list"
                + " of loaded files.")
        @Affects(Effect.LAYOUT)
        @Identifiers
        @Nullable String renamedFrom) {

  /** As {@code date_in_name}: digits in the names are plain numbers. */
  public static final String NO_DATE = "none";

  /** A kind of file. */
  public enum Format {
    CSV,
    XLSX,
    PARQUET,
    JSON,
    XML,
    FIXED
  }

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

  /** What a number with a percent sign is. */
  public enum Percent {
    WHOLE,
    FRACTION
  }

  /** What is kept of a value. */
  public enum Mask {
    HASH,
    LAST4,
    REDACT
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

  /** Files, an API or a database. Validation has made sure that the settings state exactly one. */
  public SourceKind kind() {
    if (api != null) {
      return new SourceKind.FromApi(api);
    }
    if (connection == null) {
      return new SourceKind.FromFiles(requireNonNull(file));
    }
    if (table != null) {
      return new SourceKind.FromDatabase(connection, SourceKind.Selector.TABLE, table);
    }
    return query != null
        ? new SourceKind.FromDatabase(connection, SourceKind.Selector.QUERY, query)
        : new SourceKind.FromDatabase(
            connection, SourceKind.Selector.PROCEDURE, requireNonNull(procedure));
  }

  /** Whether both take their columns from the same records. */
  public boolean sharesRowsWith(Source other) {
    return kind().equals(other.kind())
        && Objects.equals(sheet, other.sheet)
        && Objects.equals(records, other.records);
  }

  /** The format that its settings say, if any. */
  public @Nullable Format statedFormat() {
    return api != null ? Format.JSON : format;
  }

  /** Whether an ordinary read brings only part of the rows. */
  public boolean isDelta() {
    return load == Load.DELTA || cursor != null || log;
  }

  /** Whether facts keep the rows that it no longer has. A log's deletes always remove them. */
  public boolean keepsPurgedRows() {
    return load == Load.DELTA && !log;
  }

  /**
   * Whether this is a delta without a cursor or a log. It gives what it has at the time, and cannot
   * be asked for earlier changes.
   */
  public boolean isUntrackedDelta() {
    return load == Load.DELTA && cursor == null && !log;
  }

  /** Whether this is a delta of files, each of which is read once. */
  public boolean isFeed() {
    return file != null && isUntrackedDelta();
  }

  /** Whether a path or a position says where a column is, so that no heading does. */
  public boolean statesPlaceOf(String column) {
    return paths.containsKey(column) || positions.containsKey(column);
  }

  public boolean isPattern() {
    return file != null
        && RemoteUrl.withoutQuery(file).chars().anyMatch(c -> "*?[{".indexOf(c) >= 0);
  }

  /** Whether a column only says when its row changed, and so is no change itself. */
  public boolean isChangeTimestamp(String column) {
    return column.equals(changedAt) || column.equals(cursor);
  }

  public boolean isDated() {
    return changedAt != null || changedAtInName != null;
  }

  /** Whether {@code keep_latest} may prefer a row whose cursor is lower than another's. */
  public boolean ranksApartFromCursor() {
    return !keepLatest.isEmpty() && !keepLatest.get(0).equals(cursor);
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
