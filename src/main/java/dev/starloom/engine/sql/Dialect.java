package dev.starloom.engine.sql;

import static dev.starloom.engine.sql.Sql.names;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.sql.Statement.AddColumn;
import dev.starloom.engine.sql.Statement.Analyze;
import dev.starloom.engine.sql.Statement.CreateIndex;
import dev.starloom.engine.sql.Statement.CreateSchema;
import dev.starloom.engine.sql.Statement.CreateTable;
import dev.starloom.engine.sql.Statement.CreateWorkTable;
import dev.starloom.engine.sql.Statement.Delete;
import dev.starloom.engine.sql.Statement.DropColumn;
import dev.starloom.engine.sql.Statement.DropTable;
import dev.starloom.engine.sql.Statement.Insert;
import dev.starloom.engine.sql.Statement.RenameColumn;
import dev.starloom.engine.sql.Statement.RenameTable;
import dev.starloom.engine.sql.Statement.RetypeColumn;
import dev.starloom.engine.sql.Statement.Update;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** What differs between engines' SQL. The defaults are standard SQL. */
public interface Dialect {
  /** Our type for a result column, as the driver names it. */
  ColumnType typeOf(String name, int precision, int scale);

  /** Equality under which NULL equals NULL, in a form that the engine can hash. */
  String nullSafeEquals(String left, String right);

  /** Text that sorts by code point, whatever the database's collation. */
  default String inCodePointOrder(String text) {
    return text;
  }

  /** A text of ASCII characters in lower case, whatever the database's language. */
  default String asciiLowerCase(String text) {
    return "lower(" + text + ")";
  }

  /** The statement that indexes a table, if the engine gains from one. */
  default Optional<String> index(CreateIndex index) {
    return Optional.empty();
  }

  /** The statement that makes columns NOT NULL, if the engine declares primary keys. */
  default Optional<String> forbidNulls(Statement.ForbidNulls forbid) {
    return Optional.empty();
  }

  /** The statement that refreshes statistics, if the engine needs one. */
  default Optional<String> analyze(Table table) {
    return Optional.empty();
  }

  /** How many rows a table had when it was last analyzed, on an engine that goes by that. */
  default Optional<Query> analyzedRows(Table table) {
    return Optional.empty();
  }

  /** What makes a transaction read one committed state throughout, if it does not anyway. */
  default Optional<String> snapshot() {
    return Optional.empty();
  }

  /** How it gets PostgreSQL's values, where PostgreSQL's own SQL would give others here. */
  default PostgresEmulation emulation() {
    return PostgresEmulation.NONE;
  }

  /** SQL that runs the replacement of a table, and gives the new one the former's access rules. */
  default String preservingGrants(Statement.ReplaceTable replace, String replacement) {
    return replacement;
  }

  default String name(ColumnType type) {
    return type.equals(ColumnType.DOUBLE) ? "double precision" : type.toString();
  }

  default String cast(String expression, ColumnType type) {
    return "cast(" + expression + " as " + name(type) + ")";
  }

  /** Whole numbers from {@code first} to {@code last}, in column {@code n}. */
  default Relation numbers(long first, long last) {
    return Query.query(
        "select cast(n as int) as n from generate_series(%s, %s) as g(n)", first, last);
  }

  /** A select item that repeats its row for each whole number from first to last, at least one. */
  default String eachNumber(String first, String last) {
    return "generate_series(" + first + ", " + last + ")";
  }

  /** The rows with {@link Markers#NUMBER}, maybe with gaps, if they carry such numbers anyway. */
  default Optional<Relation> withExistingRowNumbers(Relation rows, List<String> columns) {
    return Optional.empty();
  }

  /** Whether it passes over the blocks of a table whose values lie outside a stated range. */
  default boolean hasZoneMaps() {
    return true;
  }

  /** Whether it joins a table to its own groups, by many columns, faster than it runs a window. */
  default boolean hasCheapSelfJoins() {
    return false;
  }

  /** Whether a join reads and sorts a whole table, unless it is told which rows can match. */
  default boolean needsJoinPruning() {
    return false;
  }

  /** A sum that may be larger than its values' type can hold. */
  default String sum(String value, ColumnType type) {
    return "sum(" + value + ")";
  }

  /**
   * A bigint of 32 bits that all the values, their order and their NULLs decide. Engines differ,
   * and so may an engine's versions.
   */
  String hash(List<String> values);

  /** An aggregate function: a group's texts, sorted and put end to end. */
  default String concatenatedInOrder(String text) {
    return "string_agg(%1$s, '' order by %1$s)".formatted(text);
  }

  /** How many bits of a bigint are set. */
  default String bitCount(String number) {
    return "bit_count(" + number + ")";
  }

  /** A day's year, month or day of the month, as a number of any type. */
  default String datePart(String part, String day) {
    return "extract(" + part + " from " + day + ")";
  }

  /** Monday is 1, and Sunday 7. */
  default String isoWeekday(String day) {
    return "extract(isodow from " + day + ")";
  }

