package dev.starloom.engine.postgres;

import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.engine.sql.Sql.names;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.sql.Dialect;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Query;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.type.ColumnType;
import dev.starloom.type.Digest;
import java.util.List;
import java.util.Optional;

/** PostgreSQL's SQL. */
final class PostgresDialect implements Dialect {
  @Override
  public ColumnType typeOf(String name, int precision, int scale) {
    return switch (name) {
      case "varchar", "bpchar", "name", "unknown" -> ColumnType.TEXT;
      case "int2", "int4", "serial" -> ColumnType.INT;
      case "int8", "bigserial" -> ColumnType.BIGINT;
      case "float4", "float8" -> ColumnType.DOUBLE;
      case "bool" -> ColumnType.BOOLEAN;
      case "timestamptz" -> ColumnType.Native.ZONED;
      case "numeric" ->
          precision > 0 && precision <= ColumnType.Decimal.MAX_PRECISION
              ? new ColumnType.Decimal(precision, scale)
              : ColumnType.Native.NUMERIC;
      default -> ColumnType.named(name);
    };
  }

  /** IS NOT DISTINCT FROM would force a nested loop; arrays compare NULLs as equal and hash. */
  @Override
  public String nullSafeEquals(String left, String right) {
    return "array[" + left + "] = array[" + right + "]";
  }

  /** Hashed twice, since a record's hash is linear, and a sum of those would miss a swap. */
  @Override
  public String hash(List<String> values) {
    return "(hashint8extended(hash_record_extended(row("
        + String.join(", ", values)
        + "), 0), 0) >> 32)";
  }

  @Override
  public Optional<String> snapshot() {
    return Optional.of("set transaction isolation level repeatable read, read only");
  }

  @Override
  public String preservingGrants(Statement.ReplaceTable replace, String replacement) {
    return GrantPreservation.keptAcross(replace, replacement);
  }

  /** EXTRACT gives a numeric, which is slow to compute with. */
  @Override
  public String datePart(String part, String day) {
    return "date_part(" + literal(part) + ", " + day + ")";
  }

  @Override
  public boolean hasZoneMaps() {
    return false;
  }

  @Override
  public String bitCount(String number) {
    return "bit_count(cast(" + number + " as bit(64)))";
  }

  @Override
  public String inCodePointOrder(String text) {
    return "(" + text + " collate \"C\")";
  }

  @Override
  public String asciiLowerCase(String text) {
    return "(lower" + inCodePointOrder(text) + " collate \"default\")";
  }

  @Override
  public Optional<String> index(Statement.CreateIndex index) {
    return Optional.of(
        "create index if not exists "
            + quote(nameOf(index))
            + " on "
            + index.table()
            + " ("
            + names(index.columns())
            + ")");
  }

  static String nameOf(Statement.CreateIndex index) {
    return "starloom_" + Digest.of(index.table() + names(index.columns()));
  }

  @Override
  public Optional<String> forbidNulls(Statement.ForbidNulls forbid) {
    return Optional.of(
        forbid.columns().stream()
            .map(column -> "alter column " + quote(column) + " set not null")
            .collect(joining(", ", "alter table " + forbid.table() + " ", "")));
  }

  @Override
  public Optional<String> analyze(Table table) {
    // A tenth of the usual sample will do for a work table, and takes a tenth of the time.
    return Optional.of(
        table.name().startsWith(Markers.PREFIX)
            ? "set default_statistics_target = 10; analyze "
                + table
                + "; reset default_statistics_target"
            : "analyze " + table);
  }

  @Override
  public Optional<Query> analyzedRows(Table table) {
    return Optional.of(
        Query.query(
            "select cast(reltuples as bigint) from pg_class where oid = cast(%s as regclass)",
            literal(table.toString())));
  }
}
