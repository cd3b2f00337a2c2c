package dev.starloom.engine.spark;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.names;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.sql.Dialect;
import dev.starloom.engine.sql.PostgresEmulation;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Statement.Delete;
import dev.starloom.engine.sql.Statement.Insert;
import dev.starloom.engine.sql.Statement.Update;
import dev.starloom.engine.sql.Table;
import dev.starloom.type.ColumnType;
import java.util.List;
import java.util.Optional;

/** Spark's SQL, quoted in the standard way. {@link SparkSqlText} respells that as it is sent. */
final class SparkDialect implements Dialect {
  private static final PostgresEmulation EMULATION = PostgresEmulation.beside(SparkDialect.class);

  @Override
  public PostgresEmulation emulation() {
    return EMULATION;
  }

  /** Spark has no such type, so hash keys are text that is spelt like one. */
  private static final ColumnType UUID_TYPE = new ColumnType.Native("uuid");

  @Override
  public ColumnType typeOf(String name, int precision, int scale) {
    return switch (name) {
      case "string", "varchar", "char", "void" -> ColumnType.TEXT;
      case "tinyint", "smallint" -> ColumnType.INT;
      case "float" -> ColumnType.DOUBLE;
      case "decimal" -> new ColumnType.Decimal(precision, scale);
      default -> ColumnType.named(name);
    };
  }

  @Override
  public String name(ColumnType type) {
    return type.equals(ColumnType.TEXT) || type.equals(UUID_TYPE) ? "string" : type.toString();
  }

  @Override
  public String cast(String expression, ColumnType type) {
    String cast = Dialect.super.cast(expression, type);
    return type.equals(UUID_TYPE)
        ? "regexp_replace(" + cast + ", '^(.{8})(.{4})(.{4})(.{4})(.{12})$', '$1-$2-$3-$4-$5')"
        : cast;
  }

  @Override
  public String nullSafeEquals(String left, String right) {
    return left + " <=> " + right;
  }

  /** Spark's hash skips a NULL, and so would miss a value that moved into its place. */
  @Override
  public String hash(List<String> values) {
    return values.stream()
        .map(value -> value + ", (" + value + ") is null")
        .collect(joining(", ", "shiftright(xxhash64(", "), 32)"));
  }

  @Override
  public String concatenatedInOrder(String text) {
    return "array_join(sort_array(collect_list(" + text + ")), '')";
  }

  @Override
  public boolean needsJoinPruning() {
    return true;
  }

  @Override
  public Relation numbers(long first, long last) {
    return query("select cast(id as int) as n from range(%s, %s)", first, last + 1);
  }

  @Override
  public String eachNumber(String first, String last) {
    return "explode(sequence(" + first + ", " + last + "))";
  }

  @Override
  public String plusDays(String day, String days) {
    return "date_add(" + day + ", cast(" + days + " as int))";
  }

  @Override
  public String daysBetween(String earlier, String later) {
    return "datediff(cast(" + later + " as date), cast(" + earlier + " as date))";
  }

  @Override
  public String microsOf(String instant) {
    return "unix_micros(" + instant + ")";
  }

  @Override
  public String secondsBetween(String earlier, String later) {
    return "cast("
        + cast(later, ColumnType.TIMESTAMP)
        + " - "
        + cast(earlier, ColumnType.TIMESTAMP)
        + " as decimal(20,6))";
  }

  /** Spark adds whole numbers up in 64 bits. */
  @Override
  public String sum(String value, ColumnType type) {
    return "sum("
        + (type.equals(ColumnType.BIGINT) ? cast(value, new ColumnType.Decimal(28, 0)) : value)
        + ")";
  }

  @Override
  public String isoWeekday(String day) {
    return "extract(dow_iso from " + day + ")";
  }

  @Override
  public String isoYear(String day) {
    return "extract(yearofweek from " + day + ")";
  }

  /** Spark's cast cuts the fraction off. */
  @Override
  public String truncated(String number) {
    return cast(number, ColumnType.BIGINT);
  }

  @Override
  public Optional<String> print(Statement statement) {
    return tableWrittenBy(statement)
        .map(table -> printRowChange(statement, table.toString()))
        .or(() -> Dialect.super.print(statement));
  }

  /** The table whose rows a statement changes, unless it is of another kind. */
  static Optional<Table> tableWrittenBy(Statement statement) {
    if (statement instanceof Insert insert) {
      return Optional.of(insert.table());
    }
    if (statement instanceof Update update) {
      return Optional.of(update.table());
    }
    return statement instanceof Delete delete ? Optional.of(delete.table()) : Optional.empty();
  }

  /** An insert, update or delete that goes to {@code target}, such as a branch of its table. */
  static String printRowChange(Statement statement, String target) {
    if (statement instanceof Insert insert) {
      return "insert into "
          + target
          + " ("
          + names(insert.columns())
          + ")\n"
          + insert.rows().select();
    }
    if (statement instanceof Update update) {
      String values = " set " + update.assignments();
      Relation rows = update.rows();
      return rows == null
          ? "update " + target + " as t" + values + "\nwhere " + update.condition()
          : merge(target, rows, update.condition(), "update" + values);
    }
    Delete delete = (Delete) statement;
    Relation rows = delete.rows();
    return rows == null
        ? "delete from " + target + " as t\nwhere " + delete.condition()
        : merge(target, rows, delete.condition(), "delete");
  }

  private static String merge(String target, Relation rows, String condition, String action) {
    return "merge into "
        + target
        + " as t using "
        + rows
        + " as s\non "
        + condition
        + "\nwhen matched then "
        + action;
  }
}