  default String isoYear(String day) {
    return "extract(isoyear from " + day + ")";
  }

  /** A number without its fraction. */
  default String truncated(String number) {
    return "trunc(" + number + ")";
  }

  default String plusDays(String day, String days) {
    return "(" + day + " + " + days + ")";
  }

  default String daysBetween(String earlier, String later) {
    return "(cast(" + later + " as date) - cast(" + earlier + " as date))";
  }

  default String secondsBetween(String earlier, String later) {
    return "extract(epoch from (cast("
        + later
        + " as timestamp) - cast("
        + earlier
        + " as timestamp)))";
  }

  /** An instant as microseconds since 1970; NULL if it is infinite. */
  default String microsOf(String instant) {
    return "case when isfinite(%s) then cast(extract(epoch from %1$s) * 1000000 as bigint) end"
        .formatted(instant);
  }

  /** The timestamp that is so many microseconds after the start of 1970. */
  default String timestampOf(String micros) {
    return "(timestamp '1970-01-01 00:00:00' + (" + micros + ") * interval '0.000001' second)";
  }

  /** A table with these columns and no rows. */
  default Relation emptyRelation(List<Column> columns) {
    return Query.query("select %s where false", typedList(columns, column -> "null"));
  }

  /** These columns of the rows, each cast to its type. */
  default Relation castTo(List<Column> columns, Relation rows) {
    return Query.query("select %s from %s as c", typedList(columns, Sql::quote), rows);
  }

  /** A select list with the columns' names and types, from SQL for each one's value. */
  default String typedList(List<Column> columns, UnaryOperator<String> valueOf) {
    return columns.stream()
        .map(
            column ->
                cast(valueOf.apply(column.name()), column.type()) + " as " + quote(column.name()))
        .collect(joining(", "));
  }

  /** The statement's text; empty if this engine has nothing to do for it. */
  default Optional<String> print(Statement statement) {
    if (statement instanceof CreateIndex index) {
      return index(index);
    }
    if (statement instanceof Statement.ForbidNulls forbid) {
      return forbidNulls(forbid);
    }
    if (statement instanceof Statement.PartitionByTime) {
      return Optional.empty();
    }
    if (statement instanceof Analyze analyze) {
      return analyze(analyze.table());
    }
    return Optional.of(printRowChange(statement).orElseGet(() -> printDefinition(statement)));
  }

  private static Optional<String> printRowChange(Statement statement) {
    if (statement instanceof Insert insert) {
      return Optional.of(
          "insert into "
              + insert.table()
              + " ("
              + names(insert.columns())
              + ")\n"
              + insert.rows().select());
    }
    if (statement instanceof Update update) {

      String from = update.rows() == null ? "" : "\nfrom " + update.rows() + " as s";
      return Optional.of(
          "update "
              + update.table()
              + " as t set "
              + update.assignments()
              + from
              + "\nwhere "
              + update.condition());
    }
    if (statement instanceof Delete delete) {
      String using = delete.rows() == null ? "" : " using " + delete.rows() + " as s";
      return Optional.of(
          "delete from " + delete.table() + " as t" + using + "\nwhere " + delete.condition());
    }
    return Optional.empty();
  }

  private String printDefinition(Statement statement) {
    if (statement instanceof CreateSchema schema) {
      return "create schema if not exists " + quote(schema.name());
    }
    if (statement instanceof CreateTable create) {
      return "create table "
          + create.table()
          + " ("
          + create.columns().stream().map(this::declare).collect(joining(", "))
          + ")";
    }
    if (statement instanceof CreateWorkTable create) {
      return "create temporary table " + create.table() + " as\n" + create.rows().select();
    }
    if (statement instanceof DropTable drop) {
      return "drop table if exists " + drop.table();
    }
    if (statement instanceof Statement.ReplaceTable replace) {
      return preservingGrants(
          replace,
          printDefinition(new DropTable(replace.former()))
              + ";\n"
              + printDefinition(replace.create()));
    }
    if (statement instanceof RenameTable rename) {
      return "alter table " + rename.table() + " rename to " + quote(rename.newName());
    }
    if (statement instanceof AddColumn add) {
      return "alter table " + add.table() + " add column " + declare(add.column());
    }
    if (statement instanceof DropColumn drop) {
      return "alter table " + drop.table() + " drop column " + quote(drop.column());
    }
    if (statement instanceof RenameColumn rename) {
      return "alter table "
          + rename.table()
          + " rename column "
          + quote(rename.column())
          + " to "
          + quote(rename.newName());
    }
    RetypeColumn retype = (RetypeColumn) statement;
    String column = quote(retype.column().name());
    ColumnType type = retype.column().type();
    return "alter table "
        + retype.table()
        + " alter column "
        + column
        + " type "
        + name(type)
        + " using "
        + cast(column, type);
  }

  private String declare(Column column) {
    return quote(column.name()) + " " + name(column.type());
  }
}
